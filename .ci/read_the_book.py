"""Opens the book with the `physics-book` beside this Python, and runs its first chapter.

    python read_the_book.py CHAPTERS PICTURE

CHAPTERS is the folder of those that must be served, and PICTURE is what the demo wrote.
"""

import json
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from PIL import Image

BIN = Path(sys.executable).parent
TIMEOUT = 300  # seconds


def fetch(log: Path, path: str) -> str:
    """Ask the server that is writing to the log, once it listens."""
    deadline = time.monotonic() + TIMEOUT
    while time.monotonic() < deadline:
        if found := re.search(r"(http://127\.0\.0\.1:\d+)/\S*token=(\w+)\s", log.read_text()):
            request = Request(found[1] + path, headers={"Authorization": f"token {found[2]}"})
            try:
                return build_opener(ProxyHandler({})).open(request).read().decode()
            except OSError as error:
                if not isinstance(getattr(error, "reason", None), ConnectionRefusedError):
                    raise
        time.sleep(0.2)
    sys.exit(f"JupyterLab did not start:\n{log.read_text()}")


def main(chapters: str, picture: str) -> None:
    assert Image.open(picture).convert("RGB").getcolors(256) is None, "the demo's picture is blank"
    log = Path("server.log")
    command = [BIN / "physics-book", "--no-browser"]
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as server,
    ):
        try:
            page, listing = fetch(log, "/"), json.loads(fetch(log, "/api/contents"))
        finally:
            server.terminate()
    served = sorted(entry["name"] for entry in listing["content"])
    assert served == sorted(path.name for path in Path(chapters).glob("*.ipynb")), served
    assert "anywidget" in page, "JupyterLab's page does not load the widgets"
    first = Path("physics-book-chapters", served[0])
    subprocess.run([BIN / "jupyter-execute", first], check=True)
    print(f"JupyterLab served {len(served)} chapters, and {first.name} ran.")


if __name__ == "__main__":
    main(*sys.argv[1:])
