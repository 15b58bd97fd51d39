"""Contacts and triggers begin and end when the laws of motion say, with the right impulse."""

import math
import pickle
from collections import Counter

import numpy as np
import pytest

from physics import Box, Compound, Material, Plane, Pose, Sphere, World, scenes, solvers
from physics.geometry import bounding_box, overlaps
from tests.geometry.specimens import BOUNDED, MESHES, SOLIDS, first_within

G, DT = 9.81, 1 / 60
BALL, CUBE = Sphere(radius=0.5), Box(size=(1, 1, 1))
both_solvers = pytest.mark.parametrize(
    "solver", [solvers.Accurate(), solvers.Simple()], ids=["accurate", "simple"]
)


def with_floor(**options):
    world = World(report_events=True, **options)
    return world, world.add(Plane(), kind="static")


def run(world, seconds):
    world.record(seconds)
    return world.events


def kinds(events):
    return [event.kind for event in events]


@pytest.mark.parametrize("height", np.linspace(1.9, 2.1, 5))
def test_a_bounce_begins_and_ends_within_a_step(height):
    world, floor = with_floor()
    bouncy = Material(restitution=0.5)
    ball = world.add(BALL, mass=3, position=(1, 0.5 + height, 2), material=bouncy)
    begin, end = run(world, 1)
    assert (begin.kind, end.kind) == ("contact_begin", "contact_end")
    assert begin.bodies == end.bodies == (floor, ball)
    assert begin.time == end.time == pytest.approx(math.sqrt(2 * height / G), abs=1e-6)
    assert begin.impulse == pytest.approx((0, 3 * 1.5 * math.sqrt(2 * G * height), 0), rel=1e-5)
    assert begin.point == pytest.approx((1, 0, 2), abs=1e-5)
    assert begin.normal == (0, 1, 0)


@both_solvers
@pytest.mark.parametrize("shape", [BALL, CUBE])
@pytest.mark.parametrize("gap", np.linspace(0.1, 0.15, 7))
def test_a_dead_landing_reports_all_its_momentum_wherever_the_steps_fall(solver, shape, gap):
    world, _ = with_floor(gravity=(0, 0, 0), solver=solver)
    body = world.add(shape, mass=2, position=(0, 0.5 + gap, 0), velocity=(0, -3, 0))
    begin = run(world, 0.1)[0]
    assert begin.impulse.y == pytest.approx(2 * (body.velocity.y + 3), rel=1e-3)
    assert body.velocity.y > -1e-3
    assert gap / 3 - 1e-4 <= begin.time <= gap / 3 + DT + 1e-9


@both_solvers
def test_a_body_that_rests_and_sleeps_begins_once_and_ends_when_lifted(solver):
    world, _ = with_floor(solver=solver)
    ball = world.add(BALL, position=(0, 0.7, 0))
    assert kinds(run(world, 3)) == ["contact_begin"]
    assert ball.asleep or solver == solvers.Simple()
    ball.velocity = (1, 0, 0)
    assert run(world, 1) == ()
    ball.velocity = (0, 4, 0)
    assert kinds(run(world, 0.3)) == ["contact_end"]


@pytest.mark.parametrize("way", ["remove", "disable", "teleport", "ignore"])
def test_a_sleeping_body_that_is_taken_away_ends_its_contact_and_its_visit(way):
    world, floor = with_floor()
    first, second = (world.add(CUBE, position=(x, 0.5, 0)) for x in (0, 2))
    zone = world.add(Box(size=(9, 9, 9)), kind="trigger")
    assert Counter(kinds(run(world, 1))) == {"contact_begin": 2, "trigger_begin": 2}
    assert first.asleep
    {
        "remove": lambda: world.remove(first),
        "disable": lambda: setattr(first, "enabled", False),
        "teleport": lambda: setattr(first, "position", (0, 50, 0)),
        "ignore": lambda: setattr(first, "ignores", "default"),
    }[way]()
    assert [(event.kind, event.bodies) for event in run(world, 0.5)] == [
        ("trigger_end", (zone, first)),
        ("contact_end", (floor, first)),
    ]
    world.remove(zone)
    assert [(event.kind, event.bodies) for event in run(world, 0.5)] == [
        ("trigger_end", (zone, second))
    ]


def test_a_body_removed_while_it_lands_still_begins_before_it_ends():
    world, _ = with_floor(gravity=(0, 0, 0), solver=solvers.Accurate(timed_impacts=False))
    ball = world.add(BALL, position=(0, 0.54, 0), velocity=(0, -3, 0))
    assert run(world, DT) == ()
    assert len(world.contacts) == 1
    world.remove(ball)
    assert kinds(run(world, DT)) == ["contact_begin", "contact_end"]


