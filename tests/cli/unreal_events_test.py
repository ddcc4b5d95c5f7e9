"""The Unreal script, on events files of the real program, against a stand-in for the editor."""

import importlib
import json
import runpy
import sys
from unittest import mock

import unreal_stand_in as unreal
from harness import REPOSITORY, ProgramTest, bvh

SCRIPT = REPOSITORY / "integrations/unreal/sinew_events.py"


def take(name, *events):
    return {"name": name, "fps": 10, "events": [{"name": event, "time": time} for event, time in events]}


def notifies(sequence):
    return [(each.kind, round(each.time, 6), round(each.duration, 6)) for each in sequence._notifies]


class UnrealEventsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        importlib.reload(unreal)

    def sequence(self, name="walk", source="walk.fbx", length=1.0):
        sequence = unreal.AnimSequence(f"/Game/Clips/Hero/{name}", source and self.folder / source, length)
        unreal.selection.append(sequence)
        return sequence

    def run_script(self, *folders):
        """Returns its warnings and errors."""
        del unreal.logged[:], unreal.saves[:]
        with mock.patch.dict(sys.modules, unreal=unreal), mock.patch.object(sys, "argv", [str(SCRIPT), *folders]):
            runpy.run_path(str(SCRIPT), run_name="__main__")
        return "\n".join(text for level, text in unreal.logged if level != "info")

    def test_events_spans_and_markers_arrive_and_the_users_stay(self):
        self.write("source.bvh", bvh())
        self.sinew("convert", "source.bvh", "-o", "walk.fbx")
        for words in ("LeftFootstep --at 2 --joint Head", "RightFootstep --at 2", "Parade! --at 4 --duration 3"):
            self.sinew("events", "walk.fbx", "--add", *words.split(), "-o", "walk.fbx")
        unreal.Blueprint("/Game/SinewNotifies/AnimNotify_LeftFootstep", unreal.AnimNotify, Joint="")
        sequence = self.sequence("A_Renamed")
        unreal.selection.append(unreal.Object("/Game/Clips/Texture"))
        unreal.AnimationLibrary.add_animation_notify_event(
            sequence, "1", 0.2, unreal.Blueprint("/Game/Mine", unreal.AnimNotify)
        )
        unreal.AnimationLibrary.add_animation_sync_marker(sequence, "Mine", 0.5, "1")
        steps = [("AnimNotify_LeftFootstep", 0.2, 0), ("AnimNotify_RightFootstep", 0.2, 0)]
        for _ in range(2):
            self.assertEqual(self.run_script(), "")
            self.assertCountEqual(notifies(sequence), [("Mine", 0.2, 0), *steps, ("AnimNotifyState_Parade_", 0.4, 0.3)])
            markers = [(each.name, each.time) for each in sequence._markers]
            self.assertCountEqual(markers, [("Mine", 0.5), ("LeftFootstep", 0.2), ("RightFootstep", 0.2)])
        self.assertEqual(unreal.saves, ["A_Renamed"])
        left = next(each.notify for each in sequence._notifies if each.kind == steps[0][0])
        self.assertEqual(left.get_editor_property("Joint"), "Head")

        self.sinew("events", "walk.fbx", "--remove", "*", "-o", "walk.fbx")
        self.assertEqual(self.run_script(), "")
        self.assertEqual((notifies(sequence), len(sequence._markers)), ([("Mine", 0.2, 0)], 1))
        self.assertEqual([str(track) for track in sequence._tracks], ["1"])

    def test_takes_are_told_by_the_ends_of_names(self):
        names = {"Run": "hero_Anim_Run", "Fast Run": "heroFast_Run", "HeroRun": "hero_HeroRun", "歩く": "歩く"}
        self.write("hero.events.json", {"takes": [take(name, (f"E{i}", 0)) for i, name in enumerate(names)]})
        sequences = [self.sequence(name, "hero.fbx") for name in [*names.values(), "hero_Run", "hero_Swim"]]
        self.assertRegex(self.run_script(), r"^sinew: \S+hero_Swim: .*hero.events.json: Run, Fast Run, HeroRun, 歩く$")
        found = [[kind[-1] for kind, _, _ in notifies(sequence)] for sequence in sequences]
        self.assertEqual(found, [["0"], ["1"], ["2"], ["3"], ["0"], []])

    def test_a_bom_deleted_events_twins_and_events_at_the_end(self):
        stored = take("walk", ("Cloth", 0.5), ("Cloth", 0.5), ("Late", 1.04), ("Lost", 1.5))
        stored["events"].append({"name": "Hold", "time": 0.8, "duration": 5})
        stored["removed"] = [{"name": "Gone", "time": 0.1}]
        text = json.dumps({"version": 1, "takes": [stored]}, indent=1)
        self.write("walk.events.json", "\ufeff" + text.replace("\n", "\r\n"))
        sequence = self.sequence()
        self.assertIn("1 events of", self.run_script())
        expected = [("AnimNotify_Cloth", 0.5, 0)] * 2 + [("AnimNotify_Late", 1, 0), ("AnimNotifyState_Hold", 0.8, 0.2)]
        self.assertEqual(notifies(sequence), expected)

    def test_a_faulty_file_is_named_and_changes_nothing(self):
        self.write("walk.events.json", {"takes": [take("walk", ("Step", 0.1))]})
        sequence = self.sequence()
        self.run_script()
        for content, words in [
            ({"version": 2, "clips": []}, "version 2; get this script from a newer sinew"),
            ('{"takes": [\n}', "line 2"),
            ([], "cannot be read"),
            ({"takes": [{"name": "walk", "events": [{"name": "Step"}]}]}, "'time' is missing"),
            ({"takes": [take("walk", (None, 0))]}, "needs a name"),
        ]:
            self.write("walk.events.json", content)
            self.assertRegex(self.run_script(), f"walk.events.json .*{words}")
            self.assertEqual((notifies(sequence), unreal.saves), ([("AnimNotify_Step", 0.1, 0)], []))

    def test_a_folder_saves_only_what_changed(self):
        for name in ("walk", "run"):
            self.write(f"{name}.events.json", {"takes": [take(name, ("Step", 0.1))]})
        for name, source in [("walk", "walk.fbx"), ("run", "run.glb"), ("idle", "idle.fbx"), ("made", None)]:
            self.sequence(name, source)
        unreal.read_only.add("walk")
        self.assertRegex(self.run_script("/Game/Clips/"), "^.*walk cannot be saved.*$")
        unreal.read_only.clear()
        self.assertEqual((self.run_script("/Game"), unreal.saves), ("", ["walk"]))
        self.write("run.events.json", {"takes": [take("run", ("Step", 0.2))]})
        self.assertEqual((self.run_script("/Game"), unreal.saves), ("", ["run"]))
        self.assertIn("no animation sequence in /Game/Nowhere", self.run_script("/Game/Nowhere"))
        self.assertRegex(self.run_script(), "idle.events.json does not exist\n.*not imported from a file")
