"""The other engines for which we can translate joints."""

import importlib.util

from benchmarks.joints.in_mujoco import MuJoCo
from benchmarks.joints.in_pybullet import PyBullet


def installed() -> list[type]:
    return [peer for peer in (PyBullet, MuJoCo) if importlib.util.find_spec(peer.module)]
