"""Where the work on a part is done: in this process, or on a cluster."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from likethis.core.errors import Error

T = TypeVar("T")


class Runner(Protocol):
    @property
    def width(self) -> int | None:
        """How many calls at once keep it busy; None for as many as there are cores here."""

    def share(self, value: T) -> T:
        """Stands in for a large argument of many calls, so that it is sent once."""

    def call(self, function: Callable[..., T], *arguments: Any) -> T: ...

    def close(self) -> None: ...


class Here:
    width = None

    def share(self, value: T) -> T:
        return value

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        return function(*arguments)

    def close(self) -> None:
        pass


def runner_at(cluster: str | None) -> Runner:
    if cluster is None:
        return Here()
    try:
        from likethis.run.cluster import Cluster
    except ImportError as error:
        raise Error(
            f"Running on a cluster needs Dask, and {error.name} is not installed.",
            hint="Install the extra: pip install 'likethis[cluster]'.",
        ) from error
    return Cluster(cluster)
