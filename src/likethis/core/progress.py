"""Long work reports its progress here; an interface may choose to show it."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

# Called with the stage, the steps done, and the total if known. At the end the two are equal.
Listener = Callable[[str, int, int | None], None]
listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def track(steps: Iterable[T], stage: str, total: int | None = None) -> Iterator[T]:
    report = listener.get()
    if report is None:
        yield from steps
        return
    if total is None and isinstance(steps, Sized):
        total = len(steps)
    done = 0
    report(stage, done, total)
    for done, step in enumerate(steps, 1):
        yield step
        report(stage, done, total)
    report(stage, done, done)
