#include "geom/cutting/mend.h"

#include "geom/cutting/parts.h"
#include "geom/cutting/seams.h"

static const double LARGEST_HOLES = 1.0 / 3; /* of a surface's area; with more it is a sheet */
static const double LONGEST_MITRE = 3;       /* times the thickness */

static double area_of(const sn_solid *solid) {
    double area = 0;
    for (int i = 0; i < solid->triangles.count; i++)
        area += sn_v3_length(sn_solid_area(solid, i));
    return area;
}

static void drop_marked(sn_solid *solid, const bool *marked) {
    int kept = 0;
    for (int i = 0; i < solid->triangles.count; i++)
        if (!marked[i]) solid->triangles.items[kept++] = solid->triangles.items[i];
    solid->triangles.count = kept;
}

/* What they leave are T-junctions. */
static void drop_lines(sn_arena *arena, sn_solid *solid) {
    double precision = sn_points_precision(&solid->points);
    bool *marked = SN_ARRAY(arena, bool, solid->triangles.count);
    for (int i = 0; i < solid->triangles.count; i++) {
        sn_vec3 a = sn_solid_corner(solid, i, 0);
        double length =
            sn_v3_distance(a, sn_solid_corner(solid, i, 1)) + sn_v3_distance(a, sn_solid_corner(solid, i, 2));
        marked[i] = sn_v3_length(sn_solid_area(solid, i)) <= precision * length;
    }
    drop_marked(solid, marked);
}

/* Drops a triangle that repeats an earlier one, which looks the same way or, with `back_to_back`, the other way. */
static void drop_repeats(sn_arena *arena, sn_solid *solid, bool back_to_back) {
    int count = 3 * solid->triangles.count;
    const sn_edge_use *uses = sn_solid_edge_uses(arena, solid);
    bool *marked = SN_ARRAY(arena, bool, solid->triangles.count);
    int *seen = SN_ARRAY(arena, int, 2 * solid->points.count); /* on which edge a third corner was last */
    for (int first = 0, end; first < count; first = end) {
        end = sn_edge_uses_end(uses, count, first);
        for (const sn_edge_use *use = uses + first; use < uses + end; use++) {
            const int *corners = solid->triangles.items[use->triangle].corners;
            int third = corners[0] ^ corners[1] ^ corners[2] ^ use->low ^ use->high;
            int *slot = &seen[2 * third + (!back_to_back && use->direction > 0)];
            marked[use->triangle] |= *slot == first + 1;
            *slot = first + 1;
        }
    }
    drop_marked(solid, marked);
}

typedef struct neighbours {
    int count, triangles[3];
    bool disagree[3];
} neighbours;

static neighbours *neighbours_of(sn_arena *arena, const sn_solid *solid) {
    int count = 3 * solid->triangles.count;
    const sn_edge_use *uses = sn_solid_edge_uses(arena, solid);
    neighbours *all = SN_ARRAY(arena, neighbours, solid->triangles.count);
    for (int first = 0, end; first < count; first = end) {
        end = sn_edge_uses_end(uses, count, first);
        for (int k = 0; end - first == 2 && k < 2; k++) {
            neighbours *own = &all[uses[first + k].triangle];
            own->triangles[own->count] = uses[first + 1 - k].triangle;
            own->disagree[own->count++] = uses[first].direction == uses[first + 1].direction;
        }
    }
    return all;
}

/* Makes neighbours look the same way: that of the greater area. Returns how many were turned. */
static int agree(sn_arena *arena, sn_solid *solid) {
    int count = solid->triangles.count, turned = 0, queued = 0;
    const neighbours *all = neighbours_of(arena, solid);
    int *signs = SN_ARRAY(arena, int, count), *queue = SN_ARRAY_UNSET(arena, int, count);
    for (int start = 0; start < count; start++) {
        if (signs[start]) continue;
        int first = queued;
        double vote = 0;
        signs[queue[queued++] = start] = 1;
        for (int i = first; i < queued; i++) {
            const neighbours *own = &all[queue[i]];
            vote += signs[queue[i]] * sn_v3_length(sn_solid_area(solid, queue[i]));
            for (int k = 0; k < own->count; k++)
                if (!signs[own->triangles[k]]) {
                    signs[own->triangles[k]] = own->disagree[k] ? -signs[queue[i]] : signs[queue[i]];
                    queue[queued++] = own->triangles[k];
                }
        }
        for (int i = first; i < queued; i++)
            if ((signs[queue[i]] < 0) != (vote < 0)) {
                solid->triangles.items[queue[i]] = sn_solid_reversed(solid->triangles.items[queue[i]]);
                turned++;
            }
    }
    return turned;
}

/* For each point, the way out that keeps its faces a unit away: the mean normal by angle, mitred. */
static sn_vec3 *mitres(sn_arena *arena, const sn_solid *sheet) {
    sn_vec3 *sums = SN_ARRAY(arena, sn_vec3, sheet->points.count);
    double *angles = SN_ARRAY(arena, double, sheet->points.count);
    for (int i = 0; i < 3 * sheet->triangles.count; i++) {
        const sn_solid_triangle *triangle = &sheet->triangles.items[i / 3];
        int point = triangle->corners[i % 3];
        sn_vec3 here = sheet->points.items[point];
        double angle = sn_v3_angle(sn_v3_sub(sn_solid_corner(sheet, i / 3, (i + 1) % 3), here),
                                   sn_v3_sub(sn_solid_corner(sheet, i / 3, (i + 2) % 3), here));
        sums[point] = sn_v3_add_scaled(sums[point], triangle->normal, angle);
        angles[point] += angle;
    }
    for (int i = 0; i < sheet->points.count; i++)
        if (!sn_v3_is_zero(sums[i]))
            sums[i] = sn_v3_scale(sn_v3_unit(sums[i]), fmin(LONGEST_MITRE, angles[i] / sn_v3_length(sums[i])));
    return sums;
}

