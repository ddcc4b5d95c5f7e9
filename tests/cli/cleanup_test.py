"""Mirror, hinge and the clean-up commands on the sample project, judged by where the joints end up."""

import numpy as np
from harness import BUILD, ProgramTest

FORMATS = ("fbx", "glb", "bvh")
RUN, WALK = "mocap/run.bvh", "mocap/walk.bvh"


class Clip:
    def __init__(self, test, path):
        takes = test.result("takes", path)
        self.fps, take = takes["fps"], takes["takes"][0]
        times = ",".join(str((take["start_frame"] + i) / self.fps) for i in range(take["frames"]))
        found = test.result("sample", path, "--take-index", 0, f"--times={times}")
        self.names = [node["name"] for node in found["nodes"]]
        self.world = np.array([sample["world"] for sample in found["samples"]]).reshape(take["frames"], -1, 3, 4)
        self.world[..., 3] *= test.result("info", path)["metres_per_unit"]
        self.roles = {"root": "root", **test.result("characterize", path)["joints"]}

    def __getitem__(self, role):
        """Its path in metres."""
        return self.world[:, self.names.index(self.roles[role]), :, 3]

    def turn(self, role):
        return self.world[:, self.names.index(self.roles[role]), :, :3]


class MotionTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", self.folder)

    def clip(self, *arguments):
        """The file itself, or what a command makes of it."""
        if len(arguments) > 1:
            self.sinew(*arguments)
        return Clip(self, arguments[-1])

    def hero(self, extension="fbx"):
        self.sinew("retarget", WALK, "--to", "mannequin.fbx", "-o", f"hero.{extension}")
        return f"hero.{extension}"

    def edit_rows(self, source, name, edit):
        head, rows = self.read(source).decode().split("Frame Time")
        step, *rows = rows.strip().splitlines()
        rows = edit(np.array([row.split() for row in rows], float))
        text = "".join(" ".join(f"{value:.5f}" for value in row) + "\n" for row in rows)
        self.write(name, f"{head.split('Frames')[0]}Frames: {len(rows)}\nFrame Time{step}\n{text}")
        return name

    def assert_close(self, got, wanted, tolerance):
        self.assertLess(np.abs(got - wanted).max(), tolerance)

    def slide(self, path):
        """The furthest that a ball of the foot strays while it is on the floor."""
        clip, worst = self.clip(path), 0
        for ball in clip["left_toe"], clip["right_toe"]:
            down = np.flatnonzero(ball[:, 1] < np.percentile(ball[:, 1], 20) + 0.001)
            for stand in np.split(down, np.flatnonzero(np.diff(down) > 1) + 1):
                worst = max(worst, np.ptp(ball[stand][:, [0, 2]], axis=0).max())
        return worst


class MirrorAndHingeTest(MotionTest):
    def test_every_format_is_mirrored_and_hinged(self):
        for extension in FORMATS:
            with self.subTest(extension):
                hero = self.hero(extension)
                before, after = self.clip(hero), self.clip("mirror", hero, "-o", f"out.{extension}")
                self.assert_close(after["left_hand"], before["right_hand"] * [-1, 1, 1], 1e-4)
                after = self.clip("hinge", hero, "-o", f"out.{extension}")
                self.assert_close(after.world[..., 3], before.world[..., 3], 0.0015)
                bends = after.turn("left_thigh").transpose(0, 2, 1) @ after.turn("left_shin")
                self.assertLess(np.linalg.svd((bends - bends.mean(axis=0)).reshape(-1, 3))[1][2], 1e-4)

    def test_wrong_names_and_ranges_say_what_there_is(self):
        for arguments, status, *words in [
            (["mirror", "--part", "torso"], 1, "upper-body", "Hips"),
            (["mirror", "--part", "arms=10..900"], 1, "frames 0 to 99"),
            (["mirror", "--range", "1..2,soon"], 2, '"soon"', "frames 0 to 99"),
            (["hinge", "--joint", "LeftFoot=w"], 2, "x, y or z"),
            (["hinge", "--joint", "Hips"], 1, "no bone above"),
            (["hinge", "--joint", "left_shin", "--joint", "left_foot"], 1, "cannot both"),
            (["pin", "--joint", "LeftFot"], 1, "LeftFoot"),
            (["pin", "--joint", "left_hand"], 2, "say when"),
            (["smooth", "--under", "Hps"], 1, "Hips"),
            (["smooth", "--cutoff", "500"], 1, "lower --cutoff"),
            (["loop", "--range", "1..3"], 1, "needs 5"),
            (["join"], 2, "only one take"),
            (["join", RUN, "--blend", "80"], 1, "shorter --blend"),
            (["root-motion"], 1, "add-joints"),
        ]:
            with self.subTest(arguments):
                self.assert_refused([arguments[0], WALK, *arguments[1:], "-o", "out.bvh"], status, *words)


