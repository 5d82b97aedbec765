"""What a user can say about how to read their files."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    column: str | None = None  # The text column of a table, or the text key of JSON Lines.
    passwords: tuple[str, ...] = ()
    sections: tuple[str, ...] = ()  # Search only the sections whose names hold one of these.
    skip_sections: tuple[str, ...] = ()
