"""Takes what the report needs from what `detect` has found, on one sheet or on two."""

from dataclasses import replace

from xlmetrics.detect.detected import Detected
from xlmetrics.detect.two_tables import TwoTables
from xlmetrics.report.data_notes import data_json, data_notes
from xlmetrics.report.extract import Extract
from xlmetrics.report.match_notes import match_json, match_notes, match_outcome
from xlmetrics.report.study import Study


def extract_of(found: Detected | TwoTables) -> Extract:
    return _of_one_sheet(found) if isinstance(found, Detected) else _of_two_tables(found)


def _of_one_sheet(found: Detected) -> Extract:
    return Extract(
        found.data,
        found.may_be_series,
        found.source,
        found.lag,
        found.other_keys,
        found.errors_only,
        found.date1904,
        [found.is_named(model) for model in range(len(found.data.models))],
        found.where,
        data_notes(found),
        data_json(found),
    )


def _of_two_tables(found: TwoTables) -> Extract:
    matched = Detected(found.source, [found.part])
    extract = Extract(
        found.data,
        may_be_series=False,
        source=matched.source,
        lag=matched.lag,
        other_keys=matched.other_keys,
        named=[matched.is_named(model) for model in range(len(found.data.models))],
        where=found.where,
    )
    other = found.alternative
    otherwise = None if other is None else Study(replace(extract, data=other))
    finding, matching = match_outcome(found, otherwise)
    return replace(
        extract,
        notes=match_notes(found),
        findings=[finding],
        json=match_json(found) | {"matching": matching},
    )
