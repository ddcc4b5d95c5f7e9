"""From a level or a blockout to an exported asset, and back into the level."""

import json
import sys

import numpy as np
from blockouts import CORNERS, TRIANGLES, Blockout, BlockoutTest, box_corners
from harness import SANITIZED
from outside import farthest_from, read_with_sdk, validator_errors

STILL, QUARTER = [0, 0, 0, 1], [0, 0.5**0.5, 0, 0.5**0.5]


def crane():
    """A jib that swings on a mast, with a mirrored hook that drops; and a road that does nothing."""
    scene = Blockout()
    mast = scene.box("Mast", [1, 8, 1], [0, 4, 0], translation=[3, 0, 1])
    jib = scene.box("Jib", [6, 0.5, 0.5], [3, 0, 0], parent=mast, translation=[0, 8, 0], scale=[2, 2, 2])
    hook = scene.box("Hook", 0.4, parent=jib, material=1, translation=[5, -1, 0], scale=[-1, 1, 1])
    scene.box("Road", [40, 0.1, 8])
    scene.take("Idle_Sway", (hook, "translation", [[5, -1, 0], [5, -1, 0.1]]))
    scene.take("Action_Swing", (jib, "rotation", [STILL, QUARTER]), (hook, "translation", [[5, -1, 0], [5, -3, 0]]))
    return scene


def volume(corners):
    return np.linalg.det(corners.reshape(-1, 3, 3)).sum() / 6


class AutorigTest(BlockoutTest):
    def test_the_skin_moves_as_the_shapes_do(self):
        source = self.write("crane.gltf", crane().gltf()).read_bytes()
        made = self.result("setpiece", "autorig", "crane.gltf", "--asset", "Crane", "-o", "rig.fbx")
        self.assertEqual(made["joints"], ["Root_Crane_A", "Joint_Mast", "Joint_Jib", "Joint_Hook"])
        self.assertEqual((made["materials"], made["triangles"]), (["Steel", "Glass"], 36))
        self.assertEqual(self.read("crane.gltf"), source)
        shapes, rig = self.glb("crane.gltf"), self.glb("rig.fbx") if SANITIZED else read_with_sdk(
            self.folder / "rig.fbx"
        )
        for seconds in (0, 0.4, 1):
            wanted = self.rigid_corners(shapes, seconds, 1, lambda name: name != "Road")
            corners = rig.skin_corners(world=rig.world(seconds, 1))
            self.assertLess(farthest_from(corners, wanted), 1e-4)
        self.assertAlmostEqual(volume(corners), 8 + 8 * 1.5 + 8 * 0.064, 3)
        np.testing.assert_allclose(rig.positions(1, 1)["Joint_Hook"], [3, 2, -9], atol=1e-4)

    def test_a_joint_lies_at_the_rotate_pivot(self):
        scene = Blockout()
        scene.take("Action_Open", (scene.box("Door", [1, 2, 0.1], scale=[2, 1, 1]), "rotation", [STILL, QUARTER]))
        self.write("door.gltf", scene.gltf())
        self.sinew("convert", "door.gltf", "--encoding", "ascii", "-o", "door.fbx")
        scaling = 'P: "Lcl Scaling", "Lcl Scaling", "", "A'
        before, _, after = self.read("door.fbx").decode().rpartition(scaling)
        self.write("door.fbx", before + 'P: "RotationPivot", "Vector3D", "Vector", "",-100,0,0\n' + scaling + after)
        self.sinew("setpiece", "autorig", "door.fbx", "-o", "rig.glb")
        rig = self.glb("rig.glb")
        np.testing.assert_allclose(rig.positions(1)["Joint_Door"], [-1, 0, 0], atol=1e-5)
        self.assertLess(farthest_from(rig.skin_corners(1), box_corners([0.1, 2, 2], [-1, 0, -1])), 1e-4)


