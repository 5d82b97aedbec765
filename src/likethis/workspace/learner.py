"""Keep suggestions in step with decisions, learning again only the aspects that changed."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from likethis.core.errors import Error
from likethis.core.examples import Lesson, Mark
from likethis.core.findings import Passage
from likethis.explain.why import Explainer
from likethis.index.marks import pin
from likethis.index.sample import Index
from likethis.methods import make_method
from likethis.run.learning import Aspect, Learned, learn
from likethis.text.arrays import Floats
from likethis.workspace.decisions import Decision, lesson_of
from likethis.workspace.state import State
from likethis.workspace.suggestions import Places, Suggestions

_SPARE_FITS = 8  # Beside those in use: for what was foreseen, and for undo.


@dataclass(frozen=True)
class Outlook:
    """All that follows from one state. An aspect that could not be learned has a problem."""

    state: State
    places: Places
    index: Callable[[], Index]
    suggestions: dict[str, Suggestions]
    problems: dict[str, Error]


class _Fit:
    """Learned once, by the first thread that needs it."""

    def __init__(self, compute: Callable[[], Learned]) -> None:
        self._compute = cache(compute)
        self._turn = threading.Lock()

    def learned(self) -> Learned:
        with self._turn:
            return self._compute()


class Learner:
    """Of one set of documents. Nothing is learned until there is a highlight."""

    def __init__(self, places: Places, index: Callable[[], Index]) -> None:
        self._places = places
        self._index = index
        self._fits: dict[Hashable, _Fit] = {}  # The one used last comes last.
        self._turn = threading.Lock()  # Held by the rehearsal too, so a first fit waits for it.
        self._last: Outlook | None = None

    def outlook(self, state: State) -> Outlook:
        if self._last and self._last.state.revision == state.revision and not self._last.problems:
            return self._last
        each, problems = [], {}
        for aspect in filter(state.is_taught, state.by_aspect):
            try:
                each.append(self._learned(state, aspect))
            except Error as error:
                problems[aspect] = error
        self._last = Outlook(state, self._places, self._index, self._suggest(each), problems)
        return self._last

    def foresee(self, state: State, decision: Decision) -> None:
        """Learn now what would be learned after a decision that overlaps no other."""
        for aspect in filter(state.is_taught, state.by_aspect):
            self._learned(state, aspect)  # So that guesses never push out the fits in use.
        self._learned(state, decision.aspect, decision)

    def rehearse(self) -> None:
        """Learn from any sentence and forget it: what methods derive from a shard is then ready."""
        for shard in self._places.shards[:1]:
            if shard.n_sentences:
                sentence = int(shard.words.argmax())
                start, end = int(shard.start[sentence]), int(shard.end[sentence])
                mark = Mark(shard.documents[shard.document[sentence]], start, end)
                with self._turn:
                    (suggestions,) = self._suggest([self._learn("", Lesson([mark]))]).values()
                    explainer = Explainer(suggestions.aspect, self._index())
                    explainer.why([Passage(start, end, mark.text, 1)])

    def _learned(self, state: State, aspect: str, *foreseen: Decision) -> Learned:
        decisions = [*state.of(aspect), *foreseen]
        key = aspect, *((d.document, d.kind, d.start, d.end, d.text, d.orphaned) for d in decisions)
        new = _Fit(lambda: self._learn(aspect, lesson_of(decisions, self._places.document)))
        with self._turn:
            fit = self._fits[key] = self._fits.pop(key, new)
            for old in list(self._fits)[: -len(state.by_aspect) - _SPARE_FITS]:
                del self._fits[old]
        return fit.learned()

    def _learn(self, aspect: str, lesson: Lesson) -> Learned:
        pinned = pin({aspect: lesson}, self._places.shards)
        return learn(self._index(), pinned, make_method("default"))

    def _suggest(self, each: list[Learned]) -> dict[str, Suggestions]:
        """Aspects compete for sentences, so a change to one can move the others."""
        if not each:
            return {}
        together = replace(each[0], aspects=[learned.aspects[0] for learned in each])
        by_shard = [together.log_odds(shard) for shard in self._places.shards]
        return {
            aspect.name: self._unmoved(aspect, log_odds)
            or Suggestions(aspect, self._places, log_odds)
            for aspect, *log_odds in zip(together.aspects, *by_shard, strict=True)
        }

    def _unmoved(self, aspect: Aspect, log_odds: list[Floats]) -> Suggestions | None:
        last = self._last.suggestions.get(aspect.name) if self._last else None
        is_same = (
            last and last.aspect is aspect and all(map(np.array_equal, last.log_odds, log_odds))
        )
        return last if is_same else None
