"""The keys and types of JSON that sinew gives, as a tour of its commands, its server and its library finds them."""

import ctypes
import http.client
import json
import os
import re
import shutil
import subprocess
import time
from collections import defaultdict
from pathlib import Path
from typing import Iterator, Optional

from .facts import Facts, Json

PATIENCE_SECONDS = 300
POLL_SECONDS = 0.05
SAMPLE_FRAMES = 45
TYPES = {bool: "bool", int: "number", float: "number", str: "text"}
# An object under one of these is keyed by what the input happens to hold.
MAPS = {"files", "legs", "namespaces", "params", "properties", "property_types", "roles", "sets", "shapes", "sockets",
        "stamps", "uses", "value"}
Samples = Iterator[tuple[str, Json]]


class TourError(Exception):
    pass


def _types_in(value: Json, path: str, objects: dict[str, dict[str, set[str]]]) -> set[str]:
    """A null says nothing of a type."""
    if isinstance(value, list):
        return {f"[{each}]" for item in value for each in _types_in(item, f"{path}[]", objects)} or {"[]"}
    if not isinstance(value, dict):
        return set() if value is None else {TYPES[type(value)]}
    for key, item in value.items():
        types = objects[path].setdefault(key, set())
        if key == "default":  # it has the type of whichever option it belongs to
            types.add("any")
        else:
            types |= _types_in({} if key in MAPS and isinstance(item, dict) else item, f"{path}.{key}", objects)
    return {"object"}


def shape_facts(samples: Samples) -> Facts:
    """One for each kind of object, with the types of its keys."""
    objects: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for name, value in samples:
        _types_in(value, name, objects)
    return {path: {key: "|".join(sorted(types - {"[]"} or types)) or "?" for key, types in sorted(keys.items())}
            for path, keys in objects.items()}


def type_kept(old: Optional[str], new: Optional[str]) -> str:
    if old is None or old == new or (new and (old == "?" or (old == "[]" and new.startswith("[")))):
        return ""
    return f"was {old}, and is " + ("gone" if new is None else "now null" if new == "?" else f"now {new}")


