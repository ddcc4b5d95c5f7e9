"""Who `sinew ui` answers, and which files it reaches. Everything here lies in the test's own folder."""

import json
import time

from harness import BUILD, PATIENCE_SECONDS, bvh
from serving import ServerTest


class CallerTest(ServerTest):
    def status(self, body="{}", route="files", **headers):
        headers = {"X-Sinew-Token": self.token, **{name.replace("_", "-"): text for name, text in headers.items()}}
        return self.send("POST", f"/api/{route}", body, headers)[0].status

    def test_routes_need_this_launch_s_token(self):
        self.start()
        earlier = self.token
        self.start()
        self.assertEqual(self.status(), 200)
        for wrong in (earlier, "", self.token[:-1], self.token + "0", self.token[:-1] + "x"):
            self.assertEqual(self.status(X_Sinew_Token=wrong), 403)
        self.assertEqual(self.send("POST", f"/api/files?token={self.token}", "{}")[0].status, 403)

    def test_it_answers_only_under_its_own_name_and_to_its_own_page(self):
        self.start()
        for host in (f"127.0.0.1:{self.port}", f"localhost:{self.port}"):
            self.assertEqual(self.status(Host=host, Origin=f"http://{host}"), 200)
        for host in (f"example.test:{self.port}", "127.0.0.1", f"localhost:{self.port}0"):
            self.assertEqual(self.status(Host=host), 403)
            self.assertEqual(self.status(Origin=f"http://{host}"), 403)
            self.assertEqual(self.send("GET", "/", headers={"Host": host})[0].status, 403)
        self.assertEqual(self.status(Origin="null"), 403)
        with open("/proc/net/tcp") as table:
            listening = [row.split()[1] for row in table if row.split()[3] == "0A"]
        port = f":{self.port:04X}"
        self.assertEqual([each for each in listening if each.endswith(port)], ["0100007F" + port])

    def test_the_page_needs_no_token_and_nothing_else_is_served(self):
        self.start()
        for path, kind in [("/", "text/html"), ("/app.js", "text/javascript"), ("/app.css", "text/css")]:
            response, content = self.send("GET", path)
            self.assertEqual((response.status, response.headers.get_content_type()), (200, kind))
            self.assertIn("default-src 'self'", response.headers["Content-Security-Policy"])
            self.assertEqual(response.headers["X-Content-Type-Options"], "nosniff")
            self.assertEqual(response.headers["Cache-Control"], "no-store")
            self.assertNotIn(self.token.encode(), content)
        for method, path in [("GET", "/slide.bvh"), ("GET", "/api/files"), ("OPTIONS", "/api/files"), ("PUT", "/a")]:
            response = self.send(method, path)[0]
            self.assertEqual((response.status, response.headers["Access-Control-Allow-Origin"]), (404, None))

    def test_requests_that_are_large_deep_or_malformed(self):
        self.start()
        self.assertEqual(self.status(None, Content_Length=str((16 << 20) + 1)), 413)
        for depth, status in [(64, 200), (65, 413), (100000, 413)]:
            nested = '{"value":' * depth + "1" + "}" * depth
            self.assertEqual(self.status(nested, "settings"), status)
        for body in ("", "{", "[]", '{"pth": 1}', '{"path": 1}', '{"path": ""}', '{"path": "a\\u0000"}'):
            self.assertIn(self.status(body, "open"), (400, 422), body)
        state = self.open()["state"]
        self.failure("limit", "poses", state=state, take=0, first=0, count=2**31 - 1)
        for wrong in ({"take": 1}, {"take": -2}, {"count": -1}, {"first": 2**40}, {"state": 0}):
            self.failure("usage", "poses", **{"state": state, "take": 0, "first": 0, "count": 1, **wrong})
        for first in (-(2**31), 2**31 - 1):
            self.assertTrue(self.bytes_of("poses", state=state, take=0, first=first, count=2))
        for node in (-1, 3):
            self.failure("usage", "mesh", state=state, node=node)
            self.failure("usage", "curves", state=state, take=0, node=node)

    def test_it_hands_its_address_to_the_browser_and_names_a_port_that_is_taken(self):
        opened = self.folder / "opened"
        self.write("bin/xdg-open", f'#!/bin/sh\necho "$@" >{opened}.new; /bin/mv {opened}.new {opened}\n').chmod(0o755)
        self.start("--port", "0", PATH=str(self.folder / "bin"))
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not opened.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(opened.read_text(), self.address + "\n")
        self.assert_refused(["ui", "project", "--no-browser", "--port", self.port], 1, f"port {self.port}")
        self.assert_refused(["ui", "nowhere", "--no-browser"], 1, "nowhere")


class FenceTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.write("project2/far.bvh", bvh())
        self.write("project2/far.level.json", {})
        (self.project / "door").symlink_to("../project2")
        (self.project / "link.bvh").symlink_to("../project2/far.bvh")

    def test_nothing_outside_is_read(self):
        self.start()
        document = self.open()
        for path in ("../project2/far.bvh", str(self.folder / "project2/far.bvh"), "door/far.bvh", "link.bvh"):
            for route in ("open", "file"):
                self.failure("forbidden", route, path=path)
            self.failure("forbidden", "job", input=path, steps=[{"op": "info"}])
            self.failure("forbidden", "preview", document=document["id"], steps=[{"op": "merge", "with": [path]}])
        self.failure("forbidden", "preview", document=document["id"], steps=[{"op": "merge", "with": ["door"]}])

    def test_nor_through_a_folder_a_side_file_a_level_or_a_manifest(self):
        (self.project / "clips").mkdir()
        (self.project / "clips/a.bvh").symlink_to("../link.bvh")
        (self.project / "slide.events.json").symlink_to("../project2/far.level.json")
        self.write("project2/far.setpiece.json", {})
        self.write("project/a.level.json", {"setpieces": {"a": {"file": "../project2/far.setpiece.json"}}})
        self.run_program(BUILD / "make_sample_cutscene", "project/scene", 2)
        (self.project / "scene/shot_1025.fbx").rename(self.folder / "project2/shot.fbx")
        (self.project / "scene/shot_1025.fbx").symlink_to("../../project2/shot.fbx")
        self.start()
        self.failure("forbidden", "open", path="slide.bvh")
        self.failure("forbidden", "job", input="clips", steps=[{"op": "merge"}])
        self.failure("forbidden", "job", input="scene/scene_data/patrol.json", steps=[{"op": "cutscene stitch"}])
        content = self.post("job", {"input": "a.level.json", "steps": [{"op": "setpiece check"}]})[1]
        self.assertIn("outside the project", json.dumps(json.loads(content)))

    def test_nothing_outside_is_written_nor_anything_that_starts_programs(self):
        self.write("project/sinew.json", {"scripts": ["scripts"]})
        (self.project / "loose.bvh").symlink_to("../project2/new.bvh")
        self.start()
        document = self.open()
        outside = ["../new.bvh", str(self.folder / "new.bvh"), "door/new/a.bvh", "link.bvh", "loose.bvh"]
        for path in (*outside, "new/../door/a.bvh", ".git/a.bvh", "scripts/a.bvh", "sinew.json"):
            self.failure("forbidden", "save", document=document["id"], path=path, options={}, overwrite=True)
            self.failure("forbidden", "ask", state=document["state"], steps=[], output=path, overwrite=True)
            self.failure("forbidden", "job", input="slide.bvh", steps=[], output=path, overwrite=True)

    def test_nor_where_an_output_s_name_is_filled_in_later(self):
        (self.project / "slide").symlink_to("../project2")
        self.start()
        self.failure("forbidden", "job", input="slide.bvh", steps=[], output="{take}/a.bvh", overwrite=True)

    def test_a_rig_that_the_project_names_may_be_read_but_not_its_neighbours(self):
        self.write("project2/other.bvh", bvh())
        self.write("project/sinew.json", {"rigs": {"game": {"hero": "../project2/far.bvh"}}})
        self.start()
        [rig] = self.call("project")["rigs"]
        self.assertEqual(rig, {"group": "game", "name": "hero", "path": "../project2/far.bvh"})
        document = self.open(rig["path"])
        self.failure("forbidden", "save", document=document["id"], path=rig["path"], options={}, overwrite=True)
        self.failure("forbidden", "open", path="../project2/other.bvh")
