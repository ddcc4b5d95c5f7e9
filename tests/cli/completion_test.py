"""What the program offers for a command line, and what Tab then does in each shell that is installed."""

import json
import os
import re
import shutil
import unittest

from harness import SANITIZED, SINEW, ProgramTest
from shells import Terminal, complete_in_powershell

RECIPE = {"rootdir": ".", "steps": [], "output": "out/{stem}.fbx"}
QUALITY = {"type": "choice", "name": "quality", "text": "How fine", "choices": ["draft cut", "it's $(touch x)", "a:b"]}


class InProjectTest(ProgramTest):
    def setUp(self):
        super().setUp()
        rigs = {"island": {"hero": "a.fbx", "guard": "b.fbx"}, "sequel": {"hero": "c.fbx", "герой 2": "d.fbx"}}
        self.write("sinew.json", {"rigs": rigs, "recipes": ["recipes"], "scripts": ["scripts"]})
        self.write("recipes/day/export.json", {**RECIPE, "help": "Each\tday\nand more", "options": [QUALITY]})
        self.write("recipes/daft.json", "{")
        header = json.dumps({"name": "thin-out", "help": "Thin it", "options": [QUALITY]})
        self.write("scripts/thin.py", f"# /// sinew\n# {header}\n# ///\nopen('ran', 'w')\n")
        self.write("my clips/walk 1.bvh", "")
        self.write("my notes.txt", "")


class OffersTest(InProjectTest):
    def offers(self, line):
        *words, start = line.split(" ")
        paths, *rows = self.sinew("--complete", *words, f":{start}").stdout.splitlines()
        return paths, dict(row.split("\t") for row in rows)

    def test_what_may_come_next(self):
        before = self.files()
        for line, want in {
            "conv": ["none", "convert"],
            "--v": ["none", "--version"],
            "thi": ["none", "thin-out"],
            "rig bak": ["none", "bake", "bake-wind"],
            "help rig bu": ["none", "build"],
            "help thi": ["none", "thin-out"],
            "ops bat": ["none"],
            "completion ": ["none", "bash", "zsh", "fish", "powershell"],
            "convert ": ["files"],
            "convert gu": ["files", "guard"],
            "convert a.bvh -o ": ["files"],
            "convert a.bvh --up ": ["none", "y", "z"],
            "convert a.bvh --up=z": ["none", "z"],
            "convert a.bvh --fps ": ["none"],
            "convert a.bvh --fp": ["none", "--fps"],
            "convert a.bvh --fps 30 --fp": ["none"],
            "convert --fps 30 ": ["files"],
            "convert -- -": ["files"],
            "diff a.fbx ": ["files"],
            "audit ": ["folders"],
            "retarget a.bvh --to ": ["files", "island/hero", "guard", "sequel/hero", "герой 2"],
            "retarget a.bvh --to island/": ["files", "island/hero", "island/guard"],
            "retarget a.bvh --take x --tak": ["none", "--take"],
            "rig bake ": ["files", "grapple", "parachute", "wingsuit"],
            "batch da": ["files", "day/export"],
            "batch day/export --qua": ["none", "--quality"],
            "batch --jobs 2 recipes/day/export.json --quality d": ["none", "draft cut"],
            "batch daft --forc": ["none", "--force"],
            "thin-out a.fbx --quality a": ["none", "a:b"],
            "nonsense --": ["none"],
            "convert --nonsense=": ["none"],
        }.items():
            with self.subTest(line):
                paths, names = self.offers(line)
                self.assertEqual([paths, *names], want)
        self.assertEqual(self.files(), before)

    def test_it_offers_every_command_and_every_flag_that_help_lists(self):
        commands = re.findall(r"^  (\S+(?: \S+)?)  ", self.sinew("help").stdout, re.MULTILINE)
        self.assertEqual(set(self.offers("")[1]), {command.split()[0] for command in commands})
        for command in "retarget", "rig bake", "batch animation-export", "thin-out", "ui":
            listed = re.findall(r"^  (-\S+)", self.sinew(*command.split(), "--help").stdout, re.MULTILINE)
            want = {flag.replace("[no-]", "no-") for flag in listed}
            self.assertEqual(set(self.offers(f"{command} -")[1]) - {"--help", "--output"}, want)

    def test_help_is_one_line_without_control_characters(self):
        self.assertRegex(self.offers("batch day")[1]["day/export"], r"^Each[^\t]+day$")

    def test_a_broken_project_leaves_the_rest(self):
        self.write("sinew.json", "{")
        self.assertEqual(list(self.offers("conv")[1]), ["convert"])
        self.assertEqual(self.offers("retarget a.bvh --to "), ("files", {}))

    def test_wrong_calls(self):
        self.assert_refused(["completion", "csh"], 2, "csh", "bash, zsh, fish, powershell")
        self.assert_refused(["--complete"], 2, "sinew completion")
        self.assert_refused(["ops", "--man", "--json"], 2, "only one of")
        self.assert_refused(["ops", "info", "--man"], 2, "takes no name")


