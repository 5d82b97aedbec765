"""Compile a method's inner loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(*, fastmath: bool = False) -> Callable[[Function], Function]:
    """It runs beside other threads, and is kept on disk if numba finds a folder to write in."""

    def compiled(function: Function) -> Function:
        options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": fastmath}
        try:
            return cast(Function, njit(cache=True, **options)(function))
        except RuntimeError:  # Both the installation and the home folder are read-only.
            return cast(Function, njit(**options)(function))

    return compiled
