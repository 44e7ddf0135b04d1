"""The options by which `xlmetrics report` is told what to score, and its questions."""

import argparse
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from xlmetrics.cli.reading import add_file_arguments, open_from
from xlmetrics.core.errors import Cure, UserError
from xlmetrics.core.parallel import parallel_map
from xlmetrics.detect.detected import Detected
from xlmetrics.detect.outcomes import Found, described
from xlmetrics.detect.part import BadCells
from xlmetrics.detect.request import Answer, ColumnsNotFound, Question, Request
from xlmetrics.detect.saved import detect_sheet, detect_two_sheets
from xlmetrics.detect.two_tables import TwoTables
from xlmetrics.files.book import likely_rows

#: Each field of a `Request`, with its flag, what it takes, and its help.
_OPTIONS = {
    "actual": ("--actual", "COL", "the actual values: a header, a letter, or a range like B5:B40"),
    "predicted": ("--predicted", "COL", "a model's predictions, likewise"),
    "by": ("--by", "COL", "the groups; default: every column of recurring labels"),
    "weight": ("--weight", "COL", "each row's weight, such as a price"),
    "rows": ("--rows", "ROWS", "the rows to score, such as 14:49 or 2:5,8:9"),
    "start": ("--from", "DATE", "the first period to score"),
    "through": ("--through", "DATE", "the last period to score"),
    "na": ("--na", "VALUE", "a code for a missing value, such as -999; or none"),
    "on": ("--on", "COL", "a key that the two tables share, or a pair such as Product=Item"),
    "missing": ("--missing", "zero", "count a row that the other table lacks against a zero"),
}
_REPEATED = ("predicted", "by", "na", "on")


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument(
        "--forecast", metavar="FILE", type=Path, help="another file, which has the predictions"
    )
    parser.add_argument(
        "--forecast-sheet", metavar="NAME", help="the sheet that has them, there or in FILE"
    )
    for name, (flag, metavar, what) in _OPTIONS.items():
        if name in _REPEATED:
            what += "; may be repeated"
            parser.add_argument(
                flag, dest=name, metavar=metavar, help=what, action="append", default=[]
            )
        else:
            parser.add_argument(flag, dest=name, metavar=metavar, help=what)


def request_from(arguments: argparse.Namespace) -> Request:
    return Request(**{name: getattr(arguments, name) for name in ("sheet", *_OPTIONS)})


def detect_from(arguments: argparse.Namespace) -> Detected | TwoTables:
    request, paths = request_from(arguments), [*filter(None, (arguments.file, arguments.forecast))]
    books = parallel_map(partial(open_from, arguments), paths, rows=min(map(likely_rows, paths)))
    if arguments.forecast is None and arguments.forecast_sheet is None:
        if request.on or request.missing:
            raise UserError(
                "--on and --missing are for two tables; name the other with --forecast."
            )
        return answered(partial(detect_sheet, books[0]), request)
    detect = partial(detect_two_sheets, books[0], books[-1], arguments.forecast_sheet)
    return answered(detect, request)


def answered(detect: Callable[[Request], Found], request: Request) -> Found:
    """What `detect` finds. Whatever stops it is put in terms of the options."""
    try:
        return detect(request)
    except Question as question:
        lines = [
            f"  {described(a, request, detect)}: {' '.join(_flags(a))}" for a in question.answers
        ]
        raise UserError("\n".join([str(question), *lines])) from question
    except ColumnsNotFound as unclear:
        how = "Choose with --actual COL and --predicted COL, by header, letter or range."
        raise UserError(f"{unclear}\n{how}") from unclear
    except BadCells as problem:
        if problem.reason.cure is not Cure.SETTLE_SEPARATORS:
            raise
        raise UserError(f'{problem} Or give the decimal mark: --decimal "." or ",".') from problem


def _flags(answer: Answer) -> Iterator[str]:
    """In double quotes where need be, which Windows' shells and the others all take."""
    for name, value in answer.options.items():
        for each in value if name in _REPEATED else [value]:
            typed = (
                each if re.fullmatch(r"[\w:,./-]+", each) else '"' + each.replace('"', r"\"") + '"'
            )
            yield f"{_OPTIONS[name][0] if name in _OPTIONS else f'--{name}'} {typed}"
