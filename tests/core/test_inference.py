"""Intervals and tests, against other implementations and by simulation."""

import re
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, linalg, optimize, signal, special, stats

import xlmetrics
from tests.core.textbook import fits_a_table, ours, sales, those
from tests.simulation import __main__ as command
from tests.simulation import designs, rates
from workbooks.trees import GIRTH, HEIGHT, VOLUME, fitted
from xlmetrics.core.errors import MetricError, UndefinedError
from xlmetrics.core.inference import diebold_mariano, jackknife
from xlmetrics.core.inference.bootstrap import (
    _in_blocks,
    _pairs_to_draw,
    _scorer,
    confidence_interval,
)
from xlmetrics.core.inference.diebold_mariano import TTest, compare
from xlmetrics.core.inference.distributions import t_critical, t_p_value
from xlmetrics.core.inference.long_run import TooLittleData, Totals, long_run_variance
from xlmetrics.core.inference.repeats import copies_of_each
from xlmetrics.core.measures import MEASURES

resampled = those(lambda m: fits_a_table(m) and not m.no_interval)


def interval(actual, predicted, name="RMSE", level=0.95, block=None):
    return confidence_interval(actual, predicted, MEASURES[name.upper()], level, block)


def bounds(found):
    return found.lower, found.upper


def with_lead(lead, horizon=None, series=None, period=None):
    """Compare two forecasts whose absolute losses differ by `lead`."""
    lead = np.ravel(lead).astype(float)
    first, second = np.maximum(lead, 0), np.maximum(-lead, 0)
    return compare(np.zeros(len(lead)), first, second, horizon, 1, series, period)


def of_panel(lead, horizon=None):
    series, period = np.indices(lead.shape)
    return with_lead(lead, horizon, series.ravel(), period.ravel())


def figures(found):
    return found.test.statistic, found.test.p_value


@pytest.fixture
def no_rare_events(monkeypatch):
    """Leaves the other steps of the test to be checked alone."""
    monkeypatch.setattr(diebold_mariano, "least_standard_error", lambda *_: 0)


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def runs(n, seed=0):
    return designs.ar(0.8, n)(np.random.default_rng(seed))


@pytest.mark.parametrize("df", [0.8, 1, 2.5, 7, 30, 999, 1001, 1e6])
def test_students_t_is_scipys(df):
    for t in [0, 1e-6, 0.3, -1.7, 1.8, 4, 25]:
        assert t_p_value(t, df) == pytest.approx(2 * stats.t.sf(abs(t), df), rel=1e-9, abs=0)
    assert t_p_value(1e200, df) < 1e-100
    for level in [0.01, 0.5, 0.95, 0.999]:
        assert t_critical(level, df) == pytest.approx(stats.t.ppf((1 + level) / 2, df), rel=1e-8)


QUICK = 120
QUICK_TABLES = "false", "hard", "several", "power"
QUICK_INTERVALS = r"(RMSE|BIAS|MEDAE|NSE).* (\d\d|1\d\d) rows"


@pytest.mark.parametrize(
    ("table", "name"),
    [(table, name) for table in QUICK_TABLES for name in rates.TABLES[table][0]]
    + [("coverage", name) for name in designs.ESTIMATIONS if re.search(QUICK_INTERVALS, name)],
)
def test_a_short_simulation_comes_near_its_targets(table, name):
    row = rates.TABLES[table][1](name, QUICK, 0)
    slack = 0.15 if table == "power" else 0.06  # Some three standard errors.
    assert [title for title, figure in row.items() if figure.misses(slack)] == []


def refuse(trial):
    raise TooLittleData("Too little.")


@pytest.mark.parametrize(
    ("judge", "status"), [(rates.dm_test, 0), (rates.classical, 1), (refuse, 1)]
)
def test_the_simulation_fails_a_judge_that_errs_or_never_answers(monkeypatch, judge, status):
    monkeypatch.setattr(rates, "JUDGES", {"Judge": judge})
    assert command.main(["--only", "Random walk, 200", "--runs", "50"]) == status


