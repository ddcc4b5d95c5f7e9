"""sinew.host, inside a host whose scene is one of sinew's own."""

import ast
import dataclasses
import json
import os
from unittest import mock

import numpy as np
from harness import BUILD, REPOSITORY
from host_scenes import HostTest, positions, sinew
from sinew.host import Entry, Host, Shot, mel_path, write_cut_list

SCRIPT = """# /// sinew
# {"name": "%s", "help": "Copy it", "pythonversion": "python3"}
# ///
import shutil, sys
shutil.copy(sys.argv[1], sys.argv[2])
"""


class PlainHost(Host):
    def __init__(self, scene, folder):
        self.scene, self.path, self.frames, self.applied, self.exports = scene, folder / "hero.ma", (10, 50), [], []

    def scene_path(self):
        return str(self.path)

    def export(self, path):
        self.exports.append(path)
        self.scene.save(path)
        return self.frames

    def apply(self, changes):
        self.applied.append(changes)
        take, fps = self.scene.take(), self.scene.fps
        take.set_range(changes.first / fps, changes.last / fps)
        for each in changes.channels:
            frames, values = np.array(each.keys).T
            values = values / (100 * self.scene.metres_per_unit if each.name.startswith("translate") else 1)
            take.set_curve(each.path[-1], each.name, sinew.Curve(frames / fps, values))
        return []


