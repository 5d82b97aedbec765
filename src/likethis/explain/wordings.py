"""Group passages that say the same in nearly the same words."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from likethis.explain.bags import Bags
from likethis.explain.words import DECISIVE
from likethis.text.arrays import Ints, bounds_of, owners, reduce_groups

_ALIKE = 0.7  # The share of their pairs of neighbouring words that two passages have in common.
_BANDS = 8  # Two passages that are just alike enough meet in one of them 96 times in 100.
_HASHES_A_BAND = 3
_MOST_RIVALS = 4  # Of one bucket. It keeps the time linear.
_NEGATING = ("un", "non", "in", "im", "ir", "il", "dis", "mis", "a", "anti", "de")


def group_wordings(bags: Bags) -> tuple[list[int], dict[int, list[str]]]:
    """For each text, the first text of its group; and for each group, the words that vary in it.

    Every member is close to that first text, so a chain of small changes never joins two far ones.
    """
    vocabulary = bags.shard.vocabulary
    is_decisive = np.array([w in DECISIVE or any(map(str.isnumeric, w)) for w in vocabulary], bool)
    is_kept = is_decisive | np.array([word[:1].isalnum() for word in vocabulary], bool)
    tokens, owner = bags.shard.tokens, owners(bags.bounds)
    is_digit = np.array([word.isdigit() for word in vocabulary], bool)[tokens]
    # Punctuation before a digit is part of a number: 1.5, 1,5 and -5.
    kept = is_kept[tokens] | np.r_[is_digit[1:] & (owner[1:] == owner[:-1]), False][: len(tokens)]
    tokens = tokens[kept]
    bounds = bounds_of(np.bincount(owner[kept], minlength=len(bags.bounds) - 1))
    decisive = set(np.flatnonzero(is_decisive | ~is_kept).tolist())

    flat, edges = tokens.tolist(), bounds.tolist()
    leaders: list[int] = []
    varying: defaultdict[int, dict[str, None]] = defaultdict(dict)
    exact: dict[tuple[int, ...], int] = {}
    buckets: defaultdict[tuple[int, int], list[tuple[int, tuple[int, ...]]]] = defaultdict(list)
    for number, bands in enumerate(_bands(vocabulary, tokens, bounds).tolist()):
        words = tuple(flat[edges[number] : edges[number + 1]])
        if words not in exact:
            exact[words] = number
            # A decisive word must stand before the same word, or a "not" could move unnoticed.
            gist = hash(tuple(pair for pair in pairwise((*words, -1)) if pair[0] in decisive))
            own = [buckets[gist, band] for band in bands]
            rivals = dict(rival for bucket in own for rival in bucket[:_MOST_RIVALS])
            for leader, theirs in rivals.items():
                if _are_alike(words, theirs):
                    changed = set(words) ^ set(theirs)
                    spelt = [vocabulary[word] for word in (*theirs, *words) if word in changed]
                    if not _holds_opposites(spelt):
                        exact[words] = leader
                        varying[leader] |= dict.fromkeys(spelt)
                        break
            else:
                for bucket in own:
                    bucket.append((number, words))
        leaders.append(exact[words])
    return leaders, {leader: list(words) for leader, words in varying.items()}


def _bands(vocabulary: Sequence[str], tokens: Ints, bounds: Ints) -> Ints:
    """(n_texts, n_bands): MinHash keys of each text's words. Alike texts share some."""
    spelling = np.array([zlib.crc32(w.encode("utf-8", "replace")) for w in vocabulary], np.uint64)
    mixers = np.random.default_rng(0).integers(1 << 63, size=(_BANDS, _HASHES_A_BAND)) * 2 + 1
    keys = np.zeros((len(bounds) - 1, _BANDS), np.uint64)
    for band, own in enumerate(mixers.astype(np.uint64)):
        for mixer in own:
            keys[:, band] += reduce_groups(np.minimum, (spelling * mixer)[tokens], bounds)
    return keys


def _are_alike(ours: Sequence[int], theirs: Sequence[int]) -> bool:
    first, second = set(pairwise((-1, *ours, -1))), set(pairwise((-1, *theirs, -1)))
    return len(first & second) >= _ALIKE * len(first | second)


def _holds_opposites(words: Sequence[str]) -> bool:
    """Such as "revocable" and "irrevocable"."""
    present = set(words)
    return any(prefix + word in present for word in present for prefix in _NEGATING)
