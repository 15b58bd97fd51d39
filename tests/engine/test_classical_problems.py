"""Problems from textbooks of mechanics, with default settings, against their closed forms."""

import math

import numpy as np
import pytest

from physics import Box, Capsule, ConvexHull, Cylinder, Material, Plane, Quat, Sphere, Vec3, World

G = 9.81
ICE, ROUGH = Material(static_friction=0), Material(static_friction=1)
ELASTIC = Material(static_friction=0, restitution=1)
LYING = Quat.from_axis_angle((1, 0, 0), math.pi / 2)
sizes = pytest.mark.parametrize("size", [0.1, 1, 5])


def about_z(angle):
    return Quat.from_axis_angle((0, 0, 1), angle)


def on_floor(material, **options):
    world = World(**options)
    world.add(Plane(), kind="static", material=material)
    return world


def on_slope(angle, material):
    """The floor is level, and gravity is tilted towards +x."""
    return on_floor(material, gravity=(G * math.sin(angle), -G * math.cos(angle), 0))


def step_error(size):
    """The relative error of a second-order method, for a fall that takes sqrt(size / G)."""
    return G / size / 60**2 / 2


def period_of(values, dt=1 / 60):
    falling = np.flatnonzero((values[:-1] > 0) & (values[1:] <= 0))
    return np.diff(falling + values[falling] / (values[falling] - values[falling + 1])).mean() * dt


@sizes
def test_a_ball_slides_off_a_dome_at_two_thirds_of_its_height(size):
    world, start, distance = World(), 0.1, 1.2 * size
    world.add(Sphere(radius=size), kind="static", material=ICE)
    ball = world.add(Sphere(radius=0.2 * size), position=about_z(-start).rotate((0, distance, 0)))
    world.record(2 * size**0.5)
    cosine = 2 / 3 * math.cos(start)
    assert ball.velocity.x == pytest.approx(math.sqrt(G * distance * cosine) * cosine, rel=5e-3)


@sizes
def test_a_ladder_leaves_the_wall_at_two_thirds_of_its_height(size):
    world, start, r = on_floor(ICE), 0.3, 0.02 * size
    world.add(Plane(), kind="static", orientation=about_z(-math.pi / 2), material=ICE)
    shape = Capsule(radius=r, height=2 * size)
    centre = (r + size * math.sin(start), r + size * math.cos(start), 0)
    ladder = world.add(shape, position=centre, orientation=about_z(start))
    world.record(1.5 * size**0.5)
    height = size * math.cos(start)
    rate = math.sqrt(2 * G * height / 3 / (size**2 + shape.inertia(1).z.z))
    assert ladder.velocity.x == pytest.approx(rate * 2 * height / 3, rel=step_error(size))


@pytest.mark.parametrize("ratio", [0.01, 1, 100])
def test_a_block_pushes_a_free_wedge_aside(ratio):
    world, angle = on_floor(ICE), 0.4
    sine, cosine = math.sin(angle), math.cos(angle)
    corners = [(0, 0), (8, 0), (0, 8 * math.tan(angle))]
    wedge = world.add(ConvexHull([(x, y, z) for x, y in corners for z in (-2, 2)]), material=ICE)
    place = Vec3(2, 6 * math.tan(angle), 0) + Vec3(sine, cosine, 0) * 0.1
    world.add(Box(size=(0.5, 0.2, 0.5)), mass=ratio, position=place, orientation=about_z(-angle))
    world.record(0.4)
    expected = -ratio * G * sine * cosine / (1 + ratio * sine**2)
    assert wedge.velocity.x / 0.4 == pytest.approx(expected, rel=1e-4)


@sizes
def test_a_plank_rocks_on_a_log_with_its_period(size):
    world, h, length = World(), 0.1 * size, 3 * size
    world.add(Cylinder(radius=size, height=size), kind="static", orientation=LYING, material=ROUGH)
    start = {"angular_velocity": (0, 0, 0.02), "velocity": (-0.01 * h, 0, 0), "material": ROUGH}
    plank = world.add(Box(size=(length, h, size / 2)), position=(0, size + h / 2, 0), **start)
    swing = world.record(10 * size**0.5).orientations[:, plank, 3]
    inertia = (length**2 + h**2) / 12 + h**2 / 4
    assert period_of(swing) == pytest.approx(math.tau * (inertia / G / (size - h / 2)) ** 0.5, 3e-3)


