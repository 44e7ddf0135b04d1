"""Made-up data to try the page with, as csv files. It is the same every time."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from math import exp, pi, sin
from random import Random

#: Each product's monthly sales, and how far its planner tends to be too high.
_PRODUCTS = {
    "Coffee": (920, 0.02),
    "Tea": (610, -0.01),
    "Cocoa": (240, 0.22),
    "Juice": (480, 0.04),
    "Lemonade": (330, -0.14),
    "Water": (760, 0.01),
}


def _sales() -> Iterator[Sequence[object]]:
    """Two forecasts of six products, and a total that must not be scored."""
    chance, rows = Random(3), []
    for at, (product, (level, lean)) in enumerate(_PRODUCTS.items()):
        for month in range(18):
            usual = level * (1 + 0.3 * sin(2 * pi * (month + at) / 12)) * (1 + month / 100)
            event = chance.gauss(0, 0.11)
            actual = usual * (1 + event + chance.gauss(0, 0.03))
            system = usual * (1 + chance.gauss(0, 0.05))
            planner = usual * (1 + 0.7 * event + lean + chance.gauss(0, 0.03))
            day = date(2025 + month // 12, month % 12 + 1, 1)
            rows.append((product, day, [round(each) for each in (actual, system, planner)]))
    yield "Product", "Month", "Actual", "System forecast", "Planner forecast"
    yield from ((product, day, *values) for product, day, values in rows)
    yield "Total", "", *(sum(values[at] for *_, values in rows) for at in range(3))


def _river() -> Iterator[Sequence[object]]:
    """One series and two models. The gauge failed for two days."""
    chance, storm = Random(8), 0.0
    yield "Date", "Observed flow", "Simulated A", "Simulated B"
    for day in range(120):
        before, storm = storm, 0.75 * storm + chance.expovariate(1 / 30) * (chance.random() < 0.12)
        base = 9 + 14 * exp(-day / 70)
        observed = (base + storm) * (1 + chance.gauss(0, 0.04))
        quick = (base + 0.85 * storm) * (1 + chance.gauss(0, 0.07))
        slow = (base + 0.6 * storm + 0.4 * before + 1.5) * (1 + chance.gauss(0, 0.07))
        gauge = "" if 4 <= day < 6 else round(observed, 1)
        yield date(2025, 3, 1) + timedelta(day), gauge, round(quick, 1), round(slow, 1)


_EXAMPLES: dict[str, Callable[[], Iterator[Sequence[object]]]] = {"sales": _sales, "river": _river}


def example_file(name: str) -> bytes:
    return "".join(",".join(map(str, row)) + "\n" for row in _EXAMPLES[name]()).encode()
