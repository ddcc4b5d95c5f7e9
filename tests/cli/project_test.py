"""`sinew init`, the project file, and what is found by name."""

import json
import os
import shutil

from harness import REPOSITORY, ProgramTest, bvh

ACTOR = (REPOSITORY / "tests/fixtures/v1/actor.bvh").read_text()
RECIPE = {"rootdir": "clips", "extensions": ["bvh"], "steps": [], "output": "out/{stem}.glb"}


class ProjectTest(ProgramTest):
    def test_init_finds_the_rigs_and_never_overwrites(self):
        for name in ("game/rigs/solo.bvh", "game/rigs/sequel/hero.bvh", "game/art/hero_v12.bvh"):
            self.write(name, ACTOR)
        self.write("game/rigs/notes.txt", "")
        self.sinew("init", "game", "--group=first", "--rig", "hero=game/art/hero_v12.bvh", "--engine=godot", "--sync")
        written = json.loads(self.read("game/sinew.json"))
        first = {"hero": "art/hero_v12.bvh", "solo": "rigs/solo.bvh"}
        self.assertEqual(written["rigs"], {"first": first, "sequel": {"hero": "rigs/sequel/hero.bvh"}})
        self.assertEqual(f"sinew {written['sinew']}\n", self.sinew("--version").stdout)
        seen = self.result("project", cwd=self.folder / "game/rigs/sequel")
        self.assertEqual((seen["path"], seen["engine"], seen["sync"]), ("../../sinew.json", "godot", True))
        self.assertEqual((seen["recipe_folders"], seen["scripts"]), (["../../recipes"], []))
        self.assert_refused(["init", "game"], 1, "game/sinew.json exists already")
        self.assert_refused(["init", "--rig", "gone.fbx"], 1, "there is no rig gone.fbx")

    def test_a_rig_s_name_stands_for_its_file(self):
        for name in ("art/big.bvh", "art/small.bvh", "clips/walk.bvh"):
            self.write(name, ACTOR)
        rigs = {"one": {"hero": "art\\big.bvh", "guard": "art/small.bvh"}, "two": {"hero": "art/small.bvh"}}
        self.write("sinew.json", {"rigs": rigs})
        self.sinew("retarget", "clips/walk.bvh", "--to", "art/small.bvh", "-o", "by_path.glb")
        self.sinew("retarget", "walk.bvh", "--to", "Guard", "-o", "../by_name.glb", cwd=self.folder / "clips")
        self.assertEqual(self.read("by_name.glb"), self.read("by_path.glb"))
        self.assertEqual(self.result("info", "one/hero"), self.result("info", "art/big.bvh"))
        steps = [{"op": "retarget", "to": "one/hero"}]
        self.write("deep/r.json", {**RECIPE, "rootdir": "../clips", "steps": steps, "output": "../out/{rig}.glb"})
        self.sinew("batch", self.folder / "deep/r.json", cwd="/")
        self.assertEqual(list(self.files("out")), ["big.glb"])
        call = ["retarget", "clips/walk.bvh", "-o", "x.glb", "--to"]
        self.assert_refused([*call, "hero"], 1, "name one of one/hero, two/hero")
        self.assert_refused([*call, "gaurd"], 1, 'did you mean "guard"?')

    def test_a_moved_project_rebuilds_nothing(self):
        self.write("a/rigs/hero.bvh", ACTOR)
        self.write("a/clips/walk.bvh", ACTOR)
        self.write("a/recipes/go.json", {**RECIPE, "steps": [{"op": "retarget", "to": "hero"}]})
        self.sinew("init", "a")
        self.assertEqual(self.result("batch", "a/recipes/go.json")["built"], 1)
        shutil.move(self.folder / "a", self.folder / "b")
        self.assertEqual(self.result("batch", "go", cwd=self.folder / "b/clips")["up_to_date"], 1)

    def test_shared_recipes_come_before_personal_and_stock_ones(self):
        self.write("game/sinew.json", {"recipes": ["team"]})
        self.write("game/clips/a.bvh", bvh())
        for name in ("game/team/playblasts", "game/team/day/both", "mine/recipes/day/both", "mine/recipes/own"):
            self.write(f"{name}.json", {**RECIPE, "help": name})
        self.write("game/team/hero.retarget.json", {"fingers": "off"})
        self.write("game/team/torn.json", "{")
        options = {"cwd": self.folder / "game", "env": {**os.environ, "SINEW_HOME": str(self.folder / "mine")}}
        recipes = self.result("recipes", **options)["recipes"]
        self.assertEqual(
            [(each["name"], each["origin"], not each["error"]) for each in recipes if each["origin"] != "stock"],
            [("day/both", "shared", True), ("playblasts", "shared", True), ("torn", "shared", False),
             ("day/both", "personal", False), ("own", "personal", True)],
        )
        self.assertEqual([each["name"] for each in recipes].count("playblasts"), 1)
        self.assertEqual(self.result("recipes", "day/both", **options)["summary"], "game/team/day/both")
        self.sinew("batch", "own", **options)
        self.assertEqual(list(self.files("game/out")), ["a.glb"])
        self.assertEqual(self.result("batch", "../mine/recipes/own.json", **options)["up_to_date"], 1)
        self.assertIn('did you mean "own"?', self.sinew("batch", "onw", status=1, **options).stderr)

    def test_wrong_project_files(self):
        self.write("clips/a.bvh", bvh())
        self.write("r.json", RECIPE)
        for content, words in (
            ({"sinew": "10.0", "future": 1}, "needs sinew 10.0 or newer"),
            ({"sinew": 1}, "a version as text"),
            ({"version": 2}, "version"),
            ({"rgis": {}}, 'did you mean "rigs"?'),
            ({"rigs": {"hero": "hero.fbx"}}, "must be a group of rigs"),
            ({"engine": "unrael"}, "one of unreal"),
            ({"naming": {"clip": "{stme}"}}, 'did you mean "{stem}"?'),
            ({"programs": {"maya": []}}, "a list of words"),
        ):
            with self.subTest(words):
                self.write("sinew.json", content)
                self.assert_refused(["batch", "r.json"], 1, "sinew.json: ", words)
        self.sinew("info", "clips/a.bvh")
        self.write("sinew.json", {"sinew": "0.0.99"})
        self.sinew("batch", "r.json")
