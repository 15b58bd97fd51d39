"""Some stages look at a few bodies, and must end as if they had looked at them all."""

import numpy as np
import pytest

from physics import Box, Material, Plane, Sphere, World, scenes
from physics._engine import focus, impacts, overlaps


def tiled_floor(restitution):
    """Boxes and balls that bounce and skid over seams, into each other."""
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


@pytest.mark.parametrize("restitution", [0.0, 0.7])
@pytest.mark.parametrize("build", [scenes.mixed_rain, scenes.tower, scenes.mesh_bowl, tiled_floor])
def test_a_narrow_focus_changes_no_bit(build, restitution, monkeypatch):
    left_out = []

    def focus_on_everything(state):
        left_out.append(len(state.pairs) - len(focus.focus_on_impacts(state).pairs))
        focus.widen_focus(state)
        return focus.in_focus(state)

    narrow = build(restitution=restitution).record(seconds=2)
    monkeypatch.setattr(impacts, "focus_on_impacts", focus_on_everything)
    wide = build(restitution=restitution).record(seconds=2)
    assert max(left_out) > 10
    assert np.array_equal(narrow.positions, wide.positions)
    assert np.array_equal(narrow.orientations, wide.orientations)


def whirling_rods():
    """Rods that spin into the floor and into resting crates, among crates that they miss."""
    world = World()
    world.add(Plane(), kind="static")
    for x, z in np.ndindex(5, 5):
        world.add(Box(size=(0.8, 0.8, 0.8)), position=(x, 0.4, z))
    for z in range(3):
        spin = (5, 3 * z, 40)
        world.add(Box(size=(1, 0.1, 0.1)), position=(-0.8, 1 + z, z), angular_velocity=spin)
    return world


def test_a_second_look_at_only_the_whirling_bodies_changes_no_bit(monkeypatch):
    left_out = []

    def focus_on_everything(state):
        left_out.append(len(state.pairs) - len(focus.focus_on_stale(state).pairs))
        focus.widen_focus(state)

    narrow = whirling_rods().record(seconds=2)
    monkeypatch.setattr(overlaps, "focus_on_stale", focus_on_everything)
    wide = whirling_rods().record(seconds=2)
    assert max(left_out) > 10
    assert np.array_equal(narrow.positions, wide.positions)
    assert np.array_equal(narrow.orientations, wide.orientations)


def test_a_pair_that_has_parted_is_no_longer_taken_to_be_logged():
    """If it were, a touch that it made in a later step would go unreported."""
    world = whirling_rods()
    world.step()
    pairs = world._state.pairs.array
    touching = pairs["size"] > 0
    assert 0 < touching.sum() < len(pairs)
    pairs["logged"] = True
    focus.focus_on_contacts(world._state)
    assert np.array_equal(pairs["logged"], touching)
