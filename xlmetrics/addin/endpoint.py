"""Registers the ribbon's jobs with xlwings. Apart from `udfs`, so that no one imports them."""

from importlib import import_module
from typing import Any

from xlmetrics.addin import wire
from xlmetrics.addin.guard import import_xlwings
from xlmetrics.addin.ribbon.boxes import ReplyNeeded, message, without_options
from xlmetrics.core.errors import UserError
from xlmetrics.sheet.catalogue import OUR_FAULT
from xlmetrics.text.numbers import Separators

xw = import_xlwings()


def ribbon(request: Any) -> wire.Reply:
    """Do one job. The reply is an objection; or "" and then the job's answers, or its question."""
    if request[1] != wire.STAMP:
        return wire.STALE
    _, _, decimal, thousands, (name, arguments) = request
    module, _, function = name.partition(".")
    job = getattr(import_module(f"xlmetrics.addin.ribbon.{module}"), function or module)
    try:
        return [["", *job(Separators(decimal, thousands), *arguments), ""]]
    except ReplyNeeded as needed:
        return [["", needed.prompt, needed.control.value, ""]]
    except UserError as problem:
        return [[message(without_options(str(problem))), ""]]
    except MemoryError:
        return [["There is not enough memory for this. Try a smaller selection.", ""]]
    except OSError as error:
        return [[f"A working file could not be written: {error.strerror}.", ""]]
    except ImportError:
        raise
    except Exception as error:  # Else the add-in would take Python for dead, in every cell.
        return [[message(f"{OUR_FAULT}: {error!r}."), ""]]


xw.ret("raw")(xw.arg("request", "raw")(ribbon))
