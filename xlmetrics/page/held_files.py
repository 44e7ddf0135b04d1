"""The user's files, in the worker's memory. Each is read once, however the settings change."""

import tempfile
from collections.abc import Collection
from contextlib import chdir
from pathlib import Path

from xlmetrics.files.book import Book, open_book
from xlmetrics.load.sources import Source
from xlmetrics.page.job import File

#: A folder for each file, by its id.
_folders: dict[int, tempfile.TemporaryDirectory[str]] = {}
_opened: dict[tuple[int, str, str | None, str | None], tuple[Book, Source]] = {}


def hold(number: int, content: bytes) -> None:
    _folders[number] = tempfile.TemporaryDirectory()
    Path(_folders[number].name, "file").write_bytes(content)


def keep_only(numbers: Collection[int]) -> None:
    for number in _folders.keys() - numbers:
        _folders.pop(number).cleanup()
    for key in [key for key in _opened if key[0] not in numbers]:
        del _opened[key]


def opened(
    file: File, decimal: str | None = None, encoding: str | None = None
) -> tuple[Book, Source]:
    key = file.id, file.name, decimal, encoding
    if key not in _opened:
        with chdir(_folders[file.id].name):  # So that messages have its name, and no folder.
            (held,) = Path().iterdir()
            book = open_book(held.rename(file.name), decimal=decimal, encoding=encoding)
        _opened[key] = book, Source.of_book(book)
    return _opened[key]
