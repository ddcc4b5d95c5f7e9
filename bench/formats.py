"""Reading and converting a long clip, in turns with Assimp, and how time and memory grow with its length."""

import argparse
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import fbx_arrays
from measure import SINEW, make_sample_project, peak_bytes, run

FRAMES = 3000
MEGABYTE = 10**6
LEAST_CONVERSION_SPEED_UP = 3
LEAST_LOADING_SPEED_UP = 5
MOST_TIME_FOR_TENFOLD = 12

Command = list[object]


@dataclass
class Clip:
    bvh: Path
    fbx: Path
    inflated_fbx_size: int


def as_clip(source: Path, stem: Path) -> Clip:
    """A BVH or binary FBX source is timed as it is, but for deflating its arrays; sinew makes the other forms."""
    bvh, fbx = stem.with_suffix(".bvh"), stem.with_suffix(".fbx")
    plain = source if fbx_arrays.is_binary(source) else stem.with_suffix(".plain.fbx")
    run(SINEW, "convert", source, "-o", bvh)
    if plain != source:
        run(SINEW, "convert", source, "-o", plain, "--encoding", "binary")
    return Clip(bvh, fbx, fbx_arrays.deflate(plain, fbx))


def repeat_rows(source: Path, target: Path, times: int) -> Path:
    header, motion = source.read_text().split("MOTION")
    _, frame_time, rows = motion.strip().split("\n", 2)
    frames = rows.count("\n") + 1
    with target.open("w") as file:
        file.write(f"{header}MOTION\nFrames: {frames * times}\n{frame_time}\n")
        file.writelines([rows, "\n"] * times)
    return target


def in_turns(first: Command, second: Command, rounds: int) -> tuple[float, float, float]:
    """The median seconds of each, and the median of second / first."""
    pairs = [(run(*first).cpu_seconds, run(*second).cpu_seconds) for _ in range(rounds)]
    firsts, seconds = zip(*pairs)
    return statistics.median(firsts), statistics.median(seconds), statistics.median(b / a for a, b in pairs)


def verdict(line: str, holds: bool) -> bool:
    print(f"  {line}{'' if holds else '  MISSED'}")
    return holds


def race(title: str, ours: Command, theirs: Command, least: float, rounds: int) -> bool:
    a, b, ratio = in_turns(ours, theirs, rounds)
    times = f"sinew {a * 1000:.1f} ms, Assimp {b * 1000:.1f} ms"
    return verdict(f"{title}: {times}: {ratio:.1f} times as fast (at least {least})", ratio >= least)


def growth(title: str, short: Command, long: Command, sizes: tuple[int, int], rounds: int) -> bool:
    _, _, ratio = in_turns(short, long, rounds)
    line = f"{title}, ten times as long: {ratio:.1f} times the time (at most {MOST_TIME_FOR_TENFOLD})"
    holds = verdict(line, ratio <= MOST_TIME_FOR_TENFOLD)
    for command, size in zip((short, long), sizes):
        peak, most = peak_bytes(*command), 4 * size + 16 * MEGABYTE
        memory = f"peak memory {peak / MEGABYTE:.0f} MB (under {most / MEGABYTE:.0f})"
        holds &= verdict(f"{title}, {size / MEGABYTE:.1f} MB inflated: {memory}", peak < most)
    return holds


def compare(folder: Path, source: Path, rounds: int) -> bool:
    clip = as_clip(source, folder / "clip")
    short, long = (as_clip(repeat_rows(clip.bvh, folder / "rows.bvh", n), folder / f"times{n}") for n in (1, 10))

    def convert(path: Path) -> Command:
        return [SINEW, "convert", path, "-o", folder / "ours.glb"]

    def load(path: Path) -> Command:
        return [SINEW, "info", path]

    # Without options Assimp's export does no post-processing, and with --raw neither does its info.
    assimp_convert: Command = ["assimp", "export", clip.fbx, folder / "theirs.glb", "-fglb2"]
    assimp_load: Command = ["assimp", "info", clip.bvh, "--raw", "--silent"]
    fbx_sizes = short.inflated_fbx_size, long.inflated_fbx_size
    bvh_sizes = short.bvh.stat().st_size, long.bvh.stat().st_size
    print(f"Formats, CPU of the whole process on {source.name}, median of {rounds} rounds in turns")
    return all([
        race("FBX to GLB", convert(clip.fbx), assimp_convert, LEAST_CONVERSION_SPEED_UP, rounds),
        race("Loading BVH", load(clip.bvh), assimp_load, LEAST_LOADING_SPEED_UP, rounds),
        growth("FBX to GLB", convert(short.fbx), convert(long.fbx), fbx_sizes, rounds),
        growth("Loading BVH", load(short.bvh), load(long.bvh), bvh_sizes, rounds),
    ])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clip", type=Path, help=f"a long clip in any format, in place of {FRAMES} frames of the walk")
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_sample_project(folder, FRAMES)
        if not compare(folder, options.clip or folder / "mocap/walk.bvh", options.rounds):
            sys.exit(1)


if __name__ == "__main__":
    main()
