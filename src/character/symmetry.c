/* A reflection is a half turn about the mirror's normal, with every direction then reversed. So a node's image is
 * (half turn) * (twin's rotation) * flip, where the constant flip is whatever takes a symmetric pose to itself. */
#include "character/symmetry.h"

#include "character/bind_pose.h"
#include "character/stance.h"
#include "scene/track_edit.h"

#define SYMMETRIC 0.04               /* the share of their length by which bones may miss their twins' images */
#define NO_LENGTH 1e-4               /* metres */
#define CONVENTION (15 * SN_RADIANS) /* how far twin bones may be from mirrored axes */
#define ON_AXIS (5 * SN_RADIANS)     /* a plane this near to an axis is meant to be on it */

typedef struct study {
    sn_arena *arena;
    const sn_scene *scene;
    const sn_hierarchy *tree;
    const sn_character *character;
    int *twins;
    sn_trs *pose;     /* as symmetric a one as there is */
    sn_vec3 *normals; /* of the plane about which each node is so */
} study;

static sn_quat half_turn(sn_vec3 axis) {
    return sn_q(axis.x, axis.y, axis.z, 0);
}

static sn_vec3 nearest_axis(sn_vec3 direction) {
    return sn_v3_axis(sn_v3_main_axis(direction));
}

/* The direction in which the twins under `top` lie apart, or zero. `top` may be SN_NONE for all. */
static sn_vec3 across_twins(const study *s, const sn_trs *pose, int top) {
    int first = top == SN_NONE ? 0 : s->tree->place[top], count = top == SN_NONE ? s->tree->count : s->tree->size[top];
    sn_vec3 sum = sn_v3(0, 0, 0);
    for (int place = first; place < first + count; place++) {
        int node = s->tree->order[place];
        sn_vec3 apart = sn_v3_sub(pose[node].position, pose[s->twins[node]].position);
        sum = sn_v3_add_scaled(sum, apart, sn_v3_dot(sum, apart) < 0 ? -1 : 1);
    }
    return s->character || sn_v3_is_zero(sum) ? sn_snap_to_axis(sum, ON_AXIS) : nearest_axis(sum);
}

static bool is_symmetric(const study *s, const sn_trs *pose, sn_vec3 normal) {
    int hips = s->character->joints.hips;
    double missed = 0, length = 0;
    for (int place = s->tree->place[hips] + 1; place < s->tree->place[hips] + s->tree->size[hips]; place++) {
        int node = s->tree->order[place], twin = s->twins[node], parent = s->tree->parent[node];
        if (s->scene->nodes.items[node].kind == SN_NODE_TIP) continue; /* some files have any numbers there */
        if (twin == node || s->tree->parent[twin] != s->twins[parent]) continue;
        sn_vec3 bone = sn_v3_sub(pose[node].position, pose[parent].position);
        sn_vec3 other = sn_pose_direction(pose, s->twins[parent], twin);
        missed += sn_v3_distance(bone, sn_v3_scale(sn_v3_reflect(other, normal), sn_v3_length(bone)));
        length += sn_v3_length(bone);
    }
    return missed < SYMMETRIC * length;
}

static const sn_trs *zero_pose(const study *s) {
    sn_scene zeroed = *s->scene;
    SN_UNSHARE(s->arena, zeroed.nodes);
    for (int node = 0; node < zeroed.nodes.count; node++)
        zeroed.nodes.items[node].transform.rotation = sn_v3(0, 0, 0);
    return sn_rest_pose(s->arena, &zeroed);
}

static void assign(study *s, int top, const sn_trs *pose, sn_vec3 normal) {
    for (int place = s->tree->place[top]; place < s->tree->place[top] + s->tree->size[top]; place++) {
        s->pose[s->tree->order[place]] = pose[s->tree->order[place]];
        s->normals[s->tree->order[place]] = normal;
    }
}

/* A pose that the file states is better than the T-pose, which owes a little to the takes and so to their side. */
static void pose_body(study *s, sn_vec3 normal) {
    const sn_character *character = s->character;
    int hips = character->joints.hips, top = hips;
    while (s->tree->parent[top] != SN_NONE)
        top = s->tree->parent[top];
    const sn_trs *stated = NULL;
    switch (character->reference) {
    case SN_REFERENCE_HUMANIK:
    case SN_REFERENCE_BIND: stated = sn_bind_pose(s->arena, s->scene, s->tree); break;
    case SN_REFERENCE_REST: stated = s->pose; break;
    case SN_REFERENCE_ZERO: stated = zero_pose(s); break;
    default: break;
    }
    assign(s, top, character->reference == SN_REFERENCE_ZERO ? stated : s->pose, normal);
    sn_vec3 across = stated ? across_twins(s, stated, hips) : normal;
    if (stated && is_symmetric(s, stated, across))
        assign(s, hips, stated, across);
    else
        assign(s, hips, character->t_pose, sn_v3(1, 0, 0));
}