class CleanUpTest(MotionTest):
    def test_root_motion_is_removed_extracted_and_reset(self):
        self.sinew("add-joints", "mocap/turn.bvh", "--root", "root", "-o", "turn.fbx")
        self.sinew("root-motion", "turn.fbx", "--mode", "remove", "-o", "still.glb")
        before, still = self.clip("turn.fbx"), self.clip("still.glb")
        self.assert_close(still["hips"][:, [0, 2]], 0, 0.15)
        self.assert_close(still["left_hand"][:, 1], before["left_hand"][:, 1], 1e-4)
        self.assertGreater(still.turn("hips")[:, 2, 2].min(), 0.9)
        moved = self.clip("root-motion", "turn.fbx", "-o", "moved.fbx")
        self.assert_close(moved["left_hand"], before["left_hand"], 1e-4)
        on_root = np.einsum("fji,fj->fi", moved.turn("root"), moved["hips"] - moved["root"])
        self.assert_close(on_root / np.linalg.norm(moved.turn("root")[0, 0]), still["hips"], 1e-3)
        self.sinew("trim", "moved.fbx", "--range", "70..end", "-o", "late.fbx")
        reset = self.clip("root-motion", "late.fbx", "--mode", "reset", "-o", "reset.fbx")
        self.assert_close(reset["root"][0], 0, 1e-4)
        self.assert_close(reset.turn("root")[0], before.turn("root")[0], 1e-4)
        self.assert_close(*(np.linalg.norm(p[-1] - p[0]) for p in (reset["hips"], moved["hips"][70:])), 1e-4)

    def test_planted_feet_stop_sliding(self):
        def hurry(rows):
            rows[:, 2] *= 1.07
            return rows

        self.assertGreater(self.slide(self.edit_rows(WALK, "slides.bvh", hurry)), 0.02)
        self.sinew("pin", "slides.bvh", "-o", "pinned.bvh")
        self.assertLess(self.slide("pinned.bvh"), 0.004)

    def test_a_hand_is_held_over_a_range_and_let_go(self):
        self.sinew("root-motion", WALK, "--mode", "remove", "-o", "still.bvh")
        before = self.clip("still.bvh")
        frame = 30 + before["left_hand"][30:50, 1].argmax()
        after = self.clip("pin", "still.bvh", "--joint", "left_hand=30..50", "--at", frame, "--blend", 8, "-o", "a.bvh")
        self.assert_close(after["left_hand"][30:51], before["left_hand"][frame], 1e-4)
        self.assert_close(after.turn("left_hand")[30:51], before.turn("left_hand")[frame], 1e-4)
        self.assert_close(after.world[:23], before.world[:23], 1e-5)
        self.assert_close(after.world[58:], before.world[58:], 1e-5)
        self.assertIn("on the spot", self.sinew("pin", "still.bvh", "-o", "a.bvh").stderr)

    def test_smoothing_takes_out_jitter_where_it_is_told_to(self):
        def shake(rows):
            rows[1:-1] += (-1) ** np.arange(len(rows) - 2)[:, None] * 0.5
            return rows

        clean, shaky = self.clip(WALK), self.clip(self.edit_rows(WALK, "shaky.bvh", shake))
        self.assertGreater(np.abs(shaky["left_hand"] - clean["left_hand"]).max(), 0.02)
        after = self.clip("smooth", "shaky.bvh", "-o", "a.bvh")
        self.assert_close(after["left_hand"][5:-5], clean["left_hand"][5:-5], 0.002)
        after = self.clip("smooth", "shaky.bvh", "--under", "LeftArm", "--range", "40..60", "--blend", 5, "-o", "a.bvh")
        self.assert_close(after["right_hand"], shaky["right_hand"], 1e-5)
        self.assert_close(after.world[:36], shaky.world[:36], 1e-5)
        self.assertGreater(np.abs(after["left_hand"] - shaky["left_hand"]).max(), 0.003)

    def test_a_loop_closes_in_pose_and_velocity_and_keeps_its_travel(self):
        found = self.result("loop", WALK, "--find-seam", "--longest", "1.5s", "-o", "best.bvh")["takes"][0]
        stride = found["frames"] - 1
        self.assertLess(found["gap_mm"], 30)
        self.assertGreater(stride, 25)
        before = self.clip("trim", WALK, "--range", f"10..{stride + 12}", "-o", "open.bvh")
        after = self.clip("loop", "open.bvh", "-o", "closed.bvh")
        travel = (before["hips"][-1] - before["hips"][0]) * [1, 0, 1]
        self.assertGreater(np.abs(before["left_foot"][-1] - before["left_foot"][0] - travel).max(), 0.03)
        self.assert_close(after.world[-1, :, :, 3] - after.world[0, :, :, 3], travel, 1e-4)
        self.assert_close(after.world[-1, :, :, :3], after.world[0, :, :, :3], 1e-4)
        steps = np.diff(after["left_hand"], axis=0)
        self.assert_close(steps[-1], steps[0], np.abs(np.diff(steps, axis=0)).max())
        for toe in "left_toe", "right_toe":
            down = before[toe][:, 1] < before[toe][:, 1].min() + 1e-4
            down[-3:] = False  # the first frame has its heel down and no more
            self.assert_close(after[toe][down, 1], before[toe][down, 1], 0.004)
            self.assert_close(np.diff(after[toe], axis=0)[down[1:] & down[:-1]], 0, 0.002)
        self.assert_close(np.diff(after["right_toe"][-4:], axis=0), 0, 0.01)

    def test_joined_clips_carry_on_with_their_feet_planted_and_their_events(self):
        self.sinew("footsteps", "mocap/turn.bvh", "-o", "turn.fbx")
        self.sinew("footsteps", WALK, "-o", "walk.glb")
        found = self.result("join", "turn.fbx", "walk.glb", "--seam-search", "0.6s", "-o", "both.fbx")["takes"][0]
        seam, turn, both = int(found["seams"][0]), self.clip("turn.fbx"), self.clip("both.fbx")
        self.assert_close(both["left_hand"][: seam - 10], turn["left_hand"][: seam - 10], 1e-4)
        steps = np.diff(both["hips"], axis=0)
        self.assert_close(steps[seam:].mean(axis=0), steps[seam - 30:seam].mean(axis=0), 0.006)
        self.assertLess(np.abs(np.diff(steps, axis=0)).max(), 0.02)
        self.assertLess(self.slide("both.fbx"), 0.006)
        listed = (self.result(command, "both.fbx")["takes"][0]["events"] for command in ("events", "footsteps"))
        kept, fresh = ([(e["name"], e["frame"]) for e in events if "step" in e["name"]] for events in listed)
        self.assertEqual([name for name, _ in kept], [name for name, _ in fresh])
        self.assert_close(*(np.array([frame for _, frame in events]) for events in (kept, fresh)), 2.5)


