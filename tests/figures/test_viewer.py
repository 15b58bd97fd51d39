import dataclasses
import json
import math
import re
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import figures
from figures import Camera
from figures._output import picture_of
from figures._viewer.camera import Viewpoint, box_corners, focal_length
from figures._viewer.look import LOOK
from figures._viewer.meshes import mesh_of
from figures._viewer.packing import packed
from figures._viewer.raster import rasterise
from figures._viewer.render import render
from figures._viewer.scene import Options, scene_of
from figures._viewer.scripts import bundle
from physics import (
    Box,
    Capsule,
    Compound,
    ConvexHull,
    Cylinder,
    Plane,
    Pose,
    Quat,
    Sphere,
    TriangleMesh,
    World,
)

FRONT = Camera(target=(0, 0, 0), distance=10, azimuth=0, elevation=0)
WIDTH, HEIGHT = 320, 180


def recorded(*bodies, seconds=1 / 60):
    world = World(gravity=(0, 0, 0))
    for shape, options in bodies:
        world.add(shape, **options)
    return world.record(seconds=seconds)


def fixed(shape, **options):
    return shape, {"kind": "static", **options}


def pixels(run, camera=FRONT, colours=None):
    scene = scene_of([run], Options(camera=camera, colours=colours))
    return np.asarray(render(scene.panes[0], 0, scene.viewpoint, WIDTH, HEIGHT), dtype=int)


def redness(picture):
    return picture[..., 0] - picture[..., 2]


@pytest.mark.parametrize(
    ("shape", "volume", "tolerance"),
    [
        (Box(size=(1, 2, 3)), 6, 1e-12),
        (Sphere(radius=2), 32 / 3 * math.pi, 0.02),
        (Cylinder(radius=2, height=3), 12 * math.pi, 0.01),
        (Capsule(radius=2, height=3), (12 + 32 / 3) * math.pi, 0.02),
        (ConvexHull([(-1, -1, -1), (5, -1, -1), (-1, 5, -1), (-1, -1, 5)]), 36, 1e-12),
        (Compound([(Box(size=(1, 2, 3)), Pose((0.2, 0, 0), (1, 2, 3, 4)))]), 6, 1e-12),
    ],
)
def test_a_mesh_encloses_the_shapes_volume_and_faces_outwards(shape, volume, tolerance):
    mesh, scale = mesh_of(shape)
    corners = mesh.corners * scale
    assert (np.linalg.det(corners) > 0).all()
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(volume, rel=tolerance)
    assert (np.sum(mesh.normals * corners, axis=2) > 0).all()


def test_a_triangle_mesh_shows_from_both_sides():
    corners = [(-2, -2, 0), (2, -2, 0), (0, 2, 0)]
    for face in [(0, 1, 2), (2, 1, 0)]:
        picture = pixels(recorded(fixed(TriangleMesh(corners, [face]))), colours={0: "red"})
        assert redness(picture)[HEIGHT // 2, WIDTH // 2] > 80


def test_a_trigger_shows_its_outline_and_what_is_inside():
    run = recorded((Box(size=(3, 3, 3)), {"kind": "trigger"}), (Sphere(radius=0.5), {}))
    red = redness(pixels(run, colours={0: "blue", 1: "red"}))
    assert red[HEIGHT // 2 - 3, WIDTH // 2 - 3] > 40
    assert red.min() < -60


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 2**32))
def test_the_depth_buffer_agrees_with_casting_a_ray_through_each_pixel(seed):
    # The triangles cross each other, and some reach behind the camera.
    triangles = np.random.default_rng(seed).normal(size=(12, 3, 3)) * 3
    view, size = Viewpoint(np.zeros(3), 4.0, 0.3, 0.2), 24
    coverage = rasterise(view.project(triangles, size, size), np.ones((12, 3)), size, size)

    y, x = (np.indices((size, size)).reshape(2, -1) + 0.5 - size / 2) / focal_length(size)
    rays = np.stack([x, -y, -np.ones_like(x)], axis=1) @ view.axes
    depths = np.full((len(triangles), len(rays)), np.inf)
    for row, (a, b, c) in zip(depths, triangles, strict=True):
        systems = np.stack(np.broadcast_arrays(b - a, c - a, -rays), axis=2)
        u, v, depth = np.linalg.solve(systems, view.eye - a).T
        hit = (u > 0) & (v > 0) & (u + v < 1) & (depth > 0) & (rays @ np.cross(b - a, c - a) < 0)
        row[hit] = depth[hit]
    seen = np.isfinite(depths.min(axis=0))
    assert (coverage.triangles == np.where(seen, depths.argmin(axis=0), -1)).all()
    assert 1 / coverage.nearness[seen] == pytest.approx(depths.min(axis=0)[seen])


