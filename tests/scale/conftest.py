import json
import random
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from samples import EXAMPLES

from likethis.run.learning import Learned

SMALL_LIMITS = Path(__file__).with_name("small_limits.py")


@pytest.fixture(autouse=True)
def empty_cache(own_cache, tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    cache.mkdir()
    (cache / "encoders").symlink_to(own_cache / "encoders")
    monkeypatch.setenv("LIKETHIS_CACHE", str(cache))
    monkeypatch.chdir(tmp_path)
    return cache


@pytest.fixture
def small_limits(monkeypatch):
    for limit in runpy.run_path(SMALL_LIMITS)["LIMITS"]:
        monkeypatch.setattr(*limit)


@pytest.fixture
def library(patents, tmp_path):
    """A relative folder of 24 files: the patents, then 90 documents of their paragraphs mixed."""
    chance = random.Random(0)
    paragraphs = [paragraph for patent in patents for paragraph in patent.text.split("\n\n")]
    records = [{"id": patent.id, "text": patent.text} for patent in patents]
    records += [
        {"id": f"mix{n}", "text": "\n\n".join(chance.sample(paragraphs, 6)), "year": 1900 + n}
        for n in range(90)
    ]
    (tmp_path / "library").mkdir()
    for number in range(24):
        lines = [json.dumps(record) + "\n" for record in records[number::24]]
        (tmp_path / "library" / f"{number:02}.jsonl").write_text("".join(lines))
    return Path("library")


@pytest.fixture
def like():
    return {"problem": EXAMPLES / "problem.txt", "effect": EXAMPLES / "effect.txt"}


@pytest.fixture
def small_command(like):
    """The real `extract` under small limits, with the examples of `like`."""

    def run(*arguments, signal=()):
        examples = [f"--like={path}" for path in like.values()]
        line = [sys.executable, SMALL_LIMITS, *signal, "--", "extract", *arguments, *examples]
        done = subprocess.run(list(map(str, line)), capture_output=True, text=True, timeout=120)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def scored(monkeypatch):
    """The ids of the documents that this process scores."""
    ids, find = [], Learned.find

    def watched(self, shard, amount):
        ids.extend(document.id for document in shard.documents)
        return find(self, shard, amount)

    monkeypatch.setattr(Learned, "find", watched)
    return ids
