# /// sinew
# {"help": "Refuse takes that are too long", "saves": false,
#  "options": [{"type": "number", "name": "most-seconds", "text": "The longest allowed", "default": 10}]}
# ///
from typing import Iterator

import sinew


def check(scene: sinew.Scene, most_seconds: float) -> Iterator[str]:
    for take in scene.takes:
        if take.stop - take.start > most_seconds:
            yield f"{take.name} lasts {take.stop - take.start:.1f} s, and the most is {most_seconds:g} s"


if __name__ == "__main__":
    sinew.run_validator(check)
