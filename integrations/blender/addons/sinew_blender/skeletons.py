"""Finds the skeleton inside an armature whose own controls drive it, as Rigify's do.

Such an armature has several bones for each joint, and its deforming bones hang from the others in scattered pieces.
sinew gets those alone, as one tree. On the way back, each other bone rides on the nearest of them.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from . import transforms
from .parts import Part, parts_of
from .posing import Link


def _is_driven(armature: Any) -> bool:
    """Whether most deforming bones follow bones that do not deform."""
    helpers = {bone.name for bone in armature.data.bones if not bone.use_deform}
    follows = [
        any(getattr(each, "target", None) == armature and getattr(each, "subtarget", "") in helpers
            for each in bone.constraints)
        for bone in armature.pose.bones if bone.name not in helpers
    ]
    return 2 * sum(follows) > len(follows)


def _lies_along(bone: Any, other: Any) -> bool:
    way, other_way = (each.matrix_local.col[1].xyz for each in (bone, other))
    return bool((bone.head_local - other.head_local).length < 0.01 * bone.length and way.dot(other_way) > 0.99)


def _deforming_tree(armature: Any) -> dict[str, str]:
    """Each bone's parent is the first deforming bone that is, or lies along, one above it; or else the root."""
    deforming = [bone for bone in armature.data.bones if bone.use_deform]
    parents: dict[str, str] = {}

    def hangs_from(name: str, top: str) -> bool:
        return name == top or (name in parents and hangs_from(parents[name], top))

    for bone in sorted(deforming, key=lambda each: not (each.parent and each.parent.use_deform)):
        above = bone.parent_recursive
        choices = (other.name for each in above for other in ([each] if each.use_deform else deforming)
                   if _lies_along(each, other) and not hangs_from(other.name, bone.name))
        parents[bone.name] = next(choices, above[-1].name if above and not above[-1].use_deform else "")
    return {**dict.fromkeys(filter(None, parents.values()), ""), **parents}


def tree_of(thing: Any) -> dict[Part, Part | None]:
    """The parts that are sent, each with its parent, and after it."""
    if thing.type != "ARMATURE" or not _is_driven(thing):
        return {part: part.parent for part in parts_of(thing)}
    parents, names = _deforming_tree(thing), [""]
    for name in names:
        names.extend(child for child, parent in parents.items() if parent == name)
    return {Part(thing): Part(thing).parent, **{Part(thing, name): Part(thing, parents[name]) for name in names[1:]}}


def riders(links: dict[Part, Link], sent: list[Part]) -> dict[Part, Link]:
    """Links for the bones that were not sent. Of two that begin in one place, a bone takes the one that ends nearer."""
    found, known = {}, set(sent)
    for thing in {part.thing for part in links if part.bone}:
        mounts = [part for part in links if part.bone and part.thing == thing]
        ends = np.array([[part.holder.bone.head_local, part.holder.bone.tail_local] for part in mounts])
        for part in (part for part in parts_of(thing) if part not in known):
            bone = part.holder.bone
            mount = mounts[int((transforms.lengths(ends - [bone.head_local, bone.tail_local]) @ (10, 1)).argmin())]
            found[part] = Link(links[mount].node, links[mount].fit @ part.rest_from(mount), rides=True)
    return found
