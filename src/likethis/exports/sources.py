"""The files that documents were read from."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from likethis.core.errors import Error

if TYPE_CHECKING:
    from likethis.api.collection import Collection


def open_source(collection: "Collection", source: str) -> io.BytesIO | io.BufferedReader:
    """A workspace gives out its own files, which it may hold itself."""
    if collection.content_of:
        return io.BytesIO(collection.content_of(source))
    if not Path(source).is_file():  # It may have been a pipe, which would never open.
        raise Error("It is no longer there.")
    return Path(source).open("rb")
