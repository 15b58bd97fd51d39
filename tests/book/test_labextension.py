"""Installing the wheel puts the extension where JupyterLab finds it."""

import subprocess
import sys
import zipfile

from jupyterlab_server.config import get_federated_extensions

from tests.chapters.book import ROOT


def test_jupyterlab_finds_the_extension_in_the_wheel(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    (folder,) = tmp_path.glob("*.data/data/share/jupyter/labextensions")
    extension = get_federated_extensions([str(folder)])["physics-book"]
    script = folder / "physics-book" / extension["jupyterlab"]["_build"]["load"]
    assert script.read_bytes() == (ROOT / "physics_book/labextension/extension.js").read_bytes()
