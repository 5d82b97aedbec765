"""A workspace: documents and what was taught about them, in one file."""

import os
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from likethis.api.collection import Collection
from likethis.api.findings import Findings
from likethis.api.lessons import Given, gather
from likethis.api.model import Model
from likethis.core.documents import Document
from likethis.core.errors import Error
from likethis.core.examples import Lesson
from likethis.index.marks import pin
from likethis.methods import make_method
from likethis.readers.formats import BY_SUFFIX, UNSUPPORTED
from likethis.readers.options import ReadOptions
from likethis.readers.sources import read_content
from likethis.selection.decisions import decisions_of
from likethis.selection.scale import BALANCED
from likethis.workspace.audit import Audit, audit_of, begin_audit
from likethis.workspace.database import Database
from likethis.workspace.decisions import (
    Decision,
    Kind,
    acting,
    actions_of,
    lesson_of,
    name_aspect,
    set_undone,
)
from likethis.workspace.documents import load_documents
from likethis.workspace.files import Originals
from likethis.workspace.learner import Learner, Outlook
from likethis.workspace.library import Changes, Intake
from likethis.workspace.queue import Question, questions_of
from likethis.workspace.state import State, state_of
from likethis.workspace.suggestions import Places, Suggestions


@dataclass
class _Loaded:
    """The documents of one revision."""

    revision: int
    path: Path
    documents: Collection | None

    @property
    def collection(self) -> Collection:
        if self.documents is None:
            raise Error(f"{self.path} has no documents.", hint="Add some first.")
        return self.documents

    @cached_property
    def learner(self) -> Learner:
        shards = self.documents.shards if self.documents else []
        return Learner(Places(shards), lambda: self.collection.index)


