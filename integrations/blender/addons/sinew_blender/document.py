"""A GLB file as nodes and takes that can be sampled: metres, Y up and seconds."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Iterator, NamedTuple

import numpy as np

from . import glb, transforms
from .transforms import IDENTITY, Array

OWN_PREFIX = "sinew_"
RIG_PROPERTY = "control_rig"
TRANSFORM_PATHS = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


class Value(NamedTuple):
    """Something beside a node's transform that can have keys."""

    kind: str  # "property", "shape" or "visible"
    name: str = ""


VISIBLE = Value("visible")


@dataclass
class Track:
    times: Array
    rows: Array
    interpolation: str

    def at(self, times: Array, is_rotation: bool = False) -> Array:
        """Times are stored in single precision, so one that is that close to a key counts as lying on it."""
        slack = 1e-6 + 3e-7 * (self.times[-1] - self.times[0])
        before = np.maximum(np.searchsorted(self.times, times + slack) - 1, 0)
        after = np.minimum(before + 1, len(self.times) - 1)
        span, past = (self.times[after] - self.times[before])[:, None], (times - self.times[before])[:, None]
        share = np.where((past > slack) & (span > 0), past / np.maximum(span, slack), 0)
        found: Array = self.rows[before]
        if self.interpolation == "CUBICSPLINE":
            arriving, values, leaving = self.rows[0::3], self.rows[1::3], self.rows[2::3]
            slopes = span * share * (1 - share) * ((1 - share) * leaving[before] - share * arriving[after])
            found = values[before] + share * share * (3 - 2 * share) * (values[after] - values[before]) + slopes
        elif self.interpolation == "LINEAR" and is_rotation:
            found = transforms.slerp(found, self.rows[after], share)
        elif self.interpolation == "LINEAR":
            found = found + share * (self.rows[after] - found)
        return found


@dataclass(eq=False)
class Node:
    index: int
    record: glb.Record
    name: str
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)
    is_joint: bool = False
    rest: Array = field(default_factory=IDENTITY.copy)  # in the world
    shapes: list[str] = field(default_factory=list)
    values: dict[Value, Any] = field(default_factory=dict)  # at rest

    @property
    def has_mesh(self) -> bool:
        return "mesh" in self.record

    @property
    def is_plain(self) -> bool:
        return not (self.is_joint or self.has_mesh or "camera" in self.record)

    @property
    def holds_controls(self) -> bool:
        return Value("property", RIG_PROPERTY) in self.values

    def extra(self, name: str) -> Any:
        extras = self.record.get("extras")
        return extras.get(name) if isinstance(extras, dict) else None

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    @cached_property
    def resting(self) -> list[Array]:
        if "matrix" in self.record:
            return list(transforms.decompose(np.reshape(self.record["matrix"], (1, 4, 4)).swapaxes(1, 2)))
        return [np.array([self.record.get(path, usual)], float) for path, usual in TRANSFORM_PATHS.items()]

    @cached_property
    def local(self) -> Array:
        found: Array = transforms.compose(*self.resting)[0]
        return found


@dataclass(eq=False)
class Take:
    """One without tracks shows the rest pose."""

    name: str = ""
    start: float = 0
    stop: float = 0
    events: glb.Record = field(default_factory=dict)
    tracks: dict[Node, dict[str | Value, Track]] = field(default_factory=dict)

    def local(self, node: Node, times: Array) -> Array:
        tracks = self.tracks.get(node, {})
        if not any(path in tracks for path in TRANSFORM_PATHS):
            return np.broadcast_to(node.local, (len(times), 4, 4))
        return transforms.compose(*(
            tracks[path].at(times, path == "rotation") if path in tracks else rest.repeat(len(times), axis=0)
            for path, rest in zip(TRANSFORM_PATHS, node.resting)
        ))

    def value(self, node: Node, value: Value, times: Array) -> Array:
        track = self.tracks.get(node, {}).get(value)
        return track.at(times) if track else np.tile(np.array(node.values[value], float), (len(times), 1))


