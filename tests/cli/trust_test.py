"""What other tools are known to get wrong in the files that they write."""

import math
import re
import unittest

import numpy as np
from harness import SANITIZED, ProgramTest, bvh
from outside import Glb, farthest_from, read_with_blender, read_with_sdk, validator_errors

FBX_FRAME = 46186158000 // 30
POINTS = np.array([[0, 0, 0], [100, 0, 0], [0, 100, 0]])
SCALE_LAST, MATRIX, NO_SCALE = range(3)  # FBX's InheritType


def array(name, values):
    return f"{name}: *{len(values)} {{ a: {','.join(map(str, values))} }}"


def two_joint_skin(node, channel, values, inherit=MATRIX, turn=0):
    """Upper (1) and, 100 cm along its X and turned about Z, Lower (2), which carries a triangle. One channel has a
    linear key on each frame at 30 fps."""
    bound = np.eye(4)
    bound[:3, :3], bound[0, 3] = turned(turn), 100
    end = (len(values) - 1) * FBX_FRAME
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400 }}
GlobalSettings: {{ Properties70: {{ P: "TimeMode", "enum", "", "",6 }} }}
Objects: {{
    Model: 1, "Model::Upper", "LimbNode" {{ }}
    Model: 2, "Model::Lower", "LimbNode" {{ Properties70: {{
        P: "InheritType", "enum", "", "",{inherit}
        P: "Lcl Translation", "Lcl Translation", "", "A",100,0,0
        P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,{turn} }} }}
    Model: 3, "Model::Skin", "Mesh" {{ }}
    Geometry: 4, "Geometry::", "Mesh" {{
        {array("Vertices", (POINTS @ turned(turn).T + [100, 0, 0]).ravel())}
        {array("PolygonVertexIndex", [0, 1, -3])} }}
    Deformer: 5, "Deformer::", "Skin" {{ }}
    Deformer: 6, "SubDeformer::", "Cluster" {{ {array("Indexes", [0, 1, 2])} {array("Weights", [1, 1, 1])}
        {array("Transform", np.linalg.inv(bound).T.ravel())} {array("TransformLink", bound.T.ravel())} }}
    AnimationStack: 7, "AnimStack::Take", "" {{ Properties70: {{ P: "LocalStop", "KTime", "Time", "",{end} }} }}
    AnimationLayer: 8, "AnimLayer::Base", "" {{ }}
    AnimationCurveNode: 9, "AnimCurveNode::", "" {{ }}
    AnimationCurve: 10, "AnimCurve::", "" {{
        {array("KeyTime", range(0, end + 1, FBX_FRAME))} {array("KeyValueFloat", values)}
        {array("KeyAttrFlags", [4])} {array("KeyAttrDataFloat", [0] * 4)} {array("KeyAttrRefCount", [len(values)])} }}
}}
Connections: {{
    C: "OO",1,0 C: "OO",2,1 C: "OO",3,0 C: "OO",4,3 C: "OO",5,4 C: "OO",6,5 C: "OO",2,6
    C: "OO",8,7 C: "OO",9,8 C: "OP",9,{node},"{channel}" C: "OP",10,9,"d|X"
}}
"""


def turned(degrees):
    c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]])


class InheritedScaleTest(ProgramTest):
    def to_gltf(self, inherit, turn):
        """Stretches Upper to (2, 1, 1). Returns how far the skin is off in glTF in centimetres, and the messages."""
        self.write("a.fbx", two_joint_skin(1, "Lcl Scaling", [1, 1.5, 2], inherit, turn))
        said = self.sinew("convert", "a.fbx", "-o", "a.glb").stderr
        self.assertEqual(validator_errors(self.folder / "a.glb"), [])
        stretch = np.diag([2, 1, 1])
        basis = {MATRIX: stretch @ turned(turn), SCALE_LAST: turned(turn) @ stretch, NO_SCALE: turned(turn)}[inherit]
        shown = Glb(self.folder / "a.glb").skin_corners(2 / 30) * 100
        return np.linalg.norm(shown - (POINTS @ basis.T + [200, 0, 0]), axis=1).max(), said

    def test_points_match_where_gltf_can_hold_the_pose(self):
        for inherit, turn in ((MATRIX, 45), (SCALE_LAST, 0), (SCALE_LAST, 90), (NO_SCALE, 0), (NO_SCALE, 90)):
            with self.subTest(inherit=inherit, turn=turn):
                error, said = self.to_gltf(inherit, turn)
                self.assertLess(error, 0.001)
                self.assertNotIn("shear", said)

    def test_otherwise_the_error_is_reported(self):
        for inherit in (SCALE_LAST, NO_SCALE):
            with self.subTest(inherit=inherit):
                error, said = self.to_gltf(inherit, 45)
                self.assertGreater(error, 1)
                self.assertAlmostEqual(float(re.search(r"shear.* ([\d.]+) cm off", said)[1]), error, delta=0.01)


class StudioFilesTest(ProgramTest):
    def test_names_and_paths_in_any_script_survive_every_format(self):
        source = "Grüße 走る/é.bvh"
        self.write(source, bvh().replace("Head", "Sphère頭"))
        for name, *options in (["é.fbx"], ["ö.fbx", "--encoding", "ascii"], ["走.gltf"], ["走.glb"], ["ü.bvh"]):
            path = f"Grüße 走る/выход/{name}"
            self.sinew("convert", source, "-o", path, *options, env={"LC_ALL": "C"})
            self.assertIn("Sphère頭", [node["name"] for node in self.result("info", path)["nodes"]], name)
            source = path
        self.assertIn("Sphère頭", Glb(self.folder / "Grüße 走る/выход/走.glb").positions())
        self.assertIn("Sphère頭", read_with_sdk(self.folder / "Grüße 走る/выход/é.fbx").positions())

    def test_a_read_only_file_stops_the_whole_save_even_for_root(self):
        self.write("a.bvh", bvh())
        for locked, other in (("é.gltf", "é.bin"), ("é.bin", "é.gltf")):
            self.write(other, "old")
            path = self.write(locked, "checked in")
            path.chmod(0o444)
            self.assert_refused(["convert", "a.bvh", "-o", "é.gltf"], 1, f"{locked}: is read-only", "check it out")
            self.assertEqual(path.stat().st_mode & 0o777, 0o444)
            path.chmod(0o644)


class RepeatedSaveTest(ProgramTest):
    ANGLES = [(frame * 37) % 120 - 60 for frame in range(100)]

    def assert_poses(self, frames):
        for points, angle in zip(frames, self.ANGLES, strict=True):
            roll = turned(angle)[np.ix_([2, 0, 1], [2, 0, 1])]
            self.assertLess(farthest_from(points, POINTS / 100 @ roll.T + [1, 0, 0]), 1e-4)

    def assert_every_key_is_seen(self, seen):
        self.assert_poses([seen.skin_corners(frame / 30) for frame in range(seen.key_count())])

    def test_bytes_keys_and_poses_stay(self):
        self.write("a.fbx", two_joint_skin(2, "Lcl Rotation", self.ANGLES))
        for folder in ("first", "second"):
            self.sinew("convert", "a.fbx", "-o", f"{folder}/a.glb")
            self.sinew("convert", f"{folder}/a.glb", "-o", f"{folder}/new.fbx")
            self.sinew("convert", f"{folder}/new.fbx", "-o", f"{folder}/edited.fbx", "--fps", 30)
            self.sinew("convert", f"{folder}/edited.fbx", "-o", f"{folder}/ascii.fbx", "--encoding", "ascii")
            self.sinew("convert", f"{folder}/ascii.fbx", "-o", f"{folder}/back.fbx", "--encoding", "binary")
            self.sinew("convert", f"{folder}/back.fbx", "-o", f"{folder}/unedited.fbx")
        self.assertEqual(self.files("first"), self.files("second"))
        self.assertEqual(self.read("first/unedited.fbx"), self.read("first/back.fbx"))
        self.assertEqual(set(re.findall(rb"KeyValueFloat: \*(\d+)", self.read("first/ascii.fbx"))), {b"100"})
        self.assert_every_key_is_seen(Glb(self.folder / "first/a.glb"))
        for name in ("new", "edited", "ascii", "back"):
            with self.subTest(name):
                self.assert_every_key_is_seen(read_with_sdk(self.folder / f"first/{name}.fbx"))

    @unittest.skipIf(SANITIZED, "the plain build writes the same files")
    def test_blender_sees_the_same_poses(self):
        self.write("a.fbx", two_joint_skin(2, "Lcl Rotation", self.ANGLES))
        self.sinew("convert", "a.fbx", "-o", "a.glb")
        self.sinew("convert", "a.glb", "-o", "new.fbx")
        for seen in read_with_blender([self.folder / "new.fbx", self.folder / "a.glb"], [i / 30 for i in range(100)]):
            self.assert_poses([snapshot["points"] for snapshot in seen])
