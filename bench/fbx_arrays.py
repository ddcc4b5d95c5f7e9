"""The arrays of a binary FBX file: their inflated size, and the file with them deflated as Autodesk's tools save it."""

import struct
import zlib
from pathlib import Path
from typing import BinaryIO

MAGIC = b"Kaydara FBX Binary  \0\x1a\0"
ITEM_SIZES = {"c": 1, "b": 1, "y": 2, "i": 4, "f": 4, "l": 8, "d": 8}
SMALLEST_DEFLATED = 128


class Repacker:
    def __init__(self, source: BinaryIO, target: BinaryIO) -> None:
        self.source, self.target = source, target
        self.growth = 0  # of the source, were its arrays inflated
        (version,) = struct.unpack_from("<I", self.copy(len(MAGIC) + 4), len(MAGIC))
        self.header = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")
        while self.record():
            pass
        target.write(source.read())

    def copy(self, size: int) -> bytes:
        data = self.source.read(size)
        self.target.write(data)
        return data

    def value(self) -> None:
        letter = self.copy(1).decode()
        if letter in "SR":
            self.copy(int.from_bytes(self.copy(4), "little"))
        elif letter.isupper():
            self.copy(ITEM_SIZES[letter.lower()])
        else:
            count, encoding, size = struct.unpack("<III", self.source.read(12))
            self.growth += count * ITEM_SIZES[letter] - size
            data = self.source.read(size)
            if not encoding and size >= SMALLEST_DEFLATED:
                encoding, data = 1, zlib.compress(data, 1)
            self.target.write(struct.pack("<III", count, encoding, len(data)) + data)

    def record(self) -> bool:
        start = self.target.tell()
        end, count, _, name_size = self.header.unpack(self.copy(self.header.size))
        if end == 0:
            return False
        self.copy(name_size)
        values_start = self.target.tell()
        for _ in range(count):
            self.value()
        values_size = self.target.tell() - values_start
        while self.source.tell() < end:
            self.record()
        new_end = self.target.tell()
        self.target.seek(start)
        self.target.write(self.header.pack(new_end, count, values_size, name_size))
        self.target.seek(new_end)
        return True


def is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def deflate(source: Path, target: Path) -> int:
    """Returns the size with every array inflated."""
    with source.open("rb") as reading, target.open("wb") as writing:
        return source.stat().st_size + Repacker(reading, writing).growth
