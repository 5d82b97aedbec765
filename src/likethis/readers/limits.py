"""The sizes past which input is refused. Each is well above what real files need."""

from likethis.core.errors import UnreadableDocument

LARGEST_FILE = 1_000_000_000  # Bytes of a file that is read whole. Streamed files have no limit.
LARGEST_TEXT = 200_000_000  # Bytes of one text, line, record or part of a Word file.
MOST_PACKING = 200  # Unpacked size over packed size, once the first is past UNPACKED_FREELY.
UNPACKED_FREELY = 100_000_000
MOST_PAGES = 10_000
MOST_CELLS = 100_000_000  # Of a sheet, blank ones too: python-calamine's own limit.
WORKER_MEMORY = 8_000_000_000
LARGEST_NODE = 10_000_000  # Bytes between two XML tags. This and the next are libxml2's own.
DEEPEST_XML = 256
DEEPEST_HTML = 5_000
DEEPEST_JSON = 200
DEEPEST_ARCHIVE = 3
SILENT_SECONDS = 120  # How long a parser may take over one page or document.


def past_limit(name: str, limit: str, hint: str = "Split it.") -> UnreadableDocument:
    return UnreadableDocument(f"{name} is past the limit on {limit}.", hint)


def too_large(name: str, most: int) -> UnreadableDocument:
    return past_limit(name, f"size ({most // 1_000_000:,} MB)")


def check_size(name: str, size: int, most: int) -> None:
    if size > most:
        raise too_large(name, most)


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(UNPACKED_FREELY, MOST_PACKING * packed):
        raise past_limit(
            name,
            f"unpacked size ({MOST_PACKING} times its own)",
            "If you trust it, unpack it or save it anew.",
        )
