"""What a job did."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Note:
    """Something to tell the user. `kind` is "note", "warning", or "dropped" for what the output cannot hold."""

    kind: str
    text: str


@dataclass(frozen=True)
class Report:
    """`results` has what `--json` prints, for each step; `text` is the last of them in words."""

    results: list[dict[str, Any]] = field(default_factory=list)
    text: str = ""
    outputs: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def result(self) -> dict[str, Any]:
        """The last step's."""
        return self.results[-1] if self.results else {}


def read_report(stated: dict[str, Any]) -> Report:
    notes = [Note(each["kind"], each["text"]) for each in stated.get("notes", [])]
    return Report(stated.get("results", []), stated.get("text", ""), stated.get("outputs", []), notes)
