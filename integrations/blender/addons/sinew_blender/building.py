"""Makes objects and armatures for the new nodes of a result."""

from __future__ import annotations

import math
from contextlib import contextmanager
from typing import Any, Iterator

import bpy
import numpy as np

from . import building_meshes, controls, transforms
from .document import Document, Node
from .materials import MaterialReader
from .parts import Part, Space, is_for_collision, lineage
from .posing import Link
from .surfaces import read_surface
from .transforms import IDENTITY, Array, from_blender, inverse

SHORTEST_BONE = 0.04  # metres
EMPTY_SIZE = 0.05  # metres


@contextmanager
def editing(context: Any, armatures: list[Any]) -> Iterator[None]:
    """Edit Mode on these alone. Afterwards the selection and the mode are as they were."""
    objects = context.view_layer.objects
    active, selected = objects.active, list(objects.selected)
    mode = active.mode if active else "OBJECT"

    def enter(things: list[Any], lead: Any, wanted: str) -> None:
        if objects.active and objects.active.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        for thing in list(objects.selected):
            thing.select_set(False)
        for thing in things:
            thing.select_set(True)
        objects.active = lead
        if wanted != "OBJECT":
            bpy.ops.object.mode_set(mode=wanted)

    try:
        enter(armatures, armatures[0], "EDIT")
        yield
    finally:
        enter(selected, active, mode)


def _mesh_space(node: Node, skin: list[tuple[Node, Array]]) -> Array:
    """Where the mesh stood when it was bound. Joints that rest as they were bound tell; otherwise it is a guess."""
    told = np.array([joint.rest @ inverse_bind for joint, inverse_bind in skin])
    top = min(range(len(skin)), key=lambda place: len(list(skin[place][0].ancestors())))
    size = transforms.lengths(told[top, :3, 0])
    found: Array = told[top]
    if (abs(told - found)[:, :3, :3].max(axis=(1, 2)) < 1e-3 * size).mean() > 0.5:
        return found
    usual = [IDENTITY, node.rest, *(above.rest for above in skin[top][0].ancestors())]
    usual = [each for each in usual if math.isclose(transforms.lengths(each[:3, 0]), size, rel_tol=0.1)]
    return min(usual, key=lambda each: float(abs(told - each)[:, :3, :3].sum()), default=found)


def _bind_pose(document: Document) -> dict[Node, Array]:
    bound: dict[Node, Array] = {}
    for node in document.nodes:
        skin = document.skin_of(node)
        space = _mesh_space(node, skin) if skin else IDENTITY
        for joint, inverse_bind in skin:
            bound.setdefault(joint, space @ inverse(inverse_bind))
    for node in document.nodes:
        bound.setdefault(node, bound[node.parent] @ node.local if node.parent else node.local)
    return bound


def _make_camera(name: str, record: dict[str, Any], metres: float) -> Any:
    camera, lens = bpy.data.cameras.new(name), record[record["type"]]
    camera.sensor_fit = "VERTICAL"
    if record["type"] == "orthographic":
        camera.type, camera.ortho_scale = "ORTHO", 2 * lens["ymag"] / metres
    else:
        camera.sensor_height = camera.sensor_width / lens.get("aspectRatio", 1.5)
        camera.lens = camera.sensor_height / 2 / math.tan(lens["yfov"] / 2)
    camera.clip_start, camera.clip_end = lens["znear"] / metres, lens.get("zfar", 1e5) / metres
    return camera


