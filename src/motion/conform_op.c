#include "motion/conform_op.h"

#include "base/map.h"
#include "base/text.h"
#include "formats/document.h"
#include "scene/dissolve.h"
#include "scene/hierarchy.h"

enum { MOST_NAMES = 12 };

typedef struct options {
    const char *to;
} options;

static const sn_option option_list[] = {
    {.name = "to",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, to),
     .unit = "REFERENCE",
     .required = true,
     .help = "The file whose skeleton the output must have."},
};

/* A skeleton is its joints and all the nodes above them, since engines take those for bones too. */
typedef struct skeleton {
    const sn_scene *scene;
    sn_hierarchy tree;
    bool *is_member;
    int *partners; /* in the other skeleton, or SN_NONE */
} skeleton;

static skeleton skeleton_of(sn_arena *arena, const sn_scene *scene) {
    int count = scene->nodes.count;
    skeleton found = {scene, sn_hierarchy_of(arena, scene), sn_joints_and_ancestors(arena, scene),
                      SN_ARRAY_UNSET(arena, int, count)};
    for (int node = 0; node < count; node++)
        found.partners[node] = SN_NONE;
    return found;
}

static const char *name_of(const skeleton *body, int node) {
    return body->scene->nodes.items[node].name;
}

static const char *key_of(sn_arena *arena, const skeleton *body, int node, bool is_exact) {
    return is_exact ? name_of(body, node) : sn_text_lower(arena, sn_name_without_namespace(name_of(body, node)));
}

/* A socket that one file holds as a joint may be a plain node in the other. */
static void pair_by_name(sn_arena *arena, skeleton *own, skeleton *reference, bool is_exact) {
    sn_map by_name = {0};
    for (int node = own->tree.count - 1; node >= 0; node--) {
        const sn_node *candidate = &own->scene->nodes.items[node];
        const char *key = key_of(arena, own, node, is_exact);
        bool is_socket = !candidate->mesh && !candidate->camera && sn_map_get_text(&by_name, key) == SN_NONE;
        if (own->partners[node] == SN_NONE && (own->is_member[node] || is_socket))
            sn_map_put_text(arena, &by_name, key, node);
    }
    for (int node = 0; node < reference->tree.count; node++) {
        if (!reference->is_member[node] || reference->partners[node] != SN_NONE) continue;
        int partner = sn_map_get_text(&by_name, key_of(arena, reference, node, is_exact));
        if (partner == SN_NONE || own->partners[partner] != SN_NONE) continue;
        reference->partners[node] = partner;
        own->partners[partner] = node;
    }
}

static bool *nodes_in_use(sn_arena *arena, const sn_scene *scene) {
    bool *is_used = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int index = 0; index < scene->nodes.count; index++) {
        const sn_node *node = &scene->nodes.items[index];
        is_used[index] |= node->mesh || node->camera;
        if (!node->mesh || !node->skin || !node->mesh->influence_starts) continue;
        for (int i = 0; i < node->mesh->influence_starts[node->mesh->point_count]; i++)
            is_used[node->skin->joints[node->mesh->influences[i].joint].node] |= node->mesh->influences[i].weight != 0;
    }
    return is_used;
}

static void add_difference(sn_buffer *out, const char *kind, const sn_text_list *names) {
    if (names->count > 0)
        sn_buffer_format(out, "; %s: %s", kind, sn_text_join(out->arena, names->items, names->count, MOST_NAMES));
}

static const char *parent_text(const skeleton *body, int parent) {
    return parent == SN_NONE ? "nothing" : name_of(body, parent);
}

