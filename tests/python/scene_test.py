"""Scenes, poses and curves, against hand calculations and against the program's reading of what was saved."""

import copy
import dataclasses
import math
import pickle

import numpy
from numpy.testing import assert_allclose, assert_array_equal

from package import PackageTest, sinew

TIPS = numpy.radians(9 * numpy.arange(11))


def arrays(poses):
    return [numpy.asarray(each) for each in (poses.positions, poses.rotations, poses.scales)]


def turn_about_z(degrees):
    return [0, 0, math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))]


def all_curves(take):
    curves = {(node.name, channel): take.curve(node, channel) for node, channel in take.keyed()}
    return {name: (curve.times.tolist(), curve.values.tolist()) for name, curve in curves.items()}


class SceneCase(PackageTest):
    def saved_positions(self, scene, node, times, extension="fbx"):
        """In metres, as the program reads them from a file."""
        scene.save(f"saved.{extension}")
        found = self.result("sample", f"saved.{extension}", "--take-index", 0, f"--times={','.join(map(str, times))}")
        index = [each["name"] for each in found["nodes"]].index(node)
        metres = self.result("info", f"saved.{extension}")["metres_per_unit"]
        return numpy.array([each["world"][index][3::4] for each in found["samples"]]) * metres


class PosesTest(SceneCase):
    def test_poses_are_in_the_world_in_metres(self):
        scene = self.slide()
        poses = scene.take().poses()
        positions, rotations, scales = arrays(poses)
        assert_allclose(poses.times, numpy.arange(11) / 10)
        head = numpy.stack([numpy.arange(11) / 10 - numpy.sin(TIPS), 0.5 + numpy.cos(TIPS), 0 * TIPS], axis=1)
        assert_allclose(positions[:, scene.node("head")], head, atol=1e-9)
        assert_allclose(rotations[10, 0], turn_about_z(90), atol=1e-9)
        assert_allclose(scales, 0.01)
        assert_allclose(arrays(scene.take().poses([0.25]))[0][0, 0], [0.25, 0.5, 0])
        assert_allclose(arrays(scene.rest_pose())[0][0, :, 1], [0, 1, 1.2])

    def test_numpy_views_them_and_they_outlive_the_scene(self):
        with self.slide() as scene:
            poses = scene.take().poses()
        numpy.asarray(poses.positions)[3, 1, 2] = 7
        self.assertEqual(poses.positions[3, 1, 2], 7)
        with self.refuses("closed"):
            scene.take()

    def test_a_chosen_node_takes_its_children_along_and_only_for_those_times(self):
        scene = self.slide()
        take, before = scene.take(), self.saved_positions(scene, "Head", [0.2, 0.3, 0.5, 0.6])
        poses = take.poses([0.3, 0.4, 0.5])
        arrays(poses)[0][:, 0, 2] += 2
        take.set_poses(poses, nodes="Hips")
        after = self.saved_positions(scene, "Head", [0.2, 0.3, 0.5, 0.6])
        assert_allclose(after - before, [[0, 0, 0], [0, 0, 2], [0, 0, 2], [0, 0, 0]], atol=1e-5)

    def test_without_a_choice_the_children_stay_where_the_poses_have_them(self):
        scene = self.slide()
        before, poses = self.saved_positions(scene, "Head", [0, 0.7]), scene.take().poses()
        arrays(poses)[0][:, 0, 2] += 2
        scene.take().set_poses(poses)
        assert_allclose(self.saved_positions(scene, "Head", [0, 0.7]), before, atol=1e-5)
        assert_allclose(self.saved_positions(scene, "Hips", [0]), [[0, 0.5, 2]], atol=1e-5)

    def test_what_was_not_edited_keeps_its_bytes(self):
        self.make_demo()
        sinew.retarget("mocap/walk.bvh", "walk.fbx", to="mannequin.fbx")
        scene = sinew.open("walk.fbx")
        take = scene.take()
        before, poses = all_curves(take), take.poses()
        take.set_poses(sinew.Poses(poses.times, *(each.astype(numpy.float32) for each in arrays(poses))))
        scene.set_rest_pose(scene.rest_pose())
        for node, channel in take.keyed():
            take.set_curve(node, channel, take.curve(node, channel))
        take.events = take.events
        scene.save("same.fbx")
        self.assertEqual(self.read("same.fbx"), self.read("walk.fbx"))

        arrays(poses)[1][:, scene.node("head")] = turn_about_z(30)
        take.set_poses(poses)
        scene.save("edited.fbx")
        after = all_curves(sinew.open("edited.fbx").take())
        self.assertEqual(
            {name for name in after if after[name] != before.get(name)}, {("head", f"rotate.{a}") for a in "xyz"}
        )

    def test_any_poses_come_back_from_any_space_and_through_layers(self):
        self.make_demo()
        random = numpy.random.default_rng(12)
        for target, extension in [("unreal", "fbx"), ("maya", "fbx"), ("godot", "glb")]:
            sinew.retarget("mocap/run.bvh", f"run.{extension}", to="mannequin.fbx", skeleton_only=True, for_=target)
            scene = sinew.open(f"run.{extension}")
            sinew.layer_add(scene, name="Polish")
            scene.take().set_curve("calf_l", "rotate.x", sinew.Curve([0, 1], [10, 40]), layer="Polish")
            poses = scene.take().poses()
            positions, rotations, _ = arrays(poses)
            positions += random.normal(0, 0.05, positions.shape)
            rotations += random.normal(0, 0.1, rotations.shape)
            scene.take().set_poses(poses)
            scene.save(f"noisy.{extension}")
            found = arrays(sinew.open(f"noisy.{extension}").take().poses())
            assert_allclose(found[0], positions, atol=2e-5)
            likeness = (found[1] * rotations).sum(axis=2) / numpy.linalg.norm(rotations, axis=2)
            assert_allclose(abs(likeness), 1, atol=1e-9)

    def test_poses_may_go_on_a_layer_that_can_be_muted(self):
        scene = self.slide()
        sinew.layer_add(scene, name="Hop")
        poses = scene.take().poses()
        arrays(poses)[0][:, 0, 1] += 1
        scene.take().set_poses(poses, nodes="Hips", layer="Hop")
        assert_allclose(self.saved_positions(scene, "Hips", [0.5]), [[0.5, 1.5, 0]], atol=1e-5)
        sinew.layer_mute(scene, layer="Hop")
        assert_allclose(self.saved_positions(scene, "Hips", [0.5]), [[0.5, 0.5, 0]], atol=1e-5)

    def test_a_scene_from_nothing(self):
        scene = sinew.Scene(fps=24)
        shoulder = scene.add_node("shoulder")
        scene.add_node("hand", shoulder)
        rest = scene.rest_pose()
        rest.positions[0, 1, 0] = 2
        scene.set_rest_pose(rest)
        take = scene.add_take("wave", 0, 1)
        take.set_curve(shoulder, "rotate.z", sinew.Curve([0, 1], [0, 90]))
        for extension in ("fbx", "glb"):
            found = self.saved_positions(scene, "hand", [0, 0.5, 1], extension)
            assert_allclose(found, [[2, 0, 0], [2**0.5, 2**0.5, 0], [0, 2, 0]], atol=1e-5)

    def test_bad_poses_are_refused_and_change_nothing(self):
        scene = self.slide()
        take = scene.take()
        good, before = take.poses(), all_curves(take)
        positions, rotations, _ = arrays(good)
        for pattern, change in [
            ("positions have the shape", {"positions": positions[1:]}),
            ("positions have the shape", {"positions": positions.transpose(1, 0, 2)}),
            ("positions is nan", {"positions": positions * math.nan}),
            ("no length", {"rotations": rotations * 0}),
            ("no later", {"times": [0] * 11}),
            ("array of numbers", {"times": "abc"}),
        ]:
            with self.refuses(pattern):
                take.set_poses(dataclasses.replace(good, **change))
        with self.refuses("one frame"):
            scene.set_rest_pose(good)
        with self.refuses("no node of this scene"):
            take.set_poses(good, nodes=self.slide().node(0))
        self.assertEqual(all_curves(take), before)

    def test_a_mesh_follows_its_skin(self):
        self.make_demo()
        scene = sinew.open("mannequin.fbx")
        body = next(each for each in scene.nodes if each.kind == "mesh")
        rest = body.mesh()
        self.assertAlmostEqual(numpy.ptp(numpy.asarray(rest.points)[:, 1]), 1.75, delta=0.15)
        self.assertEqual(numpy.asarray(rest.triangles).max(), len(rest.points) - 1)
        take = scene.add_take("slide", 0, 1)
        take.set_curve("root", "translate.x", sinew.Curve([0, 1], [0, 300]))
        assert_allclose(numpy.asarray(body.mesh(take, 0.5).points) - [1.5, 0, 0], rest.points, atol=1e-5)
        with self.refuses('"root" has no mesh'):
            scene.node("root").mesh()


