import sys
import weakref
from itertools import islice
from pathlib import Path

import pyarrow.parquet
import pytest
from samples import EXAMPLES, records

from likethis import Collection, Error, Model, Span, Stream
from likethis.core import cache
from likethis.exports.parquet import read_table
from likethis.index import cutting
from likethis.run import survey

pytestmark = pytest.mark.usefixtures("small_limits")


def read_folder(folder):
    return read_table(pyarrow.parquet.read_table(folder))[0]


def test_a_stream_gives_the_collections_findings_and_files(library, like, tmp_path):
    (library / "bad.jsonl").write_text('{"id": "mix3", "text": "The id is taken."}\nno JSON\n')
    collection, stream = Collection.read(library), Stream.read(library)
    assert len(collection.shards) > 10 and len(collection.index.shard.documents) < 40
    expected = collection.extract(like, words=30)
    model = stream.learn(like)
    assert list(stream.extract(model, words=30)) == list(expected)

    names = ["out.jsonl", "out.csv", "out.parquet"]
    assert stream.save(model, *names, words=30) == expected.counts()
    for name in names[:2]:
        expected.save(f"whole-{name}")
        assert Path(name).read_bytes() == Path(f"whole-{name}").read_bytes()
    assert stream.save(model, f"file://{tmp_path}/parts/", words=30) == expected.counts()
    assert read_folder("parts") == read_folder("out.parquet") == list(expected)


def test_shards_do_not_change_the_findings(library, like, monkeypatch):
    stream = Stream.read(library)
    model = stream.learn(like)
    in_shards = list(stream.extract(model))
    monkeypatch.setattr(cutting, "SHARD_CHARACTERS", 10**9)
    assert in_shards == list(model.extract(Collection.read(library)))


def test_examples_outside_the_sample_are_found_and_stand(library):
    collection = Collection.read(library)
    sampled = {document.id for document in collection.index.shard.documents}
    first, second = [d for d in collection if d.id not in sampled][:2]
    quote = max(second.text.split("\n\n"), key=len)
    stream = Stream.read(library)
    model = stream.learn([Span(first.id, 0, 60), quote.upper()])
    (aspect,) = model.learned.aspects
    marked = {first.id} | {document.id for document in collection if quote in document.text}
    assert {decided.document for decided in aspect.decisions} == marked
    assert marked <= {finding.document for finding in stream.extract(model) if finding.score == 1}


def test_an_example_in_very_many_documents_stands_in_all_and_few_are_held(monkeypatch):
    monkeypatch.setattr(survey, "_MOST_HOLDERS", 3)
    texts = [
        f"Pump {n} is red. It leaks oil. It came on day {n}. Thanks a lot." for n in range(600)
    ]
    Path("pumps.csv").write_text("\n".join(["text", *texts]))
    Stream.read("pumps.csv").learn(["it leaks oil."], ["Thanks a lot."]).save("pumps.model")
    model, pumps = Model.load("pumps.model"), Collection.read("pumps.csv")
    findings = model.extract(pumps, words=100)

    assert len(model.learned.aspects[0].decisions) == 3
    assert findings == pumps.extract(["it leaks oil."], ["Thanks a lot."], words=100)
    assert not any("Thanks" in p.text for finding in findings for p in finding.passages)
    for finding in model.extract(pumps, words=1):
        assert [(p.text, p.highlighted) for p in finding.passages] == [("It leaks oil.", True)]


def test_only_a_few_shards_are_in_memory_at_once(library, like, monkeypatch):
    stream = Stream.read(library)
    model = stream.learn(like)
    alive, make = weakref.WeakSet(), cutting.stored_shard_of
    monkeypatch.setattr("likethis.core.threads.cores", lambda: 2)
    monkeypatch.setattr(cutting, "stored_shard_of", lambda d: alive.add(s := make(d)) or s)
    assert 1 <= max(len(alive) for _ in stream.extract(model)) <= 3


@pytest.mark.parametrize("change", [None, "text", "model", "words"])
def test_resuming_trusts_only_shards_of_the_same_inputs_and_model(change, library, like, scored):
    stream = Stream.read(library)
    model, words = stream.learn(like), 30
    begun = [finding.document for finding in islice(stream.extract(model, words=words), 100)]
    if change == "text":
        edited = library / "00.jsonl"
        edited.write_text(edited.read_text().replace(" the ", " one "))
    model = stream.learn(like["effect"]) if change == "model" else model
    words += change == "words"
    expected = list(model.extract(Collection.read(library), words=words))
    scored.clear()
    assert list(Stream.read(library).extract(model, words=words)) == expected
    redone = set(begun) & set(scored)
    assert {None: not redone, "text": 0 < len(redone) < 25}.get(change, redone == set(begun))


