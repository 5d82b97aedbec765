"""Messages and progress bars, on standard error."""

import logging
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from likethis.core import progress
from likethis.core.errors import Error

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

SOME_UNREADABLE = 3  # The exit status of a run that finished without some of its documents.
_QUICK = 0.7  # Seconds. Work that ends sooner gets no bar.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Users' text must not move the cursor, recolour the terminal or reorder a line."""
    return _CONTROLS.sub("\ufffd", text)


def show(text: str) -> None:
    """Print on standard output, whose encoding may lack some of the letters."""
    encoding = sys.stdout.encoding
    print(printable(text).encode(encoding, "replace").decode(encoding))


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def say_error(error: Error) -> None:
    typer.secho(printable(f"Error: {error.message}"), err=True, fg="red")
    if error.hint:
        say(error.hint)


class _Bars:
    def __init__(self) -> None:
        self._began: dict[str, float] = {}
        self._tasks: dict[str, TaskID] = {}
        self._display: Progress | None = None

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if done == total:
            self._began.pop(stage, None)
            if self._display and stage in self._tasks:
                self._display.remove_task(self._tasks.pop(stage))
            if not self._tasks:
                self.close()
        elif time.monotonic() - self._began.setdefault(stage, time.monotonic()) > _QUICK:
            display = self._display or self._open()
            if stage not in self._tasks:
                self._tasks[stage] = display.add_task(stage)
            display.update(self._tasks[stage], completed=done, total=total)

    def _open(self) -> "Progress":
        from rich.console import Console
        from rich.progress import Progress

        self._display = Progress(
            console=Console(stderr=True), transient=True, redirect_stdout=False
        )
        self._display.start()
        return self._display

    def close(self) -> None:
        if self._display:
            self._display.stop()
        self._display = None


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def reporting() -> Iterator[None]:
    """Show the library's messages and, on a terminal, its progress."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, open(os.devnull, mode, errors="replace"))  # noqa: PTH123, SIM115
    log, bars = logging.getLogger("likethis"), _Bars()
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    progress.listener.set(bars if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        bars.close()
