"""Runs the unpacked zip under wine, in a Windows of its own that ends with the tests."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

from harness import BUILD, PATIENCE_SECONDS, ProgramTest

HOME = Path(tempfile.mkdtemp(prefix="sinew-wine-"))
COMPILER = ["x86_64-w64-mingw32-gcc", "-std=c17", "-O2", "-Wall", "-Wextra", "-Werror"]
QUIETLY = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
# Without Mono and Gecko, wine fetches nothing; without the menu builder, it leaves the user's desktop alone.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY", "SINEW_HOME")},
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
    "WINEDEBUG": "-all",
    "LC_ALL": "C.UTF-8",
}


def end():
    for flag in "--kill", "--wait":
        subprocess.run(["wineserver", flag], env=ENVIRONMENT, **QUIETLY)
    shutil.rmtree(HOME)


# The services start here, so that they hold none of a test's pipes open.
atexit.register(end)
(HOME / "prefix").mkdir()
subprocess.run(["wineserver", "--persistent"], env=ENVIRONMENT, check=True, **QUIETLY)
subprocess.run(["wine", "wineboot", "--init"], env=ENVIRONMENT, check=True, cwd=HOME, **QUIETLY)

(ZIP,) = BUILD.glob("sinew-*-windows-x64.zip")
zipfile.ZipFile(ZIP).extractall(HOME / "Program Files é")
PACKAGE = HOME / "Program Files é" / ZIP.stem
EXE = PACKAGE / "sinew.exe"


@functools.cache
def stand_in():
    program = HOME / "stand in.exe"
    subprocess.run([*COMPILER, "-municode", Path(__file__).with_name("stand_in.c"), "-o", program], check=True)
    return program


def on_drive(path):
    """As Windows names it."""
    return "Z:" + str(path).replace("/", "\\")


class WindowsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.environment = dict(ENVIRONMENT)

    def wine(self, program, *arguments, **options):
        return self.run_program("wine", program, *arguments, env=self.environment, **options)

    def sinew(self, *arguments, **options):
        return self.wine(EXE, *arguments, **options)

    def start(self, *arguments, program=EXE):
        pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
        run = subprocess.Popen(["wine", program, *map(str, arguments)], cwd=self.folder, env=self.environment,
                               encoding="utf-8", **pipes)
        self.enterContext(run)
        self.addCleanup(run.kill)
        return run

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def running_here(self):
        """The command lines of the programs that have the test's folder as their own."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if (process / "cwd").readlink() == self.folder.resolve():
                    found.append((process / "cmdline").read_bytes())
            except OSError:
                pass
        return [line for line in found if b"sinew.exe" in line or b"stand in.exe" in line]

    def use_stand_in(self, *words, program=None):
        """r.json runs it on each clip in the folder "in"."""
        self.write("sinew.json", {"programs": {"python": [program or on_drive(stand_in()), *words]}})
        self.write("script.py", "")
        option = {"type": "lineedit", "name": "text", "default": "", "cmd_arg": "--text"}
        self.write("r.json", {"rootdir": "in", "extensions": ["bvh"], "batchscript": "script.py",
                              "output": "out/{stem}.bvh", "options": [option]})
