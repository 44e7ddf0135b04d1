"""Reads a column of labels such as 2024-01, Jan-24, Q1 2024 or 31 Jan 2024 as points in time."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date

from xlmetrics.text.dates import (
    AND_TIME,
    DAY_AND_MONTH,
    day_number,
    days,
    serial,
    serials_of,
    time_of_day,
)
from xlmetrics.text.fiscal import says_fiscal
from xlmetrics.text.months import month_number

_YEAR = r"(?P<year>(19|2[01])\d\d)"
#: Where the rest of the label leaves no doubt that two digits are a year.
_ANY_YEAR = r"['\u2019]?(?P<year>(19|2[01])?\d\d)"
_GAP = r"(?:[-/.,_ ]{0,2}| de )"
_NAME = r"(?P<name>[^\W\d_]{3,}\.?)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_MONTH = r"(?P<month>\d\d?)"
_QUARTER = r"(?:Q|Qtr ?)(?P<quarter>[1-4])"
_WEEK = r"(?:[CK]?W|Wk|Week) ?(?P<week>\d\d?)"

_NUMBERED_MONTHS = (rf"{_YEAR}(?:[-/. ]|[- ]?M){_MONTH}", rf"M?{_MONTH}[-/. ]{_YEAR}")
_PLAIN_FORMS = (
    rf"{_NAME}{_GAP}{_YEAR}",
    rf"{_NAME} ?['\u2019](?P<year>\d\d)",
    rf"{_YEAR}{_GAP}{_NAME}",
    rf"{_YEAR}{_GAP}{_QUARTER}",
    rf"{_QUARTER}{_GAP}{_ANY_YEAR}",
    rf"(?P<quarter>[1-4])Q{_GAP}{_ANY_YEAR}",
    rf"{_YEAR}{_GAP}{_WEEK}",
    rf"{_WEEK}[-/., ]+{_YEAR}",
    rf"{_DAY}{_GAP}{_NAME}{_GAP}{_ANY_YEAR}{AND_TIME}",
    rf"{_NAME}{_GAP}{_DAY}[-/., ]+{_ANY_YEAR}{AND_TIME}",
    rf"{_YEAR}{_GAP}{_NAME}{_GAP}{_DAY}{AND_TIME}",
    rf"{_YEAR}\.{_MONTH}\.{_DAY}{AND_TIME}",
)
#: Jan-24 or 24-Jan, in which the number may be a year or a day.
_NAME_AND_NUMBER = (rf"{_NAME}{_GAP}(?P<year>\d\d?)", rf"(?P<year>\d\d?){_GAP}{_NAME}")
_SHORT_DATE = (r"(?P<start>(?P<first>\d\d?)([-/.])(?P<month>\d\d?)\3)(?P<year>\d\d)(?P<time> .*)?",)
_BEFORE_1900 = (r"1[0-8]\d\d-\d\d-\d\d",)
_ZONED = (
    r"(?P<local>.*\d:\d\d(\.\d+)?) ?"
    r"(Z|UTC|(?P<sign>[-+])(?P<hours>[01]\d)(:?(?P<minutes>[0-5]\d))?)",
)
_SAYS_WEEK = re.compile(
    r"(?i)week(?!s|ly|day)|woche|semaine|semana|(?<![a-z])([ck]w|wk|y+w+)(?![a-z])"
)
_YEAR_AND_WEEK = re.compile(rf"{_YEAR}(?:[-/. ]|(?=\d\d))(?P<week>\d\d?)")
_WEEK_AND_YEAR = re.compile(rf"(?P<week>\d\d?)[-/. ]{_YEAR}")

#: The labels that a reader takes for periods, with their serial numbers.
_Starts = dict[str, float | None]
_Matches = Sequence[re.Match[str]]


def read_periods(texts: Sequence[str]) -> list[float | None]:
    """The serial number, in the 1900 system, of the start of each of one column's labels.

    It is None for a label that is no period, or that the column leaves open to two readings.
    A week starts on its ISO Monday, and a time with an offset is given in UTC.
    """
    labels = [" ".join(text.split()) for text in texts]
    starts: _Starts = dict(serials_of(labels))
    rest = {label for label in labels if label not in starts and any(map(str.isdigit, label))}
    for forms, read in _READERS:
        if matches := list(_matches(forms, rest)):
            starts |= read(matches)
            rest -= {found.string for found in matches}
    return [starts.get(label) for label in labels]


def may_have_periods(texts: Sequence[str]) -> bool:
    """Whether `read_periods` could read any of these, in some column."""
    labels = [" ".join(text.split()) for text in texts]
    return bool(serials_of(labels)) or any(any(_matches(forms, labels)) for forms, _ in _READERS)


def _matches(forms: Sequence[str], labels: Collection[str]) -> Iterator[re.Match[str]]:
    """The labels that have one of the forms, and in which any name is a month's."""
    for form in forms:
        pattern = re.compile(form, re.IGNORECASE)
        for found in filter(None, map(pattern.fullmatch, labels)):
            if "name" not in pattern.groupindex or month_number(found["name"]):
                yield found


