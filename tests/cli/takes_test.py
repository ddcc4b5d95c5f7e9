"""The operations on takes, from file to file."""

import json
import re

import numpy as np
from fbx_text import Modern
from harness import BUILD, SKELETON, ProgramTest, bvh
from outside import Glb, read_with_sdk, validator_errors

FORMATS = ("fbx", "glb", "bvh")


class TakesCase(ProgramTest):
    """In a.bvh the hips slide 10 cm a frame and in b.bvh 20, at 10 fps."""

    def setUp(self):
        super().setUp()
        for name, speed in (("a", 10), ("b", 20)):
            self.write(f"{name}.bvh", bvh(frames=21, speed=speed))
            self.sinew("convert", f"{name}.bvh", "--units", 0.01, "--up", "y", "-o", f"{name}.fbx")

    def takes(self, path, *keys):
        rows = [[take[key] for key in keys] for take in self.result("takes", path)["takes"]]
        return [row[0] if len(keys) == 1 else tuple(row) for row in rows]

    def hips(self, path, *seconds, take="#0"):
        """Centimetres along X."""
        times = "--times=" + ",".join(map(str, seconds))
        samples = self.result("sample", path, "--take", take, "--node", "Hips", times)["samples"]
        return [round(sample["world"][0][3] * (100 if path.endswith("glb") else 1), 3) for sample in samples]

    def shoot(self, *names):
        """Makes shoot.fbx, whose takes are a's and then b's motion."""
        self.sinew("merge", "a.fbx", *["b.fbx"] * (len(names) - 1), "-o", "shoot.fbx")
        self.sinew("takes", "shoot.fbx", *[f"--rename=#{i}={name}" for i, name in enumerate(names)], "-o", "shoot.fbx")


class TimeTest(TakesCase):
    def test_each_edit_works_in_each_format(self):
        for kind in FORMATS:
            source, out, first = f"in.{kind}", f"out.{kind}", 0 if kind == "bvh" else 5
            self.sinew("convert", "a.fbx", "-o", source)
            for arguments, frames, seconds, want in (
                (["trim", "--range", "5..1.2s"], (first, first + 7), first / 10, 50),
                (["shift", "--to", "5"], (first, first + 20), first / 10 + 1, 100),
                (["retime", "--speed", 2], (0, 10), 0.5, 100),
                (["retime", "--duration", "4s", "--reverse"], (0, 40), 1, 150),
                (["retime", "--as-fps", 20], (0, 20), 0.5, 100),
                (["resample", "--fps", 25], (0, 50), 1.04, 104),
                (["bake"], (0, 20), 1, 100),
                (["euler-filter"], (0, 20), 1, 100),
                (["reduce"], (0, 20), 1, 100),
            ):
                with self.subTest(kind=kind, arguments=arguments):
                    self.sinew(arguments[0], source, *arguments[1:], "-o", out)
                    self.assertEqual(self.takes(out, "start_frame", "end_frame"), [frames])
                    self.assertEqual(self.hips(out, seconds), [want])

    def test_ntsc_is_exact_and_both_timecodes_name_one_frame(self):
        self.write("ntsc.bvh", bvh().replace("Time: 0.1", "Time: 0.0333667"))
        for kind in ("fbx", "glb"):
            self.sinew("shift", "ntsc.bvh", "--to", "01:00:02;05", "-o", f"late.{kind}")
            self.sinew("trim", f"late.{kind}", "--range", "00:59:58:17..01:00:02;09", "-o", f"cut.{kind}")
            self.assertEqual(self.result("takes", f"cut.{kind}")["fps"], 30000 / 1001)
            self.assertEqual(self.takes(f"cut.{kind}", "start_frame", "end_frame"), [(107957, 107961)])

    def test_a_take_that_states_no_range_is_cut_by_its_keys(self):
        self.sinew("convert", "a.fbx", "--encoding", "ascii", "-o", "text.fbx")
        text = self.read("text.fbx").decode()
        text, count = re.subn(r'((?:Stop", "KTime", "Time", "",|(?:Local|Reference)Time: 0,) ?)\d+', r"\g<1>0", text)
        self.assertGreaterEqual(count, 4)
        self.write("text.fbx", text)
        self.sinew("trim", "text.fbx", "--range", "start+1..end-1", "-o", "cut.fbx")
        self.assertEqual(self.takes("cut.fbx", "start_frame", "end_frame"), [(1, 19)])

    def test_a_curve_that_sinew_only_keeps_moves_along(self):
        self.sinew("convert", "a.fbx", "--encoding", "ascii", "-o", "text.fbx")
        text, count = re.subn(r'(C: "OP", \d+, \d+, )"Lcl Translation"', r'\1"Color"', self.read("text.fbx").decode())
        self.assertEqual(count, 1)
        self.write("text.fbx", text)
        self.sinew("shift", "text.fbx", "--by", "1s", "-o", "late.fbx")
        self.write("late.fbx", self.read("late.fbx").decode().replace('"Color"\n', '"Lcl Translation"\n'))
        self.assertEqual((self.hips("text.fbx", 1.5), self.hips("late.fbx", 1.5)), ([0], [50]))

    def test_mistakes_are_refused(self):
        for arguments, status, words in (
            (["trim", "--range", "5..30"], 1, "which has frames 0 to 20"),
            (["trim", "--range", "soon"], 2, "a range such as 10..40"),
            (["trim", "--range", "..5", "--take", "z*"], 1, "the file has a"),
            (["shift"], 2, "one of --by and --to"),
            (["shift", "--by", "end"], 2, "no length of time"),
            (["shift", "--to", "00:00:01;00"], 1, "drop-frame"),
            (["retime", "--speed", 2, "--duration", 5], 2, "one of --speed"),
            (["retime", "--duration", 0], 2, "more than 0"),
        ):
            self.assert_refused([arguments[0], "a.fbx", *arguments[1:], "-o", "out.fbx"], status, words)


