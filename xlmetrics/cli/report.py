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
from xlmetrics.cli.report_input import add_input_arguments, settled
from xlmetrics.core.errors import UserError
from xlmetrics.files.output import check_target, write_whole
from xlmetrics.report import Finding
from xlmetrics.report.blocks import Table
from xlmetrics.report.document import Document
from xlmetrics.report.extracting import reading_of
from xlmetrics.report.printed import as_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "-o", "--output", metavar="OUT.xlsx", type=Path, help="write the report workbook"
    )
    parser.add_argument("--force", action="store_true", help="replace OUT.xlsx if it exists")
    parser.add_argument("--json", action="store_true", help="print JSON, at full precision")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Searching a large sheet's rows for cycles, of which they have none, costs an eighth more."""
    gc.disable()
    gc.freeze()  # The one search that we ask for need not go through the imported modules.
    try:
        yield
    finally:
        gc.freeze()  # With unfreeze, this makes every object old, so that no search is due.
        gc.unfreeze()
        gc.enable()


@_collector_paused()
def run(arguments: argparse.Namespace) -> int:
    target: Path | None = arguments.output
    if target:
        for source in (arguments.file, *arguments.forecast, *map(Path, arguments.lookup)):
            check_target(target, replace=arguments.force, source=source)
        if target.suffix.lower() != ".xlsx":
            raise UserError(f"The report is a workbook, so its name must end in .xlsx: {target}")
    reading = reading_of(settled(arguments))
    gc.collect(0)  # The file's cells are no longer needed.
    with progress(2 + bool(target)) as begin:
        begin("Scoring the predictions")
        document = Document(reading)
        begin("Making the tables")
        data = document.json() if arguments.json else None
        tables = [] if data else [chapter.brief() for chapter in document.chapters]
        if target:
            begin("Writing the workbook")
            from xlmetrics.report.workbook import workbook_of  # XlsxWriter is slow to import.

            content = workbook_of(document)
            write_whole(target, content, replace=arguments.force, source=arguments.file)
    if data:
        _print_json(data)
        return 0
    _print_text(document, tables)
    if target:
        print(f"\nWrote {target}")
        _say(document.omissions())
    return 0


def _print_text(document: Document, tables: Sequence[Sequence[Table]]) -> None:
    _say([Finding("Data", document.source), *document.notes])
    for table in document.brief():
        _show(table)
    for chapter, own in zip(document.chapters, tables, strict=True):
        if len(document.chapters) > 1:
            print()
            _say([Finding("Quantity", chapter.name)])
        for table in own:
            _show(table)
        print()
        _say([*chapter.sentences, chapter.methods()])


def _print_json(data: object) -> None:
    """In batches: for many groups, one string doubles the memory and single pieces are slow."""
    pieces = json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(data)
    while batch := "".join(islice(pieces, 100_000)):
        sys.stdout.write(batch)
    print()


def _show(table: Table) -> None:
    print()
    if table.caption:
        _print_line(f"{table.caption}:")
    print_table(as_text(table, aligned=sys.stdout.isatty()))
    if table.note:
        _print_line(table.note)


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
