"""CSV, Parquet, JSON Lines, and tables in Python."""

import csv
import json
from datetime import date

import pandas
import pyarrow.parquet as pq
import pytest

from likethis import Document
from likethis.exports import open_batches
from likethis.exports.parquet import SCHEMA, read_table


def csv_rows(findings, folder):
    findings.save(folder / "out.csv")
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_accounts_for_every_document_and_keeps_its_columns(contracts, tmp_path):
    rows = {(row["document"], row["aspect"]): row for row in csv_rows(contracts, tmp_path)}
    assert [row["status"] for row in rows.values()] == [finding.status for finding in contracts]
    lease = rows["lease", "term"]
    assert (lease["page"], lease["section"], lease["year"]) == ("2", "Termination", "2021")
    assert (
        contracts.collection["lease"].text[int(lease["start"]) : int(lease["end"])] == lease["text"]
    )
    assert rows["nda", "law"]["source_status"] == "draft"
    assert rows["nda", "law"]["nearest"] == "Secrets are kept for ever."
    assert rows["scan", "law"]["reason"] == "scan.pdf has no text."


def test_csv_text_stays_text(awkward, tmp_path):
    rows = csv_rows(awkward, tmp_path)
    for row, finding in zip(rows, awkward, strict=True):
        text = finding.passages[0].text.replace("\x00", "\ufffd").replace("\ud83d", "\ufffd")
        assert row["text"] == ("'" + text if text[0] in "=+-@" else text)
        assert not any(cell.startswith(tuple("=+-@")) for cell in [*row, *row.values()])


def test_csv_leaves_negative_numbers_alone(findings_with, tmp_path):
    document = Document("1", "Text.", metadata={"a": -2, "b": "-2.5", "c": "-2+3", "d": ["x", "y"]})
    (row,) = csv_rows(findings_with([document], {"term": {}}), tmp_path)
    assert [row[key] for key in "abcd"] == ["-2", "-2.5", "'-2+3", "x; y"]


def test_json_lines_keep_every_character(awkward, findings_with, tmp_path):
    breaks = findings_with([Document("1", "a\u2028b\x85c")], {"term": {"1": ["a\u2028b\x85c"]}})
    for findings in (awkward, breaks):
        findings.save(tmp_path / "out.jsonl")
        lines = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
        assert list(map(json.loads, lines)) == [finding.to_record() for finding in findings]


def test_parquet_gives_back_the_findings(contracts, tmp_path):
    contracts.save(tmp_path / "out.parquet")
    table = pq.read_table(tmp_path / "out.parquet")
    assert table.schema == SCHEMA
    assert read_table(table) == (list(contracts), {d.id: d.metadata for d in contracts.collection})


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_batches_give_what_one_write_gives(contracts, suffix, tmp_path):
    whole, parts = tmp_path / f"whole{suffix}", tmp_path / f"parts{suffix}"
    contracts.save(whole)
    with open_batches(parts, ["year", "status"]) as write:
        write([], {})
        for at, document in enumerate(contracts.collection):
            write(contracts[2 * at : 2 * at + 2], {document.id: document.metadata})
    read = pq.read_table if suffix == ".parquet" else type(whole).read_bytes
    assert read(parts) == read(whole)


def test_a_data_frame_has_typed_columns_and_reasons(contracts):
    frame = contracts.to_pandas(explain=True).set_index(["document", "aspect"])
    lease = frame.loc["lease", "term"]
    assert (lease["page"], lease["year"]) == (2, 2021)
    assert lease["example"] == "The tenant may terminate on written notice."
    assert "terminate" in lease["words"]
    assert frame["page"].dtype == pandas.Int64Dtype()
    assert pandas.isna(frame.loc["nda", "term"]["text"])


def test_a_column_of_mixed_types_becomes_text(findings_with):
    values = [date(2020, 1, 2), 1, None]
    documents = [Document(str(n), "Text.", metadata={"v": v}) for n, v in enumerate(values)]
    table = findings_with(documents, {"term": {}}).to_arrow()
    assert table["v"].to_pylist() == ["2020-01-02", "1", None]


def test_arrow_keeps_every_passage_at_its_length(awkward):
    table = awkward.to_arrow(explain=True)
    for row, finding in zip(table.to_pylist(), awkward, strict=True):
        assert len(row["text"]) == row["end"] - row["start"]
        assert row["text"] == finding.passages[0].text or "\ud83d" in finding.passages[0].text
