"""The Portable copy button. It converts a copy that Excel saves, so the workbook is untouched."""

import re
from pathlib import Path

from xlmetrics.addin.ribbon.boxes import message
from xlmetrics.addin.ribbon.scratch import scratch_file
from xlmetrics.core.errors import UserError
from xlmetrics.files.output import check_target
from xlmetrics.portable.convert import make_portable

#: By Workbook.FileFormat.
_SUFFIXES = {51: ".xlsx", 52: ".xlsm"}


def plan(_: object, full_name: str, file_format: int) -> tuple[str, str, str]:
    """Where Excel is to save its copy, a name to suggest, and the dialog's filter."""
    suffix = _SUFFIXES.get(file_format)
    if suffix is None:
        raise UserError(
            "Save this workbook as .xlsx or .xlsm first; other formats cannot be converted."
        )
    # A workbook on OneDrive has a web address for its name.
    original = Path(full_name.rpartition("/")[2] if re.match("https?:", full_name) else full_name)
    suggestion = original.with_name(f"{original.name.removesuffix(suffix)} portable{suffix}")
    copy = scratch_file(f"{original.name.removesuffix(suffix)}{suffix}")
    return copy, str(suggestion), f"Excel workbook (*{suffix}),*{suffix}"


def question(_: object, full_name: str, target: str) -> tuple[str]:
    """The question to ask before writing to `target`, if any."""
    check_target(Path(target), replace=True, source=Path(full_name))
    return (f"{Path(target).name} already exists. Replace it?" if Path(target).exists() else "",)


def convert(_: object, copy: str, target: str, replace: bool) -> tuple[str]:
    """Convert, and say what was done."""
    return (message(make_portable(Path(copy), Path(target), replace=replace)),)
