"""Checks that no two source files define one external symbol. From a static library the linker takes either, silently.

It reads the text as clang-format leaves it, where only a file's top level starts in the first column."""

import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Iterator

LINKED_TOGETHER = ["src", "examples/samples", "tests/support"]
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
START = r"^(?!static\b|extern\b|typedef\b|enum \w* ?\{)[A-Za-z_](?:[\w \t*]|(?<=SN_LIST)\([^)]*\))*?[\s*]"
FUNCTION = re.compile(START + r"(\w+)\([^;{]*\) \{", re.MULTILINE)
VARIABLE = re.compile(START + r"(?<!^struct )(\w+)(?:\[[^]]*\])*(?: =|;)", re.MULTILINE)


def definitions(path: Path) -> set[str]:
    text = COMMENT.sub("", path.read_text(encoding="utf-8"))
    return {*FUNCTION.findall(text), *VARIABLE.findall(text)}


def clashes(folders: list[str]) -> Iterator[str]:
    files = defaultdict(list)
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*.c")):
        if path.stem.endswith("_win32"):
            continue  # it stands in for its _posix twin
        for symbol in definitions(path):
            files[symbol].append(str(path))
    for symbol, paths in sorted(files.items()):
        if len(paths) > 1:
            yield f"{symbol} is defined in {' and '.join(paths)}"


if __name__ == "__main__":
    sys.exit("\n".join(clashes(sys.argv[1:] or LINKED_TOGETHER)) or 0)
