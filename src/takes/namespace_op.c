#include "takes/ops.h"

#include "base/map.h"
#include "base/text.h"
#include "formats/document.h"
#include "op/node_choice.h"
#include "op/unsaved.h"
#include "scene/hierarchy.h"

#include <string.h>

enum { MOST_NAMES_LISTED = 6 };

typedef struct options {
    const char *add, *under;
    bool strip;
    sn_text_list replace;
} options;

static const sn_option option_list[] = {
    {.name = "strip", .type = SN_OPTION_FLAG, .offset = offsetof(options, strip), .help = "Remove every namespace."},
    {.name = "replace",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, replace),
     .unit = "OLD=NEW",
     .help = "Rename an outer namespace, or remove it if NEW is empty."},
    {.name = "add",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, add),
     .unit = "NAME",
     .help = "Put the nodes into this namespace, after the other two options."},
    {.name = "under",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, under),
     .unit = "NODE",
     .help = "Only this node and those below it."},
};

typedef struct renaming {
    sn_arena *arena;
    const sn_scene *scene;
    const char **names; /* for each node */
    sn_int_list nodes;  /* those that may be renamed */
} renaming;

/* With one colon at its end, however it was typed; or empty. */
static const char *as_prefix(sn_arena *arena, const char *text, size_t length) {
    while (length > 0 && text[length - 1] == ':')
        length--;
    return length ? sn_text_format(arena, "%.*s:", (int)length, text) : "";
}

/* An object with the number of nodes in each namespace, in the order of their first use. */
static json_t *count_namespaces(sn_arena *arena, const sn_scene *scene) {
    json_t *counts = sn_json_own(arena, json_object());
    for (int node = 0; node < scene->nodes.count; node++) {
        const char *name = scene->nodes.items[node].name, *bare = sn_name_without_namespace(name);
        if (bare == name) continue;
        const char *space = sn_text_valid(arena, sn_text_copy(arena, name, (size_t)(bare - name) - 1));
        json_object_set_new(counts, space, json_integer(json_integer_value(json_object_get(counts, space)) + 1));
    }
    return counts;
}

static bool refuse_unknown(const renaming *edit, const char *prefix, sn_error *err) {
    json_t *counts = count_namespaces(edit->arena, edit->scene);
    sn_text_list known = {0};
    for (void *at = json_object_iter(counts); at; at = json_object_iter_next(counts, at))
        SN_PUSH(edit->arena, known, json_object_iter_key(at));
    return sn_fail(err, SN_ERR_INPUT, "no node to rename is in the namespace \"%.*s\"; the file has %s",
                   (int)strlen(prefix) - 1, prefix,
                   known.count ? sn_text_join(edit->arena, known.items, known.count, MOST_NAMES_LISTED) : "none");
}

/* Every rule reads the old names, so two characters can swap theirs. */
static bool replace(renaming *edit, const char *rule, sn_error *err) {
    const char *sign = strchr(rule, '='), *old = sign ? as_prefix(edit->arena, rule, (size_t)(sign - rule)) : "";
    if (!*old) return sn_fail(err, SN_ERR_USAGE, "--replace takes OLD=NEW, not \"%s\"", rule);
    const char *prefix = as_prefix(edit->arena, sign + 1, strlen(sign + 1));
    bool found = false;
    for (int i = 0; i < edit->nodes.count; i++) {
        const char *name = edit->scene->nodes.items[edit->nodes.items[i]].name;
        if (!sn_text_starts_with(name, old)) continue;
        edit->names[edit->nodes.items[i]] = sn_text_format(edit->arena, "%s%s", prefix, name + strlen(old));
        found = true;
    }
    return found || refuse_unknown(edit, old, err);
}

static bool work_out_names(renaming *edit, const options *o, sn_error *err) {
    const char *prefix = o->add ? as_prefix(edit->arena, o->add, strlen(o->add)) : "";
    if (o->add && !*prefix) return sn_fail(err, SN_ERR_USAGE, "--add needs a name");
    if (o->strip && o->replace.count > 0) return sn_fail(err, SN_ERR_USAGE, "give only one of --strip and --replace");
    for (int i = 0; i < o->replace.count; i++)
        if (!replace(edit, o->replace.items[i], err)) return false;
    for (int i = 0; i < edit->nodes.count; i++) {
        const char **name = &edit->names[edit->nodes.items[i]];
        if (o->strip) *name = sn_name_without_namespace(*name);
        /* A second run changes nothing. */
        if (**name && !sn_text_starts_with(*name, prefix)) *name = sn_text_format(edit->arena, "%s%s", prefix, *name);
    }
    return true;
}

