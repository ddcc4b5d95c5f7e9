#include "setpiece/asset/origin.h"

#include "base/json.h"
#include "scene/node_sets.h"

enum { ORIGIN_VERSION = 1 };

const char *sn_origin_text(sn_arena *arena, const sn_level_origin *origin) {
    json_t *nodes = json_array();
    for (int i = 0; i < origin->nodes.count; i++)
        json_array_append_new(nodes, sn_json_text(origin->nodes.items[i]));
    json_t *object = json_pack("{si so so}", "version", ORIGIN_VERSION, "place", sn_json_numbers(origin->place.at, 3),
                               "nodes", nodes);
    if (origin->has_box)
        json_object_set_new(
            object, "box",
            json_pack("[oo]", sn_json_numbers(origin->box.low.at, 3), sn_json_numbers(origin->box.high.at, 3)));
    sn_buffer text = {.arena = arena};
    sn_json_write(&text, sn_json_own(arena, object), false);
    return sn_buffer_text(&text);
}

const char *sn_scene_origin_text(const sn_scene *scene) {
    for (int node = 0; node < scene->nodes.count; node++)
        if (*sn_node_text(&scene->nodes.items[node], SN_ORIGIN_PROPERTY))
            return sn_node_text(&scene->nodes.items[node], SN_ORIGIN_PROPERTY);
    return "";
}

static bool read_point(json_t *value, sn_vec3 *out) {
    return json_unpack(value, "[FFF!]", &out->x, &out->y, &out->z) == 0;
}

bool sn_origin_parse(sn_arena *arena, const char *text, sn_level_origin *out, sn_error *err) {
    if (!*text) return sn_fail(err, SN_ERR_INPUT, "it was not cut from a level by `sinew setpiece extract`");
    json_t *object = sn_json_parse(arena, sn_bytes_of_text(text), err);
    if (!object || !sn_json_check_version(object, ORIGIN_VERSION, err)) return sn_fail_in(err, SN_ORIGIN_PROPERTY);
    const json_t *nodes = json_object_get(object, "nodes"), *box = json_object_get(object, "box");
    *out = (sn_level_origin){.has_box = box != NULL};
    bool is_sound = read_point(json_object_get(object, "place"), &out->place) &&
                    (!box || (read_point(json_array_get(box, 0), &out->box.low) &&
                              read_point(json_array_get(box, 1), &out->box.high)));
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        is_sound &= json_is_string(json_array_get(nodes, i));
        SN_PUSH(arena, out->nodes, json_string_value(json_array_get(nodes, i)));
    }
    return (is_sound && (box || out->nodes.count > 0)) ||
           sn_fail(err, SN_ERR_INPUT, "its property " SN_ORIGIN_PROPERTY " is damaged");
}
