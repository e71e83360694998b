"""Sorting a spreadsheet, beside version 0.2.0 and beside sentence-transformers merely encoding it with the same model.

python -m benchmarks.triage [--rows 5000] [--quick]    (--quick stops after the comparisons)
"""

import argparse
import csv
import os
import random
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from itertools import chain, cycle
from pathlib import Path
from statistics import median

from agents.core import companies
from agents.core.context import Context
from agents.core.encoder_files import MODEL, REVISION, download
from agents.core.locales import LANGUAGES
from agents.core.settings import settings
from agents.sentiment import listing, store, themes
from agents.sentiment.classifier import examples
from agents.sentiment.graph import sort_inbox
from agents.sentiment.learning import teaching
from agents.sentiment.mail import sheets
from agents.sentiment.state import SENTIMENTS, Message
from benchmarks.harness import GLASSDESK, SENTENCE_TRANSFORMERS, Cost, measure, peer_python, released

ROOT = Path(__file__).resolve().parents[1]
# Newer processors speed up our whole numbers far more than the peer's floats, so both are held to the common ground.
AVX2 = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "CT2_FORCE_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
}
# Threads that wait for each other burn CPU time, so the peer is leanest on one.
PEER = """
import csv, sys, time, torch
from sentence_transformers import SentenceTransformer
torch.set_num_threads(1)
model = SentenceTransformer(sys.argv[1], revision=sys.argv[2], device="cpu")
messages = [row["message"] for row in csv.DictReader(open(sys.argv[3], encoding="utf-8"))]
start_up = time.process_time()
model.encode(messages)
print(start_up, time.process_time() - start_up)
"""
PAGE = """
import streamlit as st
from agents.core import companies
st.session_state.company = companies.sample()
st.session_state.setdefault("language", "en")
exec(open({page!r}, encoding="utf-8").read())
"""