class XsensTest(MotionTest):
    def export(self, source, name):
        """As MVN may: with a frame of the reference pose first."""
        return self.edit_rows(source, name, lambda rows: np.vstack([rows[:1] * 0, rows]))

    def takes(self, path):
        return {take["name"]: take["frames"] for take in self.result("takes", path)["takes"]}

    def test_a_folder_of_exports_becomes_one_file(self):
        self.sinew("convert", self.export(WALK, "day/Session-001.bvh"), "-o", "day/Session-001.fbx")
        self.sinew("convert", self.export(RUN, "run.bvh"), "--for", "unreal", "-o", "day/Session-002.fbx")
        self.edit_rows(RUN, "day/Session-003.bvh", lambda rows: rows)
        self.write("day/Session-001.mvn", "not for us")
        self.sinew("import-xsens", "day", "-o", "day.fbx")
        self.assertEqual(self.takes("day.fbx"), {"Session-001": 100, "Session-002": 56, "Session-003": 56})
        run = self.clip("takes", "day.fbx", "--keep", "Session-002", "-o", "one.fbx")
        self.assert_close(run["left_hand"], self.clip(RUN)["left_hand"], 1e-4)

    def test_the_reference_frame_can_be_kept(self):
        self.export(RUN, "day/run.bvh")
        self.sinew("import-xsens", "day", "--keep-first-frame", "-o", "day.fbx")
        self.assertEqual(self.takes("day.fbx"), {"run": 57})

    def test_a_recipe_takes_a_folder_and_sees_new_trials(self):
        self.export(WALK, "suits/suit.bvh")
        self.export(RUN, "suits/day/a.bvh")
        steps = [{"op": "import-xsens", "with": "suits/day"}]
        self.write("r.json", {"rootdir": "suits", "extensions": ["bvh"], "steps": steps, "output": "out/{stem}.fbx"})
        self.sinew("batch", "r.json")
        self.assertEqual(list(self.files("out")), ["suit.fbx"])
        built = (self.folder / "out/suit.fbx").stat().st_mtime_ns
        self.sinew("batch", "r.json")
        self.assertEqual((self.folder / "out/suit.fbx").stat().st_mtime_ns, built)
        self.export(RUN, "suits/day/b.bvh")
        self.sinew("batch", "r.json")
        self.assertEqual(self.takes("out/suit.fbx"), {"suit": 100, "a": 56, "b": 56})
