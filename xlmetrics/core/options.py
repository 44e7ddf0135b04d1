"""What each option allows. A name means the same in every function that has it."""

from collections.abc import Callable
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from xlmetrics.core.errors import DomainError, OptionError
from xlmetrics.text.numbers import Separators, read_number


def checked(name: str, value: object) -> Any:
    """The option in its plain form, or an error that says what is allowed."""
    return _CHECKS[name](name, value)


def from_text(text: str, separators: Separators | None = None) -> object:
    """An option that was typed as text: a number, TRUE or FALSE, or else the text itself."""
    number = read_number(text, separators)
    return (
        {"true": True, "false": False}.get(text.strip().lower(), text) if number is None else number
    )


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else repr(value).replace("'", '"')


def _number(allowed: str, accepts: Callable[[float], bool], kind: type) -> Callable[..., Any]:
    def check(name: str, value: object) -> Any:
        is_number = isinstance(value, (float, int, Real)) and not isinstance(value, bool)
        if is_number and isfinite(number := float(value)) and accepts(number):  # type: ignore[arg-type]
            return kind(number)
        error = DomainError if is_number else OptionError
        raise error(f"The {name} must be {allowed}, not {_shown(value)}.")

    return check


def _word(*allowed: str) -> Callable[..., str]:
    def check(name: str, value: object) -> str:
        if isinstance(value, str) and value.strip().lower() in allowed:
            return value.strip().lower()
        *others, last = map(_shown, allowed)
        raise OptionError(f'"{name}" must be {", ".join(others)} or {last}, not {_shown(value)}.')

    return check


def _switch(name: str, value: object) -> bool:
    if isinstance(value, (int, Real, np.bool_)) and value in (0, 1):
        return bool(value)
    raise OptionError(f"{name} must be TRUE or FALSE, not {_shown(value)}.")


def _whole_from(least: int) -> Callable[..., Any]:
    allowed = f"a whole number, {least} or more"
    return _number(allowed, lambda x: least <= x < 2**53 and x.is_integer(), int)


_whole = _whole_from(1)

_CHECKS: dict[str, Callable[..., Any]] = {
    "absolute": _switch,
    "block": _whole,
    "by": _word("range", "mean", "sd", "iqr"),
    "codes": _switch,
    "count": _whole,
    "horizon": _whole,
    "kind": _word("difference", "percent", "log", "angle", "distance"),
    "level": _number("above 0 and below 1, such as 0.95", lambda x: 0 < x < 1, float),
    "missing": _word("gap", "zero"),
    "offset": _number("0 or more", lambda x: x >= 0, float),
    "parameters": _whole_from(0),
    "period": _word("day", "week", "month", "quarter", "year", "all"),
    "power": _number("above 0 and at most 10, such as 1 or 2", lambda x: 0 < x <= 10, float),
    "quantile": _number("from 0 to 1, such as 0.9", lambda x: 0 <= x <= 1, float),
    "season": _whole,
    "skip_zeros": _switch,
    "tolerance": _number("0 or more, such as 0.1", lambda x: x >= 0, float),
    "version": _number("2009 or 2012", lambda x: x in (2009, 2012), int),
    "window": _whole,
}
OPTIONS = frozenset(_CHECKS)
