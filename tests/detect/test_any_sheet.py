"""Whatever is on a sheet, and whatever the options, there is a reading or a plain message."""

import random
from contextlib import suppress
from datetime import date

import numpy as np

from xlmetrics.core.errors import UserError

WORDS = ["Actual", "Forecast", "Month", "Shop", "Holt", "Total", "Residual", "Jan", "Feb", "RMSE"]
WORDS += ["Budget", "Jan Actual", "Jan Plan", "Feb Actual", "Feb Plan", "Date", "cutoff", "Price"]
ODD = [None, None, "NA", "#N/A", "#REF!", "12 kg", 0, -999, 2024, 1e300, -1e-300, True]
OPTIONS = [
    *(["--actual", name] for name in ("B", "2:2", "B2:B6", "B2:C3", "B2:E2", "Z1:Z5")),
    *(["--predicted", name] for name in ("C", "3:3", "C2:C6", "C3:C7", "C2:D6", "B4:C5", "B3:E3")),
    *(["--by", "A"], ["--weight", "D"], ["--rows", "2:5"], ["--na", "0"]),
    *(["--from", "Feb"], ["--through", "2024-02"], ["--from", "2"]),
]


def sheet(draw):
    """A few tables of tidy columns with some odd cells, perhaps on their side."""
    kinds = [
        lambda row: draw.randint(0, 9),
        lambda row: round(draw.gauss(100, 9), 2),
        lambda row: round(draw.gauss(100, 9), 2),
        lambda row: row + 1,
        lambda row: date(2024, row % 4 + 1, 1),
        lambda row: draw.choice(WORDS[:2]),
        lambda row: draw.choice(WORDS),
        lambda row: None,
    ]
    width, rows, dirt = draw.randint(1, 7), [], draw.choice([0, 0.05, 0.3])
    for _ in range(draw.randint(1, 3)):
        columns = draw.choices(kinds, k=width)
        rows += [
            draw.choices(draw.choice([WORDS, WORDS[:3]]), k=width)
            for _ in range(draw.choice([0, 1, 1, 2]))
        ]
        for row in range(draw.randint(0, 8)):
            rows.append(
                [draw.choice(ODD) if draw.random() < dirt else kind(row) for kind in columns]
            )
        rows += [[None] * width] * draw.randint(0, 1)
    return list(zip(*rows, strict=True)) if draw.random() < 0.2 else rows


def test_any_sheet_gives_sound_data_or_a_message(read):
    scored = 0
    for seed in range(500):
        draw = random.Random(seed)
        flags = [
            word for option in draw.sample(OPTIONS, draw.choice([0, 0, 1, 2, 3])) for word in option
        ]
        with suppress(UserError):
            found = read(sheet(draw) or [["x"]], *flags).found
            data = found.data
            assert all(data.scored(m).any() and not np.isinf(m.values).any() for m in data.models)
            assert found.where(len(data) - 1)
            scored += 1
    assert scored > 20
