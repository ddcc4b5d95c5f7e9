#include "animate/pose/pose.h"

#include "base/sort.h"
#include "base/text.h"

#include <string.h>

#define DECIMALS 1e7 /* a tenth of a micrometre; rounding keeps noise out of version control */

enum { POSE_VERSION = 1 };

sn_quat sn_fold_rotation(const sn_transform *transform, sn_quat rotation) {
    if (!sn_transform_has_pre_or_post(transform)) return rotation;
    return sn_q_mul(sn_q_mul(sn_euler_to_quat(transform->pre_rotation, SN_XYZ), rotation),
                    sn_q_inverse(sn_euler_to_quat(transform->post_rotation, SN_XYZ)));
}

sn_quat sn_unfold_rotation(const sn_transform *transform, sn_quat folded) {
    if (!sn_transform_has_pre_or_post(transform)) return folded;
    return sn_q_mul(sn_q_relative(sn_euler_to_quat(transform->pre_rotation, SN_XYZ), folded),
                    sn_euler_to_quat(transform->post_rotation, SN_XYZ));
}

/* The object within a node's that holds the knob, or NULL for the node's own. */
static const char *section_of(const sn_knob *knob) {
    return knob->channel == SN_CHANNEL_PROPERTY ? "attributes" : knob->channel == SN_CHANNEL_MORPH ? "morphs" : NULL;
}

static json_t *number_to_json(double value) {
    return sn_json_number(fabs(value) < DECIMALS ? round(value * DECIMALS) / DECIMALS + 0.0 : value);
}

static json_t *value_to_json(const sn_scene *scene, const sn_pose_value *one) {
    const sn_knob *knob = &one->knob;
    sn_vec3 value = one->value;
    if (sn_channel_is_transform(knob->channel)) {
        sn_affine change = sn_space_to_canonical(&scene->space);
        sn_trs own = {value, sn_fold_rotation(&scene->nodes.items[knob->node].transform, one->rotation), value};
        sn_trs stored = sn_channels_converted(&change, &own);
        value = knob->channel == SN_CHANNEL_TRANSLATION ? stored.position
                : knob->channel == SN_CHANNEL_SCALE     ? stored.scale
                                                        : sn_euler_from_quat(stored.rotation, SN_XYZ, sn_v3(0, 0, 0));
    }
    sn_text_list choices = knob->attribute ? knob->attribute->choices : (sn_text_list){0};
    if (choices.count > 0) return sn_json_text(choices.items[(int)sn_clamp(round(value.x), 0, choices.count - 1)]);
    if (knob->width == 1) return number_to_json(value.x);
    return json_pack("[ooo]", number_to_json(value.x), number_to_json(value.y), number_to_json(value.z));
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static json_t *sorted(sn_arena *arena, json_t *object) {
    sn_text_list keys = {0};
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        SN_PUSH(arena, keys, json_object_iter_key(at));
    sn_sort((void *)keys.items, (size_t)keys.count, sizeof *keys.items, compare_texts);
    json_t *copy = json_object();
    for (int index = 0; index < keys.count; index++)
        json_object_set(copy, keys.items[index], json_object_get(object, keys.items[index]));
    return copy;
}

static json_t *object_in(json_t *object, const char *key) {
    if (key && !json_object_get(object, key)) json_object_set_new(object, key, json_object());
    return key ? json_object_get(object, key) : object;
}

json_t *sn_pose_to_json(const sn_desk *desk, sn_pose pose, const char *note, sn_error *err) {
    sn_arena *arena = desk->step->arena;
    const sn_node *nodes = desk->scene->nodes.items;
    json_t *by_name = sn_json_own(arena, json_object());
    for (int index = 0; index < pose.count; index++) {
        const sn_knob *knob = &pose.items[index].knob;
        const char *name = sn_text_valid(arena, sn_name_without_namespace(nodes[knob->node].name)),
                   *key = sn_text_valid(arena, knob->name);
        json_t *section = object_in(object_in(by_name, name), section_of(knob));
        if (json_object_get(section, key) && !section_of(knob)) {
            sn_error_set(err, SN_ERR_INPUT,
                         "two of the nodes are called \"%s\" without their namespaces; choose one character, "
                         "as in --node 'hero:*'",
                         name);
            return NULL;
        }
        json_object_set_new(section, key, value_to_json(desk->scene, &pose.items[index]));
    }
    json_t *file = json_pack("{si}", "version", POSE_VERSION);
    if (note) json_object_set_new(file, "note", sn_json_text(note));
    json_object_set_new(file, "nodes", sorted(arena, by_name));
    return file;
}

static bool is_number(const json_t *value) {
    return json_is_number(value) && fabs(json_number_value(value)) < 1e15;
}

static bool is_vector(const json_t *value) {
    return json_array_size(value) == 3 && is_number(json_array_get(value, 0)) && is_number(json_array_get(value, 1)) &&
           is_number(json_array_get(value, 2));
}

static bool check_section(json_t *section, const char *name, sn_error *err) {
    if (section && !json_is_object(section)) return sn_fail(err, SN_ERR_INPUT, "\"%s\" must be an object", name);
    for (void *at = json_object_iter(section); at; at = json_object_iter_next(section, at)) {
        const json_t *value = json_object_iter_value(at);
        if (!is_number(value) && !is_vector(value) && !json_is_string(value) && !json_is_boolean(value))
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" must be a number, three numbers, or the name of a choice",
                           json_object_iter_key(at));
    }
    return true;
}

