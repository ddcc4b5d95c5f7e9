#include "geom/convex/part.h"

#include "geom/convex/primitives.h"
#include "geom/convex/queue.h"

#include <string.h>

/* As shares of the error. */
#define OUTLINE_TOLERANCE 0.02
#define HULL_TOLERANCE 0.1
#define KNIFE_WIDTH 0.01

enum { MOST_OUTLINE_POINTS = 512 };

double sn_knife_width(const sn_decomposing *work) {
    return fmax(KNIFE_WIDTH * fmin(work->settings->error, 0.02 * work->solid->size), 1e-6 * work->solid->size);
}

sn_hull_settings sn_part_hull_settings(const sn_decomposing *work) {
    double error = work->settings->error;
    return (sn_hull_settings){work->settings->most_points, HULL_TOLERANCE * error, fmin(SN_SHEET_THICKNESS, error / 2)};
}

static sn_gap gap_of(const sn_decomposing *work, const sn_shell *shell, double too_wide, bool is_quick) {
    return sn_widest_gap(work->arena, shell, work->solid,
                         (sn_gap_search){work->settings->error, too_wide, 0.1, is_quick});
}

void sn_part_wrap(const sn_decomposing *work, sn_part *part, double too_wide) {
    sn_hull_settings settings = sn_part_hull_settings(work);
    sn_shell hull = sn_hull_within(work->arena, part->outline.items, part->outline.count, &settings);
    part->shape = (sn_collider){SN_COLLIDER_HULL, .rotation = sn_q_identity(), .shell = hull};
    part->gap = gap_of(work, &hull, too_wide, true);
    part->error = part->gap.width;
    if (part->error <= too_wide && hull.point_count < part->outline.count)
        part->error = fmax(part->error, sn_reach_beyond(work->arena, &hull, part->outline.items, part->outline.count));
}

double sn_part_confirm(const sn_decomposing *work, sn_part *part, double too_wide) {
    if (part->error > too_wide) return part->error;
    sn_gap gap = gap_of(work, &part->shape.shell, too_wide, false);
    if (gap.width > part->gap.width) part->gap = gap;
    return part->error = fmax(part->error, gap.width);
}

void sn_part_try_primitives(const sn_decomposing *work, sn_part *part) {
    /* How much larger than the hull each may be. A mesh of a round thing is always smaller than the thing. */
    static const double most_growth[] = {
        [SN_COLLIDER_BOX] = 1.03, [SN_COLLIDER_SPHERE] = 1.16, [SN_COLLIDER_CAPSULE] = 1.14};
    double error = work->settings->error;
    if (work->settings->only_hulls || part->shape.kind != SN_COLLIDER_HULL || part->gap.width > error) return;
    sn_hull_settings exact = {.least_thickness = sn_part_hull_settings(work).least_thickness};
    sn_shell hull = sn_hull_within(work->arena, part->outline.items, part->outline.count, &exact);
    for (sn_collider_kind kind = SN_COLLIDER_BOX; kind <= SN_COLLIDER_CAPSULE; kind++) {
        if (kind != SN_COLLIDER_BOX && hull.point_count < 20) return;
        sn_collider shape = sn_primitive_around(kind, &hull);
        if (sn_primitive_volume(&shape) > most_growth[kind] * sn_shell_volume(&hull, NULL)) continue;
        sn_shell surface = sn_collider_surface(work->arena, &shape);
        bool is_same = kind == SN_COLLIDER_BOX && part->error <= error &&
                       sn_reach_beyond(work->arena, &part->shape.shell, surface.points, 8) < sn_knife_width(work);
        sn_gap gap = is_same ? part->gap : gap_of(work, &surface, error, false);
        if (gap.width > error) continue;
        shape.shell = sn_primitive_shell(work->arena, &shape, SN_ROUND_SIDES);
        part->shape = shape, part->gap = gap, part->error = gap.width;
        return;
    }
}

static void outline_and_wrap(const sn_decomposing *work, sn_part *part) {
    sn_arena *scratch = sn_arena_child(work->arena);
    int count = part->surface.point_count;
    sn_vec3 *points = SN_ARRAY_UNSET(scratch, sn_vec3, count + part->buried.count);
    if (count) memcpy(points, part->surface.points, (size_t)count * sizeof *points);
    for (int i = 0; i < part->buried.count; i++)
        points[count++] = part->buried.items[i];
    sn_hull_settings settings = sn_part_hull_settings(work);
    settings.most_points = MOST_OUTLINE_POINTS, settings.tolerance = OUTLINE_TOLERANCE * work->settings->error;
    sn_shell hull = sn_hull_within(work->arena, points, count, &settings);
    part->outline = (sn_point_list){(sn_vec3 *)hull.points, hull.point_count, hull.point_count};
    sn_arena_free(scratch);
    sn_part_wrap(work, part, HUGE_VAL);
}

