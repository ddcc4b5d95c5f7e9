/* Describes a scene's parts. */
#include "library/parts.h"

#include "animate/channels.h"
#include "base/map.h"
#include "base/text.h"
#include "engine/info_op.h"
#include "formats/space_text.h"

#include <limits.h>
#include <math.h>

static bool given_index(const char *noun, const json_t *given, int count, int *index, sn_error *err) {
    double number = json_number_value(given);
    if (!json_is_number(given) || number != floor(number) || fabs(number) > INT_MAX)
        return sn_fail(err, SN_ERR_USAGE, "a %s is given by its name or its number", noun);
    *index = (int)number;
    return sn_check_index(noun, *index, count, err);
}

bool sn_given_node(const sn_scene_call *call, const json_t *given, int *node, sn_error *err) {
    if (!json_is_string(given)) return given_index("node", given, call->scene->nodes.count, node, err);
    *node = sn_scene_find_node(call->scratch, call->scene, json_string_value(given), err);
    return *node != SN_NONE;
}

bool sn_given_take(const sn_scene_call *call, const json_t *given, int *take, sn_error *err) {
    if (!json_is_string(given)) return given_index("take", given, call->scene->takes.count, take, err);
    *take = sn_scene_find_take(call->scratch, call->scene, json_string_value(given), err);
    return *take != SN_NONE;
}

sn_named_channels sn_channels_of(const sn_scene_call *call, int node) {
    sn_arena *arena = call->scratch;
    sn_knob_list knobs = sn_bare_knobs(arena, call->scene, node);
    sn_named_channels channels = {0};
    sn_map uses = {0};
    for (int i = 0; i < knobs.count; i++) {
        for (int part = 0; part < knobs.items[i].width; part++) {
            const char *name = sn_text_valid(arena, sn_knob_part_name(arena, &knobs.items[i], part));
            for (int earlier; (earlier = sn_map_get_text(&uses, name)) != SN_NONE;) {
                sn_map_put_text(arena, &uses, name, earlier + 1);
                name = sn_text_format(arena, "%s#%d", name, earlier + 1);
            }
            sn_map_put_text(arena, &uses, name, 1);
            SN_PUSH(arena, channels, (sn_named_channel){name, sn_knob_track(&knobs.items[i]), part});
        }
    }
    return channels;
}

static json_t *index_or_null(int index) {
    return index == SN_NONE ? json_null() : json_integer(index);
}

static json_t *seconds_of(sn_ticks time) {
    return sn_json_number(sn_ticks_to_seconds(time));
}

/* A long list is filled only if it is asked for, or a loop that wants a name or a time would pay for it each turn. */
static bool is_wanted(const char *only, const char *key) {
    return !only || sn_text_equal(only, key);
}

static void describe_scene(const sn_scene_call *call, json_t *out) {
    const sn_scene *scene = call->scene;
    json_object_update_new(out, json_pack("{so so so ss si si si}", "path", sn_json_text(call->path), "fps",
                                          sn_json_number(sn_rate_fps(scene->rate)), "metres_per_unit",
                                          sn_json_number(scene->space.metres_per_unit), "up",
                                          sn_axis_name(scene->space.up), "node_count", scene->nodes.count, "take_count",
                                          scene->takes.count, "generation", call->generation));
}

static void describe_node(const sn_scene_call *call, int index, const char *only, json_t *out) {
    static const char *const types[] = {
        [SN_PROPERTY_BOOL] = "bool",     [SN_PROPERTY_INT] = "int",     [SN_PROPERTY_NUMBER] = "number",
        [SN_PROPERTY_VECTOR] = "vector", [SN_PROPERTY_COLOR] = "color", [SN_PROPERTY_TEXT] = "text"};
    const sn_node *node = &call->scene->nodes.items[index];
    json_object_update_new(out, json_pack("{si so so ss sb ss s{} s{} s[] s[]}", "node", index, "name",
                                          sn_json_text(node->name), "parent", index_or_null(node->parent), "kind",
                                          sn_node_kind_name(node), "hidden", node->hidden, "rotation_order",
                                          sn_euler_order_names[node->transform.order], "properties", "property_types",
                                          "channels", "materials"));
    for (int i = 0; is_wanted(only, "properties") && i < node->properties.count; i++) {
        const sn_property *property = &node->properties.items[i];
        json_object_set_new(json_object_get(out, "properties"), sn_text_valid(call->scratch, property->name),
                            sn_property_to_json(property));
    }
    for (int i = 0; is_wanted(only, "property_types") && i < node->properties.count; i++) {
        const sn_property *property = &node->properties.items[i];
        json_object_set_new(json_object_get(out, "property_types"), sn_text_valid(call->scratch, property->name),
                            json_string(types[property->type]));
    }
    sn_named_channels channels = is_wanted(only, "channels") ? sn_channels_of(call, index) : (sn_named_channels){0};
    for (int i = 0; i < channels.count; i++)
        json_array_append_new(json_object_get(out, "channels"), sn_json_text(channels.items[i].name));
    for (int i = 0; i < node->materials.count; i++)
        if (node->materials.items[i])
            json_array_append_new(json_object_get(out, "materials"), sn_json_text(node->materials.items[i]->name));
}

