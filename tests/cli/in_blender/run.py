"""Runs inside Blender: `-- FOLDER` installs FOLDER/add-on.zip, runs the cases, and writes FOLDER/outcomes.json."""

import json
import os
import sys
import unittest
from pathlib import Path

import bpy

HERE = Path(__file__).resolve().parent
FOLDER = Path(sys.argv[-1])
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE), str(HERE.parent)]

if bpy.app.version >= (4, 2, 0):
    bpy.ops.extensions.package_install_files(filepath=str(FOLDER / "add-on.zip"), repo="user_default",
                                             enable_on_install=True)
else:
    bpy.ops.preferences.addon_install(filepath=str(FOLDER / "add-on.zip"))
    bpy.ops.preferences.addon_enable(module="sinew_blender")

loader = unittest.TestLoader()
loader.testNamePatterns = [os.environ.get("BLENDER_CASES", "*")]
outcomes = {}
for path in sorted(HERE.glob("*_cases.py")):
    for case in [case for suite in loader.loadTestsFromModule(__import__(path.stem)) for case in suite]:
        result = case.run()
        outcomes[case.id()] = "".join(f"{which}\n{trace}" for which, trace in result.errors + result.failures)
(FOLDER / "outcomes.json").write_text(json.dumps(outcomes))
