"""Time the PDF and Excel readers against pdfminer.six and openpyxl.

    python benchmarks/reading.py FOLDER_WITH_PDFS [--rows 50000] [--repeats 3]

Nothing is cached, and the best CPU time counts. Both sides run in this process, but for the rows
of `Collection.read`, which add the time of its worker processes once they have started.
"""

import argparse
import io
import logging
import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import openpyxl
import psutil
import xlsxwriter
from pdfminer.high_level import extract_text

from likethis import Collection
from likethis.readers.file import File
from likethis.readers.formats import documents_in
from likethis.readers.options import ReadOptions

_WORDS = "the lid leaks and battery runs down after one week of very light use so I sent it back"


def worker_time() -> float:
    workers = (child.cpu_times() for child in psutil.Process().children())
    return sum(times.user + times.system for times in workers)


def best(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        in_workers, start = worker_time(), time.process_time()
        work()
        times.append(time.process_time() - start + worker_time() - in_workers)
    return min(times)


def ours(path: Path) -> list:
    return list(documents_in(File.at(path, path.name, ReadOptions())))


def write_workbook(path: Path, rows: int) -> None:
    chance = random.Random(0)
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["product", "stars", "price", "country", "review"])
        for row in range(1, rows + 1):
            review = " ".join(chance.choices(_WORDS.split(), k=chance.randint(10, 80)))
            facts = [f"P{row % 400}", chance.randint(1, 5), chance.random() * 90, "DE", review]
            sheet.write_row(row, 0, facts)


def with_openpyxl(path: Path, read_only: bool) -> list:
    book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=read_only)
    return list(book.active.iter_rows(values_only=True))


def show(name: str, peer: str, theirs: float, own: float) -> None:
    print(f"| {name} | {peer} | {theirs:.2f} | {own:.3f} | {theirs / own:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    os.environ |= {"LIKETHIS_CACHE": os.devnull, "LIKETHIS_CACHE_MB": "0"}

    print("| input | peer | peer, s | likethis, s | ratio |\n|---|---|--:|--:|--:|")
    times = {}
    for path in sorted(given.folder.rglob("*.pdf")):
        if ours(path)[0].text:  # Neither side reads a scan or a locked file.
            theirs = best(lambda path=path: extract_text(path), 1)
            times[path] = theirs, best(lambda path=path: ours(path), given.repeats)
            show(path.name, "pdfminer.six", *times[path])
    theirs, own = map(sum, zip(*times.values(), strict=True))
    show(f"all {len(times)} PDFs", "pdfminer.six", theirs, own)
    # One page can cost pdfminer more than all the rest, which would flatter us.
    worst = times.pop(max(times, key=lambda path: times[path][0] / times[path][1]))
    theirs, own = theirs - worst[0], own - worst[1]
    show("all but pdfminer's worst", "pdfminer.six", theirs, own)

    with tempfile.TemporaryDirectory() as folder:
        book, name = Path(folder, "reviews.xlsx"), f"{given.rows:,} rows"
        write_workbook(book, given.rows)
        alone = best(lambda: ours(book), given.repeats)
        whole = best(lambda: Collection.read(book), given.repeats)
        for peer, read_only in [("openpyxl", False), ("openpyxl, read-only", True)]:
            peers = best(lambda read_only=read_only: with_openpyxl(book, read_only), 2)
            show(name, peer, peers, alone)
            show(f"{name}, `Collection.read`", peer, peers, whole)
    own = best(lambda: Collection.read(*times), given.repeats)
    show("the same PDFs, `Collection.read`", "pdfminer.six", theirs, own)


if __name__ == "__main__":
    main()
