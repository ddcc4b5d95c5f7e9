#!/usr/bin/env python3
"""Makes the zip that Blender installs: the add-on, with the Python package and the C library inside it."""

from __future__ import annotations

import argparse
import importlib.util
import os
import sys
import zipfile
from pathlib import Path

ADD_ON = Path(__file__).resolve().parent / "addons/sinew_blender"
TOP = ADD_ON.parents[3]
LIBRARY_NAMES = {b"MZ": "sinew.dll", b"\x7fE": "libsinew.so"}  # by how the file begins


def package() -> Path:
    """The one beside the add-on, or else an installed one."""
    if (TOP / "python/sinew/__init__.py").is_file():
        return TOP / "python/sinew"
    installed = importlib.util.find_spec("sinew")
    if not installed or not installed.origin:
        raise ValueError(f"the Python package sinew is neither in {TOP / 'python'} nor installed")
    return Path(installed.origin).parent


def contents(library: Path) -> dict[str, bytes]:
    binary = library.read_bytes()
    if binary[:2] not in LIBRARY_NAMES or b"sinew_scene_open" not in binary:
        raise ValueError(f"{library}: this is neither libsinew.so nor sinew.dll")
    files = {path.name: path for path in [*ADD_ON.glob("*.py"), ADD_ON / "blender_manifest.toml"]}
    files.update({path.name: path for path in [*TOP.glob("LICENSE*"), *library.parent.glob("THIRD-PARTY*")]})
    files.update({f"sinew/{path.name}": path for path in package().glob("*.py")})
    return {**{name: path.read_bytes() for name, path in files.items()}, f"sinew/{LIBRARY_NAMES[binary[:2]]}": binary}


def write(path: Path, files: dict[str, bytes]) -> None:
    """The same files give the same bytes."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with zipfile.ZipFile(draft, "w") as archive:
            for name, content in sorted(files.items()):
                entry = zipfile.ZipInfo(f"{ADD_ON.name}/{name}")
                entry.external_attr = 0o100644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
        draft.replace(path)
    finally:
        if draft.exists():
            draft.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="libsinew.so or sinew.dll")
    parser.add_argument("-o", dest="output", type=Path, default=Path("sinew_blender.zip"), help="the zip to write")
    arguments = parser.parse_args()
    try:
        write(arguments.output, contents(arguments.library))
    except (OSError, ValueError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
