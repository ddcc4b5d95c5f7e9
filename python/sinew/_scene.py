"""A scene in memory."""

from __future__ import annotations

import contextlib
import ctypes
from typing import Any, Iterable, NoReturn, TypeVar

from . import _transfer
from ._animation import Poses
from ._calls import PathName, Progress, check, run_job, session
from ._errors import UsageError
from ._handle import Handle
from ._library import library
from ._parts import Node, NodeName, Take, index_of, node_indices
from ._report import Note, Report

Part = TypeVar("Part", Node, Take)


def step_of(operation: str, keywords: dict[str, Any]) -> dict[str, Any]:
    """`skeleton_only` becomes "skeleton-only", and `for_` "for"."""
    given = {name.rstrip("_").replace("_", "-"): value for name, value in keywords.items() if value is not None}
    return {"op": operation, **given}


class Scene:
    """Nodes and takes, and all else that their file holds: saving rewrites only what was edited.

    `Scene()` is an empty one, in metres with Y up. An operation that is given a scene and no output edits it. It keeps
    the memory of its edits until it is closed or collected.
    """

    def __init__(self, fps: float = 30) -> None:
        address = ctypes.c_void_p()
        with session() as used:
            check(used, library().sinew_scene_new(used, fps, ctypes.byref(address)))
        self._own(address.value or 0)
        self.notes: list[Note] = []
        """What there was to say when its file was read."""

    def _own(self, address: int) -> None:
        self._handle = Handle(address)
        self._listed: dict[str, tuple[tuple[int, int], tuple[Any, ...]]] = {}

    @property
    def path(self) -> str | None:
        """Of the file that was opened. It is absolute."""
        path = self._handle.get("path")
        return None if path is None else str(path)

    @property
    def fps(self) -> float:
        return float(self._handle.get("fps"))

    @property
    def metres_per_unit(self) -> float:
        """Of its curves. Poses and meshes are always in metres."""
        return float(self._handle.get("metres_per_unit"))

    @property
    def up(self) -> str:
        """Of its curves, such as "+Z". Poses and meshes always have Y up."""
        return str(self._handle.get("up"))

    def _all(self, kind: type[Part], count_key: str) -> tuple[Part, ...]:
        """They are kept, so that `scene.nodes[index]` in a loop does not make them all each time."""
        state = self._handle.generation, self._handle.get(count_key)
        if count_key not in self._listed or self._listed[count_key][0] != state:
            self._listed[count_key] = state, tuple(kind(self._handle, index) for index in range(state[1]))
        return self._listed[count_key][1]

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self._all(Node, "node_count")

    @property
    def takes(self) -> tuple[Take, ...]:
        return self._all(Take, "take_count")

    def node(self, name: NodeName) -> Node:
        """By its exact name, or else without namespaces, or else in any letter case. "#3" is node 3."""
        return Node(self._handle, index_of(self._handle, "node", name))

    def take(self, name: Take | str | int = 0) -> Take:
        return Take(self._handle, index_of(self._handle, "take", name))

    def add_node(self, name: str, parent: NodeName | None = None, kind: str = "joint") -> Node:
        """At its parent's place, until `set_rest_pose` moves it. `kind` may also be "node"."""
        above = None if parent is None else index_of(self._handle, "node", parent)
        self._handle.set(node=None, name=name, parent=above, kind=kind)
        return self.node(self._handle.get("node_count") - 1)

    def add_take(self, name: str, start: float, stop: float) -> Take:
        self._handle.set(take=None, name=name, start=start, stop=stop)
        return self.take(self._handle.get("take_count") - 1)

    def rest_pose(self) -> Poses:
        """One frame, with no take applied."""
        return _transfer.read_poses(self._handle, _transfer.REST, None)

    def set_rest_pose(self, pose: Poses, nodes: Iterable[NodeName] | NodeName | None = None) -> None:
        """As `Take.set_poses`. Skins stay bound as they were."""
        _transfer.write_poses(self._handle, _transfer.REST, 0, pose, node_indices(self._handle, nodes))

    def save(self, path: PathName, **options: Any) -> Report:
        """The extension picks the format, and the options are those of `sinew.convert`. The scene stays as it is."""
        return self._run({"steps": [step_of("convert", options)] if options else [], "output": path}, None)

    def close(self) -> None:
        """Frees its memory now."""
        self._handle.close()

    def __repr__(self) -> str:
        try:
            return f"<scene {self.path!r}: {len(self.nodes)} nodes, {len(self.takes)} takes>"
        except UsageError:
            return "<scene>"

    def __copy__(self) -> NoReturn:
        self._handle.__reduce__()

    def __enter__(self) -> Scene:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, job: dict[str, Any], progress: Progress | None) -> Report:
        def start(used: int, text: bytes, watch: Any) -> int:
            return int(library().sinew_scene_run(used, address, text, watch, None))

        try:
            with self._handle.held() as address:
                return run_job(start, job, progress)
        finally:
            with contextlib.suppress(UsageError):
                self._handle.generation = self._handle.get("generation")


def open(path: PathName, *, units: float | None = None, up: str | None = None) -> Scene:
    """Reads an FBX, glTF, BVH, OBJ or .snclip file. `units` (metres in one) and `up` overrule what it states."""
    scene, address = Scene.__new__(Scene), ctypes.c_void_p()

    def start(used: int, text: bytes, watch: Any) -> int:
        status = library().sinew_scene_open(used, text, watch, None, ctypes.byref(address))
        if address.value:
            scene._own(address.value)
        return int(status)

    steps = [] if units is None and up is None else [step_of("convert", {"units": units, "up": up})]
    scene.notes = run_job(start, {"input": path, "steps": steps}, None).notes
    return scene
