"""Run calls on Dask distributed. No other file imports Dask."""

import logging
import math
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, TypeVar, cast

import dask
import distributed

from likethis.core.cache import code_fingerprint
from likethis.core.errors import Error, UsageError
from likethis.core.threads import cores

T = TypeVar("T")

LOCAL = "local"
_CONNECT_SECONDS = 5
_SILENT_SECONDS = 60  # How long a scheduler that is connected may take to answer.
_WORKERLESS_SECONDS = 120  # How long a run waits while the scheduler has no worker.
_POLL_SECONDS = 1
_SPARE_CALLS = 4  # They keep workers fed, and give work to those that join late.
_WITHOUT_DASHBOARD = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    "distributed.admin.system-monitor.interval": "5s",
}
_RESUME = "Then run the same command again: finished shards are kept."

log = logging.getLogger(__name__)
_dask: Any = distributed  # Most of its functions have no annotations.


class Cluster:
    """A `Runner` on the scheduler at an address, or on one of its own for "local"."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._closed: Future[None] = Future()
        self._workers_seen = -math.inf
        self._is_waiting = False
        with ExitStack() as opened:
            for quiet in map(logging.getLogger, ("distributed", "distributed.client")):
                opened.callback(quiet.setLevel, quiet.level)
                quiet.setLevel(logging.CRITICAL)
            target = opened.enter_context(_own_cluster()) if address.lower() == LOCAL else address
            self._client = self._connect(target)
            opened.callback(self._disconnect)
            with self._connection():
                self._await_workers()
                self._check_workers()
            self._opened = opened.pop_all()

    @property
    def width(self) -> int:
        with self._connection():
            return self._threads() + _SPARE_CALLS

    def share(self, value: T) -> T:
        # Unlike scattered data, a task's result is made again if its workers die.
        with self._connection(), warnings.catch_warnings(action="ignore", category=UserWarning):
            return cast(T, self._client.submit(_Call(_same, value), pure=False))

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        with self._connection():
            future = self._client.submit(_Call(function), *arguments, pure=False)
            outcome: Future[T] = _begun(future.result)
            while not wait([outcome], _POLL_SECONDS).done:
                self._await_workers()
            if future.status != "error":
                return outcome.result()
        try:
            return outcome.result()  # Raises the failure, with the worker's traceback.
        except distributed.KilledWorker as error:
            raise Error(
                "Several workers died, one after another, on the same shard.",
                hint=f"Look at their logs, and give them more memory. {_RESUME}",
            ) from error

    def close(self) -> None:
        self._opened.close()

    def _disconnect(self) -> None:
        self._closed.set_result(None)
        with suppress(TimeoutError):
            self._client.close(timeout=_CONNECT_SECONDS)

    def _ask(self, question: Callable[..., T], *arguments: Any, **options: Any) -> T:
        """Dask would wait for ever on a silent scheduler, or on a client that closes meanwhile."""
        answer = _begun(partial(question, *arguments, **options))
        either: list[Future[Any]] = [answer, self._closed]
        wait(either, _SILENT_SECONDS, FIRST_COMPLETED)
        return answer.result(timeout=0)

    @contextmanager
    def _connection(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise Error(
                f"The connection to the scheduler at {self._address} was lost.",
                hint=f"Start it again. {_RESUME}",
            ) from error

    def _connect(self, target: Any) -> Any:
        try:
            return self._ask(_Client, target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise UsageError(
                f"{self._address!r} is not a scheduler's address.",
                hint=f"Give one such as tcp://10.0.0.5:8786, or {LOCAL}.",
            ) from error
        except (OSError, RuntimeError, TypeError) as error:
            raise Error(
                f"No Dask scheduler answered at {self._address}.",
                hint=f"Check the address, start one with `dask scheduler`, or give {LOCAL}.",
            ) from error

    def _threads(self) -> int:
        return sum(self._ask(self._client.nthreads).values())

    def _await_workers(self) -> None:
        began = time.monotonic()
        if began - self._workers_seen < _POLL_SECONDS:  # Another call has just asked.
            return
        while not self._threads():
            if not self._is_waiting:
                self._is_waiting = True
                log.info("Waiting for a worker to join %s.", self._address)
            if time.monotonic() - began > _WORKERLESS_SECONDS:
                raise Error(
                    f"The scheduler at {self._address} has no workers.",
                    hint=f"Start some with `dask worker {self._address}`. {_RESUME}",
                )
            time.sleep(_POLL_SECONDS)
        self._workers_seen, self._is_waiting = time.monotonic(), False

    def _check_workers(self) -> None:
        theirs = self._ask(self._client.run, code_fingerprint, on_error="return")
        for worker, fingerprint in theirs.items():
            if fingerprint != code_fingerprint() and not isinstance(fingerprint, OSError):
                raise _other_version(f"The worker {worker}")


class _Client(_dask.Client):  # type: ignore[misc]
    """Never left for the garbage collector to close.

    Closing takes a lock that Dask holds while it starts a client, and a collection at that moment
    would wait for it for ever.
    """

    def start(self, **options: Any) -> None:
        try:
            super().start(**options)
        except Exception:
            self.close()
            self._loop_runner.stop()  # `close` leaves the thread of one that closed itself.
            raise

    def __del__(self) -> None:
        pass


class _Call:
    """Runs only on the code that it was made by, since workers may join at any time."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.__name__ = function.__name__
        self._function, self._arguments = function, arguments
        self._fingerprint = code_fingerprint()

    def __call__(self, *arguments: Any) -> Any:
        if code_fingerprint() != self._fingerprint:
            raise _other_version("A worker")
        return self._function(*self._arguments, *arguments)


def _begun(call: Callable[[], T]) -> Future[T]:
    """On a thread that may be abandoned: Python waits for an executor's threads before it exits."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


def _same(value: T) -> T:
    return value


def _other_version(worker: str) -> Error:
    return Error(
        f"{worker} does not run this version of likethis and Python.",
        hint="Install the same on every machine, and restart the workers.",
    )


def _own_cluster() -> Any:
    # Whoever reaches a scheduler can run code on it, so even on loopback it wants a certificate.
    with dask.config.set(_WITHOUT_DASHBOARD):
        return _dask.LocalCluster(
            n_workers=cores(),
            threads_per_worker=1,
            host="127.0.0.1",
            security=True,
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
        )
