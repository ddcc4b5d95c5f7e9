"""Scores `sinew footsteps` against force plates, on clips as they are and disturbed.

usage: footsteps.py FOLDER

Beside each NAME.bvh (Y up, in centimetres) lies NAME.steps.json. For each foot joint, LeftFoot and RightFoot, it has
the seconds of its "steps" and "lifts", and it lists the "spans" of time in which every step is labelled.
"""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import mocap_file
from measure import SINEW, run
from mocap_file import Array, Clip, turns

TOLERANCE = 0.05  # seconds
FEET = ("LeftFoot", "RightFoot")
STAIR_RISE, STAIR_RUN = 17, 60  # centimetres: about one stair to a step

Variants = Iterator[tuple[Clip, float]]  # with the time of the original at which each starts


def as_captured(clip: Clip) -> Variants:
    yield clip, 0


def thinned(fps: int) -> Callable[[Clip], Variants]:
    def each_phase(clip: Clip) -> Variants:
        stride = round(1 / clip.frame_time / fps)
        for phase in range(stride):
            yield clip.copy(slice(phase, None, stride)), phase * clip.frame_time

    return each_phase


def tilted(clip: Clip) -> Variants:
    for axis, degrees in ((0, 12), (0, -12), (2, 12), (2, -12)):
        made, tilt = clip.copy(), turns(axis, np.array([degrees]))[0]
        root = made.joints[0]
        root.positions, root.rotations = root.positions @ tilt.T, tilt @ root.rotations
        yield made, 0


def stair_heights(ankle: Array, frame_time: float, rise: float) -> Array:
    """The foot changes level only while it moves fast, by how far it then goes."""
    moves = np.linalg.norm(np.gradient(ankle[:, ::2], axis=0), axis=1)
    pace = np.maximum(moves - max(0.5 * moves.max(), 150 * frame_time), 0)
    along = np.linalg.norm(ankle[:, ::2] - ankle[0, ::2], axis=1)
    edges = [0, *(np.flatnonzero((pace[:-1] > 0) & (pace[1:] == 0)) + 1), len(pace)]
    heights = np.zeros(len(pace))
    for first, end in zip(edges, edges[1:]):
        level = rise * round(along[end - 1] / STAIR_RUN)
        if pace[first:end].any():
            heights[first:end] += (level - heights[first]) * pace[first:end].cumsum() / pace[first:end].sum()
            heights[end:] = level
    return heights


def on_stairs(clip: Clip) -> Variants:
    """The shins stretch to put the feet there."""
    for rise in (STAIR_RISE, -STAIR_RISE):
        made = clip.copy()
        heights = [stair_heights(clip.world(clip.index(foot))[0], clip.frame_time, rise) for foot in FEET]
        body = np.mean(heights, axis=0)
        made.joints[0].positions[:, 1] += body
        for foot, height in zip(FEET, heights):
            joint = made.joints[made.index(foot)]
            joint.positions += made.world(joint.parent)[1][:, 1] * (height - body)[:, None]
        yield made, 0


def noisy(clip: Clip) -> Variants:
    for seed in range(2):
        made, random = clip.copy(), np.random.default_rng(seed)
        made.joints[0].positions += random.normal(0, 0.2, made.joints[0].positions.shape)
        for joint in made.joints:
            for axis in range(3):
                joint.rotations = joint.rotations @ turns(axis, random.normal(0, 0.2, len(joint.rotations)))
        yield made, 0


def in_other_units(clip: Clip) -> Variants:
    for scale in (0.01, 1 / 2.54):
        made = clip.copy()
        for joint in made.joints:
            joint.positions, joint.offset = joint.positions * scale, joint.offset * scale
        yield made, 0


def without_toes(clip: Clip) -> Variants:
    """An end site of no length is all that the foot keeps."""
    made, feet = clip.copy(), [clip.index(foot) for foot in FEET]
    for joint in made.joints:
        if joint.parent in feet:
            joint.name, joint.offset = "", np.zeros(3)
        elif joint.parent >= 0 and not made.joints[joint.parent].name:
            joint.parent = len(made.joints)
    yield made, 0


def in_place(clip: Clip) -> Variants:
    made = clip.copy()
    made.joints[0].positions[:, ::2] = 0
    yield made, 0


DISTURBANCES: dict[str, Callable[[Clip], Variants]] = {
    "As captured": as_captured,
    "About 30 fps, every phase": thinned(30),
    "About 15 fps, every phase": thinned(15),
    "Ground tilted by 12°, four ways": tilted,
    "Up and down stairs": on_stairs,
    "Noise of 2 mm and 0.2° a joint": noisy,
    "Metres and inches": in_other_units,
    "No toes": without_toes,
    "Root's travel removed": in_place,
}


def labelled_clips(folder: Path) -> Iterator[tuple[Clip, Any]]:
    for path in sorted(folder.glob("*.steps.json")):
        yield mocap_file.read(path.with_suffix("").with_suffix(".bvh")), json.loads(path.read_text())


class Score:
    """Pairs events with labels one to one, within the tolerance."""

    def __init__(self, suffix: str, key: str) -> None:
        self.suffix, self.key = suffix, key
        self.errors: list[float] = []
        self.found = self.labelled = 0

    def add(self, events: list[Any], labels: Any, start: float) -> None:
        def counts(time: float | None) -> bool:
            return time is not None and any(first <= time <= last for first, last in labels["spans"])

        for foot, times in labels.get(self.key, {}).items():
            wanted = list(filter(counts, times))
            found = [event["time"] + start for event in events if event["name"] == foot + self.suffix]
            found = [time for time in found if counts(time) and time >= self.first_known(labels, foot)]
            self.found += len(found)
            self.labelled += len(wanted)
            for time in wanted:
                if near := [other for other in found if abs(other - time) <= TOLERANCE]:
                    found.remove(near[0])
                    self.errors.append(near[0] - time)

    def first_known(self, labels: Any, foot: str) -> float:
        """A lift is labelled only after a labelled step."""
        return min(labels["steps"][foot], default=np.inf) if self.key == "lifts" else 0

    def __str__(self) -> str:
        errors = 1000 * np.array(self.errors or [np.nan])
        f1 = 2 * len(self.errors) / max(self.found + self.labelled, 1)
        return f"{self.labelled} | {f1:.3f} | {errors.mean():+.0f} ± {errors.std():.0f}"


def main(folder: Path) -> None:
    clips = list(labelled_clips(folder))
    print("| Clips | Steps | F1 | Error, ms | Lifts | F1 | Error, ms |\n|" + " --- |" * 7)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "clip.bvh"
        for name, disturb in DISTURBANCES.items():
            scores = Score("step", "steps"), Score("Lift", "lifts")
            for clip, labels in clips:
                for variant, start in disturb(clip):
                    mocap_file.write(variant, path)
                    output = run(SINEW, "footsteps", path, "--lifts", "--json").output
                    for score in scores:
                        score.add(json.loads(output[output.index("{"):])["takes"][0]["events"], labels, start)
            print(f"| {name} | {scores[0]} | {scores[1]} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
