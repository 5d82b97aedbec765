"""`likethis review`: highlight in the browser."""

import re
import secrets
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likethis.cli.options import (
    Column,
    EncoderName,
    Passwords,
    Sections,
    SkipSections,
    Sources,
    parse_named_files,
)
from likethis.cli.summary import say_reading
from likethis.cli.terminal import say
from likethis.core.examples import Lesson
from likethis.core.files import check_writable
from likethis.exports.phrases import counted

if TYPE_CHECKING:
    from likethis.api.workspace import Workspace
    from likethis.workspace.library import Changes

_SUFFIX = ".likethis"


def review(
    sources: Sources = None,
    path: Annotated[
        Path | None,
        typer.Option(
            "--workspace", metavar="FILE", help="Where your work is kept; by default NAME.likethis."
        ),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 is any free port.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    like: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]FILE", help="Examples to begin an aspect with."),
    ] = None,
    encoder: EncoderName = None,
    column: Column = None,
    passwords: Passwords = None,
    sections: Sections = None,
    skip_sections: SkipSections = None,
) -> None:
    """Highlight passages in your browser, and see the rest suggested.

    Each decision is saved at once in the workspace, one file named after the first SOURCE. Run the
    same command to go on; new and changed files are taken in.

    \b
    Examples:
      likethis review patents/
      likethis review more/ --workspace patents.likethis
      likethis extract --workspace patents.likethis -o chart.xlsx
    """
    import webbrowser

    from likethis.api.collection import Collection
    from likethis.api.lessons import gather_beside
    from likethis.api.sources import open_reading
    from likethis.api.workspace import Workspace
    from likethis.web.server import HOST, listen, make_app, serve

    sources = sources or []
    if path is None and sources and sources[0].lower().endswith(_SUFFIX):
        path, sources = Path(sources[0]), sources[1:]
    path = path or _named_after(sources)
    with ExitStack() as stack:
        listener = stack.enter_context(listen(port))
        check_writable(path)
        reading = open_reading(sources, column, passwords, sections, skip_sections)

        def opened() -> Workspace:
            own = Workspace(path, create=True, encoder=encoder, options=reading.options)
            return stack.enter_context(own)

        # A damaged one is refused before anything is read; a new one is made only afterwards.
        earlier = opened() if path.is_file() and path.stat().st_size else None
        if earlier:
            earlier.has_documents()
        lessons = gather_beside(reading, parse_named_files(like)) if like else {}
        collection = Collection.of_reading(reading, reading, encoder) if sources else None
        workspace = earlier or opened()
        if collection:
            losses = [document.lost for document in collection if document.lost]
            say_reading(len(collection), losses, collection.passed_over)
            changes = workspace.add(collection)
            if earlier:
                _say_changes(changes)
        _teach(workspace, lessons)
        if orphans := sum(decision.orphaned for decision in workspace.decisions):
            say(f"{counted(orphans, 'decision')} orphaned by changed files; the page lists them.")
        if not workspace.has_documents():
            say(f"{path} has no documents yet; add them from the page.")

        token = secrets.token_urlsafe(24)
        address = f"http://{HOST}:{listener.getsockname()[1]}/?token={token}"
        app = make_app(workspace, token)
        with suppress(KeyboardInterrupt):
            say(f"Your work is saved in {path}. Press Ctrl+C to stop.")
            print(address, flush=True)
            threading.Thread(target=workspace.warm_up, daemon=True).start()
            if browser:
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            serve(app, listener)


def _named_after(sources: list[str]) -> Path:
    """A folder's or a file's own name; for a glob, that of the folder that it starts in."""
    if not sources or sources[0] == "-":
        return Path("review" + _SUFFIX)
    source = Path(sources[0])
    while not source.exists() and re.search(r"[*?\[]", str(source)):
        source = source.parent
    name = source.resolve().name if source.is_dir() else Path(source.name.removesuffix(".gz")).stem
    return Path((name or "review") + _SUFFIX)


def _teach(workspace: "Workspace", lessons: dict[str, Lesson]) -> None:
    # Taught again, they would overrule what has been decided since.
    for aspect in filter(workspace.state.is_taught, lessons.keys() & workspace.aspects):
        say(f"The workspace already has examples of {aspect}, so those given are left out.")
        del lessons[aspect]
    if lessons:
        workspace.take_lessons(lessons)


def _say_changes(changes: "Changes") -> None:
    if changes.added:
        say(f"{counted(changes.added, 'document')} added to those in the workspace.")
    if changes.changed:
        say(f"{counted(changes.changed, 'document')} changed since the last time.")
    if changes.removed:
        say(f"{counted(changes.removed, 'document')} no longer in their files.")
    if changes.kept:
        say(f"The earlier text is kept for {counted(changes.kept, 'document')} not read this time.")
