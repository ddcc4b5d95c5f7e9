"""A file that another file names is never read from, or written to, outside the folders that the user gave."""

import json

from harness import ProgramTest

CONTENT = b"\x89PNG\r\n\x1a\n a picture that can be found in any output"
MATERIALS = "newmtl paint\nKd 0.125 0.125 0.125\n"


def gltf_with_image(uri):
    return json.dumps({"asset": {"version": "2.0"}, "nodes": [{}], "images": [{"uri": uri}]})


def gltf_with_buffer(uri):
    buffers, views = [{"uri": uri, "byteLength": len(CONTENT)}], [{"buffer": 0, "byteLength": len(CONTENT)}]
    return json.dumps({"asset": {"version": "2.0"}, "nodes": [{}], "buffers": buffers, "bufferViews": views})


def fbx_with_texture(path):
    return f"""; FBX 7.4.0 project file
    FBXHeaderExtension: {{ FBXVersion: 7400 }}
    Objects: {{
        Model: 1, "Model::a", "Mesh" {{ }}
        Geometry: 2, "Geometry::", "Mesh" {{
            Vertices: *9 {{ a: 0,0,0,1,0,0,0,1,0 }} PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
            LayerElementUV: 0 {{ MappingInformationType: "AllSame" UV: *2 {{ a: 0,0 }} }} }}
        Material: 3, "Material::paint", "" {{ }}
        Texture: 4, "Texture::", "" {{ FileName: "{path}" RelativeFilename: "{path}" }}
    }}
    Connections: {{ C: "OO",1,0 C: "OO",2,1 C: "OO",3,1 C: "OP",4,3,"DiffuseColor" }}
    """


def obj_with_library(path):
    return f"mtllib {path}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1\n"


class ReadingTest(ProgramTest):
    """The same content lies in scene/maps, where it may be read, and in scene2, where it may not."""

    def setUp(self):
        super().setUp()
        for path in ("scene/maps/near", "scene2/far"):
            self.write(f"{path}.png", "").write_bytes(CONTENT)
            self.write(f"{path}.mtl", MATERIALS)
        (self.folder / "scene/door").symlink_to("../scene2")
        for suffix in ("png", "mtl"):
            (self.folder / f"scene/relative.{suffix}").symlink_to(f"../scene2/far.{suffix}")
            (self.folder / f"scene/absolute.{suffix}").symlink_to(self.folder / f"scene2/far.{suffix}")
            (self.folder / f"scene/inner.{suffix}").symlink_to(f"maps/near.{suffix}")

    def ways_out(self):
        far = str(self.folder / "scene2/far")
        return [
            "../scene2/far", "maps/../../scene2/far", "./../scene2/far", "..\\scene2\\far", "maps\\..\\../scene2/far",
            far, f"/{far}", far.replace("/", "\\"), f"C:{far}", "C:../scene2/far", f"file://{far}",
            "%2e%2e/scene2/far", "..%2Fscene2%2Ffar", "..%5Cscene2%5Cfar", far.replace("/", "%2f"),
            "%252e%252e/scene2/far", "door/far", "door\\far", "door/../scene2/far", "relative", "absolute",
        ]

    def assert_contained(self, name, content_for, mark=CONTENT, status_outside=0):
        for path in ["maps/near", "maps\\near", "inner", *self.ways_out()]:
            with self.subTest(path):
                is_inside = path not in self.ways_out()
                self.write(f"scene/{name}", content_for(path))
                output = self.write("out.glb", "")
                self.sinew("convert", f"scene/{name}", "-o", output, status=0 if is_inside else status_outside)
                self.assertEqual(mark in output.read_bytes(), is_inside)

    def test_gltf_buffers(self):
        self.assert_contained("a.gltf", lambda path: gltf_with_buffer(f"{path}.png"), status_outside=1)

    def test_gltf_images(self):
        self.assert_contained("a.gltf", lambda path: gltf_with_image(f"{path}.png"))

    def test_fbx_textures(self):
        self.assert_contained("a.fbx", lambda path: fbx_with_texture(f"{path}.png"))

    def test_obj_libraries(self):
        self.assert_contained("a.obj", lambda path: obj_with_library(f"{path}.mtl"), mark=b"0.125")

    def test_mtl_textures(self):
        self.write("scene/a.obj", obj_with_library("a.mtl"))
        for path in ["maps/near", *self.ways_out()]:
            with self.subTest(path):
                self.write("scene/a.mtl", f"{MATERIALS}map_Kd {path}.png\n")
                self.sinew("convert", "scene/a.obj", "-o", "out.glb")
                self.assertEqual(CONTENT in self.read("out.glb"), path == "maps/near")


class WritingTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("in/maps/a.png", "").write_bytes(CONTENT)
        self.write("in/image.gltf", gltf_with_image("maps/a.png"))
        self.write("in/buffer.gltf", gltf_with_buffer("maps/a.png"))
        self.write("out2/a.png", "precious")
        (self.folder / "out").mkdir()

    def assert_both_refused(self):
        for name in ("image", "buffer"):
            self.assert_refused(["convert", f"in/{name}.gltf", "-o", "out/b.gltf"], 1, "maps/a.png", "outside")

    def test_side_files_go_along_to_a_new_or_linked_output_folder(self):
        (self.folder / "shortcut").symlink_to("out")
        for folder in ("new/deep", "shortcut", "."):
            self.sinew("convert", "in/image.gltf", "-o", f"{folder}/b.gltf")
            self.assertEqual(self.read(f"{folder}/maps/a.png"), CONTENT)

    def test_a_linked_folder_is_not_written_through(self):
        (self.folder / "out/maps").symlink_to("../out2")
        self.assert_both_refused()

    def test_a_linked_file_is_not_written_through(self):
        link = self.folder / "out/maps/a.png"
        link.parent.mkdir()
        for target in ("../../out2/a.png", "../../out2/absent.png", "../../absent/a.png", "absent/../../../out2/b.png"):
            link.unlink(missing_ok=True)
            link.symlink_to(target)
            self.assert_both_refused()

    def test_a_name_that_climbs_writes_nothing_outside(self):
        for uri in ("../out2/a.png", "../in/maps/a.png", str(self.folder / "out2/b.png"), "..%2Fout2%5Cb.png"):
            self.write("in/climb.gltf", gltf_with_image(uri))
            before = set(self.files().items())
            for options in ([], ["--fps", 5]):
                self.sinew("convert", "in/climb.gltf", "-o", "out/b.gltf", *options)
                self.assertEqual({name for name, _ in set(self.files().items()) - before}, {"out/b.gltf"})

    def test_the_name_of_a_take_is_no_path(self):
        names = ["../../out2/a", "..", str(self.folder / "out2/b"), "..\\c", "C:d"]
        stacks = "".join(f'AnimationStack: {i + 10}, "AnimStack::{name}", "" {{ }}\n' for i, name in enumerate(names))
        self.write("in/a.fbx", fbx_with_texture("a.png").replace("Objects: {", "Objects: { " + stacks))
        before = set(self.files())
        self.sinew("convert", "in/a.fbx", "-o", "out/{take}/clip.glb")
        written = set(self.files()) - before
        self.assertEqual(len(written), len(names))
        for path in written:
            self.assertRegex(path, r"^out/[^/\\:]+/clip\.glb$")
