"""`collision` on scenes: marks, bodies, hand-made shapes, skins and the overlay."""

import base64
import json
import struct
from itertools import product

from harness import ProgramTest

CUBE = list(product((-0.5, 0.5), repeat=3))
FACES = [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3]


def cube(name, **more):
    return {"name": name, "mesh": 0, **more}


def scene(*nodes, **more):
    """Mesh 0 is a cube of a metre. Mesh 1 is two of them, 3 m apart, each bound to a joint of its own."""
    one = [value for corner in FACES for value in CUBE[corner]]
    two = one + [value + 3 * (index % 3 == 0) for index, value in enumerate(one)]
    data = struct.pack("<216f288B288f", *two, *[0] * 144, *[1, 0, 0, 0] * 36, *[1, 0, 0, 0] * 72)
    accessors = [
        {"bufferView": 0, "byteOffset": offset, "componentType": component, "count": count, "type": kind}
        for offset, component, count, kind in [
            (0, 5126, 36, "VEC3"), (0, 5126, 72, "VEC3"), (864, 5121, 72, "VEC4"), (1152, 5126, 72, "VEC4")
        ]
    ]
    parts = [{"POSITION": 0}, {"POSITION": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}]
    return {
        "asset": {"version": "2.0"}, "nodes": nodes, "accessors": accessors, **more,
        "meshes": [{"primitives": [{"attributes": part}]} for part in parts],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
    }


