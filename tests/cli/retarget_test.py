"""Retargeting's options, settings, new joints, deliveries and `combine`, on the generated samples."""

import json
import re

import numpy as np
from harness import BUILD, ProgramTest
from outside import Glb, read_with_sdk, validator_errors


def direction(places, start, end):
    way = places[end] - places[start]
    return way / np.linalg.norm(way)


class SampleTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", self.folder, 40)

    def glb(self, name):
        return Glb(self.folder / name)

    def retarget(self, *options, clip="mocap/walk.bvh", to="mannequin.glb", output="out.glb"):
        return self.result("retarget", clip, "--to", to, "-o", output, *options)

    def roles(self, name):
        return self.result("characterize", name)["joints"]


class OptionsTest(SampleTest):
    CALL = ["retarget", "mocap/walk.bvh", "--to", "mannequin.glb", "-o", "out.glb"]

    def test_the_report_gives_slide_penetration_poses_and_travel(self):
        report = self.retarget()
        self.assertEqual((report["root_motion"], report["root_motion_joint"]), ("root", "root"))
        self.assertLess(report["takes"][0]["foot_slide_mm"], 5)
        self.assertLess(report["takes"][0]["ground_penetration_mm"], 5)
        self.assertGreater(self.glb("out.glb").positions(1.3)["root"][2], 1)
        self.assertRegex(self.sinew(*self.CALL).stdout, r"foot slide \d+\.\d mm .* ground penetration \d+\.\d mm")

    def test_wrong_names_and_ranges_say_what_is_there(self):
        for options, status, words in [
            (["--rotation", "haed=Head"], 1, ['did you mean "head"', "in the character"]),
            (["--parent", "head=Nothing"], 1, ["in the input", "the file has", "Hips"]),
            (["--rotation", "head..neck_01=Head"], 1, ["does not lie under"]),
            (["--parent", "pelvis=Head"], 1, ["whole body"]),
            (["--rigid", "head=Head"], 1, ["2 to 64"]),
            (["--follow", "neck_01=head"], 1, ["cannot follow"]),
            (["--follow", "head"], 2, ["follow takes"]),
            (["--add", "Nothing"], 1, ["the file has"]),
            (["--grip", "sometimes"], 2, ["auto, off or a range"]),
            (["--grip", "10..400"], 1, ["grip", "39"]),
            (["--root-motion", "hip"], 2, ["root, hips, authored"]),
            (["--from-pose", "mannequin.glb"], 1, ["mannequin.glb", "lacks the joints"]),
        ]:
            with self.subTest(options=options):
                self.assert_refused([*self.CALL, *options], status, *words)

    def test_a_skinned_pose_file_keeps_its_soles_flat(self):
        """In a run the feet are seldom flat, so the motion is a worse guide to them than the skin's own pose."""
        self.run_program(BUILD / "make_sample_project", self.folder)
        self.retarget(clip="mocap/run.bvh", output="run.fbx")
        self.retarget(clip="run.fbx", output="want.glb")
        self.retarget("--from-pose", "mannequin.fbx", clip="run.fbx")
        self.sinew("diff", "want.glb", "out.glb", "--check")

    def test_a_reference_pose_can_come_from_another_file(self):
        """The clip's skeleton has no skin, and rests with its head turned, which nothing in it gives away."""
        self.retarget("--skeleton-only", output="clip.gltf")
        self.retarget(clip="clip.gltf", output="want.glb")
        tree = json.loads(self.read("clip.gltf"))
        next(node for node in tree["nodes"] if node["name"] == "head")["rotation"] = [0.259, 0, 0, 0.966]
        self.write("odd.gltf", tree)
        self.assertEqual(self.retarget(clip="odd.gltf", output="wrong.glb")["from_reference"], "rest")
        report = self.retarget("--from-pose", "mannequin.fbx", clip="odd.gltf")
        self.assertEqual((report["from_reference"], report["from_pose"]), ("file", "mannequin.fbx"))

        def head(name):
            glb = self.glb(name)
            return glb.world(0.5)[[node["name"] for node in glb.nodes].index("head"), :3, :3]

        np.testing.assert_allclose(head("out.glb"), head("want.glb"), atol=1e-3)
        self.assertGreater(abs(head("wrong.glb") - head("want.glb")).max(), 0.3)
        self.assertEqual(self.retarget("--to-pose", "mannequin.glb", to="odd.gltf")["to_reference"], "file")
        np.testing.assert_allclose(head("out.glb"), head("want.glb"), atol=1e-3)

    def test_roles_are_corrected_by_flags(self):
        found = self.roles("mannequin.glb")
        roles = ["--role", "left_toe=", "--role", f"spine={found['spine'][0]}"]
        corrected = self.result("characterize", "mannequin.glb", *roles)["joints"]
        self.assertEqual((corrected["left_toe"], corrected["spine"]), (None, found["spine"][:1]))
        self.write("map.json", {"left_toe": None, "spine": found["spine"][:1]})
        self.retarget("--to-map", "map.json", output="by_file.glb")
        self.retarget(*(word.replace("--role", "--to-role") for word in roles), output="by_flags.glb")
        self.retarget()
        self.assertEqual(self.read("by_flags.glb"), self.read("by_file.glb"))
        self.assertNotEqual(self.read("by_flags.glb"), self.read("out.glb"))
        self.assert_refused(["characterize", "mannequin.glb", "--role", "head"], 2, "ROLE=JOINT")

    def test_the_skin_outranks_a_pose_object_that_disagrees(self):
        self.sinew("convert", "mannequin.fbx", "--encoding", "ascii", "-o", "good.fbx")
        identity = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"
        text, count = re.subn(r"(\tMatrix: \*16 {\s*a: )[^}]*", rf"\g<1>{identity}\n", self.read("good.fbx").decode())
        self.assertGreater(count, 20)
        self.write("bad.fbx", text)
        self.retarget(to="good.fbx", output="good.glb")
        self.assertEqual(self.retarget(to="bad.fbx")["to_reference"], "bind")
        np.testing.assert_allclose(self.glb("out.glb").world(0.5), self.glb("good.glb").world(0.5), atol=1e-6)


