"""A user's steps and validators, and the list of tools that menus are made from."""

import shutil
import sys

from package import REPOSITORY, PackageTest, sinew
from harness import bvh

ECHO = """# /// sinew
# {"saves": false,
#  "options": [{"type": "checkbox", "name": "loud", "default": true}, {"type": "number", "name": "count"},
#   {"type": "lineedit", "name": "from", "default": "-007"}, {"type": "number", "name": "unheard", "default": 1}]}
# ///
from __future__ import annotations
import sinew

def echo(scene, loud: bool, count: int | None = None, from_="", share=1):
    print(repr((loud, count, from_, share)))

sinew.run_validator(echo)
"""


class ScriptsTest(PackageTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(REPOSITORY / "examples/python", self.folder / "game/scripts")
        settings = {"scripts": ["scripts"], "recipes": ["recipes"], "programs": {"python": sys.executable}}
        self.write("game/sinew.json", {**settings, "rigs": {"cast": {"hero": "../mannequin.fbx"}}})

    def tool(self, name):
        return next(each for each in sinew.tools("game") if each.name == name)

    def test_the_examples_are_steps_of_a_batch(self):
        self.write("game/clips/short.bvh", bvh(11))
        self.write("game/clips/long.bvh", bvh(31))
        steps = [{"op": "check-length", "most-seconds": 2, "units": 0.01, "up": "y"}, {"op": "lift", "metres": 0.25}]
        self.write("game/r.json", {"rootdir": "clips", "extensions": ["bvh"], "steps": steps, "output": "o/{stem}.glb"})
        done = self.sinew("batch", "game/r.json", status=1)
        self.assertIn("long lasts 3.0 s, and the most is 2 s", done.stdout + done.stderr)
        self.assertEqual(list(self.files("game/o")), ["short.glb"])
        found = self.result("sample", "game/o/short.glb", "--take-index", 0, "--times=0")["samples"][0]["world"]
        self.assertAlmostEqual(found[1][7], 1.75, 5)

    def test_a_script_edits_an_open_scene_and_its_error_has_no_traceback(self):
        scene = self.slide()
        self.tool("lift").run(scene, {"joint": "Head", "metres": "0.5"})
        self.assertAlmostEqual(scene.take().poses().positions[0, 1, 1], 2, 5)
        with self.refuses('did you mean "Head"', sinew.Error) as caught:
            self.tool("lift").run(scene, {"joint": "Haed"})
        self.assertNotIn("Traceback", str(caught.exception))

    def test_options_arrive_with_their_types(self):
        self.write("game/scripts/echo.py", ECHO)
        self.assertEqual(self.tool("echo").run("slide.bvh").text, "(True, None, '-007', 1)\n")
        given = {"loud": False, "count": 3, "from": "a b"}
        self.assertEqual(self.tool("echo").run("slide.bvh", given).text, "(False, 3, 'a b', 1)\n")
        with self.refuses("invalid whole number", sinew.Error):
            self.tool("echo").run("slide.bvh", {"count": 2.5})

    def test_tools_tell_what_they_take_and_give(self):
        self.write("game/recipes/broken.json", '{"steps": ')
        expected = {
            "mirror": ("operation", True, True),
            "preview": ("operation", True, False),
            "cutscene stitch": ("operation", False, True),
            "lift": ("script", True, True),
            "check-length": ("script", True, False),
            "takes-to-game": ("recipe", True, True),
            "playblasts": ("recipe", True, False),
            "cutscene-export": ("recipe", False, False),
        }
        tools = sinew.tools("game/scripts")
        found = {each.name: (each.kind, each.takes_scene, each.gives_scene) for each in tools}
        self.assertEqual({name: found[name] for name in expected}, expected)
        self.assertRegex("".join(tools.faults), "broken.json: line 1")
        own = [(each.name, each.type, each.default) for each in self.tool("lift").options if not each.is_common]
        self.assertEqual(own, [("joint", "text", "Hips"), ("metres", "number", 0.1)])
        self.assertNotIn("lift", [each.name for each in sinew.tools()])

    def test_a_recipe_offers_only_the_options_of_its_steps_and_knows_the_rigs(self):
        self.make_demo()
        options = [
            {"type": "folder", "name": "from", "required": True},
            {"type": "file", "name": "rig", "required": True},
            {"type": "checkbox", "name": "tag"},
        ]
        steps = [{"op": "retarget", "to": "{rig}"}, {"op": "footsteps", "if": "tag"}]
        recipe = {
            "rootdir": "{from}",
            "extensions": ["bvh"],
            "options": options,
            "steps": steps,
            "output": "{stem}.fbx",
        }
        self.write("game/recipes/day.json", recipe)
        day = self.tool("day")
        self.assertEqual([each.name for each in day.options], ["rig", "tag"])
        self.assertEqual(len(day.run("mocap/walk.bvh", {"rig": "hero"}, "a.fbx").outputs), 1)
        self.assertEqual(len(day.run("mocap/walk.bvh", {"rig": "hero", "tag": True}, "a.fbx").outputs), 2)
        self.assertEqual(sinew.open("a.fbx").node("pelvis").kind, "joint")
        with self.refuses("day.json: --rig is missing"):
            day.run("mocap/walk.bvh", {}, "a.fbx")

    def test_a_scene_remembers_the_rig_file_that_it_was_given(self):
        self.make_demo()
        sinew.rig_build("mannequin.fbx", "game/far/biped.rig")
        scene = sinew.open("mocap/walk.bvh")
        sinew.retarget(scene, to="mannequin.fbx", skeleton_only=True)
        joints = [each.name for each in scene.nodes]
        sinew.rig_apply(scene, rig="game/far/biped.rig")
        self.assertGreater(len(scene.nodes), len(joints))
        sinew.rig_bake(scene)
        self.assertEqual([each.name for each in scene.nodes], joints)
