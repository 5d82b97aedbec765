"""The first pass over a large collection: gather what learning needs, in bounded memory."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from likethis.core.documents import Document, Span
from likethis.core.examples import Lesson, Mark, Quote
from likethis.index.building import searched_text, shard_of
from likethis.index.cutting import cut
from likethis.index.marks import PinnedLesson, pin
from likethis.index.quotes import sketch_of
from likethis.index.sample import Sample


class Wanted:
    """Tells, without splitting a document, whether some lesson's examples may lie in it."""

    def __init__(self, lessons: Mapping[str, Lesson]) -> None:
        self._sketches: set[bytes] = set()
        self._ids: set[str] = set()
        self._texts: set[str] = set()
        for lesson in lessons.values():
            for given in (*lesson.like, *lesson.unlike, *lesson.complete):
                place = given.document if isinstance(given, Span | Mark) else given
                if isinstance(place, Quote):
                    self._sketches.add(sketch_of(place.text))
                elif isinstance(place, str):
                    self._ids.add(place)
                else:
                    self._texts.add(place.text)
        self._sketches.discard(b"")  # An example without words, which is refused later.

    def __contains__(self, document: Document) -> bool:
        if document.id in self._ids or (self._texts and document.text in self._texts):
            return True
        sketch = sketch_of(searched_text(document)) if self._sketches else b""
        return any(map(sketch.__contains__, self._sketches))


@dataclass
class Survey:
    """`relevant` are the documents that may hold an example."""

    sample: Sample = field(default_factory=Sample)
    relevant: list[Document] = field(default_factory=list)

    def add(self, document: Document, wanted: Wanted) -> None:
        self.sample.add(document)
        if document in wanted:
            self.relevant.append(document)

    def merge(self, later: "Survey") -> None:
        for document in later.sample.documents():
            self.sample.add(document)
        self.relevant += later.relevant


def pin_among(
    lessons: Mapping[str, Lesson], relevant: Iterable[Document]
) -> dict[str, PinnedLesson]:
    return pin(lessons, map(shard_of, cut(relevant)))