static bool check_differences(sn_arena *arena, const skeleton *own, const skeleton *reference, const bool *removed,
                              const char *path, sn_error *err) {
    sn_text_list missing = {0}, needed = {0}, misplaced = {0};
    const bool *is_used = nodes_in_use(arena, own->scene);
    for (int node = 0; node < own->tree.count; node++)
        if (removed[node] && is_used[node]) SN_PUSH(arena, needed, name_of(own, node));
    for (int node = 0; node < reference->tree.count; node++) {
        int partner = reference->partners[node], wanted = reference->tree.parent[node];
        if (reference->is_member[node] && partner == SN_NONE) SN_PUSH(arena, missing, name_of(reference, node));
        if (partner == SN_NONE || (wanted != SN_NONE && reference->partners[wanted] == SN_NONE)) continue;
        int parent = own->tree.parent[partner];
        while (parent != SN_NONE && removed[parent])
            parent = own->tree.parent[parent];
        if (parent != (wanted == SN_NONE ? SN_NONE : reference->partners[wanted]))
            SN_PUSH(arena, misplaced,
                    sn_text_format(arena, "%s (under %s, not %s)", name_of(own, partner), parent_text(own, parent),
                                   parent_text(reference, wanted)));
    }
    sn_buffer text = {.arena = arena};
    add_difference(&text, "missing", &missing);
    add_difference(&text, "extra, but carrying skin or a mesh", &needed);
    add_difference(&text, "with another parent", &misplaced);
    return text.size == 0 ||
           sn_fail(err, SN_ERR_INPUT, "its skeleton is not that of %s%s", path, sn_buffer_text(&text));
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const char *path = ((const options *)given)->to;
    const sn_document *model = step->host->open(step->host->self, path, err);
    if (!model) return false;
    sn_scene *scene = step->document->scene;
    skeleton own = skeleton_of(step->arena, scene), reference = skeleton_of(step->arena, model->scene);
    pair_by_name(step->arena, &own, &reference, true);
    pair_by_name(step->arena, &own, &reference, false);

    json_t *removed_names = json_array(), *renamed = json_object();
    json_object_set_new(step->result, "removed", removed_names);
    json_object_set_new(step->result, "renamed", renamed);
    bool *removed = SN_ARRAY(step->arena, bool, scene->nodes.count), any_kept = false;
    for (int node = 0; node < scene->nodes.count; node++) {
        removed[node] = own.is_member[node] && own.partners[node] == SN_NONE;
        any_kept |= own.partners[node] != SN_NONE;
        if (removed[node]) json_array_append_new(removed_names, sn_json_text(name_of(&own, node)));
    }
    if (!any_kept)
        return sn_fail(err, SN_ERR_INPUT, "it shares no joint name with %s; `sinew retarget` needs none", path);
    if (!check_differences(step->arena, &own, &reference, removed, path, err)) return false;

    for (int index = 0; index < scene->nodes.count; index++) {
        if (own.partners[index] == SN_NONE) continue;
        sn_node *node = &scene->nodes.items[index];
        const sn_node *wanted = &model->scene->nodes.items[own.partners[index]];
        if (!sn_text_equal(node->name, wanted->name))
            json_object_set_new(renamed, sn_text_valid(step->arena, node->name), sn_json_text(wanted->name));
        node->name = wanted->name;
        if (node->kind == SN_NODE_PLAIN && !node->mesh && !node->camera) node->kind = wanted->kind;
    }
    return sn_scene_dissolve_nodes(scene, removed, err);
}

static void describe(const json_t *result, sn_buffer *out) {
    const json_t *removed = json_object_get(result, "removed");
    for (size_t i = 0; i < json_array_size(removed); i++)
        sn_buffer_format(out, "Removed %s\n", json_string_value(json_array_get(removed, i)));
    const char *old_name;
    json_t *name;
    json_object_foreach (json_object_get(result, "renamed"), old_name, name)
        sn_buffer_format(out, "Renamed %s to %s\n", old_name, json_string_value(name));
}

const sn_op sn_conform_op = {
    .name = "conform",
    .summary = "Make a skeleton match a reference exactly, or say how it differs",
    .help = "Joints are paired by name, under any namespace and in any letter case, and take the reference's names. "
            "End joints, containers and other joints that the reference lacks are removed, and what hung from them "
            "keeps its motion. It fails, listing each difference, if a joint is missing, has another parent, or is "
            "extra but carries skin.",
    .example = "sinew conform walk.fbx --to hero.fbx -o walk_game.fbx",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
