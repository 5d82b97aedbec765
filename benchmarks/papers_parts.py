"""Compare the papers' methods with their baselines, and take each method apart.

    python benchmarks/papers_parts.py CORPUS... [--tuned NAME...]

Prints word F1 at the budget with seven examples: a mean over each corpus's aspects, then over the
corpora. Every line sees the same examples.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from likethis import Collection, evaluate
from likethis.evaluation.results import markdown

BASELINES = ["passage-hmm", "bm25", "tfidf", "plsa", "lda", "cosine-graph", "lead", "random"]
PARTS = {
    "semantic-graph": {
        "decoding=viterbi": "Viterbi's path for posteriors",
        "blur=0 normalise=vocabulary": "transitional emissions as printed",
        "blur=1": "no transitional emissions: both are U's",
        "unselected=examples": "no learning from the rest of the collection",
        "iterations=0": "no Baum-Welch",
        "eta=0": "no graph",
        "nodes=paragraph": "paragraphs as nodes",
        "stop_words=drop": "no stop words",
        **{f"links={name}": f"links {name}" for name in ("R1", "R2", "R3")},
        **{f"transitional={name}": f"emissions {name}" for name in ("T2", "T3", "T4")},
        "outputs=O2": "emissions O2",
        "variant=printed": "all as printed",
    },
    "hybrid-topic": {
        "lambda=0": "no bias to the examples",
        "gamma=0": "topics not moved apart",
        "beta=1": "no context model",
        "beta=0": "no topic model",
        "gradient=deviation": "Eq. 2 for Eq. 1",
        "unit=document": "documents for paragraphs",
        "scoring=ratio": "log ratio to θ_U for the posterior",
        "scoring=sum": "Eq. 16's sum for the posterior",
        "ranking=main": "F_main for F_train",
        "stop_words=drop": "no stop words",
        "variant=printed": "all as printed",
    },
}


def word_f1(corpus, methods, options):
    collection = Collection.read(corpus, encoder="none")
    counts = Counter(a for d in collection for a in sorted({span.aspect for span in d.spans}))
    aspects = [aspect for aspect, _ in counts.most_common(options.aspects)]
    evaluation = evaluate(collection, methods, aspects=aspects, examples=7, draws=options.draws)
    return [row.scores["word_f1"].mean for row in evaluation.means]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="CORPUS")
    parser.add_argument("--tuned", nargs="*", default=[], help="corpora that chose the defaults")
    parser.add_argument("--aspects", type=int, default=4, help="the commonest of each corpus")
    parser.add_argument("--draws", type=int, default=1)
    options = parser.parse_args()

    varied = [f"{method} {part}" for method, parts in PARTS.items() for part in parts]
    methods = [*PARTS, *BASELINES, *varied]
    table = np.array([word_f1(corpus, methods, options) for corpus in options.corpora])
    f1 = dict(zip(methods, table.T, strict=True))
    names = [corpus.name.partition(".")[0] for corpus in options.corpora]
    fresh = ~np.isin(names, options.tuned)

    compared = [*PARTS, *BASELINES]
    lines = [[name, *(f"{f1[m][n]:.3f}" for m in compared)] for n, name in enumerate(names)]
    lines.append(["mean", *(f"{f1[m].mean():.3f}" for m in compared)])
    lines.append(["mean, not tuned on", *(f"{f1[m][fresh].mean():.3f}" for m in compared)])
    print(markdown([["corpus", *compared], *lines]))
    for method, parts in PARTS.items():
        lines = [[f"`{method}`", "settings", "word F1", "change", "change, not tuned on"]]
        for part, meaning in parts.items():
            own = f1[f"{method} {part}"]
            change = own - f1[method]
            figures = f"{own.mean():.3f}", f"{change.mean():+.3f}", f"{change[fresh].mean():+.3f}"
            lines.append([meaning, f"`{part}`", *figures])
        print(f"\n{markdown(lines)}")


if __name__ == "__main__":
    main()
