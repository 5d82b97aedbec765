"""Learn from some documents' labels, extract from the others, and measure."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from likethis.api.collection import Collection
from likethis.core.documents import Span
from likethis.core.errors import Error, unknown_choice
from likethis.core.progress import track
from likethis.evaluation import measures
from likethis.evaluation.labels import Labels, Layout, labels_of, spans_by_aspect
from likethis.evaluation.measures import Figure, Tallies
from likethis.evaluation.plan import USUAL_METHODS, Contender, Plan, plan_of, several
from likethis.evaluation.results import Evaluation, Row
from likethis.evaluation.splits import Split, donors, drawn, folded
from likethis.index.building import concatenate
from likethis.selection.select import Amount, select
from likethis.text.arrays import Bools

_USUAL_EXAMPLES = 7

log = logging.getLogger(__name__)


def evaluate(
    collection: Collection,
    methods: str | Iterable[str] = USUAL_METHODS,
    *,
    aspects: str | Iterable[str] = (),
    examples: int | Iterable[int] | None = None,
    draws: int | None = None,
    folds: int | None = None,
    words: int | Iterable[int] | None = None,
    settings: Mapping[str, object] | None = None,
    seed: int = 0,
) -> Evaluation:
    """Score methods against the spans of a collection's documents.

    Methods learn from `examples` short passages (7, or half of an aspect's documents if that is
    fewer) in each of `draws` (5), or with `folds`, from all labels of the other folds. `words` is
    the budget; by default, each aspect's mean length. Several values of `examples`, of `words` or
    of one of the `settings` make a sweep. A method may carry settings: "lda topics=16".
    """
    plan = plan_of(methods, settings or {}, examples, words, draws, folds, seed)
    labelled = _labelled(collection, several(aspects), plan)
    rows: list[Row] = []
    for contender, count in track(list(product(plan.contenders, plan.examples)), "Evaluating"):
        by_aspect = [
            _figures(collection, labels, contender, count, plan)
            for labels in track(labelled, "Aspects")
        ]
        by_budget = zip(*by_aspect, strict=True)
        for budget, figures in zip(plan.words, by_budget, strict=True):
            row = Row(contender.label, contender.swept, None, count, budget, {})
            rows += _rows(row, labelled, figures, plan)
    draws = None if plan.folds else plan.draws
    return Evaluation(rows, len(collection), draws, plan.folds, plan.seed, collection.files)


def _labelled(collection: Collection, aspects: list[str], plan: Plan) -> list[Labels]:
    """The aspects that have enough documents both to learn from and to score."""
    spans = spans_by_aspect(collection)
    if not spans:
        raise Error(
            "No document has labels.",
            hint='Give highlighted files, or JSON Lines with "spans": '
            '[{"aspect": "problem", "start": 10, "end": 94}].',
        )
    for aspect in aspects:
        if aspect not in spans:
            raise unknown_choice("aspect", aspect, spans)
    layout = Layout(concatenate(list(collection.shards)))
    needed = plan.folds or (plan.examples[-1] or 1) + 1
    every = [labels_of(aspect, spans[aspect], layout) for aspect in aspects or spans]
    scarce = {own.aspect: n for own in every if (n := len(donors(own))) < needed}
    if scarce:
        listed = ", ".join(f"{aspect!r} is in {count}" for aspect, count in scarce.items())
        cause = f"An aspect must be labelled in {needed} different documents, and {listed}."
        if aspects or len(scarce) == len(every):
            raise Error(cause, hint="Label more documents, or ask for fewer examples or folds.")
        log.warning("%s Such aspects are left out.", cause)
    return [labels for labels in every if labels.aspect not in scarce]


def _example_count(labels: Labels, asked: int | None) -> int:
    return asked or min(_USUAL_EXAMPLES, len(donors(labels)) // 2)


def _figures(
    collection: Collection, labels: Labels, contender: Contender, count: int | None, plan: Plan
) -> list[dict[str, Figure]]:
    """For each budget, the measures that are defined."""
    if plan.folds:
        draws = [folded(labels, plan.folds, plan.seed)]
    else:
        size, largest = _example_count(labels, count), _example_count(labels, plan.examples[-1])
        draws = [[drawn(labels, size, largest, draw, plan.seed)] for draw in range(plan.draws)]
    budgets = [words or labels.mean_length for words in plan.words]
    tallied = [_tallies(collection, labels, contender, splits, budgets) for splits in draws]
    return [
        {
            name: figure
            for name in by_draw[0]
            if (figure := measures.over_draws([tallies[name] for tallies in by_draw]))
        }
        for by_draw in zip(*tallied, strict=True)
    ]


def _tallies(
    collection: Collection,
    labels: Labels,
    contender: Contender,
    splits: Sequence[Split],
    budgets: Sequence[int],
) -> list[Tallies]:
    """For each budget. Every scored document counts under the one split that scores it."""
    layout, shard = labels.layout, labels.layout.shard
    scores = np.zeros(shard.n_sentences)
    passages: defaultdict[int | None, list[Span]] = defaultdict(list)
    for split in splits:
        learned = collection.learn(
            split.like, complete=split.complete, method=contender.name, settings=contender.settings
        ).learned
        (aspect,), (log_odds,) = learned.aspects, learned.log_odds(shard)
        np.copyto(scores, log_odds, where=split.scored[shard.document])
        for words in (None, *budgets):
            findings = select(aspect.name, shard, log_odds, aspect.scale, (), Amount(words))
            passages[words] += [
                Span(findings[number].document, passage.start, passage.end)
                for number in np.flatnonzero(split.scored).tolist()
                for passage in findings[number].passages
            ]

    scored: Bools = np.any([split.scored for split in splits], axis=0)
    common = measures.of_ranking(labels, scores)
    common |= measures.without_budget(labels, layout.covered(passages[None]))
    every = (measures.at_budget(labels, layout.covered(passages[n])) | common for n in budgets)
    return [{name: tally * scored for name, tally in tallies.items()} for tallies in every]


def _rows(
    mean: Row, labelled: Sequence[Labels], figures: Sequence[dict[str, Figure]], plan: Plan
) -> Iterator[Row]:
    for labels, own in zip(labelled, figures, strict=True):
        yield replace(
            mean,
            aspect=labels.aspect,
            examples=None if plan.folds else _example_count(labels, mean.examples),
            words=mean.words or labels.mean_length,
            scores={name: own[name].estimate() for name in measures.MEASURES if name in own},
        )
    defined = {name: [own[name] for own in figures if name in own] for name in measures.MEASURES}
    scores = {name: measures.over_aspects(own).estimate() for name, own in defined.items() if own}
    yield replace(mean, scores=scores)
