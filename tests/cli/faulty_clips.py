"""The sample clips as BVH text, with faults of known size planted in them."""

import re

import numpy as np


class Clip:
    """`rows` has a row for each frame: the hips' position in centimetres, then Z, X and Y angles for each joint."""

    def __init__(self, text):
        self.header, motion = text.split("MOTION")
        _, frame_time, *rows = motion.strip().splitlines()
        self.frame_time = float(frame_time.split(":")[1])
        self.rows = np.array([row.split() for row in rows], float)
        self.joints = re.findall(r"(?:ROOT|JOINT) (\S+)", self.header)

    def angles(self, joint):
        first = 3 + 3 * self.joints.index(joint)
        return self.rows[:, first:first + 3]

    def drifting(self, centimetres_a_frame):
        self.rows[:, 0] += centimetres_a_frame * np.arange(len(self.rows))
        return self

    def sunk(self, centimetres):
        self.rows[:, 1] -= centimetres
        return self

    def teleported(self, frame, centimetres):
        self.rows[frame:, 1] += centimetres
        return self

    def twitching(self, joint, frame, degrees):
        self.angles(joint)[frame, 0] += degrees
        return self

    def flipped(self, joint, frame):
        """From that frame on, the same rotations by their other angles."""
        self.angles(joint)[frame:] = self.angles(joint)[frame:] * [1, -1, 1] + 180
        return self

    def looped(self, frames):
        """Cut to a stride, and eased so that the last pose is the first."""
        self.rows = self.rows[:frames + 1]
        gap = self.rows[-1] - self.rows[0]
        gap[2] = 0
        self.rows -= np.outer(np.linspace(0, 1, frames + 1), gap)
        return self

    def opened(self, joint, degrees):
        self.angles(joint)[:, 0] += np.linspace(0, degrees, len(self.rows))
        return self

    def __str__(self):
        rows = "".join(" ".join(f"{value:.6f}" for value in row) + "\n" for row in self.rows)
        return f"{self.header}MOTION\nFrames: {len(self.rows)}\nFrame Time: {self.frame_time}\n{rows}"
