"""Deliveries that are unlike the sample: aimed cameras, parented weapons, nested namespaces, odd names."""

import numpy as np
from fbx_text import Modern, array, record
from harness import ProgramTest
from outside import Glb, farthest_from

LINEAR, FRAMES = 4, 4
WEDGE = np.array([0, 0, 0, 30, 0, 0, 0, 10, 0, 0, 0, 5])
Z_UP = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}
SCENE = "scene/scene_data/duel.json"


def vector(name, *values):
    return f'"Lcl {name}", "Lcl {name}", "", "A",{",".join(map(str, values))}'


class Shot(Modern):
    """One second at 30 fps, in centimetres, with a camera."""

    def __init__(self, **settings):
        super().__init__(7400, 1)
        self.settings, self.base, self.meshes = {"TimeMode": 6, **settings}, self.layer(), {}
        self.camera = self.model("camera", "Camera", [vector("Translation", 0, 0, 500)])
        self.link(self.add("NodeAttribute", "NodeAttribute::", "Camera"), self.camera)

    def move(self, node, part, axis, end):
        keys = [(0, 0, LINEAR, (0, 0, 0)), (1, end, LINEAR, (0, 0, 0))]
        self.animate(self.base, node, part, {axis: self.curve(keys)})
        return node

    def joint(self, name, parent=0):
        node = self.model(name, "LimbNode", [vector("Translation", 0, 40, 0)], parent)
        self.link(self.add("NodeAttribute", "NodeAttribute::", "LimbNode", [], record("TypeFlags", '"Skeleton"')), node)
        return node

    def arm(self, space, parent=0):
        return self.joint(f"{space}hand", self.move(self.joint(f"{space}arm", parent), "R", "Z", 90))

    def wedge(self, name, parent=0):
        faces = array("PolygonVertexIndex", [0, 2, -2, 0, 1, -4, 0, 3, -3, 1, 2, -4])
        node = self.model(name, "Mesh", [vector("Translation", 5, 0, 0)], parent)
        self.meshes[node] = self.add("Geometry", "Geometry::", "Mesh", [], array("Vertices", WEDGE), faces)
        self.link(self.meshes[node], node)
        return node

    def skin(self, node, joint):
        same = np.eye(4).ravel()
        stated = {"Indexes": range(4), "Weights": [1.0] * 4, "Transform": same, "TransformLink": same}
        cluster = self.add("Deformer", "SubDeformer::", "Cluster", [], *(array(*each) for each in stated.items()))
        self.link(cluster, self.link(self.add("Deformer", "Deformer::", "Skin"), self.meshes[node]))
        self.link(joint, cluster)

    def text(self):
        stated = (record("P", f'"{name}", "int", "", "",{value}') for name, value in self.settings.items())
        settings = record("GlobalSettings", "", record("Version", 1000), record("Properties70", "", *stated))
        return super().text() + settings


