"""Settings and fixtures for every test."""

import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
# The processes that tests start must run this checkout, not whatever copy is installed.
os.environ["PYTHONPATH"] = str(ROOT)

# As in the add-in's server. Looking for cycles at Python's usual rate is slow.
gc.set_threshold(100_000)


def pytest_collection_finish():
    gc.freeze()  # The tests and their libraries stay to the end, so no collection need visit them.


@pytest.fixture
def as_if_long(monkeypatch):
    """Sends short data the way that long data goes: in many small pieces."""
    for name, value in {
        "addin.wire._LONG_TEXT": 1,
        "core.keys._MANY_TEXTS": 2,
        "core.keys._SEARCH_STEP": 1,
        "core.scoring._PIECE": 7,
        "core.scoring._SHORT": 0,
        "core.hashing._FIRST_BITS": 2,
        "files.package._BLOCK": 100,
        "files.store._BATCH": 3,
        "sheet.spans._BATCH": 5,
    }.items():
        monkeypatch.setattr(f"xlmetrics.{name}", value)


@pytest.fixture(params=["short", "as_if_long"])
def either_way(request):
    """A test with this runs twice, the second time `as_if_long`."""
    if request.param == "as_if_long":
        request.getfixturevalue("as_if_long")


def need(present, what):
    """Skip where a test rig is absent, except in CI, where that is a failure."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def shared_data(name):
    """A file of third-party data that is kept beside the checkout, not in it."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{name}")
    return path
