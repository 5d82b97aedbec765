"""The quick ways to start, split and locate, each against the obvious one."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from likethis import Document
from likethis.index import sample
from likethis.index.building import shard_of
from likethis.index.cutting import cut
from likethis.index.quotes import _locate_exactly, letters_of, locate, sketch_of
from likethis.text import tokens


@pytest.mark.parametrize("line", [["-m", "likethis", "--help"], ["-c", "import likethis"]])
def test_starting_loads_no_numeric_library(line):
    done = subprocess.run([sys.executable, "-Ximporttime", *line], capture_output=True, text=True)
    loaded = {row.rpartition("|")[2].strip().partition(".")[0] for row in done.stderr.splitlines()}
    assert "likethis" in loaded
    assert not loaded & {"numpy", "scipy", "numba", "sklearn", "pandas", "pyarrow", "onnxruntime"}


def test_forms_that_collide_in_the_table_stay_apart(patents, monkeypatch):
    monkeypatch.setattr(tokens, "_TABLE_BITS", 6)
    text = " ".join(patent.text for patent in patents)
    found = tokens.tokenise(text)
    assert len(set(found.forms)) == len(found.forms) > 64
    spelled = [text[start:end] for start, end in zip(found.start, found.end, strict=True)]
    assert [found.forms[form] for form in found.form] == spelled


@given(st.text() | st.text("aAeé\u0301ßﬁ²½İΣς\u00ad한语 .-\n\ud800"), st.data())
def test_the_sketch_hides_no_quote(text, data):
    start = data.draw(st.integers(0, len(text)))
    quote = data.draw(st.sampled_from([text, text[start:], text.upper()]))
    shard = shard_of([Document("first", "Other words."), Document("second", text)])
    assert sketch_of(text) == sketch_of(letters_of(text))
    expected = list(_locate_exactly(quote, shard)) if letters_of(quote) else []
    assert list(locate(quote, shard)) == expected


def test_the_sample_is_bounded_and_is_the_same_in_pieces(monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_CHARACTERS", 5_000)
    documents = [Document(f"d{number}", "x" * (number % 97)) for number in range(3_000)]
    whole = sample.sample_of(documents)
    assert 5_000 <= sum(len(document.text) for document in whole) < 5_100
    assert np.ptp([documents.index(document) for document in whole]) > 2_700
    pieces = [sample.sample_of(documents[at : at + 700]) for at in range(0, 3_000, 700)]
    assert sample.sample_of(document for piece in pieces for document in piece) == whole


def test_a_new_document_leaves_most_shards_as_they_were(small_limits):
    documents = [Document(f"d{number}", "x" * 500) for number in range(500)]
    before = list(cut(documents))
    after = list(cut([Document("new", "x" * 3_000), *documents]))
    assert [document for batch in before for document in batch] == documents
    assert len(before) > 30 and sum(batch not in before for batch in after) <= 4
