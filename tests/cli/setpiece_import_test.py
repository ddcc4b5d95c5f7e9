"""The wizard: what it plans, what it writes, and what it leaves alone."""

import json
import os
import random

from blockouts import Blockout
from harness import ProgramTest

LEVEL = "town.level.json"
STILL, QUARTER = [0, 0, 0, 1], [0, 0.5**0.5, 0, 0.5**0.5]


class WizardTest(ProgramTest):
    def export(self, name="Gate", folder="assets", part="Bar", last="Action_Drop", seconds=1):
        """A box of 4 by 1 by 2 m on the floor."""
        scene = Blockout()
        bar = scene.box(part, [4, 1, 2], [0, 0.5, 0])
        for clip in ("Action_Open", "Idle_Wait", last):
            scene.take(clip, (bar, "rotation", [STILL, QUARTER]))
        for clip in scene.tree["animations"]:
            clip["samplers"][0]["input"] = scene.accessor([0, seconds], "SCALAR")
        self.write("source.gltf", scene.gltf())
        self.sinew("setpiece", "export", "source.gltf", "--asset", name, "-o", folder)
        return f"{folder}/{name}_A.fbx"

    def call(self, asset, *options):
        return ["setpiece", "import", asset, "--level", LEVEL, *options]

    def apply(self, asset, *options):
        return self.result(*self.call(asset, *options, "--apply"))

    def json(self, name):
        return json.loads(self.read(name).decode("utf-8-sig"))

    def moves(self, *cues):
        events = self.result("setpiece", "play", LEVEL, *(word for cue in cues for word in ("--fire", cue)))["events"]
        return [(round(event["time"], 4), event["event"], event["path"]) for event in events
                if event["event"] in ("started", "resumed", "finished")]


