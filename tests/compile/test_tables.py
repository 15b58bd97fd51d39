"""Tables keep their values, and Python and numpy see the same memory."""

import copy

import numpy as np
import pytest

from physics._compile import Record, Table
from physics._engine.constraints.solver_body import SolverBody
from physics.maths.vector import Vec3


class Marble(Record):
    shiny: bool
    position: Vec3
    number: int


def test_a_row_and_a_column_share_their_memory():
    table = Table(Marble, 2)
    table[1].position = Vec3(1, 2, 3)
    table.array["number"] = [4, 5]
    assert table.array["position"].tolist() == [[0, 0, 0], [1, 2, 3]]
    assert (table[1].shiny, table[1].number) == (False, 5)


@pytest.mark.parametrize("length", [1, 2, 7, 100, 5000])
def test_rows_keep_their_values(length):
    def check(table, numbers):
        assert table.array.flags.c_contiguous
        assert [marble.number for marble in table] == numbers

    table = Table(Marble, length)
    table.array["number"] = numbers = [*range(length)]
    check(table, numbers)
    table.resize(3 * length)
    check(table, numbers := numbers + [0] * (2 * length))
    table.keep(np.arange(3 * length) % 2 == 0)
    check(table, numbers[::2])
    check(copy.deepcopy(table), numbers[::2])


def test_a_solver_body_is_no_larger_than_two_cache_lines():
    assert SolverBody.dtype.itemsize <= 2 * 64
