"""Time the review page in Chromium, from a key to the frame that shows its outcome.

    python benchmarks/review_speed.py PATENTS REVIEWS

Both are labelled JSON Lines. REVIEWS is grown to 50,000 documents by mixing its sentences.
"""

import argparse
import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from speed_timing import LIKETHIS, WORDS, bench, documents_of, median, print_header, print_row

REVIEWS = 50_000
DECISIONS = 12
ANSWER, HIGHLIGHT = "accept or reject a suggestion", "highlight a sentence"
# Resolves, after the next key, once the page has loaded, drawn and painted all that followed.
STOPWATCH = """() => {
    const main = document.querySelector("main");
    window.took = new Promise((done) => addEventListener("keydown", (key) => {
        const watcher = new MutationObserver(() => {
            if (main.getAttribute("aria-busy") === "true") return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - key.timeStamp)));
        });
        watcher.observe(main, {attributeFilter: ["aria-busy"]});
    }, {once: true, capture: true}));
}"""


def decide(page, key):
    while not page.locator(".card.suggested[aria-current=true]").count():
        timed(page, "J")
    return timed(page, key)


def highlight(page):
    timed(page, "J")
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    return timed(page, "1")


def timed(page, *keys):
    page.evaluate(STOPWATCH)
    for key in keys:
        page.keyboard.press(key)
    return page.evaluate("took") / 1000


@contextmanager
def reviewing(scratch, browser, *arguments):
    command = [*LIKETHIS, "review", "--no-browser", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, cwd=scratch.folder, env=scratch.environment, **pipes) as server:
        try:
            page = browser.new_page(viewport={"width": 1360, "height": 820})
            page.goto(server.stdout.readline().strip())
            expect(page.locator(".card, .cards .note").first).to_be_visible(timeout=600_000)
            yield page
            page.close()
        finally:
            server.terminate()


def time_page(scratch, browser, corpus, examples):
    """Seconds for each step; for those that are repeated, a list."""
    began = time.perf_counter()
    with reviewing(scratch, browser, corpus, "--like", examples) as page:
        steps = {"start, until suggestions show": [time.perf_counter() - began]}
        steps["next document"] = [timed(page, "J") for _ in range(5)]
        steps[ANSWER] = [decide(page, "ar"[number % 2]) for number in range(DECISIONS)]
        steps[HIGHLIGHT] = [highlight(page) for _ in range(5)]
        timed(page, "g", "q")
        steps["answer the queue"] = [timed(page, "ar"[number % 2]) for number in range(6)]
        steps["open the table"] = [timed(page, "g", "t")]
        steps["filter the table"] = [timed(page, "f") for _ in range(4)]
        steps["open the themes"] = [timed(page, "g", "h")]
        page.keyboard.press("/")
        began = time.perf_counter()
        page.keyboard.insert_text("the problem")
        page.locator(".hit").first.wait_for()
        steps["first search"] = [time.perf_counter() - began]
    return steps


def grown(corpus):
    texts = [document["text"] for document in documents_of(corpus)]
    sentences = [one for text in texts for one in re.split(r"(?<=[.!?])\s+", text)]
    chance = random.Random(0)
    for number in range(REVIEWS):
        mixed = chance.choices(
            sentences, k=max(1, round(chance.gauss(len(sentences) / len(texts), 2)))
        )
        yield {"id": f"review-{number}", "text": " ".join(mixed)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patents", type=lambda name: Path(name).resolve())
    parser.add_argument("reviews", type=lambda name: Path(name).resolve())
    options = parser.parse_args()
    with bench() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        examples = scratch.examples_of(options.patents)[0]
        peer = [sys.executable, Path(__file__).resolve().with_name("speed_peers.py"), "bm25"]
        bm25 = median([scratch.run(*peer, options.patents, examples, WORDS) for _ in range(3)])
        patents = time_page(scratch, browser, options.patents, examples)
        many = scratch.write("reviews.jsonl", grown(options.reviews))
        reviews = time_page(scratch, browser, many, scratch.examples_of(options.reviews)[0])

    def cell(seconds):
        slowest = f" ({max(seconds):.2f})" if len(seconds) > 1 else ""
        return f"{statistics.median(seconds):.2f}{slowest}"

    print_header("seconds: median (slowest)", "patents", f"{REVIEWS:,} reviews")
    for step, seconds in patents.items():
        print_row(step, cell(seconds), cell(reviews[step]))
    print(f"\nsentencex and bm25s split, index and query the patents in {bm25.seconds:.2f} s:")
    for step in (ANSWER, HIGHLIGHT):
        print(f"- {bm25.seconds / statistics.median(patents[step]):.0f} times as long as to {step}")


if __name__ == "__main__":
    main()
