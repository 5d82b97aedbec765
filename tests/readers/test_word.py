import io

import docx as python_docx
from hypothesis import given
from hypothesis import strategies as st
from readers.made import docx, labelled, marked, paragraph, read_one, run, saved

from likethis.readers.word.document import WordText


def numbered(text, depth, list_id=1):
    settings = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return paragraph(run(text), settings=settings)


def level(depth, form, pattern):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
    )


def test_tracked_changes_are_accepted(tmp_path):
    body = paragraph(
        run("Notice is "),
        "<w:del><w:r><w:delText>thirty</w:delText></w:r></w:del>",
        f"<w:ins>{run('sixty')}</w:ins><w:moveFrom>{run(' old place')}</w:moveFrom>",
        settings="<w:rPr><w:del/></w:rPr>",
    ) + paragraph(
        f"<w:moveTo>{run(' days.')}</w:moveTo>",
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>",
        "<w:r><w:instrText>PAGEREF x</w:instrText></w:r>",
    )
    assert read_one(saved(tmp_path, "a.docx", docx(body))).text == "Notice is sixty days."


def test_numbers_are_those_that_word_shows(tmp_path):
    numbering = (
        '<w:abstractNum w:abstractNumId="7">'
        + level(0, "upperRoman", "Article %1")
        + level(1, "decimalZero", "%1.%2").replace("<w:start", "<w:isLgl/><w:start")
        + level(2, "lowerLetter", "(%3)")
        + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="7"/><w:lvlOverride w:ilvl="0">'
        '<w:startOverride w:val="9"/></w:lvlOverride></w:num>'
    )
    styles = (
        '<w:style w:styleId="Top"><w:pPr><w:outlineLvl w:val="0"/>'
        '<w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="Own"><w:basedOn w:val="Top"/></w:style>'
    )
    top = '<w:pStyle w:val="Own"/>'
    body = [
        paragraph(run("Term"), settings=top),
        numbered("It ends:", 1),
        numbered("on notice;", 2),
        numbered("on default.", 2),
        paragraph(run("Fees"), settings=top),
        numbered("They are due.", 1),
        numbered("Signed.", 0, list_id=2),
    ]
    content = docx("".join(body), numbering=numbering, styles=styles)
    document = read_one(saved(tmp_path, "a.docx", content))
    assert document.text.split("\n\n") == [
        "Article I Term",
        "1.01 It ends:",
        "(a) on notice;",
        "(b) on default.",
        "Article II Fees",
        "2.01 They are due.",
        "Article IX Signed.",
    ]
    assert labelled(document, "paragraph")["1.01(b)"] == "(b) on default."
    assert list(labelled(document, "section")) == ["Article I Term", "Article II Fees"]


def test_a_merged_cell_is_read_once_and_a_nested_table_in_its_place(tmp_path):
    made = python_docx.Document()
    made.add_heading("Lease", 0)
    made.sections[0].header.paragraphs[0].text = "Running head"
    table = made.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Merged."
    table.cell(1, 0).add_table(1, 1).cell(0, 0).text = "Inner."
    table.cell(1, 1).text = "Last."
    made.save(tmp_path / "a.docx")
    document = read_one(tmp_path / "a.docx")
    assert (document.title, document.text.split()) == (
        "Lease",
        ["Lease", "Merged.", "Inner.", "Last."],
    )


def test_footnotes_and_text_boxes_do_not_break_their_sentence(tmp_path):
    box = f"<w:txbxContent>{paragraph(run('Boxed.'))}</w:txbxContent>"
    body = paragraph(
        run("Rent is "),
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
        f"<w:r><w:AlternateContent>{box}<w:Fallback>{box}</w:Fallback></w:AlternateContent></w:r>",
        run("due."),
    )
    notes = "".join(
        f'<w:footnote w:id="{n}">{paragraph(run(text))}</w:footnote>'
        for n, text in enumerate(["Separator", "Deleted note.", "In euros."])
    )
    document = read_one(saved(tmp_path, "a.docx", docx(body, footnotes=notes)))
    assert document.text == "Rent is due.\n\nBoxed.\n\nIn euros."
    assert labelled(document, "section") == {"Footnotes": "In euros."}


def test_a_highlight_is_joined_over_runs_and_into_its_list(tmp_path):
    body = [
        paragraph(
            run("😀 Plain. "),
            run("E", "yellow"),
            run("ither", "yellow"),
            run(" "),
            run("may end it:", "yellow"),
        ),
        paragraph(run("on notice.", "yellow"), run(" Fees.", "darkGreen")),
        paragraph(run("Costs.", "darkGreen")),
    ]
    assert marked(read_one(saved(tmp_path, "a.docx", docx("".join(body))))) == [
        ("yellow", "Either may end it:\n\non notice."),
        ("dark green", "Fees."),
        ("dark green", "Costs."),
    ]


def test_coloured_shading_is_a_highlight_and_grey_is_not(tmp_path):
    shaded = '<w:r><w:rPr><w:shd w:val="clear" w:fill="{}"/></w:rPr><w:t>{}</w:t></w:r>'.format
    body = paragraph(
        shaded("F5F5F5", "Pasted."), shaded("FFF200", "Marked."), shaded("auto", "No.")
    )
    assert marked(read_one(saved(tmp_path, "a.docx", docx(body)))) == [("yellow", "Marked.")]


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 12)), min_size=1, max_size=4))
def test_runs_hold_exactly_their_range_and_splitting_keeps_the_text(ranges):
    tabbed = "<w:r><w:rPr><w:b/></w:rPr><w:t>one</w:t><w:tab/><w:t>two😀</w:t></w:r>"
    word = WordText(docx(paragraph(run("First words "), tabbed) + paragraph(run("And more."))), "a")
    for start, size in ranges:
        held = "".join("".join(one.itertext()) for one in word.runs(start, start + size))
        assert held == word.text[start : start + size].replace("\n", "").replace("\t", "")
    word.save(copy := io.BytesIO())
    assert WordText(copy.getvalue(), "a").text == word.text
