"""What the page's script may call. `web/calls.ts` has the same list, with its types."""

from pathlib import Path
from typing import Any

from xlmetrics.files import limits
from xlmetrics.files.book import reading
from xlmetrics.page import held_files
from xlmetrics.page.cells import window
from xlmetrics.page.changes import applied
from xlmetrics.page.charts import drawn_chart
from xlmetrics.page.clipboard import copied
from xlmetrics.page.examples import example_file
from xlmetrics.page.formulas import explained
from xlmetrics.page.job import FileRole, Job, Json
from xlmetrics.page.session import Progress, session_of
from xlmetrics.page.tables import Address, drawn_table, group_name, rows_of, table_at
from xlmetrics.page.view import drawn_summary, view_of
from xlmetrics.report.document import Document


class Calls:
    """Arguments and results are what JSON can hold, and bytes.

    The script sends the job with each call that is about one, so any call can follow a cancel.
    """

    def __init__(self, job: Job, progress: Progress) -> None:
        self._job, self._progress = job, progress

    @property
    def _document(self) -> Document:
        document = session_of(self._job, self._progress).document
        assert document, "The script asks for parts of a report only while it shows one."
        return document

    def prepare(self) -> None:
        """Python starts, and imports all this, while the user is still choosing a file."""

    def check_size(self, name: str, size: int) -> None:
        """Refuses a file before the browser spends memory on it."""
        with reading(Path(name)):
            limits.check(size, limits.MAX_FILE_BYTES, "bytes")

    def hold(self, files: list[Json], keep: list[int]) -> None:
        held_files.keep_only(keep)
        for file in files:
            held_files.hold(file["id"], file["content"])

    def example(self, name: str) -> Json:
        return {"name": f"made-up {name}.csv", "content": example_file(name)}

    def view(self, change: Json) -> Json | None:
        """None once no file is left."""
        changed = applied(self._job, change, self._progress)
        return view_of(session_of(changed, self._progress)) if changed.files else None

    def cells(self, sheet: int, **place: int) -> Json:
        session = session_of(self._job, self._progress)
        return window(session, session.sheets[sheet], **place)

    def summary(self, chapter: int) -> Json:
        return drawn_summary(self._document, chapter)

    def table(self, address: Address, start: int, **order: Any) -> Json:
        found = table_at(self._document, address)
        return drawn_table(found, address, rows_of(found, **order), start)

    def copy(self, address: Address, decimal: str, **order: Any) -> Json:
        found = table_at(self._document, address)
        return copied(found, rows_of(found, **order), decimal)

    def explain(self, address: Address, column: int) -> Json:
        found = table_at(self._document, address)
        loaded = session_of(self._job, self._progress).loaded
        assert loaded
        return explained(found, found.figures[column - len(found.labels)], loaded.quantities)

    def group_charts(self, address: Address, group: int) -> Json:
        charts = self._document.chapters[int(address[0] or 0)].charts_of_group(group)
        name = group_name(table_at(self._document, address), group)
        return {"name": name, "charts": list(map(drawn_chart, charts))}

    def workbook(self) -> Json:
        from xlmetrics.report.workbook import workbook_of  # XlsxWriter is slow to import.

        name = f"{Path(self._job.having(FileRole.ACTUALS)[0].name).stem} report.xlsx"
        return {"name": name, "content": workbook_of(self._document)}

    def add_functions(self, name: str, content: bytes) -> Json:
        """As `xlmetrics portable --all`: the copy, and what to tell the user."""
        from xlmetrics.portable.convert import portable_copy

        self._progress(f"Adding the functions to {name}")
        source = Path(name)
        target = source.with_stem(f"{source.stem} with functions")
        copy, message = portable_copy(content, source, target, all_functions=True)
        return {"name": target.name, "content": copy, "message": message}
