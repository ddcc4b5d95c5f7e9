#include "takes/match.h"

#include "base/map.h"
#include "base/text.h"

#include <string.h>

typedef struct split_name {
    int space;        /* into the side's namespaces */
    const char *bare; /* in the form that is compared */
} split_name;

typedef struct side {
    const sn_node *nodes;
    int count;
    split_name *names;
    sn_text_list spaces;
    int *partner;
} side;

typedef struct matching {
    sn_arena *arena;
    side source, target;
    int *space_of; /* the target's namespace for each of the source's, or SN_NONE */
} matching;

/* From the closest to the loosest. A mesh and a joint may share a name, while glTF calls no unskinned node a joint. */
typedef enum pass { BY_FULL_NAME, BY_BARE_NAME_AND_KIND, BY_BARE_NAME } pass;

static side side_of(sn_arena *arena, const sn_scene *scene) {
    int count = scene->nodes.count;
    side out = {scene->nodes.items, count, SN_ARRAY(arena, split_name, count), .partner = SN_ARRAY(arena, int, count)};
    sn_map spaces = {0};
    for (int node = 0; node < count; node++) {
        const char *name = out.nodes[node].name, *bare = sn_name_without_namespace(name);
        const char *space = sn_text_copy(arena, name, (size_t)(bare - name) - (bare > name));
        if (sn_map_get_text(&spaces, space) == SN_NONE) {
            sn_map_put_text(arena, &spaces, space, out.spaces.count);
            SN_PUSH(arena, out.spaces, space);
        }
        char *plain = sn_text_lower(arena, bare);
        for (char *gap = strchr(plain, ' '); gap; gap = strchr(gap, ' '))
            *gap = '_';
        out.names[node] = (split_name){sn_map_get_text(&spaces, space), plain};
        out.partner[node] = SN_NONE;
    }
    return out;
}

static const char *key_of(const matching *work, const side *own, int node, pass way) {
    const sn_node *settings = &own->nodes[node];
    bool is_joint = settings->kind == SN_NODE_JOINT;
    if (way == BY_FULL_NAME) return sn_text_format(work->arena, "%d %s", is_joint, settings->name);
    int space = own == &work->source ? work->space_of[own->names[node].space] : own->names[node].space;
    bool kind = way == BY_BARE_NAME ? settings->mesh && !is_joint : is_joint;
    return sn_text_format(work->arena, "%d %d %s", kind, space, own->names[node].bare);
}

/* Nodes of one name pair in their order. */
static void pair_up(matching *work, pass way) {
    sn_map first = {0}; /* the node's index plus 1, or 0 when all are taken */
    int *next = SN_ARRAY_UNSET(work->arena, int, work->target.count);
    for (int node = work->target.count - 1; node >= 0; node--) {
        if (work->target.partner[node] != SN_NONE) continue;
        const char *key = key_of(work, &work->target, node, way);
        next[node] = SN_MAX(sn_map_get_text(&first, key), 0);
        sn_map_put_text(work->arena, &first, key, node + 1);
    }
    for (int node = 0; node < work->source.count; node++) {
        const char *key = key_of(work, &work->source, node, way);
        int found = sn_map_get_text(&first, key) - 1;
        if (work->source.partner[node] != SN_NONE || found < 0) continue;
        work->source.partner[node] = found;
        work->target.partner[found] = node;
        sn_map_put_text(work->arena, &first, key, next[found]);
    }
}

/* For each of the source's namespaces, the names of its nodes that have no partner. */
static sn_map *waiting_names(const matching *work) {
    sn_map *names = SN_ARRAY(work->arena, sn_map, work->source.spaces.count);
    for (int node = 0; node < work->source.count; node++)
        if (work->source.partner[node] == SN_NONE)
            sn_map_put_text(work->arena, &names[work->source.names[node].space], work->source.names[node].bare, 0);
    return names;
}

static bool choose_space(matching *work, int space, const sn_map *names, bool *is_taken, sn_error *err) {
    const side *target = &work->target;
    int *votes = SN_ARRAY(work->arena, int, target->spaces.count), best = SN_NONE, rival = SN_NONE;
    for (int node = 0; node < target->count; node++)
        if (target->partner[node] == SN_NONE && sn_map_get_text(names, target->names[node].bare) != SN_NONE)
            votes[target->names[node].space]++;
    for (int other = 0; other < target->spaces.count; other++) {
        if (is_taken[other] || votes[other] == 0 || (best != SN_NONE && votes[other] < votes[best])) continue;
        rival = best != SN_NONE && votes[other] == votes[best] ? best : SN_NONE;
        best = other;
    }
    if (rival != SN_NONE)
        return sn_fail(err, SN_ERR_INPUT,
                       "its joints fit the namespaces \"%s\" and \"%s\" alike; choose with --character",
                       target->spaces.items[rival], target->spaces.items[best]);
    work->space_of[space] = best;
    if (best != SN_NONE) is_taken[best] = true;
    return true;
}

static bool choose_spaces(matching *work, sn_error *err) {
    bool *is_taken = SN_ARRAY(work->arena, bool, work->target.spaces.count);
    for (int node = 0; node < work->source.count; node++) {
        int partner = work->source.partner[node];
        if (partner == SN_NONE || work->source.nodes[node].kind != SN_NODE_JOINT) continue;
        work->space_of[work->source.names[node].space] = work->target.names[partner].space;
        is_taken[work->target.names[partner].space] = true;
    }
    const sn_map *names = waiting_names(work);
    for (int space = 0; space < work->source.spaces.count; space++)
        if (work->space_of[space] == SN_NONE && names[space].count > 0 &&
            !choose_space(work, space, &names[space], is_taken, err))
            return false;
    return true;
}

static bool send_all_into(matching *work, const char *into, sn_error *err) {
    const sn_text_list *spaces = &work->target.spaces;
    for (int chosen = 0; chosen < spaces->count; chosen++) {
        if (!sn_text_equal(spaces->items[chosen], into)) continue;
        for (int space = 0; space < work->source.spaces.count; space++)
            work->space_of[space] = chosen;
        return true;
    }
    return sn_fail(err, SN_ERR_INPUT, "the first file has no namespace \"%s\"%s", into,
                   sn_text_suggestion(work->arena, into, spaces->items, spaces->count));
}

bool sn_match_by_name(sn_arena *arena, const sn_scene *source, const sn_scene *target, const char *into, sn_match *out,
                      sn_error *err) {
    matching work = {arena, side_of(arena, source), side_of(arena, target)};
    work.space_of = SN_ARRAY_UNSET(arena, int, work.source.spaces.count);
    for (int space = 0; space < work.source.spaces.count; space++)
        work.space_of[space] = SN_NONE;
    if (!into) pair_up(&work, BY_FULL_NAME);
    if (!(into ? send_all_into(&work, into, err) : choose_spaces(&work, err))) return false;
    pair_up(&work, BY_BARE_NAME_AND_KIND);
    pair_up(&work, BY_BARE_NAME);
    *out = (sn_match){work.source.partner, work.target.partner};
    return true;
}
