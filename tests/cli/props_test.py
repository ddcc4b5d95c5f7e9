"""The stock props on a character, from file to file: wind, its layers and its library, and a user's mesh."""

import numpy as np
from harness import BUILD, ProgramTest
from outside import Glb, read_with_sdk, validator_errors

FRAMES = 31
TIMES = "--times=0,0.3,0.5,1"
THROUGH_A_FILE = 0.05  # centimetres
WINDS = {
    "parachute": ["lines_fore=0.1", "lines_side=0.05", "canopy_fore=0.1", "canopy_side=0.1"],
    "wingsuit": ["wind=0.04", "wind_angle=30", "noise=0.03"],
    "grapple": ["wave=0.2"],
}


class PropsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", ".", FRAMES)
        self.sinew("retarget", "mocap/walk.bvh", "--to", "mannequin.fbx", "-o", "walk.fbx")

    def blow(self, prop, source, output, *more):
        values = [f"--value={value}" for value in (*WINDS[prop], *more)]
        frames = f"0..{FRAMES - 1}"
        self.sinew("key", "set", source, "--node", f"{prop}:root", *values, "--range", frames, "-o", output)

    def make_windy(self, prop):
        self.sinew("rig", "attach", "walk.fbx", "--prop", prop, "-o", "calm.fbx")
        self.blow(prop, "calm.fbx", "live.fbx")

    def joints(self, path, prop):
        """The matrices of the prop's joints, as the game gets them."""
        self.sinew("rig", "export", path, "--prop", prop, "-o", "game.fbx")
        is_joint = [node["kind"] == "joint" for node in self.result("info", "game.fbx")["nodes"]]
        samples = self.result("sample", "game.fbx", "--take-index", 0, TIMES)["samples"]
        return np.array([sample["world"] for sample in samples])[:, is_joint].reshape(len(samples), -1, 3, 4)

    def assert_same(self, got, want):
        np.testing.assert_allclose(got[..., 3], want[..., 3], atol=THROUGH_A_FILE)
        np.testing.assert_allclose(got[..., :3], want[..., :3], atol=0.002)

    def test_baked_wind_is_the_live_wind_and_muting_it_calms(self):
        for prop in WINDS:
            with self.subTest(prop=prop):
                self.make_windy(prop)
                self.sinew("rig", "bake-wind", "live.fbx", "-o", "baked.fbx")
                self.sinew("layer", "mute", "baked.fbx", "--layer", "Wind", "-o", "muted.fbx")
                calm, live, baked, muted = (self.joints(f"{n}.fbx", prop) for n in ("calm", "live", "baked", "muted"))
                self.assertGreater(np.abs(live - calm)[..., 3].max(), 3)
                self.assert_same(baked, live)
                self.assert_same(muted, calm)

    def test_winds_stack_and_a_weight_scales_one(self):
        self.make_windy("grapple")
        self.sinew("rig", "bake-wind", "live.fbx", "-o", "once.fbx")
        self.sinew("layer", "weight", "once.fbx", "--layer", "Wind", "--weight", 0.5, "-o", "half.fbx")
        self.blow("grapple", "once.fbx", "again.fbx", "wave_frequency=1")
        self.sinew("rig", "bake-wind", "again.fbx", "-o", "twice.fbx")
        self.assertIn("Wind 2", self.sinew("layer", "list", "twice.fbx").stdout)
        calm, once, half, again, twice = (
            self.joints(f"{name}.fbx", "grapple") for name in ("calm", "once", "half", "again", "twice")
        )
        np.testing.assert_allclose(half[..., 3], (calm + once)[..., 3] / 2, atol=THROUGH_A_FILE)
        self.assertGreater(np.abs(again - once)[..., 3].max(), 3)
        self.assert_same(twice, again)

    def test_wind_settings_go_through_the_pose_library(self):
        self.make_windy("wingsuit")
        self.sinew("pose", "save", "live.fbx", "--group", "wind", "-o", "poses/gale.json")
        self.sinew("pose", "apply", "calm.fbx", "--pose", "poses/gale", "-o", "applied.fbx")
        self.assert_same(self.joints("applied.fbx", "wingsuit"), self.joints("live.fbx", "wingsuit"))

    def test_looping_wind_ends_as_it_starts(self):
        self.sinew("rig", "attach", "walk.fbx", "--prop", "parachute", "-o", "calm.fbx")
        seams = []
        for loop in ("off", "on"):
            self.blow("parachute", "calm.fbx", "live.fbx", "canopy_fore_frequency=2.3", f"wind_loop={loop}")
            self.sinew("rig", "bake-wind", "live.fbx", "-o", "baked.fbx")
            wind = np.linalg.inv(self.square(self.joints("calm.fbx", "parachute")))
            wind = wind @ self.square(self.joints("baked.fbx", "parachute"))
            seams.append(np.abs(wind[0] - wind[-1])[:, :3, 3].max())
        self.assertGreater(seams[0], 3)
        self.assertLess(seams[1], 0.3)

    @staticmethod
    def square(matrices):
        return np.concatenate([matrices, np.broadcast_to([0, 0, 0, 1], (*matrices.shape[:2], 1, 4))], axis=2)

    def test_the_character_and_the_prop_leave_apart(self):
        self.make_windy("wingsuit")
        self.sinew("rig", "export", "live.fbx", "-o", "hero.fbx")
        self.sinew("rig", "export", "live.fbx", "--prop", "wingsuit", "-o", "suit.glb")
        seen = [read_with_sdk(self.folder / name) for name in ("hero.fbx", "walk.fbx")]
        names = [{node["name"] for node in file.nodes} for file in seen]
        self.assertEqual(*names)
        self.assertEqual(validator_errors(self.folder / "suit.glb"), [])
        suit = Glb(self.folder / "suit.glb")
        self.assertGreater(len(suit.tree["skins"][0]["joints"]), 24)
        self.assertFalse([node["name"] for node in suit.nodes if node["name"] in names[0]])

    def test_a_user_s_mesh_follows_the_joint_under_it(self):
        corners = "".join(f"v {0.72 + x} {1.49 + y} 0\n" for x in (0, 2, 4) for y in (-0.01, 0.01))
        self.write("rope.obj", corners + "f 1 3 4 2\nf 3 5 6 4\n")
        self.sinew("convert", "rope.obj", "--units", 1, "-o", "rope.glb")
        take = ("--take", "range-of-motion")
        self.sinew("rig", "bake", "grapple", "--mesh", "rope.glb", "--param=joints=5", *take, "-o", "out.glb")
        self.assertEqual(validator_errors(self.folder / "out.glb"), [])
        out = Glb(self.folder / "out.glb")
        for seconds in (2.7, 4, 13):
            joints, points = out.positions(seconds), out.skin_corners(seconds)
            self.assertEqual(len(np.unique(np.round(points, 5), axis=0)), 6)
            for joint in ("wire_0", "wire_2", "wire_4"):
                self.assertLess(np.linalg.norm(points - joints[joint], axis=1).min(), 0.02)
