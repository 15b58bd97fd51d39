import json
import os
import shutil
import subprocess
import sys
import zipfile
from http.client import HTTPConnection

import numpy as np
import pytest
from PIL import Image

from physics_book import chapters, cli
from tests.browser.lab import ROOT, book_server

pytestmark = pytest.mark.slow

DEMO = "16_collision_demo.ipynb"


def test_a_checkout_has_one_working_folder_wherever_the_book_is_started(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert chapters.readers_folder(None) == ROOT / "my-chapters"
    assert list(tmp_path.iterdir()) == []


def test_the_server_wants_a_token_even_if_the_users_settings_turn_it_off(tmp_path):
    with book_server(tmp_path, settings={"IdentityProvider": {"token": ""}}) as address:

        def get(path):
            connection = HTTPConnection(address.netloc, timeout=60)
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read()

        assert get("/api/contents")[0] == 403
        status, listing = get(f"/api/contents?{address.query}")
        (record,) = (tmp_path / "RUNTIME_DIR").glob("jpserver-*.json")
        assert json.loads(record.read_text())["hostname"] == "127.0.0.1"
    assert status == 200
    assert DEMO in [entry["name"] for entry in json.loads(listing)["content"]]


def test_the_wheel_carries_the_chapters_and_copies_them_out(tmp_path):
    project = tmp_path / "project"
    for folder in "physics", "figures", "physics_book", "chapters":
        shutil.copytree(ROOT / folder, project / folder)
    for file in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / file, project)
    checkpoints = project / "chapters" / ".ipynb_checkpoints"
    checkpoints.mkdir(exist_ok=True)
    (checkpoints / "draft-checkpoint.ipynb").write_text("{}")

    def run(*arguments, folder, **environment):
        command = [sys.executable, *arguments]
        subprocess.run(command, cwd=folder, env=os.environ | environment, check=True)

    run("-m", "hatchling", "build", "-t", "sdist", folder=project)
    shutil.unpack_archive(next(project.glob("dist/*.tar.gz")), tmp_path / "sdist")
    (unpacked,) = (tmp_path / "sdist").iterdir()
    run("-m", "hatchling", "build", "-t", "wheel", folder=unpacked)
    with zipfile.ZipFile(next(unpacked.glob("dist/*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if ".ipynb_checkpoints" in name]
        assert "figures/_viewer/js/player.js" in wheel.namelist()
        wheel.extractall(tmp_path / "site")

    without_server = (
        "from physics_book import cli, lab; lab.serve = lambda *_, **__: 0; cli.main([])"
    )
    run("-c", without_server, folder=tmp_path, PYTHONPATH=str(tmp_path / "site"))
    copy = tmp_path / "physics-book-chapters" / DEMO
    assert (
        chapters.read_notebook(copy)["cells"]
        == chapters.read_notebook(ROOT / "chapters" / DEMO)["cells"]
    )


def test_the_demo_writes_a_picture_that_depends_on_its_options(tmp_path):
    out, pictures = tmp_path / "demo.png", []
    for options in [], ["--restitution", "0.9"], ["--time-step", "1/10"]:
        assert cli.main(["demo", "--out", str(out), "--force", *options]) == 0
        pictures.append(np.asarray(Image.open(out), dtype=int))
    for other in pictures[1:]:
        assert (np.abs(other - pictures[0]) > 40).mean() > 0.005


def test_the_demo_writes_an_animation_in_real_time(tmp_path):
    assert cli.main(["demo", "--out", str(tmp_path / "demo.gif"), "--time-step", "0.5"]) == 0
    with Image.open(tmp_path / "demo.gif") as gif:
        durations = [gif.seek(frame) or gif.info["duration"] for frame in range(gif.n_frames)]
    assert durations[:4] == [500] * 4


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--out", "demo.jpg"], ".png or .gif"),
        (["--out", "nowhere/demo.png"], "no folder"),
        (["--out", "mine.png"], "--force"),
        (["--out", "demo.png", "--restitution", "1.5"], "restitution"),
        (["--out", "demo.png", "--restitution", "nan"], "--restitution"),
        (["--out", "demo.png", "--time-step", "0"], "time_step"),
        (["--out", "demo.png", "--time-step", "1/0"], "--time-step"),
        (["--out", "demo.png", "--time-step", "60"], "time_step"),
    ],
)
def test_bad_options_are_named_and_write_nothing(tmp_path, monkeypatch, capsys, options, named):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.png").write_text("mine")
    with pytest.raises(SystemExit) as stopped:
        sys.exit(cli.main(["demo", *options]))
    assert stopped.value.code != 0
    assert named in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
