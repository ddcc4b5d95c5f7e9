"""Makes a rig's controls fit to be animated in Pose Mode."""

from __future__ import annotations

import math
from typing import Any

import bpy

LENGTH = 0.1  # metres; a control's shape is drawn relative to it
FRAME_SUFFIX = "_frame"
SHAPE_NAME = "sinew_control"
SHAPE_SIDES = 16
FINE_SETS = {"wind", "direct", "tweaks", "twists", "followers"}
FINE_SIZE, MAIN_SIZE = 0.25, 1.5


def _shape() -> Any:
    """Three rings, in an object that is in no scene."""
    if SHAPE_NAME not in bpy.data.objects:
        ring = [(math.cos(angle), math.sin(angle), 0) for angle in
                (math.tau * side / SHAPE_SIDES for side in range(SHAPE_SIDES))]
        points = [point[axis:] + point[:axis] for axis in range(3) for point in ring]
        edges = [(point, point - point % SHAPE_SIDES + (point + 1) % SHAPE_SIDES) for point in range(len(points))]
        mesh = bpy.data.meshes.new(SHAPE_NAME)
        mesh.from_pydata(points, edges, [])
        bpy.data.objects.new(SHAPE_NAME, mesh)
    return bpy.data.objects[SHAPE_NAME]


def dress(armature: Any) -> None:
    """A frame only shows where its control's channels are zero, so it is hidden. The rig ignores the object's place."""
    armature.lock_location = armature.lock_rotation = armature.lock_scale = (True, True, True)
    armature.show_in_front = True
    for bone in armature.pose.bones:
        if any(bone.name == child.name + FRAME_SUFFIX for child in bone.children):
            (bone if bpy.app.version >= (5, 0, 0) else bone.bone).hide = True
            continue
        sets = [name.strip() for name in bone.get("selection_sets", "").split(",") if name.strip()]
        size = FINE_SIZE if FINE_SETS.intersection(sets) else MAIN_SIZE if len(bone.children) > 1 else 0.7
        bone.custom_shape, bone.custom_shape_scale_xyz = _shape(), (size, size, size)
        for name in sets if bpy.app.version >= (4, 0, 0) else ():
            groups = armature.data.collections
            if name != "controls":
                (groups.get(name) or groups.new(name)).assign(bone)


def describe_attributes(armature: Any, rig: dict[str, Any]) -> None:
    """Gives the sliders their ranges and tips. `rig` is as `rig info` lists it."""
    bones = {bone.name.rpartition(":")[2]: bone for bone in armature.pose.bones}
    for attribute in rig["attributes"]:
        bone, name = bones.get(attribute["control"]), attribute["name"]
        if not bone or name not in bone:
            continue
        kind, choices = type(bone[name]), attribute.get("choices") or []
        facts = {"min": attribute.get("least"), "max": attribute.get("most"), "default": attribute.get("default")}
        if choices:
            facts = {"min": 0, "max": len(choices) - 1}
        tip = " ".join([attribute.get("help") or "", ", ".join(f"{n}: {word}" for n, word in enumerate(choices))])
        numbers = {key: kind(value) for key, value in facts.items() if isinstance(value, (int, float))}
        bone.id_properties_ui(name).update(description=tip.strip().rstrip("."), **numbers)
