"""Reading csv files, in the forms in which people save them."""

import csv
import io
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files.making import cells_of, typed
from xlmetrics.cli import main
from xlmetrics.core.errors import UserError
from xlmetrics.files.book import open_book
from xlmetrics.files.delimited import read as read_text
from xlmetrics.files.delimited import records
from xlmetrics.sheet.cells import NA, CellError

CLEAN = [["Town", "Actual", "Predicted"], ["Zürich", 1.5, 1234.0], ["Bern", -2.0, 0.25]]
TEXT = "Town,Actual,Predicted\nZürich,1.5,1234\nBern,-2,0.25\n"
SEMICOLONS = "Town;Actual;Predicted\nZürich;1,5;1234\nBern;-2;0,25\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_book(path, **options).sheet()

    return read


@pytest.fixture
def calc(tmp_path, capsys):
    def calc(content, *words):
        (tmp_path / "data.csv").write_text(content, encoding="utf-8")
        status = main(["calc", str(tmp_path / "data.csv"), *words])
        out, err = capsys.readouterr()
        return status, out.strip(), err

    return calc


def column(sheet, number):
    """The cells below the header."""
    return [row[number - 1] for row in cells_of(sheet)[1:]]


def sheet_of(text):
    return read_text(text.encode(), "data", None, None).read("data")


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.rstrip(),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", ",,\n") + ",,,,\n\n",
        TEXT.replace(",", ", "),
        TEXT.replace(",", "\t"),
        TEXT.replace(",", "|"),
        TEXT.replace(",", ";"),
        TEXT.replace("1234", '"1,234"'),
        TEXT.encode("utf-8-sig"),
        TEXT.replace(",", "\t").encode("utf-16"),
        SEMICOLONS,
        SEMICOLONS.replace("1234", "1.234"),
        SEMICOLONS.replace("1234", "1\N{NARROW NO-BREAK SPACE}234,0"),
        TEXT.replace("1234", "1'234.0"),
        SEMICOLONS.replace(";", "\t"),
        "\ufeffsep=;\r\n" + SEMICOLONS,
        "sep=^\n" + TEXT.replace(",", "^"),
        '"Town","Actual","Predicted"\n"Zürich","1,5","1234"\n"Bern","-2","0,25"\n',
    ],
    ids=repr,
)
def test_every_spelling_gives_the_clean_cells(read, content):
    assert typed(cells_of(read(content))) == typed(CLEAN)


@pytest.mark.parametrize("table", [TEXT, SEMICOLONS])
@pytest.mark.parametrize("title", ["Sales", "Sales, north, 2024", "Sales; draft", "2024"])
def test_a_title_keeps_its_rows_and_does_not_choose_the_delimiter(read, title, table):
    assert cells_of(read(f"{title}\n\n{table}"))[2:] == CLEAN


def test_ragged_and_empty_rows_stay_aligned(read):
    assert cells_of(read("a,b\n1\n\n,2,late\n")) == [
        ["a", "b", None],
        [1, None, None],
        [None, None, None],
        [None, 2, "late"],
    ]


@pytest.mark.parametrize(
    ("field", "cell"),
    [
        ("007", "007"),
        ("001.2026", "001.2026"),
        ("012.3456", 12.3456),
        ('="0042"', "0042"),
        ("12345678901234567", "12345678901234567"),
        ("0", 0.0),
        ("1e-3", 0.001),
        ("12%", 0.12),
        ("20.50-", -20.5),
        ('"1,020.50 -"', -1020.5),
        ("-5-", "-5-"),
        ("1e999", "1e999"),
        (" -   ", 0.0),
        (" $-   ", 0.0),
        ('" -   € "', 0.0),
        ("-", "-"),
        (" -", "-"),
        ("-  ", "-  "),
        ('"3/15/2023 6:00 PM"', 45000.75),
        ("2023-02-30 10:00", "2023-02-30 10:00"),
        ("#N/A", CellError(NA)),
        ("true", True),
        ("=1+1", "=1+1"),
        ("NaN", "NaN"),
        ("inf", "inf"),
        ("12 kg", "12 kg"),
        ("CHF 1'234.50", 1234.5),
        ('"-1 234,50 kr"', -1234.5),
        ('"kr. 12,50"', 12.5),
        ('"R$ 10,25"', 10.25),
        ('"7,5\N{NO-BREAK SPACE}zł"', 7.5),
        ('" -   Kč "', 0.0),
        ("KR 101", "KR 101"),
        ("kr101", "kr101"),
        ("12 krill", "12 krill"),
        ("2023-03-15", 45000.0),
        ("2023-03-15 12:00:00", 45000.5),
        ("1900-02-28", 59.0),
        ("6:00", 0.25),
        ("2023-02-30", "2023-02-30"),
        ("01/02/2024", "01/02/2024"),
    ],
)
def test_a_field_is_what_excel_would_hold_but_a_key_stays_text(read, field, cell):
    assert typed(cells_of(read(f"a,b\n{field},1\n")))[1][0] == (type(cell), cell)


