import gzip
import json
import os
import signal
import subprocess
import sys
import threading
from dataclasses import replace

import fsspec
import pytest
from readers.made import PROSE, docx, lines, paragraph, pdf, read, read_one, run, saved, zipped
from samples import records

from likethis import Collection, Error
from likethis.readers import limits, workers
from likethis.readers.options import ReadOptions
from likethis.readers.sources import Reading

PAGE = pdf([lines(PROSE)])


def test_bad_files_are_reported_and_the_rest_finish(tmp_path, command):
    bad = {
        "cut.pdf": (PAGE[:300], "is damaged"),
        "cut.docx": (docx(paragraph(run("x")))[:200], "is damaged"),
        "cut.xlsx": (zipped({"[Content_Types].xml": "", "xl/workbook.xml": "<a"}), "is damaged"),
        "cut.parquet": (b"PAR1\x15abc", "is damaged"),
        "empty.txt": (b"", "is empty"),
        "blank.html": (b"<html><script>x</script></html>", "holds no text"),
        "binary.txt": (bytes(range(256)), "is not text"),
        "zeroed.csv": (bytes(5000), "is not text"),
        "login.pdf": (b"<!DOCTYPE html><html>Sign in</html>", "failed download"),
        "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(600), "Save it as .docx"),
        "locked.docx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "is locked"),
    }
    for name, (content, _) in bad.items():
        saved(tmp_path, f"in/{name}", content)
    (tmp_path / "in/gone.pdf").symlink_to("nowhere")
    for number in range(1000):
        saved(tmp_path, f"in/good/{number}.txt", f"Text {number}.")
    done = command("read", "in")
    found = {record["id"]: record for record in records(done.stdout)}
    assert done.returncode == 3
    assert sum(bool(record["text"]) for record in found.values()) == 1000
    assert "1,012 documents, 12 not read in full" in done.stderr
    for name, (_, cause) in bad.items():
        assert found[f"in/{name}"]["lost"].startswith(f"in/{name} ")
        assert cause in found[f"in/{name}"]["lost"]


def test_clutter_and_our_own_outputs_are_passed_over(tmp_path, command):
    saved(tmp_path, "in/a.txt", "The lid leaks. It is blue.")
    saved(tmp_path, "in/no extension", PAGE)
    findings = Collection.read(tmp_path / "in", encoder="none").extract(["The lid leaks."])
    outputs = [f"out.{kind}" for kind in ("jsonl", "csv", "xlsx", "html", "docx", "md", "parquet")]
    for name in outputs:
        findings.save(tmp_path / "in" / name)
    clutter = [".DS_Store", "~$lock.docx", "photo.jpg", ".git/a.txt", "copies/.likethis-output"]
    for name in clutter:
        saved(tmp_path, f"in/{name}", b"\xff\xd8")
    saved(tmp_path, "in/copies/a.pdf", PAGE)
    (tmp_path / "in/loop").symlink_to(".")
    done = command("read", "in")
    assert [record["id"] for record in records(done.stdout)] == ["in/a.txt", "in/no extension"]
    assert f"{len(outputs + clutter)} other files passed over" in done.stderr
    assert read_one(tmp_path / "in/copies").text


def test_ids_are_distinct_and_a_file_is_read_once(tmp_path):
    for folder in "ab":
        saved(tmp_path, f"{folder}/x.txt", "The same text.")
    line = json.dumps({"id": "d", "text": "abc", "spans": [{"start": 0, "end": 1}]}) + "\n"
    saved(tmp_path, "c.jsonl", line * 4)
    documents = read(tmp_path, tmp_path / "a/x.txt", f"{tmp_path}/*/*.txt")
    ids = [f"{tmp_path}/a/x.txt", f"{tmp_path}/b/x.txt", "d", "d (2)", "d (3)", "d (4)"]
    assert [document.id for document in documents] == ids
    assert documents[-1].spans[0].document == "d (4)"


@pytest.mark.parametrize(
    ("source", "message"),
    [("gone", "There is no file or folder"), ("*.pdf", "No file matches"), ("", "no documents")],
)
def test_a_source_without_documents(tmp_path, source, message):
    with pytest.raises(Error, match=message):
        read(tmp_path / source)


