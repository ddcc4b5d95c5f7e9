"""Forms, scripts, recipes, reports, errors and undo."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

import bpy
import numpy as np
from stage import (ADD_ON, SAMPLES, Case, action_of, box, chain, curves_of, fill, form_of, human, key, new_objects,
                   points_of, retarget, run, select, shown, told, turn)

RAISE = """# /// sinew
# {"name": "raise", "help": "Lift the takes", "format": "fbx",
#  "options": [{"type": "number", "text": "Metres", "name": "height", "default": 1}]}
# ///
import subprocess, sys
source, target, _, height = sys.argv[1:]
subprocess.run([%r, "key", "move", source, "--node", "A", "--by", f"0,{height},0", "--range", "1..11", "-o", target],
               check=True)
"""


class Layout:
    """Stands in for a panel's layout, which needs a window, and checks what is drawn as Blender would."""

    ICONS = bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items.keys()

    def __init__(self):
        self.fields = []

    def __getattr__(self, name):
        function = bpy.types.UILayout.bl_rna.functions[name]

        def call(*arguments, **named):
            assert set(named) <= set(function.parameters.keys()) and named.get("icon", "NONE") in self.ICONS, named
            if name == "prop":
                self.fields.append(arguments[0].bl_rna.properties[arguments[1]].name)
            if name == "operator":
                getattr(bpy.ops.sinew, arguments[0].partition(".")[2]).get_rna_type()
            return self

        return call


def drawn(panel):
    methods = {name: value for name, value in vars(panel).items() if name.startswith("draw")}
    stand_in = type("Panel", (), {**methods, "layout": Layout()})()
    stand_in.draw(SimpleNamespace(
        window_manager=bpy.context.window_manager, scene=bpy.context.scene, object=bpy.context.object,
        selected_objects=bpy.context.selected_objects, view_layer=bpy.context.view_layer, active_pose_bone=None,
        region=SimpleNamespace(width=280), preferences=SimpleNamespace(system=SimpleNamespace(ui_scale=1))))
    return stand_in.layout.fields


def nodding():
    thing = chain()
    turn(thing.pose.bones["B"], {1: (0, 0, 0), 11: (1, 0, 0)})
    return thing