class PlacingTest(WizardTest):
    def test_it_writes_what_it_planned_and_only_when_told(self):
        asset = self.export()
        options = ["--position", "10,0,-5", "--rotation", "0,90,0", "--scale", 2, "--route-changing",
                   "--power-level", 2, "--no-ai-can-trigger", "--folder", "pieces"]
        before = self.files()
        plan = self.result(*self.call(asset, *options))
        self.assertIn("--apply", self.sinew(*self.call(asset, *options)).stdout)
        self.assertEqual(self.files(), before)
        self.assertEqual(self.apply(asset, *options), {**plan, "applied": True})
        self.assertEqual(set(self.files()) - set(before), {change["file"] for change in plan["changes"]})
        self.assertEqual(self.json("pieces/gate.setpiece.json"), {
            "version": 1, "ai_can_trigger": False, "route_changing": True, "power_level": 2,
            "timelines": {"main": {"file": "gate.timeline.json"}}})
        self.assertEqual(self.json("pieces/gate.timeline.json")["entries"]["gate"]["file"], "../assets/Gate_A.fbx")
        self.assertEqual(self.json(LEVEL)["triggers"], {"gate_start": {
            "position": [10, 2, -5], "rotation": [0, 90, 0], "size": [8 + 40, 8, 4 + 40], "starts": ["gate"]}})
        self.assertEqual(self.moves("gate_start@1"), [(1, "started", "gate/main"), (3.25, "finished", "gate/main")])
        self.assert_refused(self.call(asset, *options, "--apply"), 1, 'already, as "gate"')

    def test_it_goes_where_it_was_cut_from(self):
        street = Blockout()
        street.box("Kiosk", 2, translation=[30, 4, -7])
        self.write("street.gltf", street.gltf())
        self.sinew("setpiece", "extract", "street.gltf", "--node", "Kiosk", "-o", "kiosk.fbx")
        self.sinew("setpiece", "export", "kiosk.fbx", "-o", ".")
        self.assertEqual(self.apply("kiosk_A.fbx", "--autoplay")["triggers"], [])
        self.assertEqual(self.json(LEVEL)["setpieces"]["kiosk"]["position"], [30, 3, -7])

    def test_each_placement_has_stages_of_its_own(self):
        asset = self.export(seconds=31 / 30)
        self.apply(asset, "--stages", "--repeatable")
        second = self.apply(asset, "--position", "100,0,0", "--trigger-at", "60,1,0,80,1,0", "--trigger-size", "1,4,9")
        self.assertEqual(([change["file"] for change in second["changes"]], second["triggers"]),
                         ([LEVEL], ["gate_2_start", "gate_2_stage2"]))
        self.assertEqual(self.json(LEVEL)["triggers"]["gate_2_stage2"],
                         {"position": [80, 1, 0], "size": [1, 4, 9], "starts": ["gate_2"], "enabled": False})
        cues = ["gate_2_stage2@0", "gate_2_start@1", "gate_2_start@3", "gate_stage2@4", "gate_2_stage2@5",
                "gate_2_stage2@7", "gate_2_start@8"]
        self.assertEqual(self.moves(*cues), [(1, "started", "gate_2/main"), (5, "resumed", "gate_2/main"),
                                             (6.2833, "finished", "gate_2/main"), (8, "started", "gate_2/main")])
        other = self.result("setpiece", "import", asset, "--level", "maps/b.level.json", "--folder", ".", "--id", "x")
        self.assertEqual((other["action"], other["triggers"]), ("place", ["x_start", "x_stage2"]))

    def test_refusals(self):
        asset = self.export()
        self.apply(asset)
        elsewhere = ["--position", "9,0,0"]
        for options, status, word in [
            (["--id", "gate"], 1, "--replace"), (["--id", "a/b"], 2, "holds a /"), (["--position", "1,2"], 2, "three"),
            ([*elsewhere, "--repeatable"], 1, "--name"), (["--name", "b", "--clip", "Action_X"], 1, "Action_Open"),
            (["--name", "b", "--stages", "--clip", "Action_Open"], 1, "two actions"), (["--name", "../b"], 1, "../b"),
            ([*elsewhere, "--trigger", "a", "--trigger", "b"], 1, "takes 1"), (["--retime"], 2, "--replace"),
            (["--id", "\udce9"], 2, "UTF-8"),
            (["--replace", "gat"], 1, '"gate"'), (["--replace", "gate", *elsewhere], 2, "keeps"),
        ]:
            with self.subTest(options):
                self.assert_refused(self.call(asset, *options, "--apply"), status, word)
        self.assert_refused(self.call("assets/Gate_A_Pre.fbx", "--apply"), 1, "no joint")
        self.assert_refused(["setpiece", "import", asset, "--level", "gate.timeline.json", "--apply"], 1, "not a level")

    def test_it_adds_no_error(self):
        asset = self.export()
        self.write("rules.json", {"names": {"asset": "PG_*"}})
        self.write(LEVEL, {"budgets": {"animations": 1}, "setpieces": {"lost": {"file": "lost.setpiece.json"}}})
        self.assertEqual(self.apply(asset)["status"], "red")
        before = self.files()
        over = self.result(*self.call(asset, "--position", "9,0,0", "--apply"), status=1)
        self.assertFalse(over["can_apply"])
        self.assertIn("the budget is 1", over["problems"][-1]["text"])
        named = self.result(*self.call(asset, "--rules", "rules.json", "--apply"), status=1)
        self.assertEqual(named["validation"]["findings"][0]["rule"], "names")
        self.assertEqual(self.files(), before)


