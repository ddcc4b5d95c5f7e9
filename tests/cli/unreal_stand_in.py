"""Stands in for Unreal's `unreal` module, with just the calls that we use, as its Python reference gives them.

Where Unreal would log a warning and do nothing, this raises.
"""

from types import SimpleNamespace

assets, selection, logged, saves, read_only = {}, [], [], [], set()


def log(arg):
    logged.append(("info", arg))


def log_warning(arg):
    logged.append(("warning", arg))


def log_error(arg):
    logged.append(("error", arg))


class Name:
    """It is no string, and ignores letter case."""

    def __init__(self, text):
        self._text = str(text)

    def __str__(self):
        return self._text

    def __eq__(self, other):
        return self._text.lower() == str(other).lower()


class Object:
    def __init__(self, path="", **properties):
        self._path, self._properties, self._tags = path, properties, {}
        if path:
            assets[path] = self

    def get_name(self):
        return self._path.rpartition("/")[2]

    def get_path_name(self):
        return f"{self._path}.{self.get_name()}"

    def get_editor_property(self, name):
        return self._properties[name]

    def set_editor_property(self, name, value):
        if name not in self._properties:
            raise Exception(f"Failed to find property '{name}'")
        self._properties[name] = value


class AnimNotify(Object):
    pass


class AnimNotifyState(Object):
    pass


class Blueprint(Object):
    def __init__(self, path, parent, **variables):
        super().__init__(path)
        self._parent, self._variables = parent, variables


class BlueprintFactory(Object):
    def __init__(self):
        super().__init__(parent_class=None)


class AnimSequence(Object):
    def __init__(self, path, source, length):
        super().__init__(path, asset_import_data=source and SimpleNamespace(get_first_filename=lambda: str(source)))
        self._length, self._tracks, self._notifies, self._markers = length, [Name("1")], [], []

    def _check(self, track, time):
        assert Name(track) in self._tracks and 0 <= time <= self._length, (track, time)

    def _add(self, track, time, duration, blueprint, parent):
        self._check(track, time)
        assert blueprint._parent is parent and 0 <= duration <= self._length - time + 1e-9
        assert not any(Name(track) == each.track and each.time == time for each in self._notifies), "it would move"
        notify = parent(**blueprint._variables)
        self._notifies.append(
            SimpleNamespace(track=track, kind=blueprint.get_name(), time=time, duration=duration, notify=notify)
        )
        return notify


class AnimationLibrary:
    @classmethod
    def get_sequence_length(cls, animation_sequence_base):
        return animation_sequence_base._length

    @classmethod
    def get_animation_notify_track_names(cls, animation_sequence_base):
        return list(animation_sequence_base._tracks)

    @classmethod
    def add_animation_notify_track(cls, animation_sequence_base, notify_track_name, track_color=None):
        assert Name(notify_track_name) not in animation_sequence_base._tracks
        animation_sequence_base._tracks.append(Name(notify_track_name))

    @classmethod
    def remove_animation_notify_track(cls, animation_sequence_base, notify_track_name):
        animation_sequence_base._tracks.remove(Name(notify_track_name))

    @classmethod
    def remove_animation_notify_events_by_track(cls, animation_sequence_base, notify_track_name):
        notifies = animation_sequence_base._notifies
        notifies[:] = [each for each in notifies if Name(notify_track_name) != each.track]

    @classmethod
    def remove_animation_sync_markers_by_track(cls, animation_sequence, notify_track_name):
        markers = animation_sequence._markers
        markers[:] = [each for each in markers if Name(notify_track_name) != each.track]

    @classmethod
    def add_animation_notify_event(cls, animation_sequence_base, notify_track_name, start_time, notify_class):
        return animation_sequence_base._add(notify_track_name, start_time, 0, notify_class, AnimNotify)

    @classmethod
    def add_animation_notify_state_event(
        cls, animation_sequence_base, notify_track_name, start_time, duration, notify_state_class
    ):
        sequence = animation_sequence_base
        return sequence._add(notify_track_name, start_time, duration, notify_state_class, AnimNotifyState)

    @classmethod
    def add_animation_sync_marker(cls, animation_sequence, marker_name, time, notify_track_name):
        animation_sequence._check(notify_track_name, time)
        animation_sequence._markers.append(SimpleNamespace(track=notify_track_name, name=marker_name, time=time))


class EditorAssetLibrary:
    @classmethod
    def does_asset_exist(cls, asset_path):
        return asset_path in assets

    @classmethod
    def load_blueprint_class(cls, asset_path):
        return assets[asset_path] if isinstance(assets.get(asset_path), Blueprint) else None

    @classmethod
    def save_loaded_asset(cls, asset_to_save, only_if_is_dirty=True):
        saves.append(asset_to_save.get_name())
        return asset_to_save.get_name() not in read_only

    @classmethod
    def get_metadata_tag(cls, object, tag):
        return object._tags.get(tag, "")

    @classmethod
    def set_metadata_tag(cls, object, tag, value):
        object._tags[tag] = value


class EditorUtilityLibrary:
    @classmethod
    def get_selected_assets(cls):
        return list(selection)


class AssetToolsHelpers:
    @classmethod
    def get_asset_tools(cls):
        def create_asset(asset_name, package_path, asset_class, factory, calling_context="None"):
            assert asset_name.isidentifier() and f"{package_path}/{asset_name}" not in assets
            return asset_class(f"{package_path}/{asset_name}", factory.get_editor_property("parent_class"))

        return SimpleNamespace(create_asset=create_asset)


class AssetRegistryHelpers:
    @classmethod
    def get_asset_registry(cls):
        def data_of(asset):
            kind = SimpleNamespace(asset_name=Name(type(asset).__name__))
            return SimpleNamespace(asset_class_path=kind, get_asset=lambda: asset)

        def get_assets_by_path(package_path, recursive=False, include_only_on_disk_assets=False):
            inside = [path for path in assets if path.startswith(package_path + "/")]
            depth = package_path.count("/") + 1
            return [data_of(assets[path]) for path in inside if recursive or path.count("/") == depth] or None

        return SimpleNamespace(get_assets_by_path=get_assets_by_path, wait_for_completion=lambda: None)
