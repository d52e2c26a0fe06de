"""The register machine that runs a compiled claim on a block of instances."""

from typing import Any

from numpy.typing import NDArray

from daexact._jit import kernel

ADD, SUBTRACT, MULTIPLY, LEAST, GREATEST, LESS, DIFFER, SHIFT = range(8)
LOOK_UP, SETTLE, FROM_ROW, FROM_LANES, REPORT, CONSTANT = range(8, 14)

OPEN = 2
"""The operand of SETTLE where enclosures do not decide."""
UNSETTLED = 4
"""Reported for a row in which something was OPEN. It is above every severity."""


@kernel
def sweep_block(
    code: NDArray[Any],
    resume: tuple[int, int],
    table: NDArray[Any],
    rows: NDArray[Any],
    new_masses: NDArray[Any],
    lanes: NDArray[Any],
    registers: NDArray[Any],
    worst: NDArray[Any],
) -> None:
    """Raise worst[r] to the greatest severity of row r with any lane.

    A line of `code` is (operation, target, a, b). The lines before resume[0] do not depend on the
    row, and those before resume[1] only on its masses. The circuit has bounded every value to fit
    the registers' type. A target is never an operand, which lets each loop be vectorised.
    """
    for first in range(0, lanes.shape[1], registers.shape[1]):
        width = min(registers.shape[1], lanes.shape[1] - first)
        first_open = len(code)
        for row in range(len(worst)):
            start = 0 if row == 0 else resume[0] if new_masses[row] else resume[1]
            if first_open >= start:  # Otherwise what was open is not run again, and stays open.
                first_open = len(code)
            for line in range(start, len(code)):
                operation, to, a, b = code[line, 0], code[line, 1], code[line, 2], code[line, 3]
                if operation == ADD:
                    for i in range(width):
                        registers[to, i] = registers[a, i] + registers[b, i]
                elif operation == SUBTRACT:
                    for i in range(width):
                        registers[to, i] = registers[a, i] - registers[b, i]
                elif operation == LEAST:
                    for i in range(width):
                        registers[to, i] = min(registers[a, i], registers[b, i])
                elif operation == GREATEST:
                    for i in range(width):
                        registers[to, i] = max(registers[a, i], registers[b, i])
                elif operation == LESS:
                    for i in range(width):
                        registers[to, i] = registers[a, i] < registers[b, i]
                elif operation == FROM_ROW:
                    value = rows[a, row]
                    for i in range(width):
                        registers[to, i] = value
                elif operation == MULTIPLY:
                    for i in range(width):
                        registers[to, i] = registers[a, i] * registers[b, i]
                elif operation == DIFFER:
                    for i in range(width):
                        registers[to, i] = registers[a, i] != registers[b, i]
                elif operation == SHIFT:
                    for i in range(width):
                        registers[to, i] = registers[a, i] >> b
                elif operation == LOOK_UP:
                    for i in range(width):
                        registers[to, i] = table[registers[a, i] + b]
                elif operation == FROM_LANES:
                    for i in range(width):
                        registers[to, i] = lanes[a, first + i]
                else:
                    top = registers[a, 0]
                    for i in range(width):
                        top = max(top, registers[a, i])
                    if operation == REPORT:
                        worst[row] = max(worst[row], top if first_open == len(code) else UNSETTLED)
                    else:
                        if top == OPEN:
                            first_open = min(first_open, line)
                        for i in range(width):
                            registers[to, i] = registers[a, i]
