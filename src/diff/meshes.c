/* Meshes and skins. Formats split points and faces in their own ways, so unless two meshes are built alike, a point is
 * compared with all that lay where it lies. */
#include "diff/changes.h"

#include "diff/near_points.h"
#include "scene/skinning.h"

#include <string.h>

enum { MOST_TWINS = 64, MOST_CORNERS_TRIED = 256 };
#define TWIN_RADIUS 1e-4       /* metres */
#define WEIGHT_TOLERANCE 0.005 /* weights and colours may be stored as bytes */
#define UV_TOLERANCE 1e-4
#define NORMAL_TOLERANCE 0.02 /* about a degree */

/* A mesh where it stands in the world. */
typedef struct surface {
    int index;
    const sn_node *node;
    const sn_mesh *mesh;
    const sn_affine *world;
    float *points, *normals, *morphed;
    int *corner_faces;
    sn_packed_lists corners; /* of each point */
} surface;

typedef struct mesh_pair {
    sn_comparison *diff;
    sn_arena *arena;
    surface old, now;
    const char *label;
    bool same_build;
    sn_packed_lists twins; /* the earlier points at each later one, unless they are built alike */
    double *weights;       /* zeros, one for each earlier node */
    int uv_set;
} mesh_pair;

/* How much a later point or corner differs from an earlier one. */
typedef double measure(const mesh_pair *pair, int old, int now);

typedef struct finding {
    int count;
    double most;
} finding;

static void deform(const mesh_pair *pair, sn_era era, const double *morph_weights, float *points, float *normals) {
    const surface *own = era == SN_BEFORE ? &pair->old : &pair->now;
    sn_node_deform(pair->arena, pair->diff->versions[era].scene, own->index, own->world, morph_weights, points,
                   normals);
}

static surface surface_of(const sn_comparison *diff, sn_arena *arena, sn_era era, int index) {
    const sn_node *node = sn_node_in(diff, era, index);
    const sn_mesh *mesh = node->mesh;
    surface made = {index,
                    node,
                    mesh,
                    diff->versions[era].rest,
                    SN_ARRAY(arena, float, 3 * (size_t)mesh->point_count),
                    SN_ARRAY(arena, float, 3 * (size_t)mesh->corner_count),
                    SN_ARRAY(arena, float, 3 * (size_t)mesh->point_count),
                    SN_ARRAY_UNSET(arena, int, mesh->corner_count)};
    int *starts = SN_ARRAY(arena, int, mesh->point_count + 2), *corners = SN_ARRAY(arena, int, mesh->corner_count);
    for (int corner = 0; corner < mesh->corner_count; corner++)
        starts[mesh->corner_points[corner] + 2]++;
    for (int point = 0; point < mesh->point_count; point++)
        starts[point + 2] += starts[point + 1];
    for (int face = 0; face < mesh->face_count; face++) {
        for (int corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1]; corner++) {
            made.corner_faces[corner] = face;
            corners[starts[mesh->corner_points[corner] + 1]++] = corner;
        }
    }
    made.corners = (sn_packed_lists){starts, corners};
    return made;
}

static bool built_alike(const sn_mesh *a, const sn_mesh *b) {
    return a->point_count == b->point_count && a->corner_count == b->corner_count && a->face_count == b->face_count &&
           (a->face_count == 0 ||
            (memcmp(a->corner_points, b->corner_points, (size_t)a->corner_count * sizeof(int)) == 0 &&
             memcmp(a->face_starts, b->face_starts, (size_t)a->face_count * sizeof(int)) == 0));
}

static void count_gap(finding *found, double gap, double tolerance) {
    if (!(gap > tolerance && isfinite(gap))) return;
    found->count++;
    found->most = fmax(found->most, gap);
}

static finding measure_points(const mesh_pair *pair, measure *gap_of, double tolerance) {
    finding found = {0};
    for (int point = 0; point < pair->now.mesh->point_count; point++) {
        double least = pair->same_build ? gap_of(pair, point, point) : INFINITY;
        for (int i = 0; !pair->same_build && i < pair->twins.starts[point + 1] - pair->twins.starts[point]; i++)
            least = fmin(least, gap_of(pair, pair->twins.items[pair->twins.starts[point] + i], point));
        count_gap(&found, least, tolerance);
    }
    return found;
}

