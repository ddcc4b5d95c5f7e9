"""Files as version 1 of each format stored them, which must open for ever.

Never make the fixtures again: a new version of a format gets a folder of its own beside v1.

arm.fbx and arm.glb hold arm.rig with a reach of 0.25 m. Its take lifts the handle from 1 m to 1.4 m by frame 6, and the
layer Polish curls it by 90 degrees. actor.bvh steps 10 cm along Z in each frame. duel.fbx is two stitched shots.
biped.glb is actor.bvh on biped.rig, with the left hand in IK, 20 cm further in and forward, and a grapple on its wrist.
setpiece/wall.glb is the Wall of street.obj: cut out, broken in three, and marked to collide as boxes.
"""

import contextlib
import ctypes
import json
import os
import shutil

from harness import BUILD, REPOSITORY, SANITIZED, ProgramTest
from serving import ServerTest

FIXTURES = REPOSITORY / "tests/fixtures/v1"
SCENES = {"arm.fbx": 0.01, "arm.glb": 1}  # metres in a unit
SHOTS = [("10", "cam_10", 1, 4, 101, ["hero"]), ("20", "cam_20", 51, 53, 105, ["hero"])]


class VersionOneTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(FIXTURES, self.folder, dirs_exist_ok=True)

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

    def test_removed_events(self):
        shutil.copy(self.folder / "corrected.events.json", self.folder / "actor.events.json")
        self.assertEqual(self.result("events", "actor.bvh")["takes"][0]["events"], [])
        (step,) = self.result("events", "actor.bvh", "--restore", "*", "-o", "out.glb")["takes"][0]["events"]
        self.assertEqual((step["name"], step["joint"], step["frame"]), ("LeftFootstep", "LeftFoot", 2))

    def test_character_file_of_an_animal(self):
        self.sinew("characterize", "dog.bvh", "-o", "found.json")
        self.assertEqual(json.loads(self.read("found.json"))["tail"], ["Tail1"])  # unaided, it finds Tail2 as well

    def test_retarget_settings_with_components(self):
        shutil.copy(self.folder / "parts.retarget.json", self.folder / "actor.retarget.json")
        stored = json.loads(self.read("parts.retarget.json"))
        self.assertLessEqual(stored.items(), self.result("retarget-settings", "actor.bvh").items())

    def test_built_rig_with_a_stock_prop(self):
        self.sinew("rig", "bake", "biped.glb", "-o", "out.glb")
        self.assert_at("out.glb", "LeftHand", 0.1, (0.52, 1.45, 0.3))
        self.assert_at("out.glb", "grapple:wire_0", 0.1, (0.52, 1.49, 0.3))

    def test_clip_that_shares_a_skeleton(self):
        self.assert_at("sharing.snclip", "Hips", 0.2, (0, 0.95, 0.2))

    def test_frozen_poses(self):
        self.sinew("freeze", "frozen.glb", "--clear", "-o", "out.glb")
        self.assertEqual([bool(self.result("info", each)["meshes"]) for each in ("frozen.glb", "out.glb")], [1, 0])

    def test_parts_of_a_sequence(self):
        self.sinew("cutscene", "rebuild", "duel_parts", "-o", "shots")
        self.sinew("cutscene", "stitch", "shots/scene_data/duel.json", "-o", "out.fbx")
        self.assertEqual(self.shots("out.fbx"), SHOTS)

    def test_simulation_set_up(self):
        setup = ["--setup", "setpiece/street.setup.json"]
        self.sinew("simulate", "setpiece/street.obj", *setup, "-o", "out.glb")
        nodes = self.result("sample", "out.glb", "--take", "Action_Blow", "--node", "?all", "--times", "0,0.4,1")
        wall, ball = ([each["world"][node][3::4] for each in nodes["samples"]] for node in (0, 1))
        self.assertAlmostEqual(ball[2][0] - ball[0][0], 2, delta=0.1)  # its rule's velocity, with no gravity
        self.assertEqual(wall[1], wall[0])
        self.assertGreater(wall[2][2], wall[0][2] + 1)  # the blast comes at half a second

    def test_origin_and_collision_marks_in_a_scene(self):
        self.sinew("setpiece", "slot", "setpiece/street.obj", "--model", "setpiece/wall.glb", "-o", "out.glb")
        slotted = self.result("sample", "out.glb", "--rest", "--node", "wall_Slot")
        self.assertEqual(slotted["samples"][0]["world"][0][3::4], [10, 0, 0.25])
        meshes = self.result("collision", "setpiece/wall.glb", "-o", "out.glb")["meshes"]
        self.assertEqual([each["body"] for each in meshes], ["Wall"] * 3)

    def test_rules_file(self):
        call = ["setpiece", "validate", "level/Gate_A.fbx", "--rules", "setpiece/studio.rules.json"]
        found = {each["rule"]: each["severity"] for each in self.result(*call)["findings"]}
        self.assertEqual(found, {"names": "warning", "programs": "warning"})

    def test_personal_settings(self):
        self.write("home/scripts/seven.py", '# /// sinew\n# {"pythonversion": "STUDIO", "saves": false}\n# ///\n')
        environment = {**os.environ, "SINEW_HOME": str(self.folder / "home")}
        self.assertEqual(self.sinew("seven", "actor.bvh", env=environment).stdout, "7\n")

    def test_project_of_a_farm_with_a_script_as_its_recipe_and_a_file_list(self):
        (clip,) = self.result("batch", "farm/nightly.json")["clips"]
        self.assertEqual(self.read(clip["outputs"][0]), b"clip dog.bvh\n")

    def test_records_of_a_batch_and_of_a_shard(self):
        """A clip is built again after an update, but the record is still understood."""
        for name, place in {"recipe.json.record": "", "1-of-1.record": "recipe.json.shards"}.items():
            shutil.rmtree(self.folder / ".sinew", ignore_errors=True)
            (self.folder / ".sinew" / place).mkdir(parents=True)
            shutil.copy(self.folder / "records" / name, self.folder / ".sinew" / place)
            actor, dog = self.result("batch", "recipe.json", "--dry-run")["clips"]
            self.assertNotEqual(actor["reason"], dog["reason"])
            self.assertEqual(dog["reason"], "no build of it is on record")

    def test_job_for_the_library(self):
        if SANITIZED:
            self.skipTest("Python cannot load a sanitized library")
        self.enterContext(contextlib.chdir(self.folder))
        library = ctypes.CDLL(str(BUILD / "libsinew.so"))
        library.sinew_session_new.restype = ctypes.c_void_p
        session = ctypes.c_void_p(library.sinew_session_new())
        self.addCleanup(library.sinew_session_free, session)
        self.assertEqual(library.sinew_run(session, self.read("job.json"), None, None), 0)
        self.assert_at("job.glb", "Hips", 0, (0, 0.95, 0.1))


class VersionOneServerTest(ServerTest):
    def test_settings_of_the_page(self):
        """tests/ui/clips_test.js shows the page with them."""
        shutil.copytree(FIXTURES / "home", self.folder / "home")
        self.start()
        self.assertEqual(self.call("settings")["value"], json.loads(self.read("home/ui.json")))
