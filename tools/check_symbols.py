"""Checks that no two source files define one external symbol. From a static library the linker takes either, silently.
What one system's files define, the other's must too.

It reads the text as clang-format leaves it, where only a file's top level starts in the first column."""

import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Iterator

LINKED_TOGETHER = ["src", "examples/samples", "tests/support"]
SYSTEMS = ["_posix", "_win32"]  # a file whose name ends so is built for that one alone
PRIVATE_HEADERS = ["posix.h", "win32.h"]  # of what only one system's files share
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
START = r"^(?!static\b|extern\b|typedef\b|enum \w* ?\{)[A-Za-z_](?:[\w \t*]|(?<=SN_LIST)\([^)]*\))*?[\s*]"
FUNCTION = re.compile(START + r"(\w+)\([^;{]*\) \{", re.MULTILINE)
VARIABLE = re.compile(START + r"(?<!^struct )(\w+)(?:\[[^]]*\])*(?: =|;)", re.MULTILINE)


def definitions(path: Path) -> set[str]:
    text = COMMENT.sub("", path.read_text(encoding="utf-8"))
    return {*FUNCTION.findall(text), *VARIABLE.findall(text)}


def clashes(folders: list[str]) -> Iterator[str]:
    paths = sorted(path for folder in folders for path in Path(folder).rglob("*.c"))
    headers = [path for folder in folders for name in PRIVATE_HEADERS for path in Path(folder).rglob(name)]
    private = {word for header in headers for word in re.findall(r"\w+", header.read_text(encoding="utf-8"))}
    files = defaultdict(list)
    for path in paths:
        for symbol in definitions(path):
            files[symbol].append(path)
    for symbol, homes in sorted(files.items()):
        linked = [[str(home) for home in homes if not home.stem.endswith(other)] for other in SYSTEMS]
        if len(most := max(linked, key=len)) > 1:
            yield f"{symbol} is defined in {' and '.join(most)}"
        elif not all(linked) and symbol not in private:
            yield f"{symbol} is defined in {homes[0]}, but not for the other system"


if __name__ == "__main__":
    sys.exit("\n".join(clashes(sys.argv[1:] or LINKED_TOGETHER)) or 0)
