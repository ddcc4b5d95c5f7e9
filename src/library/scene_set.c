/* Changes and adds nodes and takes. Each is edited as a copy, which takes its place when all is well. */
#include "library/parts.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static bool read_name(const sn_scene_call *call, const json_t *given, const char **name, sn_error *err) {
    if (!given && *name) return true;
    if (json_string_length(given) == 0) return sn_fail(err, SN_ERR_USAGE, "it needs a \"name\", as text");
    *name = sn_text_format(call->scene->arena, "%s", json_string_value(given));
    return true;
}

static bool read_switch(const json_t *object, const char *key, bool *out, sn_error *err) {
    const json_t *given = json_object_get(object, key);
    if (json_is_boolean(given)) *out = json_is_true(given);
    return !given || json_is_boolean(given) || sn_fail(err, SN_ERR_USAGE, "\"%s\" must be true or false", key);
}

static bool read_time(const json_t *object, const char *key, sn_ticks *out, sn_error *err) {
    const json_t *given = json_object_get(object, key);
    if (json_is_number(given)) *out = sn_seconds_to_ticks(json_number_value(given));
    return !given || json_is_number(given) || sn_fail(err, SN_ERR_USAGE, "\"%s\" must be a number of seconds", key);
}

static bool read_value(sn_arena *arena, const json_t *given, sn_property *out, sn_error *err) {
    bool is_vector = json_array_size(given) == 3;
    for (size_t i = 0; i < 3 && is_vector; i++) {
        is_vector = json_is_number(json_array_get(given, i));
        out->value.at[i] = json_number_value(json_array_get(given, i));
    }
    if (is_vector) {
        out->type = SN_PROPERTY_VECTOR;
    } else if (json_is_string(given)) {
        out->type = SN_PROPERTY_TEXT;
        out->text = sn_text_format(arena, "%s", json_string_value(given));
    } else if (json_is_boolean(given) || json_is_number(given)) {
        out->value.x = json_is_true(given) ? 1 : json_number_value(given);
        bool is_whole = json_is_integer(given) && fabs(out->value.x) <= INT32_MAX;
        out->type = json_is_boolean(given) ? SN_PROPERTY_BOOL : is_whole ? SN_PROPERTY_INT : SN_PROPERTY_NUMBER;
    } else {
        return sn_fail(err, SN_ERR_USAGE, "it takes true or false, a number, three numbers or text");
    }
    return sn_check_finite(out->value.at, 3, "value", err);
}

/* A property keeps its type, which its keys and other programs rely on. */
static bool fits_type(const sn_property *value, sn_property_type type) {
    return value->type == type || (type == SN_PROPERTY_COLOR && value->type == SN_PROPERTY_VECTOR) ||
           (type == SN_PROPERTY_NUMBER && value->type == SN_PROPERTY_INT) ||
           (type == SN_PROPERTY_INT && value->type == SN_PROPERTY_NUMBER && value->value.x == floor(value->value.x) &&
            fabs(value->value.x) <= INT32_MAX);
}

/* By the name that a description gives, which is mended if it is not UTF-8. */
static int find_property(sn_arena *scratch, const sn_node *node, const char *name) {
    for (int at = 0; at < node->properties.count; at++)
        if (sn_text_equal(sn_text_valid(scratch, node->properties.items[at].name), name)) return at;
    return SN_NONE;
}

