"""The rig commands through files, held against the Autodesk SDK; and the snippets and the example of docs/rigs.md."""

import json
import re
import shutil

import numpy as np
from harness import BUILD, REPOSITORY, ProgramTest
from outside import Glb, local_matrix, read_with_sdk, validator_errors

THROUGH_A_FILE = 0.0005  # metres
FRAMES = 31
TIMES = (0, 0.3, 0.5, 1)
JOINTS = ("pelvis", "head", "lowerarm_l", "hand_l", "index_03_l", "hand_r", "calf_l", "ball_r")
REAL_CLIP = REPOSITORY.parent / "shared/corpus/mocap/bandai1_kick_normal.bvh"
BLADE = "v 0 0 0\nv 0.05 0 0\nv 0 0 0.8\nf 1 2 3\n"


def snippets(kind):
    return re.findall(rf"```{kind}\n(.*?)```", (REPOSITORY / "docs/rigs.md").read_text(encoding="utf-8"), re.DOTALL)


def matrices(scene, seconds):
    """The SDK leaves out a take in which nothing leaves its rest."""
    seconds = seconds if "animations" in scene.tree else None
    return {node["name"]: matrix for node, matrix in zip(scene.nodes, scene.world(seconds))}


class RigTest(ProgramTest):
    def make_project(self):
        self.run_program(BUILD / "make_sample_project", ".", FRAMES)
        self.sinew("rig", "build", "mannequin.fbx", "-o", "mannequin.rig")
        self.sinew("retarget", "mocap/walk.bvh", "--to", "mannequin.fbx", "-o", "walk.fbx")

    def seen(self, name):
        return read_with_sdk(self.folder / name) if name.endswith(".fbx") else Glb(self.folder / name)

    def assert_same_poses(self, first, second, joints=JOINTS):
        a, b = self.seen(first), self.seen(second)
        for seconds in TIMES:
            here, there = a.positions(seconds), b.positions(seconds)
            self.assertLess(max(np.linalg.norm(here[joint] - there[joint]) for joint in joints), THROUGH_A_FILE)

    def test_the_family_is_listed_and_wrong_calls_are_explained(self):
        self.assertIn("rig bake", self.sinew("help", "rig").stdout)
        self.assertEqual(self.sinew("help", "rig", "bake").stdout, self.sinew("rig", "bake", "--help").stdout)
        self.assert_refused(["rig"], 2, "rig build")
        self.assert_refused(["rig", "bakr", "x"], 2, 'did you mean "rig bake"')
        self.assert_refused(["rig", "info", "parachut"], 1, "parachute")
        self.write("bad.rig", "joint a\njoint b(parent: c)\n")
        self.assert_refused(["rig", "info", "bad.rig"], 1, "bad.rig: line 2, column 17")
        self.write("tail.rig", snippets("rig")[1])
        self.assert_refused(["rig", "bake", "tail.rig", "--take", "wig", "-o", "x.glb"], 1, "it has wag")
        self.assert_refused(["rig", "info", "tail.rig", "--param", "count=1"], 1, "from 2 to 64")
        self.assert_refused(["rig", "info", "tail.rig", "--param", "count"], 2, "NAME=VALUE")

    def test_a_rig_uses_only_files_in_its_folder(self):
        self.write("outside.rig", "joint a\n")
        self.write("rigs/parts/inside.rig", "joint a\n")
        (self.folder / "rigs/link.rig").symlink_to("../outside.rig")
        self.write("rigs/main.rig", 'use "parts/inside.rig"\n')
        self.assertEqual(self.result("rig", "info", "rigs/main.rig")["rigs"][0]["joints"], ["a"])
        for path in ("../outside.rig", "link.rig", self.folder / "outside.rig"):
            self.write("rigs/main.rig", f'use "{path}"\n')
            self.assert_refused(["rig", "info", "rigs/main.rig"], 1, "outside the file's folder")

    def test_the_manual_s_rigs_work(self):
        stick, tail, booms, lantern = snippets("rig")
        self.sinew("rig", "bake", self.write("stick.rig", stick), "-o", "stick.fbx")
        np.testing.assert_allclose(self.seen("stick.fbx").positions()["tip"], (0, 1, 0.5), atol=1e-6)

        # The file remembers the parameter and the attribute's keys.
        self.write("tail.rig", tail)
        self.sinew("rig", "bake", "tail.rig", "--take", "wag", "--param=count=3", "--keep-controls", "-o", "keyed.fbx")
        self.sinew("rig", "bake", "keyed.fbx", "-o", "tail.glb")
        at, angle = self.seen("tail.glb").positions(1), np.radians(20 * np.sin(-0.5))
        self.assertEqual(sorted(at), ["tail_1", "tail_2", "tail_3"])
        wanted = (0.12 + 0.12 * np.cos(angle), 0.6 + 0.12 * np.sin(angle), 0)
        np.testing.assert_allclose(at["tail_2"], wanted, atol=1e-5)

        self.sinew("rig", "bake", self.write("booms.rig", booms), "--take", "step", "--keep-controls", "-o", "ik.glb")
        self.sinew("rig", "match", "ik.glb", "--to", "fk", "-o", "fk.glb")
        self.sinew("rig", "bake", "fk.glb", "-o", "booms.glb")
        np.testing.assert_allclose(self.seen("booms.glb").positions(1)["left_c"], (0.2, 0.4, 0.2), atol=1e-5)

        (about,) = self.result("rig", "info", self.write("lantern.rig", lantern))["rigs"]
        self.assertEqual([control["role"] for control in about["controls"]], ["right_hand", None])

    def test_controls_survive_every_format_and_conversion(self):
        self.make_project()
        self.write("mannequin.rig", self.read("mannequin.rig").decode() + snippets("biped")[0])
        for name, *options in (("a.fbx", "--encoding", "ascii"), ("b.glb",), ("c.fbx", "--for", "unreal")):
            self.sinew("rig", "apply", "walk.fbx", "--rig", "mannequin.rig", "--ik", "arms", "-o", name, *options)
            self.sinew("rig", "space", name, "--control", "*hand_ik", "--to", "chest", "--range", "5..9", "-o", name)
            self.assert_same_poses("walk.fbx", name)
            done = self.sinew("rig", "bake", "mannequin.rig", "--from", name, "-o", "baked.fbx")
            self.assertNotIn("skeleton", done.stderr)
            self.assert_same_poses("walk.fbx", "baked.fbx")
        added = self.seen("baked.fbx").positions().keys() - self.seen("walk.fbx").positions().keys()
        self.assertEqual(added, {"elbow_bulge"})
        self.assertEqual(validator_errors(self.folder / "b.glb"), [])
        shown = self.seen("a.fbx").positions(0.3)
        self.assertLess(np.linalg.norm(shown["left_hand_ik"] - shown["hand_l"]), THROUGH_A_FILE)

        self.assert_refused(["rig", "space", "a.fbx", "--control", "cog", "--to", "moon", "-o", "x.fbx"], 1, "world")
        self.assert_refused(["rig", "match", "walk.fbx", "--to", "ik", "-o", "x.fbx"], 1, "rig apply")
        self.assert_refused(["rig", "apply", "mocap/run.bvh", "--rig", "mannequin.rig", "-o", "x.fbx"], 1, "retarget")
        (self.folder / "mannequin.rig").rename(self.folder / "renamed.rig")
        self.assert_refused(["rig", "bake", "a.fbx", "-o", "x.fbx"], 1, "mannequin.rig", "--rig")
        self.sinew("rig", "bake", "a.fbx", "--rig", "renamed.rig", "-o", "x.fbx")

    def test_two_characters_keep_their_own_controls(self):
        self.make_project()
        text = (self.folder / "mocap/walk.bvh").read_text()
        skeleton, motion = text.removeprefix("HIERARCHY\n").split("MOTION\n")
        both = "".join(re.sub(r"(ROOT|JOINT) ", rf"\1 {name}:", skeleton) for name in "ab")
        rows = motion.splitlines()
        rows[2:] = [f"{row} {row}" for row in rows[2:]]
        self.write("two.bvh", "\n".join([f"HIERARCHY\n{both}MOTION", *rows, ""]))
        self.sinew("convert", "two.bvh", "-o", "two.glb")
        self.sinew("rig", "build", "two.glb", "--character", "b", "-o", "actor.rig")
        self.assert_refused(["rig", "apply", "two.glb", "--rig", "actor.rig", "-o", "x.glb"], 1, "from a:, b:")
        self.sinew("rig", "apply", "two.glb", "--rig", "actor.rig", "--character", "a", "-o", "x.glb")
        self.sinew("rig", "apply", "x.glb", "--rig", "actor.rig", "--character", "b", "-o", "x.glb")
        keyed = self.result("rig", "space", "x.glb", "--control", "b:cog", "--to", "driver_root", "-o", "x.glb")
        self.assertEqual(keyed["takes"][0]["keyed"], ["b:cog"])
        self.sinew("rig", "bake", "x.glb", "-o", "baked.glb")
        self.assertEqual(self.seen("baked.glb").positions().keys(), self.seen("two.glb").positions().keys())
        self.assert_same_poses("two.glb", "baked.glb", self.seen("two.glb").positions())

    def test_props_exported_apart_line_up_on_their_joint(self):
        self.make_project()
        self.write("lantern.rig", snippets("rig")[3])
        self.write("sword.obj", BLADE)
        self.sinew("rig", "apply", "walk.fbx", "--rig", "mannequin.rig", "-o", "scene.fbx")
        self.sinew("rig", "attach", "scene.fbx", "--prop", "lantern.rig", "-o", "scene.fbx")
        self.sinew("rig", "attach", "scene.fbx", "--prop", "sword.obj", "--joint", "left_hand", "-o", "scene.fbx")
        self.sinew("rig", "attach", "scene.fbx", "--prop", "grapple", "-o", "scene.fbx")
        self.sinew("rig", "detach", "scene.fbx", "--prop", "sword", "--range", "12..", "-o", "scene.fbx")
        self.sinew("convert", "scene.fbx", "--to-up", "z", "-o", "turned.fbx")
        by_role = self.result("rig", "export", "scene.fbx", "--prop", "sword", "--joint", "chest", "-o", "back.fbx")
        self.assertEqual(by_role["joint"], "spine_03")
        whole = self.seen("scene.fbx")
        np.testing.assert_allclose(whole.positions(1)["sword:prop_root"], whole.positions(0.4)["hand_l"], atol=1e-5)
        for scene, suffix in (("scene.fbx", ".fbx"), ("scene.fbx", ".glb"), ("turned.fbx", ".fbx")):
            self.assertNotIn("warning", self.sinew("rig", "export", scene, "-o", "hero" + suffix).stderr)
            hero = self.seen("hero" + suffix)
            self.assertLessEqual(hero.positions().keys(), self.seen("walk.fbx").positions().keys())
            for prop, joint in (("lantern", "hand_r"), ("sword", "hand_l"), ("grapple", "hand_l")):
                told = self.result("rig", "export", scene, "--prop", prop, "-o", "prop" + suffix)
                self.assertEqual(told["joint"], joint)
                alone = self.seen("prop" + suffix)
                for seconds in (0.3, 1):
                    self.assert_lined_up(whole, matrices(hero, seconds)[joint], alone, seconds, scene == "turned.fbx")

    def assert_lined_up(self, whole, joint, prop, seconds, is_z_up):
        """The SDK stands each Z-up file upright, which a game does only once. Such a file has other joint axes."""
        wanted, found = matrices(whole, seconds), matrices(prop, seconds)
        carrier = joint @ local_matrix(rotation=(0.5**0.5, 0, 0, 0.5**0.5)) if is_z_up else joint
        moving = [node["name"] for node in prop.nodes if node["name"] != "RootNode" and "skin" not in node]
        self.assertTrue(moving)
        columns = slice(3 if is_z_up else 0, 4)
        for name in moving:
            np.testing.assert_allclose((carrier @ found[name])[:, columns], wanted[name][:, columns], atol=2e-4)

    def test_the_example_swings_a_clip_from_the_driver_root(self):
        self.make_project()
        for clip in ("run", "turn"):
            (self.folder / f"mocap/{clip}.bvh").unlink()
        if REAL_CLIP.exists():
            shutil.copy(REAL_CLIP, self.folder / "mocap")
        self.write("swing.json", json.loads((REPOSITORY / "examples/swing/recipe.json").read_text()))
        self.sinew("batch", "swing.json")
        for clip in (self.folder / "mocap").iterdir():
            self.sinew("retarget", clip, "--to", "mannequin.fbx", "-o", "plain.fbx")
            plain, swung = self.seen("plain.fbx"), self.seen(f"swung/{clip.stem}.fbx")
            last = (plain.key_count() - 1) / 30
            for seconds in (0, 10 / 30, last):
                before, after = plain.positions(seconds), swung.positions(seconds)
                pivot, angle = before["head"] + (0, 0.5, 0), np.radians(30 - 60 * seconds / last)
                turn = np.array([[1, 0, 0], [0, np.cos(angle), -np.sin(angle)], [0, np.sin(angle), np.cos(angle)]])
                for joint in JOINTS:
                    wanted = pivot + turn @ (before[joint] - pivot)
                    self.assertLess(np.linalg.norm(wanted - after[joint]), THROUGH_A_FILE)
