"""Which kind is proposed, and each scientific kind's figures, against pandas and scipy."""

import json
from dataclasses import asdict
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.report.conftest import drawn, months, opened, parts, summary, table
from tests.report.made_up import document, quantity
from tests.report.studies import assays, flows, folds, rows_of
from xlmetrics import __version__
from xlmetrics.report.workbook import workbook_of
from xlmetrics.settings import DECLARED

OBSERVED, SIMULATED = "Qobs (m3/s)", "Qsim (m3/s)"
KINDS = DECLARED["kind"].choices
METHODS = "--actual", "B", "--predicted", "C"


@pytest.mark.parametrize(
    ("key", "actual", "predicted", "kind"),
    [
        ("SKU", "Actual", "Predicted", "planning"),
        ("Line", "Actual", "Budget", "planning"),
        ("Line", "Actual", "Forecast", "planning"),
        ("Station", "Observed temperature", "Forecast temperature", "general"),
        ("unique_id", "y", "ARIMA", "general"),
        ("Gauge", "Observed", "Simulated", "hydrology"),
        ("Site", "Qobs", "Qsim", "hydrology"),
        ("Department", "Actual cash flow", "Forecast cash flow", "planning"),
        ("Ward", "Actual discharge", "Predicted discharge", "general"),
    ],
)
def test_the_kind_is_proposed_from_the_headers(report, key, actual, predicted, kind):
    values = zip("aaabbb", months(3) * 2, [5, 7, 6, 9, 8, 12], [6, 6, 7, 8, 9, 10], strict=True)
    found = report.json([[key, "Date", actual, predicted], *values])
    assert found["kind"] == found["settings"]["kind"] == kind
    assert ("levels" in found) == (kind == "planning")


def efficiencies(rows):
    observed, simulated = rows[OBSERVED], rows[SIMULATED]
    logs = [np.log(each + observed.mean() / 100) for each in (observed, simulated)]
    found = {
        "Correlation": observed.corr(simulated),
        "Spread ratio": simulated.std() / observed.std(),
        "Mean ratio": simulated.mean() / observed.mean(),
    }
    return found | {
        "KGE": 1 - np.linalg.norm(np.array([*found.values()]) - 1),
        "NSE": 1 - ((observed - simulated) ** 2).mean() / observed.var(ddof=0),
        "LOGNSE": 1 - ((logs[0] - logs[1]) ** 2).mean() / logs[0].var(ddof=0),
        "PBIAS": 1 - found["Mean ratio"],
        "RSR": ((observed - simulated) ** 2).mean() ** 0.5 / observed.std(),
    }


def test_each_gauge_and_period_has_its_efficiencies_and_none_is_pooled(report):
    frame = flows(4, 200)
    book = opened(report.workbook(rows_of(frame)))
    for sheet, by in ("Gauges", ["Gauge"]), ("Groups", ["Gauge", "Period"]):
        header, *rows = book[sheet].values
        found = pd.DataFrame(rows, columns=header).groupby(by)
        for labels, own in frame.dropna().groupby(by):
            expected = efficiencies(own)
            assert found.get_group(labels)[[*expected]].iloc[0].to_dict() == pytest.approx(expected)
    page = {first: rest for first, *rest in book["Summary"].values}
    validation = frame.dropna().query("Period == 'Validation'")
    for row, rows in ("Median", frame.dropna()), ("Validation", validation):
        each = [efficiencies(own)["NSE"] for _, own in rows.groupby("Gauge")]
        assert page[row][0] == pytest.approx(np.median(each))
    assert page["Validation"][6] == sum(nse < 0 for nse in each)
    pooled = pytest.approx(efficiencies(frame.dropna())["NSE"])
    assert not any(cell == pooled for sheet in book for row in sheet.values for cell in row)


@pytest.mark.parametrize("kind", KINDS)
def test_a_pooled_efficiency_never_stands_alone(report, kind):
    observed, simulated = np.array([1, 3, 2, 5, 4, 2]), np.array([4, 1, 5, 2, 1, 4])
    rows = table(
        Gauge=["G1"] * 6 + ["G2"] * 6 + ["Dry"] * 6,
        Date=months(6) * 3,
        Qobs=[*observed, *observed + 100, *[7] * 6],
        Qsim=[*simulated, *simulated + 100, *simulated],
    )
    flags = "--measures", "NSE", "--kind", kind
    (found,) = report.json(rows, *flags)["over_series"]
    assert (found["Groups"], found["Below zero"]) == (2, 2)
    assert found["Median"] == pytest.approx(1 - 44 / (65 / 6))
    assert "\t-3.0615\n" in report.text(rows, *flags)