static void add_triangle(sn_arena *arena, sn_solid *solid, sn_solid_triangle triangle) {
    SN_PUSH(arena, solid->triangles, triangle);
    sn_vec3 area = sn_solid_area(solid, solid->triangles.count - 1);
    SN_LAST(solid->triangles)->normal = sn_v3_is_zero(area) ? sn_v3(0, 1, 0) : sn_v3_unit(area);
}

static void thicken(sn_arena *arena, sn_solid *sheet, const sn_edges *open, double thickness) {
    const sn_vec3 *outward = mitres(arena, sheet);
    int behind = sheet->points.count;
    for (int i = 0; i < behind; i++) {
        sn_vec3 place = sn_v3_add_scaled(sheet->points.items[i], outward[i], -thickness);
        SN_PUSH(arena, sheet->points, place);
    }
    for (int i = 0, count = sheet->triangles.count; i < count; i++) {
        sn_solid_triangle back = sn_solid_reversed(sheet->triangles.items[i]);
        for (int k = 0; k < 3; k++)
            back.corners[k] += behind;
        add_triangle(arena, sheet, back);
    }
    for (int i = 0; i < open->count; i++) {
        int from = open->items[i].from, to = open->items[i].to;
        add_triangle(arena, sheet, (sn_solid_triangle){{to, from, from + behind}, SN_FLAT_FACE});
        add_triangle(arena, sheet, (sn_solid_triangle){{to, from + behind, to + behind}, SN_FLAT_FACE});
    }
}

/* Of a sheet that was modelled with two sides, keeps one. */
static void keep_one_side(sn_arena *arena, sn_solid *sheet) {
    int count = sheet->triangles.count;
    drop_repeats(arena, sheet, true);
    if (sheet->triangles.count == count) {
        bool *marked = SN_ARRAY(arena, bool, count);
        for (int i = 0; i < count; i++)
            marked[i] = sn_v3_dot(sheet->triangles.items[i].normal, sheet->triangles.items[0].normal) < 0;
        drop_marked(sheet, marked);
    }
    agree(arena, sheet);
}

static void close_patch(sn_arena *arena, sn_solid *patch, const sn_mend_settings *settings, sn_mend_report *report) {
    sn_edges open = sn_solid_open_edges(arena, patch);
    double area = area_of(patch);
    int count = patch->triangles.count;
    double holes = sn_close_holes(arena, patch, &open);
    bool is_flat = fabs(sn_solid_volume(patch, NULL)) <= settings->tolerance * area;
    bool is_sheet = is_flat || (open.count && (!settings->repair || holes > LARGEST_HOLES * area));
    if (!is_sheet || settings->thickness == 0) {
        report->closed_edges += open.count;
        return;
    }
    patch->triangles.count = count;
    if (open.count == 0) keep_one_side(arena, patch);
    open = sn_solid_open_edges(arena, patch);
    thicken(arena, patch, &open, settings->thickness);
    report->thickened_sheets++;
}

static void append(sn_arena *arena, sn_solid *whole, const sn_solid *part) {
    for (int i = 0; i < part->triangles.count; i++) {
        sn_solid_triangle triangle = part->triangles.items[i];
        for (int k = 0; k < 3; k++)
            triangle.corners[k] += whole->points.count;
        SN_PUSH(arena, whole->triangles, triangle);
    }
    for (int i = 0; i < part->points.count; i++)
        SN_PUSH(arena, whole->points, part->points.items[i]);
}

static void close_all(sn_arena *arena, sn_solid *solid, const sn_mend_settings *settings, sn_mend_report *report) {
    sn_arena *scratch = sn_arena_child(arena);
    if (report->open.count) {
        drop_repeats(scratch, solid, false);
        report->turned_faces = agree(scratch, solid);
        sn_stitch(arena, solid, settings->tolerance);
    }
    sn_patches patches = sn_solid_patches(scratch, solid);
    sn_solid whole = {0};
    for (int i = 0; i < patches.count; i++) {
        sn_solid patch = sn_solid_patch(scratch, solid, &patches, i);
        close_patch(scratch, &patch, settings, report);
        append(arena, &whole, &patch);
    }
    *solid = whole;
    if (settings->repair) report->turned_faces += sn_turn_outward(scratch, solid, settings->tolerance);
    report->open.count = 0;
    sn_arena_free(scratch);
}

bool sn_mend(sn_arena *arena, sn_solid *solid, const sn_mend_settings *settings, const sn_cut_progress *progress,
             sn_mend_report *report, sn_error *err) {
    drop_lines(arena, solid);
    *report = (sn_mend_report){sn_stitch(arena, solid, settings->tolerance)};
    if (settings->repair || settings->thickness > 0) close_all(arena, solid, settings, report);
    return report->open.count || sn_unite(arena, solid, settings->tolerance, progress, report->flaws, err);
}
