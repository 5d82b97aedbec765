"""Routes about one document: its text, and the marks on it."""

from dataclasses import replace

import numpy as np
from fastapi import APIRouter, Response

from likethis.core.citations import Citer
from likethis.core.findings import Passage
from likethis.explain.why import Explainer
from likethis.web.replies import (
    Opened,
    Record,
    decision_record,
    excerpt,
    named,
    passage_record,
    reply,
)
from likethis.workspace.learner import Outlook

router = APIRouter()
_MOST_EXAMPLES = 100  # To find the nearest among. Each key would get slower with every yes.


@router.get("/text")
def text(workspace: Opened, document: str) -> Response:
    """Each sentence is a start, an end, and 1 if it opens a paragraph or 2 if it is a heading."""
    places = workspace.outlook().places
    own = places.document(document)
    at, number = places.home(places.number_of(document))
    shard = places.shards[at]
    inside = slice(*shard.document_bounds[number : number + 2])
    role = np.where(shard.heading[inside], 2, shard.opens_paragraph[inside])
    return reply(
        named(own)
        | {
            "text": own.text,
            "digest": own.digest(),
            "lost": own.lost,
            "sentences": np.column_stack([shard.start[inside], shard.end[inside], role]).tolist(),
            "skipped": [(b.start, b.end) for b in own.blocks if b.kind == "skipped"],
            "hasPages": own.source.lower().endswith(".pdf"),
            "details": {str(key): excerpt(str(value)) for key, value in own.metadata.items()},
        }
    )


@router.get("/marks")
def marks(workspace: Opened, document: str, aspect: str = "") -> Response:
    """Every aspect's decisions and suggestions; reasons and the status are of `aspect` alone."""
    outlook = workspace.outlook()
    number = outlook.places.number_of(document)
    cite = Citer(outlook.places.documents[number])
    decisions = [
        passage_record(cite.passage(d.start, d.end, 1)) | decision_record(d)
        for own in outlook.state.by_aspect.values()
        for d in own
        if d.document == document
    ]
    shown: Record = {"decisions": decisions, "suggestions": []}
    for name, suggestions in outlook.suggestions.items():
        (passages,) = suggestions.undecided([number])
        if name == aspect:
            (finding,) = suggestions.findings([number])
            nearest = finding.nearest and passage_record(finding.nearest) | {"aspect": name}
            shown |= {"status": finding.status, "nearest": nearest}
            shown["suggestions"] += explained(outlook, name, passages)
        else:
            shown["suggestions"] += [
                passage_record(passage) | {"aspect": name} for passage in passages
            ]
    return reply(shown)


def explained(outlook: Outlook, aspect: str, passages: tuple[Passage, ...]) -> list[Record]:
    learned = outlook.suggestions[aspect].aspect
    learned = replace(learned, like=learned.like[:_MOST_EXAMPLES])
    reasons = Explainer(learned, outlook.index()).why(passages)
    return [
        passage_record(passage)
        | {"aspect": aspect, "words": why.words, "example": why.example and excerpt(why.example)}
        for passage, why in zip(passages, reasons, strict=True)
    ]
