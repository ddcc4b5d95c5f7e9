# mypy: allow-subclassing-any
"""Brings prop rigs in, and bakes what is animated on their controls."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from . import forms, jobs, library, sampling
from .forms import CATALOGUE
from .jobs import Job
from .parts import Part, Refusal, gather, holds_controls, quoted
from .registry import properties, registered
from .results import Sidebar
from .tools_panel import selection

FILE = "FILE"

Prop = properties(
    "Prop",
    rig=EnumProperty(name="Rig", items=[
        ("parachute", "Parachute", ""), ("wingsuit", "Wingsuit", ""), ("grapple", "Grapple Wire", ""),
        (FILE, "Rig File", ""),
    ]),
    file=forms.path_field(name="File", description="A file in the rig language"),
    parameters=StringProperty(name="Parameters", description="Such as span=7; cells=11. The tool rig info lists them"),
    with_takes=BoolProperty(name="Its Own Takes", description="With Add, bring in the takes that the rig has"),
)


def _add(work: Job, rig: str, options: dict[str, Any], with_takes: bool) -> None:
    if with_takes:
        try:
            (facts,) = CATALOGUE.operation("rig info").run(rig, options).result["rigs"]
        except library.package().Error as error:
            raise Refusal(str(error)) from None
        options = {**options, "take": [take["name"] for take in facts["takes"]]}
    scene = work.context.scene
    options = {**options, "keep-controls": True, "fps": scene.render.fps / scene.render.fps_base}
    work.bring_back(CATALOGUE.operation("rig bake"), rig, options, Path(rig).stem, scene.frame_start)


@registered
class SINEW_OT_add_prop(jobs.RunsTools, bpy.types.Operator):
    bl_idname = "sinew.add_prop"
    bl_label = "Add Prop Rig"
    __annotations__ = {"attaches": BoolProperty(options={"SKIP_SAVE"})}

    @classmethod
    def description(cls, context: Any, values: Any) -> str:
        if values.attaches:
            return "Fit the prop to the selected character, and let it follow the character's animation"
        return "Bring the prop in by itself, with its skin and its controls"

    def execute(self, context: Any) -> set[str]:
        settings = context.window_manager.sinew_prop
        with jobs.job(self, context, "rig attach" if self.attaches else "rig bake") as work:
            rig = forms.full_path(settings.file) if settings.rig == FILE else settings.rig
            if not rig:
                raise Refusal("Choose a rig file")
            options = {"param": [word.strip() for word in settings.parameters.split(";") if word.strip()]}
            if self.attaches:
                things = selection(context)
                source = work.send(things, work.clips(things))
                work.bring_back(CATALOGUE.operation("rig attach"), source, {**options, "prop": rig}, Path(rig).stem)
            else:
                _add(work, rig, options, settings.with_takes)
        return work.outcome.status


def _rigs(context: Any) -> list[Any]:
    """The controls among the selection, or else those of the skeletons in it."""
    things = selection(context)
    return [thing for thing in things if holds_controls(thing)] or [
        thing for thing in context.view_layer.objects
        if holds_controls(thing) and any(partner.thing in things for partner in thing.sinew.partners)
    ]


@registered
class SINEW_OT_bake_rig(jobs.RunsTools, bpy.types.Operator):
    """Run the rig on its controls' animation, and key its joints"""

    bl_idname = "sinew.bake_rig"
    bl_label = "Bake Controls"

    def execute(self, context: Any) -> set[str]:
        with jobs.job(self, context, "rig bake") as work:
            rigs = _rigs(context)
            if not rigs:
                raise Refusal("Select a rig's controls, or the skeleton or mesh that they drive")
            scene_range = context.window_manager.sinew.frames == "SCENE"
            partners = {partner.thing for rig in rigs for partner in rig.sinew.partners}
            for rig in [rig for rig in rigs if rig not in partners] or rigs[:1]:
                things = gather(context, [rig])
                source = work.send(things, [sampling.current_clip(context.scene, things, rig, scene_range)])
                work.bring_back(CATALOGUE.operation("rig bake"), source, {"keep-controls": True}, "bake", rebakes=True)
        return work.outcome.status


@registered
class SINEW_PT_props(Sidebar, bpy.types.Panel):
    bl_label = "Prop Rigs"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.window_manager.sinew_prop
        layout.use_property_split, layout.use_property_decorate = True, False
        column = layout.column()
        for name in ("rig", *(["file"] if settings.rig == FILE else []), "parameters", "with_takes"):
            column.prop(settings, name)
        row = layout.row(align=True)
        row.operator("sinew.add_prop", text="Add", icon="ADD")
        row.operator("sinew.add_prop", text="Attach", icon="LINKED").attaches = True
        if context.object and holds_controls(context.object):
            self.draw_controls(context)
        row = layout.row()
        row.scale_y = 1.3
        row.operator("sinew.bake_rig", icon="ACTION")

    def draw_controls(self, context: Any) -> None:
        column, bone = self.layout.column(align=True), context.active_pose_bone
        if context.object.sinew.rig_file:
            column.prop(context.object.sinew, "rig_file", text="Rig File")
        column.use_property_split = False
        for name, value in Part(bone.id_data, bone.name).properties().items() if bone else ():
            if not isinstance(value, str):
                row = column.row(align=True)
                row.prop(bone, quoted(name), text=name.replace("_", " ").title())
                row.prop_decorator(bone, quoted(name))
