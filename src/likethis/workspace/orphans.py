"""Carry a document's decisions over to its new text. Those that do not fit become orphans."""

from likethis.workspace.anchors import Version, find_again
from likethis.workspace.database import Database, text_of


def move_decisions(database: Database, document: int, text: str | None) -> None:
    """Call it before the text is replaced, or with None before the document is removed.

    Undone and retracted decisions move too, for they may come back; orphans try again.
    """
    database.run("DELETE FROM audit_documents WHERE document = ?", document)
    ((current, stored),) = database.rows(
        "SELECT digest, text FROM documents WHERE number = ?", document
    )
    versions, new = {current: Version(text_of(stored))}, Version(text or "")
    for number, kind, start, end, orphan_of in database.rows(
        'SELECT number, kind, start, "end", orphan_of FROM decisions WHERE document = ?', document
    ):
        digest = orphan_of or current
        if digest not in versions:
            former = database.value("SELECT text FROM former_texts WHERE digest = ?", digest)
            versions[digest] = Version(text_of(former))
        if kind in ("like", "unlike"):
            place = find_again(start, end, versions[digest], new)
        else:  # Nobody has read what is new in it.
            place = (0, 0) if versions[digest].letters == new.letters else None
        if place and text is not None:
            database.run(
                'UPDATE decisions SET start = ?, "end" = ?, text = ?, orphan_of = NULL '
                "WHERE number = ?",
                *(*place, text[place[0] : place[1]], number),
            )
        elif not orphan_of:
            database.run("INSERT OR IGNORE INTO former_texts VALUES (?, ?)", digest, stored)
            database.run("UPDATE decisions SET orphan_of = ? WHERE number = ?", digest, number)
