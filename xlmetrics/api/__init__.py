"""The measures and the tables, for Python. Each function is made from its declaration.

A table is a dict of equally long arrays, ready for `pandas.DataFrame` or `polars.DataFrame`.
A figure that is undefined is NaN, and leaves the others standing.
"""

from xlmetrics.api.functions import table_function
from xlmetrics.core import measures
from xlmetrics.core.tables import TABLES

_FUNCTIONS = {name: getattr(measures, name) for name in map(str.lower, measures.MEASURES)}
_FUNCTIONS |= {table.compute.__name__: table_function(table) for table in TABLES.values()}
globals().update(_FUNCTIONS)
__all__ = list(_FUNCTIONS)
