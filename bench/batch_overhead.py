"""What a batch costs beyond its steps, at 7,200 and 72,000 tiny clips. It reads Linux's /proc."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from measure import SINEW

JOINT = "OFFSET 0 50 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
CLIP = (f"HIERARCHY\nROOT Hips\n{{\n{JOINT}JOINT Head\n{{\n{JOINT}End Site\n{{\nOFFSET 0 20 0\n}}\n}}\n}}\n"
        "MOTION\nFrames: 2\nFrame Time: 0.1\n0 0 0 0 0 0\n9 0 0 0 0 0\n")
RECIPE = {"rootdir": "in", "extensions": ["bvh"], "steps": [], "output": "out/{stem}.bvh"}
SETTLING_SECONDS = 2  # a younger file is always read again


def run_batch(recipe: Path) -> tuple[float, float, float]:
    """The CPU seconds of the parent and of its workers, and the sum of their peaks in MB."""
    process = subprocess.Popen([SINEW, "batch", recipe, "--jobs", "2"], stderr=subprocess.DEVNULL)
    own = Path(f"/proc/{process.pid}")
    peaks: dict[str, float] = {}
    while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
        with suppress(OSError, IndexError):  # a process has just ended
            for each in [own.name, *(own / f"task/{process.pid}/children").read_text().split()]:
                peaks[each] = int(Path(f"/proc/{each}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
        time.sleep(0.02)
    seconds = [int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in (own / "stat").read_text().split()[13:17]]
    if process.wait() != 0:
        sys.exit("the batch failed")
    return sum(seconds[:2]), sum(seconds[2:]), sum(peaks.values())


def measure(folder: Path, count: int) -> None:
    (folder / "in").mkdir()
    for number in range(count):
        (folder / f"in/clip_{number}.bvh").write_text(CLIP)
    recipe = folder / "recipe.json"
    recipe.write_text(json.dumps(RECIPE))
    time.sleep(SETTLING_SECONDS)
    parent, workers, peak = run_batch(recipe)
    idle, _, _ = run_batch(recipe)
    print(f"| {count:,} | {parent:.2f} s | {workers:.2f} s | {peak:.0f} MB | {idle:.2f} s |", flush=True)


if __name__ == "__main__":
    for clip_count in (7200, 72000):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), clip_count)
