"""What a header says that its column is. And what a row's label says."""

import re
import unicodedata
from enum import Enum, IntEnum, auto
from functools import lru_cache

from xlmetrics.core.measures import MEASURES


class Meaning(Enum):
    ACTUAL = auto()
    #: Such as Sales: the actual values, unless another column says so outright.
    QUANTITY = auto()
    PREDICTED = auto()
    #: The name of a forecasting method, or a plan.
    METHOD = auto()
    #: A step on the way to a forecast, such as a level or a seasonal index.
    WORKING = auto()
    ERROR = auto()
    BOUND = auto()
    #: Another period's values, or a running total.
    OTHER_PERIOD = auto()
    TIME = auto()
    #: When a forecast was made, or how far ahead.
    LAG = auto()
    IDENTIFIER = auto()
    UNKNOWN = auto()


PREDICTING = (Meaning.PREDICTED, Meaning.METHOD)
#: Those that say on which side of a pair a column is.
TELLING = (Meaning.ACTUAL, *PREDICTING)
#: Those that actual values may have.
TRUTHFUL = (Meaning.ACTUAL, Meaning.QUANTITY)


class RowWord(IntEnum):
    """What a row's label says of it, in rising order of how plainly it marks a summary."""

    NONE = 0
    #: An opening balance or a percentage, which is no amount like the other lines.
    NO_AMOUNT = 1
    #: It has a word such as Net, as Tennis Net does too.
    BALANCE = 2
    #: It has a word such as Profit, and so is a line of a statement of accounts.
    PROFIT = 3
    #: It has a word for a total, as Total Care does too.
    MENTION = 4
    #: It is nothing but a word such as Average or RMSE.
    STATISTIC = 5
    #: It is nothing but a word for a total.
    TOTAL = 6


def words_of(text: str) -> list[str]:
    """The words in lower case and without accents. y_true, ActualSales and Qobs are two each."""
    spelt = re.sub("(?i)y\u0302", " y hat ", unicodedata.normalize("NFKD", text[:200]))
    plain = re.sub("(?<=[a-z])(?=[A-Z])", " ", re.sub("[\u0300-\u036f]", "", spelt)).casefold()
    words = " ".join(re.findall(r"[^\W\d_]+|#", plain))
    return re.sub(
        r"\b([qyh])(?=(obs|sim|calc?|mod|pred|hat|true|fit|test)\b)", r"\1 ", words
    ).split()


