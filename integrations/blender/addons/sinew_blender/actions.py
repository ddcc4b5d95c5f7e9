"""Actions and their curves. From Blender 4.4 an action has a slot for each data-block that it animates."""

from __future__ import annotations

from typing import Any, Iterable, NamedTuple

import bpy
import numpy as np

from .transforms import Array

HAS_SLOTS: bool = bpy.app.version >= (4, 4, 0)
CONSTANT, LINEAR = 0, 1  # Blender's numbers for these interpolations
BAKED = "sinew_baked"  # on an action of joints that a rig drives: the take that it was baked from
CYCLE_SETTINGS = ("mode_before", "mode_after", "cycles_before", "cycles_after", "mute")


class Play(NamedTuple):
    """An action as one data-block plays it."""

    action: Any = None
    slot: str = ""

    def slot_record(self) -> Any:
        return next((slot for slot in self.action.slots if slot.identifier == self.slot), None)

    def channels(self) -> Any:
        """What holds its `fcurves` and `groups`."""
        if not HAS_SLOTS:
            return self.action
        layers = self.action.layers
        strips = (layers[0] if layers else layers.new("Layer")).strips
        return (strips[0] if strips else strips.new(type="KEYFRAME")).channelbag(self.slot_record(), ensure=True)

    def curves(self) -> list[Any]:
        if not self.action or not HAS_SLOTS:
            return list(self.action.fcurves) if self.action else []
        slot = self.slot_record()
        bags = [strip.channelbag(slot) for layer in self.action.layers for strip in layer.strips] if slot else []
        return [curve for bag in bags if bag for curve in bag.fcurves]

    def paths(self) -> set[str]:
        return {curve.data_path for curve in self.curves()}


def play_of(user: Any) -> Play:
    """Of animation data or an NLA strip, or of None."""
    if not user or not user.action:
        return Play()
    if not HAS_SLOTS:
        return Play(user.action)
    return Play(user.action, user.action_slot.identifier) if user.action_slot else Play()


def set_play(user: Any, play: Play) -> None:
    user.action = play.action
    if HAS_SLOTS and play.action:
        user.action_slot = play.slot_record()


def add_slot(action: Any, owner: Any) -> Play:
    return Play(action, action.slots.new(owner.id_type, owner.name).identifier) if HAS_SLOTS else Play(action)


def owners_of(things: Iterable[Any]) -> list[Any]:
    """The data-blocks whose actions move these objects."""
    things = list(things)
    shapes = [thing.data.shape_keys for thing in things if thing.type == "MESH" and thing.data.shape_keys]
    return list(dict.fromkeys(things + shapes))


def is_layered(owner: Any) -> bool:
    """Whether more than its action decides how it moves."""
    data = owner.animation_data
    if not data:
        return False
    has_tracks = data.use_nla and any(track.is_solo or (track.strips and not track.mute) for track in data.nla_tracks)
    return bool(has_tracks or data.action_blend_type != "REPLACE" or data.action_influence != 1)


def tweaked(things: Iterable[Any]) -> str:
    """Why they cannot get another action now, if that is so."""
    names = [owner.name for owner in owners_of(things) if owner.animation_data and owner.animation_data.use_tweak_mode]
    return f"{names[0]} is in the NLA editor's tweak mode: leave that first" if names else ""


def stash(owner: Any, play: Play, name: str) -> None:
    """Keeps it on a muted NLA track."""
    track = owner.animation_data_create().nla_tracks.new()
    track.name, track.mute = name, True
    set_play(track.strips.new(name, int(play.action.frame_range[0]), play.action), play)


def write_curve(channels: Any, path: str, index: int, group: str, frames: Array, values: Array, steps: bool) -> None:
    """If it replaces a curve over the same frames, it repeats as that did."""
    old, cycles = channels.fcurves.find(path, index=index), []
    if old:
        if np.allclose(old.range(), frames[[0, -1]]):
            cycles = [{name: getattr(each, name) for name in CYCLE_SETTINGS}
                      for each in old.modifiers if each.type == "CYCLES"]
        channels.fcurves.remove(old)
    curve = channels.fcurves.new(path, index=index)
    if group:
        curve.group = channels.groups.get(group) or channels.groups.new(group)
    points = curve.keyframe_points
    points.add(len(frames))
    points.foreach_set("co", np.column_stack([frames, values]).astype(np.float32).ravel())
    points.foreach_set("interpolation", [CONSTANT if steps else LINEAR] * len(frames))
    for settings in cycles:
        modifier = curve.modifiers.new("CYCLES")
        for name, value in settings.items():
            setattr(modifier, name, value)
    curve.update()
