"""The report as data. The text, the workbook and the page only draw it, and know no measure.

A part that not every renderer needs is a function, and costs nothing until it is called.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from xlmetrics.report import Finding
from xlmetrics.report.blocks import Section, Summary, Table
from xlmetrics.report.exhibits import comparisons
from xlmetrics.report.exhibits.by_series import medians
from xlmetrics.report.exhibits.details import left_out_table
from xlmetrics.report.exhibits.exhibit import as_tables
from xlmetrics.report.exhibits.side_by_side import gauges_side_by_side
from xlmetrics.report.json_data import Record
from xlmetrics.report.kinds import chapter_of
from xlmetrics.report.kinds.general import Chapter, cut_short
from xlmetrics.report.reading import Extract, Reading
from xlmetrics.report.sentences.legend import legend
from xlmetrics.report.sentences.together import together
from xlmetrics.report.study import studies_of
from xlmetrics.report.units import in_readers_units
from xlmetrics.text.wording import shortened

LEFT_OUT = "Left out"


class Document:
    """A chapter for each quantity, and what they have in common."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self.source, self.settings = reading, reading.source, reading.record
        self.chapters = self._chapters([in_readers_units(each) for each in reading.quantities])
        self._studies = [chapter.study for chapter in self.chapters]
        self._together = tuple(together(self._studies))
        #: How the sheets were read, and what the quantities say together.
        self.notes = *reading.notes, *self._together
        #: What comes first: the only chapter's summary, or every quantity's figures.
        self.summary = cache(self._overview) if self.chapters[1:] else self.chapters[0].summary
        #: Each row that is not scored, with its reason.
        self.left_out = cache(partial(left_out_table, reading.left_out))

    def brief(self) -> tuple[Table, ...]:
        """What sets the quantities side by side, for a terminal. The summary has it too."""
        return as_tables([gauges_side_by_side(self._studies)])

    def json(self) -> Record:
        """Its figures are in the sheet's own units, so durations are days."""
        is_converted = any(study.found.is_duration for study in self._studies)
        as_stored = self._chapters(self._reading.quantities) if is_converted else self.chapters
        records = [
            stored.json() | {"findings": _records(told.sentences), "methods": told.methods().text}
            for stored, told in zip(as_stored, self.chapters, strict=True)
        ]
        if len(records) == 1:
            return {**self._reading.json, **records[0]}
        named = zip(self.chapters, records, strict=True)
        return {
            **self._reading.json,
            **records[0],
            # No model is the best of all, and the rest is about the first quantity.
            "models": [model for record in records for model in record["models"]],
            "compared": [],
            "best": None,
            "leads_on_every_count": None,
            "lead": None,
            "together": _records(self._together),
            "quantities": [{"name": chapter.name} | record for chapter, record in named],
        }

    def omissions(self) -> list[Finding]:
        """Which rows were kept, for each long table that could not hold them all."""
        found = []
        for chapter in self.chapters:
            whose = f"{chapter.name}, " * (len(self.chapters) > 1)
            found += [Finding(whose + topic, text) for topic, text in cut_short(chapter.details())]
        return found + cut_short({LEFT_OUT: self.left_out()})

    def _chapters(self, quantities: Sequence[Extract]) -> list[Chapter]:
        studies = studies_of(quantities, self.settings.used)
        return [chapter_of(study, self._reading) for study in studies]

    def _overview(self) -> Summary:
        """Each quantity's figures under its name. Units may differ, so they share no table."""
        sections = [Section(sentences=self._together)] * bool(self._together)
        if gauges := self.brief():
            sections.append(Section(tables=gauges, note=legend(self._studies[0])))
        for study in (each for each in self._studies if not gauges or each.names[1:]):
            first, *others = comparisons.best_models(study) or comparisons.of_quantiles(study)[:1]
            caption = ": ".join(filter(None, (shortened(study.found.name), first.caption)))
            shown = [replace(first, caption=caption), *others, medians(study)]
            is_new = all(legend(study) != each.note for each in sections)
            sections.append(Section(tables=as_tables(shown), note=legend(study) * is_new))
        how = f"The {len(self.chapters)} quantities are scored apart, and each has its own sheets."
        notes = Finding("Quantities", how), *self._reading.notes
        return Summary(self.chapters[0].title, self.source, tuple(sections), notes)


def _records(sentences: Sequence[Finding]) -> list[Record]:
    return [each._asdict() for each in sentences]
