"""A model that version 0.1.0 wrote must open, and find the same, in every later version."""

from pathlib import Path

import pytest
from samples import records

from likethis import Collection, Document, Model

STORED = Path(__file__).parent / "stored"


def test_a_format_1_model_gives_the_findings_that_it_gave():
    documents = records((STORED / "format-1.documents.jsonl").read_text("utf-8"))
    expected = records((STORED / "format-1.findings.jsonl").read_text("utf-8"))

    model = Model.load(STORED / "format-1.model")
    findings = model.extract(Collection(Document(**document) for document in documents))

    assert model.aspects == ["problem", "effect"]
    for finding, then in zip(findings, expected, strict=True):
        assert (finding.document, finding.status) == (then["document"], then["status"])
        assert [p.text for p in finding.passages] == [p["text"] for p in then["passages"]]
        scores = [passage["score"] for passage in then["passages"]]
        assert [passage.score for passage in finding.passages] == pytest.approx(scores, abs=2e-3)