@pytest.mark.parametrize(
    "dates",
    [
        ["01/03/2023", "15/03/2023"],
        ["3/1/2023", "3/15/2023 0:00"],
        ["01.03.2023", "15.03.2023"],
        ["2023/03/01", "2023/03/15"],
    ],
)
def test_dates_are_read_in_the_order_that_the_file_shows(read, dates):
    assert cells_of(read("".join(f"{date},1\n" for date in dates))) == [[44986, 1], [45000, 1]]


def test_dates_are_told_from_other_numbers(read):
    sheet = read("a,b,c\n2023-03-15,45000,12:00\n")
    assert [sheet.is_date(2, column) for column in (1, 2, 3)] == [True, False, False]


def test_an_ambiguous_decimal_mark_is_not_guessed(read):
    content = "a;b\n\n12;7\n1,234;5\n"
    sheet = read(content)
    sheet.check_numbers([2])
    with pytest.raises(UserError, match=r"line 4 has 1,234, .* --decimal"):
        sheet.check_numbers([1, 2])
    assert cells_of(read(content, decimal=","))[3] == [1.234, 5]
    assert cells_of(read(content, decimal="."))[3] == [1234, 5]


@pytest.mark.parametrize(
    "content",
    [
        "a;b\n1,5;1\n2.5;1\n1.234;5\n",
        "a;b;c\n1.234;1,5;-2.5\n",
        "Ist;Monat\n1.234;10.2024\n987;11.2024\n",
        "01.2024;02.2024\n1.234;7\n987;8\n",
        "Ist;Version\n1.234;1.2\n2.345;1.1\n",
        "Ist\tVersion\n1.234\t1.1\n2.345\t1.2\n",
        "a;b\n1.250;1\n2;1\n",
        "a;b\n125.250;1\n130;1\n",
        'a,b\n"1,234","1,5"\n',
    ],
    ids=repr,
)
def test_codes_months_and_mixed_marks_do_not_settle_a_column(read, content):
    with pytest.raises(UserError, match=r"column A, line \d has [\d.,]+, .* --decimal"):
        read(content).check_numbers([1])


@pytest.mark.parametrize(
    ("content", "numbers", "mark"),
    [
        ("Ist;Version\n1.200;1.1\n950;1.1\n1.300;1.2\n", [1200, 950, 1300], ","),
        ("Ist\tVersion\n1.200\t1.1\n950\t1.2\n", [1200, 950], ","),
        ("a;b\n1.234;1.020\n2.345;990\n", [1234, 2345], ","),
        ("a;b;Version\n1.234;2,5;1.1\n", [1234], ","),
        ("a;b\n1.234;1,5\n0.25;2,5\n", [1.234, 0.25], "."),
        ("a;b\n1.234;0.25\n", [1.234], "."),
        ("a\tb\n12.345\t12.5\n11.100\t11.25\n", [12.345, 11.1], "."),
        ('a,b\n"1,200","1,100"\n950,"1,020"\n', [1200, 950], "."),
        ('a,b\n"1,234",1\n"2,345",2\n', [1234, 2345], "."),
        ('a,b\n"1,234","0,25"\n', [1.234], ","),
        ("a;b\n1.080,00;1\n20,00-;1\n1.500;1\n", [1080, -20, 1500], ","),
    ],
    ids=repr,
)
def test_each_column_has_its_own_decimal_mark_and_says_which(read, content, numbers, mark):
    sheet = read(content)
    assert column(sheet, 1) == numbers
    (note,) = sheet.notes([1])
    assert f'read with "{mark}" as the decimal mark' in note


