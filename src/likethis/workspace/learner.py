"""Keep suggestions in step with decisions. Examples are fitted on; answers only correct the fit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from likethis.core.errors import Error
from likethis.core.examples import Lesson, Mark
from likethis.core.findings import Passage
from likethis.explain.why import Explainer
from likethis.index.examples import examples_of, mostly_inside, unknown_sentences
from likethis.index.marks import Pinned, PinnedLesson, pin
from likethis.index.sample import Index
from likethis.methods import Method, make_method
from likethis.run.answers import Answers, corrected
from likethis.run.learning import Aspect, Learned, learn, with_lesson
from likethis.text.arrays import Bools, Floats
from likethis.workspace.decisions import Decision, lesson_of
from likethis.workspace.state import State
from likethis.workspace.suggestions import Places, Suggestions

_KEPT = 32  # Fits: one for each aspect, and some for undo.
_MOST_ANSWERS = 1500  # The latest teach. Learning from them takes cubic time.


@dataclass(frozen=True)
class Outlook:
    """All that follows from one state. An aspect that could not be learned has a problem."""

    state: State
    places: Places
    index: Callable[[], Index]
    suggestions: dict[str, Suggestions]
    problems: dict[str, Error]


@dataclass(frozen=True)
class _Fit:
    """One aspect, from its examples alone."""

    index: Index
    lesson: PinnedLesson
    learned: Learned

    @cached_property
    def unknown(self) -> Bools:
        return unknown_sentences(self.index.shard, examples_of(self.lesson, self.index))


class Learner:
    """Of one set of documents, for one thread at a time."""

    def __init__(self, places: Places, index: Callable[[], Index]) -> None:
        self._places = places
        self._index = index
        self._fit = lru_cache(_KEPT)(self._new_fit)
        self._learned = lru_cache(_KEPT)(self._newly_learned)
        self._last: Outlook | None = None

    def learn(self, state: State, method: Method) -> Learned:
        """Every aspect that has a highlight. There must be one."""
        return _together(
            [self._learned(name, state.teaching(name), method) for name in state.taught]
        )

    def outlook(self, state: State) -> Outlook:
        if self._last and self._last.state.revision == state.revision and not self._last.problems:
            return self._last
        each, problems = [], {}
        for name in state.taught:
            try:
                each.append(self._learned(name, state.teaching(name), make_method("default")))
            except Error as error:
                problems[name] = error
        self._last = Outlook(state, self._places, self._index, self._suggest(each), problems)
        return self._last

    def rehearse(self) -> None:
        """Learn from any sentence and forget it: what methods derive from a shard is then ready."""
        for shard in self._places.shards[:1]:
            if shard.n_sentences:
                sentence = int(shard.words.argmax())
                start, end = int(shard.start[sentence]), int(shard.end[sentence])
                mark = Mark(shard.documents[shard.document[sentence]], start, end)
                lessons = pin({"": Lesson([mark])}, self._places.shards)
                learned = learn(self._index(), lessons, make_method("default"))
                (suggestions,) = self._suggest([learned]).values()
                explainer = Explainer(suggestions.aspect, self._index())
                explainer.why([Passage(start, end, mark.text, 1)])

    def _new_fit(self, name: str, examples: tuple[Decision, ...], method: Method) -> _Fit:
        lessons = pin({name: lesson_of(examples, self._places.document)}, self._places.shards)
        return _Fit(self._index(), lessons[name], learn(self._index(), lessons, method))

    def _newly_learned(self, name: str, decisions: tuple[Decision, ...], method: Method) -> Learned:
        examples, answers = _examples_and_answers(decisions)
        fit = self._fit(name, examples, method)
        (aspect,) = fit.learned.aspects
        if located := self._located(answers[-_MOST_ANSWERS:]):
            aspect = corrected(aspect, located, fit.index.shard, fit.unknown)
        whole = replace(
            fit.lesson,
            like=fit.lesson.like + [self._pinned(own) for own in answers if own.kind == "like"],
            unlike=fit.lesson.unlike + [self._pinned(own) for own in answers if own.kind != "like"],
        )
        return replace(fit.learned, aspects=[with_lesson(aspect, whole)])

    def _pinned(self, answer: Decision) -> Pinned:
        mark = Mark(self._places.document(answer.document or ""), answer.start, answer.end)
        return Pinned(mark.text, [mark])

    def _located(self, answers: list[Decision]) -> list[Answers]:
        places = self._places
        by_shard: dict[int, Answers] = {}
        for answer in answers:
            at, number = places.home(places.number_of(answer.document or ""))
            sentences = mostly_inside(places.shards[at], number, answer.start, answer.end)
            if len(sentences):
                own = by_shard.setdefault(at, Answers(places.shards[at], [], []))
                own.passages.append(sentences)
                own.is_yes.append(answer.kind == "like")
        return list(by_shard.values())

    def _suggest(self, each: list[Learned]) -> dict[str, Suggestions]:
        """Aspects compete for sentences, so a change to one can move the others."""
        if not each:
            return {}
        together = _together(each)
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


def _examples_and_answers(
    decisions: tuple[Decision, ...],
) -> tuple[tuple[Decision, ...], list[Decision]]:
    """A yes is an example too in a complete document, or if there is no other example."""
    complete = {own.document for own in decisions if own.kind == "complete"}
    liked = [own for own in decisions if own.kind == "like"]
    examples = {own for own in decisions if not own.is_answer}
    examples |= {own for own in liked if own.document in complete}
    if examples.isdisjoint(liked):
        examples.add(liked[0])
    answers = [own for own in decisions if own not in examples]
    return tuple(own for own in decisions if own in examples), answers


def _together(each: list[Learned]) -> Learned:
    return replace(each[0], aspects=[learned.aspects[0] for learned in each])
