"""Routes for what there is to decide on, or was decided: the queue, the audit, and decisions."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from likethis.core.citations import Citer
from likethis.web.document import explained
from likethis.web.replies import Opened, decision_record, named, passage_record, reply

router = APIRouter()
Offset = Annotated[int, Query(ge=0)]
_CONTEXT = 320  # Characters on each side of a question.
_PAGE = 60


@router.get("/question")
def question(
    workspace: Opened, aspect: str, skipped: Annotated[tuple[str, ...], Query()] = ()
) -> Response:
    """It is from a `skipped` document only if no other has one."""
    outlook = workspace.outlook()
    questions = aspect in outlook.suggestions and (
        workspace.questions(aspect, 1, skipped) or workspace.questions(aspect, 1)
    )
    if not questions:
        return reply(None)
    ((id_, passage),) = questions
    document, start, end = outlook.places.document(id_), passage.start, passage.end
    (asked,) = explained(outlook, aspect, (passage,))
    return reply(
        named(document)
        | asked
        | {
            "digest": document.digest(),
            "text": passage.text,
            "before": _whole_words(document.text[max(start - _CONTEXT, 0) : start][::-1])[::-1],
            "after": _whole_words(document.text[end : end + _CONTEXT]),
        }
    )


@router.get("/decisions")
def decisions(workspace: Opened, aspect: str, kind: str = "", offset: Offset = 0) -> Response:
    """Orphans first, then the newest."""
    own = workspace.state.by_aspect.get(aspect, [])
    listed = [d for d in own if kind in ("", "orphaned" if d.orphaned else d.kind)]
    listed.sort(key=lambda decision: (not decision.orphaned, -decision.number))
    offset = max(min(offset, len(listed) - 1), 0) // _PAGE * _PAGE
    rows = list(map(decision_record, listed[offset : offset + _PAGE]))
    return reply({"rows": rows, "offset": offset, "size": _PAGE, "total": len(listed)})


@router.get("/audit")
def audit(workspace: Opened, aspect: str) -> Response:
    if aspect not in workspace.aspects or (own := workspace.audit(aspect)) is None:
        return reply(None)
    passages = []
    if own.next is not None:
        cite = Citer(workspace.collection[own.next])
        passages = [
            passage_record(cite.passage(*at)) | {"aspect": aspect} for at in own.suggestions
        ]
    return reply(
        {
            "next": own.next,
            "suggestions": passages,
            "groups": [
                {"size": g.size, "read": len(g.tallies)} for g in (own.suggested, own.absent)
            ],
            "precision": own.precision and own.precision._asdict(),
            "missed": own.missed and own.missed._asdict(),
        }
    )


def _whole_words(context: str) -> str:
    return context if len(context) < _CONTEXT else (context.rpartition(" ")[0] or context) + " …"
