"""Prop rigs: brought in, animated in Blender, and baked by sinew."""

import math

import bpy
import numpy as np
from mathutils import Matrix
from outside import Glb, farthest_from
from stage import (SAMPLES, TO_Z_UP, Case, action_of, curves_of, human, key, new_objects, points_of, retarget, run,
                   select, shown, told)

STICK = """
control handle(at: (0, 1, 0))
attribute handle.reach(min: 0, max: 2) = 0.5
joint base(parent: handle)
joint tip(parent: base, offset: (0, 0, 0.5))
tip.offset = translate(0, 0, handle.reach - 0.5)
joint counter(at: (0, 0, 0))
counter.offset = translate(handle.angles.y / 360, 0, 0)
"""


def add(rig, parameters="", with_takes=False, attaches=False):
    """Returns the controls, the skeleton and the skin."""
    settings = bpy.context.window_manager.sinew_prop
    settings.rig, settings.file = (rig, "") if isinstance(rig, str) else ("FILE", str(rig))
    settings.parameters, settings.with_takes = parameters, with_takes
    assert bpy.ops.sinew.add_prop(attaches=attaches) == {"FINISHED"}
    kinds = {(thing.type, "control_rig" in thing): thing for thing in new_objects()}
    return kinds["ARMATURE", True], kinds["ARMATURE", False], kinds.get(("MESH", False))


class PropCases(Case):
    def test_stock_props_come_with_their_skins(self):
        for rig in ("parachute", "wingsuit"):
            with self.subTest(rig):
                skin = add(rig)[2]
                self.sinew("rig", "bake", rig, "-o", "rest.glb")
                corners = Glb(self.folder / "rest.glb").skin_corners() @ TO_Z_UP[:3, :3].T
                self.assertLess(farthest_from(corners, points_of(skin)), 1e-4)

    def test_a_take_plays_and_bakes_again_from_its_controls(self):
        self.scene.render.fps = 5
        controls, skeleton, skin = add("grapple", "joints=8; span=3", with_takes=True)
        self.sinew("rig", "bake", "grapple", "--take", "range-of-motion", "--param", "joints=8", "--param", "span=3",
                   "--fps", 5, "-o", "take.glb")
        corners = Glb(self.folder / "take.glb").skin_corners(5) @ TO_Z_UP[:3, :3].T
        self.assertLess(farthest_from(corners, points_of(skin, 26)), 1e-4)
        skeleton.animation_data.action = None
        select(skin)
        bpy.ops.sinew.bake_rig()
        self.assert_places(shown([skeleton], range(1, 72, 5)), self.sampled("take.glb", range(15)),
                           skeleton.pose.bones.keys())

    def test_controls_of_a_rig_file_are_animated_and_baked(self):
        self.scene.unit_settings.scale_length = 0.5
        controls, skeleton, _ = add(self.write("rigs ü/stick.rig", STICK))
        handle = controls.pose.bones["handle"]
        self.assertEqual(handle.id_properties_ui("reach").as_dict()["max"], 2)
        key(handle, "rotation_euler", {1: (0, 0, 0), 21: (0, 2.5 * math.pi, 0)})
        key(handle, '["reach"]', {1: 0.5, 21: 2.0})
        select(controls)
        for height in (1, 3):
            key(handle, "location", {1: (0, 0, 0), 21: (0, height, 0)})
            curves = curves_of(action_of(controls))
            bpy.ops.sinew.bake_rig()
            self.assertEqual(told("ERROR"), "")
            seen = shown([skeleton], [1, 21])
            np.testing.assert_allclose(seen["tip"][:, :3, 3], [(0, -1, 2), (4, 0, 2 + height)], atol=1e-4)
            np.testing.assert_allclose(seen["counter"][1, :3, 3], (2.5, 0, 0), atol=1e-4)
            self.assertEqual((curves_of(action_of(controls)), len(bpy.data.actions)), (curves, 2))

    def test_two_of_a_kind_are_baked_apart(self):
        path = self.write("stick.rig", STICK)
        sticks = [add(path), add(path)]
        for height, (controls, *_) in enumerate(sticks):
            key(controls.pose.bones["handle"], "location", {1: (0, 0, 0), 3: (0, height + 1, 0)})
        select(*(controls for controls, *_ in sticks))
        bpy.ops.sinew.bake_rig()
        heights = [shown([skeleton], [3])["base"][0, 2, 3] for _, skeleton, _ in sticks]
        np.testing.assert_allclose(heights, (2, 3), atol=1e-5)

    def test_the_biped_rig_drives_a_character_after_the_file_is_reopened(self):
        thing = human(location=(2, 0, 0))
        retarget(SAMPLES / "mocap/run.bvh")
        curves, expected = curves_of(action_of(thing)), shown([thing], [20])["hand.L"][0, :3, 3]
        run("rig build", output=self.folder / "human.rig")
        run("rig apply", rig=self.folder / "human.rig", ik="left_arm")
        select(*new_objects())
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "shot ü.blend"))
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
        bpy.context.scene.frame_set(20)
        goal = bpy.context.object.pose.bones["left_hand_ik"]
        goal.matrix = Matrix.Translation((0, 0, 0.1)) @ goal.matrix
        goal.keyframe_insert("location")
        bpy.ops.sinew.bake_rig()
        seen = shown([bpy.data.objects["Human"]], [20])["hand.L"][0, :3, 3]
        np.testing.assert_allclose(seen, expected + (0, 0, 0.1), atol=1e-4)
        self.assertEqual(curves_of(bpy.data.actions["run"]), curves)

    def test_a_prop_follows_its_character(self):
        thing = human(size=100, scale=(0.01, 0.01, 0.01), location=(3, 1, 0), rotation_euler=(0, 0, 0.5))
        retarget(SAMPLES / "mocap/run.bvh")
        original = action_of(thing)
        controls, skeleton, _ = add("grapple", "joints=6", attaches=True)

        def distances():
            seen = shown([thing, skeleton], [1, 15, 30])
            return np.linalg.norm(seen["grapple:wire_0"][:, :3, 3] - seen["hand.L"][:, :3, 3], axis=1)

        attached = distances()
        self.assertLess(attached.max(), 0.2)
        self.assertEqual(action_of(thing), original)

        retarget(SAMPLES / "mocap/turn.bvh")
        original = action_of(thing)
        select(controls)
        bpy.ops.sinew.bake_rig()
        np.testing.assert_allclose(distances(), attached, atol=1e-4)
        self.assertEqual(action_of(thing), original)
