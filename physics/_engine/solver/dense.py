"""Solving a small dense system of linear equations. A kernel cannot call numpy's solver."""

import math

from physics._compile import Table, formula
from physics._engine.state.records import Entry
from physics.maths.matrix import Mat3
from physics.maths.vector import Vec3


@formula
def solve_symmetric(matrix: Table[Entry], vector: Table[Entry], size: int) -> None:
    """Replace ``vector`` by matrix⁻¹ · vector. The matrix must be positive definite.

    It is stored by rows. Only its lower triangle is read, and that is replaced by the Cholesky
    factor L, for which L Lᵀ is the matrix.
    """
    for row in range(size):
        for column in range(row + 1):
            entry = matrix[row * size + column]
            rest = entry.value
            for k in range(column):
                rest -= matrix[row * size + k].value * matrix[column * size + k].value
            if column < row:
                entry.value = rest / matrix[column * size + column].value
            else:  # Rounding must not make a pivot negative.
                entry.value = math.sqrt(max(rest, 1e-15 * entry.value))
    for row in range(size):  # Forward substitution, with L
        for k in range(row):
            vector[row].value -= matrix[row * size + k].value * vector[k].value
        vector[row].value /= matrix[row * size + row].value
    for row in range(size - 1, -1, -1):  # Back substitution, with Lᵀ
        vector[row].value /= matrix[row * size + row].value
        for k in range(row):
            vector[k].value -= matrix[row * size + k].value * vector[row].value


@formula
def clear(entries: Table[Entry], count: int) -> None:
    for index in range(count):
        entries[index].value = 0.0


@formula
def read_vector(entries: Table[Entry], start: int) -> Vec3:
    return Vec3(entries[start].value, entries[start + 1].value, entries[start + 2].value)


@formula
def add_vector(entries: Table[Entry], start: int, vector: Vec3) -> None:
    entries[start].value += vector.x
    entries[start + 1].value += vector.y
    entries[start + 2].value += vector.z


@formula
def add_block(matrix: Table[Entry], size: int, row: int, column: int, block: Mat3) -> None:
    """``row`` and ``column`` count blocks of 3 × 3 entries."""
    for index in range(3):
        add_vector(matrix, (3 * row + index) * size + 3 * column, block[index])
