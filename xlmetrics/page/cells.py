"""The cells that are in sight, with their roles. No others leave Python."""

from collections.abc import Sequence

import numpy as np

from xlmetrics.load.page import Page
from xlmetrics.page.column_roles import ROLES, Use, uses_on
from xlmetrics.page.job import Json
from xlmetrics.page.row_choices import LeftOut, left_out_on, scored_among, skipped_among
from xlmetrics.page.session import Session, Sheet
from xlmetrics.page.wording import sentence
from xlmetrics.settings import DECLARED
from xlmetrics.sheet.display import date_label, label
from xlmetrics.text.wording import counted, listed, shortened

#: A cell may hold 32,767 characters, and a tooltip cannot.
_LONGEST_TEXT = 300
#: As many as fit a cell of the grid.
_DIGITS = 7
#: The Left out table has any more.
_MOST_REASONS = 6


def outline(session: Session, sheet: Sheet) -> Json:
    """What does not change as the user scrolls."""
    page, names = sheet.page, sheet.sheet_names
    left_out = left_out_on(session, sheet)
    return {
        "name": page.name,
        "rows": page.bottom,
        "columns": max(page.columns, default=0),
        "turned": page.turned,
        "tabs": [
            {
                "text": label(name),
                "chosen": page.name.endswith(f", {label(name)}"),
                "change": {"kind": "setting", "name": sheet.setting, "line": name},
            }
            for name in (names if names[1:] else [])
        ],
        "left_out": [_reason(page, each) for each in left_out[:_MOST_REASONS]],
        "more_reasons": max(0, len(left_out) - _MOST_REASONS),
    }


def _reason(page: Page, left_out: LeftOut) -> Json:
    noun, rows = "column" if page.turned else "row", left_out.rows
    names = listed([page.row_name(row) for row in rows[:3].tolist()])
    which = counted(len(rows), noun) if len(rows) > 3 else f"{noun}{'s' * (len(rows) > 1)} {names}"
    where = which[0].upper() + which[1:] + f" of {left_out.column}" * bool(left_out.column)
    return {"where": where, "why": sentence(left_out.why), "row": int(rows[0])}


def window(session: Session, sheet: Sheet, top: int, left: int, height: int, width: int) -> Json:
    page, tables, uses = sheet.page, sheet.tables, uses_on(session, sheet)
    numbers = range(left, min(left + width, max(page.columns, default=0) + 1))
    rows = np.arange(top, min(top + height, page.bottom + 1))
    in_use = [use.table for use in uses if use.setting in ("actual", "predicted")] or tables
    left_out = [
        each._replace(rows=each.rows[slice(*each.rows.searchsorted([top, top + height]))])
        for each in left_out_on(session, sheet)
    ]
    own = {number: [use for use in uses if use.has(number)] for number in numbers}
    scored, skipped = scored_among(session, sheet, rows), skipped_among(session, sheet, rows)

    def row_at(at: int, row: int) -> Json:
        reasons = [each for each in left_out if row in each.rows]
        is_inside = any(table.area.top <= row <= table.area.bottom for table in in_use)
        is_data = sheet.has_values and is_inside and bool(scored[at] or reasons or skipped[at])
        why = (f"{each.column}: " * bool(each.column) + sentence(each.why) for each in reasons)
        return {
            "number": row,
            "name": page.row_name(row),
            "scored": bool(scored[at]) if is_data else None,
            "can_change": bool(scored[at] or skipped[at]),
            "why": " ".join(why),
            "is_header": any(row == t.area.top - 1 and t.columns[0].header for t in tables),
            "cells": [_cell(page, row, number, own[number], reasons) for number in numbers],
        }

    def column_at(number: int) -> Json:
        homes = [t for t in (*(use.table for use in own[number]), *tables) if number in t.by_number]
        return {
            "number": number,
            "letter": page.letter(number),
            "header": shortened(homes[0].by_number[number].header, _LONGEST_TEXT) if homes else "",
            "role": own[number][0].setting if own[number] else "",
            "can_change": bool(homes),
        }

    offered = [role for role in ROLES if role not in sheet.lacks]
    shown = dict.fromkeys([*offered, *(each[0].setting for each in own.values() if each)])
    return {
        "roles": [{"name": n, "title": DECLARED[n].title, "offered": n in offered} for n in shown],
        "columns": list(map(column_at, numbers)),
        "rows": [row_at(at, row) for at, row in enumerate(rows.tolist())],
    }


def _cell(page: Page, row: int, number: int, uses: Sequence[Use], why: Sequence[LeftOut]) -> Json:
    cell = page.cell(row, number)
    use = next((use for use in uses if use.table.area.top <= row <= use.table.area.bottom), None)
    text = exact = shortened(label(cell), _LONGEST_TEXT)
    if isinstance(cell, float) and page.is_date(*page.on_sheet(row, number)):
        text = exact = date_label(cell, page.date1904)
    elif isinstance(cell, float) and abs(cell) < 10**_DIGITS:  # A long code must not be rounded.
        text = f"{cell:z.{_DIGITS}g}"
    return {
        "text": text,
        "exact": exact,
        "is_number": isinstance(cell, float),
        "role": use.setting if use else "",
        "left_out": bool(use and any(e.column == str(use.table.by_number[number]) for e in why)),
    }
