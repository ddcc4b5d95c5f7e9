#include "scene/scene.h"

#include "base/map.h"
#include "base/number.h"
#include "base/text.h"

#include <string.h>

enum { MOST_NAMES_LISTED = 8 };

/* The nodes or the takes of a scene, as a user may name them. */
typedef struct name_list {
    const char *noun;
    const char **names;
    int count;
    const sn_node *nodes; /* NULL for takes */
} name_list;

/* From the closest to the loosest. */
typedef enum name_fit { FIT_EXACT, FIT_BARE, FIT_FOLDED, FIT_BARE_FOLDED, FIT_NONE } name_fit;

const char *sn_name_without_namespace(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static bool parse_index(const char *name, int64_t *index) {
    const char *end = name + strlen(name);
    return name[0] == '#' && sn_ascii_is_digit(name[1]) && sn_parse_int64(name + 1, end, index) == end;
}

static name_fit fit_of(const char *typed, const char *name) {
    const char *bare_typed = sn_name_without_namespace(typed), *bare = sn_name_without_namespace(name);
    if (sn_text_equal(typed, name)) return FIT_EXACT;
    if (sn_text_equal(typed, bare)) return FIT_BARE;
    if (sn_text_equal_folded(typed, name)) return FIT_FOLDED;
    return sn_text_equal_folded(bare_typed, bare) ? FIT_BARE_FOLDED : FIT_NONE;
}

/* The entries that fit best. Among equal fits, joints win. */
static sn_int_list best_fits(sn_arena *arena, const name_list *list, const char *typed) {
    sn_int_list best = {0};
    int best_rank = 2 * FIT_NONE - 1;
    for (int index = 0; index < list->count; index++) {
        bool is_joint = list->nodes && list->nodes[index].kind == SN_NODE_JOINT;
        int rank = 2 * (int)fit_of(typed, list->names[index]) + !is_joint;
        if (rank > best_rank) continue;
        if (rank < best_rank) best.count = 0;
        best_rank = rank;
        SN_PUSH(arena, best, index);
    }
    return best;
}

static const char *advice_for_unknown(sn_arena *arena, const name_list *list, const char *typed) {
    int nearest = sn_text_nearest(typed, list->names, list->count);
    if (nearest == SN_NONE) {
        const char **bare = SN_ARRAY_UNSET(arena, const char *, list->count);
        for (int index = 0; index < list->count; index++)
            bare[index] = sn_name_without_namespace(list->names[index]);
        nearest = sn_text_nearest(sn_name_without_namespace(typed), bare, list->count);
    }
    if (nearest != SN_NONE) return sn_text_format(arena, "; did you mean \"%s\"?", list->names[nearest]);
    if (list->count == 0) return "; the file has none";
    return sn_text_format(arena, "; the file has %s", sn_text_join(arena, list->names, list->count, MOST_NAMES_LISTED));
}

static const char *describe_choices(sn_arena *arena, const name_list *list, sn_int_list fits) {
    const char *choices[MOST_NAMES_LISTED] = {0};
    for (int choice = 0; choice < SN_MIN(fits.count, MOST_NAMES_LISTED); choice++)
        choices[choice] = sn_text_format(arena, "\"%s\" (#%d)", list->names[fits.items[choice]], fits.items[choice]);
    return sn_text_join(arena, choices, fits.count, MOST_NAMES_LISTED);
}

static int find_name(sn_arena *arena, const name_list *list, const char *typed, sn_error *err) {
    int64_t index;
    if (parse_index(typed, &index) && index < list->count) return (int)index;
    sn_int_list fits = best_fits(arena, list, typed);
    if (fits.count == 1) return fits.items[0];
    if (fits.count == 0)
        sn_error_set(err, SN_ERR_INPUT, "no %s named \"%s\"%s", list->noun, typed,
                     advice_for_unknown(arena, list, typed));
    else
        sn_error_set(err, SN_ERR_INPUT, "\"%s\" fits more than one %s; choose from %s", typed, list->noun,
                     describe_choices(arena, list, fits));
    return SN_NONE;
}

int sn_scene_find_node(sn_arena *arena, const sn_scene *scene, const char *name, sn_error *err) {
    sn_arena *scratch = sn_arena_child(arena);
    int count = scene->nodes.count;
    name_list list = {"node", SN_ARRAY_UNSET(scratch, const char *, count), count, scene->nodes.items};
    for (int node = 0; node < count; node++)
        list.names[node] = scene->nodes.items[node].name;
    int found = find_name(scratch, &list, name, err);
    sn_arena_free(scratch);
    return found;
}

int sn_scene_find_take(sn_arena *arena, const sn_scene *scene, const char *name, sn_error *err) {
    sn_arena *scratch = sn_arena_child(arena);
    int count = scene->takes.count;
    name_list list = {"take", SN_ARRAY_UNSET(scratch, const char *, count), count, NULL};
    for (int take = 0; take < count; take++)
        list.names[take] = scene->takes.items[take].name;
    int found = find_name(scratch, &list, name, err);
    sn_arena_free(scratch);
    return found;
}

static int uses_of(const sn_map *uses, const char *name) {
    int count = sn_map_get_text(uses, name);
    return count == SN_NONE ? 0 : count;
}

const char **sn_scene_node_labels(sn_arena *arena, const sn_scene *scene) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_map joint_uses = {0}, other_uses = {0};
    for (int index = 0; index < scene->nodes.count; index++) {
        const sn_node *node = &scene->nodes.items[index];
        sn_map *uses = node->kind == SN_NODE_JOINT ? &joint_uses : &other_uses;
        sn_map_put_text(scratch, uses, node->name, uses_of(uses, node->name) + 1);
    }
    const char **labels = SN_ARRAY_UNSET(arena, const char *, scene->nodes.count);
    for (int index = 0; index < scene->nodes.count; index++) {
        const char *name = scene->nodes.items[index].name;
        bool is_joint = scene->nodes.items[index].kind == SN_NODE_JOINT;
        int claimants = uses_of(&joint_uses, name) + (is_joint ? 0 : uses_of(&other_uses, name));
        int64_t number;
        /* A label has to survive a trip through JSON, which takes only UTF-8. */
        bool is_usable = claimants == 1 && *name && !parse_index(name, &number) && sn_text_valid(scratch, name) == name;
        labels[index] = is_usable ? name : sn_text_format(arena, "#%d", index);
    }
    sn_arena_free(scratch);
    return labels;
}
