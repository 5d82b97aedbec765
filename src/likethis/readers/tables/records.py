"""Records, as JSON and Parquet hold them, into documents, and documents into records."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, get_args

from likethis.core.documents import Block, BlockKind, Document, Span
from likethis.readers.file import File
from likethis.readers.tables.cells import LINE_BREAK, text_of
from likethis.readers.tables.columns import SAMPLE_ROWS, named, simple, text_column

_OWN_KEYS = ("id", "title", "text", "spans", "complete", "blocks", "lost", "metadata")
_BLOCK_KINDS = get_args(BlockKind)


class BadRecord(Exception):
    """Says what is wrong, in words that follow the record's place."""


def documents_in_records(
    records: Iterable[tuple[Any, Any]], file: File, unit: str, is_table: bool = False
) -> Iterator[Document]:
    """Each record comes with its number, which counts `unit`s, and may be a BadRecord.

    A table's text is tidied as a cell's is. Other text never changes: offsets may count on it.
    """
    rest = iter(records)
    sample = list(islice(rest, 1))
    first = sample[0][1] if sample else None
    if not (isinstance(first, dict) and (file.options.column or "text") in first):
        sample += islice(rest, SAMPLE_ROWS)
    sound = [record for _, record in sample if isinstance(record, dict)]
    names = list(dict.fromkeys(name for record in sound for name in record))
    columns = {name: [_joined(record.get(name)) for record in sound] for name in names}
    text = text_column(columns, file.options.column, file.name) if names else "text"
    keys = text, named("id", names) or "id", named("title", names) or "title"
    for number, record in chain(sample, rest):
        place = f"{file.name}:{number}" if file.name else str(number)
        try:
            if not isinstance(record, dict):
                is_bad = isinstance(record, BadRecord)
                raise record if is_bad else BadRecord('is not an object such as {"text": "..."}')
            if is_table and not record.get("spans"):
                record[text] = text_of(_joined(record[text]))
            yield _document(record, place, keys, file.source)
        except BadRecord as fault:
            lost = f"{file.name or 'The table'}, {unit} {number} {fault}. Mend or remove it."
            stated = record.get(keys[1]) if isinstance(record, dict) else None
            yield file.unreadable(lost, stated if isinstance(stated, str) and stated else place)


def _document(record: dict[str, Any], place: str, keys: tuple[str, ...], source: str) -> Document:
    text_key, id_key, title_key = keys
    if text_key not in record:
        alike = next((key for key in record if simple(key) == simple(text_key)), None)
        if alike is None:
            raise BadRecord(f"has no {text_key!r}")
        text_key = alike
    metadata = dict(record)
    text = metadata.pop(text_key)
    if type(text) is not str:
        text = _joined(text)
        if isinstance(text, list | dict):
            raise BadRecord(f"has a {text_key!r} that is not text")
        text = text_of(text)
    stated, title = metadata.pop(id_key, None), metadata.pop(title_key, None)
    id_ = place if stated is None or stated == "" else str(stated)
    title = "" if title is None else str(title)
    if not metadata and "<" not in text:
        return Document(id_, text, title, source=source)

    def own(key: str, kind: type, inner: type = object) -> Any:
        """A user's column may have one of our names; then it is metadata like any other."""
        value = metadata.get(key)
        fits = isinstance(value, kind) and all(isinstance(one, inner) for one in value)  # type: ignore[attr-defined]
        return metadata.pop(key) if fits else None

    if metadata.get("spans") is None:
        metadata.pop("spans", None)
    elif not isinstance(metadata["spans"], list):
        raise BadRecord("has 'spans' that are not a list")
    spans = [_span(span, id_, len(text)) for span in own("spans", list) or ()]
    complete = own("complete", list, str) or ()
    has_blocks = "blocks" in metadata and _are_blocks(metadata["blocks"])
    blocks = [_block(block, len(text)) for block in metadata.pop("blocks")] if has_blocks else []
    if not blocks and "<" in text:
        blocks = [Block("skipped", *tag.span()) for tag in LINE_BREAK.finditer(text)]
    is_message = isinstance(lost := metadata.get("lost"), str) and " " in lost
    lost = metadata.pop("lost") if is_message else ""
    if isinstance(inner := metadata.get("metadata"), dict) and inner and set(inner) <= {*_OWN_KEYS}:
        metadata |= metadata.pop("metadata")
    return Document(id_, text, title, spans or (), complete, blocks or (), metadata, lost, source)


def _joined(value: Any) -> Any:
    """A list of paragraphs is a text."""
    is_texts = isinstance(value, list) and all(isinstance(one, str) for one in value)
    return "\n\n".join(value) if is_texts else value


def _range(stated: Any, kind: str, size: int) -> tuple[int, int]:
    ends = [stated.get(key) for key in ("start", "end")] if isinstance(stated, Mapping) else [None]
    if not all(type(end) is int or (type(end) is float and end.is_integer()) for end in ends):
        raise BadRecord(f"has a {kind} without whole numbers for 'start' and 'end'")
    start, end = int(stated["start"]), int(stated["end"])
    if not 0 <= start <= end <= size or (start == end and kind == "span"):
        raise BadRecord(
            f"has a {kind} out of range: {start} to {end}, in a text of {size:,} characters"
        )
    return start, end


def _span(stated: Any, id_: str, size: int) -> Span:
    start, end = _range(stated, "span", size)
    aspect = stated.get("aspect", stated.get("label"))
    return Span(id_, start, end, None if aspect is None else str(aspect))


def _are_blocks(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(block, dict) and block.get("kind") in _BLOCK_KINDS for block in value
    )


def _block(stated: dict[str, Any], size: int) -> Block:
    return Block(stated["kind"], *_range(stated, "block", size), str(stated.get("label") or ""))


def to_record(document: Document) -> dict[str, Any]:
    """The line that reads back as this document. Metadata with our own names is set apart."""
    own = {
        "spans": [{"aspect": s.aspect, "start": s.start, "end": s.end} for s in document.spans],
        "complete": list(document.complete),
        "blocks": [block._asdict() for block in document.blocks],
        "lost": document.lost,
        "metadata": {key: value for key, value in document.metadata.items() if key in _OWN_KEYS},
    }
    record = {"id": document.id, "title": document.title, "text": document.text}
    others = {key: value for key, value in document.metadata.items() if key not in _OWN_KEYS}
    return record | others | {key: value for key, value in own.items() if value}
