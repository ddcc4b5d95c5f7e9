"""Tests whose folder is a real git repository, or a workspace of the stand-in for Perforce."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

import p4_stand_in
from harness import ProgramTest

AWKWARD_NAMES = ["two words", "Größe 走る", "-n", "a@2#3", "50%40", "st*r", ":(top)x", "[ab]", "$(x) 'y'"]


class WorkspaceTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()
        aside = tempfile.TemporaryDirectory()
        self.addCleanup(aside.cleanup)
        self.aside = Path(aside.name).resolve()
        kept = {key: value for key, value in os.environ.items() if not key.startswith(("GIT_", "P4"))}
        own = {"PATH": f"{self.aside}:{os.environ['PATH']}", "HOME": str(self.aside), "GIT_CONFIG_NOSYSTEM": "1"}
        environment = mock.patch.dict(os.environ, {**kept, **own}, clear=True)
        environment.start()
        self.addCleanup(environment.stop)

    def install(self, name, script):
        (self.aside / name).write_text(script)
        (self.aside / name).chmod(0o755)

    def is_read_only(self, name):
        return not (self.folder / name).stat().st_mode & 0o222


class GitTest(WorkspaceTest):
    def setUp(self):
        super().setUp()
        self.real_git = shutil.which("git")
        self.install("git", f'#!/bin/sh\necho >>"$0.calls"\nexec "{self.real_git}" "$@"\n')
        (self.aside / ".gitconfig").write_text("[user]\nname = test\nemail = test@localhost\n")
        self.git("init")

    def git(self, *words):
        return self.run_program(self.real_git, *words).stdout

    def staged(self, repository="."):
        return set(self.git("-C", repository, "diff", "--cached", "--name-only", "-z").split("\0")[:-1])

    def git_calls(self):
        """Those that sinew made."""
        return len((self.aside / "git.calls").read_text())


class PerforceTest(WorkspaceTest):
    def setUp(self):
        super().setUp()
        shutil.copy(p4_stand_in.__file__, self.aside)  # where Python may keep it compiled
        start = f"import sys\nsys.path.append({str(self.aside)!r})\nimport p4_stand_in"
        self.install("p4", f"#!{sys.executable} -IS\n{start}\np4_stand_in.main(sys.argv[1:])\n")
        self.state_path = self.aside / "server.json"
        os.environ["P4_STAND_IN"] = str(self.state_path)
        self.state_path.write_text("{}")
        self.set(root=str(self.folder), depot={}, opened={}, changes={}, counter=10, calls=[])

    def get(self, key):
        return json.loads(self.state_path.read_text())[key]

    def set(self, **changes):
        self.state_path.write_text(json.dumps({**json.loads(self.state_path.read_text()), **changes}))

    def submit(self, *names, **fields):
        """Puts files in the depot as they are on the disk. A field that is None is left out."""
        depot = self.get("depot")
        for name in names:
            head = {"headAction": "add", "headType": "binary", "headRev": "1", "haveRev": "1", **fields}
            depot[name] = {key: value for key, value in head.items() if value is not None}
            depot[name]["digest"] = p4_stand_in.digest(self.folder / name)
            (self.folder / name).chmod(0o444)
        self.set(depot=depot, opened={name: held for name, held in self.get("opened").items() if name not in names})

    def opened(self, description=None):
        """What is done to each file in that changelist, or in the default one."""
        changes = self.get("changes")
        return {name: held["action"] for name, held in self.get("opened").items()
                if changes.get(held["change"]) == description}
