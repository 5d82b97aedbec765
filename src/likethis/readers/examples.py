"""Read examples from files: typed passages, tables of quotes, or documents with highlights."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from likethis.core.documents import Document
from likethis.core.errors import Error, unknown_choice
from likethis.core.examples import UNNAMED_ASPECT, Lesson, Mark, Quote
from likethis.readers.colours import is_colour
from likethis.readers.file import suffix_of
from likethis.readers.formats import BY_SUFFIX, FORMATS
from likethis.readers.options import ReadOptions
from likethis.readers.sources import Reading
from likethis.readers.tables.columns import named

_PASSAGE = re.compile(r"\S(?:[^\n]++|\n(?![^\S\n]*\n))*+")
_MARKDOWN_HEADING = re.compile(r"#{1,6}[ \t][^\n]*\s*")
_ASPECT_COLUMNS = ("aspect", "label", "code", "category", "tag")
_log = logging.getLogger(__name__)


def read_examples(path: str, aspect: str | None, options: ReadOptions) -> dict[str, Lesson]:
    """The examples of each aspect, as `like`. Labels, colours or the file's name say which it is.

    A path that ends in "#yellow" takes only the highlights with that colour or label.
    """
    path, only = (path, "") if os.path.lexists(path) or "#" not in path else path.rsplit("#", 1)
    documents = _documents(path, options)
    name = _stem(path)
    if any(document.spans or document.complete for document in documents):
        lessons = lessons_in(documents, None, name)
        if len(lessons) == 1 and is_colour(colour := next(iter(lessons))) and not only:
            lessons = {name: lessons[colour]}
    else:
        lessons = defaultdict(Lesson)
        for label, quote in _quotes(documents):
            lessons[label].like.append(quote)
    if not lessons:
        kinds = {BY_SUFFIX.get(suffix_of(document.source)) for document in documents}
        if kinds & {"pdf", "word", "html", "xml", "zip"}:
            raise Error(
                f"{path} has no highlights.",
                hint="Highlight passages in a PDF reader or in Word, and save; "
                "or paste them into a text file.",
            )
        raise Error(f"{path} holds no examples.", hint="Paste passages, with blank lines between.")
    if only and only not in lessons:
        raise unknown_choice(f"colour or label in {path} named", only, lessons)
    return _as_aspect({only: lessons[only]} if only else dict(lessons), aspect)


def lessons_in(
    documents: Iterable[Document], aspect: str | None, unnamed: str
) -> dict[str, Lesson]:
    """The documents' spans by aspect. `aspect` picks its own spans if it has any, or else all."""
    lessons: defaultdict[str, Lesson] = defaultdict(Lesson)
    for document in documents:
        for span in document.spans:
            lessons[span.aspect or unnamed].like.append(Mark(document, span.start, span.end))
        for label in document.complete:
            lessons[label].complete.append(document)
    return _as_aspect(dict(lessons), aspect)


def _as_aspect(lessons: dict[str, Lesson], aspect: str | None) -> dict[str, Lesson]:
    if aspect is None or not lessons:
        return lessons
    if aspect in lessons:
        return {aspect: lessons[aspect]}
    merged = Lesson()
    for lesson in lessons.values():
        merged.add(lesson)
    return {aspect: merged}


def _documents(path: str, options: ReadOptions) -> list[Document]:
    """A bad file among others is left out, with a warning. Any other loss of examples stops us."""
    # The options describe the collection, so its text column need not be that of the examples.
    reading = Reading([path], ReadOptions(passwords=options.passwords))
    documents = list(reading)
    if options.column and any("--column" in document.lost for document in documents):
        documents = list(Reading([path], replace(reading.options, column=options.column)))
    losses = [d.lost for d in documents if d.lost and not d.text]
    if losses and (len(reading.files) == 1 or len(losses) == len(documents)):
        is_blank = len(documents) == 1 and re.search(r"(is empty|holds no text)\.", losses[0])
        if not is_blank:
            raise Error(losses[0])
        return []
    for loss in losses:
        _log.warning("No examples were taken from this file: %s", loss)
    return documents


def _quotes(documents: Iterable[Document]) -> Iterator[tuple[str, Quote]]:
    for document in documents:
        kind = BY_SUFFIX.get(suffix_of(document.source), "text")
        name = _stem(document.source)
        if kind in ("text", "markdown") and document.id == document.source:
            line, done = 1, 0
            for passage in _PASSAGE.finditer(document.text):
                line += document.text.count("\n", done, passage.start())
                done = passage.start()
                heading = _MARKDOWN_HEADING.match(passage[0]) if kind == "markdown" else None
                if text := passage[0][heading.end() if heading else 0 :].strip():
                    yield name, Quote(text.replace("\r\n", "\n"), f"{document.id}, line {line}")
        elif (FORMATS[kind].has_rows or kind == "text") and kind != "zip" and document.text.strip():
            columns = (named(wanted, document.metadata) for wanted in _ASPECT_COLUMNS)
            label = document.metadata.get(next(filter(None, columns), ""))
            names_file = document.id.startswith(document.source)
            place = document.id if names_file else f"{document.source}, {document.id}"
            yield str(label or "").strip() or name, Quote(document.text, place)


def _stem(path: str) -> str:
    name = Path(os.path.abspath(re.split(r"[*?]", path)[0])).name  # noqa: PTH100
    stem = name if Path(path).is_dir() else Path(name.removesuffix(".gz")).stem
    return UNNAMED_ASPECT if path == "-" else stem or UNNAMED_ASPECT
