# mypy: allow-subclassing-any
"""The panel that sends the selection through any operation, script or recipe."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, StringProperty

from . import forms, jobs, staging, transforms
from .forms import CATALOGUE
from .jobs import Job
from .parts import Refusal, Space, gather
from .registry import properties, registered
from .results import Sidebar, paragraph

FIRST_OPTIONS = 6
CHECKS = {"setpiece validate"}  # the scene that they can save is a by-product
PLACE_OPTIONS = {"blast", "impact", "position"}
NODE_OPTIONS = {"node", "joint", "under", "root", "on", "control", "chain", "bounce", "piece", "obstacle", "anchor"}

Settings = properties(
    "Settings",
    tool=StringProperty(default="operation:footsteps"),
    frames=EnumProperty(name="Frames", items=[
        ("ACTION", "Action", "Send the frames that the actions span"),
        ("SCENE", "Scene", "Send the scene's frame range"),
    ]),
    sends_tracks=BoolProperty(name="NLA Tracks as Takes", description="Also send each NLA track that has one strip"),
    shows_all=BoolProperty(name="More Options"),
)


def chosen_tool(context: Any) -> Any:
    return CATALOGUE.tools.get(context.window_manager.sinew.tool)


def selection(context: Any) -> list[Any]:
    """In Pose Mode, an armature need not be selected to be worked on."""
    return gather(context, [*context.selected_objects, *([context.object] if context.mode == "POSE" else [])])


def reload_tools() -> None:
    """The project is the one that the .blend file lies in. While Blender starts, there is no file to ask for."""
    path = getattr(bpy.data, "filepath", "")
    CATALOGUE.load(str(Path(path).parent) if path else None)


def _options_in(form: Any, tool: Any) -> list[Any]:
    return forms.options_of(tool, bool(form.source), bool(form.output))


def _retarget_options(tool: Any) -> list[Any]:
    return [option for option in forms.options_of(tool, True, False) if option.name not in ("to", "skeleton-only")]


def run_form(work: Job, tool: Any, form: Any) -> None:
    options = forms.values_of(form, tool, _options_in(form, tool))
    for option in tool.options:
        if option.required and option.default is None and option.name not in options:
            raise Refusal(f"{tool.name} needs {forms.label_of(option.name)}: {option.help}")
    output = forms.output_path(form.output) if form.output and tool.output != "none" else None
    if not output and not tool.gives_scene and tool.output == "required":
        raise Refusal(f"{tool.name} saves files: give it an Output")
    if not form.source and not tool.takes_scene:
        raise Refusal(f"{tool.name} works on a file: give it an Input")
    source: Path | str = forms.full_path(form.source)
    if not form.source:
        things = selection(work.context)
        source = work.send(things, work.clips(things))
    if output or not tool.gives_scene or tool.name in CHECKS:
        if output and tool.product_suffix and not output.suffix:
            output = output.with_name(output.name + tool.product_suffix)
        work.run(tool, source, options, output)
    else:
        work.bring_back(tool, source, options, Path(source).stem if form.source else tool.name)


@registered
class SINEW_OT_run(jobs.RunsTools, bpy.types.Operator):
    """Send the selection through the tool, and bring the result back"""

    bl_idname = "sinew.run"
    bl_label = "Run"
    __annotations__ = {
        "tool": StringProperty(description="Such as operation:mirror, in place of the panel's", options={"SKIP_SAVE"}),
    }

    def execute(self, context: Any) -> set[str]:
        key = self.tool or context.window_manager.sinew.tool
        with jobs.job(self, context, key.partition(":")[2]) as work:
            if key not in CATALOGUE.tools:
                raise Refusal(f"There is no tool {key}")
            run_form(work, CATALOGUE.tools[key], forms.form_of(context, CATALOGUE.tools[key]))
        return work.outcome.status


@registered
class SINEW_OT_retarget(jobs.RunsTools, bpy.types.Operator):
    """Put the motion of BVH, FBX or glTF files on the selected armature, as an action for each take"""

    bl_idname = "sinew.retarget"
    bl_label = "Retarget"
    __annotations__ = {
        "directory": StringProperty(subtype="DIR_PATH", options={"HIDDEN"}),
        "files": CollectionProperty(type=bpy.types.OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE"}),
        "filter_glob": StringProperty(default="*.bvh;*.fbx;*.glb;*.gltf;*.snclip", options={"HIDDEN"}),
    }

    def invoke(self, context: Any, event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Any) -> None:
        tool = CATALOGUE.operation("retarget")
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for option in _retarget_options(tool):
            self.layout.prop(forms.form_of(context, tool), forms.field_name(option.name))

    def execute(self, context: Any) -> set[str]:
        with jobs.job(self, context, "retarget") as work:
            tool = CATALOGUE.operation("retarget")
            options = forms.values_of(forms.form_of(context, tool), tool, _retarget_options(tool))
            armatures = [thing for thing in selection(context) if thing.type == "ARMATURE" and thing.data.bones]
            armatures = [context.object] if context.object in armatures else armatures
            if len(armatures) != 1:
                raise Refusal("Select the one armature that is to get the motion")
            paths = [Path(self.directory, each.name) for each in self.files if each.name]
            if not paths:
                raise Refusal("Choose the files with the motion")
            things = gather(context, armatures)
            things = [thing for thing in things if thing in armatures or thing.type != "ARMATURE"]
            character = work.send(things, [], staging.stage_of(armatures[0]))
            for path in paths:
                work.bring_back(tool, path, {**options, "to": character}, path.stem, context.scene.frame_start)
        return work.outcome.status


def _items(operator: Any, context: Any) -> list[tuple[str, str, str]]:
    return CATALOGUE.items


@registered
class SINEW_OT_choose_tool(bpy.types.Operator):
    """Search the operations, scripts and recipes"""

    bl_idname = "sinew.choose_tool"
    bl_label = "Choose Tool"
    bl_property = "tool"
    __annotations__ = {"tool": EnumProperty(items=_items)}

    @classmethod
    def description(cls, context: Any, values: Any) -> str:
        return str(chosen_tool(context).help.rstrip(".") if chosen_tool(context) else cls.__doc__)

    def invoke(self, context: Any, event: Any) -> set[str]:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[str]:
        context.window_manager.sinew.tool = self.tool
        if context.area:
            context.area.tag_redraw()
        return {"FINISHED"}


@registered
class SINEW_OT_reload_tools(bpy.types.Operator):
    """Look for the scripts and recipes of this file's project again"""

    bl_idname = "sinew.reload_tools"
    bl_label = "Reload Tools"

    def execute(self, context: Any) -> set[str]:
        reload_tools()
        for fault in CATALOGUE.faults:
            self.report({"WARNING"}, fault)
        return {"FINISHED"}


