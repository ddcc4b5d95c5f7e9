"""`simulate` against physics worked out by hand."""

import numpy as np
from blockouts import CORNERS, TRIANGLES, Blockout, BlockoutTest
from outside import Glb

G = 9.81


class SimulationTest(BlockoutTest):
    def setUp(self):
        super().setUp()
        self.scene = Blockout()

    def box(self, name, place, size=1, **members):
        return self.scene.box(name, size, translation=list(place), **members)

    def fracture(self, node, pieces, seed=1):
        self.write("whole.gltf", self.scene.gltf())
        self.sinew("fracture", "whole.gltf", "--node", node, "--pieces", pieces, "--seed", seed, "-o", "in.glb")
        return "in.glb"

    def simulate(self, *flags, source=None, **setup):
        """Leaves each node's matrices, frame by frame, in `self.motion`."""
        source = source or self.write("in.gltf", self.scene.gltf())
        flags += ("--setup", self.write("setup.json", setup)) if setup else ()
        result = self.result("simulate", source, *flags, "-o", "out.glb")
        self.seen = Glb(self.folder / "out.glb")
        self.times = np.arange(result["frames"]) / 30
        sampled = self.result("sample", "out.glb", "--take-index", 0, "--times=" + ",".join(map(str, self.times)))
        worlds = np.array([sample["world"] for sample in sampled["samples"]])
        self.assertEqual(len(sampled["nodes"]), len(self.seen.nodes))
        self.motion = {node["name"]: worlds[:, i].reshape(-1, 3, 4).swapaxes(1, 2)
                       for i, node in enumerate(sampled["nodes"])}
        return result

    def path(self, name):
        return self.motion[name][:, 3]

    def corners(self, name, frame):
        node = next(node for node in self.seen.nodes if node["name"] == name)
        parts = self.seen.tree["meshes"][node["mesh"]]["primitives"]
        points = np.concatenate([self.seen.values(part["attributes"]["POSITION"]) for part in parts])
        return points @ self.motion[name][frame, :3] + self.motion[name][frame, 3]

    def pieces(self, group):
        return [name for name in self.motion if name.startswith(group + "_")]

    def events(self, result, name):
        return [event for event in result["events"] if event["name"] == name]

    def assert_near(self, actual, expected, tolerance):
        np.testing.assert_allclose(actual, np.broadcast_to(expected, np.shape(actual)), rtol=0, atol=tolerance)


