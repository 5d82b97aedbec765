"""A workspace's aspects and decisions at one moment."""

from dataclasses import dataclass

from likethis.core.errors import unknown_choice
from likethis.workspace.database import Database
from likethis.workspace.decisions import Decision, aspects_of, standing


@dataclass(frozen=True)
class State:
    """`revision` counts all changes; `documents_revision`, those to the documents."""

    revision: int
    documents_revision: int
    by_aspect: dict[str, list[Decision]]

    def of(self, aspect: str) -> list[Decision]:
        if aspect not in self.by_aspect:
            raise unknown_choice("aspect", aspect, self.by_aspect)
        return self.by_aspect[aspect]

    def teaching(self, aspect: str) -> tuple[Decision, ...]:
        return tuple(decision for decision in self.of(aspect) if not decision.orphaned)

    def is_taught(self, aspect: str) -> bool:
        return any(decision.kind == "like" for decision in self.teaching(aspect))

    @property
    def taught(self) -> list[str]:
        return list(filter(self.is_taught, self.by_aspect))


def state_of(database: Database, last: State | None) -> State:
    with database.reading():
        ((revision, documents),) = database.rows("SELECT everything, documents FROM revisions")
        if last and last.revision == revision:
            return last
        by_aspect: dict[str, list[Decision]] = {name: [] for name in aspects_of(database)}
        for decision in standing(database):
            by_aspect[decision.aspect].append(decision)
    return State(revision, documents, by_aspect)
