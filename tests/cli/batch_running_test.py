"""A batch among real accidents: crashes, time-outs, kills, a full disk and other batches. And what it tells."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import BUILD, PATIENCE_SECONDS, SANITIZED, SINEW, ProgramTest, bvh, report_of

RECIPE = {"rootdir": "in", "extensions": ["bvh"], "steps": [], "output": "out/{stem}.glb"}
VIDEO = {"op": "playblast", "width": 32, "height": 18, "range": "0..1"}

# Stands in for ffmpeg. Its second call starts a helper, names its worker, itself and the helper, and hangs.
ENCODER = """#!/bin/sh
echo >> calls
if [ "$(wc -l < calls)" = 2 ]; then
    sleep 600 &
    echo $PPID $$ $! > hung.part && mv hung.part hung
    wait
fi
for target; do :; done
cksum > "${target#file:}"
"""


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class RunningTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for speed, name in enumerate("abc"):
            self.write(f"in/{name}.bvh", bvh(speed=speed))
        self.write("r.json", RECIPE)
        (self.folder / "tmp").mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.folder / "tmp")}

    def sinew(self, *arguments, **options):
        return super().sinew(*arguments, env=self.environment, **options)

    def start(self, *arguments):
        run = subprocess.Popen([SINEW, "batch", *map(str, arguments), "--json"], cwd=self.folder, text=True,
                               env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                               start_new_session=True)
        self.enterContext(run)
        self.addCleanup(run.kill)
        deadline = signal.signal(signal.SIGALRM, lambda *_: self.fail("the batch keeps silent"))
        self.addCleanup(signal.signal, signal.SIGALRM, deadline)
        self.addCleanup(signal.alarm, 0)
        signal.alarm(PATIENCE_SECONDS)
        return run

    def next_event(self, run, name):
        return next(event for event in map(json.loads, run.stdout) if event["event"] == name)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def states(self, report):
        return [clip["state"] for clip in report["clips"]]

    def reasons(self, report, state="built"):
        return {clip["input"]: clip["reason"] for clip in report["clips"] if clip["state"] == state}

    def temporaries(self):
        return list(self.folder.rglob(".sinew-*"))


class AccidentTest(RunningTest):
    def setUp(self):
        super().setUp()
        self.write("r.json", {**RECIPE, "steps": [VIDEO]})
        self.write("bin/ffmpeg", ENCODER).chmod(0o755)
        self.environment["PATH"] = f"{self.folder / 'bin'}:{os.environ['PATH']}"

    def start_and_hang(self, *options):
        """Clip a is built, and the worker is stuck in b, with a temporary file open."""
        run = self.start("r.json", "--jobs", 1, *options)
        self.wait_until((self.folder / "hung").exists)
        self.hung = [int(word) for word in self.read("hung").split()]
        return run

    def assert_goes_on(self, states):
        self.wait_until(lambda: not any(map(is_running, self.hung)))
        self.assertEqual(self.states(self.result("batch", "r.json")), states)
        self.assertEqual(self.temporaries(), [])
        mended = self.files("out")
        self.sinew("batch", "r.json", "--force")
        self.assertEqual(self.files("out"), mended)

    def test_a_crash_costs_one_clip(self):
        run = self.start_and_hang()
        self.assertTrue(self.temporaries())
        self.write(f"out/.sinew-{self.hung[0]:x}-0-0.tmp", "half written")
        os.kill(self.hung[0], signal.SIGKILL)
        report = self.next_event(run, "end")
        self.assertEqual((self.states(report), run.wait()), (["built", "failed", "built"], 1))
        self.assertEqual(report["clips"][1]["error"], "in/b.bvh: its worker crashed with signal 9")
        self.assertEqual(self.temporaries(), [])
        self.assert_goes_on(["up_to_date", "built", "up_to_date"])

    @unittest.skipIf(SANITIZED, "it only waits")
    def test_a_time_out_fails_the_clip_and_the_run_goes_on(self):
        self.write("calls", "\n")
        (self.folder / "in/c.bvh").unlink()
        report = self.next_event(self.start_and_hang("--timeout", 2), "end")
        self.assertEqual(self.states(report), ["failed", "built"])
        self.assertIn("longer than the time-out of 2 s", report["clips"][0]["error"])
        self.assert_goes_on(["built", "up_to_date"])

    def test_ctrl_c_ends_a_worker_that_is_stuck(self):
        run = self.start_and_hang()
        os.killpg(run.pid, signal.SIGINT)
        self.assertEqual((self.states(self.next_event(run, "end")), run.wait()), (["built", "waiting", "waiting"], 1))
        self.assertEqual(self.temporaries(), [])
        self.assert_goes_on(["up_to_date", "built", "built"])

    def test_nothing_outlives_a_killed_parent_and_the_next_run_tidies_up(self):
        run = self.start_and_hang()
        self.next_event(run, "clip")
        self.write(f"out/.sinew-{self.hung[0]:x}-0-0.tmp", "half written")
        foreign = self.write(f"out/.sinew-{os.getpid():x}-0-0.tmp", "another run's")
        run.kill()
        self.wait_until(lambda: not any(map(is_running, self.hung)))
        self.assertEqual({path.parent.name for path in self.temporaries()}, {"out", "tmp"})
        self.assertEqual(self.states(self.result("batch", "r.json")), ["up_to_date", "built", "built"])
        self.assertEqual(self.temporaries(), [foreign])

    def test_progress_names_the_clip_under_way_and_a_reader_that_leaves_stops_the_run(self):
        run = self.start_and_hang()
        self.next_event(run, "clip")
        progress = self.next_event(run, "progress")
        self.assertEqual((progress["done"], progress["total"], progress["working"][0]["input"]), (1, 3, "in/b.bvh"))
        run.stdout.close()
        self.assertEqual(run.wait(), 1)
        self.assert_goes_on(["up_to_date", "built", "built"])

    def test_another_recipe_runs_meanwhile_and_the_same_one_takes_its_turn(self):
        first = self.start_and_hang()
        in_use = self.temporaries()
        self.write("other.json", {**RECIPE, "output": "out/{stem}.fbx"})
        self.assertEqual(self.result("batch", "other.json")["built"], 3)
        self.assertEqual(self.temporaries(), in_use)
        second, impatient = self.start("r.json"), self.start("r.json")
        for run in (second, impatient):
            self.next_event(run, "queued")
        impatient.terminate()
        self.assertEqual(impatient.wait(), 1)
        os.kill(self.hung[0], signal.SIGKILL)
        self.assertEqual(self.states(self.next_event(first, "end")), ["built", "failed", "built"])
        self.assertEqual(self.states(self.next_event(second, "end")), ["up_to_date", "built", "up_to_date"])

    def test_a_new_worker_does_not_mix_in_a_changed_recipe(self):
        run = self.start_and_hang()
        self.write("r.json", {**RECIPE, "steps": [{**VIDEO, "width": 64}]})
        os.kill(self.hung[0], signal.SIGKILL)
        report = self.next_event(run, "end")
        self.assertEqual(self.states(report), ["built", "failed", "waiting"])
        self.assertIn("changed during the run", report["notes"][0]["text"])


class FullDiskTest(RunningTest):
    def setUp(self):
        super().setUp()
        self.sinew("batch", "r.json")
        self.write("in/b.bvh", bvh(frames=20000))
        self.write("in/c.bvh", bvh(speed=7))

    def test_a_limit_on_file_size(self):
        before = self.read("out/b.glb")
        limit = (1 << 16, 1 << 16)
        report = self.result("batch", "r.json", status=1,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
        self.assertEqual(self.states(report), ["up_to_date", "failed", "built"])
        self.assertIn("out/b.glb: cannot write: file too large", report["clips"][1]["error"])
        self.assertEqual((self.read("out/b.glb"), self.temporaries()), (before, []))
        self.assertEqual(self.states(self.result("batch", "r.json")), ["up_to_date", "built", "up_to_date"])

    def test_a_volume_without_a_free_byte(self):
        mount = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
        if not shutil.which("unshare") or subprocess.run([*mount, "mount -t tmpfs x tmp"], cwd=self.folder).returncode:
            self.skipTest("no right to mount a small volume")
        self.run_program(*mount, """
            mkdir small; mount -t tmpfs -o size=2m x small; cp -a in out .sinew r.json small; cd small
            cat /dev/zero > filler || true
            "$0" batch r.json 2> ../said && exit 9
            cp -a . ../full; rm filler
            "$0" batch r.json --json > ../mended; cp -a out ../mended_out""", SINEW)
        self.assertIn(b"out/b.glb: cannot write: no space left", self.read("said"))
        self.assertEqual((self.files("full/out"), self.temporaries()), (self.files("out"), []))
        self.assertEqual(self.states(report_of(self.read("mended").decode())), ["up_to_date", "built", "built"])
        self.sinew("batch", "r.json")
        self.assertEqual(self.files("mended_out"), self.files("out"))


class TellingTest(RunningTest):
    def test_a_dry_run_says_why_and_writes_nothing(self):
        before = self.files()
        self.assertIn("in/a.bvh: no build of it is on record\n", self.sinew("batch", "r.json", "--dry-run").stdout)
        self.assertEqual(self.files(), before)
        self.sinew("batch", "r.json")
        self.write("in/a.bvh", bvh(speed=9))
        (self.folder / "out/c.glb").unlink()
        before = self.files()
        done = self.sinew("batch", "r.json", "--dry-run")
        self.assertEqual(done.stdout, "in/a.bvh: in/a.bvh has changed\nin/c.bvh: the output out/c.glb is gone\n")
        self.assertEqual((done.stderr, self.files()), ("3 clips: 1 up to date, 2 to build\n", before))
        foretold = self.reasons(self.result("batch", "r.json", "--dry-run"), "waiting")
        self.assertEqual(self.reasons(self.result("batch", "r.json")), foretold)
        self.write("r.json", {**RECIPE, "steps": [{"op": "convert", "fps": 5}]})
        self.assertEqual(self.sinew("batch", "r.json", "--dry-run").stdout.count("the recipe"), 3)

    def test_the_stream_the_report_and_the_log_agree(self):
        self.write("in/b.bvh", "broken")
        start, *events, end = map(json.loads, self.sinew("batch", "r.json", "--json", status=1).stdout.splitlines())
        self.assertEqual((start["event"], start["total"], end.pop("event")), ("start", 3, "end"))
        self.assertEqual(json.loads(self.read(start["report"])), end)
        told = sorted((event["input"], event["state"]) for event in events if event["event"] == "clip")
        self.assertEqual(told, [(clip["input"], clip["state"]) for clip in end["clips"]])
        log = self.read(start["log"]).decode()
        for words in ("built: in/a.bvh in ", "failed: in/b.bvh: ", "end: 3 clips: 2 built, 1 failed"):
            self.assertIn(words, log)

    def test_twenty_runs_are_kept(self):
        for number in range(1, 26):
            self.write(f".sinew/r.json.runs/{number:06}.log", "")
        self.write(".sinew/r.json.runs/1 for support.log", "")
        self.sinew("batch", "r.json")
        kept = {f"{number:06}.log" for number in range(7, 27)} | {"000026.json", "1 for support.log"}
        self.assertEqual(set(self.files(".sinew/r.json.runs")), kept)

    def test_watching_builds_each_change_and_outlasts_mistakes(self):
        def put(name, content):
            self.write("draft", content).replace(self.folder / name)

        put("in/b.bvh", "broken")
        run = self.start("r.json", "--watch")
        self.assertEqual(self.states(self.next_event(run, "end")), ["built", "failed", "built"])
        put("r.json", "{")
        self.assertEqual([json.loads(next(run.stdout))["event"] for _ in range(2)], ["watching", "refused"])
        put("in/b.bvh", bvh())
        put("r.json", RECIPE)
        self.assertEqual(self.states(self.next_event(run, "end")), ["up_to_date", "built", "up_to_date"])
        for name in ("in/new.bvh", "in/a.bvh"):
            put(name, bvh(speed=5))
            self.assertEqual(list(self.reasons(self.next_event(run, "end"))), [name])
        run.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(), 0)

    def test_only_a_batch_starts_a_worker(self):
        self.assert_refused(["--worker", "batch", "r.json"], 2, "only a batch")


class ClashTest(RunningTest):
    def test_a_new_clip_cannot_replace_the_file_of_another_clips_take(self):
        self.write("r.json", {**RECIPE, "extensions": ["fbx"], "output": "out/{take}.{stem}.glb"})
        self.sinew("takes", "in/a.bvh", "--rename", "a=x", "-o", "in/y.z.fbx")
        self.sinew("batch", "r.json")
        before = self.files("out")
        self.sinew("takes", "in/b.bvh", "--rename", "b=X.y", "-o", "in/z.fbx")
        for _ in range(2):
            report = self.result("batch", "r.json", status=1)
            self.assertIn("it and in/y.z.fbx both write out/X.y.z.glb", report["clips"][1]["error"])
            self.assertEqual((report["failed"], self.files("out")), (2, before))

    def test_two_scenes_may_not_be_exported_into_one_folder(self):
        self.run_program(BUILD / "make_sample_cutscene", "scene", 2)
        self.sinew("cutscene", "stitch", "scene/scene_data/patrol.json", "-o", "in/one.fbx")
        shutil.copy(self.folder / "in/one.fbx", self.folder / "in/two.fbx")
        self.write("r.json", {**RECIPE, "extensions": ["fbx"], "steps": [{"op": "cutscene split"}], "output": "out"})
        self.assert_refused(["batch", "r.json"], 1, "in/one.fbx and in/two.fbx would both write out")


class RigChangeTest(RunningTest):
    def test_changing_a_rig_rebuilds_just_its_clips_shots_and_videos(self):
        self.run_program(BUILD / "make_sample_project", ".", 4)
        self.run_program(BUILD / "make_sample_cutscene", "scene", 2)
        for rig, clip, shot in (("hero", "walk", 1025), ("guard", "run", 1045)):
            self.sinew("rig", "build", "mannequin.fbx", "-o", f"work/{rig}.rig")
            self.sinew("retarget", f"mocap/{clip}.bvh", "--to", "mannequin.fbx", "-o", "plain.fbx")
            self.sinew("rig", "apply", "plain.fbx", "--rig", f"work/{rig}.rig", "-o", f"work/{clip}.fbx")
            name = f"shot_{shot}.fbx"
            self.sinew("rig", "apply", f"scene/{name}", "--rig", f"work/{rig}.rig", "-o", f"work/{name}")
        steps = [{"op": "rig bake"}, {"op": "playblast", "width": 32, "height": 18}]
        self.write("r.json", {"rootdir": "work", "extensions": ["fbx"], "steps": steps, "output": "out/{stem}.fbx"})
        self.write("game.json", {**RECIPE, "rootdir": "out", "extensions": ["fbx"], "output": "game/{stem}.glb"})
        self.write("bin/ffmpeg", ENCODER.replace("= 2", "= 0")).chmod(0o755)
        self.environment["PATH"] = f"{self.folder / 'bin'}:{os.environ['PATH']}"
        self.assertEqual([self.result("batch", recipe)["built"] for recipe in ("r.json", "game.json")], [4, 4])

        times = {path: path.stat().st_mtime_ns for path in self.folder.glob("out/*.[fm]??")}
        self.write("work/hero.rig", self.read("work/hero.rig").decode() + "\n")
        self.assertEqual(self.reasons(self.result("batch", "r.json")),
                         dict.fromkeys(["work/shot_1025.fbx", "work/walk.fbx"], "work/hero.rig has changed"))
        rewritten = {path.name for path, time in times.items() if path.stat().st_mtime_ns != time}
        self.assertEqual(rewritten, {"walk.fbx", "walk.mp4", "shot_1025.fbx", "shot_1025.mp4"})
        self.assertEqual(self.result("batch", "game.json")["built"], 0, "the new files hold the same bytes")