@pytest.mark.parametrize("level", [0.5, 0.8, 0.99])
def test_an_interval_covers_the_truth_at_other_levels(level):
    found = [interval(errors, 0 * errors, "BIAS", level) for errors in noise(400, 50)]
    assert level - 0.04 < np.mean([one.lower <= 0 <= one.upper for one in found]) < level + 0.08


def test_blocks_restore_the_coverage_of_errors_that_persist():
    def covered(block):
        found = [
            interval(runs(300, seed), np.zeros(300), "BIAS", block=block) for seed in range(99)
        ]
        return np.mean([one.lower <= 0 <= one.upper for one in found])

    assert covered(1) < 0.7
    assert covered(25) > 0.85


def skewed(n):
    """Misses at the quantiles of a lognormal distribution, shuffled."""
    return np.random.default_rng(2).permutation(stats.lognorm.ppf((np.arange(n) + 0.5) / n, 1.2))


def test_with_block_1_the_interval_is_scipys_bca_at_a_level_widened_by_students_t():
    misses = skewed(60)
    level = 2 * stats.norm.cdf((60 / 59) ** 0.5 * stats.t.ppf(0.95, 59)) - 1
    theirs = stats.bootstrap(
        [misses], np.mean, confidence_level=level, n_resamples=50_000, rng=np.random.default_rng(0)
    ).confidence_interval
    found = interval(misses, 0 * misses, "MAE", 0.9, 1)
    assert bounds(found) == pytest.approx(tuple(theirs), rel=0.025)


def test_the_acceleration_and_the_reach_are_the_textbooks():
    """Resampling's own noise would hide a small slip in either. For a mean, both have a formula."""
    misses = skewed(60)
    found = _in_blocks(_scorer(MEASURES["MAE"], misses, 0 * misses), 60, 0.9, 1)
    assert found.accelerations == pytest.approx([stats.skew(misses) / (6 * 60**0.5)])
    assert found.reach == pytest.approx((60 / 59) ** 0.5 * stats.t.ppf(0.95, 59))


def test_with_no_block_rare_large_misses_stretch_the_interval_upwards():
    misses = skewed(60)
    theirs = stats.bootstrap([misses], np.mean, rng=np.random.default_rng(0)).confidence_interval
    found = interval(misses, 0 * misses, "MAE")
    # The largest miss takes the place of every fifth row.
    assert theirs.high < found.upper == pytest.approx(misses.max() / 5 + 0.8 * misses.mean(), 0.1)
    assert "widened" in found.assumed
    assert found.lower == pytest.approx(theirs.low, rel=0.08)


@resampled
@pytest.mark.parametrize("block", [None, 1])
def test_an_interval_surrounds_the_single_value_and_never_changes(name, block):
    actual, predicted = sales(2)
    found = interval(actual, predicted, name, block=block)
    assert found.lower < found.estimate == ours(name, actual, predicted) < found.upper
    gappy = np.append(actual, np.nan), np.append(predicted, 1)
    assert interval(*gappy, name, block=block) == found


@resampled
@pytest.mark.parametrize("n", [7, 41, 401])
def test_reversing_the_rows_leaves_the_interval_as_it_is(name, n):
    actual = 20 + runs(n, 1)
    predicted = actual + runs(n, 2)
    actual[2] = np.nan
    forwards, backwards = (interval(actual[::way], predicted[::way], name) for way in (1, -1))
    assert bounds(forwards) == bounds(backwards)


@pytest.mark.parametrize(
    ("name", "least", "most"), [("RMSE", 0, np.inf), ("SMAPE", 0, 2), ("KGE", -np.inf, 1)]
)
def test_an_interval_holds_only_values_that_the_measure_can_take(name, least, most):
    actual = np.exp(3 * noise(20).cumsum())
    found = interval(actual, actual * np.geomspace(1, 1e4, 20), name, 0.999)
    assert least <= found.lower < found.upper <= most


@pytest.mark.parametrize("n", [50, 251])
def test_the_interval_of_a_sum_is_that_of_the_mean_times_the_rows(n):
    pair = 5 + runs(n), np.zeros(n)
    expected = np.multiply(bounds(interval(*pair, "MSE")), n)
    assert bounds(interval(*pair, "SSE")) == pytest.approx(tuple(expected))


