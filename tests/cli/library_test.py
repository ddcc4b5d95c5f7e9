"""The public C interface, through the example that uses it."""

import json
import shutil
import unittest

from harness import BUILD, REPOSITORY, ProgramTest, bvh


class LibraryTest(ProgramTest):
    def test_a_job_writes_what_the_command_writes(self):
        self.write("a.bvh", bvh())
        job = {"input": "a.bvh", "steps": [{"op": "convert", "fps": 30}], "output": "job/a.glb"}
        report = json.loads(self.run_program(BUILD / "run_job", json.dumps(job)).stdout)
        self.assertEqual(report["results"], [self.result("convert", "a.bvh", "--fps", 30, "-o", "a.glb")])
        self.assertEqual((report["outputs"], report["error"]), (["job/a.glb"], None))
        self.assertEqual(self.read("job/a.glb"), self.read("a.glb"))

    def test_it_lists_the_same_operations(self):
        self.assertEqual(json.loads(self.run_program(BUILD / "run_job").stdout), self.result("ops"))

    @unittest.skipUnless(shutil.which("c++"), "needs a C++ compiler")
    def test_the_example_is_valid_cpp_with_the_public_header_alone(self):
        flags = ["-x", "c++", "-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
        self.run_program("c++", *flags, "-I", REPOSITORY / "include", REPOSITORY / "examples/run_job.c")
