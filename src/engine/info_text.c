#include "engine/info_text.h"

#include "base/layout.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/space_text.h"

#include <math.h>

enum { INDENT = 2, MOST_NAMES = 3 };

static const double SHOWN_PRECISION = 1000;

/* A value as text: a number to three decimals, a list by its first items, and null as nothing. */
static const char *value_text(sn_arena *arena, const json_t *value) {
    if (json_is_string(value)) return json_string_value(value);
    if (json_is_boolean(value)) return json_is_true(value) ? "yes" : "no";
    if (json_is_number(value)) {
        sn_buffer text = {.arena = arena};
        sn_buffer_add_double(&text, round(json_number_value(value) * SHOWN_PRECISION) / SHOWN_PRECISION + 0.0);
        return sn_buffer_text(&text);
    }
    sn_text_list items = {0};
    for (size_t i = 0; i < json_array_size(value); i++)
        SN_PUSH(arena, items, value_text(arena, json_array_get(value, i)));
    return sn_text_join(arena, items.items, items.count, MOST_NAMES);
}

static const char *member_text(sn_arena *arena, const json_t *object, const char *key) {
    return sn_text_printable(arena, value_text(arena, json_object_get(object, key)));
}

typedef struct column {
    const char *heading, *key;
} column;

/* A table with a row for each object in the list, or nothing if it is empty. `alignments` is as in sn_table. */
static void describe_list(sn_buffer *out, const json_t *list, const char *alignments, const column *columns,
                          int indent) {
    if (json_array_size(list) == 0) return;
    sn_table table = {.arena = out->arena, .columns = alignments};
    for (int i = 0; alignments[i]; i++)
        sn_table_add(&table, columns[i].heading);
    for (size_t row = 0; row < json_array_size(list); row++)
        for (int i = 0; alignments[i]; i++)
            sn_table_add(&table, member_text(out->arena, json_array_get(list, row), columns[i].key));
    sn_table_write(out, &table, indent);
}

static const json_t *begin_section(sn_buffer *out, const char *title, const json_t *result, const char *key) {
    const json_t *list = json_object_get(result, key);
    if (json_array_size(list) > 0) sn_buffer_format(out, "\n%s (%zu)\n", title, json_array_size(list));
    return list;
}

static void describe_settings(sn_buffer *out, const json_t *result) {
    sn_arena *arena = out->arena;
    double metres_per_unit = json_number_value(json_object_get(result, "metres_per_unit"));
    sn_buffer_format(out, "Format  %s\n", member_text(arena, result, "format"));
    sn_buffer_format(out, "Units   %s\n", sn_units_name(arena, metres_per_unit));
    sn_buffer_format(out, "Axes    %s up, %s front, %s right\n", member_text(arena, result, "up"),
                     member_text(arena, result, "front"), member_text(arena, result, "right"));
    sn_buffer_format(out, "Rate    %s fps\n", member_text(arena, result, "fps"));
}

static void describe_tree(sn_buffer *out, const json_t *result) {
    const json_t *nodes = begin_section(out, "Nodes", result, "nodes"), *order = json_object_get(result, "tree_order");
    for (size_t i = 0; i < json_array_size(order); i++) {
        size_t index = (size_t)json_integer_value(json_array_get(order, i));
        const json_t *node = json_array_get(nodes, index);
        const char *name = member_text(out->arena, node, "name"), *kind = member_text(out->arena, node, "kind");
        sn_buffer_repeat(out, ' ', INDENT * (size_t)(json_integer_value(json_object_get(node, "depth")) + 1));
        sn_buffer_add_text(out, *name ? name : sn_text_format(out->arena, "#%zu", index));
        if (!sn_text_equal(kind, "joint")) sn_buffer_format(out, " (%s)", kind);
        sn_buffer_add_text(out, json_is_true(json_object_get(node, "hidden")) ? " (hidden)\n" : "\n");
    }
}

