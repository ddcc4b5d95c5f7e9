"""What the tests of Maya and MotionBuilder share: the package, a walking mannequin, and a host without a screen."""

import contextlib
import io
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from harness import BUILD, REPOSITORY, SANITIZED, ProgramTest

os.environ["SINEW_LIBRARY"] = str(BUILD / "libsinew.so")
sys.path.insert(0, str(REPOSITORY / "python"))
import sinew  # noqa: E402


def positions(scene):
    return np.asarray(scene.take().poses().positions)


def put_keys(scene, keys):
    """Moves a host's new keys, {(node, channel): {frame: value}}, into the scene that stands for its own."""
    while keys:
        place, values = keys.popitem()
        scene.take().set_curve(*place, sinew.Curve([frame / scene.fps for frame in values], list(values.values())))


@unittest.skipIf(SANITIZED, "Python cannot load a sanitized library")
class HostTest(ProgramTest):
    """The folder has the sample project, and hero.fbx: the mannequin, walking from frame 10 to 50."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.samples = Path(folder.name)
        subprocess.run([BUILD / "make_sample_project", cls.samples], check=True, capture_output=True)
        steps = [{"op": "retarget", "to": str(cls.samples / "mannequin.fbx")}, {"op": "trim", "range": "10..50"}]
        sinew.run(cls.samples / "mocap/walk.bvh", steps, cls.samples / "hero.fbx")

    def setUp(self):
        super().setUp()
        shutil.copytree(self.samples, self.folder, dirs_exist_ok=True)
        self.scene = sinew.open(self.folder / "hero.fbx")
        self.shown, self.asked, self.answers = [], [], []
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        self.enter = stack.enter_context
        self.printed = self.enter(contextlib.redirect_stdout(io.StringIO()))
        self.enter(mock.patch.dict(os.environ, SINEW_HOME=str(self.folder / "home")))
        self.enter(mock.patch.object(sys, "path", list(sys.path)))

    def take_the_screen_of(self, host):
        """Each form is filled in from the next of `answers`, and cancelled if there is none."""

        def ask(form, fault):
            self.asked.append((form, fault))
            return type(form)(form.tool, **self.answers.pop(0)) if self.answers else None

        host.ask, host.show = ask, self.shown.append

    def assert_moves_as(self, *steps, source="hero.fbx"):
        """The scene, within 0.1 mm, against the program's own result on the file."""
        for words in steps:
            self.sinew(*words.split()[:1], source, *words.split()[1:], "-o", "expected.fbx")
            source = "expected.fbx"
        np.testing.assert_allclose(positions(self.scene), positions(sinew.open(self.folder / source)), atol=1e-4)
