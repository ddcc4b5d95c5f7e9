"""The main job from end to end, on the generated sample project."""

import json
import shutil

from harness import BUILD, ProgramTest

CLIPS = ("run", "turn", "walk")
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


class PipelineTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.run_program(BUILD / "make_sample_project", self.folder)

    def recipe(self, **changes):
        steps = [{"op": "retarget", "to": "mannequin.glb"}, {"op": "footsteps"}]
        recipe = {"rootdir": "mocap", "extensions": ["bvh"], "steps": steps, "output": "out/{stem}.glb"}
        return self.write("recipe.json", {**recipe, **changes})

    def test_each_clip_comes_out_on_the_character_with_events_and_a_picture(self):
        self.sinew("batch", "recipe.json")
        suffixes = (".fbx", ".events.json", ".png")
        self.assertEqual(set(self.files("out")), {clip + suffix for clip in CLIPS for suffix in suffixes})
        character = {node["name"] for node in self.result("info", "mannequin.fbx")["nodes"]}
        for clip in CLIPS:
            info = self.result("info", f"out/{clip}.fbx")
            events = json.loads(self.read(f"out/{clip}.events.json"))["takes"][0]["events"]
            self.assertEqual({node["name"] for node in info["nodes"]}, character)
            self.assertLessEqual({"LeftFootstep", "RightFootstep"}, {event["name"] for event in events})
            self.assertEqual(info["takes"][0]["events"], events)
            self.assertTrue(self.read(f"out/{clip}.png").startswith(PNG_SIGNATURE))

    def test_the_events_file_is_what_footsteps_prints_and_survives_conversion(self):
        printed = self.sinew("footsteps", "mocap/walk.bvh", "-o", "a.fbx", "--json").stdout
        self.sinew("convert", "a.fbx", "-o", "b.glb")
        self.sinew("convert", "b.glb", "-o", "c.fbx")
        for name in "abc":
            self.assertEqual(self.read(f"{name}.events.json").decode(), printed)

    def test_bytes_depend_on_neither_workers_nor_folder(self):
        shutil.copytree(self.folder, self.folder / "elsewhere")
        self.sinew("batch", "recipe.json", "--jobs", 3)
        self.sinew("batch", self.folder / "elsewhere/recipe.json", "--jobs", 1)
        self.assertEqual(self.files("out"), self.files("elsewhere/out"))

    def test_a_new_character_or_character_file_rebuilds_its_clips(self):
        self.assertEqual([self.result("batch", self.recipe())["built"] for _ in range(2)], [3, 0])
        self.sinew("convert", "mannequin.fbx", "-o", "mannequin.glb", "--units", 0.012)
        self.assertEqual([self.result("batch", "recipe.json")["built"] for _ in range(2)], [3, 0])
        self.sinew("characterize", "mannequin.glb", "-o", "mannequin.character.json")
        self.assertEqual([self.result("batch", "recipe.json")["built"] for _ in range(2)], [3, 0])

    def test_the_character_is_not_taken_as_a_clip(self):
        (self.folder / "four_arms.glb").unlink()
        (self.folder / "mannequin.fbx").unlink()
        self.recipe(rootdir=".", extensions=["bvh", "glb"])
        for _ in range(2):
            inputs = [clip["input"] for clip in self.result("batch", "recipe.json")["clips"]]
            self.assertEqual(inputs, [f"mocap/{clip}.bvh" for clip in CLIPS])

    def test_a_batch_never_overwrites_the_character(self):
        shutil.copy(self.folder / "mocap/walk.bvh", self.folder / "mocap/mannequin.bvh")
        before = self.read("mannequin.glb")
        done = self.sinew("batch", self.recipe(output="{stem}.glb"), status=1)
        self.assertIn("would overwrite the input", done.stderr)
        self.assertEqual(self.read("mannequin.glb"), before)

    def test_a_recipe_can_make_pictures_alone(self):
        self.sinew("batch", self.recipe(steps=[{"op": "footsteps"}, {"op": "preview"}], output="out/{stem}.png"))
        self.assertEqual(set(self.files("out")), {f"{clip}.png" for clip in CLIPS})

    def test_wrong_steps_are_refused_before_any_work(self):
        for steps, words in [
            ([{"op": "retarget", "to": "absent.fbx"}], "step 1 (retarget): there is no file absent.fbx"),
            ([{"op": "retarget"}], 'step 1 (retarget): "to" is missing'),
            ([{"op": "preview"}, {"op": "preview"}], "step 2 (preview): step 1 writes the .png file already"),
        ]:
            self.recipe(steps=steps)
            self.assert_refused(["batch", "recipe.json"], 1, "recipe.json: " + words)
        self.assert_refused(["preview", "mocap/walk.bvh", "-o", "walk.fbx"], 2, "must end in .png")
