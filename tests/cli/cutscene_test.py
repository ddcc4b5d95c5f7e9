"""Manifests, stitching, splitting, rebuilding, exporting and ingesting."""

import base64
import shutil
import struct
import unittest

import numpy as np
from delivery import FPS, IN_SEQUENCE, LENGTH, SCENE, SHOTS, DeliveryTest
from harness import BUILD, SANITIZED
from outside import read_with_sdk

STARTS = {shot: 101 + LENGTH * index for index, shot in enumerate(SHOTS)}


class ManifestTest(DeliveryTest):
    def test_listing_needs_only_the_manifests(self):
        for shot in SHOTS:
            (self.folder / f"scene/shot_{shot}.fbx").unlink()
        listed = self.result("cutscene", "list", SCENE, "--only", "guard")["shots"]
        self.assertEqual(
            [(each["shot"], each["roles"]["guard"]) for each in listed],
            [("1030", "mannequin_rig1"), ("1045", "mannequin_rig")],
        )
        self.assertRegex(self.sinew("cutscene", "list", SCENE).stdout, r"1045 +1276 +1287 +12 +- +- +mannequin_rig")
        self.assert_refused(["cutscene", "list", SCENE, "--only", "gaurd"], 1, "gaurd", "hero, crate, guard")

    def test_props_may_be_spelled_with_spaces_and_shots_be_numbers(self):
        for name in ("patrol", "shot_1010"):
            stated = self.load(f"scene/scene_data/{name}.json")
            stated["rigid object tags"] = stated.pop("rigid_object_tags")
            self.write(f"scene/scene_data/{name}.json", stated)
        self.change(SCENE, shots=[1010, "1025", 1030, "1045"])
        self.assertEqual(self.result("cutscene", "check", SCENE), {"errors": [], "warnings": [], "shots": 4})

    def test_a_check_lists_every_fault(self):
        (self.folder / "scene/shot_1025.fbx").rename(self.folder / "scene/shot_1026.fbx")
        self.change("scene/scene_data/shot_1010.json", end_frame=500)
        self.change("scene/scene_data/shot_1030.json", character_tags={"mannequin_rig": "hero"}, scene="raid")
        self.change("scene/scene_data/shot_1045.json", character_tags={"ghost_rig": "ghost"})
        found = self.result("cutscene", "check", SCENE, status=1)
        for words in (
            'lack "ghost"',
            "shot 1010: .*101 to 500 lie outside",
            "shot 1025: .*shot_1025.fbx",
            'shot 1030: its scene is "raid"',
            'shot 1030: .*"mannequin_rig1"',
            "shot 1045: .*ghost_rig",
        ):
            self.assertRegex("\n".join(found["errors"]), words)
        self.assertEqual(len(found["errors"]), 6)
        self.assertRegex("\n".join(found["warnings"]), "no shot holds .*guard.*\nshot_1026.fbx")

    def test_a_recipe_runs_on_the_shots_of_a_role(self):
        self.write(
            "r.json",
            {"rootdir": "scene", "extensions": ["fbx"], "only": "guard", "steps": [], "output": "out/{stem}.fbx"},
        )
        built = [clip["input"] for clip in self.result("batch", "r.json")["clips"]]
        self.assertEqual(built, ["scene/shot_1030.fbx", "scene/shot_1045.fbx"])
        states = [clip["state"] for clip in self.result("batch", "r.json", "--only", "crate")["clips"]]
        self.assertEqual(states, ["built", "up_to_date"])
        self.assertEqual(self.result("batch", "r.json")["up_to_date"], 2)
        self.assert_refused(["batch", "r.json", "--only", "cook"], 1, 'no shot holds "cook"')


