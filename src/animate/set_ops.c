#include "animate/ops.h"

#include "animate/desk.h"
#include "base/layout.h"
#include "base/text.h"
#include "formats/document.h"
#include "scene/node_sets.h"

enum { MOST_NAMES_SHOWN = 4, MOST_NAMES_LISTED = 32 };

/* Each operation has some of these. */
typedef struct options {
    const char *name, *sets;
    sn_text_list nodes;
    bool replace;
} options;

/* For each of the names. */
static sn_int_list *members_of_all(sn_arena *arena, const sn_scene *scene, sn_text_list names) {
    sn_int_list *members = SN_ARRAY(arena, sn_int_list, names.count);
    sn_map places = {0};
    for (int set = 0; set < names.count; set++)
        sn_map_put_text(arena, &places, sn_text_lower(arena, names.items[set]), set);
    for (int node = 0; node < scene->nodes.count; node++) {
        sn_text_list own = sn_node_sets(arena, &scene->nodes.items[node]);
        for (int at = 0; at < own.count; at++) {
            sn_int_list *list = &members[sn_map_get_text(&places, sn_text_lower(arena, own.items[at]))];
            SN_PUSH(arena, *list, node);
        }
    }
    return members;
}

static void report_set(const sn_desk *desk, const char *name, const char *from, sn_int_list members) {
    json_array_append_new(
        json_object_get(desk->step->result, "sets"),
        json_pack("{so ss so}", "name", sn_json_text(name), "from", from, "nodes", sn_desk_names(desk, members)));
}

static bool report(sn_step *step, json_t *shared) {
    sn_scene *scene = step->document->scene;
    sn_desk desk = {step, scene, .labels = sn_scene_node_labels(step->arena, scene)};
    sn_text_list names = sn_scene_sets(step->arena, scene);
    const sn_int_list *members = members_of_all(step->arena, scene, names);
    json_object_set_new(step->result, "sets", json_array());
    for (int set = 0; set < names.count; set++)
        report_set(&desk, names.items[set], "scene", members[set]);
    for (void *at = json_object_iter(shared); at; at = json_object_iter_next(shared, at))
        if (sn_set_members(step->arena, scene, json_object_iter_key(at)).count == 0)
            report_set(&desk, json_object_iter_key(at), "file",
                       sn_listed_nodes(step->arena, scene, json_object_iter_value(at)));
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    const json_t *sets = json_object_get(result, "sets");
    sn_table table = {.arena = out->arena, .columns = "lrw"};
    for (size_t index = 0; index < json_array_size(sets); index++) {
        const json_t *set = json_array_get(sets, index), *nodes = json_object_get(set, "nodes");
        sn_table_add(&table, sn_result_text(set, "name"));
        sn_table_add_number(&table, (double)json_array_size(nodes), 0);
        sn_table_add(&table, sn_names_in_words(out->arena, nodes, MOST_NAMES_SHOWN));
    }
    if (json_array_size(sets) == 0)
        sn_buffer_add_text(out, "no sets\n");
    else
        sn_table_write(out, &table, 0);
}

static void put_all(sn_scene *scene, sn_int_list nodes, const char *set, bool are_members) {
    for (int index = 0; index < nodes.count; index++)
        sn_node_put_in_set(scene, nodes.items[index], set, are_members);
}

static void replace_set(sn_step *step, const char *set, sn_int_list nodes) {
    sn_scene *scene = step->document->scene;
    bool *is_member = SN_ARRAY(step->arena, bool, scene->nodes.count);
    for (int index = 0; index < nodes.count; index++)
        is_member[nodes.items[index]] = true;
    for (int node = 0; node < scene->nodes.count; node++)
        sn_node_put_in_set(scene, node, set, is_member[node]);
}

static const char *bare_name(const options *o) {
    return o->name + (o->name[0] == '@');
}

static bool check_can_store(const sn_step *step, sn_error *err) {
    return !step->output || !sn_text_ends_with_folded(step->output, ".bvh") ||
           sn_fail(err, SN_ERR_USAGE,
                   "BVH cannot hold selection sets; keep them in a file of sets, and name that with --sets");
}

static bool run_list(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    json_t *shared = o->sets ? sn_read_sets_file(step, o->sets, err) : NULL;
    return (shared || !o->sets) && report(step, shared);
}

static bool run_add(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_int_list nodes;
    if (!sn_check_set_name(bare_name(o), err) || !check_can_store(step, err) ||
        !sn_choose_nodes(step, scene, o->nodes, o->sets, &nodes, err))
        return false;
    if (o->replace)
        replace_set(step, bare_name(o), nodes);
    else
        put_all(scene, nodes, bare_name(o), true);
    return report(step, NULL);
}

static bool run_remove(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_int_list nodes = sn_set_members(step->arena, scene, bare_name(o));
    sn_text_list names = sn_scene_sets(step->arena, scene);
    if (nodes.count == 0)
        return sn_fail(err, SN_ERR_INPUT, "no set named \"%s\"; the sets are: %s", o->name,
                       names.count ? sn_text_join(step->arena, names.items, names.count, MOST_NAMES_LISTED) : "none");
    if (o->nodes.count > 0 && !sn_choose_nodes(step, scene, o->nodes, o->sets, &nodes, err)) return false;
    put_all(scene, nodes, bare_name(o), false);
    return report(step, NULL);
}

