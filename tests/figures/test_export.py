"""Exported files are read back by other code than wrote them."""

import csv
import os
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import figures
from physics import Plane, Sphere, World, scenes

NAMES = [
    *["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", " =1+1", "\r=1+1", "'quoted", "007", "true"],
    *['a, "b"', "two\nlines", "a;b", "Élodie’s 球", "</script><b>x</b>", "<!--<script>", "&amp;"],
]


def named_balls():
    world = World()
    for index, name in enumerate(NAMES):
        world.add(Sphere(radius=0.4), position=(index, 0, 0), name=name)
    return world.record(0)


def throw(seconds=0.5, time_step=1 / 60):
    world = World(time_step=time_step)
    world.add(Plane(), kind="static")
    world.add(Sphere(radius=0.5), position=(0, 2, 0), velocity=(4, 0, 0))
    return world.record(seconds)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_csv_format_never_changes(tmp_path):
    world = World(gravity=(0, 0, 0), time_step=0.5)
    world.add(Sphere(radius=1), position=(1, 2, 3), velocity=(4, -5, 6), name="-é")
    turned = {"orientation": (0, 0.6, 0, 0.8), "angular_velocity": (7, 8, 9)}
    world.add(Sphere(radius=1), kind="kinematic", position=(50, 0, 0), **turned).enabled = False
    assert figures.export(world.record(0.5), tmp_path / "run.csv").read_bytes().decode() == (
        "\ufeffframe,time,body,name,kind,enabled,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\r\n"
        '0,0.0,0,"\'-é","dynamic",1,1.0,2.0,3.0,1.0,0.0,0.0,0.0,4.0,-5.0,6.0,0.0,0.0,0.0\r\n'
        '0,0.0,1,"","kinematic",0,50.0,0.0,0.0,0.0,0.6,0.0,0.8,0.0,0.0,0.0,7.0,8.0,9.0\r\n'
        '1,0.5,0,"\'-é","dynamic",1,3.0,-0.5,6.0,1.0,0.0,0.0,0.0,4.0,-5.0,6.0,0.0,0.0,0.0\r\n'
        '1,0.5,1,"","kinematic",0,50.0,0.0,0.0,0.0,0.6,0.0,0.8,0.0,0.0,0.0,7.0,8.0,9.0\r\n'
    )


def test_numbers_read_back_to_the_same_bits(tmp_path):
    run = scenes.mixed_rain().record(1, every=10)
    table = np.array(
        [[*row.values()][6:] for row in rows_of(figures.export(run, tmp_path / "a.CSV"))]
    )
    arrays = run.positions, run.orientations, run.velocities, run.angular_velocities
    assert table.astype(float).tobytes() == np.concatenate(arrays, axis=2).tobytes()


def test_names_read_back_and_none_starts_a_formula(tmp_path):
    cells = [row["name"] for row in rows_of(figures.export(named_balls(), tmp_path / "a.csv"))]
    assert [cell.removeprefix("'") for cell in cells] == NAMES
    assert not [cell for cell in cells if cell[0] in "=+-@\t\r "]


@pytest.mark.skipif(shutil.which("soffice") is None, reason="LibreOffice is not installed")
def test_a_spreadsheet_takes_names_for_text_and_numbers_for_numbers(tmp_path):
    path = figures.export(named_balls(), tmp_path / "a.csv")
    with path.open("a") as file:
        file.write('0,0,0,"=1+1"\r\n')  # Unguarded, to show that this spreadsheet would run it.
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--infilter=CSV:44,34,76", "--convert-to", "fods"]
    subprocess.run([*command, path.name], cwd=tmp_path, check=True, capture_output=True)
    _, *rows, unguarded = (
        [
            {key.split("}")[1]: value for key, value in cell.items()}
            for cell in row
            for _ in range(next((int(v) for k, v in cell.items() if "repeated" in k), 1))
        ]
        for row in ElementTree.parse(tmp_path / "a.fods").findall(".//{*}table-row")
    )
    assert "formula" in unguarded[3]
    assert [(row[3]["value-type"], "formula" in row[3]) for row in rows] == [
        ("string", False)
    ] * len(NAMES)
    assert [float(row[6]["value"]) for row in rows] == list(range(len(NAMES)))
    assert "Élodie’s 球" in (tmp_path / "a.fods").read_text(encoding="utf-8")


def test_names_add_no_markup_to_the_page(tmp_path):
    def tags(run, **options):
        found, parser = set(), HTMLParser()
        parser.handle_starttag = lambda tag, given: found.add((tag, *dict(given)))
        path = figures.export(run, tmp_path / "a.html", overwrite=True, **options)
        parser.feed(path.read_text(encoding="utf-8"))
        return found

    markup = '" id="x"></script><b>'
    assert tags(named_balls(), labels=[markup], alt=markup) == tags(scenes.mixed_rain().record(0))


def frames_of(path):
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        return [
            gif.seek(frame) or (np.asarray(gif.convert("RGB"), dtype=int), gif.info["duration"])
            for frame in range(gif.n_frames)
        ]


