"""What each click makes of the files and the settings. It needs no browser."""

import re
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.page.visitor import Refused, Visitor
from xlmetrics.page.wording import for_page
from xlmetrics.report.blocks import ChartKind, TraceRole

#: The errors are 3, -4, 0, 0 for Forecast, and -1, 1, -1, 1 for Model B.
SMALL = """Month,Actual,Forecast,Model B,Price
Jan,13,10,14,1
Feb,20,24,19,2
Mar,35,35,36,3
Apr,41,41,40,4
"""
MONTHS = [f"2024-0{month}" for month in range(1, 5)]


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def small(write):
    return Visitor(write("small.csv", SMALL)).set("predicted", "Forecast; Model B")


def long_list(header, extra=0, months=MONTHS):
    items = enumerate(("Tea", "Cocoa"))
    rows = (
        f"{i},{m},{50 + 9 * a + 7 * b + extra}\n" for a, i in items for b, m in enumerate(months)
    )
    return f"Item,Month,{header}\n{''.join(rows)}"


def test_a_column_takes_a_role_and_gives_up_its_old_one(small):
    assert small.roles() == ["time", "actual", "predicted", "predicted", ""]
    small.give("D", "").give("E", "weight")
    assert small.roles() == ["time", "actual", "predicted", "", "weight"]
    assert small.figures("MAE") == {"Forecast": "1.100"}  # (3 + 2 * 4) / 10
    small.give("E", "predicted")
    assert small.settings["weight"] == "none"
    assert set(small.figures("MAE")) == {"Forecast", "Price"}


def test_a_role_that_was_taken_away_is_not_proposed_again(small):
    small.give("C", "").give("D", "")
    assert small.roles()[1:] == ["actual", "", "", ""]
    assert small.view["problem"]["message"].startswith("No column is marked as Predicted.")
    assert small.give("D", "predicted").figures("MAE") == {"Model B": "1"}


def test_of_several_quantities_a_model_goes_with_the_actual_values_on_its_left(write):
    rows = "".join(f"{n + 9},{n + 10},{n * n + 90},{n * n + 93},{n * n + 95}\n" for n in range(8))
    header = "Actual units,Forecast units,Actual cost,Forecast cost,Other\n"
    visitor = Visitor(write("two.csv", header + rows))
    visitor.set("actual", "A; C").set("predicted", "B; D").give("E", "predicted")
    assert visitor.settings["actual"] == "Actual units; Actual cost; Actual cost"
    assert visitor.settings["predicted"] == "Forecast units; Forecast cost; Other"
    assert visitor.give("A", "").roles() == ["", "", "actual", "predicted", "predicted"]


def test_a_period_leaves_and_joins_a_table_with_months_across(write):
    wide = f"Item,{','.join(MONTHS)}\nTea,51,58,65,72\nCocoa,60,67,74,81\n"
    visitor = Visitor(write("actual.csv", long_list("Actual")), write("plan.csv", wide))
    visitor.set("kind", "general")
    assert visitor.give("E", "", sheet=1).settings["predicted"] == "B:D"
    assert visitor.figures("N") == {"Forecast": "6"}
    assert visitor.give("E", "predicted", sheet=1).figures("N") == {"Forecast": "8"}


def test_a_row_comes_back_out_of_a_range_that_was_typed(small):
    small.set("skip", "2:4").tick(3, True)
    assert small.settings["skip"] == "2,4"
    assert "keep" not in small.settings
    assert [small.row(row)["scored"] for row in range(1, 6)] == [None, False, True, False, True]
    assert small.figures("BIAS")["Forecast"] == "-2.000"


def test_a_row_with_no_value_says_why_and_cannot_be_ticked(write):
    row = Visitor(write("gap.csv", SMALL.replace("Feb,20", "Feb,"))).row(3)
    assert (row["scored"], row["can_change"]) == (False, False)
    assert row["why"] == "Actual (B): A blank cell."


def test_series_that_run_across_are_shown_on_their_side(write):
    visitor = Visitor(
        write("across.csv", "Month,Jan,Feb,Mar,Apr\nActual,13,20,35,41\nForecast,10,24,35,41\n")
    )
    assert visitor.roles() == ["time", "actual", "predicted"]
    assert visitor.formulas("RMSE") == {"Forecast": "=RMSE(B2:E2,B3:E3)"}
    assert visitor.tick(2, False).settings["skip"] == "B:B"
    assert visitor.figures("BIAS") == {"Forecast": "-1.333"}


