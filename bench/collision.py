"""Times `collision` on a building in 300 pieces, and holds it against V-HACD on concave meshes.

    collision.py [VHACD_FOLDER]

VHACD_FOLDER is npm's vhacd-js package, installed anywhere outside the checkout. V-HACD is given a limit on hulls, and
sinew the error that V-HACD reached. Both sets of hulls are then measured alike, as hand-made shapes.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from concave import MESHES, Triangles, building
from measure import SINEW, run

Mesh = dict[str, list[Any]]

PIECES = 300
MOST_POINTS = 32
VHACD_HULLS = 16


def indexed(triangles: Triangles) -> Mesh:
    points, numbers = np.unique(triangles.reshape(-1, 3).round(6), axis=0, return_inverse=True)
    corners = [int(point) for triangle in numbers.reshape(-1, 3) if len(set(triangle)) == 3 for point in triangle]
    return {"points": points.ravel().tolist(), "corners": corners}


def write_obj(path: Path, meshes: dict[str, Mesh]) -> Path:
    lines, first = [], 1
    for name, mesh in meshes.items():
        points = np.reshape(mesh["points"], (-1, 3))
        lines += [f"o {name}", *(f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in points)]
        lines += [f"f {a} {b} {c}" for a, b, c in np.reshape(mesh["corners"], (-1, 3)) + first]
        first += len(points)
    path.write_text("\n".join(lines) + "\n")
    return path


def collide(source: Path, target: Path, *flags: object) -> tuple[dict[str, Any], float]:
    usage = run(SINEW, "collision", source, "-o", target, "--json", *flags)
    return json.JSONDecoder().raw_decode(usage.output[usage.output.index("{"):])[0], usage.cpu_seconds


def measured(path: Path) -> tuple[int, float]:
    result, _ = collide(path, path.with_suffix(".glb"), "--error", 2)
    assert result["meshes"][0]["hand_made"]
    return result["shapes"], result["error_cm"]


def time_pieces(folder: Path) -> None:
    whole = indexed(building())
    pieces = folder / "pieces.glb"
    run(SINEW, "fracture", write_obj(folder / "building.obj", {"building": whole}), "--pieces", PIECES, "-o", pieces)
    result, seconds = min((collide(pieces, folder / "solid.glb") for _ in range(3)), key=lambda pair: pair[1])
    print(f"{len(result['meshes'])} pieces of a building of {len(whole['corners']) // 3} triangles: "
          f"{result['shapes']} shapes, within {result['error_cm']} cm, in {seconds:.2f} s of CPU")


def run_vhacd(package: str, folder: Path, mesh: Mesh) -> dict[str, Any]:
    (folder / "mesh.json").write_text(json.dumps(mesh))
    driver = Path(__file__).with_name("vhacd_driver.js")
    command = ["node", str(driver), package, str(folder / "mesh.json"), str(MOST_POINTS), str(VHACD_HULLS)]
    return dict(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))


def compare(package: str, folder: Path) -> None:
    print(f"{'':12} {'triangles':>9} | V-HACD: hulls, cm, s | sinew: hulls, cm, s | times as fast")
    ours = folder / "ours.gltf"
    for make in MESHES:
        mesh = indexed(make())
        peer = run_vhacd(package, folder, mesh)
        hulls = {f"UCX_M_{number:02}": hull for number, hull in enumerate(peer["hulls"])}
        their_count, their_error = measured(write_obj(folder / "theirs.obj", {"M": mesh, **hulls}))
        flags = ["--shape", "hulls", "--error", max(their_error, 1), "--max-shapes", 256, "--max-points", MOST_POINTS]
        _, seconds = collide(write_obj(folder / "mesh.obj", {"M": mesh}), ours, *flags)
        ours.write_text(ours.read_text().replace("collision_source", "once_from"))  # now they pass for hand-made
        count, error = measured(ours)
        print(f"{make.__name__:12} {len(mesh['corners']) // 3:9} | {their_count:6} {their_error:6.1f} "
              f"{peer['seconds']:6.2f} | {count:5} {error:6.1f} {seconds:6.3f} | {peer['seconds'] / seconds:.0f}",
              flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_pieces(Path(scratch))
        if len(sys.argv) > 1:
            compare(sys.argv[1], Path(scratch))
