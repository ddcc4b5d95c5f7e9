"""Stands in for pyfbsdk, with just the calls that we use, as Autodesk's reference gives them.

Its scene is one of sinew's, in centimetres, at 30 fps.
"""

from dataclasses import dataclass, field
from types import SimpleNamespace as Bag

from host_scenes import put_keys

PROPERTIES = {"Lcl Translation": "translate", "Lcl Rotation": "rotate", "Lcl Scaling": "scale"}
PROPERTIES["Visibility"] = "visibility"


class FBTime:
    def __init__(self, hour, minute, second, frame):
        assert (hour, minute, second) == (0, 0, 0) and isinstance(frame, int)
        self.GetFrame, self.GetSecondDouble = lambda: frame, lambda: frame / 30


def FBTimeSpan(start, stop):
    return Bag(GetStart=lambda: start, GetStop=lambda: stop)


@dataclass(slots=True)
class Key:
    Interpolation: str = "cubic"


class Curve:
    def __init__(self, studio, node, channel):
        self._studio, self._place, self.Keys = studio, (node, channel), []

    def KeyDeleteByTimeRange(self, start, stop, inclusive=True):
        take = self._studio.system.CurrentTake
        assert take is not self._studio.first_take and take._layers == 1 and take._layer == 0
        assert (start.GetFrame(), stop.GetFrame(), inclusive) == (10, 50, True)
        self._studio.keys[self._place] = {}

    def KeyAdd(self, time, value):
        self._studio.keys[self._place][time.GetFrame()] = value
        self.Keys.append(Key())
        return len(self.Keys) - 1


@dataclass(slots=True, eq=False)
class Model:
    LongName: str
    Parent: object
    PropertyList: object
    Selected: bool = False
    Children: list = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Take:
    Name: str
    LocalTimeSpan: object
    _marks: list
    _layers: int = 2
    _layer: int = 1

    def CopyTake(self, name):
        return Take(name, self.LocalTimeSpan, [list(mark) for mark in self._marks], self._layers)

    def GetLayerCount(self):
        return self._layers

    def MergeLayers(self, options, delete_merged_layers, mode):
        assert (options, delete_merged_layers, mode) == ("everything", True, "automatic")
        self._layers = 1

    def SetCurrentLayer(self, index):
        self._layer = index

    def GetTimeMarkCount(self):
        return len(self._marks)

    def GetTimeMarkName(self, index):
        return self._marks[index][1]

    def GetTimeMarkTime(self, index):
        return FBTime(0, 0, 0, self._marks[index][0])

    def DeleteTimeMark(self, index):
        del self._marks[index]

    def AddTimeMark(self, time):
        assert time.GetFrame() not in dict(self._marks)
        self._marks[:] = sorted([*self._marks, [time.GetFrame(), ""]])
        return self._marks.index([time.GetFrame(), ""])

    def SetTimeMarkName(self, index, name):
        self._marks[index][1] = name


class Menus:
    def __init__(self):
        self._items, self._listeners = {None: ["File", "Help"]}, {}

    def InsertLast(self, path, name):
        self.InsertBefore(path, None, name)

    def InsertBefore(self, path, following, name):
        items = self._items[path]
        assert name not in items and "/" not in name
        items.insert(items.index(following) if following else len(items), name)
        self._items[f"{path}/{name}" if path else name] = []

    def GetMenu(self, path):
        assert self._items[path], "an item becomes a menu with its first child"
        return Bag(OnMenuActivate=Bag(Add=self._listeners.setdefault(path, []).append))

    def _click(self, path, name):
        assert name in self._items[path]
        for listener in self._listeners[path]:
            listener(None, Bag(Id=0, Name=name))


class Studio:
    def __init__(self, scene, folder):
        self.scene, self.models, self.exported, self.locked, self.menus = scene, {}, [], set(), Menus()
        for node in scene.nodes:
            parent = node.parent and self.models[node.parent.name]
            finder = Bag(Find=lambda name, multilang_lookup=True, node=node.name: self.property(node, name))
            self.models[node.name] = Model(node.name, parent, finder)
            if parent:
                parent.Children.append(self.models[node.name])
        self.first_take = Take("walk", FBTimeSpan(FBTime(0, 0, 0, 10), FBTime(0, 0, 0, 50)), [[11, "Mine"]])
        self.character = Bag(LongName="Hero", ActiveInput=False, GetModel={"hips": self.models.get("pelvis")}.get)
        self.system = Bag(
            CurrentTake=self.first_take,
            UserConfigPath=str(folder / "config"),
            Scene=Bag(Characters=[self.character], Evaluate=lambda: put_keys(scene, self.keys)),
        )
        self.edit, self.keys, self.found = Bag(Tracks=[], Childs=[]), {}, []
        self.preferences = {("@Application.txt", "Python", "PythonStartup"): str(folder / "startup")}
        self.module = Bag(
            FBSystem=lambda: self.system,
            FBApplication=lambda: Bag(FBXFileName=str(folder / "hero.fbx"), FileExport=self.export),
            FBConfigFile=lambda name: Bag(Get=lambda *item: self.preferences[(name, *item)]),
            FBMenuManager=lambda: self.menus,
            FBStory=lambda: Bag(RootEditFolder=self.edit),
            FBPlayerControl=lambda: Bag(GetTransportFpsValue=lambda: 30.0),
            FBTime=FBTime,
            FBTimeSpan=FBTimeSpan,
            FBModelList=list,
            FBGetSelectedModels=lambda found: found.extend(self.selection()),
            FBFindModelByLabelName=self.models.get,
            FBBodyNodeId=Bag(kFBHipsNodeId="hips"),
            FBInterpolation=Bag(kFBInterpolationLinear="linear", kFBInterpolationConstant="constant"),
            FBStoryTrackType=Bag(kFBStoryTrackShot="shot"),
            FBAnimationLayerMergeOptions=Bag(kFBAnimLayerMerge_AllLayers_CompleteScene="everything"),
            FBMergeLayerMode=Bag(kFBMergeLayerModeAutomatic="automatic"),
        )

    def selection(self):
        return [model for model in self.models.values() if model.Selected]

    def export(self, path):
        self.exported.append({model.LongName for model in self.selection()})
        return bool(self.scene.save(path))

    def property(self, node, name):
        animated = []
        nodes = [Bag(FCurve=Curve(self, node, f"{PROPERTIES[name]}.{axis}")) for axis in "xyz"]
        own = Bag(FCurve=Curve(self, node, PROPERTIES[name])) if name == "Visibility" else Bag(Nodes=nodes)
        self.found.append(own)
        return Bag(
            IsAnimatable=lambda: True,
            IsLocked=lambda: (node, name) in self.locked,
            SetAnimated=animated.append,
            GetAnimationNode=lambda: own if animated == [True] else None,
        )

    def add_track(self, clips, folder=None, **more):
        """Each clip is a name, a camera's, and the frames at which it starts and stops."""
        made = []
        for name, camera, *frames in clips:
            start, stop = (FBTime(0, 0, 0, frame) for frame in frames)
            times = {"Start": start, "Stop": stop, "ShotActionStart": start, "ShotActionStop": stop}
            made.append(Bag(Name=name, ShotCamera=camera and Bag(LongName=camera), **times))
        track = Bag(**{"Type": "shot", "Mute": False, "Selected": False, "Clips": made, **more})
        (folder or self.edit).Tracks.append(track)
        return track
