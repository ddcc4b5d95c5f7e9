"""The outputs of batches, deliveries and the set-piece wizard in git and in Perforce."""

import json
import shutil
import subprocess
import time

from blockouts import Blockout
from harness import BUILD, SINEW, bvh
from workspaces import AWKWARD_NAMES, GitTest, PerforceTest

RECIPE = {"rootdir": "in", "extensions": ["bvh"], "steps": [], "output": "out/{stem}.glb"}
NAMES = AWKWARD_NAMES + [f"clip{number}" for number in range(40)]
OUTPUTS = {f"out/{name}.glb" for name in NAMES}


def write_clips(test, names, speed=1, **recipe):
    for name in names:
        test.write(f"in/{name}.bvh", bvh(speed=speed))
    test.write("r.json", {**RECIPE, **recipe})


def states(report):
    return {clip["input"]: clip["error"] or clip["state"] for clip in report["clips"]}


class BatchInGitTest(GitTest):
    def test_all_are_staged_by_two_calls_and_names_stay_text(self):
        write_clips(self, NAMES, **{"version-control": "git"})
        for bystander in ["out/a.glb", "out/star.glb", "x.glb"]:
            self.write(bystander, "what a wildcard would take")
        self.assertEqual(self.result("batch", "r.json")["notes"][-1]["text"], f"staged {len(NAMES)} files in git")
        self.assertEqual((self.staged(), self.git_calls()), (OUTPUTS, 2))
        self.git("commit", "-m", "first")
        write_clips(self, ["st*r", "[ab]"], speed=2, **{"version-control": "git"})
        self.sinew("batch", "r.json")
        self.assertEqual(self.staged(), {"out/st*r.glb", "out/[ab].glb"})

    def test_a_flag_overrules_the_recipe_and_that_the_project(self):
        self.write("sinew.json", {"version-control": "git"})
        write_clips(self, AWKWARD_NAMES, output="{stem}.glb", **{"version-control": "none"})
        self.sinew("batch", "r.json")
        write_clips(self, [], output="{stem}.glb")
        self.sinew("batch", "r.json", "--version-control", "none")
        self.sinew("batch", "r.json", "--dry-run")
        self.assertEqual(self.staged(), set())
        self.assertEqual(self.result("batch", "r.json")["built"], 0)
        self.assertEqual(self.staged(), {f"{name}.glb" for name in AWKWARD_NAMES})

    def test_a_delivery(self):
        self.run_program(BUILD / "make_sample_project", ".", 1)
        self.sinew("deliver", "mocap", "--to", "mannequin.fbx", "-o", "new", "--version-control", "git")
        self.assertTrue(self.files("new"))
        self.assertEqual(self.staged(), {f"new/{name}" for name in self.files("new")})

    def test_shards_share_the_index(self):
        write_clips(self, NAMES, **{"version-control": "git"})
        shards = [subprocess.Popen([SINEW, "batch", "r.json", "--shard", f"{number}/3"], cwd=self.folder,
                                   stderr=subprocess.DEVNULL) for number in (1, 2, 3)]
        self.assertEqual([shard.wait() for shard in shards], [0, 0, 0])
        self.assertEqual(self.staged(), OUTPUTS)


