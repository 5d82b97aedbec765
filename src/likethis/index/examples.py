"""One aspect's examples in the form that methods learn from."""

from dataclasses import dataclass, replace

import numpy as np

from likethis.core.documents import Document
from likethis.core.examples import Mark
from likethis.index.building import concatenate, searched_text, shard_of, take
from likethis.index.marks import Pinned, PinnedLesson
from likethis.index.quotes import letters_of
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.text.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Examples:
    """`shard` holds the examples' whole documents; loose text is a document of its own there."""

    shard: Shard
    like: list[Ints]  # Each example's sentences, in `shard`.
    unlike: list[Ints]
    loose: Bools  # (n_documents,) It has no context, and its position means nothing.
    complete: Bools  # (n_documents,) Its other sentences are known not to be the aspect.
    in_index: Ints  # (n_documents,) Its number in the index's shard, or -1.

    @property
    def liked(self) -> Bools:
        """(n_sentences,) Part of an example."""
        liked = np.zeros(self.shard.n_sentences, bool)
        liked[np.concatenate(self.like)] = True
        return liked


def examples_of(lesson: PinnedLesson, index: Index) -> Examples:
    lesson = _without_skipped_marks(lesson)
    loose = {
        example.text: Document("", example.text)
        for example in (*lesson.like, *lesson.unlike)
        if not example.marks
    }

    def place(example: Pinned) -> tuple[Document, int, int]:
        if example.marks:
            return example.marks[0].document, example.marks[0].start, example.marks[0].end
        return loose[example.text], 0, len(example.text)

    like, unlike = [place(e) for e in lesson.like], [place(e) for e in lesson.unlike]
    # Where an example counts for another document, a complete one would wrongly deny it.
    whole = {id(document) for document in lesson.complete}
    like += [
        (mark.document, mark.start, mark.end)
        for example in lesson.like
        for mark in example.marks[1:]
        if id(mark.document) in whole and mark.document is not example.marks[0].document
    ]
    documents = [*(document for document, _, _ in like + unlike), *lesson.complete]
    shard, in_index = _shard_with(documents, index.shard)
    number = {_key(document): n for n, document in enumerate(shard.documents)}

    def sentences(places: list[tuple[Document, int, int]]) -> list[Ints]:
        found = (mostly_inside(shard, number[_key(d)], start, end) for d, start, end in places)
        return [own for own in found if len(own)]

    def among(chosen: list[Document]) -> Bools:
        return np.isin(np.arange(len(number)), [number[_key(document)] for document in chosen])

    return Examples(
        shard,
        sentences(like),
        sentences(unlike),
        among(list(loose.values())),
        among(lesson.complete),
        in_index,
    )


def unknown_sentences(shard: Shard, examples: Examples) -> Bools:
    """The index's sentences that nothing is known of: in other documents, if there are enough."""
    own = examples.shard
    taught = np.union1d(own.document[examples.liked], np.flatnonzero(examples.complete))
    elsewhere = ~np.isin(shard.document, examples.in_index[taught])
    decided = np.concatenate(examples.like + examples.unlike)
    decided = decided[examples.in_index[own.document[decided]] >= 0]
    document = own.document[decided]
    undecided = np.ones(shard.n_sentences, bool)
    undecided[
        decided - own.document_bounds[document] + shard.document_bounds[examples.in_index[document]]
    ] = False
    if (elsewhere & undecided).mean() > 0.2:
        return elsewhere & undecided
    # What stands beside an example was read with it, and shares its subject whatever the aspect.
    apart = np.convolve(~undecided, np.ones(5))[2:-2] == 0
    return next(own for own in (apart, undecided, ~undecided) if own.any())


def _without_skipped_marks(lesson: PinnedLesson) -> PinnedLesson:
    """A highlight in a section that is not searched still teaches, as loose text."""
    texts: dict[int, str] = {}

    def is_searched(mark: Mark) -> bool:
        if id(mark.document) not in texts:
            texts[id(mark.document)] = searched_text(mark.document)
        return bool(letters_of(texts[id(mark.document)][mark.start : mark.end]))

    def kept(examples: list[Pinned]) -> list[Pinned]:
        return [Pinned(own.text, list(filter(is_searched, own.marks))) for own in examples]

    return replace(lesson, like=kept(lesson.like), unlike=kept(lesson.unlike))


def _key(document: Document) -> tuple[str, str]:
    return document.id, document.text


def _shard_with(documents: list[Document], indexed: Shard) -> tuple[Shard, Ints]:
    """A shard of the documents in the given order, and the number of each in `indexed`."""
    known: list[int] = []
    others: list[Document] = []
    for document in {_key(document): document for document in documents}.values():
        number = indexed.numbers.get(document.id)
        if number is not None and indexed.documents[number].text == document.text:
            known.append(number)
        else:
            others.append(document)
    shard = concatenate([take(indexed, np.array(known, np.int64)), shard_of(others)])
    return shard, np.array(known + [-1] * len(others), np.int64)


def mostly_inside(shard: Shard, document: int, start: int, end: int) -> Ints:
    """A highlight that spills a little into the next sentence does not make that an example."""
    touched = shard.sentences_in(document, start, end)
    first, last = shard.start[touched], shard.end[touched]
    shared = np.minimum(last, end) - np.maximum(first, start)
    return touched[(shared >= 0.4 * (last - first)) | (shared >= 0.4 * (end - start))]
