"""Edits of a stitched sequence, by command and by an editor's cut list."""

import random

import numpy as np
from delivery import LENGTH, SCENE, SHOTS, DeliveryTest


class EditTest(DeliveryTest):
    def setUp(self):
        super().setUp()
        self.stitch()

    def edit(self, command, *options):
        return self.result("cutscene", command, "seq.fbx", *options, "-o", "seq.fbx")

    def roles(self):
        return {each["shot"]: sorted(each["roles"]) for each in self.result("cutscene", "cuts", "seq.fbx")["shots"]}

    def test_random_edits_keep_every_frame(self):
        chance, spans = random.Random(7), {shot: (0, LENGTH) for shot in SHOTS}
        order = list(SHOTS)
        for command in ["trim", "reorder", "remove", "trim", "insert", "reorder", "trim"]:
            shot, other = chance.sample(order, 2)
            if command == "trim":
                skip, count = spans[shot]
                spans[shot] = skip + 1, count - 3
                self.edit("trim", "--shot", shot, "--range", f"start+1..{SHOTS[shot][0] + skip + count - 3}")
            elif command == "reorder":
                order.remove(shot)
                order.insert(order.index(other) + 1, shot)
                self.edit("reorder", "--shot", shot, "--after", other)
            elif command == "remove":
                order.remove(dropped := shot)
                self.assertEqual(self.edit("remove", "--shot", shot)["unused_cameras"], [f"cam_{shot}"])
            else:
                order.insert(order.index(other), dropped)
                spans[dropped] = 0, LENGTH
                self.edit("insert", "--from", SCENE, "--shot", dropped, "--before", other)
        frame, wanted = 101, []
        for shot in order:
            self.assert_shot_at("seq.fbx", shot, frame, *spans[shot])
            wanted.append((shot, frame, SHOTS[shot][0] + spans[shot][0], spans[shot][1]))
            frame += spans[shot][1]
        self.assertEqual(self.cuts("seq.fbx"), wanted)
        self.assertEqual(self.roles(), {shot: sorted(SHOTS[shot][1]) for shot in order})

    def test_an_inserted_role_is_hidden_in_the_other_shots(self):
        self.change(SCENE, shots=["1025"])
        self.stitch()
        self.change(SCENE, shots=list(SHOTS))
        self.edit("insert", "--from", SCENE, "--shot", "1030", "--encoding", "ascii")
        self.write("seq.fbx", self.read("seq.fbx").decode().replace("sinew_sequence", "notes"))
        self.assertEqual(self.roles(), {"1025": ["mannequin"], "1030": ["crate", "mannequin", "mannequin_rig1"]})

    def test_an_offset_moves_one_role_in_one_shot(self):
        self.edit("offset", "--role", "hero", "--shot", "1025", "--by", "0.5,0,-0.25")
        self.assert_shot_at("seq.fbx", "1010", 101)
        self.assert_shot_at("seq.fbx", "1030", 125)
        wanted = {
            name: matrices + [[0, 0, 0, 50], [0] * 4, [0, 0, 0, -25]] for name, matrices in self.source("1025").items()
        }
        self.assert_plays(self.poses("seq.fbx", 113), wanted, "mannequin_rig:")

        self.edit("offset", "--role", "guard", "--turn", 90)
        head = self.poses("seq.fbx", 125)["mannequin_rig1:head"], self.source("1030")["mannequin_rig1:head"]
        (x, y, z), was = (each[-1, :, 3] - each[0, :, 3] for each in head)
        np.testing.assert_allclose([-z, y, x], was, atol=0.01)
        self.assertLess(np.linalg.norm(head[0][0, :, 3] - head[1][0, :, 3]), 30)

    def test_a_swapped_camera_goes_back_into_the_shot(self):
        result = self.edit("camera", "--shot", "1025", "--from", "scene/shot_1045.fbx")
        self.assertEqual(result["unused_cameras"], ["cam_1025"])
        wanted = self.source("1045")
        self.assert_shot_at("seq.fbx", "1025", 113, camera=False)
        self.sinew("cutscene", "split", "seq.fbx", "-o", "parts")
        self.sinew("cutscene", "rebuild", "parts", "-o", "scene")
        self.assert_plays(self.poses("scene/shot_1025.fbx", 161), wanted, "cam_1045", "cam_1025")
        self.assertEqual(len(self.result("info", "scene/shot_1025.fbx")["cameras"]), 1)
        self.assertEqual(
            self.edit("camera", "--shot", "1025", "--camera", "cam_1010")["shots"][1]["camera"], "cam_1010"
        )
        self.assertEqual([cut[0] for cut in self.cuts("seq.fbx")], list(SHOTS))

    def test_cut_lists_go_out_and_come_back(self):
        original = self.read("seq.fbx")
        self.edit("trim", "--shot", "1030", "--range", "42..47")
        self.edit("reorder", "--shot", "1045,1030")
        self.edit("remove", "--shot", "1025")
        wanted = [("1045", 101, 1276, 12), ("1030", 113, 42, 6), ("1010", 119, 101, 12)]
        for name in ("cuts.otio", "cuts.edl"):
            self.sinew("cutscene", "cuts", "seq.fbx", "-o", name)
        self.assertIn("00:00:01:12 00:00:01:18 00:00:03:23 00:00:03:29", self.read("cuts.edl").decode())
        for name in ("cuts.otio", "cuts.edl"):
            (self.folder / "seq.fbx").write_bytes(original)
            self.edit("conform", "--cuts", name)
            self.assertEqual(self.cuts("seq.fbx"), wanted)
            self.assert_shot_at("seq.fbx", "1030", 113, 2, 6)
        self.stitch("--cuts", "cuts.edl")
        self.assertEqual(self.cuts("seq.fbx"), wanted)

    def test_wrong_edits_say_what_there_is(self):
        for call, status, words in [
            ("remove --shot 1020", 1, "no shot 1020; it has 1010, 1025, 1030, 1045"),
            ("remove --shot 1010,1025,1030,1045", 1, "no shot would be left"),
            ("trim --shot 1030 --range 30..45", 1, "holds its frames 40 to 51"),
            ("reorder --shot 1010 --before 1010", 2, "next to itself"),
            (f"insert --from {SCENE} --shot 1010", 1, "already"),
            ("camera --shot 1010 --camera crane", 1, "cam_1010, cam_1025"),
            ("offset --role guard --shot 1010 --by 1,0,0", 1, "does not hold"),
            ("offset --role hero --by 1,0", 2, "three numbers"),
        ]:
            command, *options = call.split()
            self.assert_refused(["cutscene", command, "seq.fbx", *options, "-o", "seq.fbx"], status, words)
