"""Routes that change the workspace. Each replies only once the change is on disk."""

from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from likethis.core.errors import Error
from likethis.core.examples import UNNAMED_ASPECT, Lesson, Quote
from likethis.readers.examples import lessons_in
from likethis.web.replies import Opened, reply
from likethis.workspace.decisions import Kind, acting, name_aspect

router = APIRouter()
Number = Annotated[int, Field(ge=0, lt=1 << 62)]
Summary = Annotated[str, Field(max_length=200)]


class Verdict(BaseModel):
    """An answer is a yes or no to what was suggested; any other passage is an example."""

    kind: Kind
    start: Number = 0
    end: Number = 0
    is_answer: bool = False


class Deciding(BaseModel):
    """`replaces` are decisions to retract first. `digest` is that of the text on the page."""

    aspect: str
    document: str
    digest: str
    verdicts: list[Verdict] = []
    replaces: list[Number] = []
    summary: Summary = "a decision"


class Changing(BaseModel):
    """With neither an aspect nor a kind, the decision is removed."""

    decision: Number
    aspect: str | None = None
    kind: Literal["like", "unlike"] | None = None


class Undoing(BaseModel):
    action: Annotated[int, Field(gt=0, lt=1 << 62)]
    undone: bool = True


class Naming(BaseModel):
    """`examples` are pasted passages. `renames` is the aspect's name until now."""

    name: str
    renames: str | None = None
    examples: list[str] = []


@router.post("/decide")
def decide(workspace: Opened, asked: Deciding) -> Response:
    with acting(workspace.database, asked.summary) as action:
        action.retract(asked.replaces)
        for one in asked.verdicts:
            action.decide(asked.aspect, asked.document, digest=asked.digest, **one.model_dump())
    return reply({"action": action.number})


@router.post("/change")
def change(workspace: Opened, asked: Changing) -> Response:
    removes = asked.aspect is None and asked.kind is None
    with acting(workspace.database, "a removal" if removes else "a change") as action:
        if removes:
            action.retract([asked.decision])
        else:
            action.change(asked.decision, asked.aspect, asked.kind)
    return reply({"action": action.number})


@router.post("/undo")
def undo(workspace: Opened, asked: Undoing) -> Response:
    return reply({"summary": (workspace.undo if asked.undone else workspace.redo)(asked.action)})


@router.post("/aspect")
def name(workspace: Opened, asked: Naming) -> Response:
    name_aspect(workspace.database, asked.name, asked.renames)
    if not asked.examples:
        return reply({})
    lesson = Lesson([Quote(text) for text in asked.examples])
    return reply({"action": workspace.take_lessons({asked.name: lesson})})


@router.post("/remove-aspect")
def remove_aspect(workspace: Opened, aspect: Annotated[str, Body(embed=True)]) -> Response:
    with acting(workspace.database, f"the removal of {aspect}") as action:
        action.remove_aspect(aspect)
    return reply({"action": action.number})


@router.post("/adopt")
def adopt(workspace: Opened) -> Response:
    """Take the highlights that came in the documents' own files."""
    if not (lessons := lessons_in(workspace.collection, None, UNNAMED_ASPECT)):
        raise Error("The documents came with no highlights.")
    return reply({"action": workspace.take_lessons(lessons)})


@router.post("/audit")
def begin_audit(workspace: Opened, aspect: Annotated[str, Body(embed=True)]) -> Response:
    workspace.begin_audit(aspect)
    return reply({})


@router.put("/file")
async def add_file(
    workspace: Opened, request: Request, name: Annotated[str, Query(min_length=1, max_length=255)]
) -> Response:
    name = name.replace("\\", "/").replace("\0", "").rpartition("/")[2] or "file"
    content = await request.body()
    return reply(asdict(await run_in_threadpool(workspace.add_file, name, content)))
