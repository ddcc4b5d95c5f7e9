"""Finds the `sinew` package: inside the add-on, beside it in sinew's own folder, or else installed."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import sys
from pathlib import Path
from typing import Any

from .parts import Refusal

FOLDER = Path(__file__).resolve().parent


@functools.lru_cache(maxsize=None)
def package() -> Any:
    """Its own copy is loaded under the add-on's name, so that it cannot clash with another add-on's."""
    places = [FOLDER / "sinew", *(top / "python/sinew" for top in list(FOLDER.parents)[3:4])]
    for start in (place / "__init__.py" for place in places):
        spec = importlib.util.spec_from_file_location(f"{__package__}.sinew", start) if start.is_file() else None
        if spec and spec.loader:
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            return module
    try:
        return importlib.import_module("sinew")
    except ImportError:
        raise Refusal("The Python package sinew is missing: install the add-on from the zip that holds it") from None
