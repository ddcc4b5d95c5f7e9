"""Maya runs this at its start, since it lies in a module's scripts."""

from maya import cmds

if not cmds.about(batch=True):
    cmds.evalDeferred("import sinew_maya; sinew_maya.build_menu()")
