"""Tasks on several cores give their results in one order, and leave nothing running."""

import threading
import time
from itertools import islice
from random import Random

import pytest

from csp_vs import Undecided, budget
from csp_vs.runtime import ordered
from csp_vs.runtime.ordered import InOrder


def halved(span, is_next):
    """Gives the first number of a range, and leaves the rest in two parts."""
    random = Random(span.start)
    time.sleep(random.random() / 5000)
    cut = random.randint(1, len(span))
    return span.start, [part for part in (span[1:cut], span[cut:]) if part]


@pytest.mark.parametrize("jobs", [1, 2, 5])
@pytest.mark.parametrize("held", [1, 12])
def test_results_come_in_order(jobs, held, monkeypatch):
    monkeypatch.setattr(ordered, "_HELD_PER_CORE", held)
    read, threads, reader = [], set(), threading.current_thread()

    def run(span, is_next):
        threads.add(threading.current_thread())
        assert not is_next or (threading.current_thread() is reader and len(read) == span.start)
        return halved(span, is_next)

    with budget(jobs=jobs):
        for number in InOrder(range(400), run):
            read.append(number)
    assert read == list(range(400))
    assert (len(threads) > 1) == (jobs > 1)


def test_a_reader_that_stops_holds_up_the_work_and_leaves_no_thread():
    threads, done = set(), []

    def run(span, is_next):
        done.append(span)
        threads.add(threading.current_thread())
        return halved(span, is_next)

    with budget(jobs=3):
        results = iter(InOrder(range(10**6), run))
        assert list(islice(results, 20)) == list(range(20))
        time.sleep(0.1)
        results.close()
    assert len(done) <= 20 + 3 * ordered._HELD_PER_CORE + 1
    for thread in threads - {threading.current_thread()}:
        thread.join(60)
        assert not thread.is_alive()


def test_one_of_its_own_threads_may_close_it():
    """As the garbage collector does, to an iterator that was left in a cycle."""
    reader, is_left, was_closed = threading.current_thread(), threading.Event(), threading.Event()

    def run(span, is_next):
        if threading.current_thread() is not reader and span.start > 2 and is_left.wait(60):
            results.close()
            was_closed.set()
        return span.start, {0: [range(1, 2), range(5, 6)]}.get(span.start, [])

    with budget(jobs=2):
        results = iter(InOrder(range(9), run))
        assert (next(results), next(results)) == (0, 1)
    is_left.set()
    assert was_closed.wait(60)


def test_a_helper_that_fails_stops_the_reader():
    reader = threading.current_thread()

    def run(span, is_next):
        if threading.current_thread() is not reader:
            raise MemoryError
        return halved(span, is_next)

    with budget(jobs=2), pytest.raises(MemoryError):
        list(InOrder(range(10**6), run))


def test_the_time_limit_holds():
    with budget(0.05, jobs=2), pytest.raises(Undecided):
        list(InOrder(range(10**9), halved))
