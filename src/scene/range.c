#include "scene/range.h"

#include "base/map.h"

#include <float.h>

#define MOST_WEIGHT (FLT_MAX / 100) /* FBX stores percentages */

static bool all_within(const double *values, int count, double most) {
    bool within = true;
    for (int i = 0; i < count; i++)
        within &= fabs(values[i]) <= most;
    return within;
}

static bool vectors_fit(const sn_vec3 *vectors, int count) {
    for (int i = 0; i < count; i++)
        if (!all_within(vectors[i].at, 3, FLT_MAX)) return false;
    return true;
}

static bool affine_fits(const sn_affine *matrix) {
    return vectors_fit(matrix->axes, 3) && vectors_fit(&matrix->origin, 1);
}

static bool all_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i])) return false;
    return true;
}

static bool mesh_fits(const sn_mesh *mesh) {
    for (int m = 0; m < mesh->morph_count; m++) {
        const sn_morph *morph = &mesh->morphs[m];
        for (int i = 0; i < morph->shape_count; i++)
            if (!all_finite(morph->shapes[i].offsets, 3 * (size_t)morph->shapes[i].count)) return false;
    }
    return all_finite(mesh->points, 3 * (size_t)mesh->point_count);
}

static bool skin_fits(const sn_skin *skin) {
    for (int i = 0; i < skin->joint_count; i++)
        if (!affine_fits(&skin->joints[i].inverse_bind) || !affine_fits(&skin->joints[i].bind_world)) return false;
    return true;
}

static bool is_new(sn_arena *arena, sn_map *seen, const void *shared) {
    if (!shared || sn_map_get_pointer(seen, shared) != SN_NONE) return false;
    sn_map_put_pointer(arena, seen, shared, 0);
    return true;
}

/* NULL if all of it fits. */
static const char *oversized_part(sn_arena *arena, sn_map *seen, const sn_node *node) {
    const sn_transform *t = &node->transform;
    const sn_vec3 parts[] = {t->translation,           t->rotation,          t->scale,
                             t->pre_rotation,          t->post_rotation,     t->rotation_offset,
                             t->rotation_pivot,        t->scale_offset,      t->scale_pivot,
                             node->geometric.position, node->geometric.scale};
    if (!vectors_fit(parts, SN_COUNT(parts))) return "transform";
    if (is_new(arena, seen, node->mesh) && !mesh_fits(node->mesh)) return "mesh";
    return is_new(arena, seen, node->skin) && !skin_fits(node->skin) ? "skin" : NULL;
}

static bool curve_fits(const sn_curve *curve, double most) {
    return !curve || all_within(curve->values, curve->key_count, most);
}

static bool track_fits(const sn_track *track) {
    double most = track->channel == SN_CHANNEL_MORPH ? MOST_WEIGHT : FLT_MAX;
    for (int part = 0; part < sn_channel_width(track->channel); part++)
        if (!curve_fits(track->curves[part], most)) return false;
    return true;
}

static bool layer_fits(const sn_layer *layer) {
    for (int i = 0; i < layer->foreign_count; i++)
        if (!curve_fits(layer->foreign_curves[i].curve, FLT_MAX)) return false;
    return curve_fits(layer->weight_curve, MOST_WEIGHT);
}

static bool check_take(const sn_scene *scene, const sn_take *take, sn_error *err) {
    for (int l = 0; l < take->layers.count; l++) {
        const sn_layer *layer = &take->layers.items[l];
        if (!layer_fits(layer))
            return sn_fail(err, SN_ERR_INPUT,
                           "take \"%s\": the numbers in the keys of layer \"%s\" are too large to write", take->name,
                           layer->name);
        for (int i = 0; i < layer->tracks.count; i++)
            if (!track_fits(&layer->tracks.items[i]))
                return sn_fail(err, SN_ERR_INPUT,
                               "take \"%s\": the numbers in the keys of \"%s\" are too large to write", take->name,
                               scene->nodes.items[layer->tracks.items[i].node].name);
    }
    return true;
}

static bool check_nodes(sn_arena *scratch, const sn_scene *scene, sn_error *err) {
    sn_map seen = {0};
    for (int i = 0; i < scene->nodes.count; i++) {
        const sn_node *node = &scene->nodes.items[i];
        const char *part = oversized_part(scratch, &seen, node);
        if (part)
            return sn_fail(err, SN_ERR_INPUT, "the numbers in the %s of \"%s\" are too large to write", part,
                           node->name);
    }
    return true;
}

bool sn_scene_check_range(const sn_scene *scene, sn_error *err) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    bool fits = check_nodes(scratch, scene, err);
    sn_arena_free(scratch);
    for (int i = 0; fits && i < scene->takes.count; i++)
        fits = check_take(scene, &scene->takes.items[i], err);
    return fits;
}
