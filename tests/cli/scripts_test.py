"""A studio's own scripts: as a whole recipe, as a step and as a command, under Python and Blender."""

import json
import os
import sys
import unittest

import numpy as np
from harness import BUILD, SANITIZED, ProgramTest, bvh

# As older batch tools have it, with braces around the list.
OLDER_RECIPE = """{
  "extensions": ["ma"],
  "rootdir": "art/scenes",
  "batchscript": "ship.py",
  "pythonversion": "MAYAPY2024",
  "options":
    {
      {"type": "checkbox", "text": "Bake }", "default": 1, "cmd_arg": "--bake_all"},
      {"type": "checkbox", "text": "Talk", "default": 0, "cmd_arg": "--talk"},
      {"type": "label", "text": "Changelist:"},
      {"type": "lineedit", "name": "list_name", "default": "Game | $(touch x); `id` > y", "cmd_arg": "--changelist"}
    %s
}"""
TELL_ARGUMENTS = "import json, os, sys\nprint(json.dumps([os.getcwd(), *sys.argv[1:]]))\n"

LIFT = """#!/usr/bin/env python3
# /// sinew
# {"name": "lift", "help": "Raise the hips\\nBy some units.", "format": "bvh",
#  "options": [{"type": "number", "text": "How far", "name": "by", "default": 7}]}
# ///
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("files", nargs=2)
parser.add_argument("--by", type=float)
given = parser.parse_args()
lines = open(given.files[0]).read().splitlines()
first = next(i for i, line in enumerate(lines) if line.startswith("Frame Time")) + 1
rows = [line.split() for line in lines[first:]]
rows = [" ".join([row[0], str(float(row[1]) + given.by), *row[2:]]) for row in rows]
open(given.files[1], "w").write("\\n".join(lines[:first] + rows))
"""

MOVE_IN_BLENDER = """import sys, bpy
source, target, flag, metres = sys.argv[sys.argv.index("--") + 1:]
assert bpy.app.background and flag == "--metres"
if "fail" in source:
    raise ValueError("no such luck")
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath=source)
holder = bpy.data.objects.new("Holder", None)
bpy.context.collection.objects.link(holder)
for each in bpy.data.objects:
    if each.parent is None and each != holder:
        each.parent = holder
holder.location.x = float(metres)
scene = bpy.context.scene
scene.frame_start, scene.frame_end = (round(frame) for frame in bpy.data.actions[0].frame_range)
bpy.ops.export_scene.fbx(filepath=target, add_leaf_bones=False, bake_anim_use_all_actions=False,
                         bake_anim_use_nla_strips=False, bake_anim_simplify_factor=0)
"""


class ScriptTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "temporary").mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.folder / "temporary")}
        programs = {"MAYAPY2024": [sys.executable, "-S"], "python": [sys.executable, "-S"]}
        self.write("sinew.json", {"recipes": ["recipes"], "scripts": ["scripts"], "programs": programs})

    def tearDown(self):
        self.assertEqual([name for name in os.listdir(self.folder / "temporary") if "sinew" in name], [])

    def sinew(self, *arguments, **options):
        return super().sinew(*arguments, env=self.environment, **options)

    def place(self, path, node, seconds=0):
        sampled = self.result("sample", path, "--take-index", 0, f"--times={seconds}")
        index = [each["name"] for each in sampled["nodes"]].index(node)
        return np.array(sampled["samples"][0]["world"][index][3::4])


