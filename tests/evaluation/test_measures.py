import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from rouge_score.rouge_scorer import RougeScorer
from samples import spans_of
from scipy import stats
from sklearn.metrics import average_precision_score

from likethis import Document, Span
from likethis.evaluation import measures
from likethis.evaluation.labels import Layout, labels_of
from likethis.index.building import shard_of


@pytest.fixture
def labels(patents):
    return labels_of("problem", spans_of(patents, "problem"), Layout(patents.index.shard))


def test_rouge_agrees_with_rouge_score_and_words_count_by_position(patents, labels):
    picked = {d.id: Span(d.id, 0, d.text.index(" ", 150 + 20 * n)) for n, d in enumerate(patents)}
    tallies = measures.at_budget(labels, labels.layout.covered(picked.values()))

    for number, (span,) in labels.spans.items():
        text, end = patents[span.document].text, picked[span.document].end
        rouge = RougeScorer(["rouge1"]).score(text[span.start : span.end], text[:end])["rouge1"]
        got = [tallies[f"rouge_{name}"][0, 0, number] for name in ("precision", "recall", "f")]
        assert_allclose(got, rouge)

        starts = [word.start() for word in re.finditer(r"\S+", text)]
        truth = {at for at in starts if span.start <= at < span.end}
        returned = {at for at in starts if at < end}
        f1 = 2 * len(truth & returned) / (len(truth) + len(returned))
        assert tallies["word_f1"][0, 0, number] == pytest.approx(f1)


def test_average_precision_agrees_with_scikit_learn_with_ties(labels):
    shard = labels.layout.shard
    scores = np.random.default_rng(0).integers(3, size=shard.n_sentences).astype(float)
    right = labels.layout.words_by_sentence(labels.tokens) > 0

    got = measures.of_ranking(labels, scores)["average_precision"][0, 0]

    for number in labels.spans:
        own = shard.document == number
        expected = average_precision_score(right[own], scores[own], sample_weight=shard.words[own])
        assert got[number] == pytest.approx(expected)


def test_free_f1_and_presence_by_hand():
    documents = [Document(id_, "One two. Three four.") for id_ in "abcde"]
    layout = Layout(shard_of(documents))
    labels = labels_of("x", [Span(id_, 0, 8) for id_ in "ab"], layout)
    returned = layout.covered([Span("a", 0, 20), Span("c", 0, 8)])

    tallies = measures.without_budget(labels, returned)

    assert measures.over_draws([tallies["free_f1"]]).mean == pytest.approx(2 * 2 / (6 + 4))
    assert measures.over_draws([tallies["presence"]]).mean == pytest.approx((1 / 2 + 2 / 3) / 2)


def test_each_character_of_an_unspaced_script_is_a_word():
    layout = Layout(shard_of([Document("a", "喷嘴容易堵塞。盖子是蓝色的。")]))

    assert layout.words(layout.covered([Span("a", 2, 7)])).tolist() == [4]


def test_intervals_are_students_over_documents_and_over_draws():
    values = np.random.default_rng(0).uniform(0.3, 0.7, 20)

    def interval(sample):
        return stats.t.interval(0.95, len(sample) - 1, sample.mean(), stats.sem(sample))

    over_documents = measures.over_draws([np.array([[values, np.ones(20)]])])
    over_draws = measures.over_draws([np.array([[[value] * 2, [1, 1]]]) for value in values])

    assert_allclose(over_documents.estimate()[1:], interval(values))
    assert_allclose(over_draws.estimate()[1:], interval(values))
    both = replace(over_draws, influence=over_documents.influence).estimate()
    assert both.high - both.low == pytest.approx(np.sqrt(2) * np.ptp(interval(values)))
