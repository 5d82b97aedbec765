"""Every way to give examples, and every way to get them wrong."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from samples import EXAMPLES, spans_of

from likethis import Collection, Document, Error, Span
from likethis.index.quotes import letters_of

LOOSE = "Known pumps are noisy, and their seals soon wear out."
FIRST = "ink-nozzle-cap"


def highlights(text, pasted):
    document = Document("only", f"An opening comes first.\n\n{text}\n\nOther matters follow.")
    model = Collection([document], encoder="none").learn([pasted], method="lead")
    return [document.text[a:b] for own in model.learned.aspects[0].decisions for a, b in own.liked]


@pytest.mark.parametrize(
    ("text", "pasted"),
    [
        ("The “ﬁlter” is ef-\nficient – isn’t it?", 'the "filter" is efficient - isn\'t it?'),
        ("A closely-related\r\nvalve leaks.", "A closely related val\u00adve leaks."),
        ("Die Straße ist zu.", "DIE STRASSE IST ZU."),
        ("İzmir is far.", "izmir is far."),
        ("Cafe\u0301", "Café"),
        ("まか\u3099", "まが"),
        ("ｶﾞｲﾄﾞです。", "ガイドです。"),
        ("Pay 1,000 or 2\u202f000 in 1.5 days.", "Pay 1000 or 2000 in 1,5 days."),
        ("It holds if x ≥ 5.", "It holds if x 5."),
        ("(It broke.)", "(It broke.)"),
        ("It works at −5 °C.", "It works at -5 °C."),
        ("It works at - 5 °C.", "It works at -5 °C."),
        ("-5 is too cold.", "–5 is too cold."),
        ("COVID-19 takes 5–10 days —3 at best.", "COVID 19 takes 5 -10 days, 3 at best."),
    ],
)
def test_pasted_text_is_located_however_it_was_copied(text, pasted):
    assert highlights(text, pasted) == [text]


@pytest.mark.parametrize(
    ("text", "pasted"),
    [
        ("Notice is sixty days.", "Notice is thirty days."),
        ("Notice is 130 days.", "30 days."),
        ("It takes 1.5 days.", "It takes 15 days."),
        ("It takes 1-2 days.", "It takes 12 days."),
        ("Pay 1,500 dollars.", "500 dollars."),
        ("The fee is 1,500.", "The fee is 1"),
        ("It works at 5 °C.", "It works at -5 °C."),
        ("It works at −5 °C.", "It works at 5 °C."),
        ("It works at -5 °C.", "5 °C."),
        ("5 is too cold.", "-5 is too cold."),
        ("From -5 to 5.", "From 5 to -5."),
        ("The sum is -$5.", "The sum is $5."),
        ("温度为-5度。", "温度为5度。"),
        ("Pay $100 now.", "Pay €100 now."),
        ("It holds if x < 5.", "It holds if x > 5."),
        ("It is unsafe to use.", "safe to use."),
        ("वह काम करता है।", "वह कम करता है।"),
        ("Es ist schön.", "Es ist schon."),
    ],
)
def test_pasted_text_is_never_pinned_on_other_words(text, pasted):
    assert highlights(text, pasted) == []


def test_pasted_text_does_not_run_from_one_document_into_the_next():
    collection = Collection([Document("a", "The pump"), Document("b", "leaks oil.")])

    assert collection.learn("The pump leaks oil.", method="lead").learned.aspects[0].loose == 1


def test_places_in_a_text_that_repeats_itself_do_not_overlap():
    assert len(highlights("ha " * 10_000, "ha " * 100)) == 100


@given(st.text(), st.text(min_size=1), st.text())
def test_any_text_is_found_again_at_its_own_offsets(before, middle, after):
    assume(letters_of(middle))
    text = f"{before}\nStart here: {middle} and stop\n{after}"
    pasted = f"Start here: {middle} and stop"
    collection = Collection([Document("any", text)], encoder="none")

    for given_as in (pasted, Span("any", len(before) + 1, len(before) + 1 + len(pasted))):
        (finding,) = collection.extract([given_as], words=1, method="lead")
        assert [(p.start, p.text) for p in finding.passages] == [(len(before) + 1, pasted)]


def test_text_spans_tuples_and_documents_teach_the_same(patents):
    spans = spans_of(patents, "problem", 3)
    expected = patents.extract({"problem": spans})
    texts = [patents[span.document].text[span.start : span.end] for span in spans]
    passages = [p for finding in expected[:3] for p in finding.passages]
    copies = [Document("copy", patents[span.document].text, spans=[span]) for span in spans]

    for like in (texts, [(s.document, s.start, s.end) for s in spans], copies, texts * 2):
        assert patents.extract({"problem": like}) == expected
    assert patents.learn(passages).learned.aspects[0].like == [p.text for p in passages]


def test_loose_text_teaches_and_is_never_returned(patents):
    findings = patents.extract(LOOSE, words=10)

    assert [finding.document for finding in findings] == [patent.id for patent in patents]
    assert findings.model.learned.aspects[0].loose == 1
    assert not any(p.highlighted or LOOSE in p.text for f in findings for p in f.passages)


def test_five_hundred_examples():
    texts = [f"Seal {n} is grey. However, seal {n} soon cracks and leaks." for n in range(520)]
    collection = Collection(Document(str(n), text) for n, text in enumerate(texts))
    findings = collection.extract([text.partition(". ")[2] for text in texts[:500]], words=3)

    assert [f.passages[0].highlighted for f in findings] == [True] * 500 + [False] * 20
    assert all(finding.passages[0].text.startswith("However") for finding in findings)


def test_an_example_in_several_documents_counts_once_and_stands_in_each():
    text = f"A pump moves water. {LOOSE}"
    findings = Collection([Document("a", text), Document("b", text)]).extract(LOOSE, words=1)

    assert findings.model.learned.aspects[0].like == [LOOSE]
    assert [(f.document, f.passages[0].text) for f in findings] == [("a", LOOSE), ("b", LOOSE)]


def test_examples_that_differ_only_in_a_number_both_count(patents):
    like = ["It takes 1.5 days.", "It takes 15 days."]

    assert patents.learn(like, method="lead").learned.aspects[0].like == like


def test_a_counter_example_counts_against_the_aspect_that_it_names(patents):
    like = {aspect: spans_of(patents, aspect, 2) for aspect in ("problem", "effect")}

    def unlike(given):
        return [own.unlike for own in patents.learn(like, given, method="lead").learned.aspects]

    assert unlike([LOOSE]) == [[LOOSE], [LOOSE]]
    assert unlike({"effect": LOOSE}) == [[], [LOOSE]]


@pytest.mark.parametrize("choice", [{"sections": "summary"}, {"skip_sections": "background"}])
def test_a_highlight_in_a_section_that_is_left_out_still_teaches(choice):
    collection = Collection.read(EXAMPLES / "patents", **choice)
    text = (EXAMPLES / "patents" / "roof-tile.md").read_text()
    start, end = text.index("These cables"), text.index("corrode.") + 8
    findings = collection.extract(Document("mine", text, spans=[Span("mine", start, end)]), words=5)

    cited = [(p.highlighted, p.section == "Background") for f in findings for p in f.passages]
    assert sorted(set(cited)) == [(False, False), (True, True)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "There are no examples"),
        ({"like": {"a": LOOSE, "b": []}}, "no examples of 'b'"),
        ({"like": [LOOSE, "?! ..."]}, r"'\?! \.\.\.' has no words"),
        ({"like": Span(FIRST, 0, 9000)}, "0 to 9000 does not fit document 'ink-nozzle-cap'"),
        ({"like": Span(FIRST, -1, 9)}, "does not fit"),
        ({"like": Span(FIRST, 9, 9)}, "does not fit"),
        ({"like": Span("other", 0, 9)}, "'other', which is not in the collection"),
        ({"like": Span(FIRST, 0.0, 9.0)}, "is not an example"),
        ({"like": b"bytes"}, "b'bytes' is not an example"),
        ({"like": str(EXAMPLES / "problem.txt")}, r"is the name of a file.*pathlib\.Path"),
        ({"like": "porblem.txt"}, "is the name of a file"),
        ({"like": EXAMPLES / "missing.txt"}, "There is no file or folder .*missing.txt"),
        ({"like": LOOSE, "unlike": LOOSE}, "both an example and a counter-example"),
        ({"like": LOOSE, "unlike": {"liek": "Other words."}}, "Did you mean like"),
        ({"like": LOOSE, "complete": [5]}, "complete cannot hold 5"),
        ({"like": LOOSE, "words": 0}, "words cannot be 0"),
        ({"like": LOOSE, "recall": 2}, "recall cannot be 2"),
        ({"like": LOOSE, "method": None}, "There is no method None"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(patents, arguments, message):
    with pytest.raises(Error, match=message):
        patents.extract(**arguments)
