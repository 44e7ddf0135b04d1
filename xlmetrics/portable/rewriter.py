"""Rewrites the formulas in each part of a workbook that can hold any."""

import re
from collections.abc import Collection

from xlmetrics.core.errors import UserError
from xlmetrics.portable import markup
from xlmetrics.portable.formulas import loss_finder, rewrite, signs_of_change
from xlmetrics.portable.freeze import Frozen
from xlmetrics.portable.links import Links
from xlmetrics.portable.spills import without_spills

#: Cells, charts, rules, validations, names, table columns, and the controls of older versions.
_FORMULA = markup.leaf(
    r"f|formula[12]?|definedName|calculatedColumnFormula|totalsRowFormula|Fmla\w+"
)
#: Colour scales, shapes, controls and linked objects keep their formulas in attributes.
_HOLDER = markup.start_tag(
    "cfvo|sp|pic|cxnSp|graphicFrame|controlPr|formControlPr|objectPr|oleObject"
)
_FORMULA_ATTRIBUTE = re.compile(rb"val|macro|textlink|link|linkedCell|listFillRange|fmla\w+")
_COLUMN = markup.element("tableColumn")
_COLUMN_FORMULA = markup.element("calculatedColumnFormula|totalsRowFormula")


class Rewriter:
    """It takes note of the twins and the namesakes that are called."""

    def __init__(self, links: Links, lost_names: Collection[str]) -> None:
        self._links, self._lost_names = links, lost_names
        self._signs_of_change = signs_of_change(links)
        self.lost_in = loss_finder(links, lost_names)
        self.frozen: list[Frozen] = []
        self.twins: set[str] = set()
        self.namesakes: set[str] = set()

    def without_lost_columns(self, table: bytes) -> bytes:
        """A table's column whose cells became values must not fill new rows with the formula."""

        def convert(column: re.Match[bytes]) -> bytes:
            converted = column[0]
            for formula in _COLUMN_FORMULA.finditer(column[0]):
                if self.lost_in(markup.text(formula["content"])):
                    if formula["tag"] == b"totalsRowFormula":
                        converted = re.sub(rb"""\stotalsRowFunction=.custom.""", b"", converted)
                    converted = converted.replace(formula[0], b"")
            return converted

        return _COLUMN.sub(convert, table)

    def part(self, xml: bytes, sheet: str) -> bytes:
        """`sheet` is the one that the part belongs to, or ""."""

        def in_element(found: re.Match[bytes]) -> bytes:
            one_cell = found["tag"] == b"f" and not found["prefix"].startswith(b"xm")
            moves = not one_cell or b"shared" in found["attributes"]
            return self._group(found, "content", sheet, moves=moves)

        def in_attribute(found: re.Match[bytes]) -> bytes:
            if not _FORMULA_ATTRIBUTE.fullmatch(found["name"]):
                return found[0]
            return self._group(found, "value", sheet, moves=False)

        xml = _FORMULA.sub(in_element, xml)
        cells_end = xml.rfind(b"sheetData>") + 1  # The cells are most of a sheet, and have none.
        rest = _HOLDER.sub(lambda tag: markup.ATTRIBUTE.sub(in_attribute, tag[0]), xml[cells_end:])
        return xml[:cells_end] + rest

    def _group(self, found: re.Match[bytes], group: str, sheet: str, *, moves: bool) -> bytes:
        new = old = markup.text(found[group])
        if lost := self.lost_in(old):
            raise UserError(
                f"a rule, validation, chart or control on the sheet '{sheet}' uses "
                f"{min(lost)}, which needs the add-in: ={old}. Put that formula in a cell, and "
                "refer to the cell."
            )
        if self._signs_of_change.search(old.upper()):
            new, twins, _, namesakes = rewrite(old, self._links, self._lost_names)
            self.twins.update(twins)
            self.namesakes.update(namesakes)
        new = without_spills(new, sheet, self.frozen, moves=moves)
        if new == old:
            return found[0]
        return markup.replaced(found, group, markup.escaped(new, quotes=group == "value"))
