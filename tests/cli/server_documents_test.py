"""Documents in `sinew ui`: previews, the history, saving, and what the project file adds."""

import random
import resource
import shutil
import sys
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from harness import PATIENCE_SECONDS, REPOSITORY, SANITIZED, bvh
from serving import ServerTest


def trim(last):
    return {"op": "trim", "range": f"0..{last}"}


class HistoryTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.start()
        self.document = self.open()

    def test_a_preview_keeps_nothing_and_writes_nothing(self):
        before = self.files()
        states = [self.call("preview", document=self.document["id"], steps=[trim(n)])["state"] for n in (3, 4, 5, 6)]
        self.assertEqual(self.frames(states[-1]), 7)
        self.assertIn("gone", self.failure("usage", "scene", state=states[0]))
        self.assertEqual(self.call("documents")["documents"], [self.document])
        self.assertEqual(self.frames(self.document["state"]), 11)
        self.assertEqual(self.files(), before)

    def test_saved_edits_are_the_bytes_of_the_command_line(self):
        self.sinew("convert", "project/slide.bvh", "-o", "project/slide.fbx")
        document = self.open("slide.fbx")
        self.save(document, "same.fbx")
        self.assertEqual(self.read("project/same.fbx"), self.read("project/slide.fbx"))
        self.apply(document, trim(5))
        saved = self.save(document, "a/short.fbx", **{"fbx-version": 2020})
        self.sinew("trim", "project/slide.fbx", "--range", "0..5", "--fbx-version", 2020, "-o", "short.fbx")
        self.assertEqual(self.read("project/a/short.fbx"), self.read("short.fbx"))
        self.assertEqual((saved["path"], saved["fbx_version"], saved["is_modified"]), ("a/short.fbx", 2020, False))
        self.save(document, "a/short.fbx")
        self.assertEqual(self.read("project/a/short.fbx"), self.read("short.fbx"))

    def test_random_edits_undos_and_redos_follow_a_plain_list(self):
        chance, starts, present = random.Random(5), [0], 0
        for _ in range(60):
            action = chance.choice(["apply", "undo", "redo"])
            if action == "apply":
                by = chance.randint(1, 9)
                starts[present + 1:] = [starts[present] + by]
                document = self.apply(self.document, {"op": "shift", "by": by})
            else:
                document = self.call(action, document=self.document["id"])["document"]
            present = min(max(present + (-1 if action == "undo" else 1), 0), len(starts) - 1)
            self.assertEqual(document["done"], ["shift"] * present)
            self.assertEqual(len(document["undone"]), len(starts) - 1 - present)
            self.assertEqual(document["is_modified"], present > 0)
            self.assertEqual(self.call("scene", state=document["state"])["takes"][0]["start"], starts[present])

    def test_edits_at_once_all_count_and_the_history_keeps_the_last_200(self):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: self.apply(self.document, {"op": "shift", "by": 1}), range(203)))
        [document] = self.call("documents")["documents"]
        self.assertEqual(len(document["done"]), 200)
        self.assertEqual(self.call("scene", state=document["state"])["takes"][0]["start"], 203)

    def test_a_failure_leaves_the_edits_as_they_were(self):
        edited = self.apply(self.document, trim(5))
        for code, steps in [("input", [trim(2), {"op": "hinge"}]), ("usage", [{"op": "trm"}]), ("usage", 7)]:
            self.failure(code, "apply", document=edited["id"], steps=steps)
        self.failure("usage", "apply", document=edited["id"], steps=[{"op": "cutscene list"}])
        self.write("project/broken.bvh", "HIERARCHY\nROOT")
        self.assertIn("broken.bvh", self.failure("input", "open", path="broken.bvh"))
        self.assertEqual(self.call("documents")["documents"], [edited])
        self.assertEqual(self.frames(edited["state"]), 6)

    @unittest.skipIf(SANITIZED, "the sanitizers need all of the address space")
    def test_so_does_running_out_of_memory(self):
        edited = self.apply(self.document, {"op": "retime", "duration": "4000s"})
        with open(f"/proc/{self.server.pid}/statm") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + (100 << 20)
        resource.prlimit(self.server.pid, resource.RLIMIT_AS, (limit, limit))
        message = self.failure("limit", "apply", document=edited["id"], steps=[{"op": "resample", "fps": 1000}])
        self.assertIn("out of memory", message)
        self.assertEqual(self.apply(edited, trim(5))["done"], ["retime", "trim"])

    def test_no_file_is_replaced_unasked(self):
        self.apply(self.document, trim(5))
        self.save(self.document, "slide.bvh")
        self.write("project/slide.bvh", bvh(frames=9))
        self.write("project/other.bvh", bvh())
        request = {"document": self.document["id"], "options": {}, "overwrite": False}
        self.failure("changed", "save", path="slide.bvh", **request)
        self.failure("exists", "save", path="other.bvh", **request)
        self.failure("exists", "job", input="slide.bvh", steps=[trim(2)], output="other.bvh")
        self.failure("exists", "ask", state=self.document["state"], steps=[], output="other.bvh")
        self.write("project/side.events.json", "{}")
        self.apply(self.document, {"op": "events", "add": "Clap", "at": 2})
        self.assertIn("side.events.json", self.failure("exists", "save", path="side.bvh", **request))
        self.save(self.document, "slide.bvh", overwrite=True)
        self.assertIn(b"Frames: 6", self.read("project/slide.bvh"))
        done = self.call("job", input="slide.bvh", steps=[trim(2)], output="other.bvh", overwrite=True)
        self.assertEqual(done["outputs"][0], "other.bvh")
        self.assertIn(b"Frames: 3", self.read("project/other.bvh"))

    def test_opening_again_shows_a_newer_file_unless_there_are_edits(self):
        self.assertEqual(self.open("./slide.bvh"), self.document)
        self.write("project/slide.bvh", bvh(frames=9))
        self.assertEqual(self.frames(self.open()["state"]), 9)
        edited = self.apply(self.document, trim(2))
        self.write("project/slide.bvh", bvh(frames=7))
        again = self.call("open", path="slide.bvh")
        self.assertEqual(again["document"], edited)
        self.assertIn("changed on disk", again["notes"][0]["text"])
        self.call("close", document=edited["id"])
        self.assertEqual(self.frames(self.open()["state"]), 7)

    def test_asking_gives_what_the_command_prints(self):
        answer = self.call("ask", state=self.document["state"], steps=[{"op": "takes"}])
        self.assertEqual(answer["result"], self.result("takes", "slide.bvh", cwd=self.project))
        self.assertEqual(answer["text"], self.sinew("takes", "slide.bvh", cwd=self.project).stdout)


