"""Learning from yes and no, and the queue that asks for them."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import spans_of
from scipy.optimize import minimize

from likethis import Document, Model
from likethis.index import cutting, sample
from likethis.methods.default import answers
from likethis.methods.default.context import context_of
from likethis.methods.default.correction import features_of, shares_of
from likethis.methods.default.terms import lexicon_of

THINGS = "kettle lamp drill stove heater mixer fan pump".split()
NOTICE = "Notice of any fault must be sent to the maker."


@pytest.fixture
def appliances(workspace):
    """Each has a fault of one of two kinds, and a notice that only sounds like one."""
    faults = "The {} leaks after a week of use.", "Rust spreads over its steel base in winter."
    workspace.add(
        Document(f"{thing} {n}", f"We sell this {thing}. {faults[n % 2].format(thing)} {NOTICE}")
        for thing, n in itertools.product(THINGS, range(4))
    )
    workspace.highlight(*place(workspace, "kettle 0", "The kettle"), "fault")
    return workspace


def place(workspace, document, opening):
    text = workspace.collection[document].text
    start = text.index(opening)
    return document, start, text.index(".", start) + 1


def best_of(workspace, document):
    (finding,) = (f for f in workspace.extract(words=1) if f.document == document)
    return finding.passages[0].text


def all_features(shard):
    shares = shares_of(shard, list(np.arange(shard.n_sentences)[:, None]))
    return features_of(shard, shares, lexicon_of(shard))


def test_the_weights_around_a_sentence_are_those_of_the_mean(patents):
    shard = patents.index.shard
    near, every = context_of(shard).near, np.arange(shard.n_sentences)
    exact = np.array([near.around(one) for one in np.eye(len(every), dtype=np.float32)]).T
    assert_allclose(near.weights_around(every).toarray(), exact, atol=0.02)
    assert exact.max() > 0.2


def test_the_covariance_is_the_product_of_the_features(patents):
    features = all_features(patents.index.shard)
    dense = features.toarray()
    expected = dense @ dense.T + answers._LEVEL + answers._NOISE * np.eye(len(dense))
    assert_allclose(answers.covariance_of(features), expected, atol=1e-3)


def test_the_correction_is_that_of_a_penalised_logistic_regression(patents, monkeypatch):
    for name, value in {"_BOLDNESS": 1, "_YES_BONUS": 0, "_NOISE": 0}.items():
        monkeypatch.setattr(answers, name, value)
    shard, chance = patents.index.shard, np.random.default_rng(0)
    features, asked = all_features(shard), chance.choice(shard.n_sentences, 12, replace=False)
    prior, is_yes = chance.normal(size=12), chance.random(12) < 0.5
    rows = np.c_[features[asked].toarray(), np.full(12, answers._LEVEL**0.5)]

    def loss(weights):
        log_odds = prior + rows @ weights
        value = np.sum(np.logaddexp(0, log_odds) - is_yes * log_odds) + weights @ weights / 2
        return value, (1 / (1 + np.exp(-log_odds)) - is_yes) @ rows + weights

    weights = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x
    correction, level = answers.fit_correction(features[asked], prior, is_yes, lexicon_of(shard))

    assert_allclose(correction.score(shard), features @ weights[:-1], atol=0.05)  # Far neighbours.
    assert level == pytest.approx(weights[-1] * answers._LEVEL**0.5, abs=0.01)
    assert np.ptp(correction.score(shard)) > 1


def test_a_yes_finds_its_kind_and_a_no_drops_its_kind(appliances):
    appliances.accept(*place(appliances, "lamp 1", "Notice"), "fault")
    assert best_of(appliances, "pump 3") == NOTICE
    appliances.undo()
    appliances.reject(*place(appliances, "lamp 1", "Notice"), "fault")
    appliances.accept(*place(appliances, "fan 1", "Rust"), "fault")
    assert best_of(appliances, "pump 3").startswith("Rust")
    assert best_of(appliances, "pump 2").startswith("The pump leaks")


def test_an_answer_is_learned_without_a_new_fit_and_is_saved_in_the_model(
    taught, monkeypatch, tmp_path
):
    before = taught.extract()
    monkeypatch.delattr("likethis.workspace.learner.learn")
    for decide in (taught.accept, taught.reject):
        document, passage = taught.questions("problem")[0]
        decide(document, passage.start, passage.end, "problem")
    after = taught.extract()
    taught.learn().save(tmp_path / "problem.model")

    assert [f.score for f in after] != [f.score for f in before]
    assert taught.outlook().suggestions["problem"].findings(range(12)) == list(after)
    assert Model.load(tmp_path / "problem.model").extract(taught.collection) == after


def test_answers_teach_on_when_every_highlight_is_removed(appliances):
    first = appliances.decisions[0]
    appliances.accept(*place(appliances, "fan 1", "Rust"), "fault")
    appliances.reject(first.document, first.start, first.end, "fault")
    assert best_of(appliances, "pump 3").startswith("Rust")


def test_answers_teach_from_outside_the_sample(monkeypatch, request):
    monkeypatch.setattr(sample, "SAMPLE_DOCUMENTS", 12)
    monkeypatch.setattr(cutting, "SHARD_CHARACTERS", 1500)
    appliances = request.getfixturevalue("appliances")
    sampled = {document.id for document in appliances.collection.index.shard.documents}
    outside = [d.id for d in appliances.collection if d.id not in sampled and "Rust" in d.text]
    for document in outside[0], outside[-2]:
        appliances.accept(*place(appliances, document, "Notice"), "fault")
    assert len(appliances.collection.shards) > 2
    assert best_of(appliances, outside[-1]) == NOTICE


def test_the_queue_does_not_ask_one_thing_twice(taught, patents):
    (problem,) = spans_of(patents, "problem")[5:6]
    copied = patents[problem.document].text
    taught.add(Document(f"copy {n}", copied) for n in range(4))
    questions = taught.questions("problem", 4)
    assert len({question.document for question in questions}) == 4
    assert len({question.passage.text for question in questions}) == 4
    assert taught.questions("problem", 4) == questions
    assert taught.questions("problem", avoid=[d.id for d in taught.collection]) == []


def test_right_answers_do_not_empty_a_small_collection(workspace, patents):
    first, *others = spans_of(patents, "problem", 4)
    workspace.add(patents)
    workspace.highlight(first.document, first.start, first.end, "problem")
    for span in others:
        workspace.accept(span.document, span.start, span.end, "problem")
    assert workspace.extract().counts()["problem"]["absent"] <= 2


def test_rejecting_the_best_does_not_promote_the_rest(workspace):
    others = (
        "The driver was friendly. Great app, easy to use. Delivery came a day early. The colours "
        "look washed out. I love the new design. Too many emails from you. Packaging was "
        "excellent. Sizes run rather small. Website is slow on mobile. Good value for money"
    ).split(". ")
    texts = ["Please refund my order.", *["Please cancel my order."] * 10, *others]
    workspace.add(Document(str(number), text) for number, text in enumerate(texts))
    workspace.highlight("0", 0, 23, "refund")
    for document in "123":
        workspace.reject(document, 0, 23, "refund")
    counts = workspace.extract().counts()["refund"]
    assert counts["found"] == 1 and counts["unsure"] <= 2


def test_a_yes_in_a_complete_document_teaches_as_a_highlight(taught, patents):
    span = spans_of(patents, "problem")[4]
    taught.mark_complete(span.document, "problem")
    results = []
    for decide in taught.accept, taught.highlight:
        decide(span.document, span.start, span.end, "problem")
        results.append(taught.extract())
        taught.undo()
    assert results[0] == results[1] != taught.extract()
