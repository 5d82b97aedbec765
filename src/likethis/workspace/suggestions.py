"""What is suggested for one aspect. Passages are built only for the documents asked about."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from likethis.core.documents import Document
from likethis.core.errors import Error
from likethis.core.findings import STATUSES, Finding, Passage, Status
from likethis.index.building import take
from likethis.index.shard import Shard
from likethis.run.learning import Aspect
from likethis.selection.decisions import Decided
from likethis.selection.select import Amount, choose, select
from likethis.text.arrays import Floats, bounds_of, ranges


class Places:
    """The documents of some shards, numbered in order."""

    def __init__(self, shards: Sequence[Shard]) -> None:
        self.shards = shards = list(shards)
        self.bounds = bounds_of([len(shard.documents) for shard in shards])
        self.documents = [document for shard in shards for document in shard.documents]
        self.spans = sum(len(document.spans) for document in self.documents)  # From their files.
        self._numbers = {document.id: number for number, document in enumerate(self.documents)}

    def __contains__(self, id_: object) -> bool:
        return id_ in self._numbers

    def number_of(self, id_: str) -> int:
        if id_ not in self._numbers:
            raise Error(f"There is no document {id_!r} in the workspace.", hint="Choose another.")
        return self._numbers[id_]

    def document(self, id_: str) -> Document:
        return self.documents[self.number_of(id_)]

    def home(self, number: int) -> tuple[int, int]:
        """Its shard's number, and its own in that shard."""
        shard = int(np.searchsorted(self.bounds, number, side="right")) - 1
        return shard, number - int(self.bounds[shard])


class Suggestions:
    """`log_odds` and `choices` are by shard; `status`, `score` and `has_open`, by document."""

    def __init__(self, aspect: Aspect, places: Places, log_odds: Sequence[Floats]) -> None:
        self.aspect = aspect
        self.places = places
        self.log_odds = log_odds
        self.choices = [
            choose(shard, log_odds, self.aspect.scale, self.aspect.decisions, Amount())
            for shard, log_odds in zip(places.shards, self.log_odds, strict=True)
        ]
        self.status = np.concatenate([choice.status for choice in self.choices])
        self.score = np.concatenate([choice.score for choice in self.choices])
        self.has_open = np.concatenate(
            [
                np.bincount(shard.document[choice.chosen], minlength=len(shard.documents)) > 0
                for shard, choice in zip(places.shards, self.choices, strict=True)
            ]
        )

    def counts(self) -> dict[Status, int]:
        counted = np.bincount(self.status, minlength=len(STATUSES))
        return dict(zip(STATUSES, counted.tolist(), strict=True))

    def returned(self) -> list[int]:
        """The documents that have passages."""
        return list(np.flatnonzero(self.status <= STATUSES.index("unsure")).tolist())

    def findings(self, numbers: Sequence[int]) -> list[Finding]:
        """As `extract` gives them."""
        return self._select(numbers, self.aspect.decisions)

    def undecided(self, numbers: Sequence[int]) -> list[tuple[Passage, ...]]:
        """Each document's suggestions, apart from the highlights that `findings` joins them to."""
        closed = [
            replace(own, liked=[], unliked=own.liked + own.unliked) for own in self.aspect.decisions
        ]
        return [finding.passages for finding in self._select(numbers, closed)]

    def _select(self, numbers: Sequence[int], decisions: Sequence[Decided]) -> list[Finding]:
        homes = [self.places.home(number) for number in numbers]
        found: dict[tuple[int, int], Finding] = {}
        for at, shard in enumerate(self.places.shards):
            if own := [home for home in homes if home[0] == at]:
                inner = np.array([number for _, number in own])
                sentences = ranges(shard.document_bounds[inner], shard.document_bounds[inner + 1])
                name, scale, log_odds = self.aspect.name, self.aspect.scale, self.log_odds[at]
                made = select(
                    name, take(shard, inner), log_odds[sentences], scale, decisions, Amount()
                )
                found.update(zip(own, made, strict=True))
        return [found[home] for home in homes]
