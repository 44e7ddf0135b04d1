"""Work on several threads gives what it would give on one."""

import threading

import numpy as np
import pytest

from xlmetrics.core.parallel import parallel_map

pytestmark = pytest.mark.usefixtures("as_if_long")


def test_jobs_run_at_the_same_time_and_their_results_keep_their_order():
    all_begun = threading.Barrier(4, timeout=30)

    def work(number, power):
        all_begun.wait()
        return number**power

    for _ in range(3):  # The threads are given back each time.
        assert parallel_map(work, [2, 3, 4, 5], [3, 2, 1, 0], rows=1) == [8, 9, 4, 1]


def test_the_first_jobs_error_is_raised_even_if_a_later_job_fails_sooner():
    later_has_failed = threading.Event()

    def work(number):
        if number:
            later_has_failed.set()
        else:
            assert later_has_failed.wait(30)
        raise ValueError(f"job {number}")

    with pytest.raises(ValueError, match="job 0"):
        parallel_map(work, [0, 1], rows=1)


def test_an_overflow_is_noticed_on_every_thread():
    all_begun = threading.Barrier(3, timeout=30)

    def setting(_):
        all_begun.wait()
        return np.geterr()["over"]

    with np.errstate(over="raise"):
        assert parallel_map(setting, range(3), rows=1) == ["raise"] * 3


def test_jobs_may_have_jobs_of_their_own():
    def row(number):
        return parallel_map(lambda other: number * other, range(9), rows=1)

    assert parallel_map(row, range(9), rows=1) == np.outer(range(9), range(9)).tolist()


def test_a_system_with_no_thread_to_give_still_gets_the_work_done(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert parallel_map(abs, [-1, -2, -3], rows=1) == [1, 2, 3]
