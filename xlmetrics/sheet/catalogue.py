"""Every worksheet function. The add-in, its help and menus, and the reference are made from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Any, TypeAlias

from xlmetrics.core.errors import MetricError
from xlmetrics.core.measure import Measure
from xlmetrics.core.measures import WORKSHEET_MEASURES
from xlmetrics.core.table import Shape, Table
from xlmetrics.core.tables import TABLES
from xlmetrics.sheet.arguments import Argument
from xlmetrics.sheet.cells import VALUE, CellError, FormulaError, Result, cell_error
from xlmetrics.sheet.grid import Grid
from xlmetrics.sheet.single import single_value
from xlmetrics.sheet.spill import Spill, failed_check, spill

#: A `Result` in which a table is not yet in rows.
Answer: TypeAlias = float | CellError | Spill
OUR_FAULT = "This is a fault in xlmetrics, not in your data"


@dataclass(frozen=True)
class Function:
    """One worksheet function."""

    name: str
    family: str
    help: str
    arguments: tuple[Argument, ...]
    run: Callable[..., Answer]
    #: The measure whose single value it gives; None for a table.
    measure: Measure | None = None
    table: Table | None = None

    def read(self, arguments: Sequence[Grid | CellError | None]) -> dict[str, Any]:
        """Each argument by its name: a grid for data, and a plain value for a setting."""
        if len(arguments) > len(self.arguments):
            raise FormulaError(VALUE, f"There are too many arguments for {self.syntax}.")
        return {
            each.name: each.read(value) for each, value in zip_longest(self.arguments, arguments)
        }

    def failure(self, error: CellError) -> Answer:
        """What the cell gets when the function as a whole fails."""
        return failed_check(error) if self.table and self.table.shape is Shape.CHECK else error

    @property
    def syntax(self) -> str:
        """As in Excel's own help: RMSE(actual, predicted, [weights])."""
        names = (f"[{a.name}]" if a.optional else a.name for a in self.arguments)
        return f"{self.name}({', '.join(names)})"


def _single(measure: Measure) -> Function:
    arguments = tuple(Argument(*parameter) for parameter in measure.parameters.items())
    run = partial(single_value, measure)
    return Function(measure.name, measure.family, measure.help, arguments, run, measure)


def _table(table: Table) -> Function:
    arguments = tuple(Argument(*parameter) for parameter in table.parameters.items())
    return Function(table.name, "Tables", table.help, arguments, partial(spill, table), None, table)


FUNCTIONS = {
    function.name: function
    for function in (*map(_single, WORKSHEET_MEASURES.values()), *map(_table, TABLES.values()))
}


def evaluate(name: str, arguments: Sequence[Grid | CellError | None]) -> Result:
    """Call a worksheet function. Whatever the cells hold, the answer is a `Result`.

    An argument is None where it was omitted, and a `CellError` where the host could not read it.
    """
    found = answer(name, arguments)
    return found.rows() if isinstance(found, Spill) else found


def answer(name: str, arguments: Sequence[Grid | CellError | None]) -> Answer:
    """`evaluate`, for a host that has no use for rows."""
    function = FUNCTIONS[name]
    try:
        return function.run(**function.read(arguments))
    except MetricError as error:
        return function.failure(cell_error(error))
    except MemoryError:
        return function.failure(CellError(VALUE, "There is not enough memory for these ranges."))
    except ImportError:
        raise  # The package changed under a running server, which the add-in then restarts.
    except Exception as error:
        return function.failure(CellError(VALUE, f"{OUR_FAULT}: {error!r:.150}."))
