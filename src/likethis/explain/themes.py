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
from likethis.text.arrays import Floats, Ints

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
    bags = Bags([member.passage.text for member in members], index)
    leaders, varying = group_wordings(bags)
    # A wording counts once, so that boilerplate does not crowd out the rest.
    distinct, wording = np.unique(leaders, return_inverse=True)
    presence = bags.presence[distinct]
    having = presence.sum(axis=0)
    count = most or int(np.clip(round(np.sqrt(len(distinct) / 2)), 1, _MOST_THEMES))
    labels, cosine = cluster(_points(bags, distinct, having), min(count, len(distinct)))
    labels = np.where(cosine < _FAR, -1, labels)

    words = bags.shard.document_words
    # A long passage is near its theme's centre only because it has more words.
    longest = np.clip(np.quantile(words, 0.4), *_QUOTABLE)
    quotable = np.minimum(1, np.minimum(words / _QUOTABLE[0], longest / np.maximum(words, 1)))
    merit = cosine[wording] * quotable * np.sqrt([member.passage.score for member in members])
    rows: defaultdict[int, list[int]] = defaultdict(list)
    label_of = labels[wording].tolist()
    for row in np.argsort(-merit, kind="stable").tolist():
        rows[label_of[row]].append(row)
    keywords = {label: _keywords(bags, presence[labels == label], having) for label in rows}
    for label in [label for label in rows if label >= 0]:
        # Any few passages fall into clusters. A theme needs a keyword that several really share.
        sharing = bags.presence[rows[label]][:, keywords[label]].sum(axis=0).max(initial=0)
        if sharing < _FEWEST_SHARING or _documents(members[row] for row in rows[label]) < 2:
            rows[-1] += rows.pop(label)

    def theme(label: int) -> Theme:
        own = [members[row] for row in rows[label]]
        alike: defaultdict[int, list[Member]] = defaultdict(list)
        for row in sorted(rows[label]):
            alike[leaders[row]].append(members[row])
        wordings = [
            Wording(group[0].passage.text, documents, varying.get(leader, []), group)
            for leader, group in alike.items()
            if len(group) > 1 and (documents := _documents(group)) > 1
        ]
        wordings.sort(key=lambda wording: -wording.documents)
        about = [bags.terms.spelling[stem] for stem in keywords[label]] if label >= 0 else []
        about = whole_words(about, [member.passage.text for member in own])
        name = ", ".join(about[:_NAMING_KEYWORDS]) or OTHER
        return Theme(name, _documents(own), about, own, wordings)

    return sorted(map(theme, rows), key=lambda t: (not t.keywords, -t.documents, t.name))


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


def _keywords(bags: Bags, presence: csr_array, everywhere: Floats) -> list[int]:
    """Stems that many of the theme's passages have, and few of the others."""
    having = presence.sum(axis=0)
    is_fit = bags.terms.is_subject & (having >= min(2, presence.shape[0]))
    merit = having * np.sqrt(having / np.maximum(everywhere, 1)) * is_fit
    best = np.lexsort((-bags.terms.rarity, -merit))[:_KEYWORDS]
    floor = _WEAKEST_KEYWORD * merit.max(initial=0)
    return [stem for stem in best.tolist() if merit[stem] > floor]


def _documents(members: Iterable[Member]) -> int:
    return len({member.document for member in members})
