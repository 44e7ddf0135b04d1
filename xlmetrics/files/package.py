"""The zip archive that an xlsx, xlsb or ods file is, and any changes made to it in memory."""

import io
import posixpath
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from xlmetrics.files import limits

CONTENT_TYPES = "[content_types].xml"
_BLOCK = 1 << 20


class Link(NamedTuple):
    """A relationship: the last word of its type, and the part that it leads to."""

    kind: str
    part: str


class Package:
    """Parts are named in lower case, because the format ignores letter case."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self._archive = ZipFile(io.BytesIO(content))
        self._entries = {part_name(entry.filename): entry for entry in self._archive.infolist()}
        #: Each changed part's new content; None for one that is taken out.
        self.changes: dict[str, bytes | None] = {}
        unpacked = sum(entry.file_size for entry in self._archive.infolist())
        limits.check(unpacked, limits.MAX_UNPACKED_BYTES, "bytes once unpacked")

    def __contains__(self, part: str) -> bool:
        return part in self._entries

    def read(self, part: str) -> bytes:
        if changed := self.changes.get(part):
            return changed
        entry = self._entries[part]
        with self._archive.open(entry) as file:
            # Asked for everything, zipfile would unpack past a size that was understated.
            return file.read(entry.file_size + 1)

    def blocks(self, part: str) -> Iterator[bytes]:
        """A part as it was read, in pieces that fit the cache."""
        with self._archive.open(self._entries[part]) as file:
            yield from iter(partial(file.read, _BLOCK), b"")

    def write(self, part: str, content: bytes) -> None:
        if content != self.read(part):
            self.changes[part] = content

    def xml(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.read(part))

    def links(self, part: str) -> dict[str, Link]:
        """A part's relationships, by their ids. The package's own are those of part ""."""
        folder, listing = posixpath.dirname(part), relationships_of(part)
        if listing not in self:
            return {}
        return {
            link.attrib["Id"]: Link(
                link.attrib["Type"].rpartition("/")[2],
                part_name(posixpath.normpath(posixpath.join(folder, link.attrib["Target"]))),
            )
            for link in self.xml(listing)
        }

    def linked(self, part: str, kind: str) -> list[str]:
        """The parts of one kind that a part links to."""
        links = self.links(part).values()
        return [link.part for link in links if link.kind == kind and link.part in self]

    def workbook_part(self) -> str | None:
        """The part that lists the sheets, if this is an xlsx or xlsb file."""
        documents = (part for kind, part in self.links("").values() if kind == "officeDocument")
        return next((part for part in documents if not part.startswith(("word/", "ppt/"))), None)

    def content_type(self, part: str) -> str:
        types = self.xml(CONTENT_TYPES)
        for attribute, wanted in (("PartName", part), ("Extension", part.rpartition(".")[2])):
            for entry in types:
                if part_name(entry.get(attribute, "")) == wanted:
                    return entry.attrib["ContentType"]
        return ""

    def packed(self) -> bytes:
        """The whole file. With no change, it is the one that was read."""
        if not self.changes:
            return self.content
        file = io.BytesIO()
        with ZipFile(file, "w") as new:
            for part, entry in self._entries.items():
                if self.changes.get(part, b"") is not None:
                    # Packing is most of the work, and Excel too packs at the quickest level.
                    about = ZipInfo(entry.filename, entry.date_time)
                    new.writestr(about, self.read(part), ZIP_DEFLATED, 1)
        return file.getvalue()

    def altered(self, *, without: Collection[str], replacing: Mapping[str, bytes]) -> io.BytesIO:
        """A copy in memory. Only the index is rewritten, so nothing is packed again."""
        copy = io.BytesIO(self.content)
        with ZipFile(copy, "a") as archive:
            for entry in archive.infolist():
                if part_name(entry.filename) in {*without, *replacing}:
                    entry.filename += ".unused"
            archive.NameToInfo.clear()
            archive.comment = b""  # Setting it is what makes zipfile write the index again.
            for part, content in replacing.items():
                archive.writestr(part, content)
        copy.seek(0)
        return copy


def relationships_of(part: str) -> str:
    """The part that lists a part's links."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def part_name(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").lower()
