"""A workbook's links to other files. A formula names one by its place in their list: [2]."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from xlmetrics.files.ooxml import Workbook
from xlmetrics.files.package import CONTENT_TYPES, relationships_of
from xlmetrics.portable import markup

#: The add-in's file, also as a browser or a file manager renames a copy: xlmetrics (1).xlam.
ADD_IN = re.compile(r"xlmetrics[^/\\]*\.xlam?(?:$|\])", re.IGNORECASE)
_LIST = markup.element("externalReferences")


@dataclass(frozen=True)
class Links:
    """The links to the add-in, of which there is one for each path that it was used from."""

    #: The relationship's id for each such place in the list.
    ids: dict[int, str]
    #: The file at every place in the list.
    files: dict[int, str]

    def renumbered(self, place: int) -> int:
        """Another link's place once the add-in's are gone."""
        return place - sum(gone < place for gone in self.ids)


def find_links(book: Workbook) -> Links:
    ids, files = {}, {}
    for place, link_id in enumerate(book.external_links(), 1):
        paths = [unquote(to.part) for to in book.package.links(book.links[link_id].part).values()]
        path = next(filter(ADD_IN.search, paths), paths[0] if paths else "")
        files[place] = path.rpartition("/")[2] or "another file"
        if ADD_IN.search(path):
            ids[place] = link_id
    return Links(ids, files)


def remove_links(book: Workbook, links: Links) -> None:
    old = book.package.read(book.part)
    if len(links.ids) == len(links.files):  # The list may not be empty.
        new = _LIST.sub(b"", old)
    else:
        new = markup.without(old, "externalReference", "id", set(links.ids.values()))
    book.package.write(book.part, new)
    for link_id in links.ids.values():
        remove_part(book, link_id)


def remove_part(book: Workbook, link_id: str) -> None:
    """Take out a part that the workbook links to, and every mention of it."""
    package, part = book.package, book.links[link_id].part
    package.changes[part] = package.changes[relationships_of(part)] = None
    for listing, name, attribute, value in (
        (relationships_of(book.part), "Relationship", "Id", link_id),
        (CONTENT_TYPES, "Override", "PartName", f"/{part}"),
    ):
        package.write(listing, markup.without(package.read(listing), name, attribute, {value}))
