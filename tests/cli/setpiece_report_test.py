"""The report of a level whose figures can be counted by hand."""

import csv
import io
import json
import struct
import zlib

import numpy as np
from blockouts import CORNERS, TRIANGLES, Blockout
from browser import BrowserTest

LEVEL, ODD = "town.level.json", "<img src=x>"
PNG = b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII5B4x", 13, b"IHDR", 8, 4, 8, 6, 0, 0, 0)
PICTURES = {
    "a.png": PNG,
    "b.jpg": b"\xff\xd8\xff\xe0\x00\x04ab\xff\xc2" + struct.pack(">HBHH", 17, 8, 2, 4),
    "c.dds": b"DDS " + struct.pack("<8xII64x4s40xI16x", 4, 8, b"DX10", 98) + bytes(32),
    "d.tga": struct.pack("<12xHH2x", 2, 2),
    "e.psd": b"8BPS" + struct.pack(">10xII", 1, 2),
    "f.bmp": b"BM" + struct.pack("<16xii", 1, -1),
    "g.png": PNG[:20],
}


def wall():
    """A cube that moves, with a hull; a sign with two LODs and a pole with three; and a floor with a mesh shape."""
    scene = Blockout()
    scene.tree["materials"][0]["pbrMetallicRoughness"] = {"baseColorTexture": {"index": 0}}
    scene.tree.update(textures=[{"source": 0}], images=[{"uri": "a.png"}])
    cube = scene.box("Cube")
    scene.box("UCX_Cube_00", parent=cube)
    scene.box("UCX_Floor_00", parent=scene.box("Floor", material=1), extras={"collision": "mesh"})
    for name, triangles in [("Sign_LOD0", 10), ("Sign_LOD1", 4), ("Pole_LOD0", 6), ("Pole_LOD1", 2), ("Pole_lod2", 1)]:
        scene.mesh(name, CORNERS[TRIANGLES[:3 * triangles]])
    scene.take("Action_Go", (cube, "translation", [[0, 0, 0], [1, 0, 0]]))
    return scene


def flag():
    """One triangle, of which one corner follows both joints."""
    scene = Blockout()
    joints = [scene.node("Root"), scene.node("Tip", 0)]
    weights = {"JOINTS_0": scene.accessor([[0, 1, 0, 0]] * 3, "VEC4", "<u2"),
               "WEIGHTS_0": scene.accessor([[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0, 1, 0, 0]], "VEC4")}
    scene.mesh("Cloth", np.eye(3), attributes=weights, skin=0)
    scene.tree["skins"] = [{"joints": joints}]
    return scene


def animation(file):
    return {"kind": "animation", "file": file}


