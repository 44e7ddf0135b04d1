"""What each lookup was joined on, and the keys that it lacks or repeats."""

from collections.abc import Sequence
from typing import Any

from xlmetrics.core.precise import Indexes
from xlmetrics.load.column import Column
from xlmetrics.load.lookups import Lookup
from xlmetrics.load.part import Part
from xlmetrics.load.periods import period_name
from xlmetrics.report import Finding
from xlmetrics.sheet.header_words import folded
from xlmetrics.text.wording import counted, listed, shortened


def lookup_outcome(part: Part) -> tuple[list[Finding], list[dict[str, Any]]]:
    """For the reader and for `--json`."""
    by_name: dict[str, dict[Lookup, None]] = {}
    for lookup in (each for listing in part.frame.lists for each in listing.lookups):
        by_name.setdefault(lookup.table.page.name, {})[lookup] = None
    records = [_record(name, list(own)) for name, own in by_name.items()]
    said = " ".join(
        _worded(record, own, has_weight=part.data.weights is not None)
        for record, (own, *_) in zip(records, by_name.values(), strict=True)
    )
    return [Finding("Lookup", said)] * bool(said), records


def _record(name: str, lookups: Sequence[Lookup]) -> dict[str, Any]:
    lacking: dict[str, None] = {}
    repeated: dict[str, None] = {}
    conflicting: dict[str, None] = {}
    for each in lookups:
        ours, theirs = zip(*each.on, strict=True)
        lacking |= _names(ours, each.lacking)
        repeated |= _names(theirs, each.repeated)
        conflicting |= _names(theirs, each.repeated[each.conflicting])
    return {
        "source": name,
        "on": [theirs.name for _, theirs in lookups[0].on],
        "lacking": list(lacking),
        "rows_lacking": sum(each.rows_lacking for each in lookups),
        "repeated": list(repeated),
        "conflicting": list(conflicting),
    }


def _names(columns: Sequence[Column], rows: Indexes) -> dict[str, None]:
    return dict.fromkeys(period_name([c.key for c in columns], row) for row in rows.tolist())


def _worded(record: dict[str, Any], lookup: Lookup, *, has_weight: bool) -> str:
    def some(keys: Sequence[str]) -> str:
        return f"{counted(len(keys), 'key')} ({listed(list(map(shortened, keys)), most=5)})"

    on = [
        theirs.name + f" (the data's {ours.name})" * (folded(ours.name) != folded(theirs.name))
        for ours, theirs in lookup.on
    ]
    said = [f"{record['source']} is joined on {listed(on)}."]
    if record["lacking"]:
        rows = counted(record["rows_lacking"])
        said.append(f"It lacks {some(record['lacking'])}, so its columns are blank for {rows}.")
        said += ["A row with no weight is not scored."] * has_weight
    if record["conflicting"]:
        said.append(
            f"It has rows that differ for {some(record['conflicting'])}; the first is used."
        )
    if alike := [key for key in record["repeated"] if key not in set(record["conflicting"])]:
        said.append(f"It repeats {some(alike)} in rows that agree.")
    return " ".join(said if said[1:] else [*said, "It has every key, once."])
