"""Deciding, undoing, and what follows from the decisions."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from samples import EXAMPLES, spans_of

from likethis import Collection, Document, Error, Span

LETTERS = "abcdefghijklmnopqrstuvwx"
ranges = st.tuples(st.integers(0, 23), st.integers(1, 8)).map(lambda r: (r[0], min(sum(r), 24)))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(["like", "unlike"]), ranges), min_size=1, max_size=6))
def test_the_last_decision_on_each_letter_stands_until_undone(workspace, steps):
    def painted():
        letters = [None] * len(LETTERS)
        for decision in workspace.decisions:
            assert not any(letters[decision.start : decision.end])
            letters[decision.start : decision.end] = [decision.kind] * len(decision.text)
        return letters

    workspace.add([Document("a", LETTERS)])
    workspace.undo(workspace.highlight("a", 0, 1, "aim"))
    history = [[None] * len(LETTERS)]
    for kind, (start, end) in steps:
        (workspace.highlight if kind == "like" else workspace.reject)("a", start, end, "aim")
        history.append(history[-1][:start] + [kind] * (end - start) + history[-1][end:])
    for expected in reversed(history[1:]):
        assert painted() == expected
        workspace.undo()
    assert workspace.decisions == []


def test_none_and_a_highlight_exclude_each_other(taught):
    first = taught.decisions[0]
    action = taught.mark_none(first.document, "problem")
    assert taught.extract()[0].status == "absent"
    taught.undo(action)
    assert taught.decisions[0] == first
    taught.redo(action)
    taught.highlight(first.document, first.start, first.end, "problem")
    assert [d.kind for d in taught.decisions if d.document == first.document] == ["like"]


def test_the_page_extract_and_the_plain_api_agree(taught, patents):
    effects = spans_of(patents, "effect", 2)
    for span in effects:
        taught.highlight(span.document, span.start, span.end, "effect")
    taught.outlook()  # From here on, only one aspect is learned again.
    solution, last = spans_of(patents, "solution")[5], patents.documents[-1].id
    wrong = {"problem": [Span(solution.document, solution.start, solution.end)]}
    taught.teach({"problem": spans_of(patents, "problem", 1)}, wrong)
    taught.mark_none(last, "problem")
    expected = patents.extract(
        like={"problem": spans_of(patents, "problem", 3), "effect": effects},
        unlike=wrong,
        complete={"problem": [last]},
    )
    assert taught.extract() == expected
    for aspect, suggestions in taught.outlook().suggestions.items():
        own = [finding for finding in expected if finding.aspect == aspect]
        assert suggestions.findings([7, 0, 11]) == [own[7], own[0], own[11]]
        assert suggestions.counts() == expected.counts()[aspect]


def test_decisions_stand_in_copies_under_other_ids(taught):
    taught.mark_none(taught.decisions[0].document, "problem")
    copies = Collection(Document(f"copy of {d.id}", d.text) for d in taught.collection)
    findings = taught.extract(copies)
    assert [f.passages for f in findings] == [f.passages for f in taught.extract()]
    assert findings[0].status == "absent"


def test_pasted_examples_become_highlights_or_stay_loose(workspace, read_in):
    read_in(EXAMPLES / "patents")
    loose = "Sadly, older kettles leak."
    for _ in range(2):
        workspace.teach({"problem": ["clearing them WASTES a large amount of ink", loose]})
    pinned, kept = workspace.decisions
    assert pinned.text == "Clearing them wastes a large amount of\nink"
    assert (kept.document, kept.text) == (None, loose)


def test_an_aspect_is_renamed_and_removed_without_loss(taught, client):
    client.post("/api/aspect", json={"name": "flaw", "renames": "problem"})
    assert [decision.aspect for decision in taught.decisions] == ["flaw"] * 3
    removal = client.post("/api/remove-aspect", json={"aspect": "flaw"}).json()["action"]
    assert taught.aspects == taught.decisions == []
    client.post("/api/aspect", json={"name": "flaw"})
    with pytest.raises(Error, match="has taken"):
        taught.undo(removal)
    client.post("/api/aspect", json={"name": "other", "renames": "flaw"})
    taught.undo(removal)
    assert taught.aspects == ["flaw", "other"] and len(taught.decisions) == 3


def test_highlights_in_the_files_are_taken_only_when_asked(workspace, patents, client):
    workspace.add(patents)
    brought = sum(len(document.spans) for document in patents)
    assert client.get("/api/overview").json()["brought"] == brought and not workspace.decisions
    client.post("/api/adopt")
    assert sum(decision.kind == "like" for decision in workspace.decisions) == brought


def test_the_queue_asks_each_passage_once_and_then_ends(workspace):
    texts = ["The lid leaks badly. It is red.", "The cap leaks too. It is sold in shops."]
    workspace.add(Document(str(number), text) for number, text in enumerate(texts))
    workspace.highlight("0", 0, 20, "problem")
    asked = []
    while questions := workspace.questions("problem"):
        document, passage = questions[0]
        asked.append(passage.text)
        workspace.reject(document, passage.start, passage.end, "problem")
    assert sorted(" ".join(asked).split()) == sorted(f"It is red. {texts[1]}".split())
