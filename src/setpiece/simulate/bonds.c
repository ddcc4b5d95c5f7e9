#include "setpiece/simulate/bonds.h"

#include "base/map.h"
#include "base/sort.h"
#include "geom/nearest.h"

enum { SAMPLES = 400 }; /* on each piece */
#define GAP 0.01        /* metres: surfaces this near touch */
#define FACING (-0.5)   /* the cosine between their normals */

typedef struct sample {
    sn_vec3 point, normal;
} sample;

typedef struct outline {
    int piece;
    double start; /* along the axis of the sweep */
    sn_box3 box;
    double area;
    const sn_triangle_tree *tree; /* made when first needed, like the samples */
    const sample *samples;
} outline;

static sn_vec3 area_vector(const sn_shell *shell, int triangle) {
    sn_vec3 a = sn_shell_corner(shell, triangle, 0), b = sn_shell_corner(shell, triangle, 1);
    return sn_v3_scale(sn_v3_cross(sn_v3_sub(b, a), sn_v3_sub(sn_shell_corner(shell, triangle, 2), a)), 0.5);
}

static sn_vec3 point_in(const sn_shell *shell, int triangle, sn_vec3 shares) {
    sn_vec3 point = {0};
    for (int corner = 0; corner < 3; corner++)
        point = sn_v3_add_scaled(point, sn_shell_corner(shell, triangle, corner), shares.at[corner]);
    return point;
}

/* Evenly by area, and by the golden ratio across each triangle. */
static const sample *spread_samples(sn_arena *arena, const sn_shell *shell, double area) {
    sample *samples = SN_ARRAY(arena, sample, SAMPLES);
    double before = 0;
    for (int triangle = 0, next = 0; triangle < shell->triangle_count; triangle++) {
        sn_vec3 normal = area_vector(shell, triangle);
        double size = sn_v3_length(normal) * SAMPLES / area;
        for (; next < SAMPLES && next + 0.5 < before + size; next++) {
            double out = sqrt((next + 0.5 - before) / size), across = fmod(0.5 + next * 0.6180339887498949, 1);
            sn_vec3 shares = sn_v3(1 - out, out * across, out * (1 - across));
            samples[next] = (sample){point_in(shell, triangle, shares), sn_v3_unit(normal)};
        }
        before += size;
    }
    return samples;
}

static const sn_triangle_tree *tree_of(sn_arena *arena, const sn_shell *shell) {
    sn_vec3 *corners = SN_ARRAY_UNSET(arena, sn_vec3, 3 * shell->triangle_count);
    for (int i = 0; i < 3 * shell->triangle_count; i++)
        corners[i] = shell->points[shell->corners[i]];
    return sn_triangle_tree_new(arena, corners, shell->triangle_count);
}

static bool boxes_meet(sn_box3 a, sn_box3 b) {
    for (int axis = 0; axis < 3; axis++)
        if (a.low.at[axis] > b.high.at[axis] + GAP || b.low.at[axis] > a.high.at[axis] + GAP) return false;
    return true;
}

/* Face to face, or sunk into it. */
static bool touches(sn_arena *arena, const sn_sim_model *model, const sample *at, outline *other) {
    const sn_sim_piece *piece = &model->pieces.items[other->piece];
    if (!boxes_meet((sn_box3){at->point, at->point}, other->box)) return false;
    if (piece->node == SN_NONE) return at->normal.y < FACING;
    if (!other->tree) other->tree = tree_of(arena, &piece->surface);
    sn_nearest nearest = sn_triangle_tree_nearest(other->tree, at->point);
    sn_vec3 normal = sn_v3_unit(area_vector(&piece->surface, nearest.triangle));
    if (nearest.distance <= GAP) return sn_v3_dot(normal, at->normal) < FACING;
    sn_vec3 away = sn_v3_sub(at->point, point_in(&piece->surface, nearest.triangle, nearest.shares));
    return sn_v3_dot(away, normal) < -0.999 * nearest.distance;
}

static bool move_alike(const sn_sim_model *model, const sn_sim_piece *a, const sn_sim_piece *b) {
    if (!a->path || !b->path) return a->path == b->path;
    for (int frame = 0; frame < model->most_frames; frame++)
        if (sn_move_distance(&a->path[frame], &b->path[frame], a->mass.centre, a->reach) > GAP) return false;
    return true;
}

