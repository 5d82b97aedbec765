"""Simulate a person who answers the queue, or as many questions about random suggestions.

    python benchmarks/review_queue.py FOLDER [CORPUS...]

FOLDER holds corpora/NAME.jsonl.gz, labelled, and tasks.jsonl, whose lines have a corpus, an aspect,
a draw, words and examples. Half of the documents that gave no example are never asked about, and
the figures of docs/accuracy.md are measured on those. The answer is yes if at least half of the
passage's words are labelled.
"""

import argparse
import json
import random
import re
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from likethis import Collection, Document
from likethis.api.workspace import Workspace

ANSWERS = 30


@cache
def word_starts(text):
    return np.array([word.start() for word in re.finditer(r"\S+", text)], int)


def covered(document, ranges):
    starts = word_starts(document.text)
    words = np.zeros(len(starts), bool)
    for own in ranges:
        words[slice(*np.searchsorted(starts, (own.start, own.end)))] = True
    return words


class Simulation:
    def __init__(self, workspace, labelled, task, batch):
        self.workspace, self.labelled, self.task = workspace, labelled, task
        self.aspect, self.batch = task["aspect"], batch
        self.chance = random.Random(f"{self.aspect} {task['draw']}")
        self.truth = {
            d.id: covered(d, [span for span in d.spans if span.aspect == self.aspect])
            for d in labelled
        }
        shown = {example["document"] for example in task["examples"]}
        others = [id_ for id_ in self.truth if id_ not in shown]
        self.chance.shuffle(others)
        self.untouched = set(sorted(others, key=lambda id_: not self.truth[id_].any())[::2])

    def run(self, *askers):
        """The figures from the examples alone, then after each asker's questions."""
        examples = [
            self.workspace.highlight(**e, aspect=self.aspect) for e in self.task["examples"]
        ]
        scores = [self.score()]
        for ask in askers:
            answers = [
                self.answer(*asked) for _ in range(ANSWERS // self.batch) for asked in ask(self)
            ]
            scores.append(self.score())
            self.take_back(answers)
        self.take_back(examples)
        return scores

    def take_back(self, actions):
        for action in actions:
            self.workspace.undo(action)

    def answer(self, id_, passage):
        is_right = self.truth[id_][covered(self.labelled[id_], [passage])].sum()
        is_right = 2 * is_right >= len(passage.text.split())
        decide = self.workspace.accept if is_right else self.workspace.reject
        return decide(id_, passage.start, passage.end, self.aspect)

    def score(self):
        """Word F1 at the budget, and without one."""
        right, got, wanted = self.count_words(self.task["words"])
        budget = np.mean(2 * right[wanted > 0] / (got + wanted)[wanted > 0])
        right, got, wanted = self.count_words(None)
        return budget, 2 * right.sum() / (got + wanted).sum()

    def count_words(self, budget):
        counts = []
        for finding in self.workspace.extract(words=budget):
            if finding.document in self.untouched:
                truth = self.truth[finding.document]
                got = covered(self.labelled[finding.document], finding.passages)
                counts.append([(got & truth).sum(), got.sum(), truth.sum()])
        return np.transpose(counts)


def from_the_queue(simulation):
    return simulation.workspace.questions(
        simulation.aspect, simulation.batch, avoid=simulation.untouched
    )


def at_random(simulation):
    """Any suggestion; if none is left, any document's nearest miss."""
    suggestions = simulation.workspace.outlook().suggestions[simulation.aspect]
    documents = suggestions.places.documents
    numbers = [n for n, document in enumerate(documents) if document.id not in simulation.untouched]
    passages = suggestions.undecided(numbers)
    if not any(passages):
        passages = [filter(None, [finding.nearest]) for finding in suggestions.findings(numbers)]
    offered = [(documents[n].id, p) for n, own in zip(numbers, passages, strict=True) for p in own]
    offered = [(id_, p) for id_, p in offered if any(map(str.isalnum, p.text))]
    return simulation.chance.sample(offered, min(simulation.batch, len(offered)))


def simulate(corpus, tasks, askers, batch):
    labelled = Collection.read(corpus)
    with (
        tempfile.TemporaryDirectory() as folder,
        Workspace(Path(folder, "simulated.likethis"), create=True) as workspace,
    ):
        workspace.add(Document(document.id, document.text) for document in labelled)
        return np.array(
            [Simulation(workspace, labelled, task, batch).run(*askers) for task in tasks]
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("corpora", nargs="*", metavar="CORPUS")
    parser.add_argument("--draws", type=int, default=3, help="how many draws of examples")
    parser.add_argument(
        "--batch", type=int, default=1, choices=(1, 2, 3, 5, 6), help="questions asked at a time"
    )
    options = parser.parse_args()
    tasks = defaultdict(list)
    for task in map(json.loads, (options.folder / "tasks.jsonl").read_text("utf-8").splitlines()):
        if task["draw"] < options.draws and task["corpus"] in (options.corpora or [task["corpus"]]):
            tasks[task["corpus"]].append(task)

    def show(name, count, before, queue, chance):
        figures = zip(before, queue - before, chance - before, strict=True)
        cells = " | ".join("{:.3f} | {:+.3f} | {:+.3f}".format(*own) for own in figures)
        print(f"| {name} | {count} | {cells} |", flush=True)

    print("| corpus | tasks | budget | queue | random | free | queue | random |")
    print("|---|" + "--:|" * 7)
    means = []
    for name, own in sorted(tasks.items()):
        corpus = options.folder / "corpora" / f"{name}.jsonl.gz"
        means.append(simulate(corpus, own, [from_the_queue, at_random], options.batch).mean(axis=0))
        show(name, len(own), *means[-1])
    show("mean", sum(map(len, tasks.values())), *np.mean(means, axis=0))


if __name__ == "__main__":
    main()
