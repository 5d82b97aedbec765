"""What the user's own examples say, before the collection adds to it."""

from dataclasses import dataclass

import numpy as np

from likethis.index.examples import Examples
from likethis.index.shard import Shard
from likethis.methods.default.place import MEASURES, place_profile, place_scores
from likethis.methods.default.queries import Background, Query
from likethis.text.arrays import Floats, Ints

_MOST_FOLDS = 7
_OWN_SUBJECT = 0.8  # How much of the examples' documents is taken from them, to leave their role.
_REACH = 4  # Sentences on either side of an example that are its surroundings.
_DENIED_A_DOCUMENT = 3


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Scores in the examples' shard, each from the examples of other documents only."""

    wording: Floats
    meaning: Floats
    content: Floats
    place: Floats


class Given:
    """Weights are over the sentences of the examples' shard."""

    def __init__(self, examples: Examples, background: Background, collection: Shard) -> None:
        self.examples, self._background, self._collection = examples, background, collection
        shard = examples.shard
        self.sentences = background.sentences(shard)
        self.liked = _weights(shard, examples.like)
        self.located = ~examples.loose[shard.document]

        has_example = np.isin(shard.document, shard.document[examples.liked])
        others = has_example & ~examples.liked
        subject = others / np.diff(shard.document_bounds)[shard.document]
        own_subject = background.centre(self.sentences, subject)
        # In a short document the rest is too little to tell the subject.
        trust = float(others.sum() / (others.sum() + 30 * len(examples.like)))
        self._subject, self._subject_share = own_subject, _OWN_SUBJECT * trust
        self.wording, self.meaning, self.content = self._queries(self.liked)
        self.place = self._place(self.liked)
        unlike = examples.unlike + self._denied()
        self.n_unlike = len(unlike)
        self.unlike = background.by_both(background.centre(self.sentences, _weights(shard, unlike)))

        # Examples are held out by document or, if all are in one, one by one.
        first = np.array([example[0] for example in examples.like])
        documents = np.unique(shard.document[first])
        if len(documents) > 1:
            self._fold = np.full(len(shard.documents), -1)
            self._fold[documents] = np.arange(len(documents)) % _MOST_FOLDS
            self._fold = self._fold[shard.document]
        else:
            nearest = np.searchsorted(np.unique(first), np.arange(shard.n_sentences), side="right")
            self._fold = np.maximum(nearest - 1, 0) % _MOST_FOLDS
        self.can_hold_out = len(np.unique(self._fold[examples.liked])) > 1

    def held_out(self) -> HeldOut:
        shard = self.examples.shard
        scores = np.zeros((3, shard.n_sentences), np.float32)
        place = np.zeros((len(MEASURES), shard.n_sentences), np.float32)
        for fold in range(self._fold.max() + 1 if self.can_hold_out else 0):
            held = np.flatnonzero(self._fold == fold)
            rest = self.liked * (self._fold != fold)
            sentences = self.sentences.rows(held)
            scores[:, held] = [sentences.score(query) for query in self._queries(rest)]
            place[:, held] = place_scores(shard, self._place(rest))[:, held]
        return HeldOut(scores[0], scores[1], scores[2], place * self.located)

    def surroundings(self) -> Query:
        return self._background.by_both(
            self._background.centre(self.sentences, self.near(1, _REACH))
        )

    def near(self, nearest: int, farthest: int) -> Floats:
        """Weights on the sentences that stand so far from an example."""
        shard = self.examples.shard
        weights = np.zeros(shard.n_sentences, np.float32)
        ends = np.array([(example[0], example[-1]) for example in self.examples.like])
        for distance in range(nearest, farthest + 1):
            places = ends + np.array([-distance, distance])
            inside = (places >= 0) & (places < shard.n_sentences)
            inside &= shard.document.take(places, mode="clip") == shard.document[ends]
            np.add.at(weights, places[inside], distance**-0.5)
        return weights * ~self.examples.liked

    def by_example(self, values: Floats) -> Floats:
        words = self.examples.shard.words
        return np.array([np.average(values[own], weights=words[own]) for own in self.examples.like])

    def _queries(self, weights: Floats) -> tuple[Query, Query, Query]:
        centre = self._background.centre(self.sentences, weights)
        centre = centre.less(self._subject, self._subject_share)
        wording, meaning = self._background.by_wording(centre), self._background.by_meaning(centre)
        return wording, meaning, self._background.joined(wording, meaning)

    def _place(self, weights: Floats) -> Floats:
        return place_profile(self.examples.shard, weights * self.located, self._collection, 0)

    def _denied(self) -> list[Ints]:
        """In complete documents, the unhighlighted sentences that look most like the examples."""
        examples, denied = self.examples, []
        if examples.complete.any():
            scores = self.sentences.score(self.content)
            bounds, liked = examples.shard.document_bounds, examples.liked
            for document in np.flatnonzero(examples.complete):
                rest = bounds[document] + np.flatnonzero(
                    ~liked[bounds[document] : bounds[document + 1]]
                )
                denied += list(
                    rest[np.argsort(-scores[rest], kind="stable")[:_DENIED_A_DOCUMENT], None]
                )
        return denied


def _weights(shard: Shard, examples: list[Ints]) -> Floats:
    """They sum to 1. An example of several sentences counts for more, but not in proportion."""
    weights = np.zeros(shard.n_sentences, np.float32)
    for example in examples:
        weights[example] += (
            shard.words[example] / shard.words[example].sum() * np.sqrt(len(example))
        )
    return weights / (weights.sum() or 1)
