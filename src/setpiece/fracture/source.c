#include "setpiece/fracture/source.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "setpiece/shapes.h"

#include <float.h>

enum { EDGES_NAMED = 6 };
static const double SEAM_WIDTH = 1e-6; /* of the mesh's size */

static const char *place_text(sn_arena *arena, const sn_scene *scene, const sn_fracture_source *source, sn_vec3 place) {
    sn_affine canonical = sn_space_to_canonical(&scene->space), to_file = sn_affine_inverse(&canonical);
    place = sn_affine_point(&to_file, sn_v3_add(place, source->middle));
    sn_buffer text = {.arena = arena};
    for (int axis = 0; axis < 3; axis++) {
        sn_buffer_add_text(&text, axis ? ", " : "(");
        sn_buffer_add_double(&text, round(place.at[axis] * 1e4) / 1e4 + 0.0);
    }
    sn_buffer_add_text(&text, ")");
    return sn_buffer_text(&text);
}

static bool refuse_open(sn_arena *arena, const sn_scene *scene, const sn_fracture_source *source, sn_edges open,
                        sn_error *err) {
    const char **edges = SN_ARRAY(arena, const char *, open.count);
    const sn_vec3 *points = source->solid.points.items;
    for (int i = 0; i < open.count; i++)
        edges[i] = i > EDGES_NAMED
                       ? ""
                       : sn_text_format(arena, "%s to %s", place_text(arena, scene, source, points[open.items[i].from]),
                                        place_text(arena, scene, source, points[open.items[i].to]));
    return sn_fail(err, SN_ERR_INPUT,
                   "it has %d open edges: %s; --repair closes holes and turns flipped faces, and --thickness makes "
                   "sheets solid",
                   open.count, sn_text_join(arena, edges, open.count, EDGES_NAMED));
}

static bool judge(sn_arena *arena, const sn_scene *scene, const sn_fracture_source *source,
                  const sn_mend_settings *settings, const sn_mend_report *report, sn_notes *notes, sn_error *err) {
    if (report->open.count) return refuse_open(arena, scene, source, report->open, err);
    const char *name = scene->nodes.items[source->node].name, *places[SN_FLAW_COUNT] = {0};
    for (int flaw = 0; flaw < SN_FLAW_COUNT; flaw++)
        if (report->flaws[flaw].area > 0) places[flaw] = place_text(arena, scene, source, report->flaws[flaw].place);
    bool strict = !settings->repair && !report->thickened_sheets; /* thickened sheets fold and overlap at corners */
    if (strict && places[SN_FLAW_INSIDE_OUT])
        return sn_fail(err, SN_ERR_INPUT, "it is inside out at %s; --repair turns it", places[SN_FLAW_INSIDE_OUT]);
    if (strict && places[SN_FLAW_OVERLAP])
        return sn_fail(err, SN_ERR_INPUT, "it overlaps itself at %s; --repair unites its parts",
                       places[SN_FLAW_OVERLAP]);
    if (places[SN_FLAW_FLAT] && (strict || source->solid.triangles.count == 0))
        return sn_fail(err, SN_ERR_INPUT, "it is paper-thin at %s; give it a --thickness", places[SN_FLAW_FLAT]);
    if (places[SN_FLAW_FLAT] && settings->thickness == 0)
        sn_notes_add(notes, SN_NOTE_WARNING, "\"%s\" loses its paper-thin parts, as at %s; --thickness keeps them",
                     name, places[SN_FLAW_FLAT]);
    if (report->turned_faces)
        sn_notes_add(notes, SN_NOTE_INFO, "\"%s\": triangles turned: %d", name, report->turned_faces);
    if (report->closed_edges)
        sn_notes_add(notes, SN_NOTE_INFO, "\"%s\": closed holes with %d open edges", name, report->closed_edges);
    if (report->thickened_sheets)
        sn_notes_add(notes, SN_NOTE_INFO, "\"%s\": sheets thickened: %d", name, report->thickened_sheets);
    if (places[SN_FLAW_OVERLAP]) sn_notes_add(notes, SN_NOTE_INFO, "\"%s\": united parts that overlap", name);
    return true;
}

