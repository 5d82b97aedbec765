"""A real scheduler and two worker processes, on loopback."""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import distributed
import pyarrow.parquet
import pytest
from samples import records

from likethis import Collection, Error, Stream
from likethis.exports.parquet import read_table
from likethis.run import cluster as cluster_module
from likethis.run import plans

pytestmark = pytest.mark.usefixtures("small_limits")


@contextmanager
def dask_in(folder, cache):
    """A scheduler without workers. Every process is killed at the end."""
    processes, address_file = [], folder / "at.json"

    def start(*arguments):
        quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (folder / f"{len(processes)}.log").open("w") as log:
            line = [sys.executable, "-m", "dask", *map(str, arguments), *quiet]
            environment = os.environ | {"LIKETHIS_CACHE": str(cache)}
            processes.append(subprocess.Popen(line, cwd=folder, stderr=log, env=environment))
        return processes[-1]

    def start_worker():
        limits = Path(__file__).with_name("small_limits.py")
        options = ["--no-nanny", "--nthreads", 1, "--preload", limits, "--local-directory", folder]
        return start("worker", "--scheduler-file", address_file, *options)

    try:
        scheduler = start("scheduler", "--port", 0, "--scheduler-file", address_file)
        while not (address_file.exists() and address_file.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address = json.loads(address_file.read_text())["address"]
        yield SimpleNamespace(address=address, scheduler=scheduler, start_worker=start_worker)
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory, own_cache):
    with dask_in(tmp_path_factory.mktemp("dask"), own_cache) as own:
        own.workers = [own.start_worker(), own.start_worker()]
        with distributed.Client(own.address, set_as_default=False) as own.client:
            own.client.wait_for_workers(2, timeout=60)
            yield own


def read_folder(folder):
    return read_table(pyarrow.parquet.read_table(folder))[0]


def test_workers_read_their_own_files_and_find_the_same(dask, library, like, scored, monkeypatch):
    twins = [json.dumps({"id": f"mix{n}", "text": "This id is taken. " * 20}) for n in range(40)]
    (library / "05b.jsonl").write_text("\n".join([*twins, "no JSON"]))
    expected = Collection.read(library).extract(like)
    expected.save("local.csv")
    scored.clear()
    monkeypatch.setattr("likethis.api.stream.plan_here", None)
    with Stream.read(library, cluster=dask.address) as stream:
        model = stream.learn(like)
        assert list(stream.extract(model)) == list(expected)
        assert stream.save(model, "parts/") == stream.save(model, "out.csv") == expected.counts()
        assert len(stream.plan.census.losses) == 1
    assert read_folder("parts") == list(expected) and not scored
    assert Path("out.csv").read_bytes() == Path("local.csv").read_bytes()


def test_urls_and_one_heavy_file(dask, library, like, tmp_path, monkeypatch):
    url = f"file://{tmp_path / library}"
    expected = Collection.read(url).extract(like)
    with Stream.read(url, cluster=dask.address) as stream:
        assert list(stream.extract(expected.model)) == list(expected)

    Path("all.jsonl").write_bytes(b"".join(f.read_bytes() for f in sorted(library.iterdir())))
    monkeypatch.setattr(plans, "_LIGHT_FILE", 1_000)
    with Stream.read("all.jsonl", cluster=dask.address) as stream:
        assert list(stream.extract(expected.model)) == list(expected)
        assert stream.plan.n_parts > 10


def test_a_worker_killed_mid_run_changes_nothing(dask, library, like):
    expected = Collection.read(library).extract(like)
    with Stream.read(library, cluster=dask.address) as stream:
        findings = stream.extract(stream.learn(like))
        found = list(islice(findings, 20))
        dask.workers.pop().kill()
        assert [*found, *findings] == list(expected)
    dask.workers.append(dask.start_worker())
    dask.client.wait_for_workers(2, timeout=60)