def test_what_read_writes_reads_back_the_same(tmp_path, command):
    saved(tmp_path, "in/a.pdf", PAGE)
    saved(tmp_path, "in/b.docx", docx(paragraph(run("It leaks.", "yellow"))))
    saved(tmp_path, "in/c.csv", "id,review,spans,lost,Text2\n1,It <b>hums</b> a lot.,no,it is,x\n")
    saved(tmp_path, "in/d.md", "# Lid\r\n\r\n## Claims\r\n\r\n1. A lid 😀.\r\n")
    saved(tmp_path, "in/e.pdf", b"")
    written = command("read", tmp_path / "in", "--skip-section", "claims").stdout
    again = read(saved(tmp_path, "all.jsonl", written))
    first = read(tmp_path / "in", skip_sections="claims")
    assert [replace(d, source="") for d in again] == [replace(d, source="") for d in first]
    assert command("read", "-", stdin=written).stdout == written


def test_sections_that_are_left_out_give_no_passage(tmp_path):
    text = "BACKGROUND\n\nOld lids leak badly.\n\nWe claim:\n1. A lid that leaks badly.\n"
    path = saved(tmp_path, "a.txt", text)
    for options in ({"sections": "background"}, {"skip_sections": "Claims"}):
        collection = Collection.read(path, encoder="none", **options)
        (finding,) = collection.extract(["The lid leaks badly."], words=100)
        assert "Old lids" in finding.passages[0].text
        assert finding.passages[-1].end < text.index("We claim")
    assert "has no section named 'summary'" in read_one(path, sections="summary").lost


def test_a_rerun_parses_only_what_changed_whatever_the_names(tmp_path, monkeypatch):
    parsed, read_apart = [], workers.read_apart
    monkeypatch.setattr(
        workers,
        "read_apart",
        lambda path, *rest: parsed.append(path.name) or read_apart(path, *rest),
    )
    for name in "ab":
        saved(tmp_path, f"{name}.pdf", pdf([lines([f"Cached text {name}."])]))
    read(tmp_path)
    (tmp_path / "a.pdf").rename(tmp_path / "c.pdf")
    saved(tmp_path, "b.pdf", pdf([lines(["Changed text."])]))
    assert [(d.id, d.text) for d in read(tmp_path)] == [
        (f"{tmp_path}/b.pdf", "Changed text."),
        (f"{tmp_path}/c.pdf", "Cached text a."),
    ]
    assert sorted(parsed) == ["a.pdf", "b.pdf", "b.pdf"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [(signal.SIGSTOP, "limit on time"), (signal.SIGSEGV, "crashed its reader")],
)
def test_a_parser_that_hangs_or_crashes_costs_only_its_file(tmp_path, monkeypatch, fault, message):
    for name in "abc":
        saved(tmp_path, f"{name}.html", f"<p>Page {name}, {message}.</p>")
    hire, hired = workers._hire, []

    def hire_a_failing_second(cancelled):
        hired.append(worker := hire(cancelled))
        if len(hired) == 2:
            worker.patience = 0.2 if fault == signal.SIGSTOP else 60
            os.kill(worker.process.pid, fault)
        return worker

    monkeypatch.setattr(workers, "_hire", hire_a_failing_second)
    documents = list(Reading([tmp_path], ReadOptions(), workers=1))
    assert [bool(document.text) for document in documents] == [True, False, True]
    assert message in documents[1].lost
    assert read_one(tmp_path / "b.html").text


def test_a_process_that_is_forked_while_a_worker_starts_can_read(tmp_path):
    saved(tmp_path, "a.html", "<p>Read in a child.</p>")
    script = """
import os, signal, threading
from likethis.readers import workers
from likethis.readers.sources import Reading, ReadOptions
workers._lock.acquire()
threading.Timer(0.3, workers._lock.release).start()
if os.fork():
    os.wait()
else:
    signal.alarm(30)
    print(*(d.text for d in Reading(["a.html"], ReadOptions())))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.stdout == b"Read in a child.\n"


def test_a_script_needs_no_main_guard_and_json_lines_start_no_worker(tmp_path):
    saved(tmp_path, "a.pdf", pdf([lines(["Read from a script."])]))
    saved(tmp_path, "a.jsonl.gz", gzip.compress(b'{"text": "Light."}'))
    script = """