@pytest.mark.parametrize(("z", "visible"), [(-1.5, True), (-3.5, False)])
def test_a_ball_shows_in_front_of_a_long_ramp_and_not_behind_it(z, visible):
    # The ramp's centre is nearer than the ball in both cases, which misleads a sort by depth.
    turned = Quat.from_axis_angle((0, 1, 0), math.pi / 4)
    run = recorded(
        fixed(Box(size=(12, 2, 0.1)), orientation=turned),
        fixed(Sphere(radius=0.3), position=(2.5, 0, z)),
    )
    assert (redness(pixels(run, colours={1: "red"})) > 60).any() == visible


def test_a_ball_has_the_size_that_perspective_gives_it():
    picture = pixels(recorded(fixed(Sphere(radius=2))), colours={0: "red"})
    radius = focal_length(HEIGHT) * math.tan(math.asin(2 / 10))
    assert (redness(picture) > 40).sum() == pytest.approx(math.pi * radius**2, rel=0.02)


def test_a_shadow_falls_along_the_suns_ray():
    above = Camera(target=(0, 0, 0), distance=14, azimuth=0, elevation=math.pi / 2)
    centre = 3 * np.array(LOOK.towards_sun)  # so the shadow's centre is the origin
    floor, ball = fixed(Plane()), fixed(Sphere(radius=0.4), position=centre)
    with_ball = pixels(recorded(floor, ball), above, {1: "red"})
    darker = (pixels(recorded(floor), above) - with_ball).min(axis=2) > 25
    rows, columns = np.nonzero(darker & (redness(with_ball) < 0))
    assert (columns.mean() + 0.5, rows.mean() + 0.5) == pytest.approx((160, 90), abs=1)


def test_a_wall_between_camera_and_scene_hides_nothing():
    facing_away = Quat.from_axis_angle((1, 0, 0), -math.pi / 2)
    ball, wall = (
        fixed(Sphere(radius=1)),
        fixed(Plane(), position=(0, 0, 3), orientation=facing_away),
    )
    assert (pixels(recorded(ball, wall)) == pixels(recorded(ball))).all()


def test_a_buried_body_shows_faintly():
    camera = Camera(target=(0, 0, 0), distance=10)
    ball = fixed(Sphere(radius=0.5), position=(0, -1, 0))
    buried = redness(pixels(recorded(ball, fixed(Plane())), camera, {0: "red"})).max()
    assert 20 < buried < redness(pixels(recorded(ball), camera, {0: "red"})).max() / 3


@pytest.mark.parametrize("axis", [(1, 0, 0), (0, 1, 0), (0, 0, 1)])
def test_a_balls_markings_show_a_turn_about_any_axis(axis):
    upright = pixels(recorded(fixed(Sphere(radius=2))), colours={0: "red"})
    ball = fixed(Sphere(radius=2), orientation=Quat.from_axis_angle(axis, 0.5))
    assert (np.abs(pixels(recorded(ball), colours={0: "red"}) - upright) > 50).mean() > 0.02