def test_a_folder_redoes_only_what_is_damaged_and_keeps_no_stale_part(library, like, scored):
    stream = Stream.read(library)
    model = stream.learn(like)
    stream.save(model, "parts/")
    expected, part = read_folder("parts"), sorted(Path("parts").glob("part-*"))[2]
    theirs = {finding.document for finding in read_folder(part)}
    part.write_bytes(part.read_bytes()[:-20])
    Path("parts/_notes.txt").write_text("Mine.")
    scored.clear()
    stream.save(model, "parts/")
    assert set(scored) == theirs and read_folder("parts") == expected

    stream.save(model, "parts/", words=5)
    assert read_folder("parts") == list(stream.extract(model, words=5)) != expected
    assert sorted(path.name for path in Path("parts").glob("_*")) == ["_SUCCESS", "_notes.txt"]


@pytest.mark.parametrize(
    ("signal", "stage"),
    [
        ("SIGINT", "likethis.run.survey Survey.add 50"),
        ("SIGKILL", "likethis.core.cache _checksum 30"),
        ("SIGINT", "likethis.run.learning learn_aspect 1"),
        ("SIGINT", "likethis.run.learning Learned.find 14"),
        ("SIGKILL", "likethis.run.learning Learned.find 14"),
        ("SIGTERM", "likethis.run.learning Learned.find 14"),
        ("SIGKILL", "os fsync 1"),
    ],
)
def test_an_interrupted_run_loses_nothing(signal, stage, library, like, small_command, scored):
    Path("out.jsonl").write_text("earlier")
    stopped = small_command(library, "-o", "out.jsonl", signal=[signal, *stage.split()])
    assert stopped.returncode == (-9 if signal == "SIGKILL" else 130)
    assert Path("out.jsonl").read_text() == "earlier"
    assert not list(Path().glob(".*")) or (signal == "SIGKILL" and sys.platform != "linux")

    stream = Stream.read(library)
    stream.save(stream.learn(like), "out.jsonl")
    redone = len(scored)
    expected = [finding.to_record() for finding in Collection.read(library).extract(like)]
    assert records(Path("out.jsonl").read_text()) == expected
    assert redone <= {"Learned.find": 101, "fsync": 0}.get(stage.split()[1], 102)
    assert not cache.recent_keys("unfinished")


def test_a_large_run_also_writes_what_needs_all_findings(library, like, small_command):
    (library / "bad.jsonl").write_text("no JSON\n")
    done = small_command(library, "-o", "out.md", "--format", "jsonl")
    assert done.returncode == 3 and "103 documents, 1 not read in full" in done.stderr
    assert records(done.stdout) == [f.to_record() for f in Collection.read(library).extract(like)]
    assert "mix89" in Path("out.md").read_text()


def test_a_model_wants_a_collection_and_a_stream_a_model(patents, library, like):
    with pytest.raises(Error, match=r"stream\.learn"):
        Stream.read(library).save("out.csv")
    with pytest.raises(Error, match=r"Collection\.read"):
        patents.learn(like).extract("library")


@pytest.mark.parametrize(
    ("outputs", "cause"),
    [
        (["out.xlsx"], "shard by shard"),
        (["parts/", "out.jsonl"], "together"),
        (["library/"], "overlaps"),
        (["library/00.jsonl"], "library/00.jsonl"),
    ],
)
def test_wrong_outputs_are_refused(outputs, cause, library, patents, like):
    with pytest.raises(Error, match=cause):
        Stream.read(library).save(patents.learn(like), *outputs)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "./library/../library/00.jsonl"], "00.jsonl"),
        (["-o", "library/parts/"], "overlaps"),
        (["--save-model", "mine.txt"], "mine.txt"),
        (["--save-model", "out.jsonl", "-o", "out.jsonl"], "both"),
        (["--unlike", "missing.txt"], "missing.txt"),
    ],
)
def test_the_command_refuses_before_it_reads(arguments, cause, library, command):
    Path("mine.txt").write_bytes((EXAMPLES / "problem.txt").read_bytes())
    before = {path: path.read_bytes() for path in [Path("mine.txt"), *library.iterdir()]}
    done = command("extract", library, "--like", "mine.txt", *arguments)
    assert done.returncode in (1, 2) and cause in done.stderr
    assert {path: path.read_bytes() for path in [Path("mine.txt"), *library.iterdir()]} == before
    assert not cache.recent_keys("shards")
