"""A 3D rigid-body engine, written to be read. SI units, radians, right-handed, y up."""

from physics import broadphase, budget, geometry, joints, maths, mechanics, scenes, solvers, traces
from physics.body import Body
from physics.errors import SimulationError
from physics.events import Event
from physics.geometry import (
    Box,
    Capsule,
    Compound,
    ConvexHull,
    Cylinder,
    Plane,
    Sphere,
    TriangleMesh,
)
from physics.material import Material
from physics.maths import Pose, Quat, Vec3
from physics.prediction import Prediction
from physics.queries import BodyHit
from physics.recording import Contacts, Energies, JointRecords, Recording
from physics.world import World

__all__ = [
    "Body",
    "BodyHit",
    "Box",
    "Capsule",
    "Compound",
    "Contacts",
    "ConvexHull",
    "Cylinder",
    "Energies",
    "Event",
    "JointRecords",
    "Material",
    "Plane",
    "Pose",
    "Prediction",
    "Quat",
    "Recording",
    "SimulationError",
    "Sphere",
    "TriangleMesh",
    "Vec3",
    "World",
    "broadphase",
    "budget",
    "geometry",
    "joints",
    "maths",
    "mechanics",
    "scenes",
    "solvers",
    "traces",
]
