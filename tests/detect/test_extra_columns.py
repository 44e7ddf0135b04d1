"""An index, a remark or the date of an export changes no figure, or leads to a question."""

from datetime import date, datetime
from itertools import product
from math import isnan
from random import Random

import pytest

from tests.detect.conftest import Reading, answers_in, figures_in, figures_of
from tests.report.conftest import save
from xlmetrics.core.errors import UserError

MODELS = ["ARIMA", "Prophet"]
CASES = list(product(["Tea", "Jam", "Oil"], [f"2024-{month:02}" for month in range(1, 7)]))
ACTUAL = {case: 100 + 37 * at % 83 for at, case in enumerate(CASES)}
FORECAST = {
    (case, model): value + (at * step) % 23 - 9
    for at, (case, value) in enumerate(ACTUAL.items())
    for model, step in zip(MODELS, (5, 7), strict=True)
}


def figures(cases=CASES):
    return {m: figures_of([(ACTUAL[case], FORECAST[case, m]) for case in cases]) for m in MODELS}


def shuffled_index(random, rows):
    return "", random.sample(range(len(rows)), len(rows))


def record_numbers(random, rows):
    return "Record no", random.sample(range(len(rows)), len(rows))


def remarks(random, rows):
    return "Comment", [random.choice(["ok", "promo", "checked"]) for _ in rows]


def owners(random, rows):
    """Tea has another in each table."""
    names = {"Tea": f"Team {random.randrange(1000)}", "Jam": "East", "Oil": "East"}
    return "Owner", [names[row[0]] for row in rows]


def day_of_export(random, rows):
    return "Export date", [date(2025, 1, random.randint(1, 28))] * len(rows)


def times_of_change(random, rows):
    times = (datetime(2025, 1, random.randint(1, 28), random.randrange(24)) for _ in rows)
    return "Last changed", [f"{each:%Y-%m-%d %H:%M}" for each in times]


def one_table():
    rows = ([*case, ACTUAL[case], *(FORECAST[case, m] for m in MODELS)] for case in CASES)
    return [[["Product", "Month", "Actual", *MODELS], *rows]]


def model_column():
    rows = ([*case, model, ACTUAL[case], value] for (case, model), value in FORECAST.items())
    return [[["Product", "Month", "Model", "Actual", "Forecast"], *rows]]


def scenario_column():
    rows = [[*case, "Actual", value] for case, value in ACTUAL.items()]
    rows += [[*case, model, value] for (case, model), value in FORECAST.items()]
    return [[["Product", "Month", "Scenario", "Amount"], *rows]]


def two_files():
    (rows,) = one_table()
    return [[row[:3] for row in rows], [[*row[:2], *row[3:]] for row in rows]]


def first_answers(path, *flags):
    """The reading, after the first answer to each question in turn."""
    try:
        return Reading(path, *flags)
    except UserError as stop:
        (answer, *_), *_ = answers_in(str(stop))
    return first_answers(path, *flags, *answer)


@pytest.mark.parametrize("layout", [one_table, model_column, scenario_column, two_files])
@pytest.mark.parametrize(
    "extra", [shuffled_index, record_numbers, remarks, owners, day_of_export, times_of_change]
)
def test_the_figures_stay_those_of_the_clean_tables(tmp_path, layout, extra):
    random, paths = Random(0), []
    for number, (header, *rows) in enumerate(layout()):
        name, cells = extra(random, rows)
        at = 0 if extra in (shuffled_index, record_numbers) else 2
        rows = [
            [*row[:at], cell, *row[at:]]
            for row, cell in zip([header, *rows], [name, *cells], strict=True)
        ]
        paths += [save(tmp_path / f"table{number}.csv", rows), "--forecast"]
    found = first_answers(*paths[:-1], "--from", "2024-03")
    assert found.figures == figures([case for case in CASES if case[1] >= "2024-03"])


def test_an_index_that_pandas_saved_needs_no_question(read, tmp_path):
    actuals, plan = (
        [["", *header], *([step * at, *row] for at, row in enumerate(rows))]
        for step, (header, *rows) in zip((1, 2), two_files(), strict=True)
    )
    found = read.outcomes(actuals, "--forecast", save(tmp_path / "plan.csv", plan))
    assert figures_in(found) == [figures()]


def test_the_time_may_be_named_as_the_second_table_has_it(read, tmp_path):
    actuals, (header, *rows) = two_files()
    plan = save(tmp_path / "plan.csv", [["Product", "Period", *header[2:]], *rows[:-1]])
    found = read(actuals, "--forecast", plan, "--time", "Period", "--missing", "gap")
    assert found.figures == figures(CASES[:-1])


def test_files_of_one_name_go_by_their_folders(read, tmp_path):
    actuals, plan = two_files()
    for folder in ("sales", "plan"):
        (tmp_path / folder).mkdir()
    other = save(tmp_path / "plan" / "data.csv", plan)
    found = read(actuals, "--forecast", other, name="sales/data.csv")
    assert "Actual, in sales/data.csv" in found.notes
    assert "Predicted, in plan/data.csv" in found.notes