class SettingsTest(SampleTest):
    FILE = "mannequin.retarget.json"

    def test_saved_settings_are_read_and_flags_outrank_them(self):
        self.sinew("retarget-settings", "mannequin.glb", "--root-motion", "hips", "--rotation", "head=Hips", "-o",
                   self.FILE)
        self.sinew("retarget-settings", "mannequin.glb", "--grip", "3..9", "-o", self.FILE)
        report = self.retarget()
        self.assertEqual((report["settings"], report["root_motion"]), (self.FILE, "hips"))
        self.assertEqual(report["extras"], [{"joint": "head", "mode": "rotation", "drivers": ["Hips"]}])
        self.assertEqual(report["takes"][0]["grips"], [[3, 9]])
        report = self.retarget("--root-motion", "root", "--rotation", "head=", "--grip", "off")
        self.assertEqual((report["root_motion"], report["extras"], report["takes"][0]["grips"]), ("root", [], []))

    def test_a_pose_file_is_saved_as_seen_from_the_rig(self):
        self.sinew("convert", "mannequin.glb", "-o", "rigs/hero.glb")
        self.sinew("retarget-settings", "rigs/hero.glb", "--to-pose", "mannequin.fbx", "-o", "rigs/hero.retarget.json")
        self.assertEqual(json.loads(self.read("rigs/hero.retarget.json"))["to-pose"], "../mannequin.fbx")
        self.assertEqual(self.retarget(to="rigs/hero.glb")["to_reference"], "file")

    def test_a_faulty_file_is_named(self):
        for content, words in [({"fingres": "off"}, ['"fingers"']), ({"version": 2}, ["version"]),
                               ({"follow": "hat=head"}, ['"hat"']), ("{", [])]:
            self.write(self.FILE, content)
            self.assert_refused(OptionsTest.CALL, 1, self.FILE, *words)
        (self.folder / self.FILE).unlink()
        self.assert_refused(["retarget-settings", "mannequin.glb", "--parent", "hat=Head", "-o", self.FILE], 1, '"hat"')

    def test_a_clip_that_lacks_a_saved_source_only_warns(self):
        self.write(self.FILE, {"rotation": ["head=Tail"]})
        self.assertIn('no node named "Tail"', self.sinew(*OptionsTest.CALL).stderr)

    def test_a_batch_rebuilds_when_the_settings_change(self):
        steps = [{"op": "retarget", "to": "mannequin.glb", "rotation": ["neck_01=Head"]}]
        self.write("r.json", {"rootdir": "mocap", "extensions": ["bvh"], "steps": steps,
                              "output": "o/{rig}_{stem}_{year}.fbx"})
        self.assertEqual([self.result("batch", "r.json")["built"] for _ in range(2)], [3, 0])
        self.write(self.FILE, {"root-motion": "hips"})
        clips = self.result("batch", "r.json")["clips"]
        self.assertEqual([clip["results"][0]["root_motion"] for clip in clips], ["hips"] * 3)
        self.assertEqual(clips[0]["outputs"], ["o/mannequin_run_2020.fbx"])


