"""What happens between a click and the new keys."""

from __future__ import annotations

import abc
import os

from .._errors import Error, FileError, UsageError
from .._tools import Tools, tools
from .form import Form, Memory
from .menu import Entry, submenus
from .trip import Changes, round_trip


class Host(abc.ABC):
    """A program that sinew works inside. Its methods raise `sinew.Error` for what the user can mend."""

    @abc.abstractmethod
    def scene_path(self) -> str:
        """Empty until the scene is saved."""

    @abc.abstractmethod
    def export(self, path: str) -> tuple[int, int]:
        """Writes the selection and all above and below it as FBX, with one take. Returns its first and last frame."""

    @abc.abstractmethod
    def apply(self, changes: Changes) -> list[str]:
        """Returns the channels that it could not key."""

    def ask(self, form: Form, fault: str) -> Form | None:
        from . import dialog  # Qt is there only in a host

        return dialog.ask(form, self.folder(), fault)

    def choose_output(self, pattern: str) -> str:
        from . import dialog

        return dialog.choose_output(self.folder(), pattern)

    def show(self, text: str) -> None:
        from . import dialog

        dialog.show(text)

    def folder(self) -> str:
        """Where the project is looked for, and paths count from."""
        folder = os.path.dirname(self.scene_path())
        return folder if os.path.isdir(folder) else os.path.expanduser("~")

    def tools(self) -> Tools:
        return tools(self.folder())

    def submenus(self) -> dict[str, list[Entry]]:
        """A faulty script or project does not stop the host from starting."""
        try:
            found = self.tools()
        except Error as error:
            print(f"sinew: {error}")
            return {}
        for fault in found.faults:
            print(f"sinew: {fault}")
        return submenus(found)

    def run(self, kind: str, name: str, shows_form: bool = False) -> None:
        """With its last values. The form opens where those will not do, and again after a failure."""
        try:
            found = self.tools()
            tool = next((each for each in found if (each.kind, each.name) == (kind, name)), None)
            if tool is None:
                raise UsageError("\n".join([f'there is no {kind} "{name}" for {self.folder()}', *found.faults]))
        except Error as error:
            return self.show(str(error))
        memory, fault = Memory(found.project["personal_folder"]), ""
        form: Form | None = memory.recall(tool)
        while form:
            shows_form = shows_form or bool(form.lacking())
            form = self.ask(form, fault) if shows_form else form
            try:
                return self._run_form(form, memory) if form else None
            except Error as error:
                fault = f"{error.report.text}\n{error}".strip()
                if error.report.text or not (shows_form or isinstance(error, UsageError)):
                    return self.show(fault)
                shows_form = True

    def _run_form(self, form: Form, memory: Memory) -> None:
        if form.lacking():
            raise UsageError("Fill in: " + ", ".join(form.lacking()))
        try:
            memory.keep(form)
        except FileError as error:
            print(f"sinew: {error}")
        report, changes = round_trip(form, self.folder(), self.export)
        warnings = [note.text for note in report.notes if note.kind == "warning"]
        lines = [report.text.rstrip(), *(note.text for note in report.notes), *(f"Wrote {p}" for p in report.outputs)]
        has_changes = changes is not None and bool(changes.channels or changes.marks or changes.has_new_range)
        if changes and has_changes:
            refused = self.apply(changes)
            if refused:
                warnings.append("These are locked, driven, offset or missing, and got no keys: " + ", ".join(refused))
                lines.append(warnings[-1])
            lines.append(f"Keyed {len(changes.channels) - len(refused)} channels, marked {len(changes.marks)} events.")
        elif form.comes_back:
            lines.append("The animation is as it was.")
        text = "\n".join(filter(None, lines))
        if has_changes and not warnings:
            print(text)
        else:
            self.show(text)