def vocabulary(listed: str) -> re.Pattern[str]:
    """Matches any of these words. A * stands for any ending, or beginning."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", listed))
    return re.compile(rf"(?<!\S)(?:{'|'.join(plain.split())})(?!\S)".replace("*", r"\S*"))


#: The measures' names, but for those that may well name something else, as CCC does after BBB.
MEASURE_NAMES = frozenset(map(str.lower, MEASURES)) - {"ccc", "sae", "see", "tracking", "willmott"}
_ACTUAL = vocabulary(
    "actual* act aktual* observed observation observations observad* observe obs true truth "
    "y\\stest "
    "measured real reale reales reais realis* realiz* ist istwert* reel* beobachtet gemessen "
    "werkelijk gerçek* факт* *实际* *真实* *实测* *實際* *実績* *実測* *실제* thuc\\ste"
)
_QUANTITY = vocabulary(
    "y yt target sales? sold demand* outcome ventas vendas ventes umsatz absatz penjualan продаж*"
)
_PREDICTED = vocabulary(
    "predic* predik* predi[tz]* predetto pred preds hat fore?cast* fcst* fcast fc fitted fit "
    "estim* model modell?ed modelo simul* sim expected project[ei][do]* proje[ct]a* proyec* "
    "progno[sz]* vorhersage* schätzung previs* prevu* pronos* voorspel* *ramalan tahmin* "
    "прогноз* предсказ* *预测* *預測* *予測* *예측* *模型* du\\sbao"
)
_METHOD = vocabulary(
    "s?naive *arima* ets holt* winters? theta croston sba tsb prophet regress* linear quadratic "
    "trend smooth* moving [swe]ma ewma [sd]es exp exponen* forest xgb* lightgbm lgbm "
    "lstm gru rnn cnn mlp neural ols glm ridge lasso knn svm svr catboost boosting "
    "ensemble baseline consensus planner plan planned planejado budget* presupuest* orçado "
    "orçamento anggaran soll план* бюджет* *预算* *予算* "
    "(?<!t\\s)stat statistical cal calc calculated computed"
)
_SHORT_METHOD = vocabulary("ma es alpha α")  # noqa: RUF001
_WORKING = vocabulary(
    "level cent[er]+d cma de?seas* desestac* detrend* seasonality irregular* cycl* ratio factor "
    "slope intercept"
)
#: Methods too, but not beside other workings.
_COMPONENT = vocabulary("trends? seasonal")
_SMOOTHED = vocabulary("trends? seasonal moving smooth* ma baseline")
_MODELS = vocabulary("model* method* algorithm* estimator learner metod* methode modèle")
_RESIDUAL = vocabulary("resid* остат* *残差* *잔차*")
_ERROR = vocabulary(
    "err* erro diff* diferen* delta squared? sqr? abs absolut* ape pe deviation dev desvi* var "
    "varian[cz]* accuracy sd std fehler abweichung écart selisih ошибк* отклонен* *误差* *誤差* "
    + " ".join(MEASURE_NAMES)
)
_BOUND = vocabulary("lower upper lo hi low high [lu]cl bound limit")
#: From the longest unit of time to the shortest.
_UNITS = [
    vocabulary(listed)
    for listed in (
        "years? yr fy ^fiscal$ jahr année año anno tahun год 年 年度 年份",
        "quarters? qtr quartal trimestre квартал",
        "months? mn?th monat mois mes mese bulan месяц 月",
        "weeks? wk woche semaine semana неделя",
        "dates? ds timestamp datetime datum fecha tanggal дата 日期 period[eos]? период",
        "days? dy doy jday tag jour dia",
        "hours? time t step",
    )
]
#: Units from this one on can be what is predicted too, as in Actual time.
_CLOCK = 5
_IDENTIFIER = vocabulary(
    "id no nr # index idx row key code sku zip run store item product material fold version unnamed"
)
_LAG = vocabulary("lag horizon cutoff snapshot vintage origin")
_SNAPSHOT = vocabulary(r"cutoff snapshot vintage origin as\sof created issued? version cycle")
_ZONE = vocabulary("utc gmt [cew]es?t [ecmp][sd]t [bijk]st ae[sd]t local")
_START = vocabulary("start* begin* commencing from anfang début inicio")
_END = vocabulary("end ends ending ended until ende fin")
_OTHER_PERIOD = vocabulary(
    "last prior previous prev ly py lag lagged cum cumul* vorjahr vormonat anterior précédent*"
)
_RUNNING_TOTAL = vocabulary(r"[yq]td cum cumul* kumul* acumul* running\stotal year\sto\sdate")
_TARGET = vocabulary("targets? goal quota meta objetivo objectif ziel")
_REFERENCE = vocabulary(r"reference ref comparator gold\sstandard")
_PRICE = vocabulary("price cost asp preis prix precio preço prezzo цена")
_TOTAL = vocabulary(
    "totals? subtotals? sum summe somme suma soma gesamt* totaal totales? jumlah toplam razem ytd "
    "итог* всего 合計 合计 总计 小计 小計 합계"
)
_BALANCE = vocabulary("net gross profit margin ebit* savings? surplus balance result* ergebnis")
_PROFIT = vocabulary(
    r"profit margin ebit* laba lucro utilidad (net|operating)\s(sales|income|revenue)"
)
_CARRIED = re.compile(
    r"\b((opening|closing|beginning|ending|starting) (cash |bank )?(balances?|cash$)"
    r"|(balance|cash) ([bc] (f|fwd|d)$|at (the )?(start|beginning|end))|(brought|carried) forward"
    r"|(anfangs|end)(bestand|saldo)|saldo (inicial|final)|solde (initial|final))\b"
)
_STATUS = vocabulary("status type scenario basis flag actual* act statut estado typ tipo")
_SUPPLY = vocabulary(
    "receipts? supply production output purchases? orders? replenishments? arrivals? inbound "
    "stock inventory capacity"
)
_UNITS_OR_MONEY = vocabulary(
    "revenues? income turnover value amount spend hours units qty quantity volume usd eur gbp"
)
#: What makes a column the amount of another span of time, or an extreme.
_OTHER_AMOUNT = vocabulary(
    "annual yearly quarterly monthly weekly daily ytd mtd qtd full remaining "
    "min max minimum maximum"
)
_KIND_OF_VALUE = vocabulary(
    r"status version scenario currency währung uo\s?m (^|sales\s|base\s)unit$ measure metric "
    r"key\sfigure"
)
_UNDOING = re.compile(
    r"(is |sales )?(return(s|ed)?|refund(s|ed)?|cancel\w*|void(ed)?|revers(al|ed)|storn\w+"
    r"|credit( notes?| memos?)?|debit credit|d c|dr cr|gutschrift|retoure?n?|avoir)( flag)?"
)
_STATISTIC = vocabulary(
    "average avg mean median count stdev overall mittelwert moyenne promedio média rata minimum "
    "maximum"
)
_MEASURES = vocabulary(f"errors? squared? absolute {' '.join(MEASURE_NAMES)}")
#: After a unit of time, as in Week ending or DateKey, they leave it a time.
_TRAILING = ("number", "num", "no", "#", "name", "ending", "start", "key", "id")
_ZEROS = str.maketrans("123456789", "0" * 9)
#: What a forecast rests on, leaves out or takes in: Forecast based on actual orders.
_BASIS = re.compile(
    r"(?i) \(?(after|based on|before|using|with|without|net of|(ex|in)cl(\.|uding)?) .*"
)
_QUALIFIER = re.compile(
    r"(?i)(, | (after|as|at|before|by|for|from|in|last|next|on|this|with|without) ).*"
)


def _spelt(header: str) -> str:
    """Digits are no words, so a thousand codes such as SKU-0042 are read as one."""
    return _joined_words(header.translate(_ZEROS))


@lru_cache(maxsize=4096)
def _joined_words(text: str) -> str:
    return " ".join(words_of(text))


def _last_word(header: str) -> str:
    """Outside brackets. It weighs most: Forecast month is a month."""
    words = words_of(re.sub(r"([(\[]| per ).*", "", header))
    if len(words) > 1 and words[-1] in _TRAILING:
        return words[-2] if any(unit.search(words[-2]) for unit in _UNITS) else "no"
    return words[-1] if words else ""


def _without_basis(header: str) -> str:
    head = _BASIS.sub("", header)
    return head if any(words.search(_spelt(head)) for words in (_PREDICTED, _METHOD)) else header


def _main_phrase(header: str) -> str:
    """Without what only says which values these are: Budget for the month is no month."""
    phrase = _QUALIFIER.sub("", header)
    is_telling = any(words.search(_spelt(phrase)) for words in (_ACTUAL, _PREDICTED, _METHOD))
    return phrase if is_telling else header


def time_unit(header: str) -> int | None:
    """The rank of the unit of time that it names: 0 for a year, and more for a shorter one."""
    last = "" if _spelt(header).endswith("to date") else _last_word(header)
    return next((rank for rank, unit in enumerate(_UNITS) if unit.search(last)), None)


@lru_cache(maxsize=4096)
def meaning_of(header: str) -> Meaning:
    header = _without_basis(header)
    phrase = _main_phrase(header)
    text, last, unit = _spelt(header), _last_word(phrase), time_unit(phrase)
    actual, method = _ACTUAL.search(text), _METHOD.search(text)
    # MA(3) and ES 0.2 are methods, but these are everyday words in some languages.
    method = method or _SHORT_METHOD.search(text if len(text.split()) < 4 else "")
    is_lagged = re.search(r"(?i)t\s?-\s?\d", header) or _OTHER_PERIOD.search(text)
    # F(t) is the textbooks' forecast.
    predicted = _PREDICTED.search(text) or text in ("f t", "ft")
    numbered = predicted and re.search(r"\d", header)  # Forecast lag 1, or Forecast 3 months.
    # Forecast version holds codes, but Forecast version 2 holds forecasts.
    is_one_of_many = (predicted or method or actual) and re.search(r"\d\W*$", phrase)
    is_code = _IDENTIFIER.search(last) and not (is_one_of_many or _COMPONENT.search(text))
    is_duration = (predicted or actual) and last in ("years", "months", "weeks")
    is_adjusted = predicted and re.search(r"\b(adj|correct)", text)
    found = (
        (_ERROR.search(text) and not is_adjusted, Meaning.ERROR),
        (_RESIDUAL.search(text) or (actual and (predicted or " vs " in text)), Meaning.ERROR),
        (_BOUND.search(text) and not actual, Meaning.BOUND),
        (_LAG.search(last) and not numbered and not re.search(r"\d", header), Meaning.LAG),
        (text.startswith("cum"), Meaning.OTHER_PERIOD),
        (is_lagged and not (predicted or method), Meaning.OTHER_PERIOD),
        (
            unit is not None and unit < _CLOCK and not (method or numbered or is_duration),
            Meaning.TIME,
        ),
        (is_code, Meaning.IDENTIFIER),
        (actual, Meaning.ACTUAL),
        (re.fullmatch(r"[lbts] ?t", text), Meaning.WORKING),
        (
            _WORKING.search(text) and (not predicted or re.search(r"\bde ?s?seas", text)),
            Meaning.WORKING,
        ),
        (predicted, Meaning.PREDICTED),
        (method, Meaning.METHOD),
        (_COMPONENT.search(text), Meaning.WORKING),
        (unit is not None, Meaning.TIME),
        (_QUANTITY.search(text), Meaning.QUANTITY),
    )
    return next((meaning for present, meaning in found if present), Meaning.UNKNOWN)


def subject_of(header: str) -> frozenset[str]:
    """What it is the actual value or the forecast of: revenue, for Revenue forecast."""
    text = _spelt(header).replace("qty", "quantity")
    for words in (_ACTUAL, _PREDICTED, _METHOD):
        text = words.sub("", text)
    return frozenset([*text.split(), "-".join(re.findall(r"\d+", header))]) - {
        "",
        "of",
        "value",
        "values",
    }


def bare_meaning(label: str) -> Meaning:
    """That of a label such as Actual or Forecast. Estimated tax says more, and so has none."""
    return Meaning.UNKNOWN if subject_of(label) else meaning_of(label)


def is_generic(header: str) -> bool:
    """Whether it says no more than "predicted", and so is not the name of a model."""
    text = _spelt(header)
    return bool(_PREDICTED.search(text)) and not (_METHOD.search(text) or "model" in text.split())


def is_bare_abbreviation(header: str) -> bool:
    """Whether it is just MA or ES, which may as well be a place or a model's inner variable."""
    return bool(_SHORT_METHOD.fullmatch(header.strip().casefold()))


