"""Runs a tool between sending and receiving, and tells the user what came of it."""

from __future__ import annotations

import json
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator

import bpy

from . import actions, controls, library, receiving, results, sampling, sending, staging
from .document import RIG_PROPERTY
from .forms import CATALOGUE
from .parts import Refusal, Space, holds_controls
from .receiving import Received
from .sampling import Clip
from .sending import Sent
from .transforms import Array


class Job:
    """Has a temporary folder, and collects what there is to tell."""

    def __init__(self, context: Any, folder: Path, title: str) -> None:
        self.context, self.folder = context, folder
        self.outcome = results.Outcome(title)
        self.sent: Sent | None = None
        self._source = folder / f"{Path(bpy.data.filepath).stem or 'untitled'}.glb"  # tools name things after it
        self._result = folder / f"{self._source.stem}_result.glb"
        self._files: list[str] = []  # that tools were given

    def clips(self, things: list[Any], lead: Any = None) -> list[Clip]:
        """As the panel's settings have them."""
        settings = self.context.window_manager.sinew
        lead = lead or self.context.view_layer.objects.active
        current = sampling.current_clip(self.context.scene, things, lead, settings.frames == "SCENE")
        return sampling.with_tracks(current, things) if settings.sends_tracks else [current]

    def send(self, things: list[Any], clips: list[Clip], origin: Array | None = None) -> Path:
        if not things:
            raise Refusal("Select the objects to work on")
        if actions.tweaked(things):
            raise Refusal(actions.tweaked(things))
        self.context.view_layer.update()
        space = Space(self.context.scene, staging.origin_for(things) if origin is None else origin)
        self.sent = sending.send(self.context, things, clips, space, self._source)
        self.outcome.warnings += self.sent.warnings
        return self._source

    def _rig_files(self) -> list[str]:
        things = dict.fromkeys(part.thing for part in self.sent.parts) if self.sent else {}
        return [bpy.path.abspath(thing.sinew.rig_file) for thing in things if thing.sinew.rig_file]

    def _in_users_words(self, text: str) -> str:
        for path, words in ((self._source, "the selection"), (self._result, "the result")):
            text = text.replace(str(path), words).replace(path.as_posix(), words)
        return text

    def run(self, tool: Any, source: Path | str, options: dict[str, Any], output: Path | None) -> Any:
        """Returns sinew's report."""
        sinew, manager = library.package(), self.context.window_manager
        if self._rig_files() and any(option.name == "rig" and option.type == "files" for option in tool.options):
            options = {"rig": self._rig_files(), **options}
        words = [word for value in options.values() for word in (value if isinstance(value, list) else [value])]
        self._files += [str(word) for word in [source, *words]]
        manager.progress_begin(0, 100)
        try:
            report = tool.run(source, options, output, progress=lambda done: manager.progress_update(100 * done))
        except sinew.Error as error:
            self._tell(error.report)
            raise Refusal(self._in_users_words(str(error))) from None
        finally:
            manager.progress_end()
        self._tell(report)
        return report

    def _tell(self, report: Any) -> None:
        self.outcome.findings += report.result.get("findings", [])
        self.outcome.text += self._in_users_words(report.text)
        self.outcome.files += [path for path in report.outputs if self.folder not in Path(path).parents]
        for note in report.notes:
            text = self._in_users_words(f"Dropped: {note.text}" if note.kind == "dropped" else note.text)
            (self.outcome.warnings if note.kind == "warning" else self.outcome.notes).append(text)

    def _remember_rig(self, armature: Any) -> None:
        request = json.loads(armature[RIG_PROPERTY])
        places = [Path(path).with_name(request["rig"]) for path in self._files if Path(path).is_absolute()
                  and Path(path).name]
        armature.sinew.rig_file = next((str(place) for place in places if place.is_file()), "")
        try:
            report = CATALOGUE.operation("rig info").run(armature.sinew.rig_file or request["rig"])
        except library.package().Error as error:
            self.outcome.warnings.append(f"The rig of {armature.name} is not at hand: {error}")
        else:
            controls.describe_attributes(armature, report.result["rigs"][0])

    def bring_back(self, tool: Any, source: Path | str, options: dict[str, Any], label: str, start: float | None = None,
                   rebakes: bool = False) -> Received:
        """Runs a tool that gives a scene. See `receiving.receive`."""
        for part in self.sent.parts if self.sent else ():
            if part.thing.library:
                raise Refusal(f"{part.thing.name} is linked from another file: make a library override of it first")
        self.run(tool, source, options, self._result)
        received = receiving.receive(self.context, self._result, self.sent, label, start, rebakes)
        for armature in filter(holds_controls, received.new):
            self._remember_rig(armature)
        self.outcome.add(received)
        return received


@contextmanager
def job(operator: Any, context: Any, title: str) -> Iterator[Job]:
    """A refusal ends up in the outcome, which is shown either way."""
    made = Job(context, Path(tempfile.mkdtemp(prefix="sinew-")).resolve(), title)
    try:
        yield made
    except (Refusal, OSError) as refusal:
        made.outcome.error = str(refusal)
    finally:
        shutil.rmtree(made.folder, ignore_errors=True)  # on Windows, a virus scanner may still have a file open
    results.show(operator, context, made.outcome)


class RunsTools:
    """For operators. In other modes, Blender's undo does not cover actions."""

    bl_options = {"UNDO"}

    @classmethod
    def poll(cls: Any, context: Any) -> bool:
        if context.mode not in ("OBJECT", "POSE"):
            cls.poll_message_set("Works in Object Mode and Pose Mode")
            return False
        return bool(CATALOGUE.tools)
