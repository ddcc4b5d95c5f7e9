"""A frame of a generated level with everything playing, at a city's size and ten times that; and a live update."""

import base64
import json
import math
import random
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from measure import BUILD, SINEW, run

SETPIECES, TRIGGERS, TIMELINES, ANIMATIONS, BONES, EMITTERS, BODIES = 82, 97, 525, 1013, 2503, 6004, 220
VARIANTS, SECONDS = 10, 4  # different assets of each size
MOST_MILLISECONDS, MOST_GROWTH, MOST_LATENCY = 0.25, 12, 0.2


def asset(bones: int, has_body: bool, chance: random.Random) -> dict[str, Any]:
    """A chain of parts, each of which tumbles and drifts on every frame."""
    data = bytearray()
    views: list[dict[str, int]] = []
    accessors: list[dict[str, Any]] = []

    def add(values: list[float], width: int) -> int:
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": 4 * len(values)})
        data.extend(struct.pack(f"<{len(values)}f", *values))
        accessors.append(
            {
                "bufferView": len(views) - 1,
                "componentType": 5126,
                "count": len(values) // width,
                "type": "SCALAR" if width == 1 else f"VEC{width}",
            }
        )
        return len(accessors) - 1

    times = [frame / 30 for frame in range(30 * SECONDS + 1)]
    clock = add(times, 1)
    corners = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
    points = add([axis for corner in (0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3) for axis in corners[corner]], 3)
    nodes: list[dict[str, Any]] = [{"name": f"part{i}", "mesh": 0, "children": [i + 1]} for i in range(bones)]
    nodes += [{"name": f"UCX_part{bones - 1}_00", "mesh": 0} if has_body else {"name": "end"}]
    samplers: list[dict[str, int]] = []
    channels: list[dict[str, Any]] = []
    for bone in range(bones):
        rates = [chance.uniform(0.5, 3) for _ in range(3)]
        turns = [[math.sin(rate * at) / 2 for rate in rates] for at in times]
        tracks = {
            "translation": add([6 * part for turn in turns for part in turn], 3),
            "rotation": add([part for turn in turns for part in (*turn, (1 - sum(x * x for x in turn)) ** 0.5)], 4),
        }
        for path, values in tracks.items():
            channels.append({"sampler": len(channels), "target": {"node": bone, "path": path}})
            samplers.append({"input": clock, "output": values})
    return {
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "accessors": accessors,
        "bufferViews": views,
        "meshes": [{"primitives": [{"attributes": {"POSITION": points}}]}],
        "animations": [{"name": "Action_Fall", "samplers": samplers, "channels": channels}],
        "buffers": [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode()}],
    }


def write_setpieces(folder: Path) -> None:
    """Timelines are nested three deep, and every other emitter rides on a bone."""
    chance = random.Random(1)
    timelines: list[dict[str, Any]] = [{} for _ in range(TIMELINES)]
    for index in range(ANIMATIONS):
        bones, has_body = 2 + (index < BONES - 2 * ANIMATIONS), index >= ANIMATIONS - BODIES
        path = folder / f"asset_{bones}_{has_body}_{index % VARIANTS}.fbx"
        if not path.exists():
            path.with_suffix(".gltf").write_text(json.dumps(asset(bones, has_body, chance)))
            run(SINEW, "convert", path.with_suffix(".gltf"), "-o", path)
        timelines[index % TIMELINES][f"a{index // TIMELINES}"] = {
            "kind": "animation",
            "file": path.name,
            "time": chance.uniform(0, 0.1),
            "position": [index, 0, 0],
        }
    for index in range(EMITTERS):
        timelines[index % TIMELINES][f"e{index}"] = {
            "kind": "emitter",
            "time": chance.uniform(0, 0.8),
            "duration": SECONDS,
            "params": {"Effect": "dust"},
            **({"on": "a0", "bone": "part1"} if index % 2 else {}),
        }
    for index in range(SETPIECES, TIMELINES):
        timelines[index % (2 * SETPIECES) if index >= 2 * SETPIECES else index - SETPIECES][f"t{index}"] = {
            "kind": "timeline",
            "file": f"{index}.timeline.json",
            "speed": chance.uniform(0.9, 1.1),
        }
    for index, entries in enumerate(timelines):
        (folder / f"{index}.timeline.json").write_text(json.dumps({"entries": entries}))
    for index in range(SETPIECES):
        (folder / f"{index}.setpiece.json").write_text(
            json.dumps({"timelines": {"t": {"file": f"{index}.timeline.json"}}})
        )


def write_level(path: Path, copies: int, shift: float = 0) -> None:
    pieces = {
        f"s{i}": {"file": f"{i % SETPIECES}.setpiece.json", "position": [shift, 0, 40 * i]}
        for i in range(copies * SETPIECES)
    }
    triggers = {
        f"g{i}": {"starts": f"s{i % len(pieces)}", "position": [20, 0, 30 * i]} for i in range(copies * TRIGGERS)
    }
    path.write_text(json.dumps({"setpieces": pieces, "triggers": triggers}))


def latency(level: Path, built: Path) -> float:
    """From saving the level to the new file, in wall time: the median of five."""
    waits = []
    with subprocess.Popen(
        [SINEW, "setpiece", "build", level, "-o", built, "--watch", "--quiet"], stdout=subprocess.DEVNULL
    ) as watcher:
        for shift in range(1, 6):
            time.sleep(0.7)
            earlier, start = built.stat().st_mtime_ns, time.monotonic()
            write_level(level, 1, shift)
            while built.stat().st_mtime_ns == earlier and watcher.poll() is None:
                time.sleep(0.002)
            waits.append(time.monotonic() - start)
        watcher.terminate()
    return sorted(waits)[2]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, costs = Path(name), []
        write_setpieces(folder)
        level, built = folder / "city.level.json", folder / "city.snlevel"
        for copies in (10, 1):
            write_level(level, copies)
            print(run(SINEW, "setpiece", "build", level, "-o", built, "--quiet").output, end="")
            line = run(BUILD / "level_speed", built).output
            costs.append(float(line.split()[0]))
            print(f"  {line}", end="")
        wait = latency(level, built)
        print(f"Ten times the level costs {costs[0] / costs[1]:.1f} times as much")
        print(f"A save is built in {1000 * wait:.0f} ms")
    if costs[1] > MOST_MILLISECONDS or costs[0] > MOST_GROWTH * costs[1] or wait > MOST_LATENCY:
        sys.exit("A target is missed")


if __name__ == "__main__":
    main()
