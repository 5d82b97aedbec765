import io

import pypdfium2
import pytest
from readers.made import PROSE, highlight, labelled, lines, marked, pdf, read_one, saved, scan
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from likethis import Collection
from likethis.readers.pdf.document import PdfText
from likethis.readers.pdf.scans import has_ocr

LEFT = [
    "Known pumps have a draw-",
    "back, since their seals wear out when the water",
    "carries sand, and a worn seal lets the oil of the",
    "gearbox escape into the stream, where it harms",
    "the fish and spoils the water that farms take for",
]
RIGHT = [
    "their cattle, so that the owner has to stop the",
    "plant every few weeks and call for a fitter who",
    "must lift the whole shaft out of its housing and",
    "carry it to a workshop in the nearest town, and",
    "who then waits for days on end until the well-",
]
LAST = ["known maker of the seals sends him new ones."]
WHOLE = " ".join(LEFT + RIGHT + LAST).replace("draw- ", "draw").replace("well- ", "well-")
SCANNED = [f"{PROSE[0]} {line}" for line in PROSE[1:]] * 3
without_ocr = pytest.mark.skipif(has_ocr(), reason="OCR is installed")


def furniture(number):
    return [lines(["Journal of Small Pumps, volume 3"], y=770), lines([str(number)], 298, 30)]


def row_by_row(canvas):
    for number, (left, right) in enumerate(zip(LEFT, RIGHT, strict=True)):
        lines([left], y=700 - 12 * number)(canvas)
        lines([right], 320, 700 - 12 * number)(canvas)


@pytest.mark.parametrize(
    "columns",
    [[lines(LEFT), lines(RIGHT, 320)], [lines(RIGHT, 320), lines(LEFT)], [row_by_row]],
    ids=["in order", "right first", "row by row"],
)
def test_a_passage_runs_over_columns_and_pages_past_heads_and_footnotes(tmp_path, columns):
    note = "1 Seals were once made of leather."
    first = [lines([note], y=600, size=7), *columns, *furniture(1)]
    document = read_one(saved(tmp_path, "a.pdf", pdf(first, [*furniture(2), lines(LAST)])))
    assert document.text == f"{WHOLE}\n\n{note}"
    assert labelled(document, "page")["2"].strip() == LAST[0]


@pytest.mark.parametrize(("x", "every"), [(40, 1), (40, 5), (296, 5)])
def test_margin_and_gutter_numbers_are_dropped(tmp_path, x, every):
    left, right = PROSE[:4] * 9, [line.replace("The", "the") for line in PROSE[:4] * 9]
    numbers = [str(n) if n % every == 0 else "" for n in range(1, 37)]
    page = [lines(left), lines(numbers, x, size=8), lines(right, 320)]
    assert (
        read_one(saved(tmp_path, "a.pdf", pdf(page))).text.split() == " ".join(left + right).split()
    )


def test_numbers_in_a_table_stay_in_their_rows(tmp_path):
    page = [lines(["5", "10", "15", "20"]), lines(["red", "green", "blue", "black"], 200)]
    text = read_one(saved(tmp_path, "a.pdf", pdf(page))).text
    assert text.split() == "5 red 10 green 15 blue 20 black".split()


def test_a_heading_that_opens_every_page_is_no_running_head(tmp_path):
    pages = [[lines([f"ARTICLE {n}"], y=730), lines(PROSE, y=600)] for n in (1, 2, 3)]
    document = read_one(saved(tmp_path, "a.pdf", pdf(*pages)))
    assert list(labelled(document, "section")) == ["ARTICLE 1", "ARTICLE 2", "ARTICLE 3"]
    assert document.text.count(PROSE[0]) == 3


def test_ligatures_are_spelled_out_even_when_the_font_hides_them(tmp_path):
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    page = [lines(["The ﬁlter is di!cult to clean, and its ﬂow is insu!cient. Stop!"], font="Vera")]
    text = read_one(saved(tmp_path, "a.pdf", pdf(page))).text
    assert text == "The filter is difficult to clean, and its flow is insufficient. Stop!"


def test_watermarks_and_margin_stamps_are_dropped(tmp_path):
    def turned(angle, x, y, text):
        def draw(canvas):
            canvas.saveState()
            canvas.translate(x, y)
            canvas.rotate(angle)
            lines([text], 0, 0, 20)(canvas)
            canvas.restoreState()

        return draw

    page = [turned(45, 100, 600, "DRAFT"), lines(PROSE), turned(90, 30, 300, "Preprint 2401")]
    assert read_one(saved(tmp_path, "a.pdf", pdf(page))).text == " ".join(PROSE)


