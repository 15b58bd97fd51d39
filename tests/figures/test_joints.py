import math
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import figures
from figures._output import picture_of
from figures._viewer.joints import meshes
from figures._viewer.joints.drawing import JointDrawing
from figures._viewer.look import LOOK
from figures._viewer.render import render
from figures._viewer.scene import Options, scene_of
from physics import Box, Compound, Plane, Pose, Quat, Sphere, TriangleMesh, World, scenes
from physics.joints import Ball, Distance, Fixed, Hinge, Slider
from tests.figures.drawn_runs import BOB, JOINTS, TOP, joined

FRONT = figures.Camera(target=(0, 0, 0), distance=7, azimuth=0, elevation=0)
IMAGES = Path(__file__).parents[2] / "docs" / "images"


def drawn(run, frame=0):
    """Which pixels are not sky."""
    scene = scene_of([run], Options(camera=FRONT))
    picture = np.asarray(render(scene.panes[0], frame, scene.viewpoint, 320, 180), dtype=int)
    return np.abs(picture - picture[0, 0]).max(axis=2) > 20


def limits_and_pointers(run, frame=-1):
    lines = JointDrawing(run).lines(frame)
    return lines.get(LOOK.joint_limit_colour), lines.get(LOOK.joint_pointer_colour)


def rope_of(run, frame):
    """The ends of its segments."""
    drawing = JointDrawing(run)
    (group,) = (group for group in drawing.parts if group.mesh is meshes.rod())
    is_rope = group.segments.transforms[:, 0] >= len(run.shapes)
    return drawing.part_transforms.place(group.segments, frame)[0][is_rope]


def test_each_kind_of_joint_looks_different():
    pictures = [drawn(joined(joint).record(0)) for joint in JOINTS.values()]
    for index, picture in enumerate(pictures):
        assert all((picture != other).sum() > 20 for other in pictures[:index])


@pytest.mark.parametrize("name", ["ball", "hinge", "rod", "rope", "spring"])
def test_a_far_anchor_is_linked_to_its_body(name):
    assert drawn(joined(JOINTS[name]).record(0))[42:138].any(axis=1).all()


@pytest.mark.parametrize("name", JOINTS)
def test_the_overlay_is_drawn_on_a_still(name):
    run = joined(JOINTS[name]).record(0)

    def still(overlays):
        _, ax = figures.subplots(size=(2, 1.5))
        return np.asarray(picture_of(figures.still(run, ax=ax, overlays=overlays)))

    assert (still(["joints"]) != still([])).any()


@pytest.mark.parametrize("ending", ["broken", "removed", "disabled"])
def test_a_joint_that_has_ended_is_not_drawn(ending):
    world = joined(JOINTS["rod"], gravity=(0, -1, 0))

    def end(world):
        if world.time < 0.03 or not world.joints:
            return
        if ending == "broken":
            world.joints[0].breaks_at = 1e-3
        elif ending == "removed":
            world.remove(world.joints[0])
        else:
            world.bodies[0].enabled = False

    run = world.record(0.1, each_step=end)
    assert drawn(run, 1)[:100].any()
    assert not drawn(run, 5)[:100].any()
    assert [len(lines) for lines in JointDrawing(run).lines(5).values()] == [0]


def test_a_slack_rope_has_about_its_length_and_a_taut_one_is_straight():
    run = joined(JOINTS["rope"], gravity=(0, -10, 0)).record(1)
    slack, taut = rope_of(run, 0), rope_of(run, -1)
    assert (*slack[0, 0], *slack[-1, 1]) == pytest.approx((*TOP, *BOB))
    assert np.linalg.norm(slack[:, 1] - slack[:, 0], axis=1).sum() == pytest.approx(2.5, rel=0.05)
    assert np.abs(taut[:, :, [0, 2]]).max() < 0.01


def test_a_rope_that_a_program_has_shortened_is_straight():
    def shorten(world):
        world.joints[0].limits = 0, 2

    run = joined(JOINTS["rope"], gravity=(0, -10, 0)).record(0.2, each_step=shorten)
    assert np.abs(rope_of(run, -1)[:, :, [0, 2]]).max() < 0.01


@pytest.mark.parametrize("static_first", [True, False])
@pytest.mark.parametrize("push", [-1, 1])
def test_a_hinge_at_its_limit_points_at_the_edge_of_the_sector(static_first, push):
    world = World(gravity=(30 * push, -1, 0))
    post = world.add(Box(size=(0.2, 0.2, 0.2)), kind="static", position=TOP)
    pair = post, world.add(Sphere(radius=0.4), position=BOB)
    world.join(*(pair if static_first else pair[::-1]), JOINTS["hinge"])
    run = world.record(2)
    limits, ((start, end),) = limits_and_pointers(run)
    towards_bob = (run.positions[-1, 1] - TOP) / 2
    assert (end - start) / math.dist(start, end) == pytest.approx(towards_bob, abs=0.01)
    arc = limits[2:, 0] - TOP
    edge = arc[(arc[:, 0] * push).argmax()]
    assert edge / np.linalg.norm(edge) == pytest.approx(towards_bob, abs=0.02)


