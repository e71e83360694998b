"""Holds back, in a document that version 0.2.0 stored, what a new reading would. Its passages keep their ids."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from sqlalchemy import select

from agents.core.database import reading, writing
from agents.core.text import sentences
from agents.library import staff_notes
from agents.library.allowed import STAFF_NOTE, AllowList
from agents.library.offers import deadline, is_offer
from agents.library.schema import Document, Passage
from agents.library.tables import row_text

_MOST_ENCODED = 1000  # sentences of a document, as the first page waits for this


def screen(document_id: int) -> None:
    in_use = select(Passage).filter_by(document_id=document_id, hold="", released=False).order_by(Passage.id)
    with reading() as session:
        texts = [passage.text for passage in session.scalars(in_use) if passage.kind in ("text", "item")]
    notes = staff_notes.notes_among((sentence for text in texts for sentence in sentences(text)), _MOST_ENCODED)
    with writing() as session:
        document = session.get(Document, document_id, with_for_update=True)
        if document is None or document.screened:
            return
        passages = session.scalars(in_use).all()
        allowed = AllowList(document.name, (passage.cells for passage in passages if passage.cells), {})
        for passage in passages:
            if passage.cells:
                rows = allowed.parts(passage.cells)
                parts: list[dict[str, Any]] = [
                    {"text": row_text(cells), "cells": list(map(list, cells)), "hold": hold} for cells, hold in rows
                ]
            else:
                parts = list(_prose(passage, notes, document.added_at.date()))
            session.add_all(passage.copy(**part) for part in parts[1:])
            for name, value in parts[0].items():
                setattr(passage, name, value)
        document.screened = True
        document.revision += 1


def _prose(passage: Passage, notes: set[str], added: date) -> Iterator[dict[str, Any]]:
    """What stays as it is, and then each note, and each offer that ends sooner than was thought."""
    said = sentences(passage.text)
    parted: dict[str, dict[str, Any]] = {}
    for sentence in said:
        if sentence in notes:
            parted[sentence] = {"hold": STAFF_NOTE}
        elif is_offer(sentence) and (day := deadline(sentence, added)) and day < (passage.until or date.max):
            parted[sentence] = {"until": day}
    if not parted:
        yield {}
    elif rest := [sentence for sentence in said if sentence not in parted]:
        yield {"text": " ".join(rest)}
    yield from ({"text": sentence} | changes for sentence, changes in parted.items())
