"""Where a table's rows lie in memory."""

import copy

import numpy as np
import pytest

from physics._compile import Record, Table
from physics._compile.tables import CACHE_LINE
from physics._engine.records import Body
from physics.maths.vector import Vec3


class Marble(Record, whole_lines=True):
    shiny: bool
    position: Vec3
    number: int


def test_a_span_runs_from_the_start_of_one_field_to_the_end_of_another():
    assert Marble.span("shiny", "position") == (0, 32)
    assert Marble.span("number", "number") == (32, 40)


@pytest.mark.parametrize("length", [1, 2, 7, 100, 5000])
def test_rows_of_whole_lines_stay_on_them_and_keep_their_values(length):
    def check(table, numbers):
        assert table.array.ctypes.data % CACHE_LINE == 0
        assert table.array.strides == (CACHE_LINE,)
        assert [marble.number for marble in table] == numbers

    table = Table(Marble, length)
    table.array["number"] = numbers = [*range(length)]
    check(table, numbers)
    table.resize(3 * length)
    check(table, numbers := numbers + [0] * (2 * length))
    table.keep(np.arange(3 * length) % 2 == 0)
    check(table, numbers[::2])
    check(copy.deepcopy(table), numbers[::2])


def test_a_sweep_reads_two_lines_of_a_body():
    assert Body.dtype.itemsize % CACHE_LINE == 0
    assert Body.span("inverse_inertia", "angular_velocity") == (0, 2 * CACHE_LINE)
