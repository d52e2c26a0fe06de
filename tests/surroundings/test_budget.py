import itertools
import time

import pytest
from rich.progress import Progress

import daexact as dx
from daexact import _budget
from daexact._budget import (
    OutOfTime,
    checkpoint,
    counted_off,
    for_share_of_time,
    progress,
    share_of_time,
    showing_progress,
    time_limit,
)
from daexact._jit import map_in_order


@pytest.fixture
def clock(monkeypatch):
    """A list that holds the time, which passes only when a test says so."""
    now = [0.0]
    monkeypatch.setattr(_budget, "monotonic", lambda: now[0])
    return now


def endless(_=None):
    while True:
        checkpoint()


def test_an_inner_limit_never_outlasts_an_outer_one(clock):
    with time_limit(10):
        with time_limit(100):
            clock[0] = 11
            with pytest.raises(OutOfTime):
                checkpoint()
        clock[0] = 2
        with share_of_time(0.5):
            clock[0] = 5.9
            checkpoint()
            clock[0] = 6.1
            with pytest.raises(OutOfTime):
                checkpoint()
        checkpoint()
    clock[0] = 1e9
    with share_of_time(0.5):
        checkpoint()


def test_a_share_for_an_iterator_leaves_its_consumer_alone(clock):
    seen = []
    with time_limit(10):
        for item in for_share_of_time(0.25, itertools.count()):
            clock[0] += 1
            checkpoint()
            seen.append(item)
    assert seen == [0, 1, 2]


def test_counting_checks_in(clock):
    with time_limit(1), pytest.raises(OutOfTime):
        for clock[0] in counted_off(range(5), 5, "Counting"):
            pass
    assert clock[0] == 2


def test_a_limit_reaches_threads():
    with time_limit(0), pytest.raises(OutOfTime):
        list(map_in_order(endless, range(3), workers=2))


def test_abandoned_tasks_stop_and_so_do_their_own_threads():
    def task(number):
        if number == 0:
            time.sleep(0.05)
            raise KeyboardInterrupt
        list(map_in_order(endless, range(2), workers=2))

    with pytest.raises(KeyboardInterrupt):
        list(map_in_order(task, range(3), workers=2))


def test_inner_work_gets_its_own_bar_and_estimate(clock, monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with (
        showing_progress(),
        time_limit(90, "Outer [b]"),
        progress("One step", 1),
        progress("Inner", 4) as advance,
    ):
        clock[0] = 60
        advance(1)
    shown = capsys.readouterr().err
    assert "Outer [b]" in shown and "at most 30 s left" in shown
    assert "25%, about 3 min left" in shown and "One step" not in shown


def test_an_estimate_follows_the_recent_pace(clock, monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with showing_progress(), progress("Slowing", 100) as advance:
        advance(50)
        for clock[0] in range(1, 11):
            advance(1)
        time.sleep(0.3)  # The bars are painted by a thread.
    assert "60%, about 40 s left" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        ("R0(h) <= R1(h) + (2 + 3*4)*(lambda_star + hdh)", {}),
        ("R0(h) <= R1(h) + lambda_star + c*hdh", {"least": "c"}),
        ("R0(h) <= R1(h) + lambda_star + c*hdh", {"constants": {"c": "1:50:1"}}),
        ("R0(h)*R1(h) <= sqrt(2)*tv + 1", {}),
        ("hdh/tv <= 1", {}),
    ],
)
def test_prove_stops_at_its_first_look_past_the_timeout(monkeypatch, claim, options):
    for looks in (1, 3, 30, 300, 1_000):
        ticks = itertools.count()
        monkeypatch.setattr(_budget, "monotonic", lambda ticks=ticks: next(ticks))
        result = dx.prove(claim, timeout=looks, **options)
        assert next(ticks) <= looks + 20
        if looks < 30:
            assert "time ran out" in str(result)
            assert result.to_json()["verdict"] == "unknown"


def noisy_worlds():
    labelings = (["1/7", "5/7", "3/7"], ["6/7", "4/7", "1/7"], ["2/7", "2/7", "6/7"])
    domains = (dx.Distribution(range(3), weights=[1, 2, 4], labels=each) for each in labelings)
    return [dx.Case(target=each, sources=[each], hypotheses="all") for each in domains]


@pytest.mark.parametrize(
    ("work", "description"),
    [
        (lambda case: dx.rademacher(case, n=60), "Adding up the draws"),
        (lambda case: dx.minimax(noisy_worlds(), n=(0, 3)), "Improving the learner"),
        (lambda case: dx.minimax(noisy_worlds(), n=(0, 3)), "Joining samples"),
        (lambda case: dx.prove("hdh <= tv"), "Proving"),
    ],
)
def test_long_work_shows_a_rising_share_and_the_time_left(
    six_points, monkeypatch, work, description
):
    ticks, shown = itertools.count(), []
    monkeypatch.setattr(_budget, "monotonic", lambda: next(ticks) / 9)
    monkeypatch.setattr(_budget, "QUIET_SECONDS", 0)
    monkeypatch.setattr(
        Progress,
        "update",
        lambda bars, row, completed, words, **_: shown.append(
            (next(task.description for task in bars.tasks if task.id == row), completed, words)
        ),
    )
    with showing_progress():
        work(six_points)
    shares = {share for name, share, words in shown if name == description and "left" in words}
    assert len(shares) > 2 and all(0 < share <= 1 for share in shares)