class NewJointsTest(SampleTest):
    def test_joints_are_added_without_moving_any_other(self):
        self.sinew("convert", "mocap/turn.bvh", "-o", "before.glb")
        added = self.result("add-joints", "before.glb", "--root", "root", "--aim", "aim", "--attach", "gun=right_hand",
                            "--offset=-0.1,0,0", "-o", "after.glb")["added"]
        roles = self.roles("after.glb")
        self.assertEqual(roles, self.roles("before.glb"))
        self.assertEqual([joint["parent"] for joint in added], [None, "root", roles["right_hand"]])
        before, after = (self.glb(name).positions(1) for name in ("before.glb", "after.glb"))
        for name, place in before.items():
            np.testing.assert_allclose(after[name], place, atol=1e-6)
        self.assertAlmostEqual(np.linalg.norm(after["gun"] - after[roles["right_hand"]]), 0.1, places=5)
        shoulders = (after[roles["left_upper_arm"]] + after[roles["right_upper_arm"]]) / 2
        np.testing.assert_allclose(after["aim"], shoulders, atol=0.02)
        self.assertEqual(self.retarget(to="after.glb")["root_motion_joint"], "root")

    def test_skins_and_humanik_stay_valid(self):
        self.sinew("humanik", "mannequin.fbx", "-o", "hero.fbx")
        self.retarget(to="hero.fbx", output="clip.fbx")
        self.sinew("add-joints", "clip.fbx", "--aim", "aim", "--attach", "gun=hand_r", "-o", "armed.fbx")
        self.assertTrue(self.result("characterize", "armed.fbx")["humanik"])
        before, after = (read_with_sdk(self.folder / name) for name in ("clip.fbx", "armed.fbx"))
        np.testing.assert_allclose(after.skin_corners(0.5), before.skin_corners(0.5), atol=1e-5)
        np.testing.assert_allclose(after.positions(0.5)["gun"], after.positions(0.5)["hand_r"], atol=1e-5)
        self.sinew("add-joints", "mannequin.glb", "--attach", "gun=hand_r", "-o", "armed.glb")
        self.assertEqual(validator_errors(self.folder / "armed.glb"), [])
        self.assertIn("gun", [node["name"] for node in self.result("info",
                                                                   "armed.glb")["nodes"] if node["kind"] == "joint"])

    def test_they_survive_retargeting_there_and_back(self):
        self.sinew("add-joints", "mocap/run.bvh", "--root", "root", "--aim", "aim", "--attach", "gun=right_hand", "-o",
                   "actor.glb")
        self.retarget("--rotation", "gun=Head", "--rotation", "aim=Hips", clip="mocap/run.bvh", to="actor.glb",
                      output="armed.glb")
        self.assertIn("--add", self.sinew("retarget", "armed.glb", "--to", "mannequin.glb", "-o", "bare.glb").stderr)
        self.retarget("--add", "gun", "--add", "aim", clip="armed.glb", output="there.glb")
        self.retarget(clip="there.glb", to="actor.glb", output="back.glb")
        armed, back = self.glb("armed.glb"), self.glb("back.glb")
        gun = [node["name"] for node in armed.nodes].index("gun")
        np.testing.assert_allclose(back.world(0.7)[gun, :3, :3], armed.world(0.7)[gun, :3, :3], atol=0.02)
        there = self.glb("there.glb").positions(0.7)
        np.testing.assert_allclose(there["gun"], there["hand_r"], atol=1e-5)
        self.assertGreater(there["root"][2], 1)

    def test_what_cannot_be_added_is_refused(self):
        for options, status, word in [(["--root", "base"], 1, "root joint already"), (["--aim", "HEAD"], 1, "already"),
                                      (["--attach", "gun=hand_x"], 1, "did you mean"), ([], 2, "name a joint"),
                                      (["--attach", "gun=head", "--offset", "1"], 2, "three")]:
            self.assert_refused(["add-joints", "mannequin.glb", "-o", "out.glb", *options], status, word)


class DeliveryTest(SampleTest):
    def test_a_folder_is_delivered_past_a_bad_file(self):
        self.write("mocap/broken.bvh", "HIERARCHY")
        self.write("mocap/more/notes.txt", "")
        (self.folder / "mocap/turn.bvh").rename(self.folder / "mocap/more/turn.bvh")
        done = self.sinew("deliver", "mocap", "--to", "mannequin.fbx", "--fbx-version", 2018, "-o", "d", status=1)
        names = ["mannequin_run_2018.fbx", "mannequin_walk_2018.fbx", "more/mannequin_turn_2018.fbx"]
        self.assertEqual(sorted(self.files("d")), names)
        self.assertIn("failed: mocap/broken.bvh", done.stderr)
        self.assertRegex(done.stdout, r"\d\.\d +d/mannequin_run_2018.fbx")
        self.retarget("--fbx-version", 2018, to="mannequin.fbx", output="alone/mannequin_walk_2018.fbx")
        self.assertEqual(self.read("alone/mannequin_walk_2018.fbx"), self.read("d/mannequin_walk_2018.fbx"))

    def test_chosen_files_take_any_name(self):
        report = self.result("deliver", "mocap/run.bvh", "mocap/walk.bvh", "--to", "mannequin.glb", "--name",
                             "{stem}-{rig}.glb", "-o", "d")
        self.assertEqual(sorted(self.files("d")), ["run-mannequin.glb", "walk-mannequin.glb"])
        self.assertIn("ground_penetration_mm", report["clips"][1]["results"][0]["takes"][0])

    def test_what_would_go_wrong_for_all_is_refused_first(self):
        for options, status, word in [(["--name", "{rgi}.fbx"], 2, '"{rig}"'), (["--name", "{stem}_{year}.glb"], 2,
                                                                                ".fbx"),
                                      (["--name", "one.fbx"], 1, "both write"), (["--to-map", "no.json"], 1,
                                                                                 "no.json")]:
            self.assert_refused(["deliver", "mocap", "--to", "mannequin.fbx", "-o", "d", *options], status, word)