/* A surface in the making, from some of another's triangles. */
typedef struct gathering {
    sn_point_list points;
    sn_int_list corners;
} gathering;

/* `number` is the point's own plus one, and 0 until it has one. */
static int gather_point(sn_arena *arena, gathering *into, sn_vec3 point, int *number) {
    if (!*number) {
        SN_PUSH(arena, into->points, point);
        *number = into->points.count;
    }
    return *number - 1;
}

static sn_shell gathered(sn_arena *arena, const gathering *from) {
    return (sn_shell){from->points.count, from->corners.count / 3,
                      SN_COPY(arena, sn_vec3, from->points.items, from->points.count),
                      SN_COPY(arena, int, from->corners.items, from->corners.count)};
}

sn_part sn_part_of_several(const sn_decomposing *work, const sn_part *const *parts, int count, double too_wide) {
    sn_part whole = {0};
    for (int part = 0; part < count; part++)
        for (int i = 0; i < parts[part]->outline.count; i++)
            SN_PUSH(work->arena, whole.outline, parts[part]->outline.items[i]);
    sn_part_wrap(work, &whole, too_wide);
    return whole;
}

void sn_part_take_surfaces(sn_arena *arena, sn_part *whole, const sn_part *const *parts, int count) {
    sn_shell *surfaces = SN_ARRAY_UNSET(arena, sn_shell, count);
    for (int part = 0; part < count; part++) {
        surfaces[part] = parts[part]->surface;
        for (int i = 0; i < parts[part]->buried.count; i++)
            SN_PUSH(arena, whole->buried, parts[part]->buried.items[i]);
    }
    whole->surface = sn_shells_together(arena, surfaces, count);
}

sn_shell sn_shells_together(sn_arena *arena, const sn_shell *shells, int count) {
    sn_shell all = {0};
    for (int i = 0; i < count; i++)
        all.point_count += shells[i].point_count, all.triangle_count += shells[i].triangle_count;
    sn_vec3 *points = SN_ARRAY_UNSET(arena, sn_vec3, all.point_count);
    int *corners = SN_ARRAY_UNSET(arena, int, 3 * all.triangle_count), first = 0;
    all.points = points, all.corners = corners;
    for (const sn_shell *shell = shells; shell < shells + count; first += shell++->point_count) {
        for (int i = 0; i < shell->point_count; i++)
            points[first + i] = shell->points[i];
        for (int i = 0; i < 3 * shell->triangle_count; i++)
            *corners++ = first + shell->corners[i];
    }
    return all;
}

static int root_of(int *parents, int point) {
    while (parents[point] != point)
        point = parents[point] = parents[parents[point]];
    return point;
}

sn_parts sn_connected_parts(const sn_decomposing *work, int most) {
    sn_arena *scratch = sn_arena_child(work->arena);
    const sn_shell *mesh = &work->solid->shell;
    int *parents = SN_ARRAY_UNSET(scratch, int, mesh->point_count);
    for (int i = 0; i < mesh->point_count; i++)
        parents[i] = i;
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        int root = root_of(parents, mesh->corners[i]);
        parents[root] = root_of(parents, mesh->corners[i - i % 3]);
    }
    double *areas = SN_ARRAY(scratch, double, mesh->point_count);
    for (int i = 0; i < mesh->triangle_count; i++)
        areas[root_of(parents, mesh->corners[3 * i])] += sn_v3_length(sn_twice_area(mesh, i)) + 1e-30;
    sn_queue largest = {0};
    for (int i = 0; i < mesh->point_count; i++)
        if (areas[i] > 0) sn_queue_push(scratch, &largest, -areas[i], i);
    int count = SN_MIN(largest.count, most), *ranks = SN_ARRAY(scratch, int, mesh->point_count);
    for (int rank = 0; largest.count; rank++)
        ranks[sn_queue_pop(&largest).index] = SN_MIN(rank, count - 1);
    gathering *surfaces = SN_ARRAY(scratch, gathering, count);
    int *numbers = SN_ARRAY(scratch, int, mesh->point_count);
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        int point = mesh->corners[i];
        gathering *into = &surfaces[ranks[root_of(parents, point)]];
        SN_PUSH(scratch, into->corners, gather_point(scratch, into, mesh->points[point], &numbers[point]));
    }
    sn_parts parts = {0};
    for (int i = 0; i < count; i++) {
        SN_PUSH(work->arena, parts, (sn_part){gathered(work->arena, &surfaces[i])});
        outline_and_wrap(work, SN_LAST(parts));
        sn_part_confirm(work, SN_LAST(parts), work->settings->error);
    }
    sn_arena_free(scratch);
    return parts;
}

