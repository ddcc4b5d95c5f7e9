"""Objects and bones under one name, and the space that sinew sees them in."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Iterable

import bpy
import numpy as np

from . import transforms
from .document import RIG_PROPERTY, VISIBLE, Value, is_property
from .transforms import IDENTITY, Array

MESH_TYPES = {"MESH", "CURVE", "SURFACE", "FONT"}
COLLISION_PREFIXES = ("UCX_", "UBX_", "USP_", "UCP_")
ROTATION_CHANNELS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}


class Refusal(Exception):
    """What the user asked for cannot be done. The message says why."""


class Space:
    """sinew works in metres, Y up and seconds. `origin` is the place in Blender's world that it takes for its own."""

    def __init__(self, scene: Any, origin: Array = IDENTITY) -> None:
        units = scene.unit_settings
        self.metres: float = 1 if units.system == "NONE" else float(f"{units.scale_length:.7g}")
        self.rate = Fraction(scene.render.fps / scene.render.fps_base).limit_denominator(1001)
        self.fps = float(self.rate)
        self.bone_axes = transforms.scaling(1 / self.metres)
        self.object_axes = transforms.inverse(transforms.Z_UP_TO_Y_UP) @ self.bone_axes
        self.to_blender = origin @ self.object_axes
        self.to_sinew = transforms.inverse(self.to_blender)

    def axes_of(self, part: Part) -> Array:
        """From its node's axes to its own. Bones and cameras keep theirs, and other objects turn with the world."""
        return self.bone_axes if part.bone or part.thing.type == "CAMERA" else self.object_axes


@dataclass(frozen=True)
class Part:
    """An object, or the bone of that name in it."""

    thing: Any
    bone: str = ""

    @property
    def name(self) -> str:
        return str(self.bone or self.thing.name)

    @property
    def holder(self) -> Any:
        """What has its channels, constraints and custom properties."""
        return self.thing.pose.bones[self.bone] if self.bone else self.thing

    @property
    def parent(self) -> Part | None:
        above = self.holder.parent
        if self.bone:
            return Part(self.thing, above.name if above else "")
        if above and self.thing.parent_type == "BONE" and above.pose and self.thing.parent_bone in above.pose.bones:
            return Part(above, self.thing.parent_bone)
        return Part(above) if above else None

    @property
    def rotation_channel(self) -> str:
        return ROTATION_CHANNELS.get(self.holder.rotation_mode, "rotation_euler")

    def rest_from(self, above: Part) -> Array:
        """Where this bone rests, seen from another bone or from its armature."""
        rest = transforms.from_blender(self.holder.bone.matrix_local)
        return transforms.inverse(above.rest_from(Part(self.thing))) @ rest if above.bone else rest

    @property
    def world(self) -> Array:
        world = transforms.from_blender(self.thing.matrix_world)
        return world @ transforms.from_blender(self.holder.matrix) if self.bone else world

    def path(self, channel: str) -> str:
        if not self.bone:
            return channel
        return f'pose.bones{quoted(self.bone)}{"" if channel.startswith("[") else "."}{channel}'

    def place_of(self, value: Value) -> tuple[Any, str]:
        """The data-block whose action keys it, and its data path there."""
        if value.kind == "shape":
            return self.thing.data.shape_keys, f"key_blocks{quoted(value.name)}.value"
        return self.thing, "hide_render" if value == VISIBLE else self.path(quoted(value.name))

    def properties(self) -> dict[str, Any]:
        """Those that the user made, and no add-on's."""
        declared = self.holder.bl_rna.properties
        found = {name: plain(value) for name, value in self.holder.items()
                 if not (name in declared and declared[name].is_runtime)}
        return {name: value for name, value in found.items() if is_property(name, value)}

    def shapes(self) -> list[Any]:
        keys = self.thing.data.shape_keys if self.thing.type == "MESH" else None
        return list(keys.key_blocks[1:]) if keys and keys.use_relative else []


def quoted(name: str) -> str:
    return f'["{bpy.utils.escape_identifier(name)}"]'


def plain(value: Any) -> Any:
    """Blender's arrays as lists."""
    is_array = hasattr(value, "__len__") and not isinstance(value, str) and not hasattr(value, "keys")
    return list(value) if is_array else value


def assign(owner: Any, path: str, value: Any) -> None:
    """Sets what a data path leads to."""
    if path.endswith('"]'):
        start = path.rindex('["')
        holder = owner.path_resolve(path[:start]) if start else owner
        holder[bpy.utils.unescape_identifier(path[start + 2:-2])] = value
    else:
        above, _, name = path.rpartition(".")
        setattr(owner.path_resolve(above) if above else owner, name, value)


def parts_of(thing: Any) -> list[Part]:
    """The object and its bones, with parents first."""
    bones = [bone for bone in thing.data.bones if not bone.parent] if thing.type == "ARMATURE" else []
    pending, names = bones[::-1], [""]
    while pending:
        bone = pending.pop()
        names.append(bone.name)
        pending.extend(list(bone.children)[::-1])
    return [Part(thing, name) for name in names]


def holds_controls(thing: Any) -> bool:
    return bool(thing.type == "ARMATURE" and RIG_PROPERTY in thing)


def skeleton_of(thing: Any) -> Any:
    """The armature that deforms a mesh, or None."""
    for modifier in thing.modifiers:
        if modifier.type == "ARMATURE" and modifier.object and modifier.use_vertex_groups:
            return modifier.object
    return thing.parent if thing.parent_type == "ARMATURE" else None


def lineage(thing: Any) -> list[Any]:
    return [thing, *lineage(thing.parent)] if thing else []


def is_for_collision(thing: Any) -> bool:
    return bool(thing.name.startswith(COLLISION_PREFIXES) or thing.get("collision_proxy"))


def gather(context: Any, chosen: Iterable[Any]) -> list[Any]:
    """With what belongs to them: armatures, skins, the rest of a rig, and what is below. Parents come first."""
    everything = list(context.view_layer.objects)
    tops = set(chosen)
    tops |= {partner.thing for thing in tops for partner in thing.sinew.partners if partner.thing}
    tops |= {skeleton_of(thing) for thing in everything if tops.intersection(lineage(thing))} - {None}
    found = set(tops)
    for thing in everything:
        line = lineage(thing)
        is_wanted = thing.visible_get() or thing.type == "EMPTY" or is_for_collision(thing)
        if is_wanted and (tops.intersection(line) or skeleton_of(thing) in tops):
            highest = max((place for place, above in enumerate(line) if above in tops), default=0)
            found.update(line[:highest + 1])
    return sorted(found, key=lambda thing: (len(lineage(thing)), thing.name))


def array_of(collection: Any, name: str, width: int = 1, kind: Any = np.float32) -> Array:
    flat = np.empty(len(collection) * width, kind)
    collection.foreach_get(name, flat)
    return flat.reshape(-1, width)
