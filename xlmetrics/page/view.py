"""All that the screen shows of a job, but for the cells. `View` in `web/calls.ts` is its type."""

from collections.abc import Iterable
from pathlib import Path

from xlmetrics.page.cells import outline
from xlmetrics.page.charts import drawn_chart
from xlmetrics.page.controls import controls
from xlmetrics.page.job import FileRole, Json
from xlmetrics.page.session import Session
from xlmetrics.page.tables import drawn_table
from xlmetrics.page.wording import for_page
from xlmetrics.report import Finding
from xlmetrics.report.document import LEFT_OUT, Document

_TAKE_FUNCTIONS = (".xlsx", ".xlsm")


def view_of(session: Session) -> Json:
    job = session.job
    books = (
        f for f in job.having(FileRole.ACTUALS) if Path(f.name).suffix.lower() in _TAKE_FUNCTIONS
    )
    return {
        "job": job.as_json(),
        "file_roles": list(FileRole),
        "workbook": next((file.id for file in books), None),
        "sheets": [outline(session, sheet) for sheet in session.sheets],
        "controls": controls(session),
        "questions": [
            {"text": for_page(each.text), "answers": [_answer(a.text) for a in each.answers]}
            for each in session.questions
        ],
        "problem": session.problem,
        "report": session.document and _report(session.document),
    }


def _answer(text: str) -> Json:
    words, start, figures = text.rpartition(" (RMSE ")
    return {"text": words, "figures": f"RMSE {figures[:-1]}"} if start else {"text": text}


def _report(document: Document) -> Json:
    """Its tabs are those of the workbook. Only the first comes with its content."""
    several = len(document.chapters) > 1
    tabs: list[Json] = [{"name": "Summary", "address": [None]}]
    for at, chapter in enumerate(document.chapters):
        tabs += [{"name": chapter.name, "address": [at]}] * several
        of = chapter.name * several
        tabs += [{"name": name, "address": [at, name], "of": of} for name in chapter.details()]
    tabs.append({"name": LEFT_OUT, "address": [None, LEFT_OUT]})
    return {"tabs": tabs, "summary": drawn_summary(document, None)}


def drawn_summary(document: Document, chapter: int | None) -> Json:
    summary = (document if chapter is None else document.chapters[chapter]).summary()
    return {
        "title": summary.title,
        "subtitle": summary.subtitle,
        "sections": [
            {
                "heading": section.heading,
                "tables": [
                    drawn_table(table, [chapter, at, number], range(len(table)))
                    for number, table in enumerate(section.tables)
                ],
                "note": section.note,
                "sentences": _sentences(section.sentences),
                "charts": [list(map(drawn_chart, row)) for row in section.charts],
            }
            for at, section in enumerate(summary.sections)
        ],
        "small_print": _sentences(summary.small_print),
    }


def _sentences(findings: Iterable[Finding]) -> list[Json]:
    return [{"topic": topic, "text": for_page(text)} for topic, text in findings]
