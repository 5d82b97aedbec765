"""What collections and streams share in reading their sources."""

from collections.abc import Iterable, Mapping
from typing import Any

from likethis.core.errors import Error
from likethis.core.examples import Lesson
from likethis.readers.options import ReadOptions
from likethis.readers.sources import Reading

Several = str | Iterable[str]


def open_reading(
    sources: Iterable[Any],
    column: str | None,
    password: Several,
    sections: Several,
    skip_sections: Several,
) -> Reading:
    options = ReadOptions(column, _several(password), _several(sections), _several(skip_sections))
    flat = [
        one for given in sources for one in (given if type(given) in (list, tuple) else [given])
    ]
    return Reading(flat, options)


def no_documents(reading: Reading) -> Error:
    where = reading.files[0] if len(reading.files) == 1 else "the sources"
    return Error(
        f"There are no documents in {where} (files passed over: {len(reading.passed_over):,}).",
        hint="`likethis read --help` lists the formats that are read.",
    )


def files_of(lessons: Mapping[str, Lesson]) -> list[str]:
    return [file for lesson in lessons.values() for file in lesson.files]


def may_cache(options: ReadOptions) -> bool:
    """The text of a locked file must not lie unlocked on the disk."""
    return not options.passwords


def _several(given: Several) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
