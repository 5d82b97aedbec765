"""Rerun the experiments of both papers on a labelled corpus, and print them as Markdown.

python benchmarks/papers.py CORPUS --motivation ASPECT --solution ASPECT --plots FOLDER
"""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from likethis import Block, Collection, evaluate
from likethis.evaluation.measures import MEASURES
from likethis.evaluation.results import markdown

MOTIVATION_WORDS, SOLUTION_WORDS = 250, 800
MOTIVATION_LENGTHS, SOLUTION_LENGTHS = [100, 150, 200, 250, 300], [200, 400, 600, 800, 1000]
EXAMPLES, USUAL_EXAMPLES = [5, 7, 9, 12, 15], 7
TOPICS, BETAS = [2, 4, 6, 8, 10, 12, 14, 16], [0, 0.2, 0.4, 0.6, 0.8, 1]
SHOWN = ["rouge_recall", "rouge_precision", "rouge_f", "word_f1"]

GRAPHS = ["semantic-graph variant=printed", "semantic-graph"]
HYBRIDS = ["hybrid-topic variant=printed", "hybrid-topic"]
PLAIN_TOPICS = ["lda variant=printed", "plsa variant=printed"]
MAIN_TOPICS = [f"{method} ranking=main" for method in (*HYBRIDS, *PLAIN_TOPICS)]
FLOORS = ["lead", "random"]

DEPENDENT_CLAIM = re.compile(r"(?im)^(\d+\s*\.\s*)?(the|an?) .{0,200}\b(of|to|in) claims? \d")
FIRST_CLAIM = re.compile(r"(?m)^1\s*\.\s")
LONGEST_CLAIM = 8000


