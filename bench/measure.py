"""What the benchmarks share: running programs for their CPU time, and the sample project."""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"
SINEW = BUILD / "sinew"


@dataclass
class Usage:
    cpu_seconds: float
    user_seconds: float
    output: str


def run(*command: object) -> Usage:
    """Runs a program to its end, and stops the benchmark if it fails."""
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen([str(word) for word in command], stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    if process.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{text}")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_utime, text)


def peak_bytes(*command: object) -> int:
    """Through GNU time, since a direct child would inherit this script's own peak."""
    return int(run("time", "--format", "\\n%M", *command).output.split()[-1]) * 1024


def make_sample_project(folder: Path, frames: int) -> None:
    run(BUILD / "make_sample_project", folder, frames)
