"""Concave meshes for the collision benchmark. Each function returns closed triangles in metres."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import NDArray

Triangles = NDArray[np.float64]
Point = tuple[float, float, float]


def blocks(is_full: Callable[[int, int, int], bool], counts: tuple[int, int, int], size: Point) -> Triangles:
    cells = {cell for cell in product(*map(range, counts)) if is_full(*cell)}
    quads = []
    for cell in sorted(cells):
        for axis in range(3):
            out, u, v = (np.eye(3, dtype=int)[(axis + i) % 3] for i in range(3))
            ring = np.array([0 * u, u, u + v, v]) + cell
            quads += [] if tuple(out + cell) in cells else [ring + out]
            quads += [] if tuple(-out + cell) in cells else [ring[::-1]]
    return halved(np.array(quads) * size)


def halved(quads: Triangles) -> Triangles:
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)


def surface(at: Callable[[float, float], Point], along: int, around: int) -> Triangles:
    """`at` takes two shares of 1."""
    grid = np.array([[at(i / along, j / around) for j in range(around + 1)] for i in range(along + 1)]).round(6) + 0.0
    return halved(np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(-1, 4, 3))


def turned(profile: list[tuple[float, float]]) -> Triangles:
    def at(u: float, v: float) -> Point:
        radius, height = profile[round(v * (len(profile) - 1))]
        return radius * math.cos(math.tau * u), height, radius * math.sin(math.tau * u)

    return surface(at, 48, len(profile) - 1)


def doorway() -> Triangles:
    return blocks(lambda x, y, z: x != 3 or y > 3, (9, 6, 1), (0.8, 0.55, 0.3))


def facade() -> Triangles:
    return blocks(lambda x, y, z: x % 3 != 2 or y % 3 != 1, (14, 9, 1), (0.9, 1.1, 0.4))


def stairs() -> Triangles:
    return blocks(lambda x, y, z: y <= x, (8, 8, 3), (0.4, 0.3, 0.5))


def table() -> Triangles:
    return blocks(lambda x, y, z: y == 7 or (x in (1, 14) and z in (1, 8)), (16, 8, 10), (0.15, 0.12, 0.15))


def skewed_room() -> Triangles:
    """Four walls with a door and a window, along none of the axes."""
    def is_full(x: int, y: int, z: int) -> bool:
        is_hole = (z == 0 and 4 <= x < 8 and y < 7) or (x == 0 and 5 <= z < 10 and 3 <= y < 7)
        return (y == 9 or x in (0, 19) or z in (0, 14)) and not is_hole

    turn = np.linalg.qr(np.array([[3.0, 1, 0.5], [-0.4, 3, 1], [1, 0.2, 3]]))[0]
    return np.asarray(blocks(is_full, (20, 10, 15), (0.3, 0.3, 0.3)) @ (turn * np.sign(np.linalg.det(turn))))


def ring() -> Triangles:
    return turned([(3 + 0.7 * math.cos(math.tau * i / 24), 0.7 * math.sin(math.tau * i / 24)) for i in range(25)])


def pipe() -> Triangles:
    return turned([(1.5, 0), (1.5, 6), (1.25, 6), (1.25, 0), (1.5, 0)])


def bowl() -> Triangles:
    arc = [(math.sin(math.pi / 24 * i), -math.cos(math.pi / 24 * i)) for i in range(13)]
    return turned([(2 * r, 2 * y) for r, y in arc] + [(1.8 * r, 1.8 * y) for r, y in reversed(arc)])


def knot() -> Triangles:
    def middle(u: float) -> Triangles:
        a = math.tau * u
        return np.array([math.sin(a) + 2 * math.sin(2 * a), math.cos(a) - 2 * math.cos(2 * a), -math.sin(3 * a)])

    def at(u: float, v: float) -> Point:
        ahead = middle(u + 1e-4) - middle(u - 1e-4)
        side = np.cross(ahead, [0, 0, 1])
        up = np.cross(ahead, side)
        offset = side / np.linalg.norm(side) * math.cos(math.tau * v) + up / np.linalg.norm(up) * math.sin(math.tau * v)
        x, y, z = middle(u) + 0.4 * offset
        return x, y, z

    return surface(at, 160, 16)


def boulder() -> Triangles:
    def at(u: float, v: float) -> Point:
        flat = math.sin(math.pi * v)
        x, y, z = flat * math.cos(math.tau * u), -math.cos(math.pi * v), flat * math.sin(math.tau * u)
        radius = 2 + 0.5 * math.sin(4 * x + 1) * math.sin(3 * y + 2) + 0.4 * math.sin(5 * z + 2 * x)
        return radius * x, radius * y, radius * z

    return surface(at, 128, 64)


def building() -> Triangles:
    """Three storeys of walls with windows, and floors."""
    def is_full(x: int, y: int, z: int) -> bool:
        in_x, in_z = x in (0, 40), z in (0, 30)
        is_window = 3 <= y % 10 < 7 and in_x != in_z and 3 <= (z if in_x else x) % 10 < 8
        return y % 10 == 9 or ((in_x or in_z) and not is_window)

    return blocks(is_full, (41, 30, 31), (0.3, 0.3, 0.3))


MESHES = [doorway, facade, stairs, table, skewed_room, ring, pipe, bowl, knot, boulder]
