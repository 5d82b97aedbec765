import json
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.image import imread
from samples import EXAMPLES, spans_of

from likethis import Block, Collection, Document, Error, Span, evaluate
from likethis.evaluation.labels import Layout, labels_of
from likethis.evaluation.splits import drawn, folded


def labelled(id_, text, *passages, aspect="leak"):
    spans = [Span(id_, text.index(own), text.index(own) + len(own), aspect) for own in passages]
    return Document(id_, text, spans=spans)


@pytest.fixture(scope="module")
def valves():
    """The aspect is the second of two sentences of three words, in eight of ten documents."""
    documents = [
        labelled(f"v{n}", f"Frame {n} stands. Old valves leak.", "Old valves leak.")
        for n in range(8)
    ]
    return Collection([*documents, Document("x", "A cat sits."), Document("y", "A dog runs.")])


@pytest.mark.parametrize("design", [{"examples": 2, "draws": 2}, {"folds": 4}])
def test_a_right_method_scores_one_and_a_wrong_one_zero(valves, design):
    right, wrong = evaluate(valves, ["bm25", "lead"], **design).means

    for measure in ("word_f1", "rouge_f", "average_precision"):
        assert right.scores[measure] == (1, 1, 1)
    assert wrong.scores["word_f1"] == wrong.scores["rouge_f"] == (0, 0, 0)
    assert wrong.scores["average_precision"].mean == 0.5
    assert "presence" in right.scores


def test_figures_are_those_of_extract(patents):
    labels = labels_of("effect", spans_of(patents, "effect"), Layout(patents.index.shard))
    split = drawn(labels, 3, 3, draw=0, seed=0)
    findings = patents.extract(split.like, words=20, method="tfidf")
    f1 = []
    for number, (span,) in labels.spans.items():
        if split.scored[number]:
            text, passages = patents[span.document].text, findings[number].passages
            shared = [text[max(p.start, span.start) : min(p.end, span.end)] for p in passages]
            both = [text[span.start : span.end], *(p.text for p in passages)]
            f1.append(2 * len(" ".join(shared).split()) / len(" ".join(both).split()))

    (row,) = evaluate(patents, "tfidf", aspects="effect", examples=3, draws=1, words=20).means

    assert 0 < row.scores["word_f1"].mean == pytest.approx(np.mean(f1))


def test_no_scored_document_nor_its_copy_gives_an_example(patents):
    copies = [replace(document, id=f"copy of {document.id}") for document in patents]
    collection = Collection([*patents, *copies])
    spans = spans_of(patents, "problem")
    spans += [replace(span, document=f"copy of {span.document}") for span in spans]
    labels = labels_of("problem", spans, Layout(collection.index.shard))
    folds = folded(labels, 5, seed=0)

    for split in (*folds, *(drawn(labels, 4, 4, draw, seed=0) for draw in range(5))):
        scored = {d.text for d, own in zip(collection, split.scored, strict=True) if own}
        taught = {collection[id_].text for id_ in [s.document for s in split.like] + split.complete}
        assert scored
        assert len(taught) >= 4
        assert not scored & taught
    assert (sum(split.scored for split in folds) == 1).all()


def test_an_example_is_a_short_part_of_a_long_label():
    long = "Old valves leak. " * 30
    documents = [labelled(str(n), f"Frame {n} stands. {long}End.", long) for n in range(6)]
    labels = labels_of(
        "leak", [d.spans[0] for d in documents], Layout(Collection(documents).index.shard)
    )
    fewer, more = (drawn(labels, count, 5, draw=0, seed=0) for count in (2, 5))

    assert more.like[:2] == fewer.like
    assert (more.scored == fewer.scored).all()
    for span in more.like:
        text = documents[int(span.document)].text[span.start : span.end]
        assert f"{text} " in ["Old valves leak. " * n for n in (1, 2, 3)]


def test_sweeps_cross_and_settings_reach_the_methods_that_have_them(valves):
    evaluation = evaluate(
        valves,
        ["bm25", "bm25 b=0", "lead"],
        examples=[1, 2],
        words=[3, 6],
        settings={"b": [0.5, 1]},
    )

    assert [(row.label, row.examples, row.words) for row in evaluation.means] == [
        (label, examples, words)
        for label in ("bm25 b=0.5", "bm25 b=1.0", "bm25 b=0", "lead")
        for examples in (1, 2)
        for words in (3, 6)
    ]
    assert evaluation.means[1].scores["word_precision"].mean == 0.5


