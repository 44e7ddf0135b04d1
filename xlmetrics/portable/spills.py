"""A3# means what spills from A3. Once that is values, the reference must name the range."""

import re
from collections.abc import Sequence

from xlmetrics.core.errors import UserError
from xlmetrics.files.area import Area
from xlmetrics.portable.formulas import tokens_in
from xlmetrics.portable.freeze import Frozen, where
from xlmetrics.sheet.cells import column_letters

_SPILL = "_XLFN.ANCHORARRAY("
_ANCHOR = re.compile(
    r"(?P<home>(?:'(?P<quoted>.*)'|(?P<plain>.*))!)?"
    r"(?P<cell>(?P<fixed_column>\$?)[A-Z]{1,3}(?P<fixed_row>\$?)\d+)"
)


def without_spills(formula: str, sheet: str, frozen: Sequence[Frozen], *, moves: bool) -> str:
    """`moves` says that the formula serves many cells, so that a part without $ differs in each."""
    if not (frozen and _SPILL in formula.upper()):
        return formula
    tokens = tokens_in(formula)
    for index, token in enumerate(tokens):
        if token.upper().endswith(_SPILL):
            anchor = tokens[index + 1] if tokens[index + 2] == ")" else ""
            if area := _fixed_range(anchor, sheet, frozen, moves):
                tokens[index : index + 3] = token[: -len(_SPILL)], area, ""
    return "".join(tokens)


def _fixed_range(anchor: str, sheet: str, frozen: Sequence[Frozen], moves: bool) -> str | None:
    """The range that spilled from `anchor`, if that became values."""
    found = _ANCHOR.fullmatch(anchor)
    for spill in (each for each in frozen if each.is_array):
        if not found:
            raise _uncertain(spill)
        home = (found["quoted"] or "").replace("''", "'") or found["plain"] or sheet
        if home.casefold() != spill.sheet.casefold():
            continue
        cell, area = Area.parse(found["cell"]), spill.area
        column, row = found["fixed_column"], found["fixed_row"]
        if (cell.left == area.left or (moves and not column)) and (
            cell.top == area.top or (moves and not row)
        ):
            if moves and not (column and row):
                raise _uncertain(spill)
            last = f"{column}{column_letters(area.right)}{row}{area.bottom}"
            return f"{anchor}:{last}"
    return None


def _uncertain(spill: Frozen) -> UserError:
    return UserError(
        f"{where(spill.sheet, spill.area)} must become values, but a reference with # may depend "
        "on its spilling. Write such references with a fixed address, as in $A$3#."
    )
