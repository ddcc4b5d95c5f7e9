"""Options that turn one behaviour of a tool on or off, each held against the same call without it."""

import numpy as np
from cleanup_test import RUN, WALK, MotionTest
from takes_test import TakesCase


def degrees_apart(a, b):
    return np.degrees(np.arccos(np.clip((np.einsum("...ij,...ij", a, b) - 1) / 2, -1, 1)))


class TakeOptionsTest(TakesCase):
    def test_angle_tolerance(self):
        self.sinew("key", "set", "a.fbx", "--node", "Head", "--range", "0..", "--value", "rotate.y=2", "-o", "b.fbx")
        self.sinew("diff", "a.fbx", "b.fbx", "--check", "--angle-tolerance", 3)
        self.sinew("diff", "a.fbx", "b.fbx", "--check", "--angle-tolerance", 1, status=1)

    def test_name_by_file(self):
        self.sinew("takes", "b.fbx", "--rename", "b=Sprint", "-o", "b.fbx")
        for options, names in (([], ["a", "Sprint"]), (["--name-by-file"], ["a", "b"])):
            self.sinew("merge", "a.fbx", "b.fbx", *options, "-o", "out.fbx")
            self.assertEqual(self.takes("out.fbx", "name"), names)

    def test_keep_start(self):
        self.sinew("shift", "a.fbx", "--by", 7, "-o", "a.fbx")
        for options, first in (([], 0), (["--keep-start"], 7)):
            self.sinew("export", "a.fbx", *options, "-o", "out.fbx")
            self.assertEqual(self.takes("out.fbx", "start_frame"), [first])

    def keyed_head(self, *degrees):
        """Keys on the first and last frames alone."""
        self.sinew("key", "remove", "a.fbx", "--node", "Head", "--range", "0..", "-o", "a.fbx")
        for frame, value in zip((0, 20), degrees):
            self.sinew("key", "set", "a.fbx", "--node", "Head", "--at", frame, "--value", value, "-o", "a.fbx")

    def head_keys(self, path):
        listed = self.result("key", "list", path, "--node", "Head", "--channel", "rotate.y")
        return [key["value"] for key in listed["takes"][0]["curves"][0]["keys"]]

    def test_all_keys(self):
        self.keyed_head("rotate=0,0,0", "rotate=0,370,0")
        for options, last in (([], 370), (["--all-keys"], 10)):
            self.sinew("euler-filter", "a.fbx", *options, "-o", "out.fbx")
            self.assertEqual(self.head_keys("out.fbx"), [0, last])

    def test_only_keys(self):
        self.keyed_head("rotate=0,0,0", "rotate=40,30,20")
        for options, count in (([], 21), (["--keys-only"], 2)):
            self.sinew("rotation-order", "a.fbx", "--node", "Head", "--to", "xzy", *options, "-o", "out.fbx")
            self.assertEqual(len(self.head_keys("out.fbx")), count)

    def test_a_layer_above_another(self):
        self.sinew("layer", "add", "a.fbx", "--name", "Top", "-o", "a.fbx")
        self.sinew("layer", "add", "a.fbx", "--name", "Middle", "--above", "#0", "-o", "a.fbx")
        layers = self.result("layer", "list", "a.fbx")["takes"][0]["layers"]
        self.assertEqual([layer["name"] for layer in layers[1:]], ["Middle", "Top"])

    def test_max_flips(self):
        wrap = ["--node", "Head", "--range", "10..end", "--value", "rotate.y=360"]
        self.sinew("key", "set", "a.fbx", *wrap, "-o", "spin.fbx")
        self.sinew("quality", "spin.fbx", "--max-flips", 1)
        self.sinew("quality", "spin.fbx", "--max-flips", 0, status=1)

    def test_a_rigs_take_onto_a_scene(self):
        self.write("slide.rig", "control c\njoint Hips(parent: c)\ntake go(seconds: 1) { c.translate = (time, 0, 0) }")
        self.sinew("rig", "bake", "slide.rig", "--take", "go", "--onto", "a.fbx", "-o", "out.fbx")
        self.assertEqual(self.takes("out.fbx", "name"), ["go"])
        self.assertEqual(self.hips("out.fbx", 0, 0.5), [0, 50])
        self.assertIn("Head", [node["name"] for node in self.result("info", "out.fbx")["nodes"]])


class MotionOptionsTest(MotionTest):
    def test_travel_only(self):
        turn = self.clip("mocap/turn.bvh")
        for options, turns in (([], False), (["--travel-only"], True)):
            still = self.clip("root-motion", "mocap/turn.bvh", "--mode", "remove", *options, "-o", "out.bvh")
            self.assertLess(np.ptp(still["hips"], axis=0).max(), 0.3)
            self.assertEqual(degrees_apart(still.turn("hips"), turn.turn("hips")).max() < 0.1, turns)

    def test_free_rotation(self):
        self.sinew("root-motion", RUN, "--mode", "remove", "-o", "run.bvh")
        for options, turns in (([], False), (["--free-rotation"], True)):
            pinned = self.clip("pin", "run.bvh", "--joint", "left_hand", "--range", "10..13", *options, "-o", "out.bvh")
            self.assertLess(np.ptp(pinned["left_hand"][10:14], axis=0).max(), 0.001)
            self.assertEqual(degrees_apart(*pinned.turn("left_hand")[[10, 13]]) > 1, turns)

    def test_keep_places(self):
        run = self.clip(RUN)
        for options, stays in (([], False), (["--keep-places"], True)):
            joined = self.clip("join", WALK, RUN, *options, "-o", "out.bvh")
            self.assertEqual(np.linalg.norm(joined["hips"][-1] - run["hips"][-1]) < 0.001, stays)

    def test_shortest_loop(self):
        usual = self.clip("loop", WALK, "--find-seam", "--longest", "1.5s", "-o", "out.bvh")
        long = self.clip("loop", WALK, "--find-seam", "--shortest", "1.5s", "-o", "out.bvh")
        self.assertLess(len(usual.world), 1.5 * usual.fps)
        self.assertGreater(len(long.world), 1.5 * usual.fps)

    def test_keep_drift(self):
        def climb(rows):
            rows[:, 1] += np.linspace(0, 2, len(rows))
            return rows

        slope = self.edit_rows(WALK, "slope.bvh", climb)
        for options, climbs in (([], False), (["--keep-drift"], True)):
            hips = self.clip("loop", slope, "--find-seam", *options, "-o", "out.bvh")["hips"]
            self.assertEqual(hips[-1, 1] - hips[0, 1] > 0.002, climbs)

    def test_max_seam(self):
        self.sinew("trim", WALK, "--range", "0..17", "-o", "open.bvh")
        self.sinew("loop", WALK, "--find-seam", "-o", "closed.bvh")
        self.sinew("quality", "closed.bvh", "--loop", "*", "--max-seam", 1)
        self.sinew("quality", "open.bvh", "--loop", "*", "--max-seam", 1, status=1)

    def test_the_map_of_the_input(self):
        self.write("map.json", {"head": "Nobody"})
        retarget = ["retarget", WALK, "--to", "mannequin.fbx", "-o", "out.fbx"]
        self.assert_refused([*retarget, "--from-map", "map.json"], 1, "map.json", "Nobody")
        combine = ["combine", WALK, RUN, "--to", "four_arms.glb", "-o", "out.glb"]
        self.assert_refused([*combine, "--with-map", "map.json"], 1, "map.json", "Nobody")