static void describe_take(const sn_scene_call *call, int index, const char *only, json_t *out) {
    const sn_take *take = &call->scene->takes.items[index];
    int event_count = is_wanted(only, "events") ? take->events.count : 0;
    const char **labels = event_count ? sn_scene_node_labels(call->scratch, call->scene) : NULL;
    json_object_update_new(out,
                           json_pack("{si so so so s[] s[]}", "take", index, "name", sn_json_text(take->name), "start",
                                     seconds_of(take->start), "stop", seconds_of(take->stop), "layers", "events"));
    for (int i = 0; i < take->layers.count; i++)
        json_array_append_new(json_object_get(out, "layers"), sn_json_text(take->layers.items[i].name));
    for (int i = 0; i < event_count; i++) {
        const sn_event *event = &take->events.items[i];
        if (event->is_deleted) continue;
        json_array_append_new(json_object_get(out, "events"),
                              json_pack("{so so so so sb}", "name", sn_json_text(event->name), "time",
                                        seconds_of(event->time), "joint",
                                        sn_json_text(event->node == SN_NONE ? NULL : labels[event->node]), "duration",
                                        seconds_of(event->duration), "manual", event->is_manual));
    }
}

static void describe_layer(const sn_scene_call *call, const sn_layer *layer, json_t *out) {
    sn_named_channels *channels = SN_ARRAY(call->scratch, sn_named_channels, call->scene->nodes.count);
    json_object_update_new(out, json_pack("{so s[]}", "name", sn_json_text(layer->name), "keyed"));
    for (int i = 0; i < layer->tracks.count; i++) {
        const sn_track *track = &layer->tracks.items[i];
        sn_named_channels *own = &channels[track->node];
        if (!own->count) *own = sn_channels_of(call, track->node);
        json_t *names = json_array();
        json_array_append_new(json_object_get(out, "keyed"),
                              json_pack("{si so}", "node", track->node, "channels", names));
        for (int at = 0; at < own->count; at++) {
            const sn_named_channel *each = &own->items[at];
            if (sn_is_track_of(track, each) && track->curves[each->part])
                json_array_append_new(names, sn_json_text(each->name));
        }
    }
}

static bool keep_only(const char *key, json_t *out, sn_error *err) {
    json_t *value = json_incref(json_object_get(out, key));
    if (!value) return sn_fail(err, SN_ERR_USAGE, "that part has no key \"%s\"", key);
    json_object_clear(out);
    json_object_set_new(out, key, value);
    return true;
}

static bool describe(const sn_scene_call *call, const json_t *query, json_t *out, sn_error *err) {
    static const char *const keys[] = {"node", "take", "layer", "key"};
    if (!sn_json_check_keys(call->scratch, query, keys, SN_COUNT(keys), err)) return false;
    const json_t *node = json_object_get(query, "node"), *take = json_object_get(query, "take"),
                 *layer = json_object_get(query, "layer");
    const char *only = json_string_value(json_object_get(query, "key"));
    if (!only && json_object_get(query, "key")) return sn_fail(err, SN_ERR_USAGE, "\"key\" must be text");
    if ((node && take) || (layer && !take))
        return sn_fail(err, SN_ERR_USAGE, "ask for a node, a take, or a take and its layer");
    int index = 0, layer_index = 0;
    if ((node && !sn_given_node(call, node, &index, err)) || (take && !sn_given_take(call, take, &index, err)) ||
        (layer && !given_index("layer", layer, call->scene->takes.items[index].layers.count, &layer_index, err)))
        return false;
    if (layer)
        describe_layer(call, &call->scene->takes.items[index].layers.items[layer_index], out);
    else if (take)
        describe_take(call, index, only, out);
    else if (node)
        describe_node(call, index, only, out);
    else
        describe_scene(call, out);
    return !only || keep_only(only, out, err);
}

typedef struct question {
    const char *query, **answer;
} question;

static bool answer_query(const sn_scene_call *call, void *context, sn_error *err) {
    const question *self = context;
    json_t *query = sn_library_parse(call->scratch, self->query, "the query", err),
           *out = sn_json_own(call->scratch, json_object());
    if (!query) return false;
    if (!describe(call, query, out, err)) {
        err->status = SN_ERR_USAGE;
        return false;
    }
    *self->answer = sn_library_json_text(call->scratch, out);
    return true;
}

sinew_status sinew_scene_get(sinew_session *session, sinew_scene *scene, const char *query, const char **answer) {
    *answer = NULL;
    return sn_scene_call_run(session, scene, answer_query, &(question){query, answer});
}