def test_gauges_side_by_side_have_their_median(report):
    rows = table(A_obs=[1, 2, 3], A_sim=[1, 2, 4], B_obs=[4, 6, 8], B_sim=[8, 6, 4])
    pairs = [
        "--actual",
        "A",
        "--predicted",
        "B",
        "--actual",
        "C",
        "--predicted",
        "D",
        "--measures",
        "NSE",
    ]
    assert "the median NSE is -1.250, and it is below zero in 1." in report.text(rows, *pairs)


def test_the_hydrograph_has_the_whole_record_and_the_curve_is_logarithmic(report):
    frame = flows(1, 1500).drop(columns=["Gauge", "Period"])
    content = report.workbook(rows_of(frame))
    (observed, simulated), (curve, _), _ = drawn(content)
    assert (len(observed[1]), observed[1].count(None)) == (1500, 20)
    assert simulated[1] == frame[SIMULATED].tolist()
    known = frame[OBSERVED].dropna()
    assert curve[1] == pytest.approx(np.quantile(known, 1 - np.array(curve[0]), method="weibull"))
    assert "logBase" in parts(content, "charts")[1]


def test_the_model_with_the_best_median_is_in_focus_whatever_the_largest_river_says(report):
    wave = np.tile([1.0, 2, 3, 4], 3) * np.repeat([1, 1, 1000], 4)
    rows = table(
        Gauge=np.repeat(list("abc"), 4),
        Date=months(4) * 3,
        Qobs=wave,
        Qsim_A=wave + np.repeat([1, 1, 0.5], 4),
        Qsim_B=wave + np.repeat([0.1, 0.1, 300], 4),
    )
    found = report.json(rows)
    assert (found["best"], found["focus"]) == ("Qsim A", "Qsim B")
    assert "Of 3 gauges, Qsim B wins 2 and Qsim A wins 1." in found["findings"][0]["text"]


@pytest.mark.parametrize(
    ("slope", "shift", "verdict"),
    [
        (1, 0, "Neither"),
        (1, 0.5, "Constant: Meter (mmol/L) reads higher"),
        (0.9, 0, "Proportional"),
    ],
)
def test_the_bias_of_a_method_is_constant_or_proportional(report, slope, shift, verdict):
    frame = assays(slope, shift)
    _, reference, measured = (frame[name] for name in frame)
    found = report.json(rows_of(frame), *METHODS)
    line = stats.linregress((reference + measured) / 2, measured - reference)
    assert found["proportional_bias"]["p_value"] == pytest.approx(line.pvalue)
    assert report.says(rows_of(frame), *METHODS)["Constant or proportional?"].startswith(verdict)


def test_the_plots_have_the_limits_and_the_deming_line(report):
    frame = assays(1.1)
    _, reference, measured = (frame[name] for name in frame)
    (dots, *lines), (_, deming, _) = drawn(report.workbook(rows_of(frame), *METHODS))
    differences = measured - reference
    np.testing.assert_allclose(dots, [(reference + measured) / 2, differences], atol=1e-12)
    limits = differences.mean() + np.array([1, 0, -1]) * stats.norm.ppf(0.975) * differences.std()
    assert [heights[0] for _, heights in lines] == pytest.approx(limits)
    # With equal errors, the line is the first principal axis.
    along = np.linalg.eigh(np.cov(reference, measured))[1][:, -1]
    expected = measured.mean() + along[1] / along[0] * (np.array(deming[0]) - reference.mean())
    assert deming[1] == pytest.approx(expected)


def test_a_shift_that_is_the_same_on_paper_is_constant(report):
    values = np.arange(1, 30) / 10
    rows = table(Reference=values, Meter=(values + 0.3).round(1))
    said = report.says(rows, "--actual", "A", "--predicted", "B")
    assert said["Constant or proportional?"].startswith("Constant")
    assert "29 of the 29" in said["Limits of agreement"]


def test_folds_have_a_mean_a_deviation_and_a_winner(report):
    frame = folds(worse=1.1)
    squares = frame[["pred_A", "pred_B"]].sub(frame.y_true, axis=0) ** 2
    each = squares.groupby([frame["repeat"], frame.fold]).mean() ** 0.5
    content = report.workbook(rows_of(frame))
    page = summary(content)
    for model in each:
        found = page[f"{model}, mean"][0], page[f"{model}, SD"][0]
        assert found == pytest.approx((each[model].mean(), each[model].std()))
    assert [row[1] for row in opened(content)["Folds"].values][1:] == each.idxmin(axis=1).tolist()


def test_folds_may_follow_each_other_in_time(report):
    frame = folds(repeats=1).assign(repeat=months(100)).rename(columns={"repeat": "Month"})
    each = ((frame.y_true - frame.pred_A) ** 2).groupby(frame.fold).mean() ** 0.5
    assert summary(report.workbook(rows_of(frame)))["pred_A, SD"][0] == pytest.approx(each.std())


