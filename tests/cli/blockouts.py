"""Small scenes of boxes, written as glTF by hand, and where sinew's files have their meshes."""

import base64
import itertools

import numpy as np
from harness import ProgramTest
from outside import Glb, local_matrix

CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
TRIANGLES = np.array([corner for a, b, c, d in FACES for corner in (a, b, c, a, c, d)])


class Blockout:
    def __init__(self):
        self.data = b""
        self.tree = {"asset": {"version": "2.0"}, "nodes": [], "meshes": [], "accessors": [], "bufferViews": [],
                     "materials": [{"name": "Steel"}, {"name": "Glass"}]}

    def accessor(self, values, kind, dtype="<f4"):
        values = np.asarray(values, dtype)
        self.tree["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes})
        self.data += values.tobytes()
        self.tree["accessors"].append({"bufferView": len(self.tree["bufferViews"]) - 1, "type": kind,
                                       "count": len(values), "componentType": 5126 if dtype == "<f4" else 5123})
        return len(self.tree["accessors"]) - 1

    def node(self, name, parent=None, **members):
        self.tree["nodes"].append({"name": name, **members})
        if parent is not None:
            self.tree["nodes"][parent].setdefault("children", []).append(len(self.tree["nodes"]) - 1)
        return len(self.tree["nodes"]) - 1

    def mesh(self, name, points, parent=None, material=0, attributes=None, **members):
        part = {"attributes": {"POSITION": self.accessor(points, "VEC3"), **(attributes or {})}, "material": material,
                "indices": self.accessor(range(len(points)), "SCALAR", "<u2")}
        self.tree["meshes"].append({"primitives": [part]})
        return self.node(name, parent, mesh=len(self.tree["meshes"]) - 1, **members)

    def box(self, name, size=1, centre=0, **members):
        return self.mesh(name, CORNERS[TRIANGLES] * size + centre, **members)

    def take(self, name, *tracks):
        """Each track is a node, a path, and its values at 0 and 1 s."""
        times = self.accessor([0, 1], "SCALAR")
        self.tree.setdefault("animations", []).append({
            "name": name,
            "samplers": [{"input": times, "output": self.accessor(values, f"VEC{len(values[0])}")}
                         for _, _, values in tracks],
            "channels": [{"sampler": index, "target": {"node": node, "path": path}}
                         for index, (node, path, _) in enumerate(tracks)]})

    def gltf(self):
        uri = "data:;base64," + base64.b64encode(self.data).decode()
        children = {child for node in self.tree["nodes"] for child in node.get("children", [])}
        roots = [node for node in range(len(self.tree["nodes"])) if node not in children]
        return {**self.tree, "scenes": [{"nodes": roots}], "buffers": [{"byteLength": len(self.data), "uri": uri}]}


class BlockoutTest(ProgramTest):
    def glb(self, name):
        self.sinew("convert", name, "--fps", 30, "-o", "seen.glb")
        return Glb(self.folder / "seen.glb")

    def rigid_corners(self, seen, seconds=None, take=0, wanted=lambda name: not name.startswith("UCX_")):
        corners = []
        for node, matrix in zip(seen.nodes, seen.world(seconds, take)):
            parts = seen.tree["meshes"][node["mesh"]]["primitives"] if "mesh" in node and "skin" not in node else []
            for part in parts if wanted(node["name"]) else []:
                points = seen.values(part["attributes"]["POSITION"])[seen.values(part["indices"]).ravel()]
                corners.append(points @ matrix[:3, :3].T + matrix[:3, 3])
        return np.concatenate(corners)


def box_corners(size, centre, **transform):
    matrix = local_matrix(**transform)
    return (CORNERS * size + centre) @ matrix[:3, :3].T + matrix[:3, 3]