class ToolCases(Case):
    def assert_fails(self, pattern, tool, **values):
        before = [list(each) for each in (bpy.data.actions, bpy.data.objects, bpy.data.collections)]
        fill(tool, **values)
        with self.assertRaisesRegex(RuntimeError, pattern):
            bpy.ops.sinew.run()
        self.assertRegex(told("CANCEL"), pattern)
        self.assertEqual([list(each) for each in (bpy.data.actions, bpy.data.objects, bpy.data.collections)], before)

    def test_it_runs_the_library_in_its_zip(self):
        self.assertIn(str(Path(ADD_ON.__file__).parent / "sinew/libsinew.so"), Path("/proc/self/maps").read_text())
        version = self.sinew("--version").stdout.split()[-1]
        source = Path(ADD_ON.__file__)
        self.assertIn(f'"version": ({version.replace(".", ", ")})', source.read_text())
        self.assertIn(f'\nversion = "{version}"', source.with_name("blender_manifest.toml").read_text())

    def test_every_option_of_every_operation_has_a_field(self):
        bpy.context.window_manager.sinew.shows_all = True
        for operation in self.result("ops")["operations"]:
            fill(operation["name"], source="in.fbx", output="out.fbx")
            wanted = {option["name"].replace("-", " ").title() for option in operation["options"]}
            self.assertLessEqual(wanted, set(drawn(bpy.types.SINEW_PT_tools)), operation["name"])
        nodding()
        run("events", add="Nod", at="3")
        self.assertIn("Collision", drawn(bpy.types.SINEW_PT_setpiece))
        self.assertIn("Rig", drawn(bpy.types.SINEW_PT_props))
        self.assertEqual(drawn(bpy.types.SINEW_PT_result), [])

    def test_fields_take_the_cursor_and_the_selection(self):
        select(box("Wall"), box("Roof"))
        self.scene.cursor.location, self.scene.unit_settings.scale_length = (100, 200, 300), 0.01
        fill("fracture")
        for option in ("impact", "node"):
            bpy.ops.sinew.fill(option=option)
        tool = ADD_ON.forms.CATALOGUE.operation("fracture")
        self.assertEqual(ADD_ON.forms.values_of(form_of("operation:fracture"), tool, tool.options),
                         {"impact": "1,3,-2", "node": ["Wall", "Roof"]})

    def test_a_projects_script_and_recipe(self):
        self.write("sinew.json", {"scripts": ["scripts"], "recipes": ["recipes"], "programs": {"python": "python3"}})
        self.write("scripts/raise.py", RAISE % str(sys.modules["harness"].SINEW))
        self.write("recipes/broken.json", "{")
        self.write("recipes/late.json", {
            "rootdir": ".", "extensions": ["fbx"], "output": "out/{stem}.fbx",
            "options": [{"type": "number", "text": "Frames", "name": "delay", "default": 1}],
            "steps": [{"op": "raise", "height": 2}, {"op": "shift", "by": "{delay}"}],
        })
        thing = nodding()
        box("Hat", parent=thing, parent_type="BONE", parent_bone="C")
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "shot.blend"))
        self.assertIn("broken.json", ADD_ON.forms.CATALOGUE.faults[0])
        expected = shown([thing], range(1, 12))
        for tool, options, height, delay in (("script:raise", {"height": 0.5}, 0.5, 0),
                                             ("recipe:late", {"delay": 7}, 2, 7)):
            run(tool, **options)
            for name in "ABC":
                expected[name][:, 2, 3] += height
            self.assertEqual(new_objects(), [])
            self.assert_same(shown([thing], range(1 + delay, 12 + delay)), expected)

    def test_reports_and_products(self):
        thing = nodding()
        original = action_of(thing)
        run("sample", times="0", node="C")
        row = re.search(r"(?m)^ *C .*", bpy.data.texts["sinew report"].as_string())[0]
        np.testing.assert_allclose([float(each) for each in re.findall(r"-?[\d.]+", row)[:3]], (0, 2, -0.2), atol=1e-3)
        run("preview", output=self.folder / "sheet")
        self.assertEqual(self.read("sheet.png")[:4], b"\x89PNG")
        self.assertIn("sheet.png", told("FILE"))
        self.assertEqual((action_of(thing), len(bpy.data.actions)), (original, 1))

    def test_errors_change_nothing(self):
        self.assert_fails("Select the objects", "mirror")
        thing = nodding()
        self.assert_fails("trim needs Range", "trim")
        self.assert_fails("preview saves files", "preview")
        self.assert_fails("save that first", "preview", output="//sheet.png")
        self.assert_fails("works on a file", "cutscene check")
        self.assert_fails('the selection: .*"Tail"', "smooth", node="Tail")
        self.assert_fails("gone.fbx", "retarget", to=self.folder / "gone.fbx")
        with self.assertRaisesRegex(RuntimeError, "bad.bvh"):
            retarget(self.write("bad.bvh", "HIERARCHY\nROOT"))
        bpy.ops.object.mode_set(mode="EDIT")
        self.assertFalse(bpy.ops.sinew.run.poll())
        self.assertEqual(len(curves_of(action_of(thing))), 4)

    def test_selection_mode_frame_and_unkeyed_pose_stay(self):
        other = box("Other")
        thing = human()
        retarget(SAMPLES / "mocap/run.bvh")
        select(thing, other)
        bpy.ops.object.mode_set(mode="POSE")
        self.scene.frame_set(7, subframe=0.5)
        thing.pose.bones["hips"].location = (1, 2, 3)
        run("info")
        self.assertEqual(tuple(thing.pose.bones["hips"].location), (1, 2, 3))
        run("retarget", to=SAMPLES / "mannequin.glb")
        self.assertEqual({each.type for each in new_objects()}, {"ARMATURE", "MESH"})
        self.assertEqual((bpy.context.mode, bpy.context.object, set(bpy.context.selected_objects)),
                         ("POSE", thing, {thing, other}))
        self.assertEqual((self.scene.frame_current, self.scene.frame_subframe), (7, 0.5))

    def test_undo(self):
        key(box("Crate"), "location", {1: (0, 0, 0), 5: (1, 0, 0)})
        select(bpy.data.objects["Crate"])
        before = points_of(bpy.data.objects["Crate"], 1)
        bpy.ops.ed.undo_push(message="Start")
        for tool, options in (("retime", {"reverse": True}), ("fracture", {"pieces": "3"})):
            fill(tool, **options)
            bpy.ops.sinew.run("EXEC_DEFAULT", True)
        self.assertEqual(len(bpy.data.objects), 5)
        bpy.ops.ed.undo()
        self.assertEqual((bpy.data.objects.keys(), len(bpy.data.actions)), (["Crate"], 2))
        bpy.ops.ed.undo()
        self.assertEqual(len(bpy.data.actions), 1)
        np.testing.assert_allclose(points_of(bpy.data.objects["Crate"], 1), before)
