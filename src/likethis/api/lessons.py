"""Gather the many ways to give examples into one lesson an aspect."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from likethis.core.documents import Document, Span
from likethis.core.errors import UsageError, unknown_choice
from likethis.core.examples import UNNAMED_ASPECT, Lesson, Mark, Quote
from likethis.core.findings import Passage
from likethis.readers.examples import lessons_in, read_examples
from likethis.readers.file import suffix_of
from likethis.readers.formats import BY_SUFFIX
from likethis.readers.options import ReadOptions
from likethis.readers.sources import Reading

# Pasted text, a passage found before, a span, a document with spans, or a file of examples.
Item = str | Passage | Span | tuple[str, int, int] | Document | os.PathLike[str]
Items = Item | Iterable[Item]
Given = Items | Mapping[str, Items] | Mapping[str | None, Items]
Ids = Iterable[str] | Mapping[str, Iterable[str]]


def gather(like: Given, unlike: Given, complete: Ids, options: ReadOptions) -> dict[str, Lesson]:
    """Counter-examples and complete documents that name no aspect apply to all."""
    lessons: defaultdict[str, Lesson] = defaultdict(Lesson)
    for aspect, _, lesson in _lessons(like, options):
        lessons[aspect].add(lesson)
    named = [aspect for aspect in like if aspect] if isinstance(like, Mapping) else []
    taught = {aspect: lesson for aspect, lesson in lessons.items() if lesson.like}
    if (bare := [aspect for aspect in named if aspect not in taught]) or not taught:
        raise UsageError(
            f"There are no examples of {bare[0]!r}." if bare else "There are no examples.",
            hint="Give at least one passage of each aspect that you are looking for.",
        )

    def chosen(aspect: str | None) -> list[Lesson]:
        if aspect is not None and aspect not in taught:
            raise unknown_choice("aspect", aspect, taught)
        return list(taught.values()) if aspect is None else [taught[aspect]]

    for aspect, is_named, counter in _lessons(unlike, options):
        for lesson in chosen(aspect if is_named or aspect in taught else None):
            lesson.add(Lesson(unlike=counter.like, files=counter.files))
    for name, ids in complete.items() if isinstance(complete, Mapping) else [(None, complete)]:
        listed = _listed(ids)
        if wrong := [id_ for id_ in listed if not isinstance(id_, str | Document)]:
            raise UsageError(f"complete cannot hold {wrong[0]!r:.80}.", hint="Give documents' ids.")
        for lesson in chosen(name):
            lesson.complete += listed
    for aspect, lesson in taught.items():
        _check_consistent(aspect, lesson)
    return taught


def gather_beside(reading: Reading, like: Given, unlike: Given = ()) -> dict[str, Lesson]:
    """As `gather`. A file of pasted examples that lies among the documents is not one of them."""
    lessons = gather(like, unlike, (), reading.options)
    examples = [e for lesson in lessons.values() for e in (*lesson.like, *lesson.unlike)]
    marked = {e.document.source for e in examples if isinstance(e, Mark)}
    reading.pass_over({file for lesson in lessons.values() for file in lesson.files} - marked)
    return lessons


def _check_consistent(aspect: str, lesson: Lesson) -> None:
    liked = {tuple(e.text.split()) for e in lesson.like if isinstance(e, Quote)}
    for counter in lesson.unlike:
        if isinstance(counter, Quote) and tuple(counter.text.split()) in liked:
            where = f" ({counter.origin})" if counter.origin else ""
            raise UsageError(
                f"{counter.text[:40]!r}{where} is both an example and a counter-example "
                f"of {aspect!r}.",
                hint="Remove one, or name the aspect that it counts against.",
            )


def _listed(items: Any) -> list[Any]:
    alone = isinstance(items, str | bytes) or _is_range(items) or not isinstance(items, Iterable)
    return [] if items is None else [items] if alone else list(items)


def _lessons(given: Any, options: ReadOptions) -> Iterator[tuple[str, bool, Lesson]]:
    """Each item's aspect, whether the caller named it, and its examples."""
    for name, items in given.items() if isinstance(given, Mapping) else [(None, given)]:
        if name is not None and not isinstance(name, str):
            raise UsageError(f"The aspect {name!r} is not a string.", hint="Name it with one.")
        listed = _listed(items)
        documents = [item for item in listed if isinstance(item, Document)]
        for item in listed:
            if not isinstance(item, Document):
                for aspect, lesson in _lessons_of(item, name, options).items():
                    yield aspect, name is not None, lesson
        for aspect, lesson in lessons_in(documents, name, UNNAMED_ASPECT).items():
            yield aspect, name is not None, lesson


def _lessons_of(item: Any, name: str | None, options: ReadOptions) -> dict[str, Lesson]:
    if isinstance(item, os.PathLike):
        lessons = read_examples(os.fspath(item), name, options)
        for lesson in lessons.values():
            lesson.files.append(os.fspath(item))
        return lessons
    if isinstance(item, str) and _is_file_name(item):
        raise UsageError(
            f"The example {item!r} is the name of a file, and a string is taken as a passage.",
            hint=f"Give pathlib.Path({item!r}) to read the examples in it.",
        )
    if isinstance(item, Passage):
        item = item.text
    example = Quote(item) if isinstance(item, str) else Span(*item) if _is_range(item) else item
    if isinstance(example, Span) and _is_range((example.document, example.start, example.end)):
        return {name or example.aspect or UNNAMED_ASPECT: Lesson([example])}
    if isinstance(example, Quote | Mark):
        return {name or UNNAMED_ASPECT: Lesson([example])}
    raise UsageError(
        f"{item!r:.80} is not an example.",
        hint="Give text, Span(document_id, start, end), a Document with spans, or a Path.",
    )


def _is_file_name(text: str) -> bool:
    """A mistyped one too, which would otherwise teach as a passage of two words."""
    is_one_word = text.isascii() and len(text.split()) == 1
    return suffix_of(text) in BY_SUFFIX and (is_one_word or os.path.isfile(text))  # noqa: PTH113


def _is_range(item: Any) -> bool:
    return (
        isinstance(item, tuple | list)
        and len(item) == 3
        and isinstance(item[0], str)
        and all(hasattr(offset, "__index__") for offset in item[1:])
    )
