/* Joins the pair of parts whose common hull has the least error, again and again. A pair waits in the queue under a
 * quick guess at that error, and is only wrapped once it comes first. Parts need not touch: the piers of a wall with
 * windows join across its floors. */
#include "geom/convex/part.h"

#include "geom/convex/queue.h"

enum { PROBES = 4 };

#define AS_GOOD 0.1 /* a difference between two errors, as a share of what is allowed */

typedef struct pair {
    int parts[2];
    bool is_measured;
} pair;

typedef struct joining {
    const sn_decomposing *work;
    sn_parts parts; /* only grows */
    sn_vec3 *centres;
    bool *is_gone;
    SN_LIST(pair) pairs;
    sn_queue queue;
} joining;

/* From points that the common hull must hold. The distance puts near pairs before far ones that are as good. */
static double guess_error(const joining *join, int a, int b, double hopeless) {
    const sn_solid *solid = join->work->solid;
    const sn_part *first = &join->parts.items[a], *second = &join->parts.items[b];
    double error = fmax(first->error, second->error);
    for (int i = 0, near = first->gap.touch.triangle; i < PROBES && error <= hopeless; i++) {
        sn_vec3 from = i ? first->outline.items[i * first->outline.count / PROBES] : join->centres[a];
        sn_vec3 to = i ? second->outline.items[i * second->outline.count / PROBES] : join->centres[b];
        sn_vec3 between = sn_v3_lerp(from, to, 0.5);
        sn_touch touch = sn_solid_nearest(solid, between, near);
        if (touch.distance > error && !sn_solid_contains(solid, between)) error = touch.distance;
        near = touch.triangle;
    }
    return error +
           0.01 * join->work->settings->error * sn_v3_distance(join->centres[a], join->centres[b]) / solid->size;
}

static void add_pairs(joining *join, int part, double hopeless) {
    const sn_point_list *outline = &join->parts.items[part].outline;
    for (int i = 0; i < outline->count; i++)
        join->centres[part] = sn_v3_add_scaled(join->centres[part], outline->items[i], 1.0 / outline->count);
    for (int other = 0; other < part; other++) {
        if (join->is_gone[other]) continue;
        sn_queue_push(join->work->arena, &join->queue, guess_error(join, other, part, hopeless), join->pairs.count);
        SN_PUSH(join->work->arena, join->pairs, (pair){{other, part}});
    }
}

bool sn_parts_join(const sn_decomposing *work, sn_parts *parts) {
    int first_count = parts->count, count = first_count, most = work->settings->most_shapes;
    joining join = {work, *parts, SN_ARRAY(work->arena, sn_vec3, 2 * count), SN_ARRAY(work->arena, bool, 2 * count)};
    double allowed = work->settings->error;
    for (int i = 0; i < count; i++)
        add_pairs(&join, i, count > most ? HUGE_VAL : allowed);
    while (join.queue.count && (count > most || join.queue.items[0].key <= allowed)) {
        sn_queued next = sn_queue_pop(&join.queue);
        pair *both = &join.pairs.items[next.index];
        if (join.is_gone[both->parts[0]] || join.is_gone[both->parts[1]]) continue;
        if (!sn_decomposing_goes_on(work, 0.5 + 0.3 * (first_count - count) / first_count)) return false;
        sn_decomposing trial = {sn_arena_child(work->arena), work->solid, work->settings};
        double too_wide = count > most ? 1.15 * fmax(allowed, next.key) : allowed;
        const sn_part *members[] = {&join.parts.items[both->parts[0]], &join.parts.items[both->parts[1]]};
        sn_part whole = sn_part_of_several(&trial, members, 2, too_wide);
        bool comes_first =
            both->is_measured || !join.queue.count || whole.error <= join.queue.items[0].key + AS_GOOD * allowed;
        if (!comes_first || sn_part_confirm(&trial, &whole, too_wide) > too_wide) {
            both->is_measured = whole.error <= too_wide;
            sn_queue_push(work->arena, &join.queue, whole.error, next.index);
            sn_arena_free(trial.arena);
            continue;
        }
        sn_part_take_surfaces(work->arena, &whole, members, 2);
        allowed = fmax(allowed, whole.error);
        join.is_gone[both->parts[0]] = join.is_gone[both->parts[1]] = true;
        SN_PUSH(work->arena, join.parts, whole);
        add_pairs(&join, join.parts.count - 1, --count > most ? HUGE_VAL : allowed);
    }
    *parts = (sn_parts){0};
    for (int i = 0; i < join.parts.count; i++)
        if (!join.is_gone[i]) SN_PUSH(work->arena, *parts, join.parts.items[i]);
    return true;
}
