"""Why a passage was chosen: the words that counted, and the example that it is most like."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from likethis.core.findings import Passage
from likethis.explain.bags import Bags, Terms
from likethis.index.building import take
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.run.learning import Aspect
from likethis.text.arrays import Floats, owners, reduce_groups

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

    def why(self, passages: Sequence[Passage]) -> list[Why]:
        if not passages:
            return []
        like = self._aspect.like
        texts = list(dict.fromkeys([*like, *(passage.text for passage in passages)]))
        bags, row_of = Bags(texts, self._index), {text: row for row, text in enumerate(texts)}
        words, nearest = self._words(bags), _nearest(bags, len(set(like)))
        reasons = []
        for passage in passages:
            row, text, at = row_of[passage.text], passage.text, passage.start
            reasons.append(
                Why(
                    tuple((at + start, at + end) for start, end in words[row]),
                    tuple(dict.fromkeys(text[start:end].lower() for start, end in words[row])),
                    texts[nearest[row]] if nearest[row] >= 0 else None,
                )
            )
        return reasons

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

    def _words(self, bags: Bags) -> list[list[tuple[int, int]]]:
        """The ranges of each text's weightiest words."""
        shard, bounds, text = bags.shard, bags.bounds, owners(bags.bounds)
        weight = self._weights(shard, bags.terms)
        rank = np.empty(len(weight), np.int64)
        rank[np.lexsort((-weight, text))] = np.arange(len(weight)) - bounds[text]
        floor = _WEAKEST_SHARE * reduce_groups(np.maximum, weight, bounds)
        room = _FEWEST_WORDS + np.diff(bounds) // _TOKENS_A_WORD
        counted = (weight > 0) & (weight >= floor[text]) & (rank < room[text])

        words: list[list[tuple[int, int]]] = [[] for _ in room]
        columns = text[counted], shard.token_start[counted], shard.token_end[counted]
        for row, start, end in zip(*(column.tolist() for column in columns), strict=True):
            own = words[row]
            # In a script without spaces each character is a token.
            own.append((own.pop()[0] if own and own[-1][1] == start else start, end))
        return words


def _nearest(bags: Bags, n_examples: int) -> list[int]:
    """For each text, the likest of the first texts, which are the examples; -1 if none is alike."""
    weights = bags.terms.rarity * bags.terms.is_word
    wording, meaning = bags.wording(weights), bags.meaning(weights)
    nearest: list[int] = []
    for at in range(0, len(meaning), _BLOCK):
        block = slice(at, at + _BLOCK)
        likeness = (wording[block] @ wording[:n_examples].T).toarray()
        likeness += meaning[block] @ meaning[:n_examples].T
        nearest += np.where(likeness.max(axis=1) > 0, likeness.argmax(axis=1), -1).tolist()
    return nearest
