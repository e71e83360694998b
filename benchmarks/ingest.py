"""A PDF from file to first answer: Glassdesk against pypdf, LangChain's splitter, sentence-transformers and Chroma.

Run as `python -m benchmarks.ingest`. Both sides use the same encoder, and both are timed as whole processes.
"""

import json
import random
import tempfile
import textwrap
from pathlib import Path

from benchmarks.harness import GLASSDESK, SENTENCE_TRANSFORMERS, measure, peer_python
from tests.library.pdfs import pdf

QUESTION = "Can I bring my dog?"
ANSWER = "Dogs are welcome in the showroom."
# 500 characters is about the encoder's window. Larger chunks are faster only because their ends are never read.
PEER = """
import sys, tempfile, time
import chromadb, pypdf
from langchain_text_splitters import RecursiveCharacterTextSplitter
from sentence_transformers import SentenceTransformer

model = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", device="cpu")
began = time.perf_counter()
splitter = RecursiveCharacterTextSplitter(chunk_size=500, chunk_overlap=0)
chunks = [chunk for page in pypdf.PdfReader(sys.argv[1]).pages for chunk in splitter.split_text(page.extract_text())]
collection = chromadb.PersistentClient(sys.argv[3]).create_collection("documents", embedding_function=None)
collection.add([str(n) for n in range(len(chunks))], model.encode(chunks), documents=chunks)
collection.query(model.encode([sys.argv[2]]), n_results=4)
print(time.perf_counter() - began)
"""
WORDS = {
    "things": "desk shelf chair lamp rug bench cabinet mirror stool wardrobe table sofa",
    "woods": "oak walnut ash maple cherry pine birch elm beech teak",
    "rooms": "kitchen study hallway bedroom office studio library nursery",
    "ways": "sanded oiled waxed joined carved polished assembled inspected",
}
SENTENCES = [
    "The {woods} {things} is {ways} by hand and suits a small {rooms} as well as a large one.",
    "Each {things} leaves the workshop after {n} days, when the {woods} has settled and been {ways} twice.",
    "Customers who furnish a {rooms} often pair it with a {things} in {woods}.",
    "We keep {n} boards of {woods} in stock, so that a matching {things} can be made years later.",
    "Wipe the {things} with a dry cloth, and have it {ways} again whenever the {rooms} is repainted.",
]


def catalogue(pages: int) -> bytes:
    """About 400 words a page, and a price table on every fifth."""
    chance = random.Random(pages)

    def filled(frame: str) -> str:
        return frame.format(n=chance.randint(2, 900), **{k: chance.choice(v.split()) for k, v in WORDS.items()})

    def page(number: int) -> list[str]:
        paragraphs = [" ".join(filled(chance.choice(SENTENCES)) for _ in range(5)) for _ in range(5)]
        lines = [line for paragraph in paragraphs for line in [*textwrap.wrap(paragraph, 100), ""]]
        table = ["Product\tRoom\tPrice", *(filled("{woods} {things}\t{rooms}\t${n}") for _ in range(8))]
        return lines + table * (number % 5 == 0) + [ANSWER] * (number == pages - 1)

    return pdf([page(number) for number in range(pages)])


def ours(file: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes of `docs add`, then of a search, which fills Chroma."""
    options = "--company", "Bench", "--json"
    home = file.with_suffix(".home")
    added = measure(*GLASSDESK, "docs", "add", file, *options, GLASSDESK_HOME=home)
    found = measure(*GLASSDESK, "docs", "search", *options, stdin=QUESTION, GLASSDESK_HOME=home)
    if ANSWER not in json.loads(found.output)["hits"][0]["text"]:
        raise SystemExit("The last page was not found")
    return added.seconds + found.seconds, added.cpu_seconds + found.cpu_seconds, max(added.megabytes, found.megabytes)


def main() -> None:
    python = peer_python("sentence-transformers", *SENTENCE_TRANSFORMERS)
    with tempfile.TemporaryDirectory() as folder:
        files = {pages: Path(folder, f"{pages}.pdf") for pages in (2, 100, 1000)}
        for pages, file in files.items():
            file.write_bytes(catalogue(pages))
        measure(python, "-c", PEER, files[2], QUESTION, Path(folder, "warm"))  # downloads, and fills the disk's cache
        start_up = ours(files[2])[0]
        peer = measure(python, "-c", PEER, files[100], QUESTION, Path(folder, "peer"), HF_HUB_OFFLINE=1)
        seconds, cpu, megabytes = ours(files[100])
        print(f"100 pages, peer:      {peer.seconds:.1f} s, {peer.cpu_seconds:.1f} CPU s, {peer.megabytes:.0f} MB")
        print(f"100 pages, Glassdesk: {seconds:.1f} s, {cpu:.1f} CPU s, {megabytes:.0f} MB")
        print(f"  {peer.seconds / seconds:.1f}× faster, {peer.cpu_seconds / cpu:.1f}× by CPU time (target 2×)")
        print(
            f"  {float(peer.output) / (seconds - start_up):.1f}× faster with the start-up of both left out", flush=True
        )
        large, large_cpu, megabytes = ours(files[1000])
        print(f"1,000 pages, Glassdesk: {large:.1f} s, {megabytes:.0f} MB")
        print(f"  {large / seconds:.1f}× the time of 100, {large_cpu / cpu:.1f}× the CPU time (target 10× at most)")


if __name__ == "__main__":
    main()
