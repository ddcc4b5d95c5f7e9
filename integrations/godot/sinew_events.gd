extends Node
## The node that sinew_import.gd adds to a scene. Its method tracks call it; connect to its signals.

## An event, or the start of a span if the duration is more than 0.
signal event(event_name: String, joint: String, duration: float)
signal span_ended(event_name: String, joint: String)


func fire(event_name: String, joint: String, duration: float) -> void:
	event.emit(event_name, joint, duration)


func end_span(event_name: String, joint: String) -> void:
	span_ended.emit(event_name, joint)
