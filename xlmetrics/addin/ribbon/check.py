"""The Check setup button: the steps for Excel to take, then the page of their results."""

import os
import tempfile
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from xlmetrics.addin.ribbon.scratch import discard, scratch_file
from xlmetrics.addin.selfcheck import results_page, steps, verdicts
from xlmetrics.text.numbers import Separators


def plan(separators: Separators) -> list[str]:
    """A scratch file to discard afterwards, then each step's action, sheet, address and text."""
    scratch = scratch_file("steps")
    try:
        planned = steps.prepare(Path(scratch).parent, separators)
    except BaseException:
        discard(None, scratch)
        raise
    return [scratch, *chain.from_iterable((s.action, s.sheet, s.address, s.text) for s in planned)]


def crash(_: object, marker: str) -> tuple[()]:
    """End this process in the middle of a call, once. The add-in's second attempt is answered."""
    if Path(marker).exists():
        Path(marker).unlink()
        os._exit(1)
    return ()


def results(
    separators: Separators, taken: Sequence[Any], excel: Sequence[Any], names: str | None
) -> tuple[str]:
    """The page. `names` are the defined names of the workbooks that the user has open."""
    with tempfile.TemporaryDirectory() as folder:  # The Python that planned the steps has crashed.
        planned = steps.prepare(Path(folder), separators)
    found = [*verdicts.judged(planned, taken), *verdicts.of_names(names)]
    content = results_page.workbook(found, results_page.versions(separators, *excel))
    return (scratch_file("xlmetrics check.xlsx", content),)
