"""An answer may not call what its exercise forbids, by any route. Honest answers still pass."""

import functools
import math
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from physics import Box, Pose, Sphere, broadphase, geometry
from physics.maths import Quat, Vec3, diagonal
from physics.maths.quaternion import nlerp, slerp
from physics.maths.vector import across
from physics.mechanics.friction import clamp_to_disc, coulomb_impulse
from physics.mechanics.impulse import collision_impulse
from physics.mechanics.kinematics import point_velocity
from physics_book import check
from physics_book.exercises import Exercise, Result, find

alias = slerp


def helper(start, end):
    return alias(start, end, 0.5)


def in_a_thread(start, end):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(helper, start, end).result()


def imports_it(start, end):
    from physics.maths import quaternion

    return quaternion.nlerp(start, end, 0.5)


def by_weights(library):
    def halfway(start, end):
        end = end if start.dot(end) >= 0 else -end
        weight = float(library.sin(1.0))
        return (weight * start + weight * end).normalised()

    return halfway


def by_half_the_angle(start, end):
    axis, angle = (end * start.inverse()).to_axis_angle()
    return Quat.from_axis_angle(axis, angle / 2) * start


def box_test(*pair):
    hit = geometry.collide(*pair)
    return hit and (hit.normal, hit.depth)


def friction(velocity, normal, mass, *limits):
    return coulomb_impulse(across(velocity, normal) * -mass, *limits)


def spin_up(orientation, moments, torque):
    rotation = orientation.to_matrix()
    return rotation @ diagonal(*moments).inverse() @ rotation.transposed() @ torque


def ball_gap(box, pose, centre, radius):
    pair = box, pose, Sphere(radius=radius), Pose(position=centre)
    return -hit.depth if (hit := geometry.collide(*pair)) else geometry.distance(*pair).distance


def sweep_pairs(*corners):
    return broadphase.sweep_and_prune(*np.clip(corners, -1e6, 1e6))


def lazy_cells(*inputs):
    yield from find("broad_phase.cells_under").solution(*inputs)


@pytest.mark.parametrize(
    ("name", "answer", "called"),
    [
        ("quaternions.halfway", lambda a, b: slerp(a, b, 0.5), "`slerp`"),
        ("quaternions.halfway", lambda a, b: helper(a, b), "`slerp`"),
        ("quaternions.halfway", functools.partial(nlerp, fraction=0.5), "`nlerp`"),
        ("quaternions.halfway", in_a_thread, "`slerp`"),
        ("quaternions.halfway", imports_it, "`nlerp`"),
        ("quaternions.halfway", by_weights(math), "`sin`"),
        ("quaternions.halfway", by_weights(np), "`sin`"),
        ("quaternions.halfway", by_half_the_angle, "`atan2` (through `Quat.to_axis_angle`)"),
        ("quaternions.rotate", lambda q, v: q.normalised().rotate(v), "`Quat.rotate`"),
        ("forces_and_inertia.spin_up", spin_up, "`Quat.to_matrix`"),
        ("broad_phase.sweep_pairs", sweep_pairs, "`sweep_and_prune`"),
        ("broad_phase.cells_under", lazy_cells, "the worked solution"),
        ("sat.box_test", box_test, "`collide`"),
        ("sat.ball_gap", ball_gap, "`collide`"),
        ("friction.friction_impulse", friction, "`coulomb_impulse`"),
        ("tour.gap", find("tour.gap").solution, "the worked solution"),
    ],
)
def test_the_verdict_names_the_forbidden_call(name, answer, called, page):
    check(name, answer)
    markdown, metadata = page[0]
    assert metadata["exercise"]["status"] == "failed"
    assert markdown.startswith(f"✗ **Not yet.** Your answer calls {called}")
    assert "````text" not in markdown  # Its results are right.


def own_slerp(start, end):
    def slerp(a, b, fraction):
        return a + fraction * (b - a)

    sin = np.sign(start.dot(end)) or 1  # A name alone forbids nothing.
    middle = slerp(start, float(sin) * end, 0.5)
    return middle / math.sqrt(middle.dot(middle))


def own_friction(velocity, normal, mass, pressing, static, dynamic):
    stop = across(velocity, normal) * -mass
    return stop if stop.length() <= static * pressing else stop.normalised() * dynamic * pressing


def another_pass(total, slip, mass, limit):
    wanted = clamp_to_disc(total - slip * mass, limit)
    return wanted, wanted - total


def velocity_of(point, pose, velocity, spin):
    return point_velocity(velocity, spin, pose.orientation.rotate(point))


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("quaternions.halfway", own_slerp),
        ("friction.friction_impulse", own_friction),
        ("friction.another_pass", another_pass),
        ("kinematics.velocity_of", velocity_of),
        ("impulses.normal_impulse", lambda *inputs: max(collision_impulse(*inputs), 0)),
    ],
)
def test_an_honest_answer_passes(name, answer):
    assert find(name).judge(answer) == Result("passed")


def exercise(forbidden):
    return Exercise(
        solution=lambda x: x, cases=lambda _: [(1,)], hints=[], explanation="", forbidden=forbidden
    )


def test_a_module_is_forbidden_whole_and_its_neighbours_are_not():
    only_shapes = exercise(["physics.geometry.shapes"])
    assert only_shapes.judge(lambda x: Box(size=(x, x, x)).volume).status == "failed"
    assert only_shapes.judge(lambda x: Vec3(x, 0, 0).length()).status == "passed"


@pytest.mark.parametrize("forbidden", [["math.sine"], "math.sin", [math.sin]])
def test_a_bad_list_is_refused_at_once(forbidden):
    with pytest.raises((TypeError, ValueError), match="forbidden must"):
        exercise(forbidden)


def test_what_a_module_calls_as_it_is_imported_does_not_count(tmp_path, monkeypatch):
    (tmp_path / "table_of_sines.py").write_text("import math\nONE = math.sin(math.pi / 2)")
    monkeypatch.syspath_prepend(tmp_path)
    assert exercise(["math.sin"]).judge(lambda x: __import__("table_of_sines").ONE) == Result(
        "passed"
    )


def test_a_readers_profiler_is_put_back():
    def profiler(*event):
        pass

    sys.setprofile(profiler)
    try:
        find("quaternions.halfway").judge(helper)
        assert sys.getprofile() is profiler
    finally:
        sys.setprofile(None)
