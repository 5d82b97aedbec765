"""Documents and places in them. Offsets count code points; an end is exclusive."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from likethis.core.errors import UsageError

BlockKind = Literal["heading", "section", "paragraph", "claim", "page", "skipped"]


@dataclass(frozen=True, slots=True)
class Span:
    """A range of one document, named by its id."""

    document: str
    start: int
    end: int
    aspect: str | None = None


class Block(NamedTuple):
    """A piece of a document's structure. Blocks of one kind do not overlap.

    `label` is what a citation shows: a section's name, or a page, paragraph or claim number.
    A `skipped` block is text that the user asked to leave out of the search.
    """

    kind: BlockKind
    start: int
    end: int
    label: str = ""


@dataclass(frozen=True, slots=True)
class Document:
    """Text that never changes once read, with what is known about it.

    `spans` are labels or highlights that came with it, and `complete` names the aspects for which
    they are exhaustive. `lost` says what could not be read (all of it, if `text` is empty); such a
    document is never reported as `absent`. `source` is the file that it came from.
    """

    id: str
    text: str = field(repr=False)
    title: str = ""
    spans: Sequence[Span] = field(default=(), repr=False)
    complete: Sequence[str] = field(default=(), repr=False)
    blocks: Sequence[Block] = field(default=(), repr=False)
    metadata: Mapping[str, Any] = field(default_factory=dict, repr=False)
    lost: str = ""
    source: str = ""

    def __post_init__(self) -> None:
        for name in ("id", "text", "title"):
            if not isinstance(value := getattr(self, name), str):
                raise self._wrong(
                    name,
                    f"a string, not {type(value).__name__}",
                    "Convert it with str(); a missing text or title is an empty string.",
                )
        if self.spans and not all(isinstance(span, Span) for span in self.spans):
            raise self._wrong(
                "spans", "Span objects", "Give Span(document_id, start, end, aspect)."
            )
        if self.blocks and not all(isinstance(block, Block) for block in self.blocks):
            raise self._wrong("blocks", "Block objects", "Give Block(kind, start, end, label).")
        if not isinstance(self.metadata, Mapping):
            raise self._wrong("metadata", "a dictionary", "Leave it out if there is none.")

    def _wrong(self, name: str, wanted: str, hint: str) -> UsageError:
        return UsageError(f"The {name} of document {self.id!r} must be {wanted}.", hint)

    def digest(self) -> str:
        """Identifies the text, so that offsets are never applied to another."""
        return hashlib.sha256(self.text.encode("utf-8", "surrogatepass")).hexdigest()
