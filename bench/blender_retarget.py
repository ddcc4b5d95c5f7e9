"""Runs inside Blender: retargets clips by constraints and baking, and records the CPU time for one.

Arguments after `--`: the folder with the two joint maps, the character, and the clips. It copies world rotations,
with no foot IK and no footsteps, so it does less than sinew does.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any, Iterator

import bpy


def import_armature(path: str) -> Any:
    bpy.ops.import_scene.fbx(filepath=path)
    return next(thing for thing in bpy.context.selected_objects if thing.type == "ARMATURE")


def joint_pairs(folder: Path) -> Iterator[tuple[str, str, str]]:
    """Each role that both skeletons have, with the actor's joint and the character's."""
    actor, character = (json.loads((folder / f"{name}.map.json").read_text()) for name in ("actor", "character"))
    for role, source in actor.items():
        if isinstance(source, list):
            yield from ((role, *pair) for pair in zip(source, character[role]))
        elif isinstance(source, str) and character[role]:
            yield role, source, character[role]


def retarget(folder: Path, rig: Any, clip: str) -> None:
    actor = import_armature(clip)
    for role, source, target in joint_pairs(folder):
        for kind in ("COPY_ROTATION", "COPY_LOCATION") if role == "hips" else ("COPY_ROTATION",):
            constraint = rig.pose.bones[target].constraints.new(kind)
            constraint.target, constraint.subtarget = actor, source
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = map(round, actor.animation_data.action.frame_range)

    bpy.ops.object.select_all(action="DESELECT")
    rig.select_set(True)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.nla.bake(frame_start=scene.frame_start, frame_end=scene.frame_end, only_selected=False,
                     visual_keying=True, clear_constraints=True, bake_types={"POSE"})
    bpy.ops.export_scene.fbx(filepath=str(folder / "blender_out.fbx"), use_selection=True, add_leaf_bones=False,
                             bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False)
    bpy.data.objects.remove(actor)


def main() -> None:
    folder, character, *clips = sys.argv[sys.argv.index("--") + 1:]
    rig = import_armature(character)
    for thing in [thing for thing in bpy.data.objects if thing.type == "MESH"]:
        bpy.data.objects.remove(thing)
    start = time.process_time()
    for clip in clips:
        retarget(Path(folder), rig, clip)
    (Path(folder) / "blender_seconds.txt").write_text(str((time.process_time() - start) / len(clips)))


main()
