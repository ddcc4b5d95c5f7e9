#include "render/subject.h"

enum { MOST_OUTLINE_POINTS = 4096 };

static const double SMALLEST_SIZE = 1e-6; /* metres; anything smaller is drawn as a point in a scene a metre wide */

static bool is_framed(const sn_subject *subject, const sn_surface *surface) {
    bool scenery_counts = !subject->has_body && subject->bones.count == 0;
    return (surface->is_pose ? subject->frames_poses : surface->is_body || scenery_counts) &&
           sn_surface_is_visible(surface, &subject->figure);
}

static void add_outline_point(sn_arena *arena, sn_outline *outline, sn_vec3 point) {
    sn_bounds_add(&outline->bounds, point);
    SN_PUSH(arena, outline->points, point);
}

static void add_outline_facets(sn_arena *arena, sn_outline *outline, const sn_facets *facets) {
    int stride = 1 + facets->count / (MOST_OUTLINE_POINTS / 3);
    for (int i = 0; i < facets->count; i++)
        for (int corner = 0; corner < 3; corner++) {
            sn_vec3 point = sn_v3_load(facets->items[i].points[corner]);
            sn_bounds_add(&outline->bounds, point);
            if (i % stride == 0) SN_PUSH(arena, outline->points, point);
        }
}

sn_outline sn_subject_outline(sn_arena *arena, const sn_subject *subject) {
    sn_outline outline = {.bounds = sn_bounds_empty()};
    sn_arena *scratch = sn_arena_child(arena);
    sn_facets facets = {0};
    for (int i = 0; i < subject->surfaces.count; i++)
        if (is_framed(subject, &subject->surfaces.items[i]))
            sn_surface_add_facets(scratch, &subject->surfaces.items[i], &subject->figure, &facets);
    for (int i = 0; subject->surfaces.count == 0 && i < subject->shapes.count; i++)
        if (sn_drawn_shape_is_present(&subject->shapes.items[i], &subject->figure))
            sn_surface_add_facets(scratch, &subject->shapes.items[i].surface, &subject->figure, &facets);
    add_outline_facets(arena, &outline, &facets);
    sn_arena_free(scratch);

    for (int i = 0; subject->shows_bones && i < subject->bones.count; i++)
        if (!subject->figure.is_absent[subject->bones.items[i].to])
            add_outline_point(arena, &outline, subject->figure.world[subject->bones.items[i].to].origin);
    if (sn_bounds_is_empty(&outline.bounds)) add_outline_point(arena, &outline, sn_v3(0, 0, 0));
    sn_vec3 center = sn_bounds_center(&outline.bounds);
    SN_PUSH(arena, outline.points, sn_v3(center.x, outline.bounds.low.y, center.z));
    SN_PUSH(arena, outline.points, sn_v3(center.x, outline.bounds.high.y, center.z));
    return outline;
}

sn_bounds sn_subject_joint_bounds(const sn_subject *subject) {
    sn_bounds bounds = sn_bounds_empty();
    for (int i = 0; i < subject->bones.count; i++)
        sn_bounds_add(&bounds, subject->figure.world[subject->bones.items[i].to].origin);
    for (int i = 0; subject->bones.count == 0 && i < subject->surfaces.count; i++)
        sn_bounds_add(&bounds, subject->figure.world[subject->surfaces.items[i].node].origin);
    for (int i = 0; subject->bones.count == 0 && subject->surfaces.count == 0 && i < subject->shapes.count; i++)
        sn_bounds_add(&bounds, subject->figure.world[subject->shapes.items[i].surface.node].origin);
    return bounds;
}

sn_subject sn_subject_new(sn_arena *arena, sn_figure figure, bool wants_bones, sn_notes *notes) {
    sn_subject subject = {
        .figure = figure, .surfaces = sn_surfaces_of(arena, &figure, notes), .bones = sn_bones_of(arena, &figure)};
    for (int i = 0; i < subject.surfaces.count && !subject.has_body; i++) {
        const sn_surface *surface = &subject.surfaces.items[i];
        bool may_enter = figure.is_absent[surface->node];
        subject.has_body = surface->is_body && (may_enter || sn_surface_is_visible(surface, &figure));
    }
    subject.shows_bones = wants_bones || !subject.has_body;
    sn_outline outline = sn_subject_outline(arena, &subject);
    double size = sn_bounds_longest_side(&outline.bounds);
    subject.size = size > SMALLEST_SIZE ? size : 1;
    subject.frames_poses = true;
    return subject;
}

void sn_subject_show_collision(sn_arena *arena, sn_subject *subject, bool wants_bones) {
    subject->shapes = sn_drawn_shapes_of(arena, &subject->figure);
    if (subject->surfaces.count > 0 || subject->shapes.count == 0) return;
    subject->has_body = true;
    subject->shows_bones = wants_bones;
    sn_outline outline = sn_subject_outline(arena, subject);
    subject->size = fmax(sn_bounds_longest_side(&outline.bounds), SMALLEST_SIZE);
}

/* At its own frame a pose lies exactly on the body, and the two would flicker through each other. */
static void add_pose(sn_arena *arena, const sn_subject *subject, const sn_surface *surface, sn_stage *stage) {
    static const double SHRINKING = 0.001; /* of the subject's size */
    if (surface->opacity < 1) SN_PUSH(arena, stage->ghosts, (sn_ghost){.opacity = surface->opacity});
    sn_facets *facets = surface->opacity < 1 ? &SN_LAST(stage->ghosts)->facets : &stage->solids;
    int first = facets->count;
    sn_surface_add_facets(arena, surface, &subject->figure, facets);
    for (sn_facet *facet = facets->items + first; facet && facet < facets->items + facets->count; facet++)
        for (int k = 0; k < 3; k++)
            sn_v3_store(facet->points[k], sn_v3_add_scaled(sn_v3_load(facet->points[k]), sn_v3_load(facet->normals[k]),
                                                           -SHRINKING * subject->size));
}

void sn_subject_add_to_stage(sn_arena *arena, const sn_subject *subject, sn_stage *stage) {
    for (int i = 0; i < subject->surfaces.count; i++) {
        const sn_surface *surface = &subject->surfaces.items[i];
        if (!sn_surface_is_visible(surface, &subject->figure)) continue;
        if (surface->is_pose)
            add_pose(arena, subject, surface, stage);
        else
            sn_surface_add_facets(arena, surface, &subject->figure, &stage->solids);
    }
    sn_drawn_shapes_add_to_stage(arena, &subject->shapes, &subject->figure, subject->size, subject->surfaces.count == 0,
                                 stage);
    if (subject->shows_bones)
        sn_bones_add_facets(arena, &subject->bones, &subject->figure, subject->size,
                            subject->has_body ? &stage->overlay : &stage->solids);
    sn_controls_add_facets(arena, &subject->troupe, &subject->figure, subject->size, &stage->overlay);
}
