"""Scenes of loose bodies that collide."""

import math
from collections.abc import Callable

from physics._support import checks
from physics.geometry.shapes.basic import Box, Capsule, Cylinder, Plane, Shape, Sphere
from physics.geometry.shapes.compound import Compound
from physics.geometry.shapes.hull import ConvexHull
from physics.geometry.shapes.mesh import TriangleMesh
from physics.maths.pose import Pose
from physics.maths.quaternion import Quat
from physics.scenes.start import start_scene
from physics.solvers import Solver
from physics.world import World


def mixed_rain(
    *,
    restitution: float = 0.3,
    friction: float = 0.5,
    time_step: float = 1 / 60,
    solver: Solver | None = None,
    seed: int = 0,
) -> World:
    """The collision demo: 48 boxes and balls above two ramps that form a trough."""
    world, material, draw = start_scene(restitution, friction, time_step, solver, seed)
    world.add(Plane(), kind="static", material=material, name="floor")
    ramp, kerb = Box(size=(4.8, 0.2, 7)), Box(size=(8, 0.8, 0.2))
    for side in (-1, 1):
        # Each ramp's foot is buried, so that nothing jams under it or hides there.
        slope = Quat.from_axis_angle((0, 0, 1), 0.6 * side)
        middle = (4.3 * side, 1.25, 0)
        world.add(ramp, kind="static", position=middle, orientation=slope, material=material)
        world.add(kerb, kind="static", position=(0, 0.4, 3.6 * side), material=material)
    for index in range(48):
        column, row, layer = index % 8, index // 8 % 2, index // 16
        ball = (column + row + layer) % 2 == 0
        x = 1.35 * (column - 3.5)
        world.add(
            Sphere(radius=draw(0.3, 0.45)) if ball else Box(size=[draw(0.45, 0.75) for _ in "xyz"]),
            density=500,
            position=(x, 3.3 + 1.35 * layer, 1.5 * (row - 0.5) + draw(-0.1, 0.1)),
            orientation=[draw(-1, 1) for _ in "wxyz"],
            material=material,
        )
    return world


def tower(
    *,
    restitution: float = 0.1,
    friction: float = 0.5,
    time_step: float = 1 / 60,
    solver: Solver | None = None,
    seed: int = 0,
) -> World:
    """Five storeys of wooden pillars and slabs, and an iron ball lobbed at the second."""
    world, material, draw = start_scene(restitution, friction, time_step, solver, seed)
    world.add(Plane(), kind="static", material=material, name="floor")
    pillar, slab = Box(size=(0.3, 0.8, 1.2)), Box(size=(2, 0.2, 1.5))
    for storey in range(5):
        for x in (-0.7, 0.7):
            world.add(pillar, density=500, position=(x, storey + 0.4, 0), material=material)
        world.add(slab, density=500, position=(0, storey + 0.9, 0), material=material)
    world.add(
        Sphere(radius=0.4),
        density=7800,
        position=(-7.5, 0.6, 0),
        velocity=(12, 3.9, draw(-0.3, 0.3)),
        material=material,
        name="cannonball",
    )
    return world


def dominoes(
    *,
    restitution: float = 0.1,
    friction: float = 0.4,
    time_step: float = 1 / 60,
    solver: Solver | None = None,
    seed: int = 0,
) -> World:
    """Fourteen dominoes, 1.8 m tall, in a winding row. The first is already past its balance."""
    world, material, draw = start_scene(restitution, friction, time_step, solver, seed)
    world.add(Plane(), kind="static", material=material, name="floor")
    domino = Box(size=(0.22, 1.8, 0.9))
    for index in range(14):
        x = 0.8 * (index - 7) + draw(-0.03, 0.03)
        facing = Quat.from_axis_angle((0, 1, 0), -math.atan(0.5 * math.cos(x / 2)))
        lean = 0.3 if index == 0 else 0.0
        height = 0.9 * math.cos(lean) + 0.11 * math.sin(lean)
        world.add(
            domino,
            density=500,
            position=(x, height, math.sin(x / 2)),
            orientation=facing * Quat.from_axis_angle((0, 0, 1), -lean),
            material=material,
        )
    return world


def cradle(
    *,
    restitution: float = 1.0,
    friction: float = 0.0,
    time_step: float = 1 / 60,
    solver: Solver | None = None,
    seed: int = 0,
) -> World:
    """Newton's cradle with no strings: a ball slides at a row of four, between two buffers."""
    world, material, draw = start_scene(restitution, friction, time_step, solver, seed)
    world.add(Plane(), kind="static", material=material, name="floor")
    for side in (-1, 1):
        buffer = Box(size=(0.5, 1.4, 2))
        world.add(buffer, kind="static", position=(5.75 * side, 0.7, 0), material=material)
    ball = Sphere(radius=0.6)
    for place in range(4):
        world.add(ball, density=7800, position=(1.2 * (place - 1), 0.6, 0), material=material)
    start = (draw(-4.8, -4.5), 0.6, 0)
    world.add(
        ball, density=7800, position=start, velocity=(6, 0, 0), material=material, name="striker"
    )
    return world


