"""Finds the C library, and declares what include/sinew does."""

from __future__ import annotations

import ctypes
import functools
import os
import sys
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from ._errors import Error

FILE_NAMES = ["sinew.dll"] if sys.platform == "win32" else ["libsinew.so", "libsinew.so.0"]

ProgressFunction = ctypes.CFUNCTYPE(c_bool, c_void_p, c_double)


class PosesStruct(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("frame_count", c_int),
        ("node_count", c_int),
        ("times", c_void_p),
        ("positions", c_void_p),
        ("rotations", c_void_p),
        ("scales", c_void_p),
    ]


class CurveStruct(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("key_count", c_int),
        ("times", c_void_p),
        ("values", c_void_p),
        ("interpolations", c_void_p),
        ("slopes", c_void_p),
        ("weights", c_void_p),
    ]


class MeshStruct(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t),
        ("point_count", c_int),
        ("triangle_count", c_int),
        ("points", c_void_p),
        ("triangles", c_void_p),
    ]


SESSION = SCENE = c_void_p
JOB = [c_char_p, ProgressFunction, c_void_p]
CURVE = [SESSION, SCENE, c_int, c_int, c_int, c_char_p, POINTER(CurveStruct)]
SIGNATURES: dict[str, list[Any]] = {
    "version": [c_char_p],
    "session_new": [SESSION],
    "report": [c_char_p, SESSION],
    "error": [c_char_p, SESSION],
    "tools": [c_int, SESSION, c_char_p, POINTER(c_char_p)],
    "run": [c_int, SESSION, *JOB],
    "scene_new": [c_int, SESSION, c_double, POINTER(SCENE)],
    "scene_open": [c_int, SESSION, *JOB, POINTER(SCENE)],
    "scene_free": [None, SCENE],
    "scene_run": [c_int, SESSION, SCENE, *JOB],
    "scene_get": [c_int, SESSION, SCENE, c_char_p, POINTER(c_char_p)],
    "scene_set": [c_int, SESSION, SCENE, c_char_p],
    "poses_read": [c_int, SESSION, SCENE, c_int, c_void_p, c_int, POINTER(PosesStruct)],
    "poses_write": [c_int, SESSION, SCENE, c_int, c_int, POINTER(PosesStruct), c_void_p, c_int],
    "curve_read": [c_int, *CURVE],
    "curve_write": [c_int, *CURVE],
    "curve_sample": [c_int, SESSION, SCENE, c_int, c_int, c_char_p, c_void_p, c_int, c_void_p],
    "mesh_read": [c_int, SESSION, SCENE, c_int, c_double, c_int, POINTER(MeshStruct)],
}


def find() -> str:
    """A wheel has it inside, the Windows zip above, and a checkout in build/. Otherwise the system looks for it."""
    if os.environ.get("SINEW_LIBRARY"):
        return os.path.abspath(os.environ["SINEW_LIBRARY"])
    above = list(Path(__file__).resolve().parents)[:4]
    checkouts = [each / "build" for each in above if (each / "include/sinew/sinew.h").is_file()]
    paths = (folder / name for folder in above + checkouts for name in FILE_NAMES)
    return next((str(path) for path in paths if path.is_file()), FILE_NAMES[-1])


@functools.lru_cache(maxsize=None)
def library() -> ctypes.CDLL:
    path = find()
    try:
        loaded = ctypes.CDLL(path)
    except OSError as cause:
        raise Error(f"{path}: sinew's library does not load ({cause}); set SINEW_LIBRARY to its path") from None
    for name, (returned, *taken) in SIGNATURES.items():
        function = getattr(loaded, f"sinew_{name}", None)
        if function is None:
            raise Error(f"{path}: it lacks sinew_{name}; install the library that belongs to this package")
        function.restype, function.argtypes = returned, taken
    return loaded


def version() -> str:
    """The C library's, such as "1.2.0"."""
    return str(library().sinew_version().decode())
