"""The process that runs parsers. It answers each request with frames, and ends with its input."""

import gc
import marshal
import os
import signal
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from likethis.core.progress import listener, track
from likethis.readers import limits
from likethis.readers.file import File
from likethis.readers.formats import documents_in
from likethis.readers.options import ReadOptions
from likethis.readers.packing import NAME, frame, packed, read_frame

ALIVE, DONE, DONE_WITH_FAILURES = b"", b"done", b"failed"


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _limit_memory()
    gc.set_threshold(100_000)  # Readers make many objects and few cycles.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the frames.
    last = time.monotonic()

    def send(content: bytes) -> None:
        replies.write(frame(content))
        replies.flush()

    def on_progress(stage: str, done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() > last + 1:
            last = time.monotonic()
            send(ALIVE)

    listener.set(on_progress)
    while request := read_frame(sys.stdin.buffer):
        path, suffix, share, column, passwords = marshal.loads(request)
        file = File.at(Path(path), NAME, ReadOptions(column, passwords))
        documents = documents_in(replace(file, suffix=suffix, share=share))
        ending = DONE
        for batch, has_failure in packed(track(documents, "Documents")):
            send(batch)
            if has_failure:
                ending = DONE_WITH_FAILURES
        send(ending)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError, OSError):  # A lower limit stands already.
            resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKER_MEMORY, limits.WORKER_MEMORY))
