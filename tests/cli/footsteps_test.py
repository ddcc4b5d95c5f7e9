"""The footsteps command, on the generated sample project."""

import json

from harness import BUILD, ProgramTest, bvh


class FootstepsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", ".")

    def events(self, *arguments):
        return self.result("footsteps", *arguments)["takes"][0]["events"]

    def assert_cloth_follows(self, events, frames):
        step, cloth = events[:2]
        self.assertEqual((cloth["name"], cloth["joint"]), ("Cloth", step["joint"]))
        self.assertAlmostEqual(cloth["time"] - step["time"], frames / 30, places=5)

    def test_the_gait_comes_from_the_motion(self):
        self.write("walk.bvh", self.read("mocap/run.bvh").decode())
        self.assert_cloth_follows(self.events("walk.bvh"), 2)
        self.assert_cloth_follows(self.events("mocap/walk.bvh"), 5)

    def test_delays_can_be_set_and_last_as_long_at_any_rate(self):
        self.sinew("convert", "mocap/walk.bvh", "--fps", 120, "-o", "fast.bvh")
        self.assert_cloth_follows(self.events("fast.bvh", "--walk-cloth-delay", 7.5), 7.5)
        self.assert_cloth_follows(self.events("mocap/run.bvh", "--run-cloth-delay", 1), 1)

    def test_events_go_beside_the_clip_and_are_not_doubled(self):
        for name in ("a.fbx", "b.glb", "c.bvh"):
            result = self.result("footsteps", "mocap/walk.bvh", "-o", name)
            self.assertEqual(json.loads(self.read(name[0] + ".events.json")), result)
            self.assertEqual([e["name"] for e in self.events(name)], [e["name"] for e in result["takes"][0]["events"]])
        self.assertEqual(self.read("c.bvh"), self.read("mocap/walk.bvh"))

    def test_the_table_lists_every_event(self):
        events = self.events("mocap/run.bvh", "--take", "run")
        title, _, *rows = self.sinew("footsteps", "mocap/run.bvh").stdout.splitlines()
        self.assertRegex(title, r"^run: [1-9] left and [1-9] right footsteps$")
        self.assertEqual([row.split()[::2] for row in rows], [[str(e["frame"]), e["name"]] for e in events])

    def test_only_the_chosen_takes_are_reported(self):
        self.sinew("merge", "mocap/walk.bvh", "mocap/run.bvh", "-o", "both.fbx")
        takes = self.result("footsteps", "both.fbx", "--take", "run")["takes"]
        self.assertEqual([take["name"] for take in takes], ["run"])

    def test_refusals(self):
        self.write("pole.bvh", bvh())
        self.assert_refused(["footsteps", "pole.bvh", "-o", "out.fbx"], 1, "pole.bvh", "cannot map the skeleton")
        self.assert_refused(["footsteps", "mannequin.glb"], 1, "mannequin.glb", "no animation")
        self.assert_refused(["footsteps", "mocap/walk.bvh", "--take", "wakl"], 1, 'did you mean "walk"')
        self.assert_refused(["footsteps", "mocap/walk.bvh", "--run-cloth-delay=-1"], 2, "run-cloth-delay")
