"""What comes of a job: its sheets, how they are read, and the report or what stands in its way."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

from xlmetrics.core.errors import MetricError, UserError
from xlmetrics.detect.answers import questions_with_figures
from xlmetrics.detect.columns import propose_columns
from xlmetrics.detect.proposal import Proposal, Question
from xlmetrics.detect.proposer import like, propose
from xlmetrics.detect.tables import find_tables
from xlmetrics.load.listing import Listing
from xlmetrics.load.loader import Loaded
from xlmetrics.load.lookups import lookup_table
from xlmetrics.load.page import Page
from xlmetrics.load.quantities import tables_of
from xlmetrics.load.sources import Source, Sources, stored_in
from xlmetrics.load.table import ColumnsNotFound, Table
from xlmetrics.page.held_files import opened
from xlmetrics.page.job import FileRole, Job, Json
from xlmetrics.page.wording import problem_of
from xlmetrics.report.document import Document
from xlmetrics.report.extracting import reading_of
from xlmetrics.report.reading import Reading
from xlmetrics.settings import DECLARED, Settings, Takes
from xlmetrics.settings.typed import Value, changed

#: Tells the user which step has begun.
Progress: TypeAlias = Callable[[str], None]


class Sheet(NamedTuple):
    """A sheet that is in use."""

    page: Page
    #: Those that the settings name, or else all that can be found; the longest first.
    tables: Sequence[Table]
    #: The setting that chooses it, and the sheets that there are to choose from.
    setting: str
    sheet_names: Sequence[str]
    #: The settings that cannot name its columns.
    lacks: tuple[str, ...]

    @property
    def of_forecasts(self) -> bool:
        return self.setting == "forecast_sheet"

    @property
    def has_values(self) -> bool:
        return self.setting != "lookup"


class Session:
    """It goes as far as it can, and keeps what it has then, so that the cells are always shown."""

    def __init__(self, job: Job, progress: Progress) -> None:
        self.job = job
        #: The job's settings, over those of an earlier report.
        self.given = job.settings
        self.sources: Sources | None = None
        self.proposal: Proposal | None = None
        self.questions: Sequence[Question] = ()
        self.loaded: Loaded | None = None
        self.reading: Reading | None = None
        self.document: Document | None = None
        self.problem: Json | None = None
        try:
            self._run(progress)
        except Exception as error:
            self.problem = problem_of(error)

    def _run(self, progress: Progress) -> None:
        progress("Reading the cells")
        sources = self._open()
        self._require_both()
        try:
            self.proposal = propose(sources, self.given)
        except UserError:
            self.proposal = Proposal(sources, self.given, self.given)
            with suppress(UserError, MetricError):  # Its columns may be known all the same.
                propose_columns(self.proposal)
            raise
        if self.proposal.questions:
            progress("Working out each answer")
            self.questions = questions_with_figures(self.proposal)
            return
        self.loaded = self.proposal.loaded()
        self.reading = reading_of(self.proposal)
        progress("Scoring the predictions")
        document = Document(self.reading)
        document.summary()
        self.document = document

    def _open(self) -> Sources:
        job = self.job
        stored = next((stored_in(opened(f)[0]) for f in job.having(FileRole.REPORT)), None)
        if not job.having(FileRole.ACTUALS):
            raise UserError("Now add the file that has the actual values.")
        earlier = stored.lasting if stored else self.given
        decimal = self.given.decimal or earlier.decimal
        encoding = self.given.encoding or earlier.encoding
        first, forecasts, lookups = (
            [opened(file, decimal, encoding)[1] for file in job.having(role)]
            for role in (FileRole.ACTUALS, FileRole.FORECAST, FileRole.LOOKUP)
        )
        self.sources = Sources(first[0], Source.of_several(forecasts), lookups=lookups)
        if stored:
            self.given = like(stored, self.sources, self.given)
        return self.sources

    def _require_both(self) -> None:
        """The proposer would give a column back the role that the user has just taken from it."""
        for name in ("actual", "predicted")[: 2 - (self.given.actual_holds == "errors")]:
            if getattr(self.given, name) == ():
                raise ColumnsNotFound(f"No column is marked as {DECLARED[name].title}.")

    @cached_property
    def in_question(self) -> dict[str, Value]:
        """What the proposer went on with, but the user has yet to say."""
        questions = self.proposal.questions if self.proposal else ()
        asked = [answer.changes for each in questions for answer in each.answers]
        guessed = {n: v for each in questions for n, v in each.answers[0].changes.items()}
        guessed["skip"] = tuple(
            item for each in questions for item in each.answers[0].changes.get("skip") or ()
        )
        return {name: guessed.get(name) for changes in asked for name in changes}

    @cached_property
    def settings(self) -> Settings:
        """Those that are given, and those that the proposer is sure of."""
        if not self.proposal:
            return self.given
        known: dict[str, Value] = {}
        for name, guess in self.in_question.items():
            if DECLARED[name].additive:
                items = getattr(self.proposal.settings, name) or ()
                known[name] = tuple(item for item in items if item not in (guess or ())) or None
            elif DECLARED[name].takes is not Takes.SHEET and name not in ("table", "direction"):
                known[name] = getattr(self.given, name)  # Those say which cells to show.
        return changed(self.proposal.settings, known)

    @cached_property
    def sheets(self) -> list[Sheet]:
        """If the settings name a sheet that cannot be read, the first is there to choose from."""
        if not (sources := self.sources):
            return []
        for settings in (self.settings, replace(self.settings, direction=None), Settings()):
            with suppress(UserError):
                return _sheets(sources, settings)
        with suppress(UserError):  # The files of predictions do not go together.
            return _sheets(Sources(sources.actuals), Settings())
        return []

    def release(self) -> None:
        """Each choice of rows leaves a copy of the data with its sheet. Keep only this one's."""
        used = [each for p in (self.loaded.parts if self.loaded else ()) for each in p.frame.lists]
        for made in (sheet.page.made for sheet in self.sheets):
            for key in [k for k, v in made.items() if isinstance(v, Listing) and v not in used]:
                del made[key]


def _sheets(sources: Sources, settings: Settings) -> list[Sheet]:
    pages = sources.pages(settings)
    named: Sequence[Sequence[Table]] = [[], []]
    with suppress(UserError):
        named = tables_of(pages, settings)
    roles = (
        ("sheet", sources.actuals.sheet_names, ("predicted",) * (len(pages) - 1)),
        ("forecast_sheet", (sources.forecasts or sources.actuals).sheet_names, ("actual",)),
    )
    found = [
        Sheet(page, sorted(tables or find_tables(page), key=lambda table: -table.height), *role)
        for page, tables, role in zip(pages, named, roles, strict=False)
    ]
    for page in sources.lookup_pages(settings):
        tables = []
        with suppress(UserError):  # The report says what is wrong with it.
            tables = [lookup_table(page)]
        found.append(Sheet(page, tables, "lookup", (), ("actual", "predicted", "on")))
    return found


_latest: list[Session] = []


def session_of(job: Job, progress: Progress) -> Session:
    """Only the latest is kept, since each holds a copy of the data."""
    if not _latest or _latest[0].job != job:
        if _latest:
            _latest.pop().release()
        _latest.append(Session(job, progress))
    return _latest[0]