class Builder:
    """`links` starts with the parts that are there already, and gets the new ones."""

    def __init__(self, document: Document, new: list[Node], links: dict[Part, Link], space: Space) -> None:
        self.document, self.new, self.links, self.space = document, new, links, space
        self.things: list[Any] = []
        self.warnings: list[str] = []
        self._parts = {link.node: part for part, link in links.items()}
        self._bound = {**_bind_pose(document), **{link.node: link.node.rest for link in links.values()}}
        self._bones: dict[Any, list[Node]] = {}  # by armature
        self._hung_from: dict[Any, Node | None] = {}

    def _bone_nodes(self) -> list[Node]:
        """Joints, what lies between them, and the controls of a rig, which are animated as bones too."""
        above_joints = {above for node in self.new if node.is_joint for above in node.ancestors()}
        found: dict[Node, None] = {}
        for node in self.new:
            is_between = node.parent in found and node in above_joints
            is_control = any(above.holds_controls and above not in self._parts for above in node.ancestors())
            if node.is_joint or (node.is_plain and (is_between or is_control)):
                found[node] = None
        return list(found)

    def _add_object(self, name: str, data: Any, node: Node | None, hung_from: Node | None) -> Any:
        thing = bpy.data.objects.new(name, data)
        if thing.name != name and node and name:
            thing.sinew.node_name, thing.sinew.given_name = name, thing.name
        self.things.append(thing)
        self._hung_from[thing] = hung_from
        if node:
            self._parts.setdefault(node, Part(thing))
            self.links[Part(thing)] = Link(node, inverse(self.space.axes_of(Part(thing))))
        return thing

    def _add_armatures(self) -> None:
        """The node above a skeleton becomes its armature. All the joints of a skin must be in one."""
        bones = self._bone_nodes()
        free = {node for node in self.new if node.is_plain}.difference(bones)
        skins = [{joint for joint, _ in self.document.skin_of(node)} for node in self.new if "skin" in node.record]
        armatures: dict[Any, Any] = {}
        for node in bones:
            if node.parent in armatures:
                armature = armatures[node.parent]
            else:
                below = {each for each in bones if each is node or node in each.ancestors()}
                mates = [armatures[mate] for skin in skins if skin & below for mate in skin if mate in armatures]
                host = node.parent if node.parent in free else None
                prefix = "".join(node.name.rpartition(":")[:2])
                key = (node.parent, "" if host else prefix)
                armature = mates[0] if mates else armatures.get(key)
                if not armature:
                    name = host.name if host and host.name else f"{prefix}Armature"
                    armature = self._add_object(name, bpy.data.armatures.new(name), host, host.parent if host else None)
                    armatures[key] = armature
            armatures[node] = armature
            self._bones.setdefault(armature, []).append(node)

    def _rest_of(self, armature: Any) -> Array:
        """In Blender's world. One without a node of its own stands at the origin."""
        link = self.links.get(Part(armature))
        return self.space.to_blender @ link.node.rest @ link.fit if link and link.fit is not None else IDENTITY

    def _bone_length(self, node: Node) -> float:
        """In metres: to the child that it points at. One that points elsewhere stays short, and out of the way."""
        bound = self._bound[node]
        ways = [self._bound[child][:3, 3] - bound[:3, 3] for child in node.children]
        ahead = [way for way in ways if transforms.unit(way) @ transforms.unit(bound[:3, 1]) > 0.9]
        return max(min((float(transforms.lengths(way)) for way in ahead), default=0), SHORTEST_BONE)

    def _add_bones(self, armature: Any) -> None:
        """They keep their nodes' axes."""
        to_armature = inverse(self._rest_of(armature)) @ self.space.to_blender
        metre = float(transforms.lengths(to_armature[:3, 0]))
        made: dict[Node | None, Any] = {}
        for node in self._bones[armature]:
            bone = made[node] = armature.data.edit_bones.new(node.name or "Bone")
            bone.tail = (0, metre * (self._bone_length(node) if node.is_joint else controls.LENGTH), 0)
            bone.matrix = transforms.to_blender(transforms.without_scale(to_armature @ self._bound[node]))
            bone.parent, bone.use_deform = made.get(node.parent), node.is_joint
            self._parts[node] = Part(armature, bone.name)

    def _link_bones(self, armature: Any) -> None:
        to_sinew = self.space.to_sinew @ self._rest_of(armature)
        for node in self._bones[armature]:
            part = self._parts[node]
            rest = to_sinew @ from_blender(part.holder.bone.matrix_local)
            self.links[part] = Link(node, inverse(self._bound[node]) @ rest)
            if not node.is_joint:
                part.holder.rotation_mode = (node.extra("sinew_order") or "xyz").upper()

    def _add_mesh(self, node: Node, materials: MaterialReader) -> None:
        surface = read_surface(self.document, node)
        if not surface:
            self.warnings.append(f"The mesh of {node.name} is left out, as it is compressed or has no triangles")
            self._add_object(node.name, None, node, node.parent)
            return
        joints = [self._parts.get(joint) for joint, _ in self.document.skin_of(node)]
        armature = next((part.thing for part in joints if part and part.bone), None)
        if not armature or "JOINTS_0" not in surface.columns:
            mesh = building_meshes.make_mesh(node, surface, self.space.object_axes, materials)
            thing = self._add_object(node.name, mesh.data, node, node if node in self._parts else node.parent)
        else:
            to_armature = inverse(self._rest_of(armature)) @ self.space.to_blender
            placements = to_armature @ surface.placements(self.document, node, self._bound)
            mesh = building_meshes.make_mesh(node, surface, placements, materials)
            thing = self._add_object(node.name, mesh.data, node, None)
            self.links[Part(thing)] = Link(node, None)
            building_meshes.add_weights(thing, mesh, [part.bone if part else "" for part in joints])
            thing.parent = thing.modifiers.new("Armature", "ARMATURE").object = armature
        building_meshes.add_shapes(thing, node, mesh)
        if is_for_collision(thing):
            thing.display_type, thing.hide_render = "WIRE", True

    def _hang(self, thing: Any, node: Node) -> None:
        above = next((self._parts[each] for each in [node, *node.ancestors()] if each in self._parts), None)
        if not above or thing in lineage(above.thing):
            return
        thing.parent, fit = above.thing, self.links[above].fit
        if above.bone:
            thing.parent_type, thing.parent_bone = "BONE", above.bone
            thing.matrix_parent_inverse = transforms.to_blender(transforms.moving((0, -above.holder.bone.length, 0)))
        elif above.thing not in self.things and fit is not None:
            # This undoes an uneven scale that sinew did not see.
            thing.matrix_parent_inverse = transforms.to_blender(inverse(self.space.object_axes @ fit))

    def build(self, context: Any, name: str, materials: MaterialReader) -> None:
        """Puts them in a new collection. Posing them is left to the caller."""
        collection = bpy.data.collections.new(name)
        context.scene.collection.children.link(collection)
        self._add_armatures()
        armatures = list(self._bones)
        for armature in armatures:
            collection.objects.link(armature)
            armature.data.display_type = "STICK"
        if armatures:
            with editing(context, armatures):
                for armature in armatures:
                    self._add_bones(armature)
        for armature in armatures:
            self._link_bones(armature)
        for node in self.new:
            if node.has_mesh:
                self._add_mesh(node, materials)
            elif "camera" in node.record:
                record = self.document.file.tree["cameras"][node.record["camera"]]
                camera = _make_camera(node.name, record, self.space.metres)
                self._add_object(node.name, camera, node, node if node in self._parts else node.parent)
            elif node not in self._parts:
                thing = self._add_object(node.name, None, node, node.parent)
                size = max(float(transforms.lengths(node.rest[:3, 0])), transforms.NO_LENGTH)
                thing.empty_display_size = EMPTY_SIZE / self.space.metres / size
        for thing, above in self._hung_from.items():
            if above:
                self._hang(thing, above)
            if thing not in self._bones:
                collection.objects.link(thing)
