"""`simulate` on pieces that are bonded, on files of any kind, and on bad input."""

import json
import shutil
import signal
import subprocess
import time

import numpy as np
from harness import BUILD, REPOSITORY, SINEW
from simulate_test import G, SimulationTest


class BondsTest(SimulationTest):
    def wall(self, pieces=24, seed=1):
        self.box("Wall", (0, 1.5, 0), (0.3, 3, 4))
        return self.fracture("Wall", pieces, seed)

    def test_a_wall_stands_exactly_still_until_its_blast(self):
        result = self.simulate("--blast", "0.5,1,0", "--blast-time", "1s", "--blast-radius", 1.2, source=self.wall())
        for name in self.pieces("Wall"):
            self.assertTrue((self.motion[name][:31] == self.motion[name][0]).all())
        self.assertGreater(result["moved"], 5)
        self.assertEqual([(event["name"], event["frame"]) for event in result["events"][:2]],
                         [("Blast", 30), ("Break", 30)])
        saved = json.loads(self.read("out.events.json"))["takes"][0]["events"]
        self.assertEqual([event["name"] for event in saved], [event["name"] for event in result["events"]])

    def test_rubble_rests_on_the_ground_without_a_tremor(self):
        self.box("Tower", (0, 3, 0), (2, 6, 2))
        for seed in (1, 2):
            result = self.simulate("--duration", "12s", source=self.fracture("Tower", 30, seed))
            self.assertTrue(result["at_rest"])
            self.assertEqual(len(self.events(result, "Blast")), 1)
            lowest = [self.corners(name, -1)[:, 1].min() for name in self.pieces("Tower")]
            self.assertGreater(min(lowest), -0.035)
            self.assertLess(max(lowest), 2.5)
            for name in self.pieces("Tower"):
                self.assertTrue((self.motion[name][-30:] == self.motion[name][-1]).all())

    def test_a_beam_breaks_at_the_root_by_its_bending_stress(self):
        """A load of 1,000 kg, 2 m out on a section 0.2 m square, gives 6 M / b^3 = 14.7 MPa."""
        self.box("Post", (-0.5, 5, 0))
        for part in range(4):
            self.box(f"Beam{part}", (0.25 + 0.5 * part, 5, 0), (0.5, 0.2, 0.2))
        self.box("Load", (2, 3, 0))
        for strength, broken in ((14.7 * 1.2, 0), (14.7 * 0.8, 1)):
            result = self.simulate(
                duration="0.4s", joints=[{"type": "rope", "piece": "Load", "to": "Beam3", "to-at": [2, 5, 0]}],
                rules=[{"node": "Beam*", "strength": strength, "density": 100}, {"node": "Load", "mass": 1000}])
            self.assertEqual((result["bonds"], min(result["broken"], 1)), (4, broken))
            self.assertEqual(self.path("Beam0")[-1, 1] < 4.9, bool(broken))

    def test_a_chunk_falls_as_one_and_shatters_only_if_it_lands_hard(self):
        self.box("Block", (0, 0.5, 0))
        source = self.fracture("Block", 12)
        self.assertEqual(self.simulate("--floor", -0.1, source=source)["broken"], 0)
        result = self.simulate("--floor", -20, "--strength", 0.2, "--duration", "3s", source=source)
        self.assertAlmostEqual(self.events(result, "Break")[0]["time"], (40 / G) ** 0.5, delta=0.03)
        for name in self.pieces("Block"):
            self.assert_near(self.path(name)[55] - self.path(name)[0], [0, -G / 2 * (55 / 30) ** 2, 0], 0.06)

    def test_a_heavy_blow_goes_through_and_a_light_one_does_not(self):
        self.box("Ram", (-2, 1.8, 0), 0.8)
        source = self.wall()
        for mass in (5, 20000):
            result = self.simulate(source=source, duration="0.6s",
                                   rules=[{"node": "Ram", "mass": mass, "velocity": [12, 0, 0]}])
            self.assertEqual(result["broken"] > 0, mass > 5)
            self.assertEqual(self.path("Ram")[-1, 0] > 3, mass > 5)

    def test_breaking_keeps_momentum(self):
        self.box("Ram", (-2, 1.8, 0.3), 0.8)
        source = self.wall(8)
        result = self.simulate("--no-solid-floor", source=source, duration="1s", gravity=0, strength=0.05,
                               rules=[{"node": "Ram", "mass": 3000, "velocity": [10, 0, 0]}])
        self.assertGreater(result["broken"], 3)
        masses = {"Ram": 3000}
        for node in self.seen.nodes:
            for part in self.seen.tree["meshes"][node["mesh"]]["primitives"] if "Wall_" in node["name"] else []:
                points = self.seen.values(part["attributes"]["POSITION"])[self.seen.values(part["indices"]).ravel()]
                masses[node["name"]] = masses.get(node["name"], 0) + 400 * np.linalg.det(points.reshape(-1, 3, 3)).sum()
        momentum = sum(mass * (self.path(name)[-1] - self.path(name)[-7]) * 5 for name, mass in masses.items())
        self.assert_near(momentum, [30000, 0, 0], 600)

    def test_keys_break_through_an_anchored_wall(self):
        self.scene.take("Drive", (self.box("Van", (-2, 1, 0)), "translation", [[-2, 1, 0], [2, 1, 0]]))
        result = self.simulate("--strength", 1000, "--duration", "1s", source=self.wall())
        self.assertEqual(self.events(result, "Blast"), [])
        self.assertGreater(max(self.path(name)[-1, 0] for name in self.pieces("Wall")), 2.5)

    def test_anchors_hold_and_the_rest_is_released(self):
        for part in range(3):
            self.box(f"Span{part}", (part, 5, 0))
        self.simulate("--strength", 1, "--anchor", "Span0", "--release", "1s")
        self.assert_near(self.path("Span2")[:31, 1], 5, 0)
        self.assert_near([self.path(f"Span{part}")[-1, 1] < 1 for part in range(3)], [0, 1, 1], 0)

    def test_a_splinter_is_made_heavier(self):
        group = self.scene.node("Rock")
        self.box("Rock_001", (0, 0.5, 0), parent=group)
        self.box("Rock_002", (2, 1, 0), (0.001, 0.04, 0.001), parent=group)
        result = self.simulate("--blast", "1,0.5,0", "--blast-speed", 3)
        self.assertAlmostEqual(result["kilograms"], 2400 + 0.05 * 1200, delta=0.01)
        self.assertTrue(result["at_rest"])

    def test_overlapping_pieces_do_not_spring_apart(self):
        self.box("A", (0, 0.5, 0))
        self.box("B", (0.8, 0.5, 0))
        self.assertEqual(self.simulate("--duration", "1s")["moved"], 0)