@both_solvers
@pytest.mark.parametrize("start", np.linspace(-9, -6, 5))
def test_a_bullet_crosses_a_thin_trigger_within_a_step(solver, start):
    world = World(gravity=(0, 0, 0), solver=solver)
    gate = world.add(Box(size=(0.02, 2, 2)), kind="trigger")
    bullet = world.add(Sphere(radius=0.05), position=(start, 0, 0), velocity=(200, 0, 0))
    world.add(Sphere(radius=0.05), position=(start, 1.06, 0), velocity=(200, 0, 0))
    begin, end = run(world, 0.1)
    assert (begin.kind, end.kind) == ("trigger_begin", "trigger_end")
    assert begin.bodies == (gate, bullet)
    assert (begin.time, end.time) == pytest.approx(((-0.06 - start) / 200, (0.06 - start) / 200))
    assert (begin.point.x, end.point.x) == pytest.approx((-0.06, 0.06))
    assert bullet.velocity == (200, 0, 0)


def test_a_ricochet_visits_what_is_on_its_path_and_not_what_is_on_the_shortcut():
    world, _ = with_floor(gravity=(0, 0, 0))
    slick = Material(dynamic_friction=0, restitution=1)
    world.add(Sphere(0.05), position=(-1, 1.05, 0), velocity=(120, -120, 0), material=slick)
    layer = world.add(Box(size=(9, 0.1, 9)), kind="trigger", position=(0, 0.5, 0))
    world.add(Sphere(0.2), kind="trigger", position=(0, 1.05, 0))
    events = run(world, DT)
    visit, bounce = ["trigger_begin", "trigger_end"], ["contact_begin", "contact_end"]
    assert kinds(events) == visit + bounce + visit
    assert [e.time * 120 for e in events] == pytest.approx([0.45, 0.65, 1, 1, 1.35, 1.55], abs=1e-4)
    assert {event.bodies[0] for event in events if event.kind in visit} == {layer}


@pytest.mark.parametrize("name", sorted(SOLIDS.keys() - {"hull", "compound"}))
def test_any_shape_is_a_trigger_and_may_move(name):
    world, pose = World(gravity=(0, 0, 0)), Pose((0.1, 0, 0.2), (5, 1, 0, 2))
    world.add(
        SOLIDS[name],
        kind="trigger",
        position=pose.position,
        orientation=pose.orientation,
        velocity=(0, 70, 0),
    )
    world.add(Sphere(0.2), kind="kinematic", position=(0, 6, 0), velocity=(0, -30, 0))
    expected = first_within(SOLIDS[name], pose, np.array([0, 6, 0]), np.array([0, -1, 0]), 0.2, 9)
    events = run(world, 0.2)
    assert kinds(events) == ["trigger_begin", "trigger_end"][: 1 if name == "plane" else 2]
    assert events[0].time == pytest.approx(expected / 100)


@pytest.mark.parametrize("shape", [SOLIDS["hull"], SOLIDS["compound"], MESHES["torus"]], ids=repr)
def test_those_inside_a_spinning_trigger_are_those_that_overlap_it(shape):
    world, random = World(gravity=(0, 0, 0)), np.random.default_rng(1)
    zone = world.add(shape, kind="trigger", angular_velocity=(3, 5, 1), velocity=(0.3, 0, 0))
    visitors = [
        world.add(each, kind="kinematic", position=at, velocity=-2 * at, angular_velocity=at)
        for each in (SOLIDS["box"], SOLIDS["hull"], SOLIDS["capsule"])
        for at in random.normal(size=(3, 3)) * 2
    ]
    inside, seen = set(), set()
    for _ in range(60):
        for event in run(world, DT):
            assert (event.bodies[1] in inside) == (event.kind == "trigger_end")
            inside ^= {event.bodies[1]}
        assert inside == {v for v in visitors if overlaps(shape, zone.pose, v.shape, v.pose)}
        seen |= inside
    assert len(seen) > 6


def test_a_trigger_heeds_neither_scenery_nor_triggers_nor_what_it_ignores():
    world = World()
    zone = world.add(CUBE, kind="trigger", ignores=["dust"])
    world.add(CUBE, kind="static", layer="walls")
    world.add(CUBE, kind="trigger", layer="other", ignores="default")
    world.add(CUBE, layer="dust", ignores=["walls", "other", "players"])
    player = world.add(CUBE, kind="kinematic", layer="players", ignores="other")
    assert [event.bodies for event in run(world, 0.1)] == [(zone, player)]


