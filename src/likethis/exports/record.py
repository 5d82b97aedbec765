"""The record of a run: enough to repeat it, and to tell whether its inputs have changed."""

import hashlib
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

import likethis
from likethis.core.documents import Document
from likethis.core.errors import Error
from likethis.exports.results import Results
from likethis.exports.sources import open_source


class Input(NamedTuple):
    name: str
    documents: int
    sha256: str


def settings_of(results: Results) -> list[tuple[str, str]]:
    """It holds no time and no password, so the same run always gives the same record."""
    learned, amount, options = results.learned, results.amount, results.collection.options
    settings = {
        "Version": f"likethis {likethis.__version__}",
        "Method": learned.method,
        "Settings": ", ".join(f"{key}={value}" for key, value in learned.settings.items()),
        "Encoder": learned.encoder,
        "Amount": f"{amount.words} words a document" if amount.words else f"recall {amount.recall}",
        "Text column": options.column,
        "Sections searched": ", ".join(options.sections),
        "Sections left out": ", ".join(options.skip_sections),
        "Files passed over": len(results.collection.passed_over),
    }
    return [(name, str(value)) for name, value in settings.items() if value]


def inputs_of(results: Results) -> list[Input]:
    by_source: defaultdict[str, list[Document]] = defaultdict(list)
    for document in results.collection.documents:
        by_source[document.source].append(document)
    return [_input(results, source, own) for source, own in by_source.items()]


def _input(results: Results, source: str, documents: list[Document]) -> Input:
    with suppress(Error, OSError), open_source(results.collection, source) as file:
        return Input(source, len(documents), hashlib.file_digest(file, "sha256").hexdigest())
    texts = "\0".join(document.text for document in documents).encode("utf-8", "surrogatepass")
    name = f"{source or 'documents'} (text as read)"
    return Input(name, len(documents), hashlib.sha256(texts).hexdigest())
