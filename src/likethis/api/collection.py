"""A collection of documents, prepared once and asked many times."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from likethis.api.findings import Findings
from likethis.api.lessons import Given, Ids, gather
from likethis.api.model import Model
from likethis.core.documents import Document
from likethis.core.errors import Error, UsageError
from likethis.index.building import batched, shard_of
from likethis.index.encoder import DEFAULT_ENCODER, encoder_named
from likethis.index.marks import pin
from likethis.index.sample import SAMPLE_CHARACTERS, Index, sample_of
from likethis.index.shard import Shard
from likethis.methods import make_method
from likethis.readers.options import ReadOptions
from likethis.readers.sources import Reading
from likethis.run.learning import learn
from likethis.selection.scale import BALANCED
from likethis.selection.select import Amount


class Collection:
    """Documents with distinct ids. `encoder` is a model's name on the hub, a folder, or "none"."""

    def __init__(
        self, documents: Iterable[Document], *, encoder: str | os.PathLike[str] | None = None
    ) -> None:
        self.documents: Sequence[Document] = tuple(documents)
        self.encoder = os.fspath(encoder or DEFAULT_ENCODER)
        self.options = ReadOptions()
        self.files: Sequence[str] = ()
        self.passed_over: Sequence[str] = ()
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
        password: str | Iterable[str] = (),
        sections: str | Iterable[str] = (),
        skip_sections: str | Iterable[str] = (),
    ) -> Self:
        """Read files, folders and globs. A file that fails becomes an `unreadable` finding."""
        options = ReadOptions(
            column, _several(password), _several(sections), _several(skip_sections)
        )
        flat = [
            one for given in sources for one in (given if type(given) in (list, tuple) else [given])
        ]
        reading = Reading(flat, options)
        if not (documents := list(reading)):
            names = ", ".join(
                str(s) if isinstance(s, str | os.PathLike) else "the table" for s in flat
            )
            raise Error(
                f"There are no documents in {names or 'the sources'} "
                f"(files passed over: {len(reading.passed_over):,}).",
                hint="`likethis read --help` lists the formats that are read.",
            )
        collection = cls(documents, encoder=encoder)
        collection.options = options
        collection.files, collection.passed_over = reading.files, reading.passed_over
        return collection

    def learn(
        self,
        like: Given = (),
        unlike: Given = (),
        *,
        complete: Ids = (),
        method: str = "default",
        settings: Mapping[str, object] | None = None,
    ) -> Model:
        """Learn one aspect from a list of examples, or several from a dictionary of lists.

        `unlike` are counter-examples. In the documents whose ids are in `complete`, whatever is
        not an example is known not to be the aspect.
        """
        chosen = make_method(method, settings)
        lessons = gather(like, unlike, complete, self.options)
        return Model(learn(self.index, pin(lessons, self.shards), chosen))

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
    def shards(self) -> list[Shard]:
        return [shard_of(batch) for batch in batched(self.documents, SAMPLE_CHARACTERS)]

    @cached_property
    def index(self) -> Index:
        sample = sample_of(self.documents)
        is_whole = len(sample) == len(self.documents) and len(self.shards) == 1
        return Index(self.shards[0] if is_whole else shard_of(sample), encoder_named(self.encoder))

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


def _several(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
