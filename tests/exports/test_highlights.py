"""Highlighted copies of PDF and Word files."""

import re
import shutil
import zipfile

import docx
import pytest
from docx.enum.text import WD_COLOR_INDEX
from pdfminer.high_level import extract_pages
from pdfminer.layout import LTTextBox
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import resolve1
from reportlab.pdfgen.canvas import Canvas

from likethis import Collection, Error
from likethis.core.errors import UsageError

FAULT = "However, the valve leaks when the water is cold, and it is hard to mend."
CURE = "We therefore warm the seat of the valve with a small coil."
PAGES = [
    ["Valves are found in every house and in most gardens.", FAULT[:47].strip()],
    [FAULT[47:].strip(), "Plumbers have long known of this.", CURE],
]


def write_pdf(path, pages=PAGES, **options):
    canvas = Canvas(str(path), **options)
    for lines in pages:
        for number, line in enumerate(lines):
            canvas.drawString(72, 600 - 15 * number, line)
        canvas.showPage()
    canvas.save()


def write_word(path):
    document = docx.Document()
    paragraph = document.add_paragraph(f"Café 😀 valves are common. {FAULT[:13]}")
    bold = paragraph.add_run(FAULT[13:24])
    bold.bold = bold.underline = True
    paragraph.add_run(f"{FAULT[24:]} Plumbers know this.")
    document.add_comment(bold, "Is that so?", author="Colleague")
    document.add_table(1, 2).rows[0].cells[1].text = CURE
    document.save(path)


@pytest.fixture
def marked(findings_with, tmp_path):
    """The findings of a folder in which each document has a fault, a cure, and an overlap."""

    def find(**options):
        collection = Collection.read(tmp_path / "in", encoder="none", **options)
        quotes = {"fault": {}, "cure é": {}, "cause": {}}
        for document in collection:
            if "However" in (text := document.text):
                fault = text[text.index("However") : text.index("mend.") + 5]
                for own, quote in zip(quotes.values(), [fault, CURE, "water is cold"], strict=True):
                    own[document.id] = [quote]
        return findings_with(collection, quotes)

    (tmp_path / "in").mkdir()
    return find


@pytest.mark.parametrize(("name", "write"), [("a.pdf", write_pdf), ("a.docx", write_word)])
def test_a_copy_given_as_examples_yields_its_passages(marked, tmp_path, name, write):
    write(original := tmp_path / "in" / name)
    content, findings = original.read_bytes(), marked()
    (copy,) = findings.highlight(tmp_path / "out")

    assert original.read_bytes() == content
    taught = findings.collection.learn(copy, method="bm25").learned.aspects
    assert {a.name: a.like for a in taught} == {f.aspect: [f.passages[0].text] for f in findings}
    assert all(decided.document == str(original) for a in taught for decided in a.decisions)


def test_pdf_annotations_lie_on_their_lines_with_a_colour_an_aspect(marked, tmp_path):
    write_pdf(tmp_path / "in" / "a.pdf")
    (copy,) = marked().highlight(tmp_path / "out")
    with copy.open("rb") as file:
        first, second = ([*map(resolve1, resolve1(p.annots))] for p in PDFPage.get_pages(file))
    assert [one["Contents"] for one in first] == [b"fault", b"cause"]
    assert {one["Subtype"].name for one in first + second} == {"Highlight"}
    assert first[0]["C"] == second[0]["C"] != second[1]["C"]

    boxes = [box for box in list(extract_pages(copy))[1] if isinstance(box, LTTextBox)]
    (line,) = [line for box in boxes for line in box if CURE in line.get_text()]
    left, bottom, right, top = line.bbox
    corners = [left, top, right, top, left, bottom, right, bottom]
    assert second[1]["QuadPoints"] == pytest.approx(corners, abs=3)


def test_word_runs_keep_their_look_and_comments_name_the_aspects(marked, tmp_path):
    write_word(tmp_path / "in" / "a.docx")
    (copy,) = marked().highlight(tmp_path / "out")
    document = docx.Document(copy)
    runs = document.paragraphs[0].runs
    assert "".join(run.text for run in runs if run.font.highlight_color) == FAULT
    assert [run.text for run in runs if run.bold and run.underline] == [FAULT[13:24]]
    assert [one.text for one in document.comments] == ["Is that so?", "fault", "cure é", "cause"]
    assert len({comment.comment_id for comment in document.comments}) == 4


