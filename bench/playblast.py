"""The CPU time for a frame of a 720p playblast of one character, encoding included, in turns with Blender's.

Both look through the same camera. sinew antialiases and draws a floor, a shadow and burn-ins, and its time holds
starting and loading. Blender's Workbench does none of that, and its start-up, loading and first frames are left out.
The target is for Blender with antialiasing off. It is also timed without its tone curve and dithering, which is faster.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Sequence

from measure import BUILD, SINEW, run

FRAMES = 150
BLENDER_FRAMES = 15
TARGET = 10


def make_shot(folder: Path) -> Path:
    """In the third shot, the character stays in the picture."""
    run(BUILD / "make_sample_cutscene", folder, 3, FRAMES, 1)
    return folder / "shot_1030.fbx"


def compare(label: str, ours: Sequence[float], theirs: Sequence[float]) -> float:
    ratio = statistics.median(b / a for a, b in zip(ours, theirs))
    print(f"  {label:40} {statistics.median(theirs) * 1000:6.1f} ms; sinew is {ratio:.1f} times as fast")
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shot", type=Path, help="a binary FBX file with one camera, in place of the sample shot")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shot = options.shot or make_shot(folder)
        script = Path(__file__).with_name("playblast_blender.py")
        blender = ["xvfb-run", "--auto-servernum", "blender", "--background", "--factory-startup"]
        ours, theirs = [], []
        for _ in range(options.rounds):
            usage = run(SINEW, "playblast", shot, "-o", folder / "sinew.mp4", "--json", "--quiet")
            result = json.loads(usage.output)
            if result["format"] != "mp4":
                sys.exit("ffmpeg is missing")
            (video,) = result["videos"]
            ours.append(usage.cpu_seconds / video["frames"])
            frames = (video["start_frame"], video["end_frame"], BLENDER_FRAMES)
            run(*blender, "--python-exit-code", 1, "--python", script, "--", folder, shot, *frames)
            theirs.append(json.loads((folder / "blender_seconds.json").read_text()))

    print(f"Playblast, CPU for one 720p frame with encoding, median of {options.rounds} rounds in turns")
    print(f"  {'sinew':40} {statistics.median(ours) * 1000:6.1f} ms")
    usual, lean = zip(*theirs)
    ratio = compare("Blender Workbench, no antialiasing", ours, usual)
    compare("  and no tone curve or dithering", ours, lean)
    if ratio < TARGET:
        sys.exit(f"MISSED: the target is {TARGET} times")


if __name__ == "__main__":
    main()
