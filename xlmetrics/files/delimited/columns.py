"""The cells of a csv file. A column is read when it is first asked for."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from xlmetrics.files.delimited.fields import Reading, read_fields
from xlmetrics.files.delimited.marks import Evidence, decimal_mark, evidence_in
from xlmetrics.files.delimited.records import Records
from xlmetrics.files.delimited.shapes import Shape, shapes_of
from xlmetrics.files.sheet import Shown
from xlmetrics.files.store import Column, Note, Store
from xlmetrics.sheet.cells import column_letters
from xlmetrics.sheet.spans import Spans
from xlmetrics.text.dates import DAY_AND_MONTH, serials_of
from xlmetrics.text.numbers import POINT, Separators


class Columns(Store):
    """It answers as a workbook's store does, from the text."""

    def __init__(
        self,
        records: Records,
        delimiter: str,
        given: Separators | None,
        dashes: bool,
        file_notes: list[Note],
    ) -> None:
        self.records, self.delimiter, self.file_notes = records, delimiter, file_notes
        #: The separators that the user gave.
        self.given = given
        #: Whether a padded dash is a zero, which it is not where every delimiter is padded.
        self.dashes = dashes
        width = records.widths.max(initial=0)
        self.filled = [index + 1 for index in range(width) if records.is_filled(index)]
        self.bottom = records.filled_rows()
        self._read: dict[int, Reading] = {}
        self._notes: dict[int, list[Note]] = {}

    def cells(self, number: int) -> Column:
        return self._reading(number).cells

    def quantities(self, number: int) -> Column:
        return self._reading(number).quantities

    def notes(self, numbers: Collection[int] | None) -> list[Note]:
        numbers = sorted(self._read if numbers is None else set(numbers).intersection(self.filled))
        for number in numbers:
            self._reading(number)
        return [*self.file_notes, *(note for number in numbers for note in self._notes[number])]

    def has_text(self, text: str) -> bool:
        return any(text in reading.cells.labels for reading in self._read.values())

    def shown_as(self, row: int, column: int) -> Shown:
        return Shown(self._reading(column).shown[row - 1])

    def _reading(self, number: int) -> Reading:
        if number not in self._read:
            self._notes[number] = []
            self._read[number] = self._read_column(number)
            if len(self._read) == len(self.filled):
                del self.records  # Nothing needs the text any more.
        return self._read[number]

    def _read_column(self, number: int) -> Reading:
        fields = self.records.column(number - 1)
        alike = fields.grouping()
        distinct = fields[alike.firsts]
        shapes = list(shapes_of(distinct))
        ambiguous = [] if self.given else [shape for shape in shapes if shape.is_ambiguous]
        mark = None
        if ambiguous:  # How often values recur, and in what order, is evidence too.
            mark = decimal_mark(list(shapes_of(fields)), self.delimiter, lambda: self._evidence)
        if ambiguous and not self._is_ordinary(ambiguous, mark):
            row = int(alike.firsts[min(shape.rows[0] for shape in ambiguous)])
            self._notes[number].append(_mark_note(self._place(fields, row, number), mark))
        marked = [(shape, self._separators(shape, mark)) for shape in shapes]
        reading = read_fields(distinct, marked, self._dates, dashes=self.dashes, given=self.given)
        if reading.first_dash is not None:
            place = self._place(fields, int(alike.firsts[reading.first_dash]), number)
            self._notes[number].append(
                Note(f"{place}, padded as Excel exports a zero. Such dashes count as 0.")
            )
        return reading.take(alike.groups)

    def _separators(self, shape: Shape, of_column: Separators | None) -> Separators | None:
        """Those with which a shape is read; None leaves it as text."""
        if self.given:
            return self.given if self.given in shape.marks else None
        return of_column if shape.is_ambiguous else next(iter(shape.marks), None)

    def _is_ordinary(self, ambiguous: Sequence[Shape], mark: Separators | None) -> bool:
        """Whether they are decimals such as 1.234 between commas, which need no remark."""
        points_only = not any("," in shape.text for shape in ambiguous)
        return self.delimiter == "," and mark == POINT and points_only

    def _place(self, fields: Spans, row: int, number: int) -> str:
        value = fields[row : row + 1].texts()[0].strip()
        return f"In column {column_letters(number)}, line {self.records.line(row)} has {value}"

    @cached_property
    def _evidence(self) -> set[Evidence]:
        """What each column shows of the decimal mark."""
        every = (list(shapes_of(self.records.column(number - 1))) for number in self.filled)
        return {found for shapes in every for found in evidence_in(shapes, self.delimiter)}

    def _dates(self, texts: Sequence[str]) -> Mapping[str, float]:
        """Where a column does not show whether the day is first, the rest of the file may."""
        dates = serials_of(texts)
        year_last = list(filter(DAY_AND_MONTH.fullmatch, texts))
        if year_last and not any(text in dates for text in year_last):
            return serials_of([*texts, *self._year_last_dates])
        return dates

    @cached_property
    def _year_last_dates(self) -> list[str]:
        """As many of the file's dates as it takes to show their order, or that they have two."""
        found: dict[tuple[str, ...], str] = {}
        for number in self.filled:
            texts = self.records.column(number - 1).distinct()[1]
            for date in filter(None, map(DAY_AND_MONTH.fullmatch, texts)):
                found[date.group("first", "mark", "other")] = date.string
        return list(found.values())


def _mark_note(place: str, mark: Separators | None) -> Note:
    if mark is None:
        return Note(
            f"{place}, in which the mark may be decimal or may group thousands. "
            'Say which is the decimal mark, with --decimal "." or --decimal ",".',
            unsettled=True,
        )
    return Note(
        f'{place}, which was read with "{mark.decimal}" as the decimal mark. '
        f'If that is wrong, use --decimal "{mark.thousands}".'
    )
