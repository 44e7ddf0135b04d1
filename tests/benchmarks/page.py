"""The page in Chromium, against its goals, and then on each scientific kind of report.

Run `.ci/build-page` first, or set XLMETRICS_PAGE. `--only goals` and `--only kind` give one table.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
from playwright.sync_api import sync_playwright

from tests.benchmarks import kinds
from tests.benchmarks.data import arguments_of
from tests.benchmarks.timing import shown
from tests.conftest import ROOT

PAGE = Path(os.environ.get("XLMETRICS_PAGE") or ROOT / "dist/xlmetrics.html").resolve()
_TUTORIAL = ROOT / "workbooks/tutorial.xlsx"
_ROUNDS = 3
_MONTHS = 50
#: Notes when the report was last painted, and the longest that the page did not respond.
_WATCH = """
    window.seen = { longest: 0 };
    addEventListener("change", () => { seen = { longest: 0, began: performance.now() }; }, true);
    new PerformanceObserver((list) => {
        seen.longest = Math.max(seen.longest, ...list.getEntries().map((each) => each.duration));
    }).observe({ type: "longtask" });
    new MutationObserver(() => {
        if (document.querySelector("main[aria-busy=false] .paper table")) {
            requestAnimationFrame(() => setTimeout(() => { seen.painted ??= performance.now(); }));
        }
    }).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
"""


def sales(path, rows):
    actual, predicted = arguments_of("RMSE", rows)
    items, months = np.divmod(np.arange(rows), _MONTHS)
    lines = (
        f"SKU-{item:05},{2020 + month // 12}-{month % 12 + 1:02}-01,{a},{p}\n"
        for item, month, a, p in zip(items, months, actual, predicted, strict=True)
    )
    path.write_text(f"Product,Month,Actual,Forecast\n{''.join(lines)}")
    return path


@contextmanager
def new_tab(browser):
    with browser.new_context(offline=True) as context:
        context.set_default_timeout(120_000)
        context.add_init_script(_WATCH)
        tab = context.new_page()
        tab.goto(PAGE.as_uri(), wait_until="commit")
        yield tab


def seen(tab):
    tab.wait_for_function("() => seen.painted", polling=200)
    tab.wait_for_timeout(500)
    return tab.evaluate("seen")


def opened(tab, *paths):
    tab.locator("input[type=file]").first.set_input_files(paths)
    return seen(tab)


def on_the_command_line(*words):
    start = perf_counter()
    command = sys.executable, "-m", "xlmetrics", "report", *words
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - start


def one_round(browser, short, long):
    with new_tab(browser) as tab:
        first = opened(tab, _TUTORIAL)
        paint = tab.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
        opened(tab, short)
        tab.get_by_role("textbox", name="From", exact=True).fill("2021-01-01")
        tab.keyboard.press("Enter")
        change, large = seen(tab), opened(tab, long)
    native = on_the_command_line(long)
    changing, scoring = (each["painted"] - each["began"] for each in (change, large))
    return [
        *(ms / 1000 for ms in (paint, first["painted"], changing, scoring, large["longest"])),
        native,
    ]


def one_round_of_kind(browser, kind, data, earlier):
    """Python has started. The settings come from an earlier report, so nothing is asked."""
    with new_tab(browser) as tab:
        opened(tab, _TUTORIAL)
        scoring = opened(tab, data, earlier)
        assert f"{kind} (proposed)" in tab.get_by_label("Kind of report").inner_text()
        start = perf_counter()
        with tab.expect_download():
            tab.get_by_role("button", name="Save the report").click()
        saving = perf_counter() - start
    native = on_the_command_line(data, "--like", earlier)
    return (scoring["painted"] - scoring["began"]) / 1000, saving, native


def limits(only):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        if only in "goals":
            _goals(browser, folder)
        _kinds(browser, folder, only)


def _kinds(browser, folder, only):
    print("\n| Report | Shown | Saved | Command line | Shown over it |\n|---|--:|--:|--:|--:|")
    for kind, rows in product(kinds.TABLES, (1000, 100_000, 500_000)):
        if only in (work := f"{kind} kind, {rows:,} rows"):
            earlier, options = Path(folder, "earlier.xlsx"), kinds.options_for(kind)
            on_the_command_line(
                kinds.written(kind, 400, folder), *options, "-o", earlier, "--force"
            )
            data = kinds.written(kind, rows, folder)
            rounds = [one_round_of_kind(browser, kind, data, earlier) for _ in range(_ROUNDS)]
            times = list(map(median, zip(*rounds, strict=True)))
            figures = " | ".join(map(shown, times))
            print(f"| {work} | {figures} | {times[0] / times[2]:.1f}x |", flush=True)


def _goals(browser, folder):
    files = [sales(Path(folder, f"{rows}.csv"), rows) for rows in (10_000, 500_000)]
    rounds = [one_round(browser, *files) for _ in range(_ROUNDS)]
    paint, first, change, long, pause, native = map(median, zip(*rounds, strict=True))
    print("| What | Measured | Goal |\n|---|--:|--:|")
    for row in (
        ("Size", f"{PAGE.stat().st_size / 1e6:.1f} MB", "20 MB"),
        ("From opening to the first paint", shown(paint), ""),
        ("From opening to the tutorial's report", shown(first), "2.35 s"),
        ("A change of setting, on 10,000 rows", shown(change), "500 ms"),
        ("500,000 rows", shown(long), ""),
        (f"The same, over the command line's {shown(native)}", f"{long / native:.1f}x", "3x"),
        ("The page's longest pause meanwhile", shown(pause) if pause else "under 50 ms", ""),
    ):
        print(f"| {' | '.join(row)} |")
