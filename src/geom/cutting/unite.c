/* Each triangle is divided where others meet it. A part stays if it has nothing in front and something behind, by the
 * winding number. */
#include "geom/cutting/unite.h"

#include "geom/cutting/box_tree.h"
#include "geom/cutting/parts.h"
#include "geom/cutting/seams.h"

enum { TRIANGLES_BETWEEN_REPORTS = 1024, STITCHINGS = 3, MANY_LINES = 16 };
static const double SLIVER = 4; /* times the tolerance: too narrow to say what is in front of it */

typedef struct segment {
    sn_vec3 from, to;
} segment;

typedef SN_LIST(segment) segments;

typedef struct layers {
    int front, back; /* how many bodies lie there */
    bool is_first;   /* of the faces in the same place that look the same way */
} layers;

typedef struct uniting {
    sn_arena *arena;
    const sn_solid *solid;
    double tolerance;
    sn_axis_probe probe;
    sn_flaw_place *flaws;
    sn_solid skin;
    int triangle;
    bool lost_part, lost_any, is_retry;
} uniting;

static layers layers_at(sn_axis_probe *probe, int triangle, sn_vec3 place, double tolerance) {
    sn_axis_probe_cast(probe, place, probe->solid->triangles.items[triangle].normal, 2 * tolerance);
    layers found = {0, 1, true};
    for (int i = 0; i < probe->hits.count; i++) {
        const sn_axis_hit *hit = &probe->hits.items[i];
        if (hit->triangle == triangle) continue;
        found.back += hit->facing;
        if (hit->distance > 2 * tolerance)
            found.front += hit->facing;
        else if (hit->facing > 0 && hit->triangle < triangle)
            found.is_first = false;
    }
    return found;
}

static void judge(uniting *work, const sn_vec3 *ring, int count) {
    sn_vec3 middle = sn_v3(0, 0, 0);
    double area = 0, around = 0;
    for (int i = 0; i < count; i++) {
        sn_vec3 next = ring[(i + 1) % count];
        middle = sn_v3_add_scaled(middle, ring[i], 1.0 / count);
        area += sn_v3_length(sn_v3_cross(sn_v3_sub(ring[i], ring[0]), sn_v3_sub(next, ring[0]))) / 2;
        around += sn_v3_distance(ring[i], next);
    }
    layers found = layers_at(&work->probe, work->triangle, middle, work->tolerance);
    if (found.front <= 0 && found.back > 0 && found.is_first) {
        sn_solid_triangle triangle = work->solid->triangles.items[work->triangle];
        for (int i = 0, first = work->skin.points.count; i < count; i++) {
            SN_PUSH(work->arena, work->skin.points, ring[i]);
            if (i >= 2)
                SN_PUSH(work->arena, work->skin.triangles,
                        (sn_solid_triangle){{first, first + i - 1, first + i}, triangle.source, triangle.normal});
        }
        return;
    }
    work->lost_part = true;
    if (area <= SLIVER * work->tolerance * around) return;
    work->lost_any = true;
    if (work->is_retry || (found.front == 1 && found.back == 1)) return;
    sn_flaw flaw = found.front < 0 || found.back < 0 ? SN_FLAW_INSIDE_OUT
                   : found.front + found.back > 0    ? SN_FLAW_OVERLAP
                                                     : SN_FLAW_FLAT;
    if (area > work->flaws[flaw].area) work->flaws[flaw] = (sn_flaw_place){area, middle};
}

/* Keeps the part that is more than `margin` along `inward` from `origin`. */
static bool clip(segment *line, sn_vec3 origin, sn_vec3 inward, double margin) {
    double from = sn_v3_dot(sn_v3_sub(line->from, origin), inward) - margin;
    double to = sn_v3_dot(sn_v3_sub(line->to, origin), inward) - margin;
    if (from <= 0 && to <= 0) return false;
    if (from < 0)
        line->from = sn_v3_lerp(line->from, line->to, from / (from - to));
    else if (to < 0)
        line->to = sn_v3_lerp(line->from, line->to, from / (from - to));
    return true;
}

/* Copies the lines that pass through a convex ring, and not merely along it, and returns their number. */
static int lines_through(const uniting *work, const sn_vec3 *ring, int count, const segment *lines, int line_count,
                         segment *through, segment *clipped) {
    for (int i = 0; i < line_count; i++)
        through[i] = clipped[i] = lines[i];
    for (int k = 0; k < count && line_count; k++) {
        sn_vec3 inward = sn_v3_cross(work->solid->triangles.items[work->triangle].normal,
                                     sn_v3_direction(ring[k], ring[(k + 1) % count]));
        int kept = 0;
        for (int i = 0; i < line_count; i++)
            if (clip(&clipped[i], ring[k], inward, work->tolerance)) {
                through[kept] = through[i];
                clipped[kept++] = clipped[i];
            }
        line_count = kept;
    }
    return line_count;
}

