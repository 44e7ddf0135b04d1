"""The workbook's defined names: which cannot stay, and the twins to add or update."""

import re
from collections.abc import Collection

from xlmetrics.files.ooxml import Workbook
from xlmetrics.portable import markup
from xlmetrics.portable.formulas import loss_finder
from xlmetrics.portable.links import Links
from xlmetrics.twins import named, names_for, released
from xlmetrics.twins.named_lambda import Name

_NAME = markup.element("definedName")
_LIST = markup.element("definedNames")
#: What the format puts before the list of names.
_BEFORE = markup.element("sheets|functionGroups|externalReferences")


def drop_lost_names(book: Workbook, links: Links) -> dict[str, str]:
    """Take out the names that rest on a function with no twin. Return them, as `rewrite` wants."""
    lost: dict[str, str] = {}

    def drop(name: re.Match[bytes]) -> bytes:
        formula = markup.text(name["content"])
        if not lost_in(formula):
            return name[0]
        typed = markup.attributes(name)["name"]
        lost[typed.upper()] = typed
        if "LAMBDA(" in formula.upper() or "(" not in formula:  # Else RANK( is Excel's, not Rank.
            lost[f"{typed.upper()}("] = typed
        return b""

    while True:  # Until no name is left that uses one that went.
        lost_in = loss_finder(links, lost)
        old = book.package.read(book.part)
        if (new := _NAME.sub(drop, old)) == old:
            return lost
        book.package.write(book.part, new if _NAME.search(new) else _LIST.sub(b"", new, 1))


def update_twins(book: Workbook) -> list[str]:
    """Bring every unedited twin and helper up to date, and return the names that changed."""
    updated: set[str] = set()

    def update(found: re.Match[bytes]) -> bytes:
        ours = named(markup.attributes(found)["name"])
        stored = markup.text(found["content"])
        if not ours or stored == ours.stored or not released.is_ours(ours, stored):
            return found[0]
        updated.add(ours.name)
        formula = markup.escaped(ours.stored)
        with_help = markup.with_attributes(found, comment=ours.comment)
        return _NAME.sub(lambda name: markup.replaced(name, "content", formula), with_help)

    book.package.write(book.part, _NAME.sub(update, book.package.read(book.part)))
    return sorted(updated)


def add_twins(book: Workbook, functions: Collection[str]) -> list[str]:
    """Define whatever these twins and helpers need that is not there yet, and return its names."""
    old = book.package.read(book.part)
    present = {name.name.upper() for name in book.names() if name.sheet is None}
    missing = [name for name in names_for(functions) if name.name.upper() not in present]
    if missing:
        last = list(_BEFORE.finditer(old))[-1]
        existing = _LIST.search(old)
        start, end = existing.span() if existing else (last.end(), last.end())
        content = (existing and existing["content"]) or b""
        content += b"".join(_definition(name, last["prefix"]) for name in missing)
        names = b"<%sdefinedNames>%s</%sdefinedNames>" % (last["prefix"], content, last["prefix"])
        book.package.write(book.part, old[:start] + names + old[end:])
    return [name.name for name in missing]


def _definition(name: Name, prefix: bytes) -> bytes:
    comment = markup.escaped(name.comment, quotes=True)
    opening = b'<%sdefinedName name="%s" comment="%s">' % (prefix, name.name.encode(), comment)
    return b"%s%s</%sdefinedName>" % (opening, markup.escaped(name.stored), prefix)
