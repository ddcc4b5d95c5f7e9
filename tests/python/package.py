"""Imports the checkout's package over the library that was built, and works in a temporary folder."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from harness import BUILD, REPOSITORY, ProgramTest, bvh  # noqa: E402

os.environ["SINEW_LIBRARY"] = str(BUILD / "libsinew.so")
os.environ["PYTHONPATH"] = str(REPOSITORY / "python")
os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
sys.path.insert(0, os.environ["PYTHONPATH"])

import sinew  # noqa: E402


class PackageTest(ProgramTest):
    """slide.bvh is the harness's clip: the hips are 0.5 m up, and the head is 1 m above them."""

    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.write("slide.bvh", bvh())

    def slide(self):
        return sinew.open("slide.bvh", units=0.01, up="y")

    def make_demo(self):
        self.run_program(BUILD / "make_sample_project", ".")

    def refuses(self, pattern, kind=sinew.UsageError):
        return self.assertRaisesRegex(kind, pattern)
