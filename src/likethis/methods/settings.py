"""Declare a method's settings, and check the values that users give for them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar, get_args, get_type_hints

from likethis.core.errors import UsageError, unknown_choice

T = TypeVar("T")
Variant = Literal["working", "printed"]


@dataclass(frozen=True)
class Setting:
    """`printed`, unless None, replaces the default under `variant=printed`."""

    attribute: str
    kind: Any
    default: object
    meaning: str
    low: float
    high: float
    printed: object

    @property
    def choices(self) -> tuple[str, ...]:
        """Empty for a number."""
        return get_args(self.kind)

    @property
    def values(self) -> str:
        return ", ".join(self.choices) or f"{self.low:g} to {self.high:g}"


def setting(
    default: T,
    meaning: str,
    low: float = -math.inf,
    high: float = math.inf,
    printed: T | None = None,
) -> T:
    """A field of a Settings class: a Literal of strings, or a number from low to high."""
    about = {"meaning": meaning, "low": low, "high": high, "printed": printed}
    return field(default=default, metadata=about)


def seed_setting() -> int:
    return setting(0, "Picks the random numbers.", 0, 999_999)


def variant_setting() -> Variant:
    return setting("working", "With printed, the other defaults follow the paper to the letter.")


def setting_name(key: str) -> str:
    """A field that would be a Python keyword ends in an underscore, which users leave out."""
    return key.lower().replace("-", "_").rstrip("_")


def declared(settings_class: Any) -> dict[str, Setting]:
    types = get_type_hints(settings_class)
    return {
        setting_name(own.name): Setting(own.name, types[own.name], own.default, **own.metadata)
        for own in fields(settings_class)
    }


def parse_settings(method: str, settings_class: Any, given: Mapping[str, object]) -> Any:
    known = declared(settings_class)
    values = {}
    for key, value in given.items():
        if (name := setting_name(key)) not in known:
            raise unknown_choice(f"{method} setting", key, known)
        values[known[name].attribute] = _parse(name, str(value).strip(), known[name])
    if values.get("variant") == "printed":
        values = {s.attribute: s.printed for s in known.values() if s.printed is not None} | values
    return settings_class(**values)


def _parse(name: str, text: str, wanted: Setting) -> object:
    if wanted.choices:
        meant = {own.lower(): own for own in wanted.choices}
        if text.lower() not in meant:
            raise unknown_choice(f"{name} value", text, wanted.choices)
        return meant[text.lower()]
    try:
        number = wanted.kind(text)
    except ValueError:
        number = math.nan
    if not (wanted.low <= number <= wanted.high and math.isfinite(number)):
        kind = "a whole number" if wanted.kind is int else "a number"
        raise UsageError(
            f"The setting {name} cannot be {text!r}.", hint=f"Give {kind} from {wanted.values}."
        )
    return number
