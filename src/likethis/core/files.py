"""Where likethis writes, and how it does so without leaving half a file."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

from likethis.core.errors import Error

_OPEN_FILES = Path("/proc/self/fd")


def cache_folder() -> Path:
    """Holds only what can be made again."""
    return Path(os.environ.get("LIKETHIS_CACHE") or user_cache_path("likethis"))


def check_writable(path: Path) -> None:
    """Refuse an output before the work starts."""
    if path.is_dir():
        raise Error(f"{path} is a folder.", hint="Name a file to write.")
    if path.exists() and not path.is_file():  # Renaming a draft over it would destroy it.
        raise Error(f"{path} is a device or a pipe.", hint="Name an ordinary file to write.")
    if not path.parent.is_dir():
        raise Error(f"There is no folder {path.parent} to write {path.name} in.", hint="Create it.")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise Error(f"{path} cannot be written.", hint="Check its permissions, or name another.")


@contextmanager
def atomic_file(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Yield a file to write, which replaces `path` only once it is whole and on disk.

    A new file gets `mode`, less the umask; a replaced one keeps its own.
    """
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.draft")
    try:
        earlier = target.stat().st_mode if target.exists() else None
        with _draft_file(draft, mode if earlier is None else 0o600) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if earlier is not None:
            draft.chmod(earlier)
        draft.replace(target)
    except OSError as error:
        raise Error(
            f"{path} could not be written: {error.strerror or error}.",
            hint="Free some space, close the file in other programs, or name another.",
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _draft_file(draft: Path, mode: int) -> Iterator[BinaryIO]:
    """Where the system allows, it gets its name only at the end, so that a kill leaves nothing."""
    nameless = None
    if sys.platform == "linux" and _OPEN_FILES.is_dir():
        with suppress(OSError):  # Not every file system has them.
            nameless = os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, mode)
    if nameless is None:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
        return
    with os.fdopen(nameless, "wb") as file:
        yield file
        # Python follows the link only if it is given a descriptor, which is otherwise unused.
        os.link(_OPEN_FILES / str(nameless), draft, src_dir_fd=nameless)
