"""A scene as one block of bytes, which js/unpack.js reads without copying.

The block is a little-endian uint32 that gives a JSON header's length, the header, then the arrays.
In the header each array is replaced by its type, offset and length.
"""

import dataclasses
import json
import struct
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from figures._viewer.camera import Viewpoint
from figures._viewer.joints.segments import Segments, Transforms
from figures._viewer.look import LOOK
from figures._viewer.meshes import Array, Mesh
from figures._viewer.scene import Pane, Scene
from figures._viewer.tracking import action_bounds, movable_bodies
from physics import Recording

_ALIGNMENT = 8  # a JavaScript typed array must start at a multiple of its element's size
_PACKED_MESHES: WeakKeyDictionary[Mesh, dict[str, Any]] = WeakKeyDictionary()


def packed(
    scene: Scene, *, with_overlays: bool = True, planned_times: Sequence[Array] = ()
) -> bytes:
    """Unless ``with_overlays`` is true, the arrays that only the overlays draw are left out.

    If the runs are unfinished, ``planned_times`` has for each the times that it will have.
    """
    panes = []
    for pane in scene.panes:
        motion = motion_of(pane, pane.run, scene.home)
        overlays = overlays_of(pane, pane.run) if with_overlays else {}
        panes.append(appearance_of(pane) | motion | overlays)
    unfinished = {}
    if planned_times:
        unfinished = {"simulatedTo": float(min(pane.times[-1] for pane in scene.panes))}
        for tree, times in zip(panes, planned_times, strict=True):
            tree["times"] = times.astype("<f8")
    clock = {"time": scene.time, "clockStart": float(scene.panes[0].run.times[0])}
    return pack(view_of(scene) | clock | unfinished | {"panes": panes})


def view_of(scene: Scene) -> dict[str, Any]:
    return {
        "look": dataclasses.asdict(LOOK),
        "aspect": scene.aspect,
        "camera": dataclasses.asdict(scene.home) | {"target": scene.home.target.tolist()},
        "keepInView": scene.keep_in_view,
        "overlays": scene.overlays,
    }


def appearance_of(pane: Pane) -> dict[str, Any]:
    """What is the same in every frame."""
    run = pane.run
    return {
        "label": pane.label,
        "bodyCount": len(run.shapes),
        "finiteBodies": pane.finite_bodies,
        "names": {body: run.names[body] for body in movable_bodies(run) if run.names[body]},
        "followed": pane.followed,
        "groups": [
            {
                "mesh": _mesh(group.mesh),
                "lowDetailMesh": group.mesh.low_detail and _mesh(group.mesh.low_detail),
                "infinite": group.mesh.infinite,
                "bodies": group.bodies.tolist(),
                "scales": float32(group.scales),
                "colours": float32(group.colours),
                "opacities": float32(group.opacities),
            }
            for group in pane.groups
        ],
        "jointParts": [
            {
                "mesh": _mesh(group.mesh),
                "segments": _segments(group.segments),
                "radii": float32(group.radii),
                "colours": float32(group.colours),
            }
            for group in pane.joints.parts
        ],
    }


def motion_of(pane: Pane, run: Recording, home: Viewpoint) -> dict[str, Any]:
    """The frames of the pane's run, or of another run of the same bodies and joints."""
    joints = {
        "count": len(run.joints),
        "active": run.joints.active.astype("u1"),
        "extras": _extras(pane.joints.part_transforms, run),
    }
    return {
        "times": (run.times - run.times[0]).astype("<f8"),
        "positions": float32(run.positions),
        "orientations": float32(run.orientations),
        "active": None if run.active.all() else run.active.astype("u1"),
        "action": float32(action_bounds(run, home)),
        "joints": joints if pane.joints.parts else None,
    }


def overlays_of(pane: Pane, run: Recording, *, with_joints: bool = True) -> dict[str, Any]:
    contacts = run.contacts
    return {
        "jointDiagram": _joint_diagram(pane, run) if with_joints and pane.joints.parts else None,
        "velocities": float32(run.velocities),
        "bounds": float32(run.bounds),
        "contactStarts": np.cumsum([0, *(len(each.points) for each in contacts)]).astype("<u4"),
        "contactPoints": float32(np.concatenate([each.points for each in contacts])),
        "contactNormals": float32(np.concatenate([each.normals for each in contacts])),
    }


def _joint_diagram(pane: Pane, run: Recording) -> dict[str, Any]:
    lines = [
        {"colour": colour, "segments": _segments(segments)}
        for colour, segments in pane.joints.diagram.items()
    ]
    return {"lines": lines, "extras": _extras(pane.joints.diagram_transforms, run)}


def _segments(segments: Segments) -> dict[str, Any]:
    return {
        "joints": segments.joints.astype("<u4"),
        "transforms": segments.transforms.astype("<i4"),
        "points": float32(segments.points),
    }


def _extras(transforms: Transforms, run: Recording) -> dict[str, Any]:
    positions, orientations, scales = np.split(float32(transforms.extras_in(run)), [3, 7], axis=2)
    count = positions.shape[1]
    return {"count": count, "positions": positions, "orientations": orientations, "scales": scales}


def _mesh(mesh: Mesh) -> dict[str, Any]:
    if mesh not in _PACKED_MESHES:
        vertices = _vertices(mesh)
        indices = np.arange(len(vertices))
        if not mesh.creases.any():  # Otherwise few corners are alike, and the search is wasted.
            vertices, indices = _deduplicated(vertices)
        triangles = {"vertices": vertices, "indices": indices.astype("<u4")}
        _PACKED_MESHES[mesh] = triangles | {"extent": _extent(mesh)}
    return _PACKED_MESHES[mesh]


def _deduplicated(rows: Array) -> tuple[Array, Array]:
    """The distinct rows, and each row's place among them. A shared vertex is then lit once.

    They stay in the order of first use, which a renderer's vertex cache relies on.
    """
    _, firsts, places = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return rows[firsts[order]], np.argsort(order)[places.ravel()]


def _extent(mesh: Mesh) -> dict[str, Any]:
    """The bounding box and bounding sphere of the mesh. The sphere is centred on the origin."""
    corners = mesh.corners.reshape(-1, 3)
    return {
        "lower": corners.min(axis=0).tolist(),
        "upper": corners.max(axis=0).tolist(),
        "radius": float(np.linalg.norm(corners, axis=1).max()),
    }


def float32(array: Array) -> Array:
    with np.errstate(over="ignore"):  # a body beyond 1e38 m is out of the picture either way
        return array.astype("<f4")


def _vertices(mesh: Mesh) -> Array:
    """Ten numbers a vertex: position, normal, marking, and barycentric coordinates.

    A coordinate is zero along the opposite edge if that is a crease. Otherwise it is 1 everywhere.
    """
    markings = np.repeat(mesh.markings[:, None, None], 3, axis=1)
    barycentric = np.where(mesh.creases[:, None, :], np.eye(3), 1.0)
    columns = [mesh.corners, mesh.normals, markings, barycentric]
    return float32(np.concatenate(columns, axis=2)).reshape(-1, 10)


def pack(tree: dict[str, Any]) -> bytes:
    arrays = bytearray()

    def append_array(array: Array) -> dict[str, Any]:
        place = {"array": array.dtype.name, "offset": len(arrays), "length": array.size}
        arrays.extend(array.tobytes() + bytes(-array.nbytes % _ALIGNMENT))
        return place

    header = json.dumps(tree, default=append_array, allow_nan=False).encode()
    header += b" " * (-(4 + len(header)) % _ALIGNMENT)
    return struct.pack("<I", len(header)) + header + arrays
