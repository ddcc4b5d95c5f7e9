"""The nodes and takes of a scene. Each stands for its part until an operation renumbers that scene."""

from __future__ import annotations

from types import MappingProxyType
from typing import Any, Iterable, Mapping, Sequence, Union

from . import _transfer
from ._animation import Curve, Event, Mesh, Poses
from ._arrays import Array
from ._errors import UsageError
from ._handle import Handle

PropertyValue = Union[bool, int, float, str, Sequence[float]]


class _Part:
    _noun = ""

    def __init__(self, handle: Handle, index: int) -> None:
        self._handle, self._index, self._generation = handle, index, handle.generation

    @property
    def index(self) -> int:
        """Its place in the scene's list. A node has the same place in the arrays of poses."""
        if self._generation != self._handle.generation:
            raise UsageError(f"an operation has renumbered the scene since this {self._noun} was had; ask for it again")
        return self._index

    def __index__(self) -> int:
        return self.index

    def _get(self, key: str) -> Any:
        return self._handle.get(key, **{self._noun: self.index})

    def _set(self, **change: Any) -> None:
        self._handle.set(**{self._noun: self.index}, **change)

    @property
    def name(self) -> str:
        """It can be set."""
        return str(self._get("name"))

    @name.setter
    def name(self, name: str) -> None:
        self._set(name=name)

    def _identity(self) -> tuple[str, int, int, int]:
        return self._noun, id(self._handle), self._generation, self._index

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Part) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        try:
            return f"<{self._noun} {self.index} {self.name!r}>"
        except UsageError:
            return f"<{self._noun} {self._index}>"


def _typed(value: Any, kind: str) -> Any:
    """JSON has 2 for 2.0, which set on another node would make a property of whole numbers."""
    if isinstance(value, list):
        return [_typed(each, "number") for each in value]
    return float(value) if kind == "number" and value is not None else value


class Node(_Part):
    """A joint, mesh, camera or plain transform."""

    _noun = "node"

    @property
    def parent(self) -> Node | None:
        index = self._get("parent")
        return None if index is None else Node(self._handle, index)

    @property
    def kind(self) -> str:
        """One of "joint", "mesh", "camera", "node", and "tip" for a BVH's End Site."""
        return str(self._get("kind"))

    @property
    def hidden(self) -> bool:
        """At rest. It can be set."""
        return bool(self._get("hidden"))

    @hidden.setter
    def hidden(self, hidden: bool) -> None:
        self._set(hidden=hidden)

    @property
    def rotation_order(self) -> str:
        """Such as "xyz", where the turn about X comes first."""
        return str(self._get("rotation_order"))

    @property
    def channels(self) -> tuple[str, ...]:
        """What can have a curve: "translate.x" and so on, its properties, and its blend shapes.

        A later one of the same name ends in "#2".
        """
        return tuple(self._get("channels"))

    @property
    def materials(self) -> tuple[str, ...]:
        return tuple(self._get("materials"))

    @property
    def properties(self) -> Mapping[str, PropertyValue]:
        """Its user's own attributes, at rest."""
        values, types = self._get("properties"), self._get("property_types")
        return MappingProxyType({name: _typed(value, types[name]) for name, value in values.items()})

    def set_property(self, name: str, value: PropertyValue) -> None:
        """A new one takes the value's type, and an old one keeps its own."""
        self._set(properties={name: value})

    def mesh(self, take: Take | str | int | None = None, time: float | None = None) -> Mesh:
        """Skinned and morphed: at rest, or in a take, at its start unless a time is given."""
        if take is None:
            return _transfer.read_mesh(self._handle, _transfer.REST, 0, self.index)
        shown = Take(self._handle, index_of(self._handle, "take", take))
        return _transfer.read_mesh(self._handle, shown.index, shown.start if time is None else time, self.index)


NodeName = Union[Node, str, int]


