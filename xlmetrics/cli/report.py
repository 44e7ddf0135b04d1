"""`xlmetrics report`: prints the measures for a saved file, and writes the report workbook."""

import argparse
import gc
import json
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from xlmetrics.cli.printing import keep_as_text, print_table
from xlmetrics.cli.progress import progress
from xlmetrics.cli.report_input import add_input_arguments, detect_from
from xlmetrics.core.errors import UserError
from xlmetrics.files.output import check_target, write_whole
from xlmetrics.report import Finding
from xlmetrics.report.exhibits.exhibit import Exhibit
from xlmetrics.report.extracting import extract_of
from xlmetrics.report.findings import findings, footnotes
from xlmetrics.report.json_data import as_data
from xlmetrics.report.printed import as_text, printed_exhibits
from xlmetrics.report.study import Study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("--measures", metavar="LIST", help='those to show, as in "RMSE,NSE,KGE"')
    parser.add_argument(
        "--focus", metavar="COL", help="the model to describe and draw; by default the best"
    )
    parser.add_argument(
        "-o", "--output", metavar="OUT.xlsx", type=Path, help="write the report workbook"
    )
    parser.add_argument("--force", action="store_true", help="replace OUT.xlsx if it exists")
    parser.add_argument("--json", action="store_true", help="print JSON, at full precision")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Searching a large sheet's rows for cycles, of which they have none, costs an eighth more."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_collector_paused()
def run(arguments: argparse.Namespace) -> int:
    target: Path | None = arguments.output
    if target:
        for source in filter(None, (arguments.file, arguments.forecast)):
            check_target(target, replace=arguments.force, source=source)
        if target.suffix.lower() != ".xlsx":
            raise UserError(f"The report is a workbook, so its name must end in .xlsx: {target}")
    with progress(3 + bool(target)) as begin:
        begin("Reading the file")
        study = Study(extract_of(detect_from(arguments)), arguments.measures, arguments.focus)
        gc.collect(0)  # The file's cells are no longer needed.
        begin("Scoring the predictions")
        study.work_ahead()
        said = [*findings(study), *footnotes(study)]
        begin("Making the tables")
        data = as_data(study, said) if arguments.json else None
        exhibits = [] if data else printed_exhibits(study)
        cut_short = []
        if target:
            begin("Writing the workbook")
            cut_short = _write(study, target, arguments)
    if data:
        _print_json(data)
        return 0
    _say([Finding("Data", study.found.source), *study.found.notes])
    for exhibit in exhibits:
        _show(exhibit)
    print()
    _say(said)
    if target:
        print(f"\nWrote {target}")
        _say(cut_short)
    return 0


def _write(study: Study, target: Path, arguments: argparse.Namespace) -> list[Finding]:
    """Write the workbook, and say what it had no room for."""
    from xlmetrics.report import workbook  # XlsxWriter is slow to import.

    sheets = workbook.detail_sheets(study)
    content = workbook.workbook_of(study, sheets)
    write_whole(target, content, replace=arguments.force, source=arguments.file)
    return workbook.omissions(sheets)


def _print_json(data: object) -> None:
    """In batches: for many groups, one string doubles the memory and single pieces are slow."""
    pieces = json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(data)
    while batch := "".join(islice(pieces, 100_000)):
        sys.stdout.write(batch)
    print()


def _show(exhibit: Exhibit) -> None:
    print()
    if exhibit.caption:
        _print_line(f"{exhibit.caption}:")
    print_table(as_text(exhibit, aligned=sys.stdout.isatty()))
    if exhibit.note:
        _print_line(exhibit.note)


def _say(sentences: Sequence[Finding]) -> None:
    for topic, text in sentences:
        _print_line(f"{topic}{'' if topic.endswith('?') else ':'} {text}")


def _print_line(line: str) -> None:
    """Wrapped for a terminal. Piped, it may be pasted into a cell, and may begin with a label."""
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns, 100)
        print(textwrap.fill(line, width, subsequent_indent="  "))
    else:
        print(keep_as_text(line))
