"""ASCII FBX files written without sinew: the same nodes and keys as FBX 6100 or as FBX 7."""

import itertools
import struct
from collections import Counter

SECOND = 46186158000
COARSE_SECOND = 141120000
PROPERTIES = {"T": "Lcl Translation", "R": "Lcl Rotation", "S": "Lcl Scaling"}


def record(name, values="", *children):
    """Without children, a record with values has no block."""
    return f"{name}: {values}" + (" {\n" + "".join(children) + "}\n" if children or values == "" else "\n")


def join(values):
    return ",".join(map(str, values))


def array(name, values):
    return f"{name}: *{len(values)} {{\na: {join(values)}\n}}\n"


def document(version, objects, *sections, second=SECOND):
    is_coarse = second == COARSE_SECOND
    header = record(
        "FBXHeaderExtension",
        "",
        record("FBXHeaderVersion", 1003 + is_coarse),
        record("FBXVersion", version),
        record("OtherFlags", "", record("TCDefinition", 0)) * is_coarse,
    )
    counts = Counter(text.split(":")[0] for text in objects)
    types = [record("ObjectType", f'"{name}"', record("Count", count)) for name, count in counts.items()]
    definitions = record("Definitions", "", record("Version", 100), record("Count", len(objects)), *types)
    heading = f"; FBX {version // 1000}.{version // 100 % 10}.0 project file\n"
    return heading + header + definitions + record("Objects", "", *objects) + "".join(sections)


def rest(part):
    return [1, 1, 1] if part == "S" else [0, 0, 0]


def legacy_channel(part, curves, name="Channel", *further):
    """`curves` maps axes to their lists of (seconds, value, letters and parameters)."""
    axes = []
    for axis, default in zip("XYZ", rest(part)):
        keys = [f"{round(time * SECOND)},{value},{way}" for time, value, way in curves.get(axis, [])]
        stated = [record("KeyVer", 4005), record("KeyCount", len(keys)), record("Key", "\n,".join(keys))]
        axes.append(record("Channel", f'"{axis}"', record("Default", default), *(stated if keys else [])))
    return record(name, f'"{part}"', *axes, record("LayerType", "TRS".index(part) + 1), *further)


def legacy_model(name, subtype, properties=(), *children):
    transform = [f'"{full}", "{full}", "A+",{join(rest(part))}' for part, full in PROPERTIES.items()]
    listed = record("Properties60", "", *(record("Property", text) for text in [*transform, *properties]))
    return record("Model", f'"Model::{name}", "{subtype}"', record("Version", 232), listed, *children)


def legacy_entry(name, transform, *channels):
    """What a take holds for one model."""
    parts = record("Channel", '"Transform"', *transform) if transform else ""
    return record("Model", f'"Model::{name}"', record("Version", 1.1), parts, *channels)


def legacy_file(objects, links, entries, seconds):
    span = f"0,{seconds * SECOND}"
    take = record("Take", '"Move"', record("FileName", '"Move.tak"'), record("LocalTime", span), *entries)
    connections = record("Connections", "", *(record("Connect", f'"OO", "{a}", "{b}"') for a, b in links))
    rate = record("Version5", "", record("Settings", "", record("FrameRate", '"30"')))
    takes = record("Takes", "", record("Current", '"Move"'), take)
    return document(6100, [*objects, record("GlobalSettings", "", record("Version", 1000))], connections, takes, rate)


def legacy_nulls(channels, seconds):
    """Nodes n0, n1.., each with its list of transform channels."""
    names = [f"n{index}" for index in range(len(channels))]
    models = [legacy_model(name, "Null", [], record("TypeFlags", '"Null"')) for name in names]
    links = [(f"Model::{name}", "Model::Scene") for name in names]
    return legacy_file(models, links, [legacy_entry(*pair) for pair in zip(names, channels)], seconds)


def weight_bits(right, left):
    return struct.unpack("<f", struct.pack("<HH", round(right * 9999), round(left * 9999)))[0]


class Modern:
    """An FBX 7 file with one take."""

    def __init__(self, version, seconds, second=SECOND):
        self.version, self.second, self.objects, self.links, self.ids = version, second, [], [], itertools.count(10)
        stop = f'"LocalStop", "KTime", "Time", "",{seconds * second}'
        self.stack = self.add("AnimationStack", "AnimStack::Move", "", [stop])

    def add(self, kind, name, subtype, properties=(), *children):
        number = next(self.ids)
        listed = record("Properties70", "", *(record("P", text) for text in properties))
        self.objects.append(record(kind, f'{number}, "{name}", "{subtype}"', listed, *children))
        return number

    def link(self, source, target, name=None):
        self.links.append(record("C", f'"OP",{source},{target}, "{name}"' if name else f'"OO",{source},{target}'))
        return source

    def model(self, name, subtype="Null", properties=(), parent=0):
        return self.link(self.add("Model", f"Model::{name}", subtype, properties, record("Version", 232)), parent)

    def layer(self, **settings):
        types = {"Weight": '"Number", "", "A"', "Mute": '"bool", "", ""'}
        enum = '"enum", "", ""'
        properties = [f'"{name}", {types.get(name, enum)},{value}' for name, value in settings.items()]
        return self.link(self.add("AnimationLayer", f"AnimLayer::L{len(self.links)}", "", properties), self.stack)

    def curve(self, keys, *further):
        """Each key is (seconds, value, flags, three floats)."""
        floats = [number for key in keys for number in (*key[3], 0)]
        if self.version >= 7200:
            floats = struct.unpack(f"<{len(floats)}i", struct.pack(f"<{len(floats)}f", *floats))
        arrays = {
            "KeyTime": [round(key[0] * self.second) for key in keys],
            "KeyValueFloat": [key[1] for key in keys],
            "KeyAttrFlags": [key[2] for key in keys],
            "KeyAttrDataFloat": floats,
            "KeyAttrRefCount": [1] * len(keys),
        }
        head = [record("Default", 0), record("KeyVer", 4008 if self.version >= 7200 else 4007)]
        children = [*head, *itertools.starmap(array, arrays.items()), *further]
        return self.add("AnimationCurve", "AnimCurve::", "", [], *children)

    def animate(self, layer, target, name, curves):
        """`name` is T, R or S with curves by axis, or any other property with one curve."""
        defaults = dict(zip("XYZ", rest(name))) if name in PROPERTIES else {name: 0}
        stated = [f'"d|{axis}", "Number", "", "A",{value}' for axis, value in defaults.items()]
        node = self.link(self.add("AnimationCurveNode", f"AnimCurveNode::{name}", "", stated), layer)
        self.link(node, target, PROPERTIES.get(name, name))
        for axis, curve in curves.items() if name in PROPERTIES else [(name, curves)]:
            self.link(curve, node, f"d|{axis}")

    def text(self):
        return document(self.version, self.objects, record("Connections", "", *self.links), second=self.second)
