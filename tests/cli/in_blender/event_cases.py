"""Events and markers."""

import json

import bpy
from stage import SAMPLES, Case, action_of, chain, curves_of, human, marks_of, retarget, run, told, turn


class EventCases(Case):
    def test_footsteps_become_markers_and_keep_corrections(self):
        thing = human()
        self.scene.frame_start = 11
        retarget(SAMPLES / "mocap/walk.bvh")
        curves = curves_of(action_of(thing))
        bpy.ops.export_scene.fbx(filepath=str(self.folder / "walk.fbx"), add_leaf_bones=False,
                                 bake_anim_use_nla_strips=False, bake_anim_simplify_factor=0)
        (take,) = self.result("footsteps", "walk.fbx")["takes"]
        run("footsteps")
        found = marks_of(action_of(thing))
        self.assertGreater(len(found), 4)
        self.assertEqual(found, sorted((11 + event["frame"], event["name"]) for event in take["events"]))
        self.assertEqual(curves_of(action_of(thing)), curves)

        count = len(bpy.data.actions)
        run("footsteps")
        self.assertEqual((len(bpy.data.actions), told("INFO")), (count, "Nothing that Blender holds has changed"))

        steps = [marker for marker in action_of(thing).pose_markers if marker.name.endswith("Footstep")]
        steps[0].frame += 2
        expected = [(marker.frame, marker.name) for marker in steps[:-1]]
        action_of(thing).pose_markers.remove(steps[-1])
        run("footsteps", lifts=True)
        self.assertEqual([each for each in marks_of(action_of(thing)) if each[1].endswith("Footstep")], expected)

    def test_markers_go_out_as_events_and_follow_their_clip(self):
        thing = chain()
        turn(thing.pose.bones["A"], {10: (0, 0, 0), 40: (1, 0, 0)})
        action_of(thing).pose_markers.new("Hieb ü").frame = 25
        self.scene.timeline_markers.new("Shout", frame=16)
        self.scene.timeline_markers.new("Later", frame=90)
        run("events", add="Parry", at="19", duration="6", joint="C")
        run("shift", by="5")
        self.assertEqual(marks_of(action_of(thing)), [(21, "Shout"), (24, "Parry"), (30, "Hieb ü")])
        run("convert", output=self.folder / "clip.fbx")
        (take,) = json.loads(self.read("clip.events.json"))["takes"]
        self.assertEqual([(each["name"], each["time"], each["joint"], each.get("duration")) for each in take["events"]],
                         [("Shout", 0.2, None, None), ("Parry", 0.3, "C", 0.2), ("Hieb ü", 0.5, None, None)])
        self.assertEqual([marker.frame for marker in self.scene.timeline_markers], [16, 90])
