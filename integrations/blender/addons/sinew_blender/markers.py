"""Events as an action's pose markers.

A marker has only a name and a whole frame, so the action also keeps the events that its markers came from. Against
those, a marker that was added, moved or deleted is a correction, which later runs of `footsteps` respect.
"""

from __future__ import annotations

import json
from typing import Any

from .glb import Record

STORE = "sinew_events"


def _stored(action: Any) -> Record:
    """Here an event's time is a frame, which need not be whole."""
    return {"events": [], "removed": [], "timeline": [], **json.loads(action.get(STORE, "{}"))}


def _nearest_frame(event: Record) -> int:
    return int((event["time"] + 0.5) // 1)


def has_events(action: Any) -> bool:
    return bool(action and (action.pose_markers or STORE in action))


def timeline_markers(scene: Any, first: float, last: float) -> list[list[Any]]:
    """Those that switch cameras are no events."""
    markers = [marker for marker in scene.timeline_markers if not marker.camera]
    return [[marker.name, marker.frame] for marker in markers if first <= marker.frame <= last]


def _corrected(action: Any) -> tuple[list[Record], list[Record]]:
    stored = _stored(action)
    events, gone, added = [], stored["events"], []
    for marker in action.pose_markers:
        same = [event for event in gone if (event["name"], _nearest_frame(event)) == (marker.name, marker.frame)]
        if same:
            gone.remove(same[0])
            events.append(same[0])
        else:
            added.append(marker)
    for marker in added:
        namesakes = [event for event in gone + events if event["name"] == marker.name]
        model: Record = min(namesakes, key=lambda event: float(abs(event["time"] - marker.frame)), default={})
        events.append({**model, "name": marker.name, "time": marker.frame, "manual": True})
    return events, stored["removed"] + [event for event in gone if not event.get("manual")]


def events_of(actions: list[Any], timeline: list[list[Any]], first: float, last: float, fps: float) -> Record:
    """As a take stores them. A timeline marker that an action has taken over is not counted again."""
    lists: dict[str, list[Record]] = {"events": [], "removed": []}
    for action in dict.fromkeys(actions):
        for kept, found in zip(lists.values(), _corrected(action)):
            kept.extend(event for event in found if event not in kept)
        timeline = [marker for marker in timeline if marker not in _stored(action)["timeline"]]
    lists["events"] += [{"name": name, "time": frame, "manual": True} for name, frame in timeline]
    return {
        key: [{**event, "time": round((event["time"] - first) / fps, 6)}
              for event in events if first <= _nearest_frame(event) <= last]
        for key, events in lists.items()
    }


def clear(action: Any, first: float, last: float) -> None:
    """Markers beyond these frames were not sent, so nothing comes back in their place."""
    for marker in reversed(list(action.pose_markers)):
        if first <= marker.frame <= last:
            action.pose_markers.remove(marker)
    action.pop(STORE, None)


def mark(action: Any, events: Record, timeline: list[list[Any]], first: float, fps: float) -> None:
    stored = {
        key: [{**event, "time": first + event["time"] * fps} for event in events.get(key, [])]
        for key in ("events", "removed")
    }
    for event in stored["events"]:
        marker = action.pose_markers.new(event["name"])
        marker.frame = _nearest_frame(event)
        event["name"] = marker.name  # Blender cuts a long one short
    if stored["events"] or stored["removed"] or timeline:
        action[STORE] = json.dumps({**stored, "timeline": timeline})
