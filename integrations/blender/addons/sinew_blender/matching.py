"""Finds which nodes of a result are still the objects and bones that were sent."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import transforms
from .document import Document, Node
from .parts import Part, lineage, skeleton_of
from .surfaces import read_surface

SAME_PLACE = 1e-4  # metres
FBX_MATERIAL = "default"  # what a mesh without a material gets on its way through FBX


def _is_leaf_bone(node: Node) -> bool:
    """As a script that saves with Blender's FBX exporter adds them."""
    return bool(node.parent and node.is_joint and not node.children and node.name == f"{node.parent.name}_end")


class Matching:
    """kept: the result's node for each part that is as it was, but for its motion and its properties.
    replaced: the objects whose place new ones take.
    new: the nodes that need an object or a bone, with parents first.
    """

    def __init__(self, parts: list[Part], before: Document | None, after: Document) -> None:
        self.originals = dict(zip(parts, before.by_index if before else []))
        self._before, self._after = before, after
        self._rests = {node: node.rest for node in [*self.originals.values(), *after.nodes]}
        self._parts = self._pair_by_name()
        changed = {part.thing for node, part in self._parts.items() if not self._is_same(part, node)}
        self.replaced = {
            part.thing for part in self._parts.values()
            if changed.intersection([*lineage(part.thing), *lineage(skeleton_of(part.thing))])
        }
        self.kept = {part: node for node, part in self._parts.items() if part.thing not in self.replaced}
        known = set(self.kept.values())
        self.new = [
            node for node in after.nodes
            if node not in known and not node.extra("sinew_tip") and not (node.parent in known and _is_leaf_bone(node))
            and not (node.is_plain and known.intersection(node.children))
        ]

    def _pair_by_name(self) -> dict[Node, Part]:
        """A bone and an object may share a name."""
        waiting: dict[str, list[Part]] = {}
        for part, original in self.originals.items():
            waiting.setdefault(original.name, []).append(part)
        pairs = {}
        for node in self._after.nodes:
            fitting = [part for part in waiting.get(node.name, []) if (not node.has_mesh if part.bone else
                                                                       not node.is_joint)]
            if fitting:
                pairs[node] = min(fitting, key=lambda part: self.originals[part].is_joint != node.is_joint)
                waiting[node.name].remove(pairs[node])
        return pairs

    def _look(self, document: Document, node: Node) -> tuple[Any, transforms.Array]:
        surface = read_surface(document, node)
        if not surface:
            return None, np.empty(0)
        names = {document.file.tree["materials"][index].get("name") for index in surface.materials if index is not None}
        numbers = surface.fingerprint(document, node, self._rests)
        return (len(surface.triangles), len(numbers), names - {FBX_MATERIAL}, node.shapes), numbers

    def _has_same_mesh(self, original: Node, node: Node) -> bool:
        assert self._before
        if not original.has_mesh:
            return False
        (facts, numbers), (new_facts, new_numbers) = self._look(self._before, original), self._look(self._after, node)
        return bool(facts == new_facts and np.allclose(numbers, new_numbers, rtol=1e-6, atol=SAME_PLACE))

    def _is_same(self, part: Part, node: Node) -> bool:
        original = self.originals[part]
        if node.has_mesh:
            return self._has_same_mesh(original, node)
        added = [child for child in node.children if child not in self._parts and not _is_leaf_bone(child)]
        if original.has_mesh:
            return not added
        if part.thing.type == "ARMATURE":
            gains_bones = any(child.is_joint for child in added)
            if gains_bones or (part.bone and node.parent and node.parent.is_joint and node.parent not in self._parts):
                return False
        return bool(np.allclose(original.rest[:3, 3], node.rest[:3, 3], rtol=1e-6, atol=SAME_PLACE))

    def change_of_axes(self, part: Part) -> transforms.Array:
        """From the node as it was sent to the node as it is, since a script may have given it other axes."""
        was, now = self.originals[part].rest, self.kept[part].rest
        return transforms.IDENTITY if transforms.are_alike(was, now, was) else transforms.inverse(now) @ was
