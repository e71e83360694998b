"""Work that a test kills at a random moment. Each acknowledgement is sent only after the work has returned."""

from itertools import count

from agents.core import companies
from agents.core.encoder import encode
from agents.core.settings import settings
from agents.library import documents
from agents.library.search import search
from tests.system.journeys import ORDER, say

PARAGRAPHS = 12


def document(version):
    return "\n\n".join(f"Edition {version} has a chapter {n} about soup." for n in range(PARAGRAPHS)).encode()


def migrate(pipe, _):
    import alembic.command  # noqa: F401 - so that the kill falls in the migration, not in its imports

    pipe.send("began")
    companies.listed()
    pipe.send("migrated")


def upload(pipe, first):
    company_id = companies.named("Uploader", create=True).id
    encode(["ready"])
    for version in count(first):
        documents.add(company_id, f"{version % 3}.txt", document(version))  # so that most replace an earlier one
        pipe.send(version)
        search(company_id, ["soup"])


def order(pipe, first):
    for number in count(first):
        say(ORDER, f"Customer {number}")
        pipe.send(("summarised", number))
        say("yes", f"Customer {number}")
        pipe.send(("confirmed", number))


def work(job, environment, *arguments):
    import os

    os.environ.update(environment)
    settings.cache_clear()
    job(*arguments)
