"""The CPU time and peak memory of an audit of a large library of generated clips, some with faults planted."""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

from measure import SINEW, make_sample_project, peak_bytes, run

FRAMES = 150
KINDS = 60  # of clips; the rest of the library are links to them


def with_faults(text: str, chance: random.Random) -> str:
    """Drifts and sinks the hips, mostly by a little, and now and then throws one angle off for a frame."""
    header, motion = text.split("Frame Time:")
    frame_time, *lines = motion.strip().splitlines()
    rows = [[float(word) for word in line.split()] for line in lines]
    drift, depth = chance.lognormvariate(-2.3, 0.9), chance.lognormvariate(0, 0.9)
    for frame, row in enumerate(rows):
        row[0] += drift * frame
        row[1] -= depth
    if chance.random() < 0.4:
        chance.choice(rows)[3 * chance.randrange(2, 11)] += chance.uniform(2, 25)
    body = "".join(" ".join(f"{value:.4f}" for value in row) + "\n" for row in rows)
    return f"{header}Frame Time: {frame_time}\n{body}"


def make_library(project: Path, library: Path, count: int) -> None:
    chance = random.Random(1)
    library.mkdir()
    names = [f"{('walk', 'run', 'turn')[number % 3]}_{number:04}.fbx" for number in range(count)]
    for name in names[:KINDS]:
        clip = (project / name).with_suffix(".bvh")
        clip.write_text(with_faults((project / "mocap" / f"{name.split('_')[0]}.bvh").read_text(), chance))
        run(SINEW, "convert", clip, "-o", library / name)
    for number, name in enumerate(names[KINDS:]):
        (library / name).hardlink_to(library / names[number % KINDS])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=7200)
    parser.add_argument("--page", type=Path, help="where to keep the larger library's page")
    options = parser.parse_args()
    print(f"Audit of FBX clips of {FRAMES} frames, with its page")
    with tempfile.TemporaryDirectory() as name:
        project, page = Path(name), Path(name) / "audit.html"
        make_sample_project(project, FRAMES)
        for count in (options.clips // 10, options.clips):
            make_library(project, project / str(count), count)
            command = (SINEW, "audit", project / str(count), "-o", page)
            seconds, peak, size = run(*command).cpu_seconds, peak_bytes(*command), page.stat().st_size
            print(f"  {count:5} clips  {seconds:5.1f} s of CPU  {peak / 1e6:4.0f} MB  page {size / 1e6:.1f} MB")
        if options.page:
            shutil.copy(page, options.page)


if __name__ == "__main__":
    main()
