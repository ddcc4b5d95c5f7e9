#include "cutscene/likeness.h"

#include "base/text.h"
#include "base/unique.h"
#include "scene/sampler.h"

static const double SAME = 1e-4; /* relative, or in degrees and scene units near zero */

static const double SAME_BONE = 0.02; /* of its length */

enum { COMPARED_POINTS = 16, FEWEST_TELLING_BONES = 4 };

static bool is_tagged(const sn_asset *asset, const sn_node *node) {
    return sn_tag_names_node(&asset->tag) && sn_text_equal(node->name, asset->tag.name);
}

/* Repeated names pair in their order. A prop's tagged node may have another name in each shot. */
static const char *key_of(sn_names_in_use *used, const sn_asset *asset, const sn_node *node, bool pairs_tagged) {
    return sn_claim_name(used,
                         pairs_tagged && is_tagged(asset, node) ? ":" : sn_tag_local_name(&asset->tag, node->name));
}

int *sn_pair_asset_nodes(sn_arena *arena, const sn_cast_pair *pair) {
    int *partners = SN_ARRAY_UNSET(arena, int, pair->source->nodes.count);
    sn_arena *scratch = sn_arena_child(arena);
    bool pairs_tagged = sn_tag_names_node(&pair->source->tag) && sn_tag_names_node(&pair->target->tag);
    sn_names_in_use theirs = {scratch}, ours = {scratch};
    sn_map by_key = {0};
    for (int i = 0; i < pair->target->nodes.count; i++) {
        int node = pair->target->nodes.items[i];
        sn_map_put_text(scratch, &by_key,
                        key_of(&theirs, pair->target, &pair->target_scene->nodes.items[node], pairs_tagged), node);
    }
    for (int i = 0; i < pair->source->nodes.count; i++) {
        const sn_node *node = &pair->source_scene->nodes.items[pair->source->nodes.items[i]];
        partners[i] = sn_map_get_text(&by_key, key_of(&ours, pair->source, node, pairs_tagged));
    }
    sn_arena_free(scratch);
    return partners;
}

static bool fail_for_joint(const sn_cast_pair *pair, const char *verb, const sn_node *joint, const char *rest,
                           sn_error *err) {
    return sn_fail(err, SN_ERR_INPUT,
                   "\"%s\" has another skeleton than before: it %s the joint \"%s\"%s; `sinew cutscene ingest` puts "
                   "shots on one rig",
                   pair->source->tag.role, verb, sn_name_without_namespace(joint->name), rest);
}

bool sn_check_same_skeleton(sn_arena *arena, const sn_cast_pair *pair, const int *partners, sn_error *err) {
    const sn_node *sources = pair->source_scene->nodes.items, *targets = pair->target_scene->nodes.items;
    sn_map forth = {0}, back = {0};
    for (int i = 0; i < pair->source->nodes.count; i++) {
        const sn_node *node = &sources[pair->source->nodes.items[i]];
        bool is_joint = node->kind == SN_NODE_JOINT;
        if (partners[i] == SN_NONE && is_joint) return fail_for_joint(pair, "adds", node, "", err);
        if (partners[i] == SN_NONE) continue;
        if (is_joint && node->parent != SN_NONE && sources[node->parent].kind == SN_NODE_JOINT &&
            sn_map_get(&forth, node->parent) != targets[partners[i]].parent)
            return fail_for_joint(pair, "hangs", node, " from another", err);
        sn_map_put(arena, &forth, pair->source->nodes.items[i], partners[i]);
        sn_map_put(arena, &back, partners[i], i);
    }
    for (int i = 0; i < pair->target->nodes.count; i++) {
        int node = pair->target->nodes.items[i];
        if (targets[node].kind == SN_NODE_JOINT && sn_map_get(&back, node) == SN_NONE)
            return fail_for_joint(pair, "lacks", &targets[node], "", err);
    }
    return true;
}

static bool is_near(sn_vec3 a, sn_vec3 b) {
    return sn_v3_distance(a, b) <= SAME * (1 + sn_v3_length(a));
}

static bool has_same_build(const sn_transform *a, const sn_transform *b) {
    return a->order == b->order && a->inherit == b->inherit && is_near(a->pre_rotation, b->pre_rotation) &&
           is_near(a->post_rotation, b->post_rotation) && is_near(a->rotation_offset, b->rotation_offset) &&
           is_near(a->rotation_pivot, b->rotation_pivot) && is_near(a->scale_offset, b->scale_offset) &&
           is_near(a->scale_pivot, b->scale_pivot);
}

static bool can_compare(const sn_node *a, const sn_node *b) {
    return a->mesh && b->mesh && a->mesh->point_count == b->mesh->point_count && a->mesh->point_count > 0;
}

static sn_vec3 point_of(const sn_node *node, int sample) {
    size_t point = (size_t)node->mesh->point_count * (size_t)sample / COMPARED_POINTS;
    return sn_v3_load(node->mesh->points + 3 * point);
}

/* From the first point, as the node or its skin's first joint has it. */
static sn_vec3 reach_of(const sn_node *node, int sample) {
    sn_affine to_holder = node->skin && node->skin->joint_count > 0 ? node->skin->joints[0].inverse_bind
                                                                    : sn_affine_from_trs(&node->geometric);
    return sn_affine_vector(&to_holder, sn_v3_sub(point_of(node, sample), point_of(node, 0)));
}

