"""Keep worker processes, and give up on one that hangs or crashes.

They are plain subprocesses: multiprocessing would run the user's script again in each.
"""

import atexit
import marshal
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from likethis.core.errors import UnreadableDocument
from likethis.readers import limits
from likethis.readers.file import File
from likethis.readers.packing import frame, read_frame
from likethis.readers.worker import ALIVE, DONE, DONE_WITH_FAILURES

_START = "from likethis.readers.worker import serve; serve()"
_IDLE_SECONDS = 30
_TICK = 0.2


class _Worker:
    def __init__(self) -> None:
        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        self.settings = _settings()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | threads | self.settings,
        )
        self.has_hung = False
        self.cancelled = threading.Event()
        self.patience: float = limits.SILENT_SECONDS
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while self.process.poll() is None:
            time.sleep(_TICK)
            with _lock:
                self.patience -= _TICK  # Not by the clock, which runs on while a job is suspended.
                if self.patience < 0 or self.cancelled.is_set():
                    self.has_hung = True
                    self.process.kill()
                    if self in _idle:
                        _idle.remove(self)
                        self.stop()

    def stop(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # Closes its pipes, and waits for it.
            pass


_idle: list[_Worker] = []
_lock = threading.Lock()


def read_apart(
    path: Path, file: File, put: Callable[[bytes], None], cancelled: threading.Event
) -> bool:
    """Hand over the file's documents in batches. Returns whether every one of them was read."""
    worker = _hire(cancelled)
    requests, replies = worker.process.stdin, worker.process.stdout
    assert requests and replies
    try:
        request = (
            str(path.absolute()),
            file.suffix,
            file.share,
            file.options.column,
            tuple(file.options.passwords),
        )
        with suppress(BrokenPipeError):
            requests.write(frame(marshal.dumps(request)))
            requests.flush()
        while (reply := read_frame(replies)) is not None:
            worker.patience = limits.SILENT_SECONDS
            if reply in (DONE, DONE_WITH_FAILURES):
                _release(worker)
                return reply == DONE
            if reply != ALIVE:
                put(reply)
    except BaseException:
        worker.stop()
        raise
    worker.stop()
    fault = (
        f"is past the limit on time ({limits.SILENT_SECONDS} seconds for one page or document)"
        if worker.has_hung
        else "crashed its reader; it may be damaged, or too large for memory"
    )
    raise UnreadableDocument(f"{file.name} {fault}.", "Save it again, or split it.")


def _settings() -> dict[str, str]:
    """What a worker must have in common with this process."""
    own = {key: value for key, value in os.environ.items() if key.startswith("LIKETHIS_CACHE")}
    return own | {"PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path)))}


def _hire(cancelled: threading.Event) -> _Worker:
    with _lock:
        while _idle:
            worker = _idle.pop()
            if worker.process.poll() is None and worker.settings == _settings():
                worker.patience = limits.SILENT_SECONDS
                break
            worker.stop()
        else:
            worker = _Worker()
        worker.cancelled = cancelled
        return worker


def _release(worker: _Worker) -> None:
    with _lock:
        if worker.has_hung:
            worker.stop()
        else:
            worker.cancelled = threading.Event()
            worker.patience = _IDLE_SECONDS
            _idle.append(worker)


@atexit.register
def _dismiss() -> None:
    with _lock:
        while _idle:
            _idle.pop().stop()


def _start_afresh() -> None:
    """The workers are the parent's."""
    _idle.clear()
    _lock.release()


if sys.platform != "win32":
    # A fork waits for the lock. The child would never see it freed, and might inherit half of a
    # new worker's pipes, which would keep the parent waiting.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_start_afresh
    )