/* Leaves the node with a list in scratch memory. */
static bool read_properties(const sn_scene_call *call, json_t *given, sn_node *node, sn_error *err) {
    static const char *const types[] = {[SN_PROPERTY_BOOL] = "true or false",  [SN_PROPERTY_INT] = "a whole number",
                                        [SN_PROPERTY_NUMBER] = "a number",     [SN_PROPERTY_VECTOR] = "three numbers",
                                        [SN_PROPERTY_COLOR] = "three numbers", [SN_PROPERTY_TEXT] = "text"};
    sn_arena *arena = call->scene->arena;
    if (!given) return true;
    if (!json_is_object(given)) return sn_fail(err, SN_ERR_USAGE, "\"properties\" must be an object");
    SN_UNSHARE(call->scratch, node->properties);
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value) {
        sn_property property = {sn_text_format(arena, "%s", name)};
        if (!*name) return sn_fail(err, SN_ERR_USAGE, "a property needs a name");
        if (!read_value(arena, value, &property, err)) return sn_fail_in(err, "property \"%s\"", name);
        int at = find_property(call->scratch, node, name);
        if (at == SN_NONE) {
            SN_PUSH(call->scratch, node->properties, property);
            continue;
        }
        sn_property_type type = node->properties.items[at].type;
        if (!fits_type(&property, type))
            return sn_fail(err, SN_ERR_USAGE, "property \"%s\" holds %s", name, types[type]);
        property.type = type;
        property.name = node->properties.items[at].name;
        node->properties.items[at] = property;
    }
    return true;
}

static bool read_new_node(const sn_scene_call *call, const json_t *change, sn_node *node, sn_error *err) {
    const json_t *parent = json_object_get(change, "parent"), *kind = json_object_get(change, "kind");
    *node = (sn_node){
        .parent = SN_NONE, .kind = SN_NODE_JOINT, .transform.scale = sn_v3(1, 1, 1), .geometric = sn_trs_identity()};
    if (sn_text_equal(json_string_value(kind), "node"))
        node->kind = SN_NODE_PLAIN;
    else if (kind && !sn_text_equal(json_string_value(kind), "joint"))
        return sn_fail(err, SN_ERR_USAGE, "\"kind\" must be \"joint\" or \"node\"");
    if (parent && !json_is_null(parent) && !sn_given_node(call, parent, &node->parent, err)) return false;
    int depth = 0;
    for (int above = node->parent; above != SN_NONE; above = call->scene->nodes.items[above].parent)
        depth++;
    return (depth <= SN_MAX_NODE_DEPTH && call->scene->nodes.count < SN_MAX_NODES) ||
           sn_fail(err, SN_ERR_LIMIT, "a scene holds at most %d nodes, %d deep", SN_MAX_NODES, SN_MAX_NODE_DEPTH);
}

static bool set_node(const sn_scene_call *call, const json_t *change, sn_error *err) {
    static const char *const keys[] = {"node", "name", "hidden", "properties", "parent", "kind"};
    enum { KEYS_OF_NEW_NODES = 2 };
    sn_scene *scene = call->scene;
    bool is_new = json_is_null(json_object_get(change, "node"));
    int index = 0;
    sn_node node;
    if (!sn_json_check_keys(call->scratch, change, keys, SN_COUNT(keys) - (is_new ? 0 : KEYS_OF_NEW_NODES), err) ||
        !(is_new ? read_new_node(call, change, &node, err)
                 : sn_given_node(call, json_object_get(change, "node"), &index, err)))
        return false;
    if (!is_new) node = scene->nodes.items[index];
    sn_node edited = node;
    if (!read_name(call, json_object_get(change, "name"), &node.name, err) ||
        !read_switch(change, "hidden", &node.hidden, err) ||
        !read_properties(call, json_object_get(change, "properties"), &edited, err))
        return false;
    /* Into the node's own list, since a new one for each change would pile up. */
    if (is_new) SN_RESERVE(scene->arena, scene->nodes, scene->nodes.count + 1);
    SN_RESERVE(scene->arena, node.properties, edited.properties.count);
    for (node.properties.count = 0; node.properties.count < edited.properties.count; node.properties.count++)
        node.properties.items[node.properties.count] = edited.properties.items[node.properties.count];
    if (is_new)
        SN_PUSH(scene->arena, scene->nodes, node);
    else
        scene->nodes.items[index] = node;
    return true;
}

/* `known` has the names that were looked up already, since each look goes through all nodes. */
static bool read_joint(const sn_scene_call *call, const json_t *given, sn_map *known, int *node, sn_error *err) {
    const char *name = json_string_value(given);
    *node = name ? sn_map_get_text(known, name) : SN_NONE;
    if (!given || json_is_null(given) || *node != SN_NONE) return true;
    if (!sn_given_node(call, given, node, err)) return false;
    if (name) sn_map_put_text(call->scratch, known, name, *node);
    return true;
}

