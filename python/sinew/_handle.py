"""Owns a scene of the C library, and lets one call at a time at it."""

from __future__ import annotations

import contextlib
import ctypes
import json
import threading
import weakref
from typing import Any, Iterator, NoReturn

from ._calls import check, encode, session
from ._errors import UsageError
from ._library import library


class Handle:
    def __init__(self, address: int) -> None:
        self._address = address
        self._free = weakref.finalize(self, library().sinew_scene_free, address)
        self._free.atexit = False  # another thread may still be using it
        self._lock = threading.RLock()
        self._is_busy = False
        self.generation = 0  # rises when a job has renumbered nodes and takes

    @contextlib.contextmanager
    def held(self) -> Iterator[int]:
        """What a call returns lasts only while this does."""
        with self._lock:
            if self._is_busy:
                raise UsageError("a scene cannot be used while a job is running on it")
            if not self._free.alive:
                raise UsageError("the scene is closed")
            self._is_busy = True
            try:
                yield self._address
            finally:
                self._is_busy = False

    @contextlib.contextmanager
    def calling(self, name: str, *arguments: Any) -> Iterator[None]:
        with self.held() as address, session() as used:
            check(used, getattr(library(), f"sinew_{name}")(used, address, *arguments))
            yield

    def call(self, name: str, *arguments: Any) -> None:
        with self.calling(name, *arguments):
            pass

    def get(self, key: str, **part: Any) -> Any:
        answer = ctypes.c_char_p()
        with self.calling("scene_get", encode({**part, "key": key}), ctypes.byref(answer)):
            return json.loads(answer.value or b"{}")[key]

    def set(self, **change: Any) -> None:
        self.call("scene_set", encode(change))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a scene and its parts cannot be copied or pickled; pass a path, or poses and curves")

    def close(self) -> None:
        if self._free.alive:
            with self.held():
                self._free()
