"""From a saved workbook to its portable copy, for the command line, the ribbon and the page."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from xml.parsers import expat
from zipfile import is_zipfile

from xlmetrics.core.errors import UserError
from xlmetrics.files.book import read_bytes, reading
from xlmetrics.files.formats import read_contents
from xlmetrics.files.ooxml import Workbook
from xlmetrics.files.output import check_target, write_whole
from xlmetrics.files.package import CONTENT_TYPES, Package, relationships_of
from xlmetrics.portable import defined_names, markup, wording
from xlmetrics.portable.clashes import clashes_of
from xlmetrics.portable.freeze import freeze
from xlmetrics.portable.links import find_links, remove_links, remove_part
from xlmetrics.portable.rewriter import Rewriter
from xlmetrics.sheet.catalogue import FUNCTIONS
from xlmetrics.twins import TWINS

_CALCULATION = markup.start_tag("calcPr")
_BEFORE_CALCULATION = markup.element("definedNames")
#: The parts under a sheet that can hold a formula.
_KINDS = {"table", "drawing", "vmlDrawing", "chart", "chartEx", "chartUserShapes", "ctrlProp"}
#: Excel refuses to open a workbook whose name does not end as its content type says.
_SUFFIXES = {
    "sheet.main+xml": ".xlsx",
    "sheet.macroEnabled.main+xml": ".xlsm",
    "template.main+xml": ".xltx",
    "template.macroEnabled.main+xml": ".xltm",
    "addin.macroEnabled.main+xml": ".xlam",
}
_OTHER_FORMAT = "it is not an xlsx or xlsm workbook. In Excel, use Save As to make it one."
_FAILURE = "Cannot make {} portable"


def make_portable(source: Path, target: Path, *, replace: bool, all_functions: bool = False) -> str:
    """Write a copy of `source` that needs no add-in, and say in plain sentences what changed."""
    check_target(target, replace=replace, source=source)
    with reading(source, _FAILURE):
        content = read_bytes(source)
    copy, message = portable_copy(content, source, target, all_functions=all_functions)
    write_whole(target, copy, replace=replace, source=source)
    return message


def portable_copy(
    content: bytes, source: Path, target: Path, *, all_functions: bool
) -> tuple[bytes, str]:
    """The copy, and those sentences. The paths are only names: neither file is opened."""
    with reading(source, _FAILURE):
        book = _open(content, source)
        _check_suffix(book, target)
        message = "\n".join(_convert(book, target, all_functions))
        return book.package.packed(), message


def _open(content: bytes, source: Path) -> Workbook:
    if source.suffix.lower() in (".xls", ".xlsb", ".ods", ".csv"):
        raise UserError(_OTHER_FORMAT)
    read_contents(content, source, None, None)  # It says what is wrong with a file that is no book.
    if is_zipfile(BytesIO(content)):
        package = Package(content)
        if (part := package.workbook_part()) and not part.endswith(".bin"):
            return Workbook(package, part)
    raise UserError(_OTHER_FORMAT)


def _check_suffix(book: Workbook, target: Path) -> None:
    kind = book.package.content_type(book.part)
    suffix = next((suffix for end, suffix in _SUFFIXES.items() if kind.endswith(end)), ".xlsx")
    if target.suffix.lower() != suffix:
        raise UserError(f"the copy's name must end in {suffix}, or Excel will not open it.")


def _convert(book: Workbook, target: Path, all_functions: bool) -> Iterator[str]:
    """The steps, in their order, and a line on each that changed anything."""
    package, parts = book.package, _formula_parts(book)
    for part in (*parts, CONTENT_TYPES, relationships_of(book.part)):
        if b"\0" in package.read(part)[:4]:
            raise UserError("it is stored as UTF-16. Open it in Excel, and save it again.")
    links = find_links(book)
    updated = defined_names.update_twins(book)
    lost_names = defined_names.drop_lost_names(book, links)
    rewriter = Rewriter(links, lost_names)
    # All values come first, because a formula on any sheet may refer to what spilled on another.
    for sheet, (_, part) in book.sheets.items():
        xml = package.read(part)
        expat.ParserCreate().Parse(xml, True)  # Patterns alone would pass a damaged sheet on.
        xml, frozen = freeze(
            sheet, xml, rewriter.lost_in, calculates_on_load=book.calculates_on_load
        )
        package.write(part, xml)
        rewriter.frozen += frozen

    stale = False
    for part, (kind, sheet) in parts.items():
        xml = package.read(part)
        stale = stale or b">#NAME?<" in xml
        if kind == "table":
            xml = rewriter.without_lost_columns(xml)
        package.write(part, rewriter.part(xml, sheet))

    lost = {function for each in rewriter.frozen for function in each.lost if function in FUNCTIONS}
    for clash in clashes_of(book, sorted({*rewriter.twins, *updated, *lost})).values():
        raise UserError(clash)
    yield wording.headline(target, rewriter.namesakes)

    remove_links(book, links)
    blocked = clashes_of(book, TWINS) if all_functions else {}
    twins = TWINS.keys() - blocked if all_functions else rewriter.twins
    added = defined_names.add_twins(book, {*twins, *updated})
    if updated or (added and rewriter.twins and stale):
        _calculate_on_load(book)
    yield from wording.of_twins(sorted(twins), blocked)
    if updated:
        yield "The LAMBDA versions that it already had are now up to date."
    if links.ids:
        yield "The link to the add-in is gone."
    if dropped := sorted(set(lost_names.values())):
        yield f"These names needed the add-in, and are gone: {wording.in_full(dropped)}."
    if rewriter.frozen:
        _forget_calculation_order(book)
        yield from wording.of_frozen(rewriter.frozen)
    if not (package.changes or rewriter.namesakes):
        yield "Nothing had to change, so it is an exact copy."


def _formula_parts(book: Workbook) -> dict[str, tuple[str, str]]:
    """Each part that can hold a formula, with its kind and its sheet."""
    found = {book.part: ("workbook", "")}
    waiting = [(*link, sheet) for sheet, link in book.sheets.items()]
    while waiting:
        kind, part, sheet = waiting.pop(0)
        if part not in found:
            found[part] = kind, sheet
            links = book.package.links(part).values()
            waiting += [
                (*link, sheet)
                for link in links
                if link.kind in _KINDS and link.part in book.package
            ]
    return found


def _calculate_on_load(book: Workbook) -> None:
    """Or cells would show #NAME?, or what an older twin gave, until their data changed."""
    old = book.package.read(book.part)
    new, count = _CALCULATION.subn(lambda tag: markup.with_attributes(tag, fullCalcOnLoad="1"), old)
    if not count:
        flag = b'<%scalcPr fullCalcOnLoad="1"/>'
        new = _BEFORE_CALCULATION.sub(lambda last: last[0] + flag % last["prefix"], old, 1)
    book.package.write(book.part, new)


def _forget_calculation_order(book: Workbook) -> None:
    """Excel works it out again, but takes a file for damaged if it lists a cell with no formula."""
    for link_id, link in book.links.items():
        if link.kind == "calcChain":
            remove_part(book, link_id)
