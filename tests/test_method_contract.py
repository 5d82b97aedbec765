"""What every method promises. A line in METHODS enrols it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import spans_of

from likethis import Collection, Document, Model
from likethis.index.building import shard_of
from likethis.methods import METHODS

pytestmark = pytest.mark.parametrize("method", METHODS)

UNSEEN = [
    Document(
        "pump",
        "Pumps move water through pipes. However, known pumps are noisy and soon wear out.\n\n"
        "The pump of the invention has a floating rotor. FIG. 1 shows the rotor 10.",
    ),
    Document("empty", ""),
    Document("strange", "Zzyzx qwfp. 喷嘴容易堵塞。🙂 ?!"),
    Document("word", "Clog"),
    Document("lock", "A lock has pins. The problem is that the pins freeze. A heater warms them."),
]


def learn(collection, method, **more):
    return collection.learn(spans_of(collection, "problem", 4), method=method, **more)


def scores(model, documents):
    return model.learned.aspects[0].ranker.score(shard_of(documents))


def test_scores_depend_only_on_the_ranker_and_the_document(method, patents):
    model = learn(patents, method)
    together = scores(model, UNSEEN)
    apart = [scores(model, [document]) for document in UNSEEN]

    assert together.shape == (shard_of(UNSEEN).n_sentences,)
    assert np.isfinite(together).all()
    assert np.ptp(together) > 0
    assert_allclose(np.concatenate(apart), together, rtol=1e-6, atol=1e-7)


def test_a_saved_model_gives_the_same_findings(method, patents, tmp_path):
    model = learn(patents, method)
    model.save(tmp_path / "saved.model")
    restored = Model.load(tmp_path / "saved.model")

    assert_array_equal(scores(restored, UNSEEN), scores(model, UNSEEN))
    assert restored.extract(Collection(patents)) == model.extract(patents)


def test_learning_again_gives_the_same_findings(method, patents):
    first = learn(patents, method).extract(patents)
    patents.extract(spans_of(patents, "effect", 2), method=method)

    assert learn(patents, method).extract(patents) == first
    assert learn(Collection(patents), method).extract(patents) == first


def test_highlights_stand_and_passages_are_exact(method, patents):
    findings = {f.document: f for f in learn(patents, method).extract(patents, words=10)}

    for span in spans_of(patents, "problem", 4):
        (passage,) = findings[span.document].passages
        assert (passage.start, passage.end, passage.highlighted) == (span.start, span.end, True)
    for document in patents:
        assert findings[document.id].passages
        for passage in findings[document.id].passages:
            assert passage.text == document.text[passage.start : passage.end]


def test_one_loose_example_and_one_short_document_are_enough(method):
    (finding,) = Collection([UNSEEN[3]]).extract("Nozzles tend to clog.", words=5, method=method)

    assert [passage.text for passage in finding.passages] == ["Clog"]


def test_counter_examples_and_complete_documents_are_respected(method, patents):
    rejected, lantern = spans_of(patents, "problem")[-1], patents.documents[-1].id
    model = learn(patents, method, unlike=[rejected, "Loose and unwanted."], complete=[lantern])
    findings = {f.document: f for f in model.extract(patents, recall=1)}

    assert findings[lantern].status == "absent"
    for passage in findings[rejected.document].passages:
        assert passage.end <= rejected.start or passage.start >= rejected.end
