"""The options that a recipe declares, and the ways of choosing its files."""

from harness import ProgramTest, bvh

OPTIONS = [
    {"type": "checkbox", "text": "Cut it short", "default": 0, "cmd_arg": "--short"},
    {"type": "label", "text": "Start of the names:"},
    {"type": "lineedit", "name": "start", "default": "A_", "cmd_arg": "--prefix"},
    {"type": "number", "text": "Frame rate", "name": "fps", "min": 1, "max": 60},
    {"type": "choice", "text": "Format", "name": "format", "choices": ["glb", "fbx"], "default": "glb"},
    {"type": "file", "text": "More takes", "name": "more"},
    {"type": "lineedit", "text": "Changelist", "default": "Walks", "cmd_arg": "--changelist"},
]
STEPS = [
    {"op": "trim", "range": "0..5", "if": "short"},
    {"op": "merge", "with": ["{more}"], "if": "more"},
    {"op": "convert", "fps": "{fps}"},
    {"op": "convert", "encoding": "ascii", "if": "format=fbx", "unless": "short"},
]


class RecipeTest(ProgramTest):
    def recipe(self, **changes):
        recipe = {"rootdir": "in", "extensions": ["bvh"], "options": OPTIONS, "steps": STEPS}
        self.write("work/r.json", {**recipe, "output": "out/{folder}/{start}{stem}.{format}", **changes})

    def built(self, *flags):
        clips = self.result("batch", "work/r.json", *flags)["clips"]
        return [clip["input"].removeprefix("work/in/") for clip in clips if clip["state"] == "built"]


class OptionsTest(RecipeTest):
    def setUp(self):
        super().setUp()
        self.write("work/in/a.bvh", bvh())
        self.recipe()

    def test_values_reach_the_steps_and_the_name(self):
        self.built()
        self.assertEqual(self.result("takes", "work/out/A_a.glb")["takes"][0]["frames"], 11)
        self.sinew("batch", "--short", "--prefix", "short ", "work/r.json", "--fps=20")
        self.assertEqual(self.result("info", "work/out/short a.glb")["fps"], 20)
        self.assertEqual(self.result("takes", "work/out/short a.glb")["takes"][0]["frames"], 11)
        self.built("--format", "FBX")
        self.assertTrue(self.read("work/out/A_a.fbx").startswith(b"; FBX"))
        self.built("--format", "fbx", "--short")
        self.assertTrue(self.read("work/out/A_a.fbx").startswith(b"Kaydara"))

    def test_an_empty_text_is_nothing_in_a_name(self):
        self.built("--prefix=")
        self.assertEqual(list(self.files("work/out")), ["a.glb"])
        self.recipe(output="{start}/{stem}.glb")
        self.assert_refused(["batch", "work/r.json", "--prefix="], 1, "{start}", "no value")

    def test_only_a_value_that_matters_rebuilds(self):
        self.assertEqual(self.built("--fps", 20), ["a.bvh"])
        self.assertEqual(self.built("--fps", "20.0", "--no-short", "--changelist", "Other"), [])
        self.assertEqual(self.built("--fps", 30), ["a.bvh"])
        self.assertEqual(self.built("--fps", 30, "--short"), ["a.bvh"])

    def test_a_file_is_found_from_the_working_folder_and_counts_by_content(self):
        self.write("b.bvh", bvh(5))
        self.assertEqual(self.built("--more", "b.bvh"), ["a.bvh"])
        self.assertEqual([take["name"] for take in self.result("takes", "work/out/A_a.glb")["takes"]], ["a", "b"])
        self.assertEqual(self.result("batch", "r.json", "--more", "../b.bvh", cwd=self.folder / "work")["built"], 0)
        self.write("b.bvh", bvh(6))
        self.assertEqual(self.built("--more", self.folder / "b.bvh"), ["a.bvh"])

    def test_help_and_json_show_the_form(self):
        text = " ".join(self.sinew("batch", "work/r.json", "--help").stdout.split())
        for words in ("--short Cut it short", "--prefix TEXT Start of the names (default A_)", "--format glb|fbx"):
            self.assertIn(words, text)
        listing = self.result("recipes", "work/r.json", "--short")
        self.assertEqual([each["type"] for each in listing["options"]], [each["type"] for each in OPTIONS])
        fps = {"type": "number", "name": "fps", "flag": "fps", "text": "Frame rate", "cmd_arg": None, "default": None}
        self.assertEqual(listing["options"][3], {**fps, "required": False, "min": 1, "max": 60})
        self.assertEqual(listing["steps"], ["trim", "convert"])
        self.assertEqual(listing["files"], [{"name": "a.bvh", "input": "work/in/a.bvh", "output": "work/out/A_a.glb"}])

    def test_a_flag_that_batch_has_gets_another_name(self):
        self.recipe(options=[{"type": "lineedit", "cmd_arg": "--force"}], steps=[], output="{force}/{stem}.glb")
        self.built("--recipe-force", "gale", "--force")
        self.assertEqual(list(self.files("work/gale")), ["a.glb"])

    def test_wrong_flags(self):
        for flags, words in {
            "--shrot": "did you mean --short?",
            "--fps 61": "--fps takes a number (1 to 60)",
            "--format obj": "one of glb, fbx",
            "--prefix": "needs a value",
        }.items():
            with self.subTest(flags):
                self.assert_refused(["batch", "work/r.json", *flags.split()], 2, words, "work/r.json --help")

    def test_wrong_declarations(self):
        box = {"type": "checkbox", "name": "x"}
        for changes, words in (
            ({"options": [{"type": "chekbox", "name": "x"}]}, 'option 1: "type" takes one of checkbox'),
            ({"options": [{**box, "defualt": 1}]}, 'did you mean "default"?'),
            ({"options": [{**box, "default": 2}]}, "true or false"),
            ({"options": [{"type": "checkbox"}]}, 'needs a "name" or a "cmd_arg"'),
            ({"options": [box, box]}, "option 2: an earlier option"),
            ({"options": [{"type": "choice", "name": "x"}]}, '"choices"'),
            ({"options": [{"type": "number", "name": "x", "max": 3, "default": 4}]}, '"default" takes a number'),
            ({"options": [{**box, "name": f"x{i}"} for i in range(201)]}, "more than 200"),
            ({"steps": [{"op": "convert", "if": "shrot"}]}, 'step 1: "if": the recipe has no option "shrot"; did'),
            ({"steps": [{"op": "convert", "if": "format=obj"}]}, "none of the choices"),
            ({"steps": [{"op": "convert", "fps": "{fsp}"}]}, 'did you mean "{fps}"?'),
            ({"steps": [{"op": "trim", "rnage": "0..5", "if": "short"}]}, 'did you mean "range"?'),
            ({"steps": [STEPS[0], {"op": "merge", "with": "gone.bvh"}]}, "step 2 (merge): there is no file"),
            ({"output": "out/{fps}/{stem}.glb"}, "{fps} has no value"),
        ):
            with self.subTest(words):
                self.recipe(**changes)
                self.assert_refused(["batch", "work/r.json"], 1, "work/r.json: ", words)

    def test_a_fault_in_the_recipe_is_named_before_its_flags_are(self):
        self.write("work/r.json", "{")
        self.assert_refused(["batch", "work/r.json", "--short"], 1, "work/r.json: line 1")


