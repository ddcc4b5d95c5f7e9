"""Stacks of 4 by 4 matrices, one for each frame. Quaternions are x, y, z, w."""

from __future__ import annotations

from typing import Any

import numpy as np
from mathutils import Euler, Matrix, Quaternion  # type: ignore
from numpy.typing import NDArray

Array = NDArray[Any]

IDENTITY: Array = np.eye(4)
Z_UP_TO_Y_UP: Array = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
NO_LENGTH = 1e-9


def from_blender(matrix: Any) -> Array:
    return np.array(matrix, float)


def to_blender(matrix: Array) -> Any:
    return Matrix(matrix.tolist())


def scaling(factor: float) -> Array:
    return np.diag([factor, factor, factor, 1.0])


def moving(offset: Any) -> Array:
    matrix = IDENTITY.copy()
    matrix[:3, 3] = offset
    return matrix


def lengths(vectors: Array, axis: int = -1) -> Array:
    found: Array = np.sqrt((vectors * vectors).sum(axis=axis))
    return found


def unit(vectors: Array) -> Array:
    found: Array = vectors / np.maximum(lengths(vectors), NO_LENGTH)[..., None]
    return found


def moved(matrix: Array, points: Array) -> Array:
    found: Array = (matrix[..., :3, :3] @ points[..., None])[..., 0] + matrix[..., :3, 3]
    return found


def turned_normals(matrix: Array, normals: Array) -> Array:
    return unit((normals[..., None, :] @ inverse(matrix)[..., :3, :3])[..., 0, :])


def inverse(matrices: Array) -> Array:
    """A matrix that is scaled to nothing has none, and counts as the identity."""
    is_flat = abs(np.linalg.det(matrices)) < NO_LENGTH**3
    found: Array = np.linalg.inv(np.where(is_flat[..., None, None], IDENTITY, matrices))
    return found


def compose(positions: Array, rotations: Array, scales: Array) -> Array:
    x, y, z, w = np.moveaxis(unit(rotations), -1, 0)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    matrices: Array = np.zeros((*np.shape(x), 4, 4))
    matrices[..., :3, :3] = np.moveaxis(np.array(rows), (0, 1), (-2, -1)) * scales[..., None, :]
    matrices[..., :3, 3] = positions
    matrices[..., 3, 3] = 1
    return matrices


def _quaternions(turns: Array) -> Array:
    """Each row of `products` is the quaternion times one of its own parts; the largest part is the most exact."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(turns, 0, -1)
    products = np.array([
        [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
        [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
        [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
        [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
    ])
    return unit(products[np.diagonal(products).argmax(axis=1), :, np.arange(len(turns))])


def decompose(matrices: Array, usual_scale: Any = (1, 1, 1)) -> tuple[Array, Array, Array]:
    """Positions, rotations without a change of sign, and scales that are negative where `usual_scale` is.

    Of a matrix with shear they keep the Y axis, along which a bone lies.
    """
    axes = matrices[:, :3, :3]
    scales = lengths(axes, axis=1) * np.where(np.array(usual_scale) < 0, -1, 1)
    scales[np.linalg.det(axes) * scales.prod(axis=1) < 0, 0] *= -1
    has_size = abs(scales).min(axis=1) > NO_LENGTH
    x, y, _ = np.moveaxis(axes / np.where(has_size[:, None], scales, 1)[:, None, :], 2, 0)
    z = unit(np.cross(x, y))
    rotations = _quaternions(np.stack([np.cross(y, z), y, z], axis=2))
    rotations = rotations[np.maximum.accumulate(np.where(has_size, np.arange(len(axes)), has_size.argmax()))]
    agreement = np.concatenate([rotations[:1, 3], (rotations[1:] * rotations[:-1]).sum(axis=1)])
    return matrices[:, :3, 3], rotations * np.cumprod(np.where(agreement < 0, -1, 1))[:, None], scales


def without_shear(matrix: Array) -> Array:
    found: Array = compose(*decompose(matrix[None]))[0]
    return found


def without_scale(matrix: Array) -> Array:
    position, rotation, _ = decompose(matrix[None])
    return compose(position[0], rotation[0], np.ones(3))


def evening(matrix: Array) -> Array:
    """What takes an uneven scale and shear out of it, from the right. A mirror stays."""
    position, rotation, scale = (each[0] for each in decompose(matrix[None]))
    sizes = abs(scale)
    if sizes.min() < NO_LENGTH or (np.ptp(sizes) < 1e-5 * sizes.max() and not is_sheared(matrix)):
        return IDENTITY
    return inverse(matrix) @ compose(position, rotation, np.sign(scale))


def is_sheared(matrices: Array) -> bool:
    axes = unit(np.swapaxes(matrices[..., :3, :3], -1, -2))
    return bool(abs((axes * np.roll(axes, 1, axis=-2)).sum(axis=-1)).max() > 1e-4)


def are_alike(a: Array, b: Array, world: Array, metres: float = 1) -> bool:
    """Whether they differ by no more than single precision does at that place. Their unit has so many `metres`."""
    size = max(float(abs(a[..., :3, :3]).max()), NO_LENGTH)
    reach = max(float(abs(world[:3, 3]).max()), float(abs(a[..., :3, 3]).max()) * metres, 5)
    apart = abs(a - b)
    return bool(apart[..., :3, :3].max() <= 1e-5 * size and apart[..., :3, 3].max() * metres <= 1e-6 * reach)


def slerp(a: Array, b: Array, shares: Array) -> Array:
    cosines = (a * b).sum(axis=1, keepdims=True)
    angles = np.maximum(np.arccos(np.minimum(abs(cosines), 1)), 1e-6)
    return unit(np.sin((1 - shares) * angles) / angles * a
                + np.sin(shares * angles) / angles * np.where(cosines < 0, -b, b))


def rotation_channels(rotations: Array, mode: str, near: Any) -> Array:
    """The values that Blender keys in a rotation mode, without jumps. The first lies close to `near`."""
    w_first = rotations[:, [3, 0, 1, 2]]
    if mode == "QUATERNION":
        return w_first if w_first[0] @ np.array(near) >= 0 else -w_first
    if mode == "AXIS_ANGLE":
        axes = unit(rotations[:, :3])
        axes[lengths(axes) < 0.5] = (0, 1, 0)
        return np.column_stack([2 * np.arctan2(lengths(rotations[:, :3]), rotations[:, 3]), axes])
    angles = [Euler(near, mode)]
    for rotation in w_first.tolist():
        angles.append(Quaternion(rotation).to_euler(mode, angles[-1]))
    return np.array(angles[1:], float)
