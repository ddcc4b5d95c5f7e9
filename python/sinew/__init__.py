"""sinew from Python: every operation as a function, and scenes whose poses and curves are arrays.

    import sinew

    scene = sinew.open("walk.bvh")
    sinew.retarget(scene, to="hero.fbx")
    sinew.footsteps(scene)
    scene.save("walk.fbx")
"""

from ._animation import Curve, Event, Interpolation, Mesh, Poses
from ._errors import Cancelled, Error, FileError, InputError, LimitError, UsageError
from ._jobs import run, run_recipe
from ._library import version
from ._operations import *  # noqa: F401,F403
from ._operations import __all__ as _operation_names
from ._parts import Node, Take
from ._report import Note, Report
from ._scene import Scene, open
from ._scripts import run_step, run_validator
from ._tools import Option, Tool, Tools, tools

__all__ = [
    "Cancelled",
    "Curve",
    "Error",
    "Event",
    "FileError",
    "InputError",
    "Interpolation",
    "LimitError",
    "Mesh",
    "Node",
    "Note",
    "Option",
    "Poses",
    "Report",
    "Scene",
    "Take",
    "Tool",
    "Tools",
    "UsageError",
    "open",
    "run",
    "run_recipe",
    "run_step",
    "run_validator",
    "tools",
    "version",
]
__all__ += _operation_names
