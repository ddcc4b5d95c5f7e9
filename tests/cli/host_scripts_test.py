"""The Maya and MotionBuilder scripts, installed from the layout of the Windows zip, against stand-ins."""

import os
import runpy
import shutil
import subprocess
import sys
from types import SimpleNamespace
from unittest import mock

import maya_stand_in
import motionbuilder_stand_in
from harness import BUILD, REPOSITORY
from host_scenes import HostTest, sinew
from sinew.host import Changes, Channel


class ScriptTest(HostTest):
    def unzip(self, **modules):
        self.enter(mock.patch.dict(sys.modules, modules))
        self.unzipped = self.folder / "it's sinew 工具"
        return shutil.copytree(REPOSITORY / "integrations", self.unzipped / "integrations")

    def footsteps(self):
        (take,) = self.result("footsteps", "hero.fbx")["takes"]
        return [(each["name"], 10 + each["frame"]) for each in take["events"]]


class MayaTest(ScriptTest):
    def setUp(self):
        super().setUp()
        self.scene.node("spine_01").name = "spine 01"  # as one from 3ds Max has, which Maya spells otherwise
        maya = maya_stand_in.module_for(self.scene, self.folder)
        self.maya, self.module = maya.cmds, self.unzip(maya=maya) / "maya"
        runpy.run_path(str(self.module / "install_sinew.py"))["onMayaDroppedPythonFile"](None)
        self.take_the_screen_of(sys.modules["sinew_maya"].host)

    def click(self, *labels):
        item = self.maya._menus["sinewMenu"]
        for label in labels:
            item = item[label]
        exec(item, {})

    def test_it_starts_from_its_module_with_only_the_zips_files(self):
        self.assertEqual(self.read("maya/modules/sinew.mod").decode(), f"+ sinew 1 {self.module}\n")
        shutil.copytree(REPOSITORY / "python/sinew", self.unzipped / "python/sinew")
        shutil.copy(BUILD / "libsinew.so", self.unzipped)
        self.write("fake/maya.py", "cmds = mel = None")
        code = "import sinew_maya as m; m.host.scene_path = str; print(m.sinew.__file__, *m.host.submenus())"
        environment = {"PYTHONPATH": os.pathsep.join(["fake", str(self.module / "scripts")]), "HOME": str(self.folder)}
        printed = subprocess.check_output([sys.executable, "-c", code], cwd=self.folder, env=environment, text=True)
        self.assertRegex(printed, "工具/python/sinew/__init__.py Edit Report .*Recipes")

        self.maya._menus.clear()
        runpy.run_path(str(self.module / "scripts/userSetup.py"))
        self.write("home/recipes/mine.json", {"rootdir": ".", "steps": [{"op": "mirror"}], "output": "o/{stem}.fbx"})
        self.click("Refresh")
        self.click("Recipes", "mine box")
        self.assertEqual(self.asked[0][0].tool.name, "mine")
        self.assertIn("sinew_recipe_mine", self.maya._commands)

    def test_a_round_trip_is_one_undo_and_leaves_the_settings(self):
        self.maya._selection.append("lambert1")
        self.click("Edit", "Mirror")
        self.assert_moves_as("mirror")
        ((selection, settings),) = self.maya._exported
        self.assertIn("|root|pelvis|thigh_l", selection)
        baking = [settings["FBXExportBakeComplex" + each] for each in ("Animation", "Start", "End")]
        self.assertEqual((baking, settings["FBXExportConvertUnitString"]), (["true", "10", "50"], "cm"))
        self.assertEqual((self.maya._selection, self.maya._fbx), (["|root", "lambert1"], [{"the user's": "own"}]))
        self.assertEqual((self.maya._chunks, self.maya._is_in_chunk, self.shown), (["sinew mirror"], False, []))

    def test_events_replace_our_bookmarks_and_a_trim_sets_the_range(self):
        self.maya._bookmarks["mine"] = {"name": "Mine", "timeRangeStart": 0}
        self.maya._bookmarks["sinewEvent9"] = {"name": "Referenced", "timeRangeStart": 0}
        self.maya._referenced.add("sinewEvent9")
        for _ in range(2):
            self.click("Edit", "Footsteps")
        found = [(each["name"], each["timeRangeStart"]) for each in self.maya._bookmarks.values()]
        self.assertEqual(found, [("Mine", 0), ("Referenced", 0), *self.footsteps()])
        self.answers.append({"values": {"range": "20..30"}})
        self.click("Edit", "Trim")
        self.assertEqual(self.maya._range, [20, 30])

    def test_faults_are_told(self):
        self.maya._locked = {"|root|pelvis|thigh_l|calf_l.rotate" + axis for axis in "XYZ"}
        self.click("Edit", "Hinge")
        self.assertRegex(self.shown.pop(), "got no keys: calf_l.rotate")
        self.maya._locked, self.maya._offset = set(), {"|root|pelvis"}
        self.click("Edit", "Mirror")
        self.assertRegex(self.shown.pop(), "got no keys: pelvis.translate")
        self.maya._locked = {"export"}
        self.click("Edit", "Hinge")
        self.assertIn("the disk is full", self.shown.pop())
        self.assertEqual((self.maya._selection, self.maya._fbx), (["|root"], [{"the user's": "own"}]))
        self.maya._selection = []
        self.click("Edit", "Hinge")
        self.assertIn("Select", self.shown.pop())


