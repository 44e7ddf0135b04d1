"""The arguments of worksheet functions: how a cell becomes an option."""

from typing import Any, NamedTuple

import numpy as np

from xlmetrics.core.argument_help import HELP
from xlmetrics.core.measure import REQUIRED, is_usual
from xlmetrics.core.options import OPTIONS, checked, from_text
from xlmetrics.sheet.cells import VALUE, CellError, FormulaError
from xlmetrics.sheet.grid import Grid

#: The settings that may be a range of several values.
LISTS = ("measures", "quantiles")


class Argument(NamedTuple):
    """A name means the same in every function that has it."""

    name: str
    default: Any = REQUIRED

    @property
    def optional(self) -> bool:
        """Whether a formula may leave it out."""
        return self.default is not REQUIRED

    @property
    def usual(self) -> bool:
        """Whether the usual formula has it, as it has RMSE's predicted, which is optional."""
        return is_usual(self.default)

    @property
    def help(self) -> str:
        """What Insert Function says about it."""
        return HELP[self.name]

    @property
    def is_data(self) -> bool:
        """Whether it is a range of data, as opposed to a setting."""
        return self.name not in OPTIONS and self.name not in ("measure", *LISTS)

    def read(self, given: Grid | CellError | None) -> Any:
        """A grid for data, else the checked setting. An empty setting counts as omitted."""
        if isinstance(given, CellError):
            raise FormulaError(given.code, given.reason)
        # A FILTER that found nothing is one error, and that says more than "the sizes differ".
        if given and given.shape == (1, 1) and isinstance(error := given.cell(0, 0), CellError):
            where = f" at {address}" if (address := given.address(0, 0)) else ""
            raise FormulaError(error.code, f"The {self.name} argument{where} is {error.code}.")
        value = given if given is None or self.is_data else self._setting(given)
        if value is None and not self.optional:
            raise FormulaError(VALUE, f"The {self.name} argument is missing. {self.help}")
        return self.default if value is None else value

    def _setting(self, grid: Grid) -> Any:
        if self.name not in LISTS and grid.shape != (1, 1):
            raise FormulaError(VALUE, f"The {self.name} argument must be one value, not a range.")
        filled = np.argwhere(grid.filled())[:1000]
        cells = [cell for at in filled.tolist() if str(cell := grid.cell(*at)).strip()]
        for cell in cells:
            if isinstance(cell, CellError):
                raise FormulaError(cell.code, f"The {self.name} argument is {cell.code}.")
        if not cells:
            return None
        if self.name not in OPTIONS:
            return ";".join(map(str, cells)) if len(cells) > 1 else str(cells[0])
        (cell,) = cells
        return checked(
            self.name, from_text(cell, grid.separators) if isinstance(cell, str) else cell
        )
