"""What holds for every format."""

import json
import os
import subprocess
import sys

import pytest
from samples import EXAMPLES

from likethis import Collection, Document, Error, Findings, Model
from likethis.core.errors import UsageError
from likethis.exports import FORMATS

SUFFIXES = [suffix for suffix in FORMATS if suffix != ".zip"]
LIKE = ("--like", EXAMPLES / "problem.txt", "--encoder", "none")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_same_findings_give_the_same_bytes(contracts, suffix, tmp_path):
    again = Findings(contracts, contracts.collection, contracts.model, contracts.amount)
    contracts.save(tmp_path / f"first{suffix}")
    again.save(tmp_path / f"second{suffix.upper()}")
    first = (tmp_path / f"first{suffix}").read_bytes()
    assert first
    assert first == (tmp_path / f"second{suffix.upper()}").read_bytes()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_failed_write_leaves_the_earlier_file_whole(contracts, suffix, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / f"out{suffix}").write_text("earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(Error, match="No space left"):
        contracts.save(path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "earlier")]


@pytest.mark.parametrize("text", ["", "…", "Nothing of the kind."])
def test_a_run_without_passages_can_be_saved(findings_with, text, tmp_path):
    findings = findings_with([Document("only", text, lost="" if text else "Lost.")], {"term": {}})
    for suffix in SUFFIXES:
        findings.save(tmp_path / f"out{suffix}")
    assert "only" in (tmp_path / "out.md").read_text("utf-8")


def test_a_loaded_model_gives_the_same_report(patents, tmp_path):
    model = patents.learn(EXAMPLES / "problem.txt")
    model.save(tmp_path / "model")
    model.extract(patents).save(tmp_path / "fresh.html")
    Model.load(tmp_path / "model").extract(patents).save(tmp_path / "loaded.html")
    assert (tmp_path / "fresh.html").read_bytes() == (tmp_path / "loaded.html").read_bytes()


def test_an_input_is_never_overwritten(tmp_path):
    source = tmp_path / "reviews.jsonl"
    source.write_text(content := json.dumps({"id": "1", "text": "It broke."}))
    (tmp_path / "link.jsonl").symlink_to(source)
    (examples := tmp_path / "faults.md").write_text("It broke.")
    findings = Collection.read(source, encoder="none").extract(examples)
    for name in ("reviews.jsonl", "link.jsonl", "faults.md"):
        with pytest.raises(UsageError, match="is an input"):
            findings.save(tmp_path / name)
    assert source.read_text() == content


@pytest.mark.parametrize(
    ("output", "status", "message"),
    [("out.xls", 2, "Did you mean .xlsx?"), ("missing/out.html", 1, "There is no folder missing")],
)
def test_a_wrong_output_is_refused_before_the_work(command, tmp_path, output, status, message):
    done = command("extract", EXAMPLES / "patents", *LIKE, "--save-model", "m", "-o", output)
    assert (done.returncode, message in done.stderr) == (status, True)
    assert not list(tmp_path.iterdir())


def test_every_format_is_the_same_under_an_ascii_locale(command, tmp_path):
    (tmp_path / "in.txt").write_text("However, the café’s 喷嘴 clogs.", "utf-8")
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    outputs = [part for suffix in SUFFIXES for part in ("-o", f"plain{suffix}")]
    done = command("extract", "in.txt", *LIKE, "--words", 5, "--themes", *outputs, env=plain)
    assert "café’s 喷嘴" in done.stdout
    outputs = [part.replace("plain", "usual") for part in outputs]
    command("extract", "in.txt", *LIKE, "--words", 5, *outputs)
    for suffix in SUFFIXES:
        usual = (tmp_path / f"usual{suffix}").read_bytes()
        assert (tmp_path / f"plain{suffix}").read_bytes() == usual


@pytest.mark.parametrize("shown", [["--themes"], ["--format", "jsonl"]])
def test_a_closed_pipe_gives_no_traceback(shown):
    reader, writer = os.pipe()
    os.close(reader)
    call = [sys.executable, "-m", "likethis", "extract", EXAMPLES / "patents", *LIKE, *shown]
    done = subprocess.run(call, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert "Exception" not in done.stderr


def test_the_terminal_gets_no_control_character(command):
    text = "However, the \x1b[2J nozzle \x07 clogs."
    done = command("extract", "-", *LIKE, "--words", 5, "--themes", stdin=text)
    assert "the \ufffd[2J nozzle \ufffd clogs" in done.stdout


def test_our_outputs_in_a_source_folder_are_passed_over(contracts, tmp_path):
    (tmp_path / "real.txt").write_text("A real document.")
    for suffix in SUFFIXES:
        contracts.save(tmp_path / f"out{suffix}")
    collection = Collection.read(tmp_path)
    assert [document.text for document in collection] == ["A real document."]
    assert len(collection.passed_over) == len(SUFFIXES)
