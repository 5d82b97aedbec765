"""Excel and OpenDocument workbooks: every visible sheet that has text."""

import io
from collections.abc import Iterator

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
from likethis.readers.file import File, damaged
from likethis.readers.tables.columns import NoTextColumn
from likethis.readers.tables.grid import documents_in_rows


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
    for name in track(names, "Sheets"):
        place = f"{file.name}:{name}" if len(names) > 1 else file.name
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        try:
            yield from documents_in_rows(enumerate(rows, 1), file, place)
        except NoTextColumn as error:
            without_text.append(error)
        except UnreadableDocument as error:
            yield file.unreadable(error, place)
    if without_text and len(without_text) == len(names):
        raise max(without_text, key=lambda error: "--column" in error.hint)
