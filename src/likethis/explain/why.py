"""Why a passage was chosen: the words that counted, and the example that it is most like."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from likethis.explain.bags import Bags, Terms
from likethis.index.building import take
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.run.learning import Aspect
from likethis.text.arrays import Floats, Ints, bounds_of, owners, ranges, reduce_groups

_FEWEST_WORDS, _TOKENS_A_WORD = 3, 8  # A longer passage may show more words.
_WEAKEST_SHARE = 0.3  # Of the strongest word's weight.
_CUE_WORDS = 12
_CUE_TOKENS = 200_000
_BLOCK = 4096  # Passages compared with the examples at a time.


@dataclass(frozen=True, slots=True)
class Why:
    """`words` are ranges of the document, and `terms` their distinct spellings.

    `example` is None if no example is at all alike.
    """

    words: tuple[tuple[int, int], ...]
    terms: tuple[str, ...]
    example: str | None


class Explainer:
    """Explains one aspect. `index` says which words are rare.

    A ranker with `token_weights(shard)` speaks for itself. For any other, the words that count are
    the rare ones that a passage shares with the examples.
    """

    def __init__(self, aspect: Aspect, index: Index) -> None:
        self._aspect = aspect
        self._index = index

    def reasons(self, shard: Shard, places: Sequence[tuple[int, int, int]]) -> list[Why]:
        """One for each place: a document's number in the shard, a start and an end."""
        if not places:
            return []
        texts = [shard.documents[number].text for number, _, _ in places]
        words = self._words(shard, np.array(places))
        terms = [
            tuple(dict.fromkeys(text[start:end].lower() for start, end in own))
            for text, own in zip(texts, words, strict=True)
        ]
        passages = [text[start:end] for text, (_, start, end) in zip(texts, places, strict=True)]
        return list(map(Why, words, terms, self._nearest(passages)))

    def cue_words(self) -> list[str]:
        """The words that speak most for the aspect, strongest first."""
        whole = self._index.shard
        sizes = np.diff(whole.sentence_bounds[whole.document_bounds])
        spread = np.arange(0, len(sizes), max(1, len(whole.tokens) // _CUE_TOKENS))
        strength: dict[str, float] = {}
        spelling: dict[str, str] = {}
        for shard in (take(whole, spread), self._examples.shard):
            terms = Terms(shard, self._index)
            uses = np.bincount(terms.tokens, minlength=len(terms.number))
            total = np.bincount(terms.tokens, self._weights(shard, terms), len(terms.number))
            # A word that the collection hardly has finds little, however much it weighs.
            typical = total / (uses + 1) * np.sqrt(np.log(2 + terms.count))
            for stem, number in terms.number.items():
                if typical[number] > 0:
                    strength[stem] = strength.get(stem, 0) + typical[number]
                    spelling[stem] = terms.spelling[number]
        best = sorted(strength, key=lambda stem: (-strength[stem], stem))
        return [spelling[stem] for stem in best[:_CUE_WORDS]]

    @cached_property
    def _examples(self) -> Bags:
        return Bags(self._aspect.like, self._index)

    def _weights(self, shard: Shard, terms: Terms) -> Floats:
        """One a token. Punctuation and glue words get none."""
        if not len(shard.tokens):
            return np.zeros(0)
        if own := getattr(self._aspect.ranker, "token_weights", None):
            return np.asarray(own(shard) * terms.is_word[terms.tokens])
        having = self._examples.presence.sum(axis=0)
        known = self._examples.terms.number
        shared = np.array([having[known[stem]] if stem in known else 0 for stem in terms.number])
        return np.asarray((shared * terms.rarity * terms.is_word)[terms.tokens])

    def _words(self, whole: Shard, places: Ints) -> list[tuple[tuple[int, int], ...]]:
        documents, document = np.unique(places[:, 0], return_inverse=True)
        shard = take(whole, documents)
        # Offsets that rise through the whole shard, so that one search finds every passage.
        origin = bounds_of([len(one.text) + 1 for one in shard.documents])
        starts = shard.token_start + origin[owners(shard.sentence_bounds[shard.document_bounds])]
        first, after = np.searchsorted(starts, origin[document] + places[:, 1:].T)
        tokens, bounds = ranges(first, after), bounds_of(after - first)
        passage = owners(bounds)

        weight = self._weights(shard, Terms(shard, self._index))[tokens]
        rank = np.empty(len(tokens), np.int64)
        rank[np.lexsort((-weight, passage))] = np.arange(len(tokens)) - bounds[passage]
        floor = _WEAKEST_SHARE * reduce_groups(np.maximum, weight, bounds)
        room = _FEWEST_WORDS + (after - first) // _TOKENS_A_WORD
        counted = (weight > 0) & (weight >= floor[passage]) & (rank < room[passage])

        words: list[list[tuple[int, int]]] = [[] for _ in places]
        chosen, owner = tokens[counted], passage[counted]
        columns = owner, shard.token_start[chosen], shard.token_end[chosen]
        for number, start, end in zip(*(column.tolist() for column in columns), strict=True):
            own = words[number]
            # In a script without spaces each character is a token.
            own.append((own.pop()[0] if own and own[-1][1] == start else start, end))
        return list(map(tuple, words))

    def _nearest(self, texts: Sequence[str]) -> list[str | None]:
        like = self._aspect.like
        bags = Bags([*like, *texts], self._index)
        weights = bags.terms.rarity * bags.terms.is_word
        wording, meaning = bags.wording(weights), bags.meaning(weights)
        nearest: list[str | None] = []
        for at in range(len(like), len(like) + len(texts), _BLOCK):
            block = slice(at, at + _BLOCK)
            likeness = (wording[block] @ wording[: len(like)].T).toarray()
            likeness += meaning[block] @ meaning[: len(like)].T
            best = zip(likeness.argmax(axis=1).tolist(), likeness.max(axis=1) > 0, strict=True)
            nearest += [like[example] if is_alike else None for example, is_alike in best]
        return nearest
