"""Keys whose codes, multiplied, pass 32 bits: the size of an index in a browser."""

import numpy as np

import xlmetrics


def test_two_keys_with_many_labels_keep_their_groups_apart():
    labels = np.arange(2**16)
    # With 2**16 labels in the second key, the last row's code is 2**32 more than the first's.
    first, second = np.append(labels, 2**16), np.append(labels, 0)
    table = xlmetrics.error_by({"a": first, "b": second}, first + 1.0, 0.0 * first, "sae")
    assert table["sae"].tolist() == (first + 1).tolist()


def test_many_shuffled_groups_keep_their_rows():
    keys = np.random.default_rng(3).permutation(np.repeat(np.arange(70_000), 2))
    table = xlmetrics.error_by(keys, keys + 1.0, 0.0 * keys, "sae")
    assert table["sae"].tolist() == (2 * (table["key"] + 1)).tolist()


def test_many_series_that_are_far_apart_in_time_keep_their_own_history():
    series = np.repeat(np.arange(30_000), 3)
    time = 3 * series + np.tile([2, 0, 1], 30_000)
    actual = np.tile([4.0, 1.0, 2.0], 30_000)  # Each is twice the one before it in time.
    table = xlmetrics.error_by(series, actual, 2 * actual, "theilu", time=time)
    assert table["theilu"].tolist() == [2.0] * 30_000


def test_many_different_texts_match_by_their_letters_even_if_their_hashes_are_equal(monkeypatch):
    codes = [f"SKU-{number}" for number in range(30_000)]
    values = np.arange(30_000.0)
    for hashed in (hash, len):
        monkeypatch.setattr("xlmetrics.core.keys.hash", hashed, raising=False)
        table = xlmetrics.error_match(codes, values, codes[::-1], values[::-1])
        assert table["model"].tolist() == values.tolist()


def test_a_key_that_first_appears_in_the_last_row_is_a_group():
    labels = np.append(np.tile([2, 0], 100_000), 1)
    table = xlmetrics.error_by(labels, labels + 1.0, 0.0 * labels, "mae")
    assert [table["key"].tolist(), table["mae"].tolist()] == [[2, 0, 1], [3, 1, 2]]
