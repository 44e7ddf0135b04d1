"""The Insert menus: a formula for the selected cells."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from xlmetrics.addin.ribbon.selection import Selection, address_of, area_of, sheet_prefix
from xlmetrics.core.errors import UserError
from xlmetrics.detect.lists import lists_in
from xlmetrics.detect.proposer import propose
from xlmetrics.detect.tables import find_tables
from xlmetrics.files.area import Area
from xlmetrics.load.column import Column
from xlmetrics.load.frame import names_in
from xlmetrics.load.page import Page
from xlmetrics.load.sources import Source, Sources
from xlmetrics.load.table import ColumnsNotFound
from xlmetrics.settings import NONE, Settings
from xlmetrics.sheet.catalogue import FUNCTIONS, Function
from xlmetrics.sheet.cells import MAX_COLUMNS, column_letters
from xlmetrics.sheet.header_words import PREDICTING, Meaning, meaning_of, words_of
from xlmetrics.text.numbers import Separators

#: A range for each argument, by its name.
_Ranges = dict[str, Area]
#: Some columns for each argument, by its name.
_Columns = dict[str, list[Column]]


def insert(
    separators: Separators, name: str, packed: Any, source: str, last_used_column: int
) -> tuple[str, bool, str, bool]:
    """The formula, whether it lacks an argument, a free cell for it, and whether it is a table.

    `source` is the data's sheet if the formula must name it, else empty. With one cell selected
    there is no data yet: the formula is bare, and no other cell is suggested.
    """
    function, selection = FUNCTIONS[name], Selection.of(packed, separators)
    if [area.shape for area in selection.areas] == [(1, 1)]:
        return f"={name}()", True, "", bool(function.table)
    sheet = sheet_prefix(source)
    areas = list(map(area_of, selection.areas))
    ranges = _ranges(function, selection, areas)
    names = [argument.name for argument in function.arguments]
    required = {argument.name for argument in function.arguments if not argument.optional}
    last = max(map(names.index, required | set(ranges)))
    typed = [
        sheet + address_of(ranges[each]) if each in ranges else "" for each in names[: last + 1]
    ]
    column = max(last_used_column, *(area.right for area in areas if area.right < MAX_COLUMNS), 0)
    free = f"{column_letters(min(column + 2, MAX_COLUMNS))}{min(area.top for area in areas)}"
    return f"={name}({','.join(typed)})", not required <= set(ranges), free, bool(function.table)


def _ranges(function: Function, selection: Selection, areas: list[Area]) -> _Ranges:
    names = [a.name for a in function.arguments if a.is_data and a.usual]
    if "prediction_keys" in names:
        return dict(zip(names, _two_lists(areas), strict=False))
    if "predictions" in names:
        page = _upright(selection.page)
        return _cells_of(_models(page, names), page, areas[0])
    if "first" in names and (columns := _two_models(page := _upright(selection.page))):
        return _cells_of(columns, page, areas[0])
    takes_errors = any(a.usual and a.optional for a in function.arguments)
    if takes_errors and len(areas) == 1 and 1 in areas[0].shape:
        return {names[0]: areas[0]}
    wanted = len(names) - ("history" in names and len(areas) != 3)
    if len(areas) == 1 and function.name != "ERRORBYROW":
        areas = _split(areas[0], _upright(selection.page), (wanted, len(names)))
    if len(areas) not in (wanted, len(names)):
        raise UserError(
            f"{function.name} needs {len(names)} ranges: {', '.join(names)}. Select just those, "
            "holding Ctrl if they are apart. To compare several models, use ERRORTABLE."
        )
    if "reference" in names:  # Here Measured is not the name of the actual values.
        areas = sorted(areas, key=lambda area: not _is_reference(selection.page, area))
    elif all(1 in area.shape for area in areas) and "history" not in names:
        with suppress(UserError):  # Where headers do not say which is the actual, it is the first.
            page = _upright(selection.page)
            if all(area.shape[0] == 1 for area in areas) and not page.turned:
                page = page.on_its_side
            (actual,) = _roles(page)["actual"]
            areas = sorted(areas, key=lambda area: page.flipped(area).left != actual.number)
    return dict(zip(names, areas, strict=False))


def _is_reference(page: Page, area: Area) -> bool:
    on_page = page.flipped(area)
    return bool({"reference", "ref"} & set(words_of(str(page.cell(on_page.top, on_page.left)))))


def _split(block: Area, page: Page, counts: tuple[int, int]) -> list[Area]:
    """One block as its columns or its rows, whichever are the series and as many as are needed."""
    if block.shape[1] in counts and not page.turned:
        return [block._replace(left=at, right=at) for at in range(block.left, block.right + 1)]
    if block.shape[0] in counts and (page.turned or not _is_headed(page)):
        return [block._replace(top=at, bottom=at) for at in range(block.top, block.bottom + 1)]
    return [block]


def _is_headed(page: Page) -> bool:
    return any(table.area.top > page.top for table in find_tables(page))


def _two_lists(areas: list[Area]) -> list[Area]:
    """The four ranges as picked; or two lists, the first with its actual values at its right."""
    if len(areas) == 2 and 1 < areas[0].shape[1] <= areas[1].shape[1]:
        width = areas[0].shape[1] - 1
        keys = [area._replace(right=area.left + width - 1) for area in areas]
        values = [area._replace(left=area.left + width) for area in areas]
        return [keys[0], values[0], keys[1], values[1]]
    return areas if len(areas) == 4 else []


def _models(page: Page, names: Sequence[str]) -> _Columns:
    """The actual values and the models, with such keys and time as the function needs."""
    roles = _roles(page)
    if not roles["predictions"]:
        raise UserError("Select the actual values and the predictions, not their errors.")
    if "keys" in names and "time" not in names and not roles["keys"]:
        roles["keys"] = [*roles["time"], *roles["labels"]][:1]
        if not roles["keys"]:
            raise UserError("Select a column of groups too, such as products or regions.")
    return {name: columns for name, columns in roles.items() if name in names}


def _two_models(page: Page) -> _Columns:
    """For a test of two models, if the keys or the time are selected too."""
    with suppress(ColumnsNotFound):
        roles = _roles(page)
        models, _ = roles.pop("predictions"), roles.pop("labels")
        if len(models) == 2 and (roles["keys"] or roles["time"]):
            return roles | {"first": models[:1], "second": models[1:]}
    return {}


def _roles(page: Page) -> _Columns:
    """The likeliest reading. The user sees the formula, so nothing is asked."""
    direction = "across" if page.turned else "down"
    as_they_are = Settings(
        direction=direction, skip=(NONE,), na=(NONE,), model_column="", weight=""
    )
    proposal = propose(Sources(Source.of_page(page)), as_they_are)
    _, lists = lists_in(proposal)[0]

    def named(*settings: str) -> list[Column]:
        names = dict.fromkeys(n for each in settings for n in names_in(proposal.settings, each))
        return [column for name in names if (column := lists[0].named(name))]

    actual, *models = (column for each in lists for column in each.values)
    return {
        "actual": [actual],
        "predictions": models,
        "keys": named("sum_by", "series") or named("by"),
        "time": named("time"),
        "labels": lists[0].labels,
    }


def _cells_of(arguments: _Columns, page: Page, selected: Area) -> _Ranges:
    """The selected cells of each argument's columns, headers included."""
    ranges = {}
    for name, columns in arguments.items():
        if not (numbers := sorted(column.number for column in columns)):
            continue
        if numbers[-1] - numbers[0] >= len(numbers):
            letters = ", ".join(column.letter for column in columns)
            lines = "Rows" if page.turned else "Columns"
            raise UserError(f"{lines} {letters} make one argument, so they must be side by side.")
        on_page = page.flipped(selected)._replace(left=numbers[0], right=numbers[-1])
        ranges[name] = page.flipped(on_page)
    return ranges


def _upright(page: Page) -> Page:
    """A selection on its side, if labels such as Actual say that its rows are the series."""
    if not page.picked or page.turned or not page.columns:
        return page
    first = [
        page.cell(row, min(page.columns))
        for row in range(page.top, min(page.bottom, page.top + 99) + 1)
    ]
    names = [cell for cell in first if isinstance(cell, str)]
    telling = [name for name in names if meaning_of(name) in (Meaning.ACTUAL, *PREDICTING)]
    is_labelled = len(names) > 1 and bool(telling) and len(set(telling)) == len(telling)
    has_header = isinstance(page.cell(page.top, max(page.columns)), str) and telling == names[:1]
    is_labelled &= not any(isinstance(cell, float) for cell in first) and not has_header
    return page.on_its_side if is_labelled else page
