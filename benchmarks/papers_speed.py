"""Time the papers' kernels against libraries, and measure the methods' memory and growth.

    python benchmarks/papers_speed.py CORPUS

CORPUS has spans; the first seven are the examples. Times are CPU times on one thread, the best
of three.
"""

import argparse
import resource
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from threadpoolctl import threadpool_limits

from likethis import Collection, Document, Span
from likethis.evaluation.results import markdown
from likethis.index.building import shard_of
from likethis.methods.graph import hmm
from likethis.methods.graph.semantic import FIRST_CHAIN
from likethis.methods.topics import em
from likethis.methods.topics.units import units_of

METHODS = ("semantic-graph", "hybrid-topic")
ROUNDS = 3
TOPIC_ROUNDS, TOPICS = 20, 8


def seconds(work):
    times = []
    for _ in range(3):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def learn(collection, method):
    spans = [Span(s.document, s.start, s.end) for d in collection for s in d.spans[:1]]
    return collection.learn(spans[:7], method=method)


def hmm_times(collection):
    from hmmlearn.hmm import CategoricalHMM

    ranker = learn(collection, "semantic-graph").learned.aspects[0].ranker
    emission, symbols, bounds = observed = ranker.observe(collection.index.shard)
    emission /= emission.sum(axis=0)
    column, lengths = symbols[:, None], np.diff(bounds)[np.diff(bounds) > 0]

    def theirs(implementation):
        model = CategoricalHMM(
            hmm.STATES,
            n_features=len(emission),
            n_iter=ROUNDS,
            tol=-np.inf,
            params="st",
            init_params="",
            implementation=implementation,
        )
        model.startprob_, model.transmat_ = FIRST_CHAIN.start, FIRST_CHAIN.transition
        model.emissionprob_ = emission.T
        return model

    training = seconds(lambda: hmm.baum_welch(FIRST_CHAIN, *observed, ROUNDS))
    for implementation, note in (("log", "its default"), ("scaling", "scaling")):
        other = seconds(lambda kind=implementation: theirs(kind).fit(column, lengths))
        yield f"Baum-Welch, {ROUNDS} rounds", training, f"hmmlearn ({note})", other
    ours = seconds(lambda: hmm.viterbi(FIRST_CHAIN, *observed))
    yield "Viterbi", ours, "hmmlearn", seconds(lambda: theirs("log").decode(column, lengths))
    ours = seconds(lambda: hmm.posteriors(FIRST_CHAIN, *observed, np.eye(hmm.STATES)[0]))
    other = seconds(lambda: theirs("scaling").predict_proba(column, lengths))
    yield "posteriors", ours, "hmmlearn (scaling)", other


def plsa_times(collection):
    from sklearn.decomposition import NMF

    lexicon = learn(collection, "plsa").learned.aspects[0].ranker.lexicon
    nmf = NMF(
        TOPICS,
        beta_loss="kullback-leibler",
        solver="mu",
        init="random",
        tol=0,
        max_iter=TOPIC_ROUNDS,
    )
    for unit in ("document", "paragraph"):
        counts = units_of(collection.index.shard, lexicon, unit, None).counts

        def ours(counts=counts):
            guess = em.first_guess(counts, TOPICS, 0)
            for _ in range(TOPIC_ROUNDS):
                guess = em.step(counts, *guess)

        other = seconds(lambda counts=counts: nmf.fit(counts))
        yield f"PLSA on {unit}s, {TOPIC_ROUNDS} rounds", seconds(ours), "scikit-learn NMF", other


def whole_run(corpus, method):
    """CPU seconds and peak megabytes of reading, learning and extracting, in a fresh process."""
    with threadpool_limits(1):
        collection = Collection.read(corpus, encoder="none")
        learn(collection, method).extract(collection, words=250)
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / megabyte


def growth(collection, method):
    """The time to score one document of 2 million characters, over that for a tenth of it."""
    ranker = learn(collection, method).learned.aspects[0].ranker
    text = "\n\n".join(document.text for document in collection)[:2_000_000]
    short, long = (
        [shard_of([Document("one", text[: len(text) // part])]) for _ in range(3)]
        for part in (10, 1)
    )
    return seconds(lambda: ranker.score(long.pop())) / seconds(lambda: ranker.score(short.pop()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    corpus = parser.parse_args().corpus
    warnings.filterwarnings("ignore", "Maximum number of iterations")
    # First, because a new process starts with its parent's peak.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        runs = [pool.submit(whole_run, corpus, method).result() for method in METHODS]

    collection = Collection.read(corpus, encoder="none")
    print(f"{len(collection)} documents, {collection.index.shard.words.sum():,} words.\n")
    with threadpool_limits(1):
        lines = [
            [job, f"{ours:.3f}", library, f"{theirs:.2f}", f"{theirs / ours:.1f}"]
            for job, ours, library, theirs in (*hmm_times(collection), *plsa_times(collection))
        ]
        print(markdown([["job", "likethis, s", "library", "library, s", "ratio"], *lines]), "\n")
        lines = [
            [method, f"{cpu:.1f}", f"{peak:.0f}", f"{growth(collection, method):.1f}"]
            for method, (cpu, peak) in zip(METHODS, runs, strict=True)
        ]
    header = ["method", "whole run, s", "peak memory, MB", "time for 10 times the length"]
    print(markdown([header, *lines]))


if __name__ == "__main__":
    main()
