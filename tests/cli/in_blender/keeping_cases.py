"""The user's work outlasts a run, or else the user is told."""

import shutil
from unittest import mock

import bpy
import numpy as np
from stage import ADD_ON, Case, action_of, box, chain, key, marks_of, run, select, shown, told, turn


class KeepingCases(Case):
    def setUp(self):
        super().setUp()
        self.thing = chain()
        turn(self.thing.pose.bones["B"], {1: (0, 0, 0), 11: (1, 0, 0)})

    def stash(self):
        data = self.thing.animation_data
        ADD_ON.actions.stash(self.thing, ADD_ON.actions.play_of(data), "Nod")
        return data.nla_tracks[0]

    def test_markers_beyond_the_keys_stay(self):
        for name, frame in (("Early", -4), ("Hit", 5), ("Late", 30)):
            action_of(self.thing).pose_markers.new(name).frame = frame
        for name, frame in (("One", 2), ("Two", 3)):
            run("events", add=name, at=str(frame))
        self.assertEqual(marks_of(action_of(self.thing)),
                         [(-4, "Early"), (2, "One"), (3, "Two"), (5, "Hit"), (30, "Late")])

    def test_a_cycle_goes_on_repeating(self):
        for curve in ADD_ON.actions.play_of(self.thing.animation_data).curves():
            curve.modifiers.new("CYCLES")
        before = shown([self.thing], [9])
        run("retime", reverse=True)
        self.assert_same(shown([self.thing], [23]), before)

    def test_a_solo_track_is_sent_and_gives_way_to_the_result(self):
        track = self.stash()
        self.thing.animation_data.action, track.is_solo, self.scene.frame_end = None, True, 11
        before = shown([self.thing], [1, 11])
        self.assertGreater(np.ptp(before["C"], axis=0).max(), 0.5)
        run("retime", reverse=True)
        self.assert_same(shown([self.thing], [11, 1]), before)
        bpy.ops.sinew.go_back()
        self.assert_same(shown([self.thing], [1, 11]), before)

    def test_keys_that_cannot_come_along_are_named(self):
        key(self.thing.pose.bones["A"], "bbone_curveinx", {1: 0, 11: 1})
        run("retime", reverse=True)
        self.assertEqual(told("ERROR"), "")
        run("shift", by="5")
        self.assertEqual(told("ERROR"),
                         'The keys of Chain\'s pose.bones["A"].bbone_curveinx are only in the old action')

    def test_deleted_collision_shapes_are_named(self):
        wall = box("Wall")
        select(wall)
        run("collision")
        wall.data.vertices[0].co.x -= 0.5
        wall.sinew_collision.shape = "sphere"
        run("collision")
        self.assertIn("Deleted UCX_Wall_00", told("ERROR"))

    def test_tweak_mode_refuses_the_previous_action(self):
        run("shift", by="5")
        track, data = self.stash(), self.thing.animation_data
        data.nla_tracks.active, track.mute, track.strips[0].select = track, False, True
        data.use_tweak_mode = True
        with self.assertRaisesRegex(RuntimeError, "^Error: Chain is in the NLA editor's tweak mode"):
            bpy.ops.sinew.go_back()

    def test_a_temporary_file_that_is_held_open_does_no_harm(self):
        with mock.patch("os.unlink", side_effect=PermissionError), mock.patch("tempfile.tempdir", str(self.folder)):
            run("shift", by="5")
        (left,) = self.folder.glob("sinew-*")
        shutil.rmtree(left)
        self.assertIn("_shift", told("ACTION"))

    def test_a_path_in_quotes(self):
        run("convert", output=f'"{self.folder / "歩く ü.glb"}"')
        self.assertEqual(self.read("歩く ü.glb")[:4], b"glTF")
