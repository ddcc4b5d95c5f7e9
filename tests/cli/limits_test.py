"""Each limit in docs/limits.md is refused by name, within a cap on memory and on CPU time."""

import json
import resource
import struct
import unittest
import zlib

from harness import SANITIZED, ProgramTest, bvh

MEMORY_CAP = 256 << 20
CPU_SECONDS_CAP = 20  # only ends a runaway; nothing here takes a second
MEGABYTE = 1 << 20
DAY = 24 * 60 * 60
FBX_SECOND = 46186158000
FBX_HEAD = "; FBX 7.4.0 project file\nFBXHeaderExtension: { FBXVersion: 7400 }\n"


def cap_resources():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))


def binary_fbx(*records):
    """A record is (name, values, children), and a value is its bytes."""
    out = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400))

    def add(name, values=(), children=()):
        start = len(out)
        out.extend(struct.pack("<IIIB", 0, len(values), sum(map(len, values)), len(name)) + name + b"".join(values))
        for child in children:
            add(*child)
        out.extend(bytes(13 if children else 0))
        struct.pack_into("<I", out, start, len(out))

    for record in records:
        add(*record)
    return bytes(out) + bytes(13)


def fbx_object(kind, number, subclass, *children):
    texts = [b"S" + struct.pack("<I", len(text)) + text for text in (b"a\0\1" + kind, subclass)]
    return kind, [b"L" + struct.pack("<q", number), *texts], [(b"Version", [b"I\1\0\0\0"]), *children]


def fbx_with_points(*arrays):
    geometry = fbx_object(b"Geometry", 2, b"Mesh", *((b"Vertices", [array]) for array in arrays))
    links = [(b"C", [b"S\2\0\0\0OO", b"L" + struct.pack("<q", a), b"L" + struct.pack("<q", a - 1)]) for a in (1, 2)]
    return binary_fbx((b"Objects", [], [fbx_object(b"Model", 1, b"Mesh"), geometry]), (b"Connections", [], links))


def doubles(count, data, deflated=True):
    return b"d" + struct.pack("<III", count, deflated, len(data)) + data


def deflated_zeros(megabytes):
    """After a full flush each megabyte deflates to the same bytes, so none but the first has to be worked out."""
    packer = zlib.compressobj(9)
    first = packer.compress(bytes(MEGABYTE)) + packer.flush(zlib.Z_FULL_FLUSH)
    checksum = (megabytes * MEGABYTE % 65521) << 16 | 1
    return first + first[2:] * (megabytes - 1) + b"\3\0" + struct.pack(">I", checksum)


def gltf(**parts):
    return json.dumps({"asset": {"version": "2.0"}, **parts})


def gltf_with_points(accessor, meshes=1):
    return gltf(
        nodes=[{"mesh": i} for i in range(meshes)],
        meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}] * meshes,
        accessors=[{"componentType": 5126, "type": "VEC3", **accessor}],
        buffers=[{"byteLength": 12, "uri": "data:;base64," + "A" * 16}],
        bufferViews=[{"buffer": 0, "byteLength": 12}],
    )


def turning_fbx(seconds, joints):
    """Two keys on each joint, that far apart."""
    end = seconds * FBX_SECOND
    objects = [f'AnimationStack: 1, "AnimStack::Long", "" {{ Properties70: {{ P: "LocalStop","KTime","","",{end} }} }}',
               'AnimationLayer: 2, "AnimLayer::", "" { }',
               f'AnimationCurve: 3, "", "" {{ KeyTime: *2 {{ a: 0,{end} }} KeyValueFloat: *2 {{ a: 0,9000000 }} }}']
    links = ['C: "OO",2,1']
    for i in range(10, 10 + 2 * joints, 2):
        objects.append(f'Model: {i}, "Model::j", "LimbNode" {{ }} AnimationCurveNode: {i + 1}, "", "" {{ }}')
        links.append(f'C: "OO",{i},0 C: "OO",{i + 1},2 C: "OP",{i + 1},{i},"Lcl Rotation" C: "OP",3,{i + 1},"d|X"')
    return FBX_HEAD + "\n".join(["Objects: {", *objects, "} Connections: {", *links, "}"])


