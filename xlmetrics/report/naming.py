"""The names of models, groups, periods and rows, as the reader knows them."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from xlmetrics.core.keys import Key, count_groups
from xlmetrics.core.precise import Indexes
from xlmetrics.load.calendars import named_unit, unit_of
from xlmetrics.report.group_figures import GroupFigures
from xlmetrics.report.study import Study
from xlmetrics.sheet.display import date_label, label, period_label
from xlmetrics.sheet.header_words import time_unit
from xlmetrics.text.units import UNIT
from xlmetrics.text.wording import shortened

#: A number as long as a year or a code speaks for itself.
_YEAR_DIGITS = 4
_NO_NAME = re.compile(r"(?i)(predict|forecast|estimat|simulat|fit|expect)[a-z]*( values?)?")


def model_name(study: Study, model: int | None = None) -> str:
    """Short enough for a sentence. That of the focus, unless another is asked for."""
    return shortened(study.names[study.focus if model is None else model])


def actual_name(study: Study) -> str:
    return shortened(study.found.name) or "Actual"


def with_unit(study: Study, title: str) -> str:
    """For an axis. A header's own unit stays, unless it is that of a time, such as (h) for 1:30."""
    title = without_unit(study, title) if study.found.is_duration else title
    return f"{title} ({study.found.unit})" if study.found.unit and not UNIT.search(title) else title


def without_unit(study: Study, name: str) -> str:
    """One that differs from that of the actual values stays."""
    written = UNIT.search(name)
    is_known = written and (written[1] == study.found.unit or study.found.is_duration)
    return (is_known and UNIT.sub("", name)) or name


def shared_name(study: Study, *both: str) -> str:
    """The last words of both names, as in Observed wind speed and Forecast wind speed."""
    names = (without_unit(study, name) for name in both)
    from_the_end = zip(*(reversed(name.split()[1:]) for name in names), strict=False)
    shared = [word for word, _ in takewhile(lambda words: words[0] == words[1], from_the_end)]
    return " ".join(reversed(shared))


def difference_name(study: Study, first: str, second: str, most: int = 48) -> str:
    """Such as Qobs - Qsim. Names with more letters than `most` first lose what they share."""
    names = [without_unit(study, name) for name in (first, second)]
    if max(map(len, names)) > most:
        names = [name.removesuffix(shared_name(study, first, second)).strip() for name in names]
    return " - ".join(shortened(name, most) for name in names)


def by_weight(study: Study) -> str:
    if study.data.weights is None:
        return ""
    name = shortened(study.found.weight_name, 24)
    return f", weighted by {name}" if name else ", weighted"


def subject(study: Study, *, first: bool = False) -> str:
    """The focus as a sentence names it: "Predicted misses by 3" would not be English."""
    name = without_unit(study, model_name(study))
    if study.found.data.models[1:] or not (study.found.errors_only or _NO_NAME.fullmatch(name)):
        return name
    noun = "forecast" if "forecast" in name.lower() else "prediction"
    return f"{'The' if first else 'the'} {noun}"


def key_labels(key: Key, rows: Indexes, *, months: bool = True) -> list[str]:
    """What these rows have in a key. With `months`, firsts of the month read as Mar 2024."""
    codes, which = np.unique(key.codes[rows], return_inverse=True)
    cells = key.labels[codes].tolist()
    texts = [date_label(c) if key.dated else label(c) for c in cells]
    if months and (unit := _unit_of_firsts(key)):
        texts = [period_label(text, unit) for text in texts]
    return [texts[each] for each in which.tolist()]


def _unit_of_firsts(key: Key) -> str | None:
    """If every date is a month's first day. Only a header tells quarters from missing months."""
    days = [day for day in key.labels if isinstance(day, float)] if key.dated else []
    if not days or not all(date_label(day).endswith("-01") for day in days):
        return None
    unit = unit_of(np.unique(days), key.name)
    return unit if unit == named_unit(key.name) else "month"


def joined_labels(keys: Sequence[Key], rows: Indexes) -> list[str]:
    """Each row's group or period, such as North / Tea."""
    columns = [key_labels(key, rows) for key in keys]
    return list(map(" / ".join, zip(*columns, strict=True)))


