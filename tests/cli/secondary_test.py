"""Secondary motion, held against the textbook's damped spring."""

import json
import math

import numpy as np
from harness import ProgramTest
from outside import read_with_sdk

GRAVITY = 9.80665


def creature(fps, rows, links=3, along=(0, -1, 0), space=""):
    """A body with a pouch, a ball and a tail 0.6 m long. A row is the body's place in metres."""
    turns = "CHANNELS 3 Zrotation Xrotation Yrotation"
    bone = "OFFSET " + " ".join(str(0.6 / links * part) for part in along)
    tail = f"End Site {{ {bone} }}"
    for link in range(links, 0, -1):
        tail = f"JOINT {space}Tail{link}\n{{ {bone if link > 1 else 'OFFSET 0 0 0'}\n{turns}\n{tail} }}"
    pouch = f"JOINT {space}Pouch\n{{ OFFSET 0.2 0 0\n{turns}\nEnd Site {{ OFFSET 0 -0.1 0 }} }}"
    ball = f"JOINT {space}Ball\n{{ OFFSET -0.25 -0.55 0\n{turns}\nEnd Site {{ OFFSET 0 0.1 0 }} }}"
    lines = "".join(f"{x!r} {y!r} {z!r}" + " 0" * (9 + 3 * links) + "\n" for x, y, z in rows)
    return (
        f"HIERARCHY\nROOT {space}Body\n{{ OFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation "
        f"Yrotation\n{tail}\n{pouch}\n{ball} }}\nMOTION\nFrames: {len(rows)}\nFrame Time: {1 / fps:.10f}\n{lines}"
    )


