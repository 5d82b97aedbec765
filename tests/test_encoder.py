"""The encoder from a folder, damaged, and without a network. The hub here is a local stand-in."""

import shutil
import socket

import pytest
from samples import EXAMPLES

from likethis import Collection, Error

PROBLEMS = EXAMPLES / "problem.txt"
EXTRACT = ("extract", EXAMPLES / "patents", "--like", PROBLEMS)
NETWORK = "onnx/model_quantized.onnx"


@pytest.fixture
def folder(own_cache, tmp_path):
    return shutil.copytree(own_cache / "encoders" / "Xenova--all-MiniLM-L6-v2", tmp_path / "copy")


@pytest.fixture
def hub():
    """A port of our own that refuses connections, and the settings that make it the hub."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{port.getsockname()[1]}"
        yield port, {"HF_ENDPOINT": address, "NO_PROXY": "127.0.0.1", "HF_HUB_OFFLINE": "0"}


def test_a_folder_gives_what_the_named_encoder_gives(patents, folder):
    findings = Collection(patents, encoder=folder).extract(PROBLEMS)

    assert findings == patents.extract(PROBLEMS)
    assert findings != Collection(patents, encoder="none").extract(PROBLEMS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tokenizer.json", b""),
        ("tokenizer.json", b'{"version": "1.0"}'),
        ("tokenizer.json", b"\xff\xfe not text"),
        (NETWORK, b"version https://git-lfs.github.com/spec/v1"),
    ],
)
def test_a_damaged_file_is_named(patents, folder, name, content):
    (folder / name).write_bytes(content)

    with pytest.raises(Error, match=f"{name} is damaged"):
        Collection(patents, encoder=folder).extract(PROBLEMS)


def test_a_folder_without_an_encoder_says_what_it_needs(patents, tmp_path):
    with pytest.raises(Error, match=r"holds no encoder.*tokenizer\.json"):
        Collection(patents, encoder=tmp_path).extract(PROBLEMS)


def test_with_the_encoder_cached_no_call_is_made(command, hub):
    port, settings = hub
    port.listen()
    port.setblocking(False)

    assert command(*EXTRACT, env=settings | {"HF_HUB_ETAG_TIMEOUT": "1"}).returncode == 0
    with pytest.raises(BlockingIOError):
        port.accept()


def test_without_it_the_error_names_the_remedy_and_a_model_needs_none(
    command, hub, patents, tmp_path
):
    offline = hub[1] | {"LIKETHIS_CACHE": str(tmp_path / "cache"), "HF_HOME": str(tmp_path / "hub")}
    patents.learn(PROBLEMS).save(tmp_path / "problem.model")
    done = command(*EXTRACT, env=offline)

    assert (done.returncode, done.stdout) == (1, "")
    assert "--encoder none" in done.stderr and len(done.stderr.splitlines()) == 3
    assert command(*EXTRACT[:2], "--model", "problem.model", env=offline).returncode == 0
