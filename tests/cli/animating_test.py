"""The animator's tools, from file to file."""

import base64
import json

import numpy as np
from harness import BUILD, ProgramTest, bvh
from outside import Glb, read_with_sdk, validator_errors

HUNDREDTH_MM = 1e-5
RIG = """
control base(order: "zxy")
attribute base.gust(min: 0, max: 10, group: "wind") = 1
attribute base.sag = 0
attribute base.mode(choices: ["calm", "wild"]) = 0
control wing_l(parent: base, at: (1, 0, 0), lock: "scale", down: base)
control wing_r(parent: base, at: (-1, 0, 0), lock: "scale")
joint body(parent: base) = base.world
joint tip_l(parent: body, at: (1, 0, 0)) = wing_l.world
joint tip_r(parent: body, at: (-1, 0, 0)) = wing_r.world
set wings = [wing_l, wing_r]
take idle(seconds: 1) { base.translate = (0, time, 0) }
"""


class AnimatingCase(ProgramTest):
    """In a.fbx the hips slide 10 cm and tip 9 degrees in each of 21 frames, at 30 fps."""

    def setUp(self):
        super().setUp()
        self.write("a.bvh", bvh(frames=21).replace("Frame Time: 0.1", "Frame Time: 0.0333333"))
        self.sinew("convert", "a.bvh", "--units", 0.01, "--up", "y", "-o", "a.fbx")

    def edit(self, command, path, *arguments):
        return self.result(*command.split(), path, *arguments, "-o", path)

    def worlds(self, path, frames=range(21)):
        """For each name, its matrix on each frame, in metres."""
        seen = self.result("sample", path, "--take-index", 0, "--times=" + ",".join(str(f / 30) for f in frames))
        matrices = np.array([sample["world"] for sample in seen["samples"]], float).reshape(len(frames), -1, 3, 4)
        matrices[..., 3] *= 1 if path.endswith(("glb", "gltf")) else 0.01
        return {node["name"]: matrices[:, i] for i, node in enumerate(seen["nodes"])}

    def assert_same(self, got, want, tolerance=HUNDREDTH_MM):
        for name in want:
            np.testing.assert_allclose(got[name], want[name], rtol=0, atol=tolerance, err_msg=name)

    def assert_sdk_agrees(self, path, frames=range(21)):
        sdk, ours = read_with_sdk(self.folder / path), self.worlds(path, frames)
        for i, frame in enumerate(frames):
            for name, position in sdk.positions(frame / 30).items():
                if name in ours:
                    np.testing.assert_allclose(position, ours[name][i, :, 3], atol=HUNDREDTH_MM,
                                               err_msg=f"{name} {frame}")

    def keys(self, path, node, channel, *arguments):
        curves = self.result("key", "list", path, "--node", node, "--channel", channel,
                             *arguments)["takes"][0]["curves"]
        return [(key["frame"], round(key["value"], 3)) for curve in curves for key in curve["keys"]]

    def layers(self, path):
        return self.result("layer", "list", path)["takes"][0]["layers"]

    def hero(self):
        self.run_program(BUILD / "make_sample_project", self.folder)
        self.sinew("retarget", "mocap/walk.bvh", "--to", "mannequin.fbx", "-o", "hero.fbx")
        return self.result("characterize", "hero.fbx")

    def stack(self, path):
        """An additive layer with a keyed weight and a spin, an override at half weight, and a muted one."""
        for name, arguments in (("Spin", []), ("Hold", ["--mode", "override"]), ("Idea", [])):
            self.edit("layer add", path, "--name", name, *arguments)
        for frame, angle in ((0, 0), (20, 720)):
            self.edit("key set", path, "--node", "Head", "--layer", "Spin", "--at", frame, "--interpolation", "flat",
                      "--value", f"rotate={angle},10,0")
        self.edit("key set", path, "--node", "Hips", "--layer", "Hold", "--at", 5, "--value", "rotate=20,30,40")
        self.edit("key set", path, "--node", "Hips", "--layer", "Idea", "--at", 5, "--value", "scale=2")
        self.edit("layer weight", path, "--layer", "Hold", "--weight", 0.5)
        self.edit("layer weight", path, "--layer", "Spin", "--weight", 1, "--at", 10)
        self.edit("layer weight", path, "--layer", "Spin", "--weight", 0.75, "--at", 20)
        self.edit("layer mute", path, "--layer", "Idea")


