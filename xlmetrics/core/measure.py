"""A measure: its arithmetic, and what every host needs to know about it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from math import isfinite
from typing import Any

import numpy as np

from xlmetrics.core.arrays import accepted, paired
from xlmetrics.core.errors import DomainError, MetricError
from xlmetrics.core.figures import TOO_LARGE, Figures
from xlmetrics.core.history import History
from xlmetrics.core.options import OPTIONS
from xlmetrics.core.precise import Numbers, precisely
from xlmetrics.core.python_function import python_function
from xlmetrics.core.samples.base import Sample
from xlmetrics.core.samples.whole import NeedsChecking, Whole

REQUIRED = inspect.Parameter.empty


class _Omitted(Enum):
    OMITTED = "omitted"

    def __repr__(self) -> str:
        return "<omitted>"


#: The default of `predicted` where the first argument may hold the differences instead. It is not
#: None, so that predictions which failed to load can never make the actual values pass for errors.
OMITTED: Any = _Omitted.OMITTED
#: The family that comes first in the menus and the reference.
COMMON = "Common"

# The data that a measure may take, each argument with its default.
PLAIN = {"actual": REQUIRED, "predicted": REQUIRED}
WEIGHTED = PLAIN | {"weights": None}
OR_DIFFERENCES = WEIGHTED | {"predicted": OMITTED}
INTERVAL = {"actual": REQUIRED, "lower": REQUIRED, "upper": REQUIRED}


def is_usual(default: object) -> bool:
    """Whether the usual call gives the argument that has this default."""
    return default is REQUIRED or default is OMITTED


class Unit(Enum):
    """What a measure's value is counted in."""

    DATA = "the data's units"
    SQUARED = "the data's units, squared"
    FRACTION = "a fraction, to be shown as %"
    NONE = "no unit"


@dataclass(frozen=True, eq=False)
class Measure:
    """One declaration, from which the Python function and the worksheet function are made."""

    name: str
    #: Its first sentence is the measure's full name; the rest states the conventions.
    help: str
    family: str
    unit: Unit
    #: The value to be near; None where that depends on the use.
    best: float | None
    #: Each argument, with its default, `REQUIRED` or `OMITTED`.
    parameters: Mapping[str, Any]
    arithmetic: Callable[..., Numbers]
    #: The same arithmetic for Excel itself, in the words of `xlmetrics.twins.vocabulary`.
    #: Empty if Excel has a function of this name, which must not be hidden by one of ours.
    formula: str
    #: Whether the order of the rows matters.
    ordered: bool = False
    #: Why resampling would give it a false interval, as the words after its name; else empty.
    no_interval: str = ""

    @property
    def title(self) -> str:
        """The measure's full name."""
        return self.help.partition(". ")[0]

    @cached_property
    def options(self) -> Mapping[str, Any]:
        """The arguments that are not data, with the values that they have in a table."""
        return {name: value for name, value in self.parameters.items() if name in OPTIONS}

    @property
    def needs_history(self) -> bool:
        return "history" in self.parameters

    def with_options(self, **options: Any) -> "Measure":
        """The same measure, with other values for some of its options."""
        return replace(self, parameters={**self.parameters, **options})

    def of_arrays(self, given: dict[str, Any]) -> float:
        """The figure for a Python caller's arguments."""
        nan_policy = given.pop("nan_policy")
        options = {}
        for name in self.options:
            options[name] = given.pop(name)
        if "history" in given:
            (past,) = accepted({"history": given.pop("history")}, nan_policy, series=True)
            options["history"] = History.of(past)
        if given.get("predicted") is OMITTED:
            (given["actual"],) = paired({"actual": given["actual"]}, series=True)
            given["predicted"] = np.zeros(len(given["actual"]))
        if not (is_weighted := given.get("weights") is not None):
            given.pop("weights", None)
        if nan_policy == "raise":
            columns = paired(given, series=self.ordered)
            weights = columns.pop() if is_weighted else None
            try:
                return self.value(Whole.unchecked(tuple(columns), weights), options)
            except NeedsChecking:
                pass
        columns = accepted(given, nan_policy, series=self.ordered)
        weights = columns.pop() if is_weighted else None
        return self.value(Whole(tuple(columns), weights), options)

    def value(self, sample: Whole, options: Mapping[str, Any]) -> float:
        """The one figure of a whole sample, or a `MetricError`."""

        def compute(exact: bool) -> float:
            if exact:
                return float(self._apply(sample.fork(exact), options))
            value = float(self.arithmetic(sample, **options))  # Two calls fewer tell on short data.
            if not isfinite(value):
                sample.doubt(True)
            return value

        value = precisely(compute)
        if not isfinite(value):
            raise DomainError(TOO_LARGE)
        return value + 0.0  # No negative zero.

    def figures(self, sample: Sample, history: History | None = None) -> Figures:
        """A figure for each group or window of the sample."""
        return sample.precisely(lambda fork: self.figures_as(fork, history))

    def figures_as(self, sample: Sample, history: History | None = None) -> Figures:
        """`figures`, for a caller that has chosen between floats and decimals."""
        options = {**self.options, "history": history} if self.needs_history else self.options
        try:
            figures = Figures.of(self._apply(sample, options), sample.faults)
        except MetricError as error:  # A `Whole` raises its fault.
            return Figures.failed(error)
        if figures.causes:  # A fault beyond the sample's own is a value that is too large.
            sample.doubt(figures.faults == len(sample.faults))
        return figures

    def _apply(self, sample: Sample, options: Mapping[str, Any]) -> Numbers:
        if sample.exact:
            options = {k: sample.number(v) if type(v) is float else v for k, v in options.items()}
        return self.arithmetic(sample, **options)


#: Every measure by its upper-case name, filled in as `xlmetrics.core.measures` is imported.
DECLARED: dict[str, Measure] = {}


def measure(
    data: Mapping[str, Any],
    unit: Unit,
    *,
    formula: str,
    common: bool = False,
    best: float | None = 0,
    ordered: bool = False,
    no_interval: str = "",
) -> Callable[[Callable[..., Numbers]], Callable[..., float]]:
    """Declare a measure, and get its Python function.

    Its arguments are the `data`, and then those that the arithmetic takes after its sample.
    The arithmetic's name is the measure's, its module is the family unless it is `common`, and
    the first paragraph of its docstring is the help that Excel shows. `formula` makes its twin.
    """

    def declare(arithmetic: Callable[..., Numbers]) -> Callable[..., float]:
        _, *own = inspect.signature(arithmetic).parameters.values()
        declared = DECLARED[arithmetic.__name__.upper()] = Measure(
            name=arithmetic.__name__.upper(),
            help=" ".join((arithmetic.__doc__ or "").partition("\n\n")[0].split()),
            family=COMMON if common else arithmetic.__module__.rpartition(".")[2].capitalize(),
            unit=unit,
            best=best,
            parameters={**data, **{each.name: each.default for each in own}},
            arithmetic=arithmetic,
            formula=formula,
            ordered=ordered,
            no_interval="rests on the order of the rows" if ordered else no_interval,
        )
        parameters = {**declared.parameters, "nan_policy": "raise"}
        return python_function(arithmetic, parameters, declared.of_arrays)

    return declare
