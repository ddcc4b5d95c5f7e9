"""Plays objects' animation, and records what Blender shows: constraints, drivers and NLA included."""

from __future__ import annotations

import math
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, Iterator

import numpy as np

from . import actions, transforms
from .actions import Play
from .document import VISIBLE, Value
from .parts import Part, Refusal, array_of, assign, holds_controls, lineage, plain
from .transforms import Array

MOST_FRAMES = 100_000


@dataclass
class Clip:
    """What goes out as one take."""

    name: str
    first: int
    last: int
    plays: dict[Any, Play]  # by data-block
    is_current: bool = True

    @property
    def frames(self) -> Array:
        return np.arange(self.first, self.last + 1.0)


@dataclass
class Recording:
    worlds: dict[Part, Array] = field(default_factory=dict)
    values: dict[Part, dict[Value, Array]] = field(default_factory=dict)
    angles: dict[Part, Array] = field(default_factory=dict)  # of controls, whose whole turns count


def clip_name(action: Any) -> str:
    """Blender's habit is to put the object's name and a bar in front."""
    return str(action.name.rpartition("|")[2] or action.name)


def _span(plays: dict[Any, Play]) -> tuple[int, int]:
    ranges = [action.frame_range for action in {play.action for play in plays.values()}]
    return math.floor(min(each[0] for each in ranges) + 1e-3), math.ceil(max(each[1] for each in ranges) - 1e-3)


def current_clip(scene: Any, things: list[Any], lead: Any, scene_range: bool) -> Clip:
    """It is named after the action of `lead`, if that has one."""
    owners = actions.owners_of(things)
    plays = {owner: actions.play_of(owner.animation_data) for owner in owners}
    plays = {owner: play for owner, play in plays.items() if play.action}
    name = clip_name(plays.get(lead, next(iter(plays.values()))).action) if plays else scene.name
    keyed = {owner: play for owner, play in plays.items() if play.curves()}
    keyed = {owner: play for owner, play in keyed.items() if actions.BAKED not in play.action} or keyed
    if scene_range or not keyed or any(map(actions.is_layered, owners)):
        return Clip(name, scene.frame_start, scene.frame_end, plays)
    return Clip(name, *_span(keyed), plays)


def with_tracks(current: Clip, things: list[Any], prefixes: tuple[str, ...] = ("",)) -> list[Clip]:
    """Adds a clip for each NLA track with one strip. Tracks of one name on several objects play together."""
    found: dict[str, dict[Any, Play]] = {}
    for owner in actions.owners_of(things):
        for track in owner.animation_data.nla_tracks if owner.animation_data else ():
            play = actions.play_of(track.strips[0]) if len(track.strips) == 1 else Play()
            if play.action:
                is_unnamed = track.name.startswith(("NlaTrack", "[Action Stash]"))
                found.setdefault(clip_name(play.action) if is_unnamed else track.name, {})[owner] = play
    found = {name: plays for name, plays in found.items() if name.startswith(prefixes)}
    if current.plays:
        current.name = next((name for name, plays in found.items() if plays == current.plays), current.name)
        found.pop(current.name, None)
    return [current, *(Clip(name, *_span(plays), plays, is_current=False) for name, plays in found.items())]


@contextmanager
def changed(holder: Any, name: str, value: Any) -> Iterator[None]:
    before = getattr(holder, name)
    if before != value:
        setattr(holder, name, value)
    try:
        yield
    finally:
        if before != value:
            setattr(holder, name, before)


@contextmanager
def evaluated(scene: Any, things: list[Any]) -> Iterator[None]:
    """Blender neither moves nor builds an object that is switched off, or whose collection is."""
    with ExitStack() as stack:
        for thing in things:
            if thing.type == "ARMATURE":
                stack.enter_context(changed(thing.data, "pose_position", "POSE"))
            if not thing.visible_get():
                stack.enter_context(changed(thing, "hide_viewport", False))
                if scene.collection not in thing.users_collection:
                    scene.collection.objects.link(thing)
                    stack.callback(scene.collection.objects.unlink, thing)
        yield


def present_values(owner: Any, paths: set[str]) -> dict[str, Any]:
    """A curve may name what is no longer there."""
    found = {}
    for path in paths:
        try:
            found[path] = plain(owner.path_resolve(path))
        except ValueError:
            continue
    return found


def set_values(owner: Any, values: dict[str, Any]) -> None:
    for path, value in present_values(owner, set(values)).items():
        if value != values[path]:
            assign(owner, path, values[path])
    owner.update_tag()


