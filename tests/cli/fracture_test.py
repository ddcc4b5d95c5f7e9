import base64
import json
from collections import Counter
from itertools import product

import numpy as np
from harness import ProgramTest
from outside import Glb, local_matrix, validator_errors


def box(low=(0, 0, 0), size=(1, 1, 1)):
    triangles = []
    for axis, side in product(range(3), (0, 1)):
        n, u, v = np.roll(np.eye(3), -axis, axis=0)
        a, b, c, d = [n * side + corner for corner in (0, u, u + v, v)][::2 * side - 1]
        triangles += [[a, b, c], [a, c, d]]
    return np.array(triangles) * size + low


def face_normals(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def painted(points):
    """Attributes that are linear in the place, so that any cut must leave them so."""
    return {"TEXCOORD_0": points @ [[0.2, 0.1], [0.3, 0], [0, 0.4]], "COLOR_0": points * [0.3, 0.2, 0.1]}


def model(meshes, paint=False, **node_fields):
    tree = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": list(range(len(meshes)))}],
            "materials": [{"name": "Brick"}], "nodes": [], "meshes": [], "accessors": [], "bufferViews": []}
    data = b""
    for name, triangles in meshes.items():
        points, normals = triangles.reshape(-1, 3), face_normals(triangles).repeat(3, axis=0)
        arrays = {"POSITION": points}
        if paint:
            arrays |= painted(points) | {"NORMAL": normals / np.linalg.norm(normals, axis=1, keepdims=True)}
        attributes = {}
        for key, values in arrays.items():
            values, attributes[key] = values.astype("<f4"), len(tree["accessors"])
            tree["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
            tree["accessors"].append({"bufferView": attributes[key], "componentType": 5126, "count": len(values),
                                      "type": f"VEC{values.shape[1]}", "min": values.min(axis=0).tolist(),
                                      "max": values.max(axis=0).tolist()})
            data += values.tobytes()
        tree["nodes"].append({"name": name, "mesh": len(tree["meshes"]), **node_fields})
        tree["meshes"].append({"primitives": [{"attributes": attributes, "material": 0}]})
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return tree | {"buffers": [{"byteLength": len(data), "uri": uri}]}


def parts_of(glb, node):
    """Each material's name, with its attributes for each corner."""
    for part in glb.tree["meshes"][node["mesh"]]["primitives"]:
        corners = glb.values(part["indices"]).ravel() if "indices" in part else slice(None)
        name = glb.tree["materials"][part["material"]]["name"] if "material" in part else None
        yield name, {key: glb.values(index)[corners].astype(float) for key, index in part["attributes"].items()}


class FractureTest(ProgramTest):
    def pieces(self, name="out.glb"):
        """Each mesh node's volume and place in the world, after checking that it is closed about its own origin."""
        glb, found = Glb(self.folder / name), {}
        for node, world in zip(glb.nodes, glb.world()):
            if "mesh" not in node or "_" not in node["name"]:
                continue
            triangles = np.concatenate([part["POSITION"] for _, part in parts_of(glb, node)]).reshape(-1, 3, 3)
            edges = Counter((t[k].tobytes(), t[k - 1].tobytes()) for t in triangles + 0.0 for k in range(3))
            self.assertTrue(all(edges[b, a] == count for (a, b), count in edges.items()), node["name"])
            volumes = np.linalg.det(triangles) / 6
            self.assertGreater(volumes.sum(), 0)
            centre = volumes @ triangles.sum(axis=1) / 4 / volumes.sum()
            np.testing.assert_allclose(centre, 0, atol=1e-3 * np.abs(triangles).max())
            found[node["name"]] = (volumes.sum() * abs(np.linalg.det(world)), world[:3, 3])
        return found

    def broken(self, tree, *options):
        self.write("in.gltf", tree)
        self.sinew("fracture", "in.gltf", *options, "-o", "out.glb")
        return self.pieces()

    def assert_volume(self, pieces, volume):
        self.assertAlmostEqual(sum(own for own, _ in pieces.values()) / volume, 1, places=4)

    def test_the_look_is_kept_under_a_turned_and_mirrored_node(self):
        fields = {"translation": [3000, 2, 1], "rotation": [0.6, 0, 0, 0.8], "scale": [-2, 1, 0.5]}
        pieces = self.broken(model({"Wall": box(size=(3, 2, 1))}, paint=True, **fields), "--pieces", 12, "--uv-size", 2)
        self.assertEqual(list(pieces), [f"Wall_{n:03}" for n in range(1, 13)])
        self.assert_volume(pieces, 6)
        self.assertEqual(validator_errors(self.folder / "out.glb"), [])
        glb = Glb(self.folder / "out.glb")
        self.assertEqual((len(glb.nodes[0]["children"]), "mesh" in glb.nodes[0]), (12, False))
        outer_area = 0
        for node in glb.nodes[1:]:
            for material, part in parts_of(glb, node):
                points = part["POSITION"] + node["translation"]
                normals = face_normals(points.reshape(-1, 3, 3))
                areas = np.linalg.norm(normals, axis=1, keepdims=True)
                np.testing.assert_allclose(part["NORMAL"][::3] * areas, normals, atol=1e-5)
                if material == "Brick":
                    outer_area += areas.sum() / 2
                    for key, values in painted(points).items():
                        np.testing.assert_allclose(part[key][:, :values.shape[1]], values, atol=1e-5)
                    continue
                self.assertEqual(material, "Inner")
                in_world = points @ local_matrix(**fields)[:3, :3].T
                lengths = [np.linalg.norm(at[::3] - at[1::3], axis=1) for at in (in_world, part["TEXCOORD_0"])]
                np.testing.assert_allclose(lengths[0], 2 * lengths[1], atol=1e-4)
        self.assertAlmostEqual(outer_area, 22, places=4)

    def test_the_seed_decides_the_bytes(self):
        self.write("in.gltf", model({"Wall": box()}))
        for options in ([], ["--noise", 0.05]):
            for name, seed in (("a", 1), ("b", 1), ("c", 2)):
                self.sinew("fracture", "in.gltf", *options, "--seed", seed, "-o", f"{name}.glb")
            self.assertEqual(self.read("a.glb"), self.read("b.glb"))
            self.assertNotEqual(self.read("a.glb"), self.read("c.glb"))
            self.assert_volume(self.pieces("c.glb"), 1)

    def test_chosen_meshes_share_the_pieces_by_volume(self):
        meshes = {"Big": box(size=(3, 1, 1)), "Bit": box((5, 0, 0)), "Road": box((0, -1, 0))[:2]}
        pieces = self.broken(model(meshes), "--node", "Bi*", "--pieces", 20)
        self.assertEqual(Counter(name[:3] for name in pieces), {"Big": 15, "Bit": 5})
        glb = Glb(self.folder / "out.glb")
        np.testing.assert_array_equal(next(parts_of(glb, glb.nodes[2]))[1]["POSITION"], meshes["Road"].reshape(-1, 3))

    def test_pieces_are_smaller_at_the_impact(self):
        for pattern in ("voronoi", "planes"):
            pieces = self.broken(model({"Wall": box(size=(10, 4, 0.3))}, translation=[50, 0, 0]), "--pieces", 60,
                                 "--pattern", pattern, "--impact", "52,2,0", "--impact-radius", 1)
            self.assert_volume(pieces, 12)
            near, far = ([own for own, at in pieces.values() if low < at[0] < low + 4] for low in (50, 56))
            self.assertLess(5 * np.median(near), np.median(far))

    def test_planes_are_metres_with_y_up_in_any_file(self):
        self.write("in.gltf", model({"Wall": box(size=(1, 4, 1))}, translation=[0, 1, 0]))
        self.sinew("convert", "in.gltf", "--units", 0.5, "--up", "z", "-o", "in.fbx")
        result = self.result("fracture", "in.fbx", "--plane", "0,0.125,0,0,1,0", "-o", "out.fbx")["meshes"][0]
        self.assertEqual(result["pieces"], 2)
        self.assertAlmostEqual(result["smallest"], 0.125)
        self.sinew("convert", "out.fbx", "-o", "out.glb")
        np.testing.assert_allclose(sorted(at[1] for _, at in self.pieces().values()), [0.0625, 0.3125], atol=1e-6)

    def test_points_far_from_the_origin(self):
        turned = np.concatenate([box(size=(4, 1, 2)), box((1, 1, 0), (1, 2, 2))]) @ local_matrix(
            rotation=(0.36, 0.48, 0, 0.8))[:3, :3]
        pieces = self.broken(model({"Wall": turned + 3000}), "--pieces", 30)
        self.assertAlmostEqual(sum(own for own, _ in pieces.values()), 12, delta=0.01)

    def test_exploding_moves_pieces_from_the_middle(self):
        pieces = self.broken(model({"Wall": box(size=(4, 1, 1))}), "--plane", "2,0,0,1,0,0", "--explode", 0.5)
        np.testing.assert_allclose([at for _, at in pieces.values()], [[0.5, 0.5, 0.5], [3.5, 0.5, 0.5]])

    def test_crumbs_can_be_left_out(self):
        self.assert_volume(self.broken(model({"Wall": box()}), "--plane", "0.01,0,0,1,0,0", "--min-volume", 11), 0.99)

    def test_level_art_is_refused_or_mended(self):
        flipped = box()
        flipped[3] = flipped[3, ::-1].copy()
        cases = [
            (box()[:2], ["4 open edges", "(0, 0, 0) to (0, 0, 1)"], ["--thickness", 0.1], 0.1),
            (box()[2:], ["4 open edges", "(0, 0, 1) to (0, 0, 0)"], ["--repair"], 1),
            (box()[2:], ["open edges"], ["--repair", "--thickness", 0.1], 1),
            (box()[2:], ["open edges"], ["--thickness", 0.1], 1 - 0.9 * 0.8 * 0.8),
            (flipped, ["open edges"], ["--repair"], 1),
            (box()[:, ::-1], ["inside out at ("], ["--repair"], 1),
            (np.concatenate([box(), box((0.5, 0.5, 0.5))]), ["overlaps itself at ("], ["--repair"], 2 - 0.125),
            (np.concatenate([box()[:2], box()[:2, ::-1]]), ["paper-thin at (0, "], ["--thickness", 0.1], 0.1),
        ]
        for triangles, words, options, volume in cases:
            with self.subTest(words=words, options=options):
                self.write("in.gltf", model({"Wall": triangles}))
                self.assert_refused(["fracture", "in.gltf", "-o", "out.glb"], 1, "in.gltf", '"Wall"', *words)
                self.assert_volume(self.broken(model({"Wall": triangles}), *options), volume)
        self.write("in.gltf", model({"Wall": box()[:2]}))
        self.assert_refused(["fracture", "in.gltf", "--repair", "-o", "out.glb"], 1, "--thickness")

    def test_a_round_pillar_is_united_with_its_floor(self):
        angles = np.arange(201) % 200 * np.pi / 100
        ring, up = np.stack([np.sin(angles), 0 * angles, np.cos(angles)], axis=1), [0, 2, 0]
        a, b = ring[:-1], ring[1:]
        tube = np.concatenate([np.stack([a, b, b + up], axis=1), np.stack([a, b + up, a + up], axis=1)])
        pieces = self.broken(model({"Hall": np.concatenate([tube, box((-2, -1, -3), (9, 2, 5))])}), "--repair")
        self.assert_volume(pieces, 90 + 100 * np.sin(np.pi / 100))

    def test_a_skinned_mesh_is_taken_as_bound_and_loses_its_morphs(self):
        tree = model({"Wall": box()}, skin=0)
        arrays = [("VEC4", 5121, np.zeros((36, 4), "u1")), ("VEC4", 5126, np.float32([[1, 0, 0, 0]] * 36)),
                  ("SCALAR", 5126, np.float32([0, 1]))]
        for kind, component, values in arrays:
            index, uri = len(tree["buffers"]), base64.b64encode(values.tobytes()).decode()
            tree["buffers"].append({"byteLength": values.nbytes, "uri": "data:application/octet-stream;base64," + uri})
            tree["bufferViews"].append({"buffer": index, "byteLength": values.nbytes})
            tree["accessors"].append({"bufferView": index, "componentType": component, "count": len(values),
                                      "type": kind})
        tree["accessors"][3] |= {"min": [0], "max": [1]}
        tree["meshes"][0]["primitives"][0]["attributes"] |= {"JOINTS_0": 1, "WEIGHTS_0": 2}
        tree["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": 0}]
        tree["nodes"].append({"name": "Bone", "translation": [5, 0, 0], "scale": [2, 2, 2]})
        tree["scenes"][0]["nodes"].append(1)
        tree |= {"skins": [{"joints": [1]}], "animations": [{
            "samplers": [{"input": 3, "output": 3}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}]}
        self.write("in.gltf", tree)
        self.assertIn("no skin and no morphs", self.sinew("fracture", "in.gltf", "--pieces", 1, "-o", "out.glb").stderr)
        self.assertEqual(validator_errors(self.folder / "out.glb"), [])
        volume, place = self.pieces()["Wall_001"]
        np.testing.assert_allclose([volume, *place], [8, 6, 1, 1])

    def test_a_piece_can_be_broken_again(self):
        self.broken(model({"Wall": box()}), "--pieces", 3)
        self.sinew("fracture", "out.glb", "--node", "Wall_002", "--pieces", 4, "-o", "again.glb")
        pieces = self.pieces("again.glb")
        self.assertIn("Wall_002_004", pieces)
        self.assert_volume(pieces, 1)
        self.assertEqual(json.dumps(Glb(self.folder / "again.glb").tree["materials"]).count("Inner"), 1)

    def test_wrong_calls(self):
        self.write("in.gltf", model({"Wall": box(size=(100, 1, 1))}))
        self.write("flat.gltf", model({"Wall": box()}, scale=[1, 0, 1]))
        for options, status, word in [
            (["--plane", "0,1,0"], 2, "--plane"),
            (["--plane", "0,1,0,0,0,0"], 2, "normal"),
            (["--impact", "1,2"], 2, "--impact"),
            (["--impact-radius", 1], 2, "needs --impact"),
            (["--noise", 0.1, "--pattern", "voronoi"], 2, "flat sides"),
            (["--noise", 0.1, "--noise-size", 0.1], 2, "twice"),
            (["--pieces", 10001], 2, "10000"),
            (["--noise", 0.001], 1, "--noise-size"),
            (["--min-volume", 1e6], 1, "no piece"),
            (["--node", "Well"], 1, "Wall"),
        ]:
            self.assert_refused(["fracture", "in.gltf", *options, "-o", "out.glb"], status, word)
        self.assert_refused(["fracture", "flat.gltf", "-o", "out.glb"], 1, "scaled to nothing")
