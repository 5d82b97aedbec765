"""A part: the piece of a collection that is scored in one call, and finished as a whole."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from xxhash import xxh3_128

from likethis.core.documents import Document
from likethis.core.errors import Error
from likethis.index.building import shard_of
from likethis.index.cutting import cut, shard_number
from likethis.index.shard import Shard
from likethis.index.stored import digest_of
from likethis.readers.options import ReadOptions
from likethis.readers.sources import Reading


@dataclass(frozen=True)
class HeldPart:
    """Documents that are in memory: one shard."""

    number: int
    documents: Sequence[Document]
    cached: bool

    @cached_property
    def digest(self) -> str:
        return xxh3_128(b"".join(map(digest_of, self.documents))).hexdigest()

    def shards(self) -> Iterator[Shard]:
        yield shard_number(self.number, self.documents, self.cached)


@dataclass(frozen=True)
class FilePart:
    """Files that a worker reads for itself. Relative names start from the folder `base`."""

    number: int
    files: Sequence[str]
    options: ReadOptions
    base: str
    renamed: Mapping[int, str] = field(default_factory=dict)  # New ids, by place in the part.
    digest: str = ""  # Of the documents, as the first pass saw them.

    def read(self) -> Iterator[Document]:
        try:
            reading = Reading(self.files, self.options, distinct=False, workers=1, base=self.base)
        except Error as error:
            raise Error(
                f"A worker cannot see its input. {error.message}",
                hint="Mount the files at the same path on every machine, or give their URLs.",
            ) from error
        for place, document in enumerate(reading):
            yield replace(document, id=self.renamed[place]) if place in self.renamed else document

    def shards(self) -> Iterator[Shard]:
        digest = xxh3_128()
        for documents in cut(self.read()):
            digest.update(b"".join(map(digest_of, documents)))
            yield shard_of(documents)
        if digest.hexdigest() != self.digest:
            raise changed_input(f"{self.files[0]}, or a file listed after it,")


Part = HeldPart | FilePart


def changed_input(which: str) -> Error:
    return Error(f"{which} changed during the run.", hint="Run the same command again.")
