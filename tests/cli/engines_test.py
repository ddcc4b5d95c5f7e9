"""Units, axes, roots and the profiles, held against hand calculations through the Autodesk SDK."""

import numpy as np
from harness import ProgramTest
from outside import Glb, read_with_sdk, validator_errors
from rigs import Rig, turn

Z_TO_Y = turn((-90, 0, 0))[:3, :3]


def bar(centimetres, length, container=None):
    """A triangle as tall as `length`, whose top joint moves half of that along X."""
    rig = Rig(centimetres)
    if container:
        rig.node("Armature", kind="Null", scale=container)
    parent = "Armature" if container else None
    rig.node("base", parent)
    rig.node("top", "base", at=(0, length, 0))
    points = [(0, 0, 0), (0, 0, length / 10), (0, length, 0)]
    rig.skin("bar", parent, points, {"base": (1, 1, 0), "top": (0, 0, 1)})
    rig.move("top", (0, length, 0), (length / 2, length, 0))
    return rig


CHAIN = np.array([(0, 0, 0), (10, 0, 5), (30, 100, 20)])


def chain(z_up=False, container=False):
    """The same lopsided chain, turned (0, 30, 40): Y up, Z up, or Z up inside a container that stands it up."""
    rig = Rig(z_up=z_up)
    own = Z_TO_Y.T if z_up or container else np.eye(3)
    if container:
        rig.node("Armature", kind="Null", angles=(-90, 0, 0))
    parent = "Armature" if container else None
    matrix = own @ turn((0, 30, 40))[:3, :3] @ own.T
    angles = np.degrees([np.arctan2(*matrix[2, 1:]), -np.arcsin(matrix[2, 0]), np.arctan2(*matrix[1::-1, 0])])
    rig.node("base", parent, angles=angles)
    rig.node("top", "base", at=own @ (0, 100, 0))
    rig.skin("fin", parent, CHAIN @ own.T, {"base": (1, 1, 0), "top": (0, 0, 1)})
    rig.move("top", own @ (0, 100, 0), own @ (0, 100, 50))
    return rig


