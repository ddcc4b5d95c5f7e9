"""Paths as Windows has them, and outputs that cannot be replaced."""

import json

from harness import SINEW, bvh
from wine import HOME, WindowsTest, on_drive, stand_in


class PathsTest(WindowsTest):
    def setUp(self):
        super().setUp()
        self.write("walk.bvh", bvh())
        self.run_program(SINEW, "convert", "walk.bvh", "-o", "linux/walk.glb")
        self.expected = self.read("linux/walk.glb")

    def test_spaces_other_scripts_and_over_260_characters(self):
        deep = "/".join(["Grüße 走る ходьба 🏃 " + "x" * 40] * 6)
        self.write(f"{deep}/in/é & ü/walk.bvh", bvh())
        self.write(f"{deep}/r.json", {"rootdir": "in", "extensions": ["bvh"], "steps": [], "output": "out/{stem}.glb"})
        (clip,) = self.result("batch", f"{deep}/r.json".replace("/", "\\"))["clips"]
        self.assertEqual((clip["state"], clip["input"].replace("\\", "/")), ("built", f"{deep}/in/é & ü/walk.bvh"))
        self.assertEqual(self.files(f"{deep}/out"), {"walk.glb": self.expected})
        self.assert_refused(["info", f"{deep}/gone.bvh"], 1, f"{deep}/gone.bvh: cannot read: no such file")

    def test_backslashes_in_a_recipe_and_in_a_choice_of_clips(self):
        for name in "walk.bvh", "a/b/walk.bvh", "a/c/walk.bvh":
            self.write(f"art/in/{name}", bvh())
        self.write("r.json", {"rootdir": "art\\in\\", "extensions": ["bvh"], "steps": [],
                              "output": "art\\in\\out\\{folder}\\{stem}.glb"})
        self.sinew("batch", "r.json", "a\\b")
        self.assertEqual(self.files("art/in/out"), {"a/b/walk.glb": self.expected})
        self.sinew("batch", "r.json")
        self.assertEqual(sorted(self.files("art/in/out")), ["a/b/walk.glb", "a/c/walk.glb", "walk.glb"])

    def test_drives_shares_and_prefixes(self):
        share = HOME / "prefix/dosdevices/unc/studio/art"  # wine looks for \\studio\art here, and on no network
        share.parent.mkdir(parents=True)
        share.symlink_to(self.folder)
        starts = [on_drive(self.folder), "\\\\?\\" + on_drive(self.folder), "\\\\studio\\art", "//studio/art",
                  "\\\\?\\UNC\\studio\\art", "new\\.."]
        for number, start in enumerate(starts):
            self.sinew("convert", f"{start}\\walk.bvh", "-o", f"{start}\\{number}\\deeper\\walk.glb")
            self.assertEqual(self.files(str(number)), {"deeper/walk.glb": self.expected}, start)

    def test_a_name_in_other_letters_is_the_same_file(self):
        self.write("out/Walk.glb", "old")
        self.sinew("convert", "walk.BVH", "-o", "OUT/walk.glb")
        self.assertEqual(self.files("out"), {"Walk.glb": self.expected})
        self.write("in/a.bvh", bvh())
        self.write("r.json", {"rootdir": "in", "extensions": ["bvh"], "steps": [{"op": "convert", "fps": 20}],
                              "output": "IN/{stem}.BVH"})
        self.assert_refused(["batch", "r.json"], 1, "would overwrite the .BVH files")

    def test_names_that_windows_would_take_for_something_else_are_refused(self):
        for name in "nul.glb", "out/COM1.glb", "aux/a.glb", "walk.bvh:a.glb", "out./a.glb", "what?.glb":
            self.assert_refused(["convert", "walk.bvh", "-o", name], 1, name, "Windows allows no name")

    def test_a_read_only_output_stays_and_so_do_the_files_that_go_with_it(self):
        self.write("out/walk.bin", "old")
        self.write("out/walk.gltf", "checked in").chmod(0o444)
        self.assert_refused(["convert", "walk.bvh", "-o", "out/walk.gltf"], 1, "walk.gltf: is read-only; check it out")

    def test_so_does_one_that_a_program_holds_open(self):
        self.write("out/walk.bin", "old")
        self.write("out/walk.gltf", "old")
        holder = self.start("hold", "out/walk.gltf", program=stand_in())
        self.assertEqual(holder.stdout.readline(), "held\n")
        self.assert_refused(["convert", "walk.bvh", "-o", "out/walk.gltf"], 1, "walk.gltf: another program has it open")
        holder.communicate()
        self.sinew("convert", "walk.bvh", "-o", "out/walk.gltf")
        self.assertIn("nodes", json.loads(self.read("out/walk.gltf")))

    def test_personal_recipes_lie_in_appdata_or_where_the_environment_says(self):
        (roaming,) = HOME.glob("prefix/drive_c/users/*/AppData/Roaming")
        recipe = {"rootdir": on_drive(self.folder), "extensions": ["bvh"], "steps": []}
        for name, home in ("roaming", roaming / "sinew"), ("named", self.folder / "家"):
            self.write(home / f"recipes/{name}.json", {**recipe, "output": on_drive(self.folder / name / "{stem}.glb")})
            self.sinew("batch", name)
            self.assertEqual(self.files(name), {"walk.glb": self.expected})
            self.environment["SINEW_HOME"] = on_drive(self.folder / "家")
