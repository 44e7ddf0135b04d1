"""Lines up actual values and predictions that are kept in two lists, by their keys."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlmetrics.core.errors import OptionError, SizeError
from xlmetrics.core.forecasts import Forecasts, KeyedValues, Quantity
from xlmetrics.core.keys import Key, as_floats, combined, group_by, number_distinct
from xlmetrics.core.precise import Indexes, Mask
from xlmetrics.core.timeline import days_of
from xlmetrics.text.months import month_number
from xlmetrics.text.periods import may_have_periods

_DIGITS = re.compile(r"[0-9]{1,40}(\.[0-9]{1,40})?")


@dataclass(frozen=True)
class Matched:
    """Every row of either list: those of the actual values in their order, then the others."""

    data: Forecasts
    in_actuals: Mask
    in_predictions: Mask


def match(actuals: KeyedValues, predictions: KeyedValues) -> Matched:
    """A row with no partner gets a gap."""
    if len(actuals.keys) != len(predictions.keys):
        raise SizeError(
            f"The actual values have {len(actuals.keys)} key columns, "
            f"but the predictions have {len(predictions.keys)}."
        )
    sides = _without_empty_rows(actuals), _without_empty_rows(predictions)
    split = len(sides[0].columns[0].values)
    keys = list(map(joined, sides[0].keys, sides[1].keys))
    slots, bound = combined([(key.codes, len(key.labels)) for key in keys])
    if bound > 4 * len(slots):
        slots, firsts = number_distinct(slots)
        bound = len(firsts)
    ours, theirs = slots[:split], slots[split:]
    our_rows, their_rows = _rows_of(sides[0], ours, bound), _rows_of(sides[1], theirs, bound)
    others = np.flatnonzero(our_rows.take(theirs) < 0)
    left = np.concatenate([np.arange(split), np.full(len(others), -1)])
    right = np.concatenate([their_rows.take(ours), others])
    actual = _placed(sides[0].columns[0], left)
    models = tuple(_placed(column, right) for column in sides[1].columns)
    codes = (np.concatenate([key.codes[:split], key.codes[split:].take(others)]) for key in keys)
    labels = tuple(replace(key, codes=each) for key, each in zip(keys, codes, strict=True))
    return Matched(Forecasts(actual, models, keys=labels), left >= 0, right >= 0)


def joined(first: Key, second: Key) -> Key:
    """The rows of one key and then those of another, with one code for labels that match.

    Labels that are the same match first. One that is left over may match another that is written
    differently: a code as a number and as text, a date as text, Jan and January, or stray spaces.
    """
    code_of = np.full(len(second.labels), -1, np.intp)
    if second.blank >= 0:
        code_of[second.blank] = first.blank
    for identify_ours, identify_theirs in _PASSES:
        theirs = _left_over(second, np.flatnonzero(code_of >= 0))
        if not theirs.size or not (ours := _left_over(first, code_of)).size:
            break
        found = _partners(identify_ours(first, ours), identify_theirs(second, theirs))
        code_of[theirs] = np.where(found < 0, -1, ours[found])
    new = np.flatnonzero(code_of < 0)
    code_of[new] = len(first.labels) + np.arange(len(new))
    codes = np.empty(len(first.codes) + len(second.codes), np.intp)
    codes[: len(first.codes)] = first.codes
    code_of.take(second.codes, out=codes[len(first.codes) :], mode="wrap")  # It needs no buffer.
    return replace(
        first,
        codes=codes,
        labels=_concatenated(first.labels, second.labels[new]),
        blank=first.blank if second.blank < 0 else int(code_of[second.blank]),
    )


def _left_over(key: Key, matched: Indexes) -> Indexes:
    """The codes that are neither blank nor among those matched, in which -1 stands for none."""
    free = np.ones(len(key.labels) + 1, np.bool_)
    free[matched] = free[key.blank] = free[-1] = False
    return np.flatnonzero(free)


def _spelling(key: Key, codes: Indexes) -> NDArray[Any]:
    labels = key.labels[codes]
    numbers = days_of(labels) if labels.dtype.kind == "M" else as_floats(labels)
    if numbers is not None:
        return numbers
    if key.ignores_case:
        return _objects([x.lower() if isinstance(x, str) else x for x in labels.tolist()])
    return labels.astype(object, copy=False)


def _meaning(key: Key, codes: Indexes) -> NDArray[Any]:
    labels = _spelling(key, codes).tolist()
    if all(month_number(str(x)) for at, x in enumerate(key.labels) if at != key.blank):
        return _objects(f"month {month_number(label)}" for label in labels)
    if set(map(type, labels)) == {str} and not may_have_periods(key.labels[codes].tolist()):
        return _objects(map(_tidied, labels))
    days = days_of(key.labels)[codes].tolist()  # The whole column shows how its dates are written.
    pairs = zip(labels, days, strict=True)
    return _objects(_tidied(label) if day != day else round(day, 8) for label, day in pairs)


def _objects(labels: Iterable[Hashable]) -> NDArray[Any]:
    return np.fromiter(labels, object)


def _tidied(label: Hashable) -> Hashable:
    if isinstance(label, str):
        return unicodedata.normalize("NFC", " ".join(label.split()))
    return round(label, 8) if isinstance(label, float) else label


def _number(key: Key, codes: Indexes) -> NDArray[Any]:
    """Text as the number that it would have become. Other text never matches it: 007 is not 07."""
    texts = (
        label.strip() if isinstance(label, str) else "" for label in key.labels[codes].tolist()
    )
    return _objects(
        (float if "." in text else int)(text) if _DIGITS.fullmatch(text) else object()
        for text in texts
    )


#: How each side's labels are identified, in each attempt to match those that are left.
_PASSES = (_spelling, _spelling), (_meaning, _meaning), (_number, _spelling), (_spelling, _number)


def _partners(ours: NDArray[Any], theirs: NDArray[Any]) -> Indexes:
    """For each of theirs, the index of our equal one, or -1. Several, as 7 and 007, match none."""
    groups, firsts = number_distinct(np.concatenate([ours, theirs]))
    own, others = firsts[groups[: len(ours)]], firsts[groups[len(ours) :]]
    ours_alike, theirs_alike = (
        np.bincount(x, minlength=len(ours) + len(theirs)) for x in (own, others)
    )
    return np.where((ours_alike[others] == 1) & (theirs_alike[others] == 1), others, -1)


def _concatenated(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    """numpy would turn numbers beside text into text, and large whole numbers into floats."""
    if not len(second):
        return first
    if first.dtype.kind == second.dtype.kind:
        return np.concatenate([first, second])
    return np.fromiter([*first, *second], object, len(first) + len(second))


def _without_empty_rows(side: KeyedValues) -> KeyedValues:
    if any(key.blank < 0 for key in side.keys):
        return side
    empty = np.logical_and.reduce([key.codes == key.blank for key in side.keys])
    for column in side.columns:
        empty &= np.isnan(column.values)
    if not empty.any():
        return side
    rows = np.flatnonzero(~empty)
    return KeyedValues(
        tuple(key.take(rows) for key in side.keys),
        tuple(column.take(rows) for column in side.columns),
    )


def _rows_of(side: KeyedValues, slots: Indexes, bound: int) -> Indexes:
    """For each combination of keys, this side's row, or -1. One that recurs is an error."""
    rows = np.full(bound, -1, np.intp)
    own = np.arange(len(slots))
    rows[slots[::-1]] = own[::-1]
    if np.count_nonzero(rows >= 0) < len(own):
        second = int((rows[slots] != own).argmax())
        places = [side.columns[0].place(row) for row in (int(rows[slots[second]]), second)]
        raise OptionError(
            f"The values at {places[0]} and at {places[1]} have the same keys; "
            "add the key column that tells them apart, or add them up first."
        )
    return rows


def _placed(column: Quantity, rows: Indexes) -> Quantity:
    """The column's values in these rows, and a gap for -1."""
    if not len(column.values):
        return replace(column, values=np.full(len(rows), np.nan), rows=rows)
    absent = np.flatnonzero(rows < 0)
    placed = column.take(rows)
    assert placed.rows is not None
    placed.values[absent], placed.rows[absent] = np.nan, -1
    return placed


def with_zeros(matched: Matched, time: Sequence[Key]) -> Forecasts:
    """A zero for each missing partner, but only in the periods that its own side has."""
    data = matched.data
    period = group_by(time, len(data)).groups

    def in_its_periods(column: Quantity) -> Mask:
        return (np.bincount(period, ~np.isnan(column.values)) > 0).take(period)

    def filled(column: Quantity, absent: Mask) -> Quantity:
        return replace(column, values=np.where(absent & in_its_periods(column), 0, column.values))

    has_actual = ~np.isnan(data.actual.values)
    has_prediction = np.logical_or.reduce([~np.isnan(model.values) for model in data.models])
    return replace(
        data,
        actual=filled(data.actual, ~matched.in_actuals & has_prediction),
        models=tuple(filled(model, ~matched.in_predictions & has_actual) for model in data.models),
    )
