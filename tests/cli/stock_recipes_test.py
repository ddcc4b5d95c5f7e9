"""Each stock recipe, against the single commands that it stands for or against what it promises."""

import json
import unittest

import numpy as np
from harness import BUILD, SANITIZED, ProgramTest, bvh


class StockTest(ProgramTest):
    def scenes(self, folder):
        return sorted(name for name in self.files(folder) if not name.endswith(".json"))

    def world(self, path, seconds=0.0):
        sampled = self.result("sample", path, "--take-index", 0, f"--times={seconds}")
        matrices = np.reshape(sampled["samples"][0]["world"], (-1, 3, 4))
        return {node["name"]: matrix for node, matrix in zip(sampled["nodes"], matrices)}


class ClipsTest(StockTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", ".", 40)
        rigs = {"game": {"hero": "mannequin.fbx"}}
        self.write("sinew.json", {"rigs": rigs, "engine": "unity", "naming": {"clip": "A_{stem}"}})

    def test_animation_export(self):
        self.sinew("trim", "mocap/walk.bvh", "--range", "30..end", "-o", "animations/hero/walk.fbx")
        self.sinew("batch", "animation-export", "--debug-copy", "--changelist", "Walks")
        out = "export/animations/hero/A_walk"
        self.assertEqual(sorted(self.files("export/animations")), ["hero/A_walk.debug.fbx", "hero/A_walk.fbx"])
        self.assertEqual(self.result("info", f"{out}.fbx")["metres_per_unit"], 1)
        self.assertTrue(self.read(f"{out}.debug.fbx").startswith(b"; FBX"))
        reset, debug = self.world(f"{out}.fbx"), self.world(f"{out}.debug.fbx")
        np.testing.assert_allclose([debug[name] for name in reset], list(reset.values()), atol=1e-5)
        self.assertLess(np.hypot(*reset["Hips"][::2, 3]), 0.1)

        self.sinew("batch", "animation-export", "--no-reset-origin", "--into", "right")
        self.sinew("batch", "animation-export", "--no-reset-origin", "--into", "left", "--left-handed")
        right, left = self.world("right/hero/A_walk.fbx", 0.1), self.world("left/hero/A_walk.fbx", 0.1)
        self.assertGreater(np.hypot(*right["Hips"][::2, 3]), 0.3)
        for name, matrix in right.items():
            np.testing.assert_allclose(left[name], np.diag([-1, 1, 1]) @ matrix @ np.diag([-1, 1, 1, 1]), atol=1e-5)

    def test_takes_to_game(self):
        self.sinew("merge", "mocap", "-o", "takes/day1.fbx")
        self.sinew("batch", "takes-to-game", "--to", "hero", "--take", "*r*n", "--format", "glb")
        self.assertEqual(self.scenes("export/takes"), ["day1_run.glb", "day1_turn.glb"])
        self.assertIn("pelvis", self.world("export/takes/day1_run.glb"))
        events = json.loads(self.read("export/takes/day1_run.events.json"))["takes"][0]["events"]
        self.assertTrue(any("Footstep" in event["name"] for event in events))

    def test_retarget_delivery(self):
        self.assert_refused(["batch", "retarget-delivery", "--from", "mocap"], 2, "--to is missing")
        self.sinew("batch", "retarget-delivery", "--from", "mocap", "--to", "hero", "--no-footsteps", "walk.bvh")
        self.sinew("deliver", "mocap/walk.bvh", "--to", "hero", "-o", "by_hand")
        self.assertEqual(list(self.files("retargeted")), ["mannequin_walk_2020.fbx"])
        self.assertEqual(self.files("retargeted"), self.files("by_hand"))


class ShotsTest(StockTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_cutscene", "cutscenes/patrol")

    def test_cutscene_export(self):
        self.sinew("batch", "cutscene-export")
        self.sinew("cutscene", "export", "cutscenes/patrol/scene_data/patrol.json", "-o", "by_hand")
        self.assertEqual(self.files("export/cutscenes/patrol"), self.files("by_hand"))
        self.assertEqual(self.result("batch", "cutscene-export")["up_to_date"], 1)
        self.sinew("batch", "cutscene-export", "--role", "guard", "--into", "guard")
        self.assertEqual(self.scenes("guard/patrol"), ["characters/guard_1030.fbx", "characters/guard_1045.fbx"])

    def test_secondary_motion(self):
        springs = ["--chain", "lowerarm_l", "--stiffness", 4]
        self.sinew("batch", "secondary-motion", "--role", "guard", *springs)
        self.sinew("secondary", "cutscenes/patrol/shot_1045.fbx", *springs, "-o", "one.fbx")
        self.assertEqual(self.scenes("secondary"), ["patrol/shot_1030.fbx", "patrol/shot_1045.fbx"])
        self.assertEqual(self.read("secondary/patrol/shot_1045.fbx"), self.read("one.fbx"))

    @unittest.skipIf(SANITIZED, "it mostly waits on ffmpeg")
    def test_playblasts(self):
        self.sinew("batch", "playblasts", "--role", "crate", "--height", 36)
        self.assertEqual(sorted(self.files("playblasts")), ["patrol/shot_1010.mp4", "patrol/shot_1030.mp4"])
        entries = ["-show_entries", "stream=height,nb_frames", "-of", "csv=p=0"]
        self.assertEqual(self.run_program("ffprobe", *entries, "playblasts/patrol/shot_1010.mp4").stdout, "36,40\n")


class EveryRecipeTest(ProgramTest):
    def test_its_source_is_a_recipe_to_start_from(self):
        recipes = self.result("recipes")["recipes"]
        self.assertEqual(len(recipes), 6)
        for recipe in recipes:
            self.write("copy.json", self.sinew("recipes", recipe["name"], "--source").stdout)
            self.assertEqual(self.result("recipes", "copy.json")["options"], recipe["options"])


class LeftHandedTest(StockTest):
    def setUp(self):
        super().setUp()
        self.write("a.bvh", bvh().replace("OFFSET 0 100 0", "OFFSET 0 100 30"))

    def test_the_numbers_are_mirrored_and_the_file_says_so(self):
        """At 0.5 s the hips are at (50, 50, 0), tipped 45 degrees about Z."""
        x, y = 50 - 100 * 0.5**0.5, 50 + 100 * 0.5**0.5
        for flags, head in (([], [-x, y, 30]), (["--to-up", "z"], [x, 30, y])):
            self.sinew("convert", "a.bvh", "--units", 0.01, "--left-handed", *flags, "-o", "left.fbx")
            np.testing.assert_allclose(self.world("left.fbx", 0.5)["Head"][:, 3], head, atol=1e-3)
            self.sinew("convert", "left.fbx", "--left-handed", "-o", "again.fbx")
            self.sinew("convert", "again.fbx", "-o", "back.glb")
            np.testing.assert_allclose(self.world("back.glb", 0.5)["Head"][:, 3], [x / 100, y / 100, 0.3], atol=1e-5)
        self.assert_refused(["convert", "a.bvh", "--left-handed", "-o", "a.glb"], 2, "glTF is always right-handed")
