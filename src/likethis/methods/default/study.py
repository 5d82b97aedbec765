"""Study the examples and the collection: queries, places, and the traits of the aspect."""

from dataclasses import dataclass, replace

import numpy as np

from likethis.index.examples import Examples, unknown_sentences
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.default.context import context_of
from likethis.methods.default.given import Given
from likethis.methods.default.place import place_profile, place_scores
from likethis.methods.default.queries import Background, Query, sentences_of
from likethis.methods.default.signals import CHANNELS, HIGHEST, RoughScale, rough_scores, signals_of
from likethis.methods.default.terms import Lexicon
from likethis.methods.default.traits import traits_of
from likethis.text.arrays import Bools, Floats, Ints, reduce_groups

ROUNDS = 1
_MOST_SURE_FINDS = 60
_FEW_SENTENCES = 100
_FINDS_SHARE = 0.8  # Beside the examples' 1.


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that is needed to compute the signals of any document."""

    lexicon: Lexicon
    tokenizer: str  # The text of the encoder's tokenizer.json, or empty.
    queries: Query  # One for each of CHANNELS.
    place: Floats
    found_place: Floats
    scale: RoughScale

    def channels(self, shard: Shard) -> Floats:
        return sentences_of(shard, self.lexicon, self.tokenizer).score(self.queries)

    def signals(self, shard: Shard) -> dict[str, Floats]:
        places = place_scores(shard, self.place), place_scores(shard, self.found_place)
        return signals_of(shard, self.channels(shard), *places, self.scale)


def study(index: Index, examples: Examples, rounds: int) -> tuple[Evidence, dict[str, float]]:
    shard, unknown = index.shard, unknown_sentences(index.shard, examples)
    background = Background(index)
    background.measure_on(unknown)
    given = Given(examples, background, shard)
    held_out = given.held_out()

    query = given.content
    content, place = background.all.score(query), place_scores(shard, given.place)
    # Place counts for more where the examples predict each other's.
    place_weight = 0.4 + float(np.clip(given.liked @ held_out.place.mean(axis=0), 0, 1.5))
    scale = RoughScale(place_weight, float(np.clip(content[unknown].max(), 1.5, HIGHEST)))
    # In a few sentences the best are the best of a poor lot, and teach little.
    trust = float(unknown.sum() / (unknown.sum() + _FEW_SENTENCES))
    first_look = rough = rough_scores(shard, content, place, scale)
    for _ in range(rounds):
        finds = background.centre(background.all, _surest(shard, rough, unknown), shared_only=True)
        query = background.joined(given.content, background.by_both(finds), _FINDS_SHARE * trust)
        content = background.all.score(query)
        rough = rough_scores(shard, content, place, scale)

    context = context_of(shard)
    broad = _fading_top(
        rough + sum(context.far.sides(np.minimum(content, scale.ceiling))), unknown, 1 / 12, 3000
    )
    wider = background.by_both(background.centre(background.all, broad, shared_only=True))
    wider = background.standard(wider * trust + query * (1 - trust))
    by_content = _fading_top(content + context.near.around(content), unknown, 1 / 30, 1000)
    found_place = place_profile(shard, by_content, shard, 1 - 0.92 * trust)

    mean, deviation = float(rough[unknown].mean()), float(rough[unknown].std()) or 1.0
    best = (_best_of_documents(shard, rough, unknown) - mean) / deviation
    scale = replace(scale, mean=mean, deviation=deviation, usual_best=float(np.median(best)))
    # Within one document, what is like an example's surroundings is those surroundings.
    surroundings = given.surroundings() * float(np.count_nonzero(shard.document_words) > 1)
    queries = [given.wording, given.meaning, query, wider, surroundings, given.unlike]
    evidence = Evidence(
        background.lexicon, background.tokenizer, _stacked(queries), given.place, found_place, scale
    )

    # The examples' documents as they would look had they given no example.
    own = dict(zip(CHANNELS, evidence.channels(examples.shard), strict=True))
    own["content"] += (held_out.content - given.sentences.score(given.content)) * 0.6
    own |= {"wording": held_out.wording, "meaning": held_out.meaning}
    own["surroundings"] = own["unlike"] = 0 * own["unlike"]
    looks = signals_of(
        examples.shard,
        np.stack(list(own.values())),
        held_out.place,
        place_scores(examples.shard, found_place),
        scale,
    )
    unscaled = RoughScale(place_weight, HIGHEST)
    own_look = rough_scores(examples.shard, held_out.content, held_out.place, unscaled)
    outranked = _share_above(first_look[unknown], shard.words[unknown], given.by_example(own_look))
    return evidence, traits_of(index, given, looks, outranked, content, best)


def _surest(shard: Shard, rough: Floats, unknown: Bools) -> Floats:
    """The best sentence of each of the better half of the documents."""
    rough = np.where(unknown, rough, -np.inf)
    best = np.flatnonzero((rough == context_of(shard).documents.max(rough)) & unknown)
    count = int(np.clip(len(best) // 2, 1, _MOST_SURE_FINDS))
    weights = np.zeros(shard.n_sentences, np.float32)
    weights[best[_top(rough[best], count)]] = 1
    return weights


def _fading_top(scores: Floats, unknown: Bools, share: float, most: int) -> Floats:
    candidates = np.flatnonzero(unknown)
    top = candidates[_top(scores[candidates], int(np.clip(share * len(candidates), 2, most)))]
    weights = np.zeros(len(scores), np.float32)
    weights[top] = np.linspace(1, 0.2, len(top))
    return weights


def _top(scores: Floats, count: int) -> Ints:
    """The places of the highest scores, highest first; of equal ones, the earlier."""
    count = min(count, len(scores))
    high = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return high[np.argsort(-scores[high], kind="stable")[:count]]


def _best_of_documents(shard: Shard, scores: Floats, unknown: Bools) -> Floats:
    best = reduce_groups(
        np.maximum, np.where(unknown, scores, -np.inf), shard.document_bounds, -np.inf
    )
    return np.asarray(best[np.isfinite(best)])


def _share_above(scores: Floats, words: Ints, levels: Floats) -> Floats:
    """For each level, the share of the words whose sentences score higher."""
    order = np.argsort(levels)
    passed = np.bincount(np.searchsorted(levels[order], scores), words, len(levels) + 1)
    shares = np.empty(len(levels))
    shares[order] = 1 - np.cumsum(passed)[:-1] / passed.sum()
    return shares


def _stacked(queries: list[Query]) -> Query:
    parts = zip(*((query.terms, query.pieces, query.bias) for query in queries), strict=True)
    return Query(*(np.stack(part, axis=-1, dtype=np.float32) for part in parts))
