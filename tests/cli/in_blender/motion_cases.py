"""Motion goes out and comes back on the same bones."""

import bpy
import numpy as np
from stage import (SAMPLES, Case, action_of, armature, box, chain, curves_of, human, key, link, new_objects, retarget,
                   run, select, shown, told, turn)

WALK = SAMPLES / "mocap/walk.bvh"
RUN = SAMPLES / "mocap/run.bvh"


def swing(thing, first=1, last=11):
    for place, bone in enumerate(thing.pose.bones):
        turn(bone, {first: (0.1, 0.2 * place, -0.3), (first + last) // 2: (0.9, -0.4, 0.5), last: (-0.6, 0.3, place)})
    action_of(thing).name = "Swing"


class RoundTripCases(Case):
    def assert_reversed(self, things, frames, within=2e-5):
        """Playing backwards changes every key, and has an answer that Blender gives by itself."""
        before = shown(things, frames)
        run("retime", reverse=True)
        self.assertEqual(new_objects(), [])
        self.assert_same(shown(things, frames[::-1]), before, within)

    def test_rolls_modes_parents_units_and_rate(self):
        self.scene.render.fps, self.scene.render.fps_base, self.scene.unit_settings.scale_length = 24, 1.001, 0.01
        cart = link("Cart", scale=(2, 2, 2), rotation_euler=(0.2, 0, 1))
        key(cart, "location", {-5: (0, 0, 0), 9: (3, 1, 0)})
        thing = chain(parent=cart, scale=(0.5, 0.5, 0.5), delta_location=(0, 1, 0), delta_rotation_euler=(0, 0.4, 0))
        thing.matrix_parent_inverse.translation = (1, 2, 3)
        modes = ["ZXY", "QUATERNION", "AXIS_ANGLE"]
        for bone, mode in zip(thing.pose.bones, modes):
            bone.rotation_mode = mode
        swing(thing, -5, 9)
        turn(thing, {-5: (0, 0, 0), 9: (0.3, 0, 2)})
        key(thing.pose.bones["B"], "location", {-5: (0, 0, 0), 9: (0.1, 0.2, 0.3)})
        key(thing.pose.bones["C"], "scale", {-5: (1, 1, 1), 9: (2, 0.5, 1)})
        self.assert_reversed([thing], range(-5, 10))
        self.assertEqual([bone.rotation_mode for bone in thing.pose.bones], modes)
        self.assertEqual(tuple(action_of(thing).frame_range), (-5, 9))

    def test_bones_that_do_not_inherit(self):
        thing = chain()
        bones = thing.data.bones
        bones["A"].use_local_location, bones["B"].use_inherit_rotation, bones["C"].inherit_scale = False, False, "NONE"
        swing(thing)
        key(thing.pose.bones["A"], "location", {1: (0, 0, 0), 11: (1, 2, 3)})
        key(thing.pose.bones["A"], "scale", {1: (1, 1, 1), 11: (2, 2, 2)})
        self.assert_reversed([thing], range(1, 12))

    def test_objects_on_bones_mirrored_and_under_uneven_scale(self):
        thing = chain()
        swing(thing)
        sword = box("Sword", parent=thing, parent_type="BONE", parent_bone="B", scale=(1, -1, 1))
        key(sword, "location", {1: (0, 0, 0), 11: (0, 1, 0)})
        floor = box("Floor", scale=(5, 2, 0.1))
        select(floor)
        crate = box("Crate", parent=floor)
        crate.matrix_parent_inverse = floor.matrix_world.inverted()
        turn(crate, {1: (0.5, 0, 0.5), 11: (1, 1, 0)})
        select(thing, floor)
        self.assert_reversed([thing, sword, floor, crate], range(1, 12))
        self.assertLess(sword.scale.y, 0)
        self.assertIsNone(floor.animation_data)

    def test_two_armatures_with_the_same_bones(self):
        first, second = chain("First"), chain("Second", location=(2, 0, 0))
        swing(first)
        turn(second.pose.bones["B"], {1: (0, 0, 0), 11: (1, 0, 0)})
        select(first, second)
        before = [shown([thing], range(1, 12)) for thing in (first, second)]
        run("retime", reverse=True)
        for thing, expected in zip((first, second), before):
            self.assert_same(shown([thing], range(11, 0, -1)), expected)

    def test_constraints_are_baked_and_come_back(self):
        thing = chain()
        goal = link("Goal")
        key(goal, "location", {1: (0.5, 0.5, 1.2), 11: (-1, 0.3, 1)})
        reach = thing.pose.bones["B"].constraints.new("IK")
        reach.target, reach.chain_count = goal, 2
        turn(thing.pose.bones["C"], {1: (0, 0, 0), 11: (1, 0, 0)})
        original, before = action_of(thing), shown([thing], range(1, 12))
        select(thing)
        self.assert_reversed([thing], range(1, 12))
        self.assertIn("keys them off", told("ERROR"))
        self.assertFalse(bpy.ops.sinew.unmute.poll())
        bpy.ops.sinew.go_back()
        self.assertEqual(action_of(thing), original)
        self.assert_same(shown([thing], range(1, 12)), before)

        run("retime", reverse=True)
        self.scene.frame_set(1)
        thing.animation_data.action = original
        self.assertTrue(reach.mute)
        bpy.ops.sinew.unmute()
        self.assertFalse(reach.mute)

    def test_nla_layers_are_sent_as_they_play(self):
        thing = chain()
        swing(thing)
        data = thing.animation_data
        data.nla_tracks.new().strips.new("Swing", 1, data.action)
        data.action = None
        turn(thing.pose.bones["A"], {1: (0, 0, 0), 11: (0, 1, 0)})
        data.action_blend_type, self.scene.frame_end = "COMBINE", 11
        self.assert_reversed([thing], range(1, 12))
        bpy.ops.sinew.go_back()
        self.assertEqual(data.action_blend_type, "COMBINE")

    def test_properties_and_shape_keys(self):
        thing = chain()
        swing(thing)
        key(thing.pose.bones["B"], '["grip"]', {1: 0.0, 11: 2.0})
        face = box("Face", parent=thing)
        face.shape_key_add(name="Basis")
        smile = face.shape_key_add(name="Smile")
        smile.data[0].co.x -= 1
        key(smile, "value", {1: 0.25, 11: 1})
        run("retime", reverse=True)
        for frame, values in {1: (2, 1), 11: (0, 0.25)}.items():
            self.scene.frame_set(frame)
            np.testing.assert_allclose((thing.pose.bones["B"]["grip"], smile.value), values, atol=1e-6)

    def test_visibility_and_no_size(self):
        crate = box("Crate")
        crate["unknown"] = float("nan")
        lid = box("Lid", parent=crate, location=(0, 0, 1))
        key(crate, "scale", {1: (0, 0, 0), 4: (1, 2, 1), 10: (0, 0, 0)})
        key(lid, "hide_render", {1: False, 4: True})
        select(crate)
        self.assert_reversed([crate, lid], range(1, 11))
        for frame, is_hidden in {1: True, 7: True, 8: False}.items():
            self.scene.frame_set(frame)
            self.assertEqual(lid.hide_render, is_hidden)

    def test_only_what_changed_is_keyed_anew(self):
        thing = chain()
        swing(thing)
        original, curves, before = action_of(thing), curves_of(action_of(thing)), shown([thing], range(1, 12))
        run("key move", node="C", by="0,0.5,0", range="1..11")
        after = shown([thing], range(1, 12))
        before["C"][:, 2, 3] += 0.5
        self.assert_same(after, before)
        kept = {place: keys for place, keys in curves.items() if '"C"' not in place[0]}
        self.assertEqual({place: curves_of(action_of(thing))[place] for place in kept}, kept)
        self.assertEqual((action_of(thing).name, curves_of(original), original.use_fake_user),
                         ("Swing_key_move", curves, True))

    def test_trim_shift_and_reduce(self):
        thing = chain()
        swing(thing, 10, 70)
        before = shown([thing], range(20, 61))
        run("trim", range="20..60")
        run("shift", by="100")
        self.assertEqual(tuple(action_of(thing).frame_range), (120, 160))
        self.assert_same(shown([thing], range(120, 161)), before)
        dense = sum(map(len, curves_of(action_of(thing)).values()))
        run("reduce", tolerance=20)
        self.assertLess(sum(map(len, curves_of(action_of(thing)).values())), dense * 0.7)
        self.assert_places(shown([thing], range(120, 161)), before, "ABC", within=0.021)

    def test_a_connected_bone_that_must_move_is_reported(self):
        thing = armature("Stick", [("A", "", (0, 0, 0), (0, 0, 1), 0), ("B", "A", (0, 0, 1), (0, 0, 2), 0)])
        bpy.ops.object.mode_set(mode="EDIT")
        thing.data.edit_bones["B"].use_connect = True
        bpy.ops.object.mode_set(mode="OBJECT")
        swing(thing)
        run("key move", node="B", by="0.25,0,0", at="5")
        self.assertIn("B should move by up to 25.00 cm, which a connected bone cannot", told("ERROR"))


class RetargetCases(Case):
    def test_an_armature_made_in_blender_moves_as_its_export_does(self):
        """Blender's own exporter gives the program the character."""
        thing = human()
        for bone, mode in zip(thing.pose.bones, ["XYZ", "QUATERNION", "YZX"] * 9):
            bone.rotation_mode = mode
        bpy.ops.export_scene.fbx(filepath=str(self.folder / "human.fbx"), add_leaf_bones=False, bake_anim=False)
        self.sinew("retarget", WALK, "--to", "human.fbx", "-o", "walk.fbx")
        self.scene.frame_start = 101
        retarget(WALK)
        seconds = [0, 0.5, 1.4]
        seen = shown([thing], [101 + 30 * each for each in seconds])
        self.assert_places(seen, self.sampled("walk.fbx", seconds), thing.pose.bones.keys())
        self.assertEqual((action_of(thing).name, list(bpy.data.objects)), ("walk", [thing]))

    def test_imported_characters(self):
        for name, load in (("mannequin.fbx", bpy.ops.import_scene.fbx), ("mannequin.glb", bpy.ops.import_scene.gltf)):
            with self.subTest(name):
                bpy.data.batch_remove(list(bpy.data.objects))
                load(filepath=str(SAMPLES / name))
                (thing,) = [each for each in self.scene.objects if each.type == "ARMATURE"]
                select(thing)
                bpy.ops.object.mode_set(mode="EDIT")
                for bone in thing.data.edit_bones:
                    bone.use_connect = False
                bpy.ops.object.mode_set(mode="OBJECT")
                self.scene.render.fps = 24
                retarget(RUN)
                self.sinew("retarget", RUN, "--to", SAMPLES / name, "-o", name)
                seconds = [0, 0.5, 1]
                seen, expected = shown([thing], [1 + 24 * each for each in seconds]), self.sampled(name, seconds)
                self.assert_places(seen, expected, thing.pose.bones.keys())
                rest = self.sampled(name, None)
                for bone in thing.data.bones:
                    ours = seen[bone.name] @ np.linalg.inv(thing.matrix_world @ bone.matrix_local)
                    theirs = expected[bone.name][:, :, :3] @ np.linalg.inv(rest[bone.name][0, :, :3])
                    np.testing.assert_allclose(ours[:, :3, :3], theirs, atol=1e-3, err_msg=bone.name)

    def test_it_starts_where_the_armature_stands_in_any_unit(self):
        plain = human("Plain")
        retarget(RUN)
        expected = shown([plain], [1, 20])
        self.scene.unit_settings.scale_length = 0.01
        placed = human("Placed", size=50, scale=(2, 2, 2), location=(500, 300, 200), rotation_euler=(0, 0, 2))
        retarget(RUN)
        place = np.array(placed.matrix_world) @ np.diag([50, 50, 50, 1])
        self.assert_places(shown([placed], [1, 20]), {name: place @ each for name, each in expected.items()},
                           placed.pose.bones.keys(), within=0.01)
        self.assertNotIn(("location", 0), curves_of(action_of(placed)))
        run("mirror")
        mirrored = np.linalg.inv(place) @ shown([placed], [1, 20])["hand.L"]
        np.testing.assert_allclose(mirrored[:, :3, 3] * (-1, 1, 1), expected["hand.R"][:, :3, 3], atol=1e-4)

    def test_an_armature_that_its_own_controls_drive(self):
        """As in Rigify, each deforming bone copies a control, and hangs from the control above that."""
        plain = human("Plain")
        retarget(RUN)
        lines = [(bone.name, bone.parent.name if bone.parent else "", bone.head_local, bone.tail_local)
                 for bone in plain.data.bones]
        thing = armature("Rig", [(f"use_{name}", parent and f"use_{parent}", *ends, 0) for name, parent, *ends in lines]
                         + [(name, parent and f"use_{parent}", *ends, 1) for name, parent, *ends in lines])
        for name, *_ in lines:
            thing.data.bones[f"use_{name}"].use_deform = False
            copy = thing.pose.bones[name].constraints.new("COPY_LOCATION")
            copy.target, copy.subtarget = thing, f"use_{name}"
        retarget(RUN)
        expected, seen = shown([plain], [1, 20]), shown([thing], [1, 20])
        self.assert_places(seen, expected, plain.pose.bones.keys())
        self.assert_places({"hand.L": seen["use_hand.L"]}, expected, ["hand.L"])

    def test_several_takes_and_files_become_several_actions(self):
        self.sinew("merge", WALK, "--with", RUN, "-o", "both.glb")
        self.sinew("convert", SAMPLES / "mocap/turn.bvh", "-o", "drehung ü.fbx")
        thing = human()
        retarget(self.folder / "both.glb", self.folder / "drehung ü.fbx")
        self.assertEqual({action.name: action.use_fake_user for action in bpy.data.actions},
                         {"walk": True, "run": True, "turn": True})
        self.assertEqual([(track.name, track.mute) for track in thing.animation_data.nla_tracks],
                         [("walk", True), ("run", True)])

        bpy.context.window_manager.sinew.sends_tracks = True
        before = shown([thing], [1, 30])
        run("mirror")
        self.assertLessEqual({"walk_mirror", "run_mirror", "turn_mirror"}, set(bpy.data.actions.keys()))
        after = shown([thing], [1, 30])
        np.testing.assert_allclose(after["hand.L"][:, :3, 3] * (-1, 1, 1), before["hand.R"][:, :3, 3], atol=1e-4)
