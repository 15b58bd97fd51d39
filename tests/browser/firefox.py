"""Drives the system's own Firefox through WebDriver BiDi, which needs no separate driver.

Playwright is not used here: it needs a Firefox of its own, or a newer one than Debian has.
"""

import contextlib
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import websocket

from tests.browser.lab import TIMEOUT
from tests.browser.player import FINE_PICTURE, pixels_at

PREFERENCES = {
    # With no name lookup and no proxy, Firefox can reach none of its own services.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "app.update.disabledForTesting": True,
    "dom.push.connection.enabled": False,
    # A driven Firefox would turn this off, but a reader's page on disk has to work with it.
    "security.fileuri.strict_origin_policy": True,
    "ui.prefersReducedMotion": 1,  # so a player waits for the Play button
}
KEYS = {"Shift": "\ue008", "ArrowLeft": "\ue012"}
# Firefox on Linux has WebGL only if it has a display, even when it is headless.
NEEDS_XVFB = sys.platform == "linux"


def find_firefox():
    """The browser named by $FIREFOX, or else one on the PATH, or else None."""
    names = [os.environ.get("FIREFOX"), "firefox-esr", "firefox"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


def wait_until(condition, what):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {TIMEOUT} s for {what}")
        time.sleep(0.05)
    return result


@contextlib.contextmanager
def _running(command, **options):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()


@contextlib.contextmanager
def _virtual_display():
    """Xvfb chooses a free display, and prints its number once it is ready."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1100x24", "-nolisten", "tcp"]
    with _running(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{int(server.stdout.readline())}"


@contextlib.contextmanager
def open_firefox(preferences=None):
    """Start Firefox with an empty profile, and yield its `Tab`."""
    preferences = PREFERENCES | (preferences or {})
    with contextlib.ExitStack() as stack:
        profile = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        lines = [f'user_pref("{name}", {json.dumps(to)});' for name, to in preferences.items()]
        (profile / "user.js").write_text("\n".join(lines))
        environment = os.environ | {"HOME": str(profile), "MOZ_CRASHREPORTER_DISABLE": "1"}
        if NEEDS_XVFB:
            environment["DISPLAY"] = stack.enter_context(_virtual_display())
            environment.pop("WAYLAND_DISPLAY", None)
        log = profile / "output.log"
        output = stack.enter_context(log.open("w"))
        command = [find_firefox(), "--headless", "--no-remote", "--profile", str(profile)]
        command += ["--remote-debugging-port", "0"]
        browser = stack.enter_context(
            _running(command, env=environment, stdout=output, stderr=output)
        )

        def address():
            if browser.poll() is not None:
                raise RuntimeError(f"Firefox did not start:\n{log.read_text()}")
            return re.search(r"BiDi listening on (ws://\S+)\n", log.read_text())

        connection = websocket.create_connection(
            wait_until(address, "Firefox to start").group(1) + "/session",
            timeout=TIMEOUT,
            suppress_origin=True,  # Firefox refuses a connection that seems to come from a page.
            http_no_proxy=["*"],
        )
        stack.callback(connection.close)
        yield Tab(connection)


class Tab:
    """`errors` lists uncaught errors and what the page logged as an error or a warning.

    `requests` lists the addresses that the page asked for. An element is named by a CSS selector.
    """

    def __init__(self, connection):
        self._connection, self._ids = connection, itertools.count()
        self.errors, self.requests = [], []
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent"]
        self._send("session.subscribe", events=events, contexts=[self._context])
        size = {"width": 1280, "height": 1000}
        self._send("browsingContext.setViewport", context=self._context, viewport=size)

    def _send(self, method, **parameters):
        number = next(self._ids)
        self._connection.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self._connection.recv())).get("id") != number:
            event = message["params"]
            if message["method"] == "network.beforeRequestSent":
                self.requests.append(event["request"]["url"])
            elif event["level"] in ("error", "warn"):
                self.errors.append(event["text"])
        if message["type"] == "error":
            raise RuntimeError(f"{method}: {message['message']}")
        return message["result"]

    def goto(self, address):
        self._send("browsingContext.navigate", context=self._context, url=address, wait="complete")

    def evaluate(self, expression):
        """The value of a JavaScript expression, or of its promise, passed through JSON."""
        outcome = self._send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify((await ({expression})) ?? null))()",
            target={"context": self._context},
            awaitPromise=True,
        )
        if outcome["type"] == "exception":
            raise RuntimeError(outcome["exceptionDetails"]["text"])
        return json.loads(outcome["result"]["value"])

    def wait_for(self, expression):
        wait_until(lambda: self.evaluate(f"Boolean({expression})"), expression)

    def read(self, selector, member):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).{member}")

    def _act(self, *steps):
        """Each step is a kind of device, and an action of it. They happen one after another."""
        for kind, action in steps:
            device = {"type": kind, "id": kind, "actions": [action]}
            self._send("input.performActions", context=self._context, actions=[device])

    def _place(self, selector, share=0.5):
        """The point at this share of the element's width, and at half of its height."""
        self.read(selector, "scrollIntoView({block: 'nearest'})")
        box = self.read(selector, "getBoundingClientRect()")
        return {
            "x": round(box["x"] + share * box["width"]),
            "y": round(box["y"] + box["height"] / 2),
        }

    def drag(self, selector, right, down, *, start=0.5):
        place = self._place(selector, start)
        self._act(
            ("pointer", {"type": "pointerMove", **place}),
            ("pointer", {"type": "pointerDown", "button": 0}),
            ("pointer", {"type": "pointerMove", "x": place["x"] + right, "y": place["y"] + down}),
            ("pointer", {"type": "pointerUp", "button": 0}),
        )

    def click(self, selector, *, times=1):
        click = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        actions = [{"type": "pointerMove", **self._place(selector)}, *click * times]
        mouse = {"type": "pointer", "id": "pointer", "actions": actions}
        self._send("input.performActions", context=self._context, actions=[mouse])

    def scroll(self, selector, pixels):
        turn = {"type": "scroll", "deltaX": 0, "deltaY": pixels, **self._place(selector)}
        self._act(("wheel", turn))

    @contextlib.contextmanager
    def holding(self, key):
        self._act(("key", {"type": "keyDown", "value": KEYS.get(key, key)}))
        yield
        self._act(("key", {"type": "keyUp", "value": KEYS.get(key, key)}))

    def press(self, key):
        with self.holding(key):
            pass

    def picture(self):
        """The pixels of the first player, once it has drawn its fine picture."""
        self.evaluate("new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")
        return pixels_at(wait_until(lambda: self.evaluate(FINE_PICTURE), "the fine picture"))
