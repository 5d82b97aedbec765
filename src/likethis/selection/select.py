"""Choose sentences by their probabilities, and give each document its passages and status."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from likethis.core.citations import Citer
from likethis.core.documents import Document
from likethis.core.errors import UsageError
from likethis.core.findings import Finding, Passage
from likethis.index.shard import Shard
from likethis.selection.decisions import Decided
from likethis.selection.scale import BALANCED, Scale, logistic
from likethis.text.arrays import Bools, Floats, Ints, bounds_of, reduce_groups

_SURE = 0.35  # A document whose best sentence is less likely than this is `unsure`.
Range = tuple[int, int, float, bool]  # Start, end, score, and whether the user highlighted it.


@dataclass(frozen=True)
class Amount:
    """How much to return: `words` a document, or else a cut that favours `recall` from 0 to 1."""

    words: int | None = None
    recall: float = BALANCED

    def __post_init__(self) -> None:
        if self.words is not None and not (isinstance(self.words, Integral) and self.words > 0):
            raise UsageError(f"words cannot be {self.words!r}.", hint="Give a whole number from 1.")
        if not (isinstance(self.recall, Real) and 0 <= self.recall <= 1):
            raise UsageError(
                f"recall cannot be {self.recall!r}.", hint="Give a number from 0 to 1."
            )
        if self.words is not None and self.recall != BALANCED:
            raise UsageError("words and recall both say how much to return.", hint="Give one.")


def select(
    aspect: str,
    shard: Shard,
    log_odds: Floats,
    scale: Scale,
    decisions: Sequence[Decided],
    amount: Amount,
) -> list[Finding]:
    """One finding for each of the shard's documents."""
    decided = _in_shard(decisions, shard)
    is_open = _undecided(shard, decided)
    probability = logistic(log_odds)
    merit = np.where(is_open, log_odds, -np.inf)
    best = _best_of_each_document(shard, merit)
    if amount.words is None:
        chosen = is_open & (probability >= scale.cut(amount.recall))
    else:
        chosen = is_open & _within_budget(shard, merit, decided, amount.words)
    runs = _runs(shard, _with_lead_ins(shard, chosen) & is_open, probability)

    has_text = (shard.document_words > 0).tolist()
    findings = []
    for number, document in enumerate(shard.documents):
        ranges = runs.get(number, [])
        if own := decided.get(number):
            ranges = _with_highlights(document, ranges, own)
        nearest = None
        if not ranges and (sentence := best[number]) >= 0:
            nearest = int(shard.start[sentence]), int(shard.end[sentence]), probability[sentence]
        findings.append(_finding(aspect, document, ranges, nearest, has_text[number]))
    return findings


def _finding(
    aspect: str,
    document: Document,
    ranges: list[Range],
    nearest: tuple[int, int, float] | None,
    has_text: bool,
) -> Finding:
    about = document.id, document.title, aspect
    cite = Citer(document)
    if ranges:
        passages = tuple(cite.passage(*own) for own in ranges)
        sure = max(passage.score for passage in passages) >= _SURE
        return Finding(
            *about, "found" if sure else "unsure", passages, reason=document.lost or None
        )
    if document.lost:
        return Finding(*about, "unreadable", reason=document.lost)
    miss: Passage | None = nearest and cite.passage(nearest[0], nearest[1], float(nearest[2]))
    return Finding(*about, "absent", nearest=miss, reason=None if has_text else "It has no text.")


def _in_shard(decisions: Sequence[Decided], shard: Shard) -> dict[int, Decided]:
    by_key = {(decided.document, decided.digest): decided for decided in decisions}
    ids = {decided.document for decided in decisions}
    return {
        number: decided
        for number, document in enumerate(shard.documents)
        if document.id in ids and (decided := by_key.get((document.id, document.digest())))
    }