static bool check_node(sn_arena *arena, json_t *node, sn_error *err) {
    enum { VECTORS = 3, NUMBERS = 2 };
    static const char *const keys[] = {"translate", "rotate", "scale", "visibility", "lens", "attributes", "morphs"};
    if (!sn_json_check_keys(arena, node, keys, SN_COUNT(keys), err)) return false;
    for (int index = 0; index < SN_COUNT(keys); index++) {
        json_t *value = json_object_get(node, keys[index]);
        if (index >= VECTORS + NUMBERS && !check_section(value, keys[index], err)) return false;
        if (index < VECTORS + NUMBERS && value && !(index < VECTORS ? is_vector(value) : is_number(value)))
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" must be %s", keys[index],
                           index < VECTORS ? "three numbers" : "a number");
    }
    return true;
}

static bool check_file(sn_arena *arena, json_t *file, sn_error *err) {
    static const char *const keys[] = {"version", "note", "nodes"};
    if (!sn_json_check_version(file, POSE_VERSION, err) || !sn_json_check_keys(arena, file, keys, SN_COUNT(keys), err))
        return false;
    json_t *nodes = json_object_get(file, "nodes");
    if (!json_is_object(nodes))
        return sn_fail(err, SN_ERR_INPUT, "a pose needs \"nodes\", an object with one for each node");
    for (void *at = json_object_iter(nodes); at; at = json_object_iter_next(nodes, at))
        if (!check_node(arena, json_object_iter_value(at), err))
            return sn_fail_in(err, "node \"%s\"", json_object_iter_key(at));
    return true;
}

json_t *sn_pose_parse(sn_arena *arena, const char *path, sn_bytes text, sn_error *err) {
    json_t *file = sn_json_parse(arena, text, err);
    if (file && check_file(arena, file, err)) return file;
    sn_error_locate(err, "%s", path);
    return NULL;
}

static bool read_value(const sn_desk *desk, const json_t *json, sn_pose_value *one) {
    const sn_knob *knob = &one->knob;
    sn_error ignored;
    if (is_vector(json) != (knob->width == 3)) return false;
    if (json_is_string(json))
        return sn_knob_read_number(desk->step->arena, knob, json_string_value(json), &one->value.x, &ignored);
    for (int part = 0; part < knob->width; part++)
        one->value.at[part] =
            json_is_true(json) ? 1 : json_number_value(knob->width == 1 ? json : json_array_get(json, part));
    if (!sn_channel_is_transform(knob->channel)) return true;
    sn_affine to_canonical = sn_space_to_canonical(&desk->scene->space), change = sn_affine_inverse(&to_canonical);
    sn_trs own =
        sn_channels_converted(&change, &(sn_trs){one->value, sn_euler_to_quat(one->value, SN_XYZ), one->value});
    one->value = knob->channel == SN_CHANNEL_SCALE ? own.scale : own.position;
    one->rotation = sn_unfold_rotation(&desk->scene->nodes.items[knob->node].transform, own.rotation);
    return true;
}

typedef struct reading {
    const sn_desk *desk;
    sn_pose pose;
    sn_map used; /* the file's nodes and values, by pointer */
} reading;

static void read_node(reading *r, int node, const json_t *json, bool takes_transform) {
    sn_arena *arena = r->desk->step->arena;
    sn_knob_list knobs = sn_node_knobs(arena, r->desk, node);
    sn_map_put_pointer(arena, &r->used, json, 0);
    for (int at = 0; at < knobs.count; at++) {
        sn_pose_value one = {knobs.items[at]};
        const char *section = section_of(&one.knob);
        const json_t *value =
            json_object_get(section ? json_object_get(json, section) : json, sn_text_valid(arena, one.knob.name));
        if (!value || (!section && !takes_transform) || !read_value(r->desk, value, &one)) continue;
        sn_map_put_pointer(arena, &r->used, value, 0);
        SN_PUSH(arena, r->pose, one);
    }
}

static void list_unused(const reading *r, json_t *object, const char *node, sn_text_list *unused) {
    sn_arena *arena = r->desk->step->arena;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        json_t *value = json_object_iter_value(at);
        const char *key = json_object_iter_key(at);
        bool is_used = sn_map_get_pointer(&r->used, value) != SN_NONE;
        if (json_is_object(value) && (node || is_used))
            list_unused(r, value, node ? node : key, unused);
        else if (!is_used)
            SN_PUSH(arena, *unused, node ? sn_text_format(arena, "%s.%s", node, key) : key);
    }
}

sn_pose sn_pose_from_json(const sn_desk *desk, json_t *file, sn_text_list *unused) {
    sn_arena *arena = desk->step->arena;
    const sn_scene *scene = desk->scene;
    json_t *nodes = json_object_get(file, "nodes"), *folded = sn_json_own(arena, json_object());
    sn_map present = {0}, joints = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        sn_map_put_text(arena, &present, sn_text_valid(arena, sn_name_without_namespace(scene->nodes.items[node].name)),
                        0);
        if (scene->nodes.items[node].kind == SN_NODE_JOINT)
            sn_map_put_text(arena, &joints, scene->nodes.items[node].name, 0);
    }
    for (void *at = json_object_iter(nodes); at; at = json_object_iter_next(nodes, at))
        if (sn_map_get_text(&present, json_object_iter_key(at)) == SN_NONE)
            json_object_set(folded, sn_text_lower(arena, json_object_iter_key(at)), json_object_iter_value(at));
    reading r = {desk};
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_node *own = &scene->nodes.items[node];
        const char *name = sn_text_valid(arena, sn_name_without_namespace(own->name));
        const json_t *json = json_object_get(nodes, name);
        if (!json) json = json_object_get(folded, sn_text_lower(arena, name));
        /* A mesh may be named after a joint, which then owns the transform. */
        if (json)
            read_node(&r, node, json, own->kind == SN_NODE_JOINT || sn_map_get_text(&joints, own->name) == SN_NONE);
    }
    list_unused(&r, nodes, NULL, unused);
    return r.pose;
}
