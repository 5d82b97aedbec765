"""A collection of documents, prepared once and asked many times."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from likethis.api.findings import Findings
from likethis.api.learning import Teachable
from likethis.api.lessons import Given, Ids
from likethis.api.sources import Several, may_cache, no_documents, open_reading
from likethis.core.documents import Document
from likethis.core.errors import Error, UsageError
from likethis.core.examples import Lesson
from likethis.index.cutting import Shards, cut, shard_number
from likethis.index.encoder import DEFAULT_ENCODER, encoder_named
from likethis.index.marks import pin
from likethis.index.sample import Index, fits_in_sample, sample_of
from likethis.index.shard import Shard
from likethis.methods import Method
from likethis.readers.options import ReadOptions
from likethis.readers.sources import Reading
from likethis.run.learning import Learned, learn
from likethis.run.survey import Survey, Wanted
from likethis.selection.scale import BALANCED
from likethis.selection.select import Amount


class Collection(Teachable):
    """Documents with distinct ids. `encoder` is a model's name on the hub, a folder, or "none"."""

    def __init__(
        self, documents: Iterable[Document], *, encoder: str | os.PathLike[str] | None = None
    ) -> None:
        self.documents: Sequence[Document] = tuple(documents)
        self.encoder = os.fspath(encoder or DEFAULT_ENCODER)
        self.options = ReadOptions()
        self.files: Sequence[str] = ()
        self.passed_over: Sequence[str] = ()
        # Gives a source's bytes, where they are not simply those of the file with its name.
        self.content_of: Callable[[str], bytes] | None = None
        if not all(isinstance(document, Document) for document in self.documents):
            raise UsageError(
                "A collection is made of Document objects.",
                hint="Use Document(id=..., text=...), or Collection.read for files and tables.",
            )
        if not self.documents:
            raise Error("The collection has no documents.", hint="Give at least one.")
        self._by_id = {document.id: document for document in self.documents}
        if len(self._by_id) < len(self.documents):
            ((id_, count),) = Counter(document.id for document in self.documents).most_common(1)
            raise Error(f"{count} documents have the id {id_!r}.", hint="Give each its own.")

    @classmethod
    def read(
        cls,
        *sources: Any,
        encoder: str | os.PathLike[str] | None = None,
        column: str | None = None,
        password: Several = (),
        sections: Several = (),
        skip_sections: Several = (),
    ) -> Self:
        """Read files, folders and globs. A file that fails becomes an `unreadable` finding."""
        reading = open_reading(sources, column, password, sections, skip_sections)
        return cls.of_reading(reading, reading, encoder)

    @classmethod
    def of_reading(
        cls, reading: Reading, documents: Iterable[Document], encoder: str | os.PathLike[str] | None
    ) -> Self:
        """The documents that a reading gave, with its account of the files."""
        if not (documents := list(documents)):
            raise no_documents(reading)
        collection = cls(documents, encoder=encoder)
        collection.options = reading.options
        collection.files, collection.passed_over = reading.files, reading.passed_over
        return collection

    def extract(
        self,
        like: Given = (),
        unlike: Given = (),
        *,
        words: int | None = None,
        recall: float = BALANCED,
        complete: Ids = (),
        method: str = "default",
        settings: Mapping[str, object] | None = None,
    ) -> Findings:
        """`learn`, then `Model.extract` on this collection."""
        Amount(words, recall)  # Refuse a wrong amount before the work.
        model = self.learn(like, unlike, complete=complete, method=method, settings=settings)
        return model.extract(self, words=words, recall=recall)

    @cached_property
    def shards(self) -> Sequence[Shard]:
        batches = [self.documents] if self.fits_in_sample else cut(self.documents)
        return Shards(batches, may_cache(self.options))

    @cached_property
    def index(self) -> Index:
        if self.fits_in_sample:
            return Index(self.shards[0], encoder_named(self.encoder))
        sample = shard_number(0, sample_of(self.documents), may_cache(self.options))
        return Index(sample, encoder_named(self.encoder))

    @cached_property
    def fits_in_sample(self) -> bool:
        """Methods then fit on all of it, and it is one shard."""
        return fits_in_sample(len(self), sum(len(document.text) for document in self))

    def _fit(self, lessons: Mapping[str, Lesson], method: Method) -> Learned:
        if self.fits_in_sample:
            return learn(self.index, pin(lessons, self.shards), method)
        survey, wanted = Survey(), Wanted(lessons)
        for document in self:
            survey.add(document, wanted)
        return survey.learn(self.index, lessons, method)

    def __getitem__(self, id_: str) -> Document:
        return self._by_id[id_]

    def __contains__(self, id_: object) -> bool:
        return id_ in self._by_id

    def __iter__(self) -> Iterator[Document]:
        return iter(self.documents)

    def __len__(self) -> int:
        return len(self.documents)

    def __repr__(self) -> str:
        return f"<Collection of {len(self):,} documents>"
