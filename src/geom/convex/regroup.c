/* Halving and joining can only undo cuts, and leaves a ring in 16 parts where 11 would do. This moves the cuts. */
#include "geom/convex/part.h"

#include "base/map.h"
#include "geom/convex/queue.h"

enum { NEIGHBOURS = 4 };

#define HOPELESS 4 /* errors: one cut seldom does more than quarter a gap */

typedef struct regrouping {
    const sn_decomposing *work;
    sn_parts parts; /* only grows */
    SN_LIST(sn_box3) bounds;
    SN_LIST(bool) is_gone;
    sn_map tried;
} regrouping;

static void add_part(regrouping *group, const sn_part *part) {
    sn_arena *arena = group->work->arena;
    SN_PUSH(arena, group->parts, *part);
    SN_PUSH(arena, group->bounds, sn_shell_bounds(&(sn_shell){part->outline.count, 0, part->outline.items}));
    SN_PUSH(arena, group->is_gone, false);
}

/* Those whose bounds touch the part's, the nearest first. Returns their number. */
static int find_neighbours(const regrouping *group, int part, int found[NEIGHBOURS]) {
    const sn_box3 *own = &group->bounds.items[part];
    sn_queue nearest = {0};
    for (int i = 0; i < group->parts.count; i++) {
        const sn_box3 *other = &group->bounds.items[i];
        bool touches = i != part && !group->is_gone.items[i];
        for (int axis = 0; axis < 3; axis++)
            touches = touches && fmax(own->low.at[axis] - other->high.at[axis],
                                      other->low.at[axis] - own->high.at[axis]) < group->work->settings->error;
        if (touches)
            sn_queue_push(group->work->arena, &nearest,
                          sn_v3_distance(sn_v3_add(own->low, own->high), sn_v3_add(other->low, other->high)), i);
    }
    int count = 0;
    while (nearest.count && count < NEIGHBOURS)
        found[count++] = sn_queue_pop(&nearest).index;
    return count;
}

static bool is_new(regrouping *group, const int three[3]) {
    int64_t low = SN_MIN(three[0], SN_MIN(three[1], three[2])), high = SN_MAX(three[0], SN_MAX(three[1], three[2]));
    int64_t key = low << 40 | high << 20 | (three[0] + three[1] + three[2]);
    if (sn_map_get(&group->tried, key) != SN_NONE) return false;
    sn_map_put(group->work->arena, &group->tried, key, 0);
    return true;
}

static bool try_three(regrouping *group, const int three[3]) {
    const sn_decomposing *work = group->work;
    if (!is_new(group, three)) return false;
    sn_decomposing trial = {sn_arena_child(work->arena), work->solid, work->settings};
    const sn_part *members[] = {&group->parts.items[three[0]], &group->parts.items[three[1]],
                                &group->parts.items[three[2]]};
    double error = work->settings->error, hopeless = HOPELESS * error;
    sn_part whole = sn_part_of_several(&trial, members, 3, hopeless), halves[2];
    if (whole.error <= hopeless) sn_part_take_surfaces(trial.arena, &whole, members, 3);
    bool is_one = sn_part_confirm(&trial, &whole, error) <= error;
    if (!is_one &&
        (whole.error > hopeless || !sn_part_split(&trial, &whole, halves) ||
         fmax(halves[0].error, halves[1].error) > error || sn_part_confirm(&trial, &halves[0], error) > error ||
         sn_part_confirm(&trial, &halves[1], error) > error)) {
        sn_arena_free(trial.arena);
        return false;
    }
    for (int i = 0; i < 3; i++)
        group->is_gone.items[three[i]] = true;
    add_part(group, is_one ? &whole : &halves[0]);
    if (!is_one) add_part(group, &halves[1]);
    return true;
}

bool sn_parts_regroup(const sn_decomposing *work, sn_parts *parts) {
    regrouping group = {work};
    for (int i = 0; i < parts->count; i++)
        add_part(&group, &parts->items[i]);
    for (int part = 0; part < group.parts.count; part++) {
        if (!sn_decomposing_goes_on(work, 0.8 + 0.2 * fmin(1, (double)part / parts->count))) return false;
        int near[NEIGHBOURS], count = group.is_gone.items[part] ? 0 : find_neighbours(&group, part, near);
        for (int second = 1; second < count; second++)
            for (int first = 0; first < second; first++)
                if (try_three(&group, (int[]){part, near[first], near[second]})) first = second = count;
    }
    *parts = (sn_parts){0};
    for (int i = 0; i < group.parts.count; i++)
        if (!group.is_gone.items[i]) SN_PUSH(work->arena, *parts, group.parts.items[i]);
    return true;
}