def is_bare_id(header: str) -> bool:
    """Whether it is just ID or No, which does not say what it numbers."""
    return _spelt(header) in ("id", "no", "nr", "#", "number", "key", "code", "index", "row")


def names_residuals(header: str) -> bool:
    """Residuals, unlike errors, are always the actual value less the prediction."""
    return bool(_RESIDUAL.fullmatch(_spelt(header)))


def names_signed_errors(header: str) -> bool:
    """Whether it is just Error, Difference or Residual, and not their squares or sizes."""
    plain = re.fullmatch(r"(forecast |prediction )?(err|diff|resid|fehler)\w*", _spelt(header))
    return bool(plain or names_residuals(header)) and not re.search(r"[%^²|2]", header)


def names_target(header: str) -> bool:
    """In machine learning it is the actual value, but beside actual values it is the plan."""
    return bool(_TARGET.search(_spelt(header)))


def names_reference(header: str) -> bool:
    """It may head what an instrument is compared with, but also a benchmark or a code."""
    return bool(_REFERENCE.search(_spelt(header)))


def names_component(header: str, *, among_workings: bool) -> bool:
    """Whether it is a trend, which beside a forecast is a part of that. So may an average be."""
    text = _spelt(header)
    return bool(_COMPONENT.fullmatch(text) or (among_workings and _SMOOTHED.search(text)))


