"""Pose instances, as other programs read them."""

import numpy as np
from harness import BUILD, ProgramTest
from outside import Glb, farthest_from, read_with_sdk, validator_errors


def poses_in(glb):
    """Each one's points in the world, and its material."""
    found = {}
    for node, matrix in zip(glb.nodes, glb.world()):
        if node["name"].startswith("Pose_"):
            [part] = glb.tree["meshes"][node["mesh"]]["primitives"]
            points = glb.values(part["attributes"]["POSITION"]) @ matrix[:3, :3].T + matrix[:3, 3]
            found[node["name"]] = points, glb.tree["materials"][part["material"]]
    return found


class FreezeTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", ".", 31)
        for form in ("fbx", "glb"):
            self.sinew("retarget", "mocap/run.bvh", "--to", f"mannequin.{form}", "-o", f"run.{form}")

    def frozen(self, source, *options, output="out.glb"):
        self.sinew("freeze", source, *options, "-o", output)
        return poses_in((read_with_sdk if output.endswith("fbx") else Glb)(self.folder / output))

    def test_a_pose_is_the_skin_at_its_frame_in_both_formats(self):
        run = Glb(self.folder / "run.glb")
        for form in ("glb", "fbx"):
            options = ["--at", "6, 0.5s", "--at", "end", "--color", "#ff0000", "--color", "Blue", "--opacity", 0.25]
            poses = self.frozen(f"run.{form}", *options, output=f"out.{form}")
            self.assertEqual(sorted(poses), ["Pose_15", "Pose_30", "Pose_6"])
            self.assertLess(farthest_from(poses["Pose_15"][0], run.skin_corners(0.5)), 2e-4)
            for name in ("Pose_6", "Pose_30"):
                color = poses[name][1]["pbrMetallicRoughness"]["baseColorFactor"]
                np.testing.assert_allclose(color, [1, 0, 0, 0.25], atol=1e-6)
        self.assertEqual(poses_in(Glb(self.folder / "out.glb"))["Pose_6"][1]["alphaMode"], "BLEND")
        self.assertEqual(validator_errors(self.folder / "out.glb"), [])
        np.testing.assert_array_equal(Glb(self.folder / "out.glb").skin_corners(0.3), run.skin_corners(0.3))

    def test_poses_add_up_are_not_frozen_again_and_can_be_cleared(self):
        first = self.frozen("run.glb", "--every", 10, "--range", "5..25", output="first.glb")
        self.assertEqual(list(first), ["Pose_5", "Pose_15", "Pose_25"])
        self.sinew("convert", "first.glb", "-o", "first.fbx")
        more = self.frozen("first.fbx", "--at", 5)
        self.assertLess(farthest_from(more["Pose_5_2"][0], first["Pose_5"][0]), 2e-4)
        self.assertEqual(len({str(material["pbrMetallicRoughness"]) for _, material in more.values()}), 4)
        self.assertEqual(list(self.frozen("first.fbx", "--clear", "--at", 7, output="out.fbx")), ["Pose_7"])
        found, wanted = (self.result("characterize", name) for name in ("out.fbx", "run.fbx"))
        self.assertAlmostEqual(found.pop("leg_length"), wanted.pop("leg_length"), 6)
        self.assertEqual(found, wanted)

    def test_a_bare_skeleton_gives_its_bones(self):
        [(points, _)] = self.frozen("mocap/run.bvh", "--at", 9).values()
        joints = Glb(self.folder / "out.glb").positions(0.3)
        for name in ("Hips", "Head", "LeftFoot", "RightHandIndex3"):
            self.assertLess(np.linalg.norm(points - joints[name], axis=1).min(), 1e-5)
        [(arm, _)] = self.frozen("mocap/run.bvh", "--at", 9, "--under", "LeftArm").values()
        self.assertLess(np.linalg.norm(arm - joints["LeftArm"], axis=1).max(), 0.8)

    def test_refuses_wrong_calls(self):
        freeze = ["freeze", "run.fbx", "-o", "out.fbx"]
        self.assert_refused(freeze, 2, "--at")
        self.assert_refused([*freeze, "--at", "soon"], 2, "soon")
        self.assert_refused([*freeze, "--at", 31], 1, "31", "30")
        self.assert_refused([*freeze, "--every", 0], 2, "no interval")
        self.assert_refused([*freeze, "--every", 0.001], 2, "1000 poses")
        self.assert_refused([*freeze, "--at", 1, "--color", "red", "--color", "#12"], 2, "#12", "green")
        self.assert_refused([*freeze, "--at", 1, "--under", "nobody"], 1, "nobody")
        self.assert_refused(["freeze", "mannequin.fbx", "--at", 0, "-o", "out.fbx"], 1, "no animation")
