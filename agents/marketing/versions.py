"""Makes the next version of an email, from a draft or from the user's edit."""

from uuid import uuid4

from agents.core.language import detect
from agents.core.locales import LANGUAGES, Phrase, Problem, phrase
from agents.core.steps import StepResult
from agents.marketing import edits
from agents.marketing.recipients import greeting_template, recipient_of, with_address
from agents.marketing.state import Draft, Email, Version
from agents.marketing.typography import one_line
from agents.marketing.writer import REVISIONS, Assignment, assemble, tidied


def written(given: Assignment, answer: StepResult[Draft]) -> Version:
    """The version that a writer's draft makes. The user's earlier edits are carried over."""
    draft, earlier, material = answer.value, given.earlier, given.material
    kept, parts = dict(earlier.edits) if earlier else {}, dict[str, str]()
    notices: list[Phrase] = []
    if answer.engine == "connected":
        draft, manner = tidied(draft), given.manner
        language = _language_of(draft, given.language)
        if language not in LANGUAGES and not manner.greeting:
            manner = manner.model_copy(update={"greeting": one_line(draft.greeting).replace("{name}", "{whom}")})
        if given.request not in ("", *REVISIONS):  # the request may be for another subject
            kept = {}
    else:
        if given.request and (given.request not in REVISIONS or (earlier and earlier.writer == "connected")):
            raise Problem("marketing.problems.needs_model")
        language, manner = material.language, given.manner
        address = given.address(language)
        parts = {name: with_address(text, address) for name, text in given.composer.parts().items()}
        if edits.left_out(parts, kept) or (earlier and earlier.own and not earlier.parts):
            notices.append(phrase("marketing.notices.edit_left_out"))
        parts = edits.applied(parts, kept)
        draft = draft.model_copy(update={"body": "\n\n".join(filter(None, parts.values()))})
        if given.language != language:
            notices.append(phrase("marketing.notices.no_translation", used=phrase(f"marketing.languages.{language}")))
    email = assemble(draft, given, language).model_copy(update={f: kept[f] for f in edits.FIELDS if f in kept})
    if earlier and given.request == "shorter" and len(email.body) >= len(earlier.email.body):
        raise Problem("marketing.problems.shortest")
    if earlier and given.request in REVISIONS and email.text == earlier.email.text:
        raise Problem("marketing.problems.unchanged")
    return Version(
        draft=earlier.draft if earlier else uuid4().hex,
        brief=material.topic.brief,
        selection=material.selection,
        strategy=given.strategy,
        manner=manner,
        email=email,
        writer=answer.engine,
        parts=parts,
        edits=kept,
        own=earlier.own & edits.sentences_of(email) if earlier else frozenset(),
        cites=tuple(draft.cites),
        sums=(*(earlier.sums if earlier and answer.engine == "connected" else ()), *draft.sums),
        notices=tuple(notices),
    )


def edited(earlier: Version, email: Email) -> Version:
    """An edited greeting becomes the pattern for later versions, and for each recipient of a list."""
    parts, all_edits = edits.recorded(earlier, email)
    manner = earlier.manner
    if email.greeting != earlier.email.greeting:
        template = greeting_template(
            email.greeting, recipient_of(earlier.brief.recipient), email.language, email.address
        )
        manner = manner.model_copy(update={"greeting": template})
    own = (earlier.own | edits.sentences_of(email) - edits.sentences_of(earlier.email)) & edits.sentences_of(email)
    changes = {"email": email, "manner": manner, "parts": parts, "edits": all_edits, "own": own}
    return earlier.model_copy(update=changes | {"cut": (), "notices": ()})


def _language_of(draft: Draft, wanted: str) -> str:
    code = draft.language.lower().partition("-")[0] or wanted
    return code if len(code) == 2 and code.isascii() and code.isalpha() else detect(draft.body)