/* Where very many faces meet, it gives up and finds no difference. */
static double corner_gap(const mesh_pair *pair, measure *gap_of, int corner, double tolerance) {
    if (pair->same_build) return gap_of(pair, corner, corner);
    const sn_packed_lists *corners = &pair->old.corners;
    int point = pair->now.mesh->corner_points[corner], tried = 0;
    double least = INFINITY;
    for (int i = pair->twins.starts[point]; i < pair->twins.starts[point + 1]; i++) {
        int twin = pair->twins.items[i];
        for (int place = corners->starts[twin]; place < corners->starts[twin + 1]; place++) {
            least = fmin(least, gap_of(pair, corners->items[place], corner));
            if (least <= tolerance || ++tried == MOST_CORNERS_TRIED) return 0;
        }
    }
    return least;
}

static void compare_corners(const mesh_pair *pair, const char *what, bool had, bool has, measure *gap_of,
                            double tolerance) {
    sn_change change = {"mesh", had == has ? "changed" : has ? "added" : "removed", what, pair->label};
    if (had != has) sn_report(pair->diff, change, "The %s of %s were %s", what, pair->label, change.kind);
    finding found = {0};
    for (int corner = 0; had && has && corner < pair->now.mesh->corner_count; corner++)
        count_gap(&found, corner_gap(pair, gap_of, corner, tolerance), tolerance);
    if (found.count > 0)
        sn_report(pair->diff, change, "The %s of %s changed at %d of %d corners", what, pair->label, found.count,
                  pair->now.mesh->corner_count);
}

static double floats_gap(const float *a, int index_a, const float *b, int index_b, size_t width) {
    double sum = 0;
    for (size_t i = 0; i < width; i++) {
        double gap = (double)a[width * (size_t)index_a + i] - b[width * (size_t)index_b + i];
        sum += gap * gap;
    }
    return sqrt(sum);
}

static double position_gap(const mesh_pair *pair, int old, int now) {
    return floats_gap(pair->old.points, old, pair->now.points, now, 3);
}

/* A normal of no length states no direction, and writers may give it one. */
static double normal_gap(const mesh_pair *pair, int old, int now) {
    if (sn_v3_is_zero(sn_v3_load(pair->old.normals + 3 * (size_t)old))) return 0;
    return floats_gap(pair->old.normals, old, pair->now.normals, now, 3);
}

static double color_gap(const mesh_pair *pair, int old, int now) {
    return floats_gap(pair->old.mesh->colors, old, pair->now.mesh->colors, now, 4);
}

static double uv_gap(const mesh_pair *pair, int old, int now) {
    return floats_gap(pair->old.mesh->uv_sets[pair->uv_set].uvs, old, pair->now.mesh->uv_sets[pair->uv_set].uvs, now,
                      2);
}

static const char *material_at(const surface *own, int corner) {
    int slot = own->mesh->face_slots ? own->mesh->face_slots[own->corner_faces[corner]] : 0;
    const sn_material *material = slot < own->node->materials.count ? own->node->materials.items[slot] : NULL;
    return material ? material->name : NULL;
}

static double material_gap(const mesh_pair *pair, int old, int now) {
    return !sn_text_equal(material_at(&pair->old, old), material_at(&pair->now, now));
}

static sn_vec3 morph_offset(const surface *own, int point) {
    return sn_v3_sub(sn_v3_load(own->morphed + 3 * (size_t)point), sn_v3_load(own->points + 3 * (size_t)point));
}

static double morph_gap(const mesh_pair *pair, int old, int now) {
    return sn_v3_distance(morph_offset(&pair->old, old), morph_offset(&pair->now, now));
}

/* A new joint has the place after all earlier nodes. */
static double *weight_of_joint(const mesh_pair *pair, const surface *own, int influence) {
    int node = own->node->skin->joints[own->mesh->influences[influence].joint].node;
    if (own == &pair->now) node = sn_node_was(pair->diff, node);
    return &pair->weights[node == SN_NONE ? pair->diff->nodes.counts[SN_BEFORE] : node];
}

static double weight_gap(const mesh_pair *pair, int old, int now) {
    const surface *surfaces[] = {&pair->old, &pair->now};
    const int points[] = {old, now};
    double most = 0;
    for (sn_era era = 0; era < SN_ERA_COUNT; era++) {
        const sn_mesh *mesh = surfaces[era]->mesh;
        double total = sn_mesh_total_weight(mesh, points[era]) * (era == SN_BEFORE ? -1 : 1);
        for (int i = mesh->influence_starts[points[era]]; total != 0 && i < mesh->influence_starts[points[era] + 1];
             i++)
            *weight_of_joint(pair, surfaces[era], i) += mesh->influences[i].weight / total;
    }
    for (sn_era era = 0; era < SN_ERA_COUNT; era++) {
        const int *starts = surfaces[era]->mesh->influence_starts;
        for (int i = starts[points[era]]; i < starts[points[era] + 1]; i++) {
            double *weight = weight_of_joint(pair, surfaces[era], i);
            most = fmax(most, fabs(*weight));
            *weight = 0;
        }
    }
    return most;
}

