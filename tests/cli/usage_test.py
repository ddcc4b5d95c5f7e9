"""Help, flags, exit statuses and the two output streams."""

import os
import shlex
import unittest

from harness import REPOSITORY, ProgramTest, bvh


class HelpTest(ProgramTest):
    def commands(self):
        return [op["name"] for op in self.result("ops")["operations"]] + ["batch", "ops", "help"]

    def test_every_command_has_help_and_examples_that_are_right_calls(self):
        overview = self.sinew("--help").stdout
        for command in self.commands():
            with self.subTest(command):
                self.assertIn(f"\n  {command} ", overview)
                text = self.sinew("help", command).stdout
                self.assertEqual(self.sinew(command, "x", "--help").stdout, text)
                examples = [line for line in text.splitlines() if line.startswith("  sinew ")]
                self.assertTrue(examples)
                for example in examples:  # their files are missing, which is bad input and no wrong call
                    needs_no_file = command in ("ops", "help") or (command == "rig info" and "." not in example)
                    self.sinew(*shlex.split(example)[1:], status=0 if needs_no_file else 1)

    def test_no_option_shadows_another(self):
        for op in self.result("ops")["operations"]:
            names = [option["name"] for option in op["options"]] + ["op", "output", "json", "quiet", "help"]
            self.assertEqual(len(names), len(set(names)), op["name"])
            self.assertEqual(self.result("ops", op["name"]), op)

    def test_the_reference_page_is_current(self):
        page = (REPOSITORY / "docs/commands.md").read_text(encoding="utf-8")
        self.assertEqual(page, self.sinew("ops", "--markdown").stdout, "run `sinew ops --markdown > docs/commands.md`")

    def test_version(self):
        self.assertRegex(self.sinew("--version").stdout, r"^sinew \d+\.\d+\.\d+\n$")


class CallTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.bvh", bvh())

    def test_wrong_calls_exit_with_2_and_say_what_would_do(self):
        for call, words in {
            "": "Commands:",
            "convret a.bvh": 'did you mean "convert"?',
            "help smaple": 'did you mean "sample"?',
            "ops inof": 'did you mean "info"?',
            "info": "needs a FILE",
            "info a.bvh b.bvh": "takes one FILE",
            "info a.bvh -json": "did you mean --json?",
            "info a.bvh -o b.fbx": "info has no option -o",
            "info a.bvh --up x": "--up takes one of y, z",
            "info a.bvh --units 0": "--units takes a number (0.0001 to 1000)",
            "info a.bvh --units --json": "--units needs a value",
            "info a.bvh --up y --up z": "given twice",
            "convert a.bvh": "needs -o",
            "convert a.bvh -o b.fbx --fsp 30": "did you mean --fps?",
            "convert a.bvh -o b.fbx --fbx-version 2013": "2014 to 2020",
            "convert absent.bvh -o b.dae": "b.dae: the output must end in one of .fbx",
            "convert a.bvh -o b.snclip": "only `sinew compress` writes",
            "convert a.bvh -o b.glb --encoding ascii": "ends in .fbx",
            "sample a.bvh --rest --take-index 0": "only one of",
            "batch r.json --jobs 0": "--jobs takes a whole number",
        }.items():
            with self.subTest(call):
                self.assert_refused(call.split(), 2, words)

    def test_an_error_names_its_file_once(self):
        for call in ("pose list absent", "setpiece report absent.level.json", "info absent.fbx"):
            self.assertEqual(self.sinew(*call.split(), status=1).stderr.count("absent"), 1, call)

    def test_spellings_of_one_call(self):
        self.write("-a.bvh", bvh())
        want = self.result("sample", "a.bvh", "--times=-1,0.5")["samples"]
        self.assertEqual([sample["time"] for sample in want], [-1, 0.5])
        self.assertEqual(self.result("sample", "--times", "-1,0.5", "--no-rest", "a.bvh")["samples"], want)
        self.assertIn("Hips", self.sinew("sample", "--", "-a.bvh").stdout)

    def test_it_says_what_it_inferred_and_wrote_unless_quiet(self):
        done = self.sinew("convert", "a.bvh", "--output=new folder/b.bvh")
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"^note: a.bvh: inferred .*\nwrote new folder/b.bvh \(0.\d kB\)\n$")
        self.assertEqual(self.sinew("convert", "a.bvh", "-o", "b.bvh", "--quiet").stderr, "")

    def test_names_cannot_drive_the_terminal(self):
        self.write("odd.gltf", {"asset": {"version": "2.0"}, "nodes": [{"name": "a\x1b[2J\nb"}]})
        for call, status in (("info odd.gltf", 0), ("sample odd.gltf", 0), ("info \x1b[2J.fbx", 1)):
            done = self.sinew(*call.split(), status=status)
            self.assertIn("[2J", done.stdout + done.stderr)
            self.assertNotIn("\x1b", done.stdout + done.stderr)

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_result_that_cannot_be_written_is_a_failure(self):
        with open("/dev/full", "w") as full:
            for call in ("info a.bvh", "info a.bvh --json", "help"):
                self.assertIn("standard output", self.sinew(*call.split(), stdout=full, status=1).stderr)
