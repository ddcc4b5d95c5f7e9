#include "geom/cutting/solid.h"

#include "base/map.h"

#include <stdlib.h>

sn_solid sn_solid_of_shell(sn_arena *arena, const sn_shell *shell) {
    int count = shell->triangle_count;
    sn_solid solid = {
        {SN_COPY(arena, sn_vec3, shell->points, shell->point_count), shell->point_count, shell->point_count},
        {SN_ARRAY_UNSET(arena, sn_solid_triangle, count), count, count}};
    for (int i = 0; i < count; i++) {
        const int *corners = shell->corners + 3 * i;
        solid.triangles.items[i] = (sn_solid_triangle){{corners[0], corners[1], corners[2]}, i};
        solid.triangles.items[i].normal = sn_v3_unit(sn_solid_area(&solid, i));
    }
    return solid;
}

sn_solid sn_solid_subset(sn_arena *arena, const sn_solid *solid, const int *triangles, int count) {
    sn_arena *scratch = sn_arena_child(arena);
    /* A table of all points would make many small parts of a large solid cost the square of its size. */
    int *table = 16 * count > solid->points.count ? SN_ARRAY(scratch, int, solid->points.count) : NULL;
    sn_map map = {0};
    sn_vec3 *points = SN_ARRAY_UNSET(scratch, sn_vec3, 3 * count);
    sn_solid_triangle *kept = SN_ARRAY_UNSET(arena, sn_solid_triangle, count);
    int used = 0;
    for (int i = 0; i < count; i++) {
        kept[i] = solid->triangles.items[triangles ? triangles[i] : i];
        for (int *corner = kept[i].corners; corner < kept[i].corners + 3; corner++) {
            int index = table ? table[*corner] - 1 : sn_map_get(&map, *corner);
            if (index == SN_NONE) {
                points[index = used++] = solid->points.items[*corner];
                if (table)
                    table[*corner] = used;
                else
                    sn_map_put(scratch, &map, *corner, index);
            }
            *corner = index;
        }
    }
    sn_solid subset = {{SN_COPY(arena, sn_vec3, points, used), used, used}, {kept, count, count}};
    sn_arena_free(scratch);
    return subset;
}

void sn_solid_merge_points(sn_solid *solid, const int *new_index) {
    int kept = 0;
    for (int i = 0; i < solid->triangles.count; i++) {
        sn_solid_triangle triangle = solid->triangles.items[i];
        int *at = triangle.corners;
        for (int corner = 0; corner < 3; corner++)
            at[corner] = new_index[at[corner]];
        if (at[0] != at[1] && at[1] != at[2] && at[2] != at[0]) solid->triangles.items[kept++] = triangle;
    }
    solid->triangles.count = kept;
}

sn_box3 sn_points_bounds(const sn_solid_points *points) {
    sn_box3 box = sn_box3_empty();
    for (int i = 0; i < points->count; i++)
        sn_box3_add(&box, points->items[i]);
    return box;
}

double sn_points_precision(const sn_solid_points *points) {
    sn_box3 box = sn_points_bounds(points);
    return points->count ? 1e-10 * fmax(sn_v3_length(box.low), sn_v3_length(box.high)) : 0;
}

double sn_solid_volume(const sn_solid *solid, sn_vec3 *centre) {
    sn_vec3 apex = solid->triangles.count ? sn_solid_corner(solid, 0, 0) : sn_v3(0, 0, 0), moment = sn_v3(0, 0, 0);
    double sum = 0;
    for (int i = 0; i < solid->triangles.count; i++) {
        sn_vec3 a = sn_v3_sub(sn_solid_corner(solid, i, 0), apex), b = sn_v3_sub(sn_solid_corner(solid, i, 1), apex);
        sn_vec3 c = sn_v3_sub(sn_solid_corner(solid, i, 2), apex);
        double part = sn_v3_dot(a, sn_v3_cross(b, c));
        sum += part;
        moment = sn_v3_add_scaled(moment, sn_v3_add(sn_v3_add(a, b), c), part);
    }
    if (centre) *centre = sum != 0 ? sn_v3_add_scaled(apex, moment, 0.25 / sum) : apex;
    return sum / 6;
}

/* A stable counting sort. */
static void sort_uses(sn_arena *arena, const sn_edge_use *from, sn_edge_use *to, int count, int points, bool by_low) {
    int *starts = SN_ARRAY(arena, int, points + 1);
    for (int i = 0; i < count; i++)
        starts[(by_low ? from[i].low : from[i].high) + 1]++;
    for (int i = 0; i < points; i++)
        starts[i + 1] += starts[i];
    for (int i = 0; i < count; i++)
        to[starts[by_low ? from[i].low : from[i].high]++] = from[i];
}

sn_edge_use *sn_solid_edge_uses(sn_arena *arena, const sn_solid *solid) {
    int count = 3 * solid->triangles.count;
    sn_edge_use *uses = SN_ARRAY_UNSET(arena, sn_edge_use, count);
    for (int i = 0; i < count; i++) {
        const int *corners = solid->triangles.items[i / 3].corners;
        int from = corners[i % 3], to = corners[(i + 1) % 3];
        uses[i] = (sn_edge_use){SN_MIN(from, to), SN_MAX(from, to), i / 3, from < to ? 1 : -1};
    }
    sn_arena *scratch = sn_arena_child(arena);
    sn_edge_use *between = SN_ARRAY_UNSET(scratch, sn_edge_use, count);
    sort_uses(scratch, uses, between, count, solid->points.count, false);
    sort_uses(scratch, between, uses, count, solid->points.count, true);
    sn_arena_free(scratch);
    return uses;
}

int sn_edge_uses_end(const sn_edge_use *uses, int count, int first) {
    int end = first + 1;
    while (end < count && uses[end].low == uses[first].low && uses[end].high == uses[first].high)
        end++;
    return end;
}

sn_edges sn_solid_open_edges(sn_arena *arena, const sn_solid *solid) {
    sn_arena *scratch = sn_arena_child(arena);
    const sn_edge_use *uses = sn_solid_edge_uses(scratch, solid);
    sn_edges open = {0};
    for (int first = 0, end, count = 3 * solid->triangles.count; first < count; first = end) {
        end = sn_edge_uses_end(uses, count, first);
        int balance = 0, low = uses[first].low, high = uses[first].high;
        for (int i = first; i < end; i++)
            balance += uses[i].direction;
        for (int i = 0; low != high && i < abs(balance); i++)
            SN_PUSH(arena, open, balance > 0 ? (sn_edge){low, high} : (sn_edge){high, low});
    }
    sn_arena_free(scratch);
    return open;
}