def test_an_ambiguous_column_stops_only_the_formulas_that_use_it(calc):
    content = "a;b;c;Version\n1.234;10;13;1.1\n2.345;20;17;1.2\n"
    assert calc(content, "=MAE(B:B,C:C)") == (0, "3", "")
    for formula in ("=MAE(A:A,B:B)", "=SUM(A:A)"):
        status, _, said = calc(content, formula)
        assert status == 1
        assert "line 2 has 1.234" in said
        assert "--decimal" in said


@pytest.mark.parametrize("options", [[], ["--actual", "B", "--predicted", "C"]])
@pytest.mark.parametrize("last", ["c;2.234;1.345", "c;7;8"])
def test_a_report_on_ambiguous_columns_asks_for_the_mark(tmp_path, capsys, options, last):
    path = tmp_path / "data.csv"
    path.write_text(f"Key;Actual;Forecast\na;1.234;2.345\n{last}\n")
    assert main(["report", str(path), *options]) == 1
    assert "--decimal" in capsys.readouterr().err


def test_calc_says_which_mark_it_took(calc):
    status, out, said = calc("a;b\n1.200;1.100\n950;1.020\n", "=MAE(A:A,B:B)")
    assert (status, out) == (0, "85")
    assert said.count('read with "," as the decimal mark') == 2


@pytest.mark.parametrize(
    "keys", [["1.1", "1.10", "12E3", "12000"], ["2024.1", "2024.2", "2024.10"], ["1,1", "1,10"]]
)
def test_keys_that_are_one_number_stay_apart(read, keys):
    assert column(read("Key;n\n" + "".join(f"{key};1\n" for key in keys * 2)), 1) == keys * 2


def test_a_column_that_spells_a_number_in_two_ways_still_counts(calc):
    content = "a,b\n1.5,1\n1.50,1\n2.125,1\n3-,1\n"
    assert calc(content, "=MAE(A:A,B:B)", "=SUM(A:A)") == (0, "1.53125\n2.125", "")
    grouped = "a;b\n1 000.5;1000\n1 000.50;1000\n"
    assert calc(grouped, "=MAE(A:A,B:B)", "--decimal", ".") == (0, "0.5", "")


def test_a_whole_number_with_and_without_decimals_is_one_key(read):
    assert column(read("a,b\n0,1\n-0.00,1\n12,1\n12.0,1\n1.25,1\n"), 1) == [0, 0, 12, 12, 1.25]


def test_the_dash_of_an_accounting_format_is_scored_as_zero(calc):
    status, out, said = calc("k,a,b\nx, 100 , 110 \ny, -   , 500 \nz,-,7\n", "=MAE(B:B,C:C)")
    assert (status, out) == (0, "255")
    assert "line 3 has -" in said


def test_a_dash_among_padded_delimiters_is_missing(calc):
    assert calc("k | a | b\nx | 1 | 3\ny | - | 500\n", "=MAE(B:B,C:C)") == (0, "2", "")


def test_a_header_of_dates_shows_their_order_across(read):
    assert cells_of(read("01/03/2023,15/03/2023\n1,2\n"))[0] == [44986, 45000]


