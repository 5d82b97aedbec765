"""Aspects and decisions. Nothing is overwritten: an action adds and retracts, and can be undone."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from likethis.core.documents import Document
from likethis.core.errors import Error, UsageError, unknown_choice
from likethis.core.examples import Lesson, Mark, Quote
from likethis.index.quotes import letters_of
from likethis.workspace.database import Database, text_of

Kind = Literal["like", "unlike", "none", "complete"]
_LONGEST_NAME = 80
_ASPECTS = """
    SELECT number, name FROM aspects WHERE removed_by IS NULL
    OR (SELECT undone FROM actions WHERE actions.number = removed_by)
"""
_STANDING = f"""
    SELECT d.number, aspects.name, documents.id, kind, start, "end", d.text,
           orphan_of IS NOT NULL, actions.time, is_answer
    FROM decisions AS d
    JOIN actions ON actions.number = d.action
    JOIN ({_ASPECTS}) AS aspects ON aspects.number = d.aspect
    LEFT JOIN documents ON documents.number = d.document
    WHERE NOT actions.undone AND NOT EXISTS (
        SELECT 1 FROM retractions JOIN actions AS later ON later.number = retractions.action
        WHERE decision = d.number AND NOT later.undone
    )
"""


@dataclass(frozen=True, slots=True)
class Decision:
    """A passage that is the aspect (`like`) or is not, or a verdict on a whole document.

    Pasted text that is in no document has no `document`. An `orphaned` decision was about text
    that its document no longer has; it teaches nothing until that text is back. An answer
    is a yes or no to a suggestion; any other passage is an example, which the user picked.
    """

    number: int
    aspect: str
    document: str | None
    kind: Kind
    start: int
    end: int
    text: str
    orphaned: bool
    time: str
    is_answer: bool


def aspects_of(database: Database) -> dict[str, int]:
    return {text_of(name): number for number, name in database.rows(_ASPECTS + " ORDER BY number")}


def aspect_number(database: Database, name: str) -> int:
    aspects = aspects_of(database)
    if name not in aspects:
        raise unknown_choice("aspect", name, aspects)
    return aspects[name]


def name_aspect(database: Database, name: str, renamed: str | None = None) -> None:
    """Make an aspect, or give the name to `renamed`."""
    if not name.strip() or len(name) > _LONGEST_NAME:
        raise UsageError(
            f"An aspect cannot be called {name!r:.100}.",
            hint=f"Give it a name of 1 to {_LONGEST_NAME} characters.",
        )
    with database.writing():
        if name in aspects_of(database):
            if renamed not in (None, name):
                raise UsageError(f"There is already an aspect {name!r}.", hint="Give another name.")
        elif renamed is None:
            database.run("INSERT INTO aspects (name) VALUES (?)", name)
        else:
            number = aspect_number(database, renamed)
            database.run("UPDATE aspects SET name = ? WHERE number = ?", name, number)


def standing(database: Database, condition: str = "1", *values: object) -> list[Decision]:
    """The decisions that were neither undone nor retracted, oldest first."""
    rows = database.rows(f"{_STANDING} AND {condition} ORDER BY d.number", *values)
    return [
        Decision(
            *(number, text_of(aspect), id_ and text_of(id_), kind, start, end, text_of(text)),
            *(bool(orphaned), time, bool(is_answer)),
        )
        for number, aspect, id_, kind, start, end, text, orphaned, time, is_answer in rows
    ]


def lesson_of(decisions: Iterable[Decision], document: Callable[[str], Document]) -> Lesson:
    lesson = Lesson()
    for decision in decisions:
        examples = lesson.like if decision.kind == "like" else lesson.unlike
        if decision.document is None:
            examples.append(Quote(decision.text))
        elif decision.kind in ("like", "unlike"):
            examples.append(Mark(document(decision.document), decision.start, decision.end))
        else:
            lesson.complete.append(document(decision.document))
    return lesson


def actions_of(database: Database, most: int) -> list[int]:
    """The latest that can be undone, oldest first."""
    latest = "SELECT number FROM actions WHERE NOT undone ORDER BY number DESC LIMIT ?"
    return [number for (number,) in reversed(database.rows(latest, most))]


def set_undone(database: Database, action: int, undone: bool) -> str:
    """Returns the action's summary."""
    with database.writing():
        summary = database.value("SELECT summary FROM actions WHERE number = ?", action)
        if summary is None:
            raise Error("There is nothing to undo." if undone else "There is nothing to redo.")
        database.run("UPDATE actions SET undone = ? WHERE number = ?", undone, action)
        if len(aspects_of(database)) < len(database.rows(_ASPECTS)):
            raise Error("Another aspect has taken that aspect's name.", hint="Rename it first.")
    return text_of(summary)