def names_duration(header: str) -> bool:
    """Whether it counts units of time, as Years of service does, and so names no period."""
    return _last_word(header) in ("years", "months", "weeks", "days", "hours")


def names_snapshot(header: str) -> bool:
    """Whether it heads the day on which a forecast was made, as Snapshot date does."""
    return bool(_SNAPSHOT.search(_spelt(header)))


def differ_in_zone(first: str, second: str) -> bool:
    """A time with no zone is taken to be local."""
    zones = {"".join(_ZONE.findall(_spelt(h))).replace("gmt", "utc") for h in (first, second)}
    return len(zones) > 1 and ("utc" in zones or "" not in zones)


def names_end(header: str) -> bool:
    """Whether it dates its periods by their last day, as Week ending does."""
    return bool(_END.search(_spelt(header)))


def are_start_and_end(first: str, second: str) -> bool:
    """Whether one dates its periods by their start and the other by their end."""
    starts, ends = ([bool(w.search(_spelt(h))) for h in (first, second)] for w in (_START, _END))
    return starts[0] != starts[1] and ends == starts[::-1]


def names_running_total(header: str) -> bool:
    """A cumulative mean is none."""
    return bool(_RUNNING_TOTAL.search(_spelt(header))) and not _STATISTIC.search(_spelt(header))


