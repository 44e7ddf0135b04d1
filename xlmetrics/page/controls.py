"""A control for each setting, made from its declaration."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from xlmetrics.core.errors import MetricError
from xlmetrics.core.measure_list import choose
from xlmetrics.core.measures import MEASURES
from xlmetrics.load.frame import names_in
from xlmetrics.load.periods import period_name
from xlmetrics.page.column_roles import ROLES
from xlmetrics.page.job import Json
from xlmetrics.page.session import Session
from xlmetrics.page.wording import for_page, sentence
from xlmetrics.settings import DECLARED, Setting, Takes
from xlmetrics.settings.typed import as_line
from xlmetrics.text.wording import shortened

#: A longer list is no quicker than typing.
_MOST_OPTIONS = 100
#: A proposed list of rows can have thousands of items.
_LONGEST_LINE = 200


def controls(session: Session) -> list[Json]:
    return [_control(session, setting) for setting in DECLARED.values()]


def _control(session: Session, setting: Setting) -> Json:
    own, given, used = (
        getattr(each, setting.name)
        for each in (session.job.settings, session.given, session.settings)
    )
    why = session.proposal.evidence.get(setting.name, "") if session.proposal else ""
    if own is None and given is not None:
        why = "From the earlier report."
    return {
        "name": setting.name,
        "title": setting.title,
        "help": for_page(sentence(setting.help)),
        "common": setting.common,
        "line": as_line(own),
        "proposed": shortened(as_line(used or None), _LONGEST_LINE),
        "hint": _hint(session, setting),
        "why": for_page(why) if used else "",
        "choices": _choices(session, setting),
        "options": _options(session, setting),
    }


def _hint(session: Session, setting: Setting) -> str:
    if setting.name == "measures":
        return ",".join(_measures_shown(session))
    if setting.name == "focus":
        return "The best model"
    if setting.takes is Takes.COLUMN and session.document:
        return "None"
    return "Any period" * (setting.takes is Takes.PERIOD)


def _choices(session: Session, setting: Setting) -> Sequence[str] | None:
    """All the values that it can have; None if it may be typed."""
    if setting.takes is Takes.SHEET and not setting.many and (sources := session.sources):
        source = sources.actuals if setting.name == "sheet" else sources.forecasts
        return (source or sources.actuals).sheet_names
    return setting.choices or None


def _options(session: Session, setting: Setting) -> list[Json]:
    """What can be ticked instead of typed. Each has the change that a click on it makes."""
    is_measures = setting.name == "measures"
    chosen = _measures_shown(session) if is_measures else names_in(session.settings, setting.name)

    def option(name: str) -> Json:
        others = [each for each in chosen if each != name] if setting.many or is_measures else []
        wanted = (*others, name) if name not in chosen else tuple(others)
        line = as_line(wanted or None) if setting.many else ",".join(wanted)
        change = {"kind": "setting", "name": setting.name, "line": line}
        note = MEASURES[name].title if is_measures else ""
        return {"text": name, "note": note, "chosen": name in chosen, "change": change}

    return list(map(option, islice(_offered(session, setting), _MOST_OPTIONS)))


def _offered(session: Session, setting: Setting) -> Iterator[str]:
    """A column's role is not offered here, since it has its own menu above the cells."""
    loaded = session.loaded
    if setting.name == "measures":
        for name in MEASURES:
            with suppress(MetricError):
                choose(name, weights=bool(session.settings.weight))
                yield name
    elif setting.name == "focus" and loaded:
        yield from dict.fromkeys(m.name for part in loaded.quantities for m in part.data.models)
    elif setting.takes is Takes.COLUMN and setting.name not in ROLES:
        tables = (t for s in session.sheets if setting.name not in s.lacks for t in s.tables)
        headers = (column.header for table in tables for column in table.columns if column.header)
        yield from dict.fromkeys([*names_in(session.settings, setting.name), *headers])
    elif setting.takes is Takes.SHEET and setting.many and session.sources:
        yield from session.sources.actuals.sheet_names
    elif setting.takes is Takes.PERIOD and loaded and (time := loaded.parts[0].data.time):
        periods = loaded.parts[0].periods
        if periods.max() < _MOST_OPTIONS:
            numbers, rows = np.unique(periods, return_index=True)
            yield from (period_name(time, row) for row in rows[numbers >= 0].tolist())


def _measures_shown(session: Session) -> list[str]:
    shown: list[str] = []
    with suppress(MetricError):
        shown = [each.name for each in choose(session.settings.measures or "")]
    if not shown and session.document:
        tables = (t for each in session.document.summary().sections for t in each.tables)
        named = ([each.measure for each in table.figures if each.measure] for table in tables)
        shown = next(filter(None, named), [])
    return shown
