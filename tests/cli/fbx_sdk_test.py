"""sinew and the Autodesk SDK make the same of FBX files of every version, and of those that sinew saves from them."""

import itertools
import random

import numpy as np
from fbx_records import MAGIC, read_records, version_of
from fbx_text import (
    COARSE_SECOND,
    Modern,
    join,
    legacy_channel,
    legacy_entry,
    legacy_file,
    legacy_model,
    legacy_nulls,
    record,
    weight_bits,
)
from harness import BUILD, ProgramTest
from outside import read_with_sdk

TIMES = [frame / 30 for frame in range(1, 119, 8)]
VERSIONS = {2014: 7400, 2015: 7400, 2016: 7500, 2017: 7500, 2018: 7500, 2019: 7700, 2020: 7700}
PARTS = ("nodes", "meshes", "skins", "materials", "cameras", "animations")
EVEN, UNEVEN = weight_bits(1 / 3, 1 / 3), weight_bits(0.5, 0.2)
LINEAR = (0x4, (0, 0, EVEN))
MODES = [
    LINEAR,
    (0x2, (0, 0, EVEN)),  # constant
    (0x102, (0, 0, EVEN)),  # holds the next value
    (0x8, (0, 0, EVEN)),  # cubic, of no mode
    (0x408, (5, 7, EVEN)),  # user
    (0xC08, (5, -7, EVEN)),  # broken
    (0x3000408, (5, 7, UNEVEN)),  # weighted
    (0x108, (0, 0, EVEN)),  # automatic
    (0x108, (50, 30, EVEN)),  # with a bias
    (0x1108, (0, 0, EVEN)),  # clamped
    (0x2108, (0, 0, EVEN)),  # time-independent
    (0x4108, (0, 0, EVEN)),
    (0x6108, (0, 0, EVEN)),  # progressively clamped
    (0x3006108, (0, 0, UNEVEN)),
    (0x208, (0.2, 0.3, 0.4)),  # TCB
]
LEGACY_MODES = ["L", "C,s", "C,n", "U,s,5,7,n", "U,b,5,-7,r,0.6", "U,a,n", "U,p,50,30,n,n", "U,q,50,30,n,n"]
KEYS = [(0, 0), (1, 10), (1.8, 40), (3, 44), (4, 0)]


def curves_file(version, **options):
    """A node for each two modes, which take turns along its curve."""
    file = Modern(version, 4, **options)
    layer = file.layer()
    for index, pair in enumerate(itertools.product(MODES, MODES)):
        keys = [(*key, *mode) for key, mode in zip(KEYS, itertools.cycle(pair))]
        file.animate(layer, file.model(f"n{index}"), "T", {"X": file.curve(keys)})
    return file.text()


def legacy_curves_file():
    pairs = [*itertools.product(LEGACY_MODES, LEGACY_MODES), ("U,t,0.2,0.3,0.4", "L"), ("U,s,1,2,a,0.2,0.7", "L")]
    curves = [[(*key, mode) for key, mode in zip(KEYS, itertools.cycle(pair))] for pair in pairs]
    return legacy_nulls([[legacy_channel("T", {"X": keys})] for keys in curves], 4)


def legacy_character_file():
    """A triangle with a blend shape, skinned to a joint that moves; and a camera."""
    mesh = [
        record("Vertices", "0,0,0,10,0,0,0,10,0"),
        record("PolygonVertexIndex", "0,1,-3"),
        record("GeometryVersion", 124),
        record("Shape", '"Smile"', record("Indexes", 2), record("Vertices", "0,0,4"), record("Normals", "0,0,0")),
    ]
    matrices = [record(name, join(np.eye(4, dtype=int).ravel())) for name in ("Transform", "TransformLink")]
    weights = [record("Version", 100), record("Indexes", "0,1,2"), record("Weights", "1,1,1"), *matrices]
    objects = [
        legacy_model("Hips", "LimbNode", [], record("TypeFlags", '"Skeleton"')),
        legacy_model("Body", "Mesh", ['"Smile", "Number", "A+N",0'], *mesh),
        legacy_model("Eye", "Camera", ['"FieldOfView", "FieldOfView", "A+",40'], record("TypeFlags", '"Camera"')),
        record("Deformer", '"Deformer::Skin", "Skin"', record("Version", 100)),
        record("Deformer", '"SubDeformer::Hips", "Cluster"', *weights),
    ]
    links = [(f"Model::{name}", "Model::Scene") for name in ("Hips", "Body", "Eye")]
    links += itertools.pairwise(["Model::Hips", "SubDeformer::Hips", "Deformer::Skin", "Model::Body"])
    smile = [record("Default", 0), record("KeyVer", 4005), record("KeyCount", 2)]
    smile.append(record("Key", "0,0,L,184744632000,100,L"))
    entries = [
        legacy_entry("Hips", [legacy_channel("R", {"Z": [(0, 0, "U,s,0,0,n"), (4, 90, "L")]})]),
        legacy_entry("Body", [], record("Channel", '"Smile"', *smile)),
    ]
    return legacy_file(objects, links, entries, 4)