def names_next_period(header: str) -> bool:
    return "next" in words_of(header) or bool(re.search(r"(?i)t\s?\+\s?\d", header))


def names_models(header: str) -> bool:
    """Whether its column may say which model each row is from."""
    return bool(_MODELS.search(_spelt(header)))


def years_in(header: str) -> list[int]:
    """The last two digits of each year that it names, as 2024 or FY24."""
    return [int(year) for year in re.findall(r"(?i)(?:(?<![\d.])20|fy ?)(\d\d)(?!\d)", header)]


def names_price(header: str) -> bool:
    return bool(_PRICE.search(_spelt(header)))


def names_status(header: str) -> bool:
    return not header or bool(_STATUS.search(_spelt(header)))


def names_amount(words: str) -> bool:
    """Whether they say what is counted, or over how long, and so not whose forecast it is."""
    kinds = (_UNITS_OR_MONEY, _OTHER_AMOUNT, _SUPPLY, _PRICE, _BALANCE, _TOTAL, _ERROR)
    return any(kind.search(words) for kind in (*kinds, _OTHER_PERIOD, *_UNITS))


def names_units_or_money(header: str) -> bool:
    return bool(_UNITS_OR_MONEY.search(_spelt(header)))


def names_kind_of_value(header: str) -> bool:
    """Whether rows that differ in its column may hold values that must not be added up."""
    return bool(_KIND_OF_VALUE.search(_spelt(header)))


def names_undoing(text: str) -> bool:
    """Whether a header or a label marks lines that undo a sale, such as Credit note."""
    return bool(_UNDOING.fullmatch(_spelt(text)))


def row_word(label: str) -> RowWord:
    if label.rstrip(" )").endswith("%"):
        return RowWord.NO_AMOUNT
    word = _row_word(_spelt(label))
    has_number = word is RowWord.TOTAL and any(map(str.isdigit, label))
    return RowWord.MENTION if has_number else word


@lru_cache(maxsize=4096)
def _row_word(text: str) -> RowWord:
    if _TOTAL.search(text):
        is_bare = set(_TOTAL.sub("", text).split()) <= {"grand", "sub", "general", "overall"}
        return RowWord.TOTAL if is_bare else RowWord.MENTION
    if _names_statistic(text):
        return RowWord.STATISTIC
    if _PROFIT.search(text):
        return RowWord.PROFIT
    if _CARRIED.search(text):
        return RowWord.NO_AMOUNT
    return RowWord.BALANCE if _BALANCE.search(text) else RowWord.NONE


def _names_statistic(label: str) -> bool:
    """Whether a row's label is nothing but words such as Average or RMSE."""
    rest = text = _spelt(label)
    for words in (_STATISTIC, _MEASURES):
        rest = words.sub("", rest)
    return rest != text and set(rest.split()) <= {"root", "of", "sum", "grand", "percentage"}


def folded(text: str) -> str:
    """The form in which headers are matched: any letter case, stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
