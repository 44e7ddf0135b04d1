"""What a reviewer would object to: figures that hide a series, false names, wrong citations."""

from datetime import time, timedelta

import numpy as np
import pandas as pd
import pytest

from tests.report.conftest import drawn, months, opened, parts, summary, table
from tests.report.studies import assays, flows, folds, rows_of

OBSERVED, SIMULATED = "Qobs (m3/s)", "Qsim (m3/s)"
METHODS = "--actual", "B", "--predicted", "C"
FIRST_TWO = "--actual", "A", "--predicted", "B"
JOB_STEPS = [2, 3, 1, 4], [1, 3, 2, 6]


def nse(actual, predicted):
    return 1 - ((actual - predicted) ** 2).mean() / actual.var(ddof=0)


def test_folds_that_pool_several_series_also_have_the_median_of_those(report):
    frame = flows(4, 30).drop(columns="Period").assign(fold=np.arange(120) % 30 // 10 + 1)
    each = frame.groupby("Gauge").apply(lambda rows: nse(rows[OBSERVED], rows[SIMULATED]))
    found = summary(report.workbook(rows_of(frame)))
    assert found["Median"][0] == pytest.approx(each.median())
    assert f"below zero in {(each < 0).sum()} of them" in found["By series"][0]


def test_the_model_with_the_best_mean_over_folds_is_in_focus(report):
    """A's RMSE is 1, 1 and 7, so its mean is 3 and pooled it is 4.1. B's is always 4."""
    actual = np.arange(30) * 7.0
    fold, sign = np.arange(30) // 10 + 1, (-1) ** np.arange(30)
    rows = table(
        fold=fold,
        y_true=actual,
        pred_A=actual + sign * np.where(fold == 3, 7, 1),
        pred_B=actual + 4 * sign,
    )
    said = report.says(rows)
    assert said["Best model"].startswith("pred A has the best mean RMSE, 3 against 4")
    assert "RMSE of pred A has a mean of 3 " in said["Over the folds"]
    assert "With the folds pooled, pred B has the lower RMSE." in said["Is the lead real?"]


def test_no_star_goes_to_a_model_that_wins_fewer_folds(report):
    """In two folds B has the lower RMSE, 2 against 2.1, although A has the lower MAE in all."""
    actual, fold = np.arange(12) * 7.0, np.arange(12) // 4 + 1
    a, b = actual + np.tile([4.2, 0, 0, 0], 3), actual + np.where(fold == 3, 6, 2)
    found = summary(report.workbook(table(fold=fold, y_true=actual, pred_A=a, pred_B=b)))
    assert "pred B wins 2" in found["Best model"][0]
    assert not any("★" in name for name in found)


def test_without_dates_gauges_are_still_the_series_and_periods_are_not(report):
    frame = flows(3, 30).drop(columns="Date").assign(Gauge=np.arange(90) // 30 + 13331500)
    each = frame.groupby("Gauge").apply(lambda rows: nse(rows[OBSERVED], rows[SIMULATED]))
    found = summary(report.workbook(rows_of(frame)))
    assert found["Efficiency"][0].startswith("Over 3 gauges")
    assert found["Median"][0] == pytest.approx(each.median())
    one = report.says(rows_of(frame[:30].drop(columns="Gauge")))
    assert f"NSE is {each.iloc[0]:.3f}" in one["Efficiency"]


def test_series_that_are_no_places_are_not_called_gauges(report):
    frame = flows(3, 30).rename(columns={"Gauge": "Scenario"})
    content = report.workbook(rows_of(frame))
    assert summary(content)["Efficiency"][0].startswith("Over 3 series")
    assert not any("gauge" in chart for chart in parts(content, "charts"))


def side_by_side():
    frame, wide = flows(3, 100).fillna(1.0), {}
    for gauge, rows in frame.groupby("Gauge"):
        wide["Date"] = rows["Date"].to_numpy()
        wide[f"{gauge}_obs"], wide[f"{gauge}_sim"] = rows[[OBSERVED, SIMULATED]].to_numpy().T
    wide = pd.DataFrame(wide)
    wide.loc[:6, "G2_obs"] = np.nan
    return wide


def test_gauges_side_by_side_share_a_table_with_their_median(report):
    wide = side_by_side()
    each = [nse(wide[f"G{n}_obs"], wide[f"G{n}_sim"]) for n in (1, 2, 3)]
    found = summary(report.workbook(rows_of(wide), "--kind", "hydrology"))
    assert found["G2_obs / G2_sim"][:2] == [93, pytest.approx(each[1])]
    assert found["Median"][1] == pytest.approx(np.median(each))
    text = report.text(rows_of(wide), "--kind", "hydrology")
    assert f"Median\t\t{np.median(each):.4f}" in text
    assert f"Below zero: NSE in {sum(value < 0 for value in each)} of 3" in text


def test_the_methods_count_only_their_own_quantity_s_gaps(report):
    lines = report.text(rows_of(side_by_side()), "--kind", "hydrology").splitlines()
    methods = sorted(line for line in lines if line.startswith("Methods: "))
    assert ["No row was left out." in each for each in methods] == [True, False, True]
    assert "7 rows (a blank cell)" in methods[1]


@pytest.mark.parametrize(
    ("measure", "cited", "other", "spread"),
    [
        ("KGE", "(2009)", "(2012), J", "standard deviation"),
        ("KGE(2012)", "(2012), J", "(2009)", "coefficient of variation"),
    ],
)
def test_the_methods_cite_and_define_the_kge_that_was_used(report, measure, cited, other, spread):
    text = report.json(rows_of(flows(1, 30)), "--measures", measure)["methods"]
    assert (cited in text, other in text, f"spread is the {spread}" in text) == (True, False, True)


def test_the_methods_name_the_test_only_if_there_was_one(report):
    frame = folds(repeats=2)
    text = report.json(rows_of(frame))["methods"]
    assert "own adaptation of the Diebold-Mariano" in text
    assert "References: Diebold and Mariano (1995)" in text
    assert "Diebold" not in report.json(rows_of(frame.drop(columns="pred_B")))["methods"]


def test_a_method_comparison_names_its_subjects_and_keeps_one_sign(report):
    frame = assays(count=12).assign(Sample=[5, 3, 8, 1, 12, 7, 2, 9, 4, 11, 6, 10])
    frame.loc[2, "Meter (mmol/L)"] = frame.loc[2, "Reference (mmol/L)"] + 4
    content = report.workbook(rows_of(frame), *METHODS)
    header, worst, *_ = opened(content)["Largest misses"].values
    assert header[:5] == ("Row", *frame, "Difference")
    assert worst[4] == pytest.approx(4)
    found = summary(content)
    assert "in row 4 (Sample 8)" in found["Largest misses"][0]
    assert "References: Bland and Altman (1986)" in found["Methods"][0]
    assert "Repeats" not in found
    assert "Other labels: Sample (A)" in found["Columns"][0]


@pytest.mark.parametrize("name", [int, "S{}".format])
def test_a_method_comparison_warns_of_subjects_that_were_measured_twice(report, name):
    frame = assays(count=20).assign(Sample=[name(n // 2 + 1) for n in range(20)])
    said = report.says(rows_of(frame), *METHODS, "--kind", "agreement")
    assert said["Repeats"].startswith("20 pairs have only 10 different values of Sample.")
    assert "By series" not in said


@pytest.mark.parametrize(("pairs", "is_series"), [(5, False), (6, True)])
def test_a_subject_with_many_pairs_is_a_series(report, pairs, is_series):
    frame = assays(count=30).assign(Sample=[f"S{n // pairs}" for n in range(30)])
    said = report.says(rows_of(frame), *METHODS, "--kind", "agreement")
    assert ("By series" in said) == is_series


def test_sums_by_period_are_in_the_methods_and_lose_the_unit_of_a_rate(report):
    frame = flows(1, 365).drop(columns=["Gauge", "Period"]).fillna(1.0)
    sums = frame.groupby([day.month for day in frame["Date"]])[[OBSERVED, SIMULATED]].sum()
    text = report.text(rows_of(frame), "--period", "month")
    assert f"misses by {(sums[OBSERVED] - sums[SIMULATED]).abs().mean():.4g} on average" in text
    assert "were first added up by month." in text


def jobs(step):
    """The plan misses by 1, 0, 1 and 2 steps."""
    actual, planned = ([timedelta(minutes=n * step) for n in each] for each in JOB_STEPS)
    return table(Job=list("wxyz"), Actual=actual, Predicted=planned)


@pytest.mark.parametrize("name", ["jobs.xlsx", "jobs.csv"])
@pytest.mark.parametrize(("step", "miss"), [(5, "5 minutes"), (45, "45 minutes"), (120, "2 hours")])
def test_values_that_the_sheet_shows_as_times_are_durations(report, name, step, miss):
    assert f"misses by {miss} on average" in report.text(jobs(step), name=name)


def test_durations_of_over_a_day_and_times_of_day_are_read_by_their_format(report):
    assert "misses by 15 hours" in report.text(jobs(900), name="jobs.xlsx")
    actual, planned = ([time(14, n) for n in each] for each in JOB_STEPS)
    rows = table(Job=list("wxyz"), Actual=actual, Predicted=planned[::-1])
    assert "misses by 2.5 minutes" in report.text(rows, name="trains.xlsx")


def test_a_csv_file_s_durations_may_pass_24_hours(report):
    rows = table(
        Mix=["50:50", "60:40", "70:30"],
        Actual=["25:10:00", "3:00:00", "102:00:00"],
        Predicted=["24:40:00", "3:45:00", "101:45:00"],
    )
    assert "misses by 30 minutes" in report.text(rows, name="jobs.csv")
    assert "50:50" in report.text(rows, "--by", "Mix", name="jobs.csv")


@pytest.mark.parametrize("name", ["jobs.xlsx", "jobs.csv"])
def test_plain_numbers_are_no_durations_whatever_their_header(report, name):
    actual, planned = (np.divide(each, 1440) for each in JOB_STEPS)
    assert "minutes" not in report.text(table(Actual_time=actual, Plan_time=planned), name=name)


def test_the_axes_of_errors_have_the_sheet_s_names_and_unit(report):
    rows = [["Measured (kg)", "Model A [kg]"], [1, 2], [3, 5], [4, 4], [7, 5]]
    titles = next(opened(report.workbook(rows, *FIRST_TWO))["Chart data"].iter_rows(2, 2))
    titles = [cell.value for cell in titles]
    assert "Measured - Model A (kg)" in titles
    assert "Measured - Model A, to the nearest 1 kg" in titles


def test_long_names_leave_their_shared_words_to_the_axis_of_the_line(report):
    rows = [["Year", "Observed peak wind speed (m/s)", "Forecast peak wind speed (m/s)"]]
    rows += [[2001, 1, 2], [2002, 3, 5], [2003, 4, 4], [2004, 7, 5]]
    titles = list(opened(report.workbook(rows))["Chart data"].values)[1]
    assert {"Observed - Forecast (m/s)", "peak wind speed (m/s)"} <= set(titles)


def test_sentences_have_the_sheet_s_names_and_unit(report):
    rows = [["Obs (mm)", "Sim (mm)", "Other (mm)"], [1, 2, 4], [3, 4, 6], [4, 5, 7], [7, 8, 10]]
    assert report.says(rows, *FIRST_TWO)["Typical miss"].startswith("Sim misses by 1 mm")
    assert "lowest RMSE, 1 mm." in report.says(rows, *FIRST_TWO, "--predicted", "C")["Best model"]


def test_gauges_without_dates_have_a_hydrograph_with_a_line_for_each_period(report):
    frame = flows(2, 30).drop(columns="Date")
    gauges = dict(list(frame.groupby("Gauge")))
    worst = min(gauges.values(), key=lambda rows: nse(rows[OBSERVED], rows[SIMULATED]))
    *_, hydrograph, _, _ = drawn(report.workbook(rows_of(frame)))
    (labels, observed), (_, calibration), (_, validation) = hydrograph
    assert labels == [f"Row {row + 2}" for row in worst.index]
    assert observed == list(worst[OBSERVED])
    assert calibration == [*worst[SIMULATED][:15], *[None] * 15]
    assert validation == [*[None] * 15, *worst[SIMULATED][15:]]


def test_a_record_with_only_years_keeps_the_sheet_s_order(report):
    frame = flows(1, 30)[[OBSERVED, SIMULATED]].assign(Year=2001 + np.arange(30) // 10)
    ((_, observed), _), *_ = drawn(report.workbook(rows_of(frame), "--time", "Year"))
    assert observed == list(frame[OBSERVED])


def test_twenty_years_of_days_are_labelled_by_year(report):
    hydrograph = next(
        c for c in parts(report.workbook(rows_of(flows(1, 7305))), "charts") if "dateAx" in c
    )
    assert '<c:majorUnit val="2"/><c:majorTimeUnit val="years"/>' in hydrograph


@pytest.mark.parametrize(
    ("headers", "kind"),
    [
        (["Sub36 (observed) [m3/s]", "Sub36 [m3/s]"], "hydrology"),
        (["Wind (observed) [m/s]", "Wind [m/s]"], "general"),
        (["Method A", "Method B"], "agreement"),
        (["Actual", "Method B"], "general"),
    ],
)
def test_the_header_of_the_actual_values_proposes_the_kind(report, headers, kind):
    assert report.json([headers, [1, 2], [3, 5], [4, 4], [7, 5]], *FIRST_TWO)["kind"] == kind


def test_every_method_has_its_limits_on_its_own_pairs(report):
    frame = assays(count=30)
    reference = frame["Reference (mmol/L)"]
    frame["Strip"] = (reference * 1.5 + np.sin(np.arange(30))).where(frame.index > 4)
    flags = *METHODS, "--predicted", "Strip", "--kind", "agreement"
    differences = frame["Strip"] - reference
    upper = differences.mean() + 1.959964 * differences.std()
    found = report.json(rows_of(frame), *flags)
    _, strip = found["agreement_by_model"]
    assert (found["focus"], strip["model"]) == ("Meter (mmol/L)", "Strip")
    assert strip["agreement"][2]["Estimate"] == pytest.approx(upper)
    content = report.workbook(rows_of(frame), *flags)
    listed = {row[:2]: row[2:4] for row in opened(content)["Methods compared"].values}
    assert listed["Strip", "Upper limit"] == (25, pytest.approx(upper))
    first = next(row for row in opened(content)["Summary"].values if row[0] == "Strip")
    assert first[1:5:3] == (25, pytest.approx(upper))
    assert summary(content)["The other methods"][0].endswith("Proportional for Strip.")
    _, _, (_, (_, line), _, _), _ = drawn(content)
    assert line == pytest.approx([upper, upper])


def test_the_line_of_one_of_many_series_has_only_the_time_on_its_axis(report):
    firm, year = np.divmod(np.arange(40), 5)
    actual = 10.0 + firm * 3 + year**2
    rows = table(
        Firm=[f"F{n}" for n in firm], Year=2001 + year, Observed=actual, Predicted=actual + year % 3
    )
    ((labels, _), _), *_ = drawn(report.workbook(rows))
    assert list(map(str, labels)) == [str(year) for year in range(2001, 2006)]


def test_folds_have_a_count_below_zero_of_their_efficiency_but_not_of_their_bias(report):
    actual, fold = np.arange(12) * 1.0, np.arange(12) // 4 + 1
    rows = table(fold=fold, y_true=actual, y_pred=actual + np.where(fold == 3, 2, 0.5))
    assert "Below zero for y pred: RSQUARED in 1 of 3.\n" in report.text(rows)


def test_of_two_least_squares_fits_neither_is_marked_for_its_bias(report):
    x = np.arange(20) / 7
    y = np.exp(x)
    line, curve = (np.polyval(np.polyfit(x, y, degree), x) for degree in (1, 2))
    rows = table(y_true=y, pred_line=line, pred_curve=curve)
    cells = list(opened(report.workbook(rows))["Summary"].rows)
    top = [row[0].value for row in cells].index("Model")
    header, *models = cells[top : top + 3]
    bold = {title.value: [row[at].font.b for row in models] for at, title in enumerate(header)}
    assert (bold["RMSE"], bold["BIAS"]) == ([False, True], [False, False])


def test_the_models_in_a_fold_have_the_same_decimals(report):
    actual, fold = np.arange(12) * 70.0, np.arange(12) // 4 + 1
    rows = table(fold=fold, y_true=actual, pred_A=actual + fold / 0.3, pred_B=actual - fold / 0.003)
    _, (_, _, first, second), *_ = opened(report.workbook(rows, "--negate=none"))["Folds"].rows
    assert first.number_format == second.number_format


@pytest.mark.parametrize(
    ("headers", "day"),
    [(["YR", "MNTH", "DY"], "2021-01-09"), (["YEAR", "JDAY"], "2021, JDAY 9")],
)
def test_a_date_in_several_columns_is_the_time_and_names_the_row(report, headers, day):
    days = pd.date_range("2020-01-01", "2021-12-31")
    parts = [days.year, days.month, days.day] if len(headers) == 3 else [days.year, days.dayofyear]
    observed = 20 + np.random.default_rng(0).normal(size=len(days)).round(2)
    simulated = np.where(days == "2021-01-09", 29, 0.9 * observed + 2.1)
    frame = pd.DataFrame(dict(zip(headers, parts, strict=True)))
    rows = rows_of(frame.assign(Qobs=observed, Qsim=simulated))
    assert [each["header"] for each in report.json(rows)["columns"]["time"]] == headers
    assert f"({day})" in report.says(rows)["Largest misses"]


@pytest.mark.parametrize("labels", [{}, {"fold": np.arange(60) // 12 + 1}])
def test_rows_with_no_time_are_never_said_to_be_in_time_order(report, labels):
    actual, *misses = np.random.default_rng(0).normal(size=(3, 60)).round(3)
    values = {"Truth": actual, "Ridge": actual + misses[0], "Lasso": actual + 2 * misses[1]}
    flags = "--actual", "Truth", "--predicted", "Ridge", "--predicted", "Lasso"
    said = report.says(table(**labels, **values), *flags)["The test"]
    assert ("in the order given" in said, "time order" in said) == (True, False)
    assert "in time order" in report.says(table(Month=months(60), **values), *flags)["The test"]


def test_a_plan_with_no_time_has_no_latest_period(report):
    rows = table(Line=["Rent", "Pay", "Fuel"], Actual=[10, 20, 70], Budget=[12, 20, 62])
    said = report.says(rows, "--kind", "planning")
    assert said["Accuracy"] == "The accuracy of Budget was 90.0%."
    assert "Latest period" not in said
