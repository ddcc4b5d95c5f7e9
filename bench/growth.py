"""How the time to read, edit and convert grows when a file has four times the nodes, takes, properties and so on."""

import argparse
import sys
import tempfile
from pathlib import Path

import shapes
from measure import SINEW, run

FACTOR = 4
MOST_GROWTH = 9  # linear work gives 4 and somewhat more past the caches, and quadratic work 16
NOISE_SECONDS = 0.1

# Each job reads the shape or what an earlier job wrote. A new frame rate is an edit of every take.
JOBS = [
    ("shape", "a.fbx"), ("a.fbx", "b.fbx", "--fps", "20"), ("a.fbx", "c.fbx", "--encoding", "ascii"),
    ("shape", "a.glb"), ("a.glb", "b.gltf", "--fps", "20"), ("c.fbx", "c.glb"),
    ("a.fbx", "a.bvh"), ("a.bvh", "b.bvh", "--fps", "20"),
]


def seconds_of_jobs(text: str) -> list[float]:
    """Without system time, which is page faults and swings severalfold between equal runs."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "shape").write_text(text)
        return [run(SINEW, "convert", folder / a, "-o", folder / b, *options).user_seconds for a, b, *options in JOBS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20000, help="of things in the larger file")
    parser.add_argument("shapes", nargs="*", help="functions of shapes.py; all by default")
    options = parser.parse_args()
    print(f"Growth from {options.count // FACTOR} to {options.count} things, in user time, for the job that grows most")
    holds = True
    for shape in [shape for shape in shapes.ALL if shape.__name__ in options.shapes or not options.shapes]:
        small, large = (seconds_of_jobs(shape(count)) for count in (options.count // FACTOR, options.count))
        ratios = [b / max(a, NOISE_SECONDS / FACTOR) for a, b in zip(small, large)]
        growth, seconds, job = max(zip(ratios, large, JOBS))
        holds &= growth <= MOST_GROWTH
        mark = "" if growth <= MOST_GROWTH else "  MISSED"
        print(f"  {shape.__name__:24} {growth:4.1f} times, to {seconds:5.2f} s: {' '.join(job)}{mark}", flush=True)
    sys.exit(not holds)


if __name__ == "__main__":
    main()
