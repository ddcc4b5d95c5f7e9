"""The CPU time and peak memory of stitching, splitting and rebuilding a long generated scene."""

import sys
import tempfile
from pathlib import Path

from measure import BUILD, SINEW, peak_bytes, run

SHOTS, FRAMES, CHARACTERS = 60, 90, 6
MOST_SECONDS, MOST_BYTES = 10, 2e9


def main() -> None:
    print(f"{SHOTS} shots of {FRAMES} frames at 30 fps, each with {CHARACTERS} characters")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(BUILD / "make_sample_cutscene", folder, SHOTS, FRAMES, CHARACTERS)
        jobs = {
            "stitch": (folder / "scene_data/patrol.json", "-o", folder / "sequence.fbx"),
            "split": (folder / "sequence.fbx", "-o", folder / "parts"),
            "rebuild": (folder / "parts", "-o", folder / "rebuilt"),
        }
        seconds, peaks = {}, {}
        for job, words in jobs.items():
            peaks[job] = peak_bytes(SINEW, "cutscene", job, *words)
            seconds[job] = run(SINEW, "cutscene", job, *words).cpu_seconds
            print(f"  {job:8}{seconds[job]:5.1f} s of CPU  {peaks[job] / 1e6:5.0f} MB")
    if seconds["stitch"] + seconds["split"] > MOST_SECONDS or max(peaks["stitch"], peaks["split"]) > MOST_BYTES:
        sys.exit(f"Stitching and splitting must take under {MOST_SECONDS} s and {MOST_BYTES / 1e9:.0f} GB")


if __name__ == "__main__":
    main()