class CombineTest(SampleTest):
    def combine(self, *options, to="four_arms.glb"):
        return self.result("combine", "mocap/turn.bvh", "mocap/run.bvh", "--to", to, "-o", "out.glb", *options)

    def on_chest(self, name, frame, start, end):
        glb = self.glb(name)
        chest = glb.world(frame / 30)[[node["name"] for node in glb.nodes].index("spine_03"), :3, :3]
        return chest.T @ direction(glb.positions(frame / 30), start, end)

    def test_the_second_arms_ride_on_the_first_performers_chest(self):
        part = self.combine("--offset", 6)["parts"][0]
        self.assertEqual(part["joints"], ["second_clavicle_l", "second_clavicle_r"])
        self.retarget(clip="mocap/run.bvh", output="run.glb")
        self.retarget(clip="mocap/turn.bvh", output="turn.glb")
        for frame in (0, 6, 17, 39):
            got = self.on_chest("out.glb", frame, "second_upperarm_r", "second_hand_r")
            np.testing.assert_allclose(got, self.on_chest("run.glb", max(frame - 6, 0), "upperarm_r", "hand_r"),
                                       atol=1e-4)
            combined = self.glb("out.glb").positions(frame / 30)
            for name in ("root", "hand_l", "foot_r", "head"):
                np.testing.assert_allclose(combined[name], self.glb("turn.glb").positions(frame / 30)[name], atol=1e-4)

    def test_a_part_map_chooses_the_joints(self):
        self.write("arm.json", {"left_upper_arm": "second_upperarm_l", "left_forearm": "second_lowerarm_l",
                                "left_hand": "second_hand_l"})
        self.assertEqual(self.combine("--part", "left-arm", "--part-map", "arm.json")["parts"][0]["joints"],
                         ["second_clavicle_l"])

    def test_one_arm_can_come_from_another_take(self):
        self.combine("--part", "right-arm", to="mannequin.glb")
        for clip, side in (("run", "r"), ("turn", "l")):
            self.retarget(clip=f"mocap/{clip}.bvh", output="alone.glb")
            bone = (20, f"lowerarm_{side}", f"hand_{side}")
            np.testing.assert_allclose(self.on_chest("out.glb", *bone), self.on_chest("alone.glb", *bone), atol=1e-4)

    def test_the_upper_body_and_the_head_can_come_from_others(self):
        parts = self.combine("mocap/walk.bvh", "--part", "upper-body", "--part", "head", to="mannequin.glb")["parts"]
        self.assertEqual([part["joints"] for part in parts], [["spine_01"], ["neck_01"]])
        for clip, bone in (("run", ("lowerarm_l", "hand_l")), ("walk", ("neck_01", "head"))):
            self.retarget(clip=f"mocap/{clip}.bvh", output="alone.glb")
            np.testing.assert_allclose(*(self.on_chest(name, 9, *bone) for name in ("out.glb", "alone.glb")), atol=1e-4)

    def test_the_example_recipe_runs(self):
        self.assertEqual(self.result("batch", "four_arms.json")["built"], 2)
        self.assertEqual(validator_errors(self.folder / "out/four_arms_walk.glb"), [])

    def test_wrong_parts_are_refused(self):
        for options, status, word in [([], 1, "no further pair of arms"), (["--part", "tail"], 2, "upper-body"),
                                      (["--part", "head", "--part", "arms"], 2, "one for each"),
                                      (["--part", "head", "--offset", "soon"], 2, "0.4s"),
                                      (["--part", "head", "--with-take", "jump"], 1, "run")]:
            self.assert_refused(["combine", "mocap/turn.bvh", "mocap/run.bvh", "--to", "mannequin.glb", "-o", "o.glb",
                                 *options], status, word)
