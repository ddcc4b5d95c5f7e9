"""Same input, same bytes: sinew.exe writes what the Linux build does."""

import shutil

from harness import BUILD, SINEW
from wine import WindowsTest


class SameBytesTest(WindowsTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", "linux", 40)
        shutil.copytree(self.folder / "linux", self.folder / "windows")

    def run_both(self, *arguments):
        linux = self.run_program(SINEW, *arguments, cwd=self.folder / "linux")
        return linux, self.sinew(*arguments, cwd=self.folder / "windows")

    def assert_same_outputs(self, least):
        linux, windows = self.files("linux/out"), self.files("windows/out")
        self.assertGreaterEqual(len(linux), least)
        self.assertEqual(sorted(windows), sorted(linux))
        self.assertEqual([name for name in linux if linux[name] != windows[name]], [])

    def test_the_main_job_on_several_workers(self):
        self.run_both("batch", "recipe.json", "--jobs", 3)
        self.assert_same_outputs(9)
        again = self.result("batch", "windows\\recipe.json")
        self.assertEqual([clip["state"] for clip in again["clips"]], ["up_to_date"] * 3)

    def test_other_tools_and_formats(self):
        jobs = [
            ["retarget", "mocap/walk.bvh", "--to", "mannequin.fbx", "-o", "out/walk.fbx"],
            ["convert", "out/walk.fbx", "--encoding", "ascii", "-o", "out/text.fbx"],
            ["mirror", "out/walk.fbx", "-o", "out/mirrored.glb"],
            ["convert", "out/mirrored.glb", "-o", "out/back.bvh"],
            ["compress", "out/walk.fbx", "-o", "out/walk.snclip"],
            ["diff", "out/walk.fbx", "out/text.fbx"],
        ]
        for job in jobs:
            linux, windows = self.run_both(*job, "--json")
            self.assertEqual(windows.stdout, linux.stdout, job)
        self.assert_same_outputs(5)