class Document:
    def __init__(self, path: Path) -> None:
        self.file = glb.Reader(path)
        records = self.file.records("nodes")
        self.by_index = [self._read_node(index, record) for index, record in enumerate(records)]
        for node in self.by_index:
            node.children = [self.by_index[index] for index in node.record.get("children", [])]
            for child in node.children:
                child.parent = node
        for skin in self.file.records("skins"):
            for index in skin["joints"]:
                self.by_index[index].is_joint = True
        self.nodes = [node for node in self.by_index if not node.parent and not node.extra("sinew_unused")]
        for node in self.nodes:  # the list grows, so parents come first
            node.rest = node.parent.rest @ node.local if node.parent else node.local
            self.nodes.extend(node.children)
        self.takes = [self._read_take(record) for record in self.file.records("animations")]

    def _read_node(self, index: int, record: glb.Record) -> Node:
        node = Node(index, record, record.get("name", ""))
        node.values[VISIBLE] = record.get("extensions", {}).get(glb.VISIBILITY, {}).get("visible", True)
        extras = record.get("extras")
        for name, value in extras.items() if isinstance(extras, dict) else ():
            if is_property(name, value):
                node.values[Value("property", name)] = value
        if node.has_mesh:
            mesh = self.file.tree["meshes"][record["mesh"]]
            count = len(mesh["primitives"][0].get("targets", []))
            names = mesh.get("extras", {}).get("targetNames", [])
            node.shapes = [names[place] if place < len(names) else f"Key {place + 1}" for place in range(count)]
            weights = record.get("weights", mesh.get("weights", [0] * count))
            node.values.update({Value("shape", name): weight for name, weight in zip(node.shapes, weights)})
        return node

    def _target(self, target: glb.Record) -> tuple[Node, str | Value] | None:
        if "node" in target:
            return self.by_index[target["node"]], target["path"]
        words = target.get("extensions", {}).get(glb.POINTER, {}).get("pointer", "").split("/")[1:]
        if len(words) < 3 or words[0] != "nodes":
            return None
        node = self.by_index[int(words[1])]
        if words[2] == "extras":
            return node, Value("property", words[-1].replace("~1", "/").replace("~0", "~"))
        return node, VISIBLE if words[-1] == "visible" else words[2]

    def _read_take(self, record: glb.Record) -> Take:
        extras = record.get("extras", {})
        zero = extras.get("sinew_range", [0])[0]
        inputs = {sampler["input"] for sampler in record["samplers"]}
        times = {index: self.file.array(index)[:, 0] + zero for index in inputs}
        start, stop = min(each[0] for each in times.values()), max(each[-1] for each in times.values())
        take = Take(record.get("name", "Take"), start, stop, extras.get("sinew_events", {}))
        for channel in record["channels"]:
            target, sampler = self._target(channel["target"]), record["samplers"][channel["sampler"]]
            if not target:
                continue
            node, path = target
            rows, way = self.file.array(sampler["output"]), sampler.get("interpolation", "LINEAR")
            tracks = take.tracks.setdefault(node, {})
            if path != "weights":
                tracks[path] = Track(times[sampler["input"]], rows, way)
                continue
            for place, name in enumerate(node.shapes):
                tracks[Value("shape", name)] = Track(times[sampler["input"]], rows[place::len(node.shapes)], way)
        return take

    def worlds(self, take: Take, times: Array) -> dict[Node, Array]:
        found: dict[Node, Array] = {}
        for node in self.nodes:
            local = take.local(node, times)
            found[node] = found[node.parent] @ local if node.parent else local
        return found

    def skin_of(self, node: Node) -> list[tuple[Node, Array]]:
        """Its joints, each with its inverse bind matrix."""
        if "skin" not in node.record or not node.has_mesh:
            return []
        skin = self.file.tree["skins"][node.record["skin"]]
        joints = [self.by_index[index] for index in skin["joints"]]
        if "inverseBindMatrices" not in skin:
            return [(joint, IDENTITY) for joint in joints]
        return list(zip(joints, self.file.matrices(skin["inverseBindMatrices"])))


def is_property(name: str, value: Any) -> bool:
    """Whether sinew takes it for a user's attribute."""
    parts = value if isinstance(value, list) and len(value) == 3 else [value]
    is_numeric = all(isinstance(part, (int, float)) and math.isfinite(part) for part in parts)
    return not name.startswith(OWN_PREFIX) and (is_numeric or isinstance(value, str))
