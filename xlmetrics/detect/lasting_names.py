"""Names columns by their headers, so that next month's report finds them wherever they are."""

import re
from collections.abc import Sequence

from xlmetrics.detect.names import name_of
from xlmetrics.load.lookups import lookup_table
from xlmetrics.load.quantities import quantities_of
from xlmetrics.load.sources import Sources
from xlmetrics.load.table import Table
from xlmetrics.settings import DECLARED, Settings, Takes
from xlmetrics.settings.typed import changed, stated
from xlmetrics.sheet.header_words import folded

_ONE_COLUMN = re.compile(r"([A-Z]{1,3}|\d+(?=:))(:\1)?", re.IGNORECASE)
#: A sheet is no shell, so only the sign that pairs two keys is in the way.
_PAIRING = re.compile("=")


def with_headers(sources: Sources, settings: Settings) -> Settings:
    quantities = quantities_of(sources, settings)
    ours = [each.actual.table for each in quantities]
    theirs = [model.table for each in quantities for model in each.models] or ours
    lookups = list(map(lookup_table, sources.lookup_pages(settings)))

    def renamed(name: str, word: str) -> str:
        if name not in ("on", "lookup_on"):
            tables = {"actual": ours, "predicted": theirs}.get(name, [*ours, *theirs, *lookups])
            return _header(word, tables)
        first, _, second = word.partition("=")
        if name == "lookup_on":
            return f"{_header(first, [*ours, *theirs])}={second}" if second else word
        return "=".join(dict.fromkeys([_header(first, ours), _header(second or first, theirs)]))

    return changed(
        settings,
        {
            name: renamed(name, value)
            if isinstance(value, str)
            else tuple(renamed(name, word) for word in value)
            for name, value in stated(settings).items()
            if DECLARED[name].takes is Takes.COLUMN and value
        },
    )


def _header(word: str, tables: Sequence[Table]) -> str:
    """The word itself, unless it is the letter of a column that has a header of its own."""
    if _ONE_COLUMN.fullmatch(word) and not any(folded(word) in t.by_header for t in tables):
        for table in tables:
            for column in table.named(word):
                return name_of(column, table, tables, is_alone=False, unsafe=_PAIRING)
    return word
