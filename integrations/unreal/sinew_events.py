"""Gives Unreal 5 animation sequences the events that sinew found, as notifies, notify states and sync markers.

Run it in the editor with sequences selected, or name folders: `py sinew_events.py /Game/Animations`.
A sequence's events are in `<its source file less the extension>.events.json`.
"""

import fnmatch
import hashlib
import json
import math
import os
import re
import sys
from typing import Any, Iterable, List, NamedTuple, Optional

import unreal

NOTIFY_FOLDER = "/Game/SinewNotifies"
SYNC_MARKERS = "*Footstep"

TRACK_PREFIX = "sinew: "
STAMP_TAG = "SinewEvents"
VERSION = 1


class Event(NamedTuple):
    name: str
    joint: str
    time: float
    duration: float


class Take(NamedTuple):
    name: str
    fps: float
    events: List[Event]


class EventsError(Exception):
    pass


def parse_event(stored: Any) -> Event:
    event = Event(stored["name"], stored.get("joint") or "", float(stored["time"]), float(stored.get("duration", 0)))
    if not isinstance(event.name, str) or not event.name or not math.isfinite(event.time + event.duration):
        raise ValueError("an event needs a name and a time")
    return event


def read_takes(path: str) -> List[Take]:
    try:
        with open(path, encoding="utf-8-sig") as file:
            stored = json.load(file)
        if stored.get("version", VERSION) > VERSION:
            raise EventsError(f"{path} is of version {stored['version']}; get this script from a newer sinew")
        return [
            Take(str(take["name"]), float(take.get("fps") or 30), [parse_event(each) for each in take["events"]])
            for take in stored["takes"]
        ]
    except KeyError as error:
        raise EventsError(f"{path} is not an events file: {error} is missing") from None
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise EventsError(f"{path} cannot be read: {error}") from None


def plain(name: str) -> str:
    """What is left of a name however an importer treats its signs."""
    return re.sub(r"[\W_]", "", name).casefold()


def choose_take(takes: List[Take], asset_name: str, path: str) -> Take:
    """Where a file has several takes, the importers end each asset's name with its take's."""
    if len(takes) == 1:
        return takes[0]
    stem, name = plain(os.path.basename(path)[: -len(".events.json")]), plain(asset_name)
    # Of hero_Run, only "Run" may count: a take "HeroRun" is another.
    for ending in (name[len(stem):] if name.startswith(stem) else name, name):
        fitting = [take for take in takes if plain(take.name) and ending.endswith(plain(take.name))]
        longest = [take for take in fitting if all(len(plain(take.name)) >= len(plain(f.name)) for f in fitting)]
        if len(longest) == 1:
            return longest[0]
    raise EventsError(f"its name must end in that of just one take of {path}: {', '.join(t.name for t in takes)}")


def save(asset: Any) -> None:
    if not unreal.EditorAssetLibrary.save_loaded_asset(asset, only_if_is_dirty=False):
        raise EventsError(f"{asset.get_path_name()} cannot be saved; check it out, or make it writable")


def notify_class(event: Event) -> Any:
    """Python cannot name a plain skeleton notify, so each name has a Blueprint, which Unreal shows less its prefix."""
    parent = unreal.AnimNotifyState if event.duration > 0 else unreal.AnimNotify
    name = parent.__name__ + "_" + re.sub(r"\W", "_", event.name)
    path = f"{NOTIFY_FOLDER}/{name}"
    if not unreal.EditorAssetLibrary.does_asset_exist(path):
        factory = unreal.BlueprintFactory()
        factory.set_editor_property("parent_class", parent)
        made = unreal.AssetToolsHelpers.get_asset_tools().create_asset(name, NOTIFY_FOLDER, unreal.Blueprint, factory)
        if made:
            save(made)
    found = unreal.EditorAssetLibrary.load_blueprint_class(path)
    if not found:
        raise EventsError(f"{path} must be a Blueprint of the class {parent.__name__}")
    return found


