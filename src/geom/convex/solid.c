#include "geom/convex/solid.h"

#include <stdint.h>

enum { LEAF_SIZE = 4, MOST_DEPTH = 96, DEPTH_BY_PLACE = 48 };

typedef struct sn_solid_branch {
    sn_box3 box;
    int first, count; /* a leaf's triangles in `order`; with a count of 0, the first of two branches */
} branch;

typedef struct building {
    const sn_shell *shell;
    const sn_vec3 *middles;
    int *order;
    branch *branches;
    int branch_count;
} building;

static void build(building *work, int at, int from, int to, int depth) {
    branch *made = &work->branches[at];
    *made = (branch){sn_box3_empty(), from, to - from};
    if (to - from <= LEAF_SIZE) {
        for (int i = 3 * from; i < 3 * to; i++)
            sn_box3_add(&made->box, sn_shell_corner(work->shell, work->order[i / 3], i % 3));
        return;
    }
    sn_box3 spread = sn_box3_empty();
    for (int i = from; i < to; i++)
        sn_box3_add(&spread, work->middles[work->order[i]]);
    int axis = sn_v3_main_axis(sn_v3_sub(spread.high, spread.low)), middle = from;
    for (int i = from; i < to; i++) {
        int triangle = work->order[i];
        if (2 * work->middles[triangle].at[axis] >= spread.low.at[axis] + spread.high.at[axis]) continue;
        work->order[i] = work->order[middle];
        work->order[middle++] = triangle;
    }
    if (middle == from || middle == to || depth > DEPTH_BY_PLACE) middle = from + (to - from) / 2;
    made->first = work->branch_count, made->count = 0;
    work->branch_count += 2;
    build(work, made->first, from, middle, depth + 1);
    build(work, made->first + 1, middle, to, depth + 1);
    made->box = work->branches[made->first].box;
    sn_box3_add(&made->box, work->branches[made->first + 1].box.low);
    sn_box3_add(&made->box, work->branches[made->first + 1].box.high);
}

static uint64_t edge_hash(int from, int to) {
    uint64_t bits = ((uint64_t)from << 32 | (uint64_t)to) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9U;
    return bits ^ bits >> 29;
}

/* Each edge is walked as often one way as the other, so their hashes cancel. */
static bool is_closed(const sn_shell *shell) {
    uint64_t sum = 0;
    for (int i = 0; i < 3 * shell->triangle_count; i++) {
        int from = shell->corners[i], to = shell->corners[i - i % 3 + (i + 1) % 3];
        sum += edge_hash(from, to) - edge_hash(to, from);
    }
    return sum == 0;
}

sn_solid sn_solid_of(sn_arena *arena, const sn_shell *shell) {
    int count = shell->triangle_count;
    sn_solid solid = {*shell, is_closed(shell)};
    if (solid.is_closed && sn_shell_volume(shell, NULL) < 0) {
        int *corners = SN_ARRAY_UNSET(arena, int, 3 * count);
        for (int i = 0; i < 3 * count; i++)
            corners[i] = shell->corners[3 * count - 1 - i];
        solid.shell.corners = corners;
    }
    sn_vec3 *middles = SN_ARRAY_UNSET(arena, sn_vec3, count);
    building work = {&solid.shell, middles, SN_ARRAY_UNSET(arena, int, count), SN_ARRAY_UNSET(arena, branch, 2 * count),
                     1};
    for (int i = 0; i < count; i++) {
        sn_box3 box = sn_box3_empty();
        for (int corner = 0; corner < 3; corner++)
            sn_box3_add(&box, sn_shell_corner(&solid.shell, i, corner));
        middles[i] = sn_v3_lerp(box.low, box.high, 0.5);
        work.order[i] = i;
    }
    build(&work, 0, 0, count, 0);
    solid.branches = work.branches;
    solid.order = work.order;
    solid.size = sn_v3_distance(work.branches->box.low, work.branches->box.high);
    return solid;
}

static sn_vec3 along(sn_vec3 from, sn_vec3 edge, double part, double whole) {
    return whole > 0 ? sn_v3_add_scaled(from, edge, part / whole) : from;
}

