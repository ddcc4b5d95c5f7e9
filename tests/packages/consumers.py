"""What the tests of packages share: programs that use sinew as an outsider would, and the answers that they owe."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from determinism_test import HASHES
from harness import REPOSITORY, ProgramTest, bvh

PROGRAMS = Path(__file__).parent / "programs"
JOBS = os.environ.get("JOBS", str(os.cpu_count()))
STRICT = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wdouble-promotion -Wundef -Werror".split()
STRICT_C = ["-std=c99", *STRICT, "-Wvla", "-Wstrict-prototypes", "-Wmissing-prototypes"]
STRICT_CXX = ["-std=c++11", *STRICT, "-Wold-style-cast", "-Wzero-as-null-pointer-constant"]


class ConsumerTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for source in *PROGRAMS.iterdir(), REPOSITORY / "examples/run_job.c":
            shutil.copy(source, self.folder)
        # The runtime's own check, with the header named as a game names it.
        for name in "pinned_hash.c", "world_digest.h":
            self.write(name, (REPOSITORY / "tests/runtime" / name).read_text().replace('"runtime/sinew_', '"sinew_'))

    def build_project(self, text, *options, language):
        self.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.21)\nproject(user {language})\n{text}")
        self.run_program("cmake", "-S", ".", "-B", "built", "-G", "Ninja", *options)
        # With no limit of time, since a busy machine takes minutes over the library.
        done = subprocess.run(["ninja", "-C", self.folder / "built", "-j", JOBS], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout[-4000:] + done.stderr)
        return self.folder / "built"

    def assert_runs_jobs(self, program, is_shared, **options):
        self.write("slide.bvh", bvh())
        job = {"input": "slide.bvh", "steps": [{"op": "convert", "fps": 20}], "output": "fast.bvh"}
        report = json.loads(self.run_program(program, json.dumps(job), **options).stdout)
        self.assertEqual(report["outputs"], ["fast.bvh"])
        self.assertIn(b"Frames: 21\n", self.read("fast.bvh"))  # one second, with both ends
        (self.folder / "fast.bvh").unlink()
        self.assertEqual("[libsinew.so.0]" in self.run_program("readelf", "-d", program).stdout, is_shared)

    def assert_plays_to_the_bit(self, program):
        done = self.run_program(program, *(REPOSITORY / "tests/fixtures/v1" / name for name in HASHES))
        self.assertEqual(dict(zip(HASHES, done.stdout.split())), HASHES)

    def assert_plays_a_clip(self, program):
        """The program is game.cpp."""
        self.write("slide.bvh", bvh())
        self.sinew("compress", "slide.bvh", "--units", "0.01", "--up", "y", "-o", "slide.snclip")
        self.assertEqual(self.run_program(program, "slide.snclip").stdout, "Hips 0.50 0.50\n")
