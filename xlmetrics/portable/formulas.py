"""Rewrites one formula so that it no longer names the add-in."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from xlmetrics.core.errors import UserError
from xlmetrics.portable.links import ADD_IN, Links
from xlmetrics.sheet.catalogue import FUNCTIONS
from xlmetrics.twins import TWINS
from xlmetrics.twins.tokens import tokens_of

#: A token may begin with the first half of a range, as A1:RMSE( does.
_NAMED = re.compile(
    r"(?P<before>(?:(?:'(?:[^']|'')*'|[^'\[\]])*:(?![\\/]))?)"
    r"(?:(?P<home>'(?:[^']|'')*'|[^'!]+)!)?"
    r"(?:_xludf\.)?(?P<name>[\w.\\?]+)(?P<call>\(?)",
    re.IGNORECASE,
)
#: Not a table's column that is named by a number, as in Sales[[1]:[12]].
_LINK = re.compile(r"(?:^|(?<=:))(')?\[(\d+)\](?(1)|(?=[^\],\s]))")


class Rewritten(NamedTuple):
    formula: str
    #: The twins that it calls.
    twins: set[str]
    #: What it uses that only the add-in can calculate.
    lost: set[str]
    #: Each call to another file's function that is named like one of ours: RMSE in stats.xlam.
    namesakes: set[str]


def rewrite(formula: str, links: Links, lost_names: Collection[str]) -> Rewritten:
    """`lost_names` are the workbook's names that only the add-in can calculate.

    They are in capitals. One that can be called is there a second time, with its bracket.
    """
    twins: set[str] = set()
    lost: set[str] = set()
    namesakes: set[str] = set()

    def renumber(link: re.Match[str]) -> str:
        if int(link[2]) in links.ids:
            lost.add("the add-in's file")
        return f"{link[1] or ''}[{links.renumbered(int(link[2]))}]"

    tokens = tokens_in(formula)
    for index, token in enumerate(tokens):
        if token[0] in '"(),' or not (
            token[-1] == "(" or "!" in token or "[" in token or lost_names
        ):
            continue
        if named := _NAMED.fullmatch(token):
            name, home = named["name"].upper(), (named["home"] or "").strip("'")
            is_like_ours = named["call"] and name in FUNCTIONS
            file = _file_of(home, links)
            if ADD_IN.search(file or "") or (is_like_ours and file == ""):
                (twins if name in TWINS else lost).add(name)
                tokens[index] = named["before"] + name + named["call"]
                continue
            if is_like_ours and file:
                namesakes.add(f"{name} in {file}")
            if name + named["call"] in lost_names and not re.match(r"\[[1-9]", home):
                lost.add(f"the name {named['name']}")
        if "[" in token:
            tokens[index] = _LINK.sub(renumber, token)
    return Rewritten("".join(tokens), twins, lost, namesakes)


def signs_of_change(links: Links) -> re.Pattern[str]:
    """Finds, in a formula in capitals, whatever `rewrite` could change, and a little more.

    It spares most formulas the tokenizer.
    """
    signs = [rf"(?:{'|'.join(FUNCTIONS)})\(", "XLMETRICS"]
    return re.compile("|".join([*signs, r"\[\d+\]"] if links.ids else signs))


def loss_finder(links: Links, lost_names: Collection[str]) -> Callable[[str], set[str]]:
    """Gives what a formula uses that has no twin. It too looks for signs first."""
    homes = [r"\.XLAM?+", *(rf"\[{place}\]" for place in links.ids)]
    no_twin = [rf"{home}(?!'?!(?:{'|'.join(TWINS)})\()" for home in homes]
    tables = [f"{name}(" for name in FUNCTIONS if name not in TWINS]
    signs = re.compile("|".join([*no_twin, *map(re.escape, [*tables, *lost_names])]))
    return lambda text: (
        rewrite(text, links, lost_names).lost if signs.search(text.upper()) else set()
    )


def _file_of(home: str, links: Links) -> str | None:
    """The file that `home` names; "" if it names nothing, and None if it is a sheet."""
    if place := re.fullmatch(r"\[(\d+)\]", home):
        return links.files.get(int(place[1]), "")  # LibreOffice drops a link, but leaves its [1].
    named = ADD_IN.search(home) or re.search(r"[^/\\]*\.xl\w+$|^$", home, re.IGNORECASE)
    return named[0] if named else None


def tokens_in(formula: str) -> list[str]:
    try:
        return tokens_of(formula)
    except ValueError as error:
        raise UserError(f"the formula ={formula} cannot be read. Correct it in Excel.") from error