class BatchInPerforceTest(PerforceTest):
    def setUp(self):
        super().setUp()
        self.write("sinew.json", {"version-control": "perforce", "changelist": "Export"})

    def test_clips_are_added_and_then_edited_with_few_calls(self):
        write_clips(self, NAMES)
        self.sinew("batch", "r.json")
        self.assertEqual(self.opened("Export"), dict.fromkeys(OUTPUTS, "add"))
        self.submit(*OUTPUTS)
        self.submit("out/clip1.glb", headType="binary+l", otherOpen0="other@desk")
        locked = self.read("out/clip1.glb")
        write_clips(self, [*AWKWARD_NAMES, "clip1"], speed=2)
        report = self.result("batch", "r.json", "--force", "--changelist", "Again", status=1)
        self.assertEqual(states(report)["in/clip1.bvh"], "out/clip1.glb: is locked in Perforce by other@desk")
        self.assertEqual(report["built"], len(NAMES) - 1)
        self.assertEqual(self.opened("Again"), {f"out/{name}.glb": "edit" for name in AWKWARD_NAMES})
        self.assertEqual(self.read("out/clip1.glb"), locked)
        self.assertTrue(self.is_read_only("out/clip1.glb") and self.is_read_only("out/clip2.glb"))
        self.assertLess(len(self.get("calls")), 25)

    def test_files_that_cannot_be_foreseen_get_a_second_round(self):
        write_clips(self, "abc", output="out/{stem}_{take}.gltf")
        self.sinew("batch", "r.json", "--version-control", "none")
        made = {name[0] + name[-4:]: f"out/{name}" for name in self.files("out")}
        self.submit(made["agltf"], made["a.bin"], made["bgltf"])
        self.submit(made["b.bin"], headType="binary+l", otherOpen0="other@desk")
        (self.folder / made["c.bin"]).chmod(0o444)
        shutil.rmtree(self.folder / ".sinew")
        write_clips(self, "abc", speed=200, output="out/{stem}_{take}.gltf")
        events = [json.loads(line) for line in self.sinew("batch", "r.json", "--json", status=1).stdout.splitlines()]
        self.assertEqual(states(events[-1]), {
            "in/a.bvh": "built", "in/b.bvh": made["b.bin"] + ": is locked in Perforce by other@desk",
            "in/c.bvh": made["c.bin"] + ": is read-only; check it out or make it writable"})
        self.assertEqual(sum(event["event"] == "clip" for event in events), 3)
        self.assertEqual(self.opened("Export")[made["a.bin"]], "edit")
        self.assertLessEqual(set(self.get("opened")), {made["a.bin"], made["agltf"]})

    def test_a_later_run_opens_what_was_written_without_perforce(self):
        write_clips(self, "abcd", options=[{"type": "lineedit", "default": "Own", "cmd_arg": "--changelist"}])
        self.sinew("batch", "r.json", "--version-control", "none")
        self.submit("out/a.glb", "out/b.glb")
        self.set(opened={"out/d.glb": {"action": "add", "change": "default"}})
        for name in "ab":
            (self.folder / f"out/{name}.glb").chmod(0o644)
        self.write("in/a.bvh", bvh(speed=2))
        self.sinew("batch", "r.json", "--version-control", "none", "--changelist", "Rebuilds nothing")
        self.assertEqual(self.result("batch", "r.json")["built"], 0)
        self.assertEqual(self.opened("Own"), {"out/a.glb": "edit", "out/c.glb": "add"})

    def test_watching_waits_for_a_change_after_a_refusal(self):
        write_clips(self, "a")
        self.sinew("batch", "r.json", "--version-control", "none")
        self.submit("out/a.glb", headType="binary+l", otherOpen0="other@desk")
        write_clips(self, "a", speed=2)
        with subprocess.Popen([SINEW, "batch", "r.json", "--watch", "--json"], cwd=self.folder, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            next(line for line in run.stdout if '"watching"' in line)
            time.sleep(0.6)
            run.terminate()
            self.assertEqual(run.stdout.read(), "")

    def test_nothing_is_built_without_the_server(self):
        write_clips(self, "a")
        self.set(down=True)
        self.assertIn("Connect to server failed", self.result("batch", "r.json", status=1)["error"])
        self.assertEqual(self.files("out"), {})

    def test_the_wizard_checks_out_the_level_and_adds_its_new_files(self):
        scene = Blockout()
        scene.take("Action_Open", (scene.box("Bar", [4, 1, 2], [0, 0.5, 0]), "rotation", [[0, 0, 0, 1], [0, 1, 0, 0]]))
        self.write("source.gltf", scene.gltf())
        self.sinew("setpiece", "export", "source.gltf", "--asset", "Gate", "-o", "assets", "--version-control", "none")
        self.write("town.level.json", {})
        self.submit("town.level.json")
        wizard = ["setpiece", "import", "assets/Gate_A.fbx", "--level", "town.level.json"]
        before = set(self.files())
        self.sinew(*wizard)
        self.assertEqual(self.get("calls"), [])
        self.sinew(*wizard, "--apply", "--changelist", "Gate")
        new = set(self.files()) - before
        self.assertGreater(len(new), 1)
        self.assertEqual(self.opened("Gate"), {"town.level.json": "edit", **dict.fromkeys(new, "add")})
