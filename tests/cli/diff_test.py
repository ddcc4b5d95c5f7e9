"""`sinew diff` on files, and as the diff driver of a real git."""

import os
import shlex

from harness import BUILD, SINEW, ProgramTest, bvh

UNITS = ("--units", "0.01", "--up", "y")
NODDING = bvh().replace("50 50 0 45 0 0 0 0 0", "50 50 0 45 0 0 30 0 0")
# The End Site is 20 cm from the head, and the chord of 30 degrees is 0.518 of that.
NOD = "Head turned 30° in frame 5 of {}, carrying Head_End up to 10 cm\n"


class DiffTest(ProgramTest):
    def visible(self, *arguments):
        return [change["text"] for change in self.result("diff", *arguments)["changes"] if change["visible"]]

    def test_a_change_is_told_and_fails_only_a_check(self):
        self.write("a.bvh", bvh())
        self.write("b.bvh", NODDING)
        self.assertEqual(self.sinew("diff", "a.bvh", "b.bvh", *UNITS).stdout, NOD.format("b"))
        self.assertEqual(self.sinew("diff", "a.bvh", "a.bvh", "--check").stdout, "No change\n")
        checked = self.sinew("diff", "a.bvh", "b.bvh", *UNITS, "--check", status=1)
        self.assertEqual(checked.stdout, NOD.format("b"))
        self.assertIn("b.bvh differs from it: Head turned 30°", checked.stderr)
        self.assertEqual(len(self.result("diff", "a.bvh", "b.bvh", "--check", status=1)["changes"]), 1)
        self.assertEqual(self.visible("a.bvh", "b.bvh", *UNITS, "--tolerance", 110), [])
        self.assert_refused(["diff", "a.bvh"], 2, "NEWER is missing")
        self.assert_refused(["diff", "a.bvh", "missing.bvh"], 1, "missing.bvh")

    def test_a_retimed_take_is_one_change_and_hides_no_other(self):
        for name, text in (("a", bvh()), ("b", NODDING)):
            self.write(f"{name}/Run.bvh", text)
            self.sinew("events", f"{name}/Run.bvh", *UNITS, "--add", "Hit", "--at", 2, "-o", f"{name}.fbx")
        for options, words in [
            (["--speed", 0.5], "at 0.5 times the speed, in frames 0-20"),
            (["--reverse"], "backwards, in frames 0-10"),
            (["--reverse", "--duration", 5], "backwards at 2 times the speed, in frames 0-5"),
        ]:
            self.sinew("retime", "a.fbx", *options, "-o", "new.fbx")
            self.assertEqual(self.visible("a.fbx", "new.fbx"), [f"Run plays {words} in place of frames 0-10"])
        self.sinew("retime", "a.fbx", "--speed", 1.2, "-o", "new.fbx")
        self.sinew("bake", "new.fbx", "-o", "new.glb")
        (baked,) = self.visible("a.fbx", "new.glb")
        self.assertIn("at 1.2 times the speed, in frames 0-8 ", baked)
        self.sinew("retime", "b.fbx", "--speed", 0.5, "-o", "new.fbx")
        retimed, nod = self.result("diff", "a.fbx", "new.fbx")["changes"]
        self.assertEqual((retimed["kind"], retimed["amount"]), ("retimed", 0.5))
        self.assertEqual((nod["name"], nod["peak_frame"]), ("Head", 10))
        self.sinew("trim", "a.fbx", "--range", "2..7", "-o", "new.fbx")
        self.assertEqual(self.visible("a.fbx", "new.fbx"), ["Run has frames 2-7 in place of frames 0-10"])

    def test_other_bytes_are_never_called_no_change(self):
        self.write("a.bvh", bvh())
        self.write("b.bvh", bvh().replace("  ", "\t"))
        self.assertIn("in how they are stored", self.sinew("diff", "a.bvh", "b.bvh", "--check").stdout)

    def test_a_character_is_the_same_in_another_format(self):
        self.run_program(BUILD / "make_sample_project", self.folder)
        self.sinew("retarget", "mocap/run.bvh", "--to", "mannequin.fbx", "-o", "run.fbx")
        self.sinew("convert", "run.fbx", "-o", "run.glb")
        self.sinew("convert", "run.fbx", "-o", "run.bvh")
        self.assertEqual(self.visible("run.fbx", "run.glb"), [])
        kinds = {change["kind"] for change in self.result("diff", "run.fbx", "run.bvh")["changes"]}
        self.assertEqual(kinds & {"reoriented", "moved", "turned"}, {"reoriented"})
        self.assertEqual(self.visible("mannequin.glb", "run.fbx"), ["The take run (frames 0-55) was added"])


class GitDriverTest(ProgramTest):
    def git(self, *arguments, **options):
        home = {"HOME": str(self.folder), "GIT_CONFIG_NOSYSTEM": "1", "PATH": os.environ["PATH"]}
        user = ("-c", "user.name=Tester", "-c", "user.email=tester@example.com")
        return self.run_program("git", *user, *arguments, env=home, **options).stdout

    def commit(self, name, text):
        self.write(name, text)
        self.git("add", "--", name)
        self.git("commit", "-m", "A version")

    def setUp(self):
        super().setUp()
        self.git("init", "-b", "main")
        self.git("config", "diff.sinew.command", shlex.join([str(SINEW), "diff", *UNITS, "--"]))
        self.commit(".gitattributes", "*.bvh diff=sinew\n")

    def test_edited_added_and_removed_files(self):
        for name in ("my clips/é run.bvh", "--help.bvh"):
            with self.subTest(name):
                self.commit(name, bvh())
                header, take = f"diff --sinew a/{name} b/{name}\n", name.split("/")[-1][:-4]
                shown = self.git("show", "--ext-diff", "--format=")
                self.assertIn(header + "The file was added\nThe joint Hips was added, with Head, Head_End\n", shown)
                self.write(name, NODDING)
                self.assertEqual(self.git("diff"), header + NOD.format(take))
                self.git("rm", "-f", "--", name)
                self.assertIn(f"The take {take} (frames 0-10) was removed\n", self.git("diff", "HEAD"))
                self.git("commit", "-m", "Remove it")

    def test_a_renamed_file(self):
        self.commit("walk.bvh", bvh())
        self.git("mv", "walk.bvh", "new walk.bvh")
        self.write("new walk.bvh", NODDING)
        self.assertEqual(self.git("diff", "HEAD"), "diff --sinew a/walk.bvh b/new walk.bvh\n" + NOD.format("new walk"))

    def test_a_broken_or_unmerged_file_does_not_end_the_listing(self):
        self.commit("a.bvh", "HIERARCHY\n")
        self.commit("b.bvh", bvh())
        self.write("a.bvh", bvh())
        self.write("b.bvh", NODDING)
        listing = self.git("diff")
        self.assertIn("The earlier version cannot be read: a.bvh: line", listing)
        self.assertIn(NOD.format("b"), listing)

        self.git("commit", "-am", "Nod")
        self.git("checkout", "-b", "other", "HEAD~")
        self.commit("b.bvh", bvh(speed=20))
        self.git("merge", "main", status=1)
        self.assertIn("* Unmerged path b.bvh\n", self.git("diff", "--cached"))
