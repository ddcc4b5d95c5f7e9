"""The GLB container: JSON records, and the arrays that they point to."""

from __future__ import annotations

import json
import struct
from pathlib import Path
from typing import Any, Dict

import numpy as np

from .transforms import Array

Record = Dict[str, Any]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
JSON_START = 20
CHUNK_HEADER = 8
POINTER = "KHR_animation_pointer"
VISIBILITY = "KHR_node_visibility"


class Writer:
    def __init__(self) -> None:
        self.tree: Record = {"asset": {"version": "2.0", "generator": "sinew for Blender"}}
        self._data = bytearray()

    def add(self, kind: str, record: Record) -> int:
        self.tree.setdefault(kind, []).append(record)
        return len(self.tree[kind]) - 1

    def use(self, extension: str) -> None:
        if extension not in self.tree.setdefault("extensionsUsed", []):
            self.tree["extensionsUsed"].append(extension)

    def add_bytes(self, content: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self._data), "byteLength": len(content)}
        self._data += content + bytes(-len(content) % 4)
        return self.add("bufferViews", view)

    def add_array(self, values: Array, component: str = "<f4", bounded: bool = False) -> int:
        rows = np.asarray(values, component).reshape(len(values), -1)
        accessor = {
            "bufferView": self.add_bytes(rows.tobytes()),
            "componentType": next(code for code, name in COMPONENTS.items() if name == component),
            "type": next(name for name, width in WIDTHS.items() if width == rows.shape[1]),
            "count": len(rows),
        }
        if bounded:
            accessor.update(min=rows.min(axis=0).tolist(), max=rows.max(axis=0).tolist())
        return self.add("accessors", accessor)

    def save(self, path: Path) -> None:
        buffers = {"buffers": [{"byteLength": len(self._data)}]} if self._data else {}
        text = json.dumps({**self.tree, **buffers}).encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(self._data))]
        body = b"".join(struct.pack("<I4s", len(content), kind) + content for kind, content in chunks if content)
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


class Reader:
    """For files that sinew has written, and so has checked."""

    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        end = JSON_START + struct.unpack_from("<I", content, JSON_START - CHUNK_HEADER)[0]
        self.tree: Record = json.loads(content[JSON_START:end])
        self._data = memoryview(content)[end + CHUNK_HEADER:]

    def records(self, kind: str) -> list[Record]:
        return list(self.tree.get(kind, []))

    def bytes_of(self, view: int) -> memoryview:
        record = self.tree["bufferViews"][view]
        return self._data[record.get("byteOffset", 0):][:record["byteLength"]]

    def _rows(self, place: Record, component: int, count: int, width: int) -> Array:
        kind = np.dtype(COMPONENTS[component])
        if "bufferView" not in place:
            return np.zeros((count, width), kind)
        stride = self.tree["bufferViews"][place["bufferView"]].get("byteStride", width * kind.itemsize)
        data = self.bytes_of(place["bufferView"])
        return np.array(np.ndarray((count, width), kind, data, place.get("byteOffset", 0), (stride, kind.itemsize)))

    def array(self, index: int) -> Array:
        accessor = self.tree["accessors"][index]
        component, width = accessor["componentType"], WIDTHS[accessor["type"]]
        rows = self._rows(accessor, component, accessor["count"], width)
        if "sparse" in accessor:
            sparse = accessor["sparse"]
            places = self._rows(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            rows[places[:, 0]] = self._rows(sparse["values"], component, sparse["count"], width)
        if accessor.get("normalized"):
            rows = np.maximum(rows / np.iinfo(rows.dtype).max, -1)
        return rows.astype(float)

    def indices(self, index: int) -> Array:
        return self.array(index).astype(int)

    def matrices(self, index: int) -> Array:
        return self.array(index).reshape(-1, 4, 4).swapaxes(1, 2)