class BatchscriptTest(ScriptTest):
    def setUp(self):
        super().setUp()
        self.write("art/scenes/-a b.ma", "not for sinew to read")
        self.write("scripts/ship.py", TELL_ARGUMENTS)
        self.write("recipes/ship.json", OLDER_RECIPE % "}")

    def told(self, *arguments, **options):
        (clip,) = self.result("batch", *arguments, **options)["clips"]
        return json.loads(clip["results"][0]["printed"]) if clip["state"] == "built" else None

    def test_the_older_form_runs_as_it_stands(self):
        start = [str(self.folder.resolve()), str(self.folder.resolve() / "art/scenes/-a b.ma")]
        self.assertEqual(self.told("ship"), [*start, "--bake_all", "--changelist", "Game | $(touch x); `id` > y"])
        self.assertEqual(sorted(os.listdir(self.folder)), ".sinew art recipes scripts sinew.json temporary".split())
        self.write("recipes/ship.json", OLDER_RECIPE % "]")
        self.assertIsNone(self.told("ship.json", cwd=self.folder / "recipes"))
        flags = ["--talk", "--changelist=-x"]
        self.assertEqual(self.told("ship", "--no-bake_all", *flags), [*start, *flags])

    def test_it_runs_again_when_the_script_or_the_file_changes(self):
        self.write("scripts/ship.py", TELL_ARGUMENTS + "open(sys.argv[1], 'a').write('!')\n")
        self.assertEqual([bool(self.told("ship")) for _ in range(2)], [True, False])
        self.write("art/scenes/-a b.ma", "saved again")
        self.assertTrue(self.told("ship"))
        self.write("scripts/ship.py", TELL_ARGUMENTS)
        self.assertTrue(self.told("ship"))

    def test_with_an_output_all_its_files_are_written_or_none(self):
        recipe = {"rootdir": "art", "extensions": ["ma"], "batchscript": "ship.py", "output": "out/{stem}.anim"}
        self.write("r.json", recipe)
        script = "import sys\nopen(sys.argv[2], 'w').write('%s')\nopen(sys.argv[2] + '.meta', 'w').write('m')\n"
        self.write("ship.py", script % "one")
        self.sinew("batch", "r.json")
        self.write("ship.py", script % "two" + "sys.exit('no licence')")
        self.assertRegex(self.sinew("batch", "r.json", status=1).stderr, "a b.ma: ship.py: .* status 1: no licence")
        self.write("ship.py", "")
        self.assertIn("ship.py wrote nothing", self.sinew("batch", "r.json", status=1).stderr)
        self.write("ship.py", script % "three" + "import time; time.sleep(60)")
        self.sinew("batch", "r.json", "--timeout", 0.3, status=1)
        self.assertEqual(self.files("out"), {"-a b.anim": b"one", "-a b.anim.meta": b"m"})

    def test_a_missing_program_or_script_is_refused_before_any_work(self):
        self.write("sinew.json", {"recipes": ["recipes"], "scripts": ["scripts"]})
        self.assert_refused(["batch", "ship"], 1, "no program is set for the pythonversion MAYAPY2024", "sinew.json")
        self.write("sinew.json", {"recipes": ["recipes"], "scripts": ["scripts"], "programs": {"MayaPy2024": "bin/m"}})
        self.assert_refused(["batch", "ship"], 1, "there is no program ./bin/m")
        self.environment["SINEW_HOME"] = str(self.folder / "mine")
        self.write("mine/settings.json", {"programs": {"MAYAPY2024": sys.executable}})
        self.assertTrue(self.told("ship"))
        (self.folder / "scripts/ship.py").unlink()
        self.assert_refused(["batch", "ship"], 1, "there is no script ship.py")


