"""Makes Blender's meshes from a result's."""

from __future__ import annotations

from typing import Any, NamedTuple

import bpy
import numpy as np

from . import transforms
from .document import Node
from .materials import MaterialReader
from .surfaces import Surface
from .transforms import Array


class Made(NamedTuple):
    data: Any
    surface: Surface
    points: Array  # for each vertex, its point in the surface
    shapes: list[Array]


def _fill(collection: Any, name: str, rows: Array, kind: Any = np.float32) -> None:
    collection.foreach_set(name, np.ascontiguousarray(rows, kind).ravel())


def make_mesh(node: Node, surface: Surface, placements: Array, materials: MaterialReader) -> Made:
    """glTF splits a vertex wherever normals or UVs differ, and these are joined again."""
    columns = surface.columns
    of_vertex = [columns["POSITION"], *surface.numbered("JOINTS"), *surface.numbered("WEIGHTS"), *surface.offsets]
    _, points, vertex_of = np.unique(np.hstack(of_vertex), axis=0, return_index=True, return_inverse=True)
    faces = vertex_of.ravel()[surface.triangles]
    has_area = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    corners = surface.triangles[has_area].ravel()
    positions = transforms.moved(placements, columns["POSITION"])

    mesh = bpy.data.meshes.new(node.name)
    mesh.from_pydata(positions[points].tolist(), [], faces[has_area].tolist())
    _fill(mesh.polygons, "material_index", surface.slots[has_area], np.int32)
    for index in surface.materials if surface.materials != [None] else ():
        mesh.materials.append(None if index is None else materials.material(index))
    for rows in surface.numbered("TEXCOORD"):
        _fill(mesh.uv_layers.new().data, "uv", rows[corners] * (1, -1) + (0, 1))
    if "COLOR_0" in columns:
        _fill(mesh.color_attributes.new("Color", "FLOAT_COLOR", "CORNER").data, "color", columns["COLOR_0"][corners])
        mesh.color_attributes.active_color = mesh.color_attributes["Color"]
    if "NORMAL" in columns:
        _fill(mesh.polygons, "use_smooth", np.ones(len(mesh.polygons)), bool)
        mesh.normals_split_custom_set(transforms.turned_normals(placements, columns["NORMAL"])[corners].tolist())
        if bpy.app.version < (4, 1, 0):
            mesh.use_auto_smooth = True
    shapes = [transforms.moved(placements, columns["POSITION"] + offset)[points] for offset in surface.offsets]
    return Made(mesh, surface, points, shapes)


def add_weights(thing: Any, mesh: Made, bones: list[str]) -> None:
    joints, weights = (rows[mesh.points] for rows in mesh.surface.influences())
    pulled: dict[tuple[str, float], list[int]] = {}
    for vertex, place in zip(*np.nonzero(weights)):
        pulled.setdefault((bones[joints[vertex, place]], weights[vertex, place]), []).append(int(vertex))
    used = {bone for bone, _ in pulled}
    groups = {bone: thing.vertex_groups.new(name=bone) for bone in dict.fromkeys(bones) if bone in used}
    for (bone, weight), vertices in pulled.items():
        groups[bone].add(vertices, weight, "ADD")


def add_shapes(thing: Any, node: Node, mesh: Made) -> None:
    if mesh.shapes:
        thing.shape_key_add(name="Basis")
    for name, positions in zip(node.shapes, mesh.shapes):
        _fill(thing.shape_key_add(name=name, from_mix=False).data, "co", positions)