class ExportTest(BlockoutTest):
    def export(self, scene, *options, status=0):
        self.write("Crane.gltf", scene.gltf())
        return self.result("setpiece", "export", "Crane.gltf", "-o", "out", *options, status=status)

    def faults(self, scene, *options):
        found = self.export(scene, *options, status=1)["findings"]
        self.assertFalse((self.folder / "out").exists())
        return [(each["rule"], bool(each["fix"])) for each in found if each["severity"] == "error"]

    def test_one_step_writes_the_model_clips_bodies_stills_and_source(self):
        self.assertEqual(self.export(crane(), "--format", "glb")["findings"], [])
        self.assertEqual(
            sorted(self.files("out")),
            [
                "Crane_A.glb",
                "Crane_A@Action_Swing.glb",
                "Crane_A@Idle_Sway.glb",
                "Crane_A_Bodies.json",
                "Crane_A_Post.glb",
                "Crane_A_Pre.glb",
                "Crane_A_Source.glb",
            ],
        )
        self.assertEqual(validator_errors(self.folder / "out/Crane_A.glb"), [])
        self.sinew("diff", "Crane.gltf", "out/Crane_A_Source.glb", "--check")
        self.assertEqual(self.result("info", "out/Crane_A@Idle_Sway.glb")["meshes"], [])
        rig = self.glb("out/Crane_A.glb")
        for still, seconds in (("Pre", 0), ("Post", 1)):
            corners = self.rigid_corners(self.glb(f"out/Crane_A_{still}.glb"))
            self.assertLess(farthest_from(corners, rig.skin_corners(world=rig.world(seconds, 1))), 1e-4)
        bodies = {body["name"]: body for body in json.loads(self.read("out/Crane_A_Bodies.json"))["bodies"]}
        self.assertEqual(
            {name: body["bone"] for name, body in bodies.items()},
            {name: f"Joint_{name}" for name in ("Mast", "Jib", "Hook")},
        )
        (shape,) = bodies["Jib"]["shapes"]
        self.assertEqual(shape["kind"], "box")
        np.testing.assert_allclose([*shape["position"], *sorted(shape["size"])], [6, 0, 0, 0.5, 0.5, 6], atol=1e-4)
        shapes = self.rigid_corners(rig, 1, 1, lambda name: name.startswith("UCX_"))
        self.assertLess(farthest_from(shapes, rig.skin_corners(world=rig.world(1, 1))), 1e-3)

    def test_a_collision_only_rig_has_no_visible_mesh(self):
        made = self.export(crane(), "--collision-only")
        self.assertEqual((made["asset"], made["vertices"], made["bodies"]), ("Crane_I", 0, 3))
        self.assertNotIn("Crane_I_Pre.fbx", self.files("out"))

    def test_a_hand_built_rig_is_taken_as_it_is_and_its_weights_mended(self):
        scene = Blockout()
        base = scene.node("Base")
        tip = scene.node("Tip", base, translation=[0, 1, 0])
        points = CORNERS[TRIANGLES] + [0, 0.5, 0]
        weights = [[0.25, 0.75, 0, 0] if y > 0.5 else [1, 0, 0, 0] for y in points[:, 1]]
        scene.mesh(
            "Sign",
            points,
            skin=0,
            attributes={
                "JOINTS_0": scene.accessor([[0, 1, 0, 0]] * 36, "VEC4", "<u2"),
                "WEIGHTS_0": scene.accessor(weights, "VEC4"),
            },
        )
        bind = np.eye(4)
        bind[3, 1] = -1
        scene.tree["skins"] = [
            {"joints": [base, tip], "inverseBindMatrices": scene.accessor([np.eye(4), bind], "MAT4")}
        ]
        scene.take("Bend", (tip, "translation", [[0, 1, 0], [1, 1, 0]]))
        self.write("rules.json", {"budgets": {"influences": 1}})
        self.assertEqual(self.faults(scene, "--rules", "rules.json"), [("influences", True)])
        made = self.export(scene)
        self.assertEqual((made["joints"], made["soft_vertices"] * 2), (["Base", "Tip"], made["vertices"]))
        self.assertAlmostEqual(self.rigid_corners(self.glb("out/Crane_A_Post.fbx"))[:, 0].max(), 1.25, 5)
        made = self.export(scene, "--rules", "rules.json", "--fix")
        self.assertEqual((made["soft_vertices"], made["clips"][0]["name"]), (0, "Action_Bend"))
        self.assertAlmostEqual(self.rigid_corners(self.glb("out/Crane_A_Post.fbx"))[:, 0].max(), 1.5, 5)

        self.sinew("convert", "Crane.gltf", "--encoding", "ascii", "-o", "loose.fbx")
        self.write(
            "loose.fbx",
            self.read("loose.fbx").decode().replace("Weights:", "Unused:", 1).replace("Indexes:", "Spare:", 1),
        )
        self.assertIn(
            "bound to no joint; --fix binds", self.sinew("setpiece", "validate", "loose.fbx", status=1).stdout
        )
        self.sinew("setpiece", "validate", "loose.fbx", "--fix", "-o", "bound.fbx")
        self.sinew("setpiece", "validate", "bound.fbx")

    def test_faulty_bodies_are_found_and_mended(self):
        scene = crane()
        dented = CORNERS.copy()
        dented[7] = 0
        scene.mesh("UCX_Mast_00", dented[TRIANGLES], parent=0)
        scene.box("UCX_Ghost_00", 0.2, parent=0, translation=[10, 6, 0], extras={"collision_body": "Ghost"})
        self.assertEqual(self.faults(scene), [("bad-hulls", True), ("bodies-without-bone", True)])
        scene.take("Action_Grow", (2, "scale", [[-1, 1, 1], [-2, 2, 2]]))
        self.assertEqual(self.faults(scene)[2:], [("scaled-bodies", False)])
        scene.tree["animations"].pop()
        self.assertEqual(
            [each["fix"] for each in self.export(scene, "--fix")["findings"]],
            ["wraps it anew", "gives it to Joint_Hook"],
        )
        self.assertEqual(self.result("setpiece", "validate", "out/Crane_A.fbx")["findings"], [])
        ghost = self.rigid_corners(self.glb("out/Crane_A.fbx"), wanted=lambda name: "Ghost" in name)
        self.assertLess(farthest_from(ghost, box_corners(0.2, [13, 6, 1])), 1e-4)

    def test_a_studios_rules(self):
        self.write(
            "rules/check.py",
            "import json, sys\nbones = json.load(open(sys.argv[1]))['bones']\n"
            "sys.exit(f'{bones} bones are unlucky')",
        )
        rules = {
            "budgets": {"bones": 3},
            "names": {"asset": "PG??_*", "material": ["Steel", "M_*"]},
            "programs": [[sys.executable, "check.py"]],
        }
        self.write("rules/r.json", rules)
        texts = [each["text"] for each in self.export(crane(), "--rules", "rules/r.json", status=1)["findings"]]
        self.assertEqual(
            texts[:3],
            [
                'the asset "Crane_A" does not fit PG??_*',
                "it has 4 bones, and the budget is 3",
                'the material "Glass" does not fit Steel, M_*',
            ],
        )
        self.assertIn("4 bones are unlucky", texts[3])
        self.write("rules/r.json", {**rules, "severity": {"names": "off", "budgets": "warning", "programs": "off"}})
        self.assertEqual(len(self.export(crane(), "--rules", "rules/r.json")["findings"]), 1)
        self.write("r.json", {"budgets": {"bone": 3}})
        self.assert_refused(["setpiece", "validate", "Crane.gltf", "--rules", "r.json"], 1, "r.json", '"bones"?')