@registered
class SINEW_OT_fill(bpy.types.Operator):
    bl_idname = "sinew.fill"
    bl_label = "Fill In"
    bl_options = {"INTERNAL"}
    __annotations__ = {"option": StringProperty()}

    @classmethod
    def description(cls, context: Any, values: Any) -> str:
        if values.option in PLACE_OPTIONS:
            return "Take the 3D cursor's place, in sinew's metres with Y up"
        return "Take the selected bones in Pose Mode, or else the selected objects"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return chosen_tool(context) is not None

    def execute(self, context: Any) -> set[str]:
        tool = chosen_tool(context)
        if self.option in PLACE_OPTIONS:
            space = Space(context.scene, staging.origin_for(selection(context)))
            place = transforms.moved(space.to_sinew, np.array(context.scene.cursor.location))
            text = ",".join(f"{round(part, 4) + 0:g}" for part in place)
        else:
            names = [each.name for each in context.selected_pose_bones or context.selected_objects]
            is_list = any(option.name == self.option and option.type == "texts" for option in tool.options)
            text = "; ".join(names if is_list else names[:1])
        setattr(forms.form_of(context, tool), forms.field_name(self.option), text)
        return {"FINISHED"}


def _draw_option(layout: Any, form: Any, option: Any) -> None:
    name, row = forms.field_name(option.name), layout.row(align=True)
    row.alert = option.required and getattr(form, name) in ("", forms.UNSET)
    row.use_property_split = isinstance(getattr(form, name), str)  # the others have room for their labels inside
    row.prop(form, name)
    if option.type == "numbers" and option.name in PLACE_OPTIONS:
        row.operator("sinew.fill", text="", icon="PIVOT_CURSOR").option = option.name
    elif option.type in ("text", "texts") and option.name in NODE_OPTIONS:
        row.operator("sinew.fill", text="", icon="RESTRICT_SELECT_OFF").option = option.name


@registered
class SINEW_PT_tools(Sidebar, bpy.types.Panel):
    bl_label = "Tools"

    def draw(self, context: Any) -> None:
        layout, tool = self.layout, chosen_tool(context)
        for fault in CATALOGUE.faults[:3]:
            paragraph(layout, context, fault, "ERROR")
        layout.operator("sinew.retarget", text="Retarget onto Armature...", icon="ARMATURE_DATA")
        row = layout.row(align=True)
        row.operator("sinew.choose_tool", text=tool.name if tool else "Choose Tool", icon="VIEWZOOM", translate=False)
        row.operator("sinew.reload_tools", text="", icon="FILE_REFRESH")
        if tool:
            paragraph(layout, context, tool.summary)
            self.draw_form(context, tool)
            row = layout.row()
            row.scale_y = 1.3
            row.operator("sinew.run", icon="PLAY")

    def draw_form(self, context: Any, tool: Any) -> None:
        """The first options, and those that are needed or set, are always in view."""
        settings, form = context.window_manager.sinew, forms.form_of(context, tool)
        column = self.layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        options = _options_in(form, tool)
        given = forms.values_of(form, tool, options)
        if settings.shows_all or form.source or not tool.takes_scene:
            column.prop(form, "source")
        for place, option in enumerate(options):
            is_first = place < FIRST_OPTIONS and not option.is_common
            if settings.shows_all or is_first or option.required or option.name in given:
                _draw_option(column, form, option)
        if tool.output != "none" and (settings.shows_all or form.output or not tool.gives_scene):
            column.prop(form, "output")
        if settings.shows_all and tool.takes_scene and not form.source:
            column.row().prop(settings, "frames", expand=True)
            column.prop(settings, "sends_tracks")
        row = self.layout.row()
        row.alignment = "LEFT"
        row.prop(settings, "shows_all", text="Fewer Options" if settings.shows_all else "More Options",
                 icon="TRIA_UP" if settings.shows_all else "TRIA_DOWN", emboss=False)
