"""What `sinew ui` gives the page to draw, against hand calculations, the file's own numbers and other commands."""

import base64
import json

import numpy as np

from harness import BUILD
from serving import ServerTest

PICTURE = b"\x89PNG\r\n\x1a\n and whatever follows"


def flag_gltf():
    """A textured triangle on one joint, which rises a metre in a second while a morph fades in; and a camera."""
    arrays = [
        ("VEC3", "f4", [[0, 0, 0], [1, 0, 0], [0, 1, 0]]),
        ("VEC2", "f4", [[0, 0], [1, 0], [0, 0.25]]),
        ("VEC4", "u2", [[0, 0, 0, 0]] * 3),
        ("VEC4", "f4", [[1, 0, 0, 0]] * 3),
        ("VEC3", "f4", [[0, 0, 0], [0, 0, 2], [0, 0, 0]]),
        ("SCALAR", "f4", [0, 1]),
        ("VEC3", "f4", [[0, 0, 0], [0, 1, 0]]),
    ]
    blobs = [np.array(values, kind).tobytes() for _, kind, values in arrays]
    attributes = {"POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}
    channels = [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]
    channels.append({"sampler": 1, "target": {"node": 0, "path": "weights"}})
    return {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(b), "uri": "data:;base64," + base64.b64encode(b).decode()} for b in blobs],
        "bufferViews": [{"buffer": i, "byteLength": len(blob)} for i, blob in enumerate(blobs)],
        "accessors": [
            {"bufferView": i, "type": shape, "componentType": 5126 if kind == "f4" else 5123, "count": len(values)}
            for i, (shape, kind, values) in enumerate(arrays)
        ],
        "images": [{"uri": "data:image/png;base64," + base64.b64encode(PICTURE).decode()}],
        "textures": [{"source": 0}],
        "materials": [{"name": "cloth", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "meshes": [{"primitives": [{"attributes": attributes, "material": 0, "targets": [{"POSITION": 4}]}]}],
        "skins": [{"joints": [1]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1, "aspectRatio": 1.5}}],
        "nodes": [{"name": "flag", "mesh": 0, "skin": 0}, {"name": "pole"}, {"name": "eye", "camera": 0}],
        "scenes": [{"nodes": [0, 1, 2]}],
        "animations": [{"channels": channels, "samplers": [{"input": 5, "output": 6}, {"input": 5, "output": 5}]}],
    }


