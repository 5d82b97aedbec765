"""Routes about the whole collection: its aspects, its list of documents, and search."""

from collections import Counter
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

import numpy as np
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from likethis.core.findings import STATUSES, Finding, Status
from likethis.exports.colours import Colour, colours_of
from likethis.text.arrays import Bools, Ints
from likethis.web.downloads import NAMES
from likethis.web.replies import Opened, Record, excerpt, named, passage_record, reply
from likethis.workspace.decisions import actions_of
from likethis.workspace.learner import Outlook
from likethis.workspace.search import search
from likethis.workspace.suggestions import Places, Suggestions

router = APIRouter()
_PAGE = 40
_MAP_CELLS = 312
_HITS = 40
_UNDO_DEPTH = 200
_OPENING = 160
_QUOTED = 320  # Characters, of which a cell shows three lines.
_CELLS: WeakKeyDictionary[Suggestions, dict[int, Record]] = WeakKeyDictionary()


class Listing(BaseModel):
    """Which documents, in what order. Status and score are those of `aspect`."""

    aspect: str = ""
    status: Status | Literal[""] = ""
    name: str = ""
    order: Literal["input", "likely"] = "input"
    document: str | None = None  # The one being read.
    offset: int | None = Field(None, ge=0)  # Without it, the page that has `document`.
    every_aspect: bool = False
    step: int = Field(1, ge=-1, le=1)
    undecided: bool = False


@router.get("/revision")
def revision(workspace: Opened) -> Response:
    return reply(workspace.state.revision)


@router.get("/overview")
def overview(workspace: Opened) -> Response:
    outlook = workspace.outlook()
    return reply(
        {
            "name": workspace.path.name,
            "revision": outlook.state.revision,
            "documentsRevision": outlook.state.documents_revision,
            "documents": len(outlook.places.documents),
            "brought": outlook.places.spans,
            "aspects": [
                _aspect(outlook, *own) for own in colours_of(outlook.state.by_aspect).items()
            ],
            "actions": actions_of(workspace.database, _UNDO_DEPTH),
            "formats": NAMES,
        }
    )


@router.get("/documents")
def documents(workspace: Opened, listing: Annotated[Listing, Query()]) -> Response:
    outlook = workspace.outlook()
    order, shown = _listed(outlook, listing)
    listed = order[shown[order]]
    offset = listing.offset or 0
    if listing.offset is None and listing.document in outlook.places:
        offset = int(shown[order[: _rank(outlook, order, listing.document)]].sum())
    offset = max(min(offset, len(listed) - 1), 0) // _PAGE * _PAGE
    numbers = listed[offset : offset + _PAGE].tolist()
    rows = [_row(outlook.places, number) for number in numbers]
    for aspect, suggestions in outlook.suggestions.items():
        if listing.every_aspect or aspect == listing.aspect:
            for row, cell in zip(rows, _cells(suggestions, numbers), strict=True):
                row["cells"][aspect] = cell
    page = {"rows": rows, "offset": offset, "size": _PAGE, "total": len(listed)}
    return reply(page | {"map": _map(outlook, listing.aspect)})


@router.get("/step")
def step(workspace: Opened, listing: Annotated[Listing, Query()]) -> Response:
    """The listed document after or before one, or the first. `undecided` wants a suggestion."""
    outlook = workspace.outlook()
    order, shown = _listed(outlook, listing)
    if listing.undecided:
        suggestions = outlook.suggestions.get(listing.aspect)
        shown &= suggestions.has_open if suggestions else False
    if listing.document in outlook.places:
        at = _rank(outlook, order, listing.document)
        order = np.r_[order[at + 1 :], order[:at]][:: listing.step or 1]
    elif has_text := [number for number in order[:_PAGE] if outlook.places.documents[number].text]:
        order = np.r_[has_text, order]  # Nobody can begin with a scan.
    found = order[shown[order]]
    return reply(outlook.places.documents[found[0]].id if len(found) else None)


@router.get("/search")
def find(workspace: Opened, words: Annotated[str, Query(max_length=2000)]) -> Response:
    outlook = workspace.outlook()
    results = search(words, outlook.places, outlook.index().language, _HITS)
    hits = []
    for hit in results.hits:
        document = outlook.places.documents[hit.document]
        text = excerpt(document.text[hit.start : hit.end])
        hits.append(named(document) | hit._asdict() | {"text": text})
    return reply(results._asdict() | {"hits": hits})


def _aspect(outlook: Outlook, name: str, colour: Colour) -> Record:
    suggestions = outlook.suggestions.get(name)
    kinds = Counter("orphaned" if d.orphaned else d.kind for d in outlook.state.of(name))
    return {
        "name": name,
        "fill": colour.fill,
        "ink": colour.ink,
        "decisions": kinds,
        "counts": suggestions and suggestions.counts(),
        "problem": str(outlook.problems.get(name, "")),
    }


def _listed(outlook: Outlook, listing: Listing) -> tuple[Ints, Bools]:
    """All documents in order, and by number whether each passes the filters."""
    every = outlook.places.documents
    order, shown = np.arange(len(every)), np.ones(len(every), bool)
    if wanted := listing.name.strip().casefold():
        shown &= np.array([wanted in f"{d.id}\n{d.title}".casefold() for d in every], bool)
    if suggestions := outlook.suggestions.get(listing.aspect):
        if listing.status:
            shown &= suggestions.status == STATUSES.index(listing.status)
        if listing.order == "likely":
            order = np.argsort(-suggestions.score, kind="stable")
    return order, shown


def _rank(outlook: Outlook, order: Ints, document: str | None) -> int:
    return int(np.argmax(order == outlook.places.number_of(document or "")))


def _row(places: Places, number: int) -> Record:
    document, (at, inner) = places.documents[number], places.home(number)
    shard = places.shards[at]
    inside = slice(*shard.document_bounds[inner : inner + 2])
    start = next(iter(shard.start[inside][~shard.heading[inside]]), 0)
    opening = document.text[start : start + _OPENING]
    return named(document) | {"opening": opening, "lost": document.lost, "cells": {}}


def _cells(suggestions: Suggestions, numbers: list[int]) -> list[Record]:
    """They are kept, since turning to the next document lists the same ones again."""
    known = _CELLS.setdefault(suggestions, {})
    missing = [number for number in numbers if number not in known]
    settled = {own.document for own in suggestions.aspect.decisions if own.complete}
    for number, finding in zip(missing, suggestions.findings(missing), strict=True):
        known[number] = _cell(finding) | {"settled": finding.document in settled}
    return [known[number] for number in numbers]


def _cell(finding: Finding) -> Record:
    best = max(finding.passages, key=lambda passage: passage.score, default=None)
    return {
        "status": finding.status,
        "best": best and passage_record(best, _QUOTED),
        "count": len(finding.passages),
    }


def _map(outlook: Outlook, aspect: str) -> list[tuple[str, float]]:
    """The collection in small: for each run of documents, its first and how brightly it shows."""
    every = outlook.places.documents
    if not every:
        return []
    glow = np.zeros(len(every))
    if suggestions := outlook.suggestions.get(aspect):
        returned = suggestions.status <= STATUSES.index("unsure")
        glow = returned * (0.3 + 0.7 * suggestions.score)
    bounds = np.linspace(0, len(every), min(len(every), _MAP_CELLS) + 1).astype(int)
    # In a few steps, so that most cells stay as they are after a decision.
    means = (np.ceil(np.add.reduceat(glow, bounds[:-1]) / np.diff(bounds) * 8) / 8).tolist()
    return [(every[first].id, mean) for first, mean in zip(bounds.tolist(), means, strict=False)]
