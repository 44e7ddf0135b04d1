"""Makes the calls that the page's script makes, without a browser."""

import json
from itertools import count

from xlmetrics.page import bridge

_ids = count(1)


class Refused(Exception):
    pass


def call(name, buffers=(), **takes):
    text, returned = bridge.call(name, json.dumps(takes), buffers, lambda step: None)
    reply = json.loads(text, object_hook=lambda o: returned[o["\0bytes"]] if "\0bytes" in o else o)
    if "problem" in reply:
        assert not reply["problem"]["details"], reply["problem"]["details"]
        raise Refused(reply["problem"]["message"])
    return reply["result"]


class Visitor:
    def __init__(self, *paths):
        self.view = {"job": {"files": [], "settings": {}}}
        self.open(*paths)

    def open(self, *paths, add=False):
        files = [{"id": next(_ids), "name": path.name} for path in paths]
        held = [file | {"content": {"\0bytes": at}} for at, file in enumerate(files)]
        keep = [file["id"] for file in self.view["job"]["files"]]
        call("hold", [path.read_bytes() for path in paths], files=held, keep=keep)
        return self.do(kind="open", files=files, add=add)

    def ask(self, name, **takes):
        return call(name, job=self.view["job"], **takes)

    def do(self, **change):
        self.view = self.ask("view", change=change)
        problem = self.view and self.view["problem"]
        assert not (problem and problem["details"]), problem["details"]
        return self

    def set(self, name, line):
        return self.do(kind="setting", name=name, line=line)

    def give(self, letter, role, sheet=0):
        return self.do(kind="role", sheet=sheet, column=ord(letter) - ord("@"), role=role)

    def tick(self, row, scored, sheet=0):
        return self.do(kind="row", sheet=sheet, row=row, scored=scored)

    def cells(self, sheet=0, top=1, height=60):
        return self.ask("cells", sheet=sheet, top=top, left=1, height=height, width=30)

    def roles(self, sheet=0):
        return [column["role"] for column in self.cells(sheet)["columns"]]

    def row(self, number, sheet=0):
        return self.cells(sheet, number, 1)["rows"][0]

    def control(self, name):
        return next(each for each in self.view["controls"] if each["name"] == name)

    @property
    def settings(self):
        return self.view["job"]["settings"]

    @property
    def files(self):
        return {file["name"]: file["role"] for file in self.view["job"]["files"]}

    @property
    def table(self):
        sections = self.view["report"]["summary"]["sections"]
        return next(table for section in sections for table in section["tables"])

    def figures(self, title):
        """A column of the first table, by each row's label."""
        at = [each["title"] for each in self.table["columns"]].index(title) - 1
        return {row["labels"][0]: row["figures"][at]["text"] for row in self.table["rows"]}

    def formulas(self, title):
        at = [each["title"] for each in self.table["columns"]].index(title)
        about = self.ask("explain", address=self.table["address"], column=at)
        return {each["model"]: each["formula"] for each in about["formulas"]}
