"""Plain data that is read from a scene. Editing it changes nothing until it is written back."""

from __future__ import annotations

import enum
from dataclasses import dataclass, fields, replace
from typing import Any

from ._arrays import Array, portable


@dataclass(eq=False)
class _Arrays:
    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(portable(getattr(self, field.name)) for field in fields(self))

    def __copy__(self) -> Any:
        return replace(self)


@dataclass(eq=False)
class Poses(_Arrays):
    """Every node in the world, in metres with Y up. `numpy.asarray` views each array without a copy.

    times:     (frames,), seconds
    positions: (frames, nodes, 3)
    rotations: (frames, nodes, 4), quaternions as x, y, z, w
    scales:    (frames, nodes, 3)
    """

    times: Array
    positions: Array
    rotations: Array
    scales: Array


class Interpolation(enum.IntEnum):
    """The way from a key to the next."""

    LINEAR = 0
    HOLD = 1
    HOLD_NEXT = 2
    CUBIC = 3


@dataclass(eq=False)
class Curve(_Arrays):
    """The keys of one number, in the file's own units and axes. Angles are degrees.

    times:          (keys,), seconds
    values:         (keys,)
    interpolations: (keys,), of Interpolation; None for linear
    slopes:         (keys, 2), per second, where a cubic stretch leaves the key and reaches the next; None for flat
    weights:        (keys, 2), the share of that stretch's time that each Bezier handle takes; None for a third
    """

    times: Array
    values: Array
    interpolations: Array = None
    slopes: Array = None
    weights: Array = None


@dataclass(frozen=True)
class Event:
    """`time` is seconds on the take's own clock, like its keys. No detection replaces a `manual` event."""

    name: str
    time: float
    joint: str | None = None
    duration: float = 0.0
    manual: bool = True


@dataclass(eq=False)
class Mesh(_Arrays):
    """In the world, in metres with Y up.

    points:    (points, 3), 32-bit floats
    triangles: (triangles, 3), of points
    """

    points: Array
    triangles: Array
