"""The main job through the Python API."""

import pytest
from samples import EXAMPLES, spans_of

from likethis import Collection, Document, Error

PROBLEMS = EXAMPLES / "problem.txt"


def test_one_finding_for_every_document_and_aspect_in_order(patents):
    findings = patents.extract([PROBLEMS, EXAMPLES / "effect.txt"])

    expected = [(patent.id, aspect) for patent in patents for aspect in ("problem", "effect")]
    assert [(finding.document, finding.aspect) for finding in findings] == expected
    for finding in findings:
        edges = [edge for passage in finding.passages for edge in (passage.start, passage.end)]
        assert edges == sorted(set(edges))
        assert bool(edges) == (finding.status in ("found", "unsure"))


@pytest.mark.parametrize("encoder", [None, "none"])
def test_three_examples_find_most_of_the_other_problems(patents, encoder):
    findings = {
        f.document: f for f in Collection(patents, encoder=encoder).extract(PROBLEMS, words=25)
    }
    others = [s for s in spans_of(patents, "problem") if findings[s.document].score < 1]

    found = [
        any(p.start < span.end and span.start < p.end for p in findings[span.document].passages)
        for span in others
    ]
    assert len(found) >= 7 and sum(found) >= 0.7 * len(found)


def test_lost_text_is_never_absent(patents):
    others = [
        Document("plain", "The frame 10 has four legs 12."),
        Document("blank", " "),
        Document("scan", "", lost="It is a scan."),
        Document("part", "The frame 10 has four legs 12.", lost="Page 2 is a scan."),
    ]
    plain, blank, scan, part = Collection([*patents, *others]).extract(PROBLEMS)[-4:]

    assert (plain.status, plain.passages, plain.nearest.text) == ("absent", (), others[0].text)
    assert (blank.status, blank.nearest) == ("absent", None)
    assert (scan.status, scan.reason) == ("unreadable", "It is a scan.")
    assert (part.status, part.reason) == ("unreadable", "Page 2 is a scan.")


@pytest.mark.parametrize("words", [1, 40, 10**30])
def test_every_document_reaches_the_budget_and_stops(patents, words):
    for patent, finding in zip(patents, patents.extract("Pumps leak.", words=words), strict=True):
        taken = sum(len(passage.text.split()) for passage in finding.passages)
        assert min(words, len(patent.text.split())) <= taken < words + 45


def test_chinese_is_found_by_example_and_each_character_is_a_word():
    problems = [
        f"但是，现有的{part}容易损坏，成本很高。" for part in ("喷嘴", "电池", "阀门", "齿轮")
    ]
    collection = Collection(
        Document(str(n), f"本发明涉及机械领域。{problem}图一是装置的侧视图。外壳由铝制成。")
        for n, problem in enumerate(problems)
    )
    findings = collection.extract(problems[0], words=15)

    assert [[p.text for p in f.passages] for f in findings] == [[text] for text in problems]


@pytest.mark.parametrize("text", ["", "?!", "🙂", "Clog", "\ud83d", "Known pumps leak."])
@pytest.mark.parametrize("words", [None, 5])
def test_one_tiny_document_gets_its_finding(text, words):
    (finding,) = Collection([Document("only", text)]).extract("Known pumps leak.", words=words)

    assert all(passage.text == text for passage in finding.passages)
    assert 0 <= finding.score <= 1


def test_two_documents_of_one_text_get_a_finding_each(patents):
    twin = Document("twin", patents["roof-tile"].text, blocks=patents["roof-tile"].blocks)
    findings = {f.document: f for f in Collection([*patents, twin]).extract(PROBLEMS, words=20)}

    assert len(findings) == 13 and findings["twin"].passages == findings["roof-tile"].passages != ()


def test_sources_may_come_from_a_glob_and_options_may_be_none():
    files = (EXAMPLES / "patents").glob("b*.md")

    assert len(Collection.read(files, password=None, sections=None)) == 2


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Collection([]), "has no documents"),
        (lambda: Collection("patents/"), "made of Document objects"),
        (lambda: Collection([Document("a", "x")] * 2), "2 documents have the id 'a'"),
        (lambda: Collection.read("~nobody-of-this-name/x"), "There is no file or folder"),
        (lambda: Document(1, "x"), "id of document 1 must be a string"),
        (lambda: Document("a", float("nan")), "text of document 'a' must be a string"),
        (lambda: Document("a", "x", float("nan")), "title of document 'a' must be a string"),
        (lambda: Document("a", "x", spans=[(0, 1)]), "must be Span objects"),
        (lambda: Document("a", "x", blocks=[("page", 0, 1)]), "must be Block objects"),
        (lambda: Document("a", "x", metadata=None), "must be a dictionary"),
    ],
)
def test_a_wrong_collection_says_what_is_wrong(make, message):
    with pytest.raises(Error, match=message):
        make()