static bool has_same_shape(const sn_node *a, const sn_node *b) {
    for (int sample = 1; sample < COMPARED_POINTS; sample++)
        if (!is_near(reach_of(a, sample), reach_of(b, sample))) return false;
    return true;
}

static bool ends_bone(const sn_scene *scene, const sn_node *node) {
    return node->kind == SN_NODE_JOINT && node->parent != SN_NONE &&
           scene->nodes.items[node->parent].kind == SN_NODE_JOINT;
}

/* Hips and helpers slide, so a few may differ. */
static bool mostly(int agreeing, int count) {
    return agreeing * 4 >= count * 3;
}

/* A bone's offset does not depend on the pose, but it does on its parent's axes. */
static bool bones_lie_alike(const sn_cast_pair *pair, const sn_map *partners) {
    int count = 0, agreeing = 0;
    for (int i = 0; i < pair->source->nodes.count; i++) {
        int node = pair->source->nodes.items[i];
        const sn_node *a = &pair->source_scene->nodes.items[node];
        sn_vec3 theirs = pair->target_scene->nodes.items[sn_map_get(partners, node)].transform.translation;
        if (!ends_bone(pair->source_scene, a)) continue;
        count++;
        agreeing += sn_v3_distance(a->transform.translation, theirs) <= SAME_BONE * sn_v3_length(theirs) + SAME;
    }
    return count < FEWEST_TELLING_BONES || mostly(agreeing, count);
}

bool sn_has_same_bones(sn_arena *arena, const sn_cast_pair *pair) {
    const int *partners = sn_pair_asset_nodes(arena, pair);
    const sn_affine *from = sn_scene_rest_world(arena, pair->source_scene);
    const sn_affine *to = sn_scene_rest_world(arena, pair->target_scene);
    int count = 0, agreeing = 0;
    for (int i = 0; i < pair->source->nodes.count; i++) {
        int node = pair->source->nodes.items[i], partner = partners[i];
        const sn_node *joint = &pair->source_scene->nodes.items[node];
        if (!ends_bone(pair->source_scene, joint)) continue;
        count++;
        int above = partner == SN_NONE ? SN_NONE : pair->target_scene->nodes.items[partner].parent;
        if (above == SN_NONE) continue;
        double length = sn_v3_distance(to[partner].origin, to[above].origin);
        agreeing +=
            fabs(sn_v3_distance(from[node].origin, from[joint->parent].origin) - length) <= SAME_BONE * length + SAME;
    }
    return mostly(agreeing, count);
}

bool sn_built_alike(const sn_cast_pair *pair, const sn_map *partners, bool was_converted) {
    bool is_proven = false;
    for (int i = 0; i < pair->source->nodes.count; i++) {
        int node = pair->source->nodes.items[i];
        const sn_node *a = &pair->source_scene->nodes.items[node];
        const sn_node *b = &pair->target_scene->nodes.items[sn_map_get(partners, node)];
        if (!has_same_build(&a->transform, &b->transform) || sn_map_get(partners, a->parent) != b->parent) return false;
        if (can_compare(a, b) && !has_same_shape(a, b)) return false;
        if (a->camera && b->camera && fabs(sn_q_dot(a->camera->aim, b->camera->aim)) < 1 - SAME) return false;
        is_proven |= can_compare(a, b) || a->camera;
    }
    return is_proven || (!was_converted && bones_lie_alike(pair, partners));
}

static int farthest_sample(const sn_node *node, sn_vec3 across) {
    int best = 0;
    for (int sample = 1; sample < COMPARED_POINTS; sample++)
        if (sn_v3_length(sn_v3_reject(reach_of(node, sample), across)) >
            sn_v3_length(sn_v3_reject(reach_of(node, best), across)))
            best = sample;
    return best;
}

const sn_quat *sn_turns_of_meshes(const sn_pairing *pair, const sn_quat *turns) {
    sn_quat *result = SN_COPY(pair->arena, sn_quat, turns, pair->target.tree.count);
    for (int node = 0; node < pair->target.tree.count; node++) {
        if (pair->match.source_of[node] == SN_NONE) continue;
        const sn_node *own = &pair->target.scene->nodes.items[node];
        const sn_node *other = &pair->source.scene->nodes.items[pair->match.source_of[node]];
        if (own->camera && other->camera) result[node] = sn_q_mul(other->camera->aim, sn_q_inverse(own->camera->aim));
        if (!can_compare(other, own) || (own->skin && own->kind == SN_NODE_JOINT)) continue;
        /* Without their skins, since it is the nodes' own axes that count here. */
        const sn_node *to = &(sn_node){.mesh = own->mesh, .geometric = own->geometric};
        const sn_node *from = &(sn_node){.mesh = other->mesh, .geometric = other->geometric};
        int along = farthest_sample(to, sn_v3(0, 0, 0)), side = farthest_sample(to, sn_v3_unit(reach_of(to, along)));
        if (along > 0 && side > 0 && side != along)
            result[node] = sn_q_between_frames(reach_of(to, along), reach_of(to, side), reach_of(from, along),
                                               reach_of(from, side));
    }
    return result;
}
