# mypy: allow-subclassing-any
"""Collision attributes, and the button that exports a set piece."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty, StringProperty

from . import forms, jobs, sampling
from .forms import CATALOGUE
from .parts import Refusal, gather
from .registry import properties, registered
from .results import Sidebar
from .tools_panel import selection
from .transforms import IDENTITY

CLIP_PREFIXES = ("Idle_", "Action_")
SHAPES = {
    "inherit": "As its parent, or else auto",
    "auto": "Whatever fits within the error",
    "hulls": "Convex hulls, within the error",
    "box": "One box",
    "sphere": "One sphere",
    "capsule": "One capsule",
    "hull": "One convex hull",
    "mesh": "Its own triangles, for what never moves",
    "none": "No collision",
}
ATTRIBUTES = ("collision", "collision_error", "collision_body", "collision_proxy")


def _store(thing: Any, name: str, value: Any) -> None:
    """An attribute that says nothing is left off, so that the parent's holds."""
    if value:
        thing[name] = value
    else:
        thing.pop(name, None)


def _stored(name: str, kind: type) -> dict[str, Any]:
    """The getter and setter of a field that shows a custom property."""
    def read(group: Any) -> Any:
        try:
            return kind(group.id_data.get(name, kind()))
        except (TypeError, ValueError):
            return kind()

    return {"get": read, "set": lambda group, value: _store(group.id_data, name, value)}


def _shape(group: Any) -> int:
    value = group.id_data.get("collision", "inherit")
    word = value.strip().lower() if isinstance(value, str) else "auto" if value else "none"
    return list(SHAPES).index(word) if word in SHAPES else 0


def _set_shape(group: Any, place: int) -> None:
    _store(group.id_data, "collision", list(SHAPES)[place] if place else "")


Collision = properties(
    "Collision",
    shape=EnumProperty(name="Collision", items=[(word, word.title(), tip) for word, tip in SHAPES.items()],
                       get=_shape, set=_set_shape),
    error=FloatProperty(name="Error (cm)", description="How far the shapes may stray from the mesh; 0 inherits",
                        min=0, max=10000, precision=1, step=50, **_stored("collision_error", float)),
    body=StringProperty(name="Body", description="The body that the shapes belong to. Several meshes can share one",
                        **_stored("collision_body", str)),
    proxy=BoolProperty(name="Proxy", description="It gives shapes but is not drawn, and stands in for its parent",
                       **_stored("collision_proxy", bool)),
)
SetPiece = properties(
    "SetPiece",
    collection=PointerProperty(type=bpy.types.Collection, name="Collection",
                               description="What to export, in place of the selection"),
    asset=StringProperty(name="Asset", description="Its name, in place of the collection's or the file's"),
    folder=forms.path_field("DIR_PATH", name="Folder", description="Where the game's files go"),
    rules=forms.path_field(name="Rules", description="The studio's budgets, names and checking programs"),
    format=EnumProperty(name="Format", items=[("fbx", "FBX", ""), ("glb", "GLB", "")]),
    engine=EnumProperty(name="Engine", description="Set the units, axes and root that it wants", items=[
        (forms.UNSET, "Any", ""), ("unreal", "Unreal", ""), ("unity", "Unity", ""), ("godot", "Godot", "")]),
    collision_only=BoolProperty(name="Collision Only", description="Export the bodies and no visible mesh"),
    fix=BoolProperty(name="Fix", description="Mend what can be mended, in the exported files"),
)


@registered
class SINEW_OT_copy_collision(bpy.types.Operator):
    """Give the selected objects the collision attributes of the active one"""

    bl_idname = "sinew.copy_collision"
    bl_label = "Copy to Selected"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.object and len(context.selected_objects) > 1)

    def execute(self, context: Any) -> set[str]:
        values = {name: context.object.get(name) for name in ATTRIBUTES}
        for thing in context.selected_objects:
            for name, value in values.items():
                _store(thing, name, "none" if (name, value) == ("collision", 0) else value)
        return {"FINISHED"}


def _asset_name(context: Any) -> str:
    settings = context.scene.sinew_setpiece
    name = settings.asset or (settings.collection.name if settings.collection else Path(bpy.data.filepath).stem)
    if not name:
        raise Refusal("Give the asset a name")
    return str(name)


@registered
class SINEW_OT_export_setpiece(jobs.RunsTools, bpy.types.Operator):
    bl_idname = "sinew.export_setpiece"
    bl_label = "Export Set Piece"
    __annotations__ = {"only_checks": BoolProperty(options={"SKIP_SAVE"})}

    @classmethod
    def description(cls, context: Any, values: Any) -> str:
        if values.only_checks:
            return "Run the export's checks, and write nothing"
        return "Rig it, add the missing collision, validate, and write all of the game's files or none"

    def execute(self, context: Any) -> set[str]:
        settings = context.scene.sinew_setpiece
        name = "setpiece validate" if self.only_checks else "setpiece export"
        with jobs.job(self, context, name) as work:
            options = {"asset": _asset_name(context), "fix": settings.fix, "collision-only": settings.collision_only,
                       "rules": forms.full_path(settings.rules) if settings.rules else None}
            if not self.only_checks:
                if not settings.folder:
                    raise Refusal("Choose the folder to export into")
                options.update({"format": settings.format, "for": settings.engine.strip(forms.UNSET)})
            folder = None if self.only_checks else forms.output_path(settings.folder)
            things = selection(context)
            if settings.collection:
                things = gather(context, [thing for thing in settings.collection.all_objects if thing.visible_get()
                                          or not thing.hide_render])
            current = sampling.current_clip(context.scene, things, context.object, scene_range=False)
            names = [sampling.clip_name(play.action) for play in current.plays.values()]
            current.name = next((each for each in names if each.startswith(CLIP_PREFIXES)), current.name)
            source = work.send(things, sampling.with_tracks(current, things, CLIP_PREFIXES), IDENTITY)
            work.run(CATALOGUE.operation(name), source, {key: value for key, value in options.items() if value}, folder)
        return work.outcome.status


@registered
class SINEW_PT_setpiece(Sidebar, bpy.types.Panel):
    bl_label = "Set Piece"
    bl_order = 1
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        if context.object:
            box = layout.box().column()
            box.label(text=context.object.name, icon="OBJECT_DATA", translate=False)
            for name in ("shape", "error", "body", "proxy"):
                box.prop(context.object.sinew_collision, name)
            box.operator("sinew.copy_collision", icon="DUPLICATE")
        column = layout.column()
        for name in ("collection", "asset", "folder", "rules", "format", "engine", "collision_only", "fix"):
            column.prop(context.scene.sinew_setpiece, name)
        row = layout.row(align=True)
        row.scale_y = 1.3
        row.operator("sinew.export_setpiece", text="Validate", icon="CHECKMARK").only_checks = True
        row.operator("sinew.export_setpiece", text="Export", icon="EXPORT")
