"""sinew in Blender's sidebar: see docs/blender.md."""

from __future__ import annotations

from typing import Any

import bpy
from bpy.props import PointerProperty

from . import forms, memory, props_panel, registry, results, setpiece_panel, tools_panel

bl_info = {
    "name": "sinew",
    "description": "Retarget, clean up and tag animation; export set pieces; animate prop rigs",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > sinew",
    "category": "Animation",
}

GROUPS = [
    (bpy.types.Object, "sinew", memory.Memory),
    (bpy.types.Object, "sinew_collision", setpiece_panel.Collision),
    (bpy.types.Scene, "sinew_setpiece", setpiece_panel.SetPiece),
    (bpy.types.WindowManager, "sinew", tools_panel.Settings),
    (bpy.types.WindowManager, "sinew_prop", props_panel.Prop),
    (bpy.types.WindowManager, "sinew_result", results.Result),
]


def _follow_file(*_: Any) -> None:
    tools_panel.reload_tools()


def register() -> None:
    for kind in registry.CLASSES:
        bpy.utils.register_class(kind)
    for owner, name, kind in GROUPS:
        setattr(owner, name, PointerProperty(type=kind))
    for handlers in (bpy.app.handlers.load_post, bpy.app.handlers.save_post):
        handlers.append(bpy.app.handlers.persistent(_follow_file))
    tools_panel.reload_tools()


def unregister() -> None:
    for handlers in (bpy.app.handlers.load_post, bpy.app.handlers.save_post):
        handlers.remove(_follow_file)
    forms.CATALOGUE.unload()
    for owner, name, _ in GROUPS:
        delattr(owner, name)
    for kind in reversed(registry.CLASSES):
        bpy.utils.unregister_class(kind)
