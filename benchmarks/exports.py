"""Time every export beside XlsxWriter, and the report in a browser.

    python benchmarks/exports.py REVIEWS.jsonl.gz [--reviews 50000] [--words N]

REVIEWS is a labelled corpus. Its sentences are dealt into as many reviews as are asked for, and
seven passages of its commonest aspect are the examples.
"""

import argparse
import csv
import random
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright
from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

from likethis import Collection, Document, Findings
from likethis.exports import FORMATS

# Milliseconds from an event until the browser has painted its result.
PAINTED = """async ([id, value]) => {
  const began = performance.now(), control = document.getElementById(id);
  if (control) control.value = value, control.dispatchEvent(new Event("input", {bubbles: true}));
  else document.querySelector(id).click();
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - began;
}"""
ACTIONS = {
    "search": ("search", "e"),
    "search for two words": ("search", "battery life"),
    "clear the search": ("search", ""),
    "least sure first": ("order", "doubt"),
    "filter by status": ("status", "found"),
    "choose a theme": (".theme", ""),
}


def reviews_from(corpus, count):
    (shard,) = corpus.shards
    sentences = [shard.text(number) for number in range(shard.n_sentences)]
    deal = random.Random(0)
    return [
        Document(
            f"R{number + 1}",
            " ".join(deal.choices(sentences, k=deal.randint(1, 6))),
            metadata={
                "rating": deal.randint(1, 5),
                "model": f"Model {deal.choice('ABCDEF')}",
                "date": f"2024-{deal.randint(1, 12):02}-{deal.randint(1, 28):02}",
            },
        )
        for number in range(count)
    ]


def seconds(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def write_plainly(sheets, path):
    with Workbook(path, {"strings_to_urls": False, "strings_to_formulas": False}) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)


def time_exports(findings, folder):
    times = {}
    for suffix in [suffix for suffix in FORMATS if suffix != ".zip"]:
        # A new object each time, so that each format pays for its own themes and reasons.
        fresh = Findings(findings, findings.collection, findings.model, findings.amount)
        times[suffix] = seconds(fresh.save, folder / f"out{suffix}")

    book = CalamineWorkbook.from_path(folder / "out.xlsx")
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    ]
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.reader(file))
    whole = seconds(write_plainly, sheets, folder / "plain.xlsx")
    flat = seconds(write_plainly, [table], folder / "plain.xlsx")
    print("| format | CPU seconds | MB | times XlsxWriter |\n|---|--:|--:|--:|")
    for suffix, own in times.items():
        size = (folder / f"out{suffix}").stat().st_size / 1e6
        ratio = own / (whole if suffix == ".xlsx" else flat)
        print(f"| {suffix} | {own:.1f} | {size:.1f} | {ratio:.2f} |")
    print(f"\nXlsxWriter: {whole:.1f} s for the workbook's cells, {flat:.1f} s for the CSV's.\n")


def time_report(path):
    if not (chromium := shutil.which("chromium")):
        print("chromium is not on PATH, so the report was not timed.")
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        page = browser.new_page()
        (blank := path.with_name("blank.html")).touch()
        page.goto(blank.as_uri())  # Starts the process that draws files.
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy():
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return 1000 * next(one["value"] for one in metrics if one["name"] == "TaskDuration")

        page.goto(path.as_uri())
        opened = page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => done(performance.now())))"
        )
        print("| in the report | ms until painted | CPU ms of the page |\n|---|--:|--:|")
        print(f"| open | {opened:.0f} | {busy():.0f} |")
        page.wait_for_timeout(3000)
        for name, action in ACTIONS.items():
            before = busy()
            print(f"| {name} | {page.evaluate(PAINTED, action):.0f} | {busy() - before:.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--reviews", type=int, default=50_000)
    parser.add_argument("--words", type=int, help="A budget, which gives every review passages.")
    parser.add_argument("--keep", type=Path, help="Write the files to this folder.")
    given = parser.parse_args()

    corpus = Collection.read(given.corpus)
    spans = [span for document in corpus for span in document.spans]
    ((aspect, _),) = Counter(span.aspect for span in spans).most_common(1)
    like = [corpus[s.document].text[s.start : s.end] for s in spans if s.aspect == aspect][:7]
    findings = Collection(reviews_from(corpus, given.reviews)).extract(
        {aspect: like}, words=given.words
    )
    passages = sum(len(finding.passages) for finding in findings)
    print(f"{given.reviews:,} reviews, {passages:,} passages.\n")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        time_exports(findings, folder)
        time_report(folder / "out.html")


if __name__ == "__main__":
    main()
