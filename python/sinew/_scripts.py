"""Turns a function into a script that sinew runs as a command or as a step of a recipe."""

from __future__ import annotations

import argparse
import inspect
import sys
from pathlib import Path
from typing import Any, Callable, Iterable, NoReturn

from ._errors import Error
from ._scene import open


def _whole_number(text: str) -> int:
    if not float(text).is_integer():
        raise ValueError(text)
    return int(float(text))


_whole_number.__name__ = "whole number"  # argparse puts it in its message
READERS: dict[str, Callable[[str], Any]] = {"int": _whole_number, "float": float, "Path": Path}


def _type_names(parameter: inspect.Parameter) -> set[str]:
    """From the annotation's text, which need not be one that this Python can evaluate."""
    stated = parameter.annotation
    if stated is parameter.empty:
        stated = float if type(parameter.default) is int else type(parameter.default)
    return set("".join(each if each.isalpha() else " " for each in str(stated)).split())


def _arguments(function: Callable[..., Any], files: list[str]) -> tuple[list[str], dict[str, Any]]:
    """A recipe gives its scripts all of its options, so those that the function does not name are passed over."""
    parser = argparse.ArgumentParser(description=function.__doc__, allow_abbrev=False)
    for name in files:
        parser.add_argument(f"_{name}", metavar=name.upper())
    for parameter in list(inspect.signature(function).parameters.values())[1:]:
        name, types = parameter.name, _type_names(parameter)
        flags = sorted({f"--{name.rstrip('_')}", f"--{name.rstrip('_').replace('_', '-')}"})
        if "bool" in types:
            parser.add_argument(*flags, dest=name, action="store_true")
        elif parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            reader = next((READERS[each] for each in ("float", "int", "Path") if each in types), str)
            needed = parameter.default is parameter.empty
            parser.add_argument(*flags, dest=name, type=reader, required=needed, default=argparse.SUPPRESS)
    first = sys.argv.index("--") + 1 if "--" in sys.argv else 1  # Blender's own words come before
    options = vars(parser.parse_known_args(sys.argv[first:])[0])
    return [options.pop(f"_{name}") for name in files], options


def _fail(lines: Iterable[str]) -> NoReturn:
    sys.stdout.flush()
    sys.stderr.buffer.write("".join(f"{line}\n" for line in lines).encode(errors="replace"))
    sys.stderr.flush()
    sys.exit(1)


def run_step(edit: Callable[..., object]) -> None:
    """The body of a script that edits: opens the input, calls `edit(scene, **options)`, and saves the output.

    The function's other parameters are the script's options. Their annotations, or else their defaults, say whether
    each is a bool, an int, a float, a Path or text.
    """
    (source, output), options = _arguments(edit, ["input", "output"])
    try:
        with open(source) as scene:
            edit(scene, **options)
            scene.save(output)
    except Error as error:
        _fail([str(error)])


def run_validator(check: Callable[..., Iterable[str] | None]) -> None:
    """The body of a script that checks: `check(scene, **options)` yields or returns a line for each fault.

    Any fault fails the clip, with those lines as the reason. The script's header has "saves": false.
    """
    (source,), options = _arguments(check, ["input"])
    try:
        with open(source) as scene:
            found = check(scene, **options) or []
            faults = [found] if isinstance(found, str) else list(found)
    except Error as error:
        faults = [str(error)]
    if faults:
        _fail(faults)
