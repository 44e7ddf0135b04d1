"""The page's own words for a problem, and for the command line's options."""

import traceback

from xlmetrics.core.errors import Cure, UserError
from xlmetrics.load.part import BadCells
from xlmetrics.load.table import ColumnsNotFound
from xlmetrics.page.job import Json
from xlmetrics.report.option_names import in_words, settings_named_in

_HOW_TO_CHOOSE = "Above each column of the cells, choose what it holds."
_ADD = '"Add a file"'
_OWN = {"--forecast": _ADD, "--lookup": _ADD, "--json": '"xlmetrics report --json"'}


def for_page(message: str) -> str:
    return in_words(message, _OWN)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (text[-1:] not in ".?")


def problem_of(error: Exception) -> Json:
    """With the settings that may mend it. It has `details` only if the fault is ours."""
    message, details = str(error), ""
    if isinstance(error, ColumnsNotFound):  # The cells are in sight, so it needs no list of them.
        message = f"{message.partition(' The columns are:')[0]} {_HOW_TO_CHOOSE}"
    elif isinstance(error, BadCells):
        is_decimal = error.reason.cure is Cure.SETTLE_SEPARATORS
        message += " Or use --decimal." if is_decimal else " Or untick the row, to leave it out."
    elif isinstance(error, MemoryError):
        message = "The browser has not enough memory for this. Use a smaller file."
    elif not isinstance(error, UserError):
        message, details = f"xlmetrics failed: {error!r}", traceback.format_exc()
    settings = settings_named_in(message)
    return {"message": for_page(message), "details": details, "settings": settings}
