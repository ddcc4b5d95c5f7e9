"""All that the Maya and MotionBuilder scripts share. It ships with them, and is no part of the lasting interface."""

from .base import Host
from .menu import Entry
from .shots import Shot, write_cut_list
from .texts import mel_path, unescaped, write_text
from .trip import Changes, Channel

__all__ = ["Changes", "Channel", "Entry", "Host", "Shot", "mel_path", "unescaped", "write_cut_list", "write_text"]
