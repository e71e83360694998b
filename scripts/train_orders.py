"""Trains the order bot's classifier and tagger on `data/order_examples`: `python -m scripts.train_orders`."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from agents.core.encoder import encode
from agents.core.locales import LANGUAGES
from agents.core.text import unaccent
from agents.orders.menu import Dish, Menu
from agents.orders.understanding import classifier
from agents.orders.understanding.examples import HARMLESS, examples
from agents.orders.understanding.scanner import Clause, scan
from agents.orders.understanding.situation import Situation
from agents.orders.understanding.tokens import Token

FILLINGS = {
    "en": {
        "D": "pizza|burger|lemonade|pizza|burger|fish pie|sushi|zorblat",
        "O": "onions|cheese|spicy|large",
        "N": "2|two|3|1|one|a|a|a|a|four|2|6|2 portions of",
        "T": "7pm|6:30|noon|8 o'clock|half past six|1pm tomorrow|12:15|asap|in an hour|5pm|now",
        "Y": "tomorrow|Friday|Saturday|tonight|tomorrow evening|today",
        "A": "5 Main Street|12 Oak Road",
    },
    "vi": {
        "D": "pizza|burger|trà sữa|cơm gà|trà sữa|bún riêu|zorblat",
        "O": "hành|ớt|cay|size l",
        "N": "2|1|3 phần|một phần|hai ly|2 cái|1 tô|4",
        "T": "7h tối|6 giờ|12h trưa|18h30|5 rưỡi chiều|8h tối mai|càng sớm càng tốt|1 tiếng nữa|bây giờ",
        "Y": "mai|ngày mai|thứ bảy|tối nay|chủ nhật|trưa mai",
        "A": "5 Lê Lợi|12 đường Nguyễn Du",
    },
    "zh": {
        "D": "披萨|汉堡|奶茶|炒饭|披萨|寿司|鼋鼍",
        "O": "香菜|洋葱|辣椒|大份",
        "N": "两份|一个|三杯|2个|一份|四个|1碗",
        "T": "晚上七点|六点半|中午12点|下午三点|八点|明天下午五点|尽快|半小时后|现在",
        "Y": "明天|周六|今晚|后天|明天中午|今天",
        "A": "人民路5号|解放街12号",
    },
}
BARE_NUMBERS = {"H": "hour", "K": "order", "G": "house"}
ROLES = {"": "want", "+": "more", "-": "drop", ">": "instead", "^": "only", "/": "part", "%": "people"}
ROLES |= {"~": "passing", "*": "asked"}
SAME_ROLES = {"number": {"instead": "want", "only": "want", "asked": "passing"}, "time": {"hour": "want"}, "name": {}}
_SLOT = re.compile(r"(?:(?<![a-z])(?P<letter>[DONTYAHKG])(?![a-zK])|<(?P<words>[^<>]+)>)(?P<mark>[-+>^/%~*]?)")
_EITHER = re.compile(r"\{([^{}]*)\}")
INVERSE_REGULARISATION = 12  # scikit-learn's C
VECTOR_SCALE = {"intent": 2.0, "name": 1.0, "number": 1.0, "time": 1.0}  # the weight of the encoder's vector
NOW = datetime(2027, 3, 10, 9, tzinfo=UTC)
MENU = Menu(
    {name: Dish(name, Decimal(1), {"": name}) for each in FILLINGS.values() for name in each["D"].split("|")[:5]}
)


class Row(NamedTuple):
    features: classifier.Features
    sentence: str
    label: str


def main() -> None:
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for language in LANGUAGES:
        seen: Counter[str] = Counter()
        for intent, example in training_texts(language):
            seen[example] += 1
            for model_name, row in labelled(intent, example, language, seen[example]):
                rows[model_name].append(row)
    sentences = sorted({row.sentence for each in rows.values() for row in each})
    vectors = dict(zip(sentences, encode(sentences), strict=True))
    stored = {}
    for model_name, some in rows.items():
        vectorizer = DictVectorizer()
        words = vectorizer.fit_transform(row.features for row in some)
        encoded = VECTOR_SCALE[model_name] * np.array([vectors[row.sentence] for row in some])
        for variant, inputs in {"words": words, "encoder": sparse.hstack([words, encoded], format="csr")}.items():
            model = LogisticRegression(C=INVERSE_REGULARISATION, fit_intercept=False, max_iter=300, tol=1e-3)
            weights = model.fit(inputs, [row.label for row in some]).coef_.T
            weights = np.hstack([0 * weights, weights]) if weights.shape[1] == 1 else weights
            weights[words.shape[1] :] *= VECTOR_SCALE[model_name]
            rounded = np.round(weights * 16) / 16  # so that the file compresses well
            stored[f"{model_name}.{variant}"] = rounded.astype(np.float16)
        stored[f"{model_name}.labels"] = model.classes_
        stored[f"{model_name}.features"] = np.array("\n".join(vectorizer.feature_names_))
        print(f"{model_name}: {len(some):,} rows, {words.shape[1]:,} features")
    np.savez_compressed(classifier.WEIGHTS, **stored)


def training_texts(language: str) -> Iterator[tuple[str, str]]:
    """Each example in several of its wordings, and amid other talk as real messages have it."""
    written = examples(language)
    gap, comma = ("", "，") if language == "zh" else (" ", ", ")
    openings = [each for intent in ("chat", "filler", "greeting") for each in written[intent] if not _SLOT.search(each)]
    for intent, some in written.items():
        for example in some:
            chooser = random.Random(example)
            choices = sum(either.count("|") for either in _EITHER.findall(example))
            for number in range(
                min(choices + 1, 16)
                + bool(_SLOT.search(example))
                + 2 * (intent == "order" or (not choices and intent in HARMLESS))
            ):
                text = _EITHER.sub(lambda either: _nth(either[1], number), example)  # noqa: B023
                yield intent, " ".join(text.split())
                if intent == "order" and number % 2:
                    ending = chooser.choice(["", "", f"{comma}A{comma}T", comma + chooser.choice(openings)])
                    yield intent, chooser.choice(openings) + comma + text + ending
                elif number == 0 and intent != "off_topic":  # a yes in front changes nothing, but for a pleasantry
                    yes = _EITHER.sub(lambda either: _nth(either[1], 0), chooser.choice(written["yes"][:25]))
                    yield "yes" if intent in HARMLESS else intent, yes + gap + text
                elif number == 1 and intent in HARMLESS:
                    other = _EITHER.sub(
                        lambda either: _nth(either[1], 0), chooser.choice(written[chooser.choice(HARMLESS[:2])])
                    )
                    yield "yes" if intent == "yes" or other in written["yes"] else "thanks", text + gap + other


def labelled(intent: str, example: str, language: str, number: int) -> Iterator[tuple[str, Row]]:
    text, roles = filled(example, language, number)
    for typed in dict.fromkeys([text, unaccent(text)]):
        clauses = scan(Situation(typed, language, MENU, NOW))
        if len(clauses) > 1 and intent not in ("order", "off_topic", "chat", *HARMLESS):  # its gist may be in any part
            clauses = [Clause([token for clause in clauses for token in clause.tokens])]
        for place, clause in enumerate(clauses):
            clause.is_question |= intent.startswith("ask") and len(example) % 2 == 0
            sentence = classifier.encoder_text(clause, language)
            marked = [_role(clause, index, roles) for index in range(len(clause.tokens))]
            is_request = any(role not in ("passing", "asked") for role in marked)
            if len(clauses) == 1 or (intent == "order" and is_request) or intent in ("off_topic", "chat", *HARMLESS):
                yield "intent", Row(classifier.clause_features(clause), sentence, intent)
            for index, token in enumerate(clause.tokens):
                if (model_name := classifier.model_for(token)) and not (
                    intent == "off_topic" and model_name == "number"
                ):
                    role = SAME_ROLES[model_name].get(marked[index], marked[index])
                    yield model_name, Row(classifier.token_features(clauses, place, index), sentence, role)


def filled(example: str, language: str, number: int) -> tuple[str, dict[int, str]]:
    """The example with its placeholders filled in, and the role at each of their positions."""
    chooser, text, done = random.Random(f"{example}{number}"), "", 0
    roles: dict[int, str] = {}
    for slot in _SLOT.finditer(example):
        text += example[done : slot.start()]
        letter, done = slot["letter"], slot.end()
        if letter in BARE_NUMBERS:
            words, role = (
                "#" * (letter == "K" and chooser.random() < 0.4) + str(chooser.randint(1, 9)),
                BARE_NUMBERS[letter],
            )
        else:
            counts_dish = re.match(r"[-+]? ?O? ?D", example[slot.end() :])
            fillings = FILLINGS[language].get(letter, "").split("|")
            fillings = [each for each in fillings if counts_dish or not re.fullmatch("a|.* of", each)]
            words, role = slot["words"] or chooser.choice(fillings), ROLES[slot["mark"]]
        roles |= dict.fromkeys(range(len(text), len(text) + len(words)), role)
        text += words
    return text + example[done:], roles


def _role(clause: Clause, index: int, roles: dict[int, str]) -> str:
    """A number without a mark of its own has the role of the dish that it counts."""

    def marked(token: Token) -> str:
        return next((roles[at] for at in range(token.start, token.end) if at in roles), "")

    token, following = clause.tokens[index], clause.tokens[index + 1 :]
    dish = next((each for each in following if not each.is_a("wish", "link")), None)
    dish = dish if dish and dish.is_a("dish") else None
    if token.is_a("number") and dish and marked(token) in ("", "want"):
        return marked(dish) or "passing"
    return marked(token) or "passing"


def _nth(alternatives: str, number: int) -> str:
    listed = alternatives.split("|")
    return listed[(number + number // len(listed)) % len(listed)]


if __name__ == "__main__":
    main()