def add_event(sequence: Any, event: Event, kind: Any, track: str, length: float) -> None:
    library = unreal.AnimationLibrary
    time = min(max(event.time, 0.0), length)
    if event.duration > 0:
        duration = min(event.time + event.duration, length) - time
        notify = library.add_animation_notify_state_event(sequence, track, time, max(duration, 0.0), kind)
    else:
        notify = library.add_animation_notify_event(sequence, track, time, kind)
    if fnmatch.fnmatchcase(event.name, SYNC_MARKERS):
        library.add_animation_sync_marker(sequence, event.name, time, track)
    try:
        notify.set_editor_property("Joint", event.joint)
    except Exception:  # Unreal raises nothing narrower for a Blueprint without that variable
        pass


def replace_events(sequence: Any, events: List[Event], length: float) -> None:
    library = unreal.AnimationLibrary
    kinds = [notify_class(event) for event in events]
    for old in [str(name) for name in library.get_animation_notify_track_names(sequence)]:
        if old.lower().startswith(TRACK_PREFIX):
            library.remove_animation_notify_events_by_track(sequence, old)
            library.remove_animation_sync_markers_by_track(sequence, old)
            library.remove_animation_notify_track(sequence, old)
    # Unreal moves one of two simultaneous notifies to another track, which may be the user's. So each has its own.
    tracks: List[str] = []
    taken = set()
    for event, kind in zip(events, kinds):
        track = TRACK_PREFIX + event.name
        while (track.lower(), round(event.time, 4)) in taken:
            track += "+"
        taken.add((track.lower(), round(event.time, 4)))
        if track.lower() not in tracks:
            tracks.append(track.lower())
            library.add_animation_notify_track(sequence, track)
        add_event(sequence, event, kind, track, length)


def apply(sequence: Any, force: bool = True) -> Optional[int]:
    """Replaces and saves one sequence's events, and counts them. None: it has no events file, or has them already."""
    imported = sequence.get_editor_property("asset_import_data")
    source = imported.get_first_filename() if imported else ""
    path = os.path.splitext(source)[0] + ".events.json"
    if not source or not os.path.isfile(path):
        if force:
            raise EventsError(f"{path} does not exist" if source else "it was not imported from a file")
        return None
    take = choose_take(read_takes(path), sequence.get_name(), path)
    length = unreal.AnimationLibrary.get_sequence_length(sequence)
    stamp = hashlib.sha256(repr((take, round(length, 4), NOTIFY_FOLDER, SYNC_MARKERS)).encode()).hexdigest()
    if not force and unreal.EditorAssetLibrary.get_metadata_tag(sequence, STAMP_TAG) == stamp:
        return None
    # An importer rounds the length to whole frames.
    events = [event for event in take.events if -1 / take.fps <= event.time <= length + 1 / take.fps]
    if len(events) < len(take.events):
        unreal.log_warning(
            f"sinew: {sequence.get_path_name()}: {len(take.events) - len(events)} events of {path} lie outside its "
            f"{length:.3f} s; import the whole clip again"
        )
    replace_events(sequence, events, length)
    unreal.EditorAssetLibrary.set_metadata_tag(sequence, STAMP_TAG, stamp)
    try:
        save(sequence)
    except EventsError:
        unreal.EditorAssetLibrary.set_metadata_tag(sequence, STAMP_TAG, "")
        raise
    return len(events)


def sequences_in(folders: List[str]) -> Iterable[Any]:
    registry = unreal.AssetRegistryHelpers.get_asset_registry()
    registry.wait_for_completion()
    for folder in folders:
        for asset in registry.get_assets_by_path(folder.rstrip("/"), recursive=True) or []:
            if str(asset.asset_class_path.asset_name) == "AnimSequence":
                yield asset.get_asset()


def main(folders: List[str]) -> None:
    """One faulty sequence does not stop the others. In folders, those that are up to date are not saved again."""
    counts: List[Optional[int]] = []
    faults = 0
    for sequence in sequences_in(folders) if folders else unreal.EditorUtilityLibrary.get_selected_assets():
        try:
            if isinstance(sequence, unreal.AnimSequence):
                counts.append(apply(sequence, force=not folders))
        except EventsError as error:
            unreal.log_error(f"sinew: {sequence.get_path_name()}: {error}")
            faults += 1
    if not counts and not faults:
        unreal.log_error(f"sinew: there is no animation sequence in {', '.join(folders) or 'the selection'}")
        return
    done = [count for count in counts if count is not None]
    unreal.log(f"sinew: {sum(done)} events in {len(done)} sequences; {len(counts) - len(done)} left, {faults} failed")


if __name__ == "__main__":
    main(sys.argv[1:])
