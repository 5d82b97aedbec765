"""A styled table on a worksheet, in which text always stays text."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from likethis.core.errors import Error
from likethis.exports.colours import DARK, GREY, RULE, STATUS_COLOURS, Colour
from likethis.exports.phrases import as_text, storable

LONGEST_CELL = 16_000  # Excel holds 32,767 UTF-16 units, and a character may take two.
_CUT = " […]"
_MOST_ROWS, _MOST_COLUMNS = 1_048_575, 16_384
_LARGEST_EXACT = 10**15
FONT = {"font_name": "Arial", "font_size": 10}
_LINE, _PADDING, _TALLEST = 13, 7, 409  # Points.
_HEADER = Colour(DARK, "#ffffff")
_STYLES: dict[str, dict[str, Any]] = {
    "text": {},
    "strong": {"bold": True},
    "faint": {"font_color": GREY},
    "count": {"num_format": "#,##0"},
    "share": {"num_format": "0.0%"},
    "score": {"num_format": "0.00"},
    "date": {"num_format": "yyyy-mm-dd"},
    "line": {"font_color": GREY, "text_wrap": False},
    **{
        status: {"bg_color": colour.fill, "font_color": colour.ink}
        for status, colour in STATUS_COLOURS.items()
    },
}
_WRAPPED = ("text", "strong", "faint")


class Column(NamedTuple):
    """`style` is a key of _STYLES, or "status" to style each cell by its value."""

    header: str
    width: float
    style: str = "text"
    colour: Colour = _HEADER


class Cited(list[tuple[str, str]]):
    """Quotes for one cell, each with a note that is shown in grey."""

    def __str__(self) -> str:
        return "\n\n".join(f"{quote}  [{note}]" if note else quote for quote, note in self)


class Book:
    def __init__(self, workbook: Any) -> None:
        self.workbook = workbook
        self._note = workbook.add_format({"font_color": GREY, "font_size": 9})
        self.style = cache(self._style)

    def table(self, name: str, columns: Sequence[Column], rows: Iterable[Sequence[Any]]) -> Any:
        """A sheet with a frozen header and filters, which prints a page wide."""
        if len(columns) > _MOST_COLUMNS:
            raise _too_large(f"{_MOST_COLUMNS:,} columns")
        sheet = self.workbook.add_worksheet(name)
        sheet.hide_gridlines(2)
        sheet.freeze_panes(1, 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
        sheet.set_footer("&L&A&R&P / &N")
        sheet.set_row(0, 32)
        for at, column in enumerate(columns):
            sheet.set_column(at, at, column.width)
            header = {"bg_color": column.colour.fill, "font_color": column.colour.ink, "bold": True}
            header |= {"text_wrap": True, "valign": "vcenter", "align": "left", "indent": 1}
            self._write(sheet, 0, at, column.header, self.workbook.add_format(header))

        styles = [None if c.style == "status" else self.style(c.style) for c in columns]
        wrapped = [(at, c.width) for at, c in enumerate(columns) if c.style in _WRAPPED]
        number = 0
        for number, row in enumerate(rows, 1):
            if number > _MOST_ROWS:
                raise _too_large(f"{_MOST_ROWS:,} rows")
            # Not every spreadsheet program fits rows to their text by itself.
            lines = max(_lines(row[at], width) for at, width in wrapped)
            sheet.set_row(number, min(lines * _LINE + _PADDING, _TALLEST))
            for at, value in enumerate(row):
                self._write(sheet, number, at, value, styles[at] or self.style(value))
        sheet.autofilter(0, 0, number, len(columns) - 1)
        if columns[-1].style == "line":
            sheet.print_area(0, 0, number, len(columns) - 2)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        return sheet

    def _style(self, name: str) -> Any:
        common = {"text_wrap": True, "valign": "top", "bottom": 1, "bottom_color": RULE}
        return self.workbook.add_format(common | {"align": "left", "indent": 1} | _STYLES[name])

    def _write(self, sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
        if isinstance(value, Cited):
            self._write_cited(sheet, row, column, value, style)
        elif isinstance(value, bool):
            sheet.write_boolean(row, column, value, style)
        elif isinstance(value, int | float) and abs(value) < _LARGEST_EXACT:
            sheet.write_number(row, column, value, style)
        elif type(value) is date and value.year > 1900:
            sheet.write_datetime(row, column, value, self.style("date"))
        elif not (text := _fitted(as_text(value))):
            sheet.write_blank(row, column, None, style)
        elif text.startswith("<r>"):
            # XlsxWriter takes such a string for its own markup, and would not escape it.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            sheet.write_string(row, column, text, style)

    def _write_cited(self, sheet: Any, row: int, column: int, quotes: Cited, style: Any) -> None:
        if len(whole := str(quotes)) > LONGEST_CELL or not any(note for _, note in quotes):
            self._write(sheet, row, column, whole, style)
            return
        parts: list[Any] = []
        for quote, note in quotes:
            parts.append(("\n\n" if parts else "") + storable(quote))
            parts += [self._note, f"  [{storable(note)}]"] if note else []
        sheet.write_rich_string(row, column, *parts, style)


def width_for(values: Iterable[Any], header: str, most: int) -> int:
    """Fits nine values in ten on one line, and the header's longest word beside its button."""
    sizes = sorted(len(as_text(value)) for value in values) or [0]
    word = max(map(len, header.split()), default=0)
    return min(most, max(sizes[len(sizes) * 9 // 10] + 4, word + 6))


def fits_a_row(value: Any, width: float) -> bool:
    return _lines(value, width) * _LINE <= _TALLEST


def _lines(value: Any, width: float) -> int:
    """An estimate that errs on the roomy side. A Chinese character is twice as wide as a digit."""
    text = str(value)
    if text.isascii() and len(text) <= width - 3 and "\n" not in text:
        return 1
    sizes = (len(line) + len(line.encode("utf-8", "replace")) for line in text.split("\n"))
    return sum(int(size / 2 / (width - 2)) + 1 for size in sizes)


def _fitted(text: str) -> str:
    return storable(text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + _CUT)


def _too_large(limit: str) -> Error:
    return Error(f"An Excel sheet holds only {limit}.", hint="Write .csv or .parquet instead.")
