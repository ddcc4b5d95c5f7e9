"""The time and memory of the main job on a whole library, and of a second run that finds nothing to do."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from main_job import FRAMES, cut_clips, write_recipe
from measure import SINEW, make_sample_project

KINDS = 60  # of clips; the rest of the library are links to them
CLIPS_IN_A_FOLDER = 1000
MOST_BYTES_FOR_A_CLIP = 550_000
POLL_SECONDS = 0.02


def make_library(kinds: Path, library: Path, count: int) -> None:
    for number in range(count):
        folder = library / f"session_{number // CLIPS_IN_A_FOLDER}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"clip_{number}.bvh").hardlink_to(kinds / f"{number % KINDS}.bvh")


def note_peaks(process: int, peaks: dict[int, int]) -> None:
    """The most memory that a process and each of its children have held so far, in bytes."""
    try:
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
        children = " ".join(path.read_text() for path in Path(f"/proc/{process}/task").glob("*/children")).split()
    except OSError:  # it has just ended
        return
    if peak:
        peaks[process] = int(peak[1]) * 1024
    for child in children:
        note_peaks(int(child), peaks)


def measure_batch(label: str, recipe: Path, count: int, jobs: int) -> None:
    peaks: dict[int, int] = {}
    start = time.monotonic()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen([SINEW, "batch", recipe, "--jobs", str(jobs)], stdout=output, stderr=output)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            note_peaks(process.pid, peaks)
            time.sleep(POLL_SECONDS)
        wall = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        output.seek(0)
        text = output.read()
    if process.returncode != 0 or f"{count} {label}" not in text.replace(",", ""):
        sys.exit(f"the batch did not end with {count} {label}:\n{text[-2000:]}")
    cpu = ended[2].ru_utime + ended[2].ru_stime
    print(
        f"  {count:6} {label:10} {cpu:7.2f} s of CPU, {cpu / count * 1000:5.2f} ms a clip; {wall:7.2f} s by the clock "
        f"at load {os.getloadavg()[0]:.1f}; {sum(peaks.values()) / 1e6:4.0f} MB in {len(peaks)} processes",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, nargs="+", default=[7200], help="the size of each library")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    print(f"Main job on libraries of {FRAMES}-frame clips, with {options.jobs} workers")
    for count in options.clips:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            if shutil.disk_usage(folder).free < count * MOST_BYTES_FOR_A_CLIP:
                sys.exit(f"{folder} has too little room for {count} clips")
            make_sample_project(folder, 4 * FRAMES)
            cut_clips(folder / "mocap/walk.bvh", folder / "kinds", KINDS)
            make_library(folder / "kinds", folder / "library", count)
            recipe = write_recipe(folder / "built.json", "library", folder / "mannequin.fbx")
            measure_batch("built", recipe, count, options.jobs)
            measure_batch("up to date", recipe, count, options.jobs)


if __name__ == "__main__":
    main()
