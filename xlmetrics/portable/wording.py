"""The sentences that tell the user what became of the workbook."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from xlmetrics.files.area import Area
from xlmetrics.portable.freeze import Frozen, where
from xlmetrics.text.wording import listed
from xlmetrics.twins import TWINS

_EXCELS = "Excel 365 and Excel 2024"


def headline(target: Path, namesakes: Collection[str]) -> str:
    if not namesakes:
        return f"Wrote {target}, which works without the add-in."
    return (
        f"Wrote {target}, but it is not portable: it still calls {in_full(sorted(namesakes))}.\n"
        "If that is xlmetrics under another name, use Data > Edit Links > Change Source to "
        "point the workbook at xlmetrics.xlam, and try again."
    )


def of_twins(twins: Collection[str], blocked: Mapping[str, str]) -> Iterator[str]:
    """`blocked` has those that were asked for, each with what is in its way."""
    if len(twins) + len(blocked) == len(TWINS) and twins:
        share = f"{len(twins)} of the" if blocked else "all"
        yield f"It has {share} {len(TWINS)} LAMBDA versions, for {_EXCELS}."
    elif twins:
        yield f"It has its own {in_full(twins)}, for {_EXCELS}."
    for clash in dict.fromkeys(blocked.values()):
        lacking = [twin for twin, its in blocked.items() if its == clash]
        yield f"It lacks our {in_full(lacking)}, because {clash}"


def of_frozen(frozen: Iterable[Frozen]) -> Iterator[str]:
    groups: dict[tuple[str, frozenset[str]], list[Area]] = defaultdict(list)
    for each in frozen:
        groups[each.sheet, each.lost].append(each.area)
    yield "These cells needed the add-in, and now hold their saved values:"
    for (sheet, lost), areas in groups.items():
        places = ", ".join(where(sheet, area) for area in _joined(areas))
        yield f"  {places} ({in_full(sorted(lost))})"


def _joined(areas: Iterable[Area]) -> list[Area]:
    """A formula that was filled down is one range."""
    joined: list[Area] = []
    for area in sorted(areas, key=lambda area: (area.left, area.right, area.top)):
        last = joined[-1] if joined else None
        if last and (last.left, last.right, last.bottom + 1) == (area.left, area.right, area.top):
            joined[-1] = last._replace(bottom=area.bottom)
        else:
            joined.append(area)
    return joined


def in_full(words: Collection[str]) -> str:
    """None is left out, for each may need the user's attention."""
    return listed(list(words), most=len(words))
