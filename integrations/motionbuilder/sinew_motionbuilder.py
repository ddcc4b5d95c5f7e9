"""sinew's menu in MotionBuilder 2022 and later. The logic is in sinew.host.

To install it, drag this file into the Viewer and choose Execute. Leave its folder where it is.
"""

from __future__ import annotations

import functools
import sys
from pathlib import Path
from typing import Any, Callable, Iterator

import pyfbsdk as fb

FOLDER = Path(sys._getframe().f_code.co_filename).resolve().parent  # an executed script may lack __file__
sys.path.append(str(FOLDER.parents[1] / "python"))  # as in the zip and a checkout

import sinew  # noqa: E402
from sinew.host import Changes, Channel, Host, Shot, write_cut_list, write_text  # noqa: E402

MODULE = "sinew_motionbuilder"
MENU = "sinew"
MARK_PREFIX = "sinew: "
PROPERTIES = {
    "translate": "Lcl Translation",
    "rotate": "Lcl Rotation",
    "scale": "Lcl Scaling",
    "visibility": "Visibility",
    "lens": "FocalLength",
}
actions: dict[tuple[str, str], Callable[[], None]] = {}


def descendants(model: Any) -> Iterator[Any]:
    for child in model.Children:
        yield child
        yield from descendants(child)


def time_of(frame: int) -> Any:
    return fb.FBTime(0, 0, 0, frame)


class MotionBuilder(Host):
    def scene_path(self) -> str:
        return str(fb.FBApplication().FBXFileName)

    def export(self, path: str) -> tuple[int, int]:
        selection = fb.FBModelList()
        fb.FBGetSelectedModels(selection)
        if len(selection) == 0:
            raise sinew.InputError("Select the top of a skeleton, or other models.")
        family = {each.LongName: each for model in selection for each in descendants(model)}
        for model in selection:
            while model:
                family[model.LongName] = model
                model = model.Parent
        for character in fb.FBSystem().Scene.Characters:
            hips = character.GetModel(fb.FBBodyNodeId.kFBHipsNodeId)
            if character.ActiveInput and hips and hips.LongName in family:
                raise sinew.InputError(f"Plot {character.LongName} to its skeleton first, and turn its source off.")
        added = [model for model in family.values() if not model.Selected]
        try:
            for model in added:
                model.Selected = True
            if not fb.FBApplication().FileExport(path):
                raise sinew.FileError("MotionBuilder could not export the selection.")
        finally:
            for model in added:
                model.Selected = False
        span = fb.FBSystem().CurrentTake.LocalTimeSpan
        return span.GetStart().GetFrame(), span.GetStop().GetFrame()

    def apply(self, changes: Changes) -> list[str]:
        """Keys go into a copy of the take, so the old one is the way back."""
        system = fb.FBSystem()
        take = system.CurrentTake
        if changes.channels or changes.has_new_range:
            take = system.CurrentTake = take.CopyTake(f"{take.Name} {changes.title}")
            if take.GetLayerCount() > 1:
                everything = fb.FBAnimationLayerMergeOptions.kFBAnimLayerMerge_AllLayers_CompleteScene
                take.MergeLayers(everything, True, fb.FBMergeLayerMode.kFBMergeLayerModeAutomatic)
            take.SetCurrentLayer(0)
            take.LocalTimeSpan = fb.FBTimeSpan(time_of(changes.first), time_of(changes.last))
        refused = [f"{each.path[-1]}.{each.name}" for each in changes.channels if not key(each)]
        if changes.marks:
            mark(take, changes.marks)
        system.Scene.Evaluate()
        return refused


def key(channel: Channel) -> bool:
    kind, _, axis = channel.name.partition(".")
    model = fb.FBFindModelByLabelName(channel.path[-1])
    found = model.PropertyList.Find(PROPERTIES.get(kind, kind), False) if model else None
    if found is None or not found.IsAnimatable() or found.IsLocked():
        return False
    found.SetAnimated(True)
    node = found.GetAnimationNode()
    curve = (node.Nodes["xyzw".index(axis)] if axis else node).FCurve
    curve.KeyDeleteByTimeRange(time_of(channel.keys[0][0]), time_of(channel.keys[-1][0]), True)
    shapes = fb.FBInterpolation
    shape = shapes.kFBInterpolationConstant if kind == "visibility" else shapes.kFBInterpolationLinear
    for frame, value in channel.keys:
        index = curve.KeyAdd(time_of(frame), value)
        curve.Keys[index].Interpolation = shape
    return True


