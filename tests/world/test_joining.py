"""Bad input to joints, materials and mass properties is refused by name, and changes nothing."""

import math
import pickle

import numpy as np
import pytest

from physics import Box, Material, Sphere, World
from physics.joints import Ball, Distance, Fixed, Hinge, Motor, Slider, Spring

AT, UP, BALL = (0, 0, 0), (0, 1, 0), Sphere(radius=1)


@pytest.fixture
def world():
    world = World()
    world.add(BALL, kind="static")
    world.add(BALL, kind="kinematic", position=(3, 0, 0))
    world.join(None, world.add(BALL, position=(6, 0, 0)), Hinge(at=AT, axis=UP))
    world.join(None, world.bodies[2], Distance(on_a=AT, on_b=UP))
    return world


def change(index, name, value):
    return lambda world: setattr(world.joints[index], name, value)


BAD = [
    ("^axis must point", lambda _: Hinge(at=AT, axis=AT)),
    ("^axis must point", lambda _: Slider(axis=AT)),
    ("^axis is needed", lambda _: Ball(at=AT, swing=1)),
    ("^at.y must be a finite", lambda _: Ball(at=(0, math.nan, 0))),
    ("^swing must", lambda _: Ball(at=AT, axis=UP, swing=0)),
    ("^swing must", lambda _: Ball(at=AT, axis=UP, swing=45)),
    ("^twist must", lambda _: Ball(at=AT, axis=UP, twist=(1, -1))),
    ("^twist must", lambda _: Ball(at=AT, axis=UP, twist=30)),
    ("^limits must have the lower one first", lambda _: Slider(axis=UP, limits=(1, 0))),
    ("^limits must be a finite", lambda _: Slider(axis=UP, limits=(0, math.nan))),
    ("^limits must be a finite", lambda _: Slider(axis=UP, limits=(math.inf, math.inf))),
    ("^limits must be 2", lambda _: Slider(axis=UP, limits=1)),
    ("^limits must be lengths", lambda _: Distance(on_a=AT, on_b=UP, limits=(-1, 1))),
    ("^on_a and on_b", lambda _: Distance(on_a=UP, on_b=UP)),
    ("^spring.rest", lambda _: Distance(on_a=AT, on_b=UP, spring=Spring(stiffness=1, rest=-1))),
    ("^spring must", lambda _: Slider(axis=UP, spring=100)),
    ("^stiffness must", lambda _: Spring(stiffness=-1)),
    ("^damping must", lambda _: Spring(stiffness=1, damping=math.nan)),
    ("^max_force must", lambda _: Motor(speed=1, max_force=-1)),
    ("^max_force must", lambda _: Motor(speed=1, max_force=math.inf)),
    ("^speed must", lambda _: Motor(speed=math.nan, max_force=1)),
    ("^a and b are the same", lambda w: w.join(w.bodies[2], w.bodies[2], Fixed())),
    ("^a and b both cannot", lambda w: w.join(w.bodies[0], w.bodies[1], Fixed())),
    ("^a and b both cannot", lambda w: w.join(None, w.bodies[1], Fixed())),
    ("^a .* another world's", lambda w: w.join(w.copy().bodies[0], w.bodies[2], Fixed())),
    ("^b must", lambda w: w.join(w.bodies[2], None, Fixed())),
    ("^joint must", lambda w: w.join(None, w.bodies[2], Fixed)),
    ("^breaks_at must", lambda w: w.join(None, w.bodies[2], Fixed(), breaks_at=0)),
    ("^breaks_at must", lambda w: w.join(None, w.bodies[2], Fixed(), breaks_at=math.nan)),
    ("^collide must", lambda w: w.join(None, w.bodies[2], Fixed(), collide="no")),
    ("^name must", lambda w: w.join(None, w.bodies[2], Fixed(), name=3)),
    ("another world's", lambda w: w.remove(w.copy().joints[0])),
    ("^motor must", change(0, "motor", 3)),
    ("^motor needs a Hinge", change(1, "motor", Motor(speed=1, max_force=1))),
    ("^limits must", change(0, "limits", (2, 1))),
    ("^breaks_at must", change(0, "breaks_at", -1)),
    ("^rolling_resistance must", lambda _: Material(rolling_resistance=-1)),
    ("^spinning_friction must", lambda _: Material(spinning_friction=math.nan)),
    ("^inertia has .* which no body has", lambda w: w.add(BALL, inertia=(1, 1, 3))),
    ("^inertia must have", lambda w: w.add(BALL, inertia=(0, 1, 1))),
    ("^inertia must have", lambda w: w.add(BALL, inertia=[[1, 2, 0], [2, 1, 0], [0, 0, 1]])),
    ("^inertia must be a symmetric", lambda w: w.add(BALL, inertia=np.triu(np.ones((3, 3))))),
    ("^inertia.z must be a finite", lambda w: w.add(BALL, inertia=(1, 1, math.nan))),
    ("^inertia must be 3", lambda w: w.add(BALL, inertia=1)),
    ("^inertia has no effect", lambda w: w.add(BALL, kind="static", inertia=(1, 1, 1))),
    ("^centre_of_mass.x", lambda w: w.add(BALL, centre_of_mass=(math.nan, 0, 0))),
    ("^centre_of_mass has no", lambda w: w.add(BALL, kind="kinematic", centre_of_mass=UP)),
    ("^each_step must", lambda w: w.record(1, each_step=3)),
]


@pytest.mark.parametrize(("message", "call"), BAD)
def test_bad_input_is_named_and_changes_nothing(world, message, call):
    before = pickle.dumps(world)
    with pytest.raises((ValueError, TypeError), match=message):
        call(world)
    assert pickle.dumps(world) == before


def test_a_removed_joint_says_so(world):
    hinge, rod = world.joints
    world.remove(hinge)
    assert (hinge.kind, int(rod)) == ("hinge", 0)
    for use in (lambda: hinge.position, lambda: world.remove(hinge)):
        with pytest.raises(ValueError, match="in no world"):
            use()


def test_the_position_follows_a_programs_edit_at_once():
    world = World()
    door = world.add(Box(size=(1, 2, 0.1)))
    hinge = world.join(None, door, Hinge(at=AT, axis=np.array([0, -2, 0]), limits=(-math.inf, 1)))
    door.orientation, door.angular_velocity = (math.cos(0.2), 0, math.sin(0.2), 0), UP
    assert (hinge.position, hinge.speed) == pytest.approx((-0.4, -1))