@pytest.mark.parametrize("rate", [1, 5, 20])
def test_a_ball_circles_on_a_turntable_at_two_sevenths_of_its_rate(rate):
    world, r = World(), 0.05
    table = {"position": (0, -0.1, 0), "angular_velocity": (0, rate, 0), "material": ROUGH}
    world.add(Cylinder(radius=3, height=0.2), kind="kinematic", **table)
    rolling = {"velocity": (0, 0, 0.2), "angular_velocity": (0.2 / r, 0, 0), "material": ROUGH}
    ball = world.add(Sphere(radius=r), position=(0, r, 0), **rolling)
    speeds = world.record(60 / rate).velocities[:, ball]
    assert period_of(speeds[:, 2]) == pytest.approx(3.5 * math.tau / rate, rel=1e-3)
    assert ball.velocity.length() == pytest.approx(0.2, rel=2e-3)


@pytest.mark.parametrize("ratio", [3, 10, 1000])
@pytest.mark.parametrize("gap", [0, 0.002])
def test_a_light_ball_leaves_a_heavy_one_at_nearly_three_times_its_speed(ratio, gap):
    world = on_floor(ELASTIC, gravity=(0, 0, 0))
    falling = {"velocity": (0, -4, 0), "material": ELASTIC}
    world.add(Sphere(radius=0.12), mass=ratio, position=(0, 0.5, 0), **falling)
    light = world.add(Sphere(radius=0.03), position=(0, 0.65 + gap, 0), **falling)
    world.record(0.3)
    assert light.velocity.y == pytest.approx(4 * (3 * ratio - 1) / (ratio + 1), rel=1e-6)


@sizes
@pytest.mark.parametrize(("share", "climbs"), [(0.98, False), (1.02, True)])
def test_a_rolling_ball_climbs_a_step_only_above_the_critical_speed(size, share, climbs):
    grippy, h = Material(static_friction=5), 0.2 * size
    world = on_floor(grippy)
    step = Box(size=(20 * size, h, 4 * size))
    world.add(step, kind="static", position=(11 * size, h / 2, 0), material=grippy)
    speed = share * math.sqrt(10 * G * h / 7) / (1 - 5 * h / (7 * size))
    rolling = {"velocity": (speed, 0, 0), "angular_velocity": (0, 0, -speed / size)}
    ball = world.add(Sphere(radius=size), position=(0, size, 0), material=grippy, **rolling)
    world.record(3 * size**0.5)
    assert (ball.position.x > size) == climbs


@sizes
def test_a_rod_topples_on_ice_with_its_centre_going_straight_down(size):
    world, r, start = on_floor(ICE), 0.05 * size, 0.2
    shape = Capsule(radius=r, height=2 * size)
    rod = world.add(shape, position=(0, r + size * math.cos(start), 0), orientation=about_z(start))
    run = world.record(0.55 * size**0.5)
    cosine = (rod.position.y - r) / size
    inertia = shape.inertia(1).z.z + size**2 * (1 - cosine**2)
    expected = math.sqrt(2 * G * size * (math.cos(start) - cosine) / inertia)
    assert rod.angular_velocity.z == pytest.approx(expected, rel=step_error(size))
    assert np.abs(run.positions[:, rod, 0]).max() < 1e-9


@pytest.mark.parametrize("speed", [1, 4])
def test_a_block_that_is_pushed_across_a_slope_keeps_half_of_its_speed(speed):
    material = Material(static_friction=math.tan(0.3))
    world = on_slope(0.3, material)
    start = {"position": (0, 0.01, 0), "velocity": (0, 0, speed), "material": material}
    block = world.add(Box(size=(1, 0.02, 1)), **start)
    world.record(3 * speed)
    assert block.velocity.x == pytest.approx(speed / 2, rel=0.015 / speed**2)


@pytest.mark.parametrize("speed", [0.3, 3])
def test_a_crate_slips_on_a_belt_for_its_braking_distance(speed):
    world = World()
    belt = world.add(
        Box(size=(20, 1, 2)), kind="kinematic", position=(0, -0.5, 0), velocity=(speed, 0, 0)
    )
    crate = world.add(Box(size=(0.4, 0.2, 0.4)), position=(0, 0.1, 0))
    world.record(2)
    assert belt.position.x - crate.position.x == pytest.approx(speed**2 / G, abs=2e-4)


