"""What the proposer gives: complete settings, its evidence, and the questions that remain."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xlmetrics.detect.lasting_names import with_headers
from xlmetrics.load.loader import Loaded, load
from xlmetrics.load.sources import Sources
from xlmetrics.settings import DECLARED, Settings
from xlmetrics.settings.stored import Record
from xlmetrics.settings.typed import Changes, Value, changed


class Answer(NamedTuple):
    """One way to settle a question."""

    text: str
    #: The settings that say so. Items of `skip`, `keep` and `na` are added to those there are.
    changes: Changes

    def applied_to(self, settings: Settings) -> Settings:
        changes = dict(self.changes)
        for name, items in changes.items():
            if isinstance(items, tuple) and (DECLARED[name].additive or name == "keep"):
                changes[name] = tuple(dict.fromkeys([*(getattr(settings, name) or ()), *items]))
        return changed(settings, changes)


class Question(NamedTuple):
    """The figures depend on something that the cells leave open."""

    text: str
    #: The likeliest first.
    answers: Sequence[Answer]


@dataclass
class Proposal:
    """Each step of the proposer adds to it. No host reports on one that has questions."""

    sources: Sources
    given: Settings
    #: Complete, as they would be after the first answer to each question.
    settings: Settings
    questions: list[Question] = field(default_factory=list)
    #: Why each proposed setting has its value, by its name.
    evidence: dict[str, str] = field(default_factory=dict)
    #: Why each proposed item of `skip` is left out.
    reasons: dict[str, str] = field(default_factory=dict)
    #: What looks doubtful, but is scored because the user said so.
    overruled: list[str] = field(default_factory=list)
    #: The ranges of the numbers on the sheet that are in none of the tables.
    not_scored: list[str] = field(default_factory=list)
    _loaded: tuple[Settings, Loaded] | None = None

    def is_open(self, name: str) -> bool:
        return getattr(self.settings, name) is None

    def fill(self, name: str, value: Value, why: str) -> None:
        """Give a setting a value, unless it has one: what the user has said is final."""
        if self.is_open(name):
            self.settings = changed(self.settings, {name: value})
            self.evidence |= {name: why} if value else {}

    def add(self, name: str, item: str, why: str) -> None:
        """Add an item to `skip` or `na`."""
        self.settings = Answer("", {name: (item,)}).applied_to(self.settings)
        self.reasons[item] = why
        self.evidence[name] = "xlmetrics leaves out more: see the Left out sheet."

    def ask(self, text: str, answers: Sequence[Answer]) -> None:
        """The further steps go on as if the first answer had been given."""
        self.questions.append(Question(text, answers))
        self.settings = answers[0].applied_to(self.settings)

    def loaded(self) -> Loaded:
        if not self._loaded or self._loaded[0] != self.settings:
            self._loaded = None  # Frees its memory before the next is made.
            self._loaded = self.settings, load(self.sources, self.settings, self.reasons)
        return self._loaded[1]

    def record(self, selections: Sequence[str] = ()) -> Record:
        """What the report keeps. `selections` say where the ribbon found the cells."""
        fingerprint = self.sources.fingerprint(self.settings)
        used = with_headers(self.sources, self.settings)
        return Record(self.given, used, self.evidence, fingerprint, selections)
