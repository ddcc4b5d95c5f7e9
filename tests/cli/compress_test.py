import math

from harness import REPOSITORY, ProgramTest, bvh

CENTIMETRES = ["--units", "0.01", "--up", "y"]


class CompressTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("slide.bvh", bvh(41))

    def compress(self, source, output, *flags):
        return self.result("compress", source, *CENTIMETRES, "-o", output, *flags)

    def last_frame(self, clip):
        self.sinew("convert", clip, "--to-units", "0.01", "-o", "back.bvh")
        return [float(word) for word in self.read("back.bvh").decode().splitlines()[-1].split()]

    def test_it_reads_back(self):
        result = self.compress("slide.bvh", "slide.snclip")
        self.assertEqual((result["joints"], result["frames"], result["bytes"]), (3, 41, len(self.read("slide.snclip"))))
        self.assertLessEqual(result["worst_error_mm"], 0.1)
        self.assertLess(math.dist(self.last_frame("slide.snclip")[:3], (400, 50, 0)), 0.01)
        self.assertIn(b"End Site", self.read("back.bvh"))

    def test_a_shared_skeleton_is_not_stored_and_must_lie_beside_it(self):
        self.write("fast.bvh", bvh(41, speed=20))
        self.compress("slide.bvh", "slide.snclip")
        self.compress("fast.bvh", "fast.snclip", "--shared-skeleton", "slide.snclip")
        self.assertNotIn(b"Hips", self.read("fast.snclip"))
        self.assertLess(math.dist(self.last_frame("fast.snclip")[:3], (800, 50, 0)), 0.01)
        self.write("other.bvh", bvh().replace("Head", "Neck"))
        call = ["compress", "other.bvh", "-o", "other.snclip", "--shared-skeleton"]
        self.assert_refused([*call, "slide.snclip"], 1, 'lacks "Head"')
        self.assert_refused([*call, "fast.snclip"], 1, "skeleton of its own")
        self.compress("other.bvh", "slide.snclip")
        self.assert_refused(["info", "fast.snclip"], 1, "slide.snclip no longer holds")
        (self.folder / "slide.snclip").unlink()
        self.assert_refused(["info", "fast.snclip"], 1, "slide.snclip", "beside")

    def test_damage_and_later_versions_are_named(self):
        self.compress("slide.bvh", "slide.snclip")
        whole = self.read("slide.snclip")
        for content, words in (whole[:-1], "cut short"), (whole[:4] + b"\2" + whole[5:], "version 2"):
            (self.folder / "bad.snclip").write_bytes(content)
            self.assert_refused(["info", "bad.snclip"], 1, "bad.snclip", words)

    def test_version_1_gives_its_source_and_events(self):
        fixtures = REPOSITORY / "tests/fixtures/v1"
        self.sinew("compress", fixtures / "actor.bvh", "-o", "new.snclip")
        events = self.result("events", fixtures / "actor.bvh")["takes"][0]["events"]
        self.assertTrue(events)
        self.sinew("convert", fixtures / "actor.bvh", "--to-units", "0.01", "-o", "source.bvh")
        for clip in "new.snclip", fixtures / "actor.snclip":
            self.assertEqual(self.result("events", clip)["takes"][0]["events"], events)
            self.assertLess(math.dist(self.last_frame(clip)[:3], self.last_frame("source.bvh")[:3]), 0.01)