def test_a_ball_on_a_pulled_plank_gets_two_sevenths_of_its_acceleration():
    world = on_floor(ICE)
    plank = world.add(Box(size=(10, 0.2, 1)), mass=3, position=(0, 0.1, 0))
    ball = world.add(Sphere(radius=0.2), mass=7, position=(0, 0.4, 0))
    for _ in range(60):
        plank.apply_force((10, 0, 0))
        world.step()
    assert (plank.velocity.x, ball.velocity.x) == pytest.approx((2, 4 / 7), rel=1e-5)


@pytest.mark.parametrize("tilt", [0.3, 0.8])
def test_a_ball_rolls_down_a_groove_on_its_smaller_radius(tilt):
    world = World(gravity=(0, -G * math.cos(0.1), G * math.sin(0.1)))
    for side in (-tilt, tilt):
        world.add(Plane(), kind="static", orientation=about_z(side))
    ball = world.add(Sphere(radius=0.1), position=(0, 0.1 / math.cos(tilt), 0))
    world.record(2)
    expected = G * math.sin(0.1) / (1 + 0.4 / math.cos(tilt) ** 2)
    assert ball.velocity.z / 2 == pytest.approx(expected, rel=1e-5)


def test_a_ball_with_backspin_comes_back():
    world, r = on_floor(Material()), 0.03
    thrown = {"velocity": (1, 0, 0), "angular_velocity": (0, 0, 6 / r)}
    ball = world.add(Sphere(radius=r), position=(0, r, 0), **thrown)
    world.record(2)
    assert ball.velocity.x == pytest.approx((5 * 1 - 2 * 6) / 7, rel=1e-6)


@pytest.mark.parametrize("arm", [0.2, 0.9])
def test_an_elastic_ball_sets_a_free_rod_spinning(arm):
    world, shape = World(gravity=(0, 0, 0)), Box(size=(0.1, 2, 0.1))
    rod = world.add(shape, mass=4, material=ELASTIC)
    world.add(Sphere(radius=0.05), position=(-0.5, arm, 0), velocity=(3, 0, 0), material=ELASTIC)
    world.record(0.2)
    inertia = shape.inertia(4).z.z
    impulse = 2 * 3 / (1 + 1 / 4 + arm**2 / inertia)
    assert rod.angular_velocity.z == pytest.approx(-impulse * arm / inertia, rel=1e-6)


@pytest.mark.parametrize("rate", [1, 4, 30])
def test_a_ball_slides_outwards_along_a_turning_door(rate):
    world, r = World(gravity=(0, 0, 0)), 0.05
    world.add(Box(size=(20, 0.1, 1)), kind="kinematic", angular_velocity=(0, 0, rate), material=ICE)
    start = Vec3(0.3, 2 * r, 0)
    ball = world.add(Sphere(radius=r), position=start, velocity=Vec3(0, 0, rate).cross(start))
    ball.velocity += (rate * 0.2, 0, 0)
    world.record(2 / rate)
    along = about_z(-2).rotate(ball.position).x
    assert along == pytest.approx(0.3 * math.cosh(2) + 0.2 * math.sinh(2), rel=0.01)


@pytest.mark.parametrize("restitution", [0.5, 0.9])
def test_a_bat_adds_its_own_speed_to_the_rebound(restitution):
    world, material = World(gravity=(0, 0, 0)), Material(restitution=restitution)
    world.add(Box(size=(0.1, 1, 1)), kind="kinematic", velocity=(30, 0, 0))
    ball = world.add(
        Sphere(radius=0.04), position=(2, 0, 0), velocity=(-40, 0, 0), material=material
    )
    world.record(0.1)
    assert ball.velocity.x == pytest.approx(30 + restitution * 70, rel=1e-9)


@pytest.mark.parametrize(("r", "tilt"), [(0.5, 0.3), (0.05, 0.3), (0.012, 0.6), (0.05, 0.1)])
def test_a_coin_wobbles_steadily_on_its_rim(r, tilt):
    world, h, sine, cosine = on_floor(ROUGH), r / 100, math.sin(tilt), math.cos(tilt)
    turn, shape = about_z(tilt), Cylinder(radius=r, height=h)
    rim, axis = turn.rotate((-r, -h / 2, 0)), turn.rotate((0, 1, 0))
    spin = (Vec3(0, 1, 0) - axis * cosine) * math.sqrt(4 * G / (r * sine))
    rolling = {"angular_velocity": spin, "velocity": rim.cross(spin), "material": ROUGH}
    coin = world.add(shape, position=(0, -rim.y, 0), orientation=turn, **rolling)
    heights = world.record(3).positions[:, coin, 1]
    assert heights == pytest.approx(-rim.y, rel=0.05)


