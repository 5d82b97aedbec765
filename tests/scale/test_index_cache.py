import gc
import os
import random
import resource
import stat
import subprocess
import sys
import time
import weakref
from dataclasses import fields, replace

import numpy as np
import pytest
from samples import EXAMPLES, records
from scipy.sparse import csr_array

from likethis import Block, Collection, Document, Error, Span
from likethis.core import cache
from likethis.index import building
from likethis.index.building import shard_of
from likethis.index.packing import pack, unpack
from likethis.index.shard import Shard

EXTRACT = ["extract", EXAMPLES / "patents", "--like", EXAMPLES / "problem.txt", "--format", "jsonl"]


@pytest.fixture
def split(monkeypatch):
    """The texts that are cut into tokens."""
    texts, tokenise = [], building.tokenise
    monkeypatch.setattr(building, "tokenise", lambda text: texts.append(text) or tokenise(text))
    return texts


@pytest.fixture
def expected():
    """What EXTRACT prints."""
    findings = Collection.read(EXAMPLES / "patents").extract(EXAMPLES / "problem.txt")
    return [finding.to_record() for finding in findings]


def entries():
    return [path for path in cache.store_folder().rglob("*") if path.is_file()]


def assert_same(shard, expected):
    assert list(shard.documents) == list(expected.documents)
    for field in fields(Shard):
        if field.init and field.name != "documents":
            own, other = (np.asarray(getattr(s, field.name)) for s in (shard, expected))
            np.testing.assert_array_equal(own, other, err_msg=field.name, strict=True)


def test_a_second_run_splits_nothing_and_finds_the_same(patents, like, split):
    first = Collection(patents).extract(like)
    split.clear()
    again = Collection(patents)
    assert again.shards[0].n_sentences and not split
    assert again.extract(like) == first


def test_only_added_and_changed_documents_are_split(patents, split):
    documents = list(patents)
    assert Collection(documents).shards[0].n_sentences
    added = Document("added", "A wholly new zebra crossing.")
    edited = Document(documents[3].id, "Other words under an old name.")
    skipping = replace(documents[4], blocks=[Block("skipped", 0, 40)])
    later = [added, *reversed(documents[5:]), edited, skipping, documents[0]]
    split.clear()
    shard = Collection(later).shards[0]
    words = [*added.text.split(), *edited.text.split(), *skipping.text[40:].split()]
    assert "".join(split).split() == words
    assert_same(shard, shard_of(later))


def test_derived_values_outlive_the_shard(patents):
    def slow():
        time.sleep(0.02)
        matrix = np.arange(6.0).reshape(2, 3)
        return {"a": [matrix.T, "\ud800", None], 1: (csr_array(matrix), Span("a", 1, 2))}

    value = Collection(patents).shards[0].derived(("slow", 1), slow)
    shard = Collection(patents).shards[0]
    restored = shard.derived(("slow", 1), lambda: pytest.fail("It was computed again."))
    np.testing.assert_equal(restored["a"], value["a"])
    np.testing.assert_equal(restored[1][0].toarray(), value[1][0].toarray())
    assert restored[1][1] == value[1][1]
    assert shard.derived(("slow", 2), lambda: "its own") == "its own"
    assert Collection(list(patents)[1:]).shards[0].derived(("slow", 1), lambda: 0) == 0
    damaged = [replace(patent, lost="A page is missing.") for patent in patents]
    assert Collection(damaged).shards[0].derived(("slow", 1), lambda: 0) == 0


def test_packing_holds_no_array_back_for_the_collector():
    gc.disable()
    try:
        array = np.arange(10)
        watched = weakref.ref(array)
        content = bytearray().join(pack({"numbers": [array]}))
        assert unpack(memoryview(content))["numbers"][0].tolist() == array.tolist()
        del array
        assert watched() is None
        content.clear()  # It raises while any view is left.
    finally:
        gc.enable()


