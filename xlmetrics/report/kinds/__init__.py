"""The kinds of report. Each has a module of its name, with a `Chapter` that says what it shows."""

from importlib import import_module

from xlmetrics.report.kinds.general import Chapter
from xlmetrics.report.reading import Reading
from xlmetrics.report.study import Study


def chapter_of(study: Study, reading: Reading) -> Chapter:
    """A run imports only the kind that it needs."""
    kind: type[Chapter] = import_module(f"{__name__}.{study.kind}").Chapter
    return kind(study, reading)
