"""The unit in which the reader knows the values: the header's own, or one for durations."""

import re
from dataclasses import replace

import numpy as np

from xlmetrics.report.reading import Extract

_SYMBOL = (
    r"(?:[nuµμmcdkMG]?(?:m|g|[lL]|s|Wh?|Pa|V|A|N|J|mol|Hz|I?U|Eq)|t|h|min|d|days?|hours?|minutes"
    r"|seconds|ft|in|lbs?|cfs|ha|ppm|ppb|mmHg|hPa|bpm|dB|°[CF]?|K|deg|degrees|USD|EUR|GBP|units)"
    r"\^?[-⁻]?[1-3¹²³]?"
)
#: At the end of a header. Brackets also hold years and remarks, so only known symbols count.
UNIT = re.compile(rf"\s*[(\[]\s*({_SYMBOL}(?:[ /·]{_SYMBOL})*)\s*[)\]]\s*$")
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
