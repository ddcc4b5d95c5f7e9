"""The CPU time of the main job for one clip, in turns with Blender doing the same retarget.

The job: read a 150-frame clip, retarget it with foot IK, tag its footsteps, and write a skeleton-only FBX.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from measure import SINEW, make_sample_project, run

FRAMES = 150
FPS = 30
BLENDER_CLIPS = 3


def cut_clips(source: Path, folder: Path, count: int) -> None:
    """Overlapping stretches of one long BVH file, thinned to about 30 fps."""
    header, motion = source.read_text().split("MOTION")
    _, frame_time, *rows = motion.strip().splitlines()
    seconds = float(frame_time.split(":")[1])
    stride = max(round(1 / (FPS * seconds)), 1)
    rows = rows[1::stride]
    if len(rows) < FRAMES:
        raise SystemExit(f"{source} is shorter than {FRAMES} frames at {FPS} fps")
    folder.mkdir()
    for number in range(count):
        first = number * 5 % (len(rows) - FRAMES + 1)
        lines = [f"{header}MOTION", f"Frames: {FRAMES}", f"Frame Time: {seconds * stride:.7f}", *rows[first:][:FRAMES]]
        (folder / f"{number}.bvh").write_text("\n".join(lines) + "\n")


def prepare_blender(folder: Path, character: Path) -> list[object]:
    """Blender gets FBX, since its BVH importer is broken in Debian, and the joint maps that sinew found."""
    clips = [folder / f"{number}.fbx" for number in range(BLENDER_CLIPS)]
    for clip in clips:
        run(SINEW, "convert", folder / "in" / f"{clip.stem}.bvh", "-o", clip)
    run(SINEW, "characterize", clips[0], "-o", folder / "actor.map.json")
    run(SINEW, "characterize", character, "-o", folder / "character.map.json")
    script = Path(__file__).with_name("blender_retarget.py")
    options = ["--background", "--factory-startup", "--python-exit-code", 1, "--python", script]
    return ["blender", *options, "--", folder, character, *clips]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clip", type=Path, help="a long BVH file to cut the clips from, in place of the sample walk")
    parser.add_argument("--character", type=Path, help="an FBX character, in place of the sample mannequin")
    parser.add_argument("--clips", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_sample_project(folder, 4 * FRAMES)
        character = (options.character or folder / "mannequin.fbx").resolve()
        cut_clips(options.clip or folder / "mocap/walk.bvh", folder / "in", options.clips)
        steps = [{"op": "retarget", "to": str(character), "skeleton-only": True}, {"op": "footsteps"}]
        recipe = {"rootdir": "in", "extensions": ["bvh"], "steps": steps, "output": "out/{stem}.fbx"}
        (folder / "bench.json").write_text(json.dumps(recipe))
        blender = prepare_blender(folder, character)

        ours, theirs = [], []
        for _ in range(options.rounds):
            ours.append(run(SINEW, "batch", folder / "bench.json", "--force").cpu_seconds / options.clips)
            run(*blender)
            theirs.append(float((folder / "blender_seconds.txt").read_text()))

    ratio = statistics.median(b / a for a, b in zip(ours, theirs))
    print(f"Main job, CPU for one {FRAMES}-frame clip, median of {options.rounds} rounds in turns")
    print(f"  sinew    {statistics.median(ours) * 1000:8.2f} ms")
    print(f"  Blender  {statistics.median(theirs) * 1000:8.2f} ms, without its start-up or loading the character")
    print(f"  sinew is {ratio:.0f} times as fast")


if __name__ == "__main__":
    main()
