"""The CPU time of each tool on a generated clip and on one ten times as long, so that linear time shows."""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import SINEW, make_sample_project, run

FACTOR = 10
MOST_GROWTH = 25  # linear work gives 10 and somewhat more past the caches, and quadratic work 100
NOISE_SECONDS = 0.005
ROUNDS = 3

# A command line for each tool, where @ is the sample project's folder. It also holds hero.fbx: the mannequin, walking.
TOOLS = [
    "retarget @/mocap/walk.bvh --to @/mannequin.fbx -o @/out.fbx",
    "combine @/mocap/walk.bvh @/mocap/run.bvh --to @/four_arms.glb -o @/out.glb",
    "deliver @/mocap --to @/mannequin.fbx -o @/delivery",
    "add-joints @/hero.fbx --aim aim --attach weapon=right_hand -o @/out.fbx",
    "footsteps @/hero.fbx",
    "events @/hero.fbx --add Shout --at end -o @/out.fbx",
    "quality @/hero.fbx",
    "audit @/mocap -o @/audit.html",
    "freeze @/hero.fbx --at start,end -o @/out.fbx",
    "mirror @/hero.fbx -o @/out.fbx",
    "hinge @/hero.fbx -o @/out.fbx",
    "root-motion @/hero.fbx --mode remove -o @/out.fbx",
    "pin @/hero.fbx -o @/out.fbx",
    "smooth @/hero.fbx -o @/out.fbx",
    "loop @/hero.fbx --find-seam -o @/out.fbx",
    "join @/hero.fbx @/hero.fbx --seam-search 0.5s -o @/out.fbx",
    "import-xsens @/mocap -o @/out.fbx",
    "rig apply @/hero.fbx --rig @/hero.rig -o @/controls.fbx",
    "rig match @/controls.fbx --control arms --to ik -o @/out.fbx",
    "rig space @/controls.fbx --control followers --to driver_root -o @/out.fbx",
    "rig bake @/controls.fbx -o @/out.fbx",
    "rig attach @/hero.fbx --prop grapple -o @/out.fbx",
    "rig bake-wind @/windy.fbx -o @/out.fbx",
    "secondary @/hero.fbx --chain upperarm_? --bounce head --collider pelvis,spine_03=0.13 -o @/out.fbx",
    "trim @/hero.fbx --range 10..end -o @/out.fbx",
    "resample @/hero.fbx --fps 60 -o @/out.fbx",
    "euler-filter @/hero.fbx -o @/out.fbx",
    "reduce @/hero.fbx -o @/out.fbx",
    "key set @/hero.fbx --node * --range start..end --value rotate.x=5 --relative -o @/out.fbx",
    "layer merge @/layered.fbx -o @/out.fbx",
    "convert @/layered.glb -o @/out.glb --fps 60",
    "rotation-order @/layered.fbx --to zxy -o @/out.fbx",
    "pose mirror @/layered.fbx --layer Polish -o @/out.fbx",
]


def prepare(folder: Path, frames: int) -> Path:
    make_sample_project(folder, frames)
    run(SINEW, "retarget", folder / "mocap/walk.bvh", "--to", folder / "mannequin.fbx", "-o", folder / "hero.fbx")
    run(SINEW, "rig", "build", folder / "mannequin.fbx", "-o", folder / "hero.rig")
    layered = folder / "layered.fbx"
    run(SINEW, "layer", "add", folder / "hero.fbx", "--name", "Polish", "-o", layered)
    run(SINEW, "pose", "mirror", layered, "--layer", "Polish", "--range", "10..40", "-o", layered)
    run(SINEW, "convert", layered, "-o", folder / "layered.glb")
    windy = folder / "windy.fbx"
    run(SINEW, "rig", "attach", folder / "hero.fbx", "--prop", "grapple", "-o", windy)
    run(SINEW, "key", "set", windy, "--node", "grapple:root", "--value", "wave=0.05", "--at", 0, "-o", windy)
    return folder


def seconds(tool: str, folder: Path) -> float:
    words = [word.replace("@", str(folder)) for word in tool.split()]
    return min(run(SINEW, *words).cpu_seconds for _ in range(ROUNDS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=1000, help="of the shorter clip")
    parser.add_argument("tools", nargs="*", help="commands; all by default")
    options = parser.parse_args()
    lengths = (options.frames, options.frames * FACTOR)
    print(f"CPU time of each tool, with reading and writing; the best of {ROUNDS}")
    print(f"  {'frames':16} {lengths[0]:9} {lengths[1]:9}")
    holds = True
    with tempfile.TemporaryDirectory() as name:
        folders = [prepare(Path(name) / str(frames), frames) for frames in lengths]
        for tool in [tool for tool in TOOLS if tool.split()[0] in options.tools or not options.tools]:
            short, long = (seconds(tool, folder) for folder in folders)
            growth = long / max(short, NOISE_SECONDS)
            holds &= growth <= MOST_GROWTH
            mark = "" if growth <= MOST_GROWTH else "  MISSED"
            times = f"{short * 1000:6.0f} ms {long * 1000:6.0f} ms"
            print(f"  {tool.split(' @')[0]:16} {times} {growth:5.1f} times{mark}", flush=True)
    sys.exit(not holds)


if __name__ == "__main__":
    main()
