"""Measure the default method on a folder of labelled corpora (JSON Lines, perhaps gzipped).

    python benchmarks/accuracy.py FOLDER [--tables peers curve parts teaching trust]

Each corpus gives a few aspects, and each aspect a few draws of examples. Documents that teach
anything are not scored. Figures are means over tasks, and then over corpora.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from likethis import Collection, Model, Span
from likethis.evaluation import measures
from likethis.evaluation.labels import Labels, Layout, labels_of, spans_by_aspect
from likethis.evaluation.results import markdown
from likethis.evaluation.splits import Split, donors, drawn
from likethis.methods.default import ranker, tone
from likethis.methods.default.blend import Blend, read_blend, shipped_blend
from likethis.text.arrays import logistic

PEERS = ("default", "lead", "bm25", "embedding", "semantic-graph", "hybrid-topic")
FIGURES = {"word_f1": "budget", "free_f1": "free", "presence": "presence"}
EXAMPLES = 7
CURVE = (1, 3, 7, 20)
PARTS = {
    "the wider circle of finds": ("wider", "found place"),
    "neighbours and paragraphs": ("just", "before", "after", "paragraph", "surroundings"),
    "headings and sections": ("heading", "section"),
    "place": ("place", "found place"),
    "standing within the document": ("document", "gap to best", "share of document"),
}
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


@dataclass(frozen=True, eq=False)
class Task:
    corpus: str
    collection: Collection
    labels: Labels
    siblings: list[Labels]  # All the aspects that are measured in this corpus.
    draw: int

    def split(self, count: int = EXAMPLES, held_out: int = EXAMPLES) -> Split:
        return drawn(self.labels, count, held_out, self.draw, seed=0)

    def learn(self, like: list[Span], **options: object) -> Model:
        return self.collection.learn({self.labels.aspect: like}, **options)

    def figures(self, model: Model, scored: np.ndarray) -> dict[str, float]:
        def returned(words: int | None) -> np.ndarray:
            findings = model.extract(self.collection, words=words)
            own = (f for f in findings if f.aspect == self.labels.aspect)
            return self.labels.layout.covered(
                Span(f.document, p.start, p.end) for f in own for p in f.passages
            )

        tallies = measures.at_budget(self.labels, returned(self.labels.mean_length))
        tallies |= measures.without_budget(self.labels, returned(None))
        defined = {n: measures.over_draws([tallies[n] * scored]) for n in FIGURES if n in tallies}
        return {name: figure.estimate().mean for name, figure in defined.items() if figure}


Trial = Callable[[Task], dict[str, float]]


def tasks_in(folder: Path, most_words: int, aspects: int, draws: int) -> Iterator[Task]:
    for path in sorted(folder.glob("*.jsonl*")):
        documents = list(Collection.read(path))
        documents = [documents[n] for n in np.random.default_rng(0).permutation(len(documents))]
        words = np.cumsum([len(document.text.split()) for document in documents])
        collection = Collection(documents[: np.searchsorted(words, most_words) + 1])
        layout = Layout(collection.index.shard)
        every = [labels_of(*own, layout) for own in sorted(spans_by_aspect(collection).items())]
        usable = [labels for labels in every if len(donors(labels)) >= 2 * EXAMPLES]
        chosen = [usable[n] for n in np.random.default_rng(0).permutation(len(usable))[:aspects]]
        for labels in chosen:
            for draw in range(draws):
                yield Task(path.name.partition(".")[0], collection, labels, chosen, draw)


def by_corpus(tasks: list[Task], trial: Trial) -> dict[str, dict[str, float]]:
    """For each figure, each corpus's mean and the mean of those."""
    found = defaultdict(lambda: defaultdict(list))
    for task in tasks:
        for name, value in trial(task).items():
            found[name][task.corpus].append(value)
    means = {name: {c: np.mean(v) for c, v in own.items()} for name, own in found.items()}
    return {name: own | {"mean": np.mean(list(own.values()))} for name, own in means.items()}


def line(label: str, tasks: list[Task], trial: Trial) -> list[str]:
    means = by_corpus(tasks, trial)
    return [label, *(f"{means[name]['mean']:.3f}" if name in means else "" for name in FIGURES)]


def plain(task: Task, count: int = EXAMPLES, held_out: int = EXAMPLES, **options: object) -> dict:
    split = task.split(count, held_out)
    return task.figures(task.learn(split.like, **options), split.scored)


def peers(tasks: list[Task]) -> Iterator[list[list[str]]]:
    results = [by_corpus(tasks, partial(plain, method=method)) for method in PEERS]
    for name, title in FIGURES.items():
        rows = [[c, *(f"{r[name][c]:.3f}" for r in results)] for c in results[0].get(name, ())]
        yield [[title, *PEERS], *rows]


def curve(tasks: list[Task]) -> Iterator[list[list[str]]]:
    rich = [task for task in tasks if len(donors(task.labels)) >= CURVE[-1] + 10]
    rows = [line(str(n), rich, partial(plain, count=n, held_out=CURVE[-1])) for n in CURVE]
    yield [["examples", *FIGURES.values()], *rows]


def using(blend: Blend) -> AbstractContextManager:
    return patch.object(ranker, "shipped_blend", lambda: blend)


