"""Works out the channels that put objects and bones where a file has their nodes."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from . import transforms
from .document import Node
from .parts import Part, Space, parts_of
from .transforms import IDENTITY, Array, from_blender, inverse, to_blender


class Link(NamedTuple):
    node: Node
    fit: Array | None  # from the part's axes to the node's; None for a skin, which only its joints move
    rides: bool = False  # the node is another bone's


def _object_frame(part: Part, worlds: dict[Part, Array]) -> Array:
    """What its channels are relative to."""
    above = part.parent
    if not above:
        return IDENTITY
    frame = worlds[above]
    if above.bone:
        bone = above.holder.bone
        frame = frame @ (inverse(from_blender(bone.matrix_local)) if bone.use_relative_parent
                         else transforms.moving((0, bone.length, 0)))
    found: Array = frame @ from_blender(part.thing.matrix_parent_inverse)
    return found


def _unusual_basis(part: Part, worlds: dict[Part, Array]) -> Array:
    """Of a bone that does not simply inherit its parent's matrix."""
    bone, to_armature = part.holder.bone, inverse(worlds[Part(part.thing)])
    above = part.parent
    assert above
    bases = []
    for pose, parent in zip(to_armature @ worlds[part], to_armature @ worlds[above]):
        given = {}
        if above.bone:
            given = {"parent_matrix": to_blender(parent), "parent_matrix_local": bone.parent.matrix_local}
        bases.append(bone.convert_local_to_pose(to_blender(pose), bone.matrix_local, invert=True, **given))
    return np.array(bases, float)


def solve(things: list[Any], links: dict[Part, Link], nodes: dict[Node, Array], space: Space,
          outside: dict[Part, Array]) -> dict[Part, Array]:
    """Each linked part's `matrix_basis`. `things` has parents first, and `outside` the worlds of any other parents."""
    worlds, bases = dict(outside), {}
    count = len(next(iter(nodes.values())))
    for part in (part for thing in things for part in parts_of(thing)):
        above, link = part.parent, links.get(part)
        frame = worlds[above] @ part.rest_from(above) if part.bone and above else _object_frame(part, worlds)
        if not link or link.fit is None:
            own = IDENTITY if part.bone else from_blender(part.thing.matrix_basis)
            worlds[part] = np.broadcast_to(frame @ own, (count, 4, 4))
            continue
        worlds[part] = space.to_blender @ nodes[link.node] @ link.fit
        bone = part.holder.bone if part.bone else None
        if bone and bone.use_connect and link.rides:
            worlds[part][:, :3, 3] = frame[:, :3, 3]
        if bone and not (bone.use_inherit_rotation and bone.use_local_location and bone.inherit_scale == "FULL"):
            bases[part] = _unusual_basis(part, worlds)
        else:
            bases[part] = inverse(frame) @ worlds[part]
    return bases


def _without_deltas(thing: Any, positions: Array, rotations: Array, scales: Array) -> tuple[Array, Array, Array]:
    mode = thing.rotation_mode
    if mode != "AXIS_ANGLE":
        delta = thing.delta_rotation_quaternion.normalized() if mode == "QUATERNION" else thing.delta_rotation_euler
        turns = transforms.compose(0 * positions, rotations, np.ones_like(scales))
        rotations = transforms.decompose(inverse(from_blender(delta.to_matrix().to_4x4())) @ turns)[1]
    return positions - thing.delta_location, rotations, scales / [factor or 1 for factor in thing.delta_scale]


def channels(part: Part, bases: Array) -> dict[str, Array]:
    """In the rotation mode that it has."""
    holder, name = part.holder, part.rotation_channel
    if part.bone:
        positions, rotations, scales = transforms.decompose(bases, holder.scale)
    else:
        usual_scale = np.multiply(holder.scale, holder.delta_scale)
        positions, rotations, scales = _without_deltas(holder, *transforms.decompose(bases, usual_scale))
    near = (1, 0, 0, 0) if holder.rotation_mode == "QUATERNION" else (0, 0, 0) if part.bone else holder.rotation_euler
    turns = transforms.rotation_channels(rotations, holder.rotation_mode, near)
    return {"location": positions, name: turns, "scale": scales}
