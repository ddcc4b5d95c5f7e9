"""Blender imports our binary FBX and our GLB with the joints and the skin where `sinew sample` has them."""

import unittest

import numpy as np
from harness import BUILD, SANITIZED, ProgramTest
from outside import Glb, farthest_from, read_with_blender

SECONDS = (0, 0.5, 1.4)


@unittest.skipIf(SANITIZED, "the plain build writes the same files")
class BlenderTest(ProgramTest):
    def matrices(self, path, *when):
        """For each sample, every node's world matrix by name, in metres."""
        metres = self.result("info", path)["metres_per_unit"]
        sampled = self.result("sample", path, *when)
        names = [node["name"] for node in sampled["nodes"]]
        return [
            {name: np.vstack([np.reshape(rows, (3, 4)) * [1, 1, 1, metres], [0, 0, 0, 1]])
             for name, rows in zip(names, sample["world"])}
            for sample in sampled["samples"]
        ]

    def assert_shown(self, path, seen, skin):
        joints = {node["name"] for node in self.result("info", path)["nodes"] if node["kind"] == "joint"}
        (rest,) = self.matrices(path, "--rest")
        poses = self.matrices(path, "--take-index", 0, "--times=" + ",".join(map(str, SECONDS)))
        self.assertGreater(len(joints), 20)
        self.assertEqual(len(seen), len(poses))
        for theirs, ours in zip(seen, poses):
            self.assertEqual(set(theirs["bones"]), joints)
            for name, bone in theirs["bones"].items():
                turn = (ours[name] @ np.linalg.inv(rest[name]))[:3, :3]
                np.testing.assert_allclose(bone["position"], ours[name][:3, 3], atol=1e-4, err_msg=name)
                np.testing.assert_allclose(bone["turn"], turn, atol=1e-3, err_msg=name)
            if skin:
                corners = skin.skin_corners(world=np.array([ours[node["name"]] for node in skin.nodes]))
                self.assertLess(farthest_from(corners, theirs["points"]), 1e-4)
            else:
                self.assertEqual(theirs["points"], [])

    def test_poses_and_skin(self):
        self.run_program(BUILD / "make_sample_project", self.folder)
        jobs = {
            "edited.fbx": ["--to", "mannequin.fbx"],
            "converted.fbx": ["--to", "mannequin.glb", "--fbx-version", 2020],
            "bare.fbx": ["--to", "mannequin.fbx", "--skeleton-only"],
            "edited.glb": ["--to", "mannequin.glb"],
            "converted.glb": ["--to", "mannequin.fbx"],
        }
        for name, options in jobs.items():
            self.sinew("retarget", "mocap/run.bvh", "-o", name, *options)
        paths = [self.folder / name for name in jobs]
        for path, seen in zip(paths, read_with_blender(paths, SECONDS)):
            with self.subTest(path.name):
                self.assert_shown(path, seen, None if path.stem == "bare" else Glb(self.folder / "mannequin.glb"))