@pytest.mark.parametrize("flags", [(), ("--kind", "general")])
@pytest.mark.parametrize("labels", ["repeat", "case", "none"])
def test_repeating_the_cases_does_not_change_the_verdict(report, labels, flags):
    once = folds(1, repeats=1, worse=1.3).drop(columns="repeat")
    if labels == "case":  # Values that recur anyway.
        once = once.assign(case=np.arange(100) * 7, y_true=once.y_true.round())
    often = pd.concat([once.assign(repeat=n + 1) for n in range(8)])
    often = often[["repeat", *once] if labels == "repeat" else list(once)]
    said = report.says(rows_of(often), *flags)
    alone = report.says(rows_of(once.assign(fold=1)), *flags, "--by", "none")
    assert "are then 100 cases" in said["Repeats"]
    if not flags:
        assert said["Is the lead real?"] == alone["Is the lead real?"]
    assert "p < 0.001" not in said["Is the lead real?"]


def test_repeats_whose_cases_cannot_be_told_apart_get_no_verdict(report):
    frame = folds(worse=2).assign(y_true=lambda rows: rows.y_true.round())
    assert report.says(rows_of(frame))["Is the lead real?"].startswith("Not known")


WIND = table(
    Observed_wind_direction=[350, 10, 355, 5, 180, 90, 358, 270],
    Forecast_wind_direction=[10, 350, 5, 355, 190, 80, 8, 260],
)


def test_directions_are_asked_about_and_miss_the_short_way(report):
    assert "--angles yes" in report.refusal(WIND)
    (found,) = report.json(WIND, "--angles", "yes")["models"]
    assert (found["RMSE"], found["MAE"], found["BIAS"]) == pytest.approx((175**0.5, 12.5, 0))
    assert "WAPE" not in found
    assert report.json(WIND, "--angles", "no")["models"][0]["MAE"] > 200
    assert "Directions give only" in report.refusal(WIND, "--angles", "yes", "--measures", "NSE")


def test_durations_are_told_in_minutes_and_rows_by_their_names(report):
    actual, planned = [75, 68, 107, 90, 61], [60, 69, 78, 87, 66]
    rows = table(
        Job=list("vwxyz"),
        Actual_time=[timedelta(minutes=each) for each in actual],
        Predicted_time=[timedelta(minutes=each) for each in planned],
    )
    found = report.json(rows, name="jobs.xlsx")
    said = {each["topic"]: each["text"] for each in found["findings"]}
    assert "misses by 10.6 minutes" in said["Typical miss"]
    assert "29 minutes in row 4 (x)" in said["Largest misses"]
    assert found["models"][0]["MAE"] == pytest.approx(10.6 / 1440)
    hours = table(Actual_time=np.divide(actual, 60), Predicted_time=np.divide(planned, 60))
    assert "misses by 0.1767 on" in report.says(hours)["Typical miss"]


def test_coordinates_have_a_horizontal_error(report):
    rows = table(
        Actual_X=[10, 20, 30], Actual_Y=[5, 9, 1], Predicted_X=[13, 20, 30], Predicted_Y=[9, 9, 1]
    )
    pairs = ["--actual", "A", "--predicted", "C", "--actual", "B", "--predicted", "D"]
    assert f"is {(25 / 3) ** 0.5:.3f} on 3 points." in report.text(rows, *pairs)


def test_the_methods_have_definitions_gaps_the_version_and_references(report):
    text = report.json(rows_of(flows(2, 100)))["methods"]
    for part in (
        __version__,
        "160 rows",
        "40 rows (a blank cell)",
        "efficiency (NSE) is 1 - ",
        "(1970)",
    ):
        assert part in text
    assert ">>>" not in text


@pytest.mark.parametrize("kind", KINDS)
def test_no_odd_table_breaks_a_kind_or_gets_a_sentence_without_a_number(kind):
    random = np.random.default_rng(0)
    for _ in range(40):
        series, periods = random.integers(1, 5), random.choice([1, 2, 3, 7])
        pool = [[0], [0, 5], [-3, -1, 2], [4], [1, 2, 30, 400], [0.1, 0.2, 0.3]][random.integers(6)]
        actual, *models = random.choice(pool, (random.integers(2, 5), series * periods)) * 1.0
        weights = random.choice([0, 1, 2.5], len(actual))
        weights[0] = 1
        for values in (actual, *models):
            values[1:][random.random(len(actual) - 1) < 0.15] = np.nan
        found = quantity(
            actual,
            {f"Plan {n}": values for n, values in enumerate(models)},
            series=sorted("abcd"[:series] * periods) if random.random() < 0.8 else None,
            weights=weights if random.random() < 0.4 else None,
        )
        made = document(found, kind=kind, target="75%")
        (chapter,) = made.chapters
        blocks = [asdict(each) for each in (chapter.summary(), *chapter.brief())]
        text = json.dumps([made.json(), blocks], allow_nan=False)
        assert not {"nan", "nan%", "inf", "inf%"} & {word.strip('.,()-"') for word in text.split()}
        assert workbook_of(made)