@pytest.mark.parametrize("damage", ["flipped", "cut", "emptied", "swapped", "folders"])
def test_a_damaged_cache_changes_nothing(damage, like):
    expected = Collection.read(EXAMPLES / "patents").extract(like)
    contents = {path: path.read_bytes() for path in entries()}
    assert contents
    chance = random.Random(0)
    for path, content in contents.items():
        at = chance.randrange(len(content))
        if damage == "folders":
            path.unlink()
            path.mkdir()
            continue
        damaged = {
            "flipped": content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :],
            "cut": content[:at],
            "emptied": b"",
            "swapped": chance.choice([own for own in contents.values() if own != content]),
        }
        path.write_bytes(damaged[damage])
        assert cache.load(path.parent.name, path.name) is None
    assert Collection.read(EXAMPLES / "patents").extract(like) == expected


def test_a_cache_that_cannot_be_written_changes_nothing(like):
    expected = Collection.read(EXAMPLES / "patents").extract(like)
    cache.clear()
    cache.store_folder().write_text("In the way, even of the superuser.")
    assert Collection.read(EXAMPLES / "patents").extract(like) == expected


def test_a_full_disk_changes_nothing(expected):
    cache.clear()
    done = subprocess.run(
        [sys.executable, "-m", "likethis", *EXTRACT],
        capture_output=True,
        encoding="utf-8",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (done.returncode, records(done.stdout)) == (0, expected)
    assert all(path.stat().st_size < 100 for path in entries())


def test_the_cache_is_private_and_an_open_one_is_not_used():
    cache.store("shards", "key", b"text")
    assert cache.load("shards", "key") == b"text"
    assert not any(
        stat.S_IMODE(p.stat().st_mode) & 0o077 for p in [cache.store_folder(), *entries()]
    )
    cache.store_folder().chmod(0o777)
    cache.store("shards", "other", b"text")
    assert cache.load("shards", "key") is None
    assert len(entries()) == 1


def test_runs_that_share_a_cache_agree_while_it_is_cleared(expected):
    line = [sys.executable, "-m", "likethis", *EXTRACT]
    runs = [subprocess.Popen(line, stdout=subprocess.PIPE, encoding="utf-8") for _ in range(2)]
    for _ in range(20):
        for path in entries():
            path.unlink(missing_ok=True)
        time.sleep(0.05)
    assert [(records(run.communicate()[0]), run.returncode) for run in runs] == [(expected, 0)] * 2


def test_the_limit_holds_and_the_last_used_stay(monkeypatch):
    monkeypatch.setenv("LIKETHIS_CACHE_MB", "1")
    for number in range(60):
        cache.store("kind" + "s" * (number % 2), str(number), bytes(40_000))
        os.utime(cache.store_folder() / ("kind" + "s" * (number % 2)) / str(number), (number,) * 2)
        assert cache.load("kind", "0")
        assert cache.size() <= 1_000_000
    assert cache.load("kinds", "59") and not cache.load("kinds", "1")
    monkeypatch.setenv("LIKETHIS_CACHE_MB", "2 GB")
    with pytest.raises(Error, match="LIKETHIS_CACHE_MB"):
        cache.limit()


def test_nothing_is_stored_with_a_limit_of_nought_or_a_password(like, monkeypatch):
    Collection.read(EXAMPLES / "patents", password="secret").extract(like)
    assert not {path.parent.name for path in entries()} & {"shards", "derived"}
    cache.clear()
    monkeypatch.setenv("LIKETHIS_CACHE_MB", "0")
    Collection.read(EXAMPLES / "patents").extract(like)
    assert not entries()


def test_the_command_clears_all_but_the_encoder(command, patents, empty_cache):
    assert Collection(patents).shards[0].n_sentences and entries()
    assert "of at most 2,000 MB" in command("cache").stdout
    assert command("cache", "--clear").returncode == 0
    assert [path.name for path in empty_cache.iterdir()] == ["encoders"]
    assert any((empty_cache / "encoders").iterdir())
