#include "scene/convert.h"

#include "scene/axis_change.h"
#include "scene/compare.h"
#include "scene/hierarchy.h"
#include "scene/sampler.h"
#include "scene/track_edit.h"

static const double SAME_SCALE = 1e-4; /* as a share */

void sn_scene_convert_space(sn_scene *scene, const sn_space *space) {
    if (!sn_space_equal(&scene->space, space)) sn_scene_change_axes(scene, space, NULL);
}

/* The nodes that exporters put their conversions on: the roots, and all from there down to a skeleton's first joint. */
typedef struct planner {
    const sn_scene *scene;
    const sn_space *space;
    sn_hierarchy tree;
    sn_axis_change world;
    const sn_affine *rest;
    const unsigned char *moves;
    bool *holds_joints, *is_head;
    bool *is_stretched; /* by an uneven or animated scale, its own or from above */
    double *inherited_units;
    sn_node_change *changes;
} planner;

static double handedness(const sn_space *space) {
    return sn_v3_dot(sn_v3_cross(space->right, space->up), space->front);
}

/* The node's scale if it is even and never changes, and otherwise 0. */
static double steady_scale(const planner *p, int node) {
    sn_vec3 scale = p->scene->nodes.items[node].transform.scale;
    bool is_even = fabs(scale.y - scale.x) + fabs(scale.z - scale.x) < SAME_SCALE * scale.x;
    return is_even && !(p->moves[node] & SN_MOVES_SCALE) ? scale.x : 0;
}

/* Between metric units, or between those and inches. */
static bool is_ratio_of_units(double scale) {
    static const double inches[] = {1, 2.54, 1 / 2.54};
    for (int i = 0; i < SN_COUNT(inches); i++) {
        double power = sn_log10(scale / inches[i]);
        if (fabs(power - round(power)) < SAME_SCALE) return true;
    }
    return false;
}

static sn_vec3 axis_nearest_up(const sn_affine *world, sn_vec3 up) {
    sn_vec3 nearest = sn_v3(0, 0, 0);
    double most = -1;
    for (int axis = 0; axis < 3; axis++) {
        double along = sn_v3_dot(sn_v3_unit(world->axes[axis]), up);
        if (fabs(along) <= most) continue;
        most = fabs(along);
        nearest = sn_v3(0, 0, 0);
        nearest.at[axis] = along < 0 ? -1 : 1;
    }
    return nearest;
}

/* Judged by the axis that points up alone, so that a character and its clips agree wherever each happens to face.
 * A joint with any other axis up was laid out that way by a rigger. */
static sn_axis_change turn_of_head(const planner *p, int node, const sn_axis_change *parent) {
    sn_vec3 up = axis_nearest_up(&p->rest[node], p->scene->space.up);
    bool is_joint = p->scene->nodes.items[node].kind != SN_NODE_PLAIN;
    if (sn_v3_equal(up, p->scene->space.up)) return p->world;
    if (!is_joint && up.x != 0) return *parent;
    if (is_joint && up.y <= 0 && up.z <= 0) return sn_axis_change_between(p->space, p->space);
    sn_space own = {1, sn_v3(1, 0, 0), up, sn_v3_cross(sn_v3(1, 0, 0), up)};
    return sn_axis_change_between(&own, p->space);
}