def test_the_frames_of_a_gif_are_the_stills_of_their_moments(tmp_path):
    run = throw()
    frames = frames_of(figures.export(run, tmp_path / "a.gif", width=240))
    assert [duration for _, duration in frames] == [50] * 11
    with Image.open(figures.export(run, tmp_path / "a.png", width=240, time=0.3)) as picture:
        still = np.asarray(picture, dtype=int)
    assert still.shape == (135, 240, 3)
    unlike = [(abs(frame - still).max(axis=2) > 40).mean() for frame, _ in frames]
    assert unlike.pop(6) < 0.002
    assert min(unlike) > 0.01


@pytest.mark.parametrize(
    ("seconds", "time_step", "count"),
    [(0, 0.1, 1), (0.01, 0.01, 2), (0.5, 1 / 8, 5), (0.3, 0.03, 7)],
)
def test_a_gif_plays_in_real_time_whatever_the_step(tmp_path, seconds, time_step, count):
    path = figures.export(throw(seconds, time_step), tmp_path / "a.gif", width=160)
    durations = [duration for _, duration in frames_of(path)]
    assert len(durations) == count
    assert min(durations) >= 20
    assert sum(durations[:-1]) == pytest.approx(1000 * seconds, abs=10)


def test_a_label_is_not_read_as_maths_and_an_empty_world_exports(tmp_path):
    run = World().record(0)
    for suffix in "png", "gif", "html":
        figures.export(run, tmp_path / f"a.{suffix}", other=run, labels=[r"$\oops$", "$5 or $6"])
    assert rows_of(figures.export(run, tmp_path / "a.csv")) == []
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize(
    ("name", "options", "error", "cure"),
    [
        ("mine.csv", {}, FileExistsError, "overwrite=True"),
        ("mine.csv", {"overwrite": "no"}, TypeError, "overwrite"),
        ("a.mp4", {}, ValueError, r"\.csv, \.gif, \.html, \.png"),
        ("nowhere/a.csv", {}, FileNotFoundError, "make it first"),
        ("a.csv", {"overlays": ["contacts"]}, ValueError, "overlays has no effect"),
        ("a.gif", {"time": 0}, ValueError, "time has no effect"),
        ("a.gif", {"width": 5}, ValueError, "width"),
        ("a.png", {"width": 300.5}, TypeError, "width"),
        ("a.html", {"overlays": ["ghosts"]}, ValueError, "overlays"),
        ("a.html", {"alt": ""}, ValueError, "alt"),
        ("a.html", {"other": World()}, TypeError, "Recording"),
    ],
)
def test_bad_input_names_the_cure_and_writes_nothing(tmp_path, name, options, error, cure):
    (tmp_path / "mine.csv").write_text("mine")
    with pytest.raises(error, match=cure):
        figures.export(throw(0), tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_gif_too_large_to_make_is_refused_after_one_frame(tmp_path):
    with pytest.raises(ValueError, match="smaller width"):
        figures.export(throw(250, time_step=0.05), tmp_path / "a.gif")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["a.csv", "a.gif"])
def test_an_interrupted_export_leaves_the_old_file(tmp_path, monkeypatch, name):
    def tick(_):
        raise KeyboardInterrupt

    run = throw()
    (tmp_path / name).write_text("mine")
    monkeypatch.setattr("physics._support.progress.Progress.tick", tick)
    with pytest.raises(KeyboardInterrupt):
        figures.export(run, tmp_path / name, overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("links", [True, False])
def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path, monkeypatch, links):
    def no_link(*_):
        raise PermissionError

    if not links:
        monkeypatch.setattr(os, "link", no_link)
    run, path = throw(), tmp_path / "a.csv"
    assert len(rows_of(figures.export(run, path))) == 62
    path.unlink()
    monkeypatch.setattr(
        "physics._support.progress.Progress.tick", lambda _: path.write_text("mine")
    )
    with pytest.raises(FileExistsError):
        figures.export(run, path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.skipif(os.name != "posix", reason="these permissions are POSIX's")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_overwriting_keeps_the_permissions_even_while_it_writes(tmp_path, monkeypatch, mode):
    path, seen = tmp_path / "run.csv", set()
    path.write_text("old")
    path.chmod(mode)

    def look(_=None):
        seen.update(each.stat().st_mode & 0o777 for each in tmp_path.iterdir())

    run = throw()
    monkeypatch.setattr("physics._support.progress.Progress.tick", look)
    figures.export(run, path, overwrite=True)
    look()
    assert seen == {mode}
    assert len(rows_of(path)) > 30


@pytest.mark.skipif(os.name != "posix", reason="a link needs a privilege on Windows")
@pytest.mark.parametrize("exists", [True, False])
def test_overwriting_writes_through_a_link(tmp_path, exists):
    (tmp_path / "elsewhere").mkdir()
    target, link = tmp_path / "elsewhere" / "real.csv", tmp_path / "run.csv"
    link.symlink_to("elsewhere/real.csv")
    if exists:
        target.write_text("old")
    with pytest.raises(FileExistsError):
        figures.export(throw(), link)
    figures.export(throw(), link, overwrite=True)
    assert link.is_symlink()
    assert len(rows_of(target)) > 30
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such pipes")
def test_overwriting_writes_into_a_pipe_and_does_not_replace_it(tmp_path):
    os.mkfifo(pipe := tmp_path / "run.csv")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    figures.export(throw(seconds=0), pipe, overwrite=True)
    assert b"frame,time" in os.read(reader, 1000)
    os.close(reader)
    assert pipe.is_fifo()