def mark(take: Any, marks: list[tuple[str, int, int]]) -> None:
    for index in reversed(range(take.GetTimeMarkCount())):
        if take.GetTimeMarkName(index).startswith(MARK_PREFIX):
            take.DeleteTimeMark(index)
    # A frame holds one mark, and the user's comes first.
    taken = {take.GetTimeMarkTime(index).GetFrame() for index in range(take.GetTimeMarkCount())}
    for frame in sorted({first for _, first, _ in marks} - taken):
        names = ", ".join(name for name, first, _ in marks if first == frame)
        take.SetTimeMarkName(take.AddTimeMark(time_of(frame)), MARK_PREFIX + names)


def shot_tracks(folder: Any) -> list[Any]:
    tracks = [each for each in folder.Tracks if each.Type == fb.FBStoryTrackType.kFBStoryTrackShot and not each.Mute]
    return tracks + [track for child in folder.Childs for track in shot_tracks(child)]


def write_shots(path: str) -> list[str]:
    """Writes Story's shot track as an .otio cut list, and returns warnings."""
    tracks = [track for track in shot_tracks(fb.FBStory().RootEditFolder) if len(track.Clips) > 0]
    tracks = [track for track in tracks if track.Selected] or tracks
    if len(tracks) != 1:
        raise sinew.InputError("Select one shot track." if tracks else "Story has no shot track with shots.")
    shots = [
        Shot(
            clip.Name,
            clip.ShotCamera.LongName if clip.ShotCamera else None,
            *(time.GetSecondDouble() for time in (clip.Start, clip.Stop, clip.ShotActionStart, clip.ShotActionStop)),
        )
        for clip in tracks[0].Clips
    ]
    return write_cut_list(path, shots, fb.FBPlayerControl().GetTransportFpsValue())


def ask_to_write_shots() -> None:
    path = host.choose_output("OpenTimelineIO (*.otio)")
    try:
        if path:
            host.show("\n".join([*write_shots(path), f"Wrote {path}"]))
    except sinew.Error as error:
        host.show(str(error))


def listen(title: str) -> None:
    def activate(_: Any, event: Any) -> None:
        if (title, event.Name) in actions:
            actions[title, event.Name]()

    fb.FBMenuManager().GetMenu(title).OnMenuActivate.Add(activate)


def add_item(menu: str, label: str, action: Callable[[], None]) -> None:
    if (menu, label) not in actions:
        fb.FBMenuManager().InsertLast(menu, label)
        if not any(known == menu for known, _ in actions):
            listen(menu)
    actions[menu, label] = action


def build_menu() -> None:
    """Adds what the menu lacks, and writes a script for each tool that ActionScript.txt can name."""
    if not actions:
        fb.FBMenuManager().InsertBefore(None, "Help", MENU)
    add_item(MENU, "Write cut list", ask_to_write_shots)
    add_item(MENU, "Refresh", build_menu)
    scripts = Path(fb.FBSystem().UserConfigPath, "Scripts", "sinew")
    for title, entries in host.submenus().items():
        if not any(known == f"{MENU}/{title}" for known, _ in actions):
            fb.FBMenuManager().InsertBefore(MENU, "Write cut list", title)
        for entry in entries:
            run = functools.partial(host.run, entry.tool.kind, entry.tool.name, shows_form=True)
            add_item(f"{MENU}/{title}", entry.label, run)
            write_text(scripts / f"{entry.command}.py", entry.code(MODULE) + "\n")


def install() -> None:
    code = f"import sys\nsys.path.append({str(FOLDER)!a})\nimport {MODULE}\n{MODULE}.build_menu()\n"
    chosen = fb.FBConfigFile("@Application.txt").Get("Python", "PythonStartup")  # in the Preferences
    path = Path(fb.FBSystem().UserConfigPath, chosen or "PythonStartup", "start_sinew.py")
    write_text(path, code)
    exec(code, {})
    print(f"sinew is installed. To remove it, delete {path}")


host = MotionBuilder()
if __name__ != MODULE:
    install()