class DeliveriesTest(ProgramTest):
    def ingest(self, shots, *options):
        for name, shot in shots.items():
            self.write(f"duel/duel_{name}.fbx", shot.text())
        return self.result("cutscene", "ingest", "duel", *options, "-o", "scene")["shots"]

    def round_trip(self):
        self.sinew("cutscene", "stitch", SCENE, "-o", "seq.fbx")
        self.sinew("cutscene", "split", "seq.fbx", "-o", "parts")
        self.sinew("cutscene", "rebuild", "parts", "-o", "scene")

    def sample(self, path, first=0):
        """Each node's parent, and its world matrix on every tenth frame."""
        seen = self.result("sample", path, "--times=" + ",".join(repr((first + 10 * i) / 30) for i in range(FRAMES)))
        world = np.array([each["world"] for each in seen["samples"]]).reshape(FRAMES, -1, 3, 4)
        return {node["name"]: world[:, index] for index, node in enumerate(seen["nodes"])}

    def parents(self, path):
        nodes = self.result("sample", path, "--times=0")["nodes"]
        return {node["name"]: node["parent"] for node in nodes}

    def corners(self, path, name, frame):
        """In metres, as a glTF reader has them."""
        self.sinew("convert", path, "--fps", 30, "-o", "seen.glb")
        seen = Glb(self.folder / "seen.glb")
        world = seen.world(frame / 30)
        ((node, matrix),) = (pair for pair in zip(seen.nodes, world) if pair[0]["name"] == name)
        if "skin" in node:
            skin = seen.tree["skins"][node["skin"]]
            matrix = world[skin["joints"][0]] @ seen.values(skin["inverseBindMatrices"])[0].reshape(4, 4).T
        points = seen.values(seen.tree["meshes"][node["mesh"]]["primitives"][0]["attributes"]["POSITION"])
        return points @ matrix[:3, :3].T + matrix[:3, 3]

    def aimed(self):
        shot = Shot()
        shot.link(shot.move(shot.wedge("interest"), "T", "X", 600), shot.camera, "LookAtProperty")
        return shot

    def assert_aimed(self, camera):
        """An FBX camera looks along its own X."""
        sight = np.array([[200 * i, 0, -500] for i in range(FRAMES)])
        np.testing.assert_allclose(camera[:, :, 0], sight / np.linalg.norm(sight, axis=1)[:, None], atol=1e-5)
        np.testing.assert_allclose(camera[:, :, 1], [[0, 1, 0]] * FRAMES, atol=1e-5)

    def test_a_camera_follows_its_target_there_and_back(self):
        self.ingest({"10": self.aimed()})
        self.round_trip()
        self.assert_aimed(self.sample("seq.fbx", 101)["cam_10"])
        self.assert_aimed(self.sample("scene/shot_10.fbx")["camera"])
        self.assertNotIn(b"LookAtProperty", self.read("scene/shot_10.fbx"))

    def test_a_playblast_follows_the_target_too(self):
        self.ingest({"10": self.aimed()})
        self.sinew("cutscene", "stitch", SCENE, "--start", 0, "-o", "seq.fbx")
        self.write("unaimed.fbx", self.aimed().text().replace("LookAtProperty", "Other"))
        for video, name in ("0.mp4", "scene/shot_10.fbx"), ("1.mp4", "seq.fbx"), ("2.mp4", "unaimed.fbx"):
            self.sinew("playblast", name, "--range=30..30", "--width=64", "--no-burn-ins", "--png", "-o", video)
        aimed, baked, unaimed = (list(self.files(f"{index}_frames").values()) for index in range(3))
        self.assertEqual(aimed, baked)
        self.assertNotEqual(aimed, unaimed)

    def test_a_weapon_comes_back_in_its_hand_and_unturned_whatever_the_axes(self):
        shots = {"10": Shot(), "20": Shot(**Z_UP)}
        for shot in shots.values():
            shot.wedge("sword:blade", shot.arm("hero:"))
            shot.wedge("hero:body")
        shots["10"].wedge("hero:hat")
        self.ingest(shots)
        before = {path: (self.sample(path), self.parents(path)) for path in ("scene/shot_10.fbx", "scene/shot_20.fbx")}
        self.round_trip()
        for path, (poses, parents) in before.items():
            self.assertEqual(self.parents(path), parents)
            for node, matrices in self.sample(path).items():
                np.testing.assert_allclose(matrices, poses[node], atol=1e-3, err_msg=f"{node} in {path}")

    def test_a_costume_of_a_later_shot_fits_a_rig_with_other_scales(self):
        shots = {"10": Shot(), "20": Shot(**Z_UP, UnitScaleFactor=100)}
        for (name, shot), scale in zip(shots.items(), (100, 1)):
            hand = shot.arm("hero:", shot.model("hero:top", "Null", [vector("Scaling", scale, scale, scale)]))
            shot.wedge("hero:glove", hand)
            shot.wedge(f"hero:ring{name}", hand)
            shot.skin(shot.wedge(f"hero:coat{name}"), hand)
        self.ingest(shots)
        self.sinew("cutscene", "stitch", SCENE, "--start", 0, "-o", "seq.fbx")
        for name in ("hero:ring20", "hero:coat20"):
            apart = farthest_from(self.corners("seq.fbx", name, 46), self.corners("scene/shot_20.fbx", name, 15))
            self.assertLess(apart, 1e-3, name)

    def test_characters_in_one_outer_namespace_are_told_apart(self):
        both, alone, layered = Shot(), Shot(), Shot()
        both.arm("set:héros:"), both.arm("set:guard_rig:"), alone.arm("set:héros:")
        layered.joint("ogre:face:jaw", layered.arm("ogre:body:"))
        shots = {"10": both, "20": alone, "30": layered}
        self.assertEqual([each["roles"] for each in self.ingest(shots)], [["héros", "guard"], ["set"], ["ogre"]])
        named = self.ingest(shots, "--role", "set:héros=hero")
        self.assertEqual([each["roles"] for each in named], [["hero", "guard"], ["hero"], ["ogre"]])

    def test_files_are_found_in_any_letter_case(self):
        self.ingest({"10": self.aimed()})
        for name in ("shot_10.fbx", "scene_data/shot_10.json"):
            path = self.folder / "scene" / name
            path.rename(path.with_name(path.name.title()))
        names = sorted(self.files("scene"))
        self.assertEqual(self.result("cutscene", "check", SCENE), {"errors": [], "warnings": [], "shots": 1})
        self.round_trip()
        self.assertEqual(sorted(self.files("scene")), names)

    def test_an_editors_list_names_videos_and_repeats(self):
        self.ingest({"10": self.aimed()})
        self.write(
            "cut.edl",
            "001 AX V C 00:00:00:00 00:00:00:10 01:00:00:00 01:00:00:10\n* FROM CLIP NAME: shot_10.mp4\n"
            "002 10_2 V C 00:00:00:05 00:00:00:20 01:00:01:00 01:00:01:15\n* CAMERA: crane\n",
        )
        done = self.sinew("cutscene", "stitch", SCENE, "--cuts", "cut.edl", "-o", "seq.fbx")
        self.assertRegex(done.stdout, r"10 +101 to 110 +0 to 9 .*\n10_2 +111 to 125 +5 to 19")
        self.assertIn("the gap before shot 10_2 is closed", done.stderr)
        self.assertIn('own camera again, and not "crane"', done.stderr)