static sn_vec3 choose_pose(study *s) {
    sn_vec3 normal = across_twins(s, s->pose, SN_NONE);
    if (s->character) {
        sn_vec3 left = sn_v3_cross(sn_v3(0, 1, 0), s->character->facing);
        normal = sn_q_unrotate(s->character->upright, nearest_axis(left));
    }
    if (sn_v3_is_zero(normal)) normal = sn_v3(1, 0, 0);
    for (int top = 0; top < s->tree->count; top++) {
        if (s->tree->parent[top] != SN_NONE) continue;
        sn_vec3 own = across_twins(s, s->pose, top); /* another skeleton may face another way */
        assign(s, top, s->pose, sn_v3_is_zero(own) ? normal : own);
    }
    if (s->character) pose_body(s, normal);
    return normal;
}

static void aim_along_limb(int *aims, const sn_limb *limb) {
    const int joints[] = {limb->collar, limb->upper, limb->middle, limb->hock, limb->end};
    for (int i = 0, last = SN_NONE; i < SN_COUNT(joints); i++) {
        if (joints[i] == SN_NONE) continue;
        if (last != SN_NONE) aims[last] = joints[i];
        last = joints[i];
    }
}

/* For each node, the one that its bone points at, or SN_NONE. The trunk has none: its small kinks are anatomy. */
static int *find_aims(const study *s) {
    const sn_hierarchy *tree = s->tree;
    const sn_joint_map *map = s->character ? &s->character->joints : NULL;
    const unsigned char *moves = sn_scene_moving_channels(s->arena, s->scene);
    int *aims = SN_ARRAY_UNSET(s->arena, int, tree->count);
    for (int node = 0; node < tree->count; node++) {
        int child = tree->first_child[node];
        bool is_bone = child != SN_NONE && tree->next_sibling[child] == SN_NONE && s->twins[child] != SN_NONE &&
                       s->scene->nodes.items[child].kind != SN_NODE_PLAIN &&
                       !((moves[child] | moves[s->twins[child]]) & SN_MOVES_POSITION);
        aims[node] = is_bone && sn_is_paired(s->twins, node) ? child : SN_NONE;
    }
    if (!map) return aims;
    for (int i = 0; i < map->tail.count; i++) {
        int joint = map->tail.items[i];
        if (s->twins[joint] == joint)
            aims[joint] = i + 1 < map->tail.count ? map->tail.items[i + 1] : tree->first_child[joint];
    }
    for (int side = 0; side < 2; side++)
        aim_along_limb(aims, &map->arms[side]);
    for (int leg = 0; leg < s->character->legs.count; leg++)
        aim_along_limb(aims, &s->character->legs.items[leg].joints);
    return aims;
}

/* The bone of each node along its own axes, or zero unless it and its twin both have one. */
static const sn_vec3 *find_bones(const study *s) {
    const int *aims = find_aims(s);
    sn_vec3 *bones = SN_ARRAY(s->arena, sn_vec3, s->tree->count);
    for (int node = 0; node < s->tree->count; node++) {
        int twin = s->twins[node], aim = aims[node];
        if (twin == SN_NONE || aim == SN_NONE || aims[twin] == SN_NONE || aims[twin] != s->twins[aim]) continue;
        double own = sn_pose_distance(s->pose, node, aim), other = sn_pose_distance(s->pose, twin, aims[twin]);
        if (fmin(own, other) > fmax(NO_LENGTH, fmax(own, other) / 2))
            bones[node] = sn_q_unrotate(s->pose[node].rotation, sn_pose_direction(s->pose, node, aim));
    }
    return bones;
}