def _undecided(shard: Shard, decided: dict[int, Decided]) -> Bools:
    is_open = np.ones(shard.n_sentences, bool)
    for number, own in decided.items():
        whole = [(0, len(shard.documents[number].text))] if own.complete else []
        for start, end in (*own.liked, *own.unliked, *whole):
            is_open[shard.sentences_in(number, start, end)] = False
    return is_open


def _best_of_each_document(shard: Shard, merit: Floats) -> list[int]:
    """The first of its best open sentences, or -1."""
    top = reduce_groups(np.maximum, merit, shard.document_bounds)
    winners = np.flatnonzero((merit == top[shard.document]) & np.isfinite(merit))[::-1]
    best = np.full(len(shard.documents), -1)
    best[shard.document[winners]] = winners
    return list(best.tolist())


def _within_budget(shard: Shard, merit: Floats, decided: dict[int, Decided], words: int) -> Bools:
    """Best first, up to the sentence that reaches the budget. Highlights have spent theirs."""
    budget = np.full(len(shard.documents), min(words, 1 << 40))
    for number, own in decided.items():
        document = shard.documents[number]
        for start, end, _, _ in _with_highlights(document, [], own):
            touched = shard.sentences_in(number, start, end)
            first, last = shard.start[touched], shard.end[touched]
            share = (np.minimum(last, end) - np.maximum(first, start)) / (last - first)
            budget[number] -= round(share @ shard.words[touched])
    order = np.lexsort((-merit, shard.document))
    spent = bounds_of(shard.words[order])
    chosen = np.empty(shard.n_sentences, bool)
    chosen[order] = (
        spent[:-1] - spent[shard.document_bounds][shard.document] < budget[shard.document]
    )
    return chosen


def _with_lead_ins(shard: Shard, chosen: Bools) -> Bools:
    """An item such as "(b) fraud" means little without the words that open its list."""
    items = np.flatnonzero(chosen)
    chosen = chosen.copy()
    chosen[items - shard.lead_in[items]] = True
    return chosen


def _runs(shard: Shard, chosen: Bools, probability: Floats) -> dict[int, list[Range]]:
    """Adjacent sentences make one passage, with the score of the best."""
    sentences: Ints = np.flatnonzero(chosen)
    apart = (np.diff(sentences, prepend=-2) > 1) | (
        np.diff(shard.document[sentences], prepend=-1) > 0
    )
    later = sentences[1:]
    apart[1:] |= _skipped_before(shard, later)
    bounds = np.flatnonzero(np.r_[apart, True])
    first, last = sentences[bounds[:-1]], sentences[bounds[1:] - 1]
    score = reduce_groups(np.maximum, probability[sentences], bounds)
    columns = shard.document[first], shard.start[first], shard.end[last], score
    runs: dict[int, list[Range]] = {}
    for document, start, end, best in zip(*(column.tolist() for column in columns), strict=True):
        runs.setdefault(document, []).append((start, end, best, False))
    return runs


def _skipped_before(shard: Shard, sentences: Ints) -> Bools:
    """Text that was left out of the search lies between it and the sentence before."""
    skipped = np.zeros(len(sentences), bool)
    for at in np.flatnonzero(shard.start[sentences] - shard.end[sentences - 1] > 4):
        sentence = sentences[at]
        text = shard.documents[shard.document[sentence]].text
        skipped[at] = not text[shard.end[sentence - 1] : shard.start[sentence]].isspace()
    return skipped


def _with_highlights(document: Document, ranges: list[Range], own: Decided) -> list[Range]:
    """Highlights keep their own ends, and join what touches them."""
    merged: list[Range] = []
    for start, end, score, highlighted in sorted(ranges + [(*at, 1.0, True) for at in own.liked]):
        if merged and not any(map(str.isalnum, document.text[merged[-1][1] : start])):
            first, last, best, marked = merged.pop()
            merged.append((first, max(last, end), max(best, score), marked or highlighted))
        else:
            merged.append((start, end, score, highlighted))
    return merged
