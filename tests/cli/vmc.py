"""OSC and VMC written from their specifications, sharing nothing with sinew. All is in Unity's left-handed axes: a body
faces +Z, and its left is at -X."""

import math
import struct

import numpy as np
from outside import local_matrix

IDENTITY = (0, 0, 0, 1)

# Each bone's parent and place, on an avatar without an upper chest.
BODY = {"Hips": ("Root", (0, 0.93, 0)), "Spine": ("Hips", (0, 0.1, 0)), "Chest": ("Spine", (0, 0.15, 0)),
        "Neck": ("Chest", (0, 0.25, 0)), "Head": ("Neck", (0, 0.1, 0))}
for side, x in (("Left", -1), ("Right", 1)):
    BODY |= {f"{side}UpperLeg": ("Hips", (0.1 * x, -0.05, 0)), f"{side}LowerLeg": (f"{side}UpperLeg", (0, -0.4, 0)),
             f"{side}Foot": (f"{side}LowerLeg", (0, -0.4, 0)), f"{side}Toes": (f"{side}Foot", (0, -0.06, 0.12)),
             f"{side}Shoulder": ("Chest", (0.03 * x, 0.2, 0)), f"{side}UpperArm": (f"{side}Shoulder", (0.13 * x, 0, 0)),
             f"{side}LowerArm": (f"{side}UpperArm", (0.27 * x, 0, 0)),
             f"{side}Hand": (f"{side}LowerArm", (0.25 * x, 0, 0))}


def padded(text):
    data = text.encode()
    return data + bytes(4 - len(data) % 4)


def message(address, *arguments):
    tags = "".join({str: "s", int: "i", float: "f"}[type(argument)] for argument in arguments)
    parts = [padded(value) if tag == "s" else struct.pack(">" + tag, value) for tag, value in zip(tags, arguments)]
    return padded(address) + padded("," + tags) + b"".join(parts)


def bundle(elements):
    return b"#bundle\0" + struct.pack(">Q", 1) + b"".join(struct.pack(">I", len(each)) + each for each in elements)


def take_text(data):
    end = data.index(0)
    return data[:end].decode(), data[end + 4 - end % 4:]


def parse(data):
    """Each message as its address and arguments."""
    if data.startswith(b"#bundle\0"):
        found, data = [], data[16:]
        while data:
            end = 4 + struct.unpack(">I", data[:4])[0]
            found, data = found + parse(data[4:end]), data[end:]
        return found
    address, data = take_text(data)
    tags, data = take_text(data)
    arguments = []
    for tag in tags[1:]:
        value, data = take_text(data) if tag == "s" else (struct.unpack(">" + tag, data[:4])[0], data[4:])
        arguments.append(value)
    assert not data
    return [(address, *arguments)]


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return (*(math.sin(half) * (axis == name) for name in "xyz"), math.cos(half))


def pose(root=((0, 0, 0), IDENTITY), **turns):
    """Each bone's place and rotation on its parent."""
    return {"Root": root} | {bone: (place, turns.get(bone, IDENTITY)) for bone, (_, place) in BODY.items()}


def messages(bones):
    return [message("/VMC/Ext/Root/Pos" if bone == "Root" else "/VMC/Ext/Bone/Pos", "root" if bone == "Root" else bone,
                    *map(float, (*place, *rotation))) for bone, (place, rotation) in bones.items()]


def time(seconds):
    return message("/VMC/Ext/T", float(seconds))


def blends(**weights):
    values = [message("/VMC/Ext/Blend/Val", name, float(weight)) for name, weight in weights.items()]
    return [*values, message("/VMC/Ext/Blend/Apply")]


def right_handed_positions(bones):
    """Where the bones of BODY are in glTF's axes, whose X runs the other way."""
    world = {"Root": local_matrix(*bones["Root"])}
    for bone, (parent, _) in BODY.items():
        world[bone] = world[parent] @ local_matrix(*bones[bone])
    return {bone: matrix[:3, 3] * np.array([-1, 1, 1]) for bone, matrix in world.items()}