def test_a_ball_joints_cone_has_the_angle_of_its_swing():
    limits, _ = limits_and_pointers(joined(Ball(at=TOP, axis=(0, -1, 0), swing=0.6)).record(0))
    rim = limits[:, 1] - TOP
    assert np.arccos(-rim[:, 1] / np.linalg.norm(rim, axis=1)) == pytest.approx(0.6)


def test_the_twist_pointer_turns_and_its_sector_does_not():
    run = joined(Ball(at=TOP, axis=(0, -1, 0), twist=1), spin=(0, 2, 0)).record(0.2)
    (sector, before), (later_sector, after) = (limits_and_pointers(run, i) for i in (0, -1))
    assert later_sector == pytest.approx(sector, abs=1e-6)
    p, q = (pointers[1, 1] - pointers[1, 0] for pointers in (before, after))
    assert math.acos(p @ q / (p @ p)) == pytest.approx(0.4, abs=0.01)


def test_a_sliders_range_and_a_ropes_length_are_marked():
    run = joined(JOINTS["slider"], velocity=(1, 0, 0)).record(0.2)
    limits, pointers = limits_and_pointers(run)
    assert (limits[..., 0].min(), limits[..., 0].max()) == pytest.approx((-0.5, 1))
    assert pointers[..., 0] == pytest.approx(run.joints.positions[-1, 0])
    limits, _ = limits_and_pointers(joined(JOINTS["rope"]).record(0))
    assert limits[..., 1].min() == pytest.approx(TOP[1] - 2.5)


def test_the_fitted_camera_holds_a_far_anchor():
    run = joined(Distance(on_a=(0, 30, 0), on_b=BOB)).record(0.1)
    x, y, depth = scene_of([run], Options()).viewpoint.project(np.array([0, 30, 0]), 320, 180)
    assert 0 < x / depth < 320
    assert 0 < y / depth < 180 / 4


@pytest.mark.parametrize(
    "joint",
    [
        *JOINTS.values(),
        Ball(at=BOB),
        Hinge(at=BOB, axis=(0, 1, 0), limits=(-math.inf, 1)),
        Hinge(at=BOB, axis=(0, 1, 0), limits=(0, 0)),
        Slider(axis=(0, -1, 0)),
        Distance(on_a=BOB, on_b=BOB, limits=(0, math.inf)),
        Distance(on_a=BOB, on_b=BOB, limits=(0, 1)),
        Distance(on_a=TOP, on_b=BOB, limits=(1, 3)),
        Fixed(),
    ],
)
def test_any_joint_to_any_support_has_finite_parts_and_lines(joint):
    world = World()
    for shape in (
        Plane(),
        TriangleMesh([(0, 0, 0), (1, 0, 0), (0, 0, 1)], [(0, 1, 2)]),
        Compound([(Sphere(radius=0.1), Pose((1, 0, 0), Quat(1, 0, 0, 0)))]),
    ):
        support = world.add(shape, kind="static", position=(0, -5, 0))
        world.join(support, world.add(Box(size=(1, 1, 1)), position=BOB), joint)
        world.join(world.add(Sphere(radius=0.1), position=BOB), support, joint)
    drawing = JointDrawing(world.record(0))
    for parts in drawing.instances(0):
        assert np.isfinite([*parts.positions.ravel(), *parts.orientations.ravel()]).all()
        assert (parts.scales > 0).all()
    assert all(np.isfinite(lines).all() for lines in drawing.lines(0).values())


def test_a_coils_triangles_face_outwards():
    mesh = meshes.coil(15)
    p, q, r = (mesh.corners * (1, 15, 1)).swapaxes(0, 1)
    normals = mesh.normals.mean(axis=1) / (1, 15, 1)
    assert (np.sum(np.cross(q - p, r - p) * normals, axis=1) > 0).mean() > 0.98


@pytest.mark.parametrize("scene", [scenes.chain, scenes.bridge, scenes.ragdolls, scenes.car])
def test_each_scene_with_joints_plays(scene):
    assert figures.play(scene().record(0.1), overlays=["joints"])._widget.scene


def test_the_manual_has_a_small_picture_of_each_joint():
    for scene in runpy.run_path(str(IMAGES / "make_joint_pictures.py"))["SCENES"]:
        path = IMAGES / f"joint_{scene.__name__}.png"
        assert len(scene().joints) > 0
        assert path.stat().st_size < 40_000
        with Image.open(path) as picture:
            assert picture.width == 480
