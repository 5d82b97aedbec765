"""The passages whose answers would teach the most."""

from typing import NamedTuple

import numpy as np

from likethis.core.citations import Citer
from likethis.core.findings import Passage
from likethis.workspace.suggestions import Suggestions


class Question(NamedTuple):
    document: str
    passage: Passage


def questions_of(suggestions: Suggestions, most: int) -> list[Question]:
    """Best first, and one a document."""
    places = suggestions.places
    ranked = []
    for shard, choice in zip(places.shards, suggestions.choices, strict=True):
        chance = choice.probability
        worth = chance * (1 - chance) * np.sqrt(np.minimum(shard.words, 40)) * choice.is_open
        for sentence in np.argsort(-worth)[: most * 20]:
            if worth[sentence] > 0:
                ranked.append((worth[sentence], shard, sentence, chance[sentence]))
    questions: dict[str, Question] = {}
    for _, shard, sentence, score in sorted(ranked, key=lambda entry: -entry[0]):
        document = shard.documents[shard.document[sentence]]
        if document.id not in questions and len(questions) < most:
            start, end = int(shard.start[sentence]), int(shard.end[sentence])
            passage = Citer(document).passage(start, end, float(score))
            questions[document.id] = Question(document.id, passage)
    return list(questions.values())
