"""The collision demo, as a newcomer meets it."""

import socket

import pytest
from playwright.sync_api import Error, expect

from physics_book.chapters import source_folder

pytestmark = pytest.mark.slow


def test_each_control_of_the_demo_changes_the_picture_and_nothing_leaves_loopback(lab):
    lab.run(source_folder() / "16_collision_demo.ipynb")
    demo = lab.widgets.first
    canvas, plot = demo.locator("canvas"), demo.locator("img")
    canvas.scroll_into_view_if_needed()
    demo.get_by_label("Time", exact=True).fill("150")  # pauses, so only a new run can change it

    def pictures():
        return lab.picture(canvas), lab.picture(plot)

    before = pictures()
    assert pictures() == before
    for move in [
        lambda: lab.drag("restitution", to=0.8),
        lambda: lab.drag("time step", to=1),
        lambda: lab.drag("friction", to=0.1),
        lambda: lab.drag("gravity", to=0),
        lambda: lab.choose("solver", "Simple"),
        lambda: lab.drag("iterations (Simple)", to=0),
        lambda: lab.choose("scene", "dominoes"),
    ]:
        move()
        after = pictures()
        assert after[0] != before[0]
        assert after[1] != before[1]
        before = after
    expect(demo.locator(".figures-problem")).to_be_hidden()
    assert lab.errors == []
    assert lab.outside_requests == []


def test_the_watch_on_requests_sees_one_that_is_not_for_the_server(lab):
    with socket.create_server(("127.0.0.1", 0)) as other:
        address = f"http://127.0.0.1:{other.getsockname()[1]}/"
        with pytest.raises(Error):
            lab.page.context.new_page().goto(address)
    assert lab.outside_requests.pop() == address
