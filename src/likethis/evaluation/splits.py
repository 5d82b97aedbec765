"""Which documents give examples, and which are scored. None ever does both."""

import zlib
from dataclasses import dataclass

import numpy as np

from likethis.core.documents import Span
from likethis.evaluation.labels import Labels
from likethis.index.shard import Shard
from likethis.text.arrays import Bools, Ints

_MOST_SENTENCES = 3
_ENOUGH_WORDS = 40


@dataclass(frozen=True, eq=False)
class Split:
    like: list[Span]
    complete: list[str]
    scored: Bools  # (n_documents,)


def originals(shard: Shard) -> Ints:
    """Each document's first copy. Copies stay on one side of a split, or answers would leak."""

    def find() -> Ints:
        first: dict[str, int] = {}
        return np.array([first.setdefault(d.text, n) for n, d in enumerate(shard.documents)])

    return shard.derived("originals", find)


def donors(labels: Labels) -> list[int]:
    """The documents that can give an example: one for each distinct text."""
    original = originals(labels.layout.shard)
    return list({original[number]: number for number in labels.spans}.values())


def drawn(labels: Labels, count: int, held_out: int, draw: int, seed: int) -> Split:
    """One passage from each of `count` documents, out of `held_out` that are not scored.

    With the same draw, a larger count adds to the same examples and scores the same documents.
    """
    shard = labels.layout.shard
    random = _generator(labels, seed, draw)
    chosen = random.permutation(donors(labels))[:held_out]
    like = [_passage(shard, n, labels.spans[n], random) for n in chosen[:count].tolist()]
    original = originals(shard)
    return Split(like, [], ~np.isin(original, original[chosen]) & (shard.document_words > 0))


def folded(labels: Labels, folds: int, seed: int) -> list[Split]:
    """Each fold is scored after learning from every label of the others."""
    shard = labels.layout.shard
    original = originals(shard)
    order = _generator(labels, seed, 0).permutation(np.unique(original))
    # Dealt with the aspect's documents first, so that every fold has its share of them.
    order = order[np.argsort(~np.isin(order, original[list(labels.spans)]), kind="stable")]
    fold = np.zeros(len(original), np.int64)
    fold[order] = np.arange(len(order)) % folds
    splits = []
    for number in range(folds):
        is_scored, has_text = fold[original] == number, shard.document_words > 0
        teaching = np.flatnonzero(~is_scored & has_text).tolist()
        like = [span for n in teaching for span in labels.spans.get(n, ())]
        splits.append(Split(like, [shard.documents[n].id for n in teaching], is_scored & has_text))
    return splits


def _generator(labels: Labels, seed: int, draw: int) -> np.random.Generator:
    return np.random.default_rng([seed, draw, zlib.crc32(labels.aspect.encode(errors="replace"))])


def _passage(shard: Shard, document: int, spans: list[Span], random: np.random.Generator) -> Span:
    """What a person might highlight: one to three labelled sentences, from a random one on."""
    text = shard.documents[document].text
    openings = [
        (span, int(sentence), max(span.start, int(shard.start[sentence])))
        for span in spans
        for sentence in shard.sentences_in(document, span.start, span.end)
    ]
    worded = [
        (span, sentence, start)
        for span, sentence, start in openings
        if any(map(str.isalnum, text[start : min(span.end, shard.end[sentence])]))
    ]
    span, first, start = worded[random.integers(len(worded))]
    sentences = shard.sentences_in(document, start, span.end)[:_MOST_SENTENCES]
    more = np.searchsorted(np.cumsum(shard.words[sentences]), _ENOUGH_WORDS)
    last = first + min(int(more), len(sentences) - 1)
    return Span(span.document, start, min(span.end, int(shard.end[last])))