def test_the_cells_are_shown_when_nothing_can_be_scored(write):
    visitor = Visitor(write("words.csv", "Name,Town\nAnn,Leeds\n"))
    assert visitor.view["report"] is None
    assert [cell["text"] for cell in visitor.row(2)["cells"]] == ["Ann", "Leeds"]


def test_a_message_names_the_setting_and_brings_its_control(write):
    visitor = Visitor(write("marks.csv", "Actual\tForecast\n1,234\t1,236\n2,345\t2,349\n"))
    problem = visitor.view["problem"]
    assert "--" not in problem["message"]
    assert problem["settings"] == ["decimal"]
    assert visitor.set("decimal", ".").figures("MAE") == {"Forecast": "3.000"}


def test_options_are_put_into_words():
    assert for_page("Try --encoding cp1250.") == 'Try cp1250 in the setting "Encoding".'
    assert for_page("--on is for a--on or --nonsense") == (
        'The setting "Match on" is for a--on or --nonsense'
    )


def test_each_file_gets_its_role_and_its_cells_are_shown(write):
    visitor = Visitor(
        write("items.csv", "Item,Family,Price\nTea,Hot,2\nCocoa,Sweet,5\n"),
        write("model a.csv", long_list("Forecast", 1)),
        write("sales.csv", long_list("Actual")),
        write("model b.csv", long_list("Forecast", 3)),
    )
    assert visitor.files == {
        "sales.csv": "Actual values",
        "model a.csv": "Predictions",
        "model b.csv": "Predictions",
        "items.csv": "Lookup table",
    }
    visitor.set("weight", "none").set("kind", "general").set("measures", "MAE")
    assert visitor.figures("MAE") == {"model a": "1", "model b": "3"}
    assert visitor.give("B", "by", sheet=2).roles(2) == ["by", "by", ""]
    visitor.tick(10, False, sheet=1)  # The first row of the second file.
    assert visitor.row(10, sheet=1)["why"] == "A value that you chose to leave out."


def test_files_of_one_name_keep_their_own_rows_and_models(write):
    sales = long_list("Actual").replace("Tea,2024-02,57", "Tea,2024-02,")
    plan = long_list("Forecast", 1).replace("Cocoa,2024-03,74", "Cocoa,2024-03,")
    visitor = Visitor(write("sales/data.csv", sales), write("plan/data.csv", plan))
    assert visitor.files == {"data.csv": "Actual values", "data (b).csv": "Predictions"}
    left_out = [[each["where"] for each in sheet["left_out"]] for sheet in visitor.view["sheets"]]
    assert left_out == [["Row 3 of Actual (C)"], ["Row 8 of Forecast (C)"]]
    visitor.open(write("rival/data.csv", long_list("Forecast", 3)), add=True)
    visitor.set("kind", "general").set("measures", "MAE")
    assert visitor.figures("MAE") == {"data (b)": "1", "data (c)": "3"}
    assert visitor.open(write("next/data.csv", SMALL)).files == {"data.csv": "Actual values"}


def test_half_of_a_pair_joins_the_other_half_but_whole_data_replaces(write):
    visitor = Visitor(write("plan.csv", long_list("Forecast", 1)))
    visitor.open(write("sales.csv", long_list("Actual")))
    assert visitor.files == {"sales.csv": "Actual values", "plan.csv": "Predictions"}
    assert visitor.open(write("small.csv", SMALL)).files == {"small.csv": "Actual values"}


def test_a_report_may_come_before_its_data(small, write, tmp_path):
    saved = small.set("measures", "SSE").ask("workbook")
    (report := tmp_path / saved["name"]).write_bytes(saved["content"])
    visitor = Visitor(report)
    assert visitor.view["problem"]["message"] == "Now add the file that has the actual values."
    visitor.open(write("next.csv", SMALL.replace("13,10", "13,13")))
    assert visitor.figures("SSE") == {"Forecast": "16", "Model B": "4"}
    assert visitor.control("measures")["why"] == "From the earlier report."
    renamed = Visitor(report, write("renamed.csv", SMALL.replace("Model B", "Other")))
    assert renamed.view["problem"]["message"].startswith("There is no column 'Model B'.")
    assert renamed.give("D", "predicted").figures("SSE") == {"Forecast": "25", "Other": "4"}


