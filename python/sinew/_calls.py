"""Calls into the library: sessions, JSON, progress, and statuses as exceptions."""

from __future__ import annotations

import contextlib
import json
import numbers
import os
import signal
import threading
from typing import TYPE_CHECKING, Any, Callable, Iterator, Mapping, Union

from ._errors import BY_STATUS, Error, LimitError, UsageError
from ._library import ProgressFunction, library
from ._report import Report, read_report

if TYPE_CHECKING:
    PathName = Union[str, os.PathLike[str]]
else:
    PathName = Union[str, os.PathLike]
Progress = Callable[[float], object]

# A session keeps the character that it parsed last, so they are used again, each by one call at a time.
_idle_sessions: list[int] = []


@contextlib.contextmanager
def session() -> Iterator[int]:
    try:
        taken = _idle_sessions.pop()
    except IndexError:
        taken = library().sinew_session_new()
    if not taken:
        raise LimitError("out of memory")
    try:
        yield taken
    finally:
        _idle_sessions.append(taken)


def check(used: int, status: int, report: Report | None = None) -> None:
    if status:
        raise BY_STATUS.get(status, Error)(library().sinew_error(used).decode(errors="replace"), report)


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise UsageError(f"sinew takes text, numbers, paths and lists of those, and {value!r} is none")


def encode(value: Any) -> bytes:
    try:
        text = json.dumps(value, default=_plain, ensure_ascii=False, allow_nan=False).encode()
    except UnicodeEncodeError:
        raise UsageError(f"this holds a name that is not valid Unicode: {value!r}") from None
    except (ValueError, TypeError) as cause:
        raise cause if isinstance(cause, UsageError) else UsageError(f"{cause}: {value!r}") from None
    if b"\\u0000" in text.replace(b"\\\\", b""):
        raise UsageError(f"this holds a null character, at which a name would end: {value!r}")
    return text


class _Watch:
    """An exception cannot pass through C, so it cancels the job and is raised afterwards."""

    def __init__(self, progress: Progress | None) -> None:
        self.progress = progress
        self.raised: BaseException | None = None

    def tell(self, _context: int, done: float) -> bool:
        try:
            answer: Any = None if self.raised or self.progress is None else self.progress(done)
            is_refusal = (answer.tolist() if hasattr(answer, "tolist") else answer) is False  # NumPy has its own
            return self.raised is None and not is_refusal
        except BaseException as raised:
            self.raised = raised
            return False

    def interrupt(self, *_: object) -> None:
        self.raised = KeyboardInterrupt()


def run_job(start: Callable[[int, bytes, Any], int], job: dict[str, Any], progress: Progress | None) -> Report:
    """`start` is given a session, the job and the progress function, and returns the status."""
    watch = _Watch(progress)
    text = encode({key: value for key, value in job.items() if value is not None})
    owns_ctrl_c = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    with session() as used:
        if owns_ctrl_c:
            signal.signal(signal.SIGINT, watch.interrupt)
        try:
            # Without a callback, other threads need not wait for the interpreter's lock.
            status = start(used, text, ProgressFunction(watch.tell) if progress or owns_ctrl_c else ProgressFunction(0))
        finally:
            if owns_ctrl_c:
                signal.signal(signal.SIGINT, signal.default_int_handler)
        if watch.raised:
            raise watch.raised
        report = read_report(json.loads(library().sinew_report(used)))
        check(used, status, report)
        return report
