"""Reads csv and tab-separated text."""

import csv
import io
import locale
import re
import sys
from dataclasses import replace
from itertools import islice, pairwise

import chardet
import numpy as np

from xlmetrics.core.errors import UserError
from xlmetrics.core.keys import codes_in_use
from xlmetrics.files.contents import Contents
from xlmetrics.files.delimited.columns import Columns
from xlmetrics.files.delimited.records import Records
from xlmetrics.files.sheet import Sheet
from xlmetrics.files.store import Note
from xlmetrics.text.exported import exported_digits
from xlmetrics.text.numbers import COMMA, POINT, Separators

#: Where two fit equally well, the first is the less likely to be there by chance.
_DELIMITERS = "\t;|,"
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;]*(?=[\r\n])', re.IGNORECASE)
_SAMPLE_BYTES, _SAMPLE_ROWS = 100_000, 200
_UNICODE = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")),
)
_ONES = str.maketrans("023456789", "1" * 9)
_NOT_TEXT = "it is damaged, or is not a workbook or text."


def read(
    content: bytes, name: str, separators: Separators | None, encoding: str | None
) -> Contents:
    """One sheet, whose columns are read as they are asked for."""
    content, notes = _as_utf8(content, encoding)
    sample = content[:_SAMPLE_BYTES].decode(errors="ignore")
    stated = _SEP_LINE.match(sample)
    delimiter = stated[1] if stated else _delimiter(sample)
    if not delimiter.isascii():
        raise UserError(f"its delimiter, {delimiter}, is not an ASCII character. Use ; or a tab.")
    records = Records.of(content, delimiter)
    if stated:
        records = replace(records, firsts=records.firsts[1:])
    elif delimiter == ",":
        _check_unsplit(records)
    columns = Columns(records, delimiter, separators, not _is_aligned(sample, delimiter), notes)
    sheet = Sheet(name, columns, columns.shown_as, separators)
    return Contents({name: True}, lambda _: sheet)


def _as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, list[Note]]:
    """The text, and a note if it was taken to be in the system's code page."""
    chosen = encoding or _encoding_of(content)
    try:
        text = content.decode(chosen)
    except LookupError as error:
        raise UserError(f"there is no encoding called {encoding}. Try cp1252 or utf-8.") from error
    except UnicodeError as error:
        raise UserError(
            f"it is not {encoding or f'Unicode or {chosen}'} text. If it is a csv file, name its "
            "encoding, such as --encoding cp1250, or save it as CSV UTF-8."
        ) from error
    if "\0" in text:
        raise UserError(_NOT_TEXT)
    note = Note(f"The file was read as {chosen} text. If its letters look wrong, use --encoding.")
    return text.removeprefix("\ufeff").encode(), [] if encoding or chosen in _UNICODE else [note]


def _encoding_of(content: bytes) -> str:
    """Unicode, or the code page in which this system's Excel saves a plain csv file."""
    code_page = locale.getencoding() if sys.platform == "win32" else "cp1252"
    # Windows can be set to UTF-8, which it calls cp65001.
    code_page = "cp1252" if code_page in ("cp65001", "utf-8") else code_page
    found = chardet.detect(
        content,
        max_bytes=len(content),
        include_encodings=[*_UNICODE, code_page],
        no_match_encoding=code_page,
        compat_names=False,
    )["encoding"]
    if found is None:
        raise UserError(_NOT_TEXT)
    return found


def _delimiter(sample: str) -> str:
    """The one that leaves the numbers whole: commas would cut 1,5;2,5 into 1 and 5;2 and 5.

    csv.Sniffer is misled by just that, and by a title.
    """

    def fit(delimiter: str) -> tuple[int, int]:
        reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
        rows = [row for row in islice(filter(None, reader), _SAMPLE_ROWS) if len(row) > 1]
        numbers = "".join(field for row in rows for field in row if _is_number(field))
        return sum(map(str.isdigit, numbers)), len(rows)

    return max(_DELIMITERS, key=fit)


def _is_number(field: str) -> bool:
    shape = field.translate(_ONES)  # Of which there are few, and their readings are cached.
    return bool(exported_digits(shape, POINT) or exported_digits(shape, COMMA))


def _is_aligned(sample: str, delimiter: str) -> bool:
    """Whether spaces lay the file out, as in "a | b". Excel would pad a first number too."""
    spaced = sample.count(f" {delimiter} ")
    return spaced >= sample.count(delimiter) - 1 and spaced > 0 and "\n " not in sample


def _has_split_number(row: list[str], width: int) -> bool:
    """Whether two fields of digits may be one number, and push text beyond the last column."""
    are_halves = (_is_number(f"{a}.{b}") and b.isdigit() for a, b in pairwise(row[: width + 1]))
    return bool(row[width - 1] and row[width]) and any(are_halves)


def _check_unsplit(records: Records) -> None:
    """Refuse a file in which a comma inside a number seems to have shifted the columns."""
    lengths = codes_in_use(records.widths)
    if len(lengths) < 2:
        return
    samples = [np.flatnonzero(records.widths == length)[:_SAMPLE_ROWS] for length in lengths]
    usual = int(np.bincount(records.widths).argmax())
    width = 0  # Of the widest row so far that ends in text, as a header does.
    for index in np.sort(np.concatenate(samples)).tolist():
        if records.widths[index] <= width:
            continue
        row = records.row(index).texts()
        if row == [""]:  # An empty line is no header.
            continue
        is_shifted = width == usual and _has_split_number(row, width)
        if not (is_shifted or _is_number(row[-1])):
            width = len(row)
        elif is_shifted or (width > 1 and all(map(_is_number, row[width - 1 :]))):
            raise UserError(
                f"line {records.line(index)} has {len(row)} fields where the header has {width}, "
                "so a comma in a number or a name may have split it. Put such a value in quotes "
                '("1,5"), or, if the columns are right, add a first line that says sep=,'
            )
