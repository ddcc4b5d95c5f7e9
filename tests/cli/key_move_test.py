"""What the gizmos and the channel box rest on: `key move` and `key show`."""

import numpy as np
from animating_test import RIG, AnimatingCase


def matrix_of(turn):
    """Rodrigues' formula, for an axis whose length is the angle in degrees."""
    angle = np.radians(np.linalg.norm(turn))
    cross = np.cross(np.eye(3), turn / np.linalg.norm(turn))
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def listed(numbers):
    return ",".join(map(str, numbers))


class KeyMoveTest(AnimatingCase):
    def rigged(self):
        self.write("bird.rig", RIG)
        self.sinew("rig", "bake", "bird.rig", "--take", "idle", "--keep-controls", "--to-units", 0.01, "-o", "b.fbx")
        self.edit("key set", "b.fbx", "--node", "base", "--at", 0, "--value", "rotate=20,50,-70", "--value", "scale=2")

    def test_a_node_goes_where_the_world_says_whatever_its_parent_and_layer(self):
        self.rigged()
        self.stack("a.fbx")
        random = np.random.default_rng(5)
        for path, node, seen, layer in (("a.fbx", "Head", "Head", "Spin"), ("b.fbx", "wing_l", "tip_l", "#0")):
            for when, frames in ((["--at", 7], [7]), (["--range", "9..12"], [9, 10, 11, 12])):
                by, turn = random.uniform(-1, 1, 3), random.uniform(-90, 90, 3)
                want = self.worlds(path)[seen]
                want[frames, :, :3] = matrix_of(turn) @ want[frames, :, :3]
                want[frames, :, 3] += by
                self.edit("key move", path, "--node", node, "--layer", layer, *when,
                          f"--by={listed(by)}", f"--turn={listed(turn)}")
                checked = frames if "--at" in when else list(range(21))
                np.testing.assert_allclose(self.worlds(path)[seen][checked], want[checked], atol=1e-5)

    def test_up_is_up_in_a_file_with_other_axes(self):
        self.sinew("convert", "a.fbx", "--to-up", "z", "-o", "z.fbx")
        before = self.worlds("z.fbx", [3])["Head"][0, :, 3]
        self.edit("key move", "z.fbx", "--node", "Head", "--at", 3, "--by", "0,0.25,0")
        np.testing.assert_allclose(self.worlds("z.fbx", [3])["Head"][0, :, 3] - before, [0, 0, 0.25], atol=1e-6)

    def test_a_child_only_rides_along_and_locks_hold(self):
        self.rigged()
        before = self.worlds("b.fbx", [5])["tip_l"][0, :, 3]
        self.edit("key move", "b.fbx", "--node", "@controls", "--at", 5, "--by", "1,0,0")
        np.testing.assert_allclose(self.worlds("b.fbx", [5])["tip_l"][0, :, 3] - before, [1, 0, 0], atol=1e-6)
        self.edit("key move", "b.fbx", "--node", "@controls", "--at", 0, "--scale", "1,1.5,1")
        self.assertEqual(self.keys("b.fbx", "base", "scale.y"), [(0, 3)])
        refusals = ((["--scale", "2,2,2"], 1, "scale"), (["--by", "1,2"], 2, "three"), ([], 2, "--by"))
        for arguments, status, word in refusals:
            self.assert_refused(["key", "move", "b.fbx", "--node", "wing_l", "--at", 0, *arguments, "-o", "c.fbx"],
                                status, word)

    def test_show_gives_values_with_all_layers_and_the_keys_of_one(self):
        self.rigged()
        self.edit("layer add", "b.fbx", "--name", "Gale")
        for frame, gust in ((10, 3), (20, 7)):
            self.edit("key set", "b.fbx", "--node", "base", "--layer", "Gale", "--at", frame,
                      "--value", f"gust={gust}")
        for frame, gust, keyed in ((15, 5, False), (20, 7, True)):
            [take] = self.result("key", "show", "b.fbx", "--node", "base", "--node", "tip_l", "--layer", "Gale",
                                 "--at", frame)["takes"]
            nodes = {node["name"]: node for node in take["nodes"]}
            channels = {channel["name"]: channel for channel in nodes["base"]["channels"]}
            self.assertEqual(take["key_frames"], [10, 20])
            self.assertEqual((nodes["base"]["order"], nodes["base"]["driven"], nodes["tip_l"]["driven"]),
                             ("zxy", False, True))
            np.testing.assert_allclose(channels["translate"]["value"], [0, 100 * frame / 30, 0], atol=1e-4)
            self.assertAlmostEqual(channels["gust"]["value"][0], gust)
            self.assertEqual((channels["gust"]["keyed"], channels["translate"]["animated"]), (keyed, False))
            self.assertEqual((channels["gust"]["attribute"]["most"], channels["sag"]["attribute"]["most"]), (10, None))
        self.assertRegex(self.sinew("key", "show", "b.fbx", "--node", "base").stdout, r"mode +calm")
