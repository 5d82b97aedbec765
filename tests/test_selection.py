"""How scores become passages and statuses."""

import numpy as np
import pytest
from samples import spans_of

from likethis import Block, Collection, Document, Error, Span


def size(findings):
    return sum(len(passage.text.split()) for finding in findings for passage in finding.passages)


@pytest.mark.parametrize("words", [1, 25, 60, 10_000])
def test_a_budget_takes_the_best_sentences_until_it_is_reached(patents, words):
    model = patents.learn(["Known devices are noisy, and they soon wear out."])
    shard = patents.index.shard
    (log_odds,) = model.learned.log_odds(shard)

    for number, finding in enumerate(model.extract(patents, words=words)):
        own = np.flatnonzero(shard.document == number)
        taken = []
        for sentence in own[np.argsort(-log_odds[own], kind="stable")]:
            if sum(len(shard.text(earlier).split()) for earlier in taken) < words:
                taken.append(sentence)
        expected = " ".join(shard.text(sentence) for sentence in sorted(taken))
        assert " ".join(passage.text for passage in finding.passages).split() == expected.split()
        assert finding.status in ("found", "unsure")


def test_adjacent_sentences_are_one_passage(patents):
    findings = patents.extract(["Known devices are noisy."], words=10_000)

    assert [[p.text for p in finding.passages] for finding in findings] == [
        [d.text] for d in patents
    ]


def test_recall_returns_ever_more(patents):
    model = patents.learn(spans_of(patents, "problem", 3))
    sizes = [size(model.extract(patents, recall=recall)) for recall in (0, 0.25, 0.5, 0.75, 1)]

    assert sizes == sorted(sizes)
    assert sizes[0] < sizes[2] < sizes[4]


@pytest.mark.parametrize("amount", [{"words": 0}, {"recall": 2}, {"words": 5, "recall": 0.9}])
def test_an_impossible_amount_is_refused(patents, amount):
    with pytest.raises(Error, match=next(iter(amount))):
        patents.extract(["Known devices are noisy."], **amount)


def test_a_list_item_keeps_its_lead_in():
    text = (
        "Payment is due monthly.\n\nEither party may end this agreement upon:\n(a) a change of "
        "owner;\n(b) bankruptcy or insolvency of the other;\n(c) a strike.\n\nNotices are written."
    )
    (finding,) = Collection([Document("c", text)]).extract("Insolvency, or bankruptcy.", words=2)

    assert [passage.text for passage in finding.passages] == [
        "Either party may end this agreement upon:",
        "(b) bankruptcy or insolvency of the other;",
    ]


def test_a_heading_is_no_passage_on_its_own():
    text = "Termination rights\n\nEither side may terminate in writing.\n\nFees are due monthly."
    (finding,) = Collection([Document("c", text)]).extract("Rights of termination", words=1)

    assert [passage.text for passage in finding.passages] == [
        "Either side may terminate in writing."
    ]


def test_a_passage_never_spans_text_that_was_left_out():
    document = Document("d", "Pumps leak. Left out. Seals wear.", blocks=[Block("skipped", 12, 21)])
    (finding,) = Collection([document]).extract("Valves fail.", words=100)

    assert [passage.text for passage in finding.passages] == ["Pumps leak.", "Seals wear."]


def test_lost_text_is_never_absent(patents):
    partly = Document("partly", "FIG. 1 is a view from above.", lost="Page 2 is a scan.")
    whole = Document("whole", partly.text)
    findings = Collection([*patents, partly, whole]).extract(spans_of(patents, "problem", 4))

    assert (findings[-2].status, findings[-2].reason) == ("unreadable", "Page 2 is a scan.")
    assert (findings[-1].status, findings[-1].nearest.text) == ("absent", whole.text)


def test_a_highlight_keeps_its_own_ends(patents):
    span = spans_of(patents, "problem")[0]
    part = Span(span.document, span.start + 9, span.start + 43)

    (passage,) = patents.extract([part], words=1)[0].passages

    assert (passage.text, passage.highlighted) == ("conventional caps let water escape", True)


def test_aspects_in_one_run_compete_for_sentences(patents):
    like = {aspect: spans_of(patents, aspect, 4) for aspect in ("solution", "effect")}
    shard = patents.index.shard
    (alone,) = patents.learn({"solution": like["solution"]}).learned.log_odds(shard)
    together, _ = patents.learn(like).learned.log_odds(shard)

    def loss(aspect):
        numbers = {document.id: number for number, document in enumerate(patents)}
        spans = spans_of(patents, aspect)[4:]
        own = np.concatenate(
            [shard.sentences_in(numbers[s.document], s.start, s.end) for s in spans]
        )
        return (alone - together)[own].mean()

    assert loss("effect") > loss("solution") + 0.01


def test_a_highlight_does_not_draw_in_its_neighbours(patents):
    spans = spans_of(patents, "problem", 3)

    for span, finding in zip(spans, patents.extract(spans), strict=False):
        assert (span.start, span.end) in [(p.start, p.end) for p in finding.passages]
