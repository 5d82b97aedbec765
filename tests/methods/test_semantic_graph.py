from itertools import pairwise, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import spans_of
from scipy.stats import norm

from likethis import Collection, Document, Span
from likethis.index.building import shard_of
from likethis.methods.graph.emissions import document_factors, emission_table
from likethis.methods.graph.manifold import rank_on_summed_links
from likethis.methods.graph.semantic import strengths
from likethis.methods.terms import terms_of
from likethis.text.arrays import bounds_of


def dense_ranking(strength, y, eta):
    links = strength[:, None] + strength
    np.fill_diagonal(links, 0)
    degree = links.sum(axis=1)
    scale = np.divide(1, np.sqrt(degree), out=np.zeros(len(y)), where=degree > 0)
    normalised = scale[:, None] * links * scale
    f = np.ones(len(y)) / max(len(y), 1)
    for _ in range(3000):
        f = eta * normalised @ f + (1 - eta) * y
    return f


@pytest.mark.parametrize("eta", [0, 0.5, 0.99])
def test_linear_ranking_agrees_with_the_dense_iteration(eta):
    random = np.random.default_rng(0)
    sparse = random.random(60) * (random.random(60) < 0.3)
    documents = [[0.4], [], [0.2, 0], [0, 0, 0], [0, 5, 0], sparse, 1e-9 * random.random(9)]
    strength, bounds = np.concatenate(documents), bounds_of(list(map(len, documents)))
    y = random.random(len(strength))

    expected = [dense_ranking(strength[a:b], y[a:b], eta) for a, b in pairwise(bounds)]
    ranks = rank_on_summed_links(strength, y, bounds, eta)
    assert_allclose(ranks, np.concatenate(expected), rtol=1e-8)


@pytest.mark.parametrize(
    ("links", "expected"),
    [("R1", 0.4), ("R2", 0.5 / 2), ("R3", 0.5 / 4), ("R4", -np.log(0.1 * 0.4) / 4)],
)
def test_links_by_hand(links, expected):
    in_s, weights = np.array([1.0, 0, 1, 0, 0]), np.array([0.1, 0.9, 0.4, 0.2, 0.3])

    assert_allclose(strengths(in_s, weights, bounds_of([4, 0, 1]), links), [expected, 0, 0])


@pytest.mark.parametrize(
    ("transitional", "first", "second"),
    [
        ("T1", [3 / 5, 1 / 7], [2 / 5, 6 / 7]),
        ("T2", [3 / 2, 1 / 6], [2 / 3, 6 / 1]),
        ("T3", [3 / 2, 1 / 4], [2 / 3, 6 / 1]),
    ],
)
def test_emissions_by_hand(transitional, first, second):
    # With what smoothing adds, a = (3, 1), b = (2, 6) and c = (2, 4).
    a, b = np.array([3.0, 1]), np.array([1.5, 5.5])
    table = emission_table(a, b, 4, transitional, "vocabulary", smoothing=0, blur=0)

    expected = np.column_stack([[3, 1], first, second, [2, 6]])
    assert_allclose(table, expected / expected.sum(axis=0))


def test_o2_and_t4_follow_each_documents_own_counts():
    shard = shard_of([Document("a", "ink ink ink jet cap cap"), Document("b", "ink jet")])
    cells = terms_of(shard, "english", "keep").cells
    counts = np.array([2, 3, 1])  # cap, ink, jet
    spread = norm(counts.mean(), counts.std())

    factors = document_factors(cells, "O2", "T4", "vocabulary")

    assert_allclose(factors[:3].T, [spread.pdf(counts), *[spread.cdf(counts)] * 3])
    assert_allclose(factors[3:, 1:], 0.5)


def test_every_strategy_scores_each_document_alone(patents):
    documents = [Document("empty", ""), Document("marks", "?!"), *patents.documents[-2:]]
    names = "variant", "outputs", "transitional", "links"
    strategies = ["O1", "O2"], ["T1", "T2", "T3", "T4"], ["R1", "R2", "R3", "R4"]
    together, apart = shard_of(documents), [shard_of([document]) for document in documents]
    for values in product(["working", "printed"], *strategies):
        settings = dict(zip(names, values, strict=True))
        model = patents.learn(
            spans_of(patents, "problem", 4), method="semantic-graph", settings=settings
        )
        score = model.learned.aspects[0].ranker.score

        assert np.isfinite(score(together)).all()
        assert score(together).tolist() == np.concatenate(list(map(score, apart))).tolist()


@pytest.mark.parametrize("decoding", ["posterior", "viterbi"])
def test_it_learns_from_fully_labelled_documents(decoding):
    filler, problem = "The frame holds a wheel on an axle.", "Sadly old seals leak and fail."
    texts = [f"{filler} {filler}\n\n{problem} It is bad {n}.\n\n{filler}" for n in range(9)]
    collection = Collection(Document(str(n), text) for n, text in enumerate(texts))
    start = texts[0].index(problem)
    like = [Span(str(n), start, texts[n].rindex("\n\n")) for n in range(8)]

    findings = collection.extract(
        like,
        complete=[span.document for span in like],
        words=5,
        method="semantic-graph",
        settings={"decoding": decoding, "nodes": "paragraph", "unselected": "examples"},
    )

    assert [passage.text for passage in findings[-1].passages] == [problem]
