"""Runs whose bodies come and go, and runs from another engine's poses."""

import csv

import numpy as np
import pytest
from PIL import Image

import figures
from figures._viewer.scene import OVERLAYS, Options, scene_of
from physics import Box, Plane, Recording, Sphere, World
from tests.figures.drawn_runs import changing_run

FRONT = figures.Camera(target=(0, 0, 0), distance=10, azimuth=0, elevation=0)


def halves_in_use(picture):
    """Whether anything is in the left and in the right half, above the clock."""
    pixels = np.asarray(picture.convert("RGB"), dtype=int)[: picture.height * 3 // 4]
    used = np.abs(pixels - pixels[0, 0]).max(axis=2) > 20
    return [half.any() for half in np.array_split(used, 2, axis=1)]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(("time", "halves"), [(0.1, [True, False]), (0.12, [False, True])])
def test_a_picture_has_only_the_active_bodies_and_their_overlays(tmp_path, time, halves):
    options = {"camera": FRONT, "overlays": OVERLAYS, "time": time, "width": 320}
    with Image.open(figures.export(changing_run(), tmp_path / "a.png", **options)) as picture:
        assert halves_in_use(picture) == halves


def test_a_gif_has_only_the_active_bodies(tmp_path):
    path = figures.export(changing_run(), tmp_path / "a.gif", camera=FRONT, width=320)
    with Image.open(path) as gif:
        assert halves_in_use(gif) == [True, False]
        gif.seek(gif.n_frames - 1)
        assert halves_in_use(gif) == [False, True]


def test_the_enabled_column_follows_each_frame(tmp_path):
    rows = rows_of(figures.export(changing_run(), tmp_path / "a.csv"))
    for name, expected in ("early", "11111100000"), ("late", "00000011111"):
        assert "".join(row["enabled"] for row in rows if row["name"] == name) == expected


def test_the_camera_ignores_where_a_disabled_body_waits():
    world = World(gravity=(0, 0, 0))
    ball = world.add(Sphere(radius=1), position=(500, 0, 0))
    ball.enabled = False

    def bring_in(world):
        ball.position, ball.enabled = (0, 0, 0), True

    run = world.record(0.1, each_step=bring_in)
    assert scene_of([run], Options()).viewpoint.distance < 10


@pytest.mark.parametrize("frames", [1, 4])
def test_a_run_from_poses_plays_and_exports_with_no_nan(tmp_path, frames):
    times = 3 + np.arange(frames) / 10
    positions = [[(0, 0, 0), (time, 1, 0)] for time in times]
    shapes = [Plane(), Box(size=(1, 1, 1))]
    run = Recording.from_poses(times, shapes, positions, np.tile((1, 0, 0, 0), (frames, 2, 1)))
    assert b"NaN" not in figures.play(run, overlays=OVERLAYS)._widget.scene
    figures.export(run, tmp_path / "a.html", overlays=OVERLAYS)
    for name in "a.png", "a.gif":
        figures.export(run, tmp_path / name, overlays=OVERLAYS, width=160)
    rows = rows_of(figures.export(run, tmp_path / "a.csv"))
    assert "nan" not in {cell for row in rows for cell in row.values()}
    assert float(rows[-1]["vx"]) == pytest.approx(1 if frames > 1 else 0)