class CurvesTest(SceneCase):
    def test_curves_are_in_the_files_own_units(self):
        take = self.slide().take()
        assert_allclose(take.curve("Hips", "translate.x").values, 10 * numpy.arange(11))
        assert_allclose(take.curve("Hips", "rotate.z").values, numpy.degrees(TIPS))
        assert_allclose(take.sample("Hips", "rotate.z", [0.05, 5]), [4.5, 90])
        self.assertEqual(len(take.curve("Head", "visibility").times), 0)

    def test_tangents_and_steps_outlast_a_file(self):
        scene, kinds = self.slide(), sinew.Interpolation
        shapes = [kinds.CUBIC, kinds.HOLD, kinds.LINEAR]
        curve = sinew.Curve([0, 0.8, 1], [0, 100, 0], shapes, [[500, 0], [0, 0], [0, 0]])
        scene.take().set_curve("Hips", "translate.z", curve)
        # Halfway along a Hermite curve: the mean of the values, plus the length times the slopes' difference over 8.
        assert_allclose(self.saved_positions(scene, "Hips", [0.4, 0.9])[:, 2], [0.5 + 0.8 * 5 / 8, 1], atol=1e-5)
        found = sinew.open("saved.fbx").take().curve("Hips", "translate.z")
        self.assertEqual(found.interpolations.tolist()[:2], shapes[:2])
        assert_allclose(found.slopes.tolist()[0], [500, 0], atol=1e-3)

    def test_one_angle_of_a_quaternion_track_can_be_edited(self):
        self.slide().save("slide.glb")
        scene = sinew.open("slide.glb")
        curve = scene.take().curve("Hips", "rotate.z")
        assert_allclose(scene.take().sample("Hips", "rotate.z", curve.times), curve.values)
        numpy.asarray(curve.values)[:] *= -1
        scene.take().set_curve("Hips", "rotate.z", curve)
        assert_allclose(self.saved_positions(scene, "Head", [1], "glb"), [[2, 0.5, 0]], atol=1e-5)

    def test_taking_keys_away_leaves_the_rest_value(self):
        scene = self.slide()
        for axis in "xyz":
            scene.take().set_curve("Hips", f"translate.{axis}", None)
        self.assertNotIn((scene.node("Hips"), "translate.x"), scene.take().keyed())
        assert_allclose(self.saved_positions(scene, "Hips", [0.5]), [[0, 0, 0]])

    def test_bad_curves_are_refused(self):
        take = self.slide().take()
        for pattern, channel, curve in [
            ('no channel "tx"; it has translate.x', "tx", sinew.Curve([0], [0])),
            ("values have the shape", "scale.x", sinew.Curve([0, 1], [0])),
            ("comes before", "scale.x", sinew.Curve([1, 0], [0, 0])),
            ("values is inf", "scale.x", sinew.Curve([0], [math.inf])),
            ("interpolation 9", "scale.x", sinew.Curve([0], [0], [9])),
            ("from 0 to 1", "scale.x", sinew.Curve([0], [0], [3], weights=[[2, 0]])),
        ]:
            with self.refuses(pattern):
                take.set_curve("Hips", channel, curve)
        for pattern, layer in [("no layer 'Polish'", "Polish"), ("no layer 4", 4), ("no layer", 2**32)]:
            with self.refuses(pattern):
                take.curve("Hips", "scale.x", layer)


