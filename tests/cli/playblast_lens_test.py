"""A marker shows where a hand calculation and Blender put it, through a lens that zooms from 35 to 70 mm."""

import math
import unittest

import numpy as np
from fbx_text import Modern, array, record
from harness import REPOSITORY, SANITIZED
from pictures import PictureTest

WIDTH, HEIGHT = 360, 240
FILM_WIDTH, FILM_HEIGHT, INCH = 36, 24, 25.4
LENSES = (35, 52.5, 70)  # at frames 0, 1 and 2
LINEAR = 4

# Centimetres. An FBX camera looks along its own +X, so this one, turned by 90 degrees, looks along -Z.
EYE, MARKER, MARKER_RADIUS = (20, 100, 500), (110, 150, 0), 8

BOTH_ANGLES, HORIZONTAL, VERTICAL, FOCAL_LENGTH = range(4)


def angle(film, lens):
    return math.degrees(2 * math.atan(film / 2 / lens))


def marker_shot(mode=FOCAL_LENGTH):
    """Of the properties that give the view, only those of the aperture mode are right."""
    film = FILM_WIDTH if mode == HORIZONTAL else FILM_HEIGHT
    keyed = {FOCAL_LENGTH: "FocalLength", BOTH_ANGLES: "FieldOfViewY"}.get(mode, "FieldOfView")
    values = LENSES if mode == FOCAL_LENGTH else [angle(film, lens) for lens in LENSES]
    numbers = {"FilmWidth": FILM_WIDTH / INCH, "FilmHeight": FILM_HEIGHT / INCH, "FilmAspectRatio": 1.5,
               "FocalLength": 12, "FieldOfView": 99, "FieldOfViewX": 99, "FieldOfViewY": 99, keyed: values[0],
               "NearPlane": 10, "FarPlane": 4000}
    if mode == BOTH_ANGLES:
        numbers["FieldOfViewX"] = angle(FILM_WIDTH, LENSES[0])
    stated = [f'"{name}", "double", "Number", "A",{value}' for name, value in numbers.items()]

    def vector(name, values):
        return f'"Lcl {name}", "Lcl {name}", "", "A",{",".join(map(str, values))}'

    file = Modern(7400, 1)
    camera = file.model("camera", "Camera", [vector("Translation", EYE), vector("Rotation", (0, 90, 0))])
    lens = file.add("NodeAttribute", "NodeAttribute::", "Camera", [*stated, f'"ApertureMode", "enum", "", "",{mode}'],
                    record("TypeFlags", '"Camera"'))
    file.link(lens, camera)
    keys = [(frame / 30, value, LINEAR, (0, 0, 0)) for frame, value in enumerate(values)]
    file.animate(file.layer(), lens, keyed, file.curve(keys))
    diamond = MARKER_RADIUS * np.array([1, 0, 0, 0, 1, 0, -1, 0, 0, 0, -1, 0])
    mesh = file.add("Geometry", "Geometry::", "Mesh", [], array("Vertices", diamond),
                    array("PolygonVertexIndex", [0, 1, 2, -4]))
    file.link(mesh, file.model("marker", "Mesh", [vector("Translation", MARKER)]))
    rate = record("Properties70", "", record("P", '"TimeMode", "enum", "", "",6'))
    return file.text() + record("GlobalSettings", "", record("Version", 1000), rate)


def by_hand(pixels_per_millimetre=WIDTH / FILM_WIDTH, height=HEIGHT):
    right, up, back = np.subtract(MARKER, EYE)
    scales = np.array(LENSES) * pixels_per_millimetre / -back
    return np.transpose([WIDTH / 2 + right * scales, height / 2 - up * scales])


def centres(covers):
    rows, columns = np.indices(covers[0].shape) + 0.5
    return np.array([[np.average(columns, weights=cover), np.average(rows, weights=cover)] for cover in covers])


class LensTest(PictureTest):
    def seen(self, name, *options, height=HEIGHT):
        """The marker is above the horizon, where all else is the backdrop."""
        self.sinew("playblast", name, "--range", "0..2", "--width", WIDTH, "--height", height, "--no-burn-ins", "--png",
                   "--floor", 0, *options, "-o", "out.mp4")
        sky = self.png_frames("out_frames")[:, :height // 2, :, 1]
        return centres(np.maximum(sky - sky[0, -9, WIDTH // 2], 0))

    def test_each_aperture_mode_in_fbx_and_gltf(self):
        np.testing.assert_allclose(by_hand()[[0, 2]], [(243, 85), (306, 50)])
        for mode in (BOTH_ANGLES, HORIZONTAL, VERTICAL, FOCAL_LENGTH):
            self.write("shot.fbx", marker_shot(mode))
            self.sinew("convert", "shot.fbx", "-o", "shot.glb")
            for name in ("shot.fbx", "shot.glb"):
                with self.subTest(mode=mode, name=name):
                    np.testing.assert_allclose(self.seen(name), by_hand(), atol=0.15)

    def test_a_film_meets_a_wider_picture(self):
        self.write("shot.fbx", marker_shot())
        by_width, by_height = WIDTH / FILM_WIDTH, 180 / FILM_HEIGHT
        scales = {"horizontal": by_width, "fill": by_width, "vertical": by_height, "overscan": by_height}
        for fit, scale in scales.items():
            with self.subTest(fit):
                seen = self.seen("shot.fbx", "--fit", fit, height=180)
                np.testing.assert_allclose(seen, by_hand(scale, 180), atol=0.15)
                masked = (self.png_frames("out_frames")[0] == 0).all(axis=(0, 2))
                self.assertEqual(masked.sum(), WIDTH - FILM_WIDTH * scale)

    @unittest.skipIf(SANITIZED, "the plain build draws the same pictures")
    def test_blender_renders_the_marker_at_the_same_pixel(self):
        self.write("text.fbx", marker_shot())
        self.sinew("convert", "text.fbx", "-o", "shot.glb")
        self.sinew("convert", "text.fbx", "--encoding", "binary", "-o", "shot.fbx")
        self.sinew("convert", "shot.glb", "-o", "back.fbx")
        self.run_program("blender", "--background", "--factory-startup", "--python-exit-code", 1, "--python",
                         REPOSITORY / "tests/cli/blender_render.py", "--", WIDTH, HEIGHT, "0,2",
                         self.folder / "shot.fbx", self.folder / "shot.glb", self.folder / "back.fbx")
        np.testing.assert_allclose(self.seen("back.fbx")[0], centres(np.load(self.folder / "back.fbx.cover.npy"))[0],
                                   atol=0.25)
        fbx, glb = (centres(np.load(self.folder / f"shot.{kind}.cover.npy")) for kind in ("fbx", "glb"))
        np.testing.assert_allclose(self.seen("shot.fbx")[[0, 2]], fbx, atol=0.25)
        # Blender 3.4 reads no animated lens from glTF.
        np.testing.assert_allclose(self.seen("shot.glb")[0], glb[0], atol=0.25)


if __name__ == "__main__":
    unittest.main()