def test_a_note_beneath_an_item_list_does_not_stop_the_lookup(read, tmp_path):
    (header, *rows), names = one_table()[0], {"Tea": "Green", "Jam": "Plum", "Oil": "Olive"}
    sales = [["Name", *header], *([names[row[0]], *row] for row in rows)]
    items = [
        ["Product", "Name", "Family"],
        *([*each, "Food"] for each in names.items()),
        ["As of May"],
    ]
    found = read(sales, "--lookup", save(tmp_path / "items.csv", items), "--by", "Family")
    assert found.figures == figures()


def numbered(name, rows):
    header, *rest = rows
    return [[name, *header], *([at, *row] for at, row in enumerate(rest, 1))]


def test_an_item_list_is_not_joined_on_the_numbers_of_its_rows(read, tmp_path):
    items = numbered("id", [["Product", "Price"], ["Oil", 0], ["Jam", 0], ["Tea", 2]])
    lookup = save(tmp_path / "items.csv", items)
    found = read(numbered("id", one_table()[0]), "--lookup", lookup, "--weight", "Price")
    assert found.data.weights.tolist() == [2] * 6 + [0] * 12


def test_a_label_that_tells_no_items_apart_is_not_taken_for_their_key(read, tmp_path):
    header, *rows = one_table()[0]
    items = [["Number", "Unit", "Price"], *([at, "kg", 2 * at] for at in (11, 15, 17))]
    sales = [["Unit", *header], *(["kg", *row] for row in rows)]
    assert "Is that its key?" in read.stop(sales, "--lookup", save(tmp_path / "items.csv", items))


@pytest.mark.parametrize("extra", [shuffled_index, record_numbers, remarks, day_of_export])
def test_snapshots_keep_their_lags(tmp_path, extra):
    random, flags = Random(0), []
    for month in range(1, 6):
        ahead = f"2024-{month + 1:02}", f"2024-{month + 2:02}"
        rows = [
            [*case, FORECAST[case, MODELS[ahead.index(case[1])]]]
            for case in CASES
            if case[1] in ahead
        ]
        name, cells = extra(random, rows)
        plan = [
            [name, "Product", "Month", "Forecast"],
            *([cell, *row] for cell, row in zip(cells, rows, strict=True)),
        ]
        flags += ["--forecast", save(tmp_path / f"plan 2024-{month:02}.csv", plan)]
    header, *rows = two_files()[0]
    name, cells = extra(random, rows)
    sales = [[name, *header], *([cell, *row] for cell, row in zip(cells, rows, strict=True))]
    found = first_answers(save(tmp_path / "sales.csv", sales), *flags)
    at_lag = found.data.take(found.proposal.loaded().parts[0].rows_at_lag("1"))
    pairs = [pair for pair in zip(*at_lag.pair(), strict=True) if not isnan(sum(pair))]
    assert figures_of(pairs) == figures([c for c in CASES if c[1] > "2024-01"])["ARIMA"]


def from_a_database(first_product, sale=lambda at: at + 1):
    """Sales of three products, and a list of forty in which each costs its number."""
    header, *rows = one_table()[0]
    number = {"Tea": first_product, "Jam": first_product + 1, "Oil": first_product + 2}
    sales = [[sale(at), number[row[0]], *row[1:]] for at, row in enumerate(rows)]
    products = [[each, each] for each in range(first_product, first_product + 40)]
    return [["id", "product_id", *header[1:]], *sales], [["id", "Price"], *products]


@pytest.mark.parametrize(
    ("first", "sale"), [(1, lambda at: at + 1), (11, lambda at: at + 1), (8, lambda at: at // 2)]
)
def test_the_id_of_a_sale_is_not_taken_for_the_id_of_a_product(read, tmp_path, first, sale):
    sales, products = from_a_database(first, sale)
    flags = "--lookup", save(tmp_path / "products.csv", products), "--weight", "Price"
    assert "which columns go with those of products.csv" in read.stop(sales, *flags)
    weights = read.outcomes(sales, *flags)[0].data.weights
    assert weights.tolist() == [first] * 6 + [first + 1] * 6 + [first + 2] * 6


def test_two_lookups_whose_keys_have_one_header_are_not_joined_on_one_column(read, tmp_path):
    (header, *rows), products = from_a_database(1)
    sales = [["store_id", *header], *([2, *row] for row in rows)]
    stores = save(tmp_path / "stores.csv", [["id", "Town"], [1, "Leeds"], [2, "York"], [3, "Ely"]])
    flags = "--lookup", save(tmp_path / "products.csv", products), "--lookup", stores
    for on in [(), ("--lookup-on", "product_id=id", "--lookup-on", "store_id=id")]:
        assert "products.csv and stores.csv each have a column id" in read.stop(sales, *flags, *on)
