"""Excel: a chart of documents by aspects, the passages, their themes, and the run's record."""

import io
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from statistics import median
from typing import Any, BinaryIO

from xlsxwriter import Workbook

from likethis.core.findings import STATUSES, Finding
from likethis.exports.colours import STATUS_COLOURS
from likethis.exports.phrases import AUTHOR, citation, counted, one_line, reflowed, shortened
from likethis.exports.record import inputs_of, settings_of
from likethis.exports.results import Results, places_of
from likethis.exports.rows import source_headers
from likethis.exports.sheets import FONT, LONGEST_CELL, Book, Cited, Column, fits_a_row, width_for

_SHORT_DOCUMENT = 1500  # Characters. A table's rows are shown whole, beside their other columns.
_MEASURED = 500  # Rows that set a column's width.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,10})(\.[0-9]{1,4})?")
_CITED_BY = {"page": 9, "section": 24, "paragraph": 14, "claim": 10}


def write(results: Results, file: BinaryIO) -> None:
    # Packed in memory, since XlsxWriter would wrap a full disk in an error of its own.
    options = {"in_memory": True, "use_zip64": True, "default_format_properties": FONT}
    with Workbook(packed := io.BytesIO(), options) as workbook:
        title = shortened(results.title, 200)
        # A fixed date, so that the same run gives the same bytes.
        workbook.set_properties({"title": title, "author": AUTHOR, "created": datetime(2000, 1, 1)})
        sheets = _Sheets(Book(workbook), results)
        sheets.chart()
        sheets.summary()
        sheets.themes()
        sheets.wordings()
        sheets.passages()
        sheets.run()
    file.write(packed.getbuffer())


