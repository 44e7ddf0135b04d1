"""Everything that decides a report. Each setting is declared once, here.

The flags, the Settings sheet and the page's controls are all made from `DECLARED`.
"""

from dataclasses import dataclass, field, fields
from enum import StrEnum, auto
from typing import Any

#: What a user types to say that there is no such column, and that none is to be proposed.
NONE = "none"
#: Before a range or rows, it says that they are on the sheet that has the predictions.
FORECAST_PREFIX = "forecast!"


class Takes(StrEnum):
    """What kind of thing a setting names."""

    SHEET = auto()
    COLUMN = auto()
    ROWS = auto()
    RANGE = auto()
    PERIOD = auto()
    CHOICE = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Setting:
    """One setting's declaration."""

    #: The field of `Settings`.
    name: str
    #: Its option on the command line, and its key in a Settings sheet. It never changes.
    flag: str
    title: str
    takes: Takes
    help: str
    choices: tuple[str, ...] = ()
    #: Whether it is a list.
    many: bool = False
    #: Whether the proposer adds to the user's list. `NONE` among the items then stops that.
    additive: bool = False
    #: Whether most users need it, so that it is shown first.
    common: bool = False
    #: Whether a value that was proposed holds for next month's data too.
    lasts: bool = False
    #: Whether it points at rows of one particular sheet, and so never holds for other data.
    by_place: bool = False


def _setting(title: str, takes: Takes, what: str, **more: Any) -> Any:
    return field(default=None, metadata={"title": title, "takes": takes, "help": what, **more})


