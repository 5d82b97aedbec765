"""Files change and move; highlights follow them or become orphans."""

import io
import shutil
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

import pytest
from reportlab.pdfgen.canvas import Canvas

from likethis import Collection, Document
from likethis.api.workspace import Workspace

NOTICE = "Either party may end this agreement on thirty days notice."
TWICE = f"Rent is due monthly. {NOTICE} Keys stay here.\n\nParking is extra. {NOTICE} Cars go out."


def highlight(workspace, document, words):
    start = workspace.collection[document].text.index(words)
    return workspace.highlight(document, start, start + len(words), "aim")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (f"One. {NOTICE}", f"A new 😀 opening. One. {NOTICE} More.", f"One. [{NOTICE}]"),
        (NOTICE, NOTICE.replace(" this", "\nTHIS"), "[Either party may end\nTHIS"),
        (NOTICE, NOTICE.replace("thirty", "sixty"), None),
        (TWICE, f"Preamble. {NOTICE} {TWICE}", f"monthly. [{NOTICE}] Keys"),
        (TWICE, "\n\n".join(reversed(TWICE.split("\n\n"))), f"monthly. [{NOTICE}] Keys"),
        (TWICE, TWICE.replace(NOTICE, "", 1), None),
        (TWICE, TWICE.replace("thirty", "sixty", 1), None),
    ],
)
def test_a_highlight_is_found_again_or_orphaned_but_never_shifted(workspace, old, new, expected):
    workspace.add([Document("a", old)])
    highlight(workspace, "a", NOTICE)
    (before,) = workspace.decisions
    workspace.add([Document("a", new)])
    (now,) = workspace.decisions
    if expected is None:
        assert now.orphaned and now.text == NOTICE
    else:
        assert not now.orphaned and now.text == new[now.start : now.end]
        assert expected in f"{new[: now.start]}[{now.text}]{new[now.end :]}"
    workspace.add([Document("a", old)])
    assert workspace.decisions == [before]


def test_undone_decisions_follow_too_and_verdicts_lapse(workspace):
    workspace.add([Document("a", NOTICE)])
    action = highlight(workspace, "a", "irty days")
    workspace.undo(action)
    workspace.mark_complete("a", "aim")
    workspace.add([Document("a", f"Nobody has read this. {NOTICE}")])
    workspace.redo(action)
    liked, complete = workspace.decisions
    assert workspace.collection["a"].text[liked.start : liked.end] == "irty days"
    assert complete.orphaned


def test_highlights_stay_with_their_rows_when_a_table_changes(workspace, read_in, tmp_path):
    table = tmp_path / "reviews.csv"
    rows = ["The battery died in a week.", "The screen is far too dim.", "I like the keys a lot."]
    table.write_text("\n".join(["review", *rows]))
    read_in(table)
    for document in workspace.collection.documents[:2]:
        highlight(workspace, document.id, document.text)
    table.write_text("\n".join(["review", rows[2], rows[0]]))
    assert read_in(table).removed == 1
    moved, gone = workspace.decisions
    assert [document.text for document in workspace.collection] == [rows[2], rows[0]]
    assert workspace.collection[moved.document].text == rows[0] and not moved.orphaned
    assert gone.orphaned and gone.text == rows[1]


def test_the_same_files_under_other_names_are_not_added_again(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Workspace("a.likethis", create=True) as workspace:
        workspace.add(Collection.read("patents"))
        highlight(workspace, "patents/ink-nozzle-cap.md", "Clearing them wastes")
        before = workspace.path.read_bytes()
        workspace.add(Collection.read("patents"))
        assert workspace.path.read_bytes() == before
        assert workspace.add(Collection.read(folder)).added == 0
    Path("elsewhere").mkdir()
    with Workspace(shutil.move("a.likethis", "elsewhere")) as workspace:
        assert len(workspace.extract()) == 12
        (folder / "new.txt").write_text("One more document.")
        assert workspace.add(Collection.read(shutil.move(folder, "renamed"))).added == 1
        (decision,) = workspace.decisions
        assert decision.document == "renamed/ink-nozzle-cap.md" and not decision.orphaned


def test_other_files_with_the_same_ids_replace_nothing(workspace, read_in, tmp_path):
    for name in ("may", "june"):
        (tmp_path / f"{name}.jsonl").write_text(f'{{"id": "1", "text": "Sold in {name}."}}')
        read_in(tmp_path / f"{name}.jsonl")
    for content in (b"A lease.", b"Another lease.", b"A lease."):
        workspace.add_file("lease.txt", content)
    assert [d.id for d in workspace.collection] == ["1", "1 (2)", "lease.txt", "lease.txt (2)"]
    leases = [document.source for document in workspace.collection][2:]
    assert leases == ["work.likethis/lease.txt", "work.likethis/4/lease.txt"]
    assert workspace.collection.content_of(leases[1]) == b"Another lease."


def test_exports_record_the_files_as_they_were_read(workspace, read_in, tmp_path):
    (tmp_path / "old.txt").write_text(NOTICE)
    read_in(tmp_path / "old.txt")
    (tmp_path / "old.txt").write_text("Rewritten since.")
    pdf = Canvas(added := io.BytesIO())
    pdf.drawString(60, 700, NOTICE)
    pdf.save()
    workspace.add_file("added.pdf", added.getvalue())
    highlight(workspace, "added.pdf", NOTICE)

    for name in ("record.md", "copies.zip"):
        workspace.extract().save(tmp_path / name)

    record = (tmp_path / "record.md").read_text()
    assert f"| work.likethis/added.pdf | 1 | {sha256(added.getvalue()).hexdigest()} |" in record
    assert "old.txt (text as read)" in record
    assert "added.pdf" in ZipFile(tmp_path / "copies.zip").namelist()


def test_a_file_can_be_added_in_parts(workspace, patents):
    workspace.add(patents.documents[:5])
    workspace.add(patents.documents[5:])
    assert [d.text for d in workspace.collection] == [d.text for d in patents]


def test_text_is_kept_when_its_file_no_longer_reads(workspace, read_in, tmp_path):
    path = tmp_path / "lease.txt"
    path.write_text(NOTICE)
    read_in(path)
    highlight(workspace, str(path), NOTICE)
    path.write_bytes(b"\x1f\x8b cut short")
    assert read_in(path).kept == 1
    assert workspace.extract()[0].passages[0].text == NOTICE