static void plan_node(planner *p, int index) {
    const sn_node *node = &p->scene->nodes.items[index];
    int parent = node->parent;
    const sn_axis_change *above = parent == SN_NONE ? &p->world : &p->changes[parent].own;
    bool skips_scale = parent != SN_NONE && node->transform.inherit == SN_INHERIT_NO_SCALE;
    double inherited = p->inherited_units[index] = skips_scale ? p->inherited_units[parent] : above->unit;
    bool is_under_stretch = parent != SN_NONE && p->is_stretched[parent];
    p->is_stretched[index] = is_under_stretch || steady_scale(p, index) <= 0;
    p->is_head[index] = parent == SN_NONE || (p->is_head[parent] && p->holds_joints[index] && !is_under_stretch &&
                                              p->scene->nodes.items[parent].kind == SN_NODE_PLAIN);

    sn_axis_change own = p->is_head[index] ? turn_of_head(p, index, above) : *above;
    double scale = p->is_head[index] ? steady_scale(p, index) : 0;
    bool is_stray = scale > 0 && fabs(scale - 1) > SAME_SCALE && (p->holds_joints[index] || is_ratio_of_units(scale));
    bool needs_own_axes = !node->mesh && (node->camera || node->unread != SN_UNREAD_NOTHING);
    if (needs_own_axes && p->tree.size[index] == 1 &&
        (!is_under_stretch || node->transform.inherit == SN_INHERIT_MATRIX))
        own = sn_axis_change_between(p->space, p->space);
    own.unit = node->unread == SN_UNREAD_SHAPE ? 1 : is_stray ? inherited * scale : inherited;
    p->changes[index] = (sn_node_change){own, inherited / own.unit};
}

/* A turn that was taken out is left as a pre-rotation that undoes the rotation. Where no curve needs the two apart,
 * they become one. */
static void join_turns(const planner *p, sn_scene *scene, sn_arena *scratch) {
    bool *is_joined = SN_ARRAY(scratch, bool, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++) {
        sn_transform *transform = &scene->nodes.items[node].transform;
        int parent = p->tree.parent[node];
        if (p->is_head[node] && p->changes[node].scale_factor != 1 &&
            sn_v3_distance(transform->scale, sn_v3(1, 1, 1)) < SAME_SCALE)
            transform->scale = sn_v3(1, 1, 1);
        if (sn_axis_change_turns_alike(&p->changes[node].own,
                                       parent == SN_NONE ? &p->world : &p->changes[parent].own) ||
            p->moves[node] & SN_MOVES_ROTATION)
            continue;
        sn_quat whole = sn_q_mul(sn_euler_to_quat(transform->pre_rotation, SN_XYZ),
                                 sn_euler_to_quat(transform->rotation, transform->order));
        transform->pre_rotation = sn_v3(0, 0, 0);
        transform->rotation = sn_euler_tidied(sn_euler_from_quat(whole, transform->order, transform->pre_rotation));
        is_joined[node] = true;
    }
    sn_scene_key_rest_rotations(scene, is_joined);
}

static bool changes_anything(const planner *p) {
    for (int node = 0; node < p->tree.count; node++)
        if (p->changes[node].own.unit != 1 || !sn_axis_change_turns_alike(&p->changes[node].own, &p->world))
            return true;
    return !sn_space_equal(&p->scene->space, p->space);
}

void sn_scene_convert_with_clean_roots(sn_scene *scene, const sn_space *space) {
    if (handedness(&scene->space) != handedness(space)) sn_scene_convert_space(scene, space);
    sn_arena *scratch = sn_arena_child(scene->arena);
    int count = scene->nodes.count;
    planner p = {.scene = scene,
                 .space = space,
                 .tree = sn_hierarchy_of(scratch, scene),
                 .world = sn_axis_change_between(&scene->space, space),
                 .rest = sn_scene_rest_world(scratch, scene),
                 .moves = sn_scene_moving_channels(scratch, scene),
                 .holds_joints = sn_joints_and_ancestors(scratch, scene),
                 .is_head = SN_ARRAY(scratch, bool, count),
                 .is_stretched = SN_ARRAY(scratch, bool, count),
                 .inherited_units = SN_ARRAY(scratch, double, count),
                 .changes = SN_ARRAY(scratch, sn_node_change, count)};
    for (int place = 0; place < count; place++)
        plan_node(&p, p.tree.order[place]);
    if (changes_anything(&p)) {
        sn_scene_change_axes(scene, space, p.changes);
        join_turns(&p, scene, scratch);
    }
    sn_arena_free(scratch);
}
