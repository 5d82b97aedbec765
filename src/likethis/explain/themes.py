"""An aspect's passages, grouped by what they are about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from likethis.core.findings import Finding, Passage
from likethis.explain.bags import Bags, unit_rows
from likethis.explain.clusters import Points, cluster
from likethis.explain.keywords import whole_words
from likethis.explain.wordings import group_wordings
from likethis.index.sample import Index
from likethis.text.arrays import Bools, Floats, Ints, factorize

OTHER = "other"
_MOST_THEMES = 20
_KEYWORDS, _NAMING_KEYWORDS = 6, 3
_WEAKEST_KEYWORD = 0.15  # Its merit, as a share of the best one's.
# Short passages share few words, so meaning gets a larger part there: this many words' worth.
_MEANING_WORDS, _MOST_MEANING = 2.0, 0.4
_FEWEST_SHARING = 4
_FAR = 0.1  # A passage with a lower cosine to every theme is in none.
_QUOTABLE = 6, 45  # Words.


class Member(NamedTuple):
    document: str
    passage: Passage


@dataclass(frozen=True)
class Wording:
    """Near-identical passages, with the same numbers and negations. `varies` is what differs."""

    text: str
    documents: int
    varies: Sequence[str]
    members: Sequence[Member] = field(repr=False)


@dataclass(frozen=True)
class Theme:
    """`documents` is a count. The most typical member comes first; so does the commonest wording.

    `wordings` lists only those that several documents share.
    """

    name: str
    documents: int
    keywords: Sequence[str]
    members: Sequence[Member] = field(repr=False)
    wordings: Sequence[Wording] = field(repr=False)

    @property
    def quote(self) -> Member:
        return self.members[0]


def themes_of(findings: Iterable[Finding], index: Index, most: int | None = None) -> list[Theme]:
    """Every passage of one aspect's findings is in one theme. "other", if any, comes last."""
    members = [Member(f.document, passage) for f in findings for passage in f.passages]
    if not members:
        return []
    passages = _Passages(members, index)
    label, cosine = _clusters(passages, most)
    best_first = np.argsort(-cosine[passages.wording] * passages.quotability(), kind="stable")
    label_of = label[passages.wording][best_first]
    themes, is_named = [], np.zeros(len(members), bool)
    for number in np.unique(label[label >= 0]):
        chosen, stems = best_first[label_of == number], _keywords(passages, label == number)
        # Any few passages fall into clusters. A theme needs a keyword that several really share.
        sharing = passages.bags.presence[passages.text[chosen]][:, stems].sum(axis=0).max(initial=0)
        if sharing >= _FEWEST_SHARING and (theme := passages.theme(chosen, stems)).documents > 1:
            themes.append(theme)
            is_named[chosen] = True
    if not is_named.all():
        themes.append(passages.theme(best_first[~is_named[best_first]], []))
    return sorted(themes, key=lambda t: (not t.keywords, -t.documents, t.name))


