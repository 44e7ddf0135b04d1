"""Opens a saved file of any supported format, and never changes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from xlmetrics.core.errors import UserError
from xlmetrics.files import limits
from xlmetrics.files.contents import Contents, DefinedName
from xlmetrics.files.formats import PROTECTED, read_contents
from xlmetrics.files.sheet import Sheet
from xlmetrics.files.structure import Table
from xlmetrics.text.numbers import COMMA, POINT, Separators

__all__ = ["SEPARATORS", "Book", "Sheet", "open_book", "read_bytes", "reading"]

#: The separators that go with each decimal mark.
SEPARATORS = {".": POINT, ",": COMMA}


class Book:
    """A workbook. A csv file is a workbook with one sheet, named after the file."""

    def __init__(self, path: Path, contents: Contents, separators: Separators | None) -> None:
        self.path = path
        #: The worksheets in order, hidden ones included.
        self.sheet_names = list(contents.visible)
        self.visible_sheet_names = [name for name, shown in contents.visible.items() if shown]
        #: Whether day 0 is 1 January 1904.
        self.date1904 = contents.date1904
        self._contents = contents
        self._separators = separators
        self._sheets: dict[str, Sheet] = {}

    def sheet(self, name: str | None = None) -> Sheet:
        """The sheet of this name, in any letter case; or the first that is visible."""
        name = self.sheet_name(name)
        if name not in self._sheets:
            with reading(self.path):
                sheet = self._contents.read(name)
            self._sheets[name] = replace(
                sheet,
                separators=sheet.separators or self._separators,
                # These read more of the file, and so can find more damage.
                shown_as=reading(self.path)(sheet.shown_as),
                spill=reading(self.path)(sheet.spill),
                formula=reading(self.path)(sheet.formula),
                read_structure=reading(self.path)(sheet.read_structure),
            )
        return self._sheets[name]

    def sheet_name(self, name: str | None = None) -> str:
        """The name of `sheet(name)` as the file spells it, without reading the sheet."""
        if name is None:
            return max(self.sheet_names, key=self._contents.visible.__getitem__)
        for spelling in (str, str.casefold, lambda text: text.strip().casefold()):
            for candidate in self.sheet_names:
                if spelling(candidate) == spelling(name):
                    return candidate
        listed = ", ".join(f"'{each}'" for each in self.sheet_names)
        raise UserError(f"{self.path} has no sheet '{name}'. Its sheets are {listed}.")

    def notes(self) -> list[str]:
        """What was assumed in reading the cells that have been asked for so far."""
        return [note for sheet in self._sheets.values() for note in sheet.notes()]

    @cached_property
    def names(self) -> list[DefinedName]:
        with reading(self.path):
            return self._contents.names()

    @cached_property
    def tables(self) -> list[Table]:
        with reading(self.path):
            return self._contents.tables()


def open_book(path: Path | str, *, decimal: str | None = None, encoding: str | None = None) -> Book:
    """Open a file. `decimal` is "." or ",", for numbers written as text; `encoding` is a csv's."""
    path = Path(path)
    separators = SEPARATORS[decimal] if decimal else None
    with reading(path):
        contents = read_contents(read_bytes(path), path, separators, encoding)
        if not contents.visible:
            raise UserError("it has no worksheet.")
    return Book(path, contents, separators)


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise UserError("it is a folder, not a file.")
        size = path.stat().st_size
        limits.check(size, limits.MAX_FILE_BYTES, "bytes")
        blocks: list[bytes] = []
        with path.open("rb") as file:
            # A file comes in one block, which is not copied. A pipe tells no size beforehand.
            while block := file.read(1 << 20 if blocks else size + 1):
                blocks.append(block)
                limits.check(sum(map(len, blocks)), limits.MAX_FILE_BYTES, "bytes")
    except FileNotFoundError as error:
        raise UserError("there is no such file.") from error
    except PermissionError as error:
        raise UserError(
            "it is locked, or you may not read it. If Excel has it open, close it and try again."
        ) from error
    except OSError as error:
        raise UserError(f"{error.strerror}.") from error
    return b"".join(blocks)


@contextmanager
def reading(path: Path, failure: str = "Cannot read {}") -> Iterator[None]:
    """Put the file's name on a reader's problem, and explain whatever a library raises."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, ImportError):
        raise
    except BaseException as error:  # A panic in calamine's Rust is not an Exception.
        raise UserError(f"{failure.format(path)}: {_cause(error)}") from error


def _cause(error: BaseException) -> str:
    text = str(error)
    if isinstance(error, UserError):
        return text
    if isinstance(error, MemoryError):
        return "there is not enough memory."
    if "Cell limit exceeded" in text:
        return limits.SPAN_TOO_LARGE
    if "password" in text.lower() or "encrypted" in text:
        return PROTECTED
    return f"it is damaged ({text or type(error).__name__}). Open it in Excel, and save it again."
