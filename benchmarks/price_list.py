"""Times a long price list from file to usable profile, against the time that version 0.2.0 takes to index it.

Usage: python -m benchmarks.price_list [ROWS ...]
"""

import random
import sys
import tempfile
from pathlib import Path

from agents.core.tables import write_table
from benchmarks.harness import GLASSDESK, measure, released

MATERIALS = ("Oak", "Walnut", "Pine", "Teak", "Brass", "Steel", "Linen", "Wool", "Glass", "Marble", "Rattan")
THINGS = ("desk", "shelf", "chair", "lamp", "rug", "bench", "table", "stool", "mirror", "cabinet", "sofa", "bed")
SYLLABLES = [consonant + vowel for consonant in "bdklmnrstv" for vowel in "aeiou"]
USES = ["the living room", "small flats", "a home office", "the garden", "a child's room", "hotels and cafes"]


def price_list(rows: int) -> bytes:
    """Nearly every name is different in its words, as that costs the most."""
    draw = random.Random(rows)
    table = []
    for number in range(rows):
        material, thing = draw.choice(MATERIALS), draw.choice(THINGS)
        description = f"A {draw.randint(30, 220)} cm {thing} in {material.lower()}, made for {draw.choice(USES)}"
        price = f"${draw.randint(900, 250_000) / 100:,.2f}"
        name = f"{''.join(draw.choices(SYLLABLES, k=3)).title()} {material} {thing}"
        table.append([f"SKU-{number:06}", name, f"{thing.title()}s", description, price])
    return write_table("prices.csv", ["SKU", "Product", "Category", "Description", "Price"], table)


def main(sizes: list[int]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "prices.csv"
        for rows in sizes:
            file.write_bytes(price_list(rows))
            arguments = "docs", "add", file, "--company", "Shop"
            ours = measure(*GLASSDESK, *arguments)
            theirs = measure(sys.executable, "-P", "-m", "glassdesk", *arguments, PYTHONPATH=released())
            for name, (seconds, cpu_seconds, megabytes, _) in ("now", ours), ("0.2.0", theirs):
                print(f"{rows:,} rows, {name}: {seconds:.1f} s, {cpu_seconds:.1f} CPU s, {megabytes:.0f} MB")
            time, cpu = ours.seconds / theirs.seconds, ours.cpu_seconds / theirs.cpu_seconds
            print(f"{time:.2f} of 0.2.0's time, and {cpu:.2f} of its CPU time")


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [20_000])
