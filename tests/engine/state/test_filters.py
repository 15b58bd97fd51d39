"""Layers decide which bodies meet."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from physics import Box, Plane, Sphere, World, solvers

CUBE = Box(size=(1, 1, 1))
layers = st.sampled_from(["default", "a", "b"])


@pytest.mark.parametrize(
    "solver", [solvers.Accurate(), solvers.Simple()], ids=["accurate", "simple"]
)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(layers, st.frozensets(layers)), min_size=2, max_size=6))
def test_two_bodies_meet_unless_either_ignores_the_other(solver, filters):
    world = World(gravity=(0, 0, 0), solver=solver)
    for index, (layer, ignores) in enumerate(filters):
        shape, kind = (Plane(), "static") if index == 0 else (Sphere(radius=1), "dynamic")
        body = world.add(
            shape, kind=kind, position=(0.01 * index, 0, 0), layer=layer, ignores=ignores
        )
        assert (body.layer, body.ignores) == (layer, ignores)
    world.step()
    assert set(map(tuple, world.contacts.bodies.tolist())) == {
        (i, j)
        for j, (layer_j, ignored_j) in enumerate(filters)
        for i, (layer_i, ignored_i) in enumerate(filters[:j])
        if layer_i not in ignored_j and layer_j not in ignored_i
    }


def test_a_change_of_filter_acts_at_once_even_on_sleepers():
    world = World()
    world.add(Plane(), kind="static", layer="floor")
    shelf = world.add(CUBE, kind="static", position=(0, 0.5, 0), layer="shelf")
    crate = world.add(CUBE, position=(0, 1.5, 0))
    world.record(1)
    assert crate.asleep
    shelf.ignores = ["default"]
    world.record(2)
    assert crate.asleep
    assert crate.position.y == pytest.approx(0.5, abs=1e-3)
    crate.layer = "crates"
    world.record(3)
    assert np.abs(crate.position - shelf.position).max() == pytest.approx(1, abs=1e-2)


def test_the_last_layer_works_and_one_more_is_refused_with_nothing_changed():
    world = World()
    world.add(Plane(), kind="static", ignores=[f"layer {n:02}" for n in range(62)])
    ghost = world.add(CUBE, position=(0, 0.5, 0), layer="layer 61")
    with pytest.raises(ValueError, match="limit of 63 layers"):
        world.add(CUBE, layer="one more")
    assert len(world.bodies) == 2
    world.record(1)
    assert ghost.position.y == pytest.approx(0.5 - 4.905)


def test_layers_have_names():
    with pytest.raises(TypeError, match="layer must be a name"):
        World().add(CUBE, layer=1)
    with pytest.raises(TypeError, match="ignores must be names of layers"):
        World().add(CUBE, ignores=[World().add(CUBE)])
