"""Walks formualizer's tree of a formula, and sends each step to whatever works it out."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import formualizer
from formualizer import ASTNode

from xlmetrics.calc.coercion import Locale
from xlmetrics.calc.operands import OMITTED, UNION, Array, Reference, Value, as_array, single
from xlmetrics.core.errors import UserError
from xlmetrics.files.area import Area
from xlmetrics.files.book import Book
from xlmetrics.files.sheet import RangeTooLarge, Sheet
from xlmetrics.sheet import catalogue
from xlmetrics.sheet.cells import MAX_COLUMNS, MAX_ROWS, Cell, CellError, FormulaError
from xlmetrics.sheet.grid import SEVERAL_AREAS, TOO_MANY_CELLS, Grid

#: What a file, or a link to the add-in, puts before a function's name.
_PREFIX = re.compile(r"^(.*!|_XLFN\.|_XLWS\.|_XLUDF\.)+")


def parse(formula: str) -> ASTNode:
    text = "=" + formula.strip().removeprefix("=")
    try:
        return formualizer.parse(text)
    except (formualizer.ParserError, formualizer.TokenizerError, UnicodeError) as error:
        if isinstance(error, UnicodeError):
            cause = "its letters did not arrive as Unicode; set the terminal to UTF-8"
        elif "subtype: Row" in str(error):
            cause = "put commas between the arguments, not semicolons"
        else:
            cause = re.sub(r"^.*?: |,? got .*|: (TokenSpan|InvalidReference).*", "", str(error))
        raise UserError(f"Cannot read the formula {text}: {cause}.") from error


@dataclass(frozen=True)
class Evaluator:
    book: Book
    #: The sheet that a plain reference is to.
    sheet: str
    #: What LET has named, in lower case.
    variables: Mapping[str, Value] = field(default_factory=dict)

    @property
    def _locale(self) -> Locale:
        return Locale(self.book.sheet(self.sheet), self.book.date1904)

    def formula(self, text: str) -> Value:
        """The value of a whole formula, of a cell or of a name."""
        node = parse(text)
        # The tree shows no brackets, but outside them a *1 would not come last.
        last = node.get_operator() in ("+", "-") and parse(f"{text}*1").get_operator() != "*"
        return self.evaluate(node, last=last)

    def evaluate(self, node: ASTNode, *, last: bool = False) -> Value:
        """`last` marks a + or - that ends a formula, where Excel makes 0 of a rounding error."""
        try:
            return self._step(node, last=last)
        except FormulaError as error:
            return error.value

    def _step(self, node: ASTNode, *, last: bool) -> Value:
        match node.node_type():
            case "Omitted":
                return OMITTED
            case "Literal":
                return _literal(node)
            case "Array":
                return self._array(node)
            case "Reference":
                return self._reference(node)
            case "UnaryOp" | "BinaryOp":
                return self._operation(node.get_operator() or "", node.children(), last=last)
            case "Function":
                name = _PREFIX.sub("", (node.get_function_name() or "").upper())
                return self._call(name, node.children())
        raise UserError("calc cannot evaluate LAMBDA.")

    def _array(self, node: ASTNode) -> Array:
        cells = (single(self.evaluate(child)) for child in node.children())
        rows = [[next(cells) for _ in row] for row in node.to_dict()["rows"]]
        if len(set(map(len, rows))) != 1 or not rows[0]:
            raise UserError("The rows of an array constant must be of one length.")
        return Array.of(rows)

    def _operation(self, operator: str, nodes: list[ASTNode], *, last: bool) -> Value:
        operands = [self.evaluate(node) for node in nodes]
        if operator == ",":
            return UNION
        if operator == "@":
            raise UserError("@ means the formula's own row, and here it has none.")
        from xlmetrics.calc import dispatch  # See _call.

        return dispatch.operate(self._locale, operator, operands, last=last)

    def _call(self, name: str, nodes: list[ASTNode]) -> Value:
        if name in catalogue.FUNCTIONS:
            return self._add_in_function(name, nodes)
        if name == "LET":
            return self._let(nodes)
        from xlmetrics.calc import dispatch  # Its engine is slow to import, and RMSE needs none.

        return dispatch.call(self._locale, name, [partial(self.evaluate, node) for node in nodes])

    def _add_in_function(self, name: str, nodes: list[ASTNode]) -> Value:
        values = [self.evaluate(node) for node in nodes]
        result = catalogue.evaluate(name, list(map(self._argument, values)))
        if isinstance(result, CellError):  # Add why an argument was an error, if one was.
            causes = [each for each in values if isinstance(each, CellError)]
            return CellError(result.code, " ".join(each.reason for each in [result, *causes[:1]]))
        if not isinstance(result, list):
            return result
        return Array.of(result).map(lambda cell: "" if cell is None else cell)  # As the add-in.

    def _argument(self, value: Value) -> Grid | CellError | None:
        if value is OMITTED:
            return None
        if value is UNION:
            return SEVERAL_AREAS
        if not isinstance(value, Reference):
            return as_array(value).grid(self.book.sheet(self.sheet).separators)
        try:
            return value.grid()
        except RangeTooLarge:
            return TOO_MANY_CELLS

    def _let(self, nodes: list[ASTNode]) -> Value:
        names = [node.get_reference() for node in nodes[:-1:2]]
        if len(nodes) % 2 == 0 or not all(isinstance(n, formualizer.NamedRangeRef) for n in names):
            raise UserError("LET takes a name and a value, as often as needed, then a formula.")
        inner = self
        for name, node in zip(nodes[:-1:2], nodes[1::2], strict=True):
            named = {(name.get_reference_string() or "").casefold(): inner.evaluate(node)}
            inner = replace(inner, variables={**inner.variables, **named})
        return inner.evaluate(nodes[-1])

    def _reference(self, node: ASTNode) -> Value:
        reference, text = node.get_reference(), node.get_reference_string() or ""
        match reference:
            case formualizer.CellRef() | formualizer.RangeRef():
                return _cells(self.book.sheet(reference.sheet or self.sheet), text)
            case formualizer.NamedRangeRef() | formualizer.TableRef():
                return self._named(reference.name, text)
        raise UserError(f"calc cannot follow {text}: it reads one sheet at a time, of one file.")

    def _named(self, qualified: str, text: str) -> Value:
        sheet, _, name = qualified.rpartition("!")
        if text.casefold() in self.variables:
            return self.variables[text.casefold()]
        scope = self.book.sheet_name(sheet.strip("'").replace("''", "'")) if sheet else self.sheet
        formulas = {
            each.sheet: each.formula
            for each in self.book.names
            if each.name.casefold() == name.casefold()
        }
        if "[" not in text and (formula := formulas.get(scope) or formulas.get(None)):
            _check_absolute(name, parse(formula))
            return Evaluator(self.book, scope).formula(formula)
        for table in self.book.tables:
            if table.name.casefold() == name.casefold():
                return Reference(self.book.sheet(table.sheet), table.part(text))
        raise UserError(
            f"There is no name or table '{name}'. Text needs double quotes, "
            "and names and tables are read only from xlsx and xlsm files."
        )


def _cells(sheet: Sheet, address: str) -> Reference:
    """A csv file may be larger than a sheet, and a whole column must not stop short of its end."""
    last = max(MAX_ROWS, sheet.used[0]), max(MAX_COLUMNS, sheet.used[1])
    return Reference(sheet, Area.parse(address.rpartition("!")[2].upper(), last))


def _literal(node: ASTNode) -> Cell:
    value = node.to_dict()["value"]
    text = node.to_formula().removeprefix("=")
    if text.startswith("#"):
        return CellError(text, f"The formula holds {text}.")
    if isinstance(value, bool | str):
        return value
    if not math.isfinite(value):
        raise UserError("A number in the formula is too large for a cell.")
    return float(value)


def _check_absolute(name: str, node: ASTNode) -> None:
    """Refuse a name with a reference that moves with the cell which uses it."""
    if isinstance(node.get_reference(), formualizer.CellRef | formualizer.RangeRef):
        cells = (node.get_reference_string() or "").rpartition("!")[2]
        if re.sub(r"\$[A-Za-z]+|\$\d+|:", "", cells):
            raise UserError(
                f"The name {name} depends on the cell that uses it; here there is none."
            )
    for child in node.children():
        _check_absolute(name, child)
