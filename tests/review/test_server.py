"""The server's guards, and the command's refusals."""

import socket
import sqlite3
from contextlib import closing

import pytest
from reportlab.pdfgen.canvas import Canvas
from samples import EXAMPLES, records

from likethis import Document, Error, Model
from likethis.api.workspace import Workspace
from likethis.exports import FORMATS


@pytest.mark.parametrize(
    "headers",
    [
        {"x-token": ""},
        {"x-token": "secreT"},
        {"host": "example.com"},
        {"host": "127.0.0.1.example.com"},
        {"origin": "http://example.com"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
    ],
)
def test_only_this_runs_page_gets_in(client, workspace, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.get("/api/overview", headers=headers).status_code == 403
    assert client.post("/api/aspect", json={"name": "a"}, headers=headers).status_code == 403
    assert workspace.aspects == []
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


def test_no_file_is_served_but_the_sources_as_they_were_read(client, read_in, tmp_path):
    def write(path, words):
        pdf = Canvas(str(path))
        pdf.drawString(60, 700, f"{words} are written on this page, which has one long line.")
        pdf.save()

    source, private = tmp_path / "source.pdf", tmp_path / "private.pdf"
    write(source, "Public words")
    write(private, "Private words")
    read_in(source)
    asked = {"page": 1, "width": 100}
    assert client.get("/static/%2e%2e/server.py").status_code == 404
    assert (
        client.get("/api/page-image", params=asked | {"document": str(private)}).status_code == 400
    )

    original = source.read_bytes()
    source.write_bytes(private.read_bytes())
    refused = client.get("/api/page-image", params=asked | {"document": str(source)})
    assert "has moved or changed" in refused.json()["message"]
    source.write_bytes(original)
    shown = client.get("/api/page-image", params=asked | {"document": str(source)})
    assert shown.headers["content-type"] == "image/jpeg"


def test_bad_requests_get_a_message_and_change_nothing(client, workspace):
    document = Document("a", "Half a pair \ud83d stays. More words.")
    workspace.add([document])
    workspace.highlight("a", 0, 20, "aim")
    assert client.get("/api/text?document=a").json()["text"] == document.text
    good = {"aspect": "aim", "document": "a", "digest": document.digest(), "replaces": [1]}
    like = {"kind": "like", "start": 21, "end": 25}
    for change, message in [
        ({"digest": "old", "verdicts": [like]}, "has changed since"),
        ({"document": "b", "verdicts": [like]}, "no document 'b'"),
        ({"aspect": "aims", "verdicts": [like]}, "Did you mean aim?"),
        ({"verdicts": [like, like | {"end": 99}]}, "no words from 21 to 99"),
        ({"verdicts": [like | {"start": -1}]}, "start"),
    ]:
        assert message in client.post("/api/decide", json=good | change).json()["message"]
    assert client.post("/api/aspect", json={"name": "a" * 5_000_000}).status_code == 413
    assert [decision.text for decision in workspace.decisions] == [document.text[:20]]


def test_every_export_can_be_fetched(client, taught, tmp_path):
    for extension in FORMATS.keys() - {".zip"}:
        assert len(client.get("/api/export", params={"extension": extension}).content) > 500
    (tmp_path / "m.model").write_bytes(client.get("/api/export?extension=.model").content)
    assert Model.load(tmp_path / "m.model").extract(taught.collection) == taught.extract()


def test_search_takes_inflections_and_puts_phrases_first(client, workspace):
    texts = ["The ink left the nozzle clogged.", "😀 Clogging nozzles waste ink.", "A nozzle."]
    workspace.add(Document(str(number), text) for number, text in enumerate(texts))
    hits = client.get("/api/search?words=clogs NOZZ").json()["hits"]
    assert [hit["id"] for hit in hits] == ["1", "0"]
    assert [texts[1][start:end] for start, end in hits[0]["words"]] == ["Clogging", "nozzles"]
    assert client.get("/api/search?words=nozzle 7").json()["hits"] == []


def test_a_busy_port_is_named_before_anything_is_written(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = command("review", EXAMPLES / "patents", "--port", port, "--no-browser")
    assert done.returncode == 1 and f"Port {port} is in use" in done.stderr
    assert not list(tmp_path.iterdir())


def make_newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")


def make_foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (make_newer, "newer likethis"),
        (make_foreign, "not a likethis workspace"),
        (lambda path: path.write_text("My notes, not a database. " * 9), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"nozzle", b"muzzle")), "damaged"),
    ],
)
def test_a_spoilt_workspace_is_refused_and_left_alone(taught, spoil, message):
    taught.close()
    spoil(taught.path)
    before = taught.path.read_bytes()
    with pytest.raises(Error, match=message), Workspace(taught.path, create=True) as workspace:
        workspace.extract()
    assert taught.path.read_bytes() == before
    assert list(taught.path.parent.iterdir()) == [taught.path]


def test_the_command_adds_nothing_to_a_damaged_workspace(command, taught):
    damaged = taught.path.read_bytes().replace(b"nozzle", b"muzzle")
    taught.path.write_bytes(damaged)
    done = command("review", EXAMPLES / "patents", "--workspace", taught.path, "--no-browser")
    assert done.returncode == 1 and "is damaged" in done.stderr
    assert taught.path.read_bytes() == damaged


def test_examples_begin_an_aspect_but_never_overrule_later_decisions(start, folder, tmp_path):
    (folder / "problem.txt").write_text("Clearing them wastes a large amount of ink.")
    arguments = "patents", "--like", "patents/problem.txt"
    assert start(*arguments)[1].startswith("http://127.0.0.1:")
    with Workspace(tmp_path / "patents.likethis") as workspace:
        (given,) = workspace.decisions
        workspace.highlight(given.document, 0, 20, "problem")
        workspace.reject(given.document, given.start, given.end, "problem")
        assert start(*arguments)[1]
        assert [decision.kind for decision in workspace.decisions] == ["like", "unlike"]
        assert len(workspace.collection) == 12


def test_extract_uses_what_was_taught(command, taught):
    done = command("extract", "--workspace", taught.path, "--format", "jsonl")
    assert records(done.stdout) == [finding.to_record() for finding in taught.extract()]
