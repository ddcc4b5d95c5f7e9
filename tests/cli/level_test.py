"""Checking, building and playing levels, and a running game's live update."""

import json
import subprocess

import numpy as np
from blockouts import Blockout, BlockoutTest
from harness import BUILD, SINEW
from outside import farthest_from

EVENTS = """<?xml version="1.0"?>
<events>
  <event name="EnableTrigger" id="0"><params><param name="Trigger" type="NodeId">
    <filter name="Powerplay_Object_Type" value="Powerplay_Trigger"></filter></param></params></event>
  <event name="SetPowerLevel" id="14"><params>
    <param uiname="Power" name="PowerLevel" type="Int" min="0" max="3" def="1"></param></params></event>
  <event name="OpenRoute"><params><param name="Lanes" type="Int" min="1" max="4" def="2"/>
    <param name="Gate" type="NodeId"><filter value="Animation"/></param>
    <param name="Sign" type="String" def="dét &amp; our"/><param name="Lit" type="Bool" def="1"/></params></event>
  <entry name="light"><params><param name="Lumens" type="Float" min="0" def="800"/></params></entry>
</events>
"""


def event(name, time=0, **params):
    return {"kind": "event", "event": name, "time": time, "params": params}


class LevelTest(BlockoutTest):
    def setUp(self):
        super().setUp()
        self.export(3)
        self.write("events.xml", EVENTS)
        self.write("gate.setpiece.json", {"timelines": {"main": {"file": "lines/gate.timeline.json"}}})
        self.entries = {"bar": {"kind": "animation", "file": "../Gate_A.fbx"}}
        self.level = {
            "events": "events.xml",
            "setpieces": {"gate": {"file": "gate.setpiece.json"}},
            "triggers": {"go": {"starts": ["gate"], "position": [30, 0, 2], "size": [4, 4, 1]}},
        }

    def export(self, height):
        scene = Blockout()
        scene.take(
            "Action_Open", (scene.box("Bar", [4, 0.2, 0.2], [2, 0, 0]), "translation", [[0, 1, 0], [0, height, 0]])
        )
        self.write("Gate.gltf", scene.gltf())
        self.sinew("setpiece", "export", "Gate.gltf", "--to-up", "z", "-o", ".")

    def save(self, **entries):
        self.write("lines/gate.timeline.json", {"entries": {**self.entries, **entries}})
        return self.write("a.level.json", self.level)

    def problems(self, **entries):
        found = self.result("setpiece", "check", self.save(**entries), status=1)
        self.assertEqual(found["status"], "red")
        return {each["path"]: each["text"] for each in found["problems"] if each["severity"] == "error"}

    def assert_problems(self, found, wanted):
        self.assertEqual(sorted(found), sorted(wanted))
        for path, words in wanted.items():
            self.assertIn(words, found[path])

    def test_a_check_names_each_fault_by_its_path(self):
        self.write(
            "lines/loop.timeline.json", {"entries": {"again": {"kind": "timeline", "file": "gate.timeline.json"}}}
        )
        self.level["triggers"]["lost"] = {"starts": "bridge"}
        self.level["setpieces"]["gate"]["overrides"] = {"main/route": {"Lanes": 9}}
        self.level["budgets"] = {"bones": 1}
        self.assert_problems(
            self.problems(
                inner={"kind": "timeline", "file": "loop.timeline.json"},
                crane={"kind": "animation", "file": "Crane_A.fbx"},
                route=event("OpenRoute", Gate="bar"),
                power=event("SetPowerLevel", PowerLevel=4),
                typo=event("Paus"),
                wrong=event("EnableTrigger", Trigger="bar"),
                gone=event("Hide", Node="dust"),
                bare={"kind": "emitter"},
                rider={"kind": "light", "on": "bar", "bone": "Joint_Baz"},
                late={"kind": "light", "time": -1},
            ),
            {
                "": "2 bones, and the budget is 1",
                "lost": "bridge",
                "gate/main/inner/again": "holds itself",
                "gate/main/crane": "Crane_A.fbx",
                "gate/main/route": "Lanes, as gate overrides it, is 9",
                "gate/main/power": "from 0 to 3",
                "gate/main/typo": 'did you mean "Pause"',
                "gate/main/gone": '"dust"',
                "gate/main/wrong": "names the animation gate/main/bar",
                "gate/main/bare": "needs the parameter Effect",
                "gate/main/rider": 'did you mean "Joint_Bar"',
                "gate/main/late": '"time" must be',
            },
        )
        self.assert_refused(["setpiece", "build", "missing.level.json", "-o", "a.snlevel"], 1, "missing.level.json")

    def test_stages_that_can_never_start(self):
        stage = {"wait": event("Pause", 0.5), "off": event("DisableTrigger", 0.5, Trigger="go")}
        self.level["triggers"]["next"] = {"starts": "gate", "enabled": False}
        self.assert_problems(self.problems(**stage), {"gate/main/wait": "can never start"})
        self.assert_problems(
            self.problems(**stage, on=event("EnableTrigger", 0.6, Trigger="next")),
            {"gate/main/wait": "can never start"},
        )
        sound = self.save(**stage, on=event("EnableTrigger", 0.5, Trigger="next"))
        self.assertRegex(self.sinew("setpiece", "check", sound).stdout, "^GREEN")
        self.level["triggers"]["go"]["enabled"] = False
        self.assert_problems(self.problems(), {"gate/main": "can never start"})

    def test_a_long_chain_of_set_pieces_is_followed_against_the_order_of_the_file(self):
        count = 2000
        self.level["setpieces"] = {
            f"p{i}": {"file": "gate.setpiece.json", "overrides": {"main/on": {"Trigger": f"t{max(i - 1, 0)}"}}}
            for i in range(count)
        }
        self.level["triggers"] = {f"t{i}": {"starts": f"p{i}", "enabled": i == count - 2} for i in range(count)}
        self.entries = {"on": event("EnableTrigger", 2), "wait": event("Pause", 1)}
        self.assert_problems(self.problems(), {f"p{count - 1}/main": "can never start"})

    def test_reading_stops_when_instances_repeat_a_files_faults(self):
        self.write("lines/bad.timeline.json", {"entries": {f"/{i}": {} for i in range(1000)}})
        self.save(**{f"n{i}": {"kind": "timeline", "file": "bad.timeline.json"} for i in range(1000)})
        self.assertIn("and 99999 more", self.sinew("setpiece", "check", "a.level.json", status=1).stderr)

    def test_what_lasts_too_long_is_named(self):
        late = {**self.entries["bar"], "time": 80000, "clips": [{"clip": "Action_Open", "time": 80000}]}
        self.write("lines/gate.timeline.json", {"duration": 80000, "entries": {"bar": late}})
        self.write("a.level.json", self.level)
        self.assertIn("27 hours", self.sinew("setpiece", "check", "a.level.json", status=1).stderr)
        done = self.sinew("setpiece", "play", self.save(late=event("Hide", 700, Node="bar")), "--fire=go", "--fps=1")
        self.assertIn("not come to rest after 600 s", done.stderr)

    def test_scales_cannot_multiply_without_end(self):
        self.level["setpieces"]["gate"]["scale"] = self.entries["bar"]["scale"] = 1000
        self.assert_problems(self.problems(), {"gate/main/bar": "its scale is not from"})

    def test_blenders_names_for_idle_clips_loop(self):
        scene = Blockout()
        scene.take("Armature|Idle_Sway", (scene.box("Bar"), "translation", [[0, 1, 0], [0, 2, 0]]))
        found = self.result("setpiece", "validate", self.write("Sway.gltf", scene.gltf()))
        self.assertEqual((found["findings"], found["clips"][0]["loops"]), ([], True))

    def test_faulty_definitions_give_their_line(self):
        for old, new, words in [
            ('def="2"', 'def="5"', "line 7"),
            ("</events>", "", "line 12"),
            ('"PowerLevel" type="Int"', '"PowerLevel" type="Float"', "of type Int already"),
            ("<events>", '<!DOCTYPE a [<!ENTITY b "c">]><events>', "entities"),
        ]:
            self.write("events.xml", EVENTS.replace(old, new))
            self.assertIn(words, self.problems()[""])
        (self.folder / "events.xml").write_text(EVENTS.replace("\n", "\r\n"), encoding="utf-16")
        self.sinew("setpiece", "check", self.save(route=event("OpenRoute", Gate="bar")))

    def test_the_log_has_typed_parameters_and_the_outermost_override(self):
        self.write(
            "gate.setpiece.json",
            {
                "timelines": {
                    "main": {
                        "file": "lines/gate.timeline.json",
                        "speed": 2,
                        "overrides": {"route": {"Lanes": 3, "Lit": False}},
                    }
                }
            },
        )
        self.level["setpieces"]["gate"]["overrides"] = {"main/route": {"Lanes": 4}}
        level = self.save(route=event("OpenRoute", 1, Gate="bar", Lanes=1), lamp={"kind": "light", "duration": 0.5})
        log = self.result("setpiece", "play", level, "--fire", "go@2")["events"]
        self.assertEqual(
            [(each["time"], each["event"], each["path"].rpartition("/")[2]) for each in log],
            [
                (2, "fired", "go"),
                (2, "started", "main"),
                (2, "began", "bar"),
                (2, "began", "lamp"),
                (2.25, "ended", "lamp"),
                (2.5, "ended", "bar"),
                (2.5, "began", "route"),
                (2.5, "finished", "main"),
            ],
        )
        self.assertEqual(log[6]["params"], {"Lanes": 4, "Gate": "gate/main/bar", "Sign": "dét & our", "Lit": False})
        self.assertEqual(self.result("setpiece", "play", level, "--fire", "go@2", "--fps", 1)["events"], log)
        self.assert_refused(["setpiece", "play", level, "--fire", "og"], 1, "it has go")

    def test_an_effect_ends_with_a_timeline_that_it_would_outlast(self):
        level = self.save()
        self.write("lines/gate.timeline.json", {"duration": 2, "entries": {"lamp": {"kind": "light", "duration": 5}}})
        log = self.result("setpiece", "play", level, "--fire", "go@1")["events"]
        self.assertEqual(
            [(each["time"], each["event"]) for each in log[2:]], [(1, "began"), (3, "ended"), (3, "finished")]
        )

    def test_the_runtime_puts_the_skin_where_the_nested_transforms_say(self):
        self.level["setpieces"]["gate"].update(position=[10, 0, 0], rotation=[0, 90, 0], scale=2)
        self.entries["bar"]["position"] = [1, 0, 0]
        self.assert_refused(["setpiece", "play", self.save(), "-o", "played.avi"], 2, ".glb", ".mp4")
        self.sinew("setpiece", "play", self.save(), "--fire", "go@1", "-o", "played.glb")
        seen = self.glb("played.glb")
        for seconds, height in ((0, 2), (1.5, 4), (3, 6)):
            wanted = [(x, y, z) for x in (9.8, 10.2) for y in (height - 0.2, height + 0.2) for z in (-2, -10)]
            self.assertLess(farthest_from(seen.skin_corners(seconds), np.array(wanted)), 0.004)

    def test_a_build_is_incremental_and_its_bytes_do_not_depend_on_that(self):
        def build():
            return self.result("setpiece", "build", self.save(), "-o", "a.snlevel")["assets_compressed"], self.read(
                "a.snlevel"
            )

        anew, first = build()
        self.assertEqual((anew, build()), (1, (0, first)))
        (pack,) = (self.folder / ".sinew/packs").iterdir()
        pack.write_bytes(pack.read_bytes()[:-9])
        self.assertEqual(build(), (1, first))
        self.export(4)
        anew, second = build()
        self.assertEqual((anew, second == first), (1, False))
        self.sinew("setpiece", "build", self.save(typo=event("Paus")), "-o", "a.snlevel", status=1)
        self.assertEqual(self.read("a.snlevel"), second)

    def test_a_running_game_takes_a_change_without_losing_its_place(self):
        def start(*words):
            process = subprocess.Popen(
                words, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
            )
            self.addCleanup(process.communicate)
            self.addCleanup(process.terminate)
            return process.stdout

        builds = start(
            SINEW, "setpiece", "build", self.save(late=event("SetPowerLevel", 3000)), "-o", "a.snlevel", "--watch"
        )
        self.assertIn("GREEN", builds.readline())
        game = start(BUILD / "lap", "a.snlevel", "60")
        self.assertEqual(
            [game.readline().split()[1:] for _ in range(2)], [["trigger", "go"], ["Gate_A.fbx", "gate/main/bar"]]
        )
        self.write("lines/gate.timeline.json", "{")
        self.assertIn("error", builds.readline())
        self.write("lines/beat.timeline.json", {"loop": True, "duration": 0.1, "entries": {"lamp": {"kind": "light"}}})
        self.entries["beat"] = {"kind": "timeline", "file": "beat.timeline.json"}
        self.write("lines/gate.timeline.json", json.dumps({"duration": 3000, "entries": self.entries}))
        self.assertEqual(
            [game.readline().split()[1:] for _ in range(2)], [["updated"], ["light", "gate/main/beat/lamp"]]
        )
