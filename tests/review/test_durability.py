"""No saved decision is lost: not to a crash, a second writer, or a later version."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

import httpx
import pytest

from likethis import Document, Error
from likethis.api.workspace import Workspace
from likethis.workspace import database

HERE = Path(__file__).parent
WORDS = Document("words", "word " * 20_000)


def test_fifty_kills_in_the_middle_of_writes_lose_nothing(workspace):
    workspace.add([WORDS])
    workspace.highlight("words", 0, 4, "aim")
    workspace.close()
    journal = Path(f"{workspace.path}-journal")
    starts, saved, chance = count(10, 10), {0}, random.Random(0)
    client = httpx.Client(headers={"x-token": "secret"}, trust_env=False, verify=False, timeout=60)

    def decide_until_it_dies(port):
        about = {"aspect": "aim", "document": "words", "digest": WORDS.digest()}
        with suppress(httpx.TransportError):
            for start in starts:
                both = [{"kind": "like", "start": at, "end": at + 4} for at in (start, start + 5)]
                url = f"http://127.0.0.1:{port}/api/decide"
                client.post(url, json=about | {"verdicts": both}).raise_for_status()
                saved.update((start, start + 5))

    def is_stopped_mid_write(pid):
        os.kill(pid, signal.SIGSTOP)
        time.sleep(0.002)
        if not journal.exists():
            os.kill(pid, signal.SIGCONT)
            return False
        return True

    command = [sys.executable, HERE / "forking_server.py", workspace.path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as parent, ThreadPoolExecutor(2) as pool, client:
        for _ in range(50):
            print(file=parent.stdin, flush=True)
            pid, port = map(int, parent.stdout.readline().split())
            before = len(saved)
            writers = [pool.submit(decide_until_it_dies, port) for _ in range(2)]
            while not writers[0].done() and (len(saved) == before or not is_stopped_mid_write(pid)):
                time.sleep(chance.uniform(0, 0.003))
            os.kill(pid, signal.SIGKILL)
            assert parent.stdout.readline() == "ended\n"
            for writer in writers:
                writer.result()
    with Workspace(workspace.path) as reopened:
        kept = {decision.start for decision in reopened.decisions}
    assert saved <= kept and len(saved) > 100
    assert all(start + 5 in kept for start in kept if start and start % 10 == 0)  # No half action.


def test_two_writers_of_one_file_lose_nothing(workspace):
    workspace.add([WORDS])

    def write(first):
        with Workspace(workspace.path) as own:
            for start in range(first, 300, 10):
                own.highlight("words", start, start + 4, "aim")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, (0, 5)))
    assert sorted(decision.start for decision in workspace.decisions) == list(range(0, 300, 5))


def test_later_migrations_run_in_order_or_not_at_all(taught, monkeypatch):
    before, decisions = taught.path.read_bytes(), taught.decisions
    later = [*database.MIGRATIONS, "CREATE TABLE later (a);", "ALTER TABLE later ADD b;"]
    monkeypatch.setattr(database, "MIGRATIONS", [*later, "DROP TABLE missing;"])
    with pytest.raises(Error):
        Workspace(taught.path)
    assert taught.path.read_bytes() == before
    monkeypatch.setattr(database, "MIGRATIONS", later)
    with Workspace(taught.path) as migrated:
        assert migrated.decisions == decisions
        assert migrated.database.rows("SELECT a, b FROM later") == []
        assert migrated.database.value("PRAGMA user_version") == len(later)


def test_a_workspace_of_format_1_opens_whole(tmp_path):
    """Never write this file again: it stands for those that users have."""
    with Workspace(shutil.copy(HERE / "format-1.likethis", tmp_path)) as workspace:
        collection = workspace.collection
        assert [document.id for document in collection] == [
            "patents/hearing-aid.md",
            "patents/ink-nozzle-cap.md",
            "patents/roof-tile.md",
            "patents/seed-drill.md",
            "note",
            "scan.pdf",
            "kettle.txt",
        ]
        assert collection["note"].metadata == {"stars": 2} and collection["scan.pdf"].lost
        collection = workspace.collection
        assert collection.content_of(collection["kettle.txt"].source).startswith(b"Older kettles")
        assert workspace.aspects == ["problem", "effect"]
        assert [(d.aspect, d.kind, d.text, d.orphaned) for d in workspace.decisions] == [
            ("problem", "like", "The lid leaks.", False),
            ("problem", "like", "The handle gets too hot to hold.", True),
            ("problem", "like", "the nozzles clog after a few idle days", False),
            ("problem", "unlike", "The pad 14 is made of sintered polyethylene", False),
            ("problem", "complete", "", False),
            ("effect", "like", "the nozzles stay open", False),
            ("effect", "none", "", False),
            ("problem", "like", "Sadly, known valves stick.", False),
        ]
        audit = workspace.audit("problem")
        assert audit.next and audit.suggested.size + audit.absent.size == 4
        ink = next(f for f in workspace.extract() if f.document == "patents/ink-nozzle-cap.md")
        assert [(p.text, p.section) for p in ink.passages] == [
            ("the nozzles clog after a few idle days", "Background")
        ]
        assert workspace.redo(9) == "a highlight" and workspace.decisions[-1].text == "Older"


def test_a_workspace_of_format_2_opens_whole(tmp_path):
    """Never write this file again either."""
    with Workspace(shutil.copy(HERE / "format-2.likethis", tmp_path)) as workspace:
        assert [(d.document, d.kind, d.text, d.is_answer) for d in workspace.decisions] == [
            ("a", "like", "The lid leaks.", False),
            ("b", "like", "The cap leaks.", True),
            ("b", "unlike", "It is blue.", True),
        ]
        assert [finding.status for finding in workspace.extract()] == ["found", "found"]
