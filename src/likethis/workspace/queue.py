"""The passages whose answers would teach the most."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from likethis.core.citations import Citer
from likethis.core.findings import Passage
from likethis.index.quotes import letters_of
from likethis.index.shard import Shard
from likethis.selection.select import Choice
from likethis.text.arrays import Bools, Floats, reduce_groups
from likethis.workspace.suggestions import Suggestions


class Question(NamedTuple):
    document: str
    passage: Passage


def questions_of(suggestions: Suggestions, most: int, avoid: Iterable[str] = ()) -> list[Question]:
    """Best first, and one a document."""
    places = suggestions.places
    worths = list(map(_worth, places.shards, suggestions.choices))
    best = np.concatenate(
        [
            reduce_groups(np.maximum, worth, shard.document_bounds)
            for shard, worth in zip(places.shards, worths, strict=True)
        ]
    )
    best[[places.number_of(id_) for id_ in avoid if id_ in places]] = 0
    questions = []
    for number in np.argsort(-best, kind="stable")[: min(most, np.count_nonzero(best))].tolist():
        at, inner = places.home(number)
        shard, document = places.shards[at], places.documents[number]
        first, after = shard.document_bounds[inner : inner + 2]
        sentence = first + worths[at][first:after].argmax()
        start, end = int(shard.start[sentence]), int(shard.end[sentence])
        score = float(suggestions.choices[at].probability[sentence])
        questions.append(Question(document.id, Citer(document).passage(start, end, score)))
    return questions


def _worth(shard: Shard, choice: Choice) -> Floats:
    """(n_sentences,) 0 where there is nothing to ask."""
    chance = choice.probability
    has_words = shard.derived("has words", lambda: _has_words(shard))
    doubt = np.maximum(chance * (1 - chance), 1e-12)
    return np.asarray(doubt * np.sqrt(np.minimum(shard.words, 40)) * (choice.is_open & has_words))


def _has_words(shard: Shard) -> Bools:
    is_word = np.array([bool(letters_of(form)) for form in shard.vocabulary], bool)
    return reduce_groups(np.logical_or, is_word[shard.tokens], shard.sentence_bounds)
