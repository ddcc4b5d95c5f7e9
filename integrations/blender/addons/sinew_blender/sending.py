"""Writes objects and their animation as a GLB file.

Blender's own exporters do not say which node each bone became or how they changed its axes, and they drop the keys of
custom properties. The way back to the same bones needs all of that.
"""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from . import glb, markers, sampling, sending_meshes, skeletons, transforms
from .document import TRANSFORM_PATHS, VISIBLE, Value
from .materials import MaterialWriter
from .parts import MESH_TYPES, Part, Space, holds_controls, lineage, skeleton_of
from .sampling import Clip, Recording
from .transforms import IDENTITY, Array

TICKS_A_SECOND = 705_600_000
INHERITED_MARKS = ("collision", "collision_error", "collision_body")


@dataclass
class Sent:
    """The file's nodes are the parts, in their order."""

    path: Path
    space: Space
    parts: list[Part]
    axes: dict[Part, Array]
    clips: list[Clip]
    materials: dict[str, Any]
    warnings: list[str]


def _node_names(parts: list[Part]) -> dict[Part, str]:
    """An object gets back the name that Blender could not give it. Bones of one name get namespaces."""
    names = {part: part.name for part in parts}
    taken = {part.name for part in parts if not part.bone}
    for part in parts:
        memory = part.thing.sinew
        if not part.bone and memory.given_name == part.name and memory.node_name not in taken:
            names[part] = memory.node_name
            taken.add(memory.node_name)
    counts = Counter(part.bone for part in parts if part.bone)
    clashing = {part.thing for part in parts if counts[part.bone] > 1}
    return {part: f"{part.thing.name}:{name}" if part.bone and part.thing in clashing else name
            for part, name in names.items()}


def one_and_more(names: list[str]) -> str:
    return names[0] + (f" and {len(names) - 1} more" if len(names) > 1 else "")


def shear_warnings(names: list[str]) -> list[str]:
    return [f"Keys cannot hold the shear that a parent's uneven scale gives {one_and_more(names)}"] if names else []


def _inherited_marks(thing: Any) -> glb.Record:
    """The collision attributes that hold for it from above, for when it is sent without its parent."""
    return {name: value for above in reversed(lineage(thing.parent)) for name, value in Part(above).properties().items()
            if name in INHERITED_MARKS}


def _lens(camera: Any, scene: Any, metres: float) -> glb.Record:
    render = scene.render
    aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    fits_width = camera.sensor_fit == "HORIZONTAL" or (camera.sensor_fit == "AUTO" and aspect >= 1)
    half_height = 0.5 / aspect if fits_width else 0.5
    planes = {"znear": camera.clip_start * metres, "zfar": camera.clip_end * metres}
    if camera.type == "ORTHO":
        half_height *= camera.ortho_scale * metres
        return {"type": "orthographic", "orthographic": {"xmag": half_height * aspect, "ymag": half_height, **planes}}
    half_height *= camera.sensor_height if camera.sensor_fit == "VERTICAL" else camera.sensor_width
    angle = 2 * math.atan(half_height / camera.lens)
    return {"type": "perspective", "perspective": {"yfov": angle, "aspectRatio": aspect, **planes}}