class PickAndMergeTest(TakesCase):
    def test_keep_drop_and_rename_go_by_the_old_names(self):
        self.shoot("rig|Run", "rig|Run_old", "rig|Idle", "Pose")
        self.sinew("takes", "shoot.fbx", "--keep", "RIG*", "--remove", "*_old", "--rename", "rig|*=*", "-o", "few.fbx")
        self.assertEqual(self.takes("few.fbx", "name"), ["Run", "Idle"])
        self.assertEqual(self.hips("few.fbx", 1, take="Idle"), [200])
        self.assert_refused(["takes", "few.fbx", "--rename", "Run=Idle", "-o", "few.fbx"], 1, "both be named")
        self.sinew("takes", "few.fbx", "--rename", "Run=Idle", "--rename", "Idle=Run", "-o", "few.fbx")
        self.assertEqual(self.takes("few.fbx", "name"), ["Idle", "Run"])

    def test_namespaces_units_and_rates_are_reconciled(self):
        self.sinew("namespace", "a.fbx", "--add", "mixamorig", "-o", "clips/1.fbx")
        self.sinew("namespace", "b.fbx", "--add", "mixamorig1", "-o", "clips/2.glb")
        self.sinew("namespace", "b.fbx", "--add", "a:b", "-o", "clips/3.fbx")
        self.write("clips/4.bvh", bvh(speed=30).replace("Time: 0.1", "Time: 0.05"))
        self.write("clips/notes.txt", "no clip")
        for _ in range(2):
            self.sinew("merge", "clips", "-o", "clips/all.fbx")
            self.assertEqual(self.takes("clips/all.fbx", "name", "seconds"), [("a", 2), ("2", 2), ("3", 2), ("4", 0.5)])
        self.assertEqual([self.hips("clips/all.fbx", 0.5, take=f"#{i}")[0] for i in range(4)], [50, 100, 100, 300])

    def test_no_pose_leaks_between_takes(self):
        still = bvh().replace("CHANNELS 3 Zrotation Xrotation Yrotation", "CHANNELS 0")
        self.write("still.bvh", still.replace(" 0 0 0 0 0\n", " 0 0\n"))
        self.write("nod.bvh", bvh().replace(" 0 0 0 0 0\n", " 0 0 40 0 0\n"))
        self.sinew("merge", "still.bvh", "nod.bvh", "--units", 0.01, "--up", "y", "-o", "all.glb")
        glb = Glb(self.folder / "all.glb")
        still, nod = ({str(channel["target"]) for channel in take["channels"]} for take in glb.tree["animations"])
        self.assertEqual(still, nod)
        np.testing.assert_allclose(glb.positions(0, take=0)["Head_End"], [0, 1.7, 0], atol=1e-6)

    def test_another_skeleton_is_refused_with_the_difference(self):
        self.write("tail.bvh", re.sub(r"(\d+) 0 0 0 0 0\n", r"0 0 0 \1 0 0\n", bvh().replace("Head", "Tail")))
        self.assert_refused(["merge", "a.fbx", "tail.bvh", "-o", "all.fbx"], 1, "tail.bvh", "lacks (Tail)", "has (Head")
        self.assertIn("Tail", self.sinew("merge", "a.fbx", "tail.bvh", "--partial", "-o", "all.fbx").stderr)
        self.assert_refused(["merge", "a.fbx", "-o", "all.fbx"], 2, "no other file")
        self.assert_refused(["merge", "a.fbx", "b.fbx", "--take", "c", "-o", "all.fbx"], 1, 'fits "c"')

    def test_joints_may_not_come_to_share_a_name(self):
        self.write("two.bvh", bvh().replace("Hips", "hero:Hips").replace("Head", "guard:Hips"))
        self.assert_refused(["namespace", "two.bvh", "--strip", "-o", "out.bvh"], 1, "hero:Hips = guard:Hips")
        self.assert_refused(["namespace", "two.bvh", "--replace", "her=x", "-o", "out.bvh"], 1, "has hero, guard")
        self.sinew("namespace", "two.bvh", "--replace", "hero=guard", "--replace", "guard:=", "-o", "out.bvh")
        self.assertEqual(re.findall(r"(?:ROOT|JOINT) (.*)", self.read("out.bvh").decode()), ["guard:Hips", "Hips"])
        self.write("case.bvh", bvh().replace("Head", "rig:hips"))
        self.assertIn("Hips = rig:hips", self.sinew("namespace", "case.bvh", "--strip", "-o", "out.bvh").stderr)