@contextmanager
def acting(database: Database, summary: str) -> Iterator["Action"]:
    with database.writing():
        yield Action(database, database.run("INSERT INTO actions (summary) VALUES (?)", summary))


class Action:
    """Changes that are saved together and undone together."""

    def __init__(self, database: Database, number: int) -> None:
        self._database = database
        self.number = number

    def decide(
        self,
        aspect: str,
        document: str,
        kind: Kind,
        start: int = 0,
        end: int = 0,
        digest: str | None = None,
        is_answer: bool = False,
    ) -> None:
        """The later decision wins where two overlap. `digest` is of the text that was seen."""
        number, text = self._document(document, digest)
        earlier = standing(
            self._database,
            "d.document = ? AND d.aspect = ? AND orphan_of IS NULL",
            *(number, aspect_number(self._database, aspect)),
        )
        if kind in ("none", "complete"):
            denied = ("none", "complete", "like") if kind == "none" else ("none", "complete")
            self.retract(d.number for d in earlier if d.kind in denied)
            self._insert(aspect, number, kind)
            return
        if not (0 <= start < end <= len(text) and letters_of(text[start:end])):
            raise UsageError(
                f"There are no words from {start} to {end} in {document!r}, "
                f"which has {len(text):,} characters.",
                hint="Select at least one word.",
            )
        overlapping = [d for d in earlier if d.start < end and start < d.end]
        self.retract(d.number for d in overlapping)
        self.retract(d.number for d in earlier if d.kind == "none" and kind == "like")
        for other in overlapping:
            if other.kind != kind:
                for rest in (other.start, start), (end, other.end):
                    self._insert_passage(aspect, number, other.kind, *rest, text, other.is_answer)
        for joined in (d for d in overlapping if d.kind == kind):
            start, end = min(start, joined.start), max(end, joined.end)
            is_answer &= joined.is_answer
        self._insert_passage(aspect, number, kind, start, end, text, is_answer)

    def keep_loose(self, aspect: str, kind: Kind, text: str) -> None:
        same = standing(self._database, "d.document IS NULL AND d.text = ?", text)
        self.retract(decision.number for decision in same if decision.aspect == aspect)
        self._insert(aspect, None, kind, text=text)

    def retract(self, decisions: Iterable[int]) -> None:
        for number in decisions:
            self._database.run(
                "INSERT OR IGNORE INTO retractions "
                "SELECT number, ? FROM decisions WHERE number = ?",
                *(self.number, number),
            )

    def change(self, number: int, aspect: str | None, kind: Kind | None) -> None:
        """Give a passage another aspect or verdict. An orphan stays on as loose text."""
        found = standing(self._database, "d.number = ? AND kind IN ('like', 'unlike')", number)
        if not found:
            raise Error("That passage has been changed or removed.", hint="Look at it again.")
        (old,) = found
        self.retract([number])
        aspect, kind = aspect or old.aspect, kind or old.kind
        if old.document is None or old.orphaned:
            self.keep_loose(aspect, kind, old.text)
        else:
            is_answer = old.is_answer and aspect == old.aspect
            self.decide(aspect, old.document, kind, old.start, old.end, is_answer=is_answer)

    def remove_aspect(self, name: str) -> None:
        number = aspect_number(self._database, name)
        self._database.run(
            "UPDATE aspects SET removed_by = ? WHERE number = ?", self.number, number
        )

    def _document(self, id_: str, digest: str | None) -> tuple[int, str]:
        rows = self._database.rows(
            "SELECT number, digest, text FROM documents WHERE id = ? AND position IS NOT NULL", id_
        )
        if not rows:
            raise Error(f"There is no document {id_!r} in the workspace.", hint="Check its id.")
        number, current, text = rows[0]
        if digest not in (None, current):
            raise Error(f"{id_} has changed since it was shown.", hint="Select the passage again.")
        return number, text_of(text)

    def _insert_passage(
        self,
        aspect: str,
        document: int,
        kind: Kind,
        start: int,
        end: int,
        whole: str,
        is_answer: bool,
    ) -> None:
        passage = whole[start:end]
        if letters_of(passage):
            start += len(passage) - len(passage.lstrip())
            self._insert(aspect, document, kind, start, passage.strip(), is_answer)

    def _insert(
        self,
        aspect: str,
        document: int | None,
        kind: Kind,
        start: int = 0,
        text: str = "",
        is_answer: bool = False,
    ) -> None:
        self._database.run(
            'INSERT INTO decisions (action, aspect, document, kind, start, "end", text, is_answer) '
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(self.number, aspect_number(self._database, aspect), document, kind),
            *(start, start + len(text), text, is_answer),
        )
