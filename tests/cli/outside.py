"""Readers that share no code with sinew: the Autodesk FBX SDK (inside FBX2glTF), Blender, and the glTF validator."""

import json
import struct
import subprocess

import numpy as np
from harness import REPOSITORY

MODULES = REPOSITORY / "tests/node_modules"
COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def validator_errors(path):
    done = subprocess.run(["node", REPOSITORY / "tests/cli/validate_gltf.js", path], capture_output=True, check=True)
    return [issue for issue in json.loads(done.stdout)["messages"] if issue["severity"] == 0]


def read_with_sdk(path):
    """What the SDK saw, baked at 30 fps, in metres and Y up."""
    seen = path.with_suffix(".sdk.glb")
    command = [MODULES / "fbx2gltf/bin/Linux/FBX2glTF", "--binary", "--anim-framerate", "bake30", "-i", path]
    subprocess.run([*command, "-o", seen, "--fbx-temp-dir", path.parent], capture_output=True, check=True)
    return Glb(seen)


def read_with_blender(paths, times):
    """For each file and time, its bones and points as blender_probe.py lists them, in metres and Y up."""
    script = REPOSITORY / "tests/cli/blender_probe.py"
    command = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", script]
    done = subprocess.run([*command, "--", ",".join(map(str, times)), *paths], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return [json.loads(path.with_name(f"{path.name}.seen.json").read_text()) for path in paths]


def farthest_from(points, others):
    """How far any point of either set is from the nearest of the other, since readers reorder and split points."""
    a, b = (np.unique(np.asarray(each, float), axis=0) for each in (points, others))
    squares = (a * a).sum(axis=1)[:, None] - 2 * a @ b.T + (b * b).sum(axis=1)
    return max(squares.min(axis=0).max(), squares.min(axis=1).max(), 0) ** 0.5


def local_matrix(translation=(0, 0, 0), rotation=(0, 0, 0, 1), scale=(1, 1, 1), **_):
    x, y, z, w = rotation
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * scale
    matrix[:3, 3] = translation
    return matrix


class Glb:
    """Just enough of a reader for baked clips and skins."""

    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.tree = json.loads(data[20:20 + length])
        self.buffer = data[28 + length:]
        self.nodes = self.tree["nodes"]

    def values(self, index):
        accessor = self.tree["accessors"][index]
        view = self.tree["bufferViews"][accessor["bufferView"]]
        start, width = view.get("byteOffset", 0) + accessor.get("byteOffset", 0), WIDTHS[accessor["type"]]
        flat = np.frombuffer(self.buffer, COMPONENTS[accessor["componentType"]], accessor["count"] * width, start)
        return flat.reshape(-1, width)

    def key_count(self, take=0):
        return max(len(self.values(sampler["input"])) for sampler in self.tree["animations"][take]["samplers"])

    def world(self, seconds=None, take=0):
        """Each node's matrix, with every channel at its key nearest to that time; at rest for None."""
        nodes = [dict(node) for node in self.nodes]
        channels = [] if seconds is None else self.tree["animations"][take]["channels"]
        for channel in [channel for channel in channels if "node" in channel["target"]]:
            sampler = self.tree["animations"][take]["samplers"][channel["sampler"]]
            key = np.argmin(abs(self.values(sampler["input"]) - seconds))
            nodes[channel["target"]["node"]][channel["target"]["path"]] = self.values(sampler["output"])[key]
        matrices = np.zeros((len(nodes), 4, 4))
        pending = [(root, np.eye(4)) for root in self.tree["scenes"][0]["nodes"]]
        for index, parent in pending:
            matrices[index] = parent @ local_matrix(**nodes[index])
            pending += [(child, matrices[index]) for child in nodes[index].get("children", [])]
        return matrices

    def positions(self, seconds=None, take=0):
        return {node["name"]: matrix[:3, 3] for node, matrix in zip(self.nodes, self.world(seconds, take))}

    def skin_corners(self, seconds=None, world=None):
        """Where each corner of each skinned triangle is, at that time or with those matrices."""
        world, corners = self.world(seconds) if world is None else world, []
        for node in [node for node in self.nodes if "skin" in node]:
            skin = self.tree["skins"][node["skin"]]
            palette = world[skin["joints"]] @ self.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
            for part in self.tree["meshes"][node["mesh"]]["primitives"]:
                names = ("POSITION", "JOINTS_0", "WEIGHTS_0")
                points, joints, weights = (self.values(part["attributes"][name]) for name in names)
                matrices = (palette[joints] * weights[..., None, None]).sum(axis=1)
                moved = (matrices[:, :3, :3] @ points[..., None])[..., 0] + matrices[:, :3, 3]
                corners.append(moved[self.values(part["indices"]).ravel()])
        return np.concatenate(corners)