def ramps(file, chance, part):
    low, high = (0.5, 2) if part == "S" else (-80, 80)
    return {axis: file.curve([(time, chance.uniform(low, high), *LINEAR) for time in (0, 4)]) for axis in "XYZ"}


class SdkTest(ProgramTest):
    def assert_we_agree(self, path, seen, times=TIMES):
        ours = self.result("sample", path, "--take-index", 0, "--times=" + join(times))
        places = {node["name"]: index for index, node in enumerate(seen.nodes)}
        order = [places[node["name"]] for node in ours["nodes"]]
        for sample in ours["samples"]:
            theirs = seen.world(sample["time"])[order, :3] * [1, 1, 1, 100]
            np.testing.assert_allclose(np.reshape(sample["world"], theirs.shape), theirs, atol=5e-3)

    def assert_read_alike(self, text):
        path = self.write("source.fbx", text)
        self.assert_we_agree(path, read_with_sdk(path))

    def assert_saved_alike(self, source, want, *options):
        """The SDK counts the same things in the new file, and every array that it bakes from them is the same."""
        self.sinew("convert", source, "-o", "saved.fbx", *options)
        got = read_with_sdk(self.folder / "saved.fbx")
        for part in (*PARTS, "accessors"):
            self.assertEqual(len(got.tree.get(part, [])), len(want.tree.get(part, [])), part)
        self.assertEqual(got.tree.get("cameras"), want.tree.get("cameras"))
        for index in range(len(want.tree["accessors"])):
            np.testing.assert_allclose(got.values(index), want.values(index), atol=1e-5)
        return got

    def assert_every_form(self, source, want, years=(2014, 2018, 2020)):
        for year, encoding in itertools.product(years, ("ascii", "binary")):
            with self.subTest(source=source, year=year, encoding=encoding):
                self.assert_saved_alike(source, want, "--fbx-version", year, "--encoding", encoding)
                self.assertEqual(version_of(read_records(self.folder / "saved.fbx")), VERSIONS[year])
                self.assertEqual(self.read("saved.fbx").startswith(MAGIC), encoding == "binary")

    def test_every_two_tangent_modes_meet_alike(self):
        self.assert_read_alike(curves_file(7400))
        self.assert_read_alike(legacy_curves_file())

    def test_curves_go_on_alike_past_their_ends(self):
        file = Modern(7400, 4)
        layer = file.layer()
        ways = [*itertools.product("RMA", (-1, 1, 2)), ("C", -1), ("K", -1)]
        for index, ((letter, count), mode) in enumerate(itertools.product(ways, MODES[::2])):
            rule = [record("Type", letter), record("Repetition", count)]
            ends = [record(f"{side}-Extrapolation", "", *rule) for side in ("Pre", "Post")]
            span = file.curve([(0, 0, *LINEAR), (4, 1, *LINEAR)])
            short = file.curve([(1.751, 0, *mode), (2.01, 4, *mode), (2.255, 3, *mode)], *ends)
            file.animate(layer, file.model(f"n{index}"), "T", {"X": span, "Y": short})
        self.assert_read_alike(file.text())

    def test_layers_blend_alike(self):
        chance = random.Random(1)
        for blend, by_channel in itertools.product(range(3), range(2)):
            file = Modern(7400, 4)
            modes = {"RotationAccumulationMode": by_channel, "ScaleAccumulationMode": by_channel}
            layers = [file.layer(), file.layer(BlendMode=blend, Weight=40, **modes), file.layer(Mute=1)]
            node = file.model("node")
            for layer, part in itertools.product(layers, "TRS"):
                file.animate(layer, node, part, ramps(file, chance, part))
            with self.subTest(blend=blend, by_channel=by_channel):
                self.assert_read_alike(file.text())

    def test_layers_of_6100_blend_alike(self):
        def rising(start):
            return {axis: [(0, start + k, "L"), (4, start * (k + 2), "L")] for k, axis in enumerate("XYZ")}

        channels = []
        for part, start in zip("TRS", (5, 20, 1)):
            above = legacy_channel(part, rising(2 * start), "LayerChannel", record("LayerID", 1))
            channels.append([legacy_channel(part, rising(start), "Channel", above)])
        self.assert_read_alike(legacy_nulls(channels, 4))

    def test_pivots_and_orders_act_alike(self):
        chance, file = random.Random(2), Modern(7400, 4)
        layer = file.layer()
        vectors = "RotationOffset RotationPivot ScalingOffset ScalingPivot PreRotation PostRotation".split()
        for index, (order, active, limit_only) in enumerate(itertools.product(range(6), range(2), range(2))):
            stated = [
                f'"RotationOrder", "enum", "", "",{order}',
                f'"RotationActive", "bool", "", "",{active}',
                f'"RotationSpaceForLimitOnly", "bool", "", "",{limit_only}',
                *(f'"{name}", "Vector3D", "Vector", "",{join(chance.sample(range(-60, 60), 3))}' for name in vectors),
            ]
            node = file.model(f"n{index}", properties=stated)
            for part in "TRS":
                file.animate(layer, node, part, ramps(file, chance, part))
        self.assert_read_alike(file.text())

    def test_lenses_see_alike_in_every_aperture_mode(self):
        file = Modern(7400, 4)
        numbers = {"FilmWidth": 1.4, "FilmHeight": 0.9, "FocalLength": 50, "FieldOfView": 30, "FieldOfViewY": 25}
        for mode in range(4):
            stated = [f'"{name}", "Number", "", "A",{value}' for name, value in numbers.items()]
            stated.append(f'"ApertureMode", "enum", "", "",{mode}')
            lens = file.add("NodeAttribute", "NodeAttribute::", "Camera", stated, record("TypeFlags", '"Camera"'))
            file.link(lens, file.model(f"n{mode}", "Camera", ['"DefaultAttributeIndex", "int", "Integer", "",0']))
        seen = read_with_sdk(self.write("lenses.fbx", file.text()))
        cameras = self.result("info", "lenses.fbx")["cameras"]
        ours = [camera["film_height"] / camera["focal_length"] for camera in cameras]
        theirs = [2 * np.tan(camera["perspective"]["yfov"] / 2) for camera in seen.tree["cameras"]]
        np.testing.assert_allclose(ours, theirs, rtol=1e-4)

    def test_a_character_goes_up_and_down_through_every_year(self):
        self.run_program(BUILD / "make_sample_project", self.folder)
        self.sinew("retarget", "mocap/run.bvh", "--to", "mannequin.fbx", "-o", "old.fbx")
        self.sinew("convert", "old.fbx", "-o", "new.fbx", "--fbx-version", 2020)
        want = read_with_sdk(self.folder / "old.fbx")
        self.assertEqual([len(want.tree[part]) for part in ("skins", "animations")], [1, 1])
        self.assert_every_form("old.fbx", want, (2016, 2019))
        self.assert_every_form("new.fbx", want, VERSIONS)

    def test_6100_changes_encoding_and_goes_up(self):
        path = self.write("character.fbx", legacy_character_file())
        want = read_with_sdk(path)
        self.assertEqual([len(want.tree[part]) for part in ("meshes", "skins", "cameras")], [1, 1, 1])
        self.assertIn("weights", [channel["target"]["path"] for channel in want.tree["animations"][0]["channels"]])
        for source in (path, self.write("curves.fbx", legacy_curves_file())):
            want = read_with_sdk(source)
            self.assert_saved_alike(source, want, "--encoding", "binary")
            self.assertEqual(version_of(read_records(self.folder / "saved.fbx")), 6100)
            binary = (self.folder / "saved.fbx").rename(self.folder / "binary.fbx")
            self.assert_saved_alike(binary, want, "--encoding", "ascii")
            self.assert_every_form(source.name, want)

    def test_the_decimal_tangents_of_7100_survive(self):
        want = read_with_sdk(self.write("bits.fbx", curves_file(7400)))
        self.write("decimal.fbx", curves_file(7100))
        self.assert_every_form("decimal.fbx", want, (2014, 2020))
        self.assert_saved_alike("decimal.fbx", want, "--encoding", "binary")
        binary = (self.folder / "saved.fbx").rename(self.folder / "binary.fbx")
        self.assert_saved_alike(binary, want, "--encoding", "ascii")

    def test_new_keys_in_old_files_are_read_alike(self):
        for text in (legacy_curves_file(), curves_file(7100)):
            version = version_of(read_records(self.write("old.fbx", text)))
            self.sinew("convert", "old.fbx", "-o", "baked.fbx", "--fps", 60)
            self.assertEqual(version_of(read_records(self.folder / "baked.fbx")), version)
            self.assert_we_agree("baked.fbx", read_with_sdk(self.folder / "baked.fbx"))

    def test_the_coarse_clock_becomes_the_usual_one(self):
        want = read_with_sdk(self.write("usual.fbx", curves_file(7700)))
        self.assert_we_agree(self.write("coarse.fbx", curves_file(7700, second=COARSE_SECOND)), want)
        self.assert_every_form("coarse.fbx", want)
        self.sinew("bake", "coarse.fbx", "-o", "baked.fbx", "--fbx-version", 2018)
        self.assert_we_agree("baked.fbx", want)
