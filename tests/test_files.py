"""Files are replaced whole, whether or not the system has drafts without a name."""

import stat

import pytest

from likethis.core import files


@pytest.fixture(autouse=True, params=["as the system allows", "named"])
def drafts(request, monkeypatch, tmp_path):
    if request.param == "named":
        monkeypatch.setattr(files, "_OPEN_FILES", tmp_path / "missing")


def test_a_file_is_replaced_only_when_the_new_one_is_whole(tmp_path):
    (path := tmp_path / "out").write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt), files.atomic_file(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [own.read_bytes() for own in tmp_path.iterdir()] == [b"earlier"]

    with files.atomic_file(path) as file:
        file.write(b"later")
    assert [own.read_bytes() for own in tmp_path.iterdir()] == [b"later"]


def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    path, link = tmp_path / "out", tmp_path / "link"
    with files.atomic_file(path, 0o600) as file:
        file.write(b"earlier")
    link.symlink_to(path)
    with files.atomic_file(link) as file:
        file.write(b"later")

    assert link.is_symlink() and path.read_bytes() == b"later"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
