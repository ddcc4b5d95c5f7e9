"""What a menu can offer: operations, the user's scripts, and recipes."""

from __future__ import annotations

import ctypes
import dataclasses
import json
import os
from dataclasses import dataclass
from typing import Any, List, Mapping

from ._calls import PathName, Progress, check, session
from ._jobs import Source, run, run_recipe
from ._library import library
from ._report import Report


@dataclass(frozen=True)
class Option:
    """`type` is flag, int, number, numbers, text, texts, choice, file, files, time or range.

    Each also takes text, as on the command line. `is_common` marks those for reading and saving, which all tools share.
    """

    name: str
    type: str
    help: str
    default: Any
    required: bool
    choices: tuple[str, ...]
    least: float | None
    most: float | None
    unit: str | None
    is_common: bool


@dataclass(frozen=True)
class Tool:
    """`kind` is "operation", "script" or "recipe".

    takes_scene: its source may be a scene or a scene's file, and is no manifest, level or folder.
    gives_scene: its output is a scene.
    output: "none", "optional" or "required".
    product_suffix: the ending of an output that is no scene, such as ".png".
    """

    kind: str
    name: str
    summary: str
    help: str
    example: str
    takes_scene: bool
    gives_scene: bool
    output: str
    product_suffix: str | None
    options: tuple[Option, ...]
    project: str

    def run(
        self,
        source: Source,
        options: Mapping[str, Any] | None = None,
        output: PathName | None = None,
        *,
        progress: Progress | None = None,
    ) -> Report:
        """`options` go by `Option.name`. See `sinew.run`."""
        if self.kind == "recipe":
            return run_recipe(source, self.name, options, output, progress=progress, project=self.project)
        return run(source, [{**(options or {}), "op": self.name}], output, progress=progress, project=self.project)


class Tools(List[Tool]):
    """`faults` says why other scripts and recipes cannot be used. `project` is as in `sinew project --json`."""

    faults: list[str]
    project: dict[str, Any]


def _read(kind: type, stated: dict[str, Any]) -> Any:
    return kind(*(stated.get(field.name) for field in dataclasses.fields(kind)))


def _read_option(stated: dict[str, Any]) -> Any:
    return _read(Option, {**stated, "choices": tuple(stated.get("choices", ())), "is_common": stated["common"]})


def tools(project: PathName | None = None) -> Tools:
    """All that can be run in the project at or above that folder, or else the working folder."""
    folder = "" if project is None else os.fspath(project)
    answer = ctypes.c_char_p()
    with session() as used:
        check(used, library().sinew_tools(used, folder.encode(errors="surrogateescape"), ctypes.byref(answer)))
        listing = json.loads(answer.value or b"{}")
    home = os.path.abspath(folder)  # the working folder may be another by the time that one is run
    found = Tools(
        _read(Tool, {**each, "options": tuple(map(_read_option, each["options"])), "project": home})
        for each in listing["tools"]
    )
    found.faults, found.project = listing["faults"], listing["project"]
    return found