@unittest.skipIf(SANITIZED, "ASan cannot start under a cap on address space")
class LimitsTest(ProgramTest):
    def convert(self, content, output="out.glb", *options, status=0):
        (self.folder / "input").write_bytes(content.encode() if isinstance(content, str) else content)
        return self.sinew("convert", "input", "-o", output, *options, status=status, preexec_fn=cap_resources).stderr

    def assert_stopped(self, content, cause, *arguments):
        message = self.convert(content, *arguments, status=1)
        self.assertRegex(message, r"sinew: (input|out\.\w+): ")
        self.assertIn(cause, message)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["input"])

    def test_file_size(self):
        with open(self.folder / "vast.fbx", "wb") as file:
            file.truncate((2 << 30) + 1)
        done = self.sinew("info", "vast.fbx", status=1, preexec_fn=cap_resources)
        self.assertIn("vast.fbx: larger than the limit of 2048 MB", done.stderr)

    def test_zip_bombs(self):
        bomb = doubles(768 * MEGABYTE // 8, deflated_zeros(768))
        self.assert_stopped(fbx_with_points(bomb, bomb, bomb), "inflate to more than 2048 MB")
        self.assert_stopped(fbx_with_points(bomb), "out of memory")
        self.assert_stopped(fbx_with_points(doubles(3, deflated_zeros(768))), "compressed array is damaged")
        self.convert(fbx_with_points(doubles(3 * MEGABYTE // 8, deflated_zeros(3))))

    def test_counts_that_the_data_does_not_back(self):
        for count in (3 << 26, (1 << 32) - 1):
            self.assert_stopped(fbx_with_points(doubles(count, zlib.compress(bytes(24)))), "damaged")
            self.assert_stopped(fbx_with_points(doubles(count, bytes(24), deflated=False)), "damaged")
            self.assert_stopped(f"{FBX_HEAD}Vertices: *{count} {{ a: 0,0,0 }}", "line 3")
        self.assert_stopped(b"glTF" + struct.pack("<III", 2, 24, 4000000000) + b"JSON{}  ", "cut short")
        self.assertIn("holds 11", self.convert(bvh().replace("Frames: 11", "Frames: 2000000000")))

    def test_accessors_without_data(self):
        sparse = {"count": 1, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0}}
        self.assert_stopped(gltf_with_points({"count": 2000000000}), "more than 268435456 numbers")
        self.assert_stopped(gltf_with_points({"count": 80000000}), "far more elements")
        self.assert_stopped(gltf_with_points({"count": 80000000, "sparse": sparse}), "far more elements")
        self.assert_stopped(gltf_with_points({"count": 80000000, "bufferView": 0}), "past the end")
        self.assert_stopped(gltf_with_points({"count": 999999}, meshes=5000), "out of memory", "out.fbx")

    def test_compressed_gltf(self):
        file = json.loads(gltf_with_points({"count": 80000000}))
        draco = "KHR_draco_mesh_compression"
        file["meshes"][0]["primitives"][0]["extensions"] = {draco: {"bufferView": 0, "attributes": {"POSITION": 0}}}
        file["meshes"].append({"primitives": [{"attributes": {"POSITION": 0}}]})
        self.assert_stopped(gltf(**file, extensionsRequired=[draco], extensionsUsed=[draco]), draco)

        packed = {"buffer": 0, "byteLength": 12, "byteStride": 4, "count": 500000000, "mode": "INDICES"}
        fallback = {"byteLength": 2000000000, "extensions": {"EXT_meshopt_compression": {"fallback": True}}}
        view = {"buffer": 1, "byteLength": 2000000000, "extensions": {"EXT_meshopt_compression": packed}}
        self.assert_stopped(gltf(buffers=[*file["buffers"], fallback], bufferViews=[view]), "too short")

    def test_nesting_of_records(self):
        record = (b"A",)
        for _ in range(100):
            record = (b"A", [], [record])
        self.assert_stopped(binary_fbx(record), "more than 64 deep")
        self.assert_stopped(FBX_HEAD + "A: {\n" * 1000000 + "}\n" * 1000000, "more than 64 deep")
        for opening in ("[", '{"a":'):
            self.assert_stopped('{"asset":{"version":"2.0"},"extras":' + opening * 1000000, "more than 256 deep")

    def test_depth_of_nodes(self):
        self.assert_stopped("HIERARCHY\nROOT a {" + " JOINT a {" * 1000000, "more than 1000 deep")
        self.assert_stopped(gltf(nodes=[*({"children": [i + 1]} for i in range(50000)), {}]), "1000")
        models = "".join(f'Model: {i + 1}, "Model::a", "Null" {{ }}\n' for i in range(50000))
        links = "".join(f'C: "OO",{i + 1},{i}\n' for i in range(50000))
        self.assert_stopped(f"{FBX_HEAD}Objects: {{ {models} }} Connections: {{ {links} }}", "1000")
        self.convert(gltf(nodes=[*({"children": [i + 1]} for i in range(999)), {}]), "out.fbx")

    def test_json_that_swells_in_memory(self):
        head = '{"asset":{"version":"2.0"},"extras":['
        self.assert_stopped(head + "0," * 20000000 + "0]}", "more than 20000000 values")
        self.assert_stopped(head + "{}," * 3000000 + "0]}", "out of memory")

    def test_takes_that_last_for_days(self):
        self.assert_stopped(turning_fbx(30 * DAY, 1), "the limit is 5000000")
        for output in ("out.glb", "out.bvh"):
            self.assert_stopped(turning_fbx(DAY, 100), "out of memory", output)
        self.assert_stopped(turning_fbx(DAY, 1), "the limit is 5000000", "out.fbx", "--fps", 120)
        self.convert(turning_fbx(30 * DAY, 100), "out.fbx", "--encoding", "binary")
