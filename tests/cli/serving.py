"""Starts `sinew ui` on the folder "project", and calls its routes as the page does."""

import http.client
import json
import os
import re
import subprocess

from harness import PATIENCE_SECONDS, SINEW, ProgramTest, bvh


class ServerTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.project = self.folder / "project"
        self.write("project/slide.bvh", bvh())

    def start(self, *words, **environment):
        environment = {**os.environ, "SINEW_HOME": str(self.folder / "home"), **environment}
        self.server = subprocess.Popen(
            [SINEW, "ui", "project", *(words or ["--no-browser"])],
            cwd=self.folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(self.stop, self.server)
        self.address = self.server.stdout.readline().strip()
        port, self.token = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\?token=([0-9a-f]{32})", self.address).groups()
        self.port = int(port)

    def stop(self, server):
        """It must end cleanly, which under the sanitizers also means without a leak."""
        if server.returncode is None:
            server.terminate()
            log = server.communicate(timeout=PATIENCE_SECONDS)[1]
            self.assertEqual(server.returncode, 0, log)

    def send(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response, response.read()
        finally:
            connection.close()

    def post(self, route, body):
        return self.send("POST", f"/api/{route}", json.dumps(body), {"X-Sinew-Token": self.token})

    def bytes_of(self, route, **body):
        response, content = self.post(route, body)
        self.assertEqual(response.status, 200, content[:500])
        return content

    def call(self, route, **body):
        return json.loads(self.bytes_of(route, **body))

    def failure(self, code, route, **body):
        """The call fails with that code, and changes no file. Returns its message."""
        before = self.files()
        response, content = self.post(route, body)
        self.assertGreaterEqual(response.status, 400, content[:500])
        self.assertEqual(json.loads(content)["code"], code, content)
        self.assertEqual(self.files(), before)
        return json.loads(content)["error"]

    def open(self, path="slide.bvh"):
        return self.call("open", path=path)["document"]

    def apply(self, document, *steps):
        return self.call("apply", document=document["id"], steps=steps)["document"]

    def save(self, document, path, overwrite=False, **options):
        return self.call("save", document=document["id"], path=path, options=options, overwrite=overwrite)["document"]

    def frames(self, state):
        take = self.call("scene", state=state)["takes"][0]
        return take["end"] - take["start"] + 1
