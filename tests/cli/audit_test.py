"""The audit and the quality operation, on generated clips with planted faults."""

import csv
import io
import json
import math
import re
import shutil
from html.parser import HTMLParser

from faulty_clips import Clip
from harness import BUILD, ProgramTest, bvh


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.data = [], [], None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += [name for name, _ in attributes]

    def handle_data(self, text):
        if text.startswith('{"checks"'):
            self.data = json.loads(text)


class AuditTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", "project")
        shutil.copytree(self.folder / "project/mocap", self.folder / "clips")

    def walk(self):
        return Clip(self.read("project/mocap/walk.bvh").decode())

    def add(self, name, clip):
        self.write(f"clips/{name}", str(clip))

    def audit(self, *options, status=0):
        """The takes by their files, the worst first."""
        return {take["file"]: take for take in self.result("audit", "clips", *options, status=status)["takes"]}

    def flags(self, *options):
        return {name: take["flags"] for name, take in self.audit(*options).items() if take["flags"]}

    def test_flags_no_clean_clip_in_any_format_and_changes_no_file(self):
        for form in ("fbx", "glb"):
            self.sinew("convert", "clips/run.bvh", "-o", f"clips/more/run.{form}")
        before = self.files()
        takes = self.audit("--fail-on", "all", "--max-slide", 3, "--max-penetration", 3, "--max-pop", 10)
        self.assertEqual(sorted(takes), ["more/run.fbx", "more/run.glb", "run.bvh", "turn.bvh", "walk.bvh"])
        self.assertEqual(self.files(), before)

    def test_ranks_each_fault_by_its_planted_size(self):
        for size in (1, 3, 2):
            self.add(f"slide{size}.bvh", self.walk().drifting(0.5 * size))
            self.add(f"penetration{size}.bvh", self.walk().sunk(6 * size))
            self.add(f"pop{size}.bvh", self.walk().teleported(40, 10 * size))
        ranked = list(self.audit())
        self.assertEqual(set(ranked[-3:]), {"run.bvh", "turn.bvh", "walk.bvh"})
        for check in ("slide", "penetration", "pop"):
            worst_first = [f"{check}{size}.bvh" for size in (3, 2, 1)]
            self.assertEqual(list(self.audit("--sort", check))[:3], worst_first)
            self.assertEqual([name for name in ranked if name.startswith(check)], worst_first)
        takes = self.audit()
        for size in (1, 2, 3):
            self.assertAlmostEqual(takes[f"penetration{size}.bvh"]["penetration"]["value"], 60 * size, delta=3)
            pop = takes[f"pop{size}.bvh"]["pop"]
            self.assertAlmostEqual(pop["value"], 100 * size, delta=3)
            self.assertEqual((pop["joint"], pop["frame"]), ("Hips", 40))
            # A foot is down for about 20 frames, of which the middle 12 or so count.
            slide = takes[f"slide{size}.bvh"]["slide"]
            self.assertAlmostEqual(slide["value"] / (5 * size), 12, delta=3)
            self.assertIn(slide["joint"], ("LeftFoot", "RightFoot"))
        self.assertNotIn("penetration", self.audit("--floor", -0.18)["penetration3.bvh"]["flags"])

    def test_finds_a_body_that_skates_but_not_one_that_walks_on_the_spot(self):
        statue, spot = self.walk(), self.walk()
        statue.rows[:] = statue.rows[0]
        spot.rows[:, 2] = 0
        self.add("statue.bvh", statue.drifting(4))
        self.add("spot.bvh", spot)
        self.assertEqual(self.flags(), {"statue.bvh": ["slide"]})
        self.assertTrue(self.audit()["spot.bvh"]["in_place"])

    def test_names_the_joint_and_frame_on_the_takes_own_clock(self):
        self.write("twitch.bvh", str(self.walk().twitching("RightForeArm", 33, 40).flipped("LeftHand", 70)))
        self.sinew("shift", "twitch.bvh", "--by", 100, "-o", "clips/twitch.fbx")
        take = self.audit()["twitch.fbx"]
        self.assertEqual(take["flags"], ["pop", "flips"])
        self.assertEqual((take["pop"]["joint"], take["pop"]["frame"]), ("RightForeArm", 133))
        self.assertEqual(take["flips"], {"value": 1, "joint": "LeftHand", "frame": 170})
        self.sinew("euler-filter", "clips/twitch.fbx", "-o", "clips/twitch.fbx")
        self.assertEqual(self.flags(), {"twitch.fbx": ["pop"]})

    def test_a_whole_turn_is_a_flip_only_on_curves(self):
        clip = self.walk()
        clip.angles("Head")[50:, 2] += 360
        self.add("wrap.bvh", clip)
        self.sinew("convert", "clips/wrap.bvh", "-o", "clips/wrap.fbx")
        self.assertEqual(self.flags(), {"wrap.fbx": ["flips"]})

    def test_measures_seams_only_of_what_is_meant_to_loop(self):
        self.add("closed.bvh", self.walk().looped(32))
        self.add("open.bvh", self.walk().looped(32).opened("LeftForeArm", 20))
        for name in ("Walk_Loop.bvh", "walkCycle2.bvh", "bicycle.bvh", "loophole.bvh"):
            self.add(name, self.walk())
        self.assertEqual(self.flags(), {name: ["seam"] for name in ("open.bvh", "Walk_Loop.bvh", "walkCycle2.bvh")})
        takes = self.audit("--loop", "bi*")
        self.assertEqual(takes["closed.bvh"]["seam"]["value"], 0)
        self.assertIsNone(takes["Walk_Loop.bvh"]["seam"])
        self.assertEqual(takes["bicycle.bvh"]["flags"], ["seam"])
        seam = takes["open.bvh"]["seam"]
        self.assertEqual((seam["joint"], seam["frame"]), ("LeftForeArm", 32))
        self.assertAlmostEqual(seam["value"], 2 * 430 * math.sin(math.radians(10)), delta=30)

    def test_compares_with_the_majority(self):
        self.add("a_renamed.bvh", str(self.walk()).replace("JOINT Neck", "JOINT Throat"))
        self.add("a_namespace.bvh", re.sub(r"(JOINT|ROOT) ", r"\1 actor:", str(self.walk())))
        self.sinew("convert", "clips/walk.bvh", "--units", 1, "--to-units", 0.01, "-o", "clips/a_huge.fbx")
        self.sinew("convert", "clips/walk.bvh", "--to-units", 1, "-o", "clips/a_metres.fbx")
        self.sinew("convert", "clips/walk.bvh", "--fps", 60, "-o", "clips/a_fast.fbx")
        self.assertEqual(self.flags(), {"a_renamed.bvh": ["skeleton"], "a_huge.fbx": ["unit"],
                                        "a_metres.fbx": ["unit"], "a_fast.fbx": ["rate"]})
        takes = self.audit()
        self.assertEqual(takes["a_renamed.bvh"]["skeleton"], "lacks Neck; adds Throat; has another parent for Head")
        self.assertEqual(takes["a_huge.fbx"]["unit"], "makes the skeleton 100 times too large")
        self.assertEqual(takes["a_metres.fbx"]["unit"], "is metres with +Y up, not centimetres with +Y up")
        self.assertEqual(takes["a_fast.fbx"]["rate"], "is 60 fps, not 30 fps")

    def test_compares_with_a_reference(self):
        rig = "project/mannequin.fbx"
        self.sinew("retarget", "clips/walk.bvh", "--to", rig, "--skeleton-only", "-o", "clips/h.fbx")
        self.assertEqual(self.flags(), {"h.fbx": ["skeleton"]})
        self.assertEqual(set(self.flags("--reference", rig)), {"run.bvh", "turn.bvh", "walk.bvh"})
        self.add("neck.bvh", re.sub(r"(JOINT Head\s+{\s+OFFSET \S+) \S+", r"\1 30", str(self.walk())))
        self.assertEqual(self.flags("--skip", "*.fbx"), {})
        takes = self.audit("--only", "n*", "--reference", "clips/run.bvh")
        self.assertRegex(takes["neck.bvh"]["skeleton"], r"has Head \d+ mm further from its parent")

    def test_only_limits_that_were_set_fail_the_run(self):
        self.add("sunk.bvh", self.walk().sunk(8))
        for status, options in ((0, []), (0, ["--max-penetration", 90, "--fail-on", "pop"]),
                                (1, ["--max-penetration", 70]), (1, ["--fail-on", "Penetration"])):
            done = self.sinew("audit", "clips", "-o", "report.json", *options, status=status)
            self.assertEqual(json.loads(self.read("report.json"))["passed"], status == 0)
            self.assertEqual("FAILED" in done.stdout, status == 1)
        self.assertRegex(done.stdout, r"1  sunk.bvh\n +ground penetration \S+ mm \(\w+Foot, frame \d+\)")

    def test_lists_bad_files_and_goes_on(self):
        self.write("clips/bad.fbx", "nonsense")
        self.write("clips/pole.bvh", bvh())
        self.write("clips/notes.txt", "no clip")
        shutil.copy(self.folder / "project/mannequin.fbx", self.folder / "clips")
        report = self.result("audit", "clips", status=1)
        self.assertEqual([entry["file"] for entry in report["unreadable"]], ["bad.fbx"])
        takes = {take["file"]: take for take in report["takes"]}
        self.assertEqual(len(takes), 5)
        self.assertIsNone(takes["mannequin.fbx"]["take"])
        self.assertIsNone(takes["pole.bvh"]["slide"])
        self.assertTrue(takes["pole.bvh"]["no_body"])

    def test_refuses_wrong_calls(self):
        self.assert_refused(["audit", "clips", "-o", "report.pdf"], 2, "report.pdf", ".html")
        self.assert_refused(["audit", "clips", "--fail-on", "slid"], 2, "slid", "penetration")
        self.assert_refused(["audit", "nowhere"], 1, "nowhere")
        self.assert_refused(["audit", "clips", "--only", "x*"], 1, "none of its 3 files")
        self.assert_refused(["audit", "clips", "--reference", "lost.fbx"], 1, "lost.fbx")
        self.assert_refused(["audit", "clips", "--map", "lost.json"], 1, "lost.json")

    def test_reports_keep_names_as_text_and_do_not_depend_on_workers(self):
        name, joint = '=1+2,"é"<img src=x onerror=a>.bvh', "@</script><!--<script>"
        self.add(name, str(self.walk().twitching("Head", 20, 80)).replace("JOINT Head", f"JOINT {joint}"))
        self.write("clips/-<i>.fbx", "nonsense")
        for jobs in (1, 3):
            outputs = [word for form in ("html", "csv", "json", "txt") for word in ("-o", f"{jobs}/audit.{form}")]
            self.sinew("audit", "clips", "--jobs", jobs, *outputs, status=1)
        self.assertEqual(self.files("1"), self.files("3"))

        heading, *rows = csv.reader(io.StringIO(self.read("1/audit.csv").decode("utf-8-sig")))
        self.assertEqual({len(row) for row in rows}, {len(heading)})
        unreadable, worst = (dict(zip(heading, row)) for row in rows[:2])
        self.assertEqual((unreadable["file"], unreadable["flags"]), ("'-<i>.fbx", "unreadable"))
        self.assertEqual((worst["file"], worst["pop_joint"], worst["pop_frame"]), ("'" + name, "'" + joint, "20"))

        page = Page(self.read("1/audit.html").decode())
        self.assertEqual((page.tags.count("script"), page.tags.count("svg")), (2, 5))
        self.assertFalse({"img", "i", "link"} & set(page.tags) or {"src", "href", "onerror"} & set(page.attributes))
        self.assertEqual(page.data["takes"][0][0], name)
        _, popping, frame, plot = page.data["takes"][0][8]
        self.assertEqual((popping, frame, plot.index(max(plot))), (joint, 20, 20 * len(plot) // 100))

    def test_quality_agrees_with_the_audit_and_gates_a_recipe(self):
        self.add("sunk.bvh", self.walk().sunk(8))
        [alone], audited = self.result("quality", "clips/sunk.bvh")["takes"], self.audit()["sunk.bvh"]
        self.assertEqual(alone, {key: audited[key] for key in alone})
        self.assertIn("! ground penetration", self.sinew("quality", "clips/sunk.bvh").stdout)
        steps = [{"op": "quality", "max-penetration": 20}]
        recipe = {"rootdir": "clips", "extensions": ["bvh"], "steps": steps, "output": "out/{stem}.fbx"}
        self.write("recipe.json", recipe)
        self.assertIn("ground penetration", self.sinew("batch", "recipe.json", status=1).stderr)
        self.assertEqual({name.split(".")[0] for name in self.files("out")}, {"run", "turn", "walk"})
        self.assertEqual(json.loads(self.read("out/run.quality.json"))["takes"][0]["flags"], [])