class ProjectTest(ServerTest):
    def git(self, folder, *words):
        return self.run_program("git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@b.c", *words).stdout

    def add_script(self, folder, name, body):
        self.write(f"{folder}/scripts/{name}.py", f'# /// sinew\n# {{"saves": false}}\n# ///\n{body}\n')
        self.write(f"{folder}/sinew.json", {"scripts": ["scripts"], "programs": {"python": sys.executable}})

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_files_and_settings(self):
        self.write("project/b/ü.txt", "text")
        self.write("project/.git/config", "")
        self.start()
        self.assertEqual(self.call("files"), {"paths": ["b/ü.txt", "slide.bvh"]})
        self.assertEqual(self.bytes_of("file", path="b/ü.txt"), b"text")
        self.assertEqual(self.call("settings"), {"value": {}})
        self.call("settings", value={"keys": {"k": "undo"}})
        self.stop(self.server)
        self.start()
        self.assertEqual(self.call("settings"), {"value": {"keys": {"k": "undo"}}})

    def test_a_script_is_an_operation_and_a_slow_one_holds_nothing_up(self):
        waiting = "import os, time\nopen('began', 'w')\nwhile not os.path.exists('go'): time.sleep(0.01)\nprint('done')"
        self.add_script("project", "linger", waiting)
        self.start()
        operations = {each["name"]: each for each in self.call("project")["operations"]}
        self.assertEqual([name for name, each in operations.items() if each["is_script"]], ["linger"])
        self.assertEqual([option["name"] for option in operations["resample"]["options"]], ["fps", "take"])
        document = self.open()
        with ThreadPoolExecutor(1) as pool:
            slow = pool.submit(self.call, "preview", document=document["id"], steps=[{"op": "linger"}])
            try:
                self.wait_until((self.project / "began").exists)
                self.assertEqual(self.frames(self.apply(document, trim(3))["state"]), 4)
                self.call("close", document=document["id"])
            finally:
                self.write("project/go", "")
            self.assertEqual(slow.result()["text"], "done\n")

    def test_it_syncs_when_it_starts_and_stages_what_it_saves(self):
        self.add_script(".", "count", "print(1)")
        self.write("team/sinew.json", {"scripts": ["scripts"], "sync": True, "version-control": "git"})
        self.write("team/scripts/readme.txt", "")
        self.write("team/slide.bvh", bvh())
        self.git("team", "init", "-q")
        self.git("team", "add", ".")
        self.git("team", "commit", "-qm", "First")
        (self.project / "slide.bvh").unlink()
        self.git(".", "clone", "-q", "team", "project")
        (self.folder / "scripts/count.py").rename(self.folder / "team/scripts/count.py")
        self.git("team", "add", ".")
        self.git("team", "commit", "-qm", "Second")
        self.start()
        self.wait_until(lambda: self.call("runs")["runs"][0]["state"] != "running")
        self.assertEqual(self.call("runs")["runs"][0]["state"], "passed")
        self.assertEqual(self.call("project")["operations"][-1]["name"], "count")
        self.save(self.open(), "new.glb")
        self.assertEqual(self.git("project", "status", "--porcelain"), "A  new.glb\n")

    def test_a_level_is_built_and_staged_without_its_cache(self):
        shutil.copytree(REPOSITORY / "tests/fixtures/v1/level", self.project, dirs_exist_ok=True)
        self.write("project/sinew.json", {"version-control": "git"})
        self.git("project", "init", "-q")
        self.start()
        build = {"input": "yard.level.json", "steps": [{"op": "setpiece build"}]}
        self.assertEqual(self.call("job", **build, output="a.snlevel")["result"]["assets_compressed"], 1)
        self.assertEqual(self.call("job", **build, output="b.snlevel")["result"]["assets_compressed"], 0)
        self.assertEqual(self.git("project", "ls-files"), "a.snlevel\nb.snlevel\n")
        self.failure("forbidden", "job", **build, output=".sinew/packs/a.snlevel")
        (self.project / ".sinew").rename(self.folder / "elsewhere")
        shutil.rmtree(self.folder / "elsewhere/packs")
        (self.project / ".sinew").symlink_to(self.folder / "elsewhere")
        self.failure("forbidden", "job", **build, output="c.snlevel")

    def start_with_git_that(self, body):
        self.write("project/sinew.json", {"scripts": ["scripts"], "sync": True, "version-control": "git"})
        self.write("project/scripts/readme.txt", "")
        self.write("project/.git/HEAD", "")
        self.write("bin/git", f"#!/bin/sh\n{body}\n").chmod(0o755)
        self.start(PATH=f"{self.folder}/bin:/usr/bin:/bin")

    def test_a_run_that_fails_keeps_its_lines(self):
        self.start_with_git_that("echo no way >&2; exit 1")
        self.wait_until(lambda: self.call("runs")["runs"][0]["state"] == "failed")
        log = self.call("run", id=1, output_from=0, log_from=0)["log"]
        self.assertTrue(log[0].startswith("sinew: "), log)
        self.assertEqual(self.call("run", id=1, output_from=0, log_from=1)["log"], log[1:])
        self.assertIn(log[0], self.call("project")["notes"][0]["text"])
        self.failure("usage", "cancel", id=2)

    def test_a_run_ends_when_it_is_cancelled_and_when_the_server_does(self):
        mark = self.folder / "pid"
        for ending in ("cancel", "stop"):
            mark.unlink(missing_ok=True)
            self.start_with_git_that(f"echo $$ >{mark}.new; mv {mark}.new {mark}; exec sleep {PATIENCE_SECONDS * 2}")
            self.wait_until(mark.exists)
            process = self.folder / "/proc" / mark.read_text().strip()
            self.assertTrue(process.exists())
            if ending == "cancel":
                self.call("cancel", id=1)
                self.wait_until(lambda: self.call("runs")["runs"][0]["state"] == "cancelled")
            else:
                self.stop(self.server)
            self.wait_until(lambda: not process.exists())
