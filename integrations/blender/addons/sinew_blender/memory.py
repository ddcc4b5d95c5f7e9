"""What the add-on keeps on an object: its node's name, the rest of its rig, and the actions that it had before."""

from __future__ import annotations

import json
from typing import Any

import bpy
from bpy.props import CollectionProperty, PointerProperty, StringProperty

from . import actions, sampling
from .actions import Play
from .forms import path_field
from .registry import properties

Partner = properties("Partner", thing=PointerProperty(type=bpy.types.Object))
Earlier = properties(
    "Earlier",
    action=PointerProperty(type=bpy.types.Action),
    slot=StringProperty(),
    values=StringProperty(),  # JSON: what the next action keys and this one does not, by data path
    run=StringProperty(),
)
Memory = properties(
    "Memory",
    node_name=StringProperty(),
    given_name=StringProperty(),  # the object's, when it could not have the node's
    rig_file=path_field(),
    partners=CollectionProperty(type=Partner),
    earlier=CollectionProperty(type=Earlier),
    earlier_shapes=CollectionProperty(type=Earlier),
)
BLENDING = {"animation_data.action_blend_type": "REPLACE", "animation_data.action_influence": 1.0}


def _stack(thing: Any, owner: Any) -> Any:
    return thing.sinew.earlier if owner == thing else thing.sinew.earlier_shapes


def switch(thing: Any, owner: Any, play: Play, run: str) -> None:
    """Gives the object, or its shape keys, another action. The one that it had is saved with the file from now on."""
    data = owner.animation_data_create()
    before = actions.play_of(data)
    if before == play:
        return
    solos = [f"animation_data.nla_tracks[{place}].is_solo"
             for place, track in enumerate(data.nla_tracks) if track.is_solo]
    alone = {**BLENDING, **dict.fromkeys(solos, False)}  # a solo track silences the action
    earlier = _stack(thing, owner).add()
    earlier.action, earlier.slot, earlier.run = before.action, before.slot, run
    earlier.values = json.dumps(sampling.present_values(owner, (play.paths() - before.paths()) | set(alone)))
    if before.action and not before.action.library:
        before.action.use_fake_user = True
    actions.set_play(data, play)
    sampling.set_values(owner, alone)


def latest_run(thing: Any) -> str:
    """Runs have names that sort by their time. Empty if the object has no earlier action."""
    return max((stack[-1].run for stack in (thing.sinew.earlier, thing.sinew.earlier_shapes) if stack), default="")


def go_back(things: list[Any], run: str) -> None:
    """Also puts back what Blender would leave as the newer action had it: unkeyed bones, and muted constraints."""
    for thing in things:
        for owner in actions.owners_of([thing]):
            stack = _stack(thing, owner)
            if stack and stack[-1].run == run:
                actions.set_play(owner.animation_data_create(), Play(stack[-1].action, stack[-1].slot))
                sampling.set_values(owner, json.loads(stack[-1].values))
                stack.remove(len(stack) - 1)


def left_muted(thing: Any) -> list[str]:
    """The switches of constraints that a result keyed off, and that the present action does not key."""
    paths = {path for earlier in thing.sinew.earlier if '.mute"' in earlier.values
             for path, value in json.loads(earlier.values).items() if path.endswith(".mute") and not value}
    if paths:
        paths -= actions.play_of(thing.animation_data).paths()
    return [path for path, is_muted in sampling.present_values(thing, paths).items() if is_muted]
