"""What the speed and scale benchmarks share: timing whole processes, and making their inputs."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from likethis.core.files import cache_folder

LIKETHIS = [sys.executable, "-m", "likethis"]
WORDS = 250
EXAMPLES = 7


@dataclass(order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float  # The peak of the process and its children together.
    messages: str = ""

    def cells(self):
        return f"{self.seconds:,.2f}", f"{self.cpu_seconds:,.2f}", f"{self.megabytes:,.0f}"


COST_COLUMNS = ("seconds", "CPU seconds", "peak MB")


class Bench:
    """A scratch folder, with a cache of its own that starts with only the encoder."""

    def __init__(self, folder):
        self.folder = folder
        self.cache = folder / "cache"
        (cache_folder() / "encoders").mkdir(parents=True, exist_ok=True)
        self.cache.mkdir()
        (self.cache / "encoders").symlink_to(cache_folder() / "encoders")
        self.environment = os.environ | {"LIKETHIS_CACHE": str(self.cache)}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has it.

    def clear_cache(self):
        for store in self.cache.glob("store*"):
            shutil.rmtree(store)

    def extract(self, *arguments, cold=True):
        if cold:
            self.clear_cache()
        return self.run(*LIKETHIS, "extract", *arguments)

    def run(self, *command):
        peak, ended = [0], threading.Event()
        with tempfile.TemporaryFile("w+") as messages:
            began = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)),
                stdout=subprocess.DEVNULL,
                stderr=messages,
                cwd=self.folder,
                env=self.environment,
            )
            threading.Thread(target=_watch_memory, args=(process.pid, peak, ended)).start()
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
            ended.set()
            messages.seek(0)
            said = messages.read()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{process.args} failed:\n{said}")
        own_peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, max(peak[0], own_peak) / 1e6, said)

    def examples_of(self, corpus):
        """A text file for each labelled aspect, with a passage from each of seven documents."""
        passages = defaultdict(list)
        for document in documents_of(corpus):
            for aspect, span in {s["aspect"]: s for s in document.get("spans", ())}.items():
                text = " ".join(document["text"][span["start"] : span["end"]].split()[:80])
                if len(passages[aspect]) < EXAMPLES:
                    passages[aspect].append(text)
        if len(passages) < 2:
            sys.exit(f"{corpus} must have labelled spans of two aspects.")
        files = [self.folder / f"aspect{number}.txt" for number in range(len(passages))]
        for file, own in zip(files, passages.values(), strict=True):
            file.write_text("\n\n".join(own), encoding="utf-8")
        return files

    def write(self, name, documents):
        with (self.folder / name).open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(document) + "\n" for document in documents)
        return self.folder / name


@contextmanager
def bench():
    with tempfile.TemporaryDirectory(prefix="likethis-benchmark-") as folder:
        yield Bench(Path(folder))


def documents_of(corpus):
    with (gzip.open if corpus.suffix == ".gz" else open)(corpus, "rb") as lines:
        yield from map(json.loads, lines)


def median(costs):
    return sorted(costs)[len(costs) // 2]


def print_header(*columns):
    print()
    print_row(*columns)
    print_row("---", *["---:"] * (len(columns) - 1))


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def _watch_memory(pid, peak, ended):
    while not ended.wait(0.2):
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            family = [process, *process.children(recursive=True)]
            peak[0] = max(peak[0], sum(member.memory_info().rss for member in family))
