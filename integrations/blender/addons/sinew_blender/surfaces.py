"""A node's mesh as arrays."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from . import transforms
from .document import Document, Node
from .transforms import Array

TRIANGLES = 4


@dataclass
class Surface:
    """Each column has a row for each point. They go by glTF's names."""

    columns: dict[str, Array]
    offsets: list[Array]  # for each shape key
    triangles: Array
    slots: Array  # for each triangle
    materials: list[int | None]  # for each slot

    def numbered(self, prefix: str) -> list[Array]:
        return [self.columns[name] for name in sorted(self.columns) if name.startswith(prefix)]

    def influences(self) -> tuple[Array, Array]:
        return np.hstack(self.numbered("JOINTS")).astype(int), np.hstack(self.numbered("WEIGHTS"))

    def placements(self, document: Document, node: Node, worlds: dict[Node, Array]) -> Array:
        """From the mesh to the world, with the nodes there. A skin gives a matrix for each point."""
        skin = document.skin_of(node)
        if not skin or "JOINTS_0" not in self.columns:
            return worlds[node]
        palette = np.array([worlds[joint] @ inverse_bind for joint, inverse_bind in skin])
        joints, weights = self.influences()
        total = weights.sum(axis=1)[:, None, None]
        blend = sum(palette[joints[:, place]] * weights[:, place, None, None] for place in range(joints.shape[1]))
        return np.where(total > 0, blend / np.maximum(total, transforms.NO_LENGTH), worlds[node])

    def fingerprint(self, document: Document, node: Node, worlds: dict[Node, Array]) -> Array:
        """Numbers that stay as they are when another program puts the points in another order."""
        points = transforms.moved(self.placements(document, node, worlds), self.columns["POSITION"])
        corners = np.hstack([points, *self.numbered("TEXCOORD")])[self.triangles.ravel()]
        return np.concatenate([corners.mean(axis=0), corners.std(axis=0), corners.min(axis=0), corners.max(axis=0)])


def read_surface(document: Document, node: Node) -> Surface | None:
    """None if it has no triangles that can be read: sinew passes lines, strips and Draco meshes on as they are."""
    file = document.file
    primitives = [
        each for each in file.tree["meshes"][node.record["mesh"]]["primitives"]
        if each.get("mode", TRIANGLES) == TRIANGLES and "KHR_draco_mesh_compression" not in each.get("extensions", {})
    ]
    if not primitives:
        return None
    read = [{name: file.array(index) for name, index in each["attributes"].items()} for each in primitives]
    counts = [len(each["POSITION"]) for each in read]
    for each in read:
        if "COLOR_0" in each:
            each["COLOR_0"] = np.pad(each["COLOR_0"], [(0, 0), (0, 4 - each["COLOR_0"].shape[1])], constant_values=1)
    widths = {name: rows.shape[1] for each in read for name, rows in each.items()}
    columns = {
        name: np.vstack([each.get(name, np.full((count, width), float(name == "COLOR_0")))
                         for each, count in zip(read, counts)])
        for name, width in widths.items()
    }
    offsets = [
        np.vstack([file.array(target["POSITION"]) if "POSITION" in target else np.zeros((count, 3))
                   for target, count in zip(targets, counts)])
        for targets in zip(*(each.get("targets", []) for each in primitives))
    ]
    triangles = [
        (file.indices(each["indices"]) if "indices" in each else np.arange(count)).reshape(-1, 3) + start
        for each, count, start in zip(primitives, counts, np.cumsum([0, *counts]))
    ]
    materials = list(dict.fromkeys(each.get("material") for each in primitives))
    slots = np.repeat([materials.index(each.get("material")) for each in primitives], list(map(len, triangles)))
    return Surface(columns, offsets, np.vstack(triangles), slots, materials)
