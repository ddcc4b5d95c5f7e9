"""Turns a result's takes into actions.

Where a take keeps its timing, its action is a copy of the one that was sent, and only what the tool changed is keyed
anew. So hand-made curves outlast every tool that leaves their bones alone.
"""

from __future__ import annotations

import math
import re
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import bpy
import numpy as np

from . import actions, markers, memory, posing, sampling, transforms
from .actions import Play
from .document import TRANSFORM_PATHS, VISIBLE, Document, Node, Take, Value
from .parts import Part, Space, holds_controls, parts_of, quoted
from .posing import Link
from .sampling import Clip
from .sending import one_and_more, shear_warnings
from .transforms import Array

ON_FRAME = 2e-3
STILL = 1e-6
CLOSE = 1e-4  # how far a channel may stray between the keys that a take has
IN_POSE = re.compile(r'(^|^pose\.bones\[.*"\]\.)((delta_)?(location|rotation_\w+|scale)$|constraints\[)')


class Channel(NamedTuple):
    path: str
    group: str
    rows: Array
    keys: Array  # the frames on which the take has keys, as places in `rows`
    steps: bool = False


class Side(NamedTuple):
    """A file, and which of its nodes each part is."""

    document: Document
    links: dict[Part, Link]


@dataclass
class Plan:
    """For one take. Its dictionaries go by the data-block that gets the action."""

    take: Take
    frames: Array
    times: Array
    clip: Clip | None
    sent_take: Take | None
    channels: dict[Any, list[Channel]] = field(default_factory=dict)
    patched: set[Any] = field(default_factory=set)

    @property
    def keeps_timing(self) -> bool:
        return bool(self.clip and self.frames[0] == self.clip.first and self.frames[-1] >= self.clip.last)


def _frames(first: float, last: float) -> Array:
    """The scene's own, and the take's ends if they lie between two."""
    ends = [round(end) if abs(end - round(end)) < ON_FRAME else end for end in (first, last)]
    return np.array(sorted({*ends, *range(math.ceil(ends[0]), math.floor(ends[1]) + 1)}), float)


def _needed_keys(frames: Array, channel: Channel) -> Array:
    """The take's keys, and as many more as Blender needs to play the same."""
    rows, is_key = channel.rows, np.zeros(len(frames), bool)
    is_key[[0, -1]] = True
    if channel.steps:
        is_key[1:] |= (rows[1:] != rows[:-1]).any(axis=1)
        return is_key
    is_key[channel.keys] = True
    while not is_key.all():
        played = np.column_stack([np.interp(frames, frames[is_key], values[is_key]) for values in rows.T])
        errors = abs((transforms.unit(played) if channel.path.endswith("quaternion") else played) - rows).max(axis=1)
        spans = np.cumsum(is_key) - 1
        worst = (errors > CLOSE) & (errors == np.maximum.reduceat(errors, np.flatnonzero(is_key))[spans])
        if not worst.any():
            break
        is_key |= worst
    return is_key


def _write_channel(holder: Any, frames: Array, channel: Channel) -> None:
    is_key = _needed_keys(frames, channel)
    for index, values in enumerate(np.round(channel.rows.T, 9)):
        is_still = np.ptp(values) <= STILL * max(1, abs(values).max())
        places = np.unique([0, len(frames) - 1]) if is_still else is_key
        actions.write_curve(holder, channel.path, index, channel.group, frames[places], values[places], channel.steps)


def _live_constraints(part: Part) -> list[Any]:
    return [each for each in part.holder.constraints if not each.mute]


def _constrained(thing: Any) -> set[Part]:
    found = set()
    for part in parts_of(thing):
        for constraint in _live_constraints(part):
            found.add(part)
            if part.bone and constraint.type in ("IK", "SPLINE_IK"):
                chain = part.holder.parent_recursive[:constraint.chain_count or None]
                found.update(Part(thing, bone.name) for bone in chain)
    return found


def _targets(thing: Any) -> set[Any]:
    return {getattr(each, "target", None) for part in parts_of(thing) for each in _live_constraints(part)}


def _is_keyed(take: Take | None, node: Node) -> bool:
    return take is not None and any(path in take.tracks.get(node, {}) for path in TRANSFORM_PATHS)


