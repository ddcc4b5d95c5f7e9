"""Installs the Blender add-on from its zip, and runs the cases of in_blender/ in one Blender.

$BLENDER names another Blender to test, and $BLENDER_CASES a pattern for the cases to run.
"""

import json
import os
import shutil
import sys
import unittest
import zipfile

from harness import BUILD, REPOSITORY, SANITIZED, ProgramTest

BLENDER = os.environ.get("BLENDER", "blender")
INTEGRATION = REPOSITORY / "integrations/blender"


@unittest.skipIf(SANITIZED, "Blender cannot load a sanitized library")
class BlenderAddOnTest(ProgramTest):
    def blender(self, *arguments, **variables):
        """With a user folder of its own, and no other way to find sinew."""
        (self.folder / "user").mkdir(exist_ok=True)
        environment = {name: value for name, value in os.environ.items() if name not in ("SINEW_LIBRARY", "PYTHONPATH")}
        environment.update(BLENDER_USER_RESOURCES=str(self.folder / "user"), OPENBLAS_NUM_THREADS="1", **variables)
        command = ["--background", "--factory-startup", "--threads", 1, "--python-exit-code", 1, *arguments]
        return self.run_program(BLENDER, *command, env=environment)

    def make_zip(self, library, **options):
        return self.run_program(sys.executable, INTEGRATION / "make_zip.py", library, "-o", "add-on.zip", **options)

    def test_the_installed_add_on(self):
        self.make_zip(BUILD / "libsinew.so")
        self.run_program(BUILD / "make_sample_project", "samples")
        self.blender("--python", REPOSITORY / "tests/cli/in_blender/run.py", "--", self.folder)
        outcomes = json.loads(self.read("outcomes.json"))
        self.assertTrue(outcomes)
        for name, failure in outcomes.items():
            with self.subTest(name):
                self.assertFalse(bool(failure), failure)

    def test_the_package_beside_it_and_none_at_all(self):
        script = (
            "import bpy, addon_utils; addon_utils.enable('sinew_blender'); import sinew_blender as add_on;"
            "from pathlib import Path; catalogue = add_on.forms.CATALOGUE; print('WITHOUT', catalogue.faults);"
            "Path('kit/later').rename('kit/python'); bpy.ops.sinew.reload_tools();"
            "print('WITH', 'operation:mirror' in catalogue.tools, add_on.library.package().__file__)"
        )
        shutil.copytree(INTEGRATION, self.folder / "kit/integrations/blender")
        shutil.copytree(REPOSITORY / "python", self.folder / "kit/later")
        shutil.copy(BUILD / "libsinew.so", self.folder / "kit")
        said = self.blender("--python-expr", script, BLENDER_USER_SCRIPTS=str(self.folder / "kit/integrations/blender"))
        self.assertIn("WITHOUT ['The Python package sinew is missing", said.stdout)
        self.assertIn(f"WITH True {self.folder.resolve()}/kit/python/sinew/__init__.py", said.stdout)

    def test_the_zip_names_its_library_by_content(self):
        (self.folder / "built.bin").write_bytes(b"MZ sinew_scene_open")
        self.make_zip("built.bin")
        with zipfile.ZipFile(self.folder / "add-on.zip") as archive:
            self.assertEqual(archive.read("sinew_blender/sinew/sinew.dll"), b"MZ sinew_scene_open")
        self.write("notes.txt", "no library")
        before = self.files()
        self.assertIn("notes.txt: this is neither", self.make_zip("notes.txt", status=1).stderr)
        self.assertEqual(self.files(), before)
