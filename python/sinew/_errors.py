"""The exceptions."""

from __future__ import annotations

from ._report import Report


class Error(Exception):
    """Says what is wrong, and where. `report` has what a job did until then, such as the findings of a failed check."""

    def __init__(self, message: str, report: Report | None = None) -> None:
        super().__init__(message)
        self.report = report or Report()


class InputError(Error):
    """A file's content cannot be used, or it has failed a check."""


class UsageError(Error, ValueError):
    """The call is wrong: an unknown name, or a bad value."""


class FileError(Error):
    """A file cannot be read or written."""


class LimitError(Error):
    """Too large, or out of memory."""


class Cancelled(Error):
    """`progress` returned False. Nothing was written."""


BY_STATUS = {1: InputError, 2: UsageError, 3: FileError, 4: LimitError, 5: Cancelled}

for _kind in (Error, *BY_STATUS.values()):
    _kind.__module__ = "sinew"  # for tracebacks and pickles, since this module's name is not promised
