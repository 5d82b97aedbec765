"""Group passages that say the same in nearly the same words."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from likethis.explain.bags import Bags
from likethis.explain.words import DECISIVE
from likethis.text.arrays import Bools, Ints, bounds_of, factorize, owners, reduce_groups

_ALIKE = 0.7  # The share of their pairs of neighbouring words that two passages have in common.
_BANDS = 8  # Two passages that are just alike enough meet in one of them 96 times in 100.
_HASHES_A_BAND = 3
_MOST_RIVALS = 4  # Of one bucket. It keeps the time linear.
_NEGATING = ("un", "non", "in", "im", "ir", "il", "dis", "mis", "a", "anti", "de")
Words = tuple[int, ...]


def group_wordings(bags: Bags) -> tuple[list[int], dict[int, list[str]]]:
    """For each text, the first text of its group; and for each group, the words that vary in it.

    Every member is close to that first text, so a chain of small changes never joins two far ones.
    """
    vocabulary = bags.shard.vocabulary
    tokens, bounds, is_decisive = _telling_tokens(bags)
    keys = _bands(vocabulary, tokens, bounds) + _gists(tokens, bounds, is_decisive)[:, None]
    _, bucket_of = factorize(keys.ravel())
    bucket_of = bucket_of.reshape(keys.shape)
    is_shared = np.bincount(bucket_of.ravel())[bucket_of] > 1

    leaders = list(range(len(keys)))
    varying: defaultdict[int, dict[str, None]] = defaultdict(dict)
    exact: dict[Words, int] = {}
    buckets: defaultdict[int, list[tuple[int, Words]]] = defaultdict(list)
    for number in np.flatnonzero(is_shared.any(axis=1)).tolist():
        words = tuple(tokens[bounds[number] : bounds[number + 1]].tolist())
        if words not in exact:
            exact[words] = number
            own = [buckets[bucket] for bucket in bucket_of[number, is_shared[number]].tolist()]
            rivals = dict(rival for bucket in own for rival in bucket[:_MOST_RIVALS])
            for leader, theirs in rivals.items():
                if (changed := _changes(words, theirs, vocabulary)) is not None:
                    exact[words] = leader
                    varying[leader] |= dict.fromkeys(changed)
                    break
            else:
                for bucket in own:
                    bucket.append((number, words))
        leaders[number] = exact[words]
    return leaders, {leader: list(words) for leader, words in varying.items()}


def _telling_tokens(bags: Bags) -> tuple[Ints, Ints, Bools]:
    """The tokens without punctuation, each text's bounds in them, and which are decisive."""
    vocabulary, tokens, owner = bags.shard.vocabulary, bags.shard.tokens, owners(bags.bounds)
    is_decisive = np.array([w in DECISIVE or any(map(str.isnumeric, w)) for w in vocabulary], bool)
    is_digit = np.array([word.isdigit() for word in vocabulary], bool)[tokens]
    kept = (is_decisive | bags.shard.is_word)[tokens]
    # Punctuation before a digit is part of a number: 1.5, 1,5 and -5.
    kept[:-1] |= is_digit[1:] & (owner[1:] == owner[:-1])
    tokens = tokens[kept]
    return tokens, bounds_of(kept)[bags.bounds], (is_decisive | ~bags.shard.is_word)[tokens]


def _gists(tokens: Ints, bounds: Ints, is_decisive: Bools) -> Ints:
    """A hash of each text's decisive words, in order and each with the word after it.

    Without that word, a "not" could move unnoticed.
    """
    places = np.flatnonzero(is_decisive)
    text = owners(bounds)[places]
    following = np.where(places + 1 < bounds[text + 1], tokens.take(places + 1, mode="clip"), -1)
    own_bounds = np.searchsorted(places, bounds)
    order = np.arange(len(places)) - own_bounds[text]
    _, kind = factorize((tokens[places].astype(np.int64) << 32) + following)
    _, kind = factorize((order << 32) + kind)
    codes = np.random.default_rng(0).integers(1 << 64, size=len(places), dtype=np.uint64)
    return reduce_groups(np.add, codes[kind], own_bounds)


def _bands(vocabulary: Sequence[str], tokens: Ints, bounds: Ints) -> Ints:
    """(n_texts, n_bands): MinHash keys of each text's words. Alike texts share some."""
    spelling = np.array([zlib.crc32(w.encode("utf-8", "replace")) for w in vocabulary], np.uint64)
    mixers = np.random.default_rng(0).integers(1 << 63, size=(_BANDS, _HASHES_A_BAND)) * 2 + 1
    keys = np.zeros((len(bounds) - 1, _BANDS), np.uint64)
    for band, own in enumerate(mixers.astype(np.uint64)):
        for mixer in own:
            keys[:, band] += reduce_groups(np.minimum, (spelling * mixer)[tokens], bounds)
    return keys


def _changes(ours: Words, theirs: Words, vocabulary: Sequence[str]) -> list[str] | None:
    """The words that only one of them has, or None if they are not one wording."""
    if not _are_alike(ours, theirs):
        return None
    changed = set(ours) ^ set(theirs)
    spelt = [vocabulary[word] for word in (*theirs, *ours) if word in changed]
    return None if _holds_opposites(spelt) else spelt


def _are_alike(ours: Sequence[int], theirs: Sequence[int]) -> bool:
    first, second = set(pairwise((-1, *ours, -1))), set(pairwise((-1, *theirs, -1)))
    return len(first & second) >= _ALIKE * len(first | second)


def _holds_opposites(words: Sequence[str]) -> bool:
    """Such as "revocable" and "irrevocable"."""
    present = set(words)
    return any(prefix + word in present for word in present for prefix in _NEGATING)
