import hashlib

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

import likethis
from likethis import Collection, Document, Error
from likethis.exports import sheets


@pytest.fixture
def saved(tmp_path):
    def load(findings):
        findings.save(tmp_path / "out.xlsx")
        return openpyxl.load_workbook(tmp_path / "out.xlsx")

    return load


def records(sheet):
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_chart_has_a_row_a_document_with_cited_quotes(contracts, saved):
    nda, lease, supply, scan = records(saved(contracts).worksheets[0])
    assert lease["term"] == f"{contracts[2].passages[0].text}  [p. 2, Termination]"
    assert (lease["Title"], lease["year"], nda["status"]) == ("Shop lease", 2021, "draft")
    statuses = [row["term status"] for row in (nda, lease, supply, scan)]
    assert statuses == ["absent", "found", "unsure", "unreadable"]
    assert (nda["term"], scan["term"]) == (None, "scan.pdf has no text.")


def test_the_counts_add_up_and_each_passage_says_why(contracts, saved):
    book = saved(contracts)
    counts = [row[:7] for row in book["Summary"].values][1:]
    assert counts == [("term", 1, 1, 1, 1, 4, 2), ("law", 1, 0, 2, 1, 4, 1)]
    first, *others = records(book["Passages"])
    assert len(others) == 2
    assert (first["Page"], first["Section"], first["year"]) == (2, "Termination", 2021)
    assert "terminate" in first["Words that counted"]
    assert first["Most like"] == "2. The tenant may terminate on written notice."


def test_sheets_open_ready_to_read(contracts, saved):
    book = saved(contracts)
    for sheet in book:
        assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", sheet.dimensions)
    chart = book["Chart"]
    assert chart["D3"].alignment.wrap_text
    assert chart.column_dimensions["D"].width > 50
    assert chart.row_dimensions[3].height > chart.row_dimensions[2].height


def test_the_run_is_recorded_without_its_password(saved, tmp_path):
    (source := tmp_path / "a.txt").write_text("The hinge jams. It is blue.")
    collection = Collection.read(source, encoder="none", password="hunter2")
    rows = list(
        saved(collection.extract({"fault": ["It jams."]}, ["Blue."], words=3))["Run"].values
    )
    assert ("Version", None, f"likethis {likethis.__version__}") in rows
    assert ("Amount", None, "3 words a document") in rows
    assert {("Example 1", "fault", "It jams."), ("Counter-example 1", "fault", "Blue.")} < set(rows)
    assert ("Input (SHA-256)", str(source), hashlib.sha256(source.read_bytes()).hexdigest()) in rows
    assert "hunter2" not in str(rows)


def test_text_stays_text(awkward, saved):
    book = saved(awkward)
    for cell in (cell for sheet in book for row in sheet for cell in row):
        assert (cell.data_type, cell.hyperlink) in {("s", None), ("n", None)}
    for row, finding in zip(records(book["Passages"]), awkward, strict=True):
        text = finding.passages[0].text.replace("\x00", "\ufffd").replace("\ud83d", "\ufffd")
        assert unescape(row["Passage"]) == unescape(row["=note<i>"]) == text


def test_a_passage_longer_than_a_cell_loses_nothing(findings_with, saved):
    text = "😀 clause " * 4000 + "end"
    book = saved(findings_with([Document("long", text)], {"term": {"long": [text]}}))
    rows = records(book["Passages"])
    assert "".join(row["Passage"] for row in rows) == text
    assert all(len(row["Passage"].encode("utf-16-le")) <= 2 * 32_767 for row in rows)
    cell = records(book["Chart"])[0]["term"]
    assert cell.endswith("[…]")
    assert "see the Passages sheet" in cell.partition("\n")[0]


def test_only_columns_of_plain_numbers_become_numbers(findings_with, saved):
    own = [("5", "007", 10**18, float("nan")), ("4.5", "12", 1, 0.5)]
    documents = [
        Document(str(n), "Text.", metadata=dict(zip("abcd", row, strict=True)))
        for n, row in enumerate(own)
    ]
    rows = records(saved(findings_with(documents, {"term": {}}))["Chart"])
    assert [[row[key] for key in "abcd"] for row in rows] == [
        [5, "007", str(10**18), None],
        [4.5, "12", 1, 0.5],
    ]


def test_more_rows_than_a_sheet_holds_are_refused(contracts, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "_MOST_ROWS", 3)
    with pytest.raises(Error, match=r"\.csv or \.parquet"):
        contracts.save(tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())