class StitchTest(DeliveryTest):
    def test_every_shot_plays_in_its_place_with_its_events(self):
        self.stitch()
        self.assertEqual(self.cuts("seq.fbx"), [(shot, STARTS[shot], SHOTS[shot][0], LENGTH) for shot in SHOTS])
        wanted = []
        for index, (shot, (_, cast)) in enumerate(SHOTS.items()):
            self.assert_shot_at("seq.fbx", shot, STARTS[shot])
            rigs = {rig: IN_SEQUENCE[role] for role, rig in cast.items()}
            for frame, name, joint in self.events(f"scene/shot_{shot}.fbx"):
                rig, colon, rest = joint.partition(":")
                wanted.append((round(frame + index * LENGTH, 2), name, rigs.get(rig, "") + colon + rest))
        self.assertEqual(self.events("seq.fbx"), sorted(wanted))
        info = self.result("info", "seq.fbx")
        self.assertEqual(sorted(mesh["node"].split(":")[0] for mesh in info["meshes"]), sorted(IN_SEQUENCE.values()))

    def test_nothing_interpolates_across_a_cut(self):
        self.stitch("--start", 0)
        last, between = (self.poses("seq.fbx", LENGTH - 1 + part, 1) for part in (0, 0.9))
        self.assert_plays(between, last, "")

    @unittest.skipIf(SANITIZED, "the plain build writes the same files")
    def test_the_autodesk_sdk_plays_it_the_same(self):
        self.stitch("--start", 0)
        seen, wanted = read_with_sdk(self.folder / "seq.fbx"), self.source("1045")
        for frame in (0, LENGTH - 1):
            places = seen.positions((3 * LENGTH + frame) / FPS)
            for ours, theirs in (("mannequin_rig:head", "mannequin_rig1:head"), ("cam_1045", "cam_1045")):
                np.testing.assert_allclose(places[theirs], wanted[ours][frame, :, 3] / 100, atol=1e-4)

    def test_other_units_and_axes_are_converted(self):
        wanted = self.source("1030")
        self.sinew("convert", "scene/shot_1030.fbx", "--to-units", 1, "--to-up", "z", "-o", "scene/shot_1030.fbx")
        self.stitch()
        self.assert_plays(self.poses("seq.fbx", STARTS["1030"]), wanted, "", tolerance=0.01)

    def test_a_faulty_shot_is_named_before_anything_is_written(self):
        call = ["cutscene", "stitch", SCENE, "-o", "seq.fbx"]
        shot = self.folder / "scene/shot_1025.fbx"
        sound = shot.read_bytes()
        self.sinew("convert", shot, "--encoding", "ascii", "-o", shot)
        shot.write_text(shot.read_text().replace('hand_l"', 'claw_l"'))
        self.assert_refused(call, 1, "shot 1025", "another skeleton", "claw_l")
        shot.write_bytes(sound)
        self.sinew("convert", shot, "--fps", 60, "-o", shot)
        self.assert_refused(call, 1, "shot 1025", "lie outside")
        self.change("scene/scene_data/shot_1025.json", start_frame=322, end_frame=330)
        self.assert_refused(call, 1, "shot 1025", "60 fps")
        shot.unlink()
        self.assert_refused(call, 1, "shot 1025", "shot_1025.fbx")


