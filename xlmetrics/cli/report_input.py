"""The options by which `xlmetrics report` is told what to score, and its questions."""

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from xlmetrics.cli.progress import progress
from xlmetrics.core.errors import Cure, UserError
from xlmetrics.detect.answers import questions_with_figures, with_figures
from xlmetrics.detect.proposal import Answer, Proposal, Question
from xlmetrics.detect.proposer import like, propose
from xlmetrics.files.book import open_book
from xlmetrics.load.part import BadCells
from xlmetrics.load.sources import Source, Sources, stored_in
from xlmetrics.load.table import ColumnsNotFound
from xlmetrics.settings import DECLARED, NONE, Settings, Takes
from xlmetrics.settings.typed import as_options, changed, value_of

_METAVARS = {Takes.COLUMN: "COL", Takes.SHEET: "NAME", Takes.PERIOD: "DATE"}
_OWN_METAVARS = {"lookup": "TABLE", "lag": "N", "year_starts": "MONTH"}
#: Such an option by itself says yes.
_SWITCH: dict[str, Any] = {"nargs": "?", "const": "yes"}


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="an xlsx, xlsm, xlsb, xls, ods or csv file"
    )
    for flag, metavar, what in (
        ("--forecast", "FILE", "a file of predictions; repeat it for snapshots or rival models"),
        ("--like", "REPORT.xlsx", "use that report's settings; other options override them"),
    ):
        parser.add_argument(
            flag, metavar=metavar, type=Path, action="append", default=[], help=what
        )
    groups = {
        True: parser.add_argument_group("common settings"),
        False: parser.add_argument_group("more settings"),
    }
    for name, setting in DECLARED.items():
        groups[setting.common].add_argument(
            setting.flag,
            dest=name,
            metavar="|".join(setting.choices)
            or _OWN_METAVARS.get(name)
            or _METAVARS.get(setting.takes, setting.takes.upper()),
            help="a file or " * (name == "lookup")
            + setting.help
            + "; may be repeated" * setting.many,
            action="append",
            default=[],
            **(_SWITCH if setting.choices == ("yes", "no") else {}),
        )


def settled(arguments: argparse.Namespace) -> Proposal:
    """The proposal, once each question is answered. Whatever stops it is put as options."""
    try:
        with progress(1) as begin:  # No bar is drawn while a question waits.
            begin("Reading the file")
            sources, given = _inputs(arguments)
            proposal = propose(sources, given)
        while proposal.questions:
            if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
                raise UserError("\n".join(_with_options(questions_with_figures(proposal))))
            answer = _asked(with_figures(proposal, proposal.questions[0]))
            proposal = propose(sources, answer.applied_to(proposal.given))
        proposal.loaded()
    except ColumnsNotFound as unclear:
        how = "Choose with --actual COL and --predicted COL, by header, letter or range."
        raise UserError(f"{unclear}\n{how}") from unclear
    except BadCells as problem:
        if problem.reason.cure is not Cure.SETTLE_SEPARATORS:
            raise
        raise UserError(f'{problem} Or give the decimal mark: --decimal "." or ",".') from problem
    return proposal


def _inputs(arguments: argparse.Namespace) -> tuple[Sources, Settings]:
    if len(arguments.like) > 1:
        raise UserError(f"--like takes one file, but was given {len(arguments.like)}.")
    values = {name: value_of(each, getattr(arguments, name)) for name, each in DECLARED.items()}
    given = changed(Settings(), values)
    stored = stored_in(open_book(arguments.like[0])) if arguments.like else None
    earlier = stored.lasting if stored else given
    decimal, encoding = given.decimal or earlier.decimal, given.encoding or earlier.encoding

    paths = [arguments.file, *arguments.forecast, *map(Path, arguments.lookup)]

    def opened(path: Path) -> Source:
        book = open_book(path, decimal=decimal, encoding=encoding)
        return Source.of_book(book, _title(path, paths))

    first = opened(arguments.file)
    # Only what is typed here may be a file: a stored `lookup` always means a sheet.
    own = {name.casefold() for name in (*first.sheet_names, NONE)}
    sheets = tuple(name for name in arguments.lookup if name.casefold() in own)
    lookups = [opened(Path(name)) for name in arguments.lookup if name not in sheets]
    given = replace(given, lookup=sheets or None)
    forecasts = Source.of_several(list(map(opened, arguments.forecast)))
    sources = Sources(first, forecasts, lookups=lookups)
    return sources, like(stored, sources, given) if stored else given


def _title(path: Path, every: Sequence[Path]) -> str:
    """Its name, with as many of its folders as tell it from the other files."""
    own = path.resolve().parts
    others = {each.resolve().parts for each in every} - {own}
    count = next(n for n in range(1, len(own) + 1) if all(o[-n:] != own[-n:] for o in others))
    return "/".join(own[-count:]) if count > 1 else path.name


def _with_options(questions: Sequence[Question]) -> Iterator[str]:
    for question in questions:
        yield question.text
        yield from (f"  {answer.text}: {_options(answer)}" for answer in question.answers)
    if "actual" in questions[0].answers[0].changes:
        yield "Or choose other columns, with --actual COL and --predicted COL."
    if len(questions) > 1:
        yield "Add the options of one answer to each question."


def _options(answer: Answer) -> str:
    """In double quotes where need be, which Windows' shells and the others all take."""
    typed = []
    for flag, word in as_options(answer.changes):
        quoted = word if re.fullmatch(r"[\w:,./-]+", word) else f'"{word}"'
        is_like_flag = word.startswith("-") and not re.fullmatch(r"-\d*\.?\d+", word)
        typed.append(f"{flag}={quoted}" if is_like_flag else f"{flag} {quoted}")
    return " ".join(typed)


def _asked(question: Question) -> Answer:
    print(question.text)
    for number, answer in enumerate(question.answers, 1):
        print(f"  {number}: {answer.text}\n     {_options(answer)}")
    numbers = [str(number) for number in range(1, len(question.answers) + 1)]
    try:
        while (
            typed := input("Type the number of your answer, or nothing to stop: ").strip()
        ) not in ("", *numbers):
            continue
    except EOFError:
        typed = ""
    if not typed:
        raise UserError("Nothing was done.")
    return question.answers[int(typed) - 1]