def test_title_sections_paragraphs_and_claims(tmp_path):
    page = [
        lines(["A quiet water pump"], y=740, size=18),
        lines(["Known pumps"], font="Helvetica-Bold"),
        lines(["[0001] They leak.", "[0002] " + PROSE[0], *PROSE[1:]], y=680),
        lines(["What is claimed is:", "1. A pump with a seal.", "2. The pump of claim 1."], y=580),
    ]
    document = read_one(saved(tmp_path, "a.pdf", pdf(page)))
    assert document.title == "A quiet water pump"
    assert list(labelled(document, "section")) == ["Known pumps", "Claims"]
    assert labelled(document, "paragraph")["0001"].strip() == "[0001] They leak."
    assert labelled(document, "claim") == {
        "1": "1. A pump with a seal.",
        "2": "2. The pump of claim 1.",
    }


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_every_word_has_the_box_in_which_pdfium_finds_it(rotation):
    def turn(canvas):
        canvas.translate(300, 400)
        canvas.rotate(rotation)

    drawn = pypdfium2.PdfDocument(pdf([turn, lines(PROSE, -150, 100)]))
    drawn[0].set_rotation(rotation)
    drawn.save(content := io.BytesIO())
    with PdfText(content.getvalue(), "a.pdf") as text:
        assert text.text == " ".join(PROSE)
        assert len(text.boxes(0, len(text.text))) == len(PROSE)
        layer, start = text.file[0].get_textpage(), 0
        for word in text.text.split():
            (box,) = text.boxes(start, start + len(word))
            inside = layer.get_text_bounded(
                box.left + 1, box.bottom + 1, box.right - 1, box.top - 1
            )
            assert inside.strip() == word
            start += len(word) + 1
        _, _, width, height = text.displayed(text.boxes(0, len(PROSE[0]))[0])
        assert width > 10 * height


def test_highlights_keep_their_colours_and_run_over_pages(tmp_path):
    first = [
        lines(PROSE),
        highlight(68, 697, 300, 709, colour=(0.4, 1, 0.4)),
        lines(RIGHT, y=300),
        highlight(68, 249, 300, 261),
    ]
    path = saved(tmp_path, "a.pdf", pdf(first, [lines(LAST), highlight(68, 697, 300, 709)]))
    assert marked(read_one(path)) == [("green", PROSE[0]), ("yellow", RIGHT[-1] + LAST[0])]


def test_a_password_opens_a_locked_file_whose_text_is_never_cached(tmp_path, own_cache):
    secret = "The merger closes on a Tuesday."
    path = saved(tmp_path, "a.pdf", pdf([lines([secret])], encrypt=StandardEncryption("sesame")))
    assert read_one(path, password=["wrong", "sesame"]).text == secret
    assert "--password" in read_one(path).lost
    assert "no password given opens it" in read_one(path, password="wrong").lost
    assert not any(secret.encode() in file.read_bytes() for file in own_cache.glob("*/read/*"))


@without_ocr
@pytest.mark.parametrize(
    ("pages", "named"),
    [
        ([[scan(SCANNED)]], "no readable text;"),
        ([[scan(SCANNED), lines(["RECEIVED by the clerk, 3 May"], y=500)]], "no readable text;"),
        ([[lines(PROSE)], [scan(SCANNED)], [scan(SCANNED)], [lines(LEFT)]], "pages 2-3 of 4"),
    ],
    ids=["image only", "stamped", "among text"],
)
def test_a_scan_is_named_and_never_absent(tmp_path, pages, named):
    saved(tmp_path, "scan.pdf", pdf(*pages))
    saved(tmp_path, "other.txt", "Either party may end the lease with notice. Rent is due monthly.")
    collection = Collection.read(tmp_path, encoder="none")
    finding = list(collection.extract(["Either party may end the lease with notice."]))[1]
    assert finding.status != "absent"
    assert named in finding.reason
    assert "likethis[ocr]" in finding.reason


@pytest.mark.parametrize("cut", [True, False])
def test_a_text_layer_that_drops_hyphens_is_mended_and_no_other(tmp_path, cut):
    whole = "Every assembly of the controller has an identifier in its memory."
    broken = ["We keep each assem", "bly and each con", "troller with its iden", "tifier in a tin"]
    texts = [*(broken if cut else PROSE), "box.", whole]

    def invisibly(canvas):
        text = canvas.beginText(70, 700)
        text.setTextRenderMode(3)
        text.textLines(texts)
        canvas.drawText(text)

    text = read_one(saved(tmp_path, "a.pdf", pdf([invisibly]))).text
    mended = "We keep each assembly and each controller with its identifier in a tin"
    assert text.startswith(mended if cut else " ".join(PROSE))


def test_a_backdrop_or_a_blank_page_loses_nothing(tmp_path):
    document = read_one(saved(tmp_path, "a.pdf", pdf([scan([]), lines(PROSE)], [])))
    assert (document.text, document.lost) == (" ".join(PROSE), "")


@pytest.mark.skipif(not has_ocr(), reason="the ocr extra is not installed")
def test_ocr_reads_a_scanned_page_among_text(tmp_path):
    content = pdf([lines(LAST)], [scan(PROSE), highlight(50, 634, 400, 652)])
    document = read_one(saved(tmp_path, "a.pdf", content))
    assert not document.lost
    assert labelled(document, "page")["2"] == " ".join(PROSE)
    assert marked(document) == [("yellow", PROSE[0])]
