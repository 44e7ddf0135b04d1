"""Measures of prediction error, for Excel and for Python.

>>> import xlmetrics
>>> xlmetrics.mse([100, 120, 150, 200], [110, 115, 180, 230])
481.25
"""

__version__ = "0.2.0"

TYPE_CHECKING = False  # Not typing's: importing that would slow every start of the command line.
if TYPE_CHECKING:
    from xlmetrics.api import *  # noqa: F403
    from xlmetrics.core.errors import MetricError as MetricError
else:
    # The functions load on first use, so that `xlmetrics --help` does not wait for numpy.

    def __getattr__(name: str) -> object:
        if name == "__all__" or not name.startswith("_"):
            _load()
        if name not in globals():
            raise AttributeError(f"module 'xlmetrics' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted(__getattr__("__all__"))

    def _load() -> None:
        import xlmetrics.api as api
        from xlmetrics.core.errors import MetricError

        functions = {name: getattr(api, name) for name in api.__all__}
        globals().update(functions, MetricError=MetricError, __all__=[*functions, "MetricError"])
