"""Small skinned FBX files, written as text, as other programs would export them."""

import numpy as np

SECOND = 46186158000


def turn(degrees):
    """The matrix of XYZ angles."""
    matrix = np.eye(4)
    for axis, angle in enumerate(np.radians(degrees)):
        step, (a, b) = np.eye(4), ((axis + 1) % 3, (axis + 2) % 3)
        step[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        matrix = step @ matrix
    return matrix


def numbers(name, values):
    values = list(values)
    return f"{name}: *{len(values)} {{\na: {','.join(map(str, values))}\n}}"


def vector(name, value):
    return f'P: "{name}", "{name}", "", "A",{",".join(map(str, value))}'


class Rig:
    def __init__(self, centimetres=1, z_up=False):
        self.centimetres, self.z_up = centimetres, z_up
        self.objects, self.links, self.ids, self.world = [], [], {None: 0}, {None: np.eye(4)}
        self.layer = None

    def add(self, kind, name, subtype, body, owner=None, *target):
        self.objects.append(f'{kind}: {len(self.objects) + 1}, "{name}", "{subtype}" {{\n{body}\n}}')
        if owner is not None:
            self.link(len(self.objects), owner, *target)
        return len(self.objects)

    def link(self, source, owner, target=None):
        self.links.append(f'C: "OP",{source},{owner},"{target}"' if target else f'C: "OO",{source},{owner}')

    def node(self, name, parent=None, kind="LimbNode", at=(0, 0, 0), angles=(0, 0, 0), scale=1):
        scale = np.ones(3) * scale
        lines = [vector("Lcl Translation", at), vector("Lcl Rotation", angles), vector("Lcl Scaling", scale)]
        lines += ['P: "InheritType", "enum", "", "",1', 'P: "DefaultAttributeIndex", "int", "Integer", "",0']
        body = "\n".join(["Version: 232", "Properties70: {", *lines, "}"])
        self.ids[name] = self.add("Model", f"Model::{name}", kind, body, self.ids[parent])
        if kind == "LimbNode":
            self.add("NodeAttribute", "NodeAttribute::", kind, 'TypeFlags: "Skeleton"', self.ids[name])
        local = turn(angles) @ np.diag([*scale, 1])
        local[:3, 3] = at
        self.world[name] = self.world[parent] @ local

    def skin(self, name, parent, points, weights):
        """One triangle. `weights` gives each joint's weight on the three points."""
        self.node(name, parent, "Mesh")
        body = numbers("Vertices", np.ravel(points)) + "\n" + numbers("PolygonVertexIndex", (0, 1, -3))
        geometry = self.add("Geometry", "Geometry::", "Mesh", body + "\nGeometryVersion: 124", self.ids[name])
        skin = self.add("Deformer", "Deformer::", "Skin", "Version: 101", geometry)
        for joint, shares in weights.items():
            to_joint = np.linalg.inv(self.world[joint]) @ self.world[name]
            used = np.flatnonzero(shares)
            parts = [numbers("Indexes", used), numbers("Weights", np.array(shares)[used])] if len(used) else []
            parts += [numbers("Transform", to_joint.T.ravel()), numbers("TransformLink", self.world[joint].T.ravel())]
            cluster = self.add("Deformer", "SubDeformer::", "Cluster", "\n".join(["Version: 100", *parts]), skin)
            self.link(self.ids[joint], cluster)

    def move(self, name, start, end, seconds=1):
        """Keys the node's translation, in the one take."""
        stop = round(seconds * SECOND)
        if not self.layer:
            span = f'Properties70: {{\nP: "LocalStop", "KTime", "Time", "",{stop}\n}}'
            stack = self.add("AnimationStack", "AnimStack::Take", "", span)
            self.layer = self.add("AnimationLayer", "AnimLayer::Base", "", "", stack)
        channels = "\n".join(f'P: "d|{axis}", "Number", "", "A",0' for axis in "XYZ")
        track = self.add("AnimationCurveNode", "AnimCurveNode::T", "", f"Properties70: {{\n{channels}\n}}", self.layer)
        self.link(track, self.ids[name], "Lcl Translation")
        for axis, values in zip("XYZ", zip(start, end)):
            arrays = {"KeyTime": (0, stop), "KeyValueFloat": values, "KeyAttrFlags": [4]}
            arrays |= {"KeyAttrDataFloat": [0] * 4, "KeyAttrRefCount": [2]}
            keys = ["Default: 0", "KeyVer: 4008", *(numbers(*array) for array in arrays.items())]
            self.add("AnimationCurve", "AnimCurve::", "", "\n".join(keys), track, f"d|{axis}")

    def text(self):
        axes = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1} if self.z_up else {"UpAxis": 1, "FrontAxis": 2}
        settings = [f'P: "{name}", "int", "Integer", "",{value}' for name, value in axes.items()]
        settings.append(f'P: "UnitScaleFactor", "double", "Number", "",{self.centimetres}')
        settings.append('P: "TimeMode", "enum", "", "",6')
        kinds = sorted({record.split(":")[0] for record in self.objects})
        sections = {
            "FBXHeaderExtension": ["FBXHeaderVersion: 1003", "FBXVersion: 7400"],
            "GlobalSettings": ["Version: 1000", "Properties70: {", *settings, "}"],
            "Definitions": [f'ObjectType: "{kind}" {{\nCount: 1\n}}' for kind in kinds],
            "Objects": self.objects,
            "Connections": self.links,
        }
        blocks = (f"{name}: {{\n" + "\n".join(lines) + "\n}\n" for name, lines in sections.items())
        return "; FBX 7.4.0 project file\n" + "".join(blocks)
