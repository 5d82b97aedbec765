"""Damaged files, made from a seed: each gives sound documents, or says why not in our own words."""

import gzip
import json
import os
import random

import pytest
from readers import test_markup as markup
from readers.made import PROSE, docx, highlight, lines, paragraph, pdf, read, run, saved, zipped

from likethis.index.building import shard_of
from likethis.readers.file import File
from likethis.readers.formats import documents_in
from likethis.readers.options import ReadOptions
from likethis.readers.tables.records import to_record

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 15))
TEXT = "SUMMARY\n\n[0001] A pump.\n\n1.1 It leaks.\n\nWe claim:\n1. A pump.\n2. A seal.\n"
RECORD = {
    "id": "a",
    "text": "It leaks.<br>Badly.",
    "spans": [{"aspect": "x", "start": 0, "end": 9}],
    "blocks": [{"kind": "page", "start": 0, "end": 9, "label": "1"}],
    "complete": ["x"],
}
LISTED = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr><w:outlineLvl w:val="1"/>'
BODY = paragraph(run("It "), run("leaks.", "yellow"), settings=LISTED) * 2
BODY += f"<w:tbl><w:tr><w:tc>{paragraph(run('A cell.'))}</w:tc></w:tr></w:tbl>"
NUMBERING = (
    '<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
    '<w:numFmt w:val="lowerRoman"/><w:lvlText w:val="(%1)"/></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
)
SAMPLES = {
    "a.txt": TEXT,
    "a.md": "---\ntitle: Pump\n---\n# Pump\n\nArt\n---\n```\n# code\n```\n" + TEXT,
    "a.csv": 'Reviews\nid,title,review\n1,Bad,"It leaks, and\nit is ""loud""."\n2,,Café is fine.\n',
    "a.jsonl": f"{json.dumps(RECORD)}\n" * 2,
    "a.json": json.dumps({"rows": [RECORD, {"text": ["One.", "Two."]}]}),
    "grant.xml": markup.GRANT * 2,
    "pap.xml": markup.PAP,
    "patdoc.sgm": markup.PATDOC,
    "epo.xml": markup.EPO,
    "a.aps": markup.APS,
    "google.html": markup.GOOGLE,
    "a.html": "<html><h1>Pump</h1><p>It <b>leaks</b>.<ul><li>Oil</ul><table><td>1</table></html>",
    "a.pdf": pdf(*[[lines(PROSE), highlight(70, 690, 200, 710)]] * 2, pageCompression=0),
    "a.zip": zipped({"a.txt": TEXT, "b.txt.gz": gzip.compress(TEXT.encode(), mtime=0)}),
}
PIECES = [*(bytes([byte]) for byte in b'\0\xff\xe9\r\n"\\<>&,;[]{}#-09 '), b"", b"\n\n", b"9" * 12]


def mutated(content, chance):
    content = content.encode() if isinstance(content, str) else content
    for _ in range(chance.randint(1, 4)):
        at, elsewhere = (chance.randrange(len(content) + 1) for _ in range(2))
        piece = chance.choice([chance.choice(PIECES), content[elsewhere : elsewhere + 30]])
        content = content[:at] + piece + content[at + chance.choice([0, 1, 1, 20]) :]
    return content


def check(path, content):
    path.write_bytes(content)
    documents = list(documents_in(File.at(path, path.name, ReadOptions())))

    assert documents or path.suffix == ".zip", content
    for document in documents:
        assert "please report" not in document.lost, content
        for place in (*document.blocks, *document.spans):
            assert 0 <= place.start <= place.end <= len(document.text), content
        assert to_record(document)["text"] == document.text
    shard_of(documents)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_explained(tmp_path, name):
    for seed in range(ROUNDS):
        check(tmp_path / name, mutated(SAMPLES[name], random.Random(seed)))


def test_a_word_file_with_odd_parts_is_read_or_explained(tmp_path):
    for seed in range(ROUNDS):
        parts = [BODY, NUMBERING]
        parts[seed % 2] = mutated(parts[seed % 2], random.Random(seed)).decode("latin-1")
        check(tmp_path / "a.docx", docx(parts[0], numbering=parts[1]))


def test_comments_in_a_saved_patent_page_are_no_text(tmp_path):
    page = markup.GOOGLE.replace("a seal.", "a <!-- drawn -->seal.")

    assert read(saved(tmp_path, "a.html", page))[0].text.endswith("a seal.")


def test_an_unknown_way_of_packing_is_named(tmp_path):
    deflate64 = SAMPLES["a.zip"].replace(b"\x14\0\0\0\x08\0", b"\x14\0\0\0\x09\0")

    assert "a.txt is packed in an unknown way" in read(saved(tmp_path, "a.zip", deflate64))[0].lost


@pytest.mark.parametrize(
    ("cells", "count"), [("x" * 50_000, 1), ('5" wide,"open', 10_000)], ids=["letters", "quotes"]
)
def test_csv_that_is_hard_to_scan_keeps_every_row(tmp_path, cells, count):
    table = "id,text,note\n" + "".join(f"{number},{cells}\n" for number in range(count))
    documents = read(saved(tmp_path, "a.csv", table))

    assert [document.text for document in documents] == [cells.partition(",")[0]] * count