def test_errors_that_never_vary_leave_no_doubt():
    assert bounds(interval(np.full(9, 3.0), np.ones(9), "MAE")) == (2, 2)


@pytest.mark.parametrize("block", [None, 1])
def test_an_interval_scales_with_huge_data(block):
    actual, predicted = sales(3, 10)
    huge = interval(actual * 2.0**700, predicted * 2.0**700, block=block)
    expected = bounds(interval(actual, predicted, block=block))
    assert np.divide(bounds(huge), 2.0**700) == pytest.approx(expected)


@pytest.mark.parametrize("block", [None, 1])
def test_resampling_keeps_memory_bounded(block):
    pair = sales(4, 10_000)
    tracemalloc.start()
    interval(*pair, block=block)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20e6  # All the resamples of one column would take 80 MB or more.


@pytest.mark.parametrize(
    ("n", "options", "words"),
    [
        (200_001, {}, "at most 200,000 pairs"),
        (5, {}, "at least 6 pairs"),
        (40, {"block": 10}, "at least 60 pairs"),
        (40, {"level": 95}, "below 1"),
        (40, {"level": 0.99999}, "at most 0.999"),
        *((40, {"measure": m}, "cannot be resampled") for m in ("maxae", "tracking", "rsq")),
    ],
)
def test_an_interval_that_cannot_be_had_is_refused(n, options, words):
    with pytest.raises(ValueError, match=words):
        xlmetrics.error_ci(*sales(5, n), **options)


def by_the_book(lead, times, hidden=0.0, odds=1.0):
    """The documented test by another road: least squares on all the contrasts, and quadrature."""
    n = len(lead)
    contrasts = linalg.null_space(np.ones((1, n))).T
    apart = np.abs(times[:, None] - times) / np.ptp(times)
    patterns = [np.eye(n), *(np.exp(-apart / 2.0**power) for power in range(-7, 2))]
    scaled = (each * (n - 1) / np.trace(contrasts @ each @ contrasts.T) for each in patterns)
    patterns = [(1 - hidden) * each + hidden * np.eye(n) for each in scaled]
    weights, precisions = [], []
    for prior, pattern in zip([8 * odds] + [1] * 9, patterns, strict=True):
        seen, among = contrasts @ lead, contrasts @ pattern @ contrasts.T
        scale = seen @ np.linalg.solve(among, seen) / (n - 1)
        weights.append(prior * stats.multivariate_normal.pdf(seen, cov=scale * among))
        precisions.append(1 / (scale * pattern.sum()))
    mean = np.average(precisions, weights=weights)
    log_of_chi = integrate.quad(lambda x: np.log(x / (n - 1)) * stats.chi2.pdf(x, n - 1), 0, 200)[0]
    spread = np.log(mean) - np.average(np.log(precisions), weights=weights) - log_of_chi
    shape = optimize.brentq(lambda k: np.log(k) - special.digamma(k) - spread, 0.1, 100)
    statistic = lead.sum() * mean**0.5
    return statistic, 2 * stats.t.sf(abs(statistic), 2 * shape)


@pytest.mark.parametrize("times", [np.arange(11), np.array([0, 1, 2, 3, 7, 8, 10])])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.usefixtures("no_rare_events")
def test_with_no_horizon_the_test_is_the_documented_one(times, seed):
    lead = 1 + runs(len(times), seed)
    statistic, p_value = by_the_book(lead, times)
    found = with_lead(lead, period=times)
    assert found.test.statistic == pytest.approx(statistic, rel=1e-6)
    assert found.test.p_value == pytest.approx(p_value, rel=0.05)  # Thom's formula is approximate.


