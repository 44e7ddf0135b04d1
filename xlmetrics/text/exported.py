"""Numbers as programs export them to text files, which is freer than what a cell may hold."""

import re
from functools import lru_cache

from xlmetrics.text.numbers import MONEY, Digits, Separators, read_digits

#: Digits that would not survive as a number: 007, or an id longer than a cell's precision.
_KEY = re.compile(r"0\d+|\d{16,}")
#: As SAP and other ledgers write a negative amount.
_TRAILING_MINUS = re.compile(rf"(.*\d)\s?-(\s*{MONEY})?")
_ACCOUNTING_ZERO = re.compile(rf"\s+-\s+|\s*{MONEY}\s*-\s*|\s*-\s*{MONEY}\s*")
#: What Excel's currency formats write in other countries. Letters stand apart from the digits.
_OTHER_MONEY = re.compile(r"(?<!\w)(CHF|kr\.?|zł|Kč|Ft|lei)(?![\w.,])|R\$|[₽₺₩₪₫฿₱₴₦]")
_NUMBERING = re.compile(r"(?!0[.,])\d+[.,]\d*")
_MONTH_OR_RANK = re.compile(r"\d\d?\.(19|20)\d\d|(19|20)\d\d\.[01]?\d|\d+\.")


@lru_cache(maxsize=4096)
def exported_digits(text: str, separators: Separators) -> Digits | None:
    """The text's number with this decimal mark. Spaces or apostrophes may group the digits."""
    text = _OTHER_MONEY.sub("$", text.strip())
    if _KEY.fullmatch(text):
        return None
    if negative := _TRAILING_MINUS.fullmatch(text):
        text = f"-{negative[1]}{negative[2] or ''}"
    conventions = (separators, *(separators._replace(thousands=mark) for mark in " '"))
    return min(read_digits(text, conventions), default=None)


def is_accounting_zero(text: str) -> bool:
    """Whether it is the padded dash that Excel's accounting formats show, and export, for 0."""
    is_code = text[-1:].isdigit()  # As SKU-0042 is. It spares most text the patterns.
    return not is_code and bool(_ACCOUNTING_ZERO.fullmatch(_OTHER_MONEY.sub("$", text)))


def is_month_or_rank(text: str) -> bool:
    """Whether it is such as 03.2024, 2024.03 or 1., which are usual beside a decimal comma."""
    return bool(_MONTH_OR_RANK.fullmatch(text.strip()))


def may_be_numbering(text: str) -> bool:
    """Whether it could as well be a version, a section or an account: 1.2, 4000.10."""
    return bool(_NUMBERING.fullmatch(text.strip()))
