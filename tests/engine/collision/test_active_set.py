"""Some stages look at a few bodies, and must end as if they had looked at them all."""

import numpy as np
import pytest

from physics import Box, Material, Plane, Sphere, World, scenes
from physics._engine.collision.active_set import active_set_of, whole_world
from physics._engine.solver import islands, schedule


def tiled_floor(restitution):
    """Boxes and balls that bounce and slide over the edges of tiles, into each other."""
    world, draw = World(), np.random.default_rng(0).uniform
    material = Material(restitution=restitution)
    for x, z in np.ndindex(8, 8):
        world.add(Box(size=(1, 1, 1)), kind="static", position=(x, -0.5, z), material=material)
    for x, z in np.ndindex(5, 5):
        world.add(
            Box(size=(0.6, 0.6, 0.6)) if (x + z) % 2 else Sphere(radius=0.3),
            position=(x + 1.5, draw(0.3, 0.6), z + 1.5),
            velocity=(draw(-4, 4), 0, draw(-4, 4)),
            material=material,
        )
    return world


def check_against_the_whole_world(build, stage_module, monkeypatch):
    left_out = []

    def everything(state, marks):
        left_out.append(len(state.pairs) - len(active_set_of(state, marks).pairs))
        return whole_world(state)

    narrow = build().record(seconds=2)
    monkeypatch.setattr(stage_module, "active_set_of", everything)
    wide = build().record(seconds=2)
    assert max(left_out) > 10
    assert np.array_equal(narrow.positions, wide.positions)
    assert np.array_equal(narrow.orientations, wide.orientations)


@pytest.mark.parametrize("restitution", [0.0, 0.7])
@pytest.mark.parametrize("build", [scenes.mixed_rain, scenes.tower, scenes.mesh_bowl, tiled_floor])
def test_the_active_set_of_the_impacts_changes_no_bit(build, restitution, monkeypatch):
    check_against_the_whole_world(lambda: build(restitution=restitution), schedule, monkeypatch)


def spinning_rods():
    """Rods that spin into the floor and into resting crates, among crates that they miss."""
    world = World()
    world.add(Plane(), kind="static")
    for x, z in np.ndindex(5, 5):
        world.add(Box(size=(0.8, 0.8, 0.8)), position=(x, 0.4, z))
    for z in range(3):
        spin = (5, 3 * z, 40)
        world.add(Box(size=(1, 0.1, 0.1)), position=(-0.8, 1 + z, z), angular_velocity=spin)
    return world


def test_the_active_set_of_the_substeps_changes_no_bit(monkeypatch):
    check_against_the_whole_world(spinning_rods, schedule, monkeypatch)


def test_a_pair_that_has_parted_is_no_longer_taken_to_be_logged():
    """If it were, a touch that it made in a later step would go unreported."""
    world = spinning_rods()
    world.step()
    pairs = world._state.pairs.array
    touching = pairs["size"] > 0
    assert 0 < touching.sum() < len(pairs)
    pairs["logged"] = True
    islands.find_islands(world._state)
    assert not pairs["logged"].any()
