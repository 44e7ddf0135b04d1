"""Reads a list of measures, such as "RMSE,MASE(12)", and refuses those that do not fit."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeAlias

from xlmetrics.core.errors import OptionError
from xlmetrics.core.measure import REQUIRED, Measure
from xlmetrics.core.measures import MEASURES
from xlmetrics.core.options import checked, from_text

DEFAULT_MEASURES = "RMSE,MAE,BIAS,WAPE,RSQUARED"
Names: TypeAlias = str | Iterable[str]

_ENTRY = re.compile(r"(?P<name>[^\s,;(]+|\()\s*(?:\((?P<option>[^()]*)\))?")
#: A second option is a word, because the comma of HITRATE(0,1) may be a decimal mark.
_WITH_SWITCH = re.compile(r"(.+?)\s*[,;]\s*(true|false)", re.IGNORECASE)
#: A reason has to fit a cell's 255 characters.
_MOST_LISTED = 150


def choose(
    names: Names, *, weights: bool = False, history: bool = False, resampled: bool = False
) -> list[Measure]:
    """The measures named, in any letter case, given what the table has to offer them."""

    def unfit(measure: Measure) -> str | None:
        if "lower" in measure.parameters:
            return "needs lower and upper bounds, and none are given here"
        if measure.needs_history and not history:
            return "needs a history, and none is given here"
        if weights and "weights" not in measure.parameters:
            return "takes no weights"
        if resampled and measure.no_interval:
            return f"{measure.no_interval}, so it cannot be resampled"
        return None

    listed = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    entries = [entry for name in listed if name for entry in _ENTRY.finditer(str(name))]
    if not entries:
        raise _with_choices("No measure is named", unfit)
    chosen = {}
    for entry in entries:
        measure = MEASURES.get(entry["name"].upper())
        if measure is None:
            raise _with_choices(f'"{entry["name"][:40]}" is not a measure', unfit)
        if why := unfit(measure):
            raise _with_choices(f"{measure.name} {why}", unfit)
        measure = _with_option(measure, (entry["option"] or "").strip(" \"'"))
        chosen[measure.name] = measure
    return list(chosen.values())


def choose_one(name: str, *, weights: bool = False, resampled: bool = False) -> Measure:
    """The one measure named."""
    first, *others = choose(name, weights=weights, resampled=resampled)
    if others:
        raise OptionError(f"Name one measure, such as {first.name}, not {len(others) + 1}.")
    return first


def _with_option(measure: Measure, text: str) -> Measure:
    """The measure with its option set to what stood in brackets after its name."""
    option = next(iter(measure.options), None)
    if not text:
        if option and measure.options[option] is REQUIRED:
            raise OptionError(f"{measure.name} needs its {option} in brackets after its name.")
        return measure
    if option is None:
        raise OptionError(f"{measure.name} takes no option, so leave out the brackets.")
    both = _WITH_SWITCH.fullmatch(text) if len(measure.options) > 1 else None
    typed = zip(measure.options, both.groups() if both else [text], strict=False)
    given = {name: checked(name, from_text(each)) for name, each in typed}
    shown = ",".join(v if isinstance(v, str) else str(v).upper() for v in given.values())
    return replace(measure.with_options(**given), name=f"{measure.name}({shown})")


def _with_choices(cause: str, unfit: Callable[[Measure], str | None]) -> OptionError:
    allowed = ", ".join(name for name, measure in MEASURES.items() if not unfit(measure))
    if len(allowed) > _MOST_LISTED:
        allowed = f"{allowed[:_MOST_LISTED].rpartition(', ')[0]} and more"
    return OptionError(f"{cause}; choose from {allowed}.")
