"""Runs inside Blender: renders a shot to an MP4 with Workbench, and records the CPU time for one frame.

Arguments after `--`: a folder, the shot, its first and last frames, and how many frames to spread over them.
"""

import json
import sys
import time
from pathlib import Path

import bpy


def seconds_for_a_frame(first: int, last: int, count: int) -> float:
    scene = bpy.context.scene
    scene.frame_start = scene.frame_end = first
    bpy.ops.render.render(animation=True)  # compiles the shaders

    scene.frame_end, scene.frame_step = last, max((last - first + 1) // count, 1)
    start = time.process_time()
    bpy.ops.render.render(animation=True)
    return (time.process_time() - start) / len(range(first, last + 1, scene.frame_step))


def main() -> None:
    folder, shot, *frames = sys.argv[sys.argv.index("--") + 1:]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=shot, anim_offset=0)
    scene = bpy.context.scene
    scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
    scene.display.render_aa = "OFF"
    render = scene.render
    render.engine = "BLENDER_WORKBENCH"
    render.resolution_x, render.resolution_y, render.resolution_percentage = 1280, 720, 100
    render.image_settings.file_format = "FFMPEG"
    render.ffmpeg.format, render.ffmpeg.codec, render.ffmpeg.ffmpeg_preset = "MPEG4", "H264", "REALTIME"
    render.filepath = str(Path(folder) / "blender.mp4")

    usual = seconds_for_a_frame(*map(int, frames))
    scene.view_settings.view_transform = "Standard"
    render.dither_intensity = 0
    lean = seconds_for_a_frame(*map(int, frames))
    (Path(folder) / "blender_seconds.json").write_text(json.dumps([usual, lean]))


main()
