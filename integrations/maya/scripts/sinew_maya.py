"""sinew's menu and commands in Maya 2022 and later. The logic is in sinew.host."""

from __future__ import annotations

import math
import sys
from pathlib import Path

from maya import cmds, mel

sys.path.append(str(Path(__file__).resolve().parents[3] / "python"))  # as in the zip and a checkout

import sinew  # noqa: E402
from sinew.host import Changes, Channel, Host, mel_path, unescaped, write_text  # noqa: E402

__all__ = ["build_menu", "host", "write_text"]

MENU = "sinewMenu"
BOOKMARK = "timeSliderBookmark"
CENTIMETRES = {"mm": 0.1, "cm": 1, "m": 100, "km": 1e5, "in": 2.54, "ft": 30.48, "yd": 91.44, "mi": 160934.4}
IDENTITY = [float(row == column) for row in range(4) for column in range(4)]


class Maya(Host):
    def scene_path(self) -> str:
        return str(cmds.file(query=True, sceneName=True) or cmds.workspace(query=True, rootDirectory=True) + "/")

    def export(self, path: str) -> tuple[int, int]:
        selection = cmds.ls(selection=True, long=True)
        nodes = cmds.ls(selection=True, long=True, transforms=True)
        if not nodes:
            raise sinew.InputError("Select the top of a skeleton, or other nodes.")
        below = cmds.listRelatives(nodes, allDescendents=True, fullPath=True, type="transform") or []
        cmds.loadPlugin("fbxmaya", quiet=True)
        first = math.floor(cmds.playbackOptions(query=True, minTime=True))
        last = math.ceil(cmds.playbackOptions(query=True, maxTime=True))
        mel.eval("FBXPushSettings")
        try:
            cmds.select(nodes + below, replace=True)
            for command in (
                "FBXResetExport",
                "FBXExportInputConnections -v false",
                "FBXExportBakeComplexAnimation -v true",
                f"FBXExportBakeComplexStart -v {first}",
                f"FBXExportBakeComplexEnd -v {last}",
                "FBXExportBakeResampleAnimation -v true",
                "FBXExportConvertUnitString cm",  # Maya's inner unit, so that no conversion scales the roots
                f"FBXExportUpAxis {cmds.upAxis(query=True, axis=True)}",
                f"FBXExport -f {mel_path(path)} -s",
            ):
                mel.eval(command)
        except RuntimeError as error:
            raise sinew.FileError(f"Maya could not export the selection: {error}") from None
        finally:
            cmds.select(selection, replace=True, noExpand=True)
            mel.eval("FBXPopSettings")
        return first, last

    def apply(self, changes: Changes) -> list[str]:
        nodes = {unescaped(path): path for path in cmds.ls(type="transform", long=True)}
        cmds.undoInfo(openChunk=True, chunkName=f"sinew {changes.title}")
        try:
            refused = [f"{each.path[-1]}.{each.name}" for each in changes.channels if not key(each, nodes)]
            if changes.has_new_range:
                cmds.playbackOptions(minTime=changes.first, maxTime=changes.last)
            if changes.marks:
                mark(changes.marks)
            cmds.currentTime(cmds.currentTime(query=True))  # shows the new keys
        finally:
            cmds.undoInfo(closeChunk=True)
        return refused


def key(channel: Channel, nodes: dict[str, str]) -> bool:
    node = nodes.get(unescaped("|" + "|".join(channel.path)))
    kind, _, axis = channel.name.partition(".")
    plug = f"{node}.{'focalLength' if kind == 'lens' else kind}{axis.upper()}"
    if not node or not cmds.objExists(plug) or not cmds.getAttr(plug, settable=True):
        return False
    # FBX has no place for that matrix, so what comes back need not be the node's own channels.
    if kind in ("translate", "rotate", "scale") and list(cmds.getAttr(node + ".offsetParentMatrix")) != IDENTITY:
        return False
    factor, measure = 1.0, cmds.getAttr(plug, type=True)
    if measure == "doubleLinear":
        factor = 1 / CENTIMETRES[cmds.currentUnit(query=True, linear=True)]
    elif measure == "doubleAngle" and cmds.currentUnit(query=True, angle=True) == "rad":
        factor = math.pi / 180
    cmds.cutKey(plug, animation="objects", time=(channel.keys[0][0], channel.keys[-1][0]), clear=True)
    leaving = "step" if kind == "visibility" else "linear"
    return all(
        cmds.setKeyframe(plug, time=frame, value=value * factor, inTangentType="linear", outTangentType=leaving)
        for frame, value in channel.keys
    )


def mark(marks: list[tuple[str, int, int]]) -> None:
    cmds.loadPlugin(BOOKMARK, quiet=True)
    cmds.pluginInfo(BOOKMARK, edit=True, writeRequires=True)  # so that opening the scene loads it
    for old in cmds.ls("sinewEvent*", type=BOOKMARK, recursive=True):
        if not cmds.referenceQuery(old, isNodeReferenced=True):
            cmds.delete(old)
    for name, first, last in marks:
        node = cmds.createNode(BOOKMARK, name="sinewEvent1", skipSelect=True)
        cmds.setAttr(node + ".name", name, type="string")
        cmds.setAttr(node + ".timeRangeStart", first)
        cmds.setAttr(node + ".timeRangeStop", last)
        cmds.setAttr(node + ".color", *((0.12, 0.44, 0.82) if name.startswith("Left") else (0.88, 0.34, 0.12)))


def add_command(name: str, code: str, category: str, summary: str) -> str:
    """A default command is not saved in the preferences, and cannot be edited."""
    if not cmds.runTimeCommand(name, exists=True):
        cmds.runTimeCommand(
            name, default=True, command=code, commandLanguage="python", category=category, annotation=summary
        )
    return name


def build_menu() -> None:
    if cmds.menu(MENU, exists=True):
        cmds.deleteUI(MENU)
    menu = cmds.menu(MENU, label="sinew", parent="MayaWindow", tearOff=True)
    for title, entries in host.submenus().items():
        submenu, category = cmds.menuItem(label=title, subMenu=True, tearOff=True, parent=menu), f"sinew.{title}"
        for entry in entries:
            summary = entry.tool.summary
            command = add_command(entry.command, entry.code(__name__), category, summary)
            form = add_command(command + "Options", entry.code(__name__, shows_form=True), category, summary)
            cmds.menuItem(
                label=entry.label,
                annotation=summary,
                imageOverlayLabel=entry.label[:5],
                command=command,
                sourceType="mel",
                parent=submenu,
            )
            cmds.menuItem(optionBox=True, command=form, sourceType="mel", parent=submenu)
    # A menu cannot be deleted from within its own command.
    refresh = f"import {__name__}; {__name__}.cmds.evalDeferred({__name__}.build_menu)"
    cmds.menuItem(label="Refresh", command=refresh, sourceType="python", parent=menu)


host = Maya()
