"""Parquet and Arrow files, and pandas and Arrow tables in memory."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from likethis.core.documents import Document
from likethis.core.errors import Error, UnreadableDocument
from likethis.readers.file import File, damaged
from likethis.readers.options import ReadOptions
from likethis.readers.tables.cells import plain
from likethis.readers.tables.records import documents_in_records

_BATCH_ROWS = 1000


def is_table(source: object) -> bool:
    return hasattr(source, "__arrow_c_stream__") or hasattr(source, "itertuples")


def read_table(table: Any, options: ReadOptions) -> Iterator[Document]:
    """Without an `id` column, a row's id is its label in the index, or its place from 0."""
    if hasattr(table, "itertuples"):
        names = [str(name) for name in table.columns]
        cells = table.astype(object).where(table.notna(), None).itertuples(name=None)
        rows: Iterable[Any] = ((r[0], dict(zip(names, plain(r[1:]), strict=True))) for r in cells)
    else:
        import pyarrow

        rows = enumerate(_records(pyarrow.table(table).to_batches(_BATCH_ROWS)))
    try:
        yield from documents_in_records(rows, File("", "", 0, io.BytesIO, options, ""), "row", True)
    except UnreadableDocument as error:
        hint = error.hint.replace("--column", "column=")
        raise Error(f"The table{error.message}", hint) from error


def read_columnar(file: File) -> Iterator[Document]:
    try:
        import pyarrow.ipc
        import pyarrow.parquet
    except ImportError as error:
        raise UnreadableDocument(
            f"{file.name} needs pyarrow.", "Install it with: pip install 'likethis[tables]'"
        ) from error
    try:
        with file.open() as stream:
            if file.head.startswith(b"ARROW1"):
                stored = pyarrow.ipc.open_file(stream)
                batches = map(stored.get_batch, range(stored.num_record_batches))
            else:
                batches = pyarrow.parquet.ParquetFile(stream).iter_batches(_BATCH_ROWS)
            yield from documents_in_records(enumerate(_records(batches), 1), file, "row", True)
    except pyarrow.ArrowException as error:
        raise damaged(file.name, "it cannot be opened as Parquet or Arrow") from error


def _records(batches: Iterable[Any]) -> Iterator[Any]:
    for batch in batches:
        yield from plain(batch.to_pylist())