def _starts(matches: _Matches) -> _Starts:
    full_year = _century_rule(matches)
    return {found.string: _start(found, full_year(found["year"])) for found in matches}


def _start(found: re.Match[str], year: int) -> float | None:
    parts = found.groupdict()
    if "week" in parts:
        try:
            monday = date.fromisocalendar(year, int(parts["week"]), 1)
        except ValueError:
            return None
        return day_number(monday.year, monday.month, monday.day)
    number = day_number(year, _month(found), int(parts.get("day", 1)))
    return number + time_of_day(found) if number and parts.get("hour") else number


def _month(found: re.Match[str]) -> int:
    parts = found.groupdict()
    if "quarter" in parts:
        return 3 * int(parts["quarter"]) - 2
    return month_number(parts.get("name", "")) or int(parts["month"])


def _century_rule(matches: _Matches) -> Callable[[str], int]:
    """Two digits are a year from 1950 to 2049, but a run of years such as 49, 50 is not cut."""
    short = {int(found["year"]) for found in matches if len(found["year"]) <= 2}
    cuts = (year for year in range(100) if not {year - 1, year} <= short)
    cut = min(cuts, key=lambda year: abs(year - 50))
    return lambda year: int(year) + (0 if len(year) > 2 else 2000 if int(year) < cut else 1900)


def _numbered_months(matches: _Matches) -> _Starts:
    """2024-01, unless the column has 2024-13, or both 2024.1 and 2024.01: those are no months."""
    starts = _starts(matches)
    return starts if None not in starts.values() and not _are_decimals(matches) else {}


def _are_decimals(matches: _Matches) -> bool:
    """Whether one month is written in two ways after a point, as 2024.1 and 2024.01 would be."""
    pointed = [found for found in matches if found.string.startswith(f"{found['year']}.")]
    return len({(found["year"], int(found["month"])) for found in pointed}) < len(pointed)


def _named_months(matches: _Matches) -> _Starts:
    """Jan-24, where the numbers are years. If they are days, the year is unknown."""
    return _starts(matches) if _are_years(matches) else {}


def _are_years(matches: _Matches) -> bool:
    """Whether the labels make a fuller run of months than they would of days."""
    if any(len(found["year"]) == 1 for found in matches):
        return False
    pairs = {(_month(found), int(found["year"])) for found in matches}
    as_days = [day_number(2000, month, number) for month, number in pairs]  # A leap year.
    if None in as_days:
        return True
    if len(numbers := {number for _, number in pairs}) == 1:
        return len(pairs) > 1 and numbers != {1}  # 01-Dec and 01-Jan are first days, and not 2001.
    of_months = _fullness([12 * number + month for month, number in pairs], stride=3)
    return of_months >= 0.5 and of_months > _fullness([int(day or 0) for day in as_days], stride=7)