class _Sender:
    def __init__(self, context: Any, things: list[Any], space: Space) -> None:
        self.context, self.things, self.space = context, things, space
        tree = {part: above for thing in things for part, above in skeletons.tree_of(thing).items()}
        self.parts = list(tree)
        self.index = {part: index for index, part in enumerate(self.parts)}
        self.parents = {part: above for part, above in tree.items() if above and above in tree}
        self.axes = {part: space.axes_of(part) for part in self.parts}
        self.local: dict[Part, Array] = {}
        self.rest: dict[Part, Array] = {}
        self.out = glb.Writer()
        self.warnings: list[str] = []
        self.sheared: dict[str, None] = {}

    def _locals(self, part: Part, recording: Recording) -> Array:
        above = self.parents.get(part)
        frame = transforms.inverse(recording.worlds[above] @ self.axes[above]) if above else self.space.to_sinew
        found: Array = frame @ recording.worlds[part] @ self.axes[part]
        return found

    def find_rest(self, recordings: list[Recording]) -> None:
        """A bone rests as in Edit Mode, and an object as on the first frame.

        A node cannot shear, as what is turned under an uneven scale does. So an object's uneven scale goes into its
        axes, and from there into its mesh. An object that would shear all the same leaves its parent.
        """
        for part in self.parts:
            above = self.parents.get(part)
            if part.bone and above:
                local = transforms.inverse(self.axes[above]) @ part.rest_from(above) @ self.axes[part]
            else:
                if part.thing.type != "ARMATURE":
                    world = self.space.to_sinew @ recordings[0].worlds[part][0] @ self.axes[part]
                    self.axes[part] = self.axes[part] @ transforms.evening(world)
                if any(transforms.is_sheared(self._locals(part, each)) for each in recordings):
                    self.parents.pop(part, None)
                local = self._locals(part, recordings[0])[0]
            self.local[part] = transforms.without_shear(local)
            above = self.parents.get(part)
            self.rest[part] = self.rest[above] @ self.local[part] if above else self.local[part]

    def add_nodes(self, first: Recording) -> None:
        for part, name in _node_names(self.parts).items():
            record: glb.Record = {"name": name, "extras": part.properties()}
            if part not in self.parents:
                record["extras"] = {**_inherited_marks(part.thing), **record["extras"]}
            for path, rows in zip(TRANSFORM_PATHS, transforms.decompose(self.local[part][None])):
                record[path] = rows[0].tolist()
            for value, rows in first.values.get(part, {}).items():
                if value.kind == "property":
                    now = record["extras"][value.name]
                    record["extras"][value.name] = rows[0].tolist() if isinstance(now, list) else type(now)(rows[0, 0])
                elif value == VISIBLE:
                    self.out.use(glb.VISIBILITY)
                    record["extensions"] = {glb.VISIBILITY: {"visible": True}}
            if part.bone and len(part.holder.rotation_mode) == 3:
                record["extras"]["sinew_order"] = part.holder.rotation_mode.lower()
            if part.thing.type == "CAMERA":
                lens = _lens(part.thing.data, self.context.scene, self.space.metres)
                record["camera"] = self.out.add("cameras", lens)
            if part.thing.instance_type != "NONE" and not part.bone:
                self.warnings.append(f"The instances of {name} are left out; make them real first")
            self.out.add("nodes", record)
            above = self.parents.get(part)
            if above:
                self._record(above).setdefault("children", []).append(self.index[part])
        roots = [self.index[part] for part in self.parts if part not in self.parents]
        self.out.tree["scene"] = self.out.add("scenes", {"nodes": roots})

    def _record(self, part: Part) -> glb.Record:
        record: glb.Record = self.out.tree["nodes"][self.index[part]]
        return record

    def _add_skin(self, bones: list[Part], mesh_rest: Array) -> int:
        matrices = transforms.inverse(np.array([self.rest[bone] for bone in bones])) @ mesh_rest
        return self.out.add("skins", {"joints": [self.index[bone] for bone in bones],
                                      "inverseBindMatrices": self.out.add_array(matrices.swapaxes(1, 2))})

    def add_meshes(self, first: Recording, materials: MaterialWriter) -> None:
        """Only a skin makes a node a joint, so an armature without a mesh gets one too."""
        bones: dict[Any, list[Part]] = {}
        for part in self.parts:
            if part.bone and not holds_controls(part.thing):
                bones.setdefault(part.thing, []).append(part)
        unworn = set(bones)
        things = [thing for thing in self.things if thing.type in MESH_TYPES]
        with sending_meshes.undeformed(self.context, things) as graph:
            for thing in things:
                part, skeleton = Part(thing), skeleton_of(thing)
                joints = bones.get(skeleton, [])
                to_node = transforms.inverse(self.axes[part])
                mesh = sending_meshes.mesh_record(self.out, thing.evaluated_get(graph), to_node, joints, materials)
                if not mesh:
                    continue
                if part.shapes():
                    mesh["weights"] = [first.values[part][Value("shape", key.name)][0, 0] for key in part.shapes()]
                self._record(part)["mesh"] = self.out.add("meshes", mesh)
                if "JOINTS_0" in mesh["primitives"][0]["attributes"]:
                    self._record(part)["skin"] = self._add_skin(joints, self.rest[part])
                    unworn.discard(skeleton)
        for thing in self.things:
            if thing in unworn:
                self._add_skin(bones[thing], IDENTITY)

    def _tracks(self, part: Part, recording: Recording) -> dict[str, Array]:
        """Only what leaves its rest value, since tools tell what is keyed from what is not."""
        tracks: dict[str, Array] = {}
        matrices, rest, record = self._locals(part, recording), self.local[part], self._record(part)
        above = self.parents.get(part)
        size = float(transforms.lengths(self.rest[above][:3, 0])) if above else 1
        if not transforms.are_alike(matrices, rest, self.rest[part], size):
            tracks.update(zip(TRANSFORM_PATHS, transforms.decompose(matrices, record["scale"])))
            if transforms.is_sheared(matrices):
                # Its children start from where its keys put it, so that the error stays with it alone.
                error = transforms.inverse(matrices) @ transforms.compose(*tracks.values())
                axes = self.axes[part]
                recording.worlds[part] = recording.worlds[part] @ axes @ error @ transforms.inverse(axes)
                self.sheared[part.name] = None
            if np.allclose(tracks["scale"], record["scale"], rtol=1e-5, atol=0):
                del tracks["scale"]
        values = recording.values.get(part, {})
        for value, rows in values.items():
            if value == VISIBLE:
                tracks[f"extensions/{glb.VISIBILITY}/visible"] = rows
            elif value.kind == "property" and (rows != record["extras"][value.name]).any():
                tracks["extras/" + value.name.replace("~", "~0").replace("/", "~1")] = rows
        if part.shapes() and "mesh" in record:
            weights = np.hstack([values[Value("shape", key.name)] for key in part.shapes()])
            if (weights != self.out.tree["meshes"][record["mesh"]]["weights"]).any():
                tracks["weights"] = weights
        return tracks

    def _add_channel(self, take: glb.Record, part: Part, path: str, times: int, rows: Array) -> None:
        target: glb.Record = {"node": self.index[part], "path": path}
        sampler: glb.Record = {"input": times}
        is_switch = path.startswith("extensions/")
        if "/" in path:
            self.out.use(glb.POINTER)
            target = {"path": "pointer", "extensions": {glb.POINTER: {"pointer": f"/nodes/{self.index[part]}/{path}"}}}
        if is_switch:
            sampler["interpolation"] = "STEP"
        rows = rows.ravel() if path == "weights" else rows
        sampler["output"] = self.out.add_array(rows, "u1" if is_switch else "<f4")
        take["channels"].append({"sampler": len(take["samplers"]), "target": target})
        take["samplers"].append(sampler)

    def _turns(self, clip: Clip, recording: Recording) -> glb.Record:
        """Quaternions forget the whole turns that a rig may count, so such controls' angles go along."""
        tracks = [
            {"node": self.index[part], "name": self._record(part)["name"], "channel": "angles",
             "curves": [{"times": 0, "values": column} for column in angles.T.tolist()]}
            for part, angles in recording.angles.items() if abs(angles).max() > 180 and not part.holder.constraints
        ]
        ticks = [round(int(frame) * TICKS_A_SECOND / self.space.rate) for frame in clip.frames]
        layer = {"name": "BaseLayer", "blend": "add", "weight": 1, "tracks": tracks}
        return {"sinew_layers": {"times": [ticks], "layers": [layer]}} if tracks else {}

    def add_take(self, clip: Clip, recording: Recording) -> bool:
        """Objects that stand still and have no action give no take."""
        tracks = {(part, path): rows for part in self.parts for path, rows in self._tracks(part, recording).items()}
        if not tracks and not clip.plays and not any(map(holds_controls, self.things)):
            return False
        if not tracks:
            part = min(self.parts, key=lambda each: (not each.bone, each.thing.type in MESH_TYPES))
            tracks[part, "translation"] = np.tile(self.local[part][:3, 3], (len(clip.frames), 1))
        fps = self.space.fps
        timeline = markers.timeline_markers(self.context.scene, clip.first, clip.last) if clip.is_current else []
        events = markers.events_of([play.action for play in clip.plays.values()], timeline, clip.first, clip.last, fps)
        extras: glb.Record = {"sinew_range": [clip.first / fps, clip.last / fps], **self._turns(clip, recording)}
        if any(events.values()):
            extras["sinew_events"] = events
        take = {"name": clip.name, "channels": [], "samplers": [], "extras": extras}
        times = self.out.add_array((clip.frames - clip.first) / fps, bounded=True)
        for (part, path), rows in tracks.items():
            self._add_channel(take, part, path, times, rows)
        self.out.add("animations", take)
        return True


def send(context: Any, things: list[Any], clips: list[Clip], space: Space, path: Path) -> Sent:
    scene, sender = context.scene, _Sender(context, things, space)
    materials = MaterialWriter(sender.out, sender.warnings)
    with sampling.frame_kept(scene, things), sampling.evaluated(scene, things):
        now = np.array([scene.frame_current_final])
        recordings = sampling.record_clips(scene, sender.parts, clips) or [sampling.record(scene, sender.parts, now)]
        sender.find_rest(recordings)
        sender.add_nodes(recordings[0])
        scene.frame_set(clips[0].first if clips else scene.frame_current)
        sender.add_meshes(recordings[0], materials)
    clips = [clip for clip, recording in zip(clips, recordings) if sender.add_take(clip, recording)]
    sender.warnings += shear_warnings(list(sender.sheared))
    sender.out.tree["asset"]["extras"] = {"sinew_rate": [space.rate.numerator, space.rate.denominator]}
    sender.out.save(path)
    return Sent(path, space, sender.parts, sender.axes, clips, materials.by_name(), sender.warnings)
