"""The month end in polars: SALES PLAN OUT.xlsx"""

import sys

import polars as pl
import xlsxwriter

KEYS, MODELS = ["Product", "Site", "Month"], ["Statistical", "Planner"]
ACTUAL, VALUES = pl.col("Actual"), pl.col("Actual", *MODELS)
FORECAST, SERIES, MOST_ROWS = pl.col(MODELS[0]), KEYS[:2], 10_000
ERROR = ACTUAL.fill_null(0) - FORECAST.fill_null(0)


def read(path):
    return pl.read_csv(path, try_parse_dates=True) if path.endswith(".csv") else pl.read_excel(path)


def misses(models):
    return (pl.col(models) - ACTUAL).abs().sum()


def accuracy(model):
    return (1 - misses(model) / ACTUAL.abs().sum()).clip(0)


def classes(values, first, second, letters):
    number = (values >= first).cast(int) + (values >= second).cast(int)
    return number.replace_strict(dict(enumerate(letters)), default=None)


def wape(frame, models=MODELS):
    return frame.select(misses(models) / ACTUAL.abs().sum())


sales, plan = (read(path).with_row_index("Row", 2) for path in sys.argv[1:3])
every = sales.join(plan, KEYS, "full", validate="1:1", coalesce=True)
unmatched = every.group_by(matched=pl.all_horizontal(VALUES.is_not_null())).agg(
    pl.len(), VALUES.sum()
)
both = every.drop_nulls()
sums = (
    both.group_by(by).agg(VALUES.sum())
    for by in (["Product", "Month"], ["Site", "Month"], ["Month"])
)
levels = pl.concat(map(wape, [both, *sums]))
later = sales.select("Product", "Site", pl.col("Month").dt.offset_by("1mo"), Naive="Actual")
added = wape(both.join(later, KEYS), ["Naive", *MODELS])

scores = {
    "N": pl.len(),
    "Actual": ACTUAL.sum(),
    MODELS[0]: FORECAST.sum(),
    "Miss": misses(MODELS[0]),
    "Accuracy": accuracy(MODELS[0]),
    "Bias": ERROR.sum() / ACTUAL.abs().sum(),
}
series = both.group_by(SERIES).agg(
    **scores,
    RMSE=(ERROR**2).mean().sqrt(),
    Rival=accuracy(MODELS[1]),
    High=(ERROR < 0).sum(),
    Low=(ERROR > 0).sum(),
)
latest = every.filter(pl.col("Month") == both["Month"].max()).with_columns(Miss=ERROR.abs())
history = every.group_by(SERIES).agg(
    XYZ=classes(ACTUAL.std() / ACTUAL.mean(), 0.5, 1, "XYZ"),
    Sold=ACTUAL.filter(pl.col("Month").is_between(both["Month"].min(), both["Month"].max())).sum(),
)
sold = pl.col("Sold")
items = (
    series.drop("High", "Low")
    .join(history, SERIES)
    .join(latest.drop_nulls().group_by(SERIES).agg(Latest=accuracy(MODELS[0])), SERIES, "left")
    .sort(sold, descending=True)
    .with_columns(
        ABC=classes((sold.cum_sum() - sold) / sold.sum(), 0.8, 0.95, "ABC"),
        Share=pl.col("Miss") / pl.col("Miss").sum(),
    )
    .drop("Sold")
    .sort("Miss", descending=True)
)
n, same_way = pl.col("N"), pl.when(ERROR < 0).then("High").otherwise("Low").cast(int)
biased = series.filter(
    4 * same_way >= 3 * n, 2 * same_way - n >= 2.4 * n.sqrt(), 2 * ERROR.abs() >= pl.col("Miss")
).with_columns(Miss=ERROR.abs())
sorts = {
    "Largest miss": latest.drop_nulls().top_k(25, by="Miss"),
    "Sold with no forecast": latest.filter(ACTUAL > 0, FORECAST.fill_null(0) == 0),
    "Forecast with no sales": latest.filter(FORECAST > 0, ACTUAL.fill_null(0) == 0),
    "Lasting bias": biased,
}
exceptions = pl.concat(
    rows.top_k(MOST_ROWS, by="Miss").select(pl.lit(name), *SERIES, ACTUAL, FORECAST, "Miss")
    for name, rows in sorts.items()
)
sides = [(sys.argv[1], "Row", "Row_right", "Actual")]
sides += [(sys.argv[2], "Row_right", "Row", model) for model in MODELS]
left_out = pl.concat(
    every.filter(pl.col(other).is_null()).select(
        Source=pl.lit(source), Row=own, Of=pl.lit(column), Reason=pl.lit("No partner")
    )
    for source, own, other, column in sides
)[:MOST_ROWS]
tables = {
    "Matching": unmatched,
    "Levels": levels,
    "Value added": added,
    "Exceptions": exceptions,
    "Items": items,
    "Periods": both.group_by("Month").agg(**scores).sort("Month"),
    "Lasting bias": biased.drop("Accuracy", "RMSE", "Rival").top_k(MOST_ROWS, by="Miss"),
    "Left out": left_out,
}
with xlsxwriter.Workbook(sys.argv[3], {"nan_inf_to_errors": True}) as book:
    for name, table in tables.items():
        table.write_excel(book, name)
print(*levels[MODELS[0]], added["Naive"][0])
