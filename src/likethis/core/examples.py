"""Examples as users give them, before they are looked up in a collection."""

from dataclasses import dataclass, field

from likethis.core.documents import Document, Span

UNNAMED_ASPECT = "like"


@dataclass(frozen=True, slots=True)
class Quote:
    """Pasted text. `origin` is where it was read ("aims.txt, line 4"), for messages."""

    text: str
    origin: str = ""


@dataclass(frozen=True, slots=True)
class Mark:
    """A highlight with the document that it is in, which need not be in the collection."""

    document: Document
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]


Example = Quote | Span | Mark


@dataclass(slots=True)
class Lesson:
    """All that a user says about one aspect.

    In a `complete` document (or id), whatever is not highlighted is known not to be the aspect.
    """

    like: list[Example] = field(default_factory=list)
    unlike: list[Example] = field(default_factory=list)
    complete: list[Document | str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # Where the examples were read.

    def add(self, other: "Lesson") -> None:
        self.like += other.like
        self.unlike += other.unlike
        self.complete += other.complete
        self.files += other.files