@pytest.mark.parametrize("output", ["parts/", "out.jsonl"])
def test_a_killed_run_resumes(output, dask, library, like, small_command):
    arguments = library, "--cluster", dask.address, "-o", output
    killed = small_command(*arguments, signal=["SIGKILL", "likethis.run.scoring", "Job.key_of", 18])
    assert killed.returncode == -9
    assert not Path("out.jsonl").exists() and not list(Path().glob("parts/part-*"))
    finished = {path.name: path.stat().st_mtime_ns for path in Path().glob("parts/*/part-*")}

    resumed = small_command(*arguments)
    assert resumed.returncode == 0 and "Resumed" in resumed.stderr
    expected = Collection.read(library).extract(like)
    if output == "out.jsonl":
        assert records(Path(output).read_text()) == [finding.to_record() for finding in expected]
    else:
        assert read_folder(output) == list(expected) and finished
        assert finished == {name: Path(output, name).stat().st_mtime_ns for name in finished}


def test_an_input_that_changes_or_goes_mid_run_is_an_error(dask, library, like):
    with Stream.read(library, cluster=dask.address) as stream:
        model = stream.learn(like)
        (library / "00.jsonl").write_text('{"id": "new", "text": "Other words."}')
        with pytest.raises(Error, match="changed during the run"):
            stream.save(model, "parts/")
        (library / "00.jsonl").unlink()
        with pytest.raises(Error, match="cannot see its input"):
            stream.save(model, "out.jsonl")
    assert not Path("parts/_SUCCESS").exists() and not Path("out.jsonl").exists()


def test_workers_of_another_version_are_refused(dask, library, like, monkeypatch):
    monkeypatch.setattr(cluster_module, "code_fingerprint", lambda: b"other code")
    with (
        pytest.raises(Error, match="this version of likethis"),
        Stream.read(library, cluster=dask.address) as stream,
    ):
        stream.learn(like)


def test_no_scheduler_and_a_mute_one_get_clear_errors(library, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 1)
    monkeypatch.setattr(cluster_module, "_SILENT_SECONDS", 2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(Error, match="No Dask scheduler answered"):
            Stream.read(library, cluster=address)
        silent.listen()  # It now takes the connection, and says nothing.
        with pytest.raises(Error, match="No Dask scheduler answered"):
            Stream.read(library, cluster=address)


def test_a_wrong_address_is_named_and_leaves_no_client_for_the_collector(library, monkeypatch):
    before, closed = set(threading.enumerate()), []
    with pytest.raises(Error, match="not a scheduler's address"):
        Stream.read(library, cluster="127.0.0.1:port")
    assert "IO loop" not in {thread.name for thread in set(threading.enumerate()) - before}
    monkeypatch.setattr(distributed.Client, "close", lambda client: closed.append(client))
    gc.collect()
    assert all(client.status == "closed" for client in closed)


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "silent"])
def test_a_scheduler_without_workers_and_a_lost_one_get_clear_errors(
    fate, library, like, tmp_path, own_cache, monkeypatch
):
    with dask_in(tmp_path, own_cache) as own:
        with monkeypatch.context() as patch, pytest.raises(Error, match="has no workers"):
            patch.setattr(cluster_module, "_WORKERLESS_SECONDS", 0.3)
            Stream.read(library, cluster=own.address)
        own.start_worker()
        with Stream.read(library, cluster=own.address) as stream:
            findings = stream.extract(stream.learn(like))
            next(findings)
            monkeypatch.setattr(cluster_module, "_SILENT_SECONDS", 1)
            monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 1)
            own.scheduler.send_signal(fate)
            with pytest.raises(Error, match="was lost"):
                list(findings)


def test_a_local_cluster_starts_and_ends_quietly(library, like, command):
    files = sorted(library.iterdir())[:3]
    done = command(
        "extract", *files, "--like", like["problem"], "--format=jsonl", "--cluster=local"
    )
    expected = Collection.read(files).extract(like["problem"])
    assert records(done.stdout) == [finding.to_record() for finding in expected]
    assert done.returncode == 0 and len(done.stderr.splitlines()) == 2
