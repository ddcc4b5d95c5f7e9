@tool
extends EditorScenePostImport
## Gives a scene's animations the events that sinew found, as method tracks. For Godot 4.
## Choose it as the Import Script, and keep <scene less its extension>.events.json beside the scene.

const NODE_NAME = "SinewEvents"
const VERSION = 1
## Godot takes these off the end of an animation's name.
const LOOP_HINTS = ["loopmode", "loop", "cycle"]
## Godot keeps only one of two keys on a track whose times differ by a much smaller share than this.
const KEY_GAP = 0.0001


func _post_import(scene: Node) -> Object:
	var path: String = get_source_file().get_basename() + ".events.json"
	if FileAccess.file_exists(path):
		var fault: String = add_events(scene, FileAccess.get_file_as_string(path))
		if fault != "":
			push_error("sinew: %s: %s" % [path, fault])
	return scene


## Returns what is wrong, or "".
func add_events(scene: Node, text: String) -> String:
	var json = JSON.new()
	if json.parse(text.trim_prefix(char(0xFEFF))) != OK:
		return "it is not JSON: " + json.get_error_message()
	var fault: String = fault_of(json.data)
	if fault != "":
		return fault
	var players: Array = scene.find_children("*", "AnimationPlayer", true, false)
	if players.is_empty():
		return "the scene has no animations"
	var player: AnimationPlayer = players[0]
	var target: NodePath = player.get_node(player.root_node).get_path_to(receiver_in(scene))
	var names: Array = Array(player.get_animation_list())
	names.erase("RESET")
	var takes: Array = json.data["takes"]
	var lost: Array = []
	for take in takes:
		var found: String = names[0] if takes.size() == 1 and names.size() == 1 else choose(names, take["name"])
		if found != "":
			replace_tracks(player.get_animation(found), target, take["events"])
		elif not take["events"].is_empty():
			lost.append(take["name"])
	return "" if lost.is_empty() else "no one animation of %s fits the takes %s" % [names, lost]


func fault_of(stored) -> String:
	if stored is Dictionary and is_number(stored.get("version")) and stored["version"] > VERSION:
		return "it is of version %d; get this script from a newer sinew" % stored["version"]
	if not (stored is Dictionary and stored.get("takes") is Array):
		return "it has no list of takes"
	for take in stored["takes"]:
		if not (take is Dictionary and take.get("name") is String and take.get("events") is Array):
			return "a take needs a name and a list of events"
		for event in take["events"]:
			if not (event is Dictionary and event.get("name") is String and is_number(event.get("time"))):
				return "an event needs a name and a time"
			if not is_number(event.get("duration", 0)):
				return "a duration must be a number"
	return ""


func is_number(value) -> bool:
	return value is float or value is int


func receiver_in(scene: Node) -> Node:
	if not scene.has_node(NODE_NAME):
		var receiver: Node = Node.new()
		receiver.name = NODE_NAME
		receiver.set_script(load(get_script().resource_path.get_base_dir().path_join("sinew_events.gd")))
		scene.add_child(receiver)
		receiver.owner = scene
	return scene.get_node(NODE_NAME)


## What is left of a name however the importer treats its signs.
func plain(text: String) -> String:
	var kept: String = ""
	for letter in text.to_lower():
		if letter > "~" or letter in "abcdefghijklmnopqrstuvwxyz0123456789":
			kept += letter
	return kept


func choose(names: Array, take_name: String) -> String:
	if take_name in names:
		return take_name
	for hint in [""] + LOOP_HINTS:
		var fitting: Array = []
		for each in names:
			if plain(each) + hint == plain(take_name):
				fitting.append(each)
		if fitting.size() == 1:
			return fitting[0]
	return ""


func replace_tracks(animation: Animation, target: NodePath, events: Array) -> void:
	while animation.find_track(target, Animation.TYPE_METHOD) >= 0:
		animation.remove_track(animation.find_track(target, Animation.TYPE_METHOD))
	var tracks: Dictionary = {}
	for event in events:
		var joint: String = event["joint"] if event.get("joint") is String else ""
		var duration: float = event.get("duration", 0.0)
		add_key(animation, target, tracks, event["time"], "fire", [event["name"], joint, duration])
		if duration > 0:
			add_key(animation, target, tracks, event["time"] + duration, "end_span", [event["name"], joint])
	# One that is set to Save to File was saved before this script ran.
	if animation.resource_path != "" and not "::" in animation.resource_path:
		ResourceSaver.save(animation)


## `tracks` has the times of the keys on each track of ours. A key goes on the first with room for it.
func add_key(animation: Animation, target: NodePath, tracks: Dictionary, at: float, method: String, args: Array) -> void:
	var time: float = clampf(at, 0.0, animation.length)
	var track: int = -1
	for each in tracks:
		if track < 0 and has_room(tracks[each], time):
			track = each
	if track < 0:
		track = animation.add_track(Animation.TYPE_METHOD)
		animation.track_set_path(track, target)
		animation.track_set_imported(track, true)
		tracks[track] = []
	tracks[track].append(time)
	animation.track_insert_key(track, time, {"method": method, "args": args})


func has_room(times: Array, time: float) -> bool:
	for other in times:
		if absf(other - time) < KEY_GAP * maxf(1.0, time):
			return false
	return true
