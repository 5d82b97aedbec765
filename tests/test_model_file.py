"""Saved models: applied to new documents, and damaged in many ways."""

import io
import json
import os
import random
import zipfile

import numpy as np
import pytest
from samples import EXAMPLES

from likethis import Collection, Document, Error, Model
from likethis.run import model_file


@pytest.fixture(scope="module")
def model(patents):
    return Collection(patents, encoder="none").learn(EXAMPLES / "problem.txt")


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "problem.model")
    return tmp_path / "problem.model"


def rewrite(path, change, sign=False):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    if sign:
        del members["checksums.txt"]
        members["checksums.txt"] = model_file._checksum(members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def array(values):
    np.save(content := io.BytesIO(), values)
    return lambda members: members.update({"0.npy": content.getvalue()})


def manifest(change):
    def changed(members):
        change(stored := json.loads(members["model.json"]))
        members["model.json"] = json.dumps(stored).encode()

    return changed


def test_a_model_applies_to_new_documents_and_saves_to_the_same_bytes(model, saved, tmp_path):
    problem = "However, known kettles waste heat and are difficult to clean."
    new = Collection([Document("new", f"A kettle boils water. {problem} FIG. 1 shows the lid 10.")])
    loaded = Model.load(saved)
    loaded.save(tmp_path / "again.model")

    assert loaded.extract(new, words=5)[0].passages[0].text == problem
    assert loaded.extract(new) == model.extract(new)
    assert (tmp_path / "again.model").read_bytes() == saved.read_bytes()


def test_highlights_are_not_applied_to_another_text_of_the_same_id(patents, saved):
    edited = Collection(Document(patent.id, "A new opening. " + patent.text) for patent in patents)

    assert not any(p.highlighted for f in Model.load(saved).extract(edited) for p in f.passages)


@pytest.mark.parametrize(
    "change",
    [
        lambda members: members.clear(),
        lambda members: members.pop("0.npy"),
        lambda members: members.update({"0.npy": members["1.npy"]}),
        lambda members: members.update({"model.json": b"[]"}),
        lambda members: members.update({"model.json": b"[" * 100_000}),
        array(np.zeros((2, 3))),
        manifest(lambda stored: stored.update(format="one")),
        manifest(lambda stored: stored["model"].update(aspects=[])),
        manifest(lambda stored: stored["model"]["aspects"][0]["scale"].update(cuts=[])),
    ],
)
def test_a_sound_zip_with_wrong_contents_is_refused(saved, change):
    rewrite(saved, change)

    with pytest.raises(Error, match=r"problem\.model is damaged.*--save-model"):
        Model.load(saved)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (manifest(lambda stored: stored.update(format=99, model=None)), "format 99.*Upgrade"),
        (manifest(lambda stored: stored["model"].update(method="new")), "method 'new'.*Upgrade"),
        (manifest(lambda stored: stored["model"].update(aspects=[{"name": 1}])), "is damaged"),
        (array(np.array([{"pickled": True}], object)), "is damaged"),
    ],
)
def test_a_model_that_another_program_wrote_is_refused(saved, change, message):
    rewrite(saved, change, sign=True)

    with pytest.raises(Error, match=message):
        Model.load(saved)


def test_a_cut_or_a_changed_byte_is_refused_or_harmless(saved):
    sound, chance, refused = saved.read_bytes(), random.Random(0), 0
    for _ in range(150):
        at = chance.choice([chance.randrange(len(sound)), len(sound) - chance.randrange(1, 500)])
        rest = chance.choice([b"", chance.randbytes(1) + sound[at + 1 :]])
        saved.write_bytes(sound[:at] + rest)
        try:
            assert model_file.dump_learned(Model.load(saved).learned) == sound
        except Error as error:
            assert str(saved) in error.message
            refused += 1
    assert refused > 100


def test_a_model_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(model_file, "LARGEST_UNPACKED", 1_000)

    with pytest.raises(Error, match="over 1,000 bytes, the limit for a model"):
        Model.load(saved)


def test_a_wrong_path_is_named_and_a_pipe_is_not_replaced(model, tmp_path):
    os.mkfifo(tmp_path / "pipe")

    with pytest.raises(Error, match="missing cannot be opened"):
        Model.load(tmp_path / "missing")
    with pytest.raises(Error, match="There is no folder"):
        model.save(tmp_path / "missing" / "problem.model")
    with pytest.raises(Error, match="is a device or a pipe"):
        model.save(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()