def index_of(handle: Handle, noun: str, given: _Part | str | int) -> int:
    if not isinstance(given, _Part):
        return int(handle.get(noun, **{noun: given}))
    if given._handle is not handle or given._noun != noun:
        raise UsageError(f"{given!r} is no {noun} of this scene")
    return given.index


def node_indices(handle: Handle, nodes: Iterable[NodeName] | NodeName | None) -> list[int] | None:
    if nodes is None:
        return None
    listed = nodes if isinstance(nodes, Iterable) and not isinstance(nodes, str) else [nodes]
    return [index_of(handle, "node", each) for each in listed]


class Take(_Part):
    """An animation. Its times are seconds on its own clock, which need not start at 0."""

    _noun = "take"

    @property
    def start(self) -> float:
        """The time of its first frame. `set_range` changes both ends."""
        return float(self._get("start"))

    @property
    def stop(self) -> float:
        """The time of its last frame."""
        return float(self._get("stop"))

    def set_range(self, start: float, stop: float) -> None:
        """No key moves or goes. `sinew.trim` and `sinew.shift` do that."""
        self._set(start=start, stop=stop)

    @property
    def layers(self) -> tuple[str, ...]:
        """Their names, from the base up."""
        return tuple(self._get("layers"))

    @property
    def events(self) -> tuple[Event, ...]:
        """In the order of their times. It can be set; to keep a detected one away, use `sinew.events(remove=..)`."""
        stated = self._get("events")
        return tuple(Event(e["name"], float(e["time"]), e["joint"], float(e["duration"]), e["manual"]) for e in stated)

    @events.setter
    def events(self, events: Iterable[Event]) -> None:
        def joint(given: Any) -> Any:
            return index_of(self._handle, "node", given) if isinstance(given, _Part) else given

        self._set(events=[{**vars(each), "joint": joint(each.joint)} for each in events])

    def poses(self, times: Any = None) -> Poses:
        """At every frame, or at those times."""
        return _transfer.read_poses(self._handle, self.index, times)

    def set_poses(self, poses: Poses, nodes: Iterable[NodeName] | NodeName | None = None, layer: str | int = 0) -> None:
        """Keys a layer so that the take shows them.

        Channels that show them already keep their keys, and so does the take outside those times. If `nodes` is given,
        only those are keyed, and what hangs from them follows.
        """
        _transfer.write_poses(self._handle, self.index, self._layer(layer), poses, node_indices(self._handle, nodes))

    def _layer(self, layer: str | int) -> int:
        if layer == 0:
            return 0  # a take without layers gets one when it is keyed
        names = self.layers
        if layer not in (names if isinstance(layer, str) else range(len(names))):
            raise UsageError(f"take {self.name!r} has no layer {layer!r}; it has {', '.join(names)}")
        return names.index(layer) if isinstance(layer, str) else layer

    def keyed(self, layer: str | int = 0) -> list[tuple[Node, str]]:
        """Each node and channel that has a curve on that layer."""
        tracks = self._handle.get("keyed", take=self.index, layer=self._layer(layer)) if self.layers or layer else []
        return [(Node(self._handle, each["node"]), channel) for each in tracks for channel in each["channels"]]

    def curve(self, node: NodeName, channel: str, layer: str | int = 0) -> Curve:
        """The keys of one of `Node.channels`; there may be none."""
        index = index_of(self._handle, "node", node)
        return _transfer.read_curve(self._handle, self.index, self._layer(layer), index, channel)

    def set_curve(self, node: NodeName, channel: str, curve: Curve | None, layer: str | int = 0) -> None:
        """Replaces all of the channel's keys on that layer. None takes them away."""
        index = index_of(self._handle, "node", node)
        _transfer.write_curve(self._handle, self.index, self._layer(layer), index, channel, curve or Curve([], []))

    def sample(self, node: NodeName, channel: str, times: Any) -> Array:
        """What the channel shows at those times, with all layers applied."""
        return _transfer.sample_curve(self._handle, self.index, index_of(self._handle, "node", node), channel, times)
