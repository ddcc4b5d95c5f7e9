#include "op/node_choice.h"

#include "base/map.h"
#include "base/text.h"
#include "base/wildcard.h"
#include "scene/node_sets.h"

#include <string.h>

enum { MOST_NAMES_LISTED = 8 };

typedef struct choosing {
    sn_arena *arena;
    const sn_scene *scene;
    json_t *shared_sets; /* or NULL */
    bool *chosen;
} choosing;

static bool check_sets(sn_arena *arena, json_t *file, sn_error *err) {
    static const char *const keys[] = {"version", "sets"};
    if (!sn_json_check_version(file, SN_SETS_FILE_VERSION, err) ||
        !sn_json_check_keys(arena, file, keys, SN_COUNT(keys), err))
        return false;
    json_t *sets = json_object_get(file, "sets"), *list;
    if (!json_is_object(sets))
        return sn_fail(err, SN_ERR_INPUT, "\"sets\" must be an object, with a list for each set");
    const char *name;
    json_object_foreach (sets, name, list) {
        bool is_list = json_is_array(list);
        for (size_t index = 0; index < json_array_size(list); index++)
            is_list &= json_is_string(json_array_get(list, index));
        if (!is_list) return sn_fail(err, SN_ERR_INPUT, "set \"%s\" must be a list of names", name);
        if (sn_check_set_name(name, err)) continue;
        err->status = SN_ERR_INPUT;
        return false;
    }
    return true;
}

json_t *sn_read_sets_file(sn_step *step, const char *path, sn_error *err) {
    sn_bytes text;
    if (!step->host->read(step->host->self, path, true, &text, err)) return NULL;
    json_t *file = sn_json_parse(step->arena, text, err);
    if (file && check_sets(step->arena, file, err)) return json_object_get(file, "sets");
    sn_error_locate(err, "%s", path);
    return NULL;
}

bool sn_is_in_namespace(const char *name, const char *space) {
    for (; *space; name++, space++)
        if (sn_ascii_lower(*name) != sn_ascii_lower(*space)) return false;
    return *name == ':';
}

static bool pattern_fits(const char *pattern, const char *name) {
    return sn_wildcard_fits(pattern, name) || sn_wildcard_fits(pattern, sn_name_without_namespace(name));
}

sn_int_list sn_listed_nodes(sn_arena *arena, const sn_scene *scene, const json_t *list) {
    sn_map names = {0};
    sn_text_list patterns = {0};
    for (size_t index = 0; index < json_array_size(list); index++) {
        const char *entry = json_string_value(json_array_get(list, index));
        if (sn_has_wildcards(entry))
            SN_PUSH(arena, patterns, entry);
        else
            sn_map_put_text(arena, &names, sn_text_lower(arena, entry), 0);
    }
    sn_int_list nodes = {0};
    for (int node = 0; node < scene->nodes.count; node++) {
        const char *name = sn_text_lower(arena, scene->nodes.items[node].name);
        bool fits = sn_map_get_text(&names, name) != SN_NONE ||
                    sn_map_get_text(&names, sn_name_without_namespace(name)) != SN_NONE;
        for (int index = 0; !fits && index < patterns.count; index++)
            fits = pattern_fits(patterns.items[index], name);
        if (fits) SN_PUSH(arena, nodes, node);
    }
    return nodes;
}

static sn_text_list set_names(const choosing *c) {
    sn_text_list names = sn_scene_sets(c->arena, c->scene);
    for (void *at = json_object_iter(c->shared_sets); at; at = json_object_iter_next(c->shared_sets, at))
        SN_PUSH(c->arena, names, json_object_iter_key(at));
    return names;
}

static bool mark_set(const choosing *c, const char *typed) {
    const char *name = sn_name_without_namespace(typed);
    const char *space = name == typed ? NULL : sn_text_copy(c->arena, typed, (size_t)(name - typed - 1));
    sn_int_list members = sn_set_members(c->arena, c->scene, name);
    for (void *at = json_object_iter(c->shared_sets); at && !members.count;
         at = json_object_iter_next(c->shared_sets, at))
        if (sn_text_equal_folded(json_object_iter_key(at), name))
            members = sn_listed_nodes(c->arena, c->scene, json_object_iter_value(at));
    bool found = false;
    for (int index = 0; index < members.count; index++)
        if (!space || sn_is_in_namespace(c->scene->nodes.items[members.items[index]].name, space))
            found = c->chosen[members.items[index]] = true;
    return found;
}

