"""The broad phase that sorts boxes into cubic cells, and tests only those that share one."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from physics._compile import Integers, Table, formula, kernel
from physics._support import checks
from physics.broadphase.pairs import Pairs, add_pair, as_items, collect
from physics.geometry.bounding.aabb import AABB
from physics.geometry.bounding.bvh import Item
from physics.maths.scalar import clamp
from physics.maths.vector import ZERO, Vec3, greatest_of

# Cells along each axis, so that a cell's number fits one integer. The outermost are endless.
SPAN = 2**20
# A box that covers more cells is kept out of the grid and tested against every other box.
# Otherwise one floor in a fine grid would fill the memory.
MAX_CELLS = 216


class Grid(NamedTuple):
    """Only the cells in use are ever listed, so empty space costs nothing."""

    centre: Vec3
    cell_size: float


@formula
def cell_of(grid: Grid, point: Vec3) -> tuple[int, int, int]:
    x, y, z = (point - grid.centre) / grid.cell_size
    return layer_of(x), layer_of(y), layer_of(z)


@formula
def layer_of(cells_from_centre: float) -> int:
    return math.floor(clamp(cells_from_centre + SPAN / 2, 0.0, SPAN - 1.0))


@formula
def cell_number(x: int, y: int, z: int) -> int:
    return (x * SPAN + y) * SPAN + z


@kernel
def count_cells(items: Table[Item], grid: Grid, covered: Integers) -> None:
    """How many cells each box is entered in: none, if it is oversized."""
    for index in range(len(items)):
        x0, y0, z0 = cell_of(grid, items[index].bounds.lower)
        x1, y1, z1 = cell_of(grid, items[index].bounds.upper)
        count = (x1 - x0 + 1) * (y1 - y0 + 1) * (z1 - z0 + 1)
        covered[index] = count if count <= MAX_CELLS else 0


@kernel
def list_cells(items: Table[Item], grid: Grid, covered: Integers, cells: Integers) -> None:
    count = 0
    for index in range(len(items)):
        if covered[index] == 0:
            continue
        x0, y0, z0 = cell_of(grid, items[index].bounds.lower)
        x1, y1, z1 = cell_of(grid, items[index].bounds.upper)
        for x in range(x0, x1 + 1):
            for y in range(y0, y1 + 1):
                for z in range(z0, z1 + 1):
                    cells[count] = cell_number(x, y, z)
                    count += 1


@formula
def home_cell(grid: Grid, a: AABB, b: AABB) -> int:
    """Two boxes may share many cells. They are reported in the one where their overlap begins."""
    x, y, z = cell_of(grid, greatest_of(a.lower, b.lower))
    return cell_number(x, y, z)


@kernel
def search_cells(
    items: Table[Item],
    grid: Grid,
    covered: Integers,
    cells: Integers,
    owners: Integers,
    keys: Integers,
) -> int:
    """The box ``owners[k]`` is in ``cells[k]``, and the cells are in order."""
    count = 0
    for first in range(len(cells)):
        bounds = items[owners[first]].bounds
        for second in range(first + 1, len(cells)):
            if cells[second] != cells[first]:
                break
            other = items[owners[second]].bounds
            if bounds.overlaps(other) and home_cell(grid, bounds, other) == cells[first]:
                count = add_pair(owners[first], owners[second], keys, count)
    for i in range(len(items)):
        if covered[i] == 0:
            for j in range(len(items)):
                if (covered[j] > 0 or j > i) and items[i].bounds.overlaps(items[j].bounds):
                    count = add_pair(i, j, keys, count)
    return count


def _fit_grid(items: Table[Item], cell_size: float | None) -> Grid:
    if len(items) == 0:
        return Grid(ZERO, 1.0)
    lower, upper = items.array["bounds"].transpose(1, 0, 2)
    if cell_size is None:
        # Points have no size to go by, so they get about one cell each.
        typical = 2 * np.median((upper - lower).max(axis=1))
        cell_size = float(typical or np.ptp(lower, axis=0).max() / np.cbrt(len(items)) or 1.0)
    return Grid(Vec3(*np.median(lower, axis=0).tolist()), cell_size)


def uniform_grid(lower: ArrayLike, upper: ArrayLike, *, cell_size: float | None = None) -> Pairs:
    """Quick when the boxes are of one size. By default a cell is twice as wide as the median box.

    For a world, fix the cell size with ``functools.partial(uniform_grid, cell_size=2)``.
    """
    items = as_items(lower, upper)
    grid = _fit_grid(items, None if cell_size is None else checks.positive("cell_size", cell_size))
    covered = np.empty(len(items), np.int64)
    count_cells(items, grid, covered)
    owners = np.repeat(np.arange(len(items), dtype=np.int64), covered)
    cells = np.empty_like(owners)
    list_cells(items, grid, covered, cells)
    order = np.argsort(cells)
    search = partial(search_cells, items, grid, covered, cells[order], owners[order])
    return collect(search, len(items))
