"""Choose sentences by their probabilities, and give each document its passages and status."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from likethis.core.citations import Citer
from likethis.core.documents import Document
from likethis.core.errors import UsageError
from likethis.core.findings import STATUSES, Finding
from likethis.index.shard import Shard
from likethis.selection.decisions import Decided
from likethis.selection.scale import BALANCED, Scale, evidence_in
from likethis.text.arrays import Bools, Floats, Ints, bounds_of, logistic, reduce_groups

# A document has the aspect if its best sentence is clear, or if that or its evidence is such a part
# of the usual. It is `found`, not `unsure`, if they are higher still.
_CLEAR, _PRESENT_BEST, _PRESENT = 0.45, 0.9, 0.5
_SURE_SCORE, _SURE = 0.55, 0.75
_OVERRULING = 0.8  # Beside a highlight: the user saw these sentences, and left them out.
_LAST_RESORT = 1000  # Log odds.
_FAINTEST = 0.5  # Of the cut. Many faint sentences in a long document do not add up to a find.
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


@dataclass(frozen=True, eq=False)
class Choice:
    """What is returned from a shard, before any passage is made."""

    decided: dict[int, Decided]  # By the document's number in the shard.
    probability: Floats  # (n_sentences,)
    is_open: Bools  # (n_sentences,) The user has decided nothing about it.
    chosen: Bools  # (n_sentences,) Open, and returned.
    best: Ints  # (n_documents,) The best open sentence, or -1.
    score: Floats  # (n_documents,) As `Finding.score`.
    status: Ints  # (n_documents,) Places in STATUSES.


def choose(
    shard: Shard, log_odds: Floats, scale: Scale, decisions: Sequence[Decided], amount: Amount
) -> Choice:
    decided = _in_shard(decisions, shard)
    is_open = _undecided(shard, decided)
    probability = logistic(log_odds) * shard.has_letters
    merit = np.where(is_open, _merit(shard, log_odds), -np.inf)
    best = _best_of_each_document(shard, merit)
    score = np.r_[probability, 0][best]
    is_highlighted = np.zeros(len(shard.documents), bool)
    is_highlighted[[number for number, own in decided.items() if own.liked]] = True
    strength = evidence_in(shard, probability * is_open) / (scale.usual_evidence + 1e-12)
    if amount.words is None:
        # A document that has the aspect gives its best sentence, even one below the cut.
        cut, strictness = scale.cut(amount.recall), 2 * (1 - amount.recall)
        present = (score >= max(_CLEAR, cut)) | (strength >= _PRESENT * strictness)
        present |= score >= _PRESENT_BEST * strictness * scale.usual_best
        present &= score >= _FAINTEST * cut
        chosen = logistic(merit) >= max(cut, 1e-12)
        chosen[best[present & ~is_highlighted & (best >= 0)]] = True
        chosen &= (present | is_highlighted)[shard.document]
        chosen &= ~_beside_highlights(shard, decided) | (probability >= _OVERRULING)
    else:
        chosen = is_open & _within_budget(shard, merit, decided, amount.words)
    chosen = _with_lead_ins(shard, chosen) & is_open

    returned = reduce_groups(np.logical_or, chosen, shard.document_bounds) | is_highlighted
    score[is_highlighted] = 1
    is_sure = (score >= _SURE_SCORE) | ((strength >= _SURE) & (score >= scale.cut(BALANCED)))
    lost = shard.derived("lost", lambda: np.array([bool(d.lost) for d in shard.documents], bool))
    status = np.select([returned & is_sure, returned, ~lost], [0, 1, 2], 3)
    return Choice(decided, probability, is_open, chosen, best, score, status)


def select(
    aspect: str,
    shard: Shard,
    log_odds: Floats,
    scale: Scale,
    decisions: Sequence[Decided],
    amount: Amount,
) -> list[Finding]:
    """One finding for each of the shard's documents."""
    choice = choose(shard, log_odds, scale, decisions, amount)
    runs = _runs(shard, choice.chosen, choice.probability)
    has_text = (shard.document_words > 0).tolist()
    starts, ends = np.r_[shard.start, 0][choice.best], np.r_[shard.end, 0][choice.best]
    misses = zip(starts.tolist(), ends.tolist(), choice.score.tolist(), strict=True)
    findings = []
    for number, (document, code, miss) in enumerate(
        zip(shard.documents, choice.status.tolist(), misses, strict=True)
    ):
        ranges, status, cite = runs.get(number, []), STATUSES[code], Citer(document)
        if own := choice.decided.get(number):
            ranges = _with_highlights(document, ranges, own)
        passages = tuple(cite.passage(*at) for at in ranges)
        nearest = cite.passage(*miss) if status == "absent" and miss[1] else None
        reason = document.lost or (None if has_text[number] else "It has no text to search.")
        findings.append(
            Finding(document.id, document.title, aspect, status, passages, nearest, reason)
        )
    return findings


def _merit(shard: Shard, log_odds: Floats) -> Floats:
    """A heading says nothing without the sentence below it, and a row of marks nothing at all."""
    merit = log_odds - _LAST_RESORT * ~shard.has_letters
    below = np.r_[merit, 0][1:]
    below[np.r_[shard.words_before, 0][1:] == 0] = -_LAST_RESORT
    return np.where(shard.heading, np.minimum(merit, below) - 1e-6, merit)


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


def _beside_highlights(shard: Shard, decided: dict[int, Decided]) -> Bools:
    """The two sentences on either side of each highlight, within its document."""
    beside = np.zeros(shard.n_sentences, bool)
    for number, own in decided.items():
        first, after = shard.document_bounds[number : number + 2]
        for start, end in own.liked:
            if len(touched := shard.sentences_in(number, start, end)):
                beside[max(touched[0] - 2, first) : min(touched[-1] + 3, after)] = True
    return beside


def _best_of_each_document(shard: Shard, merit: Floats) -> Ints:
    """The first of its best open sentences, or -1."""
    top = reduce_groups(np.maximum, merit, shard.document_bounds)
    winners = np.flatnonzero((merit == top[shard.document]) & np.isfinite(merit))[::-1]
    best = np.full(len(shard.documents), -1)
    best[shard.document[winners]] = winners
    return best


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
            merged.append((first, max(last, end), max(best, score), marked and highlighted))
        else:
            merged.append((start, end, score, highlighted))
    return merged
