/* Each frame is mirrored whole, in the world. A part is then taken from that image in its parent's axes, so a
 * mirrored arm rides on a chest that goes on as it was. */
#include "motion/mirror/mirror.h"

#include "character/survey.h"
#include "motion/root.h"

#define ROAMING 0.15  /* legs: a joint that slides further than this in its parent is not held in place by anatomy */
#define TOGETHER 0.02 /* legs */
#define RIGID (2 * SN_RADIANS)

typedef enum placing {
    PLACE_KEPT,      /* it keeps its own offset, and so its bone length */
    PLACE_SHIFTED,   /* it leaves its rest offset as its twin does, so an uneven face stays uneven */
    PLACE_REFLECTED, /* it goes to the image of its twin */
} placing;

typedef struct node_rule {
    bool turns;
    placing place;
    int rides_on; /* its parent, unless the rig hangs it from one joint and keeps it on another */
    int leader;   /* the hand or foot that it only follows, as an IK goal does; or SN_NONE */
    sn_quat way;
} node_rule;

static bool is_in_body(const sn_pose_edit *edit, int node) {
    return edit->character && sn_hierarchy_contains(&edit->tree, edit->character->joints.hips, node);
}

static bool carries_body(const sn_pose_edit *edit, int node) {
    return edit->character && sn_hierarchy_contains(&edit->tree, node, edit->character->joints.hips);
}

static bool roams(const sn_pose_edit *edit, int node) {
    int parent = edit->tree.parent[node];
    sn_vec3 first = sn_pose_local(edit->before.world, parent, node).position;
    for (int frame = 1; frame < edit->frames.count; frame++) {
        sn_vec3 away = sn_v3_sub(sn_pose_local(sn_poses_frame(&edit->before, frame), parent, node).position, first);
        if (sn_v3_length(sn_v3_mul(away, edit->rest[parent].scale)) > ROAMING * edit->character->leg_length)
            return true;
    }
    return false;
}

static bool follows(const sn_pose_edit *edit, int node, int leader) {
    double near = TOGETHER * edit->character->leg_length;
    if (leader == SN_NONE || sn_pose_distance(edit->rest, node, leader) > near) return false;
    sn_quat first = sn_pose_local(edit->before.world, leader, node).rotation;
    for (int frame = 0; frame < edit->frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(&edit->before, frame);
        if (sn_pose_distance(pose, node, leader) > near ||
            sn_q_angle(first, sn_pose_local(pose, leader, node).rotation) > RIGID)
            return false;
    }
    return true;
}

static int find_leader(const sn_pose_edit *edit, int node) {
    const sn_character *character = edit->character;
    if (!character || is_in_body(edit, node) || carries_body(edit, node) || edit->scene->nodes.items[node].mesh)
        return SN_NONE;
    for (int side = 0; side < 2; side++)
        if (follows(edit, node, character->joints.arms[side].end)) return character->joints.arms[side].end;
    for (int leg = 0; leg < character->legs.count; leg++)
        if (follows(edit, node, character->legs.items[leg].joints.end)) return character->legs.items[leg].joints.end;
    return SN_NONE;
}

static placing choose_placing(const sn_mirroring *work, int node, const bool *is_skinned) {
    const sn_pose_edit *edit = work->edit;
    const int *twins = work->symmetry->twins;
    int parent = edit->tree.parent[node];
    if (parent == SN_NONE || twins[parent] != edit->tree.parent[twins[node]]) return PLACE_REFLECTED;
    if (!edit->character)
        return is_skinned[node] && is_skinned[parent] && twins[node] != node ? PLACE_SHIFTED : PLACE_REFLECTED;
    return is_in_body(edit, parent) && !roams(edit, node) && !roams(edit, twins[node]) ? PLACE_SHIFTED
                                                                                       : PLACE_REFLECTED;
}

static const bool *mark_skinned(const sn_pose_edit *edit) {
    bool *marked = SN_ARRAY(edit->arena, bool, edit->tree.count);
    for (int node = 0; node < edit->tree.count; node++) {
        const sn_skin *skin = edit->scene->nodes.items[node].skin;
        for (int joint = 0; skin && joint < skin->joint_count; joint++)
            marked[skin->joints[joint].node] = true;
    }
    return marked;
}

static node_rule *make_rules(const sn_mirroring *work) {
    const sn_pose_edit *edit = work->edit;
    const unsigned char *moves = sn_pose_edit_moves(edit, &edit->before);
    const bool *is_skinned = mark_skinned(edit);
    int hips = edit->character ? edit->character->joints.hips : SN_NONE;
    node_rule *rules = SN_ARRAY(edit->arena, node_rule, edit->tree.count);
    for (int node = 0; node < edit->tree.count; node++) {
        int twin = work->symmetry->twins[node];
        node_rule *rule = &rules[node];
        *rule =
            (node_rule){.rides_on = edit->tree.parent[node], .leader = find_leader(edit, node), .way = sn_q_identity()};
        if (twin == SN_NONE || (work->plane == SN_PLANE_PATH && node != hips && carries_body(edit, node))) continue;
        unsigned char either = moves[node] | moves[twin];
        bool is_joint = edit->scene->nodes.items[node].kind == SN_NODE_JOINT;
        rule->turns = either || (is_joint && (twin != node || is_in_body(edit, node))) || node == hips;
        if (either & SN_MOVES_POSITION) rule->place = choose_placing(work, node, is_skinned);
        if (node == hips) rule->place = PLACE_REFLECTED;
        if (node != hips && is_in_body(edit, node) && rule->place != PLACE_KEPT)
            rule->rides_on = edit->character->anchors[node];
    }
    return rules;
}

