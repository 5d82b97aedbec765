"""The passages whose answers would teach the most.

A sentence is worth p²(1 - p) times its novelty, where p is its probability. An answer that is
certain teaches nothing, and a yes teaches more than a no, so the peak is at two thirds. Novelty is
the rarity of its words, each discounted by how often it is in text already decided on.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from likethis.core.citations import Citer
from likethis.core.findings import Passage
from likethis.index.quotes import letters_of
from likethis.index.shard import Shard
from likethis.selection.select import Choice
from likethis.text.arrays import Bools, Floats, Ints, reduce_groups
from likethis.workspace.suggestions import Suggestions

_CANDIDATES = 3000  # Sentences of a shard whose novelty is measured.
_MOST_NOVELTY = 100  # That of about twenty new words: a longer sentence is only harder to judge.
_RARE = 2  # A word used no more often than this can point to no other passage.


class Question(NamedTuple):
    document: str
    passage: Passage


def questions_of(suggestions: Suggestions, most: int, avoid: Iterable[str] = ()) -> list[Question]:
    """Best first, and one a document."""
    places = suggestions.places
    allowed = np.ones(len(places.documents), bool)
    allowed[[places.number_of(id_) for id_ in avoid if id_ in places]] = False
    ranked = []
    for at, (shard, choice) in enumerate(zip(places.shards, suggestions.choices, strict=True)):
        sentences, worth = _candidates(shard, choice, allowed[places.bounds[at] + shard.document])
        ranked += [
            (-own, at, one) for own, one in zip(worth.tolist(), sentences.tolist(), strict=True)
        ]
    questions: dict[str, Question] = {}
    for _, at, sentence in sorted(ranked):
        if len(questions) >= most:
            break
        shard = places.shards[at]
        document = shard.documents[shard.document[sentence]]
        if document.id not in questions and letters_of(shard.text(sentence)):
            start, end = int(shard.start[sentence]), int(shard.end[sentence])
            score = float(suggestions.choices[at].probability[sentence])
            questions[document.id] = Question(
                document.id, Citer(document).passage(start, end, score)
            )
    return list(questions.values())


def _candidates(shard: Shard, choice: Choice, allowed: Bools) -> tuple[Ints, Floats]:
    """Some undecided sentences, and the worth of each."""
    sentences = np.flatnonzero(choice.is_open & allowed)
    doubt = choice.probability**2 * (1 - choice.probability)
    if len(sentences) > _CANDIDATES:
        sentences = sentences[np.argpartition(-doubt[sentences], _CANDIDATES)[:_CANDIDATES]]
    decided, _ = shard.tokens_of(np.flatnonzero(~choice.is_open))
    seen = np.bincount(shard.tokens[decided], minlength=len(shard.vocabulary))
    newness = shard.derived("queue rarity", lambda: _rarity(shard)) / (1 + 2 * seen)
    tokens, bounds = shard.tokens_of(sentences)
    novelty = reduce_groups(np.add, newness[shard.tokens[tokens]], bounds)
    return sentences, doubt[sentences] * np.clip(novelty, 1, _MOST_NOVELTY)


def _rarity(shard: Shard) -> Floats:
    """(n_vocabulary,)"""
    uses = np.bincount(shard.tokens, minlength=len(shard.vocabulary))
    return np.asarray(
        np.log(np.maximum(shard.n_sentences / np.maximum(uses, 1), 1)) * (uses > _RARE)
    )
