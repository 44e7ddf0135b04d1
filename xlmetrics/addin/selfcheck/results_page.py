"""The page that Check setup shows. Users send it to us, so it holds nothing of theirs."""

import io
import platform
from collections import Counter
from collections.abc import Sequence
from importlib import metadata
from itertools import chain

import xlsxwriter

from xlmetrics import __version__
from xlmetrics.addin.ribbon.list_sheet import CELL, add_list
from xlmetrics.addin.selfcheck.verdicts import Outcome, Verdict
from xlmetrics.text.numbers import Separators

_WIDTHS = {"Result": 17, "Check": 46, "Formula": 52, "Detail": 56}
_COLOURS = {
    Outcome.FAILED: "#B3261E",
    Outcome.NOTE: "#8A5A00",
    Outcome.NOT_APPLICABLE: "#595959",
    Outcome.PASSED: "#1E6B34",
}
_ADVICE = (
    # Not as a file: on saving, Excel adds the user's name and folder.
    "To send us this page, copy its cells into a bug report. It holds none of your data.",
    "If your own cells still show #VALUE!, press Ctrl+Alt+F9 to calculate them again.",
)


def versions(
    separators: Separators, version: str, build: object, bits: int, system: str, country: float
) -> dict[str, str]:
    """What is installed. All but the separators are Excel's account of itself."""
    found = (metadata.distributions(name=name) for name in ("xlwings", "pywin32", "numpy"))
    packages = [f"{each.name} {each.version}" for each in chain.from_iterable(found)]
    return {
        "xlmetrics": __version__,
        "Excel": f"{version}, build {build}, {bits}-bit",
        "System": system,
        "Region": f'Country code {country:.0f}, decimal "{separators.decimal}", '
        f'thousands "{separators.thousands}"',
        "Python": ", ".join([platform.python_version(), *packages]),
    }


def workbook(verdicts: Sequence[Verdict], installed: dict[str, str]) -> bytes:
    """One sheet: the result, the versions, and a row for each check, with failures first."""
    counts = Counter(verdict.outcome for verdict in verdicts)
    failed = counts[Outcome.FAILED]
    tally = [f"{counts[o]} {o.value.lower()}" for o in reversed(Outcome) if o is not Outcome.NOTE]
    title = f"{failed} check{'s' * (failed > 1)} failed" if failed else "xlmetrics is working"
    verdicts = sorted(verdicts, key=lambda verdict: list(Outcome).index(verdict.outcome))
    rows = [(outcome, name[:1].upper() + name[1:], *rest) for outcome, name, *rest in verdicts]
    content, top = io.BytesIO(), 6 + len(installed)
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(content, options) as book:
        sheet = add_list(book, "Check setup", _WIDTHS, rows, top)
        sheet.ignore_errors({"number_stored_as_text": "A:D"})
        colour = _COLOURS[Outcome.FAILED if failed else Outcome.PASSED]
        sheet.write(0, 0, title, book.add_format({"bold": True, "size": 16, "color": colour}))
        sheet.write_column(1, 0, [", ".join(tally) + ".", *_ADVICE])
        sheet.write_column(5, 0, list(installed), book.add_format({"bold": True}))
        sheet.write_column(5, 1, list(installed.values()))
        for row, (outcome, *_) in enumerate(verdicts, top + 1):
            mark = book.add_format(CELL | {"bold": True, "color": _COLOURS[outcome]})
            sheet.write(row, 0, outcome.value, mark)
    return content.getvalue()
