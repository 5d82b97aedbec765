"""The first pass over a large collection: gather what learning needs, in bounded memory."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from likethis.core.documents import Document, Span
from likethis.core.examples import Example, Lesson, Mark, Quote
from likethis.index.building import searched_text, shard_of
from likethis.index.cutting import cut
from likethis.index.marks import pin
from likethis.index.quotes import sketch_of
from likethis.index.sample import Index, Sample
from likethis.methods import Method
from likethis.run.learning import Learned, learn

_MOST_HOLDERS = 100  # Documents kept for one pasted example. Scoring finds it in any others.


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

    def names(self, document: Document) -> bool:
        return document.id in self._ids or bool(self._texts and document.text in self._texts)

    def sketches_in(self, document: Document) -> list[bytes]:
        """Those of the pasted examples that it may hold."""
        sketch = sketch_of(searched_text(document)) if self._sketches else b""
        return list(filter(sketch.__contains__, self._sketches))


@dataclass
class Survey:
    """`relevant` are the documents that an example names, and the first that may hold each."""

    sample: Sample = field(default_factory=Sample)
    relevant: list[Document] = field(default_factory=list)
    _holders: Counter[bytes] = field(default_factory=Counter)  # By an example's sketch.

    def add(self, document: Document, wanted: Wanted) -> None:
        self.sample.add(document)
        self._keep_if_relevant(document, wanted)

    def merge(self, later: "Survey", wanted: Wanted) -> None:
        for document in later.sample.documents():
            self.sample.add(document)
        for document in later.relevant:
            self._keep_if_relevant(document, wanted)

    def learn(self, index: Index, lessons: Mapping[str, Lesson], method: Method) -> Learned:
        learned = learn(index, pin(lessons, map(shard_of, cut(self.relevant))), method)
        aspects = [
            replace(
                aspect,
                common_like=self._common(lessons[aspect.name].like),
                common_unlike=self._common(lessons[aspect.name].unlike),
            )
            for aspect in learned.aspects
        ]
        return replace(learned, aspects=aspects)

    def _keep_if_relevant(self, document: Document, wanted: Wanted) -> None:
        sketches = wanted.sketches_in(document)
        if wanted.names(document) or not all(map(self._is_common, sketches)):
            self.relevant.append(document)
            self._holders.update(sketches)

    def _common(self, examples: Iterable[Example]) -> list[str]:
        quotes = dict.fromkeys(own.text for own in examples if isinstance(own, Quote))
        return [text for text in quotes if self._is_common(sketch_of(text))]

    def _is_common(self, sketch: bytes) -> bool:
        return self._holders[sketch] >= _MOST_HOLDERS
