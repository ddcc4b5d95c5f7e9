"""Sorts the tools into submenus, and names their commands."""

from __future__ import annotations

import re
import zlib
from dataclasses import dataclass
from typing import Iterable

from .._tools import Tool


@dataclass(frozen=True)
class Entry:
    tool: Tool
    label: str

    @property
    def command(self) -> str:
        """For MEL and for a file. Hotkeys hang on it, so it depends on no other tool."""
        kind, name = self.tool.kind, self.tool.name
        words = re.sub("[^a-z0-9]+", "_", name.lower()).strip("_")
        if kind == "operation":
            return f"sinew_{words}"
        checksum = "" if words.replace("_", "-") == name else f"__{zlib.crc32(name.encode()):08x}"
        return f"sinew_{kind}_{words}{checksum}"

    def code(self, module: str, shows_form: bool = False) -> str:
        """Python, in ASCII, that runs the tool through that module's `host`."""
        return f"import {module}; {module}.host.run({self.tool.kind!a}, {self.tool.name!a}, shows_form={shows_form})"


def _place(tool: Tool) -> tuple[str, str]:
    if tool.kind != "operation":
        return tool.kind.capitalize() + "s", tool.name.replace("/", ": ")  # MotionBuilder takes a slash for a submenu
    family, _, name = tool.name.rpartition(" ")
    return family.capitalize() or ("Edit" if tool.gives_scene else "Report"), name.replace("-", " ").capitalize()


def submenus(tools: Iterable[Tool]) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {"Edit": [], "Report": []}
    for tool in tools:
        title, label = _place(tool)
        found.setdefault(title, []).append(Entry(tool, label))
    return found
