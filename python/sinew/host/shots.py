"""A track of shots as an OpenTimelineIO cut list, which `sinew cutscene` reads."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterable

from .._errors import InputError, UsageError
from .texts import write_text


@dataclass(frozen=True)
class Shot:
    """In seconds: where it lies in the edit, and what it shows of the action. The next shot starts at its stop."""

    name: str
    camera: str | None
    start: float
    stop: float
    action_start: float
    action_stop: float


def _item(schema: str, name: str, **more: Any) -> dict[str, Any]:
    return {"OTIO_SCHEMA": schema, "name": name, "metadata": {}, "source_range": None, **more}


def _shot_name(name: str) -> str:
    """A shot clip is named after its camera until it is renamed."""
    for prefix in ("shot_", "cam_"):
        if name.lower().startswith(prefix) and len(name) > len(prefix):
            return name[len(prefix):]
    return name


def write_cut_list(path: str, shots: Iterable[Shot], fps: float) -> list[str]:
    """Returns warnings."""

    def time(frames: int) -> dict[str, Any]:
        return {"OTIO_SCHEMA": "RationalTime.1", "rate": fps, "value": frames}

    def span(first: int, count: int) -> dict[str, Any]:
        return {"OTIO_SCHEMA": "TimeRange.1", "start_time": time(first), "duration": time(count)}

    if not path.lower().endswith(".otio"):
        raise UsageError(f"{path}: the cut list must end in .otio")
    ordered = sorted(shots, key=lambda shot: shot.start)
    if not ordered:
        raise InputError("the shot track has no shots")
    row, warnings, displaced = [], [], []
    beginning = end = round(ordered[0].start * fps)
    for shot, following in zip(ordered, [*ordered[1:], None]):
        first, stop, action = (round(seconds * fps) for seconds in (shot.start, shot.stop, shot.action_start))
        if abs((shot.action_stop - shot.action_start) - (shot.stop - shot.start)) * fps > 0.5:
            raise InputError(f'shot "{shot.name}" changes speed, which a cut list cannot say')
        if following and round(following.start * fps) < stop:
            stop = round(following.start * fps)
            warnings.append(f'shot "{shot.name}" is cut where "{following.name}" starts')
        if stop <= first:
            continue
        if first > end:
            row.append(_item("Gap.1", "", source_range=span(0, first - end)))
        notes = {"sinew": {"camera": shot.camera}} if shot.camera else {}
        clip = _item("Clip.1", _shot_name(shot.name), source_range=span(action, stop - first), metadata=notes)
        row.append({**clip, "media_reference": None})
        displaced += [shot.name] if action != first else []
        end = stop
    if displaced:
        warnings.append(
            f"the action of {', '.join(displaced)} is not where the edit has it, so this list suits "
            "`cutscene stitch --cuts` and `cutscene conform`, but not `cutscene split`"
        )
    stack = _item("Stack.1", "tracks", children=[_item("Track.1", "Shots", kind="Video", children=row)])
    timeline = {"OTIO_SCHEMA": "Timeline.1", "name": Path(path).stem, "metadata": {}, "tracks": stack}
    write_text(path, json.dumps({**timeline, "global_start_time": time(beginning)}, indent=2) + "\n")
    return warnings
