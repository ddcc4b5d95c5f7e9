"""Recipes: what they refuse, what they build, and what they leave alone."""

import os
import pty
import shutil
import signal
import subprocess
import time

from harness import PATIENCE_SECONDS, SINEW, ProgramTest, bvh

RECIPE = {"rootdir": "in", "extensions": ["bvh"], "steps": [{"op": "convert", "fps": 20}], "output": "out/{stem}.glb"}
LONG_AGO = (1e9, 1e9)


class BatchTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("in/a.bvh", bvh(speed=1))
        self.write("in/Größe 走る/b.BVH", bvh(speed=2))
        self.write("in/notes.txt", "no clip")
        self.recipe()

    def recipe(self, name="r.json", **changes):
        self.write(name, {key: value for key, value in {**RECIPE, **changes}.items() if value is not None})

    def built(self, *arguments, **options):
        """Runs a batch, and gives the names of the clips that it built."""
        report = self.result("batch", *(arguments or ["r.json"]), **options)
        return [os.path.basename(clip["input"]) for clip in report["clips"] if clip["state"] == "built"]


class RecipeTest(BatchTest):
    def test_a_wrong_recipe_is_refused_before_any_work(self):
        for changes, words in [
            ({"extentions": []}, 'did you mean "extensions"?'),
            ({"version": 2}, "version"),
            ({"rootdir": None}, 'needs "rootdir"'),
            ({"rootdir": "absent"}, "no folder absent"),
            ({"extensions": "bvh"}, "a list of texts"),
            ({"extensions": ["fbx"]}, "no clips (.fbx) under in"),
            ({"steps": ["convert"]}, "step 1: it must name its operation"),
            ({"steps": [{"op": "info"}, {"op": "conver"}]}, 'step 2: no operation "conver"; did you mean "convert"?'),
            ({"steps": [{"op": "convert", "fsp": 1}]}, 'step 1 (convert): unknown key "fsp"; did you mean "fps"?'),
            ({"steps": [{"op": "convert", "up": "w"}]}, 'step 1 (convert): "up" takes one of y, z'),
            ({"steps": [{"op": "info", "up": "y"}, {"op": "info", "up": "z"}]}, "an earlier step gives another"),
            ({"output": "out/{name}.glb"}, "not {name}"),
            ({"output": "out/{stem}.obj"}, "must end in one of"),
            ({"output": "out/all.glb"}, "in/Größe 走る/b.BVH and in/a.bvh would both write out/all.glb"),
            ({"output": "in/{folder}/{stem}.bvh"}, "would overwrite the .bvh files"),
        ]:
            with self.subTest(words):
                self.recipe(**changes)
                self.assert_refused(["batch", "r.json"], 1, "r.json: ", words)

    def test_outputs_that_differ_only_in_case_collide(self):
        self.write("in/more/A.bvh", bvh())
        self.assert_refused(["batch", "r.json"], 1, "would both write")

    def test_folders_can_be_kept(self):
        self.recipe(extensions=[".Bvh"], output="out\\{folder}\\{stem}.fbx", steps=[])
        self.sinew("batch", "r.json")
        self.assertEqual(set(self.files("out")), {"a.fbx", "Größe 走る/b.fbx"})

    def test_a_step_means_what_its_flags_mean(self):
        step = {"op": "convert", "fps": 29.97, "units": 0.5, "up": "z", "encoding": "ascii", "fbx-version": 2016}
        self.recipe(steps=[step], output="out/{stem}.fbx")
        self.sinew("batch", "r.json")
        self.sinew(step.pop("op"), "in/a.bvh", "-o", "a.fbx", *(f"--{key}={value}" for key, value in step.items()))
        self.assertEqual(self.read("out/a.fbx"), self.read("a.fbx"))

    def test_outputs_under_rootdir_are_not_taken_as_clips(self):
        for output in ("in/{stem}_game.bvh", "in/game/{folder}/{stem}.bvh"):
            with self.subTest(output):
                self.recipe(output=output)
                for _ in range(2):
                    self.assertEqual(self.built("r.json", "--force"), ["b.BVH", "a.bvh"])
                for path in self.folder.glob("in/*_game.bvh"):
                    path.unlink()
        (self.folder / "in/a.bvh").unlink()
        self.assertEqual(self.built("r.json", "--force"), ["b.BVH"])


class RebuildTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.assertEqual(self.built(), ["b.BVH", "a.bvh"])

    def test_touching_changes_nothing(self):
        written = (self.folder / "out/a.glb").stat().st_mtime_ns
        os.utime(self.folder / "in/a.bvh", LONG_AGO)
        os.utime(self.folder / "out/b.glb", LONG_AGO)
        self.assertRegex(self.sinew("batch", "r.json").stderr, r"^2 clips: 2 up to date \(.* s\)\n$")
        self.assertEqual((self.folder / "out/a.glb").stat().st_mtime_ns, written)
        self.assertEqual(self.built("r.json", "--force"), ["b.BVH", "a.bvh"])

    def test_a_changed_clip_of_the_same_size(self):
        self.write("in/a.bvh", bvh(speed=1).replace(" 50 ", " 51 "))
        self.assertEqual(self.built(), ["a.bvh"])
        self.assertEqual(self.built(), [])

    def test_a_lost_or_edited_output(self):
        before = self.files("out")
        (self.folder / "out/a.glb").unlink()
        self.assertEqual(self.built(), ["a.bvh"])
        self.write("out/b.glb", "edited")
        self.assertEqual(self.built(), ["b.BVH"])
        self.assertEqual(self.files("out"), before)

    def test_changed_steps_or_output(self):
        self.recipe(steps=[{"op": "convert", "fps": 25}])
        self.assertEqual(len(self.built()), 2)
        self.recipe(steps=[{"op": "convert", "fps": 25}], output="other/{stem}.glb")
        self.assertEqual(len(self.built()), 2)

    def test_recipes_in_one_folder_keep_their_own_records(self):
        self.recipe("other.json", output="other/{stem}.fbx")
        self.assertEqual(len(self.built("other.json")), 2)
        self.assertEqual(self.built() + self.built("other.json"), [])

    def test_a_damaged_or_unwritable_record_costs_only_a_rebuild(self):
        self.write(".sinew/r.json.record", "damaged")
        self.assertEqual(len(self.built()), 2)
        shutil.rmtree(self.folder / ".sinew")
        self.write(".sinew", "in the way")
        self.assertIn("will build these clips again", self.sinew("batch", "r.json").stderr)

    def test_a_project_stays_up_to_date_when_moved_or_run_from_elsewhere(self):
        self.assertEqual(self.built("../r.json", cwd=self.folder / "in"), [])
        (self.folder / "moved").mkdir()
        for name in ("in", "out", ".sinew", "r.json"):
            shutil.move(self.folder / name, self.folder / "moved")
        self.assertEqual(self.built(self.folder / "moved/r.json"), [])


class RunTest(BatchTest):
    def test_a_bad_clip_stops_nothing_and_is_named_every_time(self):
        self.write("in/Broken.bvh", "HIERARCHY\nROOT Hips\n{\n")
        self.write("out/Broken.glb", "before")
        message = self.sinew("batch", "r.json", status=1).stderr
        self.assertRegex(message, r"failed: in/Broken.bvh: .*\n.*3 clips: 2 built, 1 failed")
        self.assertEqual(self.read("out/Broken.glb"), b"before")
        clips = self.result("batch", "r.json", status=1)["clips"]
        self.assertEqual([clip["state"] for clip in clips], ["failed", "up_to_date", "up_to_date"])
        self.assertEqual([clip["outputs"] for clip in clips], [[], ["out/b.glb"], ["out/a.glb"]])
        self.assertIn("in/Broken.bvh", clips[0]["error"])

    def test_a_warning_that_many_clips_share_is_shown_once(self):
        for number in range(30):
            self.write(f"in/{number:02}.fbx", bvh())
        self.recipe(extensions=["fbx"])
        lines = self.sinew("batch", "r.json").stderr.splitlines()
        self.assertEqual([line for line in lines if "holds BVH" in line],
                         ["warning: in/00.fbx and 29 more: its name says FBX, but it holds BVH"])

    def test_the_worker_count_changes_neither_bytes_nor_report(self):
        for number in range(20):
            self.write(f"in/{number}.bvh", bvh(frames=5 + number))
        one = self.result("batch", "r.json", "--jobs", 1), self.files("out")
        shutil.rmtree(self.folder / "out")
        shutil.rmtree(self.folder / ".sinew")
        self.assertEqual((self.result("batch", "r.json", "--jobs", 5), self.files("out")), one)

    def test_only_a_terminal_gets_a_bar(self):
        self.assertNotIn("#", self.sinew("batch", "r.json").stderr)
        screen, terminal = pty.openpty()
        self.sinew("batch", "r.json", "--force", stderr=terminal, env={**os.environ, "TERM": "xterm"})
        os.close(terminal)
        with open(screen, "rb", buffering=0) as shown:
            text = b""
            while b"built" not in text:
                text += shown.read(4096)
        self.assertRegex(text.decode(), r"\r\[#{12}-{12}\] 1/2, [\d.]+ s left")

    def test_a_killed_run_keeps_what_it_built(self):
        long_clip = bvh(frames=20000)
        for number in range(60):
            self.write(f"in/{number:03}.bvh", long_clip)
        with subprocess.Popen([SINEW, "batch", "r.json", "--jobs", "1"], cwd=self.folder) as run:
            while run.poll() is None and not (self.folder / "out/002.glb").exists():
                time.sleep(0.001)
            run.kill()
        self.assertEqual(run.returncode, -signal.SIGKILL)
        for path in sorted(self.folder.glob("in/???.bvh"))[2:]:
            path.unlink()
        self.assertEqual(self.built(), ["b.BVH", "a.bvh"])

    def test_an_interrupted_run_leaves_whole_files_and_the_next_goes_on(self):
        long_clip = bvh(frames=20000)
        for number in range(200):
            self.write(f"in/{number:03}.bvh", long_clip)
        command = [SINEW, "batch", "r.json", "--jobs", "2"]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as run:
            while run.poll() is None and not (self.folder / "out/000.glb").exists():
                time.sleep(0.001)
            run.send_signal(signal.SIGINT)
            self.assertIn("left for the next run", run.communicate(timeout=PATIENCE_SECONDS)[1])
        self.assertEqual(run.returncode, 1)

        done = self.files("out")
        self.assertEqual(len({len(content) for content in done.values()}), 1)
        for path in self.folder.glob("in/???.bvh"):
            if f"{path.stem}.glb" not in done:
                path.unlink()
        self.assertEqual(self.built(), ["b.BVH", "a.bvh"])