static bool read_event(const sn_scene_call *call, const json_t *given, sn_map *joints, sn_event *event, sn_error *err) {
    static const char *const keys[] = {"name", "time", "joint", "duration", "manual"};
    *event = (sn_event){.node = SN_NONE, .is_manual = true};
    if (!sn_json_check_keys(call->scratch, given, keys, SN_COUNT(keys), err) ||
        !read_name(call, json_object_get(given, "name"), &event->name, err) ||
        !read_time(given, "time", &event->time, err) || !read_time(given, "duration", &event->duration, err) ||
        !read_switch(given, "manual", &event->is_manual, err) ||
        !read_joint(call, json_object_get(given, "joint"), joints, &event->node, err))
        return false;
    if (!json_object_get(given, "time")) return sn_fail(err, SN_ERR_USAGE, "it needs a \"time\"");
    return event->duration >= 0 || sn_fail(err, SN_ERR_USAGE, "its \"duration\" is negative");
}

/* The memory of detected events that were deleted stays. */
static bool read_events(const sn_scene_call *call, const json_t *given, sn_take *take, sn_error *err) {
    if (!given) return true;
    if (!json_is_array(given)) return sn_fail(err, SN_ERR_USAGE, "\"events\" must be a list");
    sn_take earlier = *take;
    sn_map joints = {0};
    take->events.items = NULL;
    take->events.count = take->events.capacity = 0;
    for (size_t i = 0; i < json_array_size(given); i++) {
        sn_event event;
        if (!read_event(call, json_array_get(given, i), &joints, &event, err)) return sn_fail_in(err, "event %zu", i);
        SN_PUSH(call->scene->arena, take->events, event);
    }
    for (int i = 0; i < earlier.events.count; i++)
        if (earlier.events.items[i].is_deleted) SN_PUSH(call->scene->arena, take->events, earlier.events.items[i]);
    sn_take_sort_events(call->scratch, take);
    return true;
}

static bool set_take(const sn_scene_call *call, const json_t *change, sn_error *err) {
    static const char *const keys[] = {"take", "name", "start", "stop", "events"};
    sn_scene *scene = call->scene;
    bool is_new = json_is_null(json_object_get(change, "take"));
    int index = 0;
    if (!sn_json_check_keys(call->scratch, change, keys, SN_COUNT(keys), err) ||
        (!is_new && !sn_given_take(call, json_object_get(change, "take"), &index, err)))
        return false;
    sn_take take = is_new ? (sn_take){0} : scene->takes.items[index];
    if (is_new) sn_take_add_layer(scene->arena, &take, SN_BASE_LAYER_NAME);
    if (!read_name(call, json_object_get(change, "name"), &take.name, err) ||
        !read_time(change, "start", &take.start, err) || !read_time(change, "stop", &take.stop, err) ||
        !read_events(call, json_object_get(change, "events"), &take, err))
        return false;
    if (take.stop < take.start) return sn_fail(err, SN_ERR_USAGE, "take \"%s\" would stop before it starts", take.name);
    if (is_new)
        SN_PUSH(scene->arena, scene->takes, take);
    else
        scene->takes.items[index] = take;
    return true;
}

static bool apply_change(const sn_scene_call *call, void *text, sn_error *err) {
    const json_t *change = sn_library_parse(call->scratch, *(const char **)text, "the change", err);
    if (!change) return false;
    bool is_done = json_object_get(change, "node") ? set_node(call, change, err)
                   : json_object_get(change, "take")
                       ? set_take(call, change, err)
                       : sn_fail(err, SN_ERR_USAGE, "a change names a \"node\" or a \"take\"");
    if (!is_done && err->status == SN_ERR_INPUT) err->status = SN_ERR_USAGE;
    return is_done;
}

sinew_status sinew_scene_set(sinew_session *session, sinew_scene *scene, const char *change) {
    return sn_scene_call_run(session, scene, apply_change, &change);
}