void sn_part_buried_crossings(const sn_decomposing *work, const sn_part *part, sn_knife knife, sn_point_list *out) {
    const sn_shell *hull = &part->shape.shell;
    double width = sn_knife_width(work);
    for (int i = 0; i < 3 * hull->triangle_count; i++) {
        sn_vec3 from = hull->points[hull->corners[i]], to = sn_shell_corner(hull, i / 3, (i + 1) % 3);
        double low = sn_v3_dot(from, knife.normal) - knife.offset, high = sn_v3_dot(to, knife.normal) - knife.offset;
        if (low >= -width || high <= width) continue;
        sn_vec3 crossing = sn_v3_lerp(from, to, low / (low - high));
        /* A place on the surface may belong to one half alone, which has it already. */
        if (sn_solid_contains(work->solid, crossing) &&
            sn_solid_nearest(work->solid, crossing, part->gap.touch.triangle).distance > 2 * width)
            SN_PUSH(work->arena, *out, crossing);
    }
}

/* What lies before the knife. A face in the knife's plane goes with the solid behind that face. */
static sn_shell surface_before(const sn_decomposing *work, const sn_shell *surface, sn_knife knife) {
    sn_arena *scratch = sn_arena_child(work->arena);
    double width = sn_knife_width(work), *heights = SN_ARRAY_UNSET(scratch, double, surface->point_count);
    for (int i = 0; i < surface->point_count; i++) {
        double height = sn_v3_dot(surface->points[i], knife.normal) - knife.offset;
        heights[i] = fabs(height) <= width ? 0 : height;
    }
    gathering kept = {0};
    int *numbers = SN_ARRAY(scratch, int, surface->point_count);
    for (int triangle = 0; triangle < surface->triangle_count; triangle++) {
        const int *corners = surface->corners + 3 * triangle;
        double a = heights[corners[0]], b = heights[corners[1]], c = heights[corners[2]];
        bool is_in_plane = a == 0 && b == 0 && c == 0;
        if (is_in_plane ? sn_v3_dot(sn_twice_area(surface, triangle), knife.normal) >= 0 : a <= 0 && b <= 0 && c <= 0)
            continue;
        int polygon[4], count = 0;
        for (int i = 0; i < 3; i++) {
            int from = corners[i], to = corners[(i + 1) % 3];
            if (heights[from] >= 0)
                polygon[count++] = gather_point(scratch, &kept, surface->points[from], &numbers[from]);
            if (heights[from] * heights[to] >= 0) continue;
            double share = heights[from] / (heights[from] - heights[to]);
            polygon[count++] =
                gather_point(scratch, &kept, sn_v3_lerp(surface->points[from], surface->points[to], share), &(int){0});
        }
        for (int i = 0; i < 3 * (count - 2); i++)
            SN_PUSH(scratch, kept.corners, polygon[i % 3 ? i / 3 + i % 3 : 0]);
    }
    sn_shell shell = gathered(work->arena, &kept);
    sn_arena_free(scratch);
    return shell;
}

bool sn_part_cut(const sn_decomposing *work, const sn_part *part, sn_knife knife, sn_part halves[2]) {
    for (int side = 0; side < 2; side++) {
        knife = (sn_knife){sn_v3_scale(knife.normal, -1), -knife.offset};
        sn_part *half = &halves[side];
        *half = (sn_part){surface_before(work, &part->surface, knife)};
        if (half->surface.triangle_count == 0) return false;
        for (int i = 0; i < part->buried.count; i++)
            if (sn_v3_dot(part->buried.items[i], knife.normal) >= knife.offset - sn_knife_width(work))
                SN_PUSH(work->arena, half->buried, part->buried.items[i]);
        sn_part_buried_crossings(work, part, knife, &half->buried);
    }
    outline_and_wrap(work, &halves[0]);
    outline_and_wrap(work, &halves[1]);
    return true;
}
