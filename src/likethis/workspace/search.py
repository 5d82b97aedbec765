"""Find the sentences that hold some words, as a start for the first highlights."""

from typing import NamedTuple

import numpy as np

from likethis.index.shard import Shard
from likethis.text.arrays import Bools, Ints
from likethis.text.language import stems_of
from likethis.text.tokens import normalise, tokenise
from likethis.workspace.suggestions import Places

_MOST_WORDS = 40
_SHORTEST_PREFIX = 3


class Hit(NamedTuple):
    document: int
    start: int
    end: int
    words: list[tuple[int, int]]


class Results(NamedTuple):
    hits: list[Hit]
    sentences: int
    documents: int


def search(query: str, places: Places, language: str, most: int) -> Results:
    """Sentences with every word, in any inflection; the last word may be unfinished.

    Those with the words in a row come first, and each document's first before any second.
    """
    tokens = tokenise(query)
    forms = [normalise(tokens.forms[form]) for form in tokens.form]
    words = [form for form in forms if any(map(str.isalnum, form))] or forms
    if not (words := words[:_MOST_WORDS]):
        return Results([], 0, 0)
    ranked: list[tuple[tuple[int, int], int, int, Bools]] = []
    sentences = documents = 0
    for at, shard in enumerate(places.shards):
        spellings = [_spellings(word, shard, language, word is words[-1]) for word in words]
        found, in_a_row = _sentences_with(spellings, shard)
        owner = shard.document[found]
        earlier = np.arange(len(found)) - np.searchsorted(owner, owner)
        sentences, documents = sentences + len(found), documents + int(np.sum(earlier == 0))
        wanted = np.any(spellings, axis=0)
        ranked += [
            ((-int(in_a_row[n]), int(earlier[n])), at, int(found[n]), wanted)
            for n in np.lexsort((earlier, ~in_a_row))[:most]
        ]
    ranked.sort(key=lambda entry: entry[:3])
    hits = [_hit(places, at, sentence, wanted) for _, at, sentence, wanted in ranked[:most]]
    return Results(hits, sentences, documents)


def _spellings(word: str, shard: Shard, language: str, unfinished: bool) -> Bools:
    """(n_vocabulary,)"""
    forms = shard.derived("forms", lambda: np.array(shard.vocabulary, object))
    stems = shard.derived(("stem array", language), lambda: np.array(shard.stems(language), object))
    same: Bools = forms == word if word.isdigit() else stems == stems_of([word], language)[0]
    if unfinished and len(word) >= _SHORTEST_PREFIX and not word.isdigit():
        same |= np.array([form.startswith(word) for form in shard.vocabulary], bool)
    return same


def _sentences_with(spellings: list[Bools], shard: Shard) -> tuple[Ints, Bools]:
    """The sentences that have all the words, and whether each has them in a row."""

    def sentences_of(tokens: Ints) -> Bools:
        has = np.zeros(shard.n_sentences, bool)
        has[np.searchsorted(shard.sentence_bounds, tokens, side="right") - 1] = True
        return has

    row = np.flatnonzero(spellings[0][shard.tokens])
    has_all = sentences_of(row)
    for step, wanted in enumerate(spellings[1:], 1):
        has_all &= sentences_of(np.flatnonzero(wanted[shard.tokens]))
        row = row[wanted[shard.tokens.take(row + step, mode="clip")]]
    found = np.flatnonzero(has_all)
    return found, sentences_of(row)[found]


def _hit(places: Places, at: int, sentence: int, wanted: Bools) -> Hit:
    shard = places.shards[at]
    tokens = np.arange(*shard.sentence_bounds[sentence : sentence + 2])
    tokens = tokens[wanted[shard.tokens[tokens]]]
    words = zip(shard.token_start[tokens].tolist(), shard.token_end[tokens].tolist(), strict=True)
    number = int(places.bounds[at] + shard.document[sentence])
    return Hit(number, int(shard.start[sentence]), int(shard.end[sentence]), list(words))
