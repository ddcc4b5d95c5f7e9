# mypy: allow-subclassing-any
"""Shows what came of a run: as Blender's reports, and in the Result panel."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, StringProperty

from . import actions, memory, sampling
from .receiving import Received
from .registry import properties, registered

REPORT_TEXT = "sinew report"
MOST_LINES = 12
LONGEST_LIST = 50  # letters
EVENT_ROWS = 4
LETTER_WIDTH = 6.3  # pixels, at a UI scale of 1


def _go_to_marker(result: Any, context: Any) -> None:
    if result.marker < len(result.markers):
        context.scene.frame_set(result.markers[result.marker].frame)


Line = properties("Line", icon=StringProperty(), frame=IntProperty())
Result = properties(
    "Result",
    title=StringProperty(),
    lines=CollectionProperty(type=Line),
    markers=CollectionProperty(type=Line),
    marker=IntProperty(name="Event", description="Click one to go to its frame", min=0, update=_go_to_marker),
    new=CollectionProperty(type=Line),
    replaced=CollectionProperty(type=Line),
    has_more=BoolProperty(),
)


class Sidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "sinew"


@dataclass
class Outcome:
    title: str
    error: str = ""
    text: str = ""
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    findings: list[dict[str, Any]] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    received: list[Received] = field(default_factory=list)

    def add(self, received: Received) -> None:
        self.received.append(received)
        self.warnings += received.warnings

    @property
    def status(self) -> set[str]:
        """For an operator to return. Only a finished one can be undone."""
        return {"CANCELLED"} if self.error and not self.received else {"FINISHED"}


def _listed(word: str, names: list[str]) -> str:
    if len(names) > 1 and len("".join(names)) > LONGEST_LIST:
        return f"{len(names)} {word.lower()}s"
    return f"{word}{'s' if len(names) > 1 else ''}: {', '.join(names)}"


def _gains(outcome: Outcome) -> list[tuple[str, str]]:
    kinds = [
        ("ACTION", "Action", [action.name for each in outcome.received for action in each.actions]),
        ("OUTLINER_COLLECTION", "New object", [thing.name for each in outcome.received for thing in each.new]),
        ("FILE", "File", [Path(path).name for path in outcome.files]),
    ]
    gains = [(icon, _listed(word, names)) for icon, word, names in kinds if names]
    if outcome.files:
        gains[-1] = ("FILE", f"{gains[-1][1]} in {Path(outcome.files[0]).parent}")
    if any(each.has_new_properties for each in outcome.received):
        gains.append(("PROPERTIES", "Custom properties were set"))
    return gains or ([("INFO", "Nothing that Blender holds has changed")] if outcome.received else [])


def _finding(finding: dict[str, Any]) -> tuple[str, str]:
    remedy = f" ({'fixed' if finding['fixed'] else 'Fix'}: {finding['fix']})" if finding["fix"] else ""
    icon = "CHECKMARK" if finding["fixed"] else "CANCEL" if finding["severity"] == "error" else "ERROR"
    return icon, f"{finding['rule']}: {finding['text']}{remedy}"


def show(operator: Any, context: Any, outcome: Outcome) -> None:
    gains, findings = _gains(outcome), list(map(_finding, outcome.findings))
    warnings, notes = list(dict.fromkeys(outcome.warnings)), list(dict.fromkeys(outcome.notes))
    lines = [("CANCEL", outcome.error)] * bool(outcome.error) + gains + findings
    lines += [("ERROR", text) for text in warnings] + [("INFO", text) for text in notes]
    words = [line for line in outcome.text.splitlines() if line.strip()]
    prose = [line for line in words if "  " not in line.strip()]  # tables need the text editor's even letters
    lines += [("NONE", line) for line in prose if not any(each["text"] in line for each in outcome.findings)]

    result = context.window_manager.sinew_result
    result.title, result.has_more = outcome.title, prose != words or len(lines) > MOST_LINES
    for collection in (result.lines, result.markers, result.new, result.replaced):
        collection.clear()
    for icon, text in lines:
        line = result.lines.add()
        line.icon, line.name = icon, text
    for received in outcome.received:
        for collection, things in ((result.new, received.new), (result.replaced, received.replaced)):
            for thing in things:
                collection.add().name = thing.name
    for name, frame in sorted(outcome.received[-1].markers if outcome.received else [], key=lambda each: each[1]):
        line = result.markers.add()
        line.name, line.frame = name, frame
    if result.has_more:
        others = "".join(f"{text}\n" for icon, text in lines if icon != "NONE")
        (bpy.data.texts.get(REPORT_TEXT) or bpy.data.texts.new(REPORT_TEXT)).from_string(others + outcome.text)
    if result.markers:
        _show_pose_markers(context)
    only_reports = not (gains or findings or outcome.error)
    if only_reports and result.has_more and not bpy.app.background:
        _open_report(context)

    for text in notes:
        operator.report({"INFO"}, text)
    if not outcome.error:
        operator.report({"INFO"}, "; ".join(text for _, text in gains) or (words[0] if words else "Done"))
    for text in warnings + [text for icon, text in findings if icon != "CHECKMARK"][:MOST_LINES]:
        operator.report({"WARNING"}, text)
    if outcome.error:
        operator.report({"ERROR"}, outcome.error)


def _areas(context: Any) -> list[Any]:
    return [area for window in context.window_manager.windows for area in window.screen.areas]


def _open_report(context: Any) -> None:
    """In a window of its own, unless an editor shows it already."""
    text = bpy.data.texts[REPORT_TEXT]
    editors = [area for area in _areas(context) if area.type == "TEXT_EDITOR" and area.spaces.active.text == text]
    if not editors:
        bpy.ops.wm.window_new()
        editors = [context.window_manager.windows[-1].screen.areas[0]]
        editors[0].type = "TEXT_EDITOR"
    text.cursor_set(0)
    editor = editors[0].spaces.active
    editor.text, editor.top, editor.show_syntax_highlight, editor.show_line_numbers = text, 0, False, False


def _show_pose_markers(context: Any) -> None:
    for area in _areas(context):
        if area.type == "DOPESHEET_EDITOR" and area.spaces.active.mode == "ACTION":
            area.spaces.active.show_pose_markers = True
        area.tag_redraw()


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Blender's labels do not wrap."""
    room = context.region.width / context.preferences.system.ui_scale - (55 if icon == "NONE" else 75)
    column = layout.column(align=True)
    column.scale_y = 0.8
    for place, line in enumerate(textwrap.wrap(" ".join(text.split()), max(int(room / LETTER_WIDTH), 12))):
        column.label(text=line, icon="BLANK1" if place and icon != "NONE" else icon, translate=False)