class CollisionTest(ProgramTest):
    def collide(self, content, *flags):
        self.write("in.gltf", content)
        return self.result("collision", "in.gltf", "-o", "out.glb", *flags)

    def shapes(self, name="out.glb"):
        """Each shape's parent, kind and body, and its bounds in that parent."""
        data = self.read(name)
        gltf = json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])
        parents = {child: node.get("name") for node in gltf["nodes"] for child in node.get("children", [])}
        found, self.bounds = {}, {}
        for index, node in enumerate(gltf["nodes"]):
            if "collision_source" in node.get("extras", {}):
                self.assertNotIn(node["name"], found)
                found[node["name"]] = (parents[index], node["extras"]["collision"], node["extras"]["collision_body"])
                points = gltf["accessors"][gltf["meshes"][node["mesh"]]["primitives"][0]["attributes"]["POSITION"]]
                self.bounds[node["name"]] = [round(value, 3) for value in points["min"] + points["max"]]
        return found

    def test_a_stretched_and_mirrored_box_stays_one_box(self):
        result = self.collide(scene(cube("Crate", scale=[-2, 1, 3], rotation=[0, 0.6, 0, 0.8], translation=[9, 0, 0])))
        self.assertEqual((result["shapes"], result["error_cm"]), (1, 0))
        self.assertEqual(self.shapes(), {"UCX_Crate_00": ("Crate", "box", "Crate")})
        self.assertEqual(self.bounds["UCX_Crate_00"], [-0.5] * 3 + [0.5] * 3)

    def test_marks_are_inherited_and_a_body_finds_its_joint(self):
        result = self.collide(scene(
            {"name": "Seats", "children": [1, 2, 3], "extras": {"collision": "Sphere", "collision_body": "Bus"}},
            cube("A"), cube("B", extras={"collision": "mesh"}), cube("C", extras={"collision": "none"}),
            {"name": "Joint_Bus", "translation": [0, 2, 0]},
        ))
        self.assertEqual(
            self.shapes(), {"UCX_A_00": ("Joint_Bus", "sphere", "Bus"), "UCX_B_00": ("Joint_Bus", "mesh", "Bus")}
        )
        self.assertEqual(self.bounds["UCX_B_00"], [-0.5, -2.5, -0.5, 0.5, -1.5, 0.5])
        self.assertAlmostEqual(result["error_cm"], 100 * (3 ** 0.5 - 1) / 2, delta=1)

    def test_flags_are_stored_and_a_second_run_replaces_the_shapes(self):
        self.collide(scene(cube("A"), cube("B"), cube("B")), "--node", "A", "--shape", "capsule")
        self.assertEqual(self.shapes(), {"UCX_A_00": ("A", "capsule", "A")})
        for source, target in [("out.glb", "a.fbx"), ("a.fbx", "b.fbx"), ("a.fbx", "c.fbx"), ("b.fbx", "d.glb")]:
            self.sinew("collision", source, "-o", target)
        self.assertEqual(self.read("b.fbx"), self.read("c.fbx"))
        kinds = {name: shape[1] for name, shape in self.shapes("d.glb").items()}
        self.assertEqual(kinds, {"UCX_A_00": "capsule", "UCX_B_00": "box", "UCX_B_01": "box"})

    def test_hand_made_shapes_are_kept_and_measured(self):
        result = self.collide(scene(cube("Wall_2"), cube("UBX_Wall_2_01", scale=[1, 1.5, 1])))
        self.assertEqual(self.shapes(), {})
        (wall,) = result["meshes"]
        self.assertEqual((wall["body"], wall["shapes"], wall["hand_made"]), ("Wall_2", {"box": 1}, True))
        self.assertAlmostEqual(wall["error_cm"], 25, delta=0.6)

    def test_a_proxy_stands_in_for_its_parent(self):
        tree = scene(cube("Tree", children=[1]), cube("Trunk", scale=[0.2, 1, 0.2]))
        self.collide(tree, "--node", "Trunk", "--proxy")
        self.sinew("collision", "out.glb", "-o", "out.glb")
        self.assertEqual(self.shapes(), {"UCX_Trunk_00": ("Tree", "box", "Tree")})
        self.assertEqual(self.bounds["UCX_Trunk_00"], [-0.1, -0.5, -0.1, 0.1, 0.5, 0.1])

    def test_a_skin_gets_a_body_for_each_joint(self):
        nodes = {"name": "Skin", "mesh": 1, "skin": 0}, {"name": "Joint_L", "children": [2]}, {"name": "Joint_R"}
        self.collide(scene(*nodes, skins=[{"joints": [1, 2]}]))
        self.sinew("collision", "out.glb", "-o", "out.glb")
        wanted = {"UCX_Skin_00": ("Joint_L", "box", "L"), "UCX_Skin_01": ("Joint_R", "box", "R")}
        self.assertEqual(self.shapes(), wanted)
        self.assertEqual(self.bounds["UCX_Skin_01"], [2.5, -0.5, -0.5, 3.5, 0.5, 0.5])

    def test_the_limbs_of_a_soft_skin_are_solids(self):
        nodes = {"name": "Skin", "mesh": 1, "skin": 0}, {"name": "L", "children": [2]}, {"name": "R"}
        content = scene(*nodes, skins=[{"joints": [1, 2]}])
        head, encoded = content["buffers"][0]["uri"].split(",")
        data = bytearray(base64.b64decode(encoded))
        for softness, count in [(0, 2), (0.25, 1)]:
            for corner in range(36):  # L keeps two faces that meet in an edge, and R takes the other four
                is_kept = corner // 6 in (0, 2)
                struct.pack_into("<2B", data, 864 + 4 * corner, not is_kept, is_kept)
                struct.pack_into("<2f", data, 1152 + 16 * corner, 1 - softness, softness)
            content["buffers"][0]["uri"] = f"{head},{base64.b64encode(data).decode()}"
            own = self.collide(content, "--error", 45)["meshes"][0]  # one hull is 50 cm off, or 42 once closed
            self.assertEqual((own["body"], sum(own["shapes"].values())), ("L", count))

    def test_a_limit_wins_over_the_error_and_says_so(self):
        self.write("in.gltf", scene({"name": "Pair", "mesh": 1}))
        done = self.sinew("collision", "in.gltf", "-o", "out.glb", "--max-shapes", 1, "--json")
        self.assertIn("--max-shapes", done.stderr)
        self.assertAlmostEqual(json.loads(done.stdout)["error_cm"], 100, delta=2.1)
        self.assertEqual(len(self.shapes()), 1)

    def test_bad_input_is_refused(self):
        for node, words in [
            (cube("A", extras={"collision": "sphear"}), ['"A"', 'did you mean "sphere"']),
            (cube("A", extras={"collision_error": -1}), ["collision_error", "centimetres"]),
            (cube("A", translation=[1e9, 0, 0]), ["km from the origin"]),
            ({"name": "A"}, ["no mesh"]),
        ]:
            self.write("in.gltf", scene(node))
            self.assert_refused(["collision", "in.gltf", "-o", "out.glb"], 1, "in.gltf", *words)
        self.assert_refused(["collision", "in.gltf", "-o", "out.glb", "--max-points", 3], 2, "--max-points")

    def picture(self, nodes, *flags):
        self.write("in.gltf", scene(*nodes))
        self.sinew("preview", "in.gltf", "--height", 120, "-o", "out.png", *flags)
        return self.read("out.png")

    def test_shapes_are_drawn_only_when_asked_for(self):
        shape, proxy = cube("USP_A", scale=[2, 2, 2]), cube("P", scale=[3, 1, 1], extras={"collision_proxy": True})
        plain = self.picture([cube("A")])
        self.assertEqual(self.picture([cube("A"), shape, proxy]), plain)
        self.assertNotEqual(self.picture([cube("A"), shape], "--collision"), plain)
        self.assertNotEqual(self.picture([shape], "--collision"), self.picture([shape]))