class SecondaryTest(ProgramTest):
    def clip(self, place, seconds, fps=30, name="in", **shape):
        rows = [place(frame / fps) for frame in range(round(seconds * fps) + 1)]
        self.write(f"{name}.bvh", creature(fps, rows, **shape))
        self.sinew("convert", f"{name}.bvh", "--units", 1, "--up", "y", "-o", f"{name}.fbx")

    def bake(self, *options):
        return self.result("secondary", "in.fbx", *options, "-o", "out.fbx")["takes"][0]

    def places(self, joint, times, path="out.fbx"):
        """Metres from the body."""
        times = "--times=" + ",".join(map(str, times))
        found = self.result("sample", path, "--take-index", 0, times)
        names = [node["name"] for node in found["nodes"]]
        body = joint[: joint.rfind(":") + 1] + "Body"
        world = np.array([sample["world"] for sample in found["samples"]]).reshape(-1, len(names), 3, 4)
        unit = self.result("info", path)["metres_per_unit"]
        return (world[:, names.index(joint), :, 3] - world[:, names.index(body), :, 3]) * unit

    def test_a_shaken_pouch_swings_as_wide_as_the_formula_says(self):
        ratio, damping = 1.5 / 2, 0.3
        want = 0.02 * ratio**2 / math.hypot(1 - ratio**2, 2 * damping * ratio)
        for fps in (24, 60, 240):
            with self.subTest(fps=fps):
                self.clip(lambda t: (0, 1 + 0.02 * math.sin(2 * math.pi * 1.5 * t), 0), 6, fps)
                self.bake("--bounce", "Pouch", "--stiffness", 2, "--damping", damping)
                heights = self.places("Pouch", np.arange(48, 72) / 12)[:, 1]
                self.assertAlmostEqual(math.sqrt(2 * np.mean(heights**2)), want, delta=0.03 * want)

    def test_it_starts_settled_under_gravity_and_at_full_speed(self):
        self.clip(lambda t: (90 * t, 1, 0), 1)
        report = self.bake("--bounce", "Pouch", "--stiffness", 3, "--gravity-scale", 1)
        sag = GRAVITY / (2 * math.pi * 3) ** 2
        np.testing.assert_allclose(self.places("Pouch", [0, 0.1, 0.5, 1]), [[0.2, -sag, 0]] * 4, atol=1e-4)
        self.assertEqual(report["restarts"], 0)

    def test_what_stands_still_gets_no_keys(self):
        self.clip(lambda t: (0, 1, 0), 1)
        self.assertEqual(self.bake("--chain", "Tail1")["nodes_keyed"], 0)
        self.assertEqual(self.read("out.fbx"), self.read("in.fbx"))

    def test_a_chain_trails_by_its_stiffness_however_many_joints_it_has(self):
        want = 4 / (2 * math.pi * 2.5) ** 2
        for links in (2, 12):
            with self.subTest(links=links):
                self.clip(lambda t: (2 * t * t, 1, 0), 3, links=links)
                self.bake("--chain", "Tail*")
                last = self.places(f"Tail{links}", [3])[0]
                self.assertAlmostEqual(-last[0], want * (1 - 1 / links) ** 1.5, delta=0.05 * want)

    def test_bones_keep_their_length_and_limit_under_any_shaking(self):
        random = np.random.default_rng(7)
        for fps, stiffness, damping in ((5, 2, 0.01), (30, 0.1, 10), (240, 100, 0.01)):
            with self.subTest(fps=fps):
                self.clip(lambda t: random.uniform(-0.1, 0.1, 3).tolist(), 60 / fps, fps)
                self.bake("--chain", "Tail1", "--limit", 20, "--stiffness", stiffness, "--damping", damping)
                joints = np.array([self.places(f"Tail{link}", np.arange(61) / fps) for link in (1, 2, 3)])
                bones = np.diff(joints, axis=0) / 0.2
                np.testing.assert_allclose(np.linalg.norm(bones, axis=2), 1, atol=1e-5)
                bends = np.degrees(np.arccos(np.clip([-bones[0, :, 1], np.sum(bones[0] * bones[1], axis=1)], -1, 1)))
                self.assertTrue(1 < bends.max() < 20.05, bends.max())

    def test_a_collider_keeps_the_chain_out(self):
        self.clip(lambda t: (0.4 * math.sin(9 * t), 1, 0), 3, links=6)
        nearest = []
        for collider in ([], ["--collider", "Ball=0.2"]):
            self.bake("--chain", "Tail1", "--stiffness", 1.5, *collider)
            tail = np.array([self.places(f"Tail{link}", np.arange(91) / 30) for link in (5, 6)])
            nearest.append(np.linalg.norm(tail - [-0.25, -0.55, 0], axis=2).min())
        self.assertLess(nearest[0], 0.18)
        self.assertAlmostEqual(nearest[1], 0.21, delta=1e-3)

    def test_a_jump_to_another_place_excites_nothing(self):
        self.clip(lambda t: (0 if t < 0.99 else 5, 1, 0), 2)
        report = self.bake("--chain", "Tail1")
        self.assertEqual((report["restarts"], report["nodes_keyed"]), (1, 0))

    def test_a_giant_s_motion_is_no_jump(self):
        self.clip(lambda t: (30 * math.sin(9 * t), 1, 0), 2)
        self.assertEqual(self.bake("--chain", "Tail1")["restarts"], 0)

    def test_nothing_of_one_shot_reaches_the_next(self):
        self.clip(lambda t: (0.2 * math.sin(9 * t) if t < 0.99 else 5, 1, 0), 2)
        self.bake("--chain", "Tail1")
        held, between, *after = self.places("Tail3", [29 / 30, 29.9 / 30, 1, 1.2])
        self.assertGreater(abs(held[0]), 0.01)
        np.testing.assert_allclose(between, held, atol=1e-5)
        np.testing.assert_allclose(after, [[0, -0.4, 0]] * 2, atol=1e-5)

    def test_the_layer_is_replaced_and_the_sdk_plays_it(self):
        self.clip(lambda t: (0.2 * math.sin(9 * t), 1, 0), 1)
        self.bake("--chain", "Tail1")
        self.sinew("secondary", "out.fbx", "--chain", "Tail1", "-o", "again.fbx")
        self.assertEqual(self.result("takes", "again.fbx")["takes"], self.result("takes", "out.fbx")["takes"])
        np.testing.assert_allclose(self.places("Tail3", [0.5], "again.fbx"), self.places("Tail3", [0.5]), atol=1e-6)
        seen = read_with_sdk(self.folder / "out.fbx").positions(0.5)
        np.testing.assert_allclose(seen["Tail3"] - seen["Body"], self.places("Tail3", [0.5])[0], atol=1e-4)

    def test_each_character_takes_the_saved_settings_that_fit_it(self):
        self.clip(lambda t: (0.2 * math.sin(9 * t), 1, 0), 1, name="cat", space="cat:", links=4)
        self.clip(lambda t: (0.2 * math.sin(9 * t), 1, 0), 1, name="dog", space="dog:")
        self.sinew("secondary-settings", "dog.fbx", "--bounce", "Pouch", "-o", "dog.secondary.json")
        for part in (["--chain", "Tail1", "--limit", 30], ["--chain", "Tail4", "--collider", "Body,Ball=0.01"]):
            self.sinew("secondary-settings", "cat.fbx", *part, "-o", "cat.secondary.json")
        self.assertEqual([part["limit"] for part in json.loads(self.read("cat.secondary.json"))["parts"]], [30, 45])
        steps = [{"op": "secondary", "settings": ["cat.secondary.json", "dog.secondary.json"]}]
        self.write("all.json", {"rootdir": ".", "extensions": [".fbx"], "steps": steps, "output": "out/{stem}.fbx"})
        self.sinew("batch", "all.json")
        for space, moves, stays in (("cat", "Tail3", "Pouch"), ("dog", "Pouch", "Tail3")):
            moved, kept = (self.places(f"{space}:{joint}", [0, 0.3], f"out/{space}.fbx") for joint in (moves, stays))
            self.assertGreater(np.ptp(moved[:, 0]), 0.01)
            self.assertLess(np.ptp(kept[:, 0]), 1e-6)

    def test_mistakes_are_named(self):
        self.clip(lambda t: (t, 1, 0), 1)
        self.write("typo.json", {"parts": [{"chain": "Tail1", "stifness": 2}]})
        self.write("range.json", {"parts": [{"chain": "Tail1"}, {"bounce": "Pouch", "damping": -1}]})
        self.write("null.json", {"parts": [{"chain": None}]})
        for options, status, *words in (
            ([], 2, "--chain"),
            (["--settings", "null.json"], 1, "names no joint"),
            (["--chain", "Tial1"], 1, "Tail1"),
            (["--chain", "Tail1", "--collider", "Ball"], 2, "radius"),
            (["--chain", "Tail1", "--collider", "Bal=0.1"], 1, "Ball"),
            (["--chain", "Tail1", "--layer", "BaseLayer"], 1, "first layer"),
            (["--settings", "typo.json"], 1, "typo.json", "stiffness"),
            (["--settings", "range.json"], 1, "range.json", "part 2", "0.01"),
        ):
            with self.subTest(options=options):
                self.assert_refused(["secondary", "in.fbx", *options, "-o", "out.fbx"], status, *words)