def without_claims(document):
    """Skip from claim 1 on: the last "1." before a dependent claim, or else that claim."""
    text = document.text
    if not (dependent := DEPENDENT_CLAIM.search(text, len(text) // 3)):
        return document
    start = dependent.start()
    firsts = [match.start() for match in FIRST_CLAIM.finditer(text, start - LONGEST_CLAIM, start)]
    skipped = Block("skipped", firsts[-1] if firsts else start, len(text))
    return replace(document, blocks=[*document.blocks, skipped])


def figures(row):
    word_f1 = row.scores["word_f1"]
    rouge = [f"{row.scores[name].mean:.3f}" for name in SHOWN[:-1]]
    return [*rouge, f"{word_f1.mean:.3f} ({word_f1.low:.2f}-{word_f1.high:.2f})"]


def show(title, lines):
    print(f"\n**{title}**\n\n{markdown(lines)}", flush=True)


def show_methods(title, rows):
    header = ["method", *(MEASURES[name] for name in SHOWN)]
    show(title, [header, *([row.label, *figures(row)] for row in rows)])


def show_variants(title, rows, methods, heading, key):
    """A line for each value of `key`, with the printed and the working variant side by side."""
    printed, working = ([row for row in rows if row.method == method] for method in methods)
    header = [heading, "printed: ROUGE-1 R", "P", "F", "word F1"]
    header += ["working: ROUGE-1 R", "P", "F", "word F1"]
    lines = [[key(a), *figures(a), *figures(b)] for a, b in zip(printed, working, strict=True)]
    show(title, [header, *lines])


class Scenario:
    """One aspect at one budget."""

    def __init__(self, collection, aspect, words, options):
        self.collection, self.aspect, self.words, self.options = collection, aspect, words, options

    def run(self, methods, **more):
        design = (
            {} if "folds" in more else {"examples": USUAL_EXAMPLES, "draws": self.options.draws}
        )
        given = {"aspects": self.aspect, "words": self.words} | design | more
        return evaluate(self.collection, methods, **given)

    def plot(self, title, name, evaluation, methods=None):
        rows = [row for row in evaluation.rows if methods is None or row.method in methods]
        path = self.options.plots / f"papers-{self.aspect}-{name}.png"
        replace(evaluation, rows=rows).save(path, SHOWN)
        print(f"\n**{title}**\n\n![{title}]({path.parent.name}/{path.name})", flush=True)

    def at_budget(self, evaluation):
        return [row for row in evaluation.means if row.words == self.words]

    def sweeps(self):
        """The 2018 grid, along each of its axes through the defaults."""
        searched = [*HYBRIDS, *PLAIN_TOPICS, MAIN_TOPICS[0], *MAIN_TOPICS[2:]]
        hybrids = [method for method in searched if method.startswith("hybrid")]
        sweeps = {
            "examples": self.run([*HYBRIDS, *PLAIN_TOPICS, "bm25", "tfidf"], examples=EXAMPLES),
            "topics": self.run(searched, settings={"topics": TOPICS}),
            "beta": self.run(hybrids, settings={"beta": BETAS}),
        }
        if self.options.full_grid:
            grid = {"topics": TOPICS, "beta": BETAS}
            sweeps["all"] = self.run(searched, examples=EXAMPLES, settings=grid)
        return sweeps

    def show_best(self, title, lengths, sweeps):
        """Each method at its defaults, then at its best point by ROUGE-1 F, as the paper has it."""
        tried = [row for sweep in sweeps.values() for row in sweep.means]
        lines = [
            ["method", *(MEASURES[name] for name in SHOWN), "best ROUGE-1 F", "its word F1", "at"]
        ]
        for row in self.at_budget(lengths):
            own = [other for other in tried if other.method == row.method]
            best = max([row, *own], key=lambda other: other.scores["rouge_f"].mean)
            where = f"examples={best.examples}{best.label.removeprefix(best.method)}"
            found = [f"{best.scores[name].mean:.3f}" for name in ("rouge_f", "word_f1")]
            lines.append([row.method, *figures(row), *([*found, where] if own else [""] * 3)])
        show(title, lines)

    def show_terms(self, title):
        spans = [
            next(span for span in document.spans if span.aspect == self.aspect)
            for document in self.collection
            if any(span.aspect == self.aspect for span in document.spans)
        ][:USUAL_EXAMPLES]
        lines = [["variant", "model", "25 top terms"]]
        for variant, order in (("printed", "probability"), ("working", "contrast")):
            model = self.collection.learn(
                spans, method="hybrid-topic", settings={"variant": variant}
            )
            chosen = [topic for topic in model.topics(25, order)[self.aspect] if topic.chosen]
            lines += [[variant, topic.model, ", ".join(topic.terms)] for topic in chosen]
        show(title, lines)
        if self.options.quotes:
            for finding in model.extract(self.collection, words=40)[-3:]:
                print(f"\n> {finding.document}: {' '.join(finding.passages[0].text.split())}")

    def topic_lengths(self, lengths):
        methods = [*HYBRIDS, *PLAIN_TOPICS, *MAIN_TOPICS, "plsa", "bm25", "tfidf", *FLOORS]
        return self.run(methods, words=lengths)


def semantic_graph_paper(scenario):
    methods = [*GRAPHS, "passage-hmm", "cosine-graph", *FLOORS]
    lengths = scenario.run(methods, folds=5, words=MOTIVATION_LENGTHS)
    show_methods("2011, Table 2: methods", scenario.at_budget(lengths))
    links = scenario.run(GRAPHS, folds=5, settings={"links": ["R1", "R2", "R3", "R4"]})
    show_variants(
        "2011, Table 3: links", links.means, GRAPHS, "links", lambda r: r.settings["links"]
    )
    emissions = [
        row
        for outputs, transitional in (("O1", ["T1", "T2", "T3"]), ("O2", "T4"))
        for row in scenario.run(
            GRAPHS,
            folds=5,
            settings={"outputs": outputs, "transitional": transitional, "links": "R4"},
        ).means
    ]
    show_variants(
        "2011, Table 4: emissions, with R4",
        emissions,
        GRAPHS,
        "emissions",
        lambda row: "{outputs}+{transitional}".format(**row.settings),
    )
    scenario.plot("2011, Figures 5 and 6: the budget", "graph-words", lengths)


def hybrid_topic_paper(motivation, solution):
    plotted = [*HYBRIDS, *PLAIN_TOPICS, MAIN_TOPICS[0], "bm25", *FLOORS]
    lengths, sweeps = motivation.topic_lengths(MOTIVATION_LENGTHS), motivation.sweeps()
    motivation.show_best("2018, Table 1: motivation", lengths, sweeps)
    motivation.show_terms("2018, Table 2: terms of motivation")
    motivation.plot("2018, Figures 5 and 6: the budget", "topic-words", lengths, plotted)
    motivation.plot("2018, Figure 7: examples", "topic-examples", sweeps["examples"])
    for table, key in ((3, "beta"), (4, "topics")):
        title, rows = f"2018, Table {table}: {key}", sweeps[key].means
        show_variants(title, rows, HYBRIDS, key, lambda row, key=key: f"{row.settings[key]:g}")

    lengths = solution.topic_lengths(SOLUTION_LENGTHS)
    solution.show_best("2018, Table 5: solution and reason", lengths, solution.sweeps())
    solution.show_terms("2018, Table 6: terms of solution and reason")
    solution.plot("2018, Figures 8 and 9: the budget", "topic-words", lengths, plotted)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--motivation", default="problem", metavar="ASPECT")
    parser.add_argument("--solution", default="solution", metavar="ASPECT")
    parser.add_argument("--plots", type=Path, default=Path("plots"), metavar="FOLDER")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--full-grid", action="store_true", help="all 240 points; 12 times as slow")
    parser.add_argument("--quotes", action="store_true", help="show passages under Tables 2 and 6")
    options = parser.parse_args()
    options.plots.mkdir(parents=True, exist_ok=True)

    whole = Collection.read(options.corpus, encoder="none")
    descriptions = Collection(map(without_claims, whole), encoder="none")
    told = sum(a.blocks != b.blocks for a, b in zip(whole, descriptions, strict=True))
    print(
        f"{len(whole)} documents; draws of examples: {options.draws}. "
        f"Motivation is `{options.motivation}`, at {MOTIVATION_WORDS} words. "
        f"Solution and reason is `{options.solution}`, at {SOLUTION_WORDS} words, "
        f"without claims in the {told} documents where they could be told."
    )
    motivation = Scenario(whole, options.motivation, MOTIVATION_WORDS, options)
    semantic_graph_paper(motivation)
    hybrid_topic_paper(
        motivation, Scenario(descriptions, options.solution, SOLUTION_WORDS, options)
    )


if __name__ == "__main__":
    main()
