import csv
import datetime
import io
import json

import pandas
import pyarrow
import pytest
import xlsxwriter
from readers.made import read, read_one, saved

from likethis import Collection, Error

ROWS = [
    ["product", "stars", "opinion"],
    ["Kettle", "2", "The lid leaks, and the café’s “fix” failed."],
    ["Toaster", "5", 'Works well; the "bagel" setting is good.'],
    ["Blender", "1", "Too loud.\nIt broke after one week of use."],
]
TEXTS = [row[2] for row in ROWS[1:]]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def table(rows=ROWS, **dialect):
    content = io.StringIO()
    csv.writer(content, **dialect).writerows(rows)
    return content.getvalue()


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


SAVED_WAYS = {
    "clean": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "bars": table(delimiter="|"),
    "stated separator": "sep=;\r\n" + table(delimiter=";"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "old Mac": table(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "byte-order mark": table().encode("utf-8-sig"),
    "cp1252": table(delimiter=";").encode("cp1252"),
    "UTF-16": table(delimiter="\t").encode("utf-16"),
    "title": "Reviews, spring\r\n\r\n" + table(delimiter=";"),
    "padded title": table([["Exported", "today", ""], ["", "", ""], *ROWS]),
    "empty columns": table([["", *row, ""] for row in ROWS]),
    "totals": table([*ROWS, ["Grand Total", "8", ""], ["", "", "TOTAL:"]]),
    "header again": table([*ROWS[:2], ROWS[0], *ROWS[2:]]),
}


@pytest.mark.parametrize("way", SAVED_WAYS)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, way):
    documents = read(saved(tmp_path, "a.csv", SAVED_WAYS[way]))
    assert [document.text for document in documents] == TEXTS
    assert documents[0].metadata == {"product": "Kettle", "stars": "2"}


def test_blank_rows_missing_values_and_tags_are_never_hits(tmp_path):
    rows = [["stars", "review"], [1, "It leaks.<br /><br />It rusts &amp; smells."], [], [2, ""]]
    path = saved(tmp_path, "a.csv", table([*rows, ["", ""], [5, "<br>"], [3, "It leaks too."]]))
    collection = Collection.read(path, encoder="none")
    assert [d.id for d in collection] == [f"{path}:{row}" for row in (2, 4, 6, 7)]
    assert [d.text for d in collection] == [
        "It leaks.\n\nIt rusts & smells.",
        "",
        "",
        "It leaks too.",
    ]
    findings = collection.extract(["It leaks."], words=50)
    assert [bool(finding.passages) for finding in findings] == [True, False, False, True]


def test_a_control_character_in_a_cell_stays(tmp_path):
    assert read_one(saved(tmp_path, "a.csv", "id;text\n1;It\0 leaks.\n")).text == "It\0 leaks."


def test_a_huge_cell_is_read_whole(tmp_path):
    text = "A long line, with a break.\n" * 6000 + "The end."
    assert read_one(saved(tmp_path, "a.csv", table([["id", "text"], ["x", text]]))).text == text


def test_stray_quotes_and_commas_swallow_no_row(tmp_path):
    content = (
        'id,text,stars\na,"Never closed,1\nb,"Big" is a lie,2\nc,One, two,3\nd,"Fine, too",4\n'
    )
    documents = read(saved(tmp_path, "a.csv", content))
    assert [d.text for d in documents] == ['"Never closed', '"Big" is a lie', "", "Fine, too"]
    assert "row 4 has 4 cells, but the header has 3" in documents[2].lost


@pytest.mark.parametrize("header", ["review\n", "Our survey\n\nComment\n", ""])
def test_one_column_keeps_its_commas(tmp_path, header):
    texts = ["It is loud, and it leaks.", "Sadly, it broke on day two.", "No faults at all."]
    assert [d.text for d in read(saved(tmp_path, "a.csv", header + "\n".join(texts)))] == texts


def test_a_table_without_a_header_keeps_its_first_row(tmp_path):
    assert [d.text for d in read(saved(tmp_path, "a.csv", table(ROWS[1:])))] == TEXTS


def test_two_likely_columns_are_named(tmp_path, command):
    path = saved(tmp_path, "a.csv", table([["Pros", "Cons"], TEXTS[:2], TEXTS[1:]]))
    done = command("read", path)
    assert done.returncode == 3
    assert "'Pros', 'Cons'. Choose with --column." in done.stderr
    assert [d.text for d in read(path, column="cons")] == TEXTS[1:]
    assert "no column 'con'. Give --column one of: 'Pros'" in read_one(path, column="con").lost


def test_a_workbook_gives_its_tables_with_true_rows_and_plain_values(tmp_path):
    rows = [[], ["", "Spring survey"], [], ["", "ID ", "day", "stars", "comment"]]
    rows += [["", 7, datetime.date(2024, 5, 1), 4, TEXTS[0]], [], ["", "", "", 2.5, TEXTS[1]]]
    sheets = {"Notes": [["Exported by the shop team"]], "Data": rows, "Sums": [["a", "b"], [1, 2]]}
    first, second = read(path := workbook(tmp_path / "a.xlsx", **sheets))
    assert (first.id, first.text) == ("7", TEXTS[0])
    assert json.dumps(first.metadata) == '{"day": "2024-05-01", "stars": 4}'
    assert (second.id, second.metadata["stars"]) == (f"{path}:Data:7", 2.5)


def test_a_cell_far_from_its_table_is_named_and_costs_only_its_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for name in ("Far", "Near"):
            book.add_worksheet(name).write_column(0, 0, ["text", TEXTS[0]])
        book.get_worksheet_by_name("Far").write(1_000_000, 200, "x")
    far, near = read(tmp_path / "a.xlsx")
    assert "a.xlsx:Far is past the limit on cells (100,000,000). Delete any stray" in far.lost
    assert near.text == TEXTS[0]


def test_other_tables_read_as_csv_does(tmp_path):
    frame = pandas.DataFrame(RECORDS, index=[10, 20, 30])
    frame.to_parquet(tmp_path / "a.parquet", index=False)
    frame.reset_index(drop=True).to_feather(tmp_path / "a.feather")
    for source in [
        frame,
        pyarrow.Table.from_pylist(RECORDS),
        tmp_path / "a.parquet",
        tmp_path / "a.feather",
        workbook(tmp_path / "a.xlsx", Sheet=ROWS),
        saved(tmp_path, "web.xls", table(delimiter="\t")),
        saved(tmp_path, "a.json", json.dumps(RECORDS, indent=1)),
        saved(tmp_path, "wrapped.json", json.dumps({"count": 3, "results": RECORDS})),
        saved(tmp_path, "lines.json", "\n".join(map(json.dumps, RECORDS))),
        saved(tmp_path, "array.jsonl", json.dumps(RECORDS)),
    ]:
        documents = read(source)
        assert [document.text for document in documents] == TEXTS
        assert documents[0].metadata == {"product": "Kettle", "stars": "2"}
    assert [document.id for document in read(frame)] == ["10", "20", "30"]


def test_a_frame_with_missing_values_or_no_clear_column():
    frame = pandas.DataFrame(
        {"text": ["It leaks.", None], "day": pandas.to_datetime(["2024-05-01", None])}
    )
    assert [(d.text, d.metadata["day"]) for d in read(frame)] == [
        ("It leaks.", "2024-05-01"),
        ("", None),
    ]
    with pytest.raises(Error, match="The table has several likely text columns: 'a', 'b'"):
        read(pandas.DataFrame({"a": TEXTS, "b": TEXTS}))


def test_a_review_of_one_word_is_no_row_of_totals(tmp_path):
    texts = ["Great service and food all round.", "Average", "The room was dirty and cold."]
    path = saved(tmp_path, "a.csv", table([["comment"], *([text] for text in texts)]))
    assert [document.text for document in read(path)] == texts