class MotionBuilderTest(ScriptTest):
    def setUp(self):
        super().setUp()
        self.studio = motionbuilder_stand_in.Studio(self.scene, self.folder)
        runpy.run_path(str(self.unzip(pyfbsdk=self.studio.module) / "motionbuilder/sinew_motionbuilder.py"))
        self.host = sys.modules["sinew_motionbuilder"].host
        self.take_the_screen_of(self.host)
        self.studio.models["pelvis"].Selected = True

    def press(self, name):
        runpy.run_path(str(self.folder / f"config/Scripts/sinew/{name}.py"))

    def test_it_starts_from_its_startup_script_and_a_refresh_adds_tools(self):
        del sys.modules["sinew_motionbuilder"], sys.path[-2]
        menus = self.studio.menus = motionbuilder_stand_in.Menus()
        runpy.run_path(str(self.folder / "startup/start_sinew.py"))
        self.take_the_screen_of(sys.modules["sinew_motionbuilder"].host)
        self.write("home/recipes/a/b.json", {"rootdir": ".", "steps": [{"op": "mirror"}], "output": "o/{stem}.fbx"})
        menus._click("sinew", "Refresh")
        menus._click("sinew/Recipes", "a: b")
        self.assertEqual([form.tool.name for form, _ in self.asked], ["a/b"])
        self.assertEqual(menus._items[None], ["File", "sinew", "Help"])
        self.assertEqual(menus._items["sinew"][-3:], ["Recipes", "Write cut list", "Refresh"])

    def test_a_hotkey_keys_a_copy_of_the_take(self):
        self.press("sinew_mirror")
        self.assert_moves_as("mirror")
        self.assertEqual((self.studio.system.CurrentTake.Name, self.shown), ("walk mirror", []))
        self.assertLessEqual({"root", "pelvis", "foot_l", "head"}, self.studio.exported[0])
        self.assertEqual(self.studio.selection(), [self.studio.models["pelvis"]])

    def test_visibility_comes_back_in_steps(self):
        self.host.apply(Changes("hide", 10, 50, False, [Channel(("root",), "visibility", [(10, 1), (50, 0)])], []))
        self.assertEqual(self.scene.take().curve("root", "visibility").values.tolist(), [1, 0])
        self.assertEqual([key.Interpolation for key in self.studio.found[0].FCurve.Keys], ["constant"] * 2)

    def test_events_become_marks_on_the_same_take(self):
        for _ in range(2):
            self.press("sinew_footsteps")
        self.assertIs(self.studio.system.CurrentTake, self.studio.first_take)
        expected = {frame: f"sinew: {name}" for name, frame in self.footsteps()}
        self.assertEqual(dict(self.studio.first_take._marks), {**expected, 11: "Mine"})

    def test_faults_are_told(self):
        self.studio.locked.add(("calf_l", "Lcl Rotation"))
        self.press("sinew_hinge")
        self.assertRegex(self.shown.pop(), "got no keys: calf_l.rotate")
        self.studio.character.ActiveInput = True
        self.press("sinew_hinge")
        self.assertIn("Plot Hero", self.shown.pop())
        self.studio.models["pelvis"].Selected = False
        self.press("sinew_hinge")
        self.assertIn("Select", self.shown.pop())

    def test_the_shot_track_splits_a_sequence(self):
        self.run_program(BUILD / "make_sample_cutscene", "patrol")
        self.sinew("cutscene", "stitch", "patrol/scene_data/patrol.json", "-o", "patrol.fbx")
        self.host.choose_output = lambda pattern: str(self.folder / "story.otio")

        def write():
            self.studio.menus._click("sinew", "Write cut list")
            return self.shown.pop()

        self.assertIn("no shot track", write())
        self.studio.add_track([("muted", None, 0, 5)], Mute=True)
        self.studio.add_track([("other", None, 0, 5)])
        self.studio.edit.Childs.append(SimpleNamespace(Tracks=[], Childs=[]))
        shots = [("shot_10", "cam_1025", 101, 121), ("cam_1010", None, 121, 151)]
        track = self.studio.add_track(shots, self.studio.edit.Childs[0])
        self.assertIn("Select one", write())
        track.Selected = True
        self.assertEqual(write(), f"Wrote {self.folder}/story.otio")
        self.sinew("cutscene", "split", "patrol.fbx", "--cuts", "story.otio", "-o", "parts")
        sequence = sinew.open(self.folder / "patrol.fbx")
        self.assertEqual(len(list(self.folder.glob("parts/cameras/*.fbx"))), 2)
        for shot, camera, first, count in [("10", "cam_1025", 101, 20), ("1010", "cam_1010", 121, 30)]:
            part = sinew.open(self.folder / f"parts/cameras/cam_{shot}.fbx")
            found = part.take().poses().positions.tolist()
            self.assertEqual(len(found), count)
            wanted = sequence.take().poses([first / 30]).positions.tolist()[0][sequence.node(camera).index]
            for a, b in zip(found[0][part.node(camera).index], wanted):
                self.assertAlmostEqual(a, b, places=4)