def write_inbox(file: Path, rows: int) -> Path:
    """Messages of one or two sentences in our languages, each spliced from two, as a repeat would cost us nothing."""
    chance = random.Random(rows)
    texts = [[one.text for one in examples.written(language) if one.label in SENTIMENTS] for language in LANGUAGES]

    def halves(text: str) -> tuple[str, str]:
        middle = text.find(" ", len(text) // 2) if " " in text else len(text) // 2
        return text[:middle], text[middle:]

    def sentence(own: list[str]) -> str:
        return halves(chance.choice(own))[0] + halves(chance.choice(own))[1]

    with file.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(["id", "date", "message"])
        for number in range(rows):
            own, day = chance.choice(texts), date(2026, 1, 1) + timedelta(number % 365)
            writer.writerow([number, day, " ".join(sentence(own) for _ in range(chance.choice([1, 1, 2])))])
    return file


def triage(name: str, file: Path, rows: int, source: Path) -> Cost:
    """From a cold start on an empty data folder: reading, searching the sample's documents, replies and export."""
    arguments = "triage", file, "--column", "message", "--json", "--output", file.with_suffix(".xlsx")
    cost = measure(*GLASSDESK, *arguments, PYTHONPATH=source, PYTHONSAFEPATH=1, **AVX2)
    assert cost.output.count("\n") == rows
    print(f"{name}, {rows:,} rows: {cost.cpu_seconds:.1f} CPU s, {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")
    return cost


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def add(company_id: str, file: Path) -> None:
    [table], _ = sheets.read(file.name, file.read_bytes())
    store.add(company_id, sheets.guessed(file.name, table, "", "en"))


def sort_into_inbox(company_id: str, file: Path) -> None:
    add(company_id, file)
    if run := sort_inbox(Context(company_id=company_id), file.name):
        run.execute()


def grow_inbox(company_id: str, file: Path) -> None:
    """Adds a file's messages with the readings of those already there, which spares minutes of encoding."""
    read = [(one.first_reading, one.reading) for batch in listing.in_batches(company_id) for one in batch]
    add(company_id, file)
    waiting = chain.from_iterable(store.unread(company_id).values())
    store.save_readings(company_id, dict(zip(waiting, cycle(read))))


def page_times(company_id: str) -> str:
    """The server's work for each click on the real page."""
    from streamlit.testing.v1 import AppTest

    page = AppTest.from_string(PAGE.format(page=str(ROOT / "pages" / "sentiment_router.py")), default_timeout=120).run()

    def timed(act: Callable[[int], object]) -> str:
        seconds = median(cpu_seconds(lambda turn=turn: act(turn)) for turn in range(5))
        assert not page.exception
        return f"{1000 * seconds:.0f} ms"

    def click(key: str, at: int) -> None:
        [button for button in page.button if key in str(button.key)][at].click().run()

    opening = timed(lambda turn: click("sentiment_row", turn + 1))
    done = timed(lambda _: (page.session_state.__setitem__("clicked.sentiment.done", 0.0), click(".done.", 0)))
    search = timed(lambda turn: page.text_input[0].input(f"late {'abcde'[turn]}").run())
    first = listing.entries(company_id, listing.matching(company_id, 0, listing.Filter())[:1])[0].message.words
    correction = cpu_seconds(lambda: teaching.correct(company_id, first, "negative", "other", urgent=True))
    return f"open a message {opening}, mark one done {done}, search {search}, a correction {1000 * correction:.0f} ms"


def compare(usual: Path, rows: int) -> None:
    python = peer_python("sentence-transformers", *SENTENCE_TRANSFORMERS)
    ours = triage("Glassdesk", usual, rows, ROOT).cpu_seconds
    old = triage("Version 0.2.0", usual, rows, released()).cpu_seconds
    print(f"Against 0.2.0: {old / ours:.2f}× as fast (target 1×)")
    start_up, encoding = map(float, measure(python, "-c", PEER, MODEL, REVISION, usual, **AVX2).output.split())
    print(
        f"sentence-transformers: {start_up:.1f} CPU s to start and {encoding:.1f} to encode. Glassdesk is "
        f"{(start_up + encoding) / ours:.2f}× as fast (target 2×), or {encoding / ours:.2f}× past its start-up."
    )


def time_inbox(usual: Path, rows: int) -> None:
    os.environ.update(GLASSDESK_HOME=str(usual.with_name("home")), GLASSDESK_ENGINE="builtin")
    settings.cache_clear()
    company_id = companies.sample().id
    sorting = cpu_seconds(lambda: sort_into_inbox(company_id, usual))
    grouping = cpu_seconds(lambda: themes.overview(company_id))
    print(f"Into the inbox: {sorting:.1f} CPU s. Themes: {grouping:.2f}, or {grouping / sorting:.0%} (target 25%)")
    print(f"The page with {rows:,} messages: {page_times(company_id)}")

    grow_inbox(company_id, write_inbox(usual.with_name("large.csv"), 9 * rows))
    print(f"The page with {10 * rows:,} messages: {page_times(company_id)}")
    grouping = cpu_seconds(lambda: themes.overview(company_id))
    labelled = (one for one in examples.written("en") if one.label in SENTIMENTS and not one.detail)
    # A company that counts every neutral message as a complaint, so that there is something to learn.
    labels = {Message(one.text): "negative" if one.label == "neutral" else one.label for one in list(labelled)[::7]}
    lesson = cpu_seconds(lambda: teaching.teach(company_id, labels))
    print(f"Their themes: {grouping:.1f} CPU s. A lesson that sorts them all again: {lesson:.1f} CPU s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5000)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    download.wait()
    with tempfile.TemporaryDirectory() as folder:
        usual = write_inbox(Path(folder, "usual.csv"), options.rows)
        compare(usual, options.rows)
        if not options.quick:
            time_inbox(usual, options.rows)


if __name__ == "__main__":
    main()