class BodiesTest(SimulationTest):
    def test_a_box_falls_lands_flat_and_rests(self):
        self.box("Box", (0, 5.5, 0))
        result = self.simulate()
        landing = (2 * 5 / G) ** 0.5
        falling = self.times < landing - 0.02
        self.assert_near(self.path("Box")[falling, 1], 5.5 - G / 2 * self.times[falling] ** 2, 0.03)
        self.assert_near(self.motion["Box"][-1], [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0.5, 0]], 0.003)
        self.assertEqual((result["take"], result["at_rest"], result["kilograms"]), ("Action_Collapse", True, 2400))
        impact, = self.events(result, "Impact")
        self.assertAlmostEqual(impact["time"], landing, delta=0.02)
        self.assertAlmostEqual(impact["joules"] / (2400 * G * 5), 1, delta=0.15)

    def test_a_throw_under_other_gravity_with_no_ground(self):
        self.box("Box", (0, 0.5, 0))
        self.simulate("--gravity", 1.62, "--velocity", "3,1,-2", "--no-solid-floor", "--duration", "2s", "--steps", 600)
        t = self.times[:, None]
        self.assert_near(self.path("Box"), [0, 0.5, 0] + t * [3, 1, -2] - t * t * [0, 0.81, 0], 0.004)

    def test_a_slide_ends_where_friction_says(self):
        self.box("Box", (0, 2.1, 0), (1, 0.2, 1))
        for friction in (0.25, 0.5):
            self.simulate("--velocity", "3,0,4", "--friction", friction, "--floor", 2)
            distance = 5 ** 2 / (2 * friction * G)
            self.assert_near(self.path("Box")[-1], [0.6 * distance, 2.1, 0.8 * distance], 0.05)

    def test_a_box_holds_on_a_slope_that_its_friction_allows(self):
        tilt = [0, 0, np.sin(np.radians(12.5)), np.cos(np.radians(12.5))]  # tan 25 degrees is 0.466
        slope = self.scene.node("Slope", translation=[0, 20, 0], rotation=tilt)
        self.box("Ramp", (0, -0.5, 0), (40, 1, 4), parent=slope)
        self.box("Box", (0, 0.1, 0), (1, 0.2, 1), parent=slope)
        for friction, speeding in ((0.5, 0), (0.3, G * (np.sin(np.radians(25)) - 0.3 * np.cos(np.radians(25))))):
            self.simulate("--obstacle", "Ramp", "--friction", friction, "--duration", "2s")
            slid = np.linalg.norm(self.path("Box")[-1] - self.path("Box")[0])
            self.assert_near(slid, 2 * speeding, 0.01 + speeding / 10)

    def test_a_bounce_reaches_the_square_of_its_share(self):
        self.box("Box", (0, 4.5, 0))
        self.simulate("--bounce", 0.5, "--duration", "1.8s")
        self.assertAlmostEqual(self.path("Box")[30:, 1].max() - 0.5, 1, delta=0.08)

    def test_a_collision_keeps_momentum(self):
        self.box("Light", (0, 0, 0))
        self.box("Heavy", (2, 0, 0))
        rules = [{"node": "Light", "mass": 10, "velocity": [4, 0, 0]}, {"node": "Heavy", "density": 30}]
        for bounce, speeds in ((0, (1, 1)), (1, (-2, 2))):
            self.simulate("--no-solid-floor", gravity=0, duration="1s", bounce=bounce, rules=rules)
            found = [(self.path(name)[-1, 0] - self.path(name)[-11, 0]) * 3 for name in ("Light", "Heavy")]
            self.assert_near(found, speeds, 0.03)

    def test_spin_is_in_degrees_a_second(self):
        self.box("Box", (0, 3, 0))
        self.simulate(gravity=0, duration="1s", rules=[{"node": "Box", "spin": [0, 90, 0]}])
        self.assert_near(self.motion["Box"][-1, 0], [0, 0, -1], 0.002)

    def test_a_stack_stays(self):
        for level in range(6):
            self.box(f"Crate{level}", (0.03 * (level % 2), 0.25 + 0.5 * level, 0), 0.5)
        result = self.simulate("--duration", "3s")
        self.assertEqual((result["bonds"], result["at_rest"]), (0, True))
        self.assert_near(self.motion["Crate5"], self.motion["Crate5"][0], 0.005)

    def test_a_fast_piece_does_not_pass_through_a_sheet(self):
        self.box("Shot", (0, 1, 0), 0.2)
        self.scene.mesh("Sheet", (CORNERS * [0, 9, 9] + [5.03, 4.5, 0])[TRIANGLES[:6]])
        self.simulate("--velocity", "200,0,0", "--duration", "0.3s")
        self.assertLess(self.path("Shot")[:, 0].max(), 5.03)
        self.simulate("--velocity", "200,0,0", "--duration", "0.3s", "--skip", "Sheet")
        self.assertGreater(self.path("Shot")[-1, 0], 50)

    def test_a_piece_falls_into_a_concave_obstacle(self):
        walls = [CORNERS[TRIANGLES] * [0.2, 2, 2] + [x, 2, 0] for x in (-1, 1)]
        self.scene.mesh("Trough", np.concatenate([*walls, CORNERS[TRIANGLES] * [2.2, 1, 2] + [0, 0.5, 0]]))
        self.box("Box", (0, 4, 0), 0.5)
        self.simulate("--piece", "Box")
        self.assertAlmostEqual(self.path("Box")[-1, 1], 1.25, delta=0.01)

    def test_a_piece_uses_its_own_collision(self):
        self.box("UCX_Box_01", (0, 0, 0), 2, parent=self.box("Box", (0, 3, 0)))
        self.assertEqual(self.simulate()["pieces"], 1)
        self.assertAlmostEqual(self.path("Box")[-1, 1], 1, delta=0.005)

    def test_a_whole_group_is_one_piece(self):
        table = self.scene.node("Table", translation=[0, 2, 0])
        self.box("Top", (0, 1.1, 0), (3, 0.2, 1), parent=table)
        for x in (-1, 1):
            self.box(f"Leg{x}", (x, 0.5, 0), (0.2, 1, 1), parent=table)
        result = self.simulate(rules=[{"node": "Table", "whole": True, "density": 500}])
        self.assertEqual((result["pieces"], result["kilograms"]), (1, 500))
        self.assert_near(self.path("Top")[-1], [0, 1.1, 0], 0.005)

    def test_keys_push_pieces_and_are_kept(self):
        self.scene.take("Action_Push", (self.box("Ram", (0, 0.5, 0)), "translation", [[0, 0.5, 0], [2, 0.5, 0]]))
        self.box("Box", (1.5, 0.25, 0), (1, 0.5, 1))
        result = self.simulate("--bounce", 0, "--friction", 0.5)
        self.assertEqual((result["take"], result["pieces"]), ("Action_Push", 1))
        self.assert_near(self.path("Ram")[:, 0], np.minimum(2 * self.times, 2), 1e-5)
        self.assertAlmostEqual(self.path("Box")[-1, 0], 3 + 4 / G, delta=0.04)

    def test_a_piece_follows_its_keys_and_flies_on(self):
        self.scene.take("Throw", (self.box("Box", (0, 9, 0)), "translation", [[0, 9, 0], [4, 9, 0]]))
        self.simulate(duration="1.5s", rules=[{"node": "Box", "hold": "0.5s"}])
        fall = G / 2 * np.maximum(self.times - 0.5, 0) ** 2
        self.assert_near(self.path("Box")[:, :2], np.column_stack([4 * self.times, 9 - fall]), 0.03)

    def test_a_blast_fades_with_distance(self):
        for name, x in (("Near", 2), ("Far", -6), ("Safe", -14)):
            self.box(name, (x, 5, 0))
        self.simulate("--gravity", 0, "--blast", "0,5,0", "--blast-radius", 4, "--blast-speed", 8, "--blast-time", 15,
                      "--duration", 45)
        self.assert_near([self.path(name)[-1, 0] for name in ("Near", "Far", "Safe")], [2 + 6, -6 - 2, -14], 0.002)


