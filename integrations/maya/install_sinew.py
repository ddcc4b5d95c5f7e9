"""Drag this file into a Maya viewport. It registers its own folder as a module, so leave that where it is."""

import importlib
import sys
from pathlib import Path

from maya import cmds


def onMayaDroppedPythonFile(*_: object) -> None:
    folder = Path(__file__).resolve().parent
    sys.path.append(str(folder / "scripts"))
    script = importlib.import_module("sinew_maya")
    module = Path(cmds.internalVar(userAppDir=True), "modules", "sinew.mod")
    script.write_text(module, f"+ sinew 1 {folder.as_posix()}\n")
    script.build_menu()
    print(f"sinew is installed. To remove it, delete {module}")