def test_the_seed_alone_decides_the_examples(patents):
    first, again, other = (evaluate(patents, "bm25", draws=1, seed=seed) for seed in (0, 0, 1))

    assert first == again
    assert first.rows != other.rows


def test_unreadable_documents_and_skipped_text_are_not_scored(valves):
    hidden = labelled("hidden", "Frame stands. Pipes burst.", "Pipes burst.")
    hidden = replace(hidden, blocks=[Block("skipped", 14, 26)])
    collection = Collection([*valves, hidden, Document("scan", "", lost="It is a scan.")])

    assert evaluate(collection, "bm25", folds=2).means[0].scores["word_f1"].mean == 1


def test_a_rare_aspect_is_left_out_with_a_warning(valves, caplog):
    collection = Collection([*valves, labelled("z", "It hums.", "It hums.", aspect="noise")])

    assert evaluate(collection, "lead").aspects == ["leak"]
    assert "'noise' is in 1" in caplog.text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"examples": 8}, "labelled in 9 different documents, and 'leak' is in 8"),
        ({"aspects": "leaks"}, "Did you mean leak?"),
        ({"folds": 2, "examples": 3}, "Give folds, or examples"),
        ({"folds": 1}, "whole number from 2"),
        ({"words": [10, 0]}, "words cannot be 0"),
        ({"settings": {"topics": 4}}, "There is no setting 'topics'"),
        ({"settings": {"b": [0.5, 2]}}, "b cannot be '2'"),
    ],
)
def test_a_wrong_call_is_refused(valves, call, message):
    with pytest.raises(Error, match=message):
        evaluate(valves, "bm25", **call)


def test_missing_or_impossible_labels_are_refused():
    with pytest.raises(Error, match="No document has labels"):
        evaluate(Collection([Document("a", "Text.")]))
    with pytest.raises(Error, match="does not fit document 'a'"):
        evaluate(Collection([Document("a", "Text.", spans=[Span("a", 2, 50, "x")])]))


@pytest.mark.parametrize(
    "sweep", [{}, {"words": [3, 6], "settings": {"stop_words": ["keep", "drop"]}}]
)
def test_an_aspects_name_stays_text_in_tables_and_plots(valves, tmp_path, sweep):
    name = "a|b $\\frac$ <i>"
    renamed = [replace(d, spans=[replace(s, aspect=name) for s in d.spans]) for d in valves]
    evaluation = evaluate(Collection(renamed), ["bm25", "lead"], draws=1, **sweep)

    evaluation.save(tmp_path / "plot.png")

    assert imread(tmp_path / "plot.png").std() > 0.05
    assert "| a\\|b $\\\\frac$ \\<i> | bm25" in evaluation.table()


def test_the_command_prints_a_table_and_writes_files(command, tmp_path):
    done = command(
        "evaluate", EXAMPLES / "labelled.jsonl", "--draws", 1, "-o", "a.json", "-o", "a.md"
    )

    assert done.returncode == 0
    assert (tmp_path / "a.md").read_text() == done.stdout
    rows = json.loads((tmp_path / "a.json").read_text())["rows"]
    f1 = {row["method"]: row["scores"]["word_f1"]["mean"] for row in rows if row["aspect"] is None}
    assert f1["default"] > f1["random"]
    assert f"{f1['hybrid-topic']:.3f}" in done.stdout


def test_labelled_files_are_never_overwritten(command, tmp_path):
    source = tmp_path / "labels" / "all.json"
    source.parent.mkdir()
    source.write_bytes(labels := (EXAMPLES / "labelled.jsonl").read_bytes())

    assert command("evaluate", "labels", "--method", "lead", "-o", source).returncode == 2
    with pytest.raises(Error, match="is an input"):
        evaluate(Collection.read(source), "lead", draws=1).save(source)
    assert source.read_bytes() == labels


def test_the_table_is_printed_where_the_terminal_lacks_a_letter(command, tmp_path):
    labels = (EXAMPLES / "labelled.jsonl").read_text("utf-8").replace('"effect"', '"効果"')
    (tmp_path / "all.jsonl").write_text(labels, "utf-8")

    done = command("evaluate", "all.jsonl", "--method", "lead", env={"PYTHONIOENCODING": "ascii"})

    assert "| ?? " in done.stdout


@pytest.mark.parametrize("wrong", [("-o", "a.xlsx"), ("--words", "1,000")])
def test_the_command_refuses_a_wrong_call_before_reading(command, wrong):
    done = command("evaluate", "missing.jsonl", *wrong)

    assert done.returncode == 2
    assert "missing.jsonl" not in done.stderr
