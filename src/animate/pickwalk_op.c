#include "animate/ops.h"

#include "animate/pickwalk.h"
#include "base/layout.h"
#include "base/text.h"
#include "op/node_choice.h"
#include "op/unsaved.h"

#include <string.h>

typedef struct options {
    sn_text_list nodes, settings, rigs;
    const char *sets;
    int go;
} options;

static const sn_option option_list[] = {
    SN_NODES_OPTION(options, nodes, false,
                    "Where to start: a name, a pattern, or a selection set. All controls or joints by default."),
    SN_SETS_OPTION(options, sets),
    {.name = "go",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, go),
     .choices = sn_walk_names,
     .help = "Give the selection after one step this way."},
    {.name = "link",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, settings),
     .unit = "DIRECTION=NODE",
     .help = "Make that direction lead to that node. With nothing after the =, its default counts again."},
    SN_RIG_FILES_OPTION(options, rigs),
};

/* A name without a namespace means the node's own, if that has one of the name. */
static int find_target(const sn_desk *desk, const options *o, int node, const char *name, sn_error *err) {
    sn_arena *arena = desk->step->arena;
    const char *nearby =
        sn_text_format(arena, "%s%s", sn_name_prefix(arena, desk->scene->nodes.items[node].name), name);
    int target = sn_scene_find_node(arena, desk->scene, nearby, err);
    return target != SN_NONE && sn_text_equal_folded(desk->scene->nodes.items[target].name, nearby)
               ? target
               : sn_choose_node(desk->step, desk->scene, name, o->sets, err);
}

static bool apply_setting(const sn_desk *desk, const options *o, sn_int_list nodes, const char *typed, sn_error *err) {
    const char *equals = strchr(typed, '='), *word = sn_text_copy(desk->step->arena, typed, strcspn(typed, "="));
    int direction = 0;
    while (sn_walk_names[direction] && !sn_text_equal_folded(word, sn_walk_names[direction]))
        direction++;
    if (!equals || direction == SN_WALK_COUNT)
        return sn_fail(err, SN_ERR_USAGE, "\"%s\" must be DIRECTION=NODE, with one of up, down, left, right", typed);
    for (int index = 0; index < nodes.count; index++) {
        int target = equals[1] ? find_target(desk, o, nodes.items[index], equals + 1, err) : SN_NONE;
        if (equals[1] && target == SN_NONE) return false;
        sn_set_pickwalk(desk->scene, nodes.items[index], (sn_walk)direction, target);
    }
    return true;
}

static json_t *node_to_json(const sn_desk *desk, const sn_walker *walker, int node) {
    static const char *const sources[] = {NULL, "user", "rig", "twin", "hierarchy"};
    json_t *entry = json_pack("{so}", "name", sn_json_text(desk->labels[node]));
    for (int direction = 0; direction < SN_WALK_COUNT; direction++) {
        sn_walk_step step = sn_walker_step(walker, node, (sn_walk)direction);
        json_object_set_new(entry, sn_walk_names[direction],
                            step.node == SN_NONE ? json_null()
                                                 : json_pack("{so ss}", "node", sn_json_text(desk->labels[step.node]),
                                                             "from", sources[step.source]));
    }
    return entry;
}

/* A node with nowhere to go stays selected. */
static sn_int_list walked(const sn_desk *desk, const sn_walker *walker, sn_int_list nodes, sn_walk direction) {
    bool *is_selected = SN_ARRAY(desk->step->arena, bool, desk->scene->nodes.count);
    sn_int_list selection = {0};
    for (int index = 0; index < nodes.count; index++) {
        int node = sn_walker_step(walker, nodes.items[index], direction).node;
        if (node == SN_NONE) node = nodes.items[index];
        if (!is_selected[node]) SN_PUSH(desk->step->arena, selection, node);
        is_selected[node] = true;
    }
    return selection;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_desk desk;
    sn_int_list nodes;
    if (o->settings.count > 0 && o->nodes.count == 0) return sn_fail(err, SN_ERR_USAGE, "--link needs --node");
    if (o->settings.count > 0) sn_step_warn_if_unsaved(step);
    if (!sn_desk_open(step, o->rigs, &desk, err)) return false;
    if (!(o->nodes.count ? sn_choose_nodes(step, desk.scene, o->nodes, o->sets, &nodes, err)
                         : sn_desk_choose(&desk, o->nodes, o->sets, &nodes, err)))
        return false;
    for (int index = 0; index < o->settings.count; index++)
        if (!apply_setting(&desk, o, nodes, o->settings.items[index], err)) return false;
    const sn_walker *walker = sn_walker_new(&desk);
    json_t *entries = json_array();
    json_object_set_new(step->result, "nodes", entries);
    for (int index = 0; index < nodes.count; index++)
        json_array_append_new(entries, node_to_json(&desk, walker, nodes.items[index]));
    if (o->go != SN_NONE)
        json_object_set_new(step->result, "selection",
                            sn_desk_names(&desk, walked(&desk, walker, nodes, (sn_walk)o->go)));
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    const json_t *selection = json_object_get(result, "selection"), *nodes = json_object_get(result, "nodes");
    for (size_t index = 0; index < json_array_size(selection); index++)
        sn_buffer_format(out, "%s\n",
                         sn_text_printable(out->arena, json_string_value(json_array_get(selection, index))));
    if (selection) return;
    sn_table table = {.arena = out->arena, .columns = "lllll"};
    sn_table_add(&table, "node");
    for (int direction = 0; direction < SN_WALK_COUNT; direction++)
        sn_table_add(&table, sn_walk_names[direction]);
    for (size_t index = 0; index < json_array_size(nodes); index++) {
        sn_table_add(&table, sn_result_text(json_array_get(nodes, index), "name"));
        for (int direction = 0; direction < SN_WALK_COUNT; direction++)
            sn_table_add(&table, sn_result_text(json_object_get(json_array_get(nodes, index), sn_walk_names[direction]),
                                                "node"));
    }
    sn_table_write(out, &table, 0);
}

const sn_op sn_pickwalk_op = {
    .name = "pickwalk",
    .summary = "Show or change where up, down, left and right lead from a node",
    .help = "Your own choice counts first, then the rig's. Otherwise up is the parent, down a child, and left and "
            "right the "
            "twin on the other side; from the middle of a body they lead into the limbs.",
    .example = "sinew pickwalk shot.fbx --node LeftHand --go up\nsinew pickwalk shot.fbx --node RightHand --link "
               "down=Sword -o shot.fbx",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
