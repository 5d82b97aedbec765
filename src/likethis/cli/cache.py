"""`likethis cache`."""

from typing import Annotated

import typer

from likethis.cli.terminal import show


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Delete it; the encoder stays.")] = False,
) -> None:
    """Show or clear the cache of text, indexes and unfinished runs.

    \b
    LIKETHIS_CACHE moves it, and LIKETHIS_CACHE_MB sets its limit (0 stores nothing).
    """
    from likethis.core import cache as store

    held = f"{store.size() / 1e6:,.1f} MB"
    if clear:
        store.clear()
        show(f"Deleted {held} from {store.store_folder()}.")
    else:
        limit = f"{store.limit() / 1e6:,.0f} MB"
        show(f"{store.store_folder()} holds {held}, of at most {limit}.")
