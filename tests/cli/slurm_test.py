"""`sinew batch --executor slurm` on a real Slurm. SINEW_NEEDS_SLURM forbids skipping it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import unittest

import slurm_cluster
from harness import SINEW, bvh
from workspaces import PerforceTest

RECIPE = {"rootdir": "in", "extensions": ["bvh"], "steps": [{"op": "convert", "fps": 20}], "output": "out/{stem}.gltf"}
NAME = "100% $(it's) 走る.json"
CLIPS = 12

# It stays at one clip for as long as there is a file called "hold".
COPYING_SCRIPT = 'case $1 in *02.bvh) while [ -e hold ]; do sleep 0.2; done ;; esac\ncp "$1" "$2"\n'


def setUpModule():
    obstacle = slurm_cluster.obstacle()
    if obstacle and os.environ.get("SINEW_NEEDS_SLURM"):
        raise RuntimeError(obstacle)
    if obstacle:
        print(f"The Slurm test is skipped: {obstacle}", file=sys.stderr)
        raise unittest.SkipTest(obstacle)


class SlurmTest(PerforceTest):
    @classmethod
    def setUpClass(cls):
        cls.cluster = slurm_cluster.Cluster()
        cls.addClassCleanup(cls.cluster.stop)
        cls.cluster.wait_until_idle()

    def setUp(self):
        super().setUp()
        self.write_clips(speed=1)
        self.write(NAME, RECIPE)

    def write_clips(self, speed):
        for number in range(CLIPS):
            self.write(f"in/{number:02}.bvh", bvh(speed=speed + number))

    def start(self, *options):
        settings = {"SLURM_CONF": self.cluster.environment["SLURM_CONF"]}
        run = subprocess.Popen([*self.cluster.enter, SINEW, "batch", NAME, "--executor", "slurm", "--json", *options],
                               cwd=self.folder, env={**os.environ, **settings}, stdout=subprocess.PIPE,
                               stderr=subprocess.DEVNULL, encoding="utf-8")
        self.addCleanup(run.communicate)
        self.addCleanup(run.kill)
        self.events = []
        return run

    def wait_for(self, run, condition):
        for line in run.stdout:
            self.events.append(json.loads(line))
            if condition(self.events[-1]):
                return self.events[-1]
        self.fail(f"it ended early: {self.events}")

    def submitted_job(self, run):
        return self.wait_for(run, lambda event: event["event"] == "farm")["text"].split()[-1]

    def report(self, run, status=0):
        report = self.wait_for(run, lambda event: event["event"] == "end")
        self.assertEqual(run.wait(), status, report)
        return report

    def live_tasks(self):
        return self.cluster.run("squeue", "--noheader", "--array", "--format=%i").split()

    def assert_equals_a_local_run(self):
        self.assertEqual(self.result("batch", NAME)["up_to_date"], CLIPS)
        made = self.files("out")
        shutil.rmtree(self.folder / "out")
        local = self.result("batch", NAME)
        self.assertEqual((local["built"], self.files("out")), (CLIPS, made))
        return local

    def test_the_bytes_and_the_report_are_a_local_runs(self):
        self.write("sinew.json", {"slurm": {"shards": 3, "options": ["--time=5"]}})
        self.write("in/broken.bvh", "HIERARCHY")
        run = self.start()
        report = self.report(run, status=1)
        self.assertIn("submitted 3 shards", self.events[1]["text"])
        self.assertEqual((report["built"], report["failed"]), (CLIPS, 1))
        self.assertIn("in/broken.bvh", report["clips"][-1]["error"])
        self.assertEqual(sum(event["event"] == "clip" for event in self.events), CLIPS + 1)
        self.assertEqual(self.files(f".sinew/{NAME}.slurm"), {})
        (self.folder / "in/broken.bvh").unlink()
        for theirs, ours in zip(report["clips"], self.assert_equals_a_local_run()["clips"]):
            for key in ("input", "outputs", "notes"):
                self.assertEqual(theirs[key], ours[key])
        self.assertEqual(self.report(self.start())["up_to_date"], CLIPS)
        self.assertNotIn("farm", [event["event"] for event in self.events])

    def test_a_lost_shard_goes_on_where_it_was(self):
        self.write("sinew.json", {"programs": {"shell": "sh"}})
        self.write("copy.sh", COPYING_SCRIPT)
        self.write(NAME, {"rootdir": "in", "extensions": ["bvh"], "batchscript": "copy.sh", "pythonversion": "shell",
                          "output": "out/{stem}.bvh"})
        hold = self.write("hold", "")
        run = self.start("--shards", "2")
        job = self.submitted_job(run)
        self.wait_for(run, lambda event: event.get("input") == "in/00.bvh")
        self.cluster.run("scancel", "--batch", "--signal=KILL", f"{job}_1")
        self.assertNotEqual(self.submitted_job(run), job)
        hold.unlink()
        report = self.report(run)
        self.assertRegex(report["notes"][0]["text"], "shard 1 of Slurm job .* was lost .* with 5 clips left")
        self.assertEqual(sorted(event["input"] for event in self.events if event["event"] == "clip"),
                         [f"in/{number:02}.bvh" for number in range(CLIPS)])
        self.assert_equals_a_local_run()

    def test_a_shard_that_is_lost_too_often_fails_its_clips(self):
        run = self.start("--shards", "1", "--retries", "0", "--slurm-option", "hold")
        job = self.submitted_job(run)
        self.write(NAME, {**RECIPE, "steps": []})
        self.cluster.run("scontrol", "release", job)
        report = self.report(run, status=1)
        self.assertEqual(report["failed"], CLIPS)
        self.assertRegex(report["clips"][0]["error"], r"lost \(FAILED\).*1\.log ends with.*recipe or sinew is not as")

    def test_ctrl_c_cancels_the_jobs(self):
        run = self.start("--shards", "3", "--slurm-option", "partition=closed")
        self.wait_for(run, lambda event: "PartitionDown" in event.get("text", ""))
        self.assertEqual(len(self.live_tasks()), 3)
        run.send_signal(signal.SIGINT)
        self.assertEqual(self.report(run, status=1)["waiting"], CLIPS)
        self.assertEqual(self.live_tasks(), [])

    def test_the_jobs_outlast_a_killed_sinew(self):
        run = self.start("--shards", "2", "--jobs", "2")
        self.submitted_job(run)
        run.kill()
        self.cluster.wait_until(lambda: not self.live_tasks())
        self.assert_equals_a_local_run()

    def test_clips_of_two_shards_that_write_one_file_both_fail(self):
        self.write("more/a/bc.bvh", bvh())
        self.write("more/ab/c.bvh", bvh(speed=2))
        self.write(NAME, {**RECIPE, "rootdir": "more", "output": "out/{folder}{take}.glb"})
        errors = [clip["error"] for clip in self.report(self.start(), status=1)["clips"]]
        self.assertEqual(["both write out/abc.glb" in error for error in errors], [True, True])

    def test_what_sbatch_refuses_is_said(self):
        self.assertIn("invalid partition", self.report(self.start("--slurm-option=--partition=absent"), 1)["error"])

    def test_the_submitting_machine_sees_to_perforce(self):
        self.sinew("batch", NAME)
        self.submit(*(f"out/{name}" for name in self.files("out")))
        shutil.rmtree(self.folder / ".sinew")
        self.write_clips(speed=50)
        self.write(NAME, {**RECIPE, "version-control": "perforce", "changelist": "Farm"})
        self.assertEqual(self.report(self.start("--shards", "2"))["built"], CLIPS)
        self.assertEqual(self.opened("Farm")["out/05.bin"], "edit")
        self.assertEqual(self.get("calls").count("info"), 1)