class _Sheets:
    def __init__(self, book: Book, results: Results) -> None:
        self._book = book
        self._results = results
        self._documents = [document for document, _ in results.by_document]
        self._has_titles = any(d.title not in ("", d.id) for d in self._documents)
        self._aspect = Column("Aspect", width_for(results.aspects, "Aspect", 30))
        own = [_typed([d.metadata.get(key) for d in self._documents]) for key in results.columns]
        self._own_columns = own
        self._own_rows = list(zip(*own, strict=True)) or [()] * len(self._documents)

    def chart(self) -> None:
        results = self._results
        columns = self._naming_columns()
        width = self._width_of_quotes()
        for aspect, colour in results.colours.items():
            status = Column(f"{aspect} status", width_for(STATUSES, aspect, 24), "status", colour)
            columns += [status, Column(aspect, width, colour=colour)]
        is_short = median(len(document.text) for document in self._documents) <= _SHORT_DOCUMENT
        shows_text = is_short and bool(results.columns)
        columns += self._source_columns(columns) + [Column("Full text", 120, "line")] * shows_text

        def rows() -> Iterator[list[Any]]:
            for (document, findings), own in zip(results.by_document, self._own_rows, strict=True):
                cells = [cell for one in findings for cell in (one.status, _quotes(one, width))]
                text = [one_line(document.text)] if shows_text else []
                yield [*self._names(findings[0]), *cells, *own, *text]

        self._book.table("Chart", columns, rows())

    def summary(self) -> None:
        results = self._results
        columns = [
            self._aspect._replace(style="strong"),
            *(Column(s.capitalize(), 15, "count", STATUS_COLOURS[s]) for s in STATUSES),
            *(Column(header, 15, "count") for header in ("Documents", "Passages")),
            Column("Cue words", 60),
        ]
        rows = [
            [
                aspect,
                *counts.values(),
                sum(counts.values()),
                sum(len(finding.passages) for finding in results.of_aspect(aspect)),
                ", ".join(results.cue_words[aspect]),
            ]
            for aspect, counts in results.counts.items()
        ]
        self._book.table("Summary", columns, rows)

    def themes(self) -> None:
        columns = [
            self._aspect,
            Column("Theme", 32, "strong"),
            Column("Documents", 20, "count"),
            Column("Share of documents", 15, "share"),
            Column("Typical quote", 80),
            Column("Keywords", 40, "faint"),
        ]
        rows = [
            [
                aspect,
                theme.name,
                theme.documents,
                theme.documents / len(self._documents),
                Cited([(reflowed(theme.quote.passage.text), theme.quote.document)]),
                ", ".join(theme.keywords),
            ]
            for aspect, themes in self._results.themes.items()
            for theme in themes
        ]
        sheet = self._book.table("Themes", columns, rows)
        bars = {"type": "data_bar", "bar_color": "#8db7e2"}
        sheet.conditional_format(1, 2, len(rows) + 1, 2, bars | {"min_type": "num", "min_value": 0})

    def wordings(self) -> None:
        columns = [
            self._aspect,
            Column("Documents", 15, "count"),
            Column("Wording", 80),
            Column("Words that vary", 30),
            Column("Theme", 30, "faint"),
            Column("Found in", 40, "faint"),
        ]
        rows = [
            [
                aspect,
                wording.documents,
                reflowed(wording.text),
                ", ".join(wording.varies),
                self._results.theme_name((aspect, first.document, first.passage.start)),
                shortened(", ".join(dict.fromkeys(m.document for m in wording.members)), 200),
            ]
            for aspect in self._results.aspects
            for wording in self._results.wordings(aspect)
            for first in wording.members[:1]
        ]
        if rows:
            self._book.table("Wordings", columns, rows)

    def passages(self) -> None:
        results = self._results
        every = [passage for finding in results.findings for passage in finding.passages]
        cited_by = [name for name in _CITED_BY if any(getattr(p, name) for p in every)]
        columns = [
            *self._naming_columns(),
            self._aspect,
            Column("Status", 12, "status"),
            Column("Passage", 80),
            *(Column(name.capitalize(), _CITED_BY[name]) for name in cited_by),
            Column("Score", 11, "score"),
            Column("Theme", 26),
            Column("Words that counted", 30, "faint"),
            Column("Most like", 44, "faint"),
            Column("Start", 11, "count"),
            Column("End", 11, "count"),
        ]
        openings = {
            aspect: {text: f"{n}. {shortened(text or '', 80)}" for text, n in numbers.items()}
            for aspect, numbers in results.example_number.items()
        }

        def rows_of(finding: Finding, own: Sequence[Any]) -> Iterator[list[Any]]:
            for passage, place in zip(finding.passages, places_of(finding), strict=True):
                why = results.why[place]
                like = openings[finding.aspect].get(why.example)
                # A passage that is too long for a cell goes on in the next row.
                for at in range(0, len(passage.text), LONGEST_CELL):
                    text = passage.text[at : at + LONGEST_CELL]
                    yield [
                        *self._names(finding),
                        *(finding.aspect, finding.status, text),
                        *(getattr(passage, name) for name in cited_by),
                        *(passage.score, results.theme_name(place), ", ".join(why.terms)),
                        "your highlight" if passage.highlighted else like,
                        *(passage.start + at, passage.start + at + len(text), *own),
                    ]

        rows = (
            row
            for (_, findings), own in zip(results.by_document, self._own_rows, strict=True)
            for finding in findings
            for row in rows_of(finding, own)
        )
        self._book.table("Passages", columns + self._source_columns(columns), rows)

    def run(self) -> None:
        rows: list[list[Any]] = [[name, None, value] for name, value in settings_of(self._results)]
        for aspect in self._results.learned.aspects:
            for kind, texts in (("Example", aspect.like), ("Counter-example", aspect.unlike)):
                rows += [
                    [f"{kind} {n}", aspect.name, reflowed(text)] for n, text in enumerate(texts, 1)
                ]
        rows += [["Input (SHA-256)", one.name, one.sha256] for one in inputs_of(self._results)]
        columns = [Column("Item", 22, "strong"), Column("Of", 40), Column("Value", 90)]
        self._book.table("Run", columns, rows)

    def _width_of_quotes(self) -> int:
        """Wider for long quotes, so that rows stay low."""
        sizes = [sum(len(p.text) for p in f.passages) for f in self._results.findings if f.passages]
        narrowest = 80 if len(self._results.aspects) == 1 else 56
        return min(max(narrowest, round(median(sizes or [0]) / 10)), 100)

    def _names(self, finding: Finding) -> tuple[str, ...]:
        return (finding.document, finding.title) if self._has_titles else (finding.document,)

    def _naming_columns(self) -> list[Column]:
        some = self._documents[:_MEASURED]
        ids = Column("Document", width_for((d.id for d in some), "Document", 40), "strong")
        titles = Column("Title", width_for((d.title for d in some), "Title", 30))
        return [ids, titles] if self._has_titles else [ids]

    def _source_columns(self, ours: Sequence[Column]) -> list[Column]:
        headers = source_headers(self._results.columns, [column.header for column in ours])
        return [
            Column(header, width_for(values[:_MEASURED], header, 40))
            for header, values in zip(headers, self._own_columns, strict=True)
        ]


def _quotes(finding: Finding, width: int) -> Cited | str | None:
    if not finding.passages:
        return finding.reason
    quotes = Cited((reflowed(passage.text), citation(passage)) for passage in finding.passages)
    if finding.reason:
        quotes.insert(0, ("Not read in full.", one_line(finding.reason)))
    if not fits_a_row(quotes, width):
        note = "a row may not show all; see the Passages sheet"
        quotes.insert(0, (counted(len(finding.passages), "passage"), note))
    return quotes


def _typed(values: list[Any]) -> list[Any]:
    """A CSV file's column of plain numbers becomes numbers, to sort and sum. "007" stays text."""
    if all(isinstance(v, str) and _NUMBER.fullmatch(v) for v in values if v not in (None, "")):
        return [float(value) if value else None for value in values]
    return values
