"""Gather the many ways to give examples into one lesson an aspect."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from likethis.core.documents import Document, Span
from likethis.core.errors import UsageError, unknown_choice
from likethis.core.examples import UNNAMED_ASPECT, Lesson, Mark, Quote
from likethis.readers.examples import lessons_in, read_examples
from likethis.readers.options import ReadOptions

# Pasted text, a span, a document with spans, or the path of a file of examples.
Item = str | Span | tuple[str, int, int] | Document | os.PathLike[str]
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
        listed = [ids] if isinstance(ids, str) else list(ids)
        for lesson in chosen(name):
            lesson.complete += listed
    return taught


def _lessons(given: Any, options: ReadOptions) -> Iterator[tuple[str, bool, Lesson]]:
    """Each item's aspect, whether the caller named it, and its examples."""
    for name, items in given.items() if isinstance(given, Mapping) else [(None, given)]:
        if name is not None and not isinstance(name, str):
            raise UsageError(f"The aspect {name!r} is not a string.", hint="Name it with one.")
        alone = isinstance(items, str) or _is_range(items) or not isinstance(items, Iterable)
        listed = [] if items is None else [items] if alone else list(items)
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
    example = Quote(item) if isinstance(item, str) else Span(*item) if _is_range(item) else item
    if isinstance(example, Span) and _is_range((example.document, example.start, example.end)):
        return {name or example.aspect or UNNAMED_ASPECT: Lesson([example])}
    if isinstance(example, Quote | Mark):
        return {name or UNNAMED_ASPECT: Lesson([example])}
    raise UsageError(
        f"{item!r:.80} is not an example.",
        hint="Give text, Span(document_id, start, end), a Document with spans, or a Path.",
    )


def _is_range(item: Any) -> bool:
    return (
        isinstance(item, tuple | list)
        and len(item) == 3
        and isinstance(item[0], str)
        and all(hasattr(offset, "__index__") for offset in item[1:])
    )
