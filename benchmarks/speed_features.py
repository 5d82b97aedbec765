"""Time every reader, method and export through the command, the API and the server.

Each figure comes from a new process with an empty cache. For the API that process is this file, and
the figure leaves out its start and all that comes before the call.
"""

import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

from speed_timing import LIKETHIS, documents_of, print_header, print_row

from likethis.exports import FORMATS
from likethis.methods import METHODS

HERE = Path(__file__).resolve().parent
SIZES = {"small": 10, "large": 100}  # Documents.
TOO_SLOW_FOR_LARGE = 4  # Seconds on the small input.
LEFT_OUT = {"embedding"}  # A transformer, which the first table has.


def time_features(scratch, corpus, examples):
    sizes = {
        size: scratch.write(f"{size}.jsonl", islice(documents_of(corpus), count))
        for size, count in SIZES.items()
    }
    for size, source in sizes.items():
        scratch.run(sys.executable, HERE / "speed_formats.py", source, size)

    def api(*arguments):
        scratch.clear_cache()
        return (
            f"{float(scratch.run(sys.executable, __file__, *arguments).messages.split()[-1]):.2f}"
        )

    def cells(cost):
        return f"{cost.seconds:.2f}", f"{cost.megabytes:,.0f}"

    def header(feature, *others):
        interfaces = ("command, s", "peak MB", "API, s", *others)
        print_header(feature, *(f"{size}: {name}" for size in sizes for name in interfaces))

    header("reader")
    for suffix in sorted(path.name for path in (scratch.folder / "small").iterdir()):
        row = []
        for folder in (f"{size}/{suffix}" for size in sizes):
            scratch.clear_cache()
            row += [*cells(scratch.run(*LIKETHIS, "read", folder)), api("read", folder)]
        print_row(f".{suffix}", *row)

    header("method")
    for method in (name for name in METHODS if name not in LEFT_OUT):
        row, job = [], ["--like", examples, "--method", method, "-o", "findings.jsonl"]
        for source in sizes.values():
            cost = scratch.extract(source, *job)
            row += [*cells(cost), api("extract", source, examples, method)]
            if cost.seconds > TOO_SLOW_FOR_LARGE:
                break
        print_row(method, *[*row, "", "", ""][:6])

    # The zip holds highlighted originals, and the corpus has none.
    rows = {suffix: [] for suffix in FORMATS if suffix != ".zip"}
    for size, source in sizes.items():
        for suffix, row in rows.items():
            row += cells(scratch.extract(source, "--like", examples, "-o", f"findings{suffix}"))
            row.append(api("save", source, examples, f"findings{suffix}"))
        with server(scratch, source, examples, f"{size}.likethis") as get:
            get("export", "extension=.jsonl")  # It waits for the first fit.
            for suffix, row in rows.items():
                row.append(f"{seconds(get, 'export', f'extension={suffix}'):.2f}")
    header("export", "server, s")
    for suffix, row in rows.items():
        print_row(suffix, *row)


@contextmanager
def server(scratch, source, examples, workspace):
    line = [*LIKETHIS, "review", source, "--like", examples, "--workspace", workspace]
    with subprocess.Popen(
        [*line, "--no-browser"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=scratch.folder,
        env=scratch.environment,
        text=True,
    ) as process:
        try:
            at, direct = urlsplit(process.stdout.readline().strip()), build_opener(ProxyHandler({}))
            yield lambda path, query: direct.open(
                f"http://{at.netloc}/api/{path}?{at.query}&{query}"
            ).read()
        finally:
            process.terminate()


def seconds(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def time_call(call, source, examples=None, choice=None):
    from likethis import Collection

    if call == "read":
        return seconds(Collection.read, source)
    collection = Collection.read(source)
    if call == "extract":
        return seconds(collection.extract, Path(examples), method=choice)
    return seconds(collection.extract(Path(examples)).save, choice)


if __name__ == "__main__":
    print(time_call(*sys.argv[1:]), file=sys.stderr)