class PartsTest(SceneCase):
    def test_names_properties_and_events_are_saved(self):
        scene = self.slide()
        head, values = scene.node("Head"), {"on": True, "count": 3, "mass": 1.5, "aim": [1, 2, 3], "who": 'ü "q"'}
        self.assertEqual((head.parent, head.kind, head.parent.parent), (scene.nodes[0], "joint", None))
        head.name, head.hidden, scene.take().name = "頭", True, "Slide"
        for name, value in values.items():
            head.set_property(name, value)
        scene.take().set_curve(head, "mass", sinew.Curve([0, 1], [1, 3]))
        scene.take().events = [sinew.Event("Late", 0.7, duration=0.2), sinew.Event("Nod", 0.3, "頭")]
        scene.save("out.fbx")
        found = self.result("info", "out.fbx")
        self.assertEqual({each["name"]: each["value"] for each in found["properties"]}, values)
        self.assertEqual((found["nodes"][1]["name"], found["nodes"][1]["hidden"]), ("頭", True))
        events = self.result("events", "out.fbx", "--take", "Slide")["takes"][0]["events"]
        self.assertEqual([(e["name"], e["frame"], e["joint"]) for e in events], [("Nod", 3, "頭"), ("Late", 7, None)])
        assert_array_equal(sinew.open("out.fbx").take("slide").sample("頭", "mass", [0.5]), [2])

    def test_events_share_the_clock_of_the_keys(self):
        scene = self.slide()
        sinew.events(scene, add="Hit", at=3)
        sinew.shift(scene, by="2s")
        self.assertEqual((scene.take().start, scene.take().events[0].time), (2, 2.3))

    def test_a_job_with_an_output_or_an_error_leaves_the_scene_as_it_was(self):
        scene = self.slide()
        take = scene.take()
        sinew.trim(scene, "short.fbx", range=(0, 5))
        sinew.info(scene)
        with self.refuses("Tail", sinew.Error):
            sinew.run(scene, [{"op": "trim", "range": [0, 5]}, {"op": "events", "add": "x", "at": 1, "joint": "Tail"}])
        self.assertEqual(take.stop, 1)
        sinew.trim(scene, range=(0, 5))
        self.assertEqual(take.stop, 0.5)

    def test_parts_last_until_an_operation_renumbers_them(self):
        scene = self.slide()
        scene.add_take("idle", 0, 1)
        for take in scene.takes:
            sinew.events(scene, take=take.name, add="Hit", at=3)
        first, second = scene.takes
        self.assertEqual([len(first.events), len(second.events)], [1, 1])
        sinew.takes(scene, keep="idle")
        with self.refuses("ask for it again"):
            first.poses()
        self.assertEqual([take.name for take in scene.takes], ["idle"])

    def test_a_property_keeps_its_type_on_another_node(self):
        scene = self.slide()
        scene.node(0).set_property("mass", 2.0)
        scene.node(0).set_property("count", 2)
        for name, value in scene.node(0).properties.items():
            scene.node(1).set_property(name, value)
        scene.node(1).set_property("mass", 2.5)
        with self.refuses("holds a whole number"):
            scene.node(1).set_property("count", 2.5)

    def test_channels_with_one_name_or_a_broken_one_can_be_told_apart(self):
        scene = self.slide()
        scene.node(0).set_property("scale.x", 7.0)
        scene.node(0).set_property("groXe", 3.0)
        scene.save("odd.fbx")
        (self.folder / "odd.fbx").write_bytes(self.read("odd.fbx").replace(b"groXe", b"gro\xdfe"))
        scene = sinew.open("odd.fbx")
        hips, take = scene.node(0), scene.take()
        twin, broken = hips.channels[-2:]
        hips.set_property(broken, 4.0)
        take.set_curve(hips, twin, sinew.Curve([0], [8]))
        self.assertEqual([take.sample(hips, name, [0])[0] for name in ("scale.x", twin, broken)], [1, 8, 4])
        self.assertEqual((twin, len(hips.properties)), ("scale.x#2", 2))
        self.assertIn((hips, twin), take.keyed())

    def test_nodes_and_numpy_integers_name_nodes(self):
        scene = self.slide()
        take = scene.take()
        take.events = [sinew.Event("Nod", 0.3, scene.node("Head"))]
        self.assertEqual(take.events[0].joint, "Head")
        poses = take.poses()
        arrays(poses)[0][:, 1, 2] = 2
        take.set_poses(poses, nodes=numpy.int64(1))
        assert_allclose(arrays(take.poses())[0][:, 1, 2], 2)

    def test_plain_data_is_copied_and_pickled_but_a_scene_is_not(self):
        scene = self.slide()
        take = scene.take()
        for data in (take.poses(), take.curve(0, "rotate.z"), take.curve(0, "scale.x"), sinew.Curve([0], [1])):
            for twin in (copy.copy(data), copy.deepcopy(data), pickle.loads(pickle.dumps(data))):
                for name, items in vars(data).items():
                    assert_array_equal(getattr(twin, name), items)
        poses = take.poses()
        copy.deepcopy(poses).positions[0, 0, 1] = 9
        self.assertEqual(poses.positions[0, 0, 1], 0.5)
        for attempt in (copy.copy, copy.deepcopy, pickle.dumps):
            with self.refuses("cannot be copied", TypeError):
                attempt(scene)

    def test_bad_changes_are_refused(self):
        scene = self.slide()
        scene.node(0).set_property("mass", 1.5)
        for pattern, change in [
            ('slide.bvh: .*did you mean "Head"', lambda: scene.node("Haed")),
            ("no take 1", lambda: scene.take(1)),
            ("holds a number", lambda: scene.node(0).set_property("mass", "heavy")),
            ("three numbers", lambda: scene.node(0).set_property("pair", [1, 2])),
            ("stop before", lambda: scene.take().set_range(2, 1)),
            ('needs a "name"', lambda: scene.add_node("")),
            ("event 0", lambda: setattr(scene.take(), "events", [sinew.Event("x", 0, "Tail")])),
            ("frame rate", lambda: sinew.Scene(fps=0)),
        ]:
            with self.refuses(pattern):
                change()
        self.assertEqual((len(scene.nodes), dict(scene.node(0).properties)), (3, {"mass": 1.5}))
