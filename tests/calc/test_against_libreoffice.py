"""Excel's own functions, given ranges, against LibreOffice's array formulas."""

import pytest

from tests.calc.conftest import DATA
from tests.calc.libreoffice import by_libreoffice, same_rows
from xlmetrics.calc.dispatch import DOCUMENTED
from xlmetrics.sheet.cells import as_rows

A, B, REGION, GAPS, DAY = "A2:A7", "B2:B7", "C2:C7", "D2:D7", "F2:F7"


def each(names, arguments):
    return [f"{name}({arguments})" for name in names.split()]


FORMULAS = [
    *each("ABS COS EXP INT LN LOG LOG10 SIGN SIN SQRT TRUNC", A),
    *each("CEILING FLOOR MOD MROUND POWER QUOTIENT", f"{A},2"),
    *each("ROUND ROUNDDOWN ROUNDUP", f"{A}/3,1"),
    *each("ISBLANK ISERR ISERROR ISLOGICAL ISNA ISNUMBER ISTEXT", GAPS),
    *each("ISEVEN ISODD", f"ROW({A})"),
    *each("LEN LOWER TRIM UPPER", REGION),
    *each("LEFT RIGHT CONCATENATE", f"{REGION},2"),
    *each("FIND SEARCH", f'"t",{REGION}'),
    f'VALUE({A}&"")',
    f'NUMBERVALUE({A}&"",".")',
    *each("DAY HOUR ISOWEEKNUM MINUTE MONTH WEEKDAY WEEKNUM YEAR", DAY),
    *each("EDATE EOMONTH", f"{DAY},1"),
    *each("AVEDEV AVERAGE COUNT COUNTA COUNTBLANK DEVSQ GEOMEAN MAX MEDIAN MIN", "D1:D4"),
    *each("PRODUCT STDEV STDEV.P STDEV.S SUM SUMSQ VAR VAR.P VAR.S", "D1:D4"),
    *each("CORREL COVARIANCE.P COVARIANCE.S INTERCEPT PEARSON RSQ SLOPE STEYX", f"{A},{B}"),
    *each("SUMPRODUCT SUMXMY2 TREND GROWTH LINEST", f"{A},{B}"),
    *each("FORECAST FORECAST.LINEAR", f"{B},{A},{B}"),
    *each("AND OR NOT", f"{A}>2"),
    *each("LARGE SMALL QUARTILE QUARTILE.INC INDEX", f"{A},{{1;3}}"),
    *each("PERCENTILE PERCENTILE.INC", f"{A},{{0.1;0.5}}"),
    *each("RANK RANK.EQ", f"{A},{A}"),
    *each("COUNTIF COUNTIFS", f"{REGION},{REGION}"),
    *each("SUMIF AVERAGEIF", f"{REGION},{REGION},{A}"),
    *each("SUMIFS AVERAGEIFS MAXIFS MINIFS", f'{A},{REGION},{REGION},{B},">1"'),
    f'SUMIF({REGION},"south",A2)',
    f"DATE(2024,ROW({A}),1)",
    f"DAYS(INT({DAY}),45000)",
    f'EXACT({REGION},"North")',
    f"MID({REGION},2,2)",
    f'SUBSTITUTE({REGION},"th","")',
    f'TEXT({DAY},"yyyy-mm")',
    f'TEXTJOIN("+",TRUE,{REGION})',
    f"NORM.INV(0.9,{A},{B})",
    f"NORM.S.INV({A}/10)",
    f"MATCH({REGION},{REGION},0)",
    f"VLOOKUP({B},A2:C7,3,FALSE)",
    'HLOOKUP({"Region";"Actual"},A1:C7,3,FALSE)',
    f"TREND({A},B2:B7,{{1;2}})",
    f"TREND({A},{B},,FALSE)",
    f"TREND({A},,{{7;8}})",
    f"INDEX(LINEST({A},{B},,TRUE),3,1)",
    "TRANSPOSE(A2:B4)",
    f"LINEST({A},{B},TRUE,FALSE)",
    *each("ROW COLUMN", "B2:C4"),
    *each("ROWS COLUMNS", "B2:D3"),
    "OFFSET(A1,1,0,3,2)",
    "INDEX(A2:C7,2,0)",
    f"IF({A}>2,A2:B7,{REGION})",
    f"IFNA({GAPS}*1,-1)",
    "CHOOSE(2,A2:A3,A4:B5)",
    f"-{A}^2+{GAPS}%",
    f"({A}>={B})*({REGION}<>C3)",
    f"IFERROR(1/({A}-1),-1)",
]
#: LibreOffice 7 lacks these, or gives them no range; test_formulas.py has a value for each.
NEWER = """
    CHOOSECOLS CHOOSEROWS DROP FILTER HSTACK IFS SORT SWITCH TAKE TOCOL TOROW UNIQUE VSTACK XLOOKUP
    XMATCH
"""


@pytest.fixture(scope="module")
def libreoffice(tmp_path_factory):
    return by_libreoffice(tmp_path_factory.mktemp("libreoffice"), DATA, FORMULAS)


@pytest.mark.parametrize("formula", FORMULAS)
def test_calc_agrees_with_libreoffice(calc, libreoffice, formula):
    assert same_rows(as_rows(calc(formula)), libreoffice[formula])


def test_a_missing_row_or_column_would_be_noticed(calc, libreoffice):
    rows, expected = calc("TRANSPOSE(A2:B4)"), libreoffice["TRANSPOSE(A2:B4)"]
    assert not same_rows(rows[:-1], expected)
    assert not same_rows([row[:-1] for row in rows], expected)


def test_every_function_that_takes_a_range_is_checked():
    checked = {formula.partition("(")[0] for formula in FORMULAS}
    assert DOCUMENTED - checked == {*NEWER.split(), "ANCHORARRAY"}