class HeaderTest(ScriptTest):
    def setUp(self):
        super().setUp()
        self.write("in/a.bvh", bvh())
        self.write("scripts/hips/raise.py", "\ufeff" + LIFT.replace("\n", "\r\n"))
        self.write("scripts/library.py", "def helper(): pass\n")

    def test_it_is_a_command(self):
        self.assertRegex(self.sinew("help").stdout, r"Scripts:\n  lift +Raise the hips\n\n")
        self.assertRegex(self.sinew("lift", "--help").stdout, r"By some units.(.|\n)*--by X +How far \(default 7\)")
        self.sinew("lift", "a.bvh", "--by", -20, "--up", "y", "-o", "../b.bvh", cwd=self.folder / "in")
        np.testing.assert_allclose(self.place("b.bvh", "Hips", 0.5), [50, 30, 0], atol=1e-4)

    def test_it_is_a_step_among_others_and_events_pass_it(self):
        self.write("in/a.events.json", {"takes": [{"name": "a", "events": [{"name": "Shout", "time": 0.6}]}]})
        trim = {"op": "trim", "range": "2..end", "up": "y", "units": 0.01}
        steps = [trim, {"op": "lift"}, {"op": "lift", "by": 3}, {"op": "export"}]
        self.write("r.json", {"rootdir": "in", "extensions": ["bvh"], "steps": steps, "output": "out/{stem}.fbx"})
        self.sinew("batch", "r.json")
        np.testing.assert_allclose(self.place("out/a.fbx", "Hips"), [20, 60, 0], atol=1e-4)
        (take,) = self.result("events", "out/a.fbx")["takes"]
        self.assertEqual(take["name"], "a")
        self.assertEqual([(each["name"], each["frame"]) for each in take["events"]], [("Shout", 4)])
        self.assertEqual(self.result("batch", "r.json")["built"], 0)
        self.write("scripts/hips/raise.py", LIFT.replace("7", "8"))
        self.sinew("batch", "r.json")
        np.testing.assert_allclose(self.place("out/a.fbx", "Hips"), [20, 61, 0], atol=1e-4)

    def test_wrong_headers_are_listed_and_refused(self):
        for old, new, words in (
            ('"format"', '"fromat"', 'did you mean "format"?'),
            ('"default": 7', '"default": 7,', "line 4"),
            ("# ///\n", "", "must end with the line # ///"),
            ('"lift"', '"convert"', 'a command "convert" of its own'),
            ('"by"', '"units"', 'every command has an option "units"'),
        ):
            with self.subTest(words):
                self.write("scripts/hips/raise.py", LIFT.replace(old, new))
                (script,) = self.result("project")["scripts"]
                self.assertIn(words, script["error"])
                if script["name"] != "convert":
                    self.assert_refused([script["name"], "in/a.bvh", "-o", "b.bvh"], 1, "raise.py: ", words)


@unittest.skipIf(SANITIZED, "it only waits on Blender")
class BlenderTest(ScriptTest):
    def test_a_step_in_blender_between_two_of_sinew_s(self):
        self.run_program(BUILD / "make_sample_project", "sample", 40)
        self.write("in/walk.bvh", self.read("sample/mocap/walk.bvh").decode())
        self.write("in/fail.bvh", self.read("sample/mocap/walk.bvh").decode())
        self.write("move.py", MOVE_IN_BLENDER)
        first = [{"op": "retarget", "to": "sample/mannequin.fbx", "skeleton-only": True}, {"op": "footsteps"}]
        steps = [*first, {"batchscript": "move.py", "pythonversion": "BLENDER", "if": "metres"}, {"op": "export"}]
        options = [{"type": "number", "cmd_arg": "--metres"}]
        recipe = {"rootdir": "in", "extensions": ["bvh"], "options": options, "steps": steps}
        self.write("r.json", {**recipe, "output": "out{metres}/{stem}.glb"})
        self.sinew("batch", "r.json", "--metres", 0, "walk.bvh")
        said = self.sinew("batch", "r.json", "--metres", 2, status=1).stderr
        self.assertRegex(said, "fail.bvh: move.py: .*no such luck")
        for joint in ("pelvis", "hand_l", "foot_r"):
            moved = self.place("out2/walk.glb", joint, 0.5) - self.place("out0/walk.glb", joint, 0.5)
            np.testing.assert_allclose(moved, [2, 0, 0], atol=1e-3)
        events = [self.result("events", f"out{metres}/walk.glb")["takes"][0]["events"] for metres in (0, 2)]
        self.assertTrue(events[0])
        self.assertEqual(*events)
