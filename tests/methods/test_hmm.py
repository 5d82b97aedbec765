import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from numpy.testing import assert_allclose, assert_array_equal

from likethis.methods.graph import hmm
from likethis.methods.graph.semantic import FIRST_CHAIN
from likethis.text.arrays import bounds_of

LENGTHS = [1, 700, 2, 3000, 40]


@pytest.fixture(params=["free", "chain"])
def case(request):
    random = np.random.default_rng(3)
    free = hmm.Chain(random.dirichlet(np.ones(4)), random.dirichlet(np.ones(4), 4))
    chain = free if request.param == "free" else FIRST_CHAIN
    emission = random.dirichlet(np.full(30, 0.7), 4).T.copy()
    reference = CategoricalHMM(4, n_features=30, n_iter=4, tol=-np.inf, params="st", init_params="")
    reference.startprob_, reference.transmat_ = chain.start, chain.transition
    reference.emissionprob_ = emission.T
    # No symbol comes again soon, for then two paths could tie.
    symbols = (random.integers(1, 4, sum(LENGTHS)).cumsum() % 30).astype(np.int32)
    with_an_empty_one = bounds_of([0, *LENGTHS])
    return (chain, emission, symbols, with_an_empty_one), reference, symbols[:, None]


def test_viterbi_agrees_with_hmmlearn(case):
    given, reference, column = case
    states = hmm.viterbi(*given)

    assert len(set(states)) == 4
    assert_array_equal(states, reference.predict(column, LENGTHS))


def test_posteriors_agree_with_hmmlearn(case):
    given, reference, column = case
    mask = np.array([1.0, 0, 1, 0])

    expected = reference.predict_proba(column, LENGTHS) @ mask
    assert_allclose(hmm.posteriors(*given, mask), expected, atol=1e-8)


def test_baum_welch_agrees_with_hmmlearn(case):
    given, reference, column = case
    learned = hmm.baum_welch(*given, iterations=4)
    reference.fit(column, LENGTHS)

    assert_allclose(learned.start, reference.startprob_, atol=1e-8)
    assert_allclose(learned.transition, reference.transmat_, atol=1e-8)
    assert_array_equal(learned.transition == 0, given[0].transition == 0)


def test_overwhelming_evidence_for_a_forbidden_path_does_not_underflow():
    one_way = hmm.Chain(np.eye(4)[0], (np.eye(4) + np.eye(4, k=1)) / [[2], [2], [2], [1]])
    emission = np.array([[1, 1e-4, 1, 1], [1e-4, 1, 1e-4, 1e-4]])
    symbols = np.repeat(np.array([0, 1, 0, 1, 0], np.int32), 2000)

    chances = hmm.posteriors(one_way, emission, symbols, bounds_of([10_000]), np.eye(4)[1])

    assert_allclose(chances[[1000, 3000, 5000, 7000]], [0, 1, 0, 1], atol=1e-6)
