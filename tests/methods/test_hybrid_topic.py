import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import spans_of
from scipy.sparse import csr_array

from likethis import Document, Error
from likethis.index.building import shard_of
from likethis.methods.terms import terms_of
from likethis.methods.topics import em
from likethis.methods.topics.gradients import gradients
from likethis.methods.topics.network import Network

K = 3


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        # The counts along "x x y x z z" are 3 3 1 3 2 2; an end repeats its own.
        ("difference", [(0 + 2 + 3) / 6, 4 / 2, (1 + 0) / 4]),
        # The triples that count: (3 3 1) and (1 3 2) for x, (3 2 2) for z.
        ("deviation", [(np.sqrt(16 / 9 - 4 / 9) + 1) / 6, 0, np.sqrt(4 / 9 - 1 / 9) / 4]),
    ],
)
def test_gradient_documents_by_hand(kind, expected):
    shard = shard_of([Document("a", "x x y x z z"), Document("b", ""), Document("c", "z")])
    terms = terms_of(shard, "english", "keep")

    assert_allclose(gradients(terms.cells, terms.document_bounds, kind), [*expected, 0])


@pytest.fixture
def model():
    random = np.random.default_rng(1)
    n = random.poisson(0.8, (7, 12)).astype(float)
    topics, shares = random.dirichlet(np.ones(12), K).T.copy(), random.dirichlet(np.ones(K), 7)
    return n, topics, shares, random.dirichlet(np.ones(12)), n.sum(axis=0) / n.sum()


def dense_plsa(n, topics, shares):
    joint = shares[:, None, :] * topics[None, :, :]
    expected = n[:, :, None] * joint / joint.sum(axis=2, keepdims=True)  # Eq. 9
    new_shares = expected.sum(axis=1) / n.sum(axis=1, keepdims=True)  # Eq. 11
    return expected.sum(axis=0) / expected.sum(axis=(0, 1)), new_shares  # Eq. 12


def dense_q(n, topics, shares, relevant, background, lambda_):
    def distance(p, q):
        return np.sum((p - q) ** 2) / 2  # Eq. 4

    z = list(topics.T)
    r = distance(z[0], background) + sum(distance(other, relevant) for other in z[1:])
    r += sum(distance(a, b) for a in z for b in z)  # Eq. 5
    return np.sum(n * np.log(shares @ topics.T)) + lambda_ * r  # Eq. 6


def dense_newton(topics, relevant, background, gamma):
    return np.column_stack(
        [
            (1 - gamma) * topics[:, k]
            + gamma * ((relevant if k else background) + topics.sum(axis=1)) / (K + 1)  # Eq. 14
            for k in range(K)
        ]
    )


def dense_printed(n, topics, shares, relevant, background, lambda_, gamma):
    def q(*guess):
        return dense_q(n, *guess, relevant, background, lambda_)

    new, new_shares = dense_plsa(n, topics, shares)
    steps = 0
    while q(moved := dense_newton(new, relevant, background, gamma), new_shares) > q(
        new, new_shares
    ):
        new, steps = moved, steps + 1
    if q(new, new_shares) < q(topics, shares):
        return topics, shares, "discarded"
    return new, new_shares, "moved" if steps else "plain"


def test_one_printed_iteration_agrees_with_the_equations(model):
    n, _, _, relevant, background = model
    random, outcomes = np.random.default_rng(2), set()
    for evenness in (5, 0.3, 0.2):
        start = random.dirichlet(np.full(12, evenness), K).T.copy()
        shares = random.dirichlet(np.full(K, evenness), len(n))
        for lambda_ in (0, 1, 10, 1e4):
            network = Network(relevant, background, lambda_, 0.1)
            *expected, outcome = dense_printed(n, start, shares, *model[3:], lambda_, 0.1)
            outcomes.add(outcome)

            got = network.printed_step(csr_array(n), start, shares)
            assert_allclose(got[0], expected[0], atol=1e-12)
            assert_allclose(got[1], expected[1], atol=1e-12)
            assert network.objective(csr_array(n), start, shares) == pytest.approx(
                dense_q(n, start, shares, relevant, background, lambda_)
            )
    assert outcomes == {"plain", "moved", "discarded"}


def test_one_working_iteration_agrees_with_the_equations(model):
    n, topics, shares, relevant, background = model
    plain, expected_shares = dense_plsa(n, topics, shares)
    reversed_step = dense_newton(plain, relevant, background, -0.1)
    expected = np.maximum(reversed_step, 0.9 * plain)
    expected /= expected.sum(axis=0)
    expected[:, 0] = (expected[:, 0] + 2 * relevant) / 3

    got = Network(relevant, background, 2, 0.1).working_step(csr_array(n), topics, shares)

    assert_allclose(got[0], expected, atol=1e-12)
    assert_allclose(got[1], expected_shares, atol=1e-12)


def test_the_working_step_moves_topics_apart(model):
    n, topics, shares, relevant, background = model
    still, apart = (Network(relevant, background, 0, gamma) for gamma in (0, 0.1))

    before, after = (own.working_step(csr_array(n), topics, shares)[0] for own in (still, apart))

    assert apart.separation(after) > apart.separation(before)


def test_folding_in_recovers_a_documents_mix():
    topics = np.kron(np.eye(K), np.ones((4, 1))) * 0.22 + 0.01
    mix = np.array([[0.7, 0.2, 0.1]])

    assert_allclose(em.fold_in(csr_array(1000 * mix @ topics.T), topics, 15), mix, atol=1e-4)


def learn(patents, **settings):
    return patents.learn(spans_of(patents, "problem", 8), method="hybrid-topic", settings=settings)


@pytest.mark.parametrize("ranking", ["train", "main"])
def test_printed_scores_are_eqs_15_and_16(patents, ranking):
    ranker = (
        learn(patents, variant="printed", ranking=ranking, contexts=3).learned.aspects[0].ranker
    )
    shard = shard_of(patents.documents[-1:])
    terms = ranker.lexicon.terms(shard)
    rows, n_rows = ranker.lexicon.rows(terms), len(ranker.background)
    examples = [
        Document("", patents[s.document].text[s.start : s.end])
        for s in spans_of(patents, "problem", 8)
    ]
    in_examples = ranker.lexicon.total(shard_of(examples))
    counts = terms.cells.count, gradients(terms.cells, terms.document_bounds, "difference")

    expected = 0
    for weight, model, n in zip((0.4, 0.6), ranker.models, counts, strict=True):
        shares = em.fold_in(csr_array([np.bincount(rows, n, n_rows)]), model.topics, 30)[0]
        topic = np.argmax(in_examples @ model.topics if ranking == "train" else shares)
        expected += weight * terms.by_sentence @ model.topics[rows, topic]

    assert [model.topics.shape[1] for model in ranker.models] == [8, 3]
    assert_allclose(ranker.score(shard), expected)


def test_the_chosen_topics_terms_come_from_the_examples(patents):
    topics = learn(patents, topics=4).topics(10)["problem"]
    chosen = [topic for topic in topics if topic.chosen]

    assert len(topics) == 8
    assert [(topic.model, topic.number) for topic in chosen] == [("topic", 1), ("context", 1)]
    assert "howev" in chosen[0].terms
    assert learn(patents).topics(1, "probability")["problem"][0].terms == ["the"]


def test_only_topic_models_have_terms(patents):
    with pytest.raises(Error, match="hybrid-topic, plsa or lda"):
        patents.learn("Nozzles clog.", method="bm25").topics()