class FilesTest(SimulationTest):
    def test_any_units_axes_and_parents(self):
        turned = self.scene.node("Turned", translation=[3, 1, 2], rotation=[0, 0.6, 0, 0.8], scale=[-2, 2, 2])
        self.box("Mirrored", (0, 1, 0), 0.5, parent=turned)
        stretched = self.scene.node("Stretched", translation=[-4, 4, 0], scale=[1, 3, 0.5])
        self.box("Sheared", (0, 0, 0), parent=stretched, rotation=[0, 0, 0.28, 0.96])
        self.write("in.gltf", self.scene.gltf())
        self.sinew("convert", "in.gltf", "--to-up", "z", "--to-units", 0.0254, "-o", "inches.fbx")
        for source in ("in.gltf", "inches.fbx"):
            self.sinew("simulate", source, "-o", "out.fbx")
            self.sinew("convert", "out.fbx", "--to-up", "y", "--to-units", 1, "-o", "metres.glb")
            self.sinew("convert", "in.gltf", "-o", "start.fbx")
            for name in ("Mirrored", "Sheared"):
                start, first, last = (self.rigid_corners(self.glb(file), seconds, wanted=name.__eq__) for file, seconds
                                      in (("start.fbx", None), ("metres.glb", 0), ("metres.glb", 20)))
                self.assert_near(np.sort(first, axis=0), np.sort(start, axis=0), 1e-4)
                self.assert_near(last[:, 1].min(), 0, 0.01)
                spans = [np.linalg.norm(points[:, None] - points, axis=2) for points in (first, last)]
                self.assert_near(*spans, 1e-3)

    def test_the_same_bytes_every_time_and_from_its_own_output(self):
        self.box("Tower", (0, 2, 0), (1, 4, 1))
        source = self.fracture("Tower", 15)
        for name, read in (("a.glb", source), ("b.glb", source), ("c.glb", "a.glb")):
            self.sinew("simulate", read, "--duration", "2s", "--error", 2, "-o", name)
        self.assertEqual(self.read("a.glb"), self.read("b.glb"))
        counts = [len(json.loads(self.read(f"{name}.events.json"))["takes"][0]["events"]) for name in "ac"]
        self.assertLess(counts[1], 2 * counts[0])

    def test_another_take_leaves_the_first_alone(self):
        self.scene.take("Idle_Sway", (self.box("Box", (0, 3, 0)), "translation", [[0, 3, 0], [1, 3, 0]]))
        self.write("in.gltf", self.scene.gltf())
        self.sinew("simulate", "in.gltf", "--take", "Action_Drop", "-o", "out.fbx")
        seen = self.glb("out.fbx")
        self.assertEqual([take["name"] for take in seen.tree["animations"]], ["Idle_Sway", "Action_Drop"])
        self.assert_near([self.rigid_corners(seen, 20, take).min(axis=0) for take in (0, 1)],
                         [[0.5, 2.5, -0.5], [-0.5, 0, -0.5]], 0.005)

    def test_flags_win_over_the_file(self):
        self.box("Box", (0, 3, 0))
        self.assertEqual(self.simulate("--density", 10, density=20, duration=5)["kilograms"], 10)
        self.assertEqual(len(self.times), 6)

    def test_refusals(self):
        self.box("Box", (0, 3, 0))
        self.scene.node("Empty")
        call = ["simulate", self.write("in.gltf", self.scene.gltf()), "-o", "out.glb"]
        for flags, status, words in ((["--piece", "Bx"], 1, "Box"), (["--blast", "1,2"], 2, "3 numbers"),
                                     (["--blast-speed", 3], 2, "--blast X,Y,Z"), (["--duration", 0], 2, "one frame"),
                                     (["--duration", "601s"], 1, "600 seconds"), (["--release=-1"], 1, "before"),
                                     (["--obstacle", "Box"], 1, "nothing to simulate")):
            self.assert_refused(call + flags, status, words)
        rope = {"type": "rope", "piece": "Box", "to-at": [0, 5, 0]}
        for setup, words in (({"blsts": []}, '"blasts"'), ({"version": 2}, "version"), ({"rules": {}}, "a list"),
                             ({"rules": [{"node": "Box", "mass": 1, "density": 1}]}, "rule 1"),
                             ({"piece": "Box", "rules": [{"node": "Empty"}]}, "no piece"),
                             ({"joints": [rope, rope | {"length": 1}]}, "joint 2: the rope is shorter"),
                             ({"joints": [rope | {"to": "Box"}]}, "one piece"),
                             ({"joints": [rope | {"to": "Empty"}]}, "no mesh"),
                             ({"joints": [{"type": "hinge", "piece": "Box"}]}, "axis"),
                             ({"blasts": [{"time": 3}]}, "blast 1"), ({"blasts": [{}] * 1001}, "at most 1000")):
            self.assert_refused(call + ["--setup", self.write("setup.json", setup)], 1, "setup.json", words)

    def test_an_interrupt_writes_nothing(self):
        for i in range(27):
            self.box(f"Box{i}", (i % 3, 0.5 + i // 9, i // 3 % 3))
        self.write("in.gltf", self.scene.gltf())
        call = [SINEW, "simulate", "in.gltf", "--duration", "600s", "--steps", "10000", "-o", "out.glb"]
        with subprocess.Popen(call, cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            time.sleep(0.4)
            process.send_signal(signal.SIGINT)
            self.assertNotEqual(process.wait(20), 0)
        self.assertEqual(list(self.files()), ["in.gltf"])


class ExamplesTest(SimulationTest):
    """The recipes as they stand, but with fewer and rougher pieces."""

    def build(self, example, asset, pieces):
        shutil.copytree(REPOSITORY / "examples/setpieces" / example, self.folder / example)
        self.run_program(BUILD / "make_sample_setpieces", ".")
        recipe = json.loads(self.read(f"{example}/recipe.json"))
        recipe["steps"][0]["pieces"] = pieces
        recipe["steps"][1] |= {"error": 30, "duration": "8s", "steps": 120}
        self.sinew("batch", self.write(f"{example}/recipe.json", recipe))
        return [self.rigid_corners(self.glb(f"{example}/asset/{asset}_A_{end}.fbx")) for end in ("Pre", "Post")]

    def test_the_tower_falls_across_the_road(self):
        before, after = self.build("tower", "Tower", 40)
        self.assertLess(before[:, 0].max(), -5)
        self.assertGreater(after[:, 0].max(), 5)
        self.assertLess(after[:, 1].max(), before[:, 1].max() / 2)

    def test_the_ball_breaches_the_house(self):
        before, after = self.build("wrecking_ball", "WreckingBall", 30)
        self.assertGreater((np.linalg.norm(after - before, axis=1) > 1).mean(), 0.2)

    def test_the_bus_blows_apart(self):
        before, after = self.build("bus", "Bus", 20)
        self.assertGreater(np.ptp(after[:, 0]), 4 * np.ptp(before[:, 0]))
        self.assertGreater(after[:, 1].min(), -0.25)
