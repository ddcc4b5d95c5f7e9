"""A git repository of the working tree as it is now, for the tools that take sinew from a URL."""

import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]


def local_repository(folder: Path) -> str:
    """Makes a bare repository in `folder`, with one commit on the branch main, and returns its URL. It holds all that
    .gitignore lets in, committed or not. The source is only read, and need not be a repository itself."""
    folder = folder.resolve()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")

    def git(*words: str) -> None:
        settings = ["-c", "user.name=test", "-c", "user.email=test@sinew.invalid", "-c", "core.compression=0"]
        subprocess.run(["git", *settings, *words], cwd=SOURCE, env=environment, check=True)

    git("init", "--quiet", "--bare", "--initial-branch=main", str(folder))
    there = [f"--git-dir={folder}", f"--work-tree={SOURCE}"]
    git(*there, "add", "--all")
    git(*there, "commit", "--quiet", "--message=The working tree")
    return folder.as_uri()