class ChoosingTest(RecipeTest):
    NAMES = ["day 1/run.bvh", "day 1/walk.bvh", "day 2/old/walk.bvh", "idle.bvh"]

    def setUp(self):
        super().setUp()
        for name in self.NAMES:
            self.write(f"work/in/{name}", bvh(2))
        self.recipe()

    def listed(self, *flags):
        return [self.NAMES.index(file["name"]) for file in self.result("recipes", "work/r.json", *flags)["files"]]

    def test_by_file_folder_pattern_and_list(self):
        self.write("work/in/day 1/list.txt", '\ufeff# today\r\n\r\n "run.bvh" \r\nday 2\\old\r\n')
        for flags, expected in (
            (["work/in/idle.bvh"], [3]),
            ([self.folder / "work/in/day 1"], [0, 1]),
            (["DAY 2", "idle.bvh"], [2, 3]),
            (["w*.bvh"], [1, 2]),
            (["day ?/r*"], [0]),
            (["work/in"], [0, 1, 2, 3]),
            (["--file-list", "work/in/day 1/list.txt"], [0, 2]),
        ):
            with self.subTest(flags):
                self.assertEqual(self.listed(*flags), expected)
        self.assert_refused(["batch", "work/r.json", "idle.bvh", "day 3"], 1, '"day 3" names no clip under work/in')

    def test_in_the_recipe(self):
        self.write("work/list.txt", "in/idle.bvh\n")
        self.recipe(files="*walk*", skip=["day 2/old"], **{"file-list": "list.txt"})
        self.assertEqual(self.listed(), [1, 3])
        self.recipe(files=["idle.bvh", "gone.bvh"])
        self.assert_refused(["batch", "work/r.json"], 1, '"gone.bvh" names no clip')

    def test_the_others_stay_up_to_date(self):
        self.assertEqual(self.built("day 1"), self.NAMES[:2])
        self.assertEqual(self.built("idle.bvh"), ["idle.bvh"])
        self.assertEqual(self.built(), [self.NAMES[2]])
