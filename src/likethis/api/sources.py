"""What collections and streams share in reading their sources."""

from collections.abc import Iterable
from types import GeneratorType
from typing import Any

from likethis.core.errors import Error
from likethis.readers.options import ReadOptions
from likethis.readers.sources import Reading

Several = str | Iterable[str] | None


def open_reading(
    sources: Iterable[Any],
    column: str | None,
    password: Several,
    sections: Several,
    skip_sections: Several,
) -> Reading:
    options = ReadOptions(column, _several(password), _several(sections), _several(skip_sections))
    return Reading([one for given in sources for one in _sources_in(given)], options)


def no_documents(reading: Reading) -> Error:
    where = reading.files[0] if len(reading.files) == 1 else "the sources"
    others = f" (files passed over: {len(reading.passed_over):,})" if reading.passed_over else ""
    return Error(
        f"There are no documents in {where}{others}.",
        hint="`likethis read --help` lists the formats that are read.",
    )


def may_cache(options: ReadOptions) -> bool:
    """The text of a locked file must not lie unlocked on the disk."""
    return not options.passwords


def _sources_in(given: Any) -> Iterable[Any]:
    """What `Path.glob` gives counts as a list. An open file, though iterable, does not."""
    return given if type(given) in (list, tuple, map, filter, GeneratorType) else [given]


def _several(given: Several) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())
