"""The tools on offer, and a form for each that is made from its options."""

from __future__ import annotations

import os
import zlib
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from . import library, registry
from .parts import Refusal

UNSET = "-"
LIST_TYPES = {"texts", "files"}
FILE_TYPES = {"file", "files"}
LARGEST = 2**31 - 1


def label_of(name: str) -> str:
    return name.replace("-", " ").title()


def key_of(tool: Any) -> str:
    return f"{tool.kind}:{tool.name}"


def field_name(text: str) -> str:
    """Any text as a short identifier that is none of Blender's own."""
    return f"f{zlib.crc32(text.encode()):08x}"


def _field(option: Any) -> Any:
    """Where an option has no default, only text can stay empty."""
    hints = [option.help.rstrip("."), option.unit and f"({option.unit})",
             option.type in LIST_TYPES and "\nSeparate several with semicolons"]
    about = {"name": label_of(option.name), "description": " ".join(filter(None, hints))}
    default = option.default
    if option.type == "flag":
        return BoolProperty(default=bool(default), **about)
    if option.type == "choice":
        items = [(choice, choice, "") for choice in option.choices]
        if default not in option.choices:
            items, default = [(UNSET, UNSET if option.required else "Default", ""), *items], UNSET
        return EnumProperty(items=items, default=default, **about)
    if option.type in ("int", "number") and isinstance(default, (int, float)):
        kind, make = (int, IntProperty) if option.type == "int" else (float, FloatProperty)
        limits = {name: kind(max(-LARGEST, min(limit, LARGEST)))
                  for name, limit in (("min", option.least), ("max", option.most)) if limit is not None}
        return make(default=kind(default), **limits, **about, **({"precision": 3} if kind is float else {}))
    if isinstance(default, list):
        default = ("; " if option.type in LIST_TYPES else ",").join(map(str, default))
    text = "" if default is None else str(default)
    return path_field(default=text, **about) if option.type in FILE_TYPES else StringProperty(default=text, **about)


def path_field(subtype: str = "FILE_PATH", **about: Any) -> Any:
    relative = {"options": {"PATH_SUPPORTS_BLEND_RELATIVE"}} if bpy.app.version >= (4, 5, 0) else {}
    return StringProperty(subtype=subtype, **relative, **about)


def _typed_path(text: str) -> Path:
    """Windows' Copy as Path puts quotes around it."""
    return Path(os.path.expanduser(bpy.path.abspath(text.strip().strip('"'))))


def full_path(text: str) -> str:
    """A bare word may be a stock rig or one of the project's, so it stays unless such a file lies beside the scene."""
    path = _typed_path(text)
    if path.is_absolute():
        return os.path.normpath(path)
    beside = Path(bpy.data.filepath).parent / path
    return str(beside) if bpy.data.filepath and beside.exists() else text


def output_path(text: str) -> Path:
    path = _typed_path(text)
    if not path.is_absolute() and not bpy.data.filepath:
        raise Refusal(f"{text} is relative to the .blend file: save that first, or give a full path")
    return Path(os.path.normpath(Path(bpy.data.filepath).parent / path))


class Catalogue:
    """Forms belong to the window manager, so that undoing a run leaves them filled in."""

    def __init__(self) -> None:
        self.tools: dict[str, Any] = {}
        self.faults: list[str] = []
        self.items: list[tuple[str, str, str]] = []  # Blender needs someone to hold on to an enum's texts
        self._classes: list[type] = []

    def load(self, folder: str | None) -> None:
        self.unload()
        try:
            sinew = library.package()
        except Refusal as refusal:
            self.faults = [str(refusal)]
            return
        try:
            found = sinew.tools(folder)
        except sinew.Error as error:
            self.faults = [str(error)]
            return
        self.tools, self.faults = {key_of(tool): tool for tool in found}, list(found.faults)
        self.items = [(key, tool.name if tool.kind == "operation" else f"{tool.name} ({tool.kind})", tool.summary)
                      for key, tool in self.tools.items()]
        forms = {field_name(key): self._form(key, tool) for key, tool in self.tools.items()}
        every = registry.group("Forms", {name: PointerProperty(type=form) for name, form in forms.items()})
        self._classes = [*forms.values(), every]
        for each in self._classes:
            bpy.utils.register_class(each)
        bpy.types.WindowManager.sinew_forms = PointerProperty(type=every)

    @staticmethod
    def _form(key: str, tool: Any) -> type:
        return registry.group(f"Form{field_name(key)}", {
            "source": path_field(name="Input", description="A file to work on, in place of the selection"),
            "output": path_field(name="Output", description="Where to save the result"),
            **{field_name(option.name): _field(option) for option in tool.options},
        })

    def unload(self) -> None:
        if self._classes:
            del bpy.types.WindowManager.sinew_forms
        for each in reversed(self._classes):
            bpy.utils.unregister_class(each)
        self.tools, self.faults, self.items, self._classes = {}, [], [], []

    def operation(self, name: str) -> Any:
        if f"operation:{name}" not in self.tools:
            raise Refusal(self.faults[0] if self.faults else f"This version of sinew has no {name}")
        return self.tools[f"operation:{name}"]


CATALOGUE = Catalogue()


def form_of(context: Any, tool: Any) -> Any:
    return getattr(context.window_manager.sinew_forms, field_name(key_of(tool)))


def options_of(tool: Any, reads_file: bool, saves_file: bool) -> list[Any]:
    """Units, axes and versions are those of files, so they mean nothing on the way from Blender to Blender."""
    return [option for option in tool.options
            if not option.is_common or (reads_file if option.name in ("units", "up") else saves_file)]


def values_of(form: Any, tool: Any, options: list[Any]) -> dict[str, Any]:
    """Only what differs from its default."""
    values: dict[str, Any] = {}
    for option in options:
        name = field_name(option.name)
        value = getattr(form, name)
        if value == form.bl_rna.properties[name].default:
            continue
        if isinstance(value, float):
            value = float(f"{value:.7g}")
        elif isinstance(value, str) and option.type != "choice":
            words = [word.strip() for word in (value.split(";") if option.type in LIST_TYPES else [value])]
            words = [full_path(word) if option.type in FILE_TYPES else word for word in words if word]
            if not words and tool.kind != "recipe":
                continue
            value = words if option.type in LIST_TYPES else "".join(words)
        values[option.name] = value
    return values