def test_every_row_may_have_its_own_time(read):
    moments = [datetime(2023, 3, 1) + timedelta(hours=7.5 * n) for n in range(99)]
    lines = [f"{each:%d/%m/%Y} {each.hour}:{each:%M},1\n" for each in moments]
    sheet = read("When,n\n" + "".join(lines))
    assert column(sheet, 1) == [44986 + 7.5 * n / 24 for n in range(99)]
    assert sheet.is_date(50, 1)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.floats(-1e14, 1e14) | st.floats(-1e-20, 1e-20), min_size=1, max_size=40),
    st.sampled_from(["{!r}", "{:.2f}", "{:.18e}", "{:.3E}", '"{:,.4f}"', "{:.30f}"]),
)
def test_numbers_are_read_to_the_last_bit(numbers, form):
    fields = list(map(form.format, numbers))
    expected = [float(field.strip('"').replace(",", "")) for field in fields]
    assert column(sheet_of("sep=,\na\n" + "\n".join(fields)), 1) == expected


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.lists(st.text('aéýþÿ -,"\n', max_size=5), min_size=1, max_size=3), max_size=6),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([1, 2, 1000]),
)
def test_quoted_fields_come_back_as_they_were_written(rows, line_end, batch):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator=line_end).writerows(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "_BATCH", batch)
        found = records.Records.of(text.getvalue().encode(), ",")
    assert [found.row(index).texts() for index in range(len(found.widths))] == rows


@pytest.mark.parametrize(
    ("field", "cell"),
    [
        ('12" pipe', '12" pipe'),
        (' "Bern, BE"', "Bern, BE"),
        ("Bern - Thun", "Bern - Thun"),
        ('"two\r\nlines"', "two\nlines"),
        pytest.param("x" * 200_000, "x" * 200_000, id="long"),
    ],
)
def test_text_keeps_its_marks_and_its_length(read, field, cell):
    assert cells_of(read(f"a,b,c\n1,{field},2\n"))[1] == [1, cell, 2]


def test_a_space_may_be_the_stated_delimiter(read):
    assert cells_of(read("sep= \n1 - 3\n4  6\n")) == [[1, "-", 3], [4, None, 6]]


@pytest.mark.parametrize("rows", [0, 5000])
@pytest.mark.parametrize("bad", ['"x;1', '"x"y;1', "1,234;1"])
def test_a_message_counts_the_lines_within_quotes(read, rows, bad):
    with pytest.raises(UserError, match=f"line {2 * rows + 4} has"):
        read("sep=;\na;b\n\n" + '7;"x\r\ny"\n' * rows + f"{bad}\n8;z\n").check_numbers([1])


def test_many_keys_keep_their_rows(read):
    keys = [f"{'Thé ' * (n % 5)}{n * 7919 % 5003}x" for n in range(70_000)]
    assert column(read("Key,n\n" + "".join(f"{key},1\n" for key in keys)), 1) == keys


def test_three_decimals_between_commas_are_decimals(read):
    assert cells_of(read("a,b\n1.234,5.678\n"))[1] == [1.234, 5.678]


def test_a_bare_comma_inside_a_number_does_not_shift_the_columns(read):
    with pytest.raises(UserError, match="line 3 has 3 fields where the header has 2"):
        read("a,b\n900,950\n1,234.5,990\n")
    assert cells_of(read("sep=,\na,b\n1,2,3\n"))[1] == [1, 2, 3]


def test_a_header_of_years_is_not_taken_for_shifted_columns(read):
    rows = cells_of(read("Sales\nProduct,2023,2024\nTea,1,2\n"))
    assert rows[2] == ["Tea", 1, 2]


def test_an_unclosed_quote_does_not_swallow_the_rows_below(read):
    with pytest.raises(UserError, match="line 2 has a quotation mark out of place"):
        read('a,b\n"x,1\ny,2\n')


def test_excels_plain_csv_opens_and_its_encoding_is_named(read):
    sheet = read(TEXT.encode("cp1252"))
    assert cells_of(sheet) == CLEAN
    assert "cp1252" in sheet.notes([2])[0]
    assert read(TEXT).notes([1, 2, 3]) == []


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le"])
def test_one_accent_far_down_is_read(read, encoding):
    sheet = read(("Tea,1\n" * 50_000 + "Thé,1\n").encode(encoding))
    assert sheet.range(50_001, 1, 50_001, 1).cell(0, 0) == "Thé"


def test_another_encoding_can_be_named(read):
    assert cells_of(read("Łódź,1\n".encode("cp1250"), encoding="cp1250")) == [["Łódź", 1]]
    with pytest.raises(UserError, match="no encoding called klingon"):
        read(TEXT, encoding="klingon")


def test_text_exported_under_the_name_xls_is_read(read):
    assert cells_of(read(TEXT.replace(",", "\t"), name="export.xls")) == CLEAN