/* By the region of the triangle's plane that the point lies over: a corner's, an edge's or the face's. */
sn_vec3 sn_nearest_on_triangle(const sn_shell *shell, int triangle, sn_vec3 point) {
    sn_vec3 a = sn_shell_corner(shell, triangle, 0), b = sn_shell_corner(shell, triangle, 1),
            c = sn_shell_corner(shell, triangle, 2);
    sn_vec3 ab = sn_v3_sub(b, a), ac = sn_v3_sub(c, a), offset = sn_v3_sub(point, a);
    double ab_a = sn_v3_dot(ab, offset), ac_a = sn_v3_dot(ac, offset);
    if (ab_a <= 0 && ac_a <= 0) return a;
    double shared = sn_v3_dot(ab, ac), ab_b = ab_a - sn_v3_dot(ab, ab), ac_b = ac_a - shared;
    if (ab_b >= 0 && ac_b <= ab_b) return b;
    double ab_c = ab_a - shared, ac_c = ac_a - sn_v3_dot(ac, ac);
    if (ac_c >= 0 && ab_c <= ac_c) return c;
    double of_c = ab_a * ac_b - ab_b * ac_a, of_b = ab_c * ac_a - ab_a * ac_c, of_a = ab_b * ac_c - ab_c * ac_b;
    if (of_c <= 0 && ab_a >= 0 && ab_b <= 0) return along(a, ab, ab_a, ab_a - ab_b);
    if (of_b <= 0 && ac_a >= 0 && ac_c <= 0) return along(a, ac, ac_a, ac_a - ac_c);
    if (of_a <= 0 && ac_b >= ab_b && ab_c >= ac_c)
        return along(b, sn_v3_sub(c, b), ac_b - ab_b, ac_b - ab_b + ab_c - ac_c);
    if (of_a < 0 || of_b < 0 || of_c < 0) return a; /* only rounding, in a triangle without area, leads here */
    double whole = of_a + of_b + of_c;
    return along(along(a, ab, of_b, whole), ac, of_c, whole);
}

static double squared_gap(const sn_box3 *box, sn_vec3 point) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double raised = SN_MAX(point.at[axis], box->low.at[axis]);
        double gap = SN_MIN(raised, box->high.at[axis]) - point.at[axis];
        sum += gap * gap;
    }
    return sum;
}

static void try_triangle(const sn_solid *solid, int triangle, sn_vec3 point, sn_touch *best) {
    sn_vec3 place = sn_nearest_on_triangle(&solid->shell, triangle, point), offset = sn_v3_sub(place, point);
    if (sn_v3_dot(offset, offset) < best->distance) *best = (sn_touch){triangle, place, sn_v3_dot(offset, offset)};
}

sn_touch sn_solid_nearest(const sn_solid *solid, sn_vec3 point, int guess) {
    sn_touch best = {.distance = HUGE_VAL}; /* squared, until the end */
    try_triangle(solid, guess, point, &best);
    struct {
        int branch;
        double gap;
    } stack[MOST_DEPTH];
    stack[0].branch = 0, stack[0].gap = 0;
    for (int depth = 1; depth-- > 0;) {
        if (stack[depth].gap >= best.distance) continue;
        const branch *at = &solid->branches[stack[depth].branch];
        for (int i = 0; i < at->count; i++)
            try_triangle(solid, solid->order[at->first + i], point, &best);
        if (at->count) continue;
        const double gaps[] = {squared_gap(&solid->branches[at->first].box, point),
                               squared_gap(&solid->branches[at->first + 1].box, point)};
        for (int i = 0; i < 2; i++, depth++) {
            int half = i ^ (gaps[0] < gaps[1]);
            stack[depth].branch = at->first + half, stack[depth].gap = gaps[half];
        }
    }
    best.distance = sqrt(best.distance);
    return best;
}

/* Along the axis, backwards and forwards from the point: how many more faces are met from behind than in front. */
static void count_exits(const sn_solid *solid, sn_vec3 point, int axis, int exits[2]) {
    int u = (axis + 1) % 3, v = (axis + 2) % 3, stack[MOST_DEPTH];
    stack[0] = exits[0] = exits[1] = 0;
    for (int depth = 1; depth-- > 0;) {
        const branch *at = &solid->branches[stack[depth]];
        if (point.at[u] < at->box.low.at[u] || point.at[u] > at->box.high.at[u] || point.at[v] < at->box.low.at[v] ||
            point.at[v] > at->box.high.at[v])
            continue;
        if (!at->count) stack[depth++] = at->first, stack[depth++] = at->first + 1;
        for (int i = 0; i < at->count; i++) {
            sn_vec3 corners[3];
            for (int corner = 0; corner < 3; corner++)
                corners[corner] = sn_v3_sub(sn_shell_corner(&solid->shell, solid->order[at->first + i], corner), point);
            int turns = 0;
            double ahead = 0;
            for (int corner = 0; corner < 3; corner++) {
                const sn_vec3 *a = &corners[(corner + 1) % 3], *b = &corners[(corner + 2) % 3];
                double share = a->at[u] * b->at[v] - a->at[v] * b->at[u];
                turns += (share > 0) - (share < 0);
                ahead += share * corners[corner].at[axis];
            }
            if (turns == 3 || turns == -3) exits[(ahead > 0) == (turns > 0)] += ahead > 0 ? 1 : -1;
        }
    }
}

bool sn_solid_contains(const sn_solid *solid, sn_vec3 point) {
    /* Models are built on grids, so a ray from a round place would run through their edges. */
    point = sn_v3_add_scaled(point, sn_v3(0.7548776662, 0.5698402910, 0.3247179572), 1e-8 * solid->size);
    int exits[2], enclosed = 0;
    for (int axis = 0; axis < 3 && axis - enclosed < 2 && enclosed < 2; axis++) {
        count_exits(solid, point, axis, exits);
        if (solid->is_closed) return exits[1] != 0;
        enclosed += exits[0] > 0 && exits[1] > 0;
    }
    return enclosed == 2;
}
