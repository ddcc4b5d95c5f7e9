"""Other programs see in our files what we put there. The SDK takes a broken file for an empty one, so all counts."""

import numpy as np
from harness import BUILD, ProgramTest
from outside import Glb, read_with_sdk, validator_errors

SECONDS = (0, 0.5, 1.4)


class OutsideReadersTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", self.folder)

    def retarget(self, character, name, *options):
        self.sinew("retarget", "mocap/run.bvh", "--to", character, "-o", name, *options)
        return self.folder / name

    def assert_same_joints(self, path, seen):
        info = self.result("info", path)
        ours = self.result("sample", path, "--take-index", 0, "--times=" + ",".join(map(str, SECONDS)))
        joints = {node["name"] for node in info["nodes"] if node["kind"] == "joint"}
        self.assertGreater(len(joints), 20)
        self.assertEqual(seen.key_count(), self.result("info", "mocap/run.bvh")["takes"][0]["end_frame"] + 1)
        for sample in ours["samples"]:
            theirs = seen.positions(sample["time"])
            for node, matrix in zip(ours["nodes"], sample["world"]):
                if node["name"] in joints:
                    position = np.array(matrix[3::4]) * info["metres_per_unit"]
                    np.testing.assert_allclose(theirs[node["name"]], position, atol=1e-4, err_msg=node["name"])

    def test_the_sdk_sees_the_joints_move_as_we_do(self):
        for character in ("mannequin.fbx", "mannequin.glb"):
            for options in ([], ["--encoding", "ascii"], ["--skeleton-only"]):
                with self.subTest(character=character, options=options):
                    path = self.retarget(character, "clip.fbx", *options)
                    seen = read_with_sdk(path)
                    self.assert_same_joints(path, seen)
                    self.assertEqual(len(seen.tree.get("skins", [])), 0 if "--skeleton-only" in options else 1)

    def test_the_sdk_sees_a_bvh_clip(self):
        self.sinew("convert", "mocap/run.bvh", "-o", "clip.fbx")
        self.assert_same_joints(self.folder / "clip.fbx", read_with_sdk(self.folder / "clip.fbx"))

    def test_the_skin_moves_alike_in_fbx_and_gltf(self):
        fbx = read_with_sdk(self.retarget("mannequin.glb", "clip.fbx"))
        glb = Glb(self.retarget("mannequin.fbx", "clip.glb"))
        for seconds in SECONDS:
            a, b = fbx.skin_corners(seconds), glb.skin_corners(seconds)
            self.assertEqual(a.shape, b.shape)
            np.testing.assert_allclose([a.min(axis=0), a.max(axis=0)], [b.min(axis=0), b.max(axis=0)], atol=1e-4)
            self.assertAlmostEqual(np.ptp(a[:, 1]), 1.7, delta=0.2)

    def test_our_gltf_is_valid_and_moves_as_we_say(self):
        for character in ("mannequin.fbx", "mannequin.glb"):
            for options in ([], ["--skeleton-only"]):
                with self.subTest(character=character, options=options):
                    path = self.retarget(character, "clip.glb", *options)
                    self.assertEqual(validator_errors(path), [])
                    self.assert_same_joints(path, Glb(path))