@unittest.skipIf(SANITIZED, "the scripts are the same as in the plain run")
class ShellTest(InProjectTest):
    def setUp(self):
        super().setUp()
        path = f"{SINEW.parent}:{os.environ['PATH']}"
        self.environment = {"PATH": path, "HOME": str(self.folder), "SINEW_HOME": os.environ["SINEW_HOME"]}

    def check(self, shell, set_up):
        terminal = Terminal(shell, set_up, self.folder, self.environment)
        self.addCleanup(terminal.close)
        for line, want in {
            "conv\ta": ["convert", "a"],
            "rig bu\t": ["rig", "build"],
            "thi\t--qua\tdr\t": ["thin-out", "--quality", "draft cut"],
            "thin-out --quality it\t": ["thin-out", "--quality", "it's $(touch x)"],
            "thin-out --quality a:\t": ["thin-out", "--quality", "a:b"],
            "thin-out --quality 'dr\t": ["thin-out", "--quality", "draft cut"],
            "convert a --encoding=as\t": ["convert", "a", "--encoding=ascii"],
            "convert my\\ c\tw\t": ["convert", "my clips/walk 1.bvh"],
            "convert \"my n\t": ["convert", "my notes.txt"],
            "convert ~/my\\ n\t": ["convert", f"{self.folder}/my notes.txt"],
            "convert a --output=my\\ n\t": ["convert", "a", "--output=my notes.txt"],
            "convert 'my clips/walk 1.bvh' --enc\t": ["convert", "my clips/walk 1.bvh", "--encoding"],
            "convert a --fps sin\t": ["convert", "a", "--fps", "sin"],
            "audit my\tx": ["audit", "my clips/x"],
            "retarget a --to гер\t": ["retarget", "a", "--to", "герой 2"],
            "retarget a --to sinew.j\t": ["retarget", "a", "--to", "sinew.json"],
            "batch day\t--qua\t": ["batch", "day/export", "--quality"],
            "batch ~/recipes/day/export.json --qua\t": ["batch", f"{self.folder}/recipes/day/export.json", "--quality"],
        }.items():
            with self.subTest(line):
                self.assertEqual(terminal.complete(f"sinew {line}"), ["sinew", *want])
        self.assertFalse((self.folder / "x").exists())

    def test_bash(self):
        self.check("bash", "source <(sinew completion bash)")

    if shutil.which("zsh"):

        def test_zsh(self):
            self.check("zsh", "bindkey -e; autoload compinit; compinit -u -D; source <(sinew completion zsh)")

    if shutil.which("fish"):

        def test_fish(self):
            # Its first start would otherwise read every man page, in the background.
            (self.folder / ".local/share/fish/generated_completions").mkdir(parents=True)
            self.check("fish", "set fish_autosuggestion_enabled 0; sinew completion fish | source")

    if shutil.which("pwsh"):

        def test_powershell(self):
            cases = {
                "sinew conv": ["sinew convert"],
                "sinew rig bak": ["sinew rig bake", "sinew rig bake-wind"],
                "sinew convert a --up ": ["sinew convert a --up y", "sinew convert a --up z"],
                "sinew convert a --encoding=as": ["sinew convert a --encoding=ascii"],
                "sinew convert 'my clips/walk 1.bvh' --enc": ["sinew convert 'my clips/walk 1.bvh' --encoding"],
                "sinew convert 'my n": ["sinew convert './my notes.txt'"],
                "sinew audit my": ["sinew audit './my clips'"],
                "sinew thin-out --quality it": ["sinew thin-out --quality 'it''s $(touch x)'"],
                "sinew retarget a --to гер": ["sinew retarget a --to 'герой 2'"],
                "sinew batch day": ["sinew batch day/export"],
                "sinew audit ": ["sinew audit './my clips'", "sinew audit ./recipes", "sinew audit ./scripts"],
                "sinew batch day/export --qua": ["sinew batch day/export --quality"],
            }
            environment = {**self.environment, "HOME": str(self.folder / "scripts/home")}
            (self.folder / "scripts/home").mkdir()
            found = complete_in_powershell(list(cases), self.folder, environment)
            self.assertEqual(dict(zip(cases, found)), cases)