def test_a_model_a_period_or_a_measure_can_be_ticked_and_unticked(small):
    def tick(name, text):
        (option,) = (each for each in small.control(name)["options"] if each["text"] == text)
        return small.do(**option["change"]).settings.get(name)

    assert [tick("focus", each) for each in ("Model B", "Forecast", "Forecast")] == [
        "Model B",
        "Forecast",
        None,
    ]
    small.set("measures", "MAE")
    assert (tick("measures", "SSE"), tick("measures", "MAE")) == ("MAE,SSE", "SSE")
    assert (tick("fill_down", "Month"), tick("fill_down", "Month")) == ("Month", None)
    assert tick("through", "Mar") == "Mar"
    assert small.figures("SSE") == {"Forecast": "25", "Model B": "3"}


def test_a_value_that_a_setting_cannot_have_changes_nothing(small):
    with pytest.raises(Refused, match='The setting "Hidden rows" must be'):
        small.set("hidden", "sometimes")


def test_a_formula_is_given_only_if_it_has_that_figure(small, write):
    assert small.formulas("RMSE") == {
        "Forecast": "=RMSE(B2:B5,C2:C5)",
        "Model B": "=RMSE(B2:B5,D2:D5)",
    }
    assert small.set("weight", "Price").formulas("MAE")["Forecast"] == "=MAE(B2:B5,C2:C5,E2:E5)"
    assert small.set("weight", "").tick(2, False).formulas("MAE")["Model B"] == "=MAE(B3:B5,D3:D5)"
    # Model B's MAE is 1 with that row too, but the range would hold a row that is not scored.
    assert small.tick(2, True).tick(3, False).formulas("MAE") == {}


def test_no_formula_is_given_for_a_measure_that_needs_the_rows_in_another_order(write):
    header, *rows = (
        "Month,Actual,Forecast",
        *(f"{m},{2**n},{2**n + 1}" for n, m in enumerate(MONTHS)),
    )
    for order, expected in (((0, 1, 2, 3), ["=THEILU(B2:B5,C2:C5)"]), ((2, 0, 3, 1), [])):
        visitor = Visitor(write("order.csv", "\n".join([header, *(rows[at] for at in order)])))
        assert visitor.set("measures", "THEILU").figures("THEILU") == {
            "Forecast": f"{0.4375**0.5:.3f}"
        }
        assert list(visitor.formulas("THEILU").values()) == expected


def test_a_copied_table_has_whole_figures_and_no_formula(write):
    visitor = Visitor(
        write("names.csv", SMALL.replace("Model B", '"""=1&<b>"""').replace("Forecast", "=A1"))
    )
    visitor.set("actual", "B").set("predicted", "C; D").set("measures", "MAE,WAPE")
    order = {"sort": 2, "descending": False, "search": ""}
    copied = visitor.ask("copy", address=visitor.table["address"], decimal=",", **order)
    assert copied["text"].splitlines() == [
        "Model\tN\tMAE\tWAPE",
        f'"""=1&<b>"""\t4\t1\t{400 / 109:.15g}%'.replace(".", ","),
        f"'=A1\t4\t1,75\t{700 / 109:.15g}%".replace(".", ","),
    ]
    assert "&quot;=1&amp;&lt;b&gt;&quot;</td><td>4</td>" in copied["html"]


def test_months_sort_in_time_and_a_long_table_comes_a_page_at_a_time(write):
    rows = (
        f"Item {i},2024-{m:02}-01,{i + m + 9},{i + 2 * m}\n"
        for i in range(60)
        for m in range(1, 13)
    )
    visitor = Visitor(write("many.csv", f"Item,Month,Actual,Forecast\n{''.join(rows)}"))

    def labels(name, start):
        table = visitor.ask(
            "table", address=[0, name], start=start, sort=0, descending=False, search=""
        )
        return [row["labels"][0] for row in table["rows"]]

    assert labels("Periods", 0)[:4] == ["Jan 2024", "Feb 2024", "Mar 2024", "Apr 2024"]
    assert labels("Items", 50) == [f"Item {number}" for number in range(50, 60)]


def test_the_script_knows_every_kind_of_chart_and_of_trace():
    types = Path(ROOT, "xlmetrics/page/web/calls.ts").read_text("utf-8")
    for name, field, kinds in (("Chart", "kind", ChartKind), ("Trace", "role", TraceRole)):
        listed = re.search(rf"(?s)interface {name} .*?{field}:(.*?);", types)[1]
        assert set(re.findall(r"\w+", listed)) == set(kinds)
