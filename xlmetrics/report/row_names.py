"""The columns that no setting names, but that tell the reader what a row or an item is."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from xlmetrics.core.keys import Key, codes_in_use, count_groups
from xlmetrics.core.review.repeats import Cases, repeated_cases
from xlmetrics.detect.kind import FOLD, REPEAT, says
from xlmetrics.detect.lists import readable
from xlmetrics.detect.meanings import meaning
from xlmetrics.load.column import Column, Content
from xlmetrics.load.part import Part
from xlmetrics.sheet.header_words import Meaning, vocabulary, words_of

_DESCRIPTION = vocabulary("desc descr* name text title bezeichnung libellé nombre")
_CASE = vocabulary("id index idx row case sample subject patient")
_SUBJECT = re.compile(
    "id|(case|sample|specimen|subject|patient|participant|person|animal)( (id|no|nr|number))?"
)


def descriptions(part: Part, codes: Sequence[Key]) -> tuple[Key, ...]:
    """Text that goes with a series' code. Two codes may share it, if its header calls it a name."""
    found: dict[Key, Key] = {}
    for column, at in _other_columns(part) if codes else ():
        is_code = any(code.name == column.name for code in codes)
        if is_code or column.holds is not Content.TEXT or not readable([column]):
            continue
        text, origins = column.key, part.frame.origins[at]
        labels = np.where(origins < 0, text.blank, text.codes[origins])
        rows = np.flatnonzero(labels != text.blank)
        for code in codes:
            # One more label stands for the codes that have none.
            of_code = np.full(len(code.labels), len(text.labels))
            of_code[code.codes[rows]] = labels[rows]
            known = of_code[of_code < len(text.labels)]
            is_name = len(codes_in_use(known)) == len(known) or says(_DESCRIPTION, [column.header])
            if is_name and len(known) > 1 and (of_code[code.codes[rows]] == labels[rows]).all():
                every = np.append(text.labels, np.array([None]))
                found[code] = found.get(code) or Key(column.name, of_code[code.codes], every)
                break
    return tuple(found.values())


def row_name(part: Part, *, may_be_number: bool) -> Key | None:
    """Where no time tells rows apart: the first label before the values that does."""
    is_timed = any(np.ptp(key.codes) for key in part.data.time)
    for column, at in () if is_timed else _other_columns(part):
        origins, first = part.frame.origins[at], part.frame.lists[at].values[0].number
        is_name = column.holds is Content.TEXT or (may_be_number and names_subjects(column))
        if is_name and column.number < first and origins.min() >= 0 and readable([column]):
            key = column.key.take(origins)
            if count_groups([*part.data.keys, key]) == len(origins):
                return key
    return None


def names_subjects(column: Column) -> bool:
    """Subject or Sample ID does, and Patient age does not."""
    return bool(_SUBJECT.fullmatch(" ".join(words_of(column.header))))


def subjects(part: Part) -> Key | None:
    """The column that says whose each pair is, if some subject has more than one."""
    origins = part.frame.origins[0]
    named = readable(filter(names_subjects, part.frame.lists[0].labels))
    keys = (column.key.take(origins) for column in named if origins.min() >= 0)
    return next((key for key in keys if 1 < count_groups([key]) < len(origins)), None)


def cases(part: Part) -> Cases | None:
    """None unless the series are folds, in which cases recur."""
    folds = [key.name for key in part.data.keys]
    if part.data.time or not says(FOLD, folds):
        return None
    others = [column for column, at in _other_columns(part) if at == 0]
    is_named = [c for c in others if says(_CASE, [c.header]) or meaning(c) is Meaning.IDENTIFIER]
    names = [column.key.take(part.frame.origins[0]) for column in readable(is_named)]
    has_repeats = says(REPEAT, [*folds, *(column.header for column in others)])
    return repeated_cases(part.data, names, has_repeats=has_repeats)


def _other_columns(part: Part) -> Iterator[tuple[Column, int]]:
    """Each with its list's place. None is a key or a time."""
    frame = part.frame
    keys = {c.name for s in ("series", "time", "lag_column") for c in frame.labels[s].values()}
    keys |= {column.name for own in frame.on for column in own}
    for at, listing in enumerate(frame.lists):
        yield from ((column, at) for column in listing.labels if column.name not in keys)
