"""How time and memory grow: ten times a corpus, a million short documents, one huge document."""

import argparse
import random
import re
from itertools import islice
from pathlib import Path

from speed_timing import COST_COLUMNS, WORDS, bench, documents_of, median, print_header, print_row

TRIALS = ("tenfold", "million", "long", "cluster")
MISSPELLED = 0.01


def varied(corpus, copy):
    """No text repeats, and the vocabulary grows: paragraphs move, and some words are new."""
    chance = random.Random(copy)
    for document in documents_of(corpus):
        text = document["text"]
        if copy:
            paragraphs = text.split("\n\n")
            chance.shuffle(paragraphs)
            words = "\n\n".join(paragraphs).split(" ")
            for place in chance.sample(range(len(words)), int(MISSPELLED * len(words))):
                words[place] = "".join(chance.choices("aeioulmnrst", k=2)) + words[place]
            text = " ".join(words)
        yield {"id": f"{document['id']}-{copy}", "text": text}


def short_documents(corpus, count):
    """Two of the corpus's sentences each, cut to a review's length, with a column of their own."""
    sentences = [
        " ".join(sentence.split()[:20]).rstrip(".,;") + "."
        for document in islice(documents_of(corpus), 100)
        for sentence in re.split(r"(?<=\.)\s+", document["text"])
    ]
    chance = random.Random(0)
    for number in range(count):
        text = " ".join(chance.choices(sentences, k=2))
        yield {"id": f"r{number}", "text": text, "stars": number % 5 + 1}


def long_document(corpus, words):
    pieces, size = [], 0
    for copy in range(words):
        for document in varied(corpus, copy):
            pieces.append(" ".join(document["text"].split(" ")[: words - size]))
            size += pieces[-1].count(" ") + 1
            if size >= words:
                return {"id": "long", "text": "\n\n".join(pieces)}
    raise ValueError(f"{corpus} has no text")


def show(name, cost, base):
    ratios = cost.seconds / base.seconds, cost.megabytes / base.megabytes
    print_row(name, *cost.cells(), *(f"{ratio:.2f}" for ratio in ratios))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with spans of two aspects")
    parser.add_argument("--only", choices=TRIALS, action="append", help="run just this trial")
    given = parser.parse_args()
    corpus, trials = given.corpus.resolve(), given.only or TRIALS
    with bench() as scratch:
        like = ["--like", scratch.examples_of(corpus)[0]]
        job = [*like, "--words", WORDS, "-o", "findings.jsonl"]
        print_header("run, with an empty cache", *COST_COLUMNS, "time / first", "memory / first")

        once = scratch.write("once.jsonl", varied(corpus, 0))
        base = median([scratch.extract(once, *job) for _ in range(3)])
        show("the corpus", base, base)
        if {"tenfold", "cluster"} & set(trials):
            copies = [scratch.write(f"{copy}.jsonl", varied(corpus, copy)) for copy in range(10)]
        if "tenfold" in trials:
            show("ten times the corpus", scratch.extract(*copies, *job), base)
        if "cluster" in trials:
            cluster = [*like, "--words", WORDS, "--cluster", "local", "-o", "parts/"]
            show("the corpus, `--cluster local`", scratch.extract(once, *cluster), base)
            show("ten times, `--cluster local`", scratch.extract(*copies, *cluster), base)
        for words in (250_000, 1_000_000, 4_000_000) if "long" in trials else ():
            source = scratch.write("long.jsonl", [long_document(corpus, words)])
            show(f"one document of {words:,} words", scratch.extract(source, *job), base)
        for count in (100_000, 1_000_000) if "million" in trials else ():
            source = scratch.write("short.jsonl", short_documents(corpus, count))
            cost = scratch.extract(source, *like, "-o", "findings.jsonl")
            show(f"{count:,} short documents", cost, base)


if __name__ == "__main__":
    main()
