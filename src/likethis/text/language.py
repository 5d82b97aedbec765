"""The language of a collection, as far as stemming needs to know it."""

from collections.abc import Mapping, Sequence

import Stemmer

NO_LANGUAGE = "none"
_COMMONEST_WORDS = {
    "english": "the and of to is that with it",
    "german": "der die und das nicht mit zu ist",
    "french": "le les et des du est une pour",
    "spanish": "el los y las del por una es",
    "italian": "il di che per della è non gli",
    "portuguese": "o os da do em não uma com",
    "dutch": "het van een dat op niet voor zijn",
    "swedish": "och att som är för på av inte",
    "danish": "og at er til på af ikke det",
    "finnish": "ja on että ei oli tai kun myös",
    "russian": "и в не на что с по для",
    "turkish": "ve bir bu için ile olarak veya çok",
}


def guess_language(counts: Mapping[str, int]) -> str:
    """The language whose commonest words are the most frequent, if any are frequent."""
    hits = {
        language: sum(counts.get(word, 0) for word in words.split())
        for language, words in _COMMONEST_WORDS.items()
    }
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] > 0.02 * sum(counts.values()) else NO_LANGUAGE


def stems_of(words: Sequence[str], language: str) -> list[str]:
    """Numbers all become "0": that a sentence has one says more than which."""
    stems = words if language == NO_LANGUAGE else Stemmer.Stemmer(language, 0).stemWords(words)
    return ["0" if stem.isdigit() else stem for stem in stems]
