"""record and stream, against packets that the tests build and read themselves. Each port is a free one on loopback,
which queues a packet before the call that sends it returns."""

import json
import math
import random
import re
import signal
import socket
import subprocess

import numpy as np
import vmc
from harness import BUILD, PATIENCE_SECONDS, SINEW, ProgramTest, bvh
from outside import Glb, validator_errors


def performance(frame):
    """Walks to the avatar's right while turning that way, lowers the left arm, and lifts the right knee."""
    return vmc.pose(((0.05 * frame, 0, 0.02 * frame), vmc.turn("y", 5 * frame)), LeftUpperArm=vmc.turn("z", 6 * frame),
                    RightUpperLeg=vmc.turn("x", -7 * frame), RightLowerLeg=vmc.turn("x", 9 * frame))


def packet(frame, clock=100):
    return vmc.bundle([*vmc.messages(performance(frame)), vmc.time(clock + frame / 30)])


class LiveTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", ".", 12)
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.addCleanup(self.socket.close)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(PATIENCE_SECONDS)

    def start(self, *options, output="take.glb"):
        patient = [word for flag in ("--wait", "--silence") if flag not in options for word in (flag, 1000)]
        words = [SINEW, "record", "--port", 0, "--json", "-o", output, *options, *patient]
        pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
        self.recorder = self.enterContext(subprocess.Popen(map(str, words), cwd=self.folder, text=True, **pipes))
        self.addCleanup(self.recorder.kill)
        self.port = int(re.match(r"listening on 127\.0\.0\.1:(\d+)", self.recorder.stderr.readline())[1])

    def send(self, packets):
        for data in packets:
            self.socket.sendto(data, ("127.0.0.1", self.port))

    def type(self, line):
        print(line, file=self.recorder.stdin, flush=True)
        return self.recorder.stderr.readline()

    def finish(self, interrupt=True, status=0):
        if interrupt:
            self.recorder.send_signal(signal.SIGINT)
        output, self.messages = self.recorder.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual(self.recorder.returncode, status, self.messages)
        return output and json.loads(output)

    def record(self, packets, *options):
        self.start(*options)
        self.send(packets)
        return self.finish()

    def assert_performed(self, frames, name="take.glb"):
        take = Glb(self.folder / name)
        self.assertEqual(take.key_count(), len(frames))
        for index, frame in enumerate(frames):
            got = take.positions(index / 30)
            for bone, position in vmc.right_handed_positions(performance(frame)).items():
                np.testing.assert_allclose(got[bone], position, atol=2e-4, err_msg=f"{bone} at {index}")

    def test_records_what_was_sent_when_interrupted(self):
        result = self.record(packet(frame) for frame in range(10))
        self.assertEqual((result["take"], result["frames"], result["fps"], result["late"]), ("take", 10, 30, 0))
        self.assert_performed(range(10))
        self.assertEqual(validator_errors(self.folder / "take.glb"), [])

    def test_finds_the_frames_however_they_are_packed(self):
        def shapes(parts, time):
            yield [time, *parts]
            yield [*parts, time]
            yield [vmc.bundle(parts[:9]), vmc.bundle(parts[9:]), vmc.bundle([time])]
            yield [vmc.bundle([time, vmc.bundle(parts[::-1])])]
            yield [each for part in (vmc.bundle(parts[:9]), vmc.bundle([*parts[9:], time])) for each in (part, part)]

        frames = [shapes(vmc.messages(performance(frame)), vmc.time(frame / 30)) for frame in range(5)]
        for index, packings in enumerate(zip(*frames)):
            with self.subTest(index):
                self.record(data for packets in packings for data in packets)
                self.assert_performed(range(5))

    def test_loses_nothing_to_a_bad_network(self):
        order = [1, 0, 2, 2, 4, 3, 2, 7, 9, 8]
        result = self.record((packet(frame) for frame in order), "--fps", 30)
        self.assertEqual((result["received"], result["late"], result["repeated"]), (8, 3, 2))
        self.assert_performed(range(10))

    def test_passes_over_malformed_packets(self):
        good, chance = packet(0), random.Random(1)
        bone = ("/VMC/Ext/Bone/Pos", "Head")
        bad = [b"", b"/", b"#bundle\0", good[:18], good[:16] + b"\xff" * 8, vmc.message(*bone, 1.0)[:-2],
               vmc.message(*bone, 1.0), vmc.message(*bone, *[math.nan] * 7), vmc.message(*bone, *[0.0] * 7),
               vmc.message("/VMC/Ext/T", "noon"), b"/a\0\0,b\0\0", *(chance.randbytes(size) for size in range(1, 30))]
        other = [vmc.message("/VMC/Ext/Cam", "Camera", *[1.0] * 8), vmc.message("/VMC/Ext/Bone/Pos", "LastBone")]
        result = self.record([packet(0), *bad, *other, packet(1), packet(2)])
        self.assertEqual(result["malformed"], len(bad))
        self.assert_performed(range(3))

    def test_puts_left_and_right_and_jumps_on_a_rig_and_freezes_it(self):
        self.start("--to", "mannequin.glb", "--raw", "raw.glb", "--ghost")
        self.assertIn("no pose has come", self.type(""))
        self.send([packet(0)])
        self.assertEqual(self.type(""), "froze Pose_1\n")
        self.assertIn("no colour", self.type("mauve"))
        self.send(packet(frame) for frame in range(1, 10))
        self.type("#0000ff")
        self.send([vmc.bundle([*vmc.messages(vmc.pose(((0, 0.2, 0), vmc.IDENTITY))), vmc.time(100 + 10 / 30)])])
        self.type("")
        print("q", file=self.recorder.stdin, flush=True)
        self.assertEqual(self.finish(interrupt=False)["poses"], ["Pose_1", "Pose_2", "Pose_3"])

        take, roles = Glb(self.folder / "take.glb"), self.result("characterize", "mannequin.glb")["joints"]
        at = {role: take.positions(9 / 30)[name] for role, name in roles.items() if isinstance(name, str)}
        self.assertLess(at["hips"][0], -0.4)
        self.assertLess(at["left_hand"][1], at["right_hand"][1] - 0.3)
        self.assertGreater(at["right_shin"][1], at["left_shin"][1] + 0.15)
        self.assertIn("LeftLowerLeg", Glb(self.folder / "raw.glb").positions())

        meshes = take.tree["meshes"]
        parts = {node["name"]: meshes[node["mesh"]]["primitives"][0] for node in take.nodes if "mesh" in node}
        points = {name: take.values(part["attributes"]["POSITION"]) for name, part in parts.items()}
        skin = take.skin_corners(9 / 30)
        for bound in (np.min, np.max):
            np.testing.assert_allclose(bound(points["Pose_2"], axis=0), bound(skin, axis=0), atol=0.06)
        self.assertAlmostEqual(points["Pose_1"][:, 1].min(), 0, delta=0.01)
        self.assertAlmostEqual(points["Pose_3"][:, 1].min(), 0.2, delta=0.03)
        material = take.tree["materials"][parts["Pose_2"]["material"]]
        np.testing.assert_allclose(material["pbrMetallicRoughness"]["baseColorFactor"], [0, 0, 1, 0.4])

    def test_a_sender_of_rotations_alone_gets_a_body(self):
        bones = {"LeftUpperArm": ((0, 0, 0), vmc.turn("z", 90)), "Hips": ((0, 0, 0), vmc.IDENTITY)}
        self.record([vmc.bundle(vmc.messages(bones))])
        at = Glb(self.folder / "take.glb").positions(0)
        self.assertIn("proportions", self.messages)
        np.testing.assert_allclose(at["LeftHand"] - at["LeftUpperArm"], [0, -0.53, 0], atol=1e-4)
        self.assertAlmostEqual(at["LeftFoot"][1], 0.08, delta=0.02)

    def test_sends_what_the_specification_asks_for(self):
        self.record(packet(frame) for frame in range(6))
        self.sinew("convert", "take.glb", "--to-up", "z", "--to-units", 0.01, "-o", "take.fbx")
        self.sinew("stream", "take.fbx", "--port", self.socket.getsockname()[1], "--speed", 1000, "--repeat", 2)
        for index in range(12):
            sent = vmc.parse(self.socket.recv(65536))
            self.assertEqual(sent[0], ("/VMC/Ext/OK", 1))
            self.assertAlmostEqual(next(each[1] for each in sent if each[0] == "/VMC/Ext/T"), index / 30, places=5)
            places = [each[1:] for each in sent if each[0].endswith("/Pos")]
            bones = {name.replace("root", "Root"): (numbers[:3], numbers[3:]) for name, *numbers in places}
            self.assertEqual(set(bones), {"Root", *vmc.BODY})
            got, want = (vmc.right_handed_positions(each) for each in (bones, performance(index % 6)))
            for bone in vmc.BODY:
                np.testing.assert_allclose(got[bone], want[bone], atol=2e-4)
                if bone != "Hips":
                    self.assertAlmostEqual(abs(np.dot(bones[bone][1], performance(index % 6)[bone][1])), 1, places=4)

    def test_a_streamed_clip_comes_out_as_a_retargeted_one(self):
        self.start("--to", "mannequin.glb")
        self.sinew("stream", "mocap/walk.bvh", "--port", self.port, "--speed", 1000)
        self.assertEqual(self.finish()["frames"], 12)
        self.sinew("retarget", "mocap/walk.bvh", "--to", "mannequin.glb", "-o", "direct.glb")
        live, direct = (Glb(self.folder / name) for name in ("take.glb", "direct.glb"))
        for frame in range(12):
            gaps = np.linalg.norm(live.world(frame / 30)[:, :3, 3] - direct.world(frame / 30)[:, :3, 3], axis=1)
            self.assertLess(gaps.max(), 0.02)

    def test_stops_by_itself(self):
        self.start("--seconds", 0.1)
        self.send(packet(frame) for frame in range(8))
        self.finish(interrupt=False)
        self.assert_performed(range(4))
        self.start("--silence", 0.01)
        self.send([packet(3)])
        self.finish(interrupt=False)
        self.assertIn("fell silent", self.messages)
        self.assert_performed([3])

    def test_rescues_a_take_that_cannot_be_saved(self):
        self.start(output="mannequin.fbx/take.fbx")
        self.send(packet(frame) for frame in range(3))
        self.finish(status=1)
        self.assertIn("take.rescued1.glb", self.messages)
        self.assert_performed(range(3), "take.rescued1.glb")

    def test_explains_silence_and_a_busy_port(self):
        self.assert_refused(["record", "--port", 0, "--wait", 0.01, "-o", "a.fbx"], 1, "nothing came to 127.0.0.1:")
        busy = self.socket.getsockname()[1]
        self.assert_refused(["record", "--port", busy, "-o", "a.fbx"], 1, f"127.0.0.1:{busy}", "another program")
        self.start()
        self.send([vmc.message("/other/protocol", 1)])
        self.finish(status=1)
        self.assertIn("no VMC pose", self.messages)

    def test_refuses_wrong_calls_before_anyone_performs(self):
        self.write("pole.bvh", bvh())
        record = ["record", "--port", 0, "-o"]
        self.assert_refused([*record, "a.txt"], 2, "a.txt")
        self.assert_refused([*record, "a.fbx", "stray"], 2, "stray")
        self.assert_refused([*record, "a.fbx", "--color", "mauve"], 2, "mauve", "purple")
        self.assert_refused([*record, "a.fbx", "--to", "lost.fbx"], 1, "lost.fbx")
        self.assert_refused([*record, "a.fbx", "--to", "pole.bvh"], 1, "pole.bvh")
        self.assert_refused(["stream", "mannequin.fbx", "--port", self.socket.getsockname()[1]], 1, "no animation")