@dataclass(frozen=True)
class Settings:
    """Values are text, as a user types them. None is open, and "" or () says that there is none.

    The proposer fills the open ones. The loader takes any that is still open for none.
    """

    sheet: str | None = _setting("Sheet", Takes.SHEET, "the sheet that has the data", common=True)
    actual: tuple[str, ...] | None = _setting(
        "Actual",
        Takes.COLUMN,
        "the actual values: a header, a letter, a range such as B5:B40, or a column for each "
        "period such as C:N. For several quantities, give one for each prediction, in its order",
        many=True,
        common=True,
        lasts=True,
    )
    predicted: tuple[str, ...] | None = _setting(
        "Predicted",
        Takes.COLUMN,
        "each model's predictions, named as the actual values are",
        many=True,
        common=True,
        lasts=True,
    )
    time: tuple[str, ...] | None = _setting(
        "Time",
        Takes.COLUMN,
        "the dates or periods, the longest unit first; or none",
        many=True,
        common=True,
        lasts=True,
    )
    by: tuple[str, ...] | None = _setting(
        "Groups",
        Takes.COLUMN,
        "the groups that get figures of their own; or none",
        many=True,
        common=True,
    )
    weight: str | None = _setting(
        "Weight", Takes.COLUMN, "each row's weight, such as a price", common=True, lasts=True
    )
    start: str | None = _setting(
        "From", Takes.PERIOD, "the first period to score", flag="--from", common=True
    )
    through: str | None = _setting(
        "Through", Takes.PERIOD, "the last period to score", common=True, by_place=True
    )
    measures: str | None = _setting(
        "Measures", Takes.TEXT, "the measures to show, as in RMSE,NSE,KGE", common=True
    )
    focus: str | None = _setting(
        "Focus", Takes.TEXT, "the model to describe and draw; by default the best", common=True
    )
    kind: str | None = _setting(
        "Kind of report",
        Takes.CHOICE,
        "what the report is for, which decides its measures and its charts",
        choices=("general", "planning", "hydrology", "agreement", "validation"),
        common=True,
        lasts=True,
    )
    target: str | None = _setting(
        "Target", Takes.TEXT, "the accuracy that a planning report compares with, such as 0.75"
    )
    angles: str | None = _setting(
        "Angles",
        Takes.CHOICE,
        "whether the values are degrees on a circle, so that 350 misses 10 by 20",
        choices=("yes", "no"),
        lasts=True,
    )

    rows: str | None = _setting(
        "Rows",
        Takes.ROWS,
        "the rows to score, such as 14:49 or 2:5,8:9. All of them are scored, even a total",
        by_place=True,
    )
    skip: tuple[str, ...] | None = _setting(
        "Leave out",
        Takes.ROWS,
        "rows or cells to leave out, such as 9, 20:22 or C2:C4; or none",
        many=True,
        additive=True,
        by_place=True,
    )
    keep: tuple[str, ...] | None = _setting(
        "Keep",
        Takes.ROWS,
        "rows or cells to score although they look like totals or placeholders",
        many=True,
        by_place=True,
    )
    hidden: str | None = _setting(
        "Hidden rows",
        Takes.CHOICE,
        "score or skip the rows that are hidden or filtered out",
        choices=("score", "skip"),
    )
    na: tuple[str, ...] | None = _setting(
        "Missing values",
        Takes.TEXT,
        "a code for a missing value, such as -999; or none",
        many=True,
        additive=True,
    )

    series: tuple[str, ...] | None = _setting(
        "Series", Takes.COLUMN, "the labels that tell one series from another; or none", many=True
    )
    sum_by: tuple[str, ...] | None = _setting(
        "Sum by",
        Takes.COLUMN,
        "further labels, such as a product's family, for the table of levels; or none",
        many=True,
    )
    fill_down: tuple[str, ...] | None = _setting(
        "Fill down", Takes.COLUMN, "labels that hold until the next one; or none", many=True
    )
    headings: str | None = _setting(
        "Headings",
        Takes.COLUMN,
        "a column in which each row that is left out names the Group beneath it, as in a compact "
        "pivot table; or none",
    )
    model_column: str | None = _setting(
        "Model column", Takes.COLUMN, "the column that names each row's model; or none", lasts=True
    )
    actual_label: str | None = _setting(
        "Actual label",
        Takes.TEXT,
        "the label in the model column that marks the rows of actual values",
        lasts=True,
    )
    lag_column: str | None = _setting(
        "Lag column",
        Takes.COLUMN,
        "the lag, cutoff or snapshot, where a period has several forecasts; or none",
        lasts=True,
    )
    actual_holds: str | None = _setting(
        "Actual column holds",
        Takes.CHOICE,
        "values, or errors (actual less predicted) as in a regression's residuals",
        choices=("values", "errors"),
        lasts=True,
    )
    negate: str | None = _setting(
        "Reverse signs",
        Takes.CHOICE,
        "the side whose signs are reversed before scoring, as where sales are stored as credits",
        choices=("actual", "predicted", NONE),
        lasts=True,
    )
    table: tuple[str, ...] | None = _setting(
        "Table",
        Takes.RANGE,
        "a table's cells beneath its headers, such as A2:D40",
        many=True,
        by_place=True,
    )
    direction: str | None = _setting(
        "Direction",
        Takes.CHOICE,
        "whether the series run down the columns or across the rows",
        choices=("down", "across"),
    )

    forecast_sheet: str | None = _setting(
        "Forecast sheet", Takes.SHEET, "the other sheet, which has the predictions"
    )
    more_forecasts: tuple[str, ...] | None = _setting(
        "More forecast sheets",
        Takes.SHEET,
        "a further sheet of predictions: another snapshot, or a rival model",
        many=True,
    )
    on: tuple[str, ...] | None = _setting(
        "Match on",
        Takes.COLUMN,
        "a key that two tables share, or a pair such as Product=Item; none pairs rows in order",
        many=True,
        lasts=True,
    )
    missing: str | None = _setting(
        "Missing rows",
        Takes.CHOICE,
        "a row that the other table lacks is a gap, or counts against a zero",
        choices=("gap", "zero"),
    )
    period: str | None = _setting(
        "Add up by",
        Takes.CHOICE,
        "each row goes to the period that holds its date, and rows that then share their keys "
        "are added up",
        choices=("day", "week", "month", "quarter", "year", "all", NONE),
        lasts=True,
    )
    partial: str | None = _setting(
        "Partial periods",
        Takes.CHOICE,
        "skip or score a first or last period that the rows cover only in part",
        choices=("skip", "score"),
    )
    year_starts: str | None = _setting(
        "Year starts",
        Takes.TEXT,
        "the first month of a fiscal year, such as 7 or Jul. It is named for the year of its end",
        lasts=True,
    )
    week_starts: str | None = _setting(
        "Week starts",
        Takes.CHOICE,
        "the first day of a week, for adding up by week; by default Monday",
        choices=("mon", "tue", "wed", "thu", "fri", "sat", "sun"),
    )
    lag: str | None = _setting(
        "Lag", Takes.TEXT, "the lag to report on; by default the shortest that most models have"
    )
    lookup: tuple[str, ...] | None = _setting(
        "Lookup sheets",
        Takes.SHEET,
        "a sheet with an item list, prices or a calendar, whose columns then label the rows",
        many=True,
    )
    lookup_on: tuple[str, ...] | None = _setting(
        "Look up by",
        Takes.COLUMN,
        "a key that a lookup shares with the data, or a pair such as Product=Item",
        many=True,
    )

    decimal: str | None = _setting(
        "Decimal mark",
        Takes.CHOICE,
        "the decimal mark of numbers written as text",
        choices=(".", ","),
    )
    encoding: str | None = _setting(
        "Encoding", Takes.TEXT, "a csv file's encoding, such as cp1250, if it is not Unicode"
    )


#: By name, in the order in which they are shown.
DECLARED = {
    each.name: Setting(each.name, **{"flag": f"--{each.name.replace('_', '-')}", **each.metadata})
    for each in fields(Settings)
}