/* Exporters put the same property on every joint, so nodes that agree share a row. */
static const json_t *group_properties(sn_arena *arena, const json_t *properties) {
    json_t *rows = sn_json_own(arena, json_array()), *nodes_of_row = sn_json_own(arena, json_object());
    for (size_t i = 0; i < json_array_size(properties); i++) {
        json_t *property = json_array_get(properties, i);
        const char *name = member_text(arena, property, "name"), *value = member_text(arena, property, "value");
        const char *key = sn_text_format(arena, "%s\n%s", name, value);
        json_t *nodes = json_object_get(nodes_of_row, key);
        if (!nodes) {
            nodes = json_array();
            json_array_append_new(rows, json_pack("{ss ss so}", "name", name, "value", value, "nodes", nodes));
            json_object_set(nodes_of_row, key, nodes);
        }
        json_array_append(nodes, json_object_get(property, "node"));
    }
    return rows;
}

static void describe_attachments(sn_buffer *out, const json_t *result) {
    static const column meshes[] = {{"Node", "node"},       {"Points", "points"},           {"Faces", "faces"},
                                    {"UV sets", "uv_sets"}, {"Skin joints", "skin_joints"}, {"Materials", "materials"},
                                    {"Morphs", "morphs"}};
    static const column materials[] = {{"Name", "name"}, {"Colour", "color"}, {"Textures", "textures"}};
    static const column cameras[] = {{"Node", "node"},
                                     {"Lens (mm)", "focal_length"},
                                     {"Film width", "film_width"},
                                     {"Film height", "film_height"},
                                     {"Orthographic", "orthographic"}};
    static const column characters[] = {{"Name", "name"}, {"Slots", "slots"}, {"Locked", "locked"}};
    static const column properties[] = {{"Name", "name"}, {"Value", "value"}, {"Nodes", "nodes"}};
    describe_list(out, begin_section(out, "Meshes", result, "meshes"), "lrrrrll", meshes, INDENT);
    describe_list(out, begin_section(out, "Materials", result, "materials"), "lll", materials, INDENT);
    describe_list(out, begin_section(out, "Cameras", result, "cameras"), "lrrrl", cameras, INDENT);
    const json_t *all_properties = begin_section(out, "Properties", result, "properties");
    describe_list(out, group_properties(out->arena, all_properties), "lll", properties, INDENT);
    describe_list(out, begin_section(out, "HumanIK characters", result, "humanik"), "lrl", characters, INDENT);
}

static void describe_takes(sn_buffer *out, const json_t *result) {
    static const column layers[] = {{"Layer", "name"},    {"Tracks", "tracks"}, {"Keys", "keys"},
                                    {"Weight", "weight"}, {"Mode", "mode"},     {"Muted", "muted"}};
    static const column events[] = {{"Event", "name"}, {"Frame", "frame"}, {"Seconds", "time"}, {"Joint", "joint"}};
    static const column cuts[] = {{"Cut to", "camera"}, {"Frame", "frame"}, {"Seconds", "time"}};
    sn_arena *arena = out->arena;
    const json_t *takes = begin_section(out, "Takes", result, "takes");
    for (size_t i = 0; i < json_array_size(takes); i++) {
        const json_t *take = json_array_get(takes, i);
        sn_buffer_format(out, "  %s: frames %s to %s, %s to %s s\n", member_text(arena, take, "name"),
                         member_text(arena, take, "start_frame"), member_text(arena, take, "end_frame"),
                         member_text(arena, take, "start"), member_text(arena, take, "stop"));
        describe_list(out, json_object_get(take, "layers"), "lrrrll", layers, 2 * INDENT);
        describe_list(out, json_object_get(take, "events"), "lrll", events, 2 * INDENT);
        describe_list(out, json_object_get(take, "cuts"), "lrr", cuts, 2 * INDENT);
    }
}

void sn_info_describe(const json_t *result, sn_buffer *out) {
    describe_settings(out, result);
    describe_tree(out, result);
    describe_attachments(out, result);
    describe_takes(out, result);
}
