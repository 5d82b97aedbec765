"""Time likethis beside a BM25 pipeline and a transformer one, each as a whole process."""

import argparse
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from speed_features import time_features
from speed_timing import (
    COST_COLUMNS,
    LIKETHIS,
    WORDS,
    bench,
    documents_of,
    median,
    print_header,
    print_row,
)

HERE = Path(__file__).resolve().parent
ENCODED_SENTENCES = 1500
ADDED = 10
COLD, BM25 = "likethis, empty cache", "sentencex + bm25s"


def time_main_job(scratch, corpus, examples, rounds, transformer):
    first, second = examples[:2]
    output = ["--words", WORDS, "-o", "findings.jsonl"]
    peer = [HERE / "speed_peers.py"]
    added = [
        {"id": f"added-{number}", "text": "\n".join(reversed(document["text"].split("\n")))}
        for number, document in zip(range(ADDED), documents_of(corpus), strict=False)
    ]
    more = scratch.write("added.jsonl", added)
    jobs = {
        BM25: lambda: scratch.run(sys.executable, *peer, "bm25", corpus, first, WORDS),
        COLD: lambda: scratch.extract(corpus, "--like", first, *output),
        "likethis, a further aspect": lambda: scratch.extract(
            corpus, "--like", second, *output, cold=False
        ),
        f"likethis, {ADDED} documents added": lambda: scratch.extract(
            corpus, more, "--like", first, *output, cold=False
        ),
        "likethis --help": lambda: scratch.run(*LIKETHIS, "--help"),
    }
    costs = defaultdict(list)
    # They take turns, so that a busy spell slows all alike. The first round warms the disk.
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            costs[name].append(job())
    rows = {name: median(own[1:]) for name, own in costs.items()}
    if transformer:
        cost = scratch.run(
            transformer, *peer, "transformer", corpus, first, WORDS, ENCODED_SENTENCES
        )
        rest, cpu_rest = map(float, cost.messages.split()[-2:])
        rows[f"sentence-transformers, scaled from {ENCODED_SENTENCES:,} sentences"] = replace(
            cost, seconds=cost.seconds + rest, cpu_seconds=cost.cpu_seconds + cpu_rest
        )
    print_header("run", *COST_COLUMNS, "time / likethis with an empty cache")
    for name, cost in rows.items():
        print_row(name, *cost.cells(), f"{cost.seconds / rows[COLD].seconds:,.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with spans of two aspects")
    parser.add_argument("--rounds", type=int, default=5, help="report the median of so many")
    parser.add_argument("--transformer", help="a Python with sentence-transformers and sentencex")
    parser.add_argument("--features", action="store_true", help="also readers, methods and exports")
    parser.add_argument("--reviews", type=Path, help="with these reviews, also the review loop")
    given = parser.parse_args()
    corpus = given.corpus.resolve()
    with bench() as scratch:
        examples = scratch.examples_of(corpus)
        time_main_job(scratch, corpus, examples, given.rounds, given.transformer)
        if given.features:
            time_features(scratch, corpus, examples[0])
    if given.reviews:
        subprocess.run(
            [sys.executable, HERE / "review_speed.py", corpus, given.reviews], check=True
        )


if __name__ == "__main__":
    main()
