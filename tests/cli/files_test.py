"""info, sample and convert, and the care that every command takes with files."""

import math
import struct

from harness import ProgramTest, bvh

CENTIMETRES = ("--units", 0.01, "--up", "y")


def gltf_with_buffer(uri):
    """One node that moves to x = 3 in a second, by the keys in KEYS."""
    return {
        "asset": {"version": "2.0"},
        "nodes": [{"name": "Box"}],
        "buffers": [{"uri": uri, "byteLength": 32}],
        "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"},
        ],
        "animations": [
            {
                "name": "Slide",
                "samplers": [{"input": 0, "output": 1}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
            }
        ],
    }


KEYS = struct.pack("<8f", 0, 1, 0, 0, 0, 3, 0, 0)


class SceneTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.bvh", bvh())

    def head_at(self, name, time):
        return self.result("sample", name, "--node", "Head", "--times", time)["samples"][0]["world"][0]

    def assert_near(self, got, want):
        self.assertEqual(len(got), len(want))
        self.assertLess(math.dist(got, want), 1e-4, got)

    def test_sample_gives_rows_of_the_world_matrix(self):
        self.assert_near(self.head_at("a.bvh", 1), [0, -1, 0, 0, 1, 0, 0, 50, 0, 0, 1, 0])
        rest = self.result("sample", "a.bvh", "--rest")
        self.assertEqual(rest["nodes"][:2], [{"name": "Hips", "parent": -1}, {"name": "Head", "parent": 0}])
        self.assertRegex(self.sinew("sample", "a.bvh", "--times", 1).stdout, r"Hips +100.0000 +50.0000 .* 90.00\n")

    def test_sample_names_what_is_not_there(self):
        self.write("still.gltf", {"asset": {"version": "2.0"}, "nodes": [{}]})
        self.assert_refused(["sample", "a.bvh", "--node", "Haed"], 1, "a.bvh", 'did you mean "Head"?')
        self.assert_refused(["sample", "a.bvh", "--take-index", 1], 1, "no take 1")
        self.assert_refused(["sample", "a.bvh", "--take", "Run"], 1, "Run")
        self.assert_refused(["sample", "still.gltf", "--times", 1], 1, "no takes")

    def test_info(self):
        info = self.result("info", "a.bvh", *CENTIMETRES)
        self.assertEqual([info[key] for key in ("format", "metres_per_unit", "up", "fps")], ["BVH", 0.01, "+Y", 10])
        self.assertEqual([info["takes"][0][key] for key in ("stop", "start_frame", "end_frame")], [1, 0, 10])
        text = self.sinew("info", "a.bvh", *CENTIMETRES).stdout
        for part in ("centimetres", "\n  Hips\n    Head\n", "a: frames 0 to 10, 0 to 1 s"):
            self.assertIn(part, text)

    def test_info_lists_a_shared_property_once(self):
        nodes = [{"name": name, "extras": {"mass": mass}} for name, mass in zip("ABC", (4, 4, 2.5))]
        self.write("boxes.gltf", {"asset": {"version": "2.0"}, "nodes": nodes})
        self.assertRegex(self.sinew("info", "boxes.gltf").stdout, r"mass +4 +A, B\n +mass +2.5 +C\n")

    def test_convert_keeps_the_motion_in_every_format(self):
        for name, scale in (("b.fbx", 1), ("b.GLB", 0.01), ("b.gltf", 0.01), ("b.bvh", 1)):
            with self.subTest(name):
                self.sinew("convert", "a.bvh", "-o", name, *CENTIMETRES)
                self.assert_near(self.head_at(name, 1)[3::4], [0, 50 * scale, 0])
                self.sinew("convert", name, "-o", f"again/{name}")
                self.assertEqual(self.read(f"again/{name}"), self.read(name))

    def test_convert_takes_rounded_ntsc_rates(self):
        for typed, exact in ((29.97, 30000 / 1001), (23.98, 24000 / 1001), (30, 30), (12.5, 12.5)):
            self.assertEqual(self.result("convert", "a.bvh", "-o", "b.fbx", "--fps", typed)["fps"], exact)
            self.assertAlmostEqual(self.result("info", "b.fbx")["fps"], exact)

    def test_fbx_options(self):
        self.sinew("convert", "a.bvh", "-o", "b.fbx", "--encoding", "ascii", "--fbx-version", 2014)
        self.assertIn(b"FBXVersion: 7400", self.read("b.fbx"))

    def test_bad_input_is_named_and_the_output_stays(self):
        self.write("out.glb", "before")
        for name, content in {"empty.fbx": "", "cut.bvh": bvh()[:-9], "words.glb": "hello"}.items():
            self.write(name, content)
            self.assert_refused(["convert", name, "-o", "out.glb"], 1, name)
        self.assert_refused(["convert", "absent.fbx", "-o", "out.glb"], 1, "absent.fbx")


class NeighbourTest(ProgramTest):
    def write_box(self, name, uri, buffer_path):
        self.write(name, gltf_with_buffer(uri))
        self.write(buffer_path, "").write_bytes(KEYS)

    def test_a_buffer_is_read_from_the_folder_and_below(self):
        self.write_box("scene/box.gltf", "data/keys.bin", "scene/data/keys.bin")
        (self.folder / "shortcut").symlink_to("scene")
        for path in ("scene/box.gltf", "shortcut/box.gltf"):
            self.assertEqual(self.result("sample", path, "--times", 1)["samples"][0]["world"][0][3], 3)

    def test_nothing_is_read_from_outside_the_folder(self):
        for uri in ("../scene2/keys.bin", "link.bin"):
            self.write_box("scene/box.gltf", uri, "scene2/keys.bin")
            if uri == "link.bin":
                (self.folder / "scene/link.bin").symlink_to("../scene2/keys.bin")
            self.assert_refused(["sample", "scene/box.gltf"], 1, "box.gltf", "outside")

    def test_a_side_file_replaces_an_input_only_along_with_its_scene(self):
        self.write_box("a.gltf", "b.bin", "b.bin")
        self.assert_refused(["convert", "a.gltf", "-o", "b.gltf", "--fps", 5], 1, "overwrite the input b.bin")
        self.write_box("b.gltf", "b.bin", "b.bin")
        self.sinew("convert", "b.gltf", "-o", "b.gltf", "--fps", 5)
        self.assertEqual(self.result("sample", "b.gltf", "--times", 1)["samples"][0]["world"][0][3], 3)