class Workspace:
    """Each change is on disk when its method returns. Threads and processes may share the file.

    Methods that decide return the number of their action, which `undo` takes. `options` say how
    to read the files that it is given, and hold the passwords of its PDFs.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        create: bool = False,
        encoder: str | os.PathLike[str] | None = None,
        options: ReadOptions | None = None,
    ) -> None:
        self.options = options or ReadOptions()
        self.path = Path(path).expanduser()
        self.database = Database(self.path, create)
        self._encoder = encoder
        self._state: State | None = None
        self._loaded = _Loaded(-1, self.path, None)
        self._thinking = threading.RLock()  # Never held by a write, so saving waits for no fit.

    def add(self, documents: Iterable[Document]) -> Changes:
        """Add a Collection, or any documents. Those that it already has are brought up to date."""
        files = set(documents.files if isinstance(documents, Collection) else ())
        documents = list(documents)
        with self.database.writing():
            intake = Intake(self.database)
            intake.add(documents, files)
        return intake.changes

    def add_file(self, name: str, content: bytes) -> Changes:
        """Add a file that is not on disk. The workspace keeps the file itself.

        One of a known kind that gives no text is kept too, to be counted as `unreadable`.
        """
        documents = list(read_content(content, name, self.options))
        is_known = Path(name.lower().removesuffix(".gz")).suffix in (*BY_SUFFIX, *UNSUPPORTED)
        if not documents or not (is_known or any(document.text for document in documents)):
            raise Error(documents[0].lost if documents else f"{name} holds no documents.")
        with self.database.writing():
            intake = Intake(self.database)
            intake.add_upload(name, content, documents)
        return intake.changes

    def highlight(self, document: str, start: int, end: int, aspect: str) -> int:
        """The passage is the aspect, which is made if it is new."""
        return self._decide("a highlight", aspect, document, "like", start, end)

    def accept(self, document: str, start: int, end: int, aspect: str) -> int:
        """Yes to a suggestion or a question."""
        return self._decide("a yes", aspect, document, "like", start, end, is_answer=True)

    def reject(self, document: str, start: int, end: int, aspect: str) -> int:
        return self._decide("a rejection", aspect, document, "unlike", start, end, is_answer=True)

    def mark_none(self, document: str, aspect: str) -> int:
        return self._decide("“has none”", aspect, document, "none")

    def mark_complete(self, document: str, aspect: str) -> int:
        """Nothing in the document is the aspect but its highlights."""
        return self._decide("“complete”", aspect, document, "complete")

    def teach(self, like: Given, unlike: Given = ()) -> int:
        """Take examples in any form that `Collection.extract` takes."""
        return self.take_lessons(gather(like, unlike, (), self.options))

    def take_lessons(self, lessons: Mapping[str, Lesson]) -> int:
        """Examples from documents that are not in the workspace are kept as loose text."""
        collection = self.collection
        pinned = pin(lessons, collection.shards)

        def is_own(document: Document) -> bool:
            return document.id in collection and collection[document.id] is document

        with acting(self.database, "the examples") as action:
            for aspect, lesson in pinned.items():
                name_aspect(self.database, aspect)
                kinds: list[Kind] = ["unlike", "like"]
                for kind in kinds:
                    for example in getattr(lesson, kind):
                        marks = [mark for mark in example.marks if is_own(mark.document)]
                        for mark in marks:
                            action.decide(aspect, mark.document.id, kind, mark.start, mark.end)
                        if not marks:
                            action.keep_loose(aspect, kind, example.text)
                for document in filter(is_own, lesson.complete):
                    action.decide(aspect, document.id, "complete")
        return action.number

    def undo(self, action: int | None = None) -> str:
        """Take an action back, by default the latest. Returns what it was."""
        return set_undone(self.database, action or max(actions_of(self.database, 1) or [0]), True)

    def redo(self, action: int) -> str:
        return set_undone(self.database, action, False)

    @property
    def state(self) -> State:
        self._state = state = state_of(self.database, self._state)
        return state

    @property
    def aspects(self) -> list[str]:
        return list(self.state.by_aspect)

    @property
    def decisions(self) -> list[Decision]:
        """Those that stand, oldest first."""
        every = [decision for own in self.state.by_aspect.values() for decision in own]
        return sorted(every, key=lambda decision: decision.number)

    @property
    def collection(self) -> Collection:
        return self._now()[1].collection

    def has_documents(self) -> bool:
        """Loads them, and so raises if their text is damaged."""
        return self._now()[1].documents is not None

    def outlook(self) -> Outlook:
        """The suggestions as they stand."""
        with self._thinking:
            state, loaded = self._now()
            return loaded.learner.outlook(state)

    def warm_up(self) -> None:
        """Prepare what the first highlight will need, while the person is still reading."""
        with suppress(Error), self._thinking:  # It is met again, and reported, where it matters.
            if not self.outlook().suggestions:
                self._loaded.learner.rehearse()

    def questions(self, aspect: str, most: int = 10, avoid: Iterable[str] = ()) -> list[Question]:
        """What to decide on next, outside the documents in `avoid`. Ask after each answer."""
        return questions_of(self._taught(aspect).aspect, self.collection.index.shard, most, avoid)

    def begin_audit(self, aspect: str, seed: int | None = None) -> None:
        """It replaces the aspect's earlier audit."""
        begin_audit(self.database, self._taught(aspect), seed)

    def audit(self, aspect: str) -> Audit | None:
        return audit_of(self.database, aspect, self.state.of(aspect))

    def learn(
        self,
        collection: Collection | None = None,
        *,
        method: str = "default",
        settings: Mapping[str, object] | None = None,
    ) -> Model:
        """Learn every aspect that has a highlight, on the workspace's own documents.

        The decisions also stand in `collection`'s copies of those documents, under any ids.
        """
        chosen = make_method(method, settings)
        with self._thinking:
            state, loaded = self._now()
            own = loaded.collection
            if not state.taught:
                raise Error(
                    f"Nothing has been highlighted in {self.path}.",
                    hint="Highlight a passage with `likethis review` first.",
                )
            learned = loaded.learner.learn(state, chosen)
        if collection is None or collection is own:
            return Model(learned)
        lessons = {name: lesson_of(state.teaching(name), own.__getitem__) for name in state.taught}
        there = pin(lessons, collection.shards)
        aspects = [replace(a, decisions=decisions_of(there[a.name])) for a in learned.aspects]
        return Model(replace(learned, aspects=aspects))

    def extract(
        self,
        collection: Collection | None = None,
        *,
        words: int | None = None,
        recall: float = BALANCED,
    ) -> Findings:
        """The findings in the workspace's own documents, or in others."""
        model = self.learn(collection)
        return model.extract(collection or self.collection, words=words, recall=recall)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Workspace {self.path}>"

    def _decide(
        self,
        summary: str,
        aspect: str,
        document: str,
        kind: Kind,
        start: int = 0,
        end: int = 0,
        is_answer: bool = False,
    ) -> int:
        with acting(self.database, summary) as action:
            if kind == "like":
                name_aspect(self.database, aspect)
            action.decide(aspect, document, kind, int(start), int(end), is_answer=is_answer)
        return action.number

    def _now(self) -> tuple[State, _Loaded]:
        """Decisions and documents of the same moment."""
        with self._thinking, self.database.reading():
            state = self.state
            if self._loaded.revision != state.documents_revision:
                originals = Originals(self.database)
                documents = load_documents(self.database, originals.sources)
                collection = Collection(documents, encoder=self._encoder) if documents else None
                if collection:
                    collection.options, collection.content_of = self.options, originals.content_of
                self._loaded = _Loaded(state.documents_revision, self.path, collection)
            return state, self._loaded

    def _taught(self, aspect: str) -> Suggestions:
        outlook = self.outlook()
        if not outlook.state.is_taught(aspect):
            raise Error(f"{aspect!r} has no highlight yet.", hint="Highlight a passage first.")
        if aspect in outlook.problems:
            raise outlook.problems[aspect]
        return outlook.suggestions[aspect]
