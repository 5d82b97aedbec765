"""Parquet and Arrow: a row a passage. Every file has the same schema, whatever the source."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from operator import itemgetter
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from likethis.core.findings import Finding, Passage
from likethis.exports.jsonl import json_line
from likethis.exports.phrases import as_text, storable
from likethis.exports.results import Results, places_of
from likethis.exports.rows import (
    COLUMNS,
    PASSAGE_COLUMNS,
    Metadata,
    WriteBatch,
    passage_cells,
    rows_of,
    source_headers,
)

_TYPES = dict.fromkeys(("start", "end", "page"), pa.int64())
_TYPES |= {"score": pa.float64(), "highlighted": pa.bool_()}
_TYPES["nearest"] = pa.struct([(name, _TYPES.get(name, pa.string())) for name in PASSAGE_COLUMNS])
SCHEMA = pa.schema([(name, _TYPES.get(name, pa.string())) for name in (*COLUMNS, "metadata")])


@contextmanager
def batches(file: BinaryIO, columns: Sequence[str]) -> Iterator[WriteBatch]:
    with pq.ParquetWriter(file, SCHEMA, compression="zstd") as writer:
        yield lambda findings, metadata: writer.write_table(table_of(findings, metadata))


def table_of(findings: Sequence[Finding], metadata: Metadata) -> pa.Table:
    """`metadata` becomes one column of JSON text."""
    as_json = {id_: json_line(dict(own))[:-1].decode() for id_, own in metadata.items() if own}
    rows = [
        (*row, nearest and passage_cells(nearest), as_json.get(row[0]))
        for *row, nearest in rows_of(findings)
    ]
    columns = zip(*rows, strict=True) if rows else [()] * len(SCHEMA)
    return pa.table(list(map(_array, columns, SCHEMA.types)), schema=SCHEMA)


def read_table(table: pa.Table) -> tuple[list[Finding], dict[str, dict[str, Any]]]:
    """What `table_of` was given."""

    def passage(row: Mapping[str, Any]) -> Passage:
        return Passage(**{name: row[name] for name in PASSAGE_COLUMNS})

    findings, metadata = [], {}
    key = itemgetter("document", "title", "aspect", "status")
    for (document, title, aspect, status), group in groupby(table.to_pylist(), key):
        rows = list(group)
        passages = tuple(passage(row) for row in rows if row["text"] is not None)
        nearest = rows[0]["nearest"] and passage(rows[0]["nearest"])
        findings.append(
            Finding(document, title, aspect, status, passages, nearest, rows[0]["reason"])
        )
        if rows[0]["metadata"]:
            metadata[document] = json.loads(rows[0]["metadata"])
    return findings, metadata


def wide_table(results: Results, explain: bool) -> pa.Table:
    """For analysis: the columns of the CSV file, each with its type."""
    table = table_of(results.findings, {})
    arrays = {name: table[name] for name in COLUMNS}
    arrays["nearest"] = table["nearest"].flatten()[0]
    if explain:
        places = [p for f in results.findings for p in (places_of(f) if f.passages else [None])]
        explanations: dict[str, list[Any]] = {
            "theme": [at and results.theme_name(at) for at in places],
            "words": [at and ", ".join(results.why[at].terms) for at in places],
            "example": [at and results.why[at].example for at in places],
        }
        arrays |= {name: _array(values, pa.string()) for name, values in explanations.items()}
    columns = results.columns
    own = [results.metadata[f.document] for f in results.findings for _ in f.passages or [None]]
    for column, header in zip(columns, source_headers(columns, arrays), strict=True):
        arrays[storable(header)] = _source_array([record.get(column) for record in own])
    return pa.table(arrays)


def _source_array(values: list[Any]) -> pa.Array:
    """Values of several types become text: Arrow would turn a number beside a date into one."""
    kinds = {type(value) for value in values if value is not None}
    if len(kinds) == 1 or kinds == {int, float}:
        with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
            return _array(values, None)
    return _array([None if value is None else as_text(value) for value in values], pa.string())


def _array(values: Sequence[Any], kind: pa.DataType | None) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:
        return pa.array(list(map(_without_surrogates, values)), kind)


def _without_surrogates(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_without_surrogates, value))
    return storable(value) if isinstance(value, str) else value