/* Pairs of nodes that only the renaming makes alike: joints with one name, or else any two, letter case aside. */
static sn_text_list find_clashes(const renaming *edit, bool of_joints) {
    const sn_node *nodes = edit->scene->nodes.items;
    sn_text_list clashes = {0};
    sn_map owners = {0};
    for (int node = 0; node < edit->scene->nodes.count; node++) {
        if (of_joints && nodes[node].kind != SN_NODE_JOINT) continue;
        const char *key = of_joints ? edit->names[node] : sn_text_lower(edit->arena, edit->names[node]);
        int other = sn_map_get_text(&owners, key);
        if (other == SN_NONE)
            sn_map_put_text(edit->arena, &owners, key, node);
        else if (!sn_text_equal_folded(nodes[other].name, nodes[node].name))
            SN_PUSH(edit->arena, clashes, sn_text_format(edit->arena, "%s = %s", nodes[other].name, nodes[node].name));
    }
    return clashes;
}

static bool check_clashes(const renaming *edit, sn_notes *notes, sn_error *err) {
    sn_text_list clashes = find_clashes(edit, true);
    if (clashes.count > 0)
        return sn_fail(err, SN_ERR_INPUT,
                       "joints would share a name (%s); rename one character with --replace or --under",
                       sn_text_join(edit->arena, clashes.items, clashes.count, MOST_NAMES_LISTED));
    clashes = find_clashes(edit, false);
    if (clashes.count > 0)
        sn_notes_add(notes, SN_NOTE_WARNING,
                     "nodes now share a name, letter case aside, and an engine may rename one: %s",
                     sn_text_join(edit->arena, clashes.items, clashes.count, MOST_NAMES_LISTED));
    return true;
}

/* A HumanIK character lives in the namespace of its hips. */
static void rename_character(const renaming *edit, sn_humanik *character) {
    for (const sn_slot *slot = character->slots.items; slot && slot < character->slots.items + character->slots.count;
         slot++) {
        const char *name = edit->names[slot->node];
        if (!sn_text_equal(slot->name, "Hips") || sn_text_equal(name, edit->scene->nodes.items[slot->node].name))
            continue;
        character->name = sn_text_format(edit->arena, "%.*s%s", (int)(sn_name_without_namespace(name) - name), name,
                                         sn_name_without_namespace(character->name));
    }
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    int top = o->under ? sn_named_node(step->arena, scene, o->under, err) : SN_NONE, renamed = 0;
    if (o->under && top == SN_NONE) return false;
    sn_hierarchy tree = sn_hierarchy_of(step->arena, scene);
    renaming edit = {step->arena, scene, SN_ARRAY(step->arena, const char *, tree.count)};
    for (int node = 0; node < tree.count; node++) {
        edit.names[node] = scene->nodes.items[node].name;
        if (top == SN_NONE || sn_hierarchy_contains(&tree, top, node)) SN_PUSH(step->arena, edit.nodes, node);
    }
    if (!work_out_names(&edit, o, err) || !check_clashes(&edit, step->notes, err)) return false;
    for (int character = 0; character < scene->characters.count; character++)
        rename_character(&edit, &scene->characters.items[character]);
    for (int node = 0; node < tree.count; node++) {
        if (sn_text_equal(scene->nodes.items[node].name, edit.names[node])) continue;
        scene->nodes.items[node].name = edit.names[node];
        renamed++;
    }
    if (renamed > 0) sn_step_warn_if_unsaved(step);
    json_object_set_new(step->result, "renamed", json_integer(renamed));
    json_object_set(step->result, "namespaces", count_namespaces(step->arena, scene));
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    json_t *counts = json_object_get(result, "namespaces");
    int renamed = (int)json_integer_value(json_object_get(result, "renamed"));
    if (renamed > 0) sn_buffer_format(out, "renamed %d node%s\n", renamed, renamed == 1 ? "" : "s");
    if (json_object_size(counts) == 0) sn_buffer_add_text(out, "no namespaces\n");
    for (void *at = json_object_iter(counts); at; at = json_object_iter_next(counts, at)) {
        int count = (int)json_integer_value(json_object_iter_value(at));
        sn_buffer_format(out, "%s: %d node%s\n", sn_text_printable(out->arena, json_object_iter_key(at)), count,
                         count == 1 ? "" : "s");
    }
}

const sn_op sn_namespace_op = {
    .name = "namespace",
    .summary = "List, add, strip or replace the namespaces of nodes",
    .help = "Curves, skins, events and HumanIK characters follow their nodes. It refuses to give two joints one name, "
            "and warns if a mesh "
            "and a joint come to share one.",
    .example = "sinew namespace mixamo.fbx --strip -o clean.fbx\n"
               "sinew namespace duel.fbx --replace mixamorig=hero --replace mixamorig1=guard -o duel.fbx",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
