"""Solving a small dense system of linear equations. A kernel cannot call numpy's solver."""

import math

from physics._compile import Record, Table, formula


class Entry(Record):
    value: float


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
