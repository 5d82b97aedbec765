"""Run calls on Dask distributed. No other file imports Dask."""

import logging
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import ExitStack
from typing import Any, TypeVar, cast

import dask
import distributed

from likethis.core.cache import code_fingerprint
from likethis.core.errors import Error, UsageError
from likethis.core.threads import cores

T = TypeVar("T")

LOCAL = "local"
_CONNECT_SECONDS = 5
_WORKERLESS_SECONDS = 120  # How long a run waits while the scheduler has no worker.
_POLL_SECONDS = 2
_SPARE_CALLS = 4  # They keep workers fed, and give work to those that join late.
_RESUME = "Then run the same command again: finished shards are kept."

log = logging.getLogger(__name__)
_dask: Any = distributed  # Most of its functions have no annotations.


class Cluster:
    """A `Runner` on the scheduler at an address, or on one of its own for "local"."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._waiting = threading.Lock()
        with ExitStack() as opened:
            quiet = logging.getLogger("distributed")
            opened.callback(quiet.setLevel, quiet.level)
            quiet.setLevel(logging.CRITICAL)
            target = opened.enter_context(_own_cluster()) if address.lower() == LOCAL else address
            self._client = self._connect(target)
            opened.callback(self._client.close, timeout=_CONNECT_SECONDS)
            self._await_workers()
            self._check_workers()
            self._opened = opened.pop_all()

    @property
    def width(self) -> int:
        return sum(map(int, self._client.nthreads().values())) + _SPARE_CALLS

    def share(self, value: T) -> T:
        # Unlike scattered data, a task's result is made again if its workers die.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return cast(T, self._submit(_Call(_same, value)))

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        try:
            future = self._submit(_Call(function), *arguments)
            while True:
                try:
                    return cast(T, future.result(_POLL_SECONDS))
                except TimeoutError:
                    if future.status == "error":
                        return cast(T, future.result())
                    self._await_workers()
        except distributed.KilledWorker as error:
            raise Error(
                "Several workers died, one after another, on the same shard.",
                hint=f"Look at their logs, and give them more memory. {_RESUME}",
            ) from error
        except (Exception, CancelledError) as error:
            if self._client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise self._lost() from error

    def close(self) -> None:
        self._opened.close()

    def _submit(self, call: "_Call", *arguments: Any) -> Any:
        return self._client.submit(call, *arguments, pure=False)

    def _connect(self, target: Any) -> Any:
        try:
            return _dask.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise UsageError(
                f"{self._address!r} is not a scheduler's address.",
                hint=f"Give one such as tcp://10.0.0.5:8786, or {LOCAL}.",
            ) from error
        except (OSError, RuntimeError, TypeError) as error:
            raise Error(
                f"No Dask scheduler answered at {self._address} in {_CONNECT_SECONDS} seconds.",
                hint=f"Check the address, start one with `dask scheduler`, or give {LOCAL}.",
            ) from error

    def _await_workers(self) -> None:
        with self._waiting:
            try:
                if not self._client.nthreads():
                    log.info("Waiting for a worker to join %s.", self._address)
                    self._client.wait_for_workers(1, timeout=_WORKERLESS_SECONDS)
            except TimeoutError as error:
                raise Error(
                    f"The scheduler at {self._address} has no workers.",
                    hint=f"Start some with `dask worker {self._address}`. {_RESUME}",
                ) from error
            except OSError as error:
                raise self._lost() from error

    def _check_workers(self) -> None:
        theirs = self._client.run(code_fingerprint, on_error="return")
        for worker, fingerprint in theirs.items():
            if fingerprint != code_fingerprint() and not isinstance(fingerprint, OSError):
                raise _other_version(f"The worker {worker}")

    def _lost(self) -> Error:
        return Error(
            f"The connection to the scheduler at {self._address} was lost.",
            hint=f"Start it again. {_RESUME}",
        )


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


def _same(value: T) -> T:
    return value


def _other_version(worker: str) -> Error:
    return Error(
        f"{worker} does not run this version of likethis and Python.",
        hint="Install the same on every machine, and restart the workers.",
    )


def _own_cluster() -> Any:
    # Whoever reaches a scheduler can run code on it, so even on loopback it wants a certificate.
    with dask.config.set({"distributed.scheduler.http.routes": []}):
        return _dask.LocalCluster(
            n_workers=cores(),
            threads_per_worker=1,
            host="127.0.0.1",
            security=True,
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
        )
