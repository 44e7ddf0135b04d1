"""The quantile of a forecast that a column's name stands for, as in P10, q0.9 or ETS-lo-80."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_NUMBER = r"(?P<number>\d{1,3}(?:[.,]\d+)?|[.,]\d+)"
_START, _END = r"(?<![^\W_])", r"(?![^\W_]|[.,]\d)"
_BOUND = r"(?P<side>lo|low|lower|hi|high|upper)"
#: Tried in this order. A bound of a central interval is a quantile too.
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_START}{_BOUND}[-_ .]*{_NUMBER}%?{_END}",
        rf"{_START}{_NUMBER}%?[-_ .]*{_BOUND}{_END}",
        rf"{_START}(?:p|q|ql|quantile|percentile)[-_ =(]*{_NUMBER}%?\)?{_END}",
        rf"{_START}{_NUMBER}(?:%|st|nd|rd|th)?[-_ ]*(?:quantile|percentile){_END}",
        r"^\s*(?P<number>0?[.,]\d+|\d\d?(?:[.,]\d+)?(?=\s*%))\s*%?\s*$",
        rf"{_START}median{_END}",
    )
]
#: Q1 to Q4 and P1 to P9 are quarters and periods more often than percentiles.
_PERIOD = re.compile(r"q[1-4]|p[2-46-9]", re.IGNORECASE)


class Quantile(NamedTuple):
    level: float
    #: The rest of the name, which says whose quantile it is. It may be empty.
    forecast: str


def read_quantiles(names: Sequence[str]) -> list[Quantile | None]:
    """Lower 95 and Upper 95 bound an interval, but Lower 5 and Upper 95 are those percentiles."""
    pairs = [(read_quantile(name), read_quantile(name, is_central=False)) for name in names]
    bounds = {(q.forecast, q.level > 0.5, w.level) for q, w in pairs if q and w}

    def is_percentile(central: Quantile, written: Quantile) -> bool:
        other_side = central.forecast, central.level < 0.5
        return (*other_side, round(1 - written.level, 12)) in bounds and (
            (*other_side, written.level) not in bounds
        )

    return [w if q and w and is_percentile(q, w) else q for q, w in pairs]


def read_quantile(name: str, *, is_central: bool = True) -> Quantile | None:
    """None if the name has no quantile in it."""
    found = next(filter(None, (pattern.search(name) for pattern in _PATTERNS)), None)
    if found is None or _PERIOD.fullmatch(found[0]):
        return None
    parts = found.groupdict()
    level = float(parts.get("number", "50").replace(",", "."))
    if level >= 1 or "%" in found[0]:
        level /= 100
    if not 0 < level < 1:
        return None
    if is_central and (side := parts.get("side")):
        level = (1 - level if side.lower().startswith("lo") else 1 + level) / 2
    rest = f"{name[: found.start()]} {name[found.end() :]}".strip(" -_.:()[]")
    return Quantile(round(level, 12), rest)
