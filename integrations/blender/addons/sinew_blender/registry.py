"""Collects the classes that Blender must be told of."""

from __future__ import annotations

from typing import Any, TypeVar

import bpy

Class = TypeVar("Class", bound=type)

CLASSES: list[type] = []


def registered(kind: Class) -> Class:
    CLASSES.append(kind)
    return kind


def group(name: str, fields: dict[str, Any]) -> type:
    return type(f"Sinew{name}", (bpy.types.PropertyGroup,), {"__annotations__": fields})


def properties(name: str, /, **fields: Any) -> type:
    return registered(group(name, fields))
