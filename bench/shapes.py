"""Files that are large in one way each. Every function takes a count and returns a glTF or an ASCII FBX file."""

import base64
import json
import math
import struct
from collections.abc import Callable, Iterable
from typing import Any

Json = dict[str, Any]

TIMES, POINTS, MOVES, JOINTS, WEIGHTS = range(5)
DATA = struct.pack("<2f9f4x12B12f", 0, 0.1, 0, 0, 0, 1, 0, 0, 0, 1, 0, *[0] * 12, *[1, 0, 0, 0] * 3)
ACCESSORS = [
    {"bufferView": 0, "byteOffset": offset, "componentType": component, "count": count, "type": kind}
    for offset, component, count, kind in [
        (0, 5126, 2, "SCALAR"), (8, 5126, 3, "VEC3"), (8, 5126, 2, "VEC3"), (48, 5121, 3, "VEC4"), (60, 5126, 3, "VEC4")
    ]
]
TRIANGLE: Json = {"attributes": {"POSITION": POINTS}}
SKINNED: Json = {"attributes": {"POSITION": POINTS, "JOINTS_0": JOINTS, "WEIGHTS_0": WEIGHTS}}
DEPTH = 500


def gltf(**parts: object) -> str:
    buffer = {"byteLength": len(DATA), "uri": "data:;base64," + base64.b64encode(DATA).decode()}
    views = [{"buffer": 0, "byteLength": len(DATA)}]
    return json.dumps(dict(asset={"version": "2.0"}, buffers=[buffer], bufferViews=views, accessors=ACCESSORS, **parts))


def take(nodes: Iterable[int], **fields: object) -> Json:
    channels = [{"sampler": 0, "target": {"node": node, "path": "translation"}} for node in nodes]
    return {"samplers": [{"input": TIMES, "output": MOVES}], "channels": channels, **fields}


def named(count: int) -> list[Json]:
    return [{"name": f"n{i}"} for i in range(count)]


def siblings(count: int) -> str:
    return gltf(nodes=[*named(count), {"children": list(range(count))}], animations=[take(range(count))])


def roots_of_one_name(count: int) -> str:
    return gltf(nodes=[{"name": "same"}] * count, animations=[take(range(count))])


def chains(count: int) -> str:
    nodes = [{"children": [i + 1]} if (i + 1) % DEPTH and i + 1 < count else {} for i in range(count)]
    return gltf(nodes=nodes, animations=[take(range(count))])


def takes(count: int) -> str:
    return gltf(nodes=named(2), animations=[take([0], name="same")] * count)


def a_take_for_each_node(count: int) -> str:
    stored = [{"sinew_events": {"events": [{"name": "Step", "joint": f"n{i}", "time": 0}]}} for i in range(count)]
    return gltf(nodes=named(count), animations=[take([i], name=f"t{i}", extras=stored[i]) for i in range(count)])


def properties(count: int) -> str:
    return gltf(nodes=[{"extras": {f"p{i}": i for i in range(count)}}], animations=[take([0])])


def long_names(count: int) -> str:
    return gltf(nodes=[{"name": "a:é" * 10 * count}], animations=[take([0], name="b" * 30 * count)])


def events(count: int) -> str:
    stored = {"events": [{"name": "Step", "joint": f"n{i}", "time": 1 / (i + 1)} for i in range(count)]}
    return gltf(nodes=named(count), animations=[take([0], extras={"sinew_events": stored})])


def meshes(count: int) -> str:
    parts = [{"primitives": [{**TRIANGLE, "material": i}]} for i in range(count)]
    return gltf(nodes=[{"mesh": i} for i in range(count)], meshes=parts, materials=named(count), animations=[take([0])])


def instances(count: int) -> str:
    return gltf(nodes=[{"mesh": 0}] * count, meshes=[{"primitives": [TRIANGLE] * 8}], animations=[take([0])])


