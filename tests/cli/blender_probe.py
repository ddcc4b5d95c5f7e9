"""Runs inside Blender: `-- SECONDS,SECONDS.. FILE..` imports each file and saves what it shows as FILE.seen.json."""

import json
import sys
from pathlib import Path

import bpy
import numpy
from mathutils import Matrix

numpy.bool = bool  # Blender 3.4's glTF importer predates Debian's numpy

TO_Y_UP = Matrix([(1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)])


def bones(armature):
    """Importers choose their own bone axes, so a bone's turn is given from its rest pose."""
    space = TO_Y_UP @ armature.matrix_world
    for bone in armature.pose.bones:
        posed, rest = space @ bone.matrix, space @ bone.bone.matrix_local
        turn = (posed @ rest.inverted()).to_3x3()
        yield bone.name, {"position": list(posed.translation), "turn": [list(row) for row in turn]}


def snapshot(seconds):
    scene = bpy.context.scene
    frame = seconds * scene.render.fps / scene.render.fps_base
    scene.frame_set(int(frame), subframe=frame % 1)
    graph = bpy.context.evaluated_depsgraph_get()
    things = [thing.evaluated_get(graph) for thing in scene.objects]
    # Blender 4's glTF importer adds a sphere to draw the bones with.
    shapes = {bone.custom_shape for thing in scene.objects if thing.pose for bone in thing.pose.bones}
    things = [thing for thing in things if thing.original not in shapes]
    meshes = [(TO_Y_UP @ thing.matrix_world, thing.data) for thing in things if thing.type == "MESH"]
    return {
        "bones": dict(bone for thing in things if thing.type == "ARMATURE" for bone in bones(thing)),
        "points": [list(space @ vertex.co) for space, mesh in meshes for vertex in mesh.vertices],
    }


times, *paths = sys.argv[sys.argv.index("--") + 1:]
for path in paths:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if path.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
    else:
        bpy.context.scene.render.fps = 30
        bpy.ops.import_scene.gltf(filepath=path)
    Path(f"{path}.seen.json").write_text(json.dumps([snapshot(float(seconds)) for seconds in times.split(",")]))
