"""Write a corpus in each format that is read: python speed_formats.py CORPUS FOLDER"""

import csv
import json
import re
import sys
import textwrap
from html import escape
from pathlib import Path

import docx
import pyarrow
import pyarrow.parquet
from reportlab.pdfgen.canvas import Canvas
from speed_timing import documents_of
from xlsxwriter import Workbook

LINES_A_PAGE = 55


def tagged(paragraphs):
    return "".join(f"<p>{escape(paragraph)}</p>\n" for paragraph in paragraphs)


def write_text(paragraphs, path):
    path.write_text("\n\n".join(paragraphs), encoding="utf-8")


def write_html(paragraphs, path):
    path.write_text(f"<!doctype html><title>Page</title><main>{tagged(paragraphs)}</main>", "utf-8")


def write_article(paragraphs, path):
    path.write_text(f"<article><front/><body>{tagged(paragraphs)}</body></article>", "utf-8")


def write_patent(paragraphs, path):
    description = f"<description>{tagged(paragraphs)}</description>"
    path.write_text(f"<us-patent-grant>{description}</us-patent-grant>", "utf-8")


def write_word(paragraphs, path):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(path)


def write_pdf(paragraphs, path):
    lines = [line for paragraph in paragraphs for line in [*textwrap.wrap(paragraph, 80), ""]]
    canvas = Canvas(str(path))
    for first in range(0, len(lines), LINES_A_PAGE):
        page = canvas.beginText(60, 800)
        page.textLines(lines[first : first + LINES_A_PAGE])
        canvas.drawText(page)
        canvas.showPage()
    canvas.save()


def write_csv(rows, path):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])


def write_excel(rows, path):
    with Workbook(path, {"strings_to_urls": False, "strings_to_formulas": False}) as workbook:
        sheet = workbook.add_worksheet()
        for number, cells in enumerate([rows[0].keys(), *(row.values() for row in rows)]):
            sheet.write_row(number, 0, list(cells))


A_FILE_A_DOCUMENT = {
    "txt": write_text,
    "md": write_text,
    "html": write_html,
    "nxml": write_article,
    "xml": write_patent,
    "docx": write_word,
    "pdf": write_pdf,
}
A_ROW_A_PARAGRAPH = {
    "jsonl": lambda rows, path: path.write_text("\n".join(map(json.dumps, rows))),
    "json": lambda rows, path: path.write_text(json.dumps(rows)),
    "csv": write_csv,
    "xlsx": write_excel,
    "parquet": lambda rows, path: pyarrow.parquet.write_table(
        pyarrow.Table.from_pylist(rows), path
    ),
}


def main(corpus, folder):
    documents = [
        [" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", document["text"])]
        for document in documents_of(corpus)
    ]
    paragraphs = (paragraph for document in documents for paragraph in document)
    rows = [{"id": f"p{number}", "text": text} for number, text in enumerate(paragraphs)]
    for suffix, write in A_FILE_A_DOCUMENT.items():
        (folder / suffix).mkdir(parents=True)
        for number, document in enumerate(documents):
            write(document, folder / suffix / f"{number}.{suffix}")
    for suffix, write in A_ROW_A_PARAGRAPH.items():
        (folder / suffix).mkdir(parents=True)
        write(rows, folder / suffix / f"all.{suffix}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