class SceneTest(ServerTest):
    def load(self, state):
        self.state, self.scene = state, self.call("scene", state=state)
        self.names = [node["name"] for node in self.scene["nodes"]]

    def frame(self, number, take=0):
        floats = np.frombuffer(self.bytes_of("poses", state=self.state, take=take, first=number, count=1), "f4")
        self.assertEqual(len(floats), self.scene["frame_size"])
        return floats, floats[: 12 * len(self.names)].reshape(-1, 3, 4)

    def arrays(self, mesh):
        floats = np.frombuffer(self.bytes_of("mesh", state=self.state, node=mesh["node"]), "f4")
        widths = [3, 3, 2] + [4, 4] * bool(mesh["skin"]) + [3] * mesh["morphs"]
        *parts, indices = np.split(floats, np.cumsum(widths) * mesh["vertices"])
        self.assertEqual(len(indices), mesh["indices"])
        self.assertEqual(sum(group["count"] for group in mesh["groups"]), mesh["indices"])
        return [part.reshape(mesh["vertices"], -1) for part in parts], indices.view("u4")

    def drawn(self, mesh, number):
        """Each corner of each triangle, as the page works it out."""
        floats, world = self.frame(number)
        (points, _, _, joints, weights, *morphs), indices = self.arrays(mesh)
        points = points + sum(morph * floats[mesh["morph_offset"] + i] for i, morph in enumerate(morphs))
        binds = np.array([[*bind, 0, 0, 0, 1] for bind in mesh["skin"]["inverse_binds"]]).reshape(-1, 4, 4)
        matrices = np.einsum("vk,vkij->vij", weights, (world[mesh["skin"]["joints"]] @ binds)[joints.astype(int)])
        return (np.einsum("vij,vj->vi", matrices[:, :, :3], points) + matrices[:, :, 3])[indices]

    def test_poses_and_curves_of_a_slide(self):
        self.sinew("convert", "project/slide.bvh", "--units", 0.01, "--up", "y", "-o", "project/slide.glb")
        self.start()
        self.load(self.apply(self.open("slide.glb"), {"op": "shift", "to": 100})["state"])
        take = self.scene["takes"][0]
        self.assertEqual((self.scene["fps"], take["start"], take["end"]), (10, 100, 110))
        np.testing.assert_allclose(self.frame(110)[1][self.names.index("Head"), :, 3], [0, 0.5, 0], atol=1e-6)
        np.testing.assert_allclose(self.frame(0, take=-1)[1][self.names.index("Head"), :, 3], [0, 1, 0], atol=1e-6)
        curves = self.call("curves", state=self.state, take=0, node=self.names.index("Hips"))["curves"]
        curves = {curve["name"]: curve for curve in curves}
        np.testing.assert_allclose(curves["Rotate Z"]["values"], np.arange(11) * 9, atol=1e-4)
        np.testing.assert_allclose(curves["Translate X"]["values"], np.arange(11) / 10, atol=1e-6)
        self.assertEqual(curves["Rotate Z"]["keys"], list(range(100, 111)))

    def test_a_skin_a_morph_a_texture_and_a_lens(self):
        self.write("project/flag.gltf", flag_gltf())
        self.start()
        self.load(self.open("flag.gltf")["state"])
        [mesh], [camera] = self.scene["meshes"], self.scene["cameras"]
        half = self.scene["takes"][0]["end"] // 2
        share = half / self.scene["fps"]
        np.testing.assert_allclose(self.drawn(mesh, half), [[0, share, 0], [1, share, 2 * share], [0, 1 + share, 0]])
        self.assertGreater(share, 0)
        (_, normals, uvs, *_), indices = self.arrays(mesh)
        np.testing.assert_allclose(normals, [[0, 0, 1]] * 3)
        np.testing.assert_allclose(uvs[indices], [[0, 1], [1, 1], [0, 0.75]])
        texture = mesh["groups"][0]["material"]["texture"]
        self.assertEqual(self.bytes_of("texture", state=self.state, texture=texture), PICTURE)
        lens = self.frame(0)[0][camera["lens_offset"]]
        self.assertAlmostEqual(2 * np.arctan(camera["film_height"] / 2 / lens), 0.5, 5)

    def test_a_character_with_its_rig(self):
        self.run_program(BUILD / "make_sample_project", "project")
        self.write("project/sinew.json", {"rigs": {"game": {"hero": "mannequin.fbx"}}})
        self.sinew("rig", "build", "project/mannequin.fbx", "-o", "project/rigs/hero.rig")
        self.start()
        self.load(self.open("mannequin.fbx")["state"])
        keys = [mesh["key"] for mesh in self.scene["meshes"]]
        document = self.open("mocap/run.bvh")
        self.load(self.apply(document, {"op": "trim", "range": "0..4"}, {"op": "retarget", "to": "hero"})["state"])
        self.assertEqual([mesh["key"] for mesh in self.scene["meshes"]], keys)
        sides = {node["name"]: node["side"] for node in self.scene["nodes"] if node["kind"] == "joint"}
        self.assertEqual(list(sides.values()).count("left"), list(sides.values()).count("right"))
        self.assertIn("left", sides.values())
        joints = [i for i, node in enumerate(self.scene["nodes"]) if node["kind"] == "joint"]
        before = self.frame(2)[1][joints]
        body = np.concatenate([self.drawn(mesh, 2) for mesh in self.scene["meshes"]])
        nearest_joint = np.linalg.norm(body[::7, None] - before[None, :, :, 3], axis=2).min(axis=1)
        self.assertLess(nearest_joint.max(), 0.35)

        self.load(self.apply(document, {"op": "rig apply", "rig": "rigs/hero.rig"})["state"])
        label = self.scene["nodes"][self.scene["controls"][0]["node"]]["label"]
        self.load(self.apply(document, {"op": "key set", "node": label, "at": 2, "channel": "rotate"})["state"])
        floats, world = self.frame(2)
        np.testing.assert_allclose(world[joints], before, atol=1e-3)
        shown = {floats[12 * len(self.names) + control["node"]] for control in self.scene["controls"]}
        self.assertEqual(shown, {0, 1})
        self.assertTrue(all(len(control["lines"]) % 6 == 0 and control["lines"] for control in self.scene["controls"]))

        self.save(document, "rigged.glb")
        self.sinew("convert", "project/rigged.glb", "-o", "project/edited.gltf")
        edited = json.loads(self.read("project/edited.gltf"))
        moved = {self.names[joint] for joint in joints}
        take = edited["animations"][0]
        take["channels"] = [c for c in take["channels"] if edited["nodes"][c["target"]["node"]]["name"] not in moved]
        self.write("project/edited.gltf", edited)
        order = [self.names[joint] for joint in joints]
        document = self.open("edited.gltf")
        self.assertIn("without its rig", self.call("scene", state=document["state"])["notes"][0]["text"])
        self.call("close", document=document["id"])
        (self.project / "rigs/hero.rig").rename(self.project / "hero.rig")
        self.load(self.open("edited.gltf")["state"])
        from_controls = self.frame(2)[1][[self.names.index(name) for name in order]]
        np.testing.assert_allclose(from_controls[:, :, 3], before[:, :, 3], atol=1e-3)
