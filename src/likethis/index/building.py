"""Make shards of documents, and of other shards.

Vocabularies are sorted, so a shard depends only on its documents, however it was put together.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from likethis.core.documents import Document
from likethis.core.progress import track
from likethis.core.threads import in_order
from likethis.index.shard import Shard
from likethis.text.arrays import Ints, bounds_of, ranges
from likethis.text.sentences import split
from likethis.text.tokens import normalise, tokenise

_BATCH_CHARACTERS = 2_000_000
# Rules look a few tokens past a document's ends. They must see the same there in any batch.
_BETWEEN_DOCUMENTS = "\n\n"
_PER_TOKEN = ("token_start", "token_end")
_PER_SENTENCE = ("words", "opens_paragraph", "heading", "lead_in")


def shard_of(documents: Sequence[Document]) -> Shard:
    batches = list(batched(documents, _BATCH_CHARACTERS))
    if len(batches) < 2:
        return _merged([_shard_of_batch(documents)])
    return _merged(list(track(in_order(_shard_of_batch, batches), "Splitting", len(batches))))


def batched(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    """Runs of documents that each end with the one that reaches the given size."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 1
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def concatenate(shards: Sequence[Shard]) -> Shard:
    return shards[0] if len(shards) == 1 else _merged(shards)


def _merged(shards: Sequence[Shard]) -> Shard:
    vocabulary, numbers = _merge([shard.vocabulary for shard in shards])
    tokens = [own.take(shard.tokens) for own, shard in zip(numbers, shards, strict=True)]
    return Shard(
        documents=[document for shard in shards for document in shard.documents],
        vocabulary=vocabulary,
        tokens=np.concatenate(tokens),
        sentence_bounds=bounds_of(np.concatenate([np.diff(s.sentence_bounds) for s in shards])),
        document_bounds=bounds_of(np.concatenate([np.diff(s.document_bounds) for s in shards])),
        **{
            name: np.concatenate([getattr(shard, name) for shard in shards])
            for name in _PER_TOKEN + _PER_SENTENCE
        },
    )


def take(shard: Shard, documents: Ints) -> Shard:
    """A shard of some of another's documents, without splitting them again."""
    first, after = shard.document_bounds[documents], shard.document_bounds[documents + 1]
    sentences = ranges(first, after)
    places, sentence_bounds = shard.tokens_of(sentences)
    tokens = shard.tokens[places]
    used = np.bincount(tokens, minlength=len(shard.vocabulary)) > 0
    return Shard(
        documents=[shard.documents[number] for number in documents.tolist()],
        vocabulary=[shard.vocabulary[word] for word in np.flatnonzero(used).tolist()],
        tokens=(np.cumsum(used, dtype=np.int32) - 1)[tokens],
        sentence_bounds=sentence_bounds,
        document_bounds=bounds_of(after - first),
        **{name: getattr(shard, name)[places] for name in _PER_TOKEN},
        **{name: getattr(shard, name)[sentences] for name in _PER_SENTENCE},
    )


def _shard_of_batch(documents: Sequence[Document]) -> Shard:
    """Its vocabulary is in no order, and has repeats, until it is merged."""
    texts = [searched_text(document) + _BETWEEN_DOCUMENTS for document in documents]
    offsets = bounds_of([len(text) for text in texts])
    tokens = tokenise("".join(texts))
    token_bounds = np.searchsorted(tokens.start, offsets)

    edges = [
        (offset + block.start, offset + block.end)
        for document, offset in zip(documents, offsets.tolist(), strict=False)
        for block in document.blocks
        if block.kind == "heading"
    ]
    headings = np.searchsorted(tokens.start, np.array(edges, np.int64).reshape(-1, 2))
    sentences = split(tokens, token_bounds, headings.ravel())
    heading = sentences.heading.copy()
    heading[ranges(*np.searchsorted(sentences.bounds, headings).T)] = True

    origin = np.repeat(offsets[:-1], np.diff(token_bounds))
    return Shard(
        documents=documents,
        vocabulary=list(map(normalise, tokens.forms)),
        tokens=tokens.form,
        token_start=(tokens.start - origin).astype(np.int32),
        token_end=(tokens.end - origin).astype(np.int32),
        sentence_bounds=sentences.bounds,
        document_bounds=np.searchsorted(sentences.bounds, token_bounds),
        words=sentences.words,
        opens_paragraph=sentences.opens_paragraph,
        heading=heading,
        lead_in=sentences.lead_in.astype(np.int32),
    )


def searched_text(document: Document) -> str:
    """The text with its skipped blocks blanked, so that offsets hold."""
    if not document.blocks:
        return document.text
    parts, done = [], 0
    for block in sorted(block for block in document.blocks if block.kind == "skipped"):
        start, end = max(block.start, done), max(block.end, done)
        parts += [document.text[done:start], "\n" * (end - start)]
        done = end
    return "".join([*parts, document.text[done:]])


def _merge(vocabularies: Sequence[Sequence[str]]) -> tuple[list[str], list[Ints]]:
    """The distinct words, and for each vocabulary the new number of each of its entries."""
    merged = sorted(dict.fromkeys(chain.from_iterable(vocabularies)))
    number = dict(zip(merged, range(len(merged)), strict=True))
    return merged, [
        np.fromiter(map(number.__getitem__, words), np.int32, len(words)) for words in vocabularies
    ]