@both_solvers
def test_in_a_busy_scene_begins_and_ends_take_turns_and_watching_changes_nothing(solver):
    plain, world = (scenes.mixed_rain(solver=solver) for _ in range(2))
    world.add(Box(size=(9, 0.5, 9)), kind="trigger", position=(0, 1, 0))
    under_way, count = set(), 0
    for _ in range(150):
        plain.step()
        world.step()
        for event in world.events:
            assert (event.bodies in under_way) == event.kind.endswith("end")
            under_way ^= {event.bodies}
            count += 1
    assert count > 200
    assert [body.pose for body in plain.bodies] == [body.pose for body in world.bodies[:-1]]
    pressing = {tuple(world.bodies[i] for i in pair) for pair in world.contacts.bodies}
    assert len(pressing & under_way) > 0.8 * len(pressing)


def test_advance_keeps_the_events_of_all_its_steps_and_no_older_ones():
    world = World(gravity=(0, 0, 0))
    world.add(CUBE, kind="trigger")
    world.add(BALL, position=(-2, 0, 0), velocity=(20, 0, 0))
    world.advance(0.2)
    assert kinds(world.events) == ["trigger_begin", "trigger_end"]
    world.advance(0.001)
    assert world.events == ()


@pytest.mark.parametrize("duplicate", [World.copy, lambda w: pickle.loads(pickle.dumps(w))])
def test_a_copy_goes_on_with_the_same_events_about_its_own_bodies(duplicate):
    world = scenes.mixed_rain()
    world.add(Box(size=(9, 0.5, 9)), kind="trigger", position=(0, 1, 0))
    world.record(1)
    copy = duplicate(world)
    ours, theirs = (
        [(e.kind, e.time, e.impulse, *map(each.bodies.index, e.bodies)) for e in run(each, 0.5)]
        for each in (world, copy)
    )
    assert ours
    assert ours == theirs


def test_a_contact_ends_at_its_own_blow_and_not_at_a_later_one_nearby():
    world = World(gravity=(0, 0, 0), report_events=True)
    _, far = (
        world.add(Box(size=(0.2, 2, 2)), kind="static", position=(x, 0, 0)) for x in (0.3, -0.3)
    )
    world.add(Sphere(radius=0.1), velocity=(36, 0, 0), material=Material(restitution=1))
    world.step()
    assert [event.time for event in world.events if far in event.bodies] == pytest.approx(
        [0.3 / 36, 0.3 / 36]
    )


def test_events_must_be_asked_for():
    with pytest.raises(ValueError, match="set report_events=True"):
        _ = World().events
    with pytest.raises(ValueError, match="mass has no effect on a trigger"):
        World().add(CUBE, kind="trigger", mass=1)


@pytest.mark.parametrize("name", BOUNDED)
def test_any_shape_lands_on_a_mesh_with_one_begin_and_all_its_momentum(name):
    world, shape = World(gravity=(0, 0, 0), report_events=True), BOUNDED[name]
    floor = world.add(MESHES["floor"], kind="static")
    height = 0.13 - bounding_box(shape, Pose()).lower.y
    body = world.add(shape, mass=2, position=(0.1, height, 0.2), velocity=(0, -3, 0))
    begin = run(world, 3 * DT)[0]
    assert (begin.kind, begin.bodies) == ("contact_begin", (floor, body))
    assert kinds(world.events).count("contact_begin") == 1
    assert begin.impulse == pytest.approx(2 * (body.velocity - (0, -3, 0)), abs=0.02)
    assert (begin.point.y, *begin.normal) == pytest.approx((0, 0, 1, 0), abs=0.03)


def test_a_ball_that_rolls_over_many_triangles_is_one_contact():
    world = World(report_events=True)
    world.add(MESHES["floor"], kind="static")
    world.add(BALL, position=(-1.7, 0.5, -0.6), velocity=(3, 0, 1))
    assert kinds(run(world, 1)) == ["contact_begin"]
    assert kinds(run(world, 2)) == ["contact_end"]


def test_a_dynamic_body_visits_with_its_shape_and_not_with_its_origin():
    world = World(gravity=(0, 0, 0))
    far = Compound([(BALL, Pose(position=(0, 30, 0)))])
    gate = world.add(Box(size=(0.02, 2, 2)), kind="trigger", position=(5, 30, 0))
    world.add(CUBE, kind="trigger", position=(5, 0, 0))
    body = world.add(far, velocity=(100, 0, 0), angular_velocity=(0, 0, 20))
    events = run(world, 0.1)
    assert [event.bodies for event in events] == [(gate, body)] * 2
    assert [event.time for event in events] == pytest.approx([0.0449, 0.0551])
