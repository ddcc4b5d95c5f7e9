"""Results that come in as new objects, and set pieces."""

import json

import bmesh
import bpy
import numpy as np
from outside import Glb, farthest_from
from stage import (SAMPLES, TO_Z_UP, Case, action_of, box, chain, human, key, link, marks_of, new_objects, points_of,
                   retarget, run, select, shown, told, turn)


def volume_of(thing):
    mesh = bmesh.new()
    mesh.from_mesh(thing.data)
    mesh.transform(thing.matrix_world)
    assert all(edge.is_manifold for edge in mesh.edges), thing.name
    return mesh.calc_volume(signed=True)


def textured(name):
    image = bpy.data.images.new("Bricks", 2, 2)
    image.pixels = [1, 0, 0, 1] * 4
    image.pack()
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    tree = material.node_tree
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = image
    tree.links.new(node.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material


class NewObjectCases(Case):
    def test_another_skeleton_comes_in_with_its_skin(self):
        thing = human()
        retarget(SAMPLES / "mocap/run.bvh")
        original = action_of(thing)
        run("retarget", to=SAMPLES / "mannequin.fbx")
        (skin,) = [each for each in new_objects() if each.type == "MESH"]
        self.assertEqual(action_of(thing), original)
        run("retarget", to=SAMPLES / "mannequin.glb", output=self.folder / "run.glb")
        corners = Glb(self.folder / "run.glb").skin_corners(0.5) @ TO_Z_UP[:3, :3].T
        self.assertLess(farthest_from(corners, points_of(skin, 16)), 1e-4)

    def test_a_file_comes_in_as_it_went_out(self):
        """Skin, shape key, UVs, picture and camera, by way of FBX and in centimetres."""
        self.scene.unit_settings.scale_length = 0.01
        thing = chain(location=(1, 2, 3), rotation_euler=(0, 0, 1))
        turn(thing.pose.bones["B"], {1: (0, 0, 0), 11: (1, 0, 0.5)})
        skin = box("Skin", location=(0, 0, 1.5))
        skin.modifiers.new("Armature", "ARMATURE").object = thing
        skin.vertex_groups.new(name="A").add(range(8), 0.2, "ADD")
        skin.vertex_groups.new(name="B").add([1, 3, 5, 7], 0.6, "ADD")
        skin.data.materials.append(textured("Brick"))
        skin.data.uv_layers.new().data[0].uv = (0.25, 0.125)
        skin.shape_key_add(name="Basis")
        skin.shape_key_add(name="Puff").data[1].co.z += 1
        key(skin.data.shape_keys.key_blocks["Puff"], "value", {1: 0, 11: 1})
        camera = link("Eye", bpy.data.cameras.new("Eye"), location=(5, 0, 2), rotation_euler=(1, 0, 1))
        select(thing, camera)
        run("convert", output=self.folder / "all.fbx")
        select()
        run("convert", source=self.folder / "all.fbx")
        made = {each.type: each for each in new_objects()}
        for frame in (1, 6, 11):
            self.assertLess(farthest_from(points_of(made["MESH"], frame), points_of(skin, frame)), 1e-4)
        self.assertIn((0.25, 0.125), [tuple(each.uv) for each in made["MESH"].data.uv_layers[0].data])
        (picture,) = [node.image for node in made["MESH"].active_material.node_tree.nodes if node.type == "TEX_IMAGE"]
        self.assertEqual(picture.pixels[:4], (1, 0, 0, 1))
        views = [[each.matrix_world @ corner.normalized() for corner in each.data.view_frame(scene=self.scene)]
                 for each in (made["CAMERA"], camera)]
        np.testing.assert_allclose(*views, atol=1e-4)

    def test_fracture_then_simulate(self):
        """Bullet runs inside Blender, which has one of its own."""
        tower = box("Tower", scale=(1, 1, 3), location=(4, 2, 1.5))
        tower.data.materials.append(textured("Brick"))
        select(tower)
        run("fracture", pieces="6", seed=1)
        pieces = [each for each in new_objects() if each.type == "MESH"]
        self.assertEqual(len(pieces), 6)
        self.assertAlmostEqual(sum(map(volume_of, pieces)), 3, places=4)
        corners = np.vstack([points_of(piece) for piece in pieces])
        np.testing.assert_allclose([corners.min(0), corners.max(0)], [(3.5, 1.5, 0), (4.5, 2.5, 3)], atol=1e-5)
        self.assertEqual({each.name for piece in pieces for each in piece.data.materials}, {"Brick", "Inner"})

        bpy.ops.sinew.use_new()
        self.assertFalse(tower.visible_get())
        run("simulate", duration="2s", output=self.folder / "fall.glb")
        run("simulate", duration="2s")
        self.assertEqual(new_objects(), [])
        seen = shown(pieces, [0, 30, 60])
        self.assert_places(seen, self.sampled("fall.glb", [0, 1, 2]), [piece.name for piece in pieces])
        tops = np.max([each[:, 2, 3] for each in seen.values()], axis=0)
        self.assertLess(tops[2], tops[0] - 0.5)
        self.assertIn((0, "Blast"), [mark for action in bpy.data.actions for mark in marks_of(action)])
        self.assertAlmostEqual(sum(map(volume_of, pieces)), 3, places=4)
        self.scene.sinew_setpiece.asset = "Tower"
        bpy.ops.sinew.export_setpiece(only_checks=True)
        self.assertEqual(told("ERROR"), "")

    def test_a_piece_that_cannot_turn_under_its_parent_is_reported(self):
        select(link("Group", scale=(1, 1, 3)))
        box("Crate", parent=bpy.context.object, location=(0, 0, 1))
        key(bpy.data.objects["Crate"], "location", {1: (0, 0, 1), 5: (0, 0, 2)})
        run("key move", node="Crate", turn="30,0,0", at="3")
        self.assertIn("shear that a parent's uneven scale gives Crate", told("ERROR"))

    def test_a_box_falls_as_newton_says_beside_blenders_own_physics(self):
        ours, theirs = box("Ours", location=(0, 0, 10)), box("Theirs", location=(5, 0, 10))
        select(theirs)
        bpy.ops.rigidbody.object_add()
        select(ours)
        run("simulate", duration="1s")
        seen = shown([ours, theirs], range(1, 32))
        self.assertAlmostEqual(seen["Ours"][29, 2, 3], 10 - 9.81 / 2, delta=0.1)
        self.assertAlmostEqual(seen["Theirs"][30, 2, 3], 10 - 9.81 / 2, delta=0.2)

    def test_collision_shapes_hang_from_their_meshes_and_are_replaced(self):
        floor = box("Floor", scale=(6, 3, 0.2), location=(0, 0, -1))
        select(floor)
        wall = box("Wall", size=(2, 0.5, 1), parent=floor, rotation_euler=(0, 0, 0.6))
        wall.matrix_parent_inverse = floor.matrix_world.inverted()
        run("collision", node="Wall", shape="sphere")
        self.assertEqual(wall["collision"], "sphere")
        wall.sinew_collision.shape = "box"
        run("collision")
        shapes = {each.name: each for each in self.scene.objects if each.name.startswith("UCX_")}
        self.assertEqual({name: each.parent for name, each in shapes.items()},
                         {"UCX_Floor_00": floor, "UCX_Wall_00": wall})
        for shape in shapes.values():
            self.assertLess(farthest_from(points_of(shape), points_of(shape.parent)), 1e-3)


class SetPieceCases(Case):
    def setUp(self):
        super().setUp()
        self.sign, self.ball = box("Sign", size=(2, 0.2, 1), location=(0, 0, 3)), box("Ball", location=(3, 0, 1))
        self.settings = self.scene.sinew_setpiece
        self.settings.asset, self.settings.folder = "Gate", str(self.folder / "assets")
        turn(self.sign, {1: (0, 0, 0), 6: (0.2, 0, 0), 11: (0, 0, 0)})
        track = self.sign.animation_data.nla_tracks.new()
        track.strips.new("Sway", 1, action_of(self.sign))
        track.name, track.mute, self.sign.animation_data.action = "Idle_Sway", True, None
        key(self.sign, "location", {1: (0, 0, 3), 31: (0, 2, 0.5)})
        key(self.ball, "location", {1: (3, 0, 1), 31: (6, 0, 1)})
        action_of(self.sign).name = "Action_Fall"
        select(self.sign, self.ball)

    def test_export_with_attributes_and_clips(self):
        self.ball.sinew_collision.shape, self.ball.sinew_collision.body = "sphere", "Ball"
        self.assertEqual((self.ball["collision"], self.ball["collision_body"]), ("sphere", "Ball"))
        self.settings.collection = bpy.data.collections.new("Gate")
        self.scene.collection.children.link(self.settings.collection)
        for thing in (self.sign, self.ball):
            self.settings.collection.objects.link(thing)
        select()
        bpy.ops.sinew.export_setpiece()
        self.assertEqual({name for name in self.files("assets") if "@" in name},
                         {"Gate_A@Idle_Sway.fbx", "Gate_A@Action_Fall.fbx"})
        bodies = {body["name"]: body["shapes"] for body in json.loads(self.read("assets/Gate_A_Bodies.json"))["bodies"]}
        self.assertEqual({name: [shape["kind"] for shape in shapes] for name, shapes in bodies.items()},
                         {"Sign": ["box"], "Ball": ["sphere"]})
        np.testing.assert_allclose(sorted(bodies["Sign"][0]["size"]), (0.1, 0.5, 1), atol=1e-4)
        fall = self.sampled("assets/Gate_A@Action_Fall.fbx", [0, 1])
        np.testing.assert_allclose(fall["Joint_Sign"][:, :, 3], [(0, 0, 3), (0, 2, 0.5)], atol=1e-5)
        idle = self.sampled("assets/Gate_A@Idle_Sway.fbx", [0, 1 / 3])
        np.testing.assert_allclose(idle["Joint_Ball"][:, :, 3], [(3, 0, 1)] * 2, atol=1e-5)
        self.assertEqual(action_of(self.sign).name, "Action_Fall")

    def test_a_proxy_that_is_switched_off_still_follows_its_mesh(self):
        proxy = box("Stand_in", size=(1, 1, 1), parent=self.sign, hide_viewport=True)
        proxy.sinew_collision.proxy = True
        bpy.ops.sinew.export_setpiece()
        bodies = json.loads(self.read("assets/Gate_A_Bodies.json"))["bodies"]
        sizes = [shape["size"] for body in bodies for shape in body["shapes"]]
        np.testing.assert_allclose(sizes, [(0.5, 0.5, 0.5)] * 2, atol=1e-4)
        fall = self.sampled("assets/Gate_A_Source.fbx", [0, 1], "--take", "Action_Fall")
        np.testing.assert_allclose(fall["Stand_in"], fall["Sign"], atol=1e-5)
        self.assertTrue(proxy.hide_viewport)

    def test_findings_stop_the_export(self):
        self.sign.sinew_collision.shape = "hull"
        self.settings.rules = str(self.write("rules.json", {"budgets": {"bones": 2}}))
        bpy.ops.sinew.copy_collision()
        self.assertEqual(self.ball["collision"], "hull")
        for only_checks in (True, False):
            with self.assertRaises(RuntimeError):
                bpy.ops.sinew.export_setpiece(only_checks=only_checks)
            self.assertIn("budgets: ", told("CANCEL"))
        self.assertEqual(list(self.files()), ["rules.json"])
        self.settings.rules = ""
        self.sign.sinew_collision.shape = "inherit"
        bpy.ops.sinew.copy_collision()
        self.assertNotIn("collision", self.ball)
        action_of(self.sign).name = "Fall"
        self.assertEqual(bpy.ops.sinew.export_setpiece(only_checks=True), {"FINISHED"})
        self.assertIn("clip-names", told("ERROR"))