/* A plane with a good share of the lines on each side. Cutting along the lines themselves would peel a ring of them off
 * one by one, at the square of the cost. */
static bool find_halving(const segment *lines, int count, double tolerance, sn_vec3 *origin, sn_vec3 *across) {
    if (count < MANY_LINES) return false;
    sn_box3 box = sn_box3_empty();
    *origin = sn_v3(0, 0, 0);
    for (int i = 0; i < count; i++) {
        sn_vec3 middle = sn_v3_lerp(lines[i].from, lines[i].to, 0.5);
        sn_box3_add(&box, middle);
        *origin = sn_v3_add_scaled(*origin, middle, 1.0 / count);
    }
    int axis = sn_v3_main_axis(sn_v3_sub(box.high, box.low)), below = 0, above = 0;
    for (int i = 0; i < count; i++) {
        below += fmax(lines[i].from.at[axis], lines[i].to.at[axis]) < origin->at[axis] - tolerance;
        above += fmin(lines[i].from.at[axis], lines[i].to.at[axis]) > origin->at[axis] + tolerance;
    }
    *across = sn_v3_axis(axis);
    return SN_MIN(below, above) > count / 8;
}

static void divide(uniting *work, sn_arena *scratch, const sn_vec3 *ring, int count, const segment *all,
                   int all_count) {
    segment *lines = SN_ARRAY_UNSET(scratch, segment, 2 * all_count);
    int line_count = lines_through(work, ring, count, all, all_count, lines, lines + all_count);
    if (line_count == 0) {
        judge(work, ring, count);
        return;
    }
    sn_vec3 origin, across;
    bool halves = find_halving(lines + all_count, line_count, work->tolerance, &origin, &across);
    if (!halves) {
        segment knife = lines[line_count / 2];
        lines[line_count / 2] = lines[line_count - 1];
        line_count--;
        origin = knife.from;
        across =
            sn_v3_cross(work->solid->triangles.items[work->triangle].normal, sn_v3_direction(knife.from, knife.to));
    }
    double *heights = SN_ARRAY_UNSET(scratch, double, count), low = 0, high = 0;
    for (int i = 0; i < count; i++) {
        heights[i] = sn_v3_dot(sn_v3_sub(ring[i], origin), across);
        if (fabs(heights[i]) < work->tolerance / 2) heights[i] = 0;
        low = SN_MIN(low, heights[i]);
        high = SN_MAX(high, heights[i]);
    }
    if (low == 0 || high == 0) {
        divide(work, scratch, ring, count, lines, line_count - halves);
        return;
    }
    sn_vec3 *half = SN_ARRAY_UNSET(scratch, sn_vec3, 2 * count);
    for (int side = -1; side <= 1; side += 2) {
        int size = 0;
        for (int i = 0; i < count; i++) {
            int next = (i + 1) % count;
            if (side * heights[i] >= 0) half[size++] = ring[i];
            if (heights[i] * heights[next] < 0)
                half[size++] = sn_v3_lerp(ring[i], ring[next], heights[i] / (heights[i] - heights[next]));
        }
        divide(work, scratch, half, size, lines, line_count);
    }
}

/* Adds the lines along which another triangle meets the plane of the current one. */
static void add_lines(const uniting *work, int other, segments *lines) {
    sn_vec3 origin = sn_solid_corner(work->solid, work->triangle, 0), corners[3], ends[3];
    double heights[3];
    for (int k = 0; k < 3; k++) {
        corners[k] = sn_solid_corner(work->solid, other, k);
        heights[k] = sn_v3_dot(sn_v3_sub(corners[k], origin), work->solid->triangles.items[work->triangle].normal);
        if (fabs(heights[k]) <= work->tolerance) heights[k] = 0;
    }
    int count = 0;
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        if (heights[k] == 0)
            ends[count++] = corners[k];
        else if (heights[k] * heights[next] < 0)
            ends[count++] = sn_v3_lerp(corners[k], corners[next], heights[k] / (heights[k] - heights[next]));
    }
    for (int k = 0; k < (count == 3 ? 3 : count - 1); k++)
        SN_PUSH(work->arena, *lines, (segment){ends[k], ends[(k + 1) % 3]});
}

