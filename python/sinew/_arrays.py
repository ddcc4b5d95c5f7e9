"""Arrays are memoryviews, which NumPy views without a copy and which need no NumPy."""

from __future__ import annotations

import array
import ctypes
import struct
from typing import Any, Iterator

from ._errors import UsageError

# A memoryview. Type checkers take its items for single bytes, whatever its format and shape.
Array = Any


def _size_of(shape: tuple[int, ...]) -> int:
    return shape[0] * _size_of(shape[1:]) if shape else 1


def copied(address: int | None, code: str, *shape: int) -> Array:
    """With no address it holds zeros. An empty one has one dimension, since a memoryview can have no other."""
    memory = bytearray(_size_of(shape) * struct.calcsize(code))
    if address and memory:
        ctypes.memmove((ctypes.c_char * len(memory)).from_buffer(memory), address, len(memory))
    return _viewed(memory, code, shape)


def _viewed(memory: bytearray, code: str, shape: tuple[int, ...]) -> Array:
    return memoryview(memory).cast(code, shape) if memory else memoryview(memory).cast(code)


def portable(items: Any) -> Any:
    """In a form that pickle and `copy.deepcopy` take, which a memoryview is not."""
    return _Packed(items) if isinstance(items, memoryview) else items


class _Packed:
    def __init__(self, view: memoryview) -> None:
        self._view = view

    def __reduce__(self) -> tuple[Any, ...]:
        return _viewed, (bytearray(self._view), self._view.format, self._view.shape)


def _flattened(items: Any) -> Iterator[Any]:
    for item in items:
        if isinstance(item, (list, tuple)) or getattr(item, "shape", None):
            yield from _flattened(item)
        else:
            yield item


def packed(given: Any, code: str, noun: str, shape: tuple[int, ...] | None = None) -> array.array[Any]:
    """From any array, or nested lists. Without a shape it takes any length."""
    result = array.array(code)
    try:
        view = memoryview(given)
    except TypeError:
        view = None
    try:
        if view is not None and view.format == code:
            result.frombytes(view.tobytes())
        else:
            result.extend(_flattened(given.tolist() if hasattr(given, "tolist") else given))
    except (TypeError, OverflowError) as cause:
        raise UsageError(f"the {noun} must be an array of {'whole ' * (code == 'i')}numbers: {cause}") from None
    stated = tuple(getattr(given, "shape", ()))
    if shape is not None and (len(result) != _size_of(shape) or (len(stated) > 1 and result and stated != shape)):
        raise UsageError(f"the {noun} have the shape {stated or (len(result),)}, and need {shape}")
    if shape is None and len(stated) > 1:
        raise UsageError(f"the {noun} have the shape {stated}, and need one dimension")
    return result


def address_of(items: array.array[Any]) -> int:
    """Never NULL, which has a meaning of its own."""
    return items.buffer_info()[0] or ctypes.addressof(_NOTHING)


_NOTHING = ctypes.c_double()
