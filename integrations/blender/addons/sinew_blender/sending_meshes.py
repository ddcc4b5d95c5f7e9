"""An object's mesh as a glTF record, with its weights and shape keys."""

from __future__ import annotations

from contextlib import ExitStack, contextmanager
from typing import Any, Iterator

import bpy
import numpy as np

from . import glb, transforms
from .materials import MaterialWriter
from .parts import Part, array_of
from .sampling import changed
from .transforms import Array

MOST_WEIGHTS = 16


@contextmanager
def undeformed(context: Any, things: list[Any]) -> Iterator[Any]:
    """A dependency graph in which they have all their modifiers but armatures."""
    with ExitStack() as stack:
        for thing in things:
            for modifier in thing.modifiers:
                if modifier.type == "ARMATURE":
                    stack.enter_context(changed(modifier, "show_viewport", False))
            if thing.parent_type == "ARMATURE" and thing.parent:
                stack.enter_context(changed(thing.parent.data, "pose_position", "REST"))
        yield context.evaluated_depsgraph_get()


def _corner_normals(mesh: Any) -> Array:
    if bpy.app.version >= (4, 1, 0):
        return array_of(mesh.corner_normals, "vector", 3)
    mesh.calc_normals_split()
    return array_of(mesh.loops, "normal", 3)


def _influences(thing: Any, mesh: Any, joints: list[Part]) -> dict[str, Array]:
    """For each vertex. As in Blender, only deforming bones count, and their weights are shares of their sum."""
    places = {joint.bone: place for place, joint in enumerate(joints) if joint.holder.bone.use_deform}
    groups = {group.index: places[group.name] for group in thing.vertex_groups if group.name in places}
    if not groups:
        return {}
    pulls = [
        sorted(((each.weight, groups[each.group]) for each in vertex.groups if each.group in groups and each.weight),
               reverse=True)[:MOST_WEIGHTS]
        for vertex in mesh.vertices
    ]
    sets = (max(map(len, pulls)) + 3) // 4
    table = np.array([pull + [(0, 0)] * (4 * sets - len(pull)) for pull in pulls], float).reshape(len(pulls), -1, 2)
    weights = table[..., 0] / np.maximum(table[..., 0].sum(axis=1, keepdims=True), transforms.NO_LENGTH)
    return {f"{name}_{number}": columns[:, 4 * number:4 * number + 4]
            for number in range(sets) for name, columns in (("JOINTS", table[..., 1]), ("WEIGHTS", weights))}


def _record(out: glb.Writer, thing: Any, mesh: Any, to_node: Array, joints: list[Part],
            materials: MaterialWriter) -> glb.Record | None:
    mesh.calc_loop_triangles()
    triangles = array_of(mesh.loop_triangles, "loops", 3, np.int32)
    if not len(triangles):
        return None
    shapes = Part(thing).shapes()
    points = array_of(mesh.shape_keys.reference_key.data if shapes else mesh.vertices, "co", 3)
    of_vertex = {"POSITION": transforms.moved(to_node, points), **_influences(thing, mesh, joints)}
    of_corner = {"NORMAL": transforms.turned_normals(to_node, _corner_normals(mesh))}
    for number, layer in enumerate(mesh.uv_layers):
        of_corner[f"TEXCOORD_{number}"] = array_of(layer.data, "uv", 2) * (1, -1) + (0, 1)
    vertices = array_of(mesh.loops, "vertex_index", 1, np.int32)
    colours = mesh.color_attributes.active_color
    if colours:
        (of_corner if colours.domain == "CORNER" else of_vertex)["COLOR_0"] = array_of(colours.data, "color", 4)
    offsets = [(array_of(key.data, "co", 3) - array_of(key.relative_key.data, "co", 3)) @ to_node[:3, :3].T
               for key in shapes]

    corners = np.hstack([vertices, *of_corner.values()])
    slots = array_of(mesh.loop_triangles, "material_index", 1, np.int32)[:, 0]
    primitives = []
    for slot in np.unique(slots).tolist():
        loops = triangles[slots == slot].ravel()
        _, firsts, indices = np.unique(corners[loops], axis=0, return_index=True, return_inverse=True)
        loops = loops[firsts]
        used = vertices[loops, 0]
        columns = {**{name: rows[used] for name, rows in of_vertex.items()},
                   **{name: rows[loops] for name, rows in of_corner.items()}}
        primitive: glb.Record = {
            "attributes": {name: out.add_array(rows, "<u2" if name.startswith("JOINTS") else "<f4", name == "POSITION")
                           for name, rows in columns.items()},
            "indices": out.add_array(indices.ravel(), "<u4"),
        }
        if shapes:
            primitive["targets"] = [{"POSITION": out.add_array(rows[used], bounded=True)} for rows in offsets]
        if slot < len(thing.material_slots) and thing.material_slots[slot].material:
            primitive["material"] = materials.index_of(thing.material_slots[slot].material.original)
        primitives.append(primitive)
    names = {"extras": {"targetNames": [key.name for key in shapes]}} if shapes else {}
    return {"name": thing.data.name, "primitives": primitives, **names}


def mesh_record(out: glb.Writer, evaluated: Any, to_node: Array, joints: list[Part],
                materials: MaterialWriter) -> glb.Record | None:
    """None if it has no faces. Shape keys fit only the mesh as it is without its modifiers."""
    thing = evaluated.original
    if Part(thing).shapes():
        return _record(out, thing, thing.data, to_node, joints, materials)
    mesh = evaluated.to_mesh()
    try:
        return _record(out, evaluated, mesh, to_node, joints, materials) if mesh else None
    finally:
        evaluated.to_mesh_clear()
