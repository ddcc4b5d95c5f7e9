"""Files as version 1 of each format stored them, which must open for ever.

Never make the fixtures again: a new version of a format gets a folder of its own beside v1.

arm.fbx and arm.glb hold arm.rig with a reach of 0.25 m. Its take lifts the handle from 1 m to 1.4 m by frame 6, and the
layer Polish curls it by 90 degrees. actor.bvh steps 10 cm along Z in each frame. duel.fbx is two stitched shots.
"""

import json
import shutil

from harness import REPOSITORY, ProgramTest

SCENES = {"arm.fbx": 0.01, "arm.glb": 1}  # metres in a unit
SHOTS = [("10", "cam_10", 1, 4, 101, ["hero"]), ("20", "cam_20", 51, 53, 105, ["hero"])]


class VersionOneTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(REPOSITORY / "tests/fixtures/v1", self.folder, dirs_exist_ok=True)

    def assert_at(self, file, node, seconds, expected, metres=1):
        sampled = self.result("sample", file, "--take-index", 0, f"--times={seconds}")
        index = [each["name"] for each in sampled["nodes"]].index(node)
        for found, wanted in zip(sampled["samples"][0]["world"][index][3::4], expected, strict=True):
            self.assertAlmostEqual(found * metres, wanted, 4)

    def test_events_in_a_scene(self):
        grab = {"name": "Grab", "joint": "tip", "time": 0.1, "frame": 3, "duration": 0.066667, "manual": True}
        for scene in SCENES:
            self.assertEqual(self.result("events", scene)["takes"][0]["events"], [grab])

    def test_events_file(self):
        shout = {"name": "Shout", "joint": "Head", "time": 0.1, "frame": 1, "manual": True}
        parry = {"name": "Parry", "joint": None, "time": 0.2, "frame": 2, "duration": 0.1, "manual": True}
        self.assertEqual(self.result("events", "actor.bvh")["takes"][0]["events"], [shout, parry])

    def test_sets_and_pickwalking_in_a_scene(self):
        for scene in SCENES:
            self.assertIn({"name": "ends", "from": "scene", "nodes": ["base", "tip"]}, self.sets(scene))
            walk = self.result("pickwalk", scene, "--node", "handle")["nodes"][0]
            self.assertEqual(walk["down"], {"node": "tip", "from": "user"})

    def test_layers_and_the_rig_in_a_scene(self):
        for scene, metres in SCENES.items():
            layers = self.result("layer", "list", scene)["takes"][0]["layers"]
            self.assertEqual({each["name"]: each["mode"] for each in layers}, {"BaseLayer": "base", "Polish": "add"})
            self.assert_at(scene, "tip", 0.2, (0.25, 1.65, 0), metres)
            # Only the rig, with its stored reach, can put the tip here.
            self.sinew("layer", "mute", scene, "--layer", "Polish", "-o", scene)
            self.assert_at(scene, "tip", 0.2, (0.5, 1.4, 0), metres)

    def test_rig_file(self):
        self.sinew("rig", "bake", "arm.rig", "--take", "lift", "-o", "out.glb")
        self.assert_at("out.glb", "tip", 0.1, (1, 1.2, 0))

    def test_pose(self):
        self.sinew("rig", "bake", "arm.rig", "--take", "lift", "--keep-controls", "-o", "out.glb")
        self.sinew("pose", "apply", "out.glb", "--pose", "curled", "--at", 0, "-o", "out.glb")
        self.assert_at("out.glb", "tip", 0, (0.5, 1.9, 0))

    def sets(self, scene):
        return self.result("set", "list", scene)["sets"]

    def test_sets_file(self):
        self.sinew("rig", "bake", "arm.rig", "--keep-controls", "-o", "out.glb")
        self.sinew("set", "import", "out.glb", "--sets", "team.sets.json", "-o", "out.glb")
        self.assertIn({"name": "ends", "from": "scene", "nodes": ["base", "tip"]}, self.sets("out.glb"))

    def test_secondary_settings(self):
        settings = self.result("secondary-settings", "arm.fbx")
        part = {"chain": "middle", "stiffness": 3, "damping": 0.35, "gravity-scale": 0, "limit": 45, "thickness": 0.01}
        self.assertEqual((settings["parts"], settings["collider"]), ([part], ["base=0.1"]))

    def test_character_file(self):
        self.sinew("characterize", "actor.bvh", "-o", "found.json")
        found = json.loads(self.read("found.json"))
        self.assertEqual(found["spine"], ["Spine", "Chest"])
        self.assertEqual((found["left_toe"], found["right_toe"]), (None, "RightToe"))

    def test_retarget_settings(self):
        expected = {"version": 1, "root-motion": "hips", "fingers": "off", "helpers": "on", "grip": ["auto"]}
        self.assertEqual(self.result("retarget-settings", "actor.bvh"), expected)

    def test_recipe(self):
        self.sinew("batch", "recipe.json")
        self.assertEqual(self.result("events", "out/actor_short.glb")["takes"][0]["events"][0]["frame"], 0)
        self.assert_at("out/actor_short.glb", "Hips", 0, (0, 0.95, 0.1))

    def test_project_with_a_recipe_and_a_script(self):
        top = {"cwd": self.folder / "project"}
        project = self.result("project", **top)
        self.assertEqual((project["engine"], project["sync"]), ("unreal", True))
        self.assertEqual(project["rigs"], [{"group": "yard", "name": "actor", "path": "../actor.bvh", "found": True}])
        self.assertEqual(self.sinew("count-words", "actor", **top).stdout, "1\n")
        (clip,) = self.result("batch", "count", **top)["clips"]
        self.assertEqual(int(clip["results"][0]["printed"]), self.read("actor.bvh").count(b"JOINT"))
        self.assertEqual(self.result("info", "out/A_actor.fbx")["fps"], 20)
        self.assert_at("out/A_actor.fbx", "Hips", 0, (0, 0, 0.95), 0.01)

    def shots(self, sequence):
        keys = ("shot", "camera", "start_frame", "end_frame", "sequence_start", "roles")
        return [tuple(shot[key] for key in keys) for shot in self.result("cutscene", "cuts", sequence)["shots"]]

    def test_sequence(self):
        self.assertEqual(self.shots("duel.fbx"), SHOTS)
        self.sinew("cutscene", "split", "duel.fbx", "-o", "parts")
        self.assertEqual(sorted(self.files("parts/characters")), ["hero2_20.fbx", "hero_rig_10.fbx"])
        self.assert_at("parts/characters/hero2_20.fbx", "hero2:tip", 0, (5, 1, 0), 0.01)

    def test_cut_lists(self):
        for cuts in ("duel.edl", "duel.otio"):
            self.sinew("cutscene", "reorder", "duel.fbx", "--shot", "20,10", "-o", "out.fbx")
            self.sinew("cutscene", "conform", "out.fbx", "--cuts", cuts, "-o", "out.fbx")
            self.assertEqual(self.shots("out.fbx"), SHOTS)

    def test_manifests(self):
        scene = self.result("cutscene", "list", "scene_data/duel.json")
        self.assertEqual((scene["campaign"], scene["scene"]), ("yard", "duel"))
        self.assertEqual(
            [(shot["shot"], shot["start_frame"], shot["end_frame"], shot["roles"]) for shot in scene["shots"]],
            [("10", 1, 4, {"hero": "hero_rig"}), ("20", 51, 53, {"hero": "hero2"})],
        )

    def test_level_with_its_set_piece_timelines_and_asset(self):
        """determinism_test.py plays the built level and the saved state."""
        play = ["setpiece", "play", "level/yard.level.json", "--fire", "first@0", "--fire", "second@3"]
        began = {each["path"]: each for each in self.result(*play)["events"] if each["event"] == "began"}
        self.assertEqual((began["gate/main/route"]["time"], began["gate/main/route"]["params"]), (4, {"Lanes": 3}))
        self.assertEqual(began["gate/main/blast/dust"]["time"], 3.5)
        self.sinew(*play, "-o", "out.glb")
        (bar,) = [each["name"] for each in self.result("sample", "out.glb", "--times=0")["nodes"]
                  if each["name"].endswith("Joint_Bar")]
        self.assert_at("out.glb", bar, 2, (10, 3, 0))
