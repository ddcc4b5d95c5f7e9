"""Text that another program reads."""

from __future__ import annotations

import contextlib
import os
import re
from pathlib import Path

from .._errors import FileError

MEL_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def mel_path(path: str) -> str:
    """As a MEL string. The FBX commands want forward slashes on Windows too."""
    return '"' + path.replace(os.sep, "/").translate(MEL_ESCAPES) + '"'


def unescaped(name: str) -> str:
    """Maya's FBX importer spells each byte that no node's name may hold, such as a space, as FBXASC032."""
    spelt = re.sub(rb"FBXASC([01]\d\d|2[0-4]\d|25[0-5])", lambda found: bytes([int(found[1])]), name.encode())
    return spelt.decode(errors="replace")


def write_text(path: str | Path, text: str) -> None:
    """Whole or not at all. A file that has this text already is left alone."""
    path, content = Path(path), text.encode()
    with contextlib.suppress(OSError):
        if path.read_bytes() == content:
            return
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        os.replace(draft, path)
    except OSError as cause:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise FileError(f"{path}: it cannot be written: {cause.strerror}") from None
