"""What a director needs to hear: how the latest period went, and then the largest stories."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xlmetrics.core.precise import Indexes
from xlmetrics.core.review.ranking import ROUNDING
from xlmetrics.report import Finding
from xlmetrics.report.naming import (
    by_weight,
    item_names,
    joined_labels,
    key_names,
    main_lag_name,
    model_name,
    period_name,
    subject,
)
from xlmetrics.report.planning.figures import Planning
from xlmetrics.report.sentences.quoting import in_units, rate, weighted
from xlmetrics.report.study import Study
from xlmetrics.text.wording import amount, counted, listed, percent, shortened

_MOST_SENTENCES = 5
#: A run of one side is worth telling from this many periods on.
_SHORTEST_RUN = 3
#: A figure on other rows is worth telling too if it differs by a point.
_POINT = 0.01
#: So are series that have dropped out, if they had this share of the actual values.
_MUCH = 0.1


class _Story(NamedTuple):
    #: What is at stake, as a share of the actual values, which is to say in points of accuracy.
    size: float
    text: str


def scope(study: Study) -> str:
    """The series and the periods that have a scored row."""
    rows = np.flatnonzero(study.scored)
    count = np.count_nonzero(np.bincount(study.series.grouping.groups[rows]))
    text = f"{count:,} series by {key_names(study.data.keys)}" if study.data.keys else "One series"
    if study.series.periods is None:
        return f"{text}."
    steps = study.series.periods.steps[rows]
    ends = joined_labels(study.data.time, rows[[steps.argmin(), steps.argmax()]])
    lag = f", at {main_lag_name(study)}" if study.lag else ""
    return f"{text}, {' to '.join(dict.fromkeys(ends))}{lag}."


def why_this_model(study: Study) -> str:
    """A plan is judged by its last step, so the reader must know if the page is about another."""
    if study.chosen or study.focus == len(study.names) - 1:
        return ""
    how = f"has the lowest {study.criterion.name}" if study.compared else "comes first"
    return f"It is about {model_name(study)}, which {how}; the Focus setting chooses another. "


def month_end(plan: Planning) -> list[Finding]:
    told = {topic: story for topic, tell in _STORIES.items() if (story := tell(plan))}
    topics = sorted((t for t in told if told[t].size > ROUNDING), key=lambda t: -told[t].size)
    stories = [Finding(topic, told[topic].text) for topic in topics]
    first = Finding("Latest period" if plan.study.data.time else "Accuracy", _accuracy(plan))
    return [first, *stories][:_MOST_SENTENCES]


def _points(fraction: float) -> str:
    return f"{rate(abs(fraction)).removesuffix('%')} points"


def _when(plan: Planning) -> str:
    return f" in {period_name(plan.study, plan.latest_row)}" * bool(plan.study.data.time)


def _latest(plan: Planning, name: str) -> float:
    return float(plan.latest[name].values[0])


def _latest_size(plan: Planning) -> float:
    """NaN if there were no sales."""
    rows = plan.last(1)
    return float(plan.volumes(rows, np.zeros(len(rows), np.intp), 1).size[0]) or np.nan


def _accuracy(plan: Planning) -> str:
    study = plan.study
    accuracy, periods = _latest(plan, "ACCURACY"), plan.periods
    if np.isnan(accuracy):
        return f"Every actual value{_when(plan)} is zero, so there is no accuracy to give."
    said = [f"The {weighted(study)}accuracy of {subject(study)}{_when(plan)} was {rate(accuracy)}"]
    if study.target is not None:
        gap, target = accuracy - study.target, f"the target of {amount(100 * study.target)}%"
        side = f"{_points(gap)} {'above' if gap > 0 else 'below'}" if abs(gap) > ROUNDING else "on"
        said.append(f"{side} {target}")
    if periods and not np.isnan(change := accuracy - plan.by_period("ACCURACY")[-2]):
        moved = f"{'up' if change > 0 else 'down'} {_points(change)} from"
        before = period_name(study, periods.rows[-2])
        said.append(f"{moved if abs(change) > ROUNDING else 'the same as in'} {before}")
    text = f"{said[0]}{', ' * bool(said[1:])}{' and '.join(said[1:])}."
    count, share = plan.gone
    if share >= _MUCH:
        text += f" It lacks {count:,} series that had {percent(share)} of the actual values before."
    return text


def _mover(plan: Planning) -> _Story | None:
    if not plan.changes or len((change := plan.changes[0]).parts) < 2:
        return None
    part, by = float(change.parts[0]), shortened(change.key.name, 24)
    if abs(change.mix) > abs(part):
        text = f"A shift of volume from one {by} to another {_moved(change.mix)}."
        return _Story(abs(change.mix), text)
    name = shortened(item_names(plan.study, [change.key], change.rows[:1])[0], 60)
    before, after = (float(each["ACCURACY"].values[0]) for each in (change.before, change.after))
    text = f"{name} {_moved(part)}"
    if abs(part) - abs(change.parts[1]) > ROUNDING:
        text += f", the largest move of any {by}"
    if abs(after - before) > ROUNDING and (after > before) == (part > 0):
        text += f": its own went from {rate(before)} to {rate(after)}"
    return _Story(abs(part), f"{text}.")


def _moved(part: float) -> str:
    return f"{'raised' if part > 0 else 'lowered'} accuracy by {_points(part)}"


def _bias(plan: Planning) -> _Story | None:
    size, is_low = abs(_latest(plan, "PBIAS")), _latest(plan, "BIAS") > 0
    if np.isnan(size):
        return None
    side = "low" if is_low else "high"
    biases, shares = (plan.by_period(name)[::-1] for name in ("BIAS", "PBIAS"))
    is_alike = ((biases > 0) == is_low) & (np.abs(shares) > ROUNDING)
    run = int(np.append(is_alike, False).argmin())
    text = f"The {weighted(plan.study)}total{_when(plan)} was {rate(size)} too {side}"
    lasting = f", and it has been too {side} in each of the last {run:,} scored periods"
    return _Story(size, f"{text}{lasting * (run >= _SHORTEST_RUN)}.")


def _overrides(plan: Planning) -> _Story | None:
    data, rows = plan.common_steps
    stories = []
    for step in plan.later_steps:
        up, down = (float(side.saved[0]) for side in plan.overrides[step])
        before, after = (shortened(model.name) for model in data.models[step - 1 : step + 1])
        gain, count = plan.gain_between(step - 1, step)
        whole = "Over all periods, " * bool(plan.periods)
        text = (
            f"{whole if count == len(rows) else _on_common_rows(plan)}{after} {_gains(up + down)} "
            f"against {before}: it {_gains(up)} where it is higher, and {_gains(down)} where it "
            "is lower."
        )
        if abs(gain - up - down) >= _POINT:
            text += f" On all {count:,} rows of these two, it {_gains(gain)}."
        size = max(abs(up), abs(down), abs(up + down), abs(gain))
        stories += [_Story(size, text)] * (not np.isnan(up))
    return max(stories, default=None)


def _on_common_rows(plan: Planning) -> str:
    naive = " and Naive" * bool(plan.value_added)
    return f"On the {counted(len(plan.common_steps[1]))} that all steps{naive} have, "


def _gains(gain: float) -> str:
    if abs(gain) <= ROUNDING:
        return "gains nothing"
    return f"{'gains' if gain > 0 else 'loses'} {_points(gain)}"


def _naive(plan: Planning) -> _Story | None:
    """Only a loss is news."""
    if plan.value_added is None:
        return None
    loss = -plan.gain_between(0, plan.study.focus + 1)[0]
    text = (
        f"Over all periods, {subject(plan.study)} loses {_points(loss)} against just repeating "
        "each series' last known value."
    )
    return _Story(loss, text)


def _has_lines(plan: Planning) -> bool:
    """Whether some item has several rows in the latest period."""
    return bool(np.bincount(plan.series.grouping.groups[plan.last(1)]).max() > 1)


def _largest_miss(plan: Planning) -> _Story | None:
    study = plan.study
    rows = plan.exceptions["Largest miss"]
    if not study.data.keys or not rows.size:
        return None
    misses = plan.misses[rows]
    name = shortened(item_names(study, study.data.keys, rows[:1])[0], 60)
    actual, forecast = (in_units(study, values[rows[0]]) for values in study.focused.pair())
    name = f"A row of {name}" if _has_lines(plan) else name
    text = (
        f"{name} made {percent(misses[0] / misses.sum())} of the {weighted(study)}error"
        f"{_when(plan)}, with an actual value of {actual} against a forecast of {forecast}."
    )
    return _Story(misses[0] / _latest_size(plan), text)


def _unmatched(plan: Planning) -> _Story | None:
    study, said, size = plan.study, [], 0.0
    _, *lists = plan.exceptions.values()
    noun = "row" if _has_lines(plan) else "item"
    sorts = "sales but no forecast", "a forecast but no recorded sales"
    for what, rows in zip(sorts, lists, strict=True):
        if rows.size:
            size += np.nansum(plan.misses[rows])
            said.append(f"{counted(len(rows), noun)} had {what} ({_worth(plan, rows)})")
    text = f"{' and '.join(said)}{_when(plan)}."
    return _Story(size / _latest_size(plan), text) if said and study.data.keys else None


def _worth(plan: Planning, rows: Indexes) -> str:
    """Of rows that have a value on one side only. In units, if any has no weight."""
    study = plan.study
    if study.data.weights is None or np.isnan(total := plan.misses[rows].sum()):
        units = sum(np.nansum(values[rows]) for values in study.focused.pair())
        return f"{in_units(study, units)} in all"
    return f"{amount(total)}{by_weight(study)}"


def _one_sided(plan: Planning) -> _Story | None:
    study = plan.study
    if not (table := plan.lasting_biases) or not plan.bias_keys:
        return None
    name = shortened(item_names(study, plan.bias_keys, table["Row"].values[:1])[0], 60)
    high, low, periods = (int(table[c].values[0]) for c in ("Too high", "Too low", "Periods"))
    where = f"in {counted(len(table), 'group')}, led by {name}" if len(table) > 1 else f"in {name}"
    text = (
        f"{subject(study, first=True)} misses the same way period after period {where}, where it "
        f"was too {'high' if high > low else 'low'} in {max(high, low):,} of {periods:,} periods."
    )
    net = np.abs(plan.biased_volumes.net_error).sum()
    return _Story(float(net / (plan.items.size.sum() or np.nan)), text)


def lasting_bias(plan: Planning) -> str | None:
    """For the notes: on which side, and where."""
    if not plan.bias_keys or (table := plan.lasting_biases) is None:
        return None
    if not len(table):
        return f"No group shows clearly that {subject(plan.study)} is biased period after period."
    too_high = table["Too high"].values > table["Too low"].values
    parts = []
    for side, found in (("high", too_high), ("low", ~too_high)):
        if count := int(found.sum()):
            names = item_names(plan.study, plan.bias_keys, table["Row"].values[found][:2])
            which = listed(list(map(shortened, names)))
            where = which if count <= 2 else f"{counted(count, 'group')}, led by {which}"
            parts.append(f"too {side} in {where}")
    return f"Period after period, {subject(plan.study)} is {'; and '.join(parts)}."


_STORIES: dict[str, Callable[[Planning], _Story | None]] = {
    "What moved it": _mover,
    "Bias": _bias,
    "Overrides": _overrides,
    "Against Naive": _naive,
    "Largest miss": _largest_miss,
    "No forecast or no sales": _unmatched,
    "Always high or low": _one_sided,
}