def billiard_break(
    *,
    restitution: float = 0.95,
    friction: float = 0.1,
    time_step: float = 1 / 60,
    solver: Solver | None = None,
    seed: int = 0,
) -> World:
    """A cue ball driven at a rack of fifteen, on a table of 12 m by 6 m with no pockets."""
    world, material, draw = start_scene(restitution, friction, time_step, solver, seed, 0.15)
    world.add(Plane(), kind="static", material=material, name="floor")
    end, rail = Box(size=(0.4, 0.6, 6.8)), Box(size=(12, 0.6, 0.4))
    for side in (-1, 1):
        world.add(end, kind="static", position=(6.2 * side, 0.3, 0), material=material)
        world.add(rail, kind="static", position=(0, 0.3, 3.2 * side), material=material)
    ball, spacing = Sphere(radius=0.3), 0.61
    for row in range(5):
        for place in range(row + 1):
            # No real rack is perfect, and the gaps decide how it breaks.
            x = 1.5 + row * spacing * math.sqrt(3) / 2 + draw(-0.003, 0.003)
            z = (place - row / 2) * spacing + draw(-0.003, 0.003)
            world.add(ball, density=1700, position=(x, 0.3, z), material=material)
    world.add(
        ball,
        density=1700,
        position=(-4.5, 0.3, 0),
        velocity=(20, 0, draw(-0.1, 0.1)),
        material=material,
        name="cue ball",
    )
    return world


def mesh_bowl(
    *,
    restitution: float = 0.2,
    friction: float = 0.5,
    time_step: float = 1 / 60,
    solver: Solver | None = None,
    seed: int = 0,
    count: int = 200,
) -> World:
    """``count`` bodies of six kinds of shape above a bowl of triangles, 10 m wide."""
    world, material, draw = start_scene(restitution, friction, time_step, solver, seed)
    count = checks.count("count", count, least=0)
    depth = min(1 + count / 60, 4)  # The near wall of a deep bowl would hide a small heap.
    world.add(_bowl(radius=5, depth=depth), kind="static", material=material, name="bowl")
    places = [(x, z) for x in range(-3, 4) for z in range(-3, 4) if x * x + z * z <= 10]
    for index in range(count):
        layer, place = divmod(index, len(places))
        x, z = (1.05 * each + draw(-0.05, 0.05) for each in places[place])
        world.add(
            _small_shape(index % 6, draw),
            density=500,
            position=(x, 2.6 + 1.05 * layer, z),
            orientation=[draw(-1, 1) for _ in "wxyz"],
            material=material,
        )
    return world


def _bowl(radius: float, depth: float, rings: int = 8, sectors: int = 24) -> TriangleMesh:
    """The lower half of an ellipsoid, standing on the origin."""
    vertices = [
        (
            radius * math.sin(up) * math.cos(turn),
            depth * (1 - math.cos(up)),
            radius * math.sin(up) * math.sin(turn),
        )
        for up in (math.pi / 2 * ring / rings for ring in range(rings + 1))
        for turn in (math.tau * sector / sectors for sector in range(sectors))
    ]
    faces = []
    for low in range(rings * sectors):
        beside = low - low % sectors + (low + 1) % sectors
        faces += [(low, beside + sectors, low + sectors), (low, beside, beside + sectors)]
    return TriangleMesh(vertices, faces)


def _small_shape(kind: int, draw: Callable[[float, float], float]) -> Shape:
    """One that reaches less than 0.48 m from its origin."""
    match kind:
        case 0:
            return Sphere(radius=draw(0.25, 0.35))
        case 1:
            return Box(size=[draw(0.35, 0.55) for _ in "xyz"])
        case 2:
            return Capsule(radius=draw(0.16, 0.22), height=draw(0.35, 0.5))
        case 3:
            return Cylinder(radius=draw(0.22, 0.32), height=draw(0.3, 0.65))
        case 4:
            corners = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
            return ConvexHull([[each * draw(0.13, 0.27) for each in corner] for corner in corners])
    bar, foot = Box(size=(0.24, 0.65, 0.3)), Box(size=(0.36, 0.24, 0.3))
    return Compound([(bar, Pose(position=(-0.18, 0, 0))), (foot, Pose(position=(0.12, -0.205, 0)))])