def test_the_copy_of_a_locked_pdf_stays_locked(marked, tmp_path):
    write_pdf(tmp_path / "in" / "a.pdf", encrypt="sesame")
    (copy,) = marked(password="sesame").highlight(tmp_path / "out")
    assert Collection.read(copy).documents[0].lost
    assert len(Collection.read(copy, password="sesame").documents[0].spans) == 3


def test_namesakes_stay_apart_and_copies_are_not_read_again(marked, tmp_path):
    for folder in ("x", "y"):
        (tmp_path / "in" / folder).mkdir()
        write_pdf(tmp_path / "in" / folder / "a.pdf")
    out = tmp_path / "in" / "out"
    assert marked().highlight(out) == [out / "x" / "a.pdf", out / "y" / "a.pdf"]
    marked().save(tmp_path / "in" / "copies.zip")
    assert zipfile.ZipFile(tmp_path / "in" / "copies.zip").namelist()[1:] == ["x/a.pdf", "y/a.pdf"]

    write_pdf(tmp_path / "in" / "y" / "a.pdf", [["Nothing of the kind is said here any more."]])
    assert len((findings := marked()).collection) == 2
    assert findings.highlight(out) == list(out.rglob("*.pdf")) == [out / "x" / "a.pdf"]


def test_a_folder_of_other_files_is_refused(marked, tmp_path):
    write_pdf(tmp_path / "in" / "a.pdf")
    shutil.copytree(tmp_path / "in", tmp_path / "backup")
    findings = marked()
    for folder, message in (("in", "holds inputs"), ("backup", "holds other files")):
        with pytest.raises(UsageError, match=message):
            findings.highlight(tmp_path / folder)
    assert len({path.read_bytes() for path in tmp_path.rglob("a.pdf")}) == 1


def test_a_changed_original_is_named_and_the_rest_are_written(marked, tmp_path):
    for name in ("a.pdf", "b.pdf"):
        write_pdf(tmp_path / "in" / name)
    findings = marked()
    write_pdf(tmp_path / "in" / "a.pdf", PAGES[::-1])
    with pytest.raises(Error, match=r"a\.pdf: It has changed"):
        findings.highlight(tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").glob("*.pdf")] == ["b.pdf"]


def test_the_command_highlights_and_takes_its_copies_back(command, tmp_path):
    (tmp_path / "in").mkdir()
    write_pdf(tmp_path / "in" / "a.pdf")
    write_word(tmp_path / "in" / "b.docx")
    (tmp_path / "cure.txt").write_text(CURE)
    common = ("extract", "in", "--encoder", "none", "--words", 5, "--format", "jsonl")
    first = command(*common, "--like", "cure.txt", "--highlight", "out")
    assert sorted(path.name for path in (tmp_path / "out").glob("[ab]*")) == ["a.pdf", "b.docx"]
    assert first.stdout.count(CURE) == 2
    assert command(*common, "--like", "out").stdout == first.stdout


@pytest.mark.parametrize("password", [None, "secret"])
def test_a_highlighted_pdf_has_the_same_bytes_in_every_run(marked, tmp_path, password):
    write_pdf(tmp_path / "in" / "a.pdf", encrypt=password)
    copies = [marked(password=password or ()).highlight(tmp_path / name)[0] for name in "xyz"]

    assert len({copy.read_bytes() for copy in copies}) == 1
    assert CURE in Collection.read(copies[0], password=password or ()).documents[0].text


def test_a_highlight_in_the_word_file_keeps_its_colour(findings_with, tmp_path):
    document = docx.Document()
    document.add_paragraph(f"{FAULT} ").add_run(CURE).font.highlight_color = WD_COLOR_INDEX.PINK
    document.save(path := tmp_path / "valve.docx")
    quotes = {"both": {str(path): [f"{FAULT} {CURE}"]}}

    (copy,) = findings_with(Collection.read(path, encoder="none"), quotes).highlight(tmp_path / "o")

    runs = [run for run in docx.Document(copy).paragraphs[0].runs if run.text]
    assert [run.font.highlight_color.name for run in runs] == ["YELLOW", "PINK"]


def test_an_aspect_named_after_a_highlighter_keeps_that_colour(findings_with, tmp_path):
    write_word(path := tmp_path / "valve.docx")
    quotes = {"green": {str(path): [FAULT]}, "cure": {str(path): [CURE]}}

    (copy,) = findings_with(Collection.read(path, encoder="none"), quotes).highlight(tmp_path / "o")

    xml = zipfile.ZipFile(copy).read("word/document.xml").decode()
    assert list(dict.fromkeys(re.findall('highlight w:val="(.*?)"', xml))) == ["green", "yellow"]