def test_disabled_bodies_and_empty_worlds_leave_only_sky():
    run = dataclasses.replace(recorded(fixed(Sphere(radius=1))), active=np.zeros((2, 1), bool))
    for nothing in run, recorded():
        assert np.ptp(pixels(nothing, None), axis=(0, 1)).max() == 0
        figures.still(nothing, overlays=["contacts", "normals", "velocities", "bounds"])
        figures.play(nothing)


@pytest.mark.parametrize("size", [1e-3, 1, 1e3])
def test_the_fitted_camera_holds_the_whole_path_snugly(size):
    run = recorded((Sphere(radius=size), {"velocity": (20 * size, 9 * size, 0)}), seconds=1)
    view = scene_of([run], Options()).viewpoint
    seen = view.project(box_corners(run.bounds).reshape(-1, 3), WIDTH, HEIGHT)
    from_centre = np.abs(seen[:, :2] / seen[:, 2:] / (WIDTH, HEIGHT) - 0.5)
    assert 0.4 < from_centre.max() < 0.5


def test_one_stray_does_not_pull_the_camera_off_a_crowd():
    crowd = [(Sphere(radius=0.4), {"position": (i % 5, i // 5, 0)}) for i in range(25)]
    stray = Sphere(radius=0.4), {"position": (6, 0, 0), "velocity": (500, 0, 0)}
    assert scene_of([recorded(*crowd, stray, seconds=1)], Options()).viewpoint.distance < 20


@pytest.mark.parametrize("overlay", ["contacts", "normals", "velocities", "bounds"])
def test_each_overlay_is_drawn_on_a_still(overlay):
    world = World()
    world.add(Plane(), kind="static")
    world.add(Box(size=(1, 1, 1)), position=(0, 0.499, 0), velocity=(4, 0, 0))
    run = world.record(seconds=0.1)

    def drawn(overlays):
        figure, ax = figures.subplots(size=(3, 2))
        assert figures.still(run, ax=ax, overlays=overlays) is figure
        return np.asarray(picture_of(figure))

    assert (drawn([overlay]) != drawn([])).any()


def test_the_packed_scene_holds_the_run_in_aligned_arrays():
    run = recorded(fixed(Plane()), (Sphere(radius=1), {"position": (1, 2, 3)}), seconds=0.1)
    block = packed(scene_of([run], Options(labels=["é"])))
    (length,) = struct.unpack_from("<I", block)
    (pane,) = json.loads(block[4 : 4 + length])["panes"]
    assert pane["label"] == "é"
    for name in "times", "positions", "orientations", "velocities", "bounds":
        start = 4 + length + pane[name]["offset"]
        assert start % 8 == 0
        array = np.frombuffer(block, pane[name]["array"], pane[name]["length"], start)
        assert array == pytest.approx(getattr(run, name).ravel())


@pytest.mark.parametrize(
    ("shape", "shares_corners"),
    [(Sphere(radius=1), True), (Capsule(radius=1, height=2), True), (Box(size=(1, 2, 3)), False)],
)
def test_a_packed_mesh_has_the_same_triangles_in_the_same_order(shape, shares_corners):
    block = packed(scene_of([recorded((shape, {}))], Options()))
    (length,) = struct.unpack_from("<I", block)
    (group,) = json.loads(block[4 : 4 + length])["panes"][0]["groups"]
    vertices, indices = (
        np.frombuffer(block, each["array"], each["length"], 4 + length + each["offset"])
        for each in (group["mesh"]["vertices"], group["mesh"]["indices"])
    )
    (mesh, _), corners = mesh_of(shape), vertices.reshape(-1, 10)[indices]
    assert corners[:, :3] == pytest.approx(mesh.corners.reshape(-1, 3), abs=1e-6)
    assert corners[:, 3:6] == pytest.approx(mesh.normals.reshape(-1, 3), abs=1e-6)
    assert corners[:, 6] == pytest.approx(np.repeat(mesh.markings, 3))
    assert (len(vertices) < corners.size / 2) == shares_corners


@pytest.mark.parametrize("entry", ["widget.js", "../../_live/js/widget.js"])
def test_the_bundle_needs_no_other_file_and_declares_each_name_once(entry):
    script = bundle(entry)
    assert not re.search(r"^import |https?:", script, re.MULTILINE)
    names = re.findall(r"^(?:export )?(?:const|class|function) (\w+)", script, re.MULTILINE)
    assert "View" in names
    assert len(names) == len(set(names))


@pytest.mark.parametrize("entry", ["widget.js", "standalone.js"])
def test_no_shader_has_a_flat_varying_which_safari_handles_badly(entry):
    code = re.sub(r"//[^\n]*|/\*.*?\*/", "", bundle(entry), flags=re.DOTALL)
    assert "gl_Position" in code
    assert not re.search(r"(?<!\.)\bflat\s", code)


def test_an_experiment_sends_each_new_pair_of_runs_to_the_player_and_the_plot():
    plotted = []

    def simulate(speed):
        return [recorded((Sphere(radius=1), {"velocity": (v, 0, 0)})) for v in (speed, -speed)]

    panel = figures.experiment(
        simulate,
        figures.Slider("speed", 1, 5),
        plot=lambda ax, a, b: plotted.append((a.velocities[0, 0, 0], b.velocities[0, 0, 0])),
        alt="Two balls.",
    )
    first = panel._views[0].scene
    panel._inputs["speed"].value = 3
    assert plotted == [(1, -1), (3, -3)]
    assert panel._views[0].scene != first


@pytest.mark.parametrize("overlays", [[], ["bounds"]])
def test_an_experiment_sends_the_overlays_only_once_one_is_on(overlays):
    def simulate(speed):
        return recorded((Sphere(radius=1), {"velocity": (speed, 0, 0)}))

    def has_overlays(block):
        (length,) = struct.unpack_from("<I", block)
        return "contactPoints" in json.loads(block[4 : 4 + length])["panes"][0]

    slider = figures.Slider("speed", 1, 5)
    panel = figures.experiment(simulate, slider, overlays=overlays, alt="A ball.")
    player = panel._views[0]
    assert has_overlays(player.scene) == bool(overlays)
    assert has_overlays(player.whole_scene())
    player.with_overlays = True
    assert (has_overlays(player.scene), player.runs) == (True, 1)
    panel._inputs["speed"].value = 3
    assert (has_overlays(player.scene), player.runs) == (True, 2)


def test_a_real_blow_up_is_a_message_and_the_experiment_lives_on():
    def simulate(speed):
        return recorded((Sphere(radius=1), {"velocity": (speed, 0, 0)}), seconds=3)

    speeds = figures.Choice("speed", {"slow": 1, "absurd": 1e308})
    panel = figures.experiment(simulate, speeds, alt="A ball.")
    panel._inputs["speed"].value = "absurd"
    assert "step" in panel._message.value
    panel._inputs["speed"].value = "slow"
    assert panel._message.layout.display == "none"


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda run: figures.play(World()), "world.record"),
        (lambda run: figures.play(run, overlays=["contact"]), "overlays"),
        (lambda run: figures.play(run, overlays="contacts"), "overlays"),
        (lambda run: figures.play(run, run, labels=["one"]), "labels"),
        (lambda run: figures.play(run, run, labels="ab"), "labels"),
        (lambda run: figures.play(run, colours={"nobody": "red"}), "colours"),
        (lambda run: figures.play(run, colours={0: "reddish"}), "colours"),
        (lambda run: figures.play(run, time=math.nan), "time"),
        (lambda run: figures.play(run, camera=(1, 2, 3)), "camera"),
        (lambda run: figures.still(run, run, ax=figures.subplots()[1]), "ax"),
        (lambda run: Camera(target=(1, 2)), "target"),
        (lambda run: Camera(distance=0), "distance"),
        (lambda run: Camera(azimuth=math.inf), "azimuth"),
        (lambda run: Camera(elevation=30), "radians"),
    ],
)
def test_bad_input_names_the_argument(call, named):
    with pytest.raises((ValueError, TypeError), match=named):
        call(recorded(fixed(Sphere(radius=1))))
