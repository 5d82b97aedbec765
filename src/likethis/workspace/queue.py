"""The sentences whose answers would teach the most.

An answer is worth the doubt that it would remove about doubtful sentences in other documents,
under the covariance that answers are learned with. A yes teaches more than a no, and a long
sentence more than a short one.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from likethis.core.citations import Citer
from likethis.core.findings import Passage
from likethis.index.shard import Shard
from likethis.methods.default.answers import covariance_of
from likethis.methods.default.correction import features_of, shares_of
from likethis.methods.default.terms import lexicon_of
from likethis.run.learning import Aspect
from likethis.selection.select import Amount, Choice, choose
from likethis.text.arrays import Bools, Floats, Ints

_CANDIDATES = 600
_MOST_DECIDED = 300
_ANSWER_NOISE = 4.5  # The variance of log odds that are told by one yes or no.


class Question(NamedTuple):
    document: str
    passage: Passage


def questions_of(
    aspect: Aspect, sample: Shard, most: int, avoid: Iterable[str] = ()
) -> list[Question]:
    """Best first, and one a document. `sample` is the shard that the aspect was learned on."""
    choice = choose(sample, aspect.log_odds(sample), aspect.scale, aspect.decisions, Amount())
    askable = choice.is_open & sample.has_letters & sample.outside(avoid)
    questions = []
    for _, sentence in zip(range(most), _best_first(sample, choice, askable), strict=False):
        document = sample.documents[sample.document[sentence]]
        start, end = int(sample.start[sentence]), int(sample.end[sentence])
        passage = Citer(document).passage(start, end, float(choice.probability[sentence]))
        questions.append(Question(document.id, passage))
    return questions


def _best_first(shard: Shard, choice: Choice, askable: Bools) -> Iterator[int]:
    """Each is the best once those before it are answered, whatever the answers."""
    if not askable.any():
        return
    candidates, importance = _candidates(shard, choice.probability, askable)
    covariance = _remaining_covariance(shard, choice, candidates)
    document, chance = shard.document[candidates], choice.probability[candidates] + 1e-9
    promise = chance * (1.001 - chance) ** 0.2 * np.minimum(shard.words[candidates], 60) ** 0.4
    elsewhere = document[:, None] != document
    while promise.any():
        spread = covariance.diagonal() + _ANSWER_NOISE
        # What moves all sentences alike reorders none.
        reordering = importance @ ((covariance - importance @ covariance) ** 2 * elsewhere)
        best = int(np.argmax(promise * (reordering / spread + 1e-9)))
        yield int(candidates[best])
        promise *= elsewhere[best]
        covariance = covariance - np.outer(covariance[best], covariance[best] / spread[best])


def _candidates(shard: Shard, probability: Floats, askable: Bools) -> tuple[Ints, Floats]:
    """A seeded draw that favours doubtful sentences, and the share of all doubt that each has."""
    sentences = np.flatnonzero(askable)
    doubt = (probability * (1 - probability))[sentences] + 1e-9
    chance = doubt**1.5 * shard.words[sentences]
    luck = np.random.default_rng(0).standard_exponential(shard.n_sentences)[sentences]
    count = min(_CANDIDATES, len(sentences))
    drawn = np.sort(np.argpartition(luck / chance, count - 1)[:count])
    inclusion = -np.expm1(-count * chance[drawn] / chance.sum())
    importance = doubt[drawn] * shard.words[sentences[drawn]] / inclusion
    return sentences[drawn], (importance / importance.sum()).astype(np.float32)


def _remaining_covariance(shard: Shard, choice: Choice, candidates: Ints) -> Floats:
    """Between the candidates, given the passages that are decided."""
    decided = [
        sentences
        for number, own in choice.decided.items()
        for start, end in (*own.liked, *own.unliked)
        if len(sentences := shard.sentences_in(number, start, end))
    ][-_MOST_DECIDED:]
    shares = shares_of(shard, [*candidates[:, None], *decided])
    whole, count = covariance_of(features_of(shard, shares, lexicon_of(shard))), len(candidates)
    known, cross = (
        whole[count:, count:] + _ANSWER_NOISE * np.eye(len(decided)),
        whole[count:, :count],
    )
    return np.asarray(whole[:count, :count] - cross.T @ np.linalg.solve(known, cross), np.float32)
