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


def write_recipe(path: Path, rootdir: str, character: Path, skeleton_only: bool = True) -> Path:
    steps = [{"op": "retarget", "to": str(character), "skeleton-only": skeleton_only}, {"op": "footsteps"}]
    recipe = {"rootdir": rootdir, "extensions": ["bvh", "fbx"], "steps": steps, "output": path.stem + "/{stem}.fbx"}
    path.write_text(json.dumps(recipe))
    return path


def convert_clips(folder: Path) -> None:
    recipe = {"rootdir": "in", "extensions": ["bvh"], "steps": [{"op": "convert"}], "output": "fbx/{stem}.fbx"}
    (folder / "convert.json").write_text(json.dumps(recipe))
    run(SINEW, "batch", folder / "convert.json")


def prepare_blender(folder: Path, character: Path) -> list[object]:
    """Blender gets FBX, since its BVH importer is broken in Debian, and the joint maps that sinew found."""
    clips = [folder / f"fbx/{number}.fbx" for number in range(BLENDER_CLIPS)]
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
        convert_clips(folder)
        recipes = {
            "from BVH": write_recipe(folder / "from_bvh.json", "in", character),
            "from FBX": write_recipe(folder / "from_fbx.json", "fbx", character),
            "from FBX, with the mesh": write_recipe(folder / "with_mesh.json", "fbx", character, skeleton_only=False),
        }
        blender = prepare_blender(folder, character)

        ours: dict[str, list[float]] = {label: [] for label in recipes}
        theirs = []
        for _ in range(options.rounds):
            for label, recipe in recipes.items():
                ours[label].append(run(SINEW, "batch", recipe, "--force").cpu_seconds / options.clips)
            run(*blender)
            theirs.append(float((folder / "blender_seconds.txt").read_text()))

    print(f"Main job, CPU for one {FRAMES}-frame clip, median of {options.rounds} rounds in turns")
    print(f"  {'Blender':30} {statistics.median(theirs) * 1000:8.2f} ms, without its start-up or loading the character")
    for label, seconds in ours.items():
        ratio = statistics.median(b / a for a, b in zip(seconds, theirs))
        print(f"  sinew {label:24} {statistics.median(seconds) * 1000:8.2f} ms, {ratio:.0f} times as fast")


if __name__ == "__main__":
    main()
