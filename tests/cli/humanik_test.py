"""HumanIK definitions, read from the text of an ASCII file with no help from sinew."""

import re

import numpy as np
from harness import BUILD, ProgramTest
from outside import read_with_sdk


class HumanIkTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", self.folder)
        self.joints = self.result("characterize", "mannequin.glb")["joints"]

    def define(self, source="mannequin.glb", *options):
        self.sinew("humanik", source, "-o", "hero.fbx", "--encoding", "ascii", *options)
        return self.read("hero.fbx").decode()

    def links(self, text):
        names = dict(re.findall(r'Model: (\d+), "Model::([^"]*)"', text))
        return {slot: names[model] for model, slot in re.findall(r'C: "OP", ?(\d+), ?\d+, ?"(\w+)Link"', text)}

    def stance(self, text, slot):
        block = re.search(rf'LINK: "{slot}" +{{(.*?)}}', text, re.S)[1]
        return np.array([float(re.search(rf"TOFFSET{axis}: (\S+)", block)[1]) for axis in "XYZ"])

    def contact(self, text, name):
        return float(re.findall(rf'P: "{name}", "double", "Number", "", ?(\S+)', text)[-1])

    def test_the_definition_has_the_slots_a_t_pose_and_contacts(self):
        text = self.define()
        self.assertRegex(text, r'Constraint: \d+, "Constraint::Character", "Character"')
        self.assertIn('ObjectType: "Character"', text)
        self.assertIn("CHARACTERIZE: 1", text)
        links = self.links(text)
        roles = {"Hips": "hips", "LeftLeg": "left_shin", "RightForeArm": "right_forearm", "Head": "head"}
        for slot, role in roles.items():
            self.assertEqual(links[slot], self.joints[role])
        self.assertEqual(links["Spine1"], self.joints["spine"][1])
        self.assertIn("Reference", links)

        arm = self.stance(text, "LeftHand") - self.stance(text, "LeftArm")
        np.testing.assert_allclose(arm / np.linalg.norm(arm), (1, 0, 0), atol=1e-6)
        ankle, toe = self.stance(text, "LeftFoot"), self.stance(text, "LeftToeBase")
        self.assertAlmostEqual(self.contact(text, "FootBottomToAnkle"), ankle[1], places=4)
        self.assertAlmostEqual(self.contact(text, "FootMiddleToAnkle"), toe[2] - ankle[2], places=4)
        self.assertAlmostEqual(self.contact(text, "HandMiddleToWrist"), 9, delta=3)

    def test_the_sdk_still_sees_the_whole_character(self):
        self.sinew("convert", "mannequin.glb", "-o", "plain.fbx")
        self.sinew("convert", "mannequin.glb", "-o", "hero.fbx", "--for", "motionbuilder")
        self.assertEqual([character["locked"] for character in self.result("info", "hero.fbx")["humanik"]], [True])
        plain, hero = (read_with_sdk(self.folder / name) for name in ("plain.fbx", "hero.fbx"))
        np.testing.assert_allclose(hero.skin_corners(None), plain.skin_corners(None), atol=1e-5)

    def test_a_definition_outranks_the_search_and_a_character_file_outranks_it(self):
        neck = self.joints["neck"][-1]
        self.write("odd.json", {"head": neck})
        self.define("mannequin.glb", "--map", "odd.json")
        found = self.result("characterize", "hero.fbx")
        self.assertEqual((found["humanik"], found["reference"], found["joints"]["head"]), (True, "humanik", neck))
        self.write("hero.character.json", {"head": self.joints["head"]})
        self.assertEqual(self.result("characterize", "hero.fbx")["joints"]["head"], self.joints["head"])

    def test_retargeting_by_the_definition_gives_the_same_motion(self):
        self.define()
        worlds = []
        for character in ("mannequin.fbx", "hero.fbx"):
            self.sinew("retarget", "mocap/run.bvh", "--to", character, "-o", "clip.fbx", "--skeleton-only")
            worlds.append(self.result("sample", "clip.fbx", "--take-index", 0, "--times=0.7")["samples"][0]["world"])
        np.testing.assert_allclose(*worlds, atol=0.02)

    def test_the_stance_and_contacts_follow_a_change_of_units_and_axes(self):
        before = self.define()
        self.sinew("convert", "hero.fbx", "-o", "other.fbx", "--to-units", 1, "--to-up", "z")
        after = self.read("other.fbx").decode()
        x, y, z = self.stance(before, "LeftHand") / 100
        np.testing.assert_allclose(self.stance(after, "LeftHand"), (x, -z, y), atol=1e-6)
        self.assertAlmostEqual(self.contact(after, "FootInToAnkle"), self.contact(before, "FootInToAnkle") / 100)
        self.assertEqual(self.result("characterize", "other.fbx")["reference"], "humanik")

    def test_defining_again_replaces_the_definition_and_keeps_its_settings(self):
        text = self.define().replace('P: "Active"', 'P: "ScaleCompensation", "Number", "", "A",42\nP: "Active"')
        self.write("tuned.fbx", text)
        self.write("tuned.character.json", {"left_toe": None})
        again = self.define("tuned.fbx", "--name", "Hero")
        self.assertEqual(re.findall(r'"Constraint::(\w+)"', again), ["Hero"])
        self.assertIn('"A",42', again)
        self.assertEqual(self.links(text).keys() - self.links(again).keys(), {"LeftToeBase"})
        self.assertNotIn('LINK: "LeftToeBase"', again)

    def test_a_definition_that_does_not_fit_is_passed_over(self):
        text = self.define()
        swapped = text.replace('"LeftUpLegLink"', '"@"').replace('"LeftFootLink"', '"LeftUpLegLink"')
        self.write("hero.fbx", swapped.replace('"@"', '"LeftFootLink"'))
        self.assertIn("is not used", self.sinew("characterize", "hero.fbx").stderr)
        self.assertEqual(self.result("characterize", "hero.fbx")["joints"], self.joints)

    def test_what_cannot_be_held_is_said(self):
        self.write("headless.json", {"head": None})
        self.assert_refused(["humanik", "mannequin.glb", "--map", "headless.json", "-o", "x.fbx"], 1, "slot Head")
        self.assertIn("HumanIK characters (1)", self.sinew("humanik", "mannequin.glb", "-o", "hero.glb").stderr)
