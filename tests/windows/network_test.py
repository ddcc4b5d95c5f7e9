"""The web server and the capture stream, on loopback."""

import json
import re
import signal
import socket

import vmc
from harness import PATIENCE_SECONDS, bvh
from serving import ServerTest
from wine import WindowsTest, on_drive


class WebServerTest(WindowsTest, ServerTest):
    def serve(self, folder="project"):
        self.server = self.start("ui", folder, "--no-browser")
        port, self.token = re.search(r":(\d+)/\?token=(\w+)", self.server.stdout.readline()).groups()
        self.port = int(port)

    def test_it_serves_the_page_edits_saves_and_ends_on_ctrl_c(self):
        self.write("project/走る/é.bvh", bvh())
        self.serve()
        response, page = self.send("GET", "/app.js")
        self.assertEqual((response.status, len(page)), (200, int(response.getheader("Content-Length"))))
        edited = self.apply(self.open("走る\\É.bvh"), {"op": "convert", "fps": 20})
        self.assertEqual(self.frames(edited["state"]), 21)
        self.save(edited, on_drive(self.project / "out/a.bvh").replace("project", "PROJECT"))
        self.assertIn(b"Frames: 21", self.read("project/out/a.bvh"))
        self.server.send_signal(signal.SIGINT)
        self.assertEqual(self.server.wait(PATIENCE_SECONDS), 0)

    def test_the_fence_holds_under_every_spelling(self):
        self.write("outside.bvh", bvh())
        self.write("project/sinew.json", {"scripts": ["scripts"]})
        self.write("project/scripts/a.py", "")
        self.serve()
        outside = on_drive(self.folder / "outside.bvh")
        for path in "..\\outside.bvh", outside, "\\\\?\\" + outside:
            self.failure("forbidden", "open", path=path)
        saving = {"document": self.open()["id"], "options": {}, "overwrite": True}
        for folder in "..", "a\\..\\..", "Z:..", "SCRIPTS", "scripts.", "a\\.git":
            path = folder + "\\a.bvh"
            before = self.files()
            self.assertGreaterEqual(self.post("save", {**saving, "path": path})[0].status, 400, path)
            self.assertEqual(self.files(), before)

    def test_it_runs_a_batch_and_cancels_one(self):
        self.folder = self.project
        self.write("in/a.bvh", bvh())
        self.use_stand_in("hang")
        self.serve(".")
        self.call("batch", recipe="r.json", values={}, only=[], force=False)
        self.wait_until(lambda: self.call("runs")["runs"][0]["state"] != "running")
        self.assertEqual(self.files("out"), {"a.bvh": bvh().encode()})
        self.write("in/b.bvh", bvh())
        self.call("batch", recipe="r.json", values={}, only=[], force=False)
        self.wait_until((self.folder / "hung").exists)
        self.call("cancel", id=2)
        self.wait_until(lambda: len(self.running_here()) == 1)
        self.wait_until(lambda: "cancelled" in [run["state"] for run in self.call("runs")["runs"]])
        self.assertIn('"end"', json.dumps(self.call("run", id=2, output_from=0, log_from=0)).replace('\\"', '"'))


class StreamTest(WindowsTest):
    def test_it_records_what_is_sent(self):
        recorder = self.start("record", "--port", 0, "--wait", 1000, "--silence", 1000, "--json", "-o", "take.bvh")
        port = int(re.match(r"listening on 127\.0\.0\.1:(\d+)", recorder.stderr.readline())[1])
        self.assertIn("another program is using", self.sinew("record", "--port", port, "-o", "b.bvh", status=1).stderr)
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
            for frame in range(10):
                pose = vmc.pose(LeftUpperArm=vmc.turn("z", 6 * frame))
                sender.sendto(vmc.bundle([*vmc.messages(pose), vmc.time(100 + frame / 30)]), ("127.0.0.1", port))
        recorder.send_signal(signal.SIGINT)
        self.assertEqual(recorder.wait(PATIENCE_SECONDS), 0)
        self.assertIn(b"Frames: 10\n", self.read("take.bvh"))
