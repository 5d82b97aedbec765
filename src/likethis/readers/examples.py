"""Read examples from files: pasted passages, or documents with highlights."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from likethis.core.documents import Document
from likethis.core.errors import Error
from likethis.core.examples import Lesson, Mark, Quote
from likethis.readers.options import ReadOptions
from likethis.readers.sources import Reading

_PASSAGE = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*")


def read_examples(path: str, aspect: str | None, options: ReadOptions) -> dict[str, Lesson]:
    """The examples of each aspect, as `like`. Labels or the file's name say which it is."""
    lessons: defaultdict[str, Lesson] = defaultdict(Lesson)
    name = aspect or Path(path).name.partition(".")[0]
    documents = list(Reading([path], options))
    for document in documents:
        if document.lost:
            raise Error(document.lost)
        if not document.spans and document.id == document.source:
            for passage in _PASSAGE.finditer(document.text):
                line = document.text.count("\n", 0, passage.start()) + 1
                lessons[name].like.append(Quote(passage[0].strip(), f"{document.id}, line {line}"))
    for label, lesson in lessons_in(documents, aspect, name).items():
        lessons[label].add(lesson)
    if not lessons:
        raise Error(f"{path} holds no examples.", hint="Paste passages, with blank lines between.")
    return dict(lessons)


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
    if aspect is None:
        return dict(lessons)
    if aspect in lessons:
        return {aspect: lessons[aspect]}
    merged = Lesson()
    for lesson in lessons.values():
        merged.add(lesson)
    return {aspect: merged} if lessons else {}