typedef struct plane {
    sn_vec3 point, normal;
} plane;

static const plane *place_mirrors(const sn_mirroring *work) {
    const sn_pose_edit *edit = work->edit;
    plane *planes = SN_ARRAY(edit->arena, plane, edit->frames.count);
    const sn_root *path = work->plane == SN_PLANE_ORIGIN
                              ? NULL
                              : sn_character_root_path(edit->arena, edit->character, &edit->before, edit->step);
    sn_vec3 normal = sn_q_rotate(edit->character ? edit->character->upright : sn_q_identity(), work->symmetry->normal);
    for (int frame = 0; frame < edit->frames.count; frame++) {
        const sn_root *root = path ? &path[work->plane == SN_PLANE_PATH ? frame : 0] : NULL;
        planes[frame] =
            root ? (plane){root->position, sn_q_rotate(sn_root_turn(root), sn_v3(1, 0, 0))} : (plane){.normal = normal};
    }
    return planes;
}

static sn_vec3 shifted_offset(const sn_mirroring *work, const sn_trs *pose, int node) {
    const sn_pose_edit *edit = work->edit;
    int twin = work->symmetry->twins[node], parent = edit->tree.parent[node], other = edit->tree.parent[twin];
    sn_vec3 shift =
        sn_v3_sub(sn_pose_local(pose, other, twin).position, sn_pose_local(edit->rest, other, twin).position);
    shift = sn_mirrored_local(work->symmetry, parent, sn_v3_mul(shift, edit->rest[other].scale));
    sn_vec3 offset = sn_pose_local(edit->rest, parent, node).position, scale = edit->rest[parent].scale;
    for (int axis = 0; axis < 3; axis++)
        if (isnormal(scale.at[axis])) offset.at[axis] += shift.at[axis] / scale.at[axis];
    return offset;
}

static void make_image(const sn_mirroring *work, const node_rule *rules, plane mirror, int frame, sn_trs *image) {
    const sn_pose_edit *edit = work->edit;
    const sn_trs *pose = sn_poses_frame(&edit->before, frame);
    for (int place = 0; place < edit->tree.count; place++) {
        int node = edit->tree.order[place], parent = edit->tree.parent[node], twin = work->symmetry->twins[node];
        sn_local local = sn_pose_local(pose, parent, node);
        if (rules[node].place == PLACE_SHIFTED) local.position = shifted_offset(work, pose, node);
        image[node].scale = sn_poses_frame(&edit->after, frame)[node].scale;
        sn_pose_attach(image, parent, node, local);
        if (rules[node].turns)
            image[node].rotation = sn_mirrored_rotation(work->symmetry, node, pose[twin].rotation, mirror.normal);
        if (rules[node].place == PLACE_REFLECTED)
            image[node].position =
                sn_v3_add(mirror.point, sn_v3_reflect(sn_v3_sub(pose[twin].position, mirror.point), mirror.normal));
    }
}

static void blend_in_image(const sn_mirroring *work, node_rule *rules, int frame, const sn_trs *image) {
    const sn_pose_edit *edit = work->edit;
    const sn_trs *pose = sn_poses_frame(&edit->before, frame);
    sn_trs *out = sn_poses_frame(&edit->after, frame);
    for (int place = 0; place < edit->tree.count; place++) {
        int node = edit->tree.order[place], holder = rules[node].rides_on;
        bool is_anchored = is_in_body(edit, edit->tree.parent[node] == SN_NONE ? node : edit->tree.parent[node]) &&
                           node != edit->character->joints.hips;
        int turner = is_anchored ? edit->character->anchors[node] : holder;
        double weight = sn_mirror_weight(work, node, frame);
        sn_local own = sn_pose_local(pose, holder, node), other = sn_pose_local(image, holder, node);
        sn_pose_attach(out, holder, node, (sn_local){sn_v3_lerp(own.position, other.position, weight), own.rotation});
        if (turner != holder) {
            own = sn_pose_local(pose, turner, node);
            other = sn_pose_local(image, turner, node);
        }
        sn_quat local = sn_blend_rotation(own.rotation, other.rotation, weight, &rules[node].way);
        out[node].rotation = turner == SN_NONE ? local : sn_q_mul(out[turner].rotation, local);
    }
}

static void follow_leaders(const sn_pose_edit *edit, const node_rule *rules, int frame) {
    const sn_trs *pose = sn_poses_frame(&edit->before, frame);
    sn_trs *out = sn_poses_frame(&edit->after, frame);
    for (int place = 0; place < edit->tree.count; place++) {
        int node = edit->tree.order[place], leader = rules[node].leader;
        if (leader == SN_NONE) continue;
        sn_trs was = out[node];
        sn_pose_attach(out, leader, node, sn_pose_local(pose, leader, node));
        sn_trs wanted = out[node];
        out[node] = was;
        sn_pose_carry(&edit->tree, out, node, sn_q_mul(wanted.rotation, sn_q_inverse(was.rotation)), wanted.position);
    }
}

void sn_mirror_poses(const sn_mirroring *work) {
    const sn_pose_edit *edit = work->edit;
    node_rule *rules = make_rules(work);
    const plane *planes = place_mirrors(work);
    sn_trs *image = SN_ARRAY(edit->arena, sn_trs, edit->tree.count);
    for (int frame = 0; frame < edit->frames.count; frame++) {
        make_image(work, rules, planes[frame], frame, image);
        blend_in_image(work, rules, frame, image);
        follow_leaders(edit, rules, frame);
    }
}
