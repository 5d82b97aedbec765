"""Documents as a workspace stores them."""

import json
from collections.abc import Mapping
from typing import Any

from likethis.core.documents import Block, Document, Span
from likethis.workspace.database import Database, text_of


def load_documents(database: Database, sources: Mapping[int, str]) -> list[Document]:
    """`sources` are by the number of the file."""
    documents = []
    rows = database.rows(
        "SELECT file, id, digest, details, text FROM documents "
        "WHERE position IS NOT NULL ORDER BY file, position"
    )
    try:
        for file, id_, digest, details, text in rows:
            document = _restored(text_of(id_), text_of(text), details, sources[file])
            if document.digest() != digest:
                raise database.damaged()
            documents.append(document)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise database.damaged() from error
    return documents


def details_of(document: Document) -> str:
    details = {
        "title": document.title,
        "lost": document.lost,
        "blocks": document.blocks,
        "spans": [(span.start, span.end, span.aspect) for span in document.spans],
        "complete": list(document.complete),
        "metadata": {str(key): value for key, value in document.metadata.items()},
    }
    return json.dumps({key: value for key, value in details.items() if value}, default=_plain)


def _plain(value: Any) -> object:
    """numpy's numbers stay numbers; dates and the like become text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _restored(id_: str, text: str, details: str, source: str) -> Document:
    known = json.loads(details)
    known["blocks"] = [Block(*block) for block in known.get("blocks", ())]
    known["spans"] = [Span(id_, *span) for span in known.get("spans", ())]
    return Document(id_, text, source=source, **known)
