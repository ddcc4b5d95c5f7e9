"""A BVH file as arrays, so that a benchmark can disturb it without sinew's help."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass
class Joint:
    name: str  # empty for an end site
    parent: int
    positions: Array  # for each frame, in the parent's space
    rotations: Array  # a matrix for each frame
    offset: Array


@dataclass
class Clip:
    joints: list[Joint]
    frame_time: float

    def copy(self, frames: slice = slice(None)) -> "Clip":
        joints = [replace(j, positions=j.positions[frames].copy(), rotations=j.rotations[frames].copy())
                  for j in self.joints]
        return Clip(joints, self.frame_time * (frames.step or 1))

    def index(self, name: str) -> int:
        return [joint.name for joint in self.joints].index(name)

    def world(self, index: int) -> tuple[Array, Array]:
        """Positions and rotations."""
        joint = self.joints[index]
        if joint.parent < 0:
            return joint.positions, joint.rotations
        positions, rotations = self.world(joint.parent)
        return positions + np.einsum("fij,fj->fi", rotations, joint.positions), rotations @ joint.rotations


def turns(axis: int, degrees: Array) -> Array:
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrices = np.tile(np.eye(3), (len(degrees), 1, 1))
    matrices[:, a, a] = matrices[:, b, b] = np.cos(np.radians(degrees))
    matrices[:, b, a] = np.sin(np.radians(degrees))
    matrices[:, a, b] = -matrices[:, b, a]
    return matrices


def read(path: Path) -> Clip:
    header, frame_time, rows = re.split(r"Frame Time:\s*(\S+)", path.read_text())
    columns = list(np.loadtxt(rows.strip().splitlines()).T)
    still = np.zeros(len(columns[0]))
    joints: list[Joint] = []
    parents = [-1]
    for word, *rest in filter(None, map(str.split, header.splitlines())):
        if word in ("ROOT", "JOINT", "End"):
            joints.append(Joint("" if word == "End" else rest[0], parents[-1], still, turns(0, still), still))
            parents.append(len(joints) - 1)
        elif word == "}":
            parents.pop()
        elif word == "OFFSET":
            joints[-1].offset = np.array(rest, dtype=float)
            joints[-1].positions = np.tile(joints[-1].offset, (len(still), 1))
        for channel in rest[1:] if word == "CHANNELS" else []:
            if channel.endswith("position"):
                joints[-1].positions[:, "XYZ".index(channel[0])] = columns.pop(0)
            else:
                joints[-1].rotations = joints[-1].rotations @ turns("XYZ".index(channel[0]), columns.pop(0))
    return Clip(joints, float(frame_time))


def write(clip: Clip, path: Path) -> None:
    lines, columns = ["HIERARCHY"], []

    def add(index: int) -> None:
        joint = clip.joints[index]
        kind = "ROOT" if joint.parent < 0 else "JOINT" if joint.name else "End Site"
        lines.extend([f"{kind} {joint.name}", "{", "OFFSET " + " ".join(map(str, joint.offset))])
        if joint.name:
            lines.append("CHANNELS 6 Xposition Yposition Zposition Yrotation Xrotation Zrotation")
            m = joint.rotations
            angles = np.arctan2(m[:, 0, 2], m[:, 2, 2]), -np.arcsin(m[:, 1, 2]), np.arctan2(m[:, 1, 0], m[:, 1, 1])
            columns.extend([*joint.positions.T, *np.degrees(np.unwrap(angles))])
        for child, other in enumerate(clip.joints):
            if other.parent == index:
                add(child)
        lines.append("}")

    add(0)
    lines += ["MOTION", f"Frames: {len(columns[0])}", f"Frame Time: {clip.frame_time:.7f}"]
    np.savetxt(path, np.transpose(columns), fmt="%.5f", header="\n".join(lines), comments="")
