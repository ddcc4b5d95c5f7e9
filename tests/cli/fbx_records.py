"""The record tree of an FBX file, read without sinew."""

import re
import struct
import zlib
from typing import NamedTuple

MAGIC = b"Kaydara FBX Binary"
CODES = {"C": "c", "Y": "h", "I": "i", "L": "q", "F": "f", "D": "d", "B": "B"}
TOKEN = re.compile(rb';[^\r\n]*|"[^"]*"|[{}]|[^\s,{}":;]+:?')


class Record(NamedTuple):
    name: str
    values: tuple
    children: tuple

    def all(self, name):
        return [child for child in self.children if child.name == name]

    def first(self, name):
        return (self.all(name) or [Record(name, (), ())])[0]


def binary_value(data, at):
    """The value and where it ends. Fractions stay bytes, so that equal means bit for bit."""
    kind = chr(data[at])
    if kind in "SR":
        (size,) = struct.unpack_from("<I", data, at + 1)
        parts = data[at + 5:at + 5 + size].split(b"\0\1") if kind == "S" else [data[at + 5:at + 5 + size]]
        return b"::".join(reversed(parts)).decode("latin-1"), at + 5 + size
    if kind.islower():
        _, is_deflated, size = struct.unpack_from("<III", data, at + 1)
        stored = data[at + 13:at + 13 + size]
        return (kind, zlib.decompress(stored) if is_deflated else stored), at + 13 + size
    end = at + 1 + struct.calcsize("<" + CODES[kind])
    return (struct.unpack_from("<" + CODES[kind], data, at + 1)[0] if kind in "YIL" else data[at:end]), end


def binary_records(data, at, end, header):
    records = []
    while at < end:
        stop, count, _, name_size = header.unpack_from(data, at)
        if stop == 0:
            break
        at += header.size + name_size
        name, values = data[at - name_size:at].decode("latin-1"), []
        for _ in range(count):
            value, at = binary_value(data, at)
            values.append(value)
        records.append(Record(name, tuple(values), binary_records(data, at, stop, header)))
        at = stop
    return tuple(records)


def ascii_value(token):
    return int(token) if re.fullmatch(r"-?[1-9]\d*|0", token) else token.strip('"')


def ascii_records(tokens):
    records = []
    for token in tokens:
        if token == "}":
            break
        if token == "{":
            records[-1][2] = ascii_records(tokens)
        elif token.endswith(":"):
            records.append([token[:-1], [], ()])
        else:
            records[-1][1].append(ascii_value(token))
    return tuple(Record(name, tuple(values), children) for name, values, children in records)


def read_records(path):
    data = path.read_bytes()
    if data.startswith(MAGIC):
        (version,) = struct.unpack_from("<I", data, 23)
        header = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")
        return Record("", (), binary_records(data, 27, len(data), header))
    tokens = TOKEN.findall(data.removeprefix(b"\xef\xbb\xbf"))
    return Record("", (), ascii_records(token.decode("latin-1") for token in tokens if not token.startswith(b";")))


def version_of(root):
    return root.first("FBXHeaderExtension").first("FBXVersion").values[0]
