"""The round trip: the host exports FBX, a tool runs, and what it changed is handed back as keys.

Importing the result could not be undone in Maya, and would replace every curve, edited or not.
"""

from __future__ import annotations

import contextlib
import os
import tempfile
from dataclasses import dataclass, replace
from typing import Callable, Iterator

from .._errors import Error, InputError
from .._jobs import run
from .._parts import Node, Take
from .._report import Note, Report
from .._scene import Scene, open
from .._tools import Tool
from .form import Form, full_path

SAME_PLACE = 1e-4  # metres
SAME_NUMBER = 1e-4  # degrees, centimetres or a plain number; FBX keeps about seven digits


@dataclass(frozen=True)
class Channel:
    """`path` has the names from the root down to the node. `name` is one of `Node.channels`.

    `keys` are frames with values: in centimetres and degrees, on the axes of the export.
    """

    path: tuple[str, ...]
    name: str
    keys: list[tuple[int, float]]


@dataclass(frozen=True)
class Changes:
    """`marks` are events, each a name with its first and last frame."""

    title: str
    first: int
    last: int
    has_new_range: bool
    channels: list[Channel]
    marks: list[tuple[str, int, int]]


def _path_of(node: Node | None) -> tuple[str, ...]:
    names = []
    while node is not None:
        names.append(node.name)
        node = node.parent
    return tuple(reversed(names))


def _rest_places(scene: Scene) -> Iterator[tuple[str, list[float]]]:
    return zip((node.name for node in scene.nodes), scene.rest_pose().positions.tolist()[0])


def _strangers(sent: Scene, result: Scene) -> list[str]:
    """Places count too: another character may have the same names, and its motion would tear this one apart."""
    places: dict[str, list[list[float]]] = {}
    for name, place in _rest_places(sent):
        places.setdefault(name, []).append(place)
    return [
        name
        for name, place in _rest_places(result)
        if not any(max(abs(a - b) for a, b in zip(place, own)) < SAME_PLACE for own in places.get(name, []))
    ]


def _changed_channels(sent: Scene, new: Take, names: set[str], frames: range) -> Iterator[Channel]:
    old, times = sent.take(), [frame / sent.fps for frame in frames]
    # Beyond the exported range, the host's curves are not known.
    is_longer = max(old.start - new.start, new.stop - old.stop) * sent.fps > 0.5
    for node in (each for each in sent.nodes if each.name in names):
        for name in node.channels:
            factor = sent.metres_per_unit * 100 if name.startswith("translate.") else 1
            values = [value * factor for value in new.sample(node.index, name, times)]
            before = [value * factor for value in old.sample(node, name, times)]
            slack = SAME_NUMBER + 1e-6 * max(max(values), -min(values))
            moves = max(values) - min(values) > slack
            if (is_longer and moves) or any(abs(a - b) > slack for a, b in zip(values, before)):
                keys = list(zip(frames, values))
                yield Channel(_path_of(node), name, keys if moves else [keys[0], keys[-1]])


def _changes(tool: Tool, sent_path: str, result_path: str, notes: list[Note]) -> Changes | None:
    with open(sent_path) as sent, open(sent_path) as merged, open(result_path) as result:
        strangers = _strangers(sent, result)
        if strangers:
            listed = ", ".join(strangers[:4]) + (f" and {len(strangers) - 4} more" if len(strangers) > 4 else "")
            fault = f"the result has nodes that the selection lacks, or has elsewhere ({listed}). Only animation "
            notes.append(Note("warning", fault + "comes back: give an output file, and import that"))
            if tool.output == "required":
                raise InputError(notes[-1].text)
        if strangers or not result.takes:
            return None
        old = sent.take() if sent.takes else sent.add_take("rest", 0, 0)
        if len(result.takes) > 1:
            chosen = next((take for take in result.takes if take.name == old.name), result.take())
            notes.append(Note("warning", f'the result has {len(result.takes)} takes; only "{chosen.name}" comes back'))
            run(result, [{"op": "takes", "keep": f"#{chosen.index}"}])
            result.save(result_path)
        new, fps, channels = result.take(), sent.fps, []
        first, last = round(new.start * fps), round(new.stop * fps)
        if any(new.keyed(layer) for layer in range(len(new.layers))):
            # Merging undoes any change of units, axes or rotation orders.
            run(merged, [{"op": "merge", "with": result_path}])
            names = {node.name for node in result.nodes}
            channels = list(_changed_channels(sent, merged.takes[-1], names, range(first, last + 1)))
        has_new_range = (first, last) != (round(old.start * fps), round(old.stop * fps))
        marks = [(each.name, round(each.time * fps), round((each.time + each.duration) * fps)) for each in new.events]
        return Changes(tool.name, first, last, has_new_range, channels, marks)


def _hold_to_frames(path: str, first: int, last: int) -> None:
    """A take that stated more than was baked would come back with still frames at its ends."""
    with open(path) as scene:
        for take in scene.takes:
            if (round(take.start * scene.fps), round(take.stop * scene.fps)) != (first, last):
                take.set_range(first / scene.fps, last / scene.fps)
                scene.save(path)


@contextlib.contextmanager
def _without_hosts_python() -> Iterator[None]:
    """Maya sets PYTHONHOME, with which the Python that runs a user's script would not start."""
    home = os.environ.pop("PYTHONHOME", None)
    try:
        yield
    finally:
        if home is not None:
            os.environ["PYTHONHOME"] = home


def round_trip(form: Form, folder: str, export: Callable[[str], tuple[int, int]]) -> tuple[Report, Changes | None]:
    """`export` is a `Host.export`. Paths count from `folder`."""
    with tempfile.TemporaryDirectory(prefix="sinew-") as scratch:
        sent, result = os.path.join(scratch, "selection.fbx"), os.path.join(scratch, "result.fbx")

        def tidied(text: str) -> str:
            return text.replace(scratch + os.sep, "").replace(scratch.replace(os.sep, "/") + "/", "")

        options = form.options(folder)
        if form.selection_option:
            options[form.selection_option] = sent
        source = full_path(folder, form.source) if form.source else sent
        output = full_path(folder, form.output) if form.output else result if form.comes_back else None
        try:
            if form.selection_option or form.comes_back or not form.source:
                _hold_to_frames(sent, *export(sent))
            with _without_hosts_python():
                report = form.tool.run(source, options, output)
            notes = list(report.notes)
            changes = _changes(form.tool, sent, result, notes) if form.comes_back else None
        except Error as error:
            raise type(error)(tidied(str(error)), error.report) from None
        notes = [Note(note.kind, tidied(note.text)) for note in notes]
        outputs = [] if form.comes_back else report.outputs
        return replace(report, text=tidied(report.text), notes=notes, outputs=outputs), changes