static bool fail_for_set(const choosing *c, const char *typed, sn_error *err) {
    sn_text_list names = set_names(c);
    for (int index = 0; index < names.count; index++)
        if (sn_text_equal_folded(names.items[index], sn_name_without_namespace(typed)))
            return sn_fail(err, SN_ERR_INPUT, "the set \"%s\" holds none of this file's nodes", typed);
    return sn_fail(err, SN_ERR_INPUT, "no set named \"%s\"; the sets are: %s", typed,
                   names.count ? sn_text_join(c->arena, names.items, names.count, 4 * MOST_NAMES_LISTED) : "none");
}

static bool mark_by_pattern(const choosing *c, const char *pattern, sn_error *err) {
    sn_text_list names = {0};
    bool found = false;
    for (int node = 0; node < c->scene->nodes.count; node++) {
        SN_PUSH(c->arena, names, c->scene->nodes.items[node].name);
        if (pattern_fits(pattern, names.items[node])) found = c->chosen[node] = true;
    }
    return found || sn_fail(err, SN_ERR_INPUT, "no node fits \"%s\"; the file has %s", pattern,
                            names.count ? sn_text_join(c->arena, names.items, names.count, MOST_NAMES_LISTED) : "none");
}

static bool is_a_name(const sn_scene *scene, const char *typed) {
    for (int node = 0; node < scene->nodes.count; node++)
        if (sn_text_equal(typed, scene->nodes.items[node].name)) return true;
    return false;
}

static bool mark(const choosing *c, const char *typed, sn_error *err) {
    if ((typed[0] == '@' || sn_has_wildcards(typed)) && !is_a_name(c->scene, typed))
        return typed[0] == '@' ? mark_set(c, typed + 1) || fail_for_set(c, typed + 1, err)
                               : mark_by_pattern(c, typed, err);
    int node = sn_scene_find_node(c->arena, c->scene, typed, err);
    if (node != SN_NONE) return c->chosen[node] = true;
    if (mark_set(c, typed)) return true;
    sn_text_list sets = set_names(c);
    if (sets.count == 0) return false;
    return sn_fail(err, err->status, "%s (the sets are: %s)",
                   sn_text_copy(c->arena, err->message, strlen(err->message)),
                   sn_text_join(c->arena, sets.items, sets.count, 4 * MOST_NAMES_LISTED));
}

static bool choose(choosing c, sn_text_list names, sn_int_list *out, sn_error *err) {
    c.chosen = SN_ARRAY(c.arena, bool, c.scene->nodes.count);
    for (int index = 0; index < names.count; index++)
        if (!mark(&c, names.items[index], err)) return false;
    for (int node = 0; node < c.scene->nodes.count; node++)
        if (c.chosen[node]) SN_PUSH(c.arena, *out, node);
    return true;
}

bool sn_choose_nodes(sn_step *step, const sn_scene *scene, sn_text_list names, const char *sets_file, sn_int_list *out,
                     sn_error *err) {
    *out = (sn_int_list){0};
    choosing c = {step->arena, scene, sets_file ? sn_read_sets_file(step, sets_file, err) : NULL};
    return (c.shared_sets || !sets_file) && choose(c, names, out, err);
}

bool sn_add_named_nodes(sn_arena *arena, const sn_scene *scene, const char *name, sn_int_list *out, sn_error *err) {
    return choose((choosing){arena, scene}, (sn_text_list){&name, 1}, out, err);
}

static int only_node(sn_arena *arena, const sn_scene *scene, const char *name, sn_int_list nodes, sn_error *err) {
    if (nodes.count == 1) return nodes.items[0];
    sn_text_list names = {0};
    for (int index = 0; index < nodes.count; index++)
        SN_PUSH(arena, names, scene->nodes.items[nodes.items[index]].name);
    sn_error_set(err, SN_ERR_INPUT, "\"%s\" stands for %d nodes where one is wanted; choose from %s", name, nodes.count,
                 sn_text_join(arena, names.items, names.count, MOST_NAMES_LISTED));
    return SN_NONE;
}

int sn_choose_node(sn_step *step, const sn_scene *scene, const char *name, const char *sets_file, sn_error *err) {
    sn_int_list nodes;
    if (!sn_choose_nodes(step, scene, (sn_text_list){&name, 1}, sets_file, &nodes, err)) return SN_NONE;
    return only_node(step->arena, scene, name, nodes, err);
}

int sn_named_node(sn_arena *arena, const sn_scene *scene, const char *name, sn_error *err) {
    sn_int_list nodes = {0};
    return sn_add_named_nodes(arena, scene, name, &nodes, err) ? only_node(arena, scene, name, nodes, err) : SN_NONE;
}