/* `own` is no obstacle. */
static void try_bond(sn_arena *arena, sn_arena *scratch, sn_sim_model *model, outline *own, outline *other) {
    const sn_sim_piece *a = &model->pieces.items[own->piece], *b = &model->pieces.items[other->piece];
    double strength = b->is_obstacle ? a->strength * (a->is_anchored && !b->path) : fmin(a->strength, b->strength);
    if (strength <= 0 || own->area <= 0 || !move_alike(model, a, b)) return;
    if (!own->samples) own->samples = spread_samples(scratch, &a->surface, own->area);
    sn_vec3 sum = {0}, normal = {0};
    double squares = 0;
    int count = 0;
    for (const sample *at = own->samples; at < own->samples + SAMPLES; at++) {
        if (!touches(scratch, model, at, other)) continue;
        sn_vec3 arm = sn_v3_sub(at->point, a->mass.centre);
        sum = sn_v3_add(sum, arm);
        squares += sn_v3_dot(arm, arm);
        normal = sn_v3_add(normal, at->normal);
        count++;
    }
    if (count == 0) return;
    sn_vec3 mean = sn_v3_scale(sum, 1.0 / count);
    double area = own->area * count / SAMPLES, spread = squares / count - sn_v3_dot(mean, mean);
    SN_PUSH(arena, model->bonds,
            (sn_sim_bond){{own->piece, other->piece},
                          sn_v3_add(a->mass.centre, mean),
                          sn_v3_unit(normal),
                          area,
                          sqrt(fmax(spread, area / (2 * SN_PI))),
                          strength});
}

static int by_start(const void *left, const void *right) {
    const outline *a = left, *b = right;
    return a->start < b->start ? -1 : a->start > b->start ? 1 : a->piece - b->piece;
}

/* Sorted along the axis on which the pieces are spread most. */
static outline *outline_pieces(sn_arena *arena, const sn_sim_model *model, int *axis) {
    outline *outlines = SN_ARRAY(arena, outline, model->pieces.count);
    sn_box3 centres = sn_box3_empty();
    for (int i = 0; i < model->pieces.count; i++) {
        const sn_sim_piece *piece = &model->pieces.items[i];
        sn_box3 ground = {sn_v3(-HUGE_VAL, -HUGE_VAL, -HUGE_VAL), sn_v3(HUGE_VAL, model->ground, HUGE_VAL)};
        outlines[i] = (outline){.piece = i, .box = piece->node == SN_NONE ? ground : sn_shell_bounds(&piece->surface)};
        for (int triangle = 0; triangle < piece->surface.triangle_count; triangle++)
            outlines[i].area += sn_v3_length(area_vector(&piece->surface, triangle));
        if (!piece->is_obstacle) sn_box3_add(&centres, piece->mass.centre);
    }
    *axis = sn_v3_main_axis(sn_v3_sub(centres.high, centres.low));
    for (int i = 0; i < model->pieces.count; i++)
        outlines[i].start = outlines[i].box.low.at[*axis];
    sn_sort(outlines, (size_t)model->pieces.count, sizeof *outlines, by_start);
    return outlines;
}

void sn_sim_find_bonds(sn_arena *arena, sn_sim_model *model) {
    sn_arena *scratch = sn_arena_child(arena);
    const sn_sim_piece *pieces = model->pieces.items;
    sn_map linked = {0};
    for (int i = 0; i < model->joints.count; i++)
        sn_map_put(scratch, &linked, sn_sim_pair_key(model->joints.items[i].pieces), i);
    int axis = 0;
    outline *outlines = outline_pieces(scratch, model, &axis), *end = outlines + model->pieces.count;
    for (outline *a = outlines; a < end; a++) {
        for (outline *b = a + 1; b < end && b->start <= a->box.high.at[axis] + GAP; b++) {
            bool a_stays = pieces[a->piece].is_obstacle, b_stays = pieces[b->piece].is_obstacle;
            if ((a_stays && b_stays) || !boxes_meet(a->box, b->box)) continue;
            if (sn_map_get(&linked, sn_sim_pair_key((int[]){a->piece, b->piece})) != SN_NONE) continue;
            /* The smaller piece has the finer samples. */
            bool a_leads = b_stays || (!a_stays && a->area <= b->area);
            try_bond(arena, scratch, model, a_leads ? a : b, a_leads ? b : a);
        }
    }
    sn_arena_free(scratch);
}