def _fullness(points: Sequence[int], stride: int) -> float:
    """The share of a run that the points fill. It goes by quarters or weeks if they all do."""
    step = stride if len({point % stride for point in points}) == 1 else 1
    return len(points) / ((max(points) - min(points)) // step + 1)


def _short_dates(matches: _Matches) -> _Starts:
    """31/01/24, unless the dates would lie closer together with the year first."""
    full_year = _century_rule(matches)
    in_full = {
        found.string: f"{found['start']}{full_year(found['year'])}{found['time'] or ''}"
        for found in matches
    }
    full = list(in_full.values())
    numbers = {text: day for text, day in zip(full, read_periods(full), strict=True) if day}
    year_first = [
        day_number(2000 + int(found["first"]), int(found["month"]), int(found["year"]))
        if len(found["first"]) == len(found["month"]) == 2
        else None
        for found in matches
    ]
    if None not in year_first and _span(year_first) < _span(numbers.values()):
        return {}
    if len(numbers) < len(in_full) or any(map(_is_version, matches)):
        return {}
    return {label: numbers[text] for label, text in in_full.items()}


def month_counts(texts: Sequence[str]) -> list[int] | None:
    """For 1/1/2024, 2/1/2024 and 3/1/2024, whose order is the same whether months or days."""
    matches = [found for text in texts if (found := DAY_AND_MONTH.fullmatch(text))]
    if len(matches) == len(texts) and not any(found["hour"] for found in matches):
        for day, month in ("first", "other"), ("other", "first"):
            if all(int(found[day]) == 1 <= int(found[month]) <= 12 for found in matches):
                return [12 * int(found["year"]) + int(found[month]) - 1 for found in matches]
    return None


def _month_starts(matches: _Matches) -> _Starts:
    """Such dates are months if they run on into the next year, as January's days cannot."""
    texts = [found.string for found in matches]
    counts = month_counts(texts) or []
    if not any(count % 12 == 11 and count + 1 in counts for count in counts):
        return {}
    pairs = zip(texts, counts, strict=True)
    return {text: day_number(count // 12, count % 12 + 1, 1) for text, count in pairs}


def numbered_weeks(header: str, texts: Iterable[str]) -> list[str] | None:
    """Under a header such as Week, 202405 and 05.2024 are 2024-W05, and not May."""
    if not _SAYS_WEEK.search(header):
        return None
    weeks = []
    for text in texts:
        found = _YEAR_AND_WEEK.fullmatch(text) or _WEEK_AND_YEAR.fullmatch(text)
        if not found or not 0 < int(found["week"]) <= 53:
            return None
        weeks.append(f"{found['year']}-W{found['week']}")
    are_iso = not says_fiscal(header) and None not in read_periods(weeks)
    return weeks if are_iso else [f"FY{week}" for week in weeks]


def _is_version(found: re.Match[str]) -> bool:
    """Whether it is written as 1.2.10, where a date would be 01.02.10."""
    return "." in found["start"] and len(found["start"]) < len("31.01.")


def _span(numbers: Collection[float | None]) -> int:
    """The whole days from the first to the last."""
    whole = [int(number) for number in numbers if number is not None]
    return max(whole, default=0) - min(whole, default=0)


def _old_dates(matches: _Matches) -> _Starts:
    """Excel keeps them as text. They count back from its first day."""
    starts: _Starts = {}
    for found in matches:
        with suppress(ValueError):
            starts[found.string] = serial(date.fromisoformat(found.string))
    return starts


def _in_utc(matches: _Matches) -> _Starts:
    local = serials_of(found["local"] for found in matches)
    return {
        found.string: _less_offset(local[found["local"]], found)
        for found in matches
        if found["local"] in local
    }


def _less_offset(number: float, found: re.Match[str]) -> float:
    """Worked in seconds, so that one instant has one number whatever its offset."""
    offset = 3600 * int(found["hours"] or 0) + 60 * int(found["minutes"] or 0)
    day, fraction = divmod(number, 1)
    seconds = fraction * 86_400 + (offset if found["sign"] == "-" else -offset)
    more_days, seconds = divmod(round(seconds, 3), 86_400)
    return day + more_days + days(0, 0, seconds)


def period_in(name: str) -> float | None:
    """The one date or month in a name such as plan_2026-03.csv, plan 20260301 or Plan Mar 2026."""
    name = re.sub(r"\(\d{1,2}\)", "", name)  # A browser numbers a second download.
    spaced = re.sub(r"(?<!\d)(20\d\d)_?(\d\d)_?(\d\d)?(?!\d)", _with_dashes, name)
    words = re.findall(r"\d+|[^\W\d_]+", spaced)
    for length in (3, 2):
        runs = ("-".join(words[at : at + length]) for at in range(len(words) + 1 - length))
        if found := {read_periods([run])[0] for run in runs} - {None}:
            return found.pop() if len(found) == 1 else None
    return None


def _with_dashes(found: re.Match[str]) -> str:
    return "-".join(filter(None, found.groups()))


_READERS: Sequence[tuple[Sequence[str], Callable[[_Matches], _Starts]]] = (
    (_ZONED, _in_utc),
    (_BEFORE_1900, _old_dates),
    (_NUMBERED_MONTHS, _numbered_months),
    (_NAME_AND_NUMBER, _named_months),
    (_SHORT_DATE, _short_dates),
    ([DAY_AND_MONTH.pattern], _month_starts),
    (_PLAIN_FORMS, _starts),
)