class TextTest(WizardTest):
    def test_every_byte_of_any_layout_stays(self):
        asset = self.export()
        self.apply(asset)
        level, chance = self.json(LEVEL), random.Random(1)
        level["triggers"]['é "}, \\'] = {"starts": []}
        for _ in range(8):
            style = {"indent": chance.choice([None, 0, 4, "\t"]), "ensure_ascii": chance.random() < 0.5,
                     "separators": chance.choice([(",", ":"), (" , ", " : ")])}
            mark, line_end = chance.choice(["", "\ufeff"]), chance.choice(["\n", "\r\n"])
            text = mark + json.dumps(level, **style).replace("\n", line_end)
            (self.folder / LEVEL).write_bytes(text.encode())
            name, trigger = chance.choice("az"), chance.choice(list(level["triggers"]))
            self.apply(asset, "--id", name, "--position", "9,0,0", "--trigger", trigger)
            made, rest = self.json(LEVEL), iter(self.read(LEVEL))
            self.assertTrue(all(byte in rest for byte in text.encode()))
            self.assertEqual(self.read(LEVEL).count(b"\r\n"), self.read(LEVEL).count(b"\n") * ("\r" in text))
            made["triggers"][trigger]["starts"].remove(name)
            del made["setpieces"][name]
            self.assertEqual(made, level)

    def git(self, *arguments, **options):
        user = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        home = {"PATH": os.environ["PATH"], "HOME": str(self.folder)}
        self.run_program("git", *user, *arguments, env=home, **options)

    def merge_imports(self, asset, ours, theirs, status):
        for place, name in enumerate((theirs, ours)):
            self.git("checkout", "-b", name, "main")
            self.apply(asset, "--id", name, "--position", f"0,0,{place + 1}")
            self.git("commit", "-am", name)
        self.git("merge", "--no-edit", theirs, status=status)

    def test_two_imports_merge(self):
        asset = self.export()
        self.apply(asset, "--stages")
        self.apply(asset, "--id", "mill", "--position", "9,0,0")
        self.git("init", "-b", "main")
        self.git("add", ".")
        self.git("commit", "-m", "A level")
        self.merge_imports(asset, "bridge", "quay", status=0)
        self.assertEqual(self.result("setpiece", "check", LEVEL)["triggers"], 8)
        self.merge_imports(asset, "barn", "bus", status=1)
        lines = self.read(LEVEL).decode().splitlines(keepends=True)
        self.write(LEVEL, "".join(line for line in lines if line[:3] not in ("<<<", "===", ">>>")))
        self.assertEqual(self.result("setpiece", "check", LEVEL)["triggers"], 8)


class ReplacingTest(WizardTest):
    def test_the_production_asset_takes_the_prototypes_place(self):
        self.apply(self.export(), "--stages")
        self.apply("assets/Gate_A.fbx", "--position", "99,0,0")
        timeline = self.json("gate.timeline.json")
        timeline["entries"]["gate"]["clips"][2] = {"clip": "Action_Drop"}
        timeline["entries"]["dust"] = {"kind": "emitter", "time": 0.5, "on": "gate", "bone": "Joint_Bar",
                                       "params": {"Effect": "d"}}
        text = self.write("gate.timeline.json", json.dumps(timeline, indent=3)).read_text()
        final = self.export(folder="final", part="Beam", last="Action_Fall", seconds=2)
        before = self.files()

        refused = self.result(*self.call(final, "--replace", "gate", "--apply"), status=1)
        self.assertEqual([(it["kind"], it["name"], it["path"]) for it in refused["missing"]],
                         [("clip", "Action_Drop", "gate/main/gate"), ("bone", "Joint_Bar", "gate/main/dust")])
        options = ["--replace", "gate", "--rename", "Joint_Bar=Joint_Beam", "--rename", "Action_Drop=Action_Fall"]
        self.assertIn("stage1_pause stays at 1 s", self.sinew(*self.call(final, *options)).stderr)
        self.assertEqual(self.files(), before)

        self.assertEqual(self.apply(final, *options, "--retime")["instances"], ["gate/main/gate", "gate_2/main/gate"])
        for old, new in [("assets/", "final/"), ("_Bar", "_Beam"), ("_Drop", "_Fall"), ('"time": 1', '"time": 2')]:
            text = text.replace(old, new)
        self.assertEqual(self.files(), {**before, "gate.timeline.json": text.encode()})
        self.assertEqual(self.moves("gate_start@0", "gate_stage2@1.9", "gate_stage2@3")[1:],
                         [(3, "resumed", "gate/main"), (5.25, "finished", "gate/main")])

    def test_it_mends_a_level_whose_prototype_is_gone(self):
        self.apply(self.export(), "--stages")
        (self.folder / "assets").rename(self.folder / "final")
        done = self.sinew(*self.call("final/Gate_A.fbx", "--replace", "gate/main/gate", "--retime", "--apply"))
        self.assertIn("check the times in gate.timeline.json", done.stderr)
        self.sinew("setpiece", "check", LEVEL)
