"""All that a report needs of its sheets, so that a large file's memory is free before it begins."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from xlmetrics.core.forecasts import Forecasts
from xlmetrics.core.keys import Key
from xlmetrics.core.review.repeats import Cases
from xlmetrics.report import Finding
from xlmetrics.settings import Settings
from xlmetrics.settings.stored import Record


class LeftOutRows(NamedTuple):
    """Some rows or cells that are not scored, for one reason."""

    #: The file and the sheet.
    source: str
    #: The column that they are left out of, or "" if they are left out of all.
    column: str
    why: str
    #: The sheet's numbers for the rows; for its columns, if the series run `across`.
    rows: Sequence[int]
    across: bool = False


@dataclass(frozen=True, eq=False)
class Extract:
    """One quantity, such as revenue: its actual values, its models, and what labels its rows.

    Every key has a label for each row of `data`. Keys with one name are one column.
    """

    #: It has no bad value, and each model has a pair. Its keys are just those that tell series
    #: apart, outermost first: never the lag or the time.
    data: Forecasts
    #: Whether rows with no time could be one series in order.
    may_be_series: bool
    name: str = ""
    #: What gets figures of its own: series keys, the time or attributes. There may be none.
    groups: tuple[Key, ...] = ()
    #: Coarser labels, such as a product's family, which the table of levels also sums by.
    attributes: tuple[Key, ...] = ()
    #: Each row's lag or snapshot, where a series has several forecasts for one period.
    lag: Key | None = None
    #: The code of the lag that the user chose.
    chosen_lag: int | None = None
    #: Whether a lag counts from a period that was still open, and whose actual value was unknown.
    lag_from_open_period: bool = False
    #: Whether the actual values are really errors, and the one model is all zeros.
    errors_only: bool = False
    #: Where a row of `data` is on the sheet, as in "row 9", "column D" or "cell D9".
    where: Callable[[int], str] = "row {}".format
    #: What bears so much on the figures that it belongs beside them.
    findings: Sequence[Finding] = ()
    #: Text that goes beside a series' code, such as a product's description.
    descriptions: tuple[Key, ...] = ()
    #: What names each row, where there is no time.
    row_name: Key | None = None
    #: Where cross-validation scores a case more than once.
    cases: Cases | None = None
    #: Where a subject has several rows: each row's subject.
    subjects: Key | None = None
    left_out: Sequence[LeftOutRows] = ()
    #: Such as month, if rows were added up by period.
    summed_by: str = ""
    weight_name: str = ""
    #: Whether the values are directions. Each prediction is then within 180 of its actual value.
    angles: bool = False
    #: Whether the sheet shows the values as times, and so holds them as days.
    is_duration: bool = False
    #: For sentences and axes, if it is known. Durations have then been converted to it.
    unit: str = ""

    @property
    def has_values(self) -> bool:
        """Whether the values have a size, as errors alone and directions have not."""
        return not (self.errors_only or self.angles)


@dataclass(frozen=True, eq=False)
class Reading:
    #: The file and the sheet, or both.
    source: str
    #: One for each column of actual values. Their models are never rivals.
    quantities: Sequence[Extract]
    #: Its complete settings have the measures and the focus.
    record: Record = Record(Settings(), Settings())  # noqa: RUF009
    #: How the sheets were read, for the reader and for `--json`.
    notes: Sequence[Finding] = ()
    json: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def left_out(self) -> list[LeftOutRows]:
        """Quantities that share a table share its totals."""
        found = (each for quantity in self.quantities for each in quantity.left_out)
        return list({(*each[:3], each.rows[0]): each for each in found}.values())
