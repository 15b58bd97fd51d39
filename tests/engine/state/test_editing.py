"""A world stays right when it is edited or copied between steps."""

import pickle

import pytest

from physics import Box, Material, Plane, Sphere

STATIC = {"kind": "static"}


@pytest.mark.parametrize("how", ["remove", "disable", "move"])
@pytest.mark.parametrize("kind", ["dynamic", "static"])
def test_a_sleeping_stack_falls_when_its_base_goes(bench, kind, how):
    s = bench.size
    cubes = [(Box(size=(s, s, s)), {"position": (0, (level + 0.5) * s, 0)}) for level in range(4)]
    cubes[0][1]["kind"] = kind
    world, _, base, *upper = bench.build([(Plane(), STATIC), *cubes], sleeping=True)
    world.record(1)
    assert all(body.asleep for body in upper)
    if how == "remove":
        world.remove(base)
    elif how == "disable":
        base.enabled = False
    else:
        base.position = (20, s / 2, 0)
    world.record(3)
    assert [body.position.y / s for body in upper] == pytest.approx([0.5, 1.5, 2.5], abs=2e-3)
    assert all(body.asleep for body in upper)


@pytest.mark.parametrize("twin_of", [lambda w: w.copy(), lambda w: pickle.loads(pickle.dumps(w))])
def test_a_copy_or_pickle_goes_on_with_identical_bits(bench, twin_of):
    draw, parts = bench.chance.uniform, [(Plane(), STATIC)]
    for index in range(16):
        shape = Box(size=(0.5, 0.7, 0.9)) if index % 2 else Sphere(radius=0.4)
        material = Material(
            static_friction=draw(0.5, 1), dynamic_friction=0.4, restitution=draw(0, 0.6)
        )
        place = (index % 2 * 1.1 + draw(-0.1, 0.1), 0.6 + index // 2, draw(-0.2, 0.2))
        parts.append((shape, {"position": place, "material": material}))
    world = bench.build(parts, sleeping=True)[0]
    world.record(draw(0.5, 3))
    twin = twin_of(world)
    first, second = world.record(100 / 60), twin.record(100 / 60)
    assert sum(map(len, first.contacts)) > 100
    for name in ("times", "positions", "orientations", "velocities", "angular_velocities"):
        assert getattr(first, name).tobytes() == getattr(second, name).tobytes()
