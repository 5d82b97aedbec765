"""Expected failures. The command shows them without a traceback; bugs keep theirs."""

from collections.abc import Iterable
from difflib import get_close_matches


class Error(Exception):
    """What happened and to which input, with a hint at what to do next."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class UsageError(Error):
    """The call itself is wrong: an unknown name, a missing or impossible option."""


class UnreadableDocument(Error):
    """One file gave no text. It is reported, and the others continue."""


def unknown_choice(kind: str, name: str, choices: Iterable[str]) -> UsageError:
    valid = list(choices)
    guess = "".join(f"Did you mean {close}? " for close in get_close_matches(str(name), valid, 1))
    listed = f"Choose from: {', '.join(valid)}." if valid else "There are none to choose from."
    return UsageError(f"There is no {kind} {name!r}.", hint=guess + listed)