class LevelTest(BlockoutTest):
    def setUp(self):
        super().setUp()
        level = Blockout()
        block = level.node("Block", translation=[50, 0, -20], rotation=QUARTER)
        level.box("Tower", [2, 10, 4], [0, 6, 0], parent=block)
        level.mesh("Street", np.concatenate([CORNERS[TRIANGLES] + [x, 0.5, 0] for x in (10, 12, 14)]), material=1)
        self.write("level.gltf", level.gltf())
        self.level = self.rigid_corners(self.glb("level.gltf"))

    def test_by_name_through_export_and_back(self):
        self.assertEqual(
            self.result("setpiece", "extract", "level.gltf", "--node", "Block", "-o", "Tower.fbx")["faces"], 12
        )
        self.assertLess(
            farthest_from(self.rigid_corners(self.glb("Tower.fbx")), box_corners([4, 10, 2], [0, 5, 0])), 1e-4
        )
        self.sinew("setpiece", "export", "Tower.fbx", "-o", "out")
        self.sinew("setpiece", "slot", "level.gltf", "--model", "out/Tower_A.fbx", "-o", "slotted.glb")
        seen = self.glb("slotted.glb")
        self.assertEqual(len(self.rigid_corners(seen)), 3 * 36)
        self.assertLess(
            farthest_from(np.concatenate([self.rigid_corners(seen), seen.skin_corners()]), self.level), 1e-4
        )
        self.assert_refused(["setpiece", "slot", "slotted.glb", "--model", "Tower.fbx", "-o", "x.glb"], 1, "already")

    def test_a_mesh_that_is_cut_loses_its_blend_shapes_with_their_curves(self):
        level = Blockout()
        points = np.concatenate([CORNERS[TRIANGLES], CORNERS[TRIANGLES] + [5, 0, 0]])
        level.take("Bulge", (level.mesh("Walls", points), "weights", [[0, 1]]))
        level.tree["accessors"][-1].update(type="SCALAR", count=2)
        level.tree["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": level.accessor(points, "VEC3")}]
        self.write("walls.gltf", level.gltf())
        self.sinew("setpiece", "extract", "walls.gltf", "--box=-1,-1,-1,1,1,1", "-o", "wall.fbx")
        for name in ("rest.fbx", "rest.glb"):
            done = self.sinew("setpiece", "slot", "walls.gltf", "--model", "wall.fbx", "--empty", "-o", name)
            self.assertIn('blend shapes of "Walls"', done.stderr)
            self.assertLess(farthest_from(self.rigid_corners(self.glb(name)), points[36:]), 1e-5)

    def test_a_box_takes_the_faces_inside_it(self):
        self.sinew("setpiece", "extract", "level.gltf", "--box", "13,2,1,11,0,-1", "-o", "kiosk.glb")
        self.assertLess(farthest_from(self.rigid_corners(self.glb("kiosk.glb")), box_corners(1, [0, 0.5, 0])), 1e-5)
        self.sinew("setpiece", "slot", "level.gltf", "--model", "kiosk.glb", "-o", "whole.fbx")
        whole = self.rigid_corners(self.glb("whole.fbx"))
        self.assertEqual(len(whole), len(self.level))
        self.assertLess(farthest_from(whole, self.level), 1e-4)
        self.sinew("setpiece", "slot", "level.gltf", "--model", "kiosk.glb", "--empty", "-o", "gap.glb")
        self.assertAlmostEqual(volume(self.rigid_corners(self.glb("gap.glb"))), 80 + 2, 2)
        self.assert_refused(["setpiece", "extract", "level.gltf", "--box", "0,0,0,1,1,1", "-o", "x.glb"], 1, "no face")
        self.assert_refused(["setpiece", "slot", "level.gltf", "--model", "gap.glb", "-o", "x.glb"], 1, "gap.glb")