class RoundTripTest(HostTest):
    def setUp(self):
        super().setUp()
        self.host = PlainHost(self.scene, self.folder)
        self.take_the_screen_of(self.host)

    def run_form(self, name, kind="operation", **answer):
        self.answers.append(answer)
        self.host.run(kind, name, shows_form=True)

    def test_a_script_starts_although_the_host_has_a_python_of_its_own(self):
        self.write("home/scripts/copy.py", SCRIPT % "duplicate")
        with mock.patch.dict(os.environ, PYTHONHOME=str(self.folder)):
            self.host.run("script", "duplicate")
            self.assertEqual(os.environ["PYTHONHOME"], str(self.folder))
        self.assertIn("The animation is as it was.", self.shown.pop())

    def test_only_what_changed_comes_back(self):
        self.host.run("operation", "hinge")
        self.assert_moves_as("hinge")
        (changes,) = self.host.applied
        joints = {each.path[-1].split("_")[0] for each in changes.channels}
        self.assertLessEqual(joints, {"upperarm", "lowerarm", "hand", "thigh", "calf", "foot"})
        self.assertEqual(changes.channels[0].path[:2], ("root", "pelvis"))
        self.assertEqual((self.asked, self.shown, changes.has_new_range), ([], [], False))
        self.assertFalse(os.path.exists(os.path.dirname(self.host.exports[0])))

    def test_other_units_axes_and_rotation_orders_do_not_leak_in(self):
        self.scene.save(self.folder / "hero.fbx", to_units=1, to_up="z")
        self.scene = self.host.scene = sinew.open(self.folder / "hero.fbx")
        self.run_form("mirror", values={"for": "maya"})
        self.assert_moves_as("mirror")
        for each in self.host.applied[0].channels:
            self.assertLess(np.abs(np.diff(np.array(each.keys)[:, 1])).max(), 90, each.path)

    def test_a_file_is_retargeted_onto_the_selection_and_the_form_is_remembered(self):
        self.answers = [{}, {"source": '"mocap/run.bvh"'}]
        self.host.run("operation", "retarget")
        self.assertEqual([fault for _, fault in self.asked], ["", "Fill in: to"])
        self.assert_moves_as("retarget --to mannequin.fbx", source="mocap/run.bvh")
        self.assertTrue(self.host.applied[0].has_new_range)
        self.host.run("operation", "retarget")
        self.assertEqual((len(self.asked), len(self.host.exports)), (2, 2))

    def test_a_character_without_keys_gets_one_take_of_several(self):
        self.sinew("merge", "mocap/run.bvh", "mocap/turn.bvh", "-o", "both.fbx")
        self.scene = self.host.scene = sinew.open(self.folder / "mannequin.fbx")
        self.scene.add_take("Take 001", 0, 1)
        self.run_form("retarget", source="both.fbx")
        self.assertIn('2 takes; only "run" comes back', self.shown[0])
        self.assert_moves_as("retarget --to mannequin.fbx --take run", source="both.fbx")

    def test_a_shifted_take_and_its_events_come_back_on_the_hosts_frames(self):
        before = positions(self.scene)
        steps = [{"op": "footsteps"}, {"op": "shift", "by": 100}]
        self.write("recipes/day/later.json", {"steps": steps, "rootdir": ".", "output": "out/{stem}.fbx"})
        self.write("sinew.json", {"recipes": ["recipes"]})
        self.host.run("recipe", "day/later")
        (changes,) = self.host.applied
        np.testing.assert_allclose(positions(self.scene), before, atol=1e-5)
        (take,) = self.result("footsteps", "hero.fbx")["takes"]
        expected = [(event["name"], 110 + event["frame"], 110 + event["frame"]) for event in take["events"]]
        self.assertEqual((changes.first, changes.last, changes.marks), (110, 150, expected))
        self.assertGreater(len(expected), 2)

    def test_only_the_baked_frames_count(self):
        self.host.frames = 20, 30
        self.host.run("operation", "mirror")
        (changes,) = self.host.applied
        self.assertEqual({(each.keys[0][0], each.keys[-1][0]) for each in changes.channels}, {(20, 30)})

    def test_another_character_with_the_same_names_goes_only_to_a_file(self):
        self.sinew("convert", "mannequin.fbx", "--units", 0.02, "-o", "giant.fbx")
        self.run_form("retarget", values={"to": "giant.fbx"})
        self.assertIn("give an output file", self.asked[-1][1])
        self.run_form("retarget", values={"to": "giant.fbx"}, output="a b/巨人.fbx")
        self.assertIn(f"Wrote {self.folder}/a b/巨人.fbx", self.shown[-1])
        self.assertEqual(self.host.applied, [])
        self.host.run("operation", "retarget", shows_form=True)
        self.assertEqual((self.asked[-1][0].values, self.asked[-1][0].output), ({"to": "giant.fbx"}, ""))

    def test_reports_are_shown_and_wrong_values_bring_the_form_back(self):
        self.host.run("operation", "info")
        self.assertIn("walk", self.shown[-1])
        self.run_form("key show", values={"node": "pelvis; head ;", "at": "12"})
        self.assertRegex(self.shown[-1], r"(?s)pelvis.*head")
        self.run_form("trim", values={"range": "soon"})
        self.assertIn("soon", self.asked[-1][1])
        self.run_form("key show", values={"node": "tail"})
        self.assertRegex(self.asked[-1][1], "^selection.fbx: .*tail")
        for name in ("preview", "cutscene list"):
            self.host.run("operation", name)
            self.assertEqual(self.asked[-1][0].tool.name, name)
        self.host.run("script", "gone")
        self.assertIn('no script "gone"', self.shown[-1])
        self.assertEqual(self.host.applied, [])

    def test_the_memory_of_version_1_still_fills_a_form(self):
        self.write("home/forms.json", (REPOSITORY / "tests/fixtures/v1/home/forms.json").read_text(encoding="utf-8"))
        self.host.run("operation", "key show")
        self.assertEqual(self.asked, [])
        self.assertRegex(self.shown[-1], r"(?s)pelvis.*head")

    def test_a_damaged_memory_is_replaced_and_a_newer_one_kept(self):
        for content in ("{", [], {"tools": 3}, {"tools": {"operation info": 3}}, {"version": 2}):
            path = self.write("home/forms.json", content)
            self.host.run("operation", "info")
            kept = {"version": 1, "tools": {"operation info": {"source": "", "options": {}}}}
            self.assertEqual(json.loads(path.read_text()), content if "version" in content else kept)
        self.assertEqual(self.asked, [])

    def test_the_menu_has_every_tool_under_a_command_of_its_own(self):
        self.write("home/scripts/copy.py", SCRIPT % "copy")
        self.write("home/scripts/broken.py", SCRIPT % '"')
        menus = self.host.submenus()
        self.assertIn("broken.py", self.printed.getvalue())
        places = {each.command: (title, each.label) for title, entries in menus.items() for each in entries}
        self.assertEqual(len(places), len(self.host.tools()))
        self.assertEqual(len(set(places.values())), len(places))
        self.assertEqual(places["sinew_rig_bake_wind"], ("Rig", "Bake wind"))
        self.assertEqual(places["sinew_script_copy"], ("Scripts", "copy"))
        self.assertEqual(places["sinew_recipe_takes_to_game"], ("Recipes", "takes-to-game"))
        self.host.run("script", "copy")
        self.assertIn("The animation is as it was.", self.shown[-1])

        names = ["a-b", "a b", "a_b", "a/b", "A-b", "歩く", "走る", "it's \"so\"\\"]
        entries = [Entry(dataclasses.replace(menus["Recipes"][0].tool, name=name), "") for name in names]
        self.assertEqual(len({each.command.lower() for each in entries}), len(names))
        for name, each in zip(names, entries):
            self.assertRegex(each.command, "^[a-z0-9_]+$")
            self.assertEqual(ast.parse(each.code("m").encode("ascii")).body[1].value.args[1].value, name)

    def test_a_path_stays_text_in_mel(self):
        self.assertEqual(mel_path('/a "b"; quit\\\n/é'), r'"/a \"b\"; quit\\\n/é"')

    def test_it_is_python_3_7(self):
        for path in [*REPOSITORY.glob("python/sinew/host/*.py"), *REPOSITORY.glob("integrations/m*/**/*.py")]:
            ast.parse(path.read_text(encoding="utf-8"), feature_version=(3, 7))


