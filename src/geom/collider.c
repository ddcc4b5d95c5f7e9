/* A mesh is cut until each part's hull is near enough, and then the parts are joined again where they can be. */
#include "geom/collider.h"

#include "geom/convex/part.h"
#include "geom/convex/primitives.h"

/* Cutting may go past the limit on shapes, since joining chooses better than stopping early does. */
enum { PARTS_FOR_EACH_SHAPE = 3, SPARE_PARTS = 8, MEASURED_SIDES = 44 };

const char *const sn_collider_names[] = {"box", "sphere", "capsule", "hull", "mesh", NULL};

sn_affine sn_collider_frame(const sn_collider *shape) {
    return sn_affine_from_trs(&(sn_trs){shape->position, shape->rotation, sn_v3(1, 1, 1)});
}

sn_shell sn_collider_surface(sn_arena *arena, const sn_collider *shape) {
    sn_affine frame = sn_collider_frame(shape);
    sn_shell shell = shape->kind < SN_COLLIDER_HULL ? sn_primitive_shell(arena, shape, MEASURED_SIDES) : shape->shell;
    return sn_shell_transformed(arena, &shell, &frame);
}

sn_collider sn_collider_around(sn_arena *arena, sn_collider_kind kind, const sn_shell *mesh, int most_points) {
    sn_collider shape = {kind, .rotation = sn_q_identity(), .shell = *mesh};
    if (kind == SN_COLLIDER_MESH) return shape;
    shape.shell = sn_hull_of(arena, mesh->points, mesh->point_count, kind == SN_COLLIDER_HULL ? most_points : 0,
                             SN_SHEET_THICKNESS);
    if (kind == SN_COLLIDER_HULL) return shape;
    shape = sn_primitive_around(kind, &shape.shell);
    shape.shell = sn_primitive_shell(arena, &shape, SN_ROUND_SIDES);
    return shape;
}

double sn_colliders_error(sn_arena *arena, const sn_shell *mesh, sn_colliders shapes, double harmless) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_shell *each = SN_ARRAY_UNSET(scratch, sn_shell, shapes.count);
    for (int i = 0; i < shapes.count; i++)
        each[i] = sn_collider_surface(scratch, &shapes.items[i]);
    sn_shell surfaces = sn_shells_together(scratch, each, shapes.count);
    sn_solid solid = sn_solid_of(scratch, mesh), wrapped = sn_solid_of(scratch, &surfaces);
    double error = sn_widest_gap(scratch, &surfaces, &solid, (sn_gap_search){harmless, HUGE_VAL, 0.02}).width;
    error = fmax(
        error,
        sn_widest_gap(scratch, &solid.shell, &wrapped, (sn_gap_search){fmax(harmless, error), HUGE_VAL, 0.02}).width);
    sn_arena_free(scratch);
    return error;
}

/* Always the worst part next. False if cancelled. */
static bool cut_parts(const sn_decomposing *work, sn_parts *parts, int most) {
    bool *is_final = SN_ARRAY(work->arena, bool, most);
    while (parts->count < most) {
        int worst = SN_NONE;
        for (int i = 0; i < parts->count; i++)
            if (!is_final[i] && (worst == SN_NONE || parts->items[i].error > parts->items[worst].error)) worst = i;
        if (worst == SN_NONE || parts->items[worst].error <= work->settings->error) break;
        if (!sn_decomposing_goes_on(work, 0.5 * parts->count / most)) return false;
        sn_part halves[2];
        is_final[worst] = !sn_part_split(work, &parts->items[worst], halves);
        if (is_final[worst]) continue;
        for (int i = 0; i < 2; i++)
            sn_part_confirm(work, &halves[i], work->settings->error);
        parts->items[worst] = halves[0];
        SN_PUSH(work->arena, *parts, halves[1]);
    }
    return true;
}

static bool decompose(const sn_decomposing *work, sn_parts *parts) {
    int most_shapes = work->settings->most_shapes;
    int most = most_shapes > 1 ? PARTS_FOR_EACH_SHAPE * most_shapes + SPARE_PARTS : 1;
    *parts = sn_connected_parts(work, SN_MAX(1, most * 2 / 3));
    /* A large ball has too many points for one hull, and would be cut up. */
    for (int i = 0; i < parts->count; i++)
        if (parts->items[i].error > work->settings->error) sn_part_try_primitives(work, &parts->items[i]);
    if (!cut_parts(work, parts, most) || !sn_parts_join(work, parts) || !sn_parts_regroup(work, parts)) return false;
    for (int i = 0; i < parts->count; i++)
        sn_part_try_primitives(work, &parts->items[i]);
    return true;
}

/* A part is only known to be within the error. The worst one, and those that are not, are measured more finely. */
static double error_reached(const sn_decomposing *work, sn_parts parts) {
    double allowed = work->settings->error, known = 0;
    for (int i = 0; i < parts.count; i++)
        known = fmax(known, parts.items[i].error);
    double reached = known;
    for (int i = 0; i < parts.count && known > allowed / 20; i++) {
        if (parts.items[i].error < fmin(known, allowed)) continue;
        sn_shell surface = sn_collider_surface(work->arena, &parts.items[i].shape);
        sn_gap_search search = {fmax(allowed / 2, 1.02 * reached), HUGE_VAL, 0.02};
        reached = fmax(reached, sn_widest_gap(work->arena, &surface, work->solid, search).width);
    }
    return reached;
}

sn_colliders sn_colliders_for(sn_arena *arena, const sn_shell *mesh, const sn_collider_settings *settings,
                              double *error) {
    sn_colliders shapes = {0};
    if (error) *error = 0;
    if (mesh->triangle_count == 0) return shapes;
    sn_arena *scratch = sn_arena_child(arena);
    sn_solid solid = sn_solid_of(scratch, mesh);
    sn_collider_settings within_reach = *settings;
    within_reach.error = fmax(settings->error, fmax(1e-5 * solid.size, 1e-6));
    sn_decomposing work = {scratch, &solid, &within_reach};
    sn_parts parts;
    bool is_done = decompose(&work, &parts);
    for (int i = 0; is_done && i < parts.count; i++) {
        sn_collider shape = parts.items[i].shape;
        if (shape.kind == SN_COLLIDER_HULL)
            shape.shell = sn_hull_without_slivers(scratch, shape.shell, sn_part_hull_settings(&work).least_thickness);
        shape.shell.points = SN_COPY(arena, sn_vec3, shape.shell.points, shape.shell.point_count);
        shape.shell.corners = SN_COPY(arena, int, shape.shell.corners, 3 * shape.shell.triangle_count);
        SN_PUSH(arena, shapes, shape);
    }
    if (is_done && error) *error = error_reached(&work, parts);
    sn_arena_free(scratch);
    return shapes;
}