/* Points that no face uses do not show. */
static int points_without_twin(const mesh_pair *pair, const surface *own, const surface *other) {
    sn_packed_lists near = sn_near_points(pair->arena, (sn_cloud){own->points, own->mesh->point_count},
                                          (sn_cloud){other->points, other->mesh->point_count},
                                          fmax(pair->diff->tolerance.by[SN_MOVED], TWIN_RADIUS), 1);
    int count = 0;
    for (int point = 0; point < own->mesh->point_count; point++)
        count +=
            near.starts[point] == near.starts[point + 1] && own->corners.starts[point] < own->corners.starts[point + 1];
    return count;
}

static finding shape_difference(const mesh_pair *pair) {
    if (pair->same_build) return measure_points(pair, position_gap, pair->diff->tolerance.by[SN_MOVED]);
    return (finding){points_without_twin(pair, &pair->now, &pair->old) +
                     points_without_twin(pair, &pair->old, &pair->now)};
}

static long long triangle_count(const mesh_pair *pair, const sn_mesh *mesh) {
    sn_triangle *triangles;
    return sn_mesh_triangulate(pair->arena, mesh, &triangles);
}

/* A mesh that only follows a change of the rest pose has not changed itself, so it is tried in the old pose too. */
static void compare_shapes(mesh_pair *pair, const sn_affine *old_pose) {
    sn_comparison *diff = pair->diff;
    deform(pair, SN_BEFORE, NULL, pair->old.points, pair->old.normals);
    deform(pair, SN_AFTER, NULL, pair->now.points, pair->now.normals);
    finding found = shape_difference(pair);
    if (found.count > 0) {
        pair->now.world = old_pose;
        deform(pair, SN_AFTER, NULL, pair->now.points, pair->now.normals);
        found = shape_difference(pair);
    }
    const sn_mesh *old = pair->old.mesh, *now = pair->now.mesh;
    sn_change change = {"mesh", "reshaped", .node = pair->label};
    if (pair->same_build) {
        if (found.count == 0) return;
        sn_report_amount(sn_report(diff, change, "%d of the %d points of %s moved up to %s", found.count,
                                   now->point_count, pair->label, sn_length_words(diff->arena, found.most)),
                         found.most);
        return;
    }
    pair->twins = sn_near_points(pair->arena, (sn_cloud){pair->now.points, now->point_count},
                                 (sn_cloud){pair->old.points, old->point_count}, TWIN_RADIUS, MOST_TWINS);
    change.kind = "rebuilt";
    change.unseen = found.count == 0 && triangle_count(pair, old) == triangle_count(pair, now);
    if (change.unseen && !diff->same_format) return;
    if (change.unseen && old->point_count == now->point_count && old->face_count == now->face_count) {
        sn_report(diff, change, "%s has the same points, numbered or joined in another way", pair->label);
        return;
    }
    sn_report(diff, change, "%s was rebuilt %s: it has %s and %s, where it had %d and %d", pair->label,
              found.count ? "in another shape" : "on the same points",
              sn_count_words(diff->arena, now->point_count, "point"),
              sn_count_words(diff->arena, now->face_count, "face"), old->point_count, old->face_count);
}

static void compare_skins(const mesh_pair *pair) {
    bool had = pair->old.node->skin && pair->old.mesh->influence_starts;
    bool has = pair->now.node->skin && pair->now.mesh->influence_starts;
    sn_change change = {"skin", had == has ? "changed" : has ? "added" : "removed", .node = pair->label};
    if (had != has) sn_report(pair->diff, change, "The skin of %s was %s", pair->label, change.kind);
    finding found = had && has ? measure_points(pair, weight_gap, WEIGHT_TOLERANCE) : (finding){0};
    if (found.count == 0) return;
    sn_report_amount(sn_report(pair->diff, change, "The skin weights of %s changed by up to %s at %d of %d points",
                               pair->label, sn_number_words(pair->arena, found.most, 2), found.count,
                               pair->now.mesh->point_count),
                     found.most);
}

