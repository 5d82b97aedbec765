"""Excel and OpenDocument workbooks: every visible sheet that has text."""

import io
from collections.abc import Iterator
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from likethis.core.documents import Document
from likethis.core.errors import UnreadableDocument
from likethis.core.progress import track
from likethis.readers import limits
from likethis.readers.file import File, damaged
from likethis.readers.tables.columns import NoTextColumn, is_text_name
from likethis.readers.tables.grid import documents_in_rows

_LONGEST_NOTES = 15  # Rows.


def read_workbook(file: File) -> Iterator[Document]:
    try:
        yield from _sheets(CalamineWorkbook.from_filelike(io.BytesIO(file.read())), file)
    except PasswordError as error:
        raise UnreadableDocument(
            f"{file.name} is locked.", "Save a copy without a password."
        ) from error
    except CalamineError as error:
        raise damaged(file.name, error) from error


def _sheets(book: CalamineWorkbook, file: File) -> Iterator[Document]:
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    without_text: list[NoTextColumn] = []
    notes: list[Document] = []
    has_table = False
    for name in track(names, "Sheets"):
        place = f"{file.name}:{name}" if len(names) > 1 else file.name
        try:
            rows = _rows(book, name, place)
            documents = documents_in_rows(enumerate(rows, 1), file, place)
            if _is_notes(rows):
                notes += documents
            else:
                yield from documents
                has_table = True
        except NoTextColumn as error:
            without_text.append(error)
        except UnreadableDocument as error:
            has_table = True
            yield file.unreadable(error, place)
    if notes and not has_table:
        yield from notes
    elif without_text and not has_table:
        raise max(without_text, key=lambda error: "--column" in error.hint)


def _rows(book: CalamineWorkbook, name: str, place: str) -> list[list[Any]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        return sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        if "Cell limit" not in str(error):
            raise
        hint = "Delete any stray cell far below or beside the table (Ctrl-End finds it)."
        raise limits.past_limit(place, f"cells ({limits.MOST_CELLS:,})", hint) from error


def _is_notes(rows: list[list[Any]]) -> bool:
    """A few lines under no header, as on a cover sheet."""
    return len(rows) <= _LONGEST_NOTES and all(
        sum(cell != "" for cell in cells) <= 1 and not any(map(is_text_name, cells))
        for cells in rows
    )
