"""What the user has filled in for a tool, and the file that remembers it."""

from __future__ import annotations

import contextlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._tools import Option, Tool
from .texts import write_text

VERSION = 1
LIST_SEPARATOR = ";"


@dataclass
class Form:
    """An empty `source` or `output` stands for the selection. `values` has a bool for a flag, and else text."""

    tool: Tool
    source: str = ""
    output: str = ""
    values: dict[str, str | bool] = field(default_factory=dict)

    def value(self, option: Option) -> str | bool:
        given = self.values.get(option.name)
        if option.type == "flag":
            return given if isinstance(given, bool) else bool(option.default)
        is_stale = option.type == "choice" and given not in option.choices
        return given.strip() if isinstance(given, str) and not is_stale else ""

    def given(self) -> dict[str, str | bool]:
        """Defaults are left out, since sinew refuses some options beside others."""
        values = ((option, self.value(option)) for option in self.tool.options)
        return {each.name: v for each, v in values if (v != bool(each.default) if each.type == "flag" else v)}

    @property
    def selection_option(self) -> str | None:
        """With a source file, the selection fills a required file that is left empty, such as a retarget's target."""
        empty = (each for each in self.tool.options if each.required and each.type == "file" and not self.value(each))
        return next((each.name for each in empty), None) if self.source and self.tool.takes_scene else None

    @property
    def comes_back(self) -> bool:
        """Whether the result goes onto the selection."""
        is_wanted = not self.source or self.tool.output == "required"
        return self.tool.takes_scene and self.tool.gives_scene and is_wanted and not self.output

    def lacking(self) -> list[str]:
        names = [] if self.source or self.tool.takes_scene else ["source"]
        names += ["output"] if self.tool.output == "required" and not self.output and not self.comes_back else []
        required = (each for each in self.tool.options if each.required and each.name != self.selection_option)
        return names + [each.name for each in required if self.value(each) == ""]

    def options(self, folder: str) -> dict[str, Any]:
        """For `Tool.run`. A file is looked for in that folder; any other name may be a project's rig."""

        def located(name: str) -> str:
            path = full_path(folder, name)
            return path if os.path.exists(path) else name

        options: dict[str, Any] = self.given()
        for option in (each for each in self.tool.options if each.name in options):
            if option.type in ("texts", "files"):
                items = [item.strip() for item in options[option.name].split(LIST_SEPARATOR) if item.strip()]
                options[option.name] = [located(item) if option.type == "files" else item for item in items]
            elif option.type == "file":
                options[option.name] = located(options[option.name])
        return options


def full_path(folder: str, name: str) -> str:
    """Explorer's "Copy as path" puts quotes round it."""
    return os.path.join(folder, os.path.expanduser(name.strip().strip('"')))


class Memory:
    """Each tool's last values. The output is not among them: a hotkey would write over it unasked."""

    def __init__(self, personal_folder: str) -> None:
        self._path = Path(personal_folder, "forms.json")

    def _read(self) -> dict[str, Any]:
        with contextlib.suppress(OSError, ValueError):
            stored = json.loads(self._path.read_text(encoding="utf-8-sig"))
            is_newer = isinstance(stored, dict) and stored.get("version", VERSION) != VERSION
            if is_newer or (isinstance(stored, dict) and isinstance(stored.get("tools"), dict)):
                return {"version": VERSION, **stored}
        return {"version": VERSION, "tools": {}}

    def recall(self, tool: Tool) -> Form:
        stored = self._read()
        with contextlib.suppress(KeyError, TypeError, ValueError):
            if stored["version"] == VERSION:
                last = stored["tools"][f"{tool.kind} {tool.name}"]
                return Form(tool, str(last["source"]), "", dict(last["options"]))
        return Form(tool)

    def keep(self, form: Form) -> None:
        """A newer sinew's file is left as it is."""
        stored = self._read()
        if stored["version"] == VERSION:
            stored["tools"][f"{form.tool.kind} {form.tool.name}"] = {"source": form.source, "options": form.given()}
            write_text(self._path, json.dumps(stored, indent=2) + "\n")
