"""Mechanisms for the tests, and measurements of them that use only a recording."""

from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

from physics import Box, Capsule, Sphere, World, joints

G = 9.81
X, Y, Z = np.eye(3)
ORIGIN = np.zeros(3)


def in_space(**options):
    return World(gravity=(0, 0, 0), **options)


def rod(world, start, end, mass=1.0, **options):
    """A thin box that collides with no other such rod."""
    span = np.subtract(end, start)
    turn = Rotation.align_vectors([span], [X])[0].as_quat(scalar_first=True)
    shape = Box(size=(np.linalg.norm(span), 0.05, 0.05))
    options = {"layer": "rods", "ignores": "rods", **options}
    return world.add(shape, mass=mass, position=start + span / 2, orientation=turn, **options)


def chain(world, points, first=None, kind=lambda at: joints.Ball(at=at)):
    links = [first]
    for start, end in pairwise(points):
        links.append(rod(world, start, end))
        world.join(links[-2], links[-1], kind(start))
    return links[1:]


def random_tree(seed, anchored, limits=False, **options):
    """Two to eight bodies that do not collide, with every kind of joint, after a first step."""
    chance = np.random.default_rng(seed)
    size = 10 ** chance.uniform(-0.7, 0.5)
    world, bodies = World(**options) if anchored else in_space(**options), []
    for index in range(chance.integers(2, 9)):
        parent = bodies[chance.integers(index)] if bodies else None
        start = ORIGIN if parent is None else np.array(parent.position)
        place = start + size * chance.normal(size=3) * 0.5
        shape = [
            Box(size=size * chance.uniform(0.1, 0.8, 3)),
            Sphere(radius=size * 0.2),
            Capsule(radius=size * 0.08, height=size * 0.6),
        ][chance.integers(3)]
        body = world.add(
            shape,
            mass=10 ** chance.uniform(-1, 1),
            position=place,
            orientation=chance.normal(size=4),
            velocity=chance.normal(size=3) * size**0.5,
            angular_velocity=2 * chance.normal(size=3),
            ignores="default",
        )
        bodies.append(body)
        if parent is not None or anchored:
            world.join(parent, body, _random_joint(chance, start, place, size, limits))
    world.step()  # The joints stop the part of the random motion that they forbid.
    return world


def _random_joint(chance, start, end, size, limited):
    at, axis = (start + end) / 2 + 0.1 * size * chance.normal(size=3), chance.normal(size=3)
    if limited:
        return [
            joints.Ball(at=at, axis=axis, swing=0.7, twist=0.5),
            joints.Hinge(at=at, axis=axis, limits=(-0.4, 1)),
            joints.Slider(axis=axis, limits=(-0.2 * size, 0.3 * size)),
            joints.Distance(on_a=start, on_b=at, limits=(0, 1.2 * np.linalg.norm(at - start))),
        ][chance.integers(4)]
    return [
        joints.Ball(at=at),
        joints.Hinge(at=at, axis=axis),
        joints.Distance(on_a=start + (at - end) / 3, on_b=at),
        joints.Fixed(),
    ][chance.choice(4, p=(0.35, 0.35, 0.2, 0.1))]


def _rotations(quaternions):
    return Rotation.from_quat(quaternions, scalar_first=True)


def joint_frames(run, joint):
    """The anchor and the orientation of a joint in each of its bodies, in every frame."""
    records, frames = run.joints, []
    ends = records.bodies[joint], records.anchors[joint], records.frames[joint]
    for body, anchor, frame in zip(*ends, strict=True):
        turn = _rotations(run.orientations[:, body] if body >= 0 else (1, 0, 0, 0))
        origin = run.positions[:, body] if body >= 0 else ORIGIN
        frames.append((origin + turn.apply(anchor), turn * _rotations(frame)))
    return frames


def opening(run):
    """The most by which any joint has left what it allows, in metres or radians."""
    errors = [0.0]
    for joint, kind in enumerate(run.joints.kinds):
        (point_a, frame_a), (point_b, frame_b) = joint_frames(run, joint)
        offset, relative = frame_a.inv().apply(point_b - point_a), frame_a.inv() * frame_b
        turn, tilt = relative.as_rotvec(), relative.apply(X)
        w, x = relative.as_quat(canonical=True, scalar_first=True).T[:2]
        free, locked = {
            "ball": (2 * np.arctan2(x, w), [offset]),
            "hinge": (run.joints.positions[:, joint], [offset, tilt - X]),
            "slider": (offset[:, 0], [offset[:, 1:], turn]),
            "distance": (np.linalg.norm(offset, axis=1), []),
            "fixed": (w * 0, [offset, turn]),
        }[kind]
        swing = np.arccos(tilt[:, 0].clip(-1, 1)) - run.joints.swings[joint]
        beyond = free - free.clip(*run.joints.limits[joint])
        errors += [np.abs(each).max() for each in (*locked, beyond, swing.clip(0))]
    return max(errors)


def momenta(world):
    bodies = [body for body in world.bodies if body.kind == "dynamic"]
    linear = [body.mass * np.array(body.velocity) for body in bodies]
    angular = [
        np.cross(body.centre_of_mass, momentum) + np.array(body.inertia) @ body.angular_velocity
        for body, momentum in zip(bodies, linear, strict=True)
    ]
    return np.sum(linear, axis=0), np.sum(angular, axis=0)


def greatest_rise(run):
    energies = run.energies.total
    return (energies - np.minimum.accumulate(energies)).max()


def period_of(signal, dt=1 / 60):
    """From the upward crossings of zero."""
    before = np.flatnonzero((signal[:-1] < 0) & (signal[1:] >= 0))
    times = (before + signal[before] / (signal[before] - signal[before + 1])) * dt
    return (times[-1] - times[0]) / (len(times) - 1)
