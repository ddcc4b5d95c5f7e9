"""Stands in for maya.cmds and maya.mel, with just the flags that we use, as Autodesk's reference gives them.

Its scene is one of sinew's, in centimetres, and the user works in metres and radians.
"""

import fnmatch
import json
import math
import re
from types import SimpleNamespace

from host_scenes import put_keys


def path_of(node):
    return f"{path_of(node.parent) if node.parent else ''}|{node.name.replace(' ', 'FBXASC032')}"


class Commands:
    def __init__(self, scene, folder):
        self._scene, self._folder, self._keys = scene, folder, {}
        self._nodes = {path_of(node): node.name for node in scene.nodes}
        self._selection, self._locked, self._range = ["|root"], set(), [10.0, 50.0]
        self._bookmarks, self._commands, self._menus, self._plugins = {}, {}, {}, set()
        self._offset, self._referenced = set(), set()
        self._fbx, self._exported, self._chunks, self._is_in_chunk = [{"the user's": "own"}], [], [], False

    def _mel(self, command):
        assert "fbxmaya" in self._plugins
        if command == "FBXPushSettings":
            self._fbx.append(dict(self._fbx[-1]))
        elif command == "FBXPopSettings":
            self._fbx.pop()
        elif command == "FBXResetExport":
            self._fbx[-1].clear()
        elif found := re.fullmatch(r'FBXExport -f (".*") -s', command):
            if "export" in self._locked:
                raise RuntimeError("the disk is full")
            self._exported.append((list(self._selection), dict(self._fbx[-1])))
            self._scene.save(json.loads(found[1]))
        else:
            switch = "(InputConnections|Bake(Complex|Resample)Animation) -v (true|false)|ConvertUnitString cm"
            assert re.fullmatch(rf"FBXExport({switch}|BakeComplex(Start|End) -v -?\d+|UpAxis [yz])", command), command
            self._fbx[-1][command.split()[0]] = command.split()[-1]

    def _channel(self, plug):
        path, kind, axis = re.fullmatch(r"(.*)\.(translate|rotate|scale|visibility)([XYZ]?)", plug).groups()
        return self._nodes[path], f"{kind}.{axis.lower()}".rstrip(".")

    def about(self, *, batch):
        return False

    def evalDeferred(self, script):
        script() if callable(script) else exec(script, {})

    def internalVar(self, *, userAppDir):
        return f"{self._folder}/maya/"

    def file(self, *, query, sceneName):
        return ""

    def workspace(self, *, query, rootDirectory):
        return f"{self._folder}/"

    def loadPlugin(self, name, *, quiet):
        assert name in ("fbxmaya", "timeSliderBookmark")
        self._plugins.add(name)

    def pluginInfo(self, name, *, edit, writeRequires):
        assert name in self._plugins

    def referenceQuery(self, node, *, isNodeReferenced):
        return node in self._referenced

    def upAxis(self, *, query, axis):
        return "y"

    def currentUnit(self, *, query, linear=False, angle=False):
        return "m" if linear else "rad"

    def currentTime(self, time=None, *, query=False):
        put_keys(self._scene, self._keys)
        return 10.0

    def playbackOptions(self, *, query=False, minTime=None, maxTime=None):
        if query:
            return self._range[0 if minTime else 1]
        self._range = [minTime, maxTime]

    def undoInfo(self, *, openChunk=False, closeChunk=False, chunkName=""):
        assert openChunk != closeChunk and openChunk != self._is_in_chunk
        self._is_in_chunk = openChunk
        self._chunks += [chunkName] if openChunk else []

    def ls(self, pattern=None, *, selection=False, long=False, transforms=False, type=None, recursive=False):
        if selection:
            return [each for each in self._selection if each in self._nodes or not transforms]
        if type == "transform":
            return list(self._nodes)
        assert type in self._plugins
        return fnmatch.filter(self._bookmarks, pattern)

    def listRelatives(self, nodes, *, allDescendents, fullPath, type):
        return [path for path in self._nodes if any(path.startswith(node + "|") for node in nodes)] or None

    def select(self, nodes, *, replace, noExpand=False):
        self._selection = list(nodes)

    def objExists(self, plug):
        return plug.partition(".")[0] in self._nodes

    def getAttr(self, plug, *, settable=False, type=False):
        node, name = plug.split(".")
        if type:
            return {"translate": "doubleLinear", "rotate": "doubleAngle"}.get(name[:-1], "double")
        if settable:
            return plug not in self._locked
        assert name == "offsetParentMatrix"
        return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5 * (node in self._offset), 0, 0, 1]

    def cutKey(self, plug, *, time, clear, animation="keysOrObjects"):
        assert self._is_in_chunk and animation == "objects" and time == (10, 50)
        self._keys[self._channel(plug)] = {}

    def setKeyframe(self, plug, *, time, value, inTangentType, outTangentType):
        assert self._is_in_chunk and inTangentType == "linear" and outTangentType in ("linear", "step")
        node, channel = self._channel(plug)
        self._keys[node, channel][time] = value * {"translate": 100, "rotate": 180 / math.pi}.get(channel[:-2], 1)
        return 1

    def createNode(self, kind, *, name, skipSelect):
        assert self._is_in_chunk and kind in self._plugins
        while name in self._bookmarks:
            name += "1"
        self._bookmarks[name] = {}
        return name

    def delete(self, node):
        assert node not in self._referenced
        del self._bookmarks[node]

    def setAttr(self, plug, *values, type=None):
        node, name = plug.split(".")
        assert len(values) == {"name": 1, "timeRangeStart": 1, "timeRangeStop": 1, "color": 3}[name]
        assert (type == "string") == isinstance(values[0], str)
        self._bookmarks[node][name] = values[0]

    def runTimeCommand(
        self, name, *, exists=False, default=False, command="", commandLanguage="mel", category="", annotation=""
    ):
        if exists:
            return name in self._commands
        assert re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and name not in self._commands
        assert default and commandLanguage == "python"
        self._commands[name] = command

    def menu(self, name, *, exists=False, label="", parent=None, tearOff=False):
        if exists:
            return name in self._menus
        assert name not in self._menus and parent == "MayaWindow"
        self._menus[name] = {}
        return name

    def deleteUI(self, name):
        del self._menus[name]

    def menuItem(
        self, *, parent, label="", subMenu=False, tearOff=False, optionBox=False, annotation="", imageOverlayLabel="",
        command="", sourceType="python",
    ):
        """A menu is a dictionary of submenus and Python code. An option box is "Label box"."""
        items = self._menus[parent] if isinstance(parent, str) else parent
        label = f"{list(items)[-1]} box" if optionBox else label
        items[label] = {} if subMenu else self._commands[command] if sourceType == "mel" else command
        return items[label]


def module_for(scene, folder):
    commands = Commands(scene, folder)
    return SimpleNamespace(cmds=commands, mel=SimpleNamespace(eval=commands._mel))
