"""The page, in a real browser."""

import json
import re
import signal

from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas
from samples import records

from likethis import Document
from likethis.api.workspace import Workspace

FLAW = "However, conventional pumps leak, so that a large amount of water is wasted."
# Where each end of some words is on the screen, a little inside them.
ENDS = """words => {
    const walker = document.createTreeWalker(document.querySelector(".text"), NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(words));
    const [range, at] = [new Range(), walker.currentNode.data.indexOf(words)];
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + words.length);
    const lines = [...range.getClientRects()];
    return [[lines[0].left + 1, lines[0].top + 8], [lines.at(-1).right - 1, lines.at(-1).top + 8]];
}"""


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def name_it(page, name):
    press(page, "n")
    page.keyboard.type(name)
    press(page, "Enter")


def said(workspace):
    return [(decision.kind, decision.text) for decision in workspace.decisions]


def test_highlight_after_an_emoji_reject_restart_and_export(start, visit, folder, tmp_path):
    text = f"Pumps 🚰👩‍🔧 lift water from wells.\r\n\r\nThey are cheap 𝒜. {FLAW} Ours is dry."
    (folder / "a-pump.txt").write_bytes(text.encode())
    server, url = start("patents")
    page = visit(url)
    drag(page, *page.evaluate(ENDS, FLAW))
    page.locator(".bar").get_by_role("button", name="New aspect").click()
    page.get_by_label("Name", exact=True).fill("problem")
    press(page, "Enter")
    expect(page.locator("#saving")).to_have_text("Saved")
    expect(page.locator(".text mark.like")).to_have_text(FLAW)

    page.locator(".entry:not([aria-current=true]):has(mark.suggested)").first.click()
    expect(page.locator(".title")).not_to_contain_text("a-pump")
    suggested = page.locator(".card.suggested[aria-current=true] .quote").text_content()
    expect(page.locator(".why")).to_contain_text(FLAW)
    press(page, "r")
    expect(page.locator(".text mark.unlike").first).to_be_visible()

    server.send_signal(signal.SIGINT)
    assert server.wait() == 0
    expect(page.get_by_role("alert")).to_contain_text("The server has stopped")
    press(page, "x")
    expect(page.locator("#saving")).to_have_text("Not saved")

    page = visit(start("--workspace", "patents.likethis")[1])
    expect(page.locator(".text mark.like")).to_have_text(FLAW)
    press(page, "e")
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON Lines").click()
    findings = records(download.value.path().read_text("utf-8"))
    assert len(findings) == 13
    (own,) = (passage for passage in findings[0]["passages"] if FLAW in passage["text"])
    assert own["text"] == text[own["start"] : own["end"]] and own["score"] == 1
    assert not any(suggested in p["text"] for finding in findings for p in finding["passages"])
    with Workspace(tmp_path / "patents.likethis") as workspace:
        assert said(workspace) == [("like", FLAW), ("unlike", suggested)]
        assert workspace.decisions[0].start == text.index(FLAW)


def test_the_keyboard_selects_adjusts_and_undoes(workspace, address, visit):
    text = "First 😀 one. The second sentence is here. A third follows it. The last."
    workspace.add([Document("a", text), Document("b", "Something else entirely.")])
    page = visit(address)
    liked = page.locator(".text mark.like")
    press(page, "ArrowRight", "ArrowRight", "Shift+ArrowRight", ">", ",", ",")
    name_it(page, "aim")
    expect(liked).to_have_text("second sentence is here. A third follows")
    liked.click()
    press(page, "Shift+ArrowLeft", "<", "a")
    expect(liked).to_have_text("The second sentence is here.")
    press(page, "u")
    expect(liked).to_have_text("second sentence is here. A third follows")
    press(page, "U", "c", "J", "x")
    expect(page.get_by_role("button", name="Has none")).to_have_attribute("aria-pressed", "true")
    assert said(workspace) == [
        ("like", "The second sentence is here."),
        ("complete", ""),
        ("none", ""),
    ]

    press(page, "g", "d")
    expect(page.locator(".decision")).to_have_count(3)
    press(page, "Delete", "j", "r")
    expect(page.locator(".decision").first).to_contain_text("rejected")
    assert said(workspace) == [("complete", ""), ("unlike", "The second sentence is here.")]