class Tour:
    def __init__(self, repository: Path, build: Path, folder: Path) -> None:
        self.build, self.folder = build, folder
        self.calls = (repository / "tests/promises/tour.txt").read_text(encoding="utf-8").splitlines()
        self.environment = {**os.environ, "SINEW_HOME": str(folder / "home")}
        shutil.copytree(repository / "tests/fixtures/v1", folder / "v1")
        self.run("make_sample_project", [".", str(SAMPLE_FRAMES)])
        self.run("make_sample_cutscene", ["scene"])
        (folder / "broken.level.json").write_text('{"setpieces": {"lost": {"file": "lost.setpiece.json"}}}')

    def run(self, program: str, words: list[str], status: int = 0, within: str = "") -> str:
        done = subprocess.run([self.build / program, *words], cwd=self.folder / within, env=self.environment,
                              capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS)
        if done.returncode != status:
            raise TourError(f"`{program} {' '.join(words)}` ended with status {done.returncode}: {done.stderr.strip()}")
        return done.stdout

    def ask(self, *words: str, within: str = "") -> Json:
        return json.loads(self.run("sinew", [*words, "--json"], within=within))

    def commands(self) -> Samples:
        names = {each["name"] for each in self.ask("help")["commands"]}
        for line in self.calls:
            words = line.removeprefix("!").split()
            if not words or line.startswith("#"):
                continue
            printed = self.run("sinew", [*words, "--json"], status=int(line.startswith("!")))
            if not printed:
                raise TourError(f"`sinew {' '.join(words)}` printed no result")
            if words[0] == "batch":
                events = map(json.loads, printed.splitlines())  # only a slow run tells of its progress
                yield from ((f"batch {each['event']}", each) for each in events if each["event"] != "progress")
            else:
                yield " ".join(words[:2]) if " ".join(words[:2]) in names else words[0], json.loads(printed)
        yield "project", self.ask("project", within="v1/project")
        yield from self.recording()

    def recording(self) -> Samples:
        call = [str(self.build / "sinew"), *"record --port 0 --seconds 0.2 -o take.glb --json".split()]
        with subprocess.Popen(call, cwd=self.folder, env=self.environment, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as recorder:
            try:
                assert recorder.stderr
                port = re.findall(r"127\.0\.0\.1:(\d+)", recorder.stderr.readline())
                if not port:
                    raise TourError("`sinew record` did not say where it listens")
                self.run("sinew", ["stream", "mocap/run.bvh", "--port", port[0], "--speed", "4"])
                yield "record", json.loads(recorder.communicate(timeout=PATIENCE_SECONDS)[0])
            finally:
                recorder.kill()

    def files(self) -> Samples:
        """Those that are written for other programs to read, after `commands`."""
        for name, pattern in {"events": "corrected.events.json", "bodies": "assets/*_Bodies.json",
                              "batch report": "v1/.sinew/recipe.json.runs/*1.json"}.items():
            for path in self.folder.glob(pattern):
                yield f"file of {name}", json.loads(path.read_bytes())

    def library(self) -> Samples:
        library = ctypes.CDLL(str(self.build / "libsinew.so"))
        library.sinew_session_new.restype = ctypes.c_void_p
        library.sinew_report.restype = library.sinew_error.restype = ctypes.c_char_p
        session, scene, text = ctypes.c_void_p(library.sinew_session_new()), ctypes.c_void_p(), ctypes.c_char_p()

        def call(function: str, *arguments: object) -> None:
            if getattr(library, function)(session, *arguments) != 0:
                raise TourError(f"{function} failed: {library.sinew_error(session).decode()}")

        job = {"input": str(self.folder / "mocap/run.bvh"), "steps": [], "output": str(self.folder / "out.glb")}
        call("sinew_run", json.dumps(job).encode(), None, None)
        yield "sinew_report", json.loads(library.sinew_report(session))
        call("sinew_tools", os.fsencode(self.folder / "v1/project"), ctypes.byref(text))
        yield "sinew_tools", json.loads(text.value or b"")
        job = {"input": str(self.folder / "v1/arm.fbx"), "steps": []}
        call("sinew_scene_open", json.dumps(job).encode(), None, None, ctypes.byref(scene))
        queries: list[Json] = [{}, {"node": "tip"}, {"take": 0}, {"take": 0, "layer": 0}]
        for query in queries:
            call("sinew_scene_get", scene, json.dumps(query).encode(), ctypes.byref(text))
            yield " ".join(["sinew_scene_get", *query]), json.loads(text.value or b"")
        library.sinew_scene_free(scene)
        library.sinew_session_free(session)

    def server(self) -> Samples:
        with subprocess.Popen([str(self.build / "sinew"), "ui", ".", "--no-browser"], cwd=self.folder, text=True,
                              env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                assert server.stdout
                address = re.search(r":(\d+)/\?token=(\w+)", server.stdout.readline())
                if not address:
                    raise TourError("`sinew ui` did not print its address")
                yield from _visit_routes(int(address[1]), address[2])
            finally:
                server.terminate()


def _visit_routes(port: int, token: str) -> list[tuple[str, Json]]:
    answers = []

    def post(route: str, status: int = 200, /, **body: object) -> Json:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
        connection.request("POST", f"/api/{route}", json.dumps(body), {"X-Sinew-Token": token})
        response = connection.getresponse()
        answer = json.load(response)
        connection.close()
        if response.status != status:
            raise TourError(f"the route {route} answered {response.status}: {answer}")
        answers.append((f"route {route}" if status == 200 else "route, failing", answer))
        return answer

    steps = [{"op": "convert"}]
    for path in "hero.fbx", "v1/duel.fbx", "v1/arm.fbx":
        document = post("open", path=path)["document"]
        post("scene", state=document["state"])
    post("curves", state=document["state"], take=0, node=0)
    post("ask", state=document["state"], steps=steps)
    for route in "preview", "apply":
        post(route, document=document["id"], steps=[{"op": "bake"}])
    for route in "undo", "redo":
        post(route, document=document["id"])
    post("save", document=document["id"], path="saved.fbx", options={}, overwrite=False)
    post("documents")
    post("close", document=document["id"])
    post("job", input="mocap/run.bvh", steps=steps, output="job.glb")
    post("open", 400)

    level = post("level", path="v1/level/yard.level.json", edits=[])
    post("level_save", path="v1/level/yard.level.json", edits=[], stamps=level["stamps"], overwrite=False)
    post("level_build", build=level["build"], output="yard.snlevel", stamp=None, overwrite=False)
    post("live_start", port=0, rig=None)
    post("recipe", recipe="animation-export")
    post("recipe_files", recipe="v1/recipe.json", values={})
    batch = post("batch", recipe="v1/recipe.json", values={}, force=False)
    post("audit", folder="mocap", values={})
    while any(each["state"] == "running" for each in post("runs")["runs"]):
        time.sleep(POLL_SECONDS)
    post("run", id=batch["id"], output_from=0, log_from=0)
    for route in "project", "files", "settings", "recipes", "live_stop":
        post(route)
    return answers
