"""Runs steps and recipes on a file or a scene."""

from __future__ import annotations

from typing import Any, Iterable, Mapping, Union

from ._calls import PathName, Progress, run_job
from ._errors import UsageError
from ._library import library
from ._report import Report
from ._scene import Scene, step_of

Source = Union[Scene, PathName]


def _run(source: Source, job: dict[str, Any], progress: Progress | None) -> Report:
    def start(used: int, text: bytes, watch: Any) -> int:
        return int(library().sinew_run(used, text, watch, None))

    if isinstance(source, Scene):
        return source._run(job, progress)
    return run_job(start, {"input": source, **job}, progress)


def run(
    source: Source,
    steps: Iterable[Mapping[str, Any]],
    output: PathName | None = None,
    *,
    progress: Progress | None = None,
    project: PathName | None = None,
    version_control: str | None = None,
    changelist: str | None = None,
) -> Report:
    """Runs a recipe's steps, such as {"op": "retarget", "to": "hero.fbx"}, and saves all of their files or none.

    source: a file, or a Scene. With no `output` the steps edit that scene; with one it stays as it was.
    progress: is called with 0 to 1, and may return False to cancel.
    project: the folder from which sinew.json is looked for, whose scripts and rigs the steps may name.
    version_control, changelist: as in a recipe, in place of the settings of the project that the output lies in.
    """
    job = {"steps": list(steps), "output": output, "project": project}
    return _run(source, {**job, "version-control": version_control, "changelist": changelist}, progress)


def run_recipe(
    source: Source,
    recipe: PathName,
    options: Mapping[str, Any] | None = None,
    output: PathName | None = None,
    *,
    progress: Progress | None = None,
    project: PathName | None = None,
) -> Report:
    """Runs the steps of a recipe, given by name or path, on one source. `options` go by their flags' names."""
    return _run(source, {"recipe": recipe, "options": options, "output": output, "project": project}, progress)


def run_operation(name: str, arguments: dict[str, Any], needs_output: bool = False) -> Report:
    """`arguments` are those of a function in _operations.py."""
    options = dict(arguments)
    source, output, progress = options.pop("source"), options.pop("output", None), options.pop("progress")
    if needs_output and output is None and not isinstance(source, Scene):
        raise UsageError(f"{name} needs an output, or else a scene to edit: see sinew.open")
    return run(source, [step_of(name, options)], output, progress=progress)
