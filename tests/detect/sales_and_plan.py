"""Made-up sales and their plan, as two tables."""

from datetime import date
from itertools import product
from random import Random

from tests.detect.conftest import figures_of

MONTHS = [date(2024, month, 1) for month in range(1, 7)]
ITEMS = ["Tea", "Jam", "Oil"]


def made_up(*keys):
    """For each combination of the keys and each month: an actual value and a forecast."""
    random = Random(0)
    sizes = {labels: random.randint(100, 400) for labels in product(*keys)}
    return {
        (*labels, month): (size + random.randint(-40, 40), size + random.randint(-20, 20))
        for (labels, size), month in product(sizes.items(), MONTHS)
    }


def expected(pairs):
    return {"Forecast": figures_of(list(pairs.values()))}


PAIRS = made_up(ITEMS)
SALES = [["Item", "Month", "Sales"], *([*case, pair[0]] for case, pair in PAIRS.items())]
PLAN = [["Item", "Month", "Forecast"], *([*case, pair[1]] for case, pair in PAIRS.items())]
