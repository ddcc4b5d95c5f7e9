"""What the cases share: an empty scene, things to put in it, and ways to read what Blender and sinew show."""

import sys
from pathlib import Path

import bpy
import numpy as np
from harness import ProgramTest
from mathutils import Euler

vars(np).setdefault("bool", bool)  # Blender 3.4's glTF importer predates Debian's numpy

SAMPLES = Path(sys.argv[-1]) / "samples"
ADD_ON = next(module for name, module in sys.modules.items() if name.rpartition(".")[2] == "sinew_blender")
TO_Z_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])


def link(name, data=None, **values):
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    for key, value in values.items():
        setattr(thing, key, value)
    return thing


def select(*things):
    bpy.context.view_layer.update()
    for thing in bpy.context.view_layer.objects:
        thing.select_set(thing in things)
    bpy.context.view_layer.objects.active = things[0] if things else None


def armature(name, bones, **values):
    """Each bone is (name, parent, head, tail, roll)."""
    thing = link(name, bpy.data.armatures.new(name), **values)
    select(thing)
    bpy.ops.object.mode_set(mode="EDIT")
    for bone_name, parent, head, tail, roll in bones:
        bone = thing.data.edit_bones.new(bone_name)
        bone.head, bone.tail, bone.roll, bone.parent = head, tail, roll, thing.data.edit_bones.get(parent)
    bpy.ops.object.mode_set(mode="OBJECT")
    return thing


def chain(name="Chain", **values):
    return armature(name, [("A", "", (0, 0, 0), (0, 0, 1), 0.3), ("B", "A", (0, 0, 1), (0, 0.2, 2), -1),
                           ("C", "B", (0, 0.2, 2), (0.5, 0.2, 2.5), 2)], **values)


def human(name="Human", size=1, **values):
    """It stands in an A-pose and faces -Y, and each bone has another roll."""
    lines = [("hips", "", (0, 0, 0.95), (0, 0, 1.05)), ("spine", "hips", (0, 0, 1.05), (0, 0, 1.25)),
             ("chest", "spine", (0, 0, 1.25), (0, 0, 1.48)), ("neck", "chest", (0, 0, 1.48), (0, 0, 1.58)),
             ("head", "neck", (0, 0, 1.58), (0, 0, 1.78))]
    limbs = {
        "chest": [("shoulder", 0.03, 0, 1.44), ("upper_arm", 0.18, 0, 1.44), ("forearm", 0.4, 0.02, 1.26),
                  ("hand", 0.6, 0, 1.09), ("", 0.67, 0, 1.03)],
        "hips": [("thigh", 0.1, 0, 0.92), ("shin", 0.1, -0.02, 0.5), ("foot", 0.1, 0.01, 0.08),
                 ("toe", 0.1, -0.12, 0.02), ("", 0.1, -0.19, 0.02)],
    }
    for side, sign in (("L", 1), ("R", -1)):
        for parent, joints in limbs.items():
            for (bone, *head), (_, *tail) in zip(joints, joints[1:]):
                lines.append((f"{bone}.{side}", parent, *np.multiply([head, tail], (sign, 1, 1))))
                parent = lines[-1][0]
    bones = [(bone, parent, np.multiply(head, size), np.multiply(tail, size), 0.7 * place)
             for place, (bone, parent, head, tail) in enumerate(lines)]
    return armature(name, bones, **values)


