"""What the routes share: the workspace, and the forms of their replies."""

import json
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from likethis.api.workspace import Workspace
from likethis.core.documents import Document
from likethis.core.findings import Passage
from likethis.workspace.decisions import Decision

Record = dict[str, Any]
_LONGEST_EXCERPT = 700


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


Opened = Annotated[Workspace, Depends(_workspace)]


def reply(content: object, status: int = 200) -> Response:
    # In ASCII, because half a surrogate pair has no other form.
    return Response(
        json.dumps(content, separators=(",", ":")), status, media_type="application/json"
    )


def named(document: Document) -> Record:
    return {"id": document.id, "title": document.title}


def excerpt(text: str, size: int = _LONGEST_EXCERPT) -> str:
    return text if len(text) <= size else text[:size] + "…"


def passage_record(passage: Passage, size: int = _LONGEST_EXCERPT) -> Record:
    return passage.to_record() | {"text": excerpt(passage.text, size)}


def decision_record(decision: Decision) -> Record:
    return asdict(decision) | {"text": excerpt(decision.text)}
