"""Which file has the actual values or the predictions, or is a lookup or an earlier report."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from xlmetrics.core.errors import UserError
from xlmetrics.detect.meanings import meaning
from xlmetrics.detect.proposer import propose
from xlmetrics.detect.tables import find_tables
from xlmetrics.detect.two_sheets import actuals_first, is_keyed_list
from xlmetrics.detect.two_tables import list_values
from xlmetrics.load.page import Page
from xlmetrics.load.sources import Sources, stored_in
from xlmetrics.page.held_files import opened
from xlmetrics.page.job import File, FileRole, Job
from xlmetrics.report.option_names import settings_named_in
from xlmetrics.settings import Settings
from xlmetrics.sheet.cells import column_letters
from xlmetrics.sheet.display import label
from xlmetrics.sheet.header_words import PREDICTING, Meaning, meaning_of, names_price


def with_files(job: Job, files: Sequence[File], *, add: bool) -> Job:
    """New data takes the place of the old, unless asked to `add` or each is half of a pair."""
    reports = [file._replace(role=FileRole.REPORT) for file in files if _is_report(file)]
    new = [file for file in files if all(file.id != report.id for report in reports)]
    old = [file for file in job.files if file.role is not FileRole.REPORT]
    if len(reports) > 1:
        raise UserError("Several of these files are reports. Choose the one whose settings to use.")
    if new and old and not (add or _are_halves([*old, *new])):
        return Job(_named_apart([*_with_roles([], new), *reports]))
    joined = Job(_named_apart([*_with_roles(old, new), *(reports or job.having(FileRole.REPORT))]))
    is_same_data = not reports and _scored(joined) == _scored(job)
    return Job(joined.files, job.settings) if is_same_data else joined


def _named_apart(files: Sequence[File]) -> tuple[File, ...]:
    """A report knows a table by its file's name, so a second sales.csv becomes sales (b).csv."""
    names: dict[File, str] = {}
    for file in sorted(files):  # The one that was opened first keeps its name.
        path = Path(file.name)
        # Not by a number, since "plan 2024-03 (2)" would read as a snapshot of 2 March.
        marked = (f"{path.stem} ({column_letters(n).lower()}){path.suffix}" for n in count(2))
        taken = set(map(label, names.values()))
        names[file] = next(n for n in chain([file.name], marked) if label(n) not in taken)
    return tuple(file._replace(name=names[file]) for file in files)


def _scored(job: Job) -> list[File]:
    """If these change, the user's settings may name columns that are gone."""
    return [*job.having(FileRole.ACTUALS), *job.having(FileRole.FORECAST)]


def with_role(job: Job, number: int, role: FileRole) -> Job:
    """A file that had a role which only one can have takes the old role of this one."""
    chosen = next(file for file in job.files if file.id == number)
    holders = job.having(role) if role in (FileRole.ACTUALS, FileRole.REPORT) else []
    roles = dict.fromkeys(holders, chosen.role) | {chosen: role}
    return _with_actuals([f._replace(role=roles.get(f, f.role)) for f in job.files], but=number)


def without(job: Job, number: int) -> Job:
    rest = _with_actuals([file for file in job.files if file.id != number], but=number)
    is_report = any(file.id == number for file in job.having(FileRole.REPORT))
    return Job(rest.files, job.settings) if is_report else rest


def _with_actuals(files: list[File], but: int) -> Job:
    """If no file has the actual values, the first with predictions is taken to have them."""
    heirs = [f for f in files if f.role is FileRole.FORECAST and f.id != but]
    if heirs and all(file.role is not FileRole.ACTUALS for file in files):
        files[files.index(heirs[0])] = heirs[0]._replace(role=FileRole.ACTUALS)
    return Job(tuple(files))


def _with_roles(old: Sequence[File], new: Sequence[File]) -> list[File]:
    """Once there are several files, the user has seen their roles, and those stay."""
    every = [*old, *new]
    settled = list(old) if old[1:] or not new else []
    files = every[len(settled) :]
    has_time = len(every) > 1 and any(map(_has_periods, every))
    lookups = [file for file in files if every[1:] and _is_lookup(file, has_time)]
    lists = [file for file in files if file not in lookups] or files[: not settled]
    first = None if settled or not lists else _likeliest_actuals(lists)

    def role(file: File) -> FileRole:
        if file is first:
            return FileRole.ACTUALS
        return FileRole.FORECAST if file in lists else FileRole.LOOKUP

    found = [*settled, *(file._replace(role=role(file)) for file in files)]
    return sorted(found, key=lambda file: list(FileRole).index(file.role))


def _likeliest_actuals(files: Sequence[File]) -> File:
    """By their headers; where those say nothing, by their names."""

    def by_name(file: File) -> int:
        said = meaning_of(Path(file.name).stem)
        return (said in PREDICTING) - (said is Meaning.ACTUAL)

    first, *others = sorted(files, key=by_name)
    for file in others:
        with suppress(UserError):
            if actuals_first(_page(first), _page(file))[0] is _page(file):
                first = file
    return first


def _is_lookup(file: File, others_have_time: bool) -> bool:
    """An item list, prices or a calendar: it has no values to score, or none by period."""
    with suppress(UserError):
        if len(opened(file)[1].sheet_names) > 1 and not is_keyed_list(_page(file)):
            return False  # Its first sheet may be a cover.
        values = [c for table in find_tables(_page(file)) for c in list_values(table, Settings())]
        if any(meaning(column) in (Meaning.ACTUAL, *PREDICTING) for column in values):
            return False
        are_prices = all(names_price(column.header) for column in values)
        return are_prices or (others_have_time and not _has_periods(file))
    return False


def _has_periods(file: File) -> bool:
    with suppress(UserError):
        return any(
            column.parts or meaning(column) is Meaning.TIME
            for table in find_tables(_page(file))
            for column in (*table.columns, *list_values(table, Settings()))
        )
    return False


def _page(file: File) -> Page:
    return opened(file)[1].page(None)


def _is_report(file: File) -> bool:
    """A file that cannot be read is refused here, unless a setting may mend that."""
    try:
        book = opened(file)[0]
    except UserError as problem:
        if settings_named_in(str(problem)):
            return False
        raise
    try:
        return bool(stored_in(book))
    except UserError:
        if book.sheet_names[0] == "Summary" and book.sheet_names[-1] == "Chart data":
            raise  # It is a report, whose settings cannot be used.
        return False


def _are_halves(files: Sequence[File]) -> bool:
    with suppress(UserError):
        return len(files) == 2 and all(is_keyed_list(_page(f)) and not _has_pair(f) for f in files)
    return False


def _has_pair(file: File) -> bool:
    with suppress(UserError):
        return not propose(Sources(opened(file)[1]), Settings()).questions
    return False
