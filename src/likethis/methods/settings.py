"""Declare a method's settings, and check the values that users give for them."""

import math
from collections.abc import Mapping
from dataclasses import field, fields
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from likethis.core.errors import UsageError, unknown_choice

T = TypeVar("T")
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


def setting(default: T, meaning: str, low: float = -math.inf, high: float = math.inf) -> T:
    """A field of a Settings class: a bool, a Literal of strings, or a number from low to high."""
    return field(default=default, metadata={"meaning": meaning, "low": low, "high": high})


def seed_setting() -> int:
    return setting(0, "Picks the random numbers.", 0, 999_999)


def setting_name(key: str) -> str:
    return key.lower().replace("-", "_")


def parse_settings(method: str, settings_class: Any, given: Mapping[str, object]) -> Any:
    declared = {entry.name: entry for entry in fields(settings_class)}
    types = get_type_hints(settings_class)
    values = {}
    for key, value in given.items():
        name = setting_name(key)
        if name not in declared:
            raise unknown_choice(f"{method} setting", key, declared)
        values[name] = _parse(name, str(value).strip(), types[name], declared[name].metadata)
    return settings_class(**values)


def _parse(name: str, text: str, kind: Any, limits: Mapping[str, Any]) -> object:
    if kind is bool or get_origin(kind) is Literal:
        choices = _TRUTH if kind is bool else {choice.lower(): choice for choice in get_args(kind)}
        if text.lower() not in choices:
            raise unknown_choice(f"{name} value", text, get_args(kind) or ("true", "false"))
        return choices[text.lower()]
    try:
        number = kind(text)
    except ValueError:
        number = math.nan
    if not (limits["low"] <= number <= limits["high"] and math.isfinite(number)):
        wanted = "a whole number" if kind is int else "a number"
        raise UsageError(
            f"The setting {name} cannot be {text!r}.",
            hint=f"Give {wanted} from {limits['low']:g} to {limits['high']:g}.",
        )
    return number
