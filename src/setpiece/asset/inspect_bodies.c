#include "setpiece/asset/inspection.h"

#include "base/text.h"
#include "geom/convex/hull.h"
#include "scene/node_sets.h"
#include "scene/poses.h"
#include "scene/track_edit.h"
#include "setpiece/asset/autorig.h"
#include "setpiece/shapes.h"

#include <string.h>

static const double SAME_SCALE = 1e-3;
static const double HULL_SLACK = 0.01;     /* of its volume */
static const double THINNEST_HULL = 0.001; /* metres */

static void inspect_bone(sn_inspection *in, const sn_collision_body *body, const sn_affine *rest) {
    sn_arena *arena = in->step->arena;
    if (body->bone != SN_NONE) return;
    sn_vec3 centre;
    sn_shell_volume(&body->shapes.items[0].shell, &centre);
    centre = sn_v3_add(body->shapes.items[0].position, sn_q_rotate(body->shapes.items[0].rotation, centre));
    int joint = sn_nearest_joint(in->scene, rest, NULL, centre);
    const char *name = joint == SN_NONE ? NULL : in->scene->nodes.items[joint].name;
    if (!sn_find_fault(in, SN_RULE_BODIES_WITHOUT_BONE, name ? sn_text_format(arena, "gives it to %s", name) : NULL,
                       "the body \"%s\" has no bone of that name, with or without " SN_JOINT_PREFIX, body->name) ||
        !name)
        return;
    const sn_trs *pose = sn_rest_pose(arena, in->scene);
    unsigned char *channels = SN_ARRAY(arena, unsigned char, in->scene->nodes.count);
    for (int i = 0; i < body->nodes.count; i++) {
        int node = body->nodes.items[i];
        sn_node_set_text(in->scene, node, "collision_body",
                         name + (sn_text_starts_with(name, SN_JOINT_PREFIX) ? strlen(SN_JOINT_PREFIX) : 0));
        in->scene->nodes.items[node].parent = joint;
        channels[node] = SN_COMMIT_ALL;
    }
    sn_rest_pose_commit(in->scene, pose, channels);
}

static void inspect_hull(sn_inspection *in, int index, const sn_affine *rest) {
    sn_arena *arena = in->step->arena, *scratch = sn_arena_child(arena);
    sn_node *node = &in->scene->nodes.items[index];
    sn_shell shell = sn_node_shell(scratch, node, &rest[index]);
    int most = in->rules->budgets[SN_BUDGET_HULL_POINTS];
    const char *fault = "has no points";
    if (shell.point_count > 0) {
        sn_shell hull = sn_hull_of(scratch, shell.points, shell.point_count, 0, THINNEST_HULL);
        double whole = sn_shell_volume(&hull, NULL);
        fault = shell.point_count > most ? sn_text_format(arena, "has more than %d points", most)
                : fabs(sn_shell_volume(&shell, NULL) - whole) > HULL_SLACK * whole
                    ? "is concave, open, flat or inside out"
                    : NULL;
    }
    if (fault && sn_find_fault(in, SN_RULE_BAD_HULLS, shell.point_count ? "wraps it anew" : NULL, "the hull \"%s\" %s",
                               node->name, fault)) {
        sn_shell hull = sn_hull_of(scratch, shell.points, shell.point_count, most, 2 * THINNEST_HULL);
        sn_affine back = sn_affine_inverse(&rest[index]);
        hull = sn_shell_transformed(scratch, &hull, &back);
        node->mesh = sn_mesh_of_shell(arena, node->name, &hull);
        node->geometric = sn_trs_identity();
    }
    sn_arena_free(scratch);
}

static bool is_scaled(sn_vec3 scale, sn_vec3 rest) {
    double size = sn_v3_length(rest);
    return sn_v3_distance(scale, rest) > SAME_SCALE * size && sn_v3_length(scale) > SN_VANISHED_SCALE * size;
}

static bool inspect_scales(sn_inspection *in, sn_bodies bodies, const bool *scales, const sn_take *take,
                           sn_error *err) {
    sn_arena *scratch = sn_arena_child(in->step->arena);
    sn_frames frames;
    if (!sn_take_frames(scratch, take, in->scene->rate, &frames, err)) return false;
    sn_poses poses = sn_poses_sample(scratch, in->scene, take, frames, scales);
    const sn_trs *rest = sn_rest_pose(scratch, in->scene);
    for (const sn_collision_body *body = bodies.items; body && body < bodies.items + bodies.count; body++)
        for (int frame = 0; body->bone != SN_NONE && scales[body->bone] && frame < frames.count; frame++) {
            if (!is_scaled(sn_poses_frame(&poses, frame)[body->bone].scale, rest[body->bone].scale)) continue;
            sn_find_fault(in, SN_RULE_SCALED_BODIES, NULL, "the body \"%s\" is scaled at frame %lld of \"%s\"",
                          body->name, llround(sn_ticks_to_frames(in->scene->rate, frames.times[frame])), take->name);
            break;
        }
    sn_arena_free(scratch);
    return true;
}

static unsigned moving_channels(const sn_scene *scene, const unsigned char *moves, int node) {
    unsigned all = 0;
    for (; node != SN_NONE; node = scene->nodes.items[node].parent)
        all |= moves[node];
    return all;
}

bool sn_inspect_bodies(sn_inspection *in, sn_error *err) {
    sn_arena *arena = in->step->arena;
    sn_bodies bodies = sn_bodies_of(arena, in->scene);
    const sn_affine *rest = sn_canonical_rest(arena, in->scene);
    const unsigned char *moves = sn_scene_moving_channels(arena, in->scene);
    bool *scales = SN_ARRAY(arena, bool, in->scene->nodes.count), any_scales = false;
    for (const sn_collision_body *body = bodies.items; body && body < bodies.items + bodies.count; body++) {
        unsigned channels = moving_channels(in->scene, moves, body->bone);
        if (channels & SN_MOVES_SCALE) any_scales = scales[body->bone] = true;
        for (int i = 0; i < body->shapes.count; i++) {
            if (body->shapes.items[i].kind == SN_COLLIDER_HULL) inspect_hull(in, body->nodes.items[i], rest);
            if (body->shapes.items[i].kind == SN_COLLIDER_MESH && channels)
                sn_find_fault(in, SN_RULE_MOVING_MESH_SHAPES, NULL,
                              "the body \"%s\" moves, so it cannot have a mesh shape", body->name);
        }
        inspect_bone(in, body, rest);
    }
    for (int i = 0; i < in->scene->takes.count && any_scales; i++)
        if (!inspect_scales(in, bodies, scales, &in->scene->takes.items[i], err)) return false;
    return true;
}
