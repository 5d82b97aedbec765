"""What was learned from examples, to keep and to apply to other documents."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from likethis.api.findings import Findings
from likethis.core.errors import UsageError
from likethis.core.findings import Finding
from likethis.core.progress import track
from likethis.core.threads import in_order
from likethis.run.learning import Learned
from likethis.run.model_file import load_learned, save_learned
from likethis.selection.scale import BALANCED
from likethis.selection.select import Amount

if TYPE_CHECKING:
    from likethis.api.collection import Collection
    from likethis.methods.topics.top_terms import Order, Topic


class Model:
    """Made by `Collection.learn` or `Model.load`. `files` are those that it came from."""

    def __init__(self, learned: Learned, files: Iterable[str] = ()) -> None:
        self.learned = learned
        self.files = tuple(files)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return cls(load_learned(Path(path)), [os.fspath(path)])

    def save(self, path: str | os.PathLike[str]) -> None:
        """The file holds the examples' text, so share it as you would share them."""
        save_learned(self.learned, Path(path))

    @property
    def aspects(self) -> list[str]:
        return [aspect.name for aspect in self.learned.aspects]

    def extract(
        self, collection: "Collection", *, words: int | None = None, recall: float = BALANCED
    ) -> Findings:
        """One finding for every document and aspect, in the collection's order.

        With `words`, each document gives its best sentences until that many words are reached.
        Without it the model decides: a `recall` above 0.5 returns more, and one below it less.
        """
        amount = Amount(words, recall)
        if not hasattr(type(collection), "shards"):
            raise UsageError(
                f"A model is applied to a Collection, not to a {type(collection).__name__}.",
                hint="Make one with Collection.read(path), or with Collection(documents).",
            )
        shards = collection.shards

        def find(number: int) -> list[Finding]:
            return list(self.learned.find(shards[number], amount))

        scored = in_order(find, range(len(shards))) if len(shards) > 1 else [find(0)]
        found = [finding for own in track(scored, "Scoring", len(shards)) for finding in own]
        return Findings(found, collection, self, amount)

    def topics(self, terms: int = 25, by: "Order" = "contrast") -> dict[str, list["Topic"]]:
        """For each aspect, the top terms of every topic of hybrid-topic, plsa or lda."""
        from likethis.methods.topics.top_terms import top_terms  # It loads numba.

        return {own.name: top_terms(own.ranker, terms, by) for own in self.learned.aspects}

    def __repr__(self) -> str:
        return f"<Model of {', '.join(self.aspects)} by the {self.learned.method} method>"