class JointsTest(SimulationTest):
    def period(self, x):
        rising = np.flatnonzero((x[:-1] < 0) & (x[1:] >= 0))
        return np.diff(rising + x[rising] / (x[rising] - x[rising + 1])).mean() / 30

    def test_pendulums(self):
        angle = np.radians(10)
        self.box("Bob", (2 * np.sin(angle), 5 - 2 * np.cos(angle), 0), 0.1)
        expected = 2 * np.pi * (2 / G) ** 0.5 * (1 + angle ** 2 / 16)
        for joint in ({"type": "rope", "to-at": [0, 5, 0]}, {"type": "ball", "at": [0, 5, 0]},
                      {"type": "hinge", "at": [0, 5, 0], "axis": [0, 0, 1]}):
            self.simulate(duration="9s", joints=[{"piece": "Bob", **joint}])
            self.assertAlmostEqual(self.period(self.path("Bob")[:, 0]), expected, delta=0.01)
            self.assert_near(np.linalg.norm(self.path("Bob") - [0, 5, 0], axis=1), 2, 0.003)
            self.assertGreater(self.path("Bob")[-90:, 0].max(), 0.8 * 2 * np.sin(angle))

    def test_a_rod_swings_by_its_inertia(self):
        rod = self.scene.node("Pivot", translation=[0, 5, 0], rotation=[0, 0, np.sin(0.05), np.cos(0.05)])
        self.box("Rod", (0, -1.5, 0), (0.05, 3, 0.05), parent=rod)
        self.simulate(duration="9s", joints=[{"type": "hinge", "piece": "Rod", "at": [0, 5, 0], "axis": [0, 0, 1]}])
        self.assertAlmostEqual(self.period(self.path("Rod")[:, 0]), 2 * np.pi * (2 / G) ** 0.5, delta=0.01)

    def test_a_hinge_stops_at_its_limit(self):
        self.scene.box("Hatch", (2, 0.1, 1), (1, 0, 0), translation=[0, 5, 0])
        self.box("Frame", (-0.5, 5, 0))
        hinge = {"type": "hinge", "piece": "Hatch", "to": "Frame", "axis": [0, 0, 1], "limits": [-30, 5]}
        self.simulate(joints=[hinge])
        self.assert_near(self.motion["Hatch"][-1, [0, 3]], [[0.75 ** 0.5, -0.5, 0], [0, 5, 0]], 0.01)

    def test_a_rope_breaks_under_its_load(self):
        self.box("Load", (0, 3, 0))
        for newtons, height in ((100 * G * 1.03, 3), (100 * G * 0.97, 0.5)):
            result = self.simulate(rules=[{"node": "Load", "mass": 100}],
                                   joints=[{"type": "rope", "piece": "Load", "to-at": [0, 6, 0], "breaks-at": newtons}])
            self.assertAlmostEqual(self.path("Load")[-1, 1], height, delta=0.005)
            self.assertEqual([event["node"] for event in self.events(result, "Snap")], ["Load"] * (height < 3))

    def test_a_slack_rope_catches_and_is_released(self):
        self.box("Load", (0, 5, 0))
        self.simulate(joints=[{"type": "rope", "piece": "Load", "to-at": [0, 6, 0], "length": 3, "release": "2s"}])
        self.assert_near(self.path("Load")[[15, 59, -1], 1], [5 - G / 8, 3, 0.5], 0.02)

    def test_a_keyed_crane_carries_its_load_and_cable(self):
        self.scene.take("Lift", (self.box("Hook", (0, 3, 0), 0.2), "translation", [[0, 3, 0], [1, 5, 0]]))
        self.scene.box("Cable", (0.05, 2.5, 0.05), (0, -1.25, 0), translation=[0, 3, 0])
        self.box("Load", (0, 0.5, 0))
        self.simulate(duration="2s", joints=[{"type": "rope", "piece": "Load", "to": "Hook", "cable": "Cable"}])
        self.assertGreater(self.path("Load")[-1, 1], 2.4)
        self.assert_near(self.path("Cable"), self.path("Hook"), 1e-4)
        rope = self.path("Hook") - self.path("Load")
        self.assert_near(self.motion["Cable"][:, 1], rope / np.linalg.norm(rope, axis=1, keepdims=True), 1e-3)
