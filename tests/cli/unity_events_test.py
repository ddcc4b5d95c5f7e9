"""The Unity script, compiled by Mono against a stand-in for the editor."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import REPOSITORY, SANITIZED, ProgramTest, bvh

UNTOUCHED = "Mine(Old 0)@0 OnSinewEvent(Old 0)@0"


def setUpModule():
    if SANITIZED or not shutil.which("mcs"):
        print("The Unity test is skipped: it needs mono-mcs and the plain build", file=sys.stderr)
        raise unittest.SkipTest("no Mono")


class UnityEventsTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.program = Path(folder.name, "import.exe")
        sources = [REPOSITORY / "integrations/unity/SinewEvents.cs", Path(__file__).with_name("UnityStandIn.cs")]
        subprocess.run(["mcs", "-warnaserror", "-define:UNITY_EDITOR", f"-out:{cls.program}", *sources], check=True)

    def imported(self, *words):
        first, *rest = self.run_program("mono", self.program, "my.walk.fbx", *words).stdout.splitlines()
        self.assertEqual(first, "depends my.walk.events.json")
        return rest

    def test_clips_get_their_part_of_a_takes_events(self):
        self.assertEqual(self.imported("Take:0:10"), [f"Take {UNTOUCHED}"])
        self.write("source.bvh", bvh())
        self.sinew("convert", "source.bvh", "-o", "my.walk.fbx")
        for words in ("Step --at 2 --joint Head", "Parry --at 4 --duration 3", "Last --at 10"):
            self.sinew("events", "my.walk.fbx", "--add", *words.split(), "-o", "my.walk.fbx")
        self.assertEqual(
            self.imported("Renamed:100:110", "All:Renamed:100:110,Cut:Renamed:105:109,Other:Renamed:100:104:mirror"),
            [
                "All Mine(Old 0)@0 OnSinewEvent(Step 0)@0.2 OnSinewEvent(Parry 0.3)@0.4 OnSinewSpanEnd(Parry 0.3)@0.7 "
                "OnSinewEvent(Last 0)@1",
                "Cut Mine(Old 0)@0 OnSinewEvent(Parry 0.2)@0 OnSinewSpanEnd(Parry 0.2)@0.2",
                'warning sinew: "Other" is mirrored, but its events keep their sides',
                "Other Mine(Old 0)@0 OnSinewEvent(Step 0)@0.2",
            ],
        )

    def test_takes_go_by_name_in_a_file_from_windows(self):
        run = {"name": "Run", "events": [{"name": "Step", "time": 0.5}], "removed": [{"name": "Gone", "time": 0}]}
        text = json.dumps({"version": 1, "takes": [{"name": "Idle", "events": []}, run]}, indent=1)
        self.write("my.walk.events.json", "\ufeff" + text.replace("\n", "\r\n"))
        self.assertEqual(
            self.imported("Run:0:10,Idle:0:10,Swim:0:10"),
            [
                "Run Mine(Old 0)@0 OnSinewEvent(Step 0)@0.5",
                "Idle Mine(Old 0)@0",
                'error sinew: my.walk.events.json: it has no take "Swim", only: Idle, Run',
                f"Swim {UNTOUCHED}",
            ],
        )

    def test_a_faulty_file_is_named_and_changes_nothing(self):
        for content, words in [
            ({"version": 2}, "it is of version 2"),
            ('{"takes": [', "JSON parse error"),
            ({}, 'it needs "takes"'),
            ({"takes": [{"name": "Take", "events": [{"name": "Step"}]}]}, "an event needs a name and a time"),
        ]:
            self.write("my.walk.events.json", content)
            error, clip = self.imported("Take:0:10")
            self.assertIn(f"error sinew: my.walk.events.json: {words}", error)
            self.assertEqual(clip, f"Take {UNTOUCHED}")