def _event_facts(take: Take | None) -> list[list[tuple[Any, ...]]]:
    lists = [take.events.get(key, []) if take else [] for key in ("events", "removed")]
    return [sorted((round(each["time"], 5), each["name"], each.get("joint") or "", each.get("duration", 0))
                   for each in events) for events in lists]


def _left_behind(owner: Any, old: Play, new: Play) -> list[str]:
    """What the old action changes that sinew does not see, such as a modifier's strength."""
    changing = {curve.data_path for curve in old.curves() if len({key.co.y for key in curve.keyframe_points}) > 1}
    return sorted(path for path in sampling.present_values(owner, changing - new.paths()) if not IN_POSE.search(path))


class Keyer:
    """`things` has parents first. `rebakes` writes into the actions of an earlier bake, and into the controls' own."""

    def __init__(self, scene: Any, space: Space, things: list[Any], new: list[Any], after: Side, before: Side | None,
                 rebakes: bool) -> None:
        self.scene, self.space, self.things, self.new = scene, space, things, set(new)
        self.after, self.before, self.rebakes = after, before, rebakes
        self.parts = {thing: [part for part in parts_of(thing) if part in after.links] for thing in things}
        self.thing_of = {owner: thing for thing in things for owner in actions.owners_of([thing])}
        self._warnings: dict[str, None] = {}
        self._sheared: dict[str, None] = {}
        self._held: dict[str, float] = {}  # metres that connected bones fall short by
        self.made: list[Any] = []

    def warnings(self) -> list[str]:
        found = [*self._warnings, *shear_warnings(list(self._sheared))]
        if self._held:
            names = sorted(self._held, key=self._held.__getitem__, reverse=True)
            found.append(f"{one_and_more(names)} should move by up to {100 * self._held[names[0]]:.2f} cm, which a "
                         "connected bone cannot: clear Connected in Edit Mode, and run again")
        return found

    def bases(self, side: Side, take: Take, frames: Array, times: Array) -> dict[Part, Array]:
        parents = [Part(thing).parent for thing in self.things]
        others = [part for part in parents if part and part.thing not in self.parts]
        outside: dict[Part, Array] = {}
        if others:
            with sampling.frame_kept(self.scene, self.things):
                outside = sampling.record(self.scene, others, frames).worlds
        return posing.solve(self.things, side.links, side.document.worlds(take, times), self.space, outside)

    def _unit_of(self, part: Part) -> float:
        """The metres in one unit of its location."""
        holder = part.thing if part.bone else part.thing.parent
        size: float = holder.matrix_world.median_scale if holder else 1
        return max(size, transforms.NO_LENGTH) * self.space.metres

    def _moves_alike(self, part: Part, now: Array, was: Array) -> bool:
        return transforms.are_alike(now, was, self.after.links[part].node.rest, self._unit_of(part))

    def _changed_parts(self, plan: Plan, bases: dict[Part, Array]) -> set[Part]:
        """Of those that were there before."""
        kept = [part for part in bases if part.thing not in self.new]
        if not self.before:
            return set()
        if plan.keeps_timing and plan.sent_take:
            was = self.bases(self.before, plan.sent_take, plan.frames, plan.times)
            return {part for part in kept if not self._moves_alike(part, bases[part], was[part])}
        return {part for part in kept if self._is_animated(plan, part) or (part.bone and plan.clip)}

    def _is_animated(self, plan: Plan, part: Part) -> bool:
        if any(_is_keyed(take, self.after.links[part].node) for take in self.after.document.takes):
            return True
        sent = self.before.links.get(part) if self.before else None
        return sent is not None and _is_keyed(plan.sent_take, sent.node)

    def _can_patch(self, plan: Plan, owner: Any) -> bool:
        if not plan.clip or not plan.keeps_timing or (plan.clip.is_current and actions.is_layered(owner)):
            return False
        play = plan.clip.plays.get(owner)
        if not play:
            return True
        first, last = play.action.frame_range
        is_inside = plan.clip.first - ON_FRAME <= first and last <= max(plan.clip.last, first + 1) + ON_FRAME
        is_of_another_take = self.rebakes and play.action.get(actions.BAKED, plan.clip.name) != plan.clip.name
        return bool(is_inside and not is_of_another_take)

    def _keys(self, plan: Plan, node: Node, path: str | Value) -> Array:
        track = plan.take.tracks.get(node, {}).get(path)
        places = np.interp(track.times if track else [], plan.times, np.arange(len(plan.times)))
        return np.array(np.round(places), int)

    def _transform_channels(self, plan: Plan, part: Part, bases: Array) -> list[Channel]:
        node, group = self.after.links[part].node, part.bone or "Object Transforms"
        found = posing.channels(part, bases)
        keys = {name: self._keys(plan, node, path) for name, path in zip(found, TRANSFORM_PATHS)}
        if part.bone and part.holder.bone.use_connect:
            lost = transforms.lengths(found.pop("location")).max() * self._unit_of(part)
            if lost > 1e-4:
                self._held[part.name] = max(lost, self._held.get(part.name, 0))
        if not self.after.links[part].rides and transforms.is_sheared(bases):
            self._sheared[part.name] = None
        channels = [Channel(part.path(name), group, rows, keys[name]) for name, rows in found.items()]
        for constraint in _live_constraints(part):
            path = part.path(f"constraints{quoted(constraint.name)}.mute")
            channels.append(Channel(path, group, np.ones((len(bases), 1)), keys["scale"], steps=True))
            self._warnings[f"The new action has {part.thing.name}'s constraints baked in, and keys them off"] = None
        return channels

    def _value_channels(self, plan: Plan, part: Part) -> list[tuple[Any, Channel, bool]]:
        """Each with its data-block, and whether the tool has changed it."""
        if self.after.links[part].rides:
            return []
        node, found = self.after.links[part].node, []
        sent = self.before.links.get(part) if self.before else None
        keyed = [key for take in self.after.document.takes for key in take.tracks.get(node, {})]
        if sent and plan.sent_take:
            keyed += plan.sent_take.tracks.get(sent.node, {})
        for value in dict.fromkeys(key for key in keyed if isinstance(key, Value) and key in node.values):
            if (value.kind == "shape" and not part.shapes()) or (value == VISIBLE and part.bone):
                continue
            owner, path = part.place_of(value)
            rows, is_changed = plan.take.value(node, value, plan.times), True
            if sent and plan.sent_take and plan.keeps_timing and value in sent.node.values:
                is_changed = not np.allclose(rows, plan.sent_take.value(sent.node, value, plan.times), atol=STILL)
            for present in sampling.present_values(owner, {path}).values():
                rows = 1 - rows if value == VISIBLE else rows
                keys = self._keys(plan, node, value)
                found.append((owner, Channel(path, part.bone, rows, keys, isinstance(present, int)), is_changed))
        return found

    def plan(self, take: Take, clip: Clip | None, sent_take: Take | None, start: float | None) -> Plan:
        """`start` is the frame to put it on, in place of its own."""
        fps = self.space.fps
        shift = 0 if start is None else start - take.start * fps
        frames = _frames(take.start * fps + shift, take.stop * fps + shift)
        plan = Plan(take, frames, (frames - shift) / fps, clip, sent_take)
        bases = self.bases(self.after, take, frames, plan.times)
        changed = self._changed_parts(plan, bases)
        moved = {part.thing for part in changed}
        for thing in self.things:
            parts = [part for part in self.parts[thing] if part in bases]
            values = [each for part in self.parts[thing] for each in self._value_channels(plan, part)]
            chosen = changed.intersection(parts)
            if thing in self.new:
                chosen = {part for part in parts if self._is_animated(plan, part)}
            elif thing in moved or moved & _targets(thing):
                has_riders = any(self.after.links[part].rides for part in parts)
                chosen |= _constrained(thing) | {part for part in parts if part.bone and has_riders}
            touched = {owner for owner, _, is_changed in values if is_changed} | ({thing} if chosen else set())
            plan.patched |= {owner for owner in actions.owners_of([thing])
                             if thing not in self.new and (owner not in touched or self._can_patch(plan, owner))}
            if thing not in plan.patched and thing in touched:
                keys_all = not (thing in self.new and holds_controls(thing))
                chosen |= {part for part in parts if (part.bone and keys_all) or self._is_animated(plan, part)}
                chosen |= _constrained(thing)
            for part in parts:
                if part in chosen:
                    plan.channels.setdefault(thing, []).extend(self._transform_channels(plan, part, bases[part]))
            for owner, channel, is_changed in values:
                if is_changed or owner not in plan.patched:
                    plan.channels.setdefault(owner, []).append(channel)
        return plan

    def _owners(self, plan: Plan) -> list[Any]:
        """Those that get an action. The first carries the markers."""
        sent = plan.clip.plays if plan.clip else {}
        plays = {owner: play for owner, play in sent.items() if owner in self.thing_of}
        has_new_events = _event_facts(plan.take) != _event_facts(plan.sent_take)
        owners = list(plan.channels)
        if plan.clip and plan.clip.name != plan.take.name:
            owners += plays
        if has_new_events or (owners and not plan.keeps_timing):
            owners += [owner for owner, play in plays.items() if markers.has_events(play.action)]
        if has_new_events and not owners:
            owners = sorted(plays or self.things, key=lambda owner: getattr(owner, "type", "") != "ARMATURE")[:1]
        return sorted(dict.fromkeys(owners), key=lambda owner: (
            not (owner in plays and markers.has_events(plays[owner].action)), getattr(owner, "type", "") != "ARMATURE"))

    def _plays(self, plan: Plan, owners: list[Any]) -> dict[Any, Play]:
        """With slots, the objects that are no armatures share an action."""
        plays: dict[Any, Play] = {}
        shared: dict[Any, Any] = {}
        for owner in owners:
            sent = plan.clip.plays.get(owner, Play()) if plan.clip else Play()
            is_armature = getattr(owner, "type", "") == "ARMATURE"
            if self.rebakes and sent.action and (holds_controls(self.thing_of[owner]) or
                                                 sent.action.get(actions.BAKED) == plan.take.name):
                plays[owner] = sent
                continue
            model = sent if owner in plan.patched else Play()
            action = shared.get(model.action) if actions.HAS_SLOTS and (model.action or not is_armature) else None
            if not action or (model.action and Play(action, model.slot) in plays.values()):
                action = model.action.copy() if model.action else bpy.data.actions.new("sinew")
                action.use_fake_user = True
                action.pop(actions.BAKED, None)
                self.made.append(action)
                if model.action or not is_armature:
                    shared[model.action] = action
            plays[owner] = Play(action, model.slot) if model.action else actions.add_slot(action, owner)
        return plays

    def write(self, plan: Plan, name: str) -> dict[Any, Play]:
        count = len(self.made)
        plays = self._plays(plan, self._owners(plan))
        fresh = self.made[count:]
        for owner, play in plays.items():
            holder = play.channels()
            for channel in plan.channels.get(owner, []):
                _write_channel(holder, plan.frames, channel)
            if play.action.use_frame_range:
                play.action.frame_end = max(play.action.frame_end, plan.frames[-1])
            driven = {each.data_path for each in owner.animation_data.drivers} if owner.animation_data else set()
            if any(channel.path in driven and np.ptp(channel.rows, axis=0).max() > CLOSE
                   for channel in plan.channels.get(owner, [])):
                self._warnings[f"Some channels of {owner.name} have drivers, which overrule the new keys"] = None
            left = _left_behind(owner, plan.clip.plays.get(owner, Play()), play) if plan.clip else []
            if left:
                self._warnings[f"The keys of {owner.name}'s {one_and_more(left)} are only in the old action"] = None
        for action in fresh:
            users = [owner for owner, play in plays.items() if play.action == action]
            is_one_of_several = len(users) == 1 and (len(plays) > 1 or self.rebakes)
            action.name = f"{users[0].name[:max(62 - len(name), 8)]}|{name}" if is_one_of_several else name
            if plan.clip:
                markers.clear(action, plan.clip.first, plan.clip.last)
        carrier = next((play.action for play in plays.values()), None)
        if carrier in fresh:
            self._mark(plan, carrier)
        return plays

    def _mark(self, plan: Plan, action: Any) -> None:
        clip = plan.clip
        timeline = markers.timeline_markers(self.scene, clip.first, clip.last) if clip and clip.is_current else []
        markers.mark(action, plan.take.events, timeline, plan.frames[0], self.space.fps)

    def play(self, plays: dict[Any, Play]) -> None:
        run = f"{time.time_ns():020}"
        for owner, play in plays.items():
            if self.thing_of[owner] in self.new:
                actions.set_play(owner.animation_data_create(), play)
            else:
                memory.switch(self.thing_of[owner], owner, play, run)