class EnginesTest(ProgramTest):
    def convert(self, rig, name, *options):
        self.write("in.fbx", rig.text())
        self.warnings = self.sinew("convert", "in.fbx", "-o", name, *options).stderr
        return self.folder / name

    def seen(self, path):
        if path.suffix == ".fbx":
            return read_with_sdk(path)
        self.assertEqual(validator_errors(path), [])
        return Glb(path)

    def bases(self, path):
        sample = self.result("sample", path, "--take-index", 0, "--times=0.5")
        matrices = np.reshape(sample["samples"][0]["world"], (-1, 3, 4))
        return {node["name"]: matrix[:, :3] for node, matrix in zip(sample["nodes"], matrices)}

    def parents(self, path):
        nodes = self.result("info", path)["nodes"]
        return {node["name"]: nodes[node["parent"]]["name"] if node["parent"] >= 0 else None for node in nodes}

    def test_a_metre_stays_a_metre_with_unit_scale_on_every_node(self):
        outputs = (("a.fbx", "--to-units", 0.01), ("b.fbx", "--to-units", 1), ("c.glb", "--for", "godot"))
        for rig in (bar(1, 100), bar(100, 1), bar(1, 1, container=100)):
            for name, *options in outputs:
                with self.subTest(centimetres=rig.centimetres, name=name):
                    path = self.convert(rig, name, *options)
                    corners = self.seen(path).skin_corners(1)
                    np.testing.assert_allclose(corners, [(0, 0, 0), (0, 0, 0.1), (0.5, 1, 0)], atol=1e-5)
                    for basis in self.bases(path).values():
                        np.testing.assert_allclose(basis, np.eye(3), atol=1e-9)

    def test_either_up_axis_gives_the_same_pose_and_no_quarter_turn(self):
        tilt = turn((0, 30, 40))[:3, :3]
        corners = (CHAIN + [(0, 0, 0), (0, 0, 0), tilt @ (0, 0, 50)]) / 100
        for source in ({}, {"z_up": True}, {"container": True}):
            for up, own in (("y", np.eye(3)), ("z", Z_TO_Y.T)):
                with self.subTest(source=source, up=up):
                    path = self.convert(chain(**source), "out.fbx", "--to-up", up)
                    self.assertEqual(self.result("info", path)["up"], "+" + up.upper())
                    np.testing.assert_allclose(self.seen(path).skin_corners(1), corners, atol=1e-5)
                    bases = self.bases(path)
                    np.testing.assert_allclose(bases["base"], own @ tilt @ own.T, atol=1e-6)
                    np.testing.assert_allclose(bases.get("Armature", np.eye(3)), np.eye(3), atol=1e-9)

    def test_each_profile_sets_units_axes_and_version(self):
        profiles = {"unreal": (0.01, "+Z", "7.7"), "unity": (1, "+Y", "7.5"), "godot": (1, "+Y", "7.5")}
        profiles |= {"maya": (0.01, "+Y", "7.4"), "motionbuilder": (0.01, "+Y", "7.4")}
        for target, (unit, up, version) in profiles.items():
            with self.subTest(target):
                path = self.convert(bar(1, 1, container=100), "out.fbx", "--for", target)
                info = self.result("info", path)
                self.assertEqual((info["metres_per_unit"], info["up"]), (unit, up))
                self.assertIn(f"FBX {version}", path.read_text().splitlines()[0])
                self.assertEqual("Armature" in self.parents(path), target != "unreal")
                np.testing.assert_allclose(self.seen(path).skin_corners(1)[2], (0.5, 1, 0), atol=1e-5)

    def test_an_option_outranks_the_profile_and_gltf_has_no_choice(self):
        path = self.convert(bar(1, 100), "out.fbx", "--for", "unreal", "--to-up", "y", "--fbx-version", 2014)
        self.assertEqual(self.result("info", path)["up"], "+Y")
        self.assertIn("FBX 7.4", path.read_text().splitlines()[0])
        self.assert_refused(["convert", "in.fbx", "-o", "out.glb", "--to-up", "z"], 2, "out.glb", "always in metres")

    def test_bvh_takes_other_units_and_axes(self):
        path = self.convert(bar(1, 100), "out.bvh", "--to-units", 1, "--to-up", "z")
        sample = self.result("sample", path, "--take-index", 0, "--times=1")
        np.testing.assert_allclose(sample["samples"][0]["world"][1][3::4], (0.5, 0, 1), atol=1e-6)

    def two_roots(self):
        rig = Rig()
        rig.node("left")
        rig.node("right", at=(50, 0, 0))
        rig.skin("sheet", None, CHAIN, {"left": (1, 0, 1), "right": (0, 1, 0)})
        rig.move("right", (50, 0, 0), (60, 0, 0))
        return rig

    def test_unreal_gets_one_root_for_a_skin_with_two(self):
        path = self.convert(self.two_roots(), "out.fbx", "--for", "unreal")
        root = "SkeletonRoot"
        self.assertEqual(self.parents(path), {"left": root, "right": root, "sheet": None, root: None})
        np.testing.assert_allclose(self.seen(path).skin_corners(1)[1], (0.2, 0, 0.05), atol=1e-5)

    def test_a_profile_warns_of_what_its_program_dislikes_and_of_nothing_else(self):
        rig = Rig()
        rig.node("a:head")
        rig.node("jaw.L", "a:head", scale=(1, 2, 1))
        rig.node("b:hips")
        for number in range(4):
            rig.node(f"lip{number}", "jaw.L")
        rig.node("front_wheel", kind="Null")
        rig.skin("Head", None, CHAIN, {joint: (0.2, 0.2, 0.2) for joint in ("jaw.L", "lip0", "lip1", "lip2", "lip3")})
        rig.move("b:hips", (0, 0, 0), (1, 0, 0), seconds=88.792 / 30)
        signs = {"clash": '"a:head" and "Head"', "spelling": "signs in", "roots": "several roots"}
        signs |= {"scale": 'scale: "jaw.L"', "weights": "skin weights", "suffix": '"front_wheel"', "frames": "between"}
        wanted = {"unreal": {"clash", "spelling", "roots", "frames", "scale"}, "unity": {"scale", "weights"}}
        wanted |= {"godot": {"spelling", "scale", "suffix"}, "maya": {"spelling"}, "motionbuilder": set()}
        for target, kinds in wanted.items():
            self.convert(rig, "out.fbx", "--for", target)
            self.assertEqual({kind for kind, words in signs.items() if words in self.warnings}, kinds, self.warnings)
        self.convert(bar(1, 100), "out.glb", "--for", "maya")
        self.assertIn("Maya opens glTF only with a plug-in", self.warnings)

    def test_conform_gives_exactly_the_reference_skeleton(self):
        self.write("hero.fbx", bar(1, 100).text())
        rig = Rig()
        rig.node("Armature", kind="Null", at=(7, 0, 0), angles=(0, 90, 0), scale=2)
        rig.node("mixamorig:Base", "Armature")
        rig.node("mixamorig:top", "mixamorig:Base", at=(0, 50, 0))
        rig.node("top_end", "mixamorig:top", at=(0, 10, 0))
        rig.skin("fin", None, CHAIN, {"top_end": (0, 0, 0), "mixamorig:Base": (1, 1, 0), "mixamorig:top": (0, 0, 1)})
        rig.move("mixamorig:top", (0, 50, 0), (10, 50, 0))
        self.write("in.fbx", rig.text())
        result = self.result("conform", "in.fbx", "--to", "hero.fbx", "-o", "out.fbx")
        self.assertEqual(result["removed"], ["Armature", "top_end"])
        self.assertEqual(self.parents("out.fbx"), {"base": None, "top": "base", "fin": None})
        corners = (CHAIN + [(0, 0, 0), (0, 0, 0), (0, 0, -20)]) / 100
        np.testing.assert_allclose(self.seen(self.folder / "out.fbx").skin_corners(1), corners, atol=1e-5)

    def test_conform_fails_with_each_difference(self):
        hero = Rig()
        hero.node("left")
        hero.node("right", "left")
        hero.node("tail", "left")
        self.write("hero.fbx", hero.text())
        self.write("two.fbx", self.two_roots().text())
        call = ["conform", "two.fbx", "--to", "hero.fbx", "-o", "out.fbx"]
        self.assert_refused(call, 1, "two.fbx", "missing: tail", "right (under nothing, not left)")
        lone = Rig()
        lone.node("left")
        self.write("hero.fbx", lone.text())
        self.assert_refused(call, 1, "carrying skin or a mesh: right")
