"""The CPU time of breaking a generated building, with floors, rooms and windows, into 500 pieces."""

import sys
import tempfile
from itertools import product
from pathlib import Path

from measure import SINEW, peak_bytes, run

BAYS, STOREYS, BAY, CELL = (5, 3), 5, 10, 0.35  # a bay is BAY cells wide and high; a cell's side is in metres
PIECES, MOST_SECONDS = 500, 2
Cell = tuple[int, ...]


def is_solid(x: int, y: int, z: int) -> bool:
    if y % BAY == 0:
        return True
    if x in (0, BAYS[0] * BAY) or z in (0, BAYS[1] * BAY):
        along = z if x in (0, BAYS[0] * BAY) else x
        return not (3 <= along % BAY <= 7 and 3 <= y % BAY <= 7)
    if x % BAY == 0:
        return not (4 <= z % BAY <= 6 and y % BAY <= 6)
    return False


def building() -> tuple[str, int]:
    """An OBJ file of the faces between solid and empty cells, and its number of triangles."""
    ranges = (range(count * BAY + 1) for count in (BAYS[0], STOREYS, BAYS[1]))
    cells = {cell for cell in product(*ranges) if is_solid(*cell)}
    points: dict[Cell, int] = {}
    faces = []
    for cell, axis, side in product(sorted(cells), range(3), (0, 1)):
        if tuple(at + (2 * side - 1) * (k == axis) for k, at in enumerate(cell)) in cells:
            continue
        ring = []
        for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))[::2 * side - 1]:
            corner = tuple(at + (side, u, v)[(k - axis) % 3] for k, at in enumerate(cell))
            ring.append(str(points.setdefault(corner, len(points) + 1)))
        faces.append("f " + " ".join(ring))
    lines = ["o Building", *(f"v {x * CELL:.3f} {y * CELL:.3f} {z * CELL:.3f}" for x, y, z in points), *faces]
    return "\n".join(lines) + "\n", 2 * len(faces)


def main() -> None:
    text, triangles = building()
    print(f"{PIECES} pieces from a building of {triangles} triangles")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "building.obj").write_text(text)
        run(SINEW, "convert", folder / "building.obj", "--units", 1, "-o", folder / "building.glb")
        jobs: dict[str, tuple[object, ...]] = {
            "voronoi": (),
            "impact": ("--impact", "4,3,0"),
            "planes": ("--pattern", "planes"),
            "noise": ("--noise", 0.1),
        }
        seconds = {}
        for job, words in jobs.items():
            command = (SINEW, "fracture", folder / "building.glb", "--pieces", PIECES, *words, "-o", folder / "out.glb")
            seconds[job] = run(*command).cpu_seconds
            print(f"  {job:8}{seconds[job]:5.2f} s of CPU  {peak_bytes(*command) / 1e6:5.0f} MB")
    if seconds["voronoi"] > MOST_SECONDS:
        sys.exit(f"Voronoi pieces must take under {MOST_SECONDS} s")


if __name__ == "__main__":
    main()