static void take_triangle(uniting *work, segments *lines) {
    const sn_solid *solid = work->solid;
    sn_vec3 ring[3];
    for (int k = 0; k < 3; k++)
        ring[k] = sn_solid_corner(solid, work->triangle, k);
    sn_int_list *near = &work->probe.found;
    sn_box_tree_find(work->probe.tree, sn_box_around(ring, 3, work->tolerance), work->arena, near);
    lines->count = 0;
    for (int i = 0; i < near->count; i++)
        if (near->items[i] != work->triangle) add_lines(work, near->items[i], lines);
    int point_count = work->skin.points.count, triangle_count = work->skin.triangles.count;
    sn_arena *scratch = sn_arena_child(work->arena);
    work->lost_part = false;
    divide(work, scratch, ring, 3, lines->items, lines->count);
    sn_arena_free(scratch);
    if (work->lost_part) return;
    work->skin.points.count = point_count;
    work->skin.triangles.count = triangle_count;
    SN_PUSH(work->arena, work->skin.triangles, solid->triangles.items[work->triangle]);
}

static bool take_triangles(uniting *work, const sn_cut_progress *progress, sn_error *err) {
    int count = work->solid->triangles.count;
    work->skin.points = work->solid->points;
    SN_UNSHARE(work->arena, work->skin.points);
    for (segments lines = {0}; work->triangle < count; work->triangle++) {
        take_triangle(work, &lines);
        if (work->triangle % TRIANGLES_BETWEEN_REPORTS == 0 &&
            !progress->tell(progress->self, work->is_retry ? 1 : (double)work->triangle / count, err))
            return false;
    }
    return true;
}

/* Returns the area of the gaps that had to be covered. */
static double close_skin(uniting *work) {
    sn_edges open = sn_stitch(work->arena, &work->skin, work->tolerance / 16);
    for (int i = 0; i < STITCHINGS && open.count; i++)
        open = sn_stitch(work->arena, &work->skin, work->tolerance * (1 << 2 * i));
    return sn_close_holes(work->arena, &work->skin, &open);
}

/* Faces that lie about the tolerance apart are judged inconsistently, which leaves gaps. Another tolerance tells them
 * apart or takes them as one, so the skin with the smallest gaps wins. */
bool sn_unite(sn_arena *arena, sn_solid *solid, double tolerance, const sn_cut_progress *progress,
              sn_flaw_place flaws[SN_FLAW_COUNT], sn_error *err) {
    static const double factors[] = {1, 16, 1.0 / 256};
    sn_arena *scratch = sn_arena_child(arena);
    const sn_solid given = *solid;
    const sn_box_tree *tree = sn_box_tree_of_solid(scratch, &given);
    sn_box3 box = sn_points_bounds(&given.points);
    double least = HUGE_VAL, negligible = tolerance * sn_v3_distance(box.low, box.high);
    bool going = true;
    for (int i = 0; going && i < SN_COUNT(factors) && (i == 0 || least > negligible); i++) {
        sn_arena *own = sn_arena_child(scratch);
        uniting work = {own, &given, factors[i] * tolerance, {own, &given, tree}, flaws, .is_retry = i > 0};
        going = take_triangles(&work, progress, err);
        double gaps = going && work.lost_any ? close_skin(&work) : 0;
        if (gaps < least) {
            least = gaps;
            *solid = work.lost_any ? sn_solid_subset(arena, &work.skin, NULL, work.skin.triangles.count) : given;
        }
        sn_arena_free(own);
    }
    sn_arena_free(scratch);
    return going;
}

int sn_turn_outward(sn_arena *arena, sn_solid *solid, double tolerance) {
    sn_arena *scratch = sn_arena_child(arena);
    int count = solid->triangles.count, turned = 0;
    bool *turns = SN_ARRAY(scratch, bool, count), all = sn_solid_volume(solid, NULL) < 0;
    for (int i = 0; all && i < count; i++)
        solid->triangles.items[i] = sn_solid_reversed(solid->triangles.items[i]);
    sn_patches patches = sn_solid_patches(scratch, solid);
    sn_axis_probe probe = {scratch, solid, sn_box_tree_of_solid(scratch, solid)};
    for (int patch = 0; patch < patches.count; patch++) {
        sn_solid own = sn_solid_patch(scratch, solid, &patches, patch);
        if (sn_solid_volume(&own, NULL) >= 0) continue;
        const int *triangles = patches.triangles + patches.starts[patch];
        bool exposed = false;
        for (int i = 0; !exposed && i < own.triangles.count; i++) {
            sn_vec3 middle = sn_v3_lerp(sn_v3_lerp(sn_solid_corner(&own, i, 0), sn_solid_corner(&own, i, 1), 0.5),
                                        sn_solid_corner(&own, i, 2), 1.0 / 3);
            exposed = layers_at(&probe, triangles[i], middle, tolerance).front < 0;
        }
        for (int i = 0; exposed && i < own.triangles.count; i++)
            turns[triangles[i]] = true;
    }
    for (int i = 0; i < count; i++) {
        if (turns[i]) solid->triangles.items[i] = sn_solid_reversed(solid->triangles.items[i]);
        turned += turns[i] != all;
    }
    sn_arena_free(scratch);
    return turned;
}