class ReportTest(BrowserTest):
    def setUp(self):
        super().setUp()
        (self.folder / "a.png").write_bytes(PNG)
        self.write("wall.gltf", wall().gltf())
        self.write("=flag.gltf", flag().gltf())
        self.write("inner.json", {"entries": {"a": animation("=flag.gltf"), "b": animation("=flag.gltf")}})
        self.write("main.json", {"entries": {"wall": animation("wall.gltf"),
                                             "inner": {"kind": "timeline", "file": "inner.json"},
                                             "dust": {"kind": "emitter", "params": {"Effect": "dust"}}}})
        self.write("piece.json", {"timelines": {"main": {"file": "main.json", "autoplay": True}}})
        self.write(LEVEL, {"setpieces": {name: {"file": "piece.json"} for name in ("a", "b", ODD)}})

    def report(self, *options):
        return self.result("setpiece", "report", LEVEL, *options)

    def assert_has(self, row, **wanted):
        self.assertEqual({key: row[key] for key in wanted}, wanted)

    def play_only(self, file):
        self.write("main.json", {"entries": {"it": animation(file)}})

    def test_figures(self):
        report = self.report()
        walls, flags = report["instances"]
        self.assert_has(walls, file="wall.gltf", count=3, triangles=40, total_triangles=120, lod_triangles=[40, 30, 29],
                        materials=2, binding="none")
        self.assert_has(flags, count=6, bones=2, binding="soft", soft_percent=33.33,
                        geometry_bytes=3 * (12 + 12) + 3 * 2)
        self.assertEqual(walls["pre_post_bytes"], 2 * walls["geometry_bytes"])
        self.assert_has(*report["bodies"], bodies=2, total_bodies=6, animated=1, shapes=2, hulls=1, hull_vertices=8,
                        mesh_shapes=1, mesh_vertices=8)
        self.assert_has(*report["textures"], file="a.png", count=3, width=8, height=4, format="PNG",
                        bytes=4 * (32 + 8 + 2 + 1), crc32=f"{zlib.crc32(PNG):08x}", users=["wall.gltf"])
        self.assert_has(report["totals"], timelines=6, animations=9, emitters=3, triangles=126, bodies=6,
                        asset_bytes=walls["bytes"] + flags["bytes"], texture_bytes=172)
        self.assertEqual([(row["path"], row["triangles"]) for row in report["setpieces"][:3]],
                         [("a", 42), ("a/main", 42), ("a/main/inner", 2)])
        inner = self.report("--within", "b/main/inner")
        self.assertEqual((inner["totals"]["uses"], inner["textures"], inner["bodies"]), ({"=flag.gltf": 2}, [], []))

    def test_an_fbx_lod_group(self):
        scene = Blockout()
        group = scene.node("Tree")
        for name, triangles in [("Near", 9), ("Far", 2)]:
            scene.mesh(name, CORNERS[TRIANGLES[:3 * triangles]], parent=group)
        self.write("tree.gltf", scene.gltf())
        self.sinew("convert", "tree.gltf", "--encoding", "ascii", "-o", "tree.fbx")
        text = self.read("tree.fbx").decode()
        self.write("tree.fbx", text.replace('"Model::Tree", "Null"', '"Model::Tree", "LodGroup"'))
        self.play_only("tree.fbx")
        self.assertEqual(self.report()["instances"][0]["lod_triangles"], [9, 2])

    def test_picture_formats_in_a_folder_beside_the_assets(self):
        scene, names = Blockout(), [*PICTURES, "lost.png"]
        scene.tree.update(images=[{"uri": f"../{name}"} for name in names], textures=[{"source": i} for i in range(8)],
                          materials=[{"emissiveTexture": {"index": i}} for i in range(8)])
        for index, name in enumerate(names):
            scene.box(name, material=index)
        for name, content in PICTURES.items():
            (self.folder / name).write_bytes(content)
        self.write("assets/boxes.gltf", scene.gltf())
        self.play_only("assets/boxes.gltf")
        rows = self.report()["textures"]
        self.assertEqual([(row["format"], row["width"], row["height"], row["bytes"]) for row in rows], [
            ("PNG", 8, 4, 172), ("JPEG", 4, 2, 44), ("DDS BC7", 8, 4, 32), ("TGA", 2, 2, 20), ("PSD", 2, 1, 12),
            ("BMP", 1, 1, 4), ("unknown", None, None, 0), ("missing", None, None, 0)])

    def test_forms(self):
        text = self.sinew("setpiece", "report", LEVEL, "-o", "r.txt").stdout
        self.assertEqual(self.read("r.txt").decode(), text)
        self.assertRegex(text, r"wall.gltf +3 +40 +120 +40; 30; 29 ")
        self.assertEqual(self.report("-o", "r.json"), json.loads(self.read("r.json")))
        self.report("-o", "r.CSV")
        rows = csv.DictReader(io.StringIO(self.read("r.CSV").decode("utf-8-sig")))
        self.assertEqual([(row["file"], row["count"]) for row in rows], [("wall.gltf", "3"), ("'=flag.gltf", "6")])
        self.assert_refused(["setpiece", "report", LEVEL, "-o", "r.pdf"], 2, ".html")
        self.assert_refused(["setpiece", "report", LEVEL, "-o", "main.json"], 1, "overwrite")
        self.assert_refused(["setpiece", "report", LEVEL, "--within", "a/mian"], 1, '"a/main"')
        (self.folder / "wall.gltf").unlink()
        self.assertEqual((self.report()["status"], self.report()["totals"]["triangles"]), ("red", 6))

    def test_the_page_sorts_and_drills_down(self):
        self.report("-o", "report.html")
        level = [["wall.gltf", "3", "40", "120"], ["=flag.gltf", "6", "1", "6"]]
        self.assertEqual(self.use_page("report.html", "use_report_page.js"), {
            "level": level, "reversed": level[::-1], "inner": [["=flag.gltf", "2", "1", "2"]],
            "textures": 0, "images": 0})
