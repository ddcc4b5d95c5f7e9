"""Playblasts: the video and its encoder, cuts, roles that come and go, burn-ins, and two versions."""

import os
import unittest

import numpy as np
from fbx_text import legacy_nulls
from harness import BUILD, bvh
from pictures import PictureTest

SMALL = ("--width", 160, "--height", 90)
BRIGHT = 150  # in green; more than the floor and the backdrop have


class PlayblastTest(PictureTest):
    def setUp(self):
        super().setUp()
        self.write("clip.bvh", bvh())

    def blast(self, *arguments):
        return ("playblast", *arguments, *SMALL, "-o", "out.mp4")

    def frames(self, *arguments):
        for path in self.folder.glob("out_frames/*"):
            path.unlink()
        self.sinew(*self.blast(*arguments, "--png"))
        return self.png_frames("out_frames")

    def environment(self, ffmpeg=None):
        """Its PATH holds only that script, as ffmpeg, and its temporary files are in the test's folder."""
        (self.folder / "temporary").mkdir(exist_ok=True)
        if ffmpeg:
            self.write("bin/ffmpeg", f"#!/bin/sh\nPATH={os.defpath}\n{ffmpeg}\n").chmod(0o755)
        return {**os.environ, "PATH": str(self.folder / "bin"), "TMPDIR": str(self.folder / "temporary")}

    def stitch(self):
        """Four shots of 40 frames from frame 101."""
        self.run_program(BUILD / "make_sample_cutscene", self.folder)
        self.sinew("cutscene", "stitch", "scene_data/patrol.json", "-o", "sequence.fbx")

    def test_the_video_has_each_frame_at_the_rate_and_size(self):
        (video,) = self.result("playblast", "clip.bvh", "--range", "3..5", "-o", "out.mp4")["videos"]
        self.assertEqual([video[key] for key in ("seen_by", "start_frame", "end_frame")], ["follow", 3, 5])
        keys = ("codec_name", "pix_fmt", "width", "height", "nb_read_frames", "r_frame_rate")
        stream = self.probe("out.mp4")
        self.assertEqual([stream[key] for key in keys], ["h264", "yuv420p", 1280, 720, "3", "10/1"])

        self.sinew("resample", "clip.bvh", "--fps", "29.97", "-o", "ntsc.fbx")
        self.sinew(*self.blast("ntsc.fbx", "--range", "0..19"))
        stream = self.probe("out.mp4")
        self.assertEqual([stream[key] for key in keys[2:]], [160, 90, "20", "30000/1001"])

    def test_the_video_shows_the_frames_in_their_colours(self):
        self.sinew(*self.blast("clip.bvh"))
        video, frames = self.video_frames("out.mp4"), self.frames("clip.bvh")
        errors = abs(video[:, None] - frames).mean(axis=(2, 3, 4))
        self.assertEqual(list(errors.argmin(axis=1)), list(range(11)))
        self.assertLess(errors.diagonal().max(), 3)

    def test_the_same_bytes_twice_under_any_name(self):
        self.sinew(*self.blast("clip.bvh"))
        name = "-y $(x) %d: Grüße 走る.mp4"
        self.sinew("playblast", "clip.bvh", *SMALL, "-o", f"./{name}")
        self.assertEqual(self.read(name), self.read("out.mp4"))

    def test_without_ffmpeg_it_writes_frames_and_says_so(self):
        done = self.sinew(*self.blast("clip.bvh", "--range", "8..10"), env=self.environment())
        self.assertIn("ffmpeg is not on the PATH, so PNG frames are written", done.stderr)
        self.assertEqual(set(self.files()), {"clip.bvh", *(f"out_frames/{frame:04}.png" for frame in (8, 9, 10))})
        self.assertEqual(self.png_frames("out_frames").shape, (3, 90, 160, 3))

    def test_a_failing_ffmpeg_changes_nothing(self):
        self.write("out.mp4", "the earlier video")
        call = ("playblast", "clip.bvh", "--range", "0..1", "-o", "out.mp4")  # more than a pipe holds
        scripts = {
            "echo Unknown encoder >&2; exit 3": "failed with status 3: Unknown encoder",
            'cat >/dev/null; for last; do :; done; echo half >"${last#file:}"; exit 1': "failed with status 1",
            "cat >/dev/null": "wrote no video",
            "exit 0": "ended before it had read its input",
            "kill -KILL $$": "was ended by signal 9",
        }
        for script, message in scripts.items():
            with self.subTest(script):
                environment = self.environment(script)
                before = self.files()
                done = self.sinew(*call, env=environment, status=1)
                self.assertIn(message, done.stderr)
                self.assertEqual(self.files(), before)

    def test_wrong_calls_are_refused(self):
        (self.folder / "empty").mkdir()
        self.write("others/walk.bvh", bvh())
        self.write("long.fbx", legacy_nulls([[]], seconds=20000))
        for arguments, status, words in [
            (("clip.bvh", "--width", 161), 2, "both must be even"),
            (("clip.bvh", "--camera", "a", "--follow"), 2, "not both"),
            (("clip.bvh", "--camera", "a"), 1, 'no camera "a"'),
            (("clip.bvh", "--against", "empty"), 1, "empty"),
            (("clip.bvh", "--against", "others"), 1, "no other version of clip.bvh"),
            (("long.fbx",), 1, "more than the 500000"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(("playblast", *arguments, "-o", "out.mp4"), status, words)

    def test_cuts_switch_cameras_on_their_frame(self):
        self.stitch()
        around = ("sequence.fbx", "--range", "139..142", "--no-burn-ins")
        cut, earlier, later = (self.frames(*around, *camera)
                               for camera in ((), ("--camera", "cam_1010"), ("--camera", "cam_1025")))
        self.assertEqual([np.array_equal(*pair) for pair in zip(cut, earlier)], [True, True, False, False])
        self.assertEqual([np.array_equal(*pair) for pair in zip(cut, later)], [False, False, True, True])

    def test_a_sequence_shows_only_the_roles_of_each_shot(self):
        """A shot's own file holds no other role, so it shows what the sequence must."""
        self.stitch()
        for shot, frame, own_frame in (("1010", 140, 140), ("1025", 141, 161), ("1030", 220, 79), ("1045", 221, 1276)):
            with self.subTest(shot):
                (whole,) = self.frames("sequence.fbx", "--range", f"{frame}..{frame}", "--no-burn-ins")
                (alone,) = self.frames(f"shot_{shot}.fbx", "--range", f"{own_frame}..{own_frame}", "--no-burn-ins")
                self.assertGreater((alone[..., 1] > BRIGHT).sum(), 50)
                self.assertLess(abs(whole - alone).max(), 8)

    def test_an_event_shows_from_its_frame_for_a_quarter_of_a_second(self):
        for folder in ("plain", "tagged"):
            self.sinew("convert", "clip.bvh", "-o", f"{folder}/clip.fbx")
        self.sinew("events", "tagged/clip.fbx", "--add", "Shout", "--at", 4, "-o", "tagged/clip.fbx")
        changed = (self.frames("plain/clip.fbx") != self.frames("tagged/clip.fbx")).any(axis=(1, 2, 3))
        self.assertEqual(list(np.flatnonzero(changed)), [4, 5, 6])

    def test_the_camera_keeps_a_fast_clip_in_the_picture(self):
        self.write("fast.bvh", bvh(speed=300))
        for frame in self.frames("fast.bvh", "--no-burn-ins")[..., 1] > BRIGHT:
            self.assertTrue(frame.any())
            self.assertEqual(frame[1:-1, 1:-1].sum(), frame.sum())

    def test_the_floor_moves_under_a_distant_take_unless_it_is_given(self):
        call = self.blast("clip.bvh", "--range", "0..0", "--png", "--units", "0.01", "--up", "y")
        self.write("clip.bvh", bvh().replace(" 50 ", " 5000 "))
        self.assertIn("--floor sets it", self.sinew(*call).stderr)
        self.assertAlmostEqual(self.result(*call)["videos"][0]["floor"], 50, delta=0.5)
        self.assertEqual(self.result(*call, "--floor", -2)["videos"][0]["floor"], -2)

    def test_two_versions(self):
        self.write("same/clip.bvh", bvh())
        self.write("slower/clip.bvh", bvh(speed=2))
        same, slower = (self.frames("clip.bvh", "--against", other, "--no-burn-ins") for other in ("same", "slower"))
        self.assertEqual(same.shape, (11, 90, 320, 3))
        np.testing.assert_array_equal(same[:, :, 2:160], same[:, :, 162:])
        differs = (slower[:, :, 2:160] != slower[:, :, 162:]).any(axis=(1, 2, 3))
        self.assertEqual(list(differs), [False] + [True] * 10)

        ghosted = self.frames("clip.bvh", "--against", "slower", "--layout", "ghost", "--no-burn-ins")
        green = (ghosted[..., 1] - ghosted[..., 0] > 30).sum(axis=(1, 2))
        self.assertEqual(green[0], 0)
        self.assertGreater(green[5:].min(), 20)


if __name__ == "__main__":
    unittest.main()
