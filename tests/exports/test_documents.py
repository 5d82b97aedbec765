"""Word, Markdown and the notebook's display, each read back by another library."""

import re

import docx
import lxml.html
import pytest
from markdown_it import MarkdownIt


def word_paragraphs(findings, folder):
    findings.save(folder / "out.docx")
    document = docx.Document(folder / "out.docx")
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    return [part.text for part in (*document.paragraphs, *cells)]


def markdown_paragraphs(findings, folder):
    findings.save(folder / "out.md")
    page = lxml.html.fromstring(
        MarkdownIt("gfm-like", {"linkify": False}).render((folder / "out.md").read_text("utf-8"))
    )
    assert not page.xpath("//script | //img | //a | //li | //em | //code | //b | //u")
    return [part.text_content() for part in page.xpath("//h1|//h2|//h3|//h4|//p|//td")]


each_format = pytest.mark.parametrize("paragraphs", [word_paragraphs, markdown_paragraphs])


def legible(text):
    return re.sub("[\x00\x07\x1b\ud83d]", "\ufffd", text)


@each_format
def test_every_document_is_accounted_for(contracts, paragraphs, tmp_path):
    found = paragraphs(contracts, tmp_path)
    assert found[0] == "Term and law in 4 documents"
    at = found.index("Shop lease (lease)")
    assert found[at + 1] == contracts[2].passages[0].text
    assert re.search(r"p\. 2, Termination · score 0\.90 · .*terminate.* example 2", found[at + 2])
    assert {"supply – unsure", "Absent from 2 documents", "nda", "scan.pdf has no text."} < {*found}


@each_format
def test_text_stays_text(awkward, paragraphs, tmp_path):
    found = paragraphs(awkward, tmp_path)
    assert [f for f in awkward if legible(f.passages[0].text) not in found] == []


def test_word_has_headings_to_navigate_by(contracts, tmp_path):
    contracts.save(tmp_path / "out.docx")
    paragraphs = docx.Document(tmp_path / "out.docx").paragraphs
    chapters = [paragraph.text for paragraph in paragraphs if paragraph.style.name == "Heading 1"]
    assert chapters == ["Term", "Law", "How this was made"]


def test_a_notebook_shows_the_counts_and_the_first_findings(awkward):
    page = lxml.html.fromstring(awkward._repr_html_())
    assert not page.xpath("//script | //img | //u")
    assert [cell.text for cell in page.xpath("//table[1]//td")] == ["=a<u>", "12", "0", "0", "0"]
    assert all(legible(f.passages[0].text) in page.text_content() for f in awkward[:10])
    assert page.text_content().endswith("and 2 more findings")
