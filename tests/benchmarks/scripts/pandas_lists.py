"""The planner's lists, which both pandas scripts write, with the report's columns and limits."""

from itertools import pairwise

import numpy as np
import pandas as pd

MOST_ROWS = 10_000


def lists_of(rows, keys, model, by, rival=None, labels=()):
    """`rows` has the keys, the label `by`, Month, Actual, the models and Price. A gap is NaN."""
    error = rows["Actual"].fillna(0) - rows[model].fillna(0)
    rows = rows.assign(Error=error, Miss=error.abs() * rows["Price"])
    both = rows.dropna(subset=["Actual", model])
    both = both.assign(
        Value=both["Actual"].abs() * both["Price"],
        Net=both["Error"] * both["Price"],
        Square=both["Error"] ** 2,
        High=both["Error"] < 0,
        Low=both["Error"] > 0,
        Hit=both["Error"].abs() <= 0.2 * both["Actual"].abs() + 1e-9,
        Rival=(both["Actual"] - both[rival or model]).abs() * both["Price"],
        N=1,
    )
    added = ["N", "Actual", model, "Value", "Miss", "Net", "Square", "High", "Low", "Hit", "Rival"]
    names = [*keys, *labels]
    sums = both.groupby(names, sort=False, dropna=False)[added].sum()
    latest = rows[rows["Month"] == both["Month"].max()].set_index(names)
    is_within = rows["Month"].between(both["Month"].min(), both["Month"].max())
    sold = (rows["Actual"] * rows["Price"]).where(is_within)
    history = rows.assign(Sold=sold).groupby(names, sort=False, dropna=False)

    items = _scored(sums, model).join(latest[[]].assign(Latest=_latest_accuracy(latest, model)))
    falling = history["Sold"].sum().sort_values(ascending=False)
    items["ABC"] = _classes((falling.cumsum() - falling) / falling.sum(), 0.8, 0.95, "ABC")
    items["XYZ"] = _classes(history["Actual"].std() / history["Actual"].mean(), 0.5, 1, "XYZ")
    items["Share of error"] = sums["Miss"] / sums["Miss"].sum()
    items["RMSE"] = np.sqrt(sums["Square"] / sums["N"])
    if rival:
        items[f"Accuracy of {rival}"] = (1 - sums["Rival"] / sums["Value"]).clip(lower=0)
    else:
        items["Value"] = sums["Value"]

    n, same_way = sums["N"], sums["High"].where(sums["Net"] < 0, sums["Low"])
    lasts = (4 * same_way >= 3 * n) & (2 * same_way - n >= 2.4 * np.sqrt(n))
    biased = sums[lasts & (2 * sums["Net"].abs() >= sums["Miss"])]
    biased = biased.assign(Miss=biased["Net"].abs(), Bias=biased["Net"] / biased["Value"])
    biased = biased.nlargest(MOST_ROWS, "Miss")
    actual, forecast = latest["Actual"].fillna(0), latest[model].fillna(0)
    sorts = {
        "Largest miss": latest.dropna(subset=["Actual", model]).nlargest(25, "Miss"),
        "Sold with no forecast": latest[(actual > 0) & (forecast == 0)].nlargest(MOST_ROWS, "Miss"),
        "Forecast with no sales": latest[(forecast > 0) & (actual == 0)].nlargest(
            MOST_ROWS, "Miss"
        ),
        "Lasting bias": biased,
    }
    months = both.groupby("Month")[added].sum()
    cells = sums.groupby([items["ABC"], items["XYZ"]], observed=True)
    worst = both.nlargest(20, "Square").set_index([*keys, "Month"])
    squares = both["Square"].sum()
    return {
        "Headline": _with_hits(_spans(months), model),
        "Changes": _changes(both[both["Month"] >= months.index[-2]], by),
        "ABC-XYZ": _with_hits(cells.sum(), model).assign(Items=cells.size()),
        "Largest misses": worst[["Actual", model, "Error"]].assign(
            Share=worst["Square"] / squares,
            Without=np.sqrt((squares - worst["Square"]) / (len(both) - 1)),
        ),
        "Exceptions": pd.concat(sorts, names=["Exception"])[["Actual", model, "Miss"]],
        "Items": items.sort_values("Miss", ascending=False),
        "Periods": _scored(months, model).assign(Rival=1 - months["Rival"] / months["Value"]),
        "Lasting bias": biased[["Actual", model, "Miss", "Bias", "N", "High", "Low"]],
    }


