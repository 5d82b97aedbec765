"""Findings as a flat table: a row a passage, and one for a finding that has none."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

from likethis.core.findings import Finding

Metadata = Mapping[str, Mapping[str, Any]]  # The source's own columns, by document id.
WriteBatch = Callable[[Sequence[Finding], Metadata], None]

PASSAGE_COLUMNS = (
    *("text", "score", "start", "end"),
    *("page", "section", "paragraph", "claim", "highlighted"),
)
COLUMNS = ("document", "title", "aspect", "status", *PASSAGE_COLUMNS, "reason", "nearest")
passage_cells = attrgetter(*PASSAGE_COLUMNS)
_NO_PASSAGE = (None,) * len(PASSAGE_COLUMNS)


def rows_of(findings: Iterable[Finding]) -> Iterator[tuple[Any, ...]]:
    """In the order of COLUMNS. The last cell is a Passage or None."""
    for finding in findings:
        about = finding.document, finding.title, finding.aspect, finding.status
        for cells in map(passage_cells, finding.passages) if finding.passages else [_NO_PASSAGE]:
            yield *about, *cells, finding.reason, finding.nearest


def source_headers(columns: Iterable[str], ours: Iterable[str]) -> list[str]:
    """The source's column names. One that is taken gets the prefix "source_"."""
    reserved = {name.casefold() for name in ours}
    headers: dict[str, None] = {}
    for name in map(str, columns):
        while name.casefold() in reserved or name in headers:
            name = f"source_{name}"
        headers[name] = None
    return list(headers)
