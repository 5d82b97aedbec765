"""The main job through the real command."""

import os
import resource
import shutil
import subprocess
import sys

import pytest
from samples import EXAMPLES, records

from likethis import Collection, Error, Finding, Passage
from likethis.cli.listing import show_listing
from likethis.cli.options import parse_named_files, with_examples_spread

PATENTS, PROBLEMS = EXAMPLES / "patents", EXAMPLES / "problem.txt"
QUICK = ("--encoder", "none", "--format", "jsonl")


def test_the_command_the_api_and_a_saved_model_agree(command, tmp_path):
    shutil.copytree(PATENTS, folder := tmp_path / "patents")
    shutil.copy(PROBLEMS, folder)
    (tmp_path / "no.txt").write_text("FIG. 1 shows a side view.")
    like = {"problem": PROBLEMS, "gain": EXAMPLES / "effect.txt"}
    expected = Collection.read(folder / "*.md").extract(like, tmp_path / "no.txt", words=20)
    shared = ("--words", 20, "--format", "jsonl")

    taught = command(
        *("extract", folder, "--like", folder / "problem.txt", f"gain={like['gain']}"),
        *("--unlike", "no.txt", "--save-model", "both.model", *shared),
    )
    applied = command("extract", folder / "*.md", "--model", "both.model", *shared)

    assert (taught.returncode, applied.returncode) == (0, 0)
    assert records(taught.stdout) == [finding.to_record() for finding in expected]
    assert applied.stdout == taught.stdout
    assert "12 documents; 1 other file passed over (problem.txt)." in taught.stderr
    assert "0 absent, 0 unreadable (from 3 examples)." in taught.stderr


def test_a_broken_line_on_standard_input_costs_only_itself(command):
    lines = (
        '{"id": "a", "text": "Pumps leak."}\n{"id": "b", "te\n{"id": "c", "text": "Fans hum."}\n'
    )
    done = command("extract", "-", "--like", PROBLEMS, "--words", 1, *QUICK, stdin=lines)

    assert done.returncode == 3
    texts = [[passage["text"] for passage in own["passages"]] for own in records(done.stdout)]
    assert texts == [["Pumps leak."], [], ["Fans hum."]]
    assert "line 2 is not JSON" in done.stderr and "1 unreadable" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ((PATENTS,), 2, "There are no examples."),
        ((PATENTS, "--like", PROBLEMS, "--words", "many"), 2, "--words"),
        ((PATENTS, "--like", PROBLEMS, "--model", "x"), 2, "takes no examples"),
        (("nowhere", "--like", PROBLEMS), 1, "There is no file or folder nowhere."),
        (("empty", "--like", PROBLEMS), 1, "There are no documents"),
        ((PATENTS, "--like", "marks.txt"), 1, "'?!' (marks.txt, line 3) has no words."),
        ((PATENTS, "--like", "spans.jsonl"), 1, "spans.jsonl, line 1 has a span out of range"),
        ((PATENTS, "--model", "marks.txt"), 1, "marks.txt is damaged, or is not a likethis model."),
    ],
)
def test_bad_input_gets_one_message_and_no_output(command, tmp_path, arguments, status, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "marks.txt").write_text("Pumps leak.\n\n?!\n")
    (tmp_path / "spans.jsonl").write_text('{"text": "Short.", "spans": [{"start": 0, "end": 99}]}')
    done = command("extract", *arguments, "-o", "found.jsonl")

    assert (done.returncode, done.stdout, done.stderr.count("Error")) == (status, "", 1)
    assert message in done.stderr
    assert not (tmp_path / "found.jsonl").exists()


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx", "out.parquet", "out.model"])
def test_a_full_disk_gets_an_error_and_leaves_the_earlier_file(name, tmp_path):
    (earlier := tmp_path / name).write_text("earlier")
    option = "--save-model" if name == "out.model" else "-o"
    done = subprocess.run(
        [sys.executable, "-m", "likethis", "extract", PATENTS, "--like", PROBLEMS, option, earlier],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )

    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    assert f"{name} could not be written" in done.stderr
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(earlier, "earlier")]


def test_the_listing_is_utf_8_under_an_ascii_locale(command, tmp_path):
    (tmp_path / "pump.txt").write_text("Die Düse 🙂 leckt.", "utf-8")
    done = command(
        *("extract", "pump.txt", "--like", "leak=pump.txt", "--encoder", "none"),
        env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    )

    assert (
        done.stdout == "pump.txt\n  leak: found\n    Die Düse 🙂 leckt.\n    (your highlight)\n\n"
    )


def test_messages_stay_out_of_the_results_when_standard_error_is_closed():
    line = [sys.executable, "-m", "likethis", "read", PATENTS]
    done = subprocess.run(["sh", "-c", '"$@" 2>&-', "sh", *line], capture_output=True)

    assert done.returncode == 0 and len(records(done.stdout.decode())) == 12


def test_the_listing_cites_wraps_and_shows_no_control_character(capsys, monkeypatch):
    passage = Passage(0, 9, "The pump\nleaks \x1b[2J oil all over the floor.", 0.875, 3, "Art")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "32")
    show_listing(
        [
            Finding("US1", "Pump", "problem", "found", (passage,)),
            Finding("US1", "Pump", "effect", "absent"),
            Finding("US2", "", "problem", "unreadable", reason="It is a scan."),
        ]
    )

    assert capsys.readouterr().out.splitlines() == [
        "US1  Pump",
        "  problem: found",
        "    The pump leaks \ufffd[2J oil all",
        "    over the floor.",
        "    (score 0.88, page 3, Art)",
        "  effect: absent",
        "",
        "US2",
        "  problem: unreadable",
        "    It is a scan.",
        "",
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (
            "extract d --like a b --unlike c e -o f g",
            "d --like a --like b --unlike c --unlike e -o f g",
        ),
        ("extract --like a d", "--like a d"),
        ("extract - --like=a d", "- --like=a d"),
    ],
)
def test_several_files_may_follow_like_once_a_source_is_given(typed, meant):
    assert with_examples_spread(typed.split()) == ["extract", *meant.split()]


def test_names_of_example_files(tmp_path):
    (odd := tmp_path / "n=7.txt").touch()
    files = parse_named_files([str(odd), "aim=a.txt", "aim=~nobody-of-this-name/b.txt"])

    assert {name: list(map(os.fspath, own)) for name, own in files.items()} == {
        None: [str(odd)],
        "aim": ["a.txt", "~nobody-of-this-name/b.txt"],
    }
    for wrong in ("aim=", "pumps leak", "Pumps leak at x=3. " * 40 + "So do fans."):
        with pytest.raises(Error, match="names no file of examples"):
            parse_named_files([wrong])