class LayerTest(AnimatingCase):
    def test_a_key_on_a_layer_is_the_difference_and_follows_its_weight(self):
        self.edit("layer add", "a.fbx", "--name", "Lift", "--weight", 0.5)
        self.edit("key set", "a.fbx", "--node", "Hips", "--layer", "lift", "--at", 4, "--value", "translate.y=70")
        self.assertEqual(self.keys("a.fbx", "Hips", "translate", "--layer", "Lift"), [(4, 40)])
        for command, arguments, height in (
            ("layer weight", ["--weight", 1], 0.9),
            ("layer mute", [], 0.5),
            ("layer mute", ["--unmute"], 0.9),
            ("layer remove", [], 0.5),
        ):
            self.edit(command, "a.fbx", "--layer", "Lift", *arguments)
            np.testing.assert_allclose(self.worlds("a.fbx", [10])["Hips"][0, :, 3], [1, height, 0], atol=1e-6)

    def test_the_sdk_plays_the_stack_as_we_do_and_merging_moves_nothing(self):
        self.stack("a.fbx")
        self.assert_sdk_agrees("a.fbx")
        before = self.worlds("a.fbx")
        for arguments, left in ((["--layer", "Hold"], 3), ([], 2)):
            self.assertEqual(len(self.edit("layer merge", "a.fbx", *arguments)["takes"][0]["layers"]), left)
            self.assert_same(self.worlds("a.fbx"), before)
            self.assert_sdk_agrees("a.fbx")

    def test_gltf_gives_the_layers_back_and_shows_others_the_merged_result(self):
        self.stack("a.fbx")
        self.sinew("convert", "a.fbx", "-o", "a.glb")
        self.assertEqual(validator_errors(self.folder / "a.glb"), [])
        before = self.worlds("a.fbx")
        for frame in range(21):
            np.testing.assert_allclose(Glb(self.folder / "a.glb").positions(frame / 30)["Head"],
                                       before["Head"][frame, :, 3], atol=1e-6)
        self.edit("namespace", "a.glb", "--add", "hero")
        self.edit("namespace", "a.glb", "--strip")
        self.sinew("convert", "a.glb", "-o", "back.fbx")
        self.assertEqual(self.layers("back.fbx"), self.layers("a.fbx"))
        self.assertEqual(self.keys("back.fbx", "Head", "rotate.x", "--layer", "Spin"), [(0, 0), (20, 720)])
        self.assertEqual(self.result("rotation-order", "a.glb")["nodes"],
                         self.result("rotation-order", "a.fbx")["nodes"])
        for path in ("a.fbx", "a.glb"):
            self.edit("layer mute", path, "--layer", "Idea", "--unmute")
        self.assert_same(self.worlds("a.glb"), self.worlds("a.fbx"))

    def test_merged_curves_that_another_program_changed_win(self):
        self.stack("a.fbx")
        self.sinew("convert", "a.fbx", "-o", "a.gltf")
        tree, data = json.loads(self.read("a.gltf")), bytearray(self.read("a.bin"))
        animation = tree["animations"][0]
        channel = next(c for c in animation["channels"] if c["target"]["path"] == "rotation")
        accessor = tree["accessors"][animation["samplers"][channel["sampler"]]["output"]]
        start = tree["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        data[start + 16 * 7:start + 16 * 8] = np.array([0, 0, 0, 1], "<f4").tobytes()
        (self.folder / "a.bin").write_bytes(data)
        self.assertIn("another program has changed", self.sinew("layer", "list", "a.gltf").stderr)
        self.assertEqual(len(self.layers("a.gltf")), 1)
        np.testing.assert_allclose(self.worlds("a.gltf", [7])["Hips"][0, :, :3], np.eye(3), atol=1e-6)
        self.edit("layer add", "a.gltf", "--name", "New")
        self.assertEqual(self.sinew("layer", "list", "a.gltf").stderr, "")

    def test_layers_of_a_newer_version_or_damaged_ones_give_way(self):
        self.stack("a.fbx")
        self.sinew("convert", "a.fbx", "-o", "a.gltf")
        text = self.read("a.gltf")
        for change, words in (({"version": 2}, "newer sinew"), ({"times": [[2, 1]]}, "damaged"),
                              ({"times": []}, "damaged")):
            tree = json.loads(text)
            tree["animations"][0]["extras"]["sinew_layers"].update(change)
            self.write("a.gltf", tree)
            self.assertIn(words, self.sinew("layer", "list", "a.gltf").stderr)
            self.assert_same(self.worlds("a.gltf"), self.worlds("a.fbx"))

    def test_baked_motion_and_files_for_engines_carry_no_layers(self):
        self.sinew("convert", "a.fbx", "-o", "plain.gltf")
        self.stack("a.fbx")
        self.sinew("convert", "a.fbx", "--for", "godot", "-o", "game.gltf")
        self.assertNotIn(b"sinew_layers", self.read("plain.gltf") + self.read("game.gltf"))


class KeyTest(AnimatingCase):
    def test_a_range_changes_only_its_frames_in_each_format(self):
        for kind in ("fbx", "glb", "bvh"):
            path, lift = f"b.{kind}", 0.05 if kind == "glb" else 5
            self.sinew("convert", "a.fbx", "-o", path)
            want = self.worlds(path)
            self.edit("key set", path, "--node", "Hips", "--range", "5..9", "--value", f"translate.y={lift}",
                      "--relative")
            for matrices in want.values():
                matrices[5:10, 1, 3] += 0.05
            self.assert_same(self.worlds(path), want)

    def test_hand_made_keys_stay_few_and_a_key_without_a_value_changes_nothing(self):
        self.sinew("convert", "a.fbx", "-o", "a.glb")
        for path in ("a.fbx", "a.glb"):
            self.edit("key remove", path, "--node", "Head")
            for frame, angle in ((0, 0), (20, 720)):
                self.edit("key set", path, "--node", "Head", "--at", frame, "--value", f"rotate.x={angle}",
                          "--interpolation", "flat")
            before = self.worlds(path)
            self.edit("key set", path, "--node", "Head", "--channel", "rotate.x", "--at", 5)
            self.assert_same(self.worlds(path), before)
            self.assertEqual(self.keys(path, "Head", "rotate"), [(0, 0), (5, 720 * (3 / 16 - 2 / 64)), (20, 720)])
            self.edit("key remove", path, "--node", "Head", "--at", 5)
            self.assert_same(self.worlds(path), before)
        self.assert_sdk_agrees("a.fbx")

    def test_lenses_blend_shapes_and_switches_take_keys_on_a_layer_and_mirror(self):
        points = base64.b64encode(np.eye(3, dtype="<f4").tobytes()).decode()
        self.write("face.gltf", {
            "asset": {"version": "2.0"},
            "nodes": [{"name": "face", "mesh": 0, "extras": {"lit": False}}, {"name": "cam", "camera": 0}],
            "cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}],
            "meshes": [{"extras": {"targetNames": ["smile_L", "smile_R"]},
                        "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}] * 2}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"byteLength": 36, "uri": f"data:application/octet-stream;base64,{points}"}],
        })
        for path in ("face.glb", "face.fbx"):
            self.sinew("layer", "add", "face.gltf", "--name", "Act", "--mode", "override", "-o", path)
            for frame, values in ((0, ["lens=35", "smile_L=0", "lit=off"]), (10, ["lens=85", "smile_L=0.5", "lit=on"])):
                self.edit("key set", path, "--node", "*", "--layer", "Act", "--at", frame, "--extend",
                          *[f"--value={value}" for value in values])
            self.edit("pose mirror", path, "--channel", "smile_L", "--layer", "Act", "--at", 10)
            self.edit("layer merge", path)
            self.assertEqual(self.keys(path, "cam", "lens"), [(0, 35), (10, 85)])
            self.assertEqual(self.keys(path, "face", "smile_R", "--at", 10), [(10, 0.5)])
            self.assertEqual(self.keys(path, "face", "lit"), [(0, 0), (10, 1)])

    def test_the_sdk_plays_a_layer_of_whole_rotations_as_we_do(self):
        self.edit("rotation-order", "a.fbx", "--to", "xyz")
        self.edit("layer add", "a.fbx", "--name", "Lean", "--rotations", "quaternions", "--weight", 0.5)
        self.edit("key set", "a.fbx", "--node", "Hips", "--layer", "Lean", "--at", 3, "--value", "rotate=20,10,30")
        self.assert_sdk_agrees("a.fbx")

    def test_wrong_names_and_times_list_what_is_there(self):
        self.edit("layer add", "a.fbx", "--name", "Quiet")
        self.edit("layer mute", "a.fbx", "--layer", "Quiet")
        key = ["key", "set", "a.fbx", "-o", "a.fbx", "--node"]
        for arguments, status, *words in (
            ([*key, "Hed", "--at", 1], 1, "Head"),
            ([*key, "@arms", "--at", 1], 1, "no set named"),
            ([*key, "Head", "--at", 99], 1, "0 to 20"),
            ([*key, "Head", "--range", "5..99"], 1, "0 to 20"),
            ([*key, "Head"], 2, "--at"),
            ([*key, "Head", "--at", 1, "--layer", "Loud"], 1, "BaseLayer, Quiet"),
            ([*key, "Head", "--at", 1, "--layer", "Quiet"], 1, "muted"),
            ([*key, "Head", "--at", 1, "--value", "lens=5"], 1, "translate, rotate, scale"),
            ([*key, "Head", "--at", 1, "--value", "rotate=5"], 2, "three numbers"),
            ([*key, "Head", "--at", 1, "--value", "rotate.x="], 2, "a number"),
            (["key", "remove", "a.fbx", "--node", "Hips", "--at", 40, "-o", "a.fbx"], 1, "from frame 0 to 20"),
            (["layer", "add", "a.fbx", "--name", "quiet", "-o", "a.fbx"], 1, "already"),
            (["layer", "remove", "a.fbx", "--layer", "#0", "-o", "a.fbx"], 1, "first layer"),
            (["layer", "merge", "a.fbx", "--layer", "Quiet", "-o", "a.fbx"], 1, "muted"),
        ):
            self.assert_refused(arguments, status, *words)


class RotationOrderTest(AnimatingCase):
    def test_the_figures_show_which_orders_lock(self):
        (hips,) = self.result("rotation-order", "a.bvh", "--node", "Hips")["nodes"]
        self.assertEqual({order for order, at in hips["orders"].items() if at["degrees_from_lock"] < 1}, {"xzy", "yzx"})
        self.assertEqual((hips["orders"]["xzy"]["frame"], hips["suggested"]), (10, hips["was"]))
        (hips,) = self.result("rotation-order", "a.bvh", "--node", "Hips", "--range", "0..5")["nodes"]
        self.assertAlmostEqual(hips["orders"]["xzy"]["degrees_from_lock"], 45)

    def test_a_change_moves_nothing_in_any_format(self):
        self.hero()
        for path in ("hero.fbx", "hero.glb", "hero.bvh"):
            self.sinew("convert", "hero.fbx", "-o", path)
            before = self.worlds(path)
            for order in ("yzx", "best"):
                changed = self.edit("rotation-order", path, "--to", order)["nodes"]
                self.assert_same(self.worlds(path), before)
                now = self.result("rotation-order", path)["nodes"]
                self.assertEqual([node["order"] for node in now], [node["order"] for node in changed])
        self.assert_sdk_agrees("hero.fbx")

    def test_each_layer_still_does_what_it_did(self):
        self.stack("a.fbx")
        self.sinew("rotation-order", "a.fbx", "--to", "xyz", "-o", "b.fbx")
        self.assert_sdk_agrees("b.fbx")
        for layer in ("Hold", "Spin", None):
            self.assert_same(self.worlds("b.fbx"), self.worlds("a.fbx"))
            for path in ("a.fbx", "b.fbx") if layer else ():
                self.edit("layer mute", path, "--layer", layer)


class PoseTest(AnimatingCase):
    def test_a_pose_crosses_formats_axes_and_namespaces(self):
        self.hero()
        self.sinew("pose", "save", "hero.fbx", "--at", 7, "--note", "mid stride", "-o", "poses/legs/stride.json")
        (pose,) = self.result("pose", "list", "poses")["poses"]
        self.assertEqual((pose["name"], pose["note"]), ("legs/stride", "mid stride"))
        self.assertTrue(self.read(pose["thumbnail"]).startswith(b"\x89PNG"))
        want = self.worlds("hero.fbx", [7])
        self.sinew("convert", "hero.fbx", "-o", "other.glb")
        self.sinew("convert", "hero.fbx", "--to-up", "z", "-o", "other.fbx")
        for path in ("other.glb", "other.fbx"):
            self.edit("namespace", path, "--add", "villain")
            self.edit("layer add", path, "--name", "Pose")
            self.edit("pose apply", path, "--pose", "poses/legs/stride", "--at", 15, "--layer", "Pose")
            self.edit("namespace", path, "--strip")
            self.sinew("convert", path, "--to-up", "y", "-o", "back.glb")
            self.assert_same(self.worlds("back.glb", [15]), want)

    def test_blends_lie_between_and_ease_in(self):
        for name, frame in (("low", 0), ("high", 8)):
            self.sinew("pose", "save", "a.fbx", "--node", "Hips", "--at", frame, "-o", f"{name}.pose.json")
        for arguments, frame, x in (
            (["--pose", "low", "--pose", "high", "--at", 12], 12, 4),
            (["--pose", "low", "--weights", 0.25, "--at", 12], 12, 9),
            (["--pose", "low", "--pose", "high", "--weights", "0.25,0.25", "--at", 12], 12, 8),
            (["--pose", "low", "--range", "10..16", "--ease", 1], 10, 5),
        ):
            self.sinew("pose", "apply", "a.fbx", *arguments, "-o", "b.fbx")
            hips = self.worlds("b.fbx", [frame])["Hips"][0]
            np.testing.assert_allclose([hips[0, 3] * 10, np.degrees(np.arctan2(hips[1, 0], hips[0, 0])) / 9], x,
                                       atol=1e-4)

    def test_mirroring_reflects_every_joint_whatever_its_axes(self):
        self.hero()
        self.sinew("convert", "hero.fbx", "-o", "hero.bvh")
        for path in ("hero.fbx", "hero.bvh"):
            out, before = f"out{path[-4:]}", self.worlds(path, [7])
            self.sinew("pose", "save", path, "--at", 7, "-o", "stride.json")
            for arguments, frame in ((["mirror"], 7), (["apply", "--pose", "stride", "--mirror"], 12)):
                self.sinew("pose", arguments[0], path, *arguments[1:], "--at", frame, "-o", out)
                after = self.worlds(out, [frame])
                pairs = [(name, name[:-1] + "r") for name in before if name.endswith("_l")]
                self.assertGreater(len(pairs), 6)
                for one, other in pairs + [pair[::-1] for pair in pairs]:
                    np.testing.assert_allclose(after[one][0, :, 3], before[other][0, :, 3] * [-1, 1, 1], atol=1e-4,
                                               err_msg=one)

    def test_bad_poses_are_refused_by_name(self):
        self.write("poses/fist.json", {"nodes": {"Finger": {"rotate": [0, 0, 90]}}})
        self.write("poses/typo.json", {"nodes": {"Head": {"rotat": [0, 0, 90]}}})
        self.write("poses/next.json", {"version": 2})
        for name, *words in (("fits", "fist, next, typo"), ("fist", "Finger"), ("typo", "Head", "rotate"),
                             ("next", "version")):
            self.assert_refused(["pose", "apply", "a.fbx", "--pose", f"poses/{name}", "-o", "a.fbx"], 1, *words)
        self.assertEqual([pose["name"] for pose in self.result("pose", "list", "poses")["poses"]], ["fist"])


class SetTest(AnimatingCase):
    def sets(self, path, *arguments):
        return {each["name"]: each["nodes"] for each in self.result("set", "list", path, *arguments)["sets"]}

    def test_sets_outlast_formats_and_namespaces(self):
        self.edit("set add", "a.fbx", "--name", "верх", "--node", "H???")
        self.edit("set add", "a.fbx", "--name", "top", "--node", "@верх")
        self.edit("set remove", "a.fbx", "--name", "TOP", "--node", "Hips")
        self.sinew("namespace", "a.fbx", "--add", "hero", "-o", "b.glb")
        self.sinew("convert", "b.glb", "-o", "b.fbx")
        self.assertEqual(self.sets("b.fbx"), {"верх": ["hero:Hips", "hero:Head"], "top": ["hero:Head"]})
        for name in ("top", "@top", "@hero:top"):
            self.assertEqual([node["name"] for node in self.result("pickwalk", "b.fbx", "--node", name)["nodes"]],
                             ["hero:Head"])
        self.assertEqual(len(self.result("sample", "b.fbx", "--rest", "--node", "@top")["nodes"]), 1)
        self.assert_refused(["pickwalk", "b.fbx", "--node", "@villain:top"], 1, "none of this file's nodes")
        for path in ("b.fbx", "b.glb"):
            self.edit("set remove", path, "--name", "top")
            self.edit("set remove", path, "--name", "верх")
            self.assertEqual(self.sets(path), {})

    def test_a_shared_file_serves_any_scene(self):
        self.edit("set add", "a.fbx", "--name", "top", "--node", "Head")
        self.sinew("set", "export", "a.fbx", "-o", "team.json")
        self.assertEqual(json.loads(self.read("team.json")), {"version": 1, "sets": {"top": ["Head"]}})
        self.assertEqual(len(self.keys("a.bvh", "@top", "rotate.x", "--sets", "team.json", "--at", 0)), 1)
        self.write("team.json", {"sets": {"top": ["hip?", "Tail"]}})
        self.edit("set import", "a.fbx", "--sets", "team.json")
        self.assertEqual(self.sets("a.fbx"), {"top": ["Hips"]})

    def test_the_motion_tools_take_sets(self):
        self.hero()
        self.edit("set add", "hero.fbx", "--name", "bends", "--node", "lowerarm_?")
        for command, flag in (("hinge", "--joint"), ("smooth", "--node")):
            self.sinew(command, "hero.fbx", flag, "@bends", "-o", "set.fbx")
            self.sinew(command, "hero.fbx", flag, "lowerarm_l", flag, "lowerarm_r", "-o", "names.fbx")
            self.assert_same(self.worlds("set.fbx"), self.worlds("names.fbx"))

    def test_pickwalking_follows_the_body_unless_told_otherwise(self):
        self.hero()

        def step(path, node, way):
            return self.result("pickwalk", path, "--node", node, "--go", way)["selection"]

        for node, way, want in (("hand_l", "up", "lowerarm_l"), ("hand_l", "right", "hand_r"),
                                ("pelvis", "left", "thigh_l"),
                                ("pelvis", "right", "thigh_r"), ("pelvis", "down", "spine_01")):
            self.assertEqual(step("hero.fbx", node, way), [want])
        self.edit("pickwalk", "hero.fbx", "--node", "hand_l", "--link", "up=head")
        self.sinew("namespace", "hero.fbx", "--add", "hero", "-o", "hero.glb")
        self.assertEqual(step("hero.glb", "hand_l", "up"), ["hero:head"])
        self.edit("pickwalk", "hero.glb", "--node", "hand_l", "--link", "up=")
        self.assertEqual(step("hero.glb", "hand_l", "up"), ["hero:lowerarm_l"])


class RiggedTest(AnimatingCase):
    def setUp(self):
        super().setUp()
        self.write("kite.rig", RIG)
        self.sinew("rig", "bake", "kite.rig", "--keep-controls", "--take", "idle", "-o", "kite.fbx")

    def test_joints_show_each_edit_of_the_controls(self):
        self.sinew("convert", "kite.fbx", "-o", "kite.glb")
        for path, lift in (("kite.fbx", 50), ("kite.glb", 0.5)):
            self.edit("layer add", path, "--name", "Flap")
            self.edit("key set", path, "--node", "wing_l", "--layer", "Flap", "--at", 0, "--value",
                      f"translate=0,{lift},{lift}")
            self.edit("pose mirror", path, "--node", "wing_l", "--layer", "Flap")
            self.edit("layer weight", path, "--layer", "Flap", "--weight", 0.5)
            tips = self.worlds(path, [15])
            np.testing.assert_allclose([tips["tip_l"][0, :, 3], tips["tip_r"][0, :, 3]],
                                       [[1, 0.75, 0.25], [-1, 0.75, 0.25]], atol=1e-6)
        self.assert_sdk_agrees("kite.fbx")

    def test_a_group_of_settings_goes_through_the_library(self):
        self.sinew("key", "set", "kite.fbx", "--node", "base", "--at", 0, "--value", "gust=7", "--value", "sag=2",
                   "--value", "mode=wild", "-o", "b.fbx")
        self.sinew("pose", "save", "b.fbx", "--attributes", "-o", "all.json")
        self.assertEqual(json.loads(self.read("all.json"))["nodes"],
                         {"base": {"attributes": {"gust": 7, "sag": 2, "mode": "wild"}}})
        self.edit("pose apply", "kite.fbx", "--pose", "all", "--group", "wind", "--at", 3)
        self.assertEqual([self.keys("kite.fbx", "base", name) for name in ("gust", "sag")], [[(3, 7)], []])

    def test_the_rig_has_its_say(self):
        (wing,) = self.result("pickwalk", "kite.fbx", "--node", "wing_l")["nodes"]
        self.assertEqual([tuple(wing[way].values()) for way in ("up", "down", "left")],
                         [("base", "hierarchy"), ("base", "rig"), ("wing_r", "twin")])
        key = ["key", "set", "kite.fbx", "--at", 0, "-o", "kite.fbx", "--node"]
        self.assert_refused([*key, "tip_l"], 1, "a rig drives", "wing_l")
        self.assert_refused([*key, "@wings", "--value", "scale=2"], 1, "translate, rotate")
        self.assert_refused([*key, "base", "--value", "gust=11"], 1, "0 to 10")
        self.assert_refused([*key, "base", "--value", "mode=mild"], 1, "calm, wild")
        self.assert_refused([*key, "base", "--group", "rain"], 1, "wind")
