"""Practice tasks for fitting the default method's blend, drawn from labelled corpora.

They vary in all that users vary in: the number, length and variety of examples, counter-examples,
complete documents, loose text, the collection's size, its documents' length, and the encoder.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from likethis import Document, Span
from likethis.core.examples import Lesson, Quote
from likethis.index.building import shard_of
from likethis.index.encoder import DEFAULT_ENCODER, encoder_named
from likethis.index.examples import examples_of, unknown_sentences
from likethis.index.marks import Pinned, PinnedLesson, pin
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.default.correction import features_of, shares_of
from likethis.methods.default.study import ROUNDS, study
from likethis.methods.default.terms import lexicon_of
from likethis.text.arrays import Floats, Ints

ROWS = 1000  # Sentences kept of each task.
_MOST_WORDS = 1_000_000
_NARROW = 0.3  # Of the tasks: those whose examples are more alike than the aspect's passages are.


@dataclass(frozen=True)
class Task:
    signals: dict[str, Floats]  # (ROWS,) each
    traits: dict[str, float]
    label: Floats  # The share of the sentence that is labelled.
    weight: Floats  # The share of the collection's words that the row stands for.
    share: float


def labelled_shares(shard: Shard) -> dict[str, Floats]:
    """For each aspect, the share of each sentence that its spans cover."""
    shares: dict[str, Floats] = {}
    for number, document in enumerate(shard.documents):
        for span in document.spans:
            own = shard.sentences_in(number, span.start, span.end)
            start, end = shard.start[own], shard.end[own]
            share = shares.setdefault(span.aspect or "", np.zeros(shard.n_sentences, np.float32))
            share[own] += (np.minimum(end, span.end) - np.maximum(start, span.start)) / (
                end - start
            )
    return {aspect: np.minimum(share, 1) for aspect, share in shares.items()}


def tasks_of(documents: list[Document], random: np.random.Generator) -> Iterator[Task]:
    """Corpora with many aspects give more tasks, but not in proportion."""
    n_aspects = len({span.aspect for document in documents for span in document.spans})
    unit = round(2 * n_aspects**0.6)
    shapes = [(_some(documents, 300, random), 6 * unit) for _ in range(2)]
    shapes += [(_some(documents, int(size), random), unit) for size in (6, 12, 25)]
    shapes += [(_some(documents, 1, random), 1) for _ in range(unit)]
    shapes += [(_excerpts(documents, size, random), 2 * unit) for size in (3, 6, 16)]
    shapes += [(_medleys(documents, random), 4 * unit)]
    for chosen, count in shapes:
        index = Index(shard_of(chosen), encoder_named(DEFAULT_ENCODER))
        shard = index.shard
        labels = [
            label
            for label in labelled_shares(shard).values()
            if len(_runs_by_document(shard, label)) >= min(12, max(1, len(chosen) // 3))
            and label @ shard.words < 0.4 * shard.words.sum()
        ]
        for turn in random.permutation(max(count, len(labels)))[: count * bool(labels)]:
            if task := _task(index, labels[turn % len(labels)], random):
                yield task


def _some(documents: list[Document], count: int, random: np.random.Generator) -> list[Document]:
    chosen = [documents[number] for number in random.permutation(len(documents))[:count]]
    words = np.cumsum([len(document.text) / 6 for document in chosen])
    return chosen[: max(1, int(np.searchsorted(words, _MOST_WORDS)))]


def _excerpts(documents: list[Document], size: int, random: np.random.Generator) -> list[Document]:
    """Short documents, as reviews are: runs of a few sentences, more often those with a label."""
    shard = shard_of(_some(documents, 100, random))
    excerpts = []
    for document, (first, after) in zip(
        shard.documents, pairwise(shard.document_bounds), strict=True
    ):
        edges = first + np.cumsum(np.r_[0, random.integers(size // 2, 2 * size, after - first)])
        for opening, closing in pairwise(edges[edges <= after]):
            start, end = int(shard.start[opening]), int(shard.end[closing - 1])
            id_ = f"{document.id}@{start}"
            spans = [
                Span(id_, max(s.start, start) - start, min(s.end, end) - start, s.aspect)
                for s in document.spans
                if s.start < end and s.end > start
            ]
            if spans or random.random() < 0.1:
                excerpts.append(Document(id_, document.text[start:end], spans=spans))
    return _some(excerpts, 500, random)


def _medleys(documents: list[Document], random: np.random.Generator) -> list[Document]:
    """Short documents whose subject changes with each sentence, as it does in many reviews."""
    shard = shard_of(_some(documents, 100, random))
    labels = labelled_shares(shard)
    chance = (0.02 + np.max(list(labels.values()), axis=0)) * (shard.words > 4) * (shard.words < 45)
    order = random.choice(
        len(chance), min(2500, np.count_nonzero(chance)), False, chance / chance.sum()
    )
    edges = np.cumsum(random.integers(2, 10, len(order)))
    medleys = []
    for number, own in enumerate(np.split(random.permutation(order), edges[edges < len(order)])):
        text, spans = "", []
        for sentence in own:
            start, text = len(text), text + " ".join(shard.text(sentence).split()) + " "
            aspects = (aspect for aspect, share in labels.items() if share[sentence] > 0.5)
            spans += [Span(str(number), start, len(text) - 1, aspect) for aspect in aspects]
        medleys.append(Document(str(number), text, spans=spans))
    return medleys


def _runs_by_document(shard: Shard, label: Floats) -> list[list[Ints]]:
    labelled = np.flatnonzero(label > 0.5)
    if not len(labelled):
        return []
    by_document = np.split(labelled, np.flatnonzero(np.diff(shard.document[labelled])) + 1)
    return [np.split(own, np.flatnonzero(np.diff(own) > 1) + 1) for own in by_document]


def _highlight(shard: Shard, run: Ints, words: int, random: np.random.Generator) -> Ints:
    """A short run whole, or else a part of one of its paragraphs."""
    if shard.words[run].sum() <= words:
        return run
    run = run[random.choice(len(run), p=shard.words[run] / shard.words[run].sum()) :]
    in_paragraph = np.cumsum(shard.opens_paragraph[run]) == shard.opens_paragraph[run[0]]
    run = run[in_paragraph]
    return run[: max(1, int(np.searchsorted(np.cumsum(shard.words[run]), words)))]


def _most_alike(shard: Shard, passages: list[Ints]) -> list[int]:
    """The first passage, then the others by their likeness to it, as a search would give them."""
    features = features_of(shard, shares_of(shard, passages), lexicon_of(shard))
    return list(np.argsort(-(features @ features[[0]].T).toarray().ravel()))


def _task(index: Index, label: Floats, random: np.random.Generator) -> Task | None:
    shard, runs = index.shard, _runs_by_document(index.shard, label)
    if random.random() < 0.07:
        index = Index(shard, None)
    count = int(random.choice([1, 2, 3, 3, 5, 7, 7, 7, 7, 10, 20, 30]))
    if len(shard.documents) == 1:
        runs = [[run] for run in runs[0]]
    runs, count = [runs[n] for n in random.permutation(len(runs))], min(count, len(runs) // 2 or 1)
    words = int(random.choice([30, 60, 100, 100, 100, 100, 250]))
    offered = [_highlight(shard, own[random.integers(len(own))], words, random) for own in runs]
    chosen = _most_alike(shard, offered) if random.random() < _NARROW else range(count)
    taught, like = ([own[n] for n in chosen[:count]] for own in (runs, offered))

    def spans(examples: list[Ints]) -> list[Span | Quote]:
        ids = [shard.documents[shard.document[own[0]]].id for own in examples]
        pairs = zip(ids, examples, strict=True)
        return [Span(id_, int(shard.start[own[0]]), int(shard.end[own[-1]])) for id_, own in pairs]

    def look(lesson: PinnedLesson) -> tuple[dict[str, Floats], dict[str, float]]:
        evidence, traits = study(index, examples_of(lesson, index), ROUNDS)
        return evidence.signals(shard), traits

    lesson, kind = Lesson(list(spans(like))), random.random()
    if kind < 0.07 and len(shard.documents) > 1:
        lesson.like = list(spans([run for own in taught for run in own]))
        lesson.complete = [shard.documents[shard.document[own[0]]].id for own in like]
    elif kind < 0.17:
        # People reject what was wrongly suggested.
        rough = look(_pinned(lesson, shard))[0]["rough"] + random.gumbel(size=len(label)) / 2
        wrong = np.argsort(np.where(label == 0, -rough, np.inf))[: random.choice([1, 3, 8, 20])]
        lesson.unlike = list(spans(list(wrong[label[wrong] == 0, None])))
    pinned = _pinned(lesson, shard)
    if not pinned.like:
        return None
    unknown = unknown_sentences(shard, examples_of(pinned, index))
    if kind > 0.8:
        others = [shard.documents[number] for number in np.unique(shard.document[unknown])]
        if len(others) < len(shard.documents):
            shard, label = shard_of(others), label[np.isin(shard.document, shard.document[unknown])]
            index, unknown = Index(shard, index.encoder), np.ones(len(label), bool)
            pinned = PinnedLesson([Pinned(example.text) for example in pinned.like], [], [])
    return _thinned(*look(pinned), label, shard.words * unknown, random)


def _pinned(lesson: Lesson, shard: Shard) -> PinnedLesson:
    def has_words(span: Span) -> bool:
        text = next(d.text for d in shard.documents if d.id == span.document)
        return any(map(str.isalnum, text[span.start : span.end]))

    like, unlike = list(filter(has_words, lesson.like)), list(filter(has_words, lesson.unlike))
    return pin({"": Lesson(like, unlike, lesson.complete)}, [shard])[""]


def _thinned(
    signals: dict[str, Floats],
    traits: dict[str, float],
    label: Floats,
    words: Ints,
    random: np.random.Generator,
) -> Task | None:
    """Keep mostly the rows that matter, and weigh each by the inverse of its chance."""
    share = float(label @ words / words.sum())
    if not 0 < share < 0.6:
        return None
    chance = (np.exp(np.clip(signals["rough"], -1, 3.5)) + 5 * (label > 0)) * np.sqrt(words)
    rows = random.choice(len(chance), ROWS, p=(chance := chance / chance.sum()))
    weight = words[rows] / chance[rows] / ROWS / words.sum()
    return Task(
        {name: values[rows] for name, values in signals.items()}, traits, label[rows], weight, share
    )