class ExportTest(TakesCase):
    def test_names_are_made_safe_and_unlike(self):
        self.shoot("../up", "a|b", "A:B", "nul", "走る")
        self.sinew("export", "shoot.fbx", "-o", "out/{take}.glb")
        self.assertEqual(set(self.files("out")), {"_._up.glb", "a_b.glb", "A_B_2.glb", "_nul.glb", "走る.glb"})
        self.assertEqual(self.takes("out/A_B_2.glb", "name"), ["A:B"])

    def test_one_character_of_two_is_exported(self):
        skeleton = SKELETON.removeprefix("HIERARCHY\n")
        both = "".join(re.sub("(Hips|Head)", rf"{name}:\1", skeleton) for name in ("hero", "guard"))
        rows = "".join(f"{frame} 50 0 0 0 0 0 0 0 {-frame} 50 0 0 0 0 0 0 0\n" for frame in range(11))
        self.write("duel.bvh", f"HIERARCHY\n{both}MOTION\nFrames: 11\nFrame Time: 0.1\n{rows}")
        self.sinew("export", "duel.bvh", "--units", 0.01, "--up", "y", "--root", "guard:Hips", "-o", "guard.fbx")
        names = [node["name"] for node in self.result("info", "guard.fbx")["nodes"]]
        self.assertEqual(names, ["guard:Hips", "guard:Head", "guard:Head_End"])
        self.assertEqual(self.hips("guard.fbx", 1), [-10])

    def test_an_exported_skeleton_has_no_constraints(self):
        file = Modern(7500, 1)
        hips, target = file.model("Hips", "LimbNode"), file.model("Target")
        constraint = file.add("Constraint", "Constraint::Pin", "Position From Positions")
        file.link(hips, constraint, "Constrained Object")
        file.link(target, constraint, "Source")
        file.animate(file.layer(), hips, "T", {"X": file.curve([(0, 0, 4, (0, 0, 0)), (1, 5, 4, (0, 0, 0))])})
        self.write("pinned.fbx", file.text())
        self.sinew("bake", "pinned.fbx", "-o", "baked.fbx")
        self.assertIn(b"Constraint::Pin", self.read("baked.fbx"))
        self.assertIn("constraints", self.sinew("export", "pinned.fbx", "-o", "bare.fbx").stderr)
        self.assertNotRegex(self.read("bare.fbx"), b"Constraint::|Constrained")
        self.assertEqual(self.hips("bare.fbx", 1), [5])

    def test_a_note_about_every_file_is_given_once(self):
        self.shoot("one", "two", "three")
        self.sinew("shift", "shoot.fbx", "--by", 3, "-o", "shoot.fbx")
        (note,) = self.sinew("convert", "shoot.fbx", "-o", "{take}.bvh", "--quiet").stderr.splitlines()
        self.assertIn("one.bvh and 2 more: the take's start time", note)

    def test_all_files_are_written_or_none(self):
        self.shoot("one", "two", "shoot")
        self.write("out/two.fbx/file", "in the way")
        self.assert_refused(["export", "shoot.fbx", "-o", "out/{take}.fbx"], 1, "two.fbx")
        self.assert_refused(["export", "shoot.fbx", "-o", "{take}.fbx"], 1, "overwrite the input")
        self.assert_refused(["export", "shoot.fbx", "-o", "all.fbx"], 2, "{take}")

    def test_clips_from_one_timeline_start_at_once_and_share_no_frame(self):
        for name, frames in (("first", "1..10"), ("second", "11..20")):
            self.sinew("trim", "a.fbx", "--range", frames, "-o", f"{name}.fbx")
        self.sinew("merge", "first.fbx", "second.fbx", "-o", "both.fbx")
        self.sinew("export", "both.fbx", "-o", "{take}.bvh")
        rows = [row for name in ("first", "second") for row in self.read(f"{name}.bvh").decode().splitlines()[-10:]]
        self.assertEqual([float(row.split()[0]) for row in rows], list(range(10, 201, 10)))
        self.assertEqual(self.takes("second.bvh", "frames"), [10])

    def test_a_take_that_ends_between_frames_is_exported_whole(self):
        self.sinew("retime", "a.fbx", "--duration", 88.792, "-o", "odd.fbx")
        self.assertEqual(self.takes("odd.fbx", "end_frame"), [88.792])
        for kind in FORMATS:
            self.sinew("export", "odd.fbx", "-o", f"whole.{kind}")
            self.assertEqual(self.takes(f"whole.{kind}", "start_frame", "end_frame"), [(0, 89)])

    def test_a_batch_keeps_each_take_up_to_date(self):
        self.shoot("one", "two")
        self.sinew("convert", "shoot.fbx", "-o", "in/shoot.fbx")
        recipe = {"rootdir": "in", "extensions": ["fbx"], "steps": [{"op": "export"}, {"op": "preview"}]}
        self.write("r.json", {**recipe, "output": "out/{stem}_{take}.fbx"})
        self.assertEqual([self.result("batch", "r.json")["built"] for _ in range(2)], [1, 0])
        self.assertEqual(set(self.files("out")), {"shoot_one.fbx", "shoot_two.fbx", "shoot_one.png", "shoot_two.png"})
        self.assertNotEqual(self.read("out/shoot_one.png"), self.read("out/shoot_two.png"))
        (self.folder / "out/shoot_two.fbx").unlink()
        self.assertEqual(self.result("batch", "r.json")["built"], 1)
        self.write("among.json", {**recipe, "output": "in/{stem}_{take}.fbx"})
        self.assert_refused(["batch", "among.json"], 1, "a folder of its own")

    def test_a_batch_reports_takes_that_meet_in_one_file(self):
        self.sinew("takes", "a.fbx", "--rename", "a=y_z", "-o", "in/x.fbx")
        self.sinew("takes", "a.fbx", "--rename", "a=z", "-o", "in/x_y.fbx")
        self.write("r.json", {"rootdir": "in", "extensions": ["fbx"], "steps": [], "output": "out/{stem}_{take}.glb"})
        for _ in range(2):
            self.assertEqual(self.result("batch", "r.json", status=1)["failed"], 2)


class CharacterTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", self.folder)
        for clip in ("run", "walk"):
            self.sinew("retarget", f"mocap/{clip}.bvh", "--to", "mannequin.fbx", "-o", f"{clip}.fbx")
        self.sinew("footsteps", "run.fbx", "-o", "run.fbx")

    def sdk(self, name):
        return read_with_sdk(self.folder / name)

    def assert_same_pose(self, got, want, metres=1e-4):
        shared = set(got) & set(want)
        self.assertGreater(len(shared), 20)
        self.assertLess(max(np.linalg.norm(got[name] - want[name]) for name in shared), metres)

    def test_the_sdk_sees_time_edits(self):
        source = self.sdk("run.fbx")
        for arguments, frames, at, was in (
            (["trim", "--range", "15..45"], 31, 0.5, 1),
            (["shift", "--by", "-15"], 56, 1, 1),
            (["retime", "--speed", 0.5], 111, 2, 1),
            (["retime", "--reverse"], 56, 1, 25 / 30),
            (["export"], 56, 1, 1),
        ):
            with self.subTest(arguments=arguments):
                self.sinew(arguments[0], "run.fbx", *arguments[1:], "-o", "out.fbx")
                seen = self.sdk("out.fbx")
                self.assertEqual(seen.key_count(), frames)
                start = seen.values(seen.tree["animations"][0]["samplers"][0]["input"]).min()
                self.assert_same_pose(seen.positions(start + at), source.positions(was))
                self.assertEqual("meshes" in seen.tree, arguments != ["export"])

    def test_the_sdk_sees_a_take_from_bvh_move_the_skin_as_before(self):
        self.sinew("convert", "run.fbx", "-o", "run.bvh")
        self.sinew("namespace", "walk.fbx", "--add", "hero", "-o", "walk.fbx")
        self.assertTrue(self.result("merge", "walk.fbx", "run.bvh", "-o", "all.fbx")["takes"][1]["baked"])
        self.assertEqual([take["name"] for take in self.sdk("all.fbx").tree["animations"]], ["walk", "run"])
        self.sinew("takes", "all.fbx", "--keep", "run", "-o", "back.fbx")
        np.testing.assert_allclose(self.sdk("back.fbx").skin_corners(1), self.sdk("run.fbx").skin_corners(1), atol=1e-4)

    def test_a_reduced_file_is_smaller_and_within_its_error(self):
        source = self.sdk("walk.fbx")
        for name in ("thin.fbx", "thin.glb"):
            (take,) = self.result("reduce", "walk.fbx", "--tolerance", 5, "-o", name)["takes"]
            self.assertLess(take["keys"], 0.6 * take["keys_before"])
            self.assertTrue(1 < take["worst_error_mm"] <= 5)
            self.assertEqual(self.result("takes", name)["takes"][0]["keys"], take["keys"])
        self.assertEqual(validator_errors(self.folder / "thin.glb"), [])
        seen = self.sdk("thin.fbx")
        for frame in range(0, 100, 3):
            self.assert_same_pose(seen.positions(frame / 30), source.positions(frame / 30), metres=0.005)

    def test_events_follow_a_recipe_of_edits(self):
        before = json.loads(self.read("run.events.json"))["takes"][0]["events"]
        want = [(e["name"], "hero:" + e["joint"], 2 * e["time"] - 1) for e in before if 0.5 <= e["time"] <= 1.5]
        self.assertTrue(2 < len(want) < len(before))
        self.sinew("convert", "run.fbx", "-o", "in/run.fbx")
        steps = [
            {"op": "trim", "range": "15..45"},
            {"op": "shift", "by": 7},
            {"op": "retime", "speed": 0.5},
            {"op": "namespace", "add": "hero"},
            {"op": "export", "fps": 24},
        ]
        self.write("r.json", {"rootdir": "in", "extensions": ["fbx"], "steps": steps, "output": "out/{take}.glb"})
        self.sinew("batch", "r.json")
        self.assertEqual(validator_errors(self.folder / "out/run.glb"), [])
        self.sinew("convert", "out/run.glb", "-o", "again.fbx")
        got = json.loads(self.read("again.events.json"))["takes"][0]["events"]
        self.assertEqual([(e["name"], e["joint"]) for e in got], [event[:2] for event in want])
        np.testing.assert_allclose([e["time"] for e in got], [event[2] for event in want], atol=1e-5)

    def test_a_humanik_character_follows_its_hips(self):
        self.sinew("humanik", "mannequin.fbx", "-o", "hero.fbx")
        self.sinew("namespace", "hero.fbx", "--add", "hero", "--encoding", "ascii", "-o", "hero.fbx")
        self.assertIn("::hero:Character", self.read("hero.fbx").decode())