def materials_on_one_mesh(count: int) -> str:
    parts = [{**TRIANGLE, "material": i} for i in range(count)]
    return gltf(nodes=[{"mesh": 0}], meshes=[{"primitives": parts}], materials=named(count), animations=[take([0])])


def morphs(count: int) -> str:
    mesh = {"primitives": [{**TRIANGLE, "targets": [{"POSITION": POINTS}] * count}]}
    return gltf(nodes=[{"mesh": 0}], meshes=[mesh], animations=[take([0])])


def joints_of_one_skin(count: int) -> str:
    count //= 2  # a glTF skin holds fewer than 65,535
    nodes = [*named(count), {"mesh": 0, "skin": 0}]
    skins = [{"joints": list(range(count))}]
    return gltf(nodes=nodes, meshes=[{"primitives": [SKINNED]}], skins=skins, animations=[take([0])])


def skins(count: int) -> str:
    nodes = [*named(count), *({"mesh": i, "skin": i} for i in range(count))]
    parts = [{"primitives": [SKINNED]}] * count
    return gltf(nodes=nodes, meshes=parts, skins=[{"joints": [i]} for i in range(count)], animations=[take([0])])


def fbx(objects: Iterable[str], links: Iterable[str], fields: str = "") -> str:
    """Model 1 and stack 2 are given."""
    head = "; FBX 7.4.0 project file\nFBXHeaderExtension: { FBXVersion: 7400 }\nObjects: {"
    given = [f'Model: 1, "Model::a", "Mesh" {{ {fields} }}', 'AnimationStack: 2, "AnimStack::t", "" { }']
    return "\n".join([head, *given, *objects, '}\nConnections: { C: "OO",1,0', *links, "}\n"])


def keyed(number: int, layer: int, name: str, component: str) -> tuple[str, str]:
    """A curve node with that id, its curve, and their links."""
    keys = "KeyTime: *2 { a: 0,4618615800 } KeyValueFloat: *2 { a: 0,1 }"
    objects = f'AnimationCurveNode: {number}, "", "" {{ }} AnimationCurve: {number + 1}, "", "" {{ {keys} }}'
    return objects, f'C: "OO",{number},{layer} C: "OP",{number},1,"{name}" C: "OP",{number + 1},{number},"{component}"'


def layers(count: int) -> str:
    ids = range(10, 10 + 3 * count, 3)
    objects, links = zip(*(keyed(i + 1, i, "Lcl Translation", "d|X") for i in ids))
    stack = [f'AnimationLayer: {i}, "AnimLayer::l", "" {{ }}' for i in ids]
    return fbx([*stack, *objects], [*(f'C: "OO",{i},2' for i in ids), *links])


def animated_properties(count: int) -> str:
    objects, links = zip(*(keyed(10 + 2 * i, 3, f"p{i}", f"d|p{i}") for i in range(count)))
    listed = "\n".join(f'P: "p{i}", "Number", "", "A+U",0' for i in range(count))
    layer = 'AnimationLayer: 3, "AnimLayer::l", "" { }'
    return fbx([layer, *objects], ['C: "OO",3,2', *links], f"Properties70: {{ {listed} }}")


def corners_of_one_polygon(count: int) -> str:
    """A star, so that half of its corners are concave."""
    turns = [(1 + i % 2, 2 * math.pi * i / count) for i in range(count)]
    points = ",".join(f"{radius * math.cos(angle)},{radius * math.sin(angle)},0" for radius, angle in turns)
    corners = ",".join(map(str, [*range(count - 1), -count]))
    arrays = f"Vertices: *{3 * count} {{ a: {points} }} PolygonVertexIndex: *{count} {{ a: {corners} }}"
    return fbx([f'Geometry: 3, "Geometry::", "Mesh" {{ {arrays} }}'], ['C: "OO",3,1'])


ALL: list[Callable[[int], str]] = [
    siblings, roots_of_one_name, chains, takes, a_take_for_each_node, properties, long_names, events, meshes, instances,
    materials_on_one_mesh, morphs, joints_of_one_skin, skins, layers, animated_properties, corners_of_one_polygon,
]
