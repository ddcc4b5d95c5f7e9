"""Carries poses, curves and meshes between Python's arrays and the library's."""

from __future__ import annotations

from ctypes import sizeof
from typing import Any, Sequence

from ._animation import Curve, Mesh, Poses
from ._arrays import Array, address_of, copied, packed
from ._handle import Handle
from ._library import CurveStruct, MeshStruct, PosesStruct

REST = -1


def read_poses(handle: Handle, take: int, times: Any) -> Poses:
    found = PosesStruct(sizeof(PosesStruct))
    chosen = packed([] if times is None else times, "d", "times")
    with handle.calling("poses_read", take, None if times is None else address_of(chosen), len(chosen), found):
        shape = found.frame_count, found.node_count
        return Poses(
            copied(found.times, "d", found.frame_count),
            copied(found.positions, "d", *shape, 3),
            copied(found.rotations, "d", *shape, 4),
            copied(found.scales, "d", *shape, 3),
        )


def write_poses(handle: Handle, take: int, layer: int, poses: Poses, nodes: Sequence[int] | None) -> None:
    times = packed(poses.times, "d", "times")
    shape = len(times), handle.get("node_count")
    arrays = [
        times,
        packed(poses.positions, "d", "positions", (*shape, 3)),
        packed(poses.rotations, "d", "rotations", (*shape, 4)),
        packed(poses.scales, "d", "scales", (*shape, 3)),
    ]
    chosen = packed(nodes or [], "i", "nodes")
    given = PosesStruct(sizeof(PosesStruct), *shape, *map(address_of, arrays))
    handle.call("poses_write", take, layer, given, None if nodes is None else address_of(chosen), len(chosen))


def read_curve(handle: Handle, take: int, layer: int, node: int, channel: str) -> Curve:
    found = CurveStruct(sizeof(CurveStruct))
    with handle.calling("curve_read", take, layer, node, channel.encode(), found):
        count = found.key_count
        return Curve(
            copied(found.times, "d", count),
            copied(found.values, "d", count),
            copied(found.interpolations, "i", count),
            copied(found.slopes, "d", count, 2),
            copied(found.weights, "d", count, 2),
        )


def write_curve(handle: Handle, take: int, layer: int, node: int, channel: str, curve: Curve) -> None:
    times = packed(curve.times, "d", "times")
    count = len(times)
    arrays = [
        times,
        packed(curve.values, "d", "values", (count,)),
        None if curve.interpolations is None else packed(curve.interpolations, "i", "interpolations", (count,)),
        None if curve.slopes is None else packed(curve.slopes, "d", "slopes", (count, 2)),
        None if curve.weights is None else packed(curve.weights, "d", "weights", (count, 2)),
    ]
    given = CurveStruct(sizeof(CurveStruct), count, *(None if each is None else address_of(each) for each in arrays))
    handle.call("curve_write", take, layer, node, channel.encode(), given)


def sample_curve(handle: Handle, take: int, node: int, channel: str, times: Any) -> Array:
    times = packed(times, "d", "times")
    values = times[:]
    handle.call("curve_sample", take, node, channel.encode(), address_of(times), len(times), address_of(values))
    return memoryview(values)


def read_mesh(handle: Handle, take: int, time: float, node: int) -> Mesh:
    found = MeshStruct(sizeof(MeshStruct))
    with handle.calling("mesh_read", take, time, node, found):
        return Mesh(
            copied(found.points, "f", found.point_count, 3), copied(found.triangles, "i", found.triangle_count, 3)
        )