import sys
from likethis.readers.sources import Reading, ReadOptions
print(*(d.text for d in Reading(["a.jsonl.gz"], ReadOptions())))
print({"likethis.readers.workers", "lxml", "numpy", "chardet"} & set(sys.modules))
print(*(d.text for d in Reading(["a.pdf"], ReadOptions())))
"""
    arguments = [sys.executable, "-W", "error", saved(tmp_path, "script.py", script)]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("Light.\nset()\nRead from a script.\n", "")


def test_a_pipe_and_a_url_can_be_read_twice(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[PAGE], daemon=True).start()
    url = f"memory://{tmp_path.name}"
    for name in ("a.pdf", ".hidden.pdf"):
        fsspec.filesystem("memory").pipe(f"{url}/{name}", PAGE)
    reading = Reading([pipe, url], ReadOptions())
    assert [document.text for document in [*reading, *reading]] == [" ".join(PROSE)] * 4
    assert (len(reading.passed_over), reading.is_of_files) == (1, False)


def test_an_archive_is_shared_among_workers_and_keeps_its_order(tmp_path, monkeypatch):
    hire, hired = workers._hire, []
    monkeypatch.setattr(workers, "_hire", lambda stop: hired.append(stop) or hire(stop))
    texts = [f"Member {number}." for number in range(10, 31)]
    members = {f"{text}txt": text for text in reversed(texts)} | {"a.png": "", ".b.txt": "No."}
    path = saved(tmp_path, "a.zip", zipped(members))
    assert [d.text for d in read(path)] == texts
    assert [d.text for d in read(path)] == texts  # From the cache.
    assert len(hired) == 8
    pictures = saved(tmp_path, "b.zip", zipped({"a.png": "", "b.png": ""}))
    assert "holds no documents" in read_one(pictures).lost


def nested_zip(depth):
    return zipped({"a.zip": nested_zip(depth - 1)} if depth else {"a.txt": "Text."})


@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("a.zip", lambda: zipped({"a.txt": bytes(limits.UNPACKED_FREELY + 1)}), "unpacked size"),
        ("a.txt.gz", lambda: gzip.compress(b" " * 10**7) * 12, "unpacked size"),
        ("a.zip", lambda: nested_zip(limits.DEEPEST_ARCHIVE), "nesting (3 archives)"),
        ("a.xml", lambda: "<a>" * 300 + "x" + "</a>" * 300, "nesting (256 levels)"),
        ("a.xml", lambda: f"<a>{'word ' * 2_100_000}</a>", "size (10 MB)"),
        ("a.html", lambda: "<div>" * 100_000 + "x", "nesting (5,000 levels)"),
        ("a.pdf", lambda: pdf(*[[]] * (limits.MOST_PAGES + 1)), "pages (10,000)"),
    ],
    ids=["zip", "gzip", "archives", "XML", "XML text", "HTML", "pages"],
)
def test_input_past_a_limit_is_refused_by_name(tmp_path, name, make, limit):
    assert f"is past the limit on {limit}" in read_one(saved(tmp_path, name, make())).lost


def test_a_huge_file_is_refused_unread(tmp_path):
    with saved(tmp_path, "a.pdf", PAGE).open("r+b") as file:
        file.truncate(limits.LARGEST_FILE + 1)
    assert "past the limit on size (1,000 MB)" in read_one(tmp_path / "a.pdf").lost


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux bounds a worker's memory")
def test_a_file_that_needs_too_much_memory_is_not_called_damaged(tmp_path, monkeypatch):
    path = saved(tmp_path, "a.xml", f"<a>{'<b>x</b>y' * 1_000_000}</a>")
    lower = "from likethis.readers import limits; limits.WORKER_MEMORY = 200_000_000; "
    monkeypatch.setattr(workers, "_START", lower + workers._START)
    monkeypatch.setenv("LIKETHIS_CACHE_MB", "1")  # Workers with other settings are not reused.
    assert "needs more memory than a reader may use" in read_one(path).lost
