"""pip installs the Python package into a new environment, with no index, and it works from there."""

import os
import sys
import zipfile

from harness import BUILD, REPOSITORY, ProgramTest
from local_repository import local_repository

MAIN_JOB = """
import sinew
sinew.run("mocap/walk.bvh", [{"op": "retarget", "to": "mannequin.fbx"}, {"op": "footsteps"}], "python/walk.fbx")
print([line.split()[-1] for line in open("/proc/self/maps") if "libsinew" in line][0])
"""


class WheelTest(ProgramTest):
    def install_and_use(self, source):
        own = {"SINEW_LIBRARY", "PYTHONPATH"}
        environment = {name: value for name, value in os.environ.items() if name not in own}
        environment["CMAKE_BUILD_TYPE"] = "None"  # unoptimized, which compiles sooner
        self.run_program(sys.executable, "-m", "venv", "env")
        pip = ["env/bin/pip", "--isolated", "--disable-pip-version-check", "--no-cache-dir"]
        self.run_program(*pip, "install", "--no-index", source, env=environment, timeout=900)
        self.run_program(BUILD / "make_sample_project", ".")
        loaded = self.run_program("env/bin/python", "-c", MAIN_JOB, env=environment).stdout
        self.assertTrue(loaded.startswith(str(self.folder.resolve() / "env")), loaded)
        self.sinew("batch", "recipe.json")
        self.assertEqual(self.read("python/walk.fbx"), self.read("out/walk.fbx"))
        self.run_program(*pip, "uninstall", "--yes", "sinew")
        self.assertEqual([name for name in self.files("env") if "sinew" in name], [])

    def test_from_a_built_wheel(self):
        backend = REPOSITORY / "packaging/python/wheel_backend.py"
        wheel = self.run_program(sys.executable, backend, ".", BUILD / "libsinew.so").stdout.strip()
        with zipfile.ZipFile(self.folder / wheel) as archive:
            self.assertIn("sinew/py.typed", archive.namelist())
        self.install_and_use(f"./{wheel}")

    def test_from_a_git_url(self):
        self.install_and_use(f"git+{local_repository(self.folder / 'origin')}")
