"""Refuse an output that would destroy something, before the work starts."""

import os
from collections.abc import Iterable
from pathlib import Path

from likethis.core.errors import Error, UsageError

FOLDER_MARK = ".likethis-output"  # Says that a folder's files are our own copies.
Inputs = Iterable[str | os.PathLike[str]]


def check_not_input(path: Path, inputs: Inputs) -> None:
    """Links and other spellings of an input's path count as that input."""
    if path.exists() and any(Path(given).exists() and path.samefile(given) for given in inputs):
        raise UsageError(
            f"{path} is an input of this run, and would be overwritten.",
            hint="Give the output another name.",
        )


def check_highlight_folder(folder: Path, inputs: Inputs = ()) -> None:
    """It must be new, empty or made by an earlier run, and hold no input."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not nearest.is_dir():
        raise Error(f"{nearest} is not a folder.", hint="Name a folder for the highlighted copies.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise Error(f"{folder} cannot be written.", hint="Check its permissions, or name another.")
    if not folder.exists():
        return
    inside = folder.resolve()
    if any(Path(given).resolve().is_relative_to(inside) for given in inputs):
        raise UsageError(
            f"{folder} holds inputs of this run, which the highlighted copies would overwrite.",
            hint="Name a new folder.",
        )
    is_used = any(not entry.name.startswith(".") for entry in folder.iterdir())
    if is_used and not (folder / FOLDER_MARK).exists():
        raise UsageError(
            f"{folder} holds other files, which the highlighted copies could overwrite.",
            hint="Name a new or empty folder.",
        )