def shot(name, first, stop, action=None, speed=1, fps=30):
    action = first if action is None else action
    return Shot(name, None, first / fps, stop / fps, action / fps, (action + speed * (stop - first)) / fps)


class CutListTest(HostTest):
    def test_an_edit_restitches_the_shots(self):
        self.run_program(BUILD / "make_sample_cutscene", "patrol")
        fps = sinew.open(self.folder / "patrol/shot_1010.fbx").fps
        shots = [shot("cam_1010", 20, 30, 111, fps=fps), shot("Shot_1025", 0, 12, 165, fps=fps)]
        shots += [shot("1010", 28, 33, 101, fps=fps)]
        overlap, displaced = write_cut_list(str(self.folder / "edit.otio"), shots, fps)
        self.assertEqual(overlap, 'shot "cam_1010" is cut where "1010" starts')
        self.assertIn("not `cutscene split`", displaced)
        done = self.sinew("cutscene", "stitch", "patrol/scene_data/patrol.json", "--cuts", "edit.otio", "-o", "s.fbx")
        self.assertIn("gap", done.stderr)
        self.sinew("cutscene", "cuts", "s.fbx", "-o", "back.otio")
        clips = json.loads(self.read("back.otio"))["tracks"]["children"][0]["children"]
        found = [(c["name"], *(c["source_range"][key]["value"] for key in ("start_time", "duration"))) for c in clips]
        self.assertEqual(found, [("1025", 165, 12), ("1010", 111, 8), ("1010_2", 101, 5)])

    def test_what_a_cut_list_cannot_say_is_refused(self):
        before = self.files()
        for name, shots, words in [
            ("a.otio", [], "no shots"),
            ("a.otio", [shot("slow", 0, 10, speed=0.5)], '"slow" changes speed'),
            ("a.txt", [shot("a", 0, 10)], "must end in .otio"),
            ("hero.fbx/a.otio", [shot("a", 0, 10)], "a.otio: it cannot be written"),
        ]:
            with self.assertRaisesRegex(sinew.Error, words):
                write_cut_list(str(self.folder / name), shots, 30)
        self.assertEqual(self.files(), before)