class WayBackTest(DeliveryTest):
    def assert_rebuilt(self, folder):
        for shot in SHOTS:
            manifest = f"scene_data/shot_{shot}.json"
            self.assertEqual(self.load(f"{folder}/{manifest}"), self.load(f"original/{manifest}"))
            changes = self.result("diff", f"original/shot_{shot}.fbx", f"{folder}/shot_{shot}.fbx", "--tolerance", 0.02)
            yield shot, [change["text"] for change in changes["changes"] if change["visible"]]

    def split(self):
        shutil.copytree(self.folder / "scene", self.folder / "original")
        self.stitch()
        return self.result("cutscene", "split", "seq.fbx", "-o", "parts")

    def test_parts_are_bare_and_start_at_zero(self):
        self.assertEqual(self.split()["unused_cameras"], [])
        for shot, (_, cast) in SHOTS.items():
            parts = {f"cam_{shot}": f"cameras/cam_{shot}"}
            parts.update(
                {
                    f"{rig}:": f"{'props' if role == 'crate' else 'characters'}/{rig}_{shot}"
                    for role, rig in cast.items()
                }
            )
            for prefix, part in parts.items():
                self.assert_plays(self.poses(f"parts/{part}.fbx", 0), self.source(shot), prefix)
        self.assertEqual(self.result("info", "parts/characters/mannequin_rig_1045.fbx")["meshes"], [])
        self.assertEqual(len([name for name in self.files("parts/characters") if name.endswith(".fbx")]), 5)

    def test_rebuilding_in_place_changes_nothing_and_keeps_a_studios_keys(self):
        self.change("scene/scene_data/shot_1010.json", approved_by="director")
        self.split()
        self.sinew("cutscene", "rebuild", "parts", "-o", "scene")
        self.assertEqual(dict(self.assert_rebuilt("scene")), dict.fromkeys(SHOTS, []))

    def test_rebuilding_elsewhere_changes_no_frame_lens_or_event(self):
        self.split()
        self.sinew("cutscene", "rebuild", "parts", "-o", "new")
        for shot, changes in self.assert_rebuilt("new"):
            self.assertEqual([text for text in changes if "rest" not in text], [], shot)
        self.assertEqual(self.load("new/scene_data/patrol.json"), self.load(SCENE))
        shutil.rmtree(self.folder / "parts/rigs")
        self.assert_refused(["cutscene", "rebuild", "parts", "-o", "newer"], 1, "shot 1010", 'no rig for "hero"')

    def test_blend_shapes_ride_in_the_bare_parts(self):
        def accessor(offset, count, kind, **more):
            return {"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind, **more}

        data = struct.pack("<22f", 0, 0, 0, 1, 0, 0, 0, 1, 0, *[0, 0, 1] * 3, 0, 1, 0.25, 0.75)
        self.write(
            "face.gltf",
            {
                "asset": {"version": "2.0"},
                "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
                "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
                "accessors": [
                    accessor(0, 3, "VEC3"),
                    accessor(36, 3, "VEC3"),
                    accessor(72, 2, "SCALAR"),
                    accessor(80, 2, "SCALAR"),
                ],
                "meshes": [
                    {
                        "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}],
                        "extras": {"targetNames": ["Smile"]},
                    }
                ],
                "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
                "nodes": [{"name": "mask_rig:Face", "mesh": 0}, {"name": "cam_10", "camera": 0}],
                "animations": [
                    {
                        "name": "shot_10",
                        "samplers": [{"input": 2, "output": 3}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}],
                    }
                ],
            },
        )
        self.sinew("convert", "face.gltf", "--fps", FPS, "-o", "vendor/10.fbx")
        self.sinew("cutscene", "ingest", "vendor", "-o", "masks")
        self.sinew("cutscene", "stitch", "masks/scene_data/vendor.json", "-o", "seq.fbx")
        self.sinew("cutscene", "split", "seq.fbx", "-o", "parts")
        self.assertEqual(self.result("info", "parts/props/mask_rig_10.fbx")["properties"][0]["name"], "morph_Smile")
        self.sinew("cutscene", "rebuild", "parts", "-o", "new")
        self.sinew("diff", "vendor/10.fbx", "new/shot_10.fbx", "--check")

    def test_the_switcher_rules_when_another_program_has_moved_a_cut(self):
        self.sinew("cutscene", "stitch", SCENE, "--encoding", "ascii", "-o", "seq.fbx")
        text, tick = self.read("seq.fbx").decode(), 46186158000 // FPS
        keys = [",".join(str(frame * tick) for frame in frames) for frames in (STARTS.values(), (101, 116, 125, 137))]
        self.assertEqual(text.count(f"a: {keys[0]}\n"), 1)
        self.write("moved.fbx", text.replace(f"a: {keys[0]}\n", f"a: {keys[1]}\n"))
        self.assertEqual(self.cuts("moved.fbx")[:2], [("1010", 101, 101, 15), ("1025", 116, 164, 9)])

        self.write("stripped.fbx", text.replace("sinew_sequence", "notes"))
        shots = self.result("cutscene", "split", "stripped.fbx", "-o", "parts")["shots"]
        self.assertEqual(
            [(each["shot"], sorted(each["roles"])) for each in shots][1:3],
            [("1025", ["mannequin"]), ("1030", ["crate", "mannequin", "mannequin_rig1"])],
        )

    def test_a_cut_list_stands_in_for_the_switcher(self):
        self.stitch()
        self.write(
            "cuts.edl",
            "TITLE: patrol\n"
            "001  1010 V C 00:00:03:11 00:00:03:17 01:00:00:00 01:00:00:06\n* FROM CLIP NAME: 1010\n"
            "002  1025 V C 00:00:05:11 00:00:05:23 01:00:00:12 01:00:00:24\n* FROM CLIP NAME: 1025\n",
        )
        result = self.result("cutscene", "split", "seq.fbx", "--cuts", "cuts.edl", "-o", "parts")
        self.assertEqual(result["unused_cameras"], ["cam_1030", "cam_1045"])
        self.assertEqual([each["frames"] for each in result["shots"]], [6, 12])
        self.assert_plays(
            self.poses("parts/characters/mannequin_rig_1025.fbx", 0), self.source("1025"), "mannequin_rig:"
        )
        self.assert_refused(["cutscene", "split", "scene/shot_1010.fbx", "-o", "parts"], 1, "no cuts")

    def test_secondary_motion_is_not_excited_by_a_cut(self):
        self.stitch()
        swing = ["--chain", "lowerarm_l", "--stiffness", 2]
        self.sinew("secondary", "seq.fbx", *swing, "-o", "seq.fbx")
        self.sinew("secondary", "scene/shot_1025.fbx", *swing, "-o", "alone.fbx")
        alone, hand = self.poses("alone.fbx", 161), "mannequin_rig:hand_l"
        self.assertGreater(abs(alone[hand] - self.source("1025")[hand]).max(), 0.5)
        self.sinew("cutscene", "split", "seq.fbx", "-o", "parts")
        self.assert_plays(self.poses("parts/characters/mannequin_rig_1025.fbx", 0), alone, hand, tolerance=0.05)


