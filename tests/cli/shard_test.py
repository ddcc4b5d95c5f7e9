"""`sinew batch --shard`, and what `--executor slurm` refuses without a cluster."""

import os
import subprocess

from harness import SINEW, ProgramTest, bvh

RECIPE = {"rootdir": "in", "extensions": ["bvh"], "steps": [{"op": "convert", "fps": 20}], "output": "out/{stem}.fbx"}
CLIPS = 23


class ShardTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for number in range(CLIPS):
            self.write(f"in/{number}.bvh", bvh(speed=number))
        self.write("r.json", RECIPE)

    def built(self, *options):
        report = self.result("batch", "r.json", *options)
        return [clip["input"] for clip in report["clips"] if clip["state"] == "built"]

    def test_shards_that_run_at_once_make_a_local_runs_bytes_and_record(self):
        shards = [subprocess.Popen([SINEW, "batch", "r.json", "--shard", f"{number}/4"], cwd=self.folder,
                                   stderr=subprocess.DEVNULL) for number in range(1, 5)]
        self.assertEqual([shard.wait() for shard in shards], [0] * 4)
        made = self.files("out")
        self.assertEqual(self.built("--shard", "2/3"), [])
        self.assertEqual(self.built(), [])
        self.assertEqual([name for name in self.files(".sinew") if name.endswith(".record")], ["r.json.record"])
        self.assertEqual(self.built("--shard", "1/4"), [])
        self.assertEqual(len(self.built("--force")), CLIPS)
        self.assertEqual((len(made), made), (CLIPS, self.files("out")))

    def test_each_clip_is_in_one_shard_and_shards_are_even(self):
        for count in (1, 5, CLIPS + 2):
            shares = [self.built("--force", "--shard", f"{number + 1}/{count}") for number in range(count)]
            self.assertEqual(sorted(sum(shares, [])), sorted(f"in/{number}.bvh" for number in range(CLIPS)))
            self.assertLessEqual(max(map(len, shares)) - min(map(len, shares)), 1)

    def test_a_shard_writes_no_file_that_another_run_does(self):
        self.built()
        for shard in ("1/2", "2/2"):
            before = self.files(".sinew")
            self.built("--force", "--shard", shard)
            self.assertLess(before.items(), self.files(".sinew").items())

    def test_the_newest_record_counts_and_a_local_run_builds_what_is_left(self):
        self.built()
        self.write("in/0.bvh", bvh(speed=100))
        self.write("in/1.bvh", bvh(speed=101))
        self.assertEqual(self.built("--shard", "1/2"), ["in/0.bvh"])
        self.assertEqual(self.built(), ["in/1.bvh"])

    def test_refusals(self):
        for shard in ("0/4", "5/4", "1", "1/", "/2", "1/2x", "-1/2", "1/99999999999999999999"):
            self.assert_refused(["batch", "r.json", "--shard", shard], 2, "I from 1 to N")
        slurm = ["batch", "r.json", "--executor", "slurm"]
        self.assert_refused([*slurm, "--shard", "1/2"], 2, "--shards")
        self.assert_refused([*slurm, "--watch"], 2, "not both")
        self.assert_refused(["batch", "r.json", "--shards", "2"], 2, "--executor slurm")
        self.assert_refused(["batch", "r.json", "--shard", "1/2", "--assignment", "r.json"], 1, "not as it was")
        self.assertIn("needs sbatch", self.sinew(*slurm, status=1, env={**os.environ, "PATH": "/absent"}).stderr)
        self.write("sinew.json", {"slurm": {"shard": 4}})
        self.assertIn('did you mean "shards"', self.sinew(*slurm, status=1).stderr)
        self.assertEqual(self.files("out"), {})
