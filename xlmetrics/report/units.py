"""The unit in which the reader knows the values: the header's own, or one for durations."""

from dataclasses import replace

import numpy as np

from xlmetrics.report.reading import Extract
from xlmetrics.text.units import UNIT

#: How many of each a day has.
_DURATIONS = {"days": 1, "hours": 24, "minutes": 1440, "seconds": 86_400}


def in_readers_units(found: Extract) -> Extract:
    """Durations, which a sheet holds as days, are converted. Any other values stay as they are."""
    if found.is_duration:
        return _converted(found)
    if written := UNIT.search(found.name):
        # A month's sum of mm/d is not in mm/d.
        return found if found.summed_by and "/" in written[1] else replace(found, unit=written[1])
    return replace(found, unit="degrees") if found.angles else found


def _converted(found: Extract) -> Extract:
    """To the longest unit that the first model's average miss fills."""
    data = found.data
    miss = np.abs(np.subtract(*data.pair()))[data.scored(data.models[0])].mean()
    unit = next((unit for unit, count in _DURATIONS.items() if miss * count >= 1), "seconds")
    actual, *models = (
        replace(each, values=each.values * _DURATIONS[unit]) for each in (data.actual, *data.models)
    )
    return replace(found, data=replace(data, actual=actual, models=tuple(models)), unit=unit)
