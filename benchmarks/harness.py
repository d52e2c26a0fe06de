"""Timing daexact beside a peer. Each benchmark module has `rows()`, which yields `Row`s."""

import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("daexact"))


@dataclass(frozen=True)
class Row:
    """One line of the table. A target is a ratio to the peer, or a time, or absent."""

    work: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target_ratio: float | None = None
    target_seconds: float | None = None
    note: str = ""

    @property
    def ratio(self):
        return None if self.peer_seconds is None else self.peer_seconds / self.seconds

    @property
    def is_met(self):
        if self.target_ratio is not None:
            return self.ratio >= self.target_ratio
        return self.target_seconds is None or self.seconds <= self.target_seconds


def timed(function, *, budget=1.0, most=15):
    """Return the least time of several calls, and the result. A slow call runs just once."""
    times = []
    # The first two calls may compile, so a third is made unless each is very slow.
    while not times or (len(times) <= most and sum(times) < budget * (4 if len(times) < 3 else 1)):
        started = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - started)
    return min(times), result


def versus(work, ours, peer, theirs, *, agree, target=None):
    """Time both sides, and refuse to report a time unless `agree(our result, theirs)`."""
    seconds, our_result = timed(ours)
    peer_seconds, their_result = timed(theirs)
    if not agree(our_result, their_result):
        raise AssertionError(f"{work}: daexact gives {our_result}, but {peer} gives {their_result}")
    return Row(work, seconds, peer, peer_seconds, target_ratio=target)


def run_command(*arguments):
    """Run daexact as a whole process, and return what it prints."""
    return subprocess.run(
        [COMMAND, *map(str, arguments)], capture_output=True, text=True, check=True
    ).stdout


def print_table(rows):
    """Print rows as Markdown, each as soon as it is measured."""
    print("| work | daexact | peer | peer's time | ratio | target |\n|---|--:|---|--:|--:|---|")
    for row in rows:
        target = f"{row.target_ratio:g}×" if row.target_ratio else _duration(row.target_seconds)
        cells = (
            row.work + (f" ({row.note})" if row.note else ""),
            _duration(row.seconds),
            row.peer,
            _duration(row.peer_seconds),
            "" if row.ratio is None else f"{row.ratio:,.{_places(row)}f}×",
            target + ("" if row.is_met else ", **missed**"),
        )
        print(f"| {' | '.join(cells)} |", flush=True)


def _places(row):
    """A tiny ratio must not read as 0, nor a near miss as its target."""
    return 2 if row.ratio < 0.05 or not row.is_met else 0 if row.ratio >= 100 else 1


def _duration(seconds):
    if seconds is None:
        return ""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"
