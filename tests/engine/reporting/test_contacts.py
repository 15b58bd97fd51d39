"""The impulses in a recording account for all that happens to the bodies' momentum."""

import numpy as np
import pytest

from physics import Box, Material, Plane, World, scenes, solvers


def rod_that_whirls(solver):
    """It turns so far in a step that its contacts are found again after it has moved."""
    world = World(solver=solver)
    world.add(Plane(), kind="static")
    world.add(
        Box(size=(1, 0.05, 0.05)),
        position=(0, 0.1, 0),
        angular_velocity=(60, 5, 2),
        material=Material(dynamic_friction=0.1),
    )
    return world


@pytest.mark.parametrize(
    "solver", [solvers.Accurate(), solvers.Simple()], ids=["Accurate", "Simple"]
)
@pytest.mark.parametrize("scene", [rod_that_whirls, scenes.mixed_rain])
def test_each_body_gains_what_gravity_and_its_contacts_give_it(scene, solver):
    world = scene(solver=solver)
    world.sleeping = False
    movers = [index for index, body in enumerate(world.bodies) if body.kind == "dynamic"]
    masses = np.array([[world.bodies[index].mass] for index in movers])
    run = world.record(seconds=2)
    for change, contacts in zip(np.diff(run.velocities, axis=0), run.contacts[1:], strict=True):
        given = np.zeros_like(change)
        np.add.at(given, contacts.bodies[:, 1], contacts.impulses)
        np.add.at(given, contacts.bodies[:, 0], -contacts.impulses)
        expected = given[movers] / masses + np.array(world.gravity) * world.time_step
        np.testing.assert_allclose(change[movers], expected, atol=1e-9)