@pytest.mark.parametrize(
    ("share", "hidden", "odds"), [(0.3, 0.3, 1), (0.55, 0.55, 1), (0.65, 0, 2.5), (1.2, 0, 2.5)]
)
def test_the_rows_own_noise_enters_each_pattern_or_else_favours_independence(share, hidden, odds):
    """Noise alone varies by 1.5 standard errors up to 1.64 times its due, in 11 periods."""
    lead, times = 1 + runs(11), np.arange(11)
    terms = lead - lead.mean()
    found = long_run_variance(Totals(times, terms, np.full(11, 5)), 1, share * terms @ terms)
    statistic, _ = by_the_book(lead, times, hidden, odds)
    assert lead.sum() / found.value**0.5 == pytest.approx(statistic, rel=1e-6)


@pytest.mark.usefixtures("no_rare_events")
def test_a_panel_is_tested_with_the_noise_of_its_rows():
    lead = 1 + 3 * runs(11) + 3 * noise(9, 11, seed=2)
    lead -= lead.mean(axis=1, keepdims=True) - 1  # No series has a bias of its own.
    terms = lead - 1
    hidden = (terms**2).sum() / (terms.sum(axis=0) ** 2).sum()
    assert 0.1 < hidden < 0.6
    statistic, _ = by_the_book(lead.sum(axis=0), np.arange(11), hidden)
    assert of_panel(lead).test.statistic == pytest.approx(statistic, rel=1e-6)


def test_a_gap_does_not_make_neighbours_of_distant_rows():
    lead = noise(40)
    spread = np.full(80, np.nan)
    spread[::2] = lead
    # No two rows are adjacent, so horizon 2 differs from 1 only by the small-sample correction.
    ratio = ((40 + 1 - 4 + 2 / 40) / (40 + 1 - 2)) ** 0.5
    expected = stats.ttest_1samp(lead, 0).statistic * ratio
    assert with_lead(spread, 2).test.statistic == pytest.approx(expected)
    assert with_lead(lead, 2, period=np.arange(0, 80, 2)).test.statistic == pytest.approx(expected)


def test_a_gap_is_a_skipped_period_and_gaps_at_the_ends_are_nothing():
    lead, times = runs(30), np.r_[0:10, 50:70]
    spread = np.full(100, np.nan)
    spread[times + 9] = lead
    assert figures(with_lead(spread)) == pytest.approx(figures(with_lead(lead, period=times)))


@pytest.mark.parametrize("horizon", [None, 1, 3])
def test_one_series_is_put_in_time_order_with_or_without_its_key(horizon):
    lead, order = 1 + runs(100), np.random.default_rng(0).permutation(100)
    expected = pytest.approx(figures(with_lead(lead, horizon)))
    assert figures(with_lead(lead[order], horizon, None, order)) == expected
    assert figures(with_lead(lead[order], horizon, np.full(100, 3), order)) == expected
    assert figures(with_lead(lead[::-1], horizon)) == expected


def test_rows_of_one_period_count_once():
    lead = noise(12, 5) + noise(12, 1, seed=1)
    found = with_lead(lead, 1, period=np.repeat(np.arange(12), 5))
    assert found.n == 60
    assert figures(found) == pytest.approx(tuple(stats.ttest_1samp(lead.sum(axis=1), 0)))


@pytest.mark.parametrize("count", [2, 3, 20])
def test_lasting_biases_give_the_t_test_of_the_series_totals(count):
    lead = 1 + noise(count, 1) + 0.01 * (-1) ** np.arange(24)
    assert figures(of_panel(lead)) == pytest.approx(tuple(stats.ttest_1samp(lead.sum(axis=1), 0)))


def test_copies_of_one_series_are_no_more_evidence_than_it_is():
    lead = 1 + runs(30)
    copied = of_panel(np.tile(lead, (50, 1)))  # Taken as independent, they would count sevenfold.
    assert figures(copied) == pytest.approx(figures(with_lead(lead)), rel=0.1)


def test_series_of_one_row_with_no_time_give_the_paired_t_test():
    lead = 0.3 + noise(30)
    found = with_lead(lead, series=np.arange(30))
    assert figures(found) == pytest.approx(tuple(stats.ttest_1samp(lead, 0)))


