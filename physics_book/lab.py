"""Serves a folder of chapters in JupyterLab: on loopback, behind a token, with no call outside."""

import secrets
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from physics_book import precompile


def serve(folder: Path, *, port: int | None, open_browser: bool) -> None:
    """Run until the reader stops the server."""
    arguments = [
        "--ServerApp.ip=127.0.0.1",
        f"--ServerApp.root_dir={folder}",
        "--ServerApp.allow_root=True",  # in a container the reader is often root
        "--ServerApp.kernel_websocket_connection_class=physics_book.connection.PromptConnection",
        # Each of these three would otherwise fetch something from the internet.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    if first := min(folder.glob("*.ipynb"), default=None):
        arguments.append(f"--LabApp.default_url=/lab/tree/{quote(first.name)}")
    if port is not None:
        arguments += [f"--ServerApp.port={port}", "--ServerApp.port_retries=0"]
    if not open_browser:
        arguments.append("--no-browser")

    server = LabApp.initialize_server(argv=arguments)
    identity = server.identity_provider
    if not identity.token:  # the reader's own Jupyter settings may have switched it off
        identity.token, identity.token_generated = secrets.token_hex(24), True
    server.web_app.settings["page_config_hook"] = _without_announcements
    with precompile.in_background():
        server.start()


def _without_announcements(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """Spare a newcomer the pop-up that offers news, which is switched off anyway."""
    plugin = "@jupyterlab/apputils-extension:announcements"
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), plugin]}
