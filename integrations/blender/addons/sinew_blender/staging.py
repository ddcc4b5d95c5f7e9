"""Chooses the place that sinew takes for the origin.

Its tools mirror across the origin, start motion there, and have the floor there. In Blender an action plays the same
wherever its armature stands, so a character is worked on where it stands.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from . import actions, transforms
from .parts import Part, holds_controls, lineage, skeleton_of
from .transforms import IDENTITY, Array

OBJECT_CHANNELS = ("location", "rotation_", "scale", "delta_")


def stage_of(armature: Any) -> Array:
    """Its origin and heading. If the origin lies above the feet, as at the hips, the world's floor counts."""
    world = Part(armature).world
    heights = transforms.moved(world, np.array([bone.head_local for bone in armature.data.bones]))[:, 2]
    stands_on_origin = world[2, 3] <= heights.min() + 0.05 * np.ptp(heights)
    z, w = transforms.decompose(world[None])[1][0, 2:]
    heading = (0, 0, z, w) if math.hypot(z, w) > 1e-3 else (0, 0, 0, 1)
    return transforms.compose(world[:3, 3] * (1, 1, stands_on_origin), np.array(heading), np.ones(3))


def _travels(thing: Any) -> bool:
    data = thing.animation_data
    users = [data, *(strip for track in data.nla_tracks for strip in track.strips)] if data else []
    paths = [path for user in users for path in actions.play_of(user).paths()]
    paths += [driver.data_path for driver in data.drivers] if data else []
    return bool(thing.constraints or thing.parent_bone or any(path.startswith(OBJECT_CHANNELS) for path in paths))


def origin_for(things: list[Any]) -> Array:
    """That of a rig's controls, or the stage of a lone character whose object stands still. Otherwise the world's."""
    for thing in filter(holds_controls, things):
        return transforms.without_scale(Part(thing).world)
    armatures = [thing for thing in things if thing.type == "ARMATURE" and thing.data.bones]
    if len(armatures) != 1 or any(map(_travels, lineage(armatures[0]))):
        return IDENTITY
    (armature,) = armatures
    is_alone = all(armature in [*lineage(thing), skeleton_of(thing)] or thing in lineage(armature) for thing in things)
    return stage_of(armature) if is_alone else IDENTITY
