"""The events command, and corrections that outlast detection, edits and rebuilds."""

import json
import re

from harness import BUILD, ProgramTest, bvh


def moments(events, name=None):
    return [(e["name"], e["frame"]) for e in events if name in (None, e["name"])]


class EventsTest(ProgramTest):
    def events(self, *arguments):
        return self.result("events", *arguments)["takes"][0]["events"]

    def edit(self, clip, *arguments):
        self.sinew("events", clip, *arguments, "-o", clip)


class EditingTest(EventsTest):
    def setUp(self):
        super().setUp()
        self.write("a.bvh", bvh())

    def test_each_format_keeps_what_is_added_moved_and_deleted(self):
        for clip in ("b.fbx", "c.glb", "d.bvh"):
            self.sinew("convert", "a.bvh", "-o", clip)
            self.edit(clip, "--add", "Bang", "--at", "0.2s", "--joint", "head", "--duration", "0.3s")
            for time in ("start", "end", "end"):
                self.edit(clip, "--add", "Tick", "--at", time)
            self.edit(clip, "--move", "B*", "--by=-0.1s")
            self.edit(clip, "--remove", "tick", "--range", "..0.5s")
            found = [(e["name"], e["joint"], e["time"], e.get("duration"), e["manual"]) for e in self.events(clip)]
            self.assertEqual(found, [("Bang", "Head", 0.1, 0.3, True), ("Tick", None, 1, None, True)])
        self.assertEqual(self.read("d.bvh"), self.read("a.bvh"))

    def test_every_operation_reads_the_events_beside_a_bvh_file(self):
        self.edit("a.bvh", "--add", "Bang", "--at", 4)
        self.sinew("convert", "a.bvh", "-o", "out/b.fbx")
        (self.folder / "out/b.events.json").unlink()
        self.assertEqual(moments(self.events("out/b.fbx")), [("Bang", 4)])
        self.assertEqual(moments(self.result("info", "a.bvh")["takes"][0]["events"]), [("Bang", 4)])

    def test_a_listing_can_be_narrowed_and_counts_frames_as_the_take_does(self):
        for name, frame in (("Bang", 2), ("Tick", 3), ("Tick", 8)):
            self.edit("a.bvh", "--add", name, "--at", frame)
        self.assertEqual(moments(self.events("a.bvh", "--name", "T*")), [("Tick", 3), ("Tick", 8)])
        self.assertEqual(moments(self.events("a.bvh", "--range", "3..7")), [("Tick", 3)])
        self.sinew("shift", "a.bvh", "--by", 100, "-o", "late.fbx")
        self.assertRegex(self.sinew("events", "late.fbx", "--at", 108).stdout, r"1 event\n.*\n +108 +0.800 +Tick")

    def test_clips_of_one_name_do_not_take_each_others_events(self):
        self.sinew("events", "a.bvh", "--add", "Theirs", "--at", 1, "-o", "a.fbx")
        self.assertEqual(self.events("a.bvh"), [])
        self.edit("a.bvh", "--add", "Mine", "--at", 2)
        done = self.sinew("events", "a.fbx", "--add", "More", "--at", 3, "-o", "a.fbx")
        self.assertIn("the BVH file's", done.stderr)
        self.assertEqual(moments(self.events("a.bvh")), [("Mine", 2)])
        self.assertEqual(moments(self.events("a.fbx")), [("Theirs", 1), ("More", 3)])

    def test_an_events_file_may_state_its_version(self):
        takes = [{"name": "a", "events": [{"name": "Bang", "time": 0.2}]}]
        self.write("a.events.json", {"version": 1, "takes": takes})
        self.assertEqual(moments(self.events("a.bvh")), [("Bang", 2)])
        self.write("a.events.json", {"version": 2, "takes": takes})
        self.assertIn("version 2 is newer", self.sinew("events", "a.bvh").stderr)

    def test_a_damaged_events_file_is_reported_and_never_overwritten(self):
        self.write("a.events.json", '{"takes": [')
        self.assertRegex(self.sinew("events", "a.bvh").stderr, r"a.events.json: it is ignored: line 1")
        self.assert_refused(["events", "a.bvh", "--add", "X", "--at", 1, "-o", "a.bvh"], 1, "a.events.json")

    def test_replacing_a_corrected_output_is_not_silent(self):
        self.sinew("convert", "a.bvh", "-o", "b.fbx")
        self.edit("b.fbx", "--add", "Bang", "--at", 1)
        self.assertIn("make them on a.bvh", self.sinew("convert", "a.bvh", "-o", "b.fbx").stderr)
        self.assertEqual(self.events("b.fbx"), [])

    def test_refusals(self):
        self.edit("a.bvh", "--add", "Tick", "--at", 3)
        self.edit("a.bvh", "--add", "Tick", "--at", 8)
        for arguments, status, words in (
            (["--remove", "Tock"], 1, 'did you mean "Tick"'),
            (["--remove", "Tick", "--at", 5], 1, "they are on frames 3, 8"),
            (["--move", "Tick", "--to", 5], 1, "choose one with --at"),
            (["--move", "Tick", "--by", 5], 1, "frame 13 lies outside"),
            (["--add", "X", "--at", 9, "--duration", 2], 1, "frame 11 lies outside"),
            (["--add", "X", "--at", 1, "--joint", "Haed"], 1, 'did you mean "Head"'),
            (["--restore", "Tick"], 1, "no removed event"),
            (["--add", "X"], 2, "--at"),
            (["--move", "Tick"], 2, "--to or --by"),
            (["--add", "X", "--remove", "Y"], 2, "one of"),
        ):
            self.assert_refused(["events", "a.bvh", *arguments, "-o", "a.bvh"], status, words)

    def test_a_loop_keeps_its_events_when_it_is_exported_again_with_other_motion(self):
        self.sinew("convert", "a.bvh", "-o", "source/loop.fbx")
        for time in ("0s", "0.5s", "1s"):
            self.edit("source/loop.fbx", "--add", "Beat", "--at", time)
        self.edit("source/loop.fbx", "--move", "Beat", "--at", "0.5s", "--to", "0.6s")
        self.write("r.json", {"rootdir": "source", "extensions": [".fbx"], "steps": [], "output": "out/{stem}.glb"})
        for speed in (20, 30):
            self.write("a.bvh", bvh(speed=speed))
            self.sinew("convert", "a.bvh", "-o", "export.fbx")
            (self.folder / "export.fbx").replace(self.folder / "source/loop.fbx")
            self.sinew("batch", "r.json")
            self.assertEqual([e["time"] for e in self.events("out/loop.glb")], [0, 0.6, 1])


