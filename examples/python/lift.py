# /// sinew
# {"help": "Raise a joint with all that hangs from it",
#  "options": [{"type": "lineedit", "name": "joint", "text": "The joint", "default": "Hips"},
#              {"type": "number", "name": "metres", "text": "How far", "default": 0.1}]}
# ///
import numpy

import sinew


def lift(scene: sinew.Scene, joint: str, metres: float) -> None:
    node = scene.node(joint)
    for take in scene.takes:
        poses = take.poses()
        numpy.asarray(poses.positions)[:, node, 1] += metres
        take.set_poses(poses, nodes=node)


if __name__ == "__main__":
    sinew.run_step(lift)
