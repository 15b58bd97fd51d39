"""The uniform grid: sort the boxes into cubic cells, and test only those that share a cell."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from physics._compile import Integers, Table, formula, kernel
from physics._support import checks
from physics.broadphase.pairs import Pairs, add_pair, as_items, collect_pairs
from physics.geometry.bounding.aabb import AABB
from physics.geometry.bounding.bvh import Item
from physics.maths.scalar import clamp
from physics.maths.vector import ZERO, Vec3, greatest_of

# Limited so that a cell's key fits in one integer. The outermost cells extend to infinity.
CELLS_PER_AXIS = 2**20
# A box that covers more cells is kept out of the grid and tested against every other box.
# Otherwise one floor in a fine grid would fill the memory.
MAX_CELLS_PER_BOX = 216


class Grid(NamedTuple):
    """Only the cells in use are ever listed, so empty space costs nothing."""

    centre: Vec3
    cell_size: float


@formula
def cell_of(grid: Grid, point: Vec3) -> tuple[int, int, int]:
    x, y, z = (point - grid.centre) / grid.cell_size
    return cell_coordinate(x), cell_coordinate(y), cell_coordinate(z)


@formula
def cell_coordinate(cells_from_centre: float) -> int:
    return math.floor(clamp(cells_from_centre + CELLS_PER_AXIS / 2, 0.0, CELLS_PER_AXIS - 1.0))


@formula
def cell_key(x: int, y: int, z: int) -> int:
    return (x * CELLS_PER_AXIS + y) * CELLS_PER_AXIS + z


@kernel
def count_cells(items: Table[Item], grid: Grid, covered: Integers) -> None:
    """How many cells each box covers, or 0 if it is too large for the grid."""
    for index in range(len(items)):
        x0, y0, z0 = cell_of(grid, items[index].bounds.lower)
        x1, y1, z1 = cell_of(grid, items[index].bounds.upper)
        count = (x1 - x0 + 1) * (y1 - y0 + 1) * (z1 - z0 + 1)
        covered[index] = count if count <= MAX_CELLS_PER_BOX else 0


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
                    cells[count] = cell_key(x, y, z)
                    count += 1


@formula
def home_cell(grid: Grid, a: AABB, b: AABB) -> int:
    """The one cell that reports a pair: the cell at the lower corner of the boxes' overlap.

    Two boxes may share many cells, and would otherwise be reported in each.
    """
    x, y, z = cell_of(grid, greatest_of(a.lower, b.lower))
    return cell_key(x, y, z)


@kernel
def search_cells(
    items: Table[Item],
    grid: Grid,
    covered: Integers,
    cells: Integers,
    owners: Integers,
    keys: Integers,
) -> int:
    """The box ``owners[k]`` is in ``cells[k]``, and ``cells`` is sorted."""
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
        # If the boxes are points, they give no cell size. Then use about one cell for each.
        typical = 2 * np.median((upper - lower).max(axis=1))
        cell_size = float(typical or np.ptp(lower, axis=0).max() / np.cbrt(len(items)) or 1.0)
    return Grid(Vec3(*np.median(lower, axis=0).tolist()), cell_size)


def uniform_grid(lower: ArrayLike, upper: ArrayLike, *, cell_size: float | None = None) -> Pairs:
    """Fast when the boxes are of similar size. By default a cell is twice the median box's width.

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
    return collect_pairs(search, len(items))
