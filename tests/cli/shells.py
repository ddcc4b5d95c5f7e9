"""Presses Tab in a real shell, and tells the words that a command would then be given."""

import json
import os
import pty
import select
import subprocess

from harness import PATIENCE_SECONDS

COMMANDS = {"bash": ["bash", "--norc", "-i"], "zsh": ["zsh", "--no-rcs", "-i"], "fish": ["fish", "-i"]}
TO_LINE_START = "\x01"
# The marks are put together by printf, so that the echo of the line itself does not hold them.
PRINT_WORDS = "printf '%s%s' '<' '<'; printf '%s\\0' "
PRINT_END = "printf '%s%s\\n' '>' '>'\n"


class Terminal:
    def __init__(self, shell, set_up, folder, environment):
        self.keys, other_end = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", "--wait", *COMMANDS[shell]],
            cwd=folder,
            env={**environment, "TERM": "dumb", "LC_ALL": "C.UTF-8", "INPUTRC": os.devnull},
            stdin=other_end,
            stdout=other_end,
            stderr=other_end,
        )
        os.close(other_end)
        self.run(set_up)

    def close(self):
        os.close(self.keys)
        self.process.wait(PATIENCE_SECONDS)

    def run(self, keys):
        os.write(self.keys, f"{keys}; {PRINT_END}".encode())
        shown = b""
        while b">>\r\n" not in shown:
            assert select.select([self.keys], [], [], PATIENCE_SECONDS)[0], shown
            shown += os.read(self.keys, 1 << 16)
        return shown.decode(errors="replace")

    def complete(self, line):
        """A tab in the line presses Tab."""
        shown = self.run(f"{line}{TO_LINE_START}{PRINT_WORDS}\x05")
        return shown.rpartition("<<")[2].split("\0")[:-1]


def complete_in_powershell(lines, folder, environment):
    """For each line, all that it could become."""
    script = """
        sinew completion powershell | Out-String | Invoke-Expression
        $all = $env:LINES_TO_COMPLETE | ConvertFrom-Json | ForEach-Object {
            $line = $_
            $found = TabExpansion2 $line $line.Length
            ,@($found.CompletionMatches | ForEach-Object { $line.Remove($found.ReplacementIndex) + $_.CompletionText })
        }
        ConvertTo-Json $all
    """
    offline = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    environment = {**environment, **offline, "LINES_TO_COMPLETE": json.dumps(lines)}
    command = ["pwsh", "-NoProfile", "-NonInteractive", "-Command", script]
    return json.loads(subprocess.check_output(command, cwd=folder, env=environment, timeout=PATIENCE_SECONDS))
