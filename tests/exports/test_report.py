"""The HTML report, in a real browser."""

import pytest
from playwright.sync_api import expect

from likethis import Document


@pytest.fixture
def opened(browser, tmp_path):
    page = browser.new_page()
    faults, requests = [], []
    page.on("pageerror", faults.append)
    page.on("console", faults.append)
    page.on("request", lambda request: requests.append(request.url))

    def open_report(findings):
        findings.save(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert (faults, requests) == ([], [(tmp_path / "report.html").as_uri()])


def names(page):
    return page.locator("article h3").all_text_contents()


def test_a_passage_is_shown_in_context_with_its_place_and_reasons(contracts, opened):
    page = opened(contracts)
    lease = page.locator("article").first
    passage, size = contracts[2].passages[0], len(contracts.collection["lease"].text)
    assert lease.locator("mark").first.text_content() == passage.text
    assert lease.locator("blockquote").first.text_content().startswith("Rent is due monthly.")
    assert "terminate" in lease.locator("mark b").all_text_contents()
    expect(lease.locator("figcaption").first).to_contain_text("p. 2, Termination")
    expect(lease.locator("figcaption").first).to_contain_text("example 2: The tenant may")

    strip, mark = (lease.locator(part).first.bounding_box() for part in (".strip", ".strip i"))
    assert (mark["x"] - strip["x"]) / strip["width"] == pytest.approx(
        passage.start / size, abs=0.01
    )
    assert mark["width"] / strip["width"] == pytest.approx(len(passage.text) / size, abs=0.01)

    page.get_by_text("How this was made").click()
    expect(page.locator("dialog")).to_contain_text("It is governed by French law.")


def test_counts_filters_search_and_order(contracts, opened):
    page = opened(contracts)
    law = page.locator("#overview tbody tr").last
    assert law.locator("td").all_text_contents()[1:] == ["1", "0", "2", "1"]
    assert names(page) == ["Shop lease", "supply", "nda", "scan"]

    page.get_by_label("Order").select_option("Least sure first")
    assert names(page) == ["scan", "supply", "Shop lease", "nda"]
    page.get_by_label("Order").select_option("Input order")
    law.get_by_text("2").click()
    assert names(page) == ["nda", "supply"]
    page.get_by_label("year").select_option("2021")
    assert names(page) == ["supply"]

    page.get_by_text("Clear filters").click()
    page.get_by_label("Search").fill("IRELAND governed")
    assert (names(page), page.locator(".finding").count()) == (["Shop lease"], 1)
    page.get_by_label("Search").fill("nowhere")
    expect(page.locator("#count")).to_have_text("0 of 4 documents")


def test_text_stays_text(awkward, opened):
    page = opened(awkward)
    # As code points, since a lone surrogate would not survive the way back from the browser.
    shown = page.locator("mark").evaluate_all(
        "marks => marks.map(mark => [...mark.textContent].map(c => c.codePointAt(0)))"
    )
    assert shown == [list(map(ord, finding.passages[0].text)) for finding in awkward]
    assert page.locator("mark").last.locator("b").all_text_contents() == ["nozzle", "clogs"]
    page.get_by_text("How this was made").click()
    assert page.title() == "=a<u> in 12 documents"
    assert page.locator("img, u, body > :not(script) script").count() == 0


def test_a_long_report_is_drawn_as_it_is_scrolled_and_themes_filter_it(findings_with, opened):
    faults = ["The battery drains in {} hours.", "The screen flickers {} times."]
    documents = [Document(f"r{n}", faults[n % 4 == 0].format(n)) for n in range(400)]
    page = opened(findings_with(documents, {"fault": {d.id: [d.text] for d in documents}}))
    drawn = len(names(page))
    assert drawn < 100
    page.keyboard.press("End")
    expect(page.locator("article").nth(drawn)).to_be_attached()

    assert page.locator(".theme .tally").all_text_contents() == ["300", "100"]
    page.locator(".theme").last.click()
    expect(page.locator("#count")).to_have_text("100 of 400 documents")
    assert all("screen" in text for text in page.locator("mark").all_text_contents())
    page.get_by_label("Search").fill("r396")
    assert page.locator(".theme .tally").all_text_contents() == ["1"]