def parts(tasks: list[Task]) -> Iterator[list[list[str]]]:
    """Each part is switched off in turn; the other weights are not fitted again."""
    blend = ranker.shipped_blend()
    changes = {"nothing": nullcontext()}
    for part, names in PARTS.items():
        kept = [not signal.startswith(names) for signal in blend.signals]
        changes[part] = using(replace(blend, weights=blend.weights * kept))
    is_usual = np.arange(len(blend.weights))[:, None] == 0
    changes["weights that adapt"] = using(replace(blend, weights=blend.weights * is_usual))
    usual_share = np.exp(blend.log_share[0])
    changes["the estimate of how much"] = patch.object(Blend, "share", lambda *_: usual_share)
    changes["tone"] = patch.object(ranker, "tone_of", lambda *_: tone.Tone(0, 0))
    rows = []
    for part, change in changes.items():
        with change:
            rows.append(line(part, tasks, plain))
    rows.append(line("the surest finds", tasks, partial(plain, settings={"rounds": 0})))
    bare = {task.collection: Collection(task.collection, encoder="none") for task in tasks}
    rows.append(
        line("word vectors", [replace(t, collection=bare[t.collection]) for t in tasks], plain)
    )
    yield [["without", *FIGURES.values()], *rows]


def with_counter_examples(task: Task) -> dict[str, float]:
    """The best wrong sentence of each example's document."""
    split, labels = task.split(), task.labels
    shard = labels.layout.shard
    (log_odds,) = task.learn(split.like).learned.log_odds(shard)
    is_wrong = (labels.layout.by_sentence(labels.tokens) == 0) & shard.has_letters
    unlike = []
    for example in split.like:
        own = np.flatnonzero(is_wrong & (shard.document == labels.layout.number[example.document]))
        for worst in own[np.argsort(-log_odds[own])[:1]]:
            unlike.append(Span(example.document, int(shard.start[worst]), int(shard.end[worst])))
    return task.figures(task.learn(split.like, unlike=unlike), split.scored)


def with_complete_documents(task: Task) -> dict[str, float]:
    split, labels = task.split(), task.labels
    ids = [example.document for example in split.like]
    like = [span for id_ in ids for span in labels.spans[labels.layout.number[id_]]]
    return task.figures(task.learn(like, complete=ids), split.scored)


def with_other_aspects(task: Task) -> dict[str, float]:
    like = {own.aspect: replace(task, labels=own).split().like for own in task.siblings}
    key = task.corpus, task.draw
    if key not in _together:
        _together[key] = task.collection.learn(like)
    return task.figures(_together[key], task.split().scored)


_together: dict[tuple[str, int], Model] = {}


def teaching(tasks: list[Task]) -> Iterator[list[list[str]]]:
    trials = {
        "seven examples": plain,
        "and seven counter-examples": with_counter_examples,
        "their documents labelled in full": with_complete_documents,
        "and the other aspects in the same run": with_other_aspects,
    }
    yield [["taught with", *FIGURES.values()], *(line(n, tasks, t) for n, t in trials.items())]


def trust(tasks: list[Task]) -> Iterator[list[list[str]]]:
    """Pooled over the tasks. A finding is right if it has labelled words, or rightly has none."""
    sentences, labelled = np.zeros((2, len(BANDS) - 1))
    findings, right = Counter(), Counter()
    for task in tasks:
        split, labels = task.split(), task.labels
        layout, shard, model = labels.layout, labels.layout.shard, task.learn(split.like)
        probability = logistic(model.learned.log_odds(shard)[0])[split.scored[shard.document]]
        truth = 2 * layout.words_by_sentence(labels.tokens) > shard.words
        sentences += np.histogram(probability, BANDS)[0]
        labelled += np.histogram(probability[truth[split.scored[shard.document]]], BANDS)[0]
        found = model.extract(task.collection)
        spans = (Span(f.document, p.start, p.end) for f in found for p in f.passages)
        hits = layout.words(layout.covered(spans) & labels.tokens)
        for number in np.flatnonzero(split.scored):
            status = found[number].status
            findings[status] += 1
            right[status] += labels.words[number] == 0 if status == "absent" else hits[number] > 0
    bands = zip(BANDS, BANDS[1:], sentences, labelled / sentences, strict=False)
    rows = [[f"{low} to {high}", f"{n:,.0f}", f"{share:.0%}"] for low, high, n, share in bands]
    yield [["score", "sentences", "labelled"], *rows]
    rows = [
        [
            status,
            f"{findings[status] / findings.total():.0%}",
            f"{right[status] / findings[status]:.0%}",
        ]
        for status in ("found", "unsure", "absent")
    ]
    yield [["status", "of the findings", "right"], *rows]


def main() -> None:
    tables = {table.__name__: table for table in (peers, curve, parts, teaching, trust)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tables", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--most-words", type=int, default=300_000, help="of each corpus")
    parser.add_argument("--aspects", type=int, default=6)
    parser.add_argument("--draws", type=int, default=2)
    parser.add_argument("--blend", type=Path, help="another blend, written by fit_blend.py")
    options = parser.parse_args()
    tasks = list(tasks_in(options.folder, options.most_words, options.aspects, options.draws))
    print(f"{len(tasks)} tasks\n")
    with using(read_blend(options.blend.read_text()) if options.blend else shipped_blend()):
        for name in options.tables:
            for table in tables[name](tasks):
                print(markdown(table), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
