"""The user's files, in the worker's memory. Each is read once, however the settings change."""

import shutil
import tempfile
from collections.abc import Collection
from contextlib import chdir
from functools import cache
from pathlib import Path

from xlmetrics.files.book import Book, open_book
from xlmetrics.load.sources import Source
from xlmetrics.page.job import File

_opened: dict[tuple[int, str, str | None, str | None], tuple[Book, Source]] = {}


@cache
def _root() -> Path:
    return Path(tempfile.mkdtemp())


def hold(number: int, name: str, content: bytes) -> None:
    (folder := _root() / str(number)).mkdir(exist_ok=True)
    (folder / name).write_bytes(content)


def keep_only(numbers: Collection[int]) -> None:
    for folder in _root().iterdir():
        if int(folder.name) not in numbers:
            shutil.rmtree(folder)
    for key in [key for key in _opened if key[0] not in numbers]:
        del _opened[key]


def opened(
    file: File, decimal: str | None = None, encoding: str | None = None
) -> tuple[Book, Source]:
    key = file.id, file.name, decimal, encoding
    if key not in _opened:
        with chdir(_root() / str(file.id)):  # So that messages have its name, and no folder.
            (held,) = Path().iterdir()
            book = open_book(held.rename(file.name), decimal=decimal, encoding=encoding)
        _opened[key] = book, Source.of_book(book)
    return _opened[key]
