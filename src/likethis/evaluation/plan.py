"""What an evaluation is asked to run, checked before any work starts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from numbers import Integral
from typing import Any

from likethis.core.errors import UsageError, unknown_choice
from likethis.methods import make_method, module_of
from likethis.methods.settings import declared, setting_name

USUAL_METHODS = ("default", "semantic-graph", "hybrid-topic", "bm25", "lead", "random")
USUAL_DRAWS = 5


@dataclass(frozen=True)
class Contender:
    """`label` is the method as it was asked for; `swept`, its point of the settings' grid."""

    label: str
    name: str
    settings: dict[str, object]
    swept: dict[str, Any]


@dataclass(frozen=True)
class Plan:
    """A None among `examples` or `words` leaves the number to each aspect."""

    contenders: list[Contender]
    examples: list[int | None]
    words: list[int | None]
    draws: int
    folds: int | None
    seed: int


def plan_of(
    methods: str | Iterable[str],
    settings: Mapping[str, object],
    examples: int | Iterable[int] | None,
    words: int | Iterable[int] | None,
    draws: int | None,
    folds: int | None,
    seed: int,
) -> Plan:
    if folds is not None and (examples is not None or draws is not None):
        raise UsageError(
            "With folds, methods learn from whole documents, so no examples are drawn.",
            hint="Give folds, or examples and draws.",
        )
    grid = {setting_name(key): several(values) for key, values in settings.items()}
    contenders = [own for label in several(methods) for own in _contenders(label, grid)]
    if not contenders:
        raise UsageError("There is nothing to evaluate.", hint="Give a method, and each value.")
    known = dict.fromkeys(key for c in contenders for key in declared(module_of(c.name).Settings))
    for key in grid:
        if key not in known:
            raise unknown_choice("setting", key, known)
    return Plan(
        contenders,
        _counts("examples", examples),
        _counts("words", words),
        USUAL_DRAWS if draws is None else _whole("draws", draws, 1),
        None if folds is None else _whole("folds", folds, 2),
        _whole("seed", seed, 0),
    )


def several(given: Any) -> list[Any]:
    """One value or many, each once."""
    alone = isinstance(given, str) or not isinstance(given, Iterable)
    return [given] if alone else list(dict.fromkeys(given))


def _contenders(label: str, grid: Mapping[str, list[Any]]) -> Iterator[Contender]:
    """A label is a method's name, then any KEY=VALUE that the grid must leave alone."""
    name, *pairs = label.split() or [""]
    fixed: dict[str, object] = {
        setting_name(key): value for key, _, value in (pair.partition("=") for pair in pairs)
    }
    own = declared(module_of(name).Settings)
    keys = [key for key in grid if key in own and key not in fixed]
    for values in product(*(grid[key] for key in keys)):
        settings = fixed | dict(zip(keys, values, strict=True))
        parsed = make_method(name, settings).settings
        yield Contender(
            label, name, settings, {key: getattr(parsed, own[key].attribute) for key in keys}
        )


def _counts(name: str, given: int | Iterable[int] | None) -> list[int | None]:
    counts = [] if given is None else sorted(_whole(name, count, 1) for count in several(given))
    return [*counts] or [None]


def _whole(name: str, given: object, lowest: int) -> int:
    if not isinstance(given, Integral) or int(given) < lowest:
        raise UsageError(f"{name} cannot be {given!r}.", hint=f"Give a whole number from {lowest}.")
    return int(given)