def test_with_no_time_each_series_rows_are_in_time_order():
    lead = 1 + noise(8, 20) + runs(20)
    expected = pytest.approx(figures(of_panel(lead)))
    assert figures(with_lead(lead, series=np.repeat(np.arange(8), 20))) == expected
    assert figures(with_lead(lead.T, series=np.tile(np.arange(8), 20))) == expected


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 9), st.integers(1, 90), st.sampled_from([None, 1, 2]))
def test_the_order_of_rows_and_series_never_matters_and_the_sign_is_the_totals(
    seed, count, periods, horizon
):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 300)
    series, period = rng.integers(0, count, n), rng.integers(0, periods, n)
    lead = np.where(rng.random(n) < 0.1, np.nan, rng.integers(-3, 4, n))

    def outcome(rows, names):
        try:
            test = with_lead(lead[rows], horizon, names[series[rows]], period[rows])
        except MetricError as error:
            return type(error)
        sign = int(np.sign(np.nansum(lead)))
        assert (np.sign(test.test.statistic), test.better) == (
            sign,
            ["neither", "second", "first"][sign],
        )
        return figures(test)

    found = outcome(np.arange(n), np.arange(count))
    shuffled = outcome(rng.permutation(n), rng.permutation(count))
    assert shuffled == (pytest.approx(found, rel=1e-8) if isinstance(found, tuple) else found)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: with_lead(noise(5)),
        lambda: of_panel(noise(500, 1)),
        lambda: of_panel(noise(500, 5)),
        lambda: of_panel(noise(20, 12), horizon=7),
        lambda: with_lead(noise(9), 1, period=np.zeros(9, int)),
        lambda: with_lead(noise(110), period=np.maximum(np.arange(110) - 99, 0)),
        lambda: interval(*sales(0, 5), level=0.5),
    ],
    ids=["5 rows", "1 period", "5 periods", "long horizon", "1 day", "nearly 1 day", "interval"],
)
def test_too_little_data_gets_no_figure(attempt):
    with pytest.raises(TooLittleData):
        attempt()


@pytest.mark.parametrize("horizon", [None, 1])
def test_forecasts_whose_losses_differ_by_a_constant_have_no_test(horizon):
    actual, predicted = sales(9)
    for first, second in [(predicted, predicted), (actual + 0.1, actual + 0.3)]:
        with pytest.raises(UndefinedError, match="same amount"):
            compare(actual, first, second, horizon, 2)


def test_a_pattern_that_repeats_exactly_does_not_make_a_tiny_lead_certain():
    assert with_lead(np.tile([1, -0.999], 63)).test.p_value > 0.5


