"""Checks that each folder includes only from the layers below it, and that only src/base knows the system.

It also finds calls to those functions of the C library that behave otherwise on Windows."""

import re
import sys
from pathlib import Path
from typing import Iterator

# From the bottom up. Folders in one row may not include each other.
LAYERS = [
    ["base"],
    ["math"],
    ["geom", "solve"],
    ["scene"],
    ["op"],
    ["character"],
    ["formats"],
    ["takes"],
    ["motion", "diff"],
    ["rig"],
    ["cutscene", "setpiece"],
    ["render"],
    ["animate"],
    ["engine"],
    ["batch"],
    ["server", "library"],
    ["cli"],
]
HEIGHTS = {folder: height for height, row in enumerate(LAYERS) for folder in row}
PUBLIC_HEADERS = "sinew"
RUNTIME = "runtime"
RUNTIME_HEADER = re.compile(r"(float|limits|math|std(align|bool|def|int)|string|(emm|imm)?intrin|arm_neon)\.h")
PORTABLE_HEADER = re.compile(
    r"(assert|errno|float|inttypes|limits|math|setjmp|std(align|arg|bool|def|int|io|lib)|string"
    r"|civetweb|expat|jansson|libdeflate|xxhash|stb_\w+|sinew/\w+)\.h"
)
BULLET_HEADER = re.compile(r"memory|vector|(LinearMath/)?bt\w+\.h")  # for src/solve/rigid.cpp
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')
UNPORTABLE_CALLS = {
    "qsort": "base/sort.h",
    "getenv": "base/environment.h",
    "fopen|remove|rename": "base/file.h",
    "a?sinf?|a?cosf?|a?tanf?|atan2f?|expf?|log(?:2|10)?f?|powf?|cbrtf?|hypotf?": "math/elementary.h",
}
NOT_CODE = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL)


def unportable_calls(path: Path) -> Iterator[str]:
    code = NOT_CODE.sub(lambda found: "\n" * found[0].count("\n"), path.read_text(encoding="utf-8"))
    for names, header in UNPORTABLE_CALLS.items():
        for call in re.finditer(rf"(?<![\w.>])({names})\(", code):
            number = code.count("\n", 0, call.start()) + 1
            yield f"{path}:{number}: {call[1]}: it differs between systems; see {header}"


def fault(folder: str, bracket: str, header: str) -> str | None:
    if bracket == "<" and folder == "solve" and BULLET_HEADER.fullmatch(header):
        return None
    if bracket == "<":
        return None if folder == "base" or PORTABLE_HEADER.fullmatch(header) else "only src/base may know the system"
    other = header.split("/")[0]
    if other in (folder, PUBLIC_HEADERS, RUNTIME):
        return None
    if other not in HEIGHTS:
        return "name a header by its path under src/"
    return None if HEIGHTS[other] < HEIGHTS[folder] else f"{other} is not below {folder}"


def faults(source: Path) -> Iterator[str]:
    for path in sorted([*source.rglob("*.[ch]"), *source.rglob("*.cpp")]):
        folder = path.relative_to(source).parts[0]
        if folder not in HEIGHTS:
            yield f"{path}: its folder is in no layer"
            continue
        if folder != "base":
            yield from unportable_calls(path)
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if (include := INCLUDE.match(line)) and (why := fault(folder, include[1], include[2])):
                yield f"{path}:{number}: {include[2]}: {why}"


def runtime_faults(runtime: Path) -> Iterator[str]:
    for path in sorted(runtime.glob("*.[ch]")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if not (include := INCLUDE.match(line)):
                continue
            bracket, header = include.groups()
            is_own = bracket == '"' and "/" not in header and (runtime / header).is_file()
            if not is_own and not (bracket == "<" and RUNTIME_HEADER.fullmatch(header)):
                yield f"{path}:{number}: {header}: the runtime needs only itself and the C library"


if __name__ == "__main__":
    source = Path(sys.argv[1] if len(sys.argv) > 1 else "src")
    found = [*faults(source), *runtime_faults(source.parent / RUNTIME)]
    sys.exit("\n".join(found) if found else 0)