class _Passages:
    """A wording counts once in finding themes, so that boilerplate does not crowd out the rest."""

    def __init__(self, members: Sequence[Member], index: Index) -> None:
        self.members = members
        texts: dict[str, int] = {}
        # (n_members,) Its row of `bags`.
        self.text = np.array([texts.setdefault(m.passage.text, len(texts)) for m in members])
        self.bags = Bags(list(texts), index)
        leaders, self._varying = group_wordings(self.bags)
        # Each wording's row of `bags` and its first member, and each member's wording.
        self.rows, first, self.wording = np.unique(
            np.array(leaders)[self.text], return_index=True, return_inverse=True
        )
        self.presence = self.bags.presence[self.rows]
        self.having: Floats = self.presence.sum(axis=0)  # (n_stems,) How many wordings have it.
        ids = [members[number].document for number in first.tolist()]
        self._document = factorize(np.array(ids, object))[1]

    def documents_having(self, wordings: Bools) -> Floats:
        """(n_stems,) How many documents have it in the chosen wordings."""
        chosen = np.flatnonzero(wordings)
        places = self._document[chosen], chosen
        has = csr_array((np.ones(len(chosen), np.float32), places), (len(wordings),) * 2)
        return np.asarray((has @ self.presence).sign().sum(axis=0))

    def quotability(self) -> Floats:
        """(n_members,) A long passage is near its theme's centre only because it has more words."""
        words = self.bags.shard.document_words[self.text]
        longest = np.clip(np.quantile(words, 0.4), *_QUOTABLE)
        fit = np.minimum(1, np.minimum(words / _QUOTABLE[0], longest / np.maximum(words, 1)))
        return np.asarray(fit * np.sqrt([member.passage.score for member in self.members]))

    def theme(self, chosen: Ints, stems: list[int]) -> Theme:
        own = [self.members[number] for number in chosen.tolist()]
        spelt = [self.bags.terms.spelling[stem] for stem in stems]
        keywords = whole_words(spelt, (member.passage.text for member in own))
        name = ", ".join(keywords[:_NAMING_KEYWORDS]) or OTHER
        return Theme(name, _documents(own), keywords, own, self._shared_wordings(np.sort(chosen)))

    def _shared_wordings(self, chosen: Ints) -> list[Wording]:
        repeated = chosen[np.bincount(self.wording[chosen])[self.wording[chosen]] > 1]
        rows = self.rows[self.wording[repeated]]
        alike: defaultdict[int, list[Member]] = defaultdict(list)
        for number, row in zip(repeated.tolist(), rows.tolist(), strict=True):
            alike[row].append(self.members[number])
        wordings = [
            Wording(group[0].passage.text, documents, self._varying.get(row, []), group)
            for row, group in alike.items()
            if (documents := _documents(group)) > 1
        ]
        return sorted(wordings, key=lambda wording: -wording.documents)


def _clusters(passages: _Passages, most: int | None) -> tuple[Ints, Floats]:
    """Each wording's cluster, or -1, and its cosine to the nearest centre."""
    size = len(passages.rows)
    count = most or int(np.clip(round(np.sqrt(size / 2)), 1, _MOST_THEMES))
    points = _points(passages.bags, passages.rows, passages.having)
    label, cosine = cluster(points, min(count, size))
    return np.where(cosine < _FAR, -1, label), cosine


def _points(bags: Bags, rows: Ints, having: Floats) -> Points:
    # A word of one passage joins it to no other by its spelling, though it may by its meaning.
    weights = np.log1p(len(rows) / (having + 1)) * bags.terms.is_subject
    shared = np.flatnonzero((having > 1) & bags.terms.is_subject)
    wording = bags.wording(weights * (having > 1))[rows][:, shared]
    meaning = bags.meaning(weights)[rows]
    if not meaning.shape[1]:
        return Points(wording, meaning)
    # What all passages have in common is the aspect itself, and tells no theme from another.
    centred = unit_rows(meaning - meaning.mean(axis=0)) * meaning.any(axis=1, keepdims=True)
    share = min(_MOST_MEANING, _MEANING_WORDS * len(rows) / max(wording.nnz, 1))
    return Points(wording * (1 - share) ** 0.5, centred * share**0.5)


def _keywords(passages: _Passages, in_theme: Bools) -> list[int]:
    """Stems that many of the theme's wordings have, and few of the others."""
    terms, everywhere = passages.bags.terms, passages.having
    having, documents = passages.presence[in_theme].sum(axis=0), passages.documents_having(in_theme)
    expected = (everywhere - having) * in_theme.sum() / max((~in_theme).sum(), 1)
    # Documents count too, or a theme would be named after the parties to one long contract.
    merit = (having - expected) * np.sqrt(documents / np.maximum(everywhere, 1))
    merit *= terms.is_subject & (documents >= min(2, documents.max(initial=0)))
    best = np.lexsort((-terms.rarity, -merit))[:_KEYWORDS]
    floor = _WEAKEST_KEYWORD * merit.max(initial=0)
    return [stem for stem in best.tolist() if merit[stem] > floor]


def _documents(members: Iterable[Member]) -> int:
    return len({member.document for member in members})
