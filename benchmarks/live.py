"""A live view of the demo: frames a second, pointer to picture, and memory over a long play.

    python -m benchmarks.live [--minutes N]

The browser is headless Chromium in real JupyterLab. It draws without a graphics card here, on the
same cores as the kernel, so a reader's machine spends less on the drawing.
"""

import argparse
import random
import statistics
import time

from benchmarks.report import print_table
from tests.browser.lab import open_lab
from tests.browser.live import LiveView

PLACES = random.Random(0)

DEMO = """
import gc, psutil, figures
from figures.chapters import collision_demo
from physics import scenes

figures.live(scenes.mixed_rain, energy=True, camera=collision_demo.CAMERA, alt="A heap.")
"""

# Asks for the first five seconds as the view does, but draws nothing and waits for no screen.
SUPPLY = """async () => {
    const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
    const {comm_id} = await new Promise(resolve => kernel.anyMessage.connect((_, {msg}) =>
        msg.content.data?.content?.request && resolve(msg.content)));
    document.querySelector(".figures-live [title=Pause]").click();
    await new Promise(resolve => setTimeout(resolve, 1000));
    const ask = request => kernel._comms.get(comm_id).send(
        {method: "custom", content: {id: 0, request}}).done;
    let version;
    kernel.iopubMessage.connect((_, {buffers}) => {
        if (version !== undefined || !buffers?.length) return;
        version = Number(/"version": (\\d+)/.exec(new TextDecoder().decode(buffers[0]))[1]);
    });
    await ask({reset: true});
    const times = [];
    for (let frame = 0; frame < 300; frame++) {
        const start = performance.now();
        await ask({version, steps: 1});
        times.push(performance.now() - start);
    }
    return times;
}"""

FRAMES_DRAWN = """root => new Promise(resolve => {
    let count = 0;
    root.addEventListener("figures-draw", () => count++);
    setTimeout(() => resolve(count / 4), 4000);
})"""

# From the next move of the pointer until a frame that was simulated after it is on the canvas.
WATCH = """root => {
    const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
    const next = (target, type) => new Promise(resolve =>
        target.addEventListener(type, resolve, {once: true, capture: true}));
    const message = wanted => new Promise(resolve => {
        const listener = (_, {msg}) => {
            if (wanted(msg)) resolve(kernel.anyMessage.disconnect(listener) && msg);
        };
        kernel.anyMessage.connect(listener);
    });
    window.timing = (async () => {
        const {timeStamp} = await next(window, "pointermove");
        const request = await message(msg => msg.content.data?.content?.request?.target);
        await message(msg => msg.parent_header.msg_id === request.header.msg_id
            && msg.header.msg_type === "comm_msg");
        await next(root, "figures-draw");
        // Reading a pixel back waits for drawing that the browser has only queued.
        root.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);
        return performance.now() - timeStamp;
    })();
}"""


def grab_a_body(lab, view):
    """Returns the pointer's place."""
    box, mouse = view.stage.bounding_box(), lab.page.mouse
    for _ in range(1000):
        x = box["x"] + box["width"] * PLACES.uniform(0.3, 0.7)
        y = box["y"] + box["height"] * PLACES.uniform(0.35, 0.65)
        mouse.move(x, y)
        if "figures-on-body" in view.stage.get_attribute("class"):
            mouse.down()
            return x, y
    raise RuntimeError("no body is near the middle of the picture")


def pointer_to_picture(lab, view, moves=40):
    x, y = grab_a_body(lab, view)
    times = []
    for move in range(moves):
        lab.page.wait_for_timeout(150 + 7 * move % 50)  # out of step with the frames
        view.root.evaluate(WATCH)
        lab.page.mouse.move(x + 30 * (move % 2), y - 80)
        times.append(lab.page.evaluate("window.timing"))
    lab.page.mouse.up()
    return times[2:]


def memory_during_play(lab, view, minutes):
    """A body is thrown every few seconds. Yields a row for each fifth of the time."""
    browser = lab.page.context.new_cdp_session(lab.page)
    start = time.monotonic()
    for fifth in range(1, 6):
        while time.monotonic() < start + 12 * minutes * fifth:
            x, y = grab_a_body(lab, view)
            lab.page.mouse.move(x + 10, y - 80, steps=10)
            lab.page.mouse.up()
            view.run_for(3)
        browser.send("HeapProfiler.collectGarbage")
        heap = browser.send("Runtime.getHeapUsage")
        kernel = lab.value_of("(gc.collect(), psutil.Process().memory_info().rss)[1]")
        page = heap["usedSize"] + heap["backingStorageSize"]
        yield f"{minutes * fifth / 5:g} min", f"{kernel / 1e6:.1f} MB", f"{page / 1e6:.1f} MB"


def summary(times):
    return f"median {statistics.median(times):.1f} ms, worst {max(times):.0f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=10, help="of play (default: 10)")
    minutes = parser.parse_args().minutes
    with open_lab() as lab:
        lab.run([DEMO])
        view = LiveView(lab)
        view.run_for(1)
        supply = lab.page.evaluate(SUPPLY)
        view.press("Reset")
        view.press("Play")
        drawn = view.root.evaluate(FRAMES_DRAWN)
        view.run_for(2)
        rows = [
            ("Frames that the kernel supplies", f"{1000 / statistics.mean(supply):.0f} a second"),
            ("Request to reply", summary(supply)),
            ("Frames that this browser draws", f"{drawn:.0f} a second"),
            ("Pointer to picture", summary(pointer_to_picture(lab, view))),
        ]
        print_table(["Mixed rain, live", "Measured"], rows)
        if minutes:
            print_table(["After", "Kernel", "Page"], memory_during_play(lab, view, minutes))


if __name__ == "__main__":
    main()
