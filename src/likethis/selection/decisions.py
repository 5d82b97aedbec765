"""What a user has decided about particular documents. No method overrules it."""

from dataclasses import dataclass, field

from likethis.core.documents import Document
from likethis.index.marks import PinnedLesson


@dataclass
class Decided:
    """One aspect in one document, whose text has the given digest."""

    document: str
    digest: str
    liked: list[tuple[int, int]] = field(default_factory=list)
    unliked: list[tuple[int, int]] = field(default_factory=list)
    complete: bool = False


def decisions_of(lesson: PinnedLesson) -> list[Decided]:
    decided: dict[tuple[str, str], Decided] = {}

    def about(document: Document) -> Decided:
        key = document.id, document.text
        if key not in decided:
            decided[key] = Decided(document.id, document.digest())
        return decided[key]

    for example in lesson.like:
        for mark in example.marks:
            about(mark.document).liked.append((int(mark.start), int(mark.end)))
    for example in lesson.unlike:
        for mark in example.marks:
            about(mark.document).unliked.append((int(mark.start), int(mark.end)))
    for document in lesson.complete:
        about(document).complete = True
    return list(decided.values())
