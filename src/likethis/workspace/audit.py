"""A random audit: read some documents in full, and compare them with what was suggested.

The suggestions are kept as they stood when the audit began. The answers are ordinary decisions,
so they teach, but cannot flatter the figures.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from likethis.core.errors import Error
from likethis.workspace.database import Database, text_of
from likethis.workspace.decisions import Decision, aspect_number
from likethis.workspace.estimates import Estimate, Group, Tally, estimate
from likethis.workspace.suggestions import Suggestions

_MOST_OF_A_GROUP = 200
Suggested = list[tuple[int, int, float]]


@dataclass(frozen=True)
class Audit:
    """`next` is the document to read now; mark it complete, or as having none, to go on.

    The groups are the documents with suggestions and those without, of all that had no decision.
    """

    next: str | None
    suggestions: Suggested  # In `next`: start, end and score.
    suggested: Group
    absent: Group
    precision: Estimate | None
    missed: Estimate | None


def begin_audit(database: Database, suggestions: Suggestions, seed: int | None) -> None:
    """Draw the documents. The two groups take turns, so that a rare aspect gets both figures."""
    documents = suggestions.places.documents
    touched = {decided.document for decided in suggestions.aspect.decisions}
    untouched = np.array([d.id not in touched and bool(d.text.strip()) for d in documents])
    # A document that was read only in part is `unreadable` without suggestions, and claims nothing.
    whole = np.array([not document.lost for document in documents])
    groups = [untouched & suggestions.has_open, untouched & ~suggestions.has_open & whole]
    random = np.random.default_rng(seed)
    drawn = [random.permutation(np.flatnonzero(own))[:_MOST_OF_A_GROUP].tolist() for own in groups]
    order = [number for pair in zip_longest(*drawn) for number in pair if number is not None]
    if not order:
        raise Error(
            f"Every document has a decision about {suggestions.aspect.name!r}.",
            hint="An audit needs untouched documents: add some.",
        )
    found = suggestions.undecided(order)
    with database.writing():
        aspect = aspect_number(database, suggestions.aspect.name)
        database.run("DELETE FROM audits WHERE aspect = ?", aspect)
        database.run("INSERT INTO audits VALUES (?, ?, ?)", aspect, *(int(g.sum()) for g in groups))
        for position, (number, passages) in enumerate(zip(order, found, strict=True)):
            database.run(
                "INSERT INTO audit_documents SELECT ?, ?, number, ? FROM documents "
                "WHERE id = ? AND position IS NOT NULL",
                *(aspect, position, json.dumps([(p.start, p.end, p.score) for p in passages])),
                documents[number].id,
            )


def audit_of(database: Database, aspect: str, decisions: Sequence[Decision]) -> Audit | None:
    """Only the documents before the first unread one count, so none can be passed over."""
    with database.reading():
        number = aspect_number(database, aspect)
        sizes = database.rows(
            "SELECT with_suggestions, without FROM audits WHERE aspect = ?", number
        )
        sample = database.rows(
            "SELECT id, suggestions FROM audit_documents AS a JOIN documents "
            "ON documents.number = a.document WHERE aspect = ? ORDER BY a.position",
            number,
        )
    if not sizes:
        return None
    by_document: defaultdict[str | None, list[Decision]] = defaultdict(list)
    for decision in decisions:
        if not decision.orphaned:
            by_document[decision.document].append(decision)
    tallies: tuple[list[Tally], list[Tally]] = [], []
    waiting: tuple[str | None, Suggested] = None, []
    for id_, stored in sample:
        own, suggested = by_document[text_of(id_)], list(map(tuple, json.loads(stored)))
        if not any(decision.kind in ("none", "complete") for decision in own):
            waiting = text_of(id_), suggested
            break
        tallies[not suggested].append(_tally(suggested, [d for d in own if d.kind == "like"]))
    groups = list(map(Group, sizes[0], tallies))
    return Audit(*waiting, groups[0], groups[1], *estimate(*groups))


def _tally(suggested: Suggested, liked: Sequence[Decision]) -> Tally:
    meet = np.array([[a < d.end and d.start < b for d in liked] for a, b, _ in suggested], bool)
    meet = meet.reshape(len(suggested), len(liked))
    right, caught = int(meet.any(axis=1).sum()), int(meet.any(axis=0).sum())
    return Tally(right, len(suggested) - right, caught, len(liked) - caught)