def _scored(sums, model):
    return sums[["N", "Actual", model, "Miss"]].assign(
        Accuracy=(1 - sums["Miss"] / sums["Value"]).clip(lower=0), Bias=sums["Net"] / sums["Value"]
    )


def _with_hits(sums, model):
    return _scored(sums, model).assign(**{"Within 20%": sums["Hit"] / sums["N"]})


def _spans(months):
    so_far = months.index[-1].month
    spans = {
        "Latest": months[-1:],
        "The month before": months[-2:-1],
        "Last 3": months[-3:],
        "The 3 before": months[-6:-3],
        "Year to date": months[-so_far:],
        "A year before": months[-so_far - 12 : -12],
        "All": months,
    }
    return pd.DataFrame({name: span.sum() for name, span in spans.items()}).T


def _changes(two_months, by):
    sums = two_months.groupby([by, "Month"])[["Miss", "Value"]].sum().unstack()
    accuracy, shares = 1 - sums["Miss"] / sums["Value"], sums["Value"] / sums["Value"].sum()
    parts = accuracy.diff(axis=1).iloc[:, -1] * shares.mean(axis=1)
    return accuracy.assign(**{"Part of change": parts}).sort_values("Part of change", key=abs)[::-1]


def steps_of(rows, keys, steps, by):
    """What each step gains on the first, and on the one before where it is higher and lower."""
    misses = rows[steps].sub(rows["Actual"], axis=0).abs()
    series = misses.groupby([rows[key] for key in keys], sort=False).sum()
    added = {
        "WAPE": misses.sum() / rows["Actual"].abs().sum(),
        "Series that gain": series.lt(series[steps[0]] - 1e-6, axis=0).mean(),
    }
    tables = {}
    for before, step in pairwise(steps):
        saved, terms = misses[before] - misses[step], {"N": 1, "Size": rows["Actual"].abs()}
        for name, side in ("Up", rows[step] > rows[before]), ("Down", rows[step] < rows[before]):
            terms[f"{name}: rows"], terms[f"{name}: gain"] = side, side * saved
            terms[f"{name}: helped"] = side & (saved > 0)
        sums = pd.DataFrame(terms).groupby(rows[by]).sum()
        sums.loc["All"] = sums.sum()
        gains = ["Up: gain", "Down: gain"]
        sums[gains] = sums[gains].div(sums.pop("Size"), axis=0)
        tables[step] = sums
    return {"Value added": pd.DataFrame(added), "Steps": pd.concat(tables, names=["Step"])}


def _latest_accuracy(latest, model):
    return (1 - (latest["Actual"] - latest[model]).abs() / latest["Actual"].abs()).clip(lower=0)


def _classes(values, first, second, letters):
    return pd.cut(values, [-np.inf, first, second, np.inf], right=False, labels=list(letters))


def left_out(source, rows, reason, column="Actual"):
    """`rows` are a frame's index, as it was read."""
    columns = {"Source": source, "Row": rows + 2, "Left out of": column, "Reason": reason}
    return pd.DataFrame(columns)


def write(path, tables, *rows_left_out):
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        for name, table in tables.items():
            table.reset_index().to_excel(book, sheet_name=name, index=False)
        pd.concat(rows_left_out)[:MOST_ROWS].to_excel(book, sheet_name="Left out", index=False)