static bool run_import(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    json_t *shared = check_can_store(step, err) ? sn_read_sets_file(step, o->sets, err) : NULL;
    for (void *at = json_object_iter(shared); at; at = json_object_iter_next(shared, at)) {
        sn_int_list nodes = sn_listed_nodes(step->arena, step->document->scene, json_object_iter_value(at));
        if (nodes.count > 0)
            replace_set(step, json_object_iter_key(at), nodes);
        else
            sn_notes_add(step->notes, SN_NOTE_WARNING, "%s: the set \"%s\" holds none of this file's nodes", o->sets,
                         json_object_iter_key(at));
    }
    return shared && report(step, NULL);
}

static bool run_export(sn_step *step, const void *given, sn_error *err) {
    (void)given;
    sn_arena *arena = step->arena;
    const sn_scene *scene = step->document->scene;
    sn_text_list names = sn_scene_sets(arena, scene);
    if (names.count == 0) return sn_fail(err, SN_ERR_INPUT, "it has no selection sets; `sinew set add` makes one");
    const sn_int_list *members = members_of_all(arena, scene, names);
    json_t *sets = json_object(),
           *file = sn_json_own(arena, json_pack("{si so}", "version", SN_SETS_FILE_VERSION, "sets", sets));
    for (int set = 0; set < names.count; set++) {
        json_t *list = json_array();
        sn_map listed = {0};
        json_object_set_new(sets, sn_text_valid(arena, names.items[set]), list);
        for (int index = 0; index < members[set].count; index++) {
            const char *name = sn_name_without_namespace(scene->nodes.items[members[set].items[index]].name);
            if (sn_map_get_text(&listed, name) == SN_NONE) json_array_append_new(list, sn_json_text(name));
            sn_map_put_text(arena, &listed, name, 0);
        }
    }
    sn_buffer text = {.arena = arena};
    sn_json_write(&text, file, true);
    step->product = sn_buffer_bytes(&text);
    return report(step, NULL);
}

#define NAME_OPTION                                                                                                    \
    {                                                                                                                  \
        .name = "name", .type = SN_OPTION_TEXT, .offset = offsetof(options, name), .required = true, .unit = "SET",    \
        .help = "The set."                                                                                             \
    }
#define SET_OP(list)                                                                                                   \
    .revision = 1, .options = (list), .option_count = SN_COUNT(list), .options_size = sizeof(options),                 \
    .describe = describe

static const sn_option list_options[] = {SN_SETS_OPTION(options, sets)};

const sn_op sn_set_list_op = {
    .name = "set list",
    .summary = "List the selection sets",
    .help = "Wherever joints or controls are named, @arms stands for the set arms, and @hero:arms for its part in the "
            "namespace hero. A rig brings its own sets, and the set controls.",
    .example = "sinew set list shot.fbx",
    .output = SN_OUTPUT_NONE,
    .run = run_list,
    SET_OP(list_options),
};

static const sn_option add_options[] = {
    NAME_OPTION,
    SN_NODES_OPTION(options, nodes, true, "What to put in it: a name, a pattern, or another set."),
    {.name = "replace",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, replace),
     .help = "Take all other nodes out of it."},
    SN_SETS_OPTION(options, sets),
};

const sn_op sn_set_add_op = {
    .name = "set add",
    .summary = "Make a selection set, or add nodes to one",
    .help = "Each node names its sets in the custom property " SN_SETS_PROPERTY
            ", so sets outlast renaming, namespaces and "
            "saves as FBX or glTF.",
    .example = "sinew set add shot.fbx --name hands --node '*Hand*' -o shot.fbx",
    .output = SN_OUTPUT_REQUIRED,
    .run = run_add,
    SET_OP(add_options),
};

static const sn_option remove_options[] = {
    NAME_OPTION, SN_NODES_OPTION(options, nodes, false, "Take only these out of it."), SN_SETS_OPTION(options, sets)};

const sn_op sn_set_remove_op = {
    .name = "set remove",
    .summary = "Remove a selection set, or take nodes out of one",
    .help = "The nodes themselves stay.",
    .example = "sinew set remove shot.fbx --name hands --node '*Thumb*' -o shot.fbx",
    .output = SN_OUTPUT_REQUIRED,
    .run = run_remove,
    SET_OP(remove_options),
};

static const sn_option import_options[] = {
    {.name = "sets",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, sets),
     .required = true,
     .unit = "FILE",
     .help = "The file of sets."},
};

const sn_op sn_set_import_op = {
    .name = "set import",
    .summary = "Store a shared file's selection sets in a scene",
    .help = "They replace the scene's sets of the same names.",
    .example = "sinew set import shot.fbx --sets team.sets.json -o shot.fbx",
    .output = SN_OUTPUT_REQUIRED,
    .run = run_import,
    SET_OP(import_options),
};

const sn_op sn_set_export_op = {
    .name = "set export",
    .summary = "Write a scene's selection sets to a file that a team can share",
    .help = "It lists each set's nodes without their namespaces. Patterns may be added to it by hand.",
    .example = "sinew set export shot.fbx -o team.sets.json",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .product_suffix = ".sets.json",
    .options_size = sizeof(options),
    .run = run_export,
    .describe = describe,
};