/* Turns one of each pair of bones to be the image of the other, with all below it. Only rotations are kept up. */
static void even_out(study *s, const sn_vec3 *bones) {
    const sn_hierarchy *tree = s->tree;
    sn_quat *turns = SN_ARRAY_UNSET(s->arena, sn_quat, tree->count);
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place], twin = s->twins[node];
        turns[node] = tree->parent[node] == SN_NONE ? sn_q_identity() : turns[tree->parent[node]];
        if (!sn_v3_is_zero(bones[node]) && tree->place[twin] <= place) {
            sn_vec3 bone = sn_q_rotate(sn_q_mul(turns[node], s->pose[node].rotation), bones[node]),
                    normal = s->normals[node];
            sn_vec3 wanted = twin == node ? sn_v3_reject(bone, normal)
                                          : sn_v3_reflect(sn_q_rotate(s->pose[twin].rotation, bones[twin]), normal);
            turns[node] = sn_q_mul(sn_q_between(bone, wanted), turns[node]);
        }
        s->pose[node].rotation = sn_q_mul(turns[node], s->pose[node].rotation);
    }
}

/* A pose that was worked out from the motion has the clip's own bias. Rigs mirror axes onto axes, so the nearest flip
 * that does so is taken, if the bones about agree with it. */
static sn_quat conventional(sn_quat flip, sn_vec3 bone, sn_vec3 twin_bone) {
    sn_quat best = flip;
    double least = INFINITY;
    for (int x = 0; x < 6; x++) {
        for (int y = 0; y < 6; y++) {
            if (x % 3 == y % 3) continue;
            sn_quat snapped =
                sn_q_between_frames(sn_v3_axis(0), sn_v3_axis(1), sn_v3_scale(sn_v3_axis(x % 3), x < 3 ? 1 : -1),
                                    sn_v3_scale(sn_v3_axis(y % 3), y < 3 ? 1 : -1));
            sn_quat fit = sn_q_between(sn_q_rotate(snapped, bone), sn_v3_scale(twin_bone, -1));
            if (sn_q_angle(fit, sn_q_identity()) > CONVENTION || sn_q_angle(snapped, flip) >= least) continue;
            least = sn_q_angle(snapped, flip);
            best = sn_q_mul(fit, snapped);
        }
    }
    return least < SN_PI / 2 ? best : flip;
}

/* A camera or a prop rests at any angle, but has a left and a right of its own. */
static sn_quat middle_flip(const study *s, int node, bool is_estimate) {
    const sn_node *settings = &s->scene->nodes.items[node];
    sn_vec3 normal = sn_q_unrotate(s->pose[node].rotation, s->normals[node]);
    if (is_estimate) { /* a head may look aside all through a clip, but it is symmetric about an axis across its bone */
        int child = s->tree->first_child[node];
        while (child != SN_NONE && s->twins[child] != child)
            child = s->tree->next_sibling[child];
        bool has_bone =
            child != SN_NONE && sn_pose_distance(s->pose, node, child) > NO_LENGTH && s->tree->parent[node] != SN_NONE;
        sn_vec3 bone =
            has_bone ? sn_q_unrotate(s->pose[node].rotation, sn_pose_direction(s->pose, node, child)) : sn_v3(0, 0, 0);
        normal = nearest_axis(sn_v3_reject(normal, bone));
    }
    if (settings->camera) return half_turn(sn_q_rotate(settings->camera->aim, sn_v3(1, 0, 0)));
    return half_turn(settings->mesh && settings->kind == SN_NODE_PLAIN ? nearest_axis(normal) : normal);
}

sn_symmetry sn_symmetry_of(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree,
                           const sn_character *character) {
    int *twins = sn_pair_nodes(arena, scene, tree, character ? &character->joints : NULL);
    sn_quat *flips = SN_ARRAY_UNSET(arena, sn_quat, tree->count);
    sn_arena *scratch = sn_arena_child(arena);
    study s = {
        scratch, scene, tree, character, twins, sn_rest_pose(scratch, scene), SN_ARRAY(scratch, sn_vec3, tree->count)};
    sn_vec3 normal = choose_pose(&s);
    sn_pair_nodes_by_shape(scene, tree, s.pose, s.normals, twins);
    const sn_vec3 *bones = find_bones(&s);
    even_out(&s, bones);
    bool is_estimate = character && character->reference == SN_REFERENCE_MOTION;
    for (int node = 0; node < tree->count; node++) {
        int twin = twins[node];
        if (!sn_is_paired(twins, node))
            flips[node] = middle_flip(&s, node, is_estimate);
        else if (twin < node)
            flips[node] = sn_q_inverse(flips[twin]);
        else
            flips[node] =
                sn_q_relative(sn_q_mul(half_turn(s.normals[node]), s.pose[twin].rotation), s.pose[node].rotation);
        if (is_estimate && twin > node) flips[node] = conventional(flips[node], bones[node], bones[twin]);
    }
    sn_arena_free(scratch);
    return (sn_symmetry){twins, flips, normal};
}
