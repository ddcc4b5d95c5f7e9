"""Lenses, visibility and custom properties on their way through FBX and glTF."""

import math

import numpy as np
from harness import ProgramTest
from outside import Glb, validator_errors

FBX_SECOND = 46186158000
LINEAR, CONSTANT = 4, 2
FILM = f'P: "FilmWidth", "double", "Number", "",{36 / 25.4} P: "FilmHeight", "double", "Number", "",{24 / 25.4}'


def fbx(objects, connections, curves):
    """`curves` holds (object, property, first value, value at one second, interpolation)."""
    for index, (owner, name, first, last, flags) in enumerate(curves):
        node, curve = 100 + index, 200 + index
        objects += f"""
        AnimationCurveNode: {node}, "AnimCurveNode::{name}", "" {{ }}
        AnimationCurve: {curve}, "AnimCurve::", "" {{ KeyTime: *2 {{ a: 0,{FBX_SECOND} }}
            KeyValueFloat: *2 {{ a: {first},{last} }} KeyAttrFlags: *1 {{ a: {flags} }}
            KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }} KeyAttrRefCount: *1 {{ a: 2 }} }}"""
        connections += f' C: "OO",{node},91 C: "OP",{node},{owner},"{name}" C: "OP",{curve},{node},"d|{name}"'
    return f"""; FBX 7.4.0 project file
    FBXHeaderExtension: {{ FBXVersion: 7400 }}
    GlobalSettings: {{ Properties70: {{ P: "UnitScaleFactor", "double", "Number", "",1
        P: "TimeMode", "enum", "", "",6 }} }}
    Objects: {{ {objects}
        AnimationStack: 90, "AnimStack::Shot", "" {{ }} AnimationLayer: 91, "AnimLayer::Base", "" {{ }} }}
    Connections: {{ C: "OO",91,90 {connections} }}
    """


def degrees_of_view(film, focal_length):
    return math.degrees(2 * math.atan(film / 2 / focal_length))


def keys_by_pointer(glb):
    animation, found = glb.tree["animations"][0], {}
    for channel in animation["channels"]:
        if channel["target"]["path"] == "pointer":
            sampler = animation["samplers"][channel["sampler"]]
            pointer = channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"]
            found[pointer] = glb.values(sampler["input"]).ravel(), glb.values(sampler["output"]).ravel()
    return found


class AnimatedValuesTest(ProgramTest):
    def assert_looks_alike(self, a, b):
        self.assertEqual([change for change in self.result("diff", a, b)["changes"] if change["visible"]], [])

    def zoom(self, mode, name, film):
        """An FBX camera looks along +X. The marker is 10 m ahead of it, 1 m to its right and 0.5 m up."""
        ends = [degrees_of_view(film, focal) if film else focal for focal in (35, 70)]
        objects = f"""Model: 1, "Model::Cam", "Camera" {{ }}
            Model: 2, "Model::Marker", "Null" {{
                Properties70: {{ P: "Lcl Translation", "Lcl Translation", "", "A",1000,50,100 }} }}
            NodeAttribute: 3, "NodeAttribute::", "Camera" {{ Properties70: {{ {FILM}
                P: "ApertureMode", "enum", "", "",{mode} P: "{name}", "Number", "", "A",{ends[0]}
                P: "FieldOfViewX", "Number", "", "A",{degrees_of_view(36, 35)} }} }}"""
        self.write("zoom.fbx", fbx(objects, 'C: "OO",1,0 C: "OO",2,0 C: "OO",3,1', [(3, name, *ends, LINEAR)]))
        return lambda t: film / 2 / math.tan(math.radians(np.interp(t, (0, 1), ends)) / 2) if film else 35 + 35 * t

    def assert_marker_pixels(self, name, focal_length_at):
        glb = Glb(self.folder / name)
        self.assertEqual(validator_errors(self.folder / name), [])
        (view,) = [index for index, node in enumerate(glb.nodes) if "camera" in node]
        x, y, z, _ = np.linalg.solve(glb.world()[view], [*glb.positions()["Marker"], 1])
        aspect = glb.tree["cameras"][0]["perspective"]["aspectRatio"]
        for seconds in (0, 0.25, 0.5, 1):
            spread = math.tan(np.interp(seconds, *keys_by_pointer(glb)["/cameras/0/perspective/yfov"]) / 2)
            pixel = 900 * x / -z / spread / aspect, 600 * y / -z / spread
            # On a picture of 1800 by 1200, a millimetre of film is 50 pixels.
            np.testing.assert_allclose(pixel, 50 * focal_length_at(seconds) * np.array([0.1, 0.05]), atol=0.05)

    def test_a_zoom_puts_a_marker_on_the_same_pixel_in_every_aperture_mode(self):
        modes = [("FieldOfViewY", 24), ("FieldOfView", 36), ("FieldOfView", 24), ("FocalLength", None)]
        for mode, (name, film) in enumerate(modes):
            with self.subTest(mode=mode):
                focal_length_at = self.zoom(mode, name, film)
                self.sinew("convert", "zoom.fbx", "-o", "zoom.glb")
                self.assert_marker_pixels("zoom.glb", focal_length_at)
                self.assert_looks_alike("zoom.fbx", "zoom.glb")
                self.sinew("convert", "zoom.glb", "-o", "back.fbx")
                self.sinew("convert", "back.fbx", "-o", "again.glb")
                self.assert_marker_pixels("again.glb", focal_length_at)

    def test_custom_properties_and_their_keys_survive(self):
        objects = """Model: 1, "Model::Hand", "LimbNode" { Properties70: {
            P: "grip", "Number", "", "A+U",0.25 P: "mode", "Integer", "", "A+U",2
            P: "ik", "Bool", "", "A+U",1 P: "note", "KString", "", "U", "left" } }"""
        curves = [(1, "grip", 0, 0.5, LINEAR), (1, "mode", 2, 5, CONSTANT), (1, "ik", 1, 0, CONSTANT)]
        self.write("a.fbx", fbx(objects, 'C: "OO",1,0', [*curves, (1, "Visibility", 1, 0, CONSTANT)]))
        self.assertNotIn("dropped", self.sinew("convert", "a.fbx", "-o", "a.glb").stderr)
        # Other units are an edit that has nothing to do with the properties.
        self.sinew("convert", "a.glb", "--units", 2, "-o", "edited.glb")
        self.sinew("convert", "a.fbx", "--units", 2, "-o", "edited.fbx")
        self.sinew("convert", "a.glb", "-o", "back.fbx")
        for name in ("a.glb", "edited.glb"):
            glb = Glb(self.folder / name)
            self.assertEqual(validator_errors(self.folder / name), [])
            self.assertEqual(repr(glb.nodes[0]["extras"]), "{'grip': 0.25, 'mode': 2, 'ik': True, 'note': 'left'}")
            self.assertEqual(
                {pointer.split("/")[-1]: list(values) for pointer, (_, values) in keys_by_pointer(glb).items()},
                {"grip": [0, 0.5], "mode": [2, 5], "ik": [1, 0], "visible": [1, 0]},
            )
        for name in ("a.glb", "edited.glb", "edited.fbx", "back.fbx"):
            subjects = {change["subject"] for change in self.result("diff", "a.fbx", name)["changes"]}
            self.assertLessEqual(subjects, {"format", "units", "data", "layer"}, name)
        self.assertEqual(self.read("edited.fbx").count(b'"A+U"'), 3)
        self.assertIn("custom properties", self.sinew("convert", "a.fbx", "-o", "a.bvh").stderr)
