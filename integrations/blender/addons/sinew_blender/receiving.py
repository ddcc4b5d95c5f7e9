"""Brings a result into Blender: actions for what was sent, and objects for what is new."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from . import actions, controls, posing, sampling, skeletons
from .building import Builder
from .document import VISIBLE, Document, Node, Take, Value
from .keying import Keyer, Plan, Side
from .matching import Matching
from .materials import MaterialReader
from .parts import Part, Space, holds_controls, is_for_collision, lineage
from .posing import Link
from .sending import Sent, one_and_more
from .transforms import inverse

MADE_FROM = Value("property", "collision_source")


@dataclass
class Received:
    actions: list[Any] = field(default_factory=list)
    new: list[Any] = field(default_factory=list)
    replaced: list[Any] = field(default_factory=list)
    markers: list[tuple[str, int]] = field(default_factory=list)  # of the take that is now shown
    has_new_properties: bool = False
    warnings: list[str] = field(default_factory=list)


def _set_values(part: Part, node: Node, original: Node | None) -> bool:
    """Sets the properties and shape keys that the tool has changed, and returns whether there were any."""
    before = original.values if original else {VISIBLE: True}
    changed = {key: value for key, value in node.values.items() if key not in before or not _same(before[key], value)}
    shapes = {shape.name: shape for shape in part.shapes()}
    for key, value in changed.items():
        if key.kind == "property":
            name = key.name.encode()[:63].decode(errors="ignore")
            part.holder[name] = float(value) if isinstance(value, int) and abs(value) >= 2**31 else value
        elif key.name in shapes:
            shapes[key.name].value = value
        elif key == VISIBLE and not part.bone:
            part.thing.hide_render = not value
    return bool(changed)


def _same(a: Any, b: Any) -> bool:
    return bool(a == b if isinstance(a, str) or isinstance(b, str) else np.allclose(a, b, rtol=1e-6, atol=0))


def _outdated_shapes(matching: Matching) -> list[Any]:
    """Collision shapes that an earlier run made for a mesh that has now got new ones."""
    remade = {node.values[MADE_FROM] for node in matching.new if MADE_FROM in node.values}
    return [part.thing for part, original in matching.originals.items()
            if part not in matching.kept and original.values.get(MADE_FROM) in remade and is_for_collision(part.thing)
            and part.thing.parent not in matching.replaced]


def _join_rigs(new: list[Any], things: list[Any]) -> None:
    """From now on, controls are sent with the skeletons that came with them."""
    for rig in filter(holds_controls, new):
        controls.dress(rig)
        for thing in things:
            if thing != rig and thing.type == "ARMATURE":
                rig.sinew.partners.add().thing = thing


def _plans(keyer: Keyer, sent: Sent | None, start: float | None) -> list[Plan]:
    """A take belongs to the clip of its name. If only one went out and one came back, it may have a new name."""
    takes = keyer.after.document.takes
    pairs = list(zip(sent.clips, keyer.before.document.takes)) if sent and keyer.before else []
    plans = []
    for take in takes:
        fitting = [pair for pair in pairs if pair[0].name == take.name or len(pairs) == len(takes) == 1]
        clip, sent_take = fitting[0] if fitting else (None, None)
        plans.append(keyer.plan(take, clip, sent_take, None if clip else start))
    return plans


def _key(keyer: Keyer, plans: list[Plan], label: str, received: Received) -> None:
    """With several takes, each also goes on a muted NLA track of its name."""
    shown = next((plan for plan in plans if plan.clip and plan.clip.is_current), plans[0])
    has_rig = any(map(holds_controls, keyer.things))
    for plan in plans:
        is_edit = plan.clip and plan.clip.plays and plan.clip.name == plan.take.name and not keyer.rebakes
        suffix = "_" + label.replace(" ", "_") if is_edit else ""
        stem = re.sub(rf"{re.escape(suffix)}(\.\d+)?$", "", plan.take.name) if suffix else plan.take.name
        plays = keyer.write(plan, stem[:60 - len(suffix)] + suffix)
        for owner, play in plays.items():
            thing = keyer.thing_of[owner]
            if has_rig and not holds_controls(thing) and (keyer.rebakes or thing in keyer.new):
                play.action[actions.BAKED] = sampling.clip_name(play.action) if suffix else plan.take.name
            if len(plans) > 1:
                actions.stash(owner, play, plan.take.name)
        received.actions += dict.fromkeys(play.action for play in plays.values())
        if plan is shown:
            showing = plays
    keyer.play(showing)
    shown_actions = dict.fromkeys(play.action for play in showing.values())
    received.markers = [(marker.name, marker.frame) for action in shown_actions for marker in action.pose_markers]


def receive(context: Any, path: Path, sent: Sent | None, label: str, start: float | None = None,
            rebakes: bool = False) -> Received:
    """`label` names what is new. Takes that were not sent begin on the frame `start`, if that is given."""
    scene = context.scene
    space = sent.space if sent else Space(scene)
    after, before = Document(path), Document(sent.path) if sent else None
    matching = Matching(sent.parts if sent else [], before, after)
    sent_links = {part: Link(node, None if "skin" in node.record else inverse(sent.axes[part]))
                  for part, node in matching.originals.items() if sent}
    links = {part: Link(node, None if fit is None else matching.change_of_axes(part) @ fit)
             for part, node in matching.kept.items() for fit in [sent_links[part].fit]}
    for each in (links, sent_links) if sent else ():
        each.update(skeletons.riders(each, list(matching.originals)))
    received = Received()

    outdated = _outdated_shapes(matching)
    received.replaced = [thing for thing in matching.replaced if thing not in outdated]
    if outdated:
        names = one_and_more(sorted(thing.name for thing in outdated))
        received.warnings.append(f"Deleted {names}, which an earlier run made: new collision shapes take their place")
    for thing in outdated:
        bpy.data.objects.remove(thing)
    if matching.new:
        builder = Builder(after, matching.new, links, space)
        builder.build(context, label, MaterialReader(after.file, sent.materials if sent else {}))
        received.new = builder.things
        received.warnings += builder.warnings
    valued = {link.node: part for part, link in reversed(links.items()) if not link.rides}
    for node, part in valued.items():
        is_changed = _set_values(part, node, matching.originals[part] if part in matching.kept else None)
        received.has_new_properties |= is_changed and part in matching.kept

    things = list(dict.fromkeys([*(part.thing for part in links), *received.new]))
    things.sort(key=lambda thing: len(lineage(thing)))
    _join_rigs(received.new, things)
    keyer = Keyer(scene, space, things, received.new, Side(after, links), Side(before, sent_links) if before else None,
                  rebakes)
    if received.new:
        for part, bases in keyer.bases(keyer.after, Take(), np.array([scene.frame_current]), np.zeros(1)).items():
            for name, rows in posing.channels(part, bases).items() if part.thing in keyer.new else ():
                setattr(part.holder, name, np.round(rows[0], 9))
    if things and after.takes:
        _key(keyer, _plans(keyer, sent, start), label, received)
    received.warnings += keyer.warnings()
    if received.actions:
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    context.view_layer.update()
    return received
