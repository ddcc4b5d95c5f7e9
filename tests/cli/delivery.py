"""A generated four-shot delivery, and ways to read what a file of it shows."""

import json

import numpy as np
from harness import BUILD, ProgramTest

SCENE = "scene/scene_data/patrol.json"
FPS, LENGTH = 30, 12
# Shot: its first frame, and who plays whom.
SHOTS = {
    "1010": (101, {"hero": "mannequin_rig", "crate": "crate_rig"}),
    "1025": (161, {"hero": "mannequin_rig"}),
    "1030": (40, {"hero": "mannequin_rig", "guard": "mannequin_rig1", "crate": "crate_rig"}),
    "1045": (1276, {"guard": "mannequin_rig"}),
}
IN_SEQUENCE = {"hero": "mannequin_rig", "guard": "mannequin_rig1", "crate": "crate_rig"}


class DeliveryTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_cutscene", "scene", LENGTH)

    def load(self, name):
        return json.loads(self.read(name))

    def change(self, name, **members):
        self.write(name, {**self.load(name), **members})

    def poses(self, path, first, count=LENGTH):
        """Each node's world matrices on those frames, by name."""
        times = ",".join(repr((first + frame) / FPS) for frame in range(count))
        sampled = self.result("sample", path, f"--times={times}")
        world = np.array([sample["world"] for sample in sampled["samples"]]).reshape(count, -1, 3, 4)
        return {node["name"]: world[:, index] for index, node in enumerate(sampled["nodes"])}

    def source(self, shot, skip=0, count=LENGTH):
        return self.poses(f"scene/shot_{shot}.fbx", SHOTS[shot][0] + skip, count)

    def assert_plays(self, shown, wanted, prefix, as_prefix=None, tolerance=2e-3):
        """Every node but the skinned mesh's own, to that many centimetres."""
        names = [name for name in wanted if name.startswith(prefix) and not name.endswith(":mannequin")]
        self.assertTrue(names)
        for name in names:
            other = name if as_prefix is None else as_prefix + name[len(prefix):]
            np.testing.assert_allclose(shown[other], wanted[name], atol=tolerance, err_msg=name)

    def assert_shot_at(self, path, shot, frame, skip=0, count=LENGTH, camera=True):
        shown, wanted = self.poses(path, frame, count), self.source(shot, skip, count)
        for role, rig in SHOTS[shot][1].items():
            self.assert_plays(shown, wanted, f"{rig}:", f"{IN_SEQUENCE[role]}:")
        if camera:
            self.assert_plays(shown, wanted, f"cam_{shot}")

    def stitch(self, *options):
        return self.result("cutscene", "stitch", SCENE, "-o", "seq.fbx", *options)

    def cuts(self, path):
        shots = self.result("cutscene", "cuts", path)["shots"]
        return [(each["shot"], each["sequence_start"], each["start_frame"], each["frames"]) for each in shots]

    def events(self, path):
        (take,) = self.result("events", path)["takes"]
        return sorted((round(event["frame"], 2), event["name"], event["joint"] or "") for event in take["events"])
