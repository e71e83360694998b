"""Adds, lists and removes a company's documents."""

from hashlib import sha256
from typing import Literal

from sqlalchemy import delete, select

from agents.core.database import reading, scrub, writing
from agents.core.encoder import WINDOW, encode, token_ids
from agents.core.settings import now
from agents.core.text import decode, sentences
from agents.library.schema import Document, Passage


def add(company_id: str, name: str, data: bytes) -> Literal["added", "replaced", "unchanged"]:
    digest = sha256(data).hexdigest()
    if any(document.name == name and document.digest == digest for document in listed(company_id)):
        return "unchanged"
    texts = [chunk for paragraph in decode(data).split("\n\n") for chunk in _chunks(paragraph)]
    passages = [Passage(text=text, vector=vector.tobytes()) for text, vector in zip(texts, encode(texts), strict=True)]
    with writing() as session:
        old = session.scalar(delete(Document).filter_by(company_id=company_id, name=name).returning(Document.id))
        session.add(Document(company_id=company_id, name=name, digest=digest, added_at=now(), passages=passages))
    return "replaced" if old else "added"


def listed(company_id: str) -> list[Document]:
    with reading() as session:
        return list(session.scalars(select(Document).filter_by(company_id=company_id).order_by(Document.name)))


def remove(company_id: str, name: str) -> None:
    with writing() as session:
        session.execute(delete(Document).filter_by(company_id=company_id, name=name))
    scrub()


def _chunks(paragraph: str) -> list[str]:
    chunks: list[str] = []
    room = 0
    for sentence, ids in zip(parts := sentences(paragraph), token_ids(parts), strict=True):
        if len(ids) > room:
            chunks.append(sentence)
            room = WINDOW
        else:
            chunks[-1] += f" {sentence}"
        room -= len(ids)
    return chunks
