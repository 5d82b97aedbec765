"""Learn aspects from their examples, and apply them to a shard."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

from likethis.core.findings import Finding
from likethis.core.progress import track
from likethis.index.encoder import NO_ENCODER
from likethis.index.examples import examples_of
from likethis.index.marks import Pinned, PinnedLesson
from likethis.index.quotes import locate
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods import Method, Ranker
from likethis.methods.default.correction import Correction
from likethis.selection.competition import compete
from likethis.selection.decisions import Decided, decisions_of
from likethis.selection.scale import Scale, learn_scale
from likethis.selection.select import Amount, select
from likethis.text.arrays import Floats

_SCORED: WeakKeyDictionary[Shard, WeakKeyDictionary[Ranker, Floats]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Aspect:
    """What was learned about one aspect. `like` and `unlike` are the examples' texts."""

    name: str
    ranker: Ranker
    scale: Scale
    decisions: list[Decided]
    like: list[str]
    unlike: list[str]
    loose: int  # How many of `like` were in no document.
    # Pasted examples in too many documents for `decisions` to list them all.
    common_like: list[str] = field(default_factory=list)
    common_unlike: list[str] = field(default_factory=list)
    correction: Correction | None = None  # What the answers to its suggestions taught.

    def log_odds(self, shard: Shard) -> Floats:
        """One number a sentence, before other aspects compete for it."""
        log_odds = self.scale.log_odds(scores_of(self.ranker, shard))
        return log_odds + scores_of(self.correction, shard) if self.correction else log_odds

    def decisions_in(self, shard: Shard) -> list[Decided]:
        like, unlike = (
            [Pinned(text, list(locate(text, shard))) for text in texts]
            for texts in (self.common_like, self.common_unlike)
        )
        return [*decisions_of(PinnedLesson(like, unlike, [])), *self.decisions]  # The later wins.


@dataclass(frozen=True, eq=False)
class Learned:
    """All that is needed to find the aspects in any document."""

    method: str
    settings: dict[str, Any]
    encoder: str
    aspects: list[Aspect]

    def log_odds(self, shard: Shard) -> list[Floats]:
        """For each aspect, one number a sentence."""
        return compete([aspect.log_odds(shard) for aspect in self.aspects])

    def find(self, shard: Shard, amount: Amount) -> Iterator[Finding]:
        """The shard's findings: by document, and within it by aspect."""
        by_aspect = [
            select(aspect.name, shard, log_odds, aspect.scale, aspect.decisions_in(shard), amount)
            for aspect, log_odds in zip(self.aspects, self.log_odds(shard), strict=True)
        ]
        for of_document in zip(*by_aspect, strict=True):
            yield from of_document


def learn(index: Index, lessons: Mapping[str, PinnedLesson], method: Method) -> Learned:
    aspects = [
        learn_aspect(index, name, lessons[name], method) for name in track(lessons, "Learning")
    ]
    encoder = index.encoder.name if index.encoder else NO_ENCODER
    return Learned(method.name, asdict(method.settings), encoder, aspects)


def learn_aspect(index: Index, name: str, lesson: PinnedLesson, method: Method) -> Aspect:
    examples = examples_of(lesson, index)
    # With no text to learn the background from, the examples' own documents stand in.
    if not index.shard.n_sentences:
        index = Index(examples.shard, index.encoder)
    ranker = method.fit(index, examples)
    share = getattr(ranker, "share", None)
    scale = learn_scale(scores_of(ranker, index.shard), index.shard, examples, share)
    return with_lesson(Aspect(name, ranker, scale, [], [], [], 0), lesson)


def with_lesson(aspect: Aspect, lesson: PinnedLesson) -> Aspect:
    """It records what the user said, and lets that stand."""
    return replace(
        aspect,
        decisions=decisions_of(lesson),
        like=[example.text for example in lesson.like],
        unlike=[example.text for example in lesson.unlike],
        loose=sum(not example.marks for example in lesson.like),
    )


def scores_of(ranker: Ranker, shard: Shard) -> Floats:
    """Learning scores the index, and finding usually asks for the same shard next."""
    known = _SCORED.setdefault(shard, WeakKeyDictionary())
    if ranker not in known:
        known[ranker] = ranker.score(shard)
    return known[ranker]