class CorrectionsTest(EventsTest):
    CLIP = "mocap/walk.bvh"

    def setUp(self):
        """One left step is moved, one right step deleted, and a left one added where there is none."""
        super().setUp()
        self.run_program(BUILD / "make_sample_project", ".")
        self.detected = self.result("footsteps", self.CLIP, "-o", self.CLIP)["takes"][0]["events"]
        self.moved = moments(self.detected, "LeftFootstep")[0][1]
        self.deleted = moments(self.detected, "RightFootstep")[1][1]
        self.edit(self.CLIP, "--move", "LeftFootstep", "--at", self.moved, "--to", self.moved + 2)
        self.edit(self.CLIP, "--remove", "RightFootstep", "--at", self.deleted)
        self.edit(self.CLIP, "--add", "LeftFootstep", "--at", self.moved + 15)

    def test_a_joint_may_be_given_by_its_role(self):
        self.edit(self.CLIP, "--add", "Whoosh", "--at", 12, "--joint", "right_hand")
        found = [(e["name"], e["joint"]) for e in self.events(self.CLIP, "--joint", "right_hand")]
        self.assertEqual(found, [("Whoosh", "RightHand")])
        self.assert_refused(["events", self.CLIP, "--joint", "tail"], 1, 'no node named "tail"')

    def assert_corrected(self, clip, frame_of=lambda frame: frame, left="Left", right="Right"):
        events = self.result("footsteps", clip)["takes"][0]["events"]
        lefts, rights = (moments(events, side + "Footstep") for side in (left, right))
        self.assertEqual(len(lefts), len(moments(self.detected, "LeftFootstep")) + 1)
        self.assertEqual(len(rights), len(moments(self.detected, "RightFootstep")) - 1)
        self.assertEqual([frame for _, frame in lefts[:2]], [frame_of(self.moved + 2), frame_of(self.moved + 15)])
        self.assertTrue(all(abs(frame - frame_of(self.deleted)) > 5 for _, frame in rights))
        self.assertEqual(len(moments(events, "Cloth")), len(lefts) + len(rights))
        self.assertIn(("Cloth", frame_of(self.moved + 2) + 5), moments(events))

    def test_detecting_again_changes_nothing(self):
        self.sinew("footsteps", self.CLIP, "-o", self.CLIP)
        once = self.files()
        self.sinew("footsteps", self.CLIP, "-o", self.CLIP)
        self.assertEqual(self.files(), once)
        self.assert_corrected(self.CLIP)

    def test_a_batch_keeps_them_when_the_motion_has_changed(self):
        steps = [{"op": "retarget", "to": "mannequin.glb"}, {"op": "footsteps"}]
        self.write("r.json", {"rootdir": "mocap", "extensions": [".bvh"], "steps": steps, "output": "out/{stem}.fbx"})
        for _ in range(2):
            header, rows = re.split(r"(?<=\n)(?=[-\d])", self.read(self.CLIP).decode(), maxsplit=1)
            rows = rows.splitlines(keepends=True)
            self.write(self.CLIP, header + "".join(rows[1:] + rows[-1:]))
            self.sinew("batch", "r.json")
            self.assert_corrected("out/walk.fbx")
        self.edit(self.CLIP, "--add", "Shout", "--at", 1)
        self.sinew("batch", "r.json")
        self.assertEqual(json.loads(self.read("out/walk.events.json"))["takes"][0]["events"][0]["name"], "Shout")

    def test_they_follow_a_trim_and_a_retime(self):
        self.sinew("trim", self.CLIP, "--range", "2..", "-o", "short.bvh")
        self.assert_corrected("short.bvh", lambda frame: frame - 2)
        self.sinew("retime", self.CLIP, "--speed", 0.5, "-o", "slow.glb")
        self.assert_corrected("slow.glb", lambda frame: frame * 2)

    def test_they_change_sides_in_a_mirror(self):
        self.sinew("mirror", self.CLIP, "-o", "other.bvh")
        self.assert_corrected("other.bvh", left="Right", right="Left")

    def test_restoring_brings_a_deleted_step_back(self):
        self.edit(self.CLIP, "--restore", "RightFootstep")
        events = self.result("footsteps", self.CLIP)["takes"][0]["events"]
        self.assertEqual(moments(events, "RightFootstep"), moments(self.detected, "RightFootstep"))

    def test_a_contact_starts_at_its_corrected_step_and_ends_at_its_lift(self):
        events = self.result("footsteps", self.CLIP, "--lifts", "--contacts")["takes"][0]["events"]
        span = next(e for e in events if (e["name"], e["frame"]) == ("LeftFootContact", self.moved + 2))
        lift = next(e for e in events if e["name"] == "LeftFootLift" and e["time"] > span["time"])
        self.assertAlmostEqual(span["time"] + span["duration"], lift["time"], places=5)
        self.assertNotIn(("RightFootContact", self.deleted), moments(events))