@sizes
def test_a_cube_that_is_stopped_at_its_edge_tips_with_three_quarters_of_its_speed(size):
    world, grippy = on_floor(ICE, gravity=(0, 0, 0)), Material(static_friction=1000)
    ridge = Box(size=(size, size / 50, 4 * size))
    world.add(ridge, kind="static", position=(1.1 * size, 0, 0), material=grippy)
    start = {"position": (0, size / 2, 0), "velocity": (size, 0, 0), "material": grippy}
    cube = world.add(Box(size=(size, size, size)), **start)
    world.record(7 / 60)
    assert cube.angular_velocity.z == pytest.approx(-0.49 / (1 / 6 + 0.5**2 + 0.49**2), rel=0.02)


@pytest.mark.parametrize("restitution", [0.5, 0.9])
@pytest.mark.parametrize("time_step", [1 / 60, 1 / 1000])
def test_a_ball_ends_its_hops_in_a_finite_time(restitution, time_step):
    world = on_floor(Material(restitution=restitution), time_step=time_step)
    ball = world.add(Sphere(radius=0.1), position=(0, 0.3, 0))
    expected = math.sqrt(0.4 / G) * (1 + restitution) / (1 - restitution)
    run = world.record(expected + 0.2)
    last = run.times[np.abs(run.velocities[:, ball, 1]) > 1e-4].max()
    assert last == pytest.approx(expected, abs=2 * time_step / (1 - restitution))


def test_a_planet_keeps_its_ellipse():
    world = World(gravity=(0, 0, 0))
    planet = world.add(Sphere(radius=0.01), position=(1, 0, 0), velocity=(0, 1.2, 0))
    distances = []
    for _ in range(3600):
        planet.apply_force(planet.position / -(planet.position.length() ** 3))
        world.step()
        distances.append(planet.position.length())
    assert (min(distances), max(distances)) == pytest.approx((1, 1.44 / 0.56), rel=1e-3)


def test_a_charge_circles_in_a_magnetic_field():
    world = World(gravity=(0, 0, 0), forces=lambda _, __, velocity: velocity.cross((0, 0, 2)))
    charge = world.add(Sphere(radius=0.01), position=(0, 1, 0), velocity=(2, 0, 0))
    world.record(30)
    assert charge.position.length() == pytest.approx(1, rel=1e-3)


def test_a_log_on_a_spring_swings_with_one_and_a_half_times_its_mass():
    world, places = on_floor(ROUGH), []
    log = world.add(Cylinder(0.2, 1), position=(0.1, 0.2, 0), orientation=LYING, material=ROUGH)
    for _ in range(1200):
        log.apply_force((-30 * log.position.x, 0, 0))
        world.step()
        places.append(log.position.x)
    assert period_of(np.array(places)) == pytest.approx(math.tau * math.sqrt(1.5 / 30), rel=1e-3)
    assert max(places[-200:]) == pytest.approx(0.1, rel=0.01)


def test_a_block_on_a_spring_loses_the_same_distance_in_each_swing():
    material = Material(static_friction=0.05)
    world, places = on_floor(material), []
    block = world.add(Box(size=(0.4, 0.1, 0.4)), position=(0.5, 0.05, 0), material=material)
    for _ in range(330):
        block.apply_force((-20 * block.position.x, 0, 0))
        world.step()
        places.append(block.position.x)
    assert max(places[210:300]) == pytest.approx(0.5 - 3 * 4 * 0.05 * G / 20, rel=0.01)


def test_a_torsion_spring_keeps_its_amplitude():
    world, angles = World(gravity=(0, 0, 0)), []
    wheel = world.add(Sphere(radius=1), mass=2.5, angular_velocity=(0, 0, 2))
    for _ in range(1800):
        angles.append(2 * math.asin(wheel.orientation.z))
        wheel.apply_torque((0, 0, -25 * angles[-1]))
        world.step()
    assert max(angles[-300:]) == pytest.approx(0.4, rel=0.01)