def spoken_names(keys: Sequence[Key], rows: Indexes) -> list[str]:
    """As a sentence names groups: a bare number goes with its column, as in fold 5."""
    spell_a_date = _spell_a_date(keys)

    def spoken(parts: Sequence[str]) -> str:
        if spell_a_date and all(map(str.isdigit, parts)):
            return "-".join(text.zfill(2) for text in parts)
        return " / ".join(
            f"{key.name} {text}" if text.isdigit() and len(text) < _YEAR_DIGITS else text
            for key, text in zip(keys, parts, strict=True)
        )

    columns = [key_labels(key, rows) for key in keys]
    return [shortened(spoken(parts)) for parts in zip(*columns, strict=True)]


def _spell_a_date(keys: Sequence[Key]) -> bool:
    return [time_unit(key.name) for key in keys] == list(map(time_unit, ("year", "month", "day")))


def period_name(study: Study, row: int) -> str:
    """Such as Mar 2024, or Week 12."""
    if not (time := study.data.time):
        return "All rows"
    return spoken_names(time, np.array([row]))[0]


def described(study: Study, keys: Sequence[Key]) -> list[Key]:
    """The keys, and then the descriptions that go with them."""
    if not study.found.descriptions:
        return list(keys)
    firsts = study.series.grouping.firsts
    own = [key.take(firsts) for key in keys if key in study.data.keys]
    found = [*keys]
    for text in (each.take(study.series.rows) for each in study.found.descriptions):
        if own and count_groups([*own, text.take(firsts)]) == count_groups(own):
            found.append(text)
    return found


def item_names(study: Study, keys: Sequence[Key], rows: Indexes) -> list[str]:
    """Such as North / A-102 Green tea."""
    if not keys:
        return ["All"] * len(rows)
    texts = [key_labels(key, rows) for key in described(study, keys)[len(keys) :]]
    parts = zip(joined_labels(keys, rows), *texts, strict=True)
    return [" ".join(filter(None, each)) or "(blank)" for each in parts]


def group_names(figures: GroupFigures, groups: Indexes) -> list[str]:
    return joined_labels(figures.data.keys, figures.grouping.firsts[groups])


def lag_names(study: Study, rows: Indexes) -> list[str]:
    """For rows of all that was found, such as Lag 3."""
    assert study.lag is not None
    title = shortened(study.lag.name, 24)
    labels = key_labels(study.lag, rows)
    return [each if title.lower() in each.lower() else f"{title} {each}" for each in labels]


def main_lag_name(study: Study) -> str:
    """The lag that the report is about."""
    return shortened(lag_names(study, study.series.rows[[study.scored.argmax()]])[0])


def key_names(keys: Sequence[Key]) -> str:
    """What the groups are, such as Region / Product."""
    return shortened(" / ".join(key.name for key in keys))


def naming_keys(study: Study, rows: Indexes) -> list[Key]:
    """The columns that say which rows these are, with just those rows."""
    keys = [key.take(rows) for key in (*study.group_keys, *study.data.keys)]
    named = *study.found.data.time[:3], *filter(None, [study.found.row_name])
    keys += [key.take(study.series.rows[rows]) for key in named]
    return list({key.name: key for key in keys}.values())


def row_labels(study: Study, rows: Indexes) -> list[str]:
    """Each row's series and time, such as Tea, Mar 2024. It is empty if nothing names the row."""
    keys, each = naming_keys(study, rows), np.arange(len(rows))
    date = keys[-3:] if _spell_a_date(keys[-3:]) else []
    singles = (key for key in keys if key not in date)
    columns = [np.where(k.codes == k.blank, "", spoken_names([k], each)) for k in singles]
    if date:
        columns.append(np.array(spoken_names(date, each)))
    return [", ".join(column[at] for column in columns if column[at]) for at in each]


def places(study: Study, rows: Indexes) -> tuple[str, list[str]]:
    """Where these rows are on the sheet: a word such as "row" or "column", and which ones."""
    found = [study.found.where(row).partition(" ") for row in study.series.rows[rows].tolist()]
    return found[0][0], [place for _, _, place in found]
