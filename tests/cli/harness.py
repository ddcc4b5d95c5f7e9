"""Runs the program in a temporary folder. $SINEW is its path, and $SINEW_BUILD the build folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SINEW_BUILD", REPOSITORY / "build")).resolve()
SINEW = Path(os.environ.get("SINEW", BUILD / "sinew")).resolve()
SANITIZED = os.environ.get("SINEW_SANITIZE") == "ON"
PATIENCE_SECONDS = 120
os.environ["SINEW_HOME"] = str(BUILD / "no-personal-folder")  # so that the tester's own scripts play no part

SKELETON = """HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Head
  {
    OFFSET 0 100 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 20 0
    }
  }
}
"""


def bvh(frames=11, speed=10):
    """At 10 fps, the hips slide `speed` units along X and tip 9 degrees about Z in each frame."""
    rows = "".join(f"{speed * frame} 50 0 {9 * frame % 360} 0 0 0 0 0\n" for frame in range(frames))
    return f"{SKELETON}MOTION\nFrames: {frames}\nFrame Time: 0.1\n{rows}"


def report_of(stream):
    """A batch's last event, without its times, and with the results that earlier events gave."""
    *events, report = map(json.loads, stream.split("\n")[:-1])
    results = {event["input"]: event["results"] for event in events if event["event"] == "clip"}
    clips = [{**clip, "results": results.get(clip["input"])} for clip in report["clips"]]
    return {**report, "clips": clips, "started": None, "seconds": None}


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        """Text goes as it is, and anything else as JSON."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self, folder="."):
        """Every file under a folder, hidden ones too, with its content."""
        root = self.folder / folder
        return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def run_program(self, program, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder, **options}
        options.setdefault("timeout", PATIENCE_SECONDS)
        done = subprocess.run([program, *map(str, arguments)], encoding="utf-8", errors="replace", **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def sinew(self, *arguments, **options):
        return self.run_program(SINEW, *arguments, **options)

    def result(self, *arguments, **options):
        printed = self.sinew(*arguments, "--json", **options).stdout
        return report_of(printed) if arguments[0] == "batch" else json.loads(printed)

    def assert_refused(self, arguments, status, *words):
        """The call prints no result, changes no file, and gives a message that holds all the words."""
        before = self.files()
        done = self.sinew(*arguments, status=status)
        self.assertEqual(done.stdout, "")
        self.assertEqual(self.files(), before)
        for word in words:
            self.assertIn(word, done.stderr)