def box(name, size=(1, 1, 1), **values):
    corners = [np.multiply(size, (x, y, z)) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(corners, [], [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
    return link(name, mesh, **values)


def key(holder, path, values):
    """`values` goes by frame."""
    for frame, value in values.items():
        if path.startswith("["):
            holder[path[2:-2]] = value
        else:
            setattr(holder, path, value)
        holder.keyframe_insert(path, frame=frame)


def turn(holder, angles):
    """Keys XYZ angles, which go by frame, in the rotation mode that it has."""
    mode = holder.rotation_mode
    turns = {frame: Euler(each).to_quaternion() for frame, each in angles.items()}
    if mode == "QUATERNION":
        key(holder, "rotation_quaternion", turns)
    elif mode == "AXIS_ANGLE":
        key(holder, "rotation_axis_angle", {frame: (each.angle, *each.axis) for frame, each in turns.items()})
    else:
        key(holder, "rotation_euler", {frame: each.to_euler(mode) for frame, each in turns.items()})


def action_of(owner):
    return owner.animation_data.action


def curves_of(action):
    """Every key with its handles, by data path and index."""
    bags = [action]
    if bpy.app.version >= (4, 4, 0):
        bags = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    return {
        (curve.data_path, curve.array_index): [(*each.co, *each.handle_right) for each in curve.keyframe_points]
        for bag in bags for curve in bag.fcurves
    }


def marks_of(action):
    return sorted((marker.frame, marker.name) for marker in action.pose_markers)


def shown(things, frames):
    """The world matrices that Blender evaluates for each object and bone, by name."""
    found = {}
    for frame in frames:
        bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
        for thing in [thing.evaluated_get(bpy.context.evaluated_depsgraph_get()) for thing in things]:
            found.setdefault(thing.name, []).append(np.array(thing.matrix_world))
            for bone in thing.pose.bones if thing.pose else ():
                found.setdefault(bone.name, []).append(np.array(thing.matrix_world @ bone.matrix))
    return {name: np.array(matrices) for name, matrices in found.items()}


def points_of(thing, frame=None):
    if frame is not None:
        bpy.context.scene.frame_set(frame)
    evaluated = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([evaluated.matrix_world @ vertex.co for vertex in evaluated.data.vertices])


def form_of(tool):
    return ADD_ON.forms.form_of(bpy.context, ADD_ON.forms.CATALOGUE.tools[tool])


def fill(tool, **values):
    """Types into a tool's form, which is emptied first."""
    tool = tool if ":" in tool else f"operation:{tool}"
    form = form_of(tool)
    for name in form.bl_rna.properties.keys()[2:]:
        form.property_unset(name)
    for name, value in values.items():
        field = name if name in ("source", "output") else ADD_ON.forms.field_name(name.rstrip("_").replace("_", "-"))
        setattr(form, field, str(value) if isinstance(value, Path) else value)
    bpy.context.window_manager.sinew.tool = tool


def run(tool, **values):
    fill(tool, **values)
    assert bpy.ops.sinew.run() == {"FINISHED"}


def retarget(*paths):
    fill("retarget")
    assert bpy.ops.sinew.retarget(directory=str(paths[0].parent), files=[{"name": path.name} for path in paths])


def told(icon=None):
    """The Result panel's lines."""
    lines = bpy.context.window_manager.sinew_result.lines
    return "\n".join(line.name for line in lines if icon in (None, line.icon))


def new_objects():
    return [bpy.data.objects[line.name] for line in bpy.context.window_manager.sinew_result.new]


class Case(ProgramTest):
    def setUp(self):
        super().setUp()
        bpy.ops.wm.read_homefile(use_empty=True)
        self.scene = bpy.context.scene
        self.scene.render.fps = 30

    def sampled(self, path, seconds, *options):
        """What `sinew sample` gives for each node by name, in metres with Z up."""
        metres = self.result("info", path)["metres_per_unit"]
        when = ["--rest"] if seconds is None else ["--times=" + ",".join(map(str, seconds))]
        found = self.result("sample", path, *when, *options)
        rows = np.array([each["world"] for each in found["samples"]]).reshape(-1, len(found["nodes"]), 3, 4)
        rows = TO_Z_UP[:3, :3] @ (rows * [1, 1, 1, metres])
        return {node["name"]: rows[:, place] for place, node in enumerate(found["nodes"])}

    def assert_same(self, seen, expected, within=2e-5):
        self.assertEqual(set(seen), set(expected))
        for name in seen:
            np.testing.assert_allclose(seen[name], expected[name], atol=within, err_msg=name)

    def assert_places(self, seen, expected, names, within=1e-4):
        self.assertTrue(names)
        for name in names:
            np.testing.assert_allclose(seen[name][:, :3, 3], expected[name][:, :3, 3], atol=within, err_msg=name)
