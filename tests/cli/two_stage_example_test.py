"""Follows examples/two_stage/README.md, from the blockout to the runtime's events."""

import re
import shlex
import shutil

from harness import BUILD, REPOSITORY, ProgramTest
from outside import Glb


class ExampleTest(ProgramTest):
    def test_from_export_to_play(self):
        shutil.copytree(REPOSITORY / "examples/two_stage", self.folder, dirs_exist_ok=True)
        for language, block in re.findall(r"```(\w+)\n(.*?)```", self.read("README.md").decode(), re.S):
            if language == "json":
                timeline = self.read("tower.timeline.json").decode()
                self.write("tower.timeline.json", timeline.replace('"entries": {\n', '"entries": {\n' + block))
                continue
            for program, *words in map(shlex.split, block.splitlines()):
                self.run_program(BUILD / program, *words)
        self.assertGreater(len(self.read("street.snlevel")), 0)

        events = self.result(*words, "--fps", 10, "-o", "lap.glb")["events"]
        seen = {(round(it["time"], 4), it["event"], it["path"]) for it in events if not it["path"].endswith("effects")}
        self.assertEqual({it for it in seen if it[1] != "ended"}, {
            (0.5, "fired", "tower_start"), (0.5, "started", "tower/main"), (0.5, "began", "tower/main/tower"),
            (0.5, "began", "tower/main/effects/groan"), (1.5, "began", "tower/main/effects/leak"),
            (2, "began", "tower/main/stage1_pause"), (2, "began", "tower/main/stage1_disable"),
            (2, "began", "tower/main/stage1_enable_next"), (4, "fired", "tower_stage2"), (4, "resumed", "tower/main"),
            (5.85, "began", "tower/main/effects/splash"), (5.85, "began", "tower/main/effects/rubble"),
            (6.25, "finished", "tower/main")})

        lap = Glb(self.folder / "lap.glb")
        for seconds, x, y in [(0, -8.5, 9), (3, -5.645, 9.023), (7, 1.873, 2.124)]:  # tilted by 0, 18 and 86 degrees
            tank = next(place for name, place in lap.positions(seconds, 0).items() if name.endswith("Joint_Tank"))
            self.assertLess(abs(tank[0] - x) + abs(tank[1] - y), 0.01, seconds)
