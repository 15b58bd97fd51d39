"""Run by test_interrupts.py, in a process of its own. Each line that it prints asks for Ctrl-C."""

import signal
import time

from physics import Box, Plane, Sphere, World


def pile(**options):
    world = World(sleeping=False, report_events=True, **options)
    world.add(Plane(), kind="static")
    for index in range(6):
        shape = Box(size=(1, 1, 1)) if index % 2 else Sphere(radius=0.5)
        world.add(shape, position=(0.1 * index, 0.6 + 1.1 * index, 0), angular_velocity=(1, 2, 3))
    return world


def goes_on_like_a_twin(world):
    twin = pile()
    for _ in range(round(world.time / world.time_step)):
        twin.step()
    runs = world.record(0.5), twin.record(0.5)
    fields = "times", "positions", "orientations", "velocities", "angular_velocities"
    return all(len({getattr(run, field).tobytes() for run in runs}) == 1 for field in fields)


def keep_stepping(world):
    while True:
        world.step()


def main():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts deaf.
    pile().record(3)
    for work in keep_stepping, lambda w: w.advance(1e4, max_seconds=1e4), lambda w: w.record(1e3):
        world = pile()
        for _ in range(8):
            try:
                print("working", flush=True)
                work(world)
            except KeyboardInterrupt:
                continue
            raise AssertionError("the work was not interrupted")
        assert world.time > 0
        assert goes_on_like_a_twin(world)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler

    stuck = []

    def forces(body, position, velocity):
        while stuck:
            print(stuck.pop(), flush=True)
            time.sleep(600)
        return 0, 0, 0

    world = pile(forces=forces)
    world.record(0.5)
    stuck.append("stuck")
    try:
        world.step()
    except KeyboardInterrupt as stop:
        print(stop)
    assert goes_on_like_a_twin(world)


if __name__ == "__main__":
    main()
