"""An open scene, and the files that it was made from."""

import json
import os
from pathlib import Path

from package import PackageTest, sinew


class SourcesTest(PackageTest):
    def test_its_path_and_rigs_outlast_a_retarget_and_a_change_of_folder(self):
        self.make_demo()
        sinew.rig_build("mannequin.fbx", "hero.rig")
        scene = sinew.open("mocap/run.bvh")
        sinew.retarget(scene, to="mannequin.fbx", skeleton_only=True)
        sinew.rig_apply(scene, rig="hero.rig")
        scene.save("controls.fbx")
        reopened = sinew.open("controls.fbx")
        os.chdir("mocap")
        self.assertTrue(Path("run.bvh").samefile(scene.path))
        for each in (scene, reopened):
            take = each.take()
            before = take.poses([0]).positions[0, each.node("head").index, 1]
            take.set_curve("main", "translate.y", sinew.Curve([0], [50]))
            sinew.rig_bake(each)
            self.assertAlmostEqual(each.take().poses([0]).positions[0, each.node("head").index, 1], before + 0.5, 4)

    def test_a_tool_keeps_its_project_in_another_folder(self):
        self.write("game/sinew.json", {"recipes": ["."]})
        self.write("game/halve.json", {"rootdir": ".", "steps": [{"op": "trim", "range": [0, 5]}], "output": "a.fbx"})
        scene, (tool,) = self.slide(), [each for each in sinew.tools("game") if each.name == "halve"]
        os.chdir("game")
        tool.run(scene)
        self.assertEqual(scene.take().stop, 0.5)

    def test_saving_spares_them_as_the_program_does(self):
        self.slide().save("other.gltf")
        os.rename("other.gltf", "slide.gltf")
        self.assertEqual(json.loads(self.read("slide.gltf"))["buffers"][0]["uri"], "other.bin")
        scene, before = sinew.open("slide.gltf"), self.read("other.bin")
        scene.take().set_curve("Hips", "translate.z", sinew.Curve([0], [5]))
        with self.refuses("would overwrite the input .*other.bin", sinew.FileError):
            scene.save("other.gltf")
        with self.refuses("would overwrite the input .*slide.bvh", sinew.FileError):
            self.slide().save("{take}.bvh")
        self.assertEqual(self.read("other.bin"), before)

    def test_each_save_in_place_is_whole(self):
        self.slide().save("slide.gltf")
        scene, before = sinew.open("slide.gltf"), self.read("slide.bin")
        unedited = sinew.open("slide.gltf")
        scene.take().set_curve("Hips", "translate.z", sinew.Curve([0], [5]))
        scene.save(scene.path)
        self.assertEqual(sinew.open("slide.gltf").take().sample("Hips", "translate.z", [0])[0], 5)
        unedited.save("slide.gltf")
        self.assertEqual(self.read("slide.bin"), before)
