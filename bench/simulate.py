"""The CPU time of baking 10 seconds of the sample tower's collapse, in 300 pieces."""

import json
import sys
import tempfile
from pathlib import Path

from measure import BUILD, SINEW, run

PIECES, SECONDS, MOST_SECONDS = 300, 10, 20
SETUP = Path(__file__).resolve().parent.parent / "examples/setpieces/tower/setup.json"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(BUILD / "make_sample_setpieces", folder)
        pieces = folder / "pieces.fbx"
        run(SINEW, "fracture", folder / "tower/model/tower.fbx", "--node", "Tower", "--pieces", PIECES, "-o", pieces)
        jobs: dict[str, tuple[object, ...]] = {"the example's set-up": ("--setup", SETUP), "no options": ()}
        slowest = 0.0
        for job, words in jobs.items():
            usage = run(SINEW, "simulate", pieces, *words, "--duration", f"{SECONDS}s", "--json", "--quiet",
                        "-o", folder / "out.fbx")
            result = json.loads(usage.output)
            print(f"{job:22}{usage.cpu_seconds:5.1f} s of CPU; {result['moved']} of {result['pieces']} pieces move, "
                  f"and {result['broken']} of {result['bonds']} bonds break")
            slowest = max(slowest, usage.cpu_seconds)
    if slowest > MOST_SECONDS:
        sys.exit(f"{SECONDS} s of a collapse must take under {MOST_SECONDS} s")


if __name__ == "__main__":
    main()
