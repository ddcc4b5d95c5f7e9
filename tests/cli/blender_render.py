"""Runs inside Blender: `-- WIDTH HEIGHT FRAME,FRAME.. FILE..` renders each file through its camera, at 30 fps.

It saves how much of each pixel is covered, by frame, row from the top and column, as FILE.cover.npy.
"""

import sys

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF importer predates Debian's numpy


def cover(path, frame):
    scene = bpy.context.scene
    scene.frame_set(frame)
    scene.render.filepath = f"{path}.{frame}.png"
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(scene.render.filepath)
    return numpy.reshape(image.pixels[:], (image.size[1], image.size[0], 4))[::-1, :, 3]


width, height, frames, *paths = sys.argv[sys.argv.index("--") + 1:]
for path in paths:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = 30
    if path.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
    else:
        bpy.ops.import_scene.gltf(filepath=path)
    scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
    scene.render.engine = "CYCLES"  # the one that needs no display
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 8, 0, False
    scene.render.film_transparent = True
    scene.render.resolution_x, scene.render.resolution_y = int(width), int(height)
    numpy.save(f"{path}.cover.npy", [cover(path, int(frame)) for frame in frames.split(",")])
