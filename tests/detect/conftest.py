"""Reads sheets as `xlmetrics report` does, and works out the figures apart from it."""

import argparse
import itertools
import math
import shlex
from contextlib import suppress

import pytest

from tests.report.conftest import report, save  # noqa: F401
from xlmetrics.cli.report_input import add_input_arguments, settled
from xlmetrics.core.errors import UserError
from xlmetrics.report.extracting import reading_of


class Reading:
    """What was found in a file. `found` and `data` are of its first quantity."""

    def __init__(self, path, *flags):
        parser = argparse.ArgumentParser()
        add_input_arguments(parser)
        self.proposal = settled(parser.parse_args([str(path), *map(str, flags)]))
        self.reading = reading_of(self.proposal)
        self.found = self.reading.quantities[0]
        self.data, self.json = self.found.data, self.reading.json
        self.notes = " ".join(f"{note[0]}: {note[1]}" for note in self.reading.notes)
        self.models = [(q.data, m) for q in self.reading.quantities for m in q.data.models]

    def pairs(self, model=0):
        data, model = self.models[model]
        both = zip(data.actual.values, model.values, strict=True)
        return [(float(a), float(p)) for a, p in both if not math.isnan(a + p)]

    @property
    def figures(self):
        """Each model's N and RMSE."""
        return {m.name: figures_of(self.pairs(at)) for at, (_, m) in enumerate(self.models)}

    def labels(self, key):
        return key.at(slice(None)).tolist()


def figures_of(pairs):
    rmse = math.sqrt(math.fsum((a - p) ** 2 for a, p in pairs) / len(pairs))
    return len(pairs), pytest.approx(rmse, rel=1e-4)


def answers_in(message):
    """For each question that a message asks, the options of each answer."""
    questions = []
    for line in message.splitlines():
        if line.startswith("  ") and "): --" in line:
            questions[-1].append(shlex.split(line[line.rindex("): --") + 3 :]))
        else:
            questions.append([])
    return [answers for answers in questions if answers]


def outcomes(path, *flags):
    """The reading; or, if there are questions, each that one round of answers leads to."""
    try:
        return [Reading(path, *flags)]
    except UserError as stop:
        if not (questions := answers_in(str(stop))):
            raise
    found = []
    for answers in itertools.product(*questions):
        with suppress(UserError):
            found.append(Reading(path, *flags, *itertools.chain(*answers)))
    return found


def figures_in(readings):
    return [each.figures for each in readings]


class Reader:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, rows, *flags, name="data.csv"):
        return Reading(save(self.folder / name, rows), *flags)

    def outcomes(self, rows, *flags, name="data.csv"):
        return outcomes(save(self.folder / name, rows), *flags)

    def stop(self, rows, *flags, **options):
        """The message with which the command stops."""
        with pytest.raises(UserError) as raised:
            self(rows, *flags, **options)
        return str(raised.value)


@pytest.fixture
def read(tmp_path):
    return Reader(tmp_path)


@pytest.fixture
def against(tmp_path):
    """The options that give these rows as the table of predictions."""
    return lambda plan: ("--forecast", save(tmp_path / "plan.csv", plan))