@contextmanager
def frame_kept(scene: Any, things: list[Any]) -> Iterator[None]:
    """Also keeps a pose that has not been keyed yet."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    poses = {owner: present_values(owner, actions.play_of(owner.animation_data).paths())
             for owner in actions.owners_of(things)}
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
        for owner, values in poses.items():
            set_values(owner, values)


@contextmanager
def _playing(owner: Any, play: Play) -> Iterator[None]:
    data = owner.animation_data
    before, values = actions.play_of(data), present_values(owner, play.paths())
    try:
        actions.set_play(data, play)
        with changed(data, "use_nla", False):
            yield
    finally:
        actions.set_play(data, before)
        set_values(owner, values)


def _can_move(thing: Any) -> bool:
    holders = [thing, *(thing.pose.bones if thing.pose else ())]
    is_animated = any(owner.animation_data for owner in actions.owners_of([thing]))
    return bool(is_animated or thing.rigid_body or any(holder.constraints for holder in holders))


def _places(part: Part, played: set[str]) -> dict[Value, tuple[Any, str]]:
    values = [Value("property", name) for name, value in part.properties().items() if not isinstance(value, str)]
    values += [Value("shape", shape.name) for shape in part.shapes()]
    if not part.bone and "hide_render" in played:
        values.append(VISIBLE)
    return {value: part.place_of(value) for value in values}


def record(scene: Any, parts: list[Part], frames: Array) -> Recording:
    """The caller puts the frame back."""
    if len(frames) > MOST_FRAMES:
        raise Refusal(f"The animation has {len(frames)} frames, and at most {MOST_FRAMES} can be sent")
    things = list(dict.fromkeys(part.thing for part in parts))
    played = {thing: actions.play_of(thing.animation_data).paths() for thing in things}
    places = {(part, value): place for part in parts for value, place in _places(part, played[part.thing]).items()}
    worlds: dict[Any, list[Array]] = {thing: [] for thing in things}
    poses: dict[Any, list[Array]] = {thing: [] for thing in things if thing.pose}
    angles: dict[Any, list[Array]] = {thing: [] for thing in things if holds_controls(thing)}
    values: dict[tuple[Part, Value], list[Any]] = {key: [] for key in places}
    moves = any(_can_move(above) for thing in things for above in lineage(thing))
    for frame in frames if moves else frames[:1]:
        scene.frame_set(math.floor(frame), subframe=frame % 1)
        for thing in things:
            worlds[thing].append(transforms.from_blender(thing.matrix_world))
        for thing in poses:
            poses[thing].append(array_of(thing.pose.bones, "matrix", 16))
        for thing in angles:
            angles[thing].append(array_of(thing.pose.bones, "rotation_euler", 3))
        for key, (owner, path) in places.items():
            values[key].append(plain(owner.path_resolve(path)))

    def stacked(rows: list[Any]) -> Array:
        return np.array(rows, float).repeat(1 if moves else len(frames), axis=0)

    made = Recording({Part(thing): stacked(rows) for thing, rows in worlds.items()})
    for thing, rows in poses.items():
        matrices = stacked(rows).reshape(len(frames), -1, 4, 4).swapaxes(2, 3)
        turns = stacked(angles[thing]) if thing in angles else None
        for place, bone in enumerate(thing.pose.bones):
            made.worlds[Part(thing, bone.name)] = made.worlds[Part(thing)] @ matrices[:, place]
            if turns is not None and len(bone.rotation_mode) == 3:
                made.angles[Part(thing, bone.name)] = np.degrees(turns[:, place])
    for (part, value), numbers in values.items():
        found = stacked(numbers).reshape(len(frames), -1)
        made.values.setdefault(part, {})[value] = 1 - found if value == VISIBLE else found
    return made


def record_clips(scene: Any, parts: list[Part], clips: list[Clip]) -> list[Recording]:
    """What a track does not key stays as it is on the first clip's first frame."""
    owners = [owner for owner in actions.owners_of({part.thing for part in parts}) if owner.animation_data]
    recordings = []
    for clip in clips:
        with ExitStack() as stack:
            if not clip.is_current:
                scene.frame_set(clips[0].first)
                for owner in owners:
                    stack.enter_context(_playing(owner, clip.plays.get(owner, Play())))
            recordings.append(record(scene, parts, clip.frames))
    return recordings
