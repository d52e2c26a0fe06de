"""The register machine against its definition, on programs written by hand."""

import operator
from itertools import product

import numpy as np
import pytest

from daexact._search import kernel as k

MEANINGS = {
    k.ADD: operator.add,
    k.SUBTRACT: operator.sub,
    k.MULTIPLY: operator.mul,
    k.LEAST: min,
    k.GREATEST: max,
    k.LESS: operator.lt,
    k.DIFFER: operator.ne,
}
ROW, LANE = (k.FROM_ROW, 0, 0, 0), (k.FROM_LANES, 1, 0, 0)


def run(code, rows, lanes, *, resume=(0, 0), new_masses=None, width=2, table=(0,), dtype="i1"):
    """Return each row's worst, and the registers as they are left."""
    rows, lanes = np.array(rows, dtype, ndmin=2), np.array(lanes, dtype, ndmin=2)
    marks = np.array(new_masses or [1] * rows.shape[1], dtype=bool)
    registers, worst = np.zeros((5, width), dtype), np.zeros(rows.shape[1], np.int64)
    table = np.array(table, dtype)
    k.sweep_block(np.array(code), resume, table, rows, marks, lanes, registers, worst)
    return worst.tolist(), registers.tolist()


@pytest.mark.parametrize("operation", MEANINGS)
def test_each_operation(operation):
    values = [-7, 0, 3, 11]
    for a in values:
        _, registers = run([ROW, LANE, (operation, 2, 0, 1)], [a], values, width=4)
        assert registers[2] == [MEANINGS[operation](a, b) for b in values]


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8"])
def test_each_type_at_its_edge(dtype):
    top = int(np.iinfo(dtype).max)
    lanes, bits = [-top, top, -1, 0] * 20, top.bit_length() - 1
    for operation, row in ((k.ADD, 0), (k.SUBTRACT, 0), (k.MULTIPLY, -1), (k.LESS, top)):
        code = [ROW, LANE, (operation, 2, 0, 1), (k.SHIFT, 3, 1, bits)]
        _, registers = run(code, [row], lanes, width=80, dtype=dtype)
        assert registers[2] == [MEANINGS[operation](row, b) for b in lanes]
        assert registers[3] == [b >> bits for b in lanes]


def test_a_table_is_read_past_the_range_of_the_registers():
    table = [place % 101 for place in range(400)]
    _, registers = run([LANE, (k.LOOK_UP, 2, 1, 210)], [0], [-127, 127], table=table)
    assert registers[2] == [table[83], table[337]]


@pytest.mark.parametrize("width", [1, 2, 3, 8])
def test_every_lane_of_every_row_is_reported(width):
    code = [ROW, LANE, (k.ADD, 2, 0, 1), (k.REPORT, 0, 2, 0)]
    for place in range(5):
        lanes = [2 * (lane == place) for lane in range(5)]
        assert run(code, [1, 0], lanes, width=width)[0] == [3, 2]


def test_each_stage_runs_just_when_its_inputs_may_change():
    """Each stage loads a row here, so a register shows the row at which it last ran."""
    code = [(k.FROM_ROW, stage, 0, 0) for stage in range(3)]
    for marks, expected in (([0, 1, 0], [5, 6, 7]), ([0, 0, 0], [5, 5, 7]), ([1, 0, 1], [5, 7, 7])):
        _, registers = run(code, [5, 6, 7], [0], resume=(1, 2), new_masses=marks, width=1)
        assert registers[:3] == [[value] for value in expected]


def test_a_row_is_unsettled_while_any_stage_that_it_uses_is_open():
    code = [
        *[LANE, (k.SETTLE, 2, 1, 0)],
        *[(k.FROM_ROW, 0, 0, 0), (k.SETTLE, 3, 0, 0)],
        *[(k.FROM_ROW, 0, 1, 0), (k.SETTLE, 4, 0, 0), (k.REPORT, 0, 4, 0)],
    ]
    masses, labels = zip(*product((0, k.OPEN, 1), (1, k.OPEN, 0)), strict=True)
    options = {"resume": (2, 4), "new_masses": [1, 0, 0] * 3}
    expected = [
        k.UNSETTLED if k.OPEN in row else row[1] for row in zip(masses, labels, strict=True)
    ]
    assert run(code, [masses, labels], [0, 1], **options)[0] == expected
    assert run(code, [masses, labels], [0, k.OPEN], **options)[0] == [k.UNSETTLED] * 9