/* A skinned mesh is taken in the shape that it was bound in, where its first joint has it. */
static sn_affine mesh_to_node(const sn_node *node, const sn_affine *world, int index) {
    if (!node->skin || node->skin->joint_count == 0) return sn_affine_from_trs(&node->geometric);
    sn_affine held = sn_affine_mul(&world[node->skin->joints->node], &node->skin->joints->inverse_bind);
    sn_affine inverse = sn_affine_inverse(&world[index]);
    return sn_affine_mul(&inverse, &held);
}

static bool place_shell(sn_arena *arena, const sn_node *node, const sn_affine *world, sn_fracture_source *source,
                        sn_error *err) {
    sn_node bare = {.mesh = node->mesh, .geometric = sn_trs_identity()};
    sn_affine identity = sn_affine_identity(), whole = sn_affine_mul(world, &source->mesh_to_node);
    sn_shell stored = sn_node_shell(arena, &bare, &identity);
    for (int i = 0; i < stored.point_count; i++)
        if (!isfinite(sn_v3_length(sn_affine_point(&whole, stored.points[i]))))
            return sn_fail(err, SN_ERR_INPUT, "it has a point that is not a number");
    if (stored.triangle_count > SN_MAX_FRACTURE_TRIANGLES)
        return sn_fail(err, SN_ERR_LIMIT, "it has %d triangles, and the limit is %d", stored.triangle_count,
                       SN_MAX_FRACTURE_TRIANGLES);
    double determinant = sn_affine_determinant(&whole), stretch = 0, rounding = 0;
    if (determinant == 0) return sn_fail(err, SN_ERR_INPUT, "it is scaled to nothing");
    sn_box3 box = sn_shell_bounds(&stored);
    for (int axis = 0; axis < 3; axis++) {
        double scale = sn_v3_length(whole.axes[axis]);
        stretch = fmax(stretch, scale * (box.high.at[axis] - box.low.at[axis]));
        rounding = fmax(rounding, scale * FLT_EPSILON * fmax(fabs(box.low.at[axis]), fabs(box.high.at[axis])));
    }
    source->tolerance = fmax(SEAM_WIDTH * stretch, 2 * rounding);
    source->middle = sn_affine_point(&whole, sn_v3_lerp(box.low, box.high, 0.5));
    source->mirrored = determinant < 0;
    whole.origin = sn_v3_sub(whole.origin, source->middle);
    source->shell = sn_shell_transformed(arena, &stored, &whole);
    sn_affine from_node = *world;
    from_node.origin = sn_v3_sub(from_node.origin, source->middle);
    source->to_node = sn_affine_inverse(&from_node);
    return true;
}

bool sn_fracture_source_of(sn_arena *arena, const sn_scene *scene, const sn_affine *world, int node,
                           sn_mend_settings settings, const sn_cut_progress *progress, sn_notes *notes,
                           sn_fracture_source *source, sn_error *err) {
    const sn_node *own = &scene->nodes.items[node];
    if (!sn_mesh_require_points(own->mesh, err)) return false;
    sn_triangle *triangles = NULL;
    if (sn_mesh_triangulate(arena, own->mesh, &triangles) == 0) return sn_fail(err, SN_ERR_INPUT, "it has no faces");
    *source = (sn_fracture_source){node, own->mesh, triangles, .mesh_to_node = mesh_to_node(own, world, node)};
    if (!place_shell(arena, own, &world[node], source, err)) return false;
    source->solid = sn_solid_of_shell(arena, &source->shell);
    settings.tolerance = source->tolerance;
    sn_mend_report report;
    return sn_mend(arena, &source->solid, &settings, progress, &report, err) &&
           judge(arena, scene, source, &settings, &report, notes, err);
}