class GameTest(DeliveryTest):
    def test_export_opens_only_the_shots_of_the_role(self):
        self.write("scene/shot_1010.fbx", "damaged")
        self.sinew("cutscene", "export", SCENE, "--only", "guard", "-o", "game")
        self.assertEqual(
            sorted(name for name in self.files("game") if name.endswith(".fbx")),
            ["characters/guard_1030.fbx", "characters/guard_1045.fbx"],
        )
        self.assert_plays(self.poses("game/characters/guard_1030.fbx", 0), self.source("1030"), "mannequin_rig1:", "")
        self.assert_refused(["cutscene", "export", SCENE, "-o", "game"], 1, "shot 1010")

    def deliver(self):
        (self.folder / "vendor").mkdir()
        for shot in ("1010", "1030"):
            shutil.copy(self.folder / f"scene/shot_{shot}.fbx", self.folder / f"vendor/Patrol_{shot}_v003.FBX")
        self.run_program(BUILD / "make_sample_project", "project")
        return ["cutscene", "ingest", "vendor", "--role", "mannequin_rig=hero", "--role", "*_rig1=guard", "-o", "new"]

    def test_ingest_writes_manifests_and_leaves_files_without_rigs_as_they_are(self):
        self.sinew(*self.deliver(), "--campaign", "sample", "--scene", "patrol", "--weapon", "crate")
        self.assertEqual(self.read("new/shot_1030.fbx"), self.read("scene/shot_1030.fbx"))
        wanted = {**self.load("scene/scene_data/shot_1030.json"), "rigid_object_tags": {}}
        self.assertEqual(self.load("new/scene_data/shot_1030.json"), {**wanted, "weapon_tags": {"crate_rig": "crate"}})
        self.sinew("cutscene", "check", "new/scene_data/patrol.json")

    def test_ingest_carries_a_like_skeleton_over_and_retargets_another(self):
        call = self.deliver()
        self.sinew("convert", "project/mannequin.glb", "--to-up", "z", "-o", "rigs/hero_rig.fbx")
        self.sinew("convert", "project/mocap/walk.bvh", "-o", "rigs/Guard.fbx")
        done = self.sinew(*call, "--rigs", "rigs")
        self.assertIn('"guard" has another skeleton', done.stderr)
        self.assertIn('no rig is named after "crate"', done.stderr)
        self.assertNotIn('"hero" has another', done.stderr)
        shown, wanted = self.poses("new/shot_1030.fbx", 40), self.source("1030")
        for prefix in ("cam_1030", "crate_rig:"):
            self.assert_plays(shown, wanted, prefix)
        for joint in ("pelvis", "hand_l", "foot_r", "head"):
            name = f"mannequin_rig:{joint}"
            np.testing.assert_allclose(shown[name][..., 3], wanted[name][..., 3], atol=0.01)
        guard = [name for name in shown if name.startswith("mannequin_rig1:")]
        self.assertEqual(len(guard), len(self.result("info", "rigs/Guard.fbx")["nodes"]))
        hips = shown[guard[0]][0, :, 3] - wanted["mannequin_rig1:pelvis"][0, :, 3]
        self.assertLess(np.hypot(hips[0], hips[2]), 10)
        self.assertEqual(
            [event[:2] for event in self.events("new/shot_1030.fbx")],
            [event[:2] for event in self.events("scene/shot_1030.fbx")],
        )
        self.sinew("cutscene", "check", "new/scene_data/vendor.json")