/* At full weight, and at each in-between shape that both formats can hold. */
static void compare_morph(const mesh_pair *pair, const int indices[SN_ERA_COUNT], double *const weights[SN_ERA_COUNT]) {
    const sn_morph *morph = &pair->now.mesh->morphs[indices[SN_AFTER]];
    finding worst = {0};
    for (int shape = 0; shape < morph->shape_count; shape++) {
        for (sn_era era = 0; era < SN_ERA_COUNT; era++) {
            weights[era][indices[era]] = morph->shapes[shape].full_weight;
            deform(pair, era, weights[era], era == SN_BEFORE ? pair->old.morphed : pair->now.morphed, NULL);
            weights[era][indices[era]] = 0;
        }
        finding found = measure_points(pair, morph_gap, pair->diff->tolerance.by[SN_MOVED]);
        if (found.most > worst.most) worst = found;
    }
    sn_change change = {"morph", "reshaped", morph->name, pair->label};
    if (worst.count > 0)
        sn_report_amount(sn_report(pair->diff, change, "The morph %s of %s was reshaped by up to %s at %s", morph->name,
                                   pair->label, sn_length_words(pair->arena, worst.most),
                                   sn_count_words(pair->arena, worst.count, "point")),
                         worst.most);
    if (pair->old.mesh->morphs[indices[SN_BEFORE]].shape_count != morph->shape_count)
        sn_report(pair->diff, change, "The morph %s of %s has %s in place of %d", morph->name, pair->label,
                  sn_count_words(pair->arena, morph->shape_count, "shape"),
                  pair->old.mesh->morphs[indices[SN_BEFORE]].shape_count);
}

static void compare_mesh(mesh_pair *pair, const sn_affine *old_pose) {
    const sn_mesh *old = pair->old.mesh, *now = pair->now.mesh;
    if (old->sealed_by || now->sealed_by) {
        sn_report(pair->diff, (sn_change){"data", "skipped", .node = pair->label, .unseen = true},
                  "The mesh of %s was not compared, since it is in %s", pair->label,
                  old->sealed_by ? old->sealed_by : now->sealed_by);
        return;
    }
    pair->same_build = built_alike(old, now);
    compare_shapes(pair, old_pose);
    compare_skins(pair);
    /* A format that needs normals is given flat ones. */
    if (pair->diff->same_format || (old->normals && now->normals))
        compare_corners(pair, "normals", old->normals, now->normals, normal_gap, NORMAL_TOLERANCE);
    compare_corners(pair, "colours", old->colors, now->colors, color_gap, WEIGHT_TOLERANCE);
    compare_corners(pair, "material assignments", true, true, material_gap, 0);
    for (int set = 0; set < SN_MAX(old->uv_set_count, now->uv_set_count); set++) {
        pair->uv_set = set;
        compare_corners(pair, set ? sn_text_format(pair->arena, "UVs in set %d", set + 1) : "UVs",
                        set < old->uv_set_count, set < now->uv_set_count, uv_gap, UV_TOLERANCE);
    }
    sn_pairing morphs =
        sn_pair_named(pair->arena, old->morphs, old->morph_count, now->morphs, now->morph_count, sizeof(sn_morph));
    double *weights[] = {SN_ARRAY(pair->arena, double, old->morph_count),
                         SN_ARRAY(pair->arena, double, now->morph_count)};
    for (int i = 0; i < now->morph_count; i++)
        if (morphs.partners[SN_AFTER][i] != SN_NONE)
            compare_morph(pair, (int[]){morphs.partners[SN_AFTER][i], i}, weights);
}

/* The earlier rest pose, on the later nodes and their axes. */
static const sn_affine *old_pose_of(const sn_comparison *diff) {
    sn_affine *pose = SN_COPY(diff->arena, sn_affine, diff->versions[SN_AFTER].rest, diff->nodes.counts[SN_AFTER]);
    for (int node = 0; node < diff->nodes.counts[SN_AFTER]; node++)
        if (sn_node_was(diff, node) != SN_NONE && !diff->axis_fixes[node])
            pose[node] = diff->versions[SN_BEFORE].rest[sn_node_was(diff, node)];
    return pose;
}

void sn_diff_meshes(sn_comparison *diff) {
    const sn_affine *old_pose = old_pose_of(diff);
    double *weights = SN_ARRAY(diff->arena, double, diff->nodes.counts[SN_BEFORE] + 1);
    for (int node = 0; node < diff->nodes.counts[SN_AFTER]; node++) {
        int was = sn_node_was(diff, node);
        if (was == SN_NONE) continue;
        bool had = sn_node_in(diff, SN_BEFORE, was)->mesh, has = sn_node_in(diff, SN_AFTER, node)->mesh;
        sn_change change = {"mesh", has ? "added" : "removed", .node = sn_node_label(diff, node)};
        if (had != has) sn_report(diff, change, "The mesh of %s was %s", change.node, change.kind);
        if (!had || !has) continue;
        sn_arena *scratch = sn_arena_child(diff->arena);
        mesh_pair pair = {diff,
                          scratch,
                          surface_of(diff, scratch, SN_BEFORE, was),
                          surface_of(diff, scratch, SN_AFTER, node),
                          change.node,
                          .weights = weights};
        compare_mesh(&pair, old_pose);
        sn_arena_free(scratch);
    }
}
