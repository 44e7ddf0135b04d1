"""Each column's role, and what a click on another role does to the settings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from xlmetrics.core.errors import UserError
from xlmetrics.detect.names import name_of
from xlmetrics.load.column import Column
from xlmetrics.load.frame import names_in
from xlmetrics.load.references import reference_in
from xlmetrics.load.table import Table
from xlmetrics.page.session import Session, Sheet
from xlmetrics.settings import DECLARED, Takes
from xlmetrics.settings.typed import Changes

#: These say something more about a column, which may have a role besides.
_KEYS = ("on", "lookup_on")
_ASIDES = (*_KEYS, "fill_down", "headings")
#: The settings that a column can be given to with a click.
ROLES = [n for n, each in DECLARED.items() if each.takes is Takes.COLUMN and n not in _ASIDES]
#: Groups are usually the labels of the series too.
_BESIDE_GROUPS = ("series", "sum_by")


class Use(NamedTuple):
    """Some columns of a sheet, as one item of a setting names them."""

    setting: str
    item: str
    table: Table
    columns: Sequence[Column]

    def has(self, number: int) -> bool:
        return any(column.number == number for column in self.columns)


def uses_on(session: Session, sheet: Sheet) -> list[Use]:
    """The role that is shown for a column is its first."""
    tables, found = sheet.tables, []
    for setting in (each for each in (*ROLES, *_ASIDES) if each not in sheet.lacks):
        for item in dict.fromkeys(names_in(session.settings, setting)):
            sides = item.split("=") if setting in _KEYS else [item]
            name = sides[0] if sheet.setting == "sheet" else sides[-1]
            uses = [Use(setting, item, *each) for each in _named(tables, name)]
            found += uses[:1] if setting in ("actual", "predicted") else uses
    return found


def _named(tables: Sequence[Table], name: str) -> Iterator[tuple[Table, list[Column]]]:
    reference = reference_in(name)
    for table in tables if not (reference and reference.sheet) else ():
        with suppress(UserError):
            if columns := table.named(name):
                if reference and reference.is_range and name not in table.by_header:
                    area = table.page.flipped(reference.areas[0])
                    table = table.rows(area.top, min(area.bottom, table.page.bottom))
                yield table, columns


def with_role(session: Session, sheet: Sheet, number: int, role: str) -> Changes:
    """What gives a column this role, or none for "".

    Each setting that it changes becomes the user's. The others stay open.
    """
    tables, uses = sheet.tables, uses_on(session, sheet)
    own = [use for use in uses if use.has(number) and (use.setting in ROLES or not role)]
    if own and own[0].setting == role:
        return {}
    home = next((t for t in (*(u.table for u in own), *tables) if number in t.by_number), None)
    if home is None:
        raise UserError(f"Column {sheet.page.letter(number)} is in no table of numbers.")
    before = {name: names_in(session.settings, name) for name in (*ROLES, *_ASIDES)}
    after = {name: list(items) for name, items in before.items()}
    if session.problem and len(after["actual"]) < 2:  # As when last month's column is gone.
        found = {use.item for each in session.sheets for use in uses_on(session, each)}
        for setting in ("actual", "predicted"):
            after[setting] = [item for item in after[setting] if item in found or "!" in item]
    if len(after["actual"]) == 1:  # From here on, each prediction has its actual values beside it.
        after["actual"] *= max(1, len(after["predicted"]))

    def name(columns: Sequence[Column]) -> str:
        whole = replace(columns[0], parts=tuple(columns)) if columns[1:] else columns[0]
        return name_of(whole, home, tables)

    for use in own:
        if not (role == "by" and use.setting in _BESIDE_GROUPS):
            rest = [column for column in use.columns if column.number != number]
            _replace(after, use, name(rest) if rest else None)
    column = home.by_number[number]
    wide = [use for use in uses if use.setting == role and use.columns[1:] and use.table is home]
    if wide and role in ("actual", "predicted"):  # There is a column for each period.
        use = min(wide, key=lambda each: min(abs(c.number - number) for c in each.columns))
        _replace(after, use, name(sorted({*use.columns, column}, key=lambda c: c.number)))
    elif role:
        _add(after, before, role, name([column]), _actual_before(uses, number))
    if len(set(after["actual"])) == 1:
        after["actual"] = after["actual"][:1]
    touched = {each for each in after if after[each] != before[each]} | {role} - {""}
    if touched & {"actual", "predicted"}:  # Else the other would be proposed anew, and might jump.
        touched |= {each for each in ("actual", "predicted") if after[each]}
    return {
        each: tuple(after[each]) if DECLARED[each].many else "".join(after[each][-1:])
        for each in touched
    }


def _replace(lists: dict[str, list[str]], use: Use, new: str | None) -> None:
    """Put a new name in place of an item. With none, the item goes, and so does half a pair."""
    items, actual, predicted = lists[use.setting], lists["actual"], lists["predicted"]
    has_several = len(set(actual)) > 1 and len(actual) == len(predicted)
    for at in reversed([at for at, item in enumerate(items) if item == use.item]):
        if new:
            items[at] = new
        elif has_several and use.setting in ("actual", "predicted"):
            del actual[at], predicted[at]
        else:
            del items[at]


def _add(
    lists: dict[str, list[str]], before: dict[str, list[str]], role: str, name: str, near: str
) -> None:
    if role == "actual":
        lists["actual"] = [name]
        if len(set(before["actual"])) > 1:
            pairs = zip(before["actual"], before["predicted"], strict=False)
            lists["predicted"] = [model for actual, model in pairs if actual == near != model]
        elif before["predicted"] == [name]:  # The two change places.
            lists["predicted"] = list(before["actual"])
    elif role == "predicted":
        if before["actual"] == [name] and len(before["predicted"]) == 1:
            lists["actual"], lists["predicted"] = list(before["predicted"]), []
        elif len(set(lists["actual"])) > 1:
            lists["actual"].append(near if near in lists["actual"] else lists["actual"][0])
        lists["predicted"].append(name)
    elif name not in lists[role]:
        lists[role].append(name)


def _actual_before(uses: Sequence[Use], number: int) -> str:
    """Of several quantities, a column belongs to the nearest on its left."""
    places = [(use.columns[0].number, use.item) for use in uses if use.setting == "actual"]
    return max((each for each in places if each[0] < number), default=min(places or [(0, "")]))[1]
