"""Pin a lesson's examples to the documents of a collection."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from likethis.core.documents import Document, Span
from likethis.core.errors import Error
from likethis.core.examples import Example, Lesson, Mark, Quote
from likethis.index.quotes import Particulars, letters_of, locate, particulars_of
from likethis.index.shard import Shard


@dataclass(frozen=True, slots=True)
class Pinned:
    """One example. `marks` are all the places that have it; loose text has none."""

    text: str
    marks: list[Mark] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class PinnedLesson:
    like: list[Pinned]
    unlike: list[Pinned]
    complete: list[Document]


def pin(lessons: Mapping[str, Lesson], shards: Iterable[Shard]) -> dict[str, PinnedLesson]:
    """Look every example up, in one pass over the shards. Repeated examples count once."""
    given = [e for lesson in lessons.values() for e in (*lesson.like, *lesson.unlike)]
    complete = [d for lesson in lessons.values() for d in lesson.complete]
    brought = {id(e.document): e.document for e in given if isinstance(e, Mark)}
    brought |= {id(d): d for d in complete if isinstance(d, Document)}
    ids = {e.document for e in given if isinstance(e, Span)}
    ids |= {d if isinstance(d, str) else d.id for d in (*complete, *brought.values())}

    # A highlighted copy of a document stands for that document, under whatever name.
    texts = {document.text for document in brought.values()}
    sizes = set(map(len, texts))
    by_id: dict[str, Document] = {}
    by_text: dict[str, Document] = {}
    places: dict[str, list[Mark]] = {e.text: [] for e in given if isinstance(e, Quote)}
    for shard in shards:
        for document in shard.documents:
            if document.id in ids:
                by_id[document.id] = document
            if len(document.text) in sizes and document.text in texts:
                by_text.setdefault(document.text, document)
        for quote, marks in places.items():
            marks += locate(quote, shard)

    def own(document: Document | str) -> Document:
        if isinstance(document, Document):
            namesake = by_id.get(document.id)
            same = namesake is not None and namesake.text == document.text
            return by_id[document.id] if same else by_text.get(document.text, document)
        if document not in by_id:
            raise Error(
                f"An example names the document {document!r}, which is not in the collection.",
                hint="`likethis read` shows the documents' ids.",
            )
        return by_id[document]

    def pinned(example: Example) -> Pinned:
        if isinstance(example, Quote):
            _check_words(example.text, example.origin)
            return Pinned(example.text, places[example.text])
        mark = Mark(own(example.document), example.start, example.end)
        _check_range(mark)
        _check_words(mark.text, f"document {mark.document.id!r}")
        return Pinned(mark.text, [mark])

    return {
        aspect: PinnedLesson(
            _distinct(map(pinned, lesson.like)),
            _distinct(map(pinned, lesson.unlike)),
            [own(document) for document in lesson.complete],
        )
        for aspect, lesson in lessons.items()
    }


def _distinct(examples: Iterable[Pinned]) -> list[Pinned]:
    by_words: dict[tuple[str, Particulars], Pinned] = {}
    for example in examples:
        words = letters_of(example.text), particulars_of(example.text)
        by_words.setdefault(words, replace(example, marks=[])).marks.extend(example.marks)
    return list(by_words.values())


def _check_range(mark: Mark) -> None:
    size = len(mark.document.text)
    if not 0 <= mark.start < mark.end <= size:
        raise Error(
            f"The span {mark.start} to {mark.end} does not fit document {mark.document.id!r}, "
            f"which has {size:,} characters.",
            hint="Offsets count characters from 0, and a span ends after it starts.",
        )


def _check_words(text: str, origin: str) -> None:
    if not letters_of(text):
        where = f" ({origin})" if origin else ""
        raise Error(
            f"The example {text[:40]!r}{where} has no words.",
            hint="Remove it, or give a passage in its place.",
        )