def test_each_result_says_how_much_evidence_it_counted():
    lasting = 1 + noise(7, 1) + 0.01 * (-1) ** np.arange(24)
    assert "counted as 7 independent" in of_panel(lasting).assumed
    assert with_lead(noise(30), 3).assumed.endswith("independent once they are 3 or more apart.")
    assert "as 8 independent stretches of 5" in interval(*sales(0), block=5).assumed
    assert interval(*sales(0), block=1).assumed == "The 40 pairs were taken to be independent."
    assert with_lead(noise(30)).assumed.startswith("The 30 rows were")
    assert with_lead(noise(30), period=np.arange(30) // 2).assumed.startswith("The 15 periods were")
    assert "order" not in of_panel(lasting).assumed


@pytest.mark.parametrize("gaps", [[], [5, 30, 31, 50]])
def test_terms_that_recur_each_year_get_the_variance_of_a_seasonal_autoregression(gaps):
    lead = 0.5 + np.tile((-1.0) ** np.arange(12) * noise(12, seed=3), 6) + 0.4 * noise(72)
    lead[gaps] = np.nan
    terms = pd.Series(lead - np.nanmean(lead))
    products = terms * terms.shift(12)
    alike, present = (
        products.mean() / (terms**2).mean(),
        products.count() / 60 / terms.notna().mean(),
    )
    years = np.arange(6)
    counterparts = (alike ** np.abs(years[:, None] - years)).sum() / 6 - 1
    inflation = 1 + present * counterparts
    statistic = np.nansum(lead) / ((terms**2).sum() * inflation) ** 0.5
    p_value = 2 * stats.t.sf(abs(statistic), terms.count() / inflation - 1)
    assert figures(with_lead(lead)) == pytest.approx((statistic, p_value))


@pytest.mark.usefixtures("no_rare_events")
def test_shared_shocks_and_lasting_biases_add_up():
    shocks, biases = noise(1, 40, seed=1), noise(40, 1, seed=2)
    shocks, biases = shocks - shocks.mean(), biases - biases.mean()
    alone = [of_panel(1 + each + 0.01 * noise(40, 40)).test.statistic for each in (shocks, biases)]
    together = of_panel(1 + shocks + biases + 0.01 * noise(40, 40)).test.statistic
    assert together**-2 == pytest.approx(alone[0] ** -2 + alone[1] ** -2, rel=0.03)


@pytest.mark.parametrize("end_together", [False, True])
@pytest.mark.usefixtures("no_rare_events")
def test_series_of_unequal_lengths_with_no_time_may_start_or_end_together(end_together):
    lengths, shocks = np.arange(20, 40), 3 * noise(40)
    series = np.repeat(np.arange(20), lengths)
    ways = [np.concatenate([np.arange(n) + (39 - n) * late for n in lengths]) for late in (0, 1)]
    lead = 1 + shocks[ways[end_together]] + 0.1 * noise(len(series), seed=1)
    cautious = max(
        (with_lead(lead, None, series, way) for way in ways), key=lambda one: one.test.p_value
    )
    assert figures(with_lead(lead, None, series)) == pytest.approx(figures(cautious))


def test_an_interval_in_blocks_is_that_of_a_plain_circular_bootstrap():
    errors = runs(400)
    starts = np.random.default_rng(1).integers(0, 400, (4000, 20, 1))
    means = errors[(starts + np.arange(20)) % 400].mean(axis=(1, 2))
    margin = stats.t.ppf(0.9, 19) * (20 / 19) ** 0.5 * means.std()
    found = interval(errors, np.zeros(400), "BIAS", 0.8, block=20)
    expected = errors.mean() - margin, errors.mean() + margin
    assert bounds(found) == pytest.approx(expected, abs=margin / 6)


@pytest.mark.parametrize("persistence", [0, 0.5, 0.8])
def test_the_interval_of_a_mean_widens_as_an_autoregression_says(persistence):
    inflation, ratios, counts = (1 + persistence) / (1 - persistence), [], []
    for seed in range(5):
        errors = signal.lfilter([1], [1, -persistence], noise(1000, seed=seed))
        found = interval(errors + 50, np.full(1000, 50.0), "BIAS")
        ratios.append((found.upper - found.lower) / (2 * 1.96 * stats.sem(errors) * inflation**0.5))
        counts.append(int(re.search(r"counted as ([\d,]+)", found.assumed)[1].replace(",", "")))
    assert 0.9 < np.median(ratios) < 1.3
    assert 0.5 < np.median(counts) * inflation / 1000 < 1.2


@pytest.mark.parametrize("inflation", [1, 1.3, 2, 2.5, 7.7, 40])
def test_so_few_pairs_are_drawn_that_their_repeats_have_the_wanted_variance(inflation):
    repeats = np.bincount(np.arange(10_000) % _pairs_to_draw(10_000, inflation))
    assert (repeats**2).sum() / 10_000 == pytest.approx(inflation, rel=0.005)


@pytest.mark.parametrize("n", [6, 189, 190, 1000])
def test_the_jackknife_leaves_out_every_row_and_then_only_that_part(n):
    parts = jackknife.equal_parts(n)
    assert sorted(set(parts.ravel())) == list(range(n))
    rows = jackknife.without_each(lambda count, rows_of: rows_of(0, count), parts, n)
    assert [set(range(n)) - set(each) for each in rows] == list(map(set, parts))
    assert (rows[rows != np.arange(n)] == -1).all()


def test_dm_test_puts_shuffled_rows_in_the_order_of_their_time():
    lead, order = 1 + runs(11), np.random.default_rng(0).permutation(11)
    first, second = np.maximum(lead, 0)[order], np.maximum(-lead, 0)[order]
    found = xlmetrics.dm_test(np.zeros(11), first, second, power=1, time=order)
    assert found.statistic == pytest.approx(by_the_book(lead, np.arange(11))[0], rel=1e-6)


def test_the_details_name_the_adaptation_and_give_the_published_test_beside_it():
    """The trees, whose published test R's forecast::dm.test gives."""
    trees = (np.array(each, float) for each in (VOLUME, fitted(GIRTH), fitted(GIRTH, HEIGHT)))
    adapted, published = map(partial(compare, *trees, power=2), (None, 1))
    assert adapted.published == pytest.approx((1.24817259845927, 30, 0.221621993952042))
    theirs = "t = 1.25 on 30 degrees of freedom, p = 0.222."
    assert "adaptation" in adapted.citation
    assert adapted.citation.endswith(theirs)
    assert "adaptation" not in published.citation
    assert published.citation.endswith(theirs)


@pytest.mark.parametrize("keyed", [False, True])
def test_repeats_of_the_same_cases_are_no_more_evidence_than_the_cases(keyed):
    actual, first, second = noise(3, 50) * [[1], [1.2], [1]]
    rows = np.concatenate([np.random.default_rng(seed).permutation(50) for seed in range(10)])
    folds = np.tile(np.arange(50) // 10, 10) if keyed else None
    found = compare(actual[rows], (actual - first)[rows], (actual - second)[rows], None, 2, folds)
    assert figures(found) == pytest.approx(tuple(stats.ttest_rel(first**2, second**2)))
    assert "repeats of 50 independent cases" in found.assumed
    lower, upper = bounds(interval(actual[rows], (actual - first)[rows], "BIAS"))
    assert (upper - lower) / 2 == pytest.approx(stats.t.ppf(0.975, 49) * stats.sem(first), rel=0.15)


def test_counts_and_a_few_levels_are_not_taken_for_repeats():
    chance = np.random.default_rng(0)
    assert {copies_of_each(chance.poisson(20, 500).astype(float)) for _ in range(200)} == {1}
    assert copies_of_each(np.repeat([1.0, 2, 3, 4, 5], 20)) == 1


@pytest.mark.parametrize("spell", [slice(50, 51), slice(0, 12), slice(60, 72)])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_lead_that_one_bad_row_or_spell_reverses_is_not_proven(spell, sign):
    worse, better = noise(2, 120) * [[2], [1]]
    assert compare(np.zeros(120), worse, better, None, 2).test.p_value < 0.001
    worse[spell], better[spell] = 0, (60 / (spell.stop - spell.start)) ** 0.5
    found = compare(np.zeros(120), *(worse, better)[::sign], None, 2)
    setback = (worse**2 - better**2).sum() / (sign * found.test.statistic * 6.5)
    assert 60 * 0.99 < setback < 70  # Neighbouring rows may add a little.
    assert found.test.p_value > 0.5 > 0.05 > found.published.p_value
    assert "widened" in found.assumed


@pytest.mark.parametrize("sign", [1, -1])
def test_an_interval_allows_for_one_miss_that_is_larger_than_any_seen(sign):
    misses = np.random.default_rng(1).permutation(np.append(np.linspace(-1, 1.1, 14), 1.3))
    centre = np.median(misses)
    worse = np.where(misses == 1.3, centre + (1.3 - centre) * 3.3966, misses)
    found = interval(sign * misses, np.zeros(15), "MSE")
    assert found.upper == pytest.approx(np.mean(worse**2), rel=1e-4)
    assert "widened" in found.assumed


def test_a_statistic_that_rounds_to_zero_has_no_sign():
    assert str(TTest(-0.001, 9, 0.999)).startswith("t = 0.00 on 9 degrees")


def test_a_median_is_not_widened_by_one_huge_miss():
    misses = np.append(noise(99), 100)
    assert "widened" in interval(misses, 0 * misses, "RMSE").assumed
    assert "widened" not in interval(misses, 0 * misses, "MEDAE").assumed