def test_search_the_queue_the_table_and_the_themes(taught, address, visit):
    page = visit(address)
    press(page, "/")
    page.keyboard.type("sintered polyeth")
    press(page, "Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()
    name_it(page, "material")
    expect(page.locator(".chip[aria-pressed=true]")).to_contain_text("material")
    expect(page.locator(".card.like")).to_contain_text("The pad 14 is made of")

    press(page, "1", "g", "q")
    asked = page.locator(".context mark").text_content()
    press(page, "a")
    expect(page.locator(".context mark")).not_to_have_text(asked)
    assert said(taught)[-1] == ("like", asked)
    assert [decision.is_answer for decision in taught.decisions[-2:]] == [False, True]

    press(page, "g", "t")
    expect(page.locator("tbody tr")).to_have_count(12)
    findings = taught.extract()
    expect(page.locator("td .pill")).to_have_text([finding.status for finding in findings])
    press(page, "f")
    expect(page.locator("tbody tr")).to_have_count(findings.counts()["problem"]["found"])

    press(page, "g", "h")
    quote = page.locator(".members .quote").first.text_content()
    press(page, "Enter")
    expect(page.locator(".text")).to_contain_text(quote[:30])


def test_an_accepted_suggestion_is_an_answer_until_it_gets_another_aspect(taught, address, visit):
    taught.highlight(taught.collection.documents[0].id, 0, 20, "other")
    page = visit(address)
    page.locator(".entry:has(mark.suggested)").first.click()
    expect(page.locator(".card.suggested[aria-current=true]")).to_be_visible()

    def last_after(*keys):
        with page.expect_response("**/decide*"):
            press(page, *keys)
        return taught.decisions[-1].aspect, taught.decisions[-1].is_answer

    assert last_after("a") == ("problem", True)
    page.locator(".card.like").first.click()
    assert last_after(",", "a") == ("problem", True)
    expect(page.locator(".card.like[aria-current=false]")).to_be_visible()
    page.locator(".card.like").first.click()
    assert last_after("m", "2") == ("other", False)


def test_an_audit_gives_its_figures(taught, address, visit):
    page = visit(address)
    press(page, "g", "a")
    press(page, "Enter")
    expect(page.locator(".figure").first).to_contain_text("not known yet")
    press(page, "Enter")
    expect(page.locator("#toast")).to_contain_text("Accept or reject each")
    press(page, "A", "Enter")
    expect(page.locator(".figure").first).to_contain_text(re.compile(r"100%\s*\d+% to 100%"))


def test_two_tabs_see_each_other_and_undo_only_their_own(taught, address, visit):
    one, other = visit(address), visit(address)
    press(one, "J", "J")
    press(other, "J", "J", "J")
    for _ in range(2):
        press(one, "J", "J", "x")
        press(other, "J", "J", "c")
    for tab in (one, other):
        press(tab, "g", "d")
    expect(one.locator(".pill.complete")).to_have_count(2)
    expect(other.locator(".pill.none")).to_have_count(2)
    press(other, "j", "j", "j", "j", "r")
    expect(one.locator(".pill.unlike")).to_have_count(1)
    press(one, "u")
    expect(other.locator(".pill.none")).to_have_count(1)
    kinds = sorted(kind for kind, _ in said(taught))
    assert kinds == ["complete", "complete", "like", "like", "none", "unlike"]


def test_files_are_added_from_the_page_and_markup_stays_text(workspace, address, visit):
    page = visit(address)
    expect(page.get_by_role("heading")).to_have_text("Add some documents")
    markup = '<img src="x" onerror="document.title=1"><b>bold</b> words'
    line = json.dumps({"id": markup, "title": markup, "text": markup, "note": markup})
    files = {"notes.jsonl": line.encode(), "broken.pdf": b"%PDF-1.7 and no more"}
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": own} for name, own in files.items()]
    )
    expect(page.get_by_role("dialog")).to_contain_text("broken.pdf")
    assert workspace.collection["broken.pdf"].lost
    press(page, "Escape", "ArrowRight")
    name_it(page, markup)
    expect(page.locator(".text mark.like")).to_have_text(markup)
    for key, shown in (("t", "td"), ("h", ".members"), ("d", ".decision")):
        press(page, "g", key)
        expect(page.locator(shown).first).to_contain_text(markup)
        assert page.locator("img").count() == 0


def test_reading_begins_with_text_and_far_passages_come_into_view(workspace, address, visit):
    filler = "\n\n".join(f"Part {n} " + "is long. " * (n % 9 * 9) for n in range(300))
    text = f"{FLAW}\n\n{filler}\n\nOur pump is dry.\n\n{filler}"
    workspace.add([Document("scan", "", lost="It is a scan."), Document("long", text)])
    for quote in (FLAW, "Our pump is dry."):
        workspace.highlight("long", text.index(quote), text.index(quote) + len(quote), "aim")
    workspace.mark_complete("long", "aim")
    page = visit(address)
    expect(page.locator(".title h1")).to_have_text("long")

    press(page, "j")

    expect(page.locator(".text mark.like").last).to_be_in_viewport(ratio=1)
    page.wait_for_function(
        """() => [".cursor i", ".text mark:last-of-type"]
            .map((own) => [...document.querySelectorAll(own)].at(-1).getBoundingClientRect().top)
            .reduce((one, other) => Math.abs(one - other) < 8)"""
    )


def test_a_pdf_is_highlighted_on_its_own_page(workspace, read_in, address, visit, tmp_path):
    pdf = Canvas(str(tmp_path / "pump.pdf"), pagesize=(600, 400))
    pdf.drawString(60, 340, "Pumps lift water from wells, and have done so for many centuries.")
    pdf.drawString(60, 200, FLAW)
    pdf.save()
    read_in(tmp_path / "pump.pdf")
    page = visit(address)
    with page.expect_response("**/page-words*") as words:
        press(page, "p")
    words.value.finished()
    press(page, "ArrowRight")
    expect(page.locator(".cursor i")).to_be_visible()
    frame = page.locator(".page").bounding_box()
    scale, right = frame["width"] / 600, 60 + pdf.stringWidth(FLAW)
    start, end = ((frame["x"] + x * scale, frame["y"] + 196 * scale) for x in (62, right - 1))
    drag(page, start, end)
    name_it(page, "problem")
    box = page.locator(".layer mark.like").bounding_box()
    assert said(workspace) == [("like", FLAW)]
    assert box["x"] < start[0] < box["x"] + 8 and box["y"] < start[1] < box["y"] + box["height"]
    assert page.locator(".page img").evaluate("image => image.decode().then(() => image.width)")
