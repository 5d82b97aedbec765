"""Tokens and sentences: the hard cases, and what holds for any text."""

import unicodedata
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from likethis import Collection, Document
from likethis.index.building import shard_of
from likethis.text.sentences import LONGEST_SENTENCE
from likethis.text.tokens import tokenise

PIECES = (
    *'The It pump FIG No Mai a 1 3 . . ) ( : ; , - • 。 水 " 🙂 e\u0301 \ud83d \u200b \x00'.split(
        " "
    ),
    *(" ", " ", ". ", "a) ", "\n", "\r\n", "\n\n", "x" * 60),
)
tricky = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
any_text = st.text() | st.lists(tricky, max_size=40).map("".join)


def sentences(text):
    shard = shard_of([Document("only", text)])
    return [shard.text(number) for number in range(shard.n_sentences)]


def is_blank(character):
    is_control = unicodedata.category(character) == "Cc"
    return character.isspace() or is_control or character in "\ufeff\u200b"


@pytest.mark.parametrize(
    "marked",
    [
        "As FIG. 3 shows, U.S. Pat. No. 5,685,074 has a cap. |It leaks.",
        "Acme Inc. sells lids, e.g. the one that Lee et al. [2004] tried. |It leaks.",
        "Appl. Ser. No. 10/123,456 is by Dr. J. R. Smith. |The gap is 1.5 mm. |See www.acme.com.",
        'He said: "The pump leaks. |It is loud. |Nobody wants it." |Then he left.',
        'The pump (see the drawing. |It leaks. |"So be it. |Nobody minds.',
        "Contents\n|1. Introduction ........ 1\n|2. Methods . . . . . . 5\n\n|The pump leaks.",
        "The pump draws water from the lower tank and forces it through the\n"
        "Venturi pipe towards the filter. |It stands on a frame beside the\r\nwall of the house.",
        "great phone. |battery dies fast",
        "喷嘴容易堵塞。|墨水会变干！|为什么？|不知道",
        "ノズルが詰まる．|幅は３．５ミリである．|「困る。」|次へ。",
        "很好用!|电池不行.|价格是3.5元",
        "เริ่มในปี พ.ศ.สองพัน",
        "यह एक कलम है। |नोज़ल बंद हो जाता है।",
    ],
)
def test_sentences_end_where_a_reader_ends_them(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("unit", ["pump leaks again ", "水泵漏", '("Open ', "1 . . . ", "a\n"])
def test_megabytes_without_an_end_are_cut_into_bounded_units(unit):
    text = unit * ((5_000_000 if unit.startswith("pump") else 300_000) // len(unit))
    shard = shard_of([Document("endless", text)])

    assert np.diff(shard.sentence_bounds).max() <= LONGEST_SENTENCE
    assert (shard.token_end - shard.token_start).sum() == len("".join(text.split()))


def test_the_aspect_at_the_end_of_a_long_claim_is_found():
    claim = "1. A press comprising " + "a frame that carries a roller beside a guide rail; " * 90
    claim += "wherein a heater keeps the nozzle from clogging with dried ink."
    (finding,) = Collection([Document("claim", claim)]).extract(
        "Dried ink clogs a nozzle unless it is heated.", words=5, method="bm25"
    )

    (passage,) = finding.passages
    assert passage.end == len(claim) and len(passage.text.split()) < LONGEST_SENTENCE


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_list_item_keeps_its_lead_in(gap):
    lead_in, item = "Either party may withdraw if the other:", "(c) commits fraud or bribery; or"
    lines = [lead_in, "(a) is insolvent;", "(b) is sold;", item, "(d) pays late."]
    contract = Document("contract", "Fees are due monthly.\n\n" + gap.join(lines))
    (finding,) = Collection([contract]).extract("Bribery and fraud.", words=2, method="bm25")

    assert [passage.text for passage in finding.passages] == [lead_in, item]


@given(any_text)
def test_tokens_are_those_of_a_slow_tokenizer(text):
    def run_of(place):
        character = text[place]
        if is_blank(character):
            return None
        unspaced = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH KATA", "THAI", "LAO", "KHMER", "MYAN")
        in_word = unicodedata.category(character)[0] in "LNM" or character in "\xad\u200c\u200d"
        is_alone = unicodedata.name(character, "").startswith(unspaced)
        return "word" if in_word and not is_alone else place

    runs = [list(run) for key, run in groupby(range(len(text)), run_of) if key is not None]
    tokens = tokenise(text)

    assert list(zip(tokens.start, tokens.end, strict=True)) == [(r[0], r[-1] + 1) for r in runs]
    assert [tokens.forms[form] for form in tokens.form] == [text[r[0] : r[-1] + 1] for r in runs]


@given(any_text)
def test_sentences_cover_their_text_once(text):
    shard = shard_of([Document("before", "Other words."), Document("any", text)])
    edges = [0, *np.column_stack([shard.start, shard.end])[1:].ravel(), len(text)]
    parts = [text[start:end] for start, end in pairwise(edges)]

    assert "".join(parts) == text
    assert all(map(is_blank, "".join(parts[::2])))
    assert not any(is_blank(part[0]) or is_blank(part[-1]) for part in parts[1::2])


@settings(max_examples=100)
@given(st.lists(tricky, min_size=2, max_size=4))
@example(["Part 1", ". The pump", " .It"])
@example(["It is so:\n(", "a) pump"])
def test_a_document_is_split_alike_whatever_shares_its_batch(texts):
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    together, apart = shard_of(documents), [shard_of([document]) for document in documents]

    for name in ("start", "end", "words", "opens_paragraph", "heading", "lead_in"):
        assert list(getattr(together, name)) == [v for own in apart for v in getattr(own, name)]
