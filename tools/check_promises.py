"""Holds a build against the promises recorded in tests/promises. Additions pass, and each break gets a line.

With --record it writes the additions there, unless something broke."""

import argparse
import hashlib
import importlib
import itertools
import sys
import tempfile
from pathlib import Path
from typing import Mapping

from promises import c_interface, commands, python_interface, results
from promises.facts import Facts, Rule, breaks, fact, from_text, kept, to_text

REPOSITORY = Path(__file__).resolve().parents[1]
BASELINE = REPOSITORY / "tests/promises"
STOCK_RIGS = ("grapple", "parachute", "wingsuit")
# For each file of the baseline: the rules for some names, and the rule for the others.
RULES: Mapping[str, tuple[Mapping[str, Rule], Rule]] = {
    "commands": (commands.RULES, kept),
    "stock": (commands.RULES, kept),
    "routes": (commands.RULES, kept),
    "results": ({}, results.type_kept),
    "c": (c_interface.RULES, kept),
    "python": (python_interface.RULES, kept),
    "fixtures": ({}, kept),
}


def fixture_facts(folder: Path) -> Facts:
    return {path.relative_to(folder).as_posix(): fact(sha256=hashlib.sha256(path.read_bytes()).hexdigest()[:16])
            for path in folder.glob("v*/**/*") if path.is_file()}


def gather(build: Path) -> tuple[dict[str, Facts], list[str]]:
    """The facts for each file of the baseline; and what stopped the tour, which then gives none."""
    headers = [*sorted(REPOSITORY.glob("include/sinew/*.h")), *sorted(REPOSITORY.glob("runtime/sinew_*.h"))]
    server = "".join(path.read_text(encoding="utf-8") for path in sorted(REPOSITORY.glob("src/server/*.c")))
    sys.path.insert(0, str(REPOSITORY / "python"))
    with tempfile.TemporaryDirectory() as folder:
        tour = results.Tour(REPOSITORY, build, Path(folder))
        rigs = [tour.ask("rig", "info", name)["rigs"][0] for name in STOCK_RIGS]
        found = {
            "commands": commands.command_facts(tour.ask("help")["commands"], tour.ask("ops")["operations"]),
            "stock": commands.recipe_facts(tour.ask("recipes")["recipes"]) | commands.rig_facts(rigs),
            "routes": commands.route_facts(server),
            "c": c_interface.with_symbols(c_interface.header_facts(headers), build / "libsinew.so",
                                          build / "libsinew_runtime.a"),
            "python": python_interface.package_facts(importlib.import_module("sinew")),
            "fixtures": fixture_facts(REPOSITORY / "tests/fixtures"),
        }
        samples = itertools.chain(tour.commands(), tour.files(), tour.library(), tour.server())
        try:
            return found | {"results": results.shape_facts(samples)}, []
        except results.TourError as error:
            return found, [f"results: {error}"]


def complaints(recorded: Mapping[str, Facts], found: Mapping[str, Facts]) -> list[str]:
    return [f"{part}: {line}" for part in recorded for line in breaks(recorded[part], found[part], *RULES[part])]


def check(found: Mapping[str, Facts], baseline: Path, records: bool) -> list[str]:
    """Returns what is wrong."""
    paths = {part: baseline / f"{part}.baseline" for part in found}
    recorded = {part: from_text(path.read_text(encoding="utf-8")) for part, path in paths.items() if path.exists()}
    wrong = complaints(recorded, found)
    if not records:
        return wrong + [f"{path} is missing; --record writes it" for path in paths.values() if not path.exists()]
    if wrong:
        return [*wrong, "Nothing was recorded. Keep the old form working beside the new."]
    for part, path in paths.items():
        path.write_text(to_text(found[part]), encoding="utf-8", newline="\n")
    return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=REPOSITORY / "build", help="the build folder")
    parser.add_argument("--record", action="store_true", help="add what is new to the baseline")
    options = parser.parse_args()
    found, failures = gather(options.build.resolve())
    sys.exit("\n".join(check(found, BASELINE, options.record and not failures) + failures) or 0)


if __name__ == "__main__":
    main()
