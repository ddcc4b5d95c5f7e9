"""Builds the wheel: the Python package with the C library inside.

pip calls it, and it then compiles the library. To pack one that is built already:

    wheel_backend.py FOLDER LIBRARY [NOTICE..]
"""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path
from typing import Sequence

TOP = Path(__file__).resolve().parents[2]
SOURCES = "CMakeLists.txt LICENSE pyproject.toml cmake include packaging python runtime src tools".split()
VERSION = re.findall(r"project\(sinew VERSION ([\d.]+)", (TOP / "CMakeLists.txt").read_text(encoding="utf-8"))[0]
METADATA = f"""Metadata-Version: 2.1
Name: sinew
Version: {VERSION}
Summary: A game studio's technical-animation pipeline, on FBX, BVH and glTF
License: MIT
Requires-Python: >=3.7
Classifier: Typing :: Typed
""".encode()


def compile_library(folder: Path) -> Path:
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
    try:
        subprocess.run(
            ["cmake", "-S", str(TOP), "-B", str(folder), "-DSINEW_PROGRAM=OFF", "-DSINEW_WERROR=OFF"], check=True
        )
        build = ["--build", str(folder), "--config", "Release", "--target", "sinew_shared", "--parallel", jobs]
        subprocess.run(["cmake", *build], check=True)
    except (OSError, subprocess.CalledProcessError) as cause:
        sys.exit(f"sinew's library did not build: {cause}\nInstall a built wheel, or what docs/install.md lists.")
    return next(path for name in ("sinew.dll", "libsinew.so") for path in folder.rglob(name))


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def pack(folder: Path, library: Path, notices: Sequence[Path] = ()) -> Path:
    is_dll = library.suffix == ".dll"
    platform = "win-amd64" if is_dll and os.name != "nt" else sysconfig.get_platform()
    tag, info = f"py3-none-{re.sub('[-.]', '_', platform)}", f"sinew-{VERSION}.dist-info"
    package = sorted([*(TOP / "python").glob("sinew/**/*.py"), TOP / "python/sinew/py.typed"])
    files = {path.relative_to(TOP / "python").as_posix(): path.read_bytes() for path in package}
    files["sinew/sinew.dll" if is_dll else "sinew/libsinew.so"] = library.read_bytes()
    files.update({f"{info}/{path.name}": path.read_bytes() for path in [TOP / "LICENSE", *notices]})
    files[f"{info}/METADATA"] = METADATA
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: sinew\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    files[f"{info}/RECORD"] = ("".join(record_line(*each) for each in files.items()) + f"{info}/RECORD,,\n").encode()

    wheel = folder / f"sinew-{VERSION}-{tag}.whl"
    unfinished = wheel.with_suffix(".part")
    with zipfile.ZipFile(unfinished, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # with no date, so that the same sources give the same bytes
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    unfinished.replace(wheel)
    return wheel


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        return pack(Path(wheel_directory), compile_library(Path(scratch))).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    top = f"sinew-{VERSION}"
    with tarfile.open(Path(sdist_directory) / f"{top}.tar.gz", "w:gz") as archive:
        for name in SOURCES:
            archive.add(TOP / name, f"{top}/{name}", filter=lambda each: None if "__pycache__" in each.name else each)
        entry = tarfile.TarInfo(f"{top}/PKG-INFO")
        entry.size = len(METADATA)
        archive.addfile(entry, io.BytesIO(METADATA))
    return f"{top}.tar.gz"


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    print(pack(Path(sys.argv[1]), Path(sys.argv[2]), [Path(each) for each in sys.argv[3:]]))
