"""All that the user has chosen. The script keeps it, so that it outlives a cancelled Python."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self, TypeAlias

from xlmetrics.settings import DECLARED, Settings
from xlmetrics.settings.typed import Changes, as_line, changed, from_line, stated

Json: TypeAlias = dict[str, Any]


class FileRole(StrEnum):
    """Each value is what the page calls it."""

    ACTUALS = "Actual values"
    FORECAST = "Predictions"
    LOOKUP = "Lookup table"
    REPORT = "Earlier report"


class File(NamedTuple):
    #: The script's number for it.
    id: int
    #: No other file of the job has it.
    name: str
    role: FileRole = FileRole.ACTUALS


@dataclass(frozen=True)
class Job:
    files: tuple[File, ...] = ()
    #: Only what the user has set on the page.
    settings: Settings = Settings()  # noqa: RUF009

    @classmethod
    def from_json(cls, data: Json) -> Self:
        files = (File(f["id"], f["name"], FileRole(f["role"])) for f in data["files"])
        values = {name: from_line(DECLARED[name], line) for name, line in data["settings"].items()}
        return cls(tuple(files)).changed(values)

    def as_json(self) -> Json:
        lines = {name: as_line(value) for name, value in stated(self.settings).items()}
        return {"files": [file._asdict() for file in self.files], "settings": lines}

    def having(self, role: FileRole) -> list[File]:
        return [file for file in self.files if file.role is role]

    def changed(self, changes: Changes) -> Self:
        return replace(self, settings=changed(self.settings, changes))