@registered
class SINEW_OT_show_report(bpy.types.Operator):
    """Open the whole report in a text editor"""

    bl_idname = "sinew.show_report"
    bl_label = "Whole Report"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return REPORT_TEXT in bpy.data.texts

    def execute(self, context: Any) -> set[str]:
        _open_report(context)
        return {"FINISHED"}


@registered
class SINEW_OT_use_new(bpy.types.Operator):
    """Select the new objects, and hide those whose place they take"""

    bl_idname = "sinew.use_new"
    bl_label = "Use the New Objects"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.mode == "OBJECT")

    def execute(self, context: Any) -> set[str]:
        result, objects = context.window_manager.sinew_result, context.view_layer.objects
        new = [objects[line.name] for line in result.new if line.name in objects]
        if not new:
            self.report({"WARNING"}, "The new objects are no longer there")
            return {"CANCELLED"}
        for thing in objects:
            thing.select_set(thing in new)
            if thing.name in result.replaced:
                thing.hide_set(True)
                thing.hide_render = True
        objects.active = new[0]
        return {"FINISHED"}


@registered
class SINEW_UL_events(bpy.types.UIList):
    def draw_item(self, context: Any, layout: Any, data: Any, line: Any, icon: int, owner: Any, name: str) -> None:
        split = layout.split(factor=0.75)
        split.label(text=line.name, icon="PMARKER_ACT", translate=False)
        split.label(text=str(line.frame))


def _latest_run(context: Any) -> str:
    things = [*context.selected_objects, context.view_layer.objects.active]
    return max((memory.latest_run(thing) for thing in things if thing), default="")


@registered
class SINEW_OT_go_back(bpy.types.Operator):
    """Give the selection the action, pose and constraints that it had before sinew's latest result, which is kept"""

    bl_idname = "sinew.go_back"
    bl_label = "Previous Action"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(_latest_run(context))

    def execute(self, context: Any) -> set[str]:
        run = _latest_run(context)
        things = [thing for thing in context.scene.objects if memory.latest_run(thing) >= run]
        if actions.tweaked(things):
            self.report({"ERROR"}, actions.tweaked(things))
            return {"CANCELLED"}
        memory.go_back(things, run)
        context.scene.frame_set(context.scene.frame_current, subframe=context.scene.frame_subframe)
        return {"FINISHED"}


@registered
class SINEW_OT_unmute(bpy.types.Operator):
    """A baked action switched these constraints off, and the present action does not switch them on again"""

    bl_idname = "sinew.unmute"
    bl_label = "Switch Constraints Back On"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.object and memory.left_muted(context.object))

    def execute(self, context: Any) -> set[str]:
        sampling.set_values(context.object, dict.fromkeys(memory.left_muted(context.object), False))
        return {"FINISHED"}


@registered
class SINEW_PT_result(Sidebar, bpy.types.Panel):
    bl_label = "Result"
    bl_order = 9

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.window_manager.sinew_result.title or _latest_run(context))

    def draw_header_preset(self, context: Any) -> None:
        self.layout.label(text=context.window_manager.sinew_result.title + "   ", translate=False)

    def draw(self, context: Any) -> None:
        layout, result = self.layout, context.window_manager.sinew_result
        for line in result.lines[:MOST_LINES]:
            paragraph(layout, context, line.name, line.icon)
        if result.markers:
            rows = min(len(result.markers), EVENT_ROWS)
            layout.template_list("SINEW_UL_events", "", result, "markers", result, "marker", rows=rows, maxrows=rows)
        if result.has_more:
            layout.operator("sinew.show_report", icon="TEXT")
        if _latest_run(context):
            layout.operator("sinew.go_back", icon="LOOP_BACK")
        if result.new:
            layout.operator("sinew.use_new", icon="RESTRICT_SELECT_OFF")
        if SINEW_OT_unmute.poll(context):
            row = layout.row()
            row.alert = True
            row.operator("sinew.unmute", icon="CONSTRAINT_BONE")
