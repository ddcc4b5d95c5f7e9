/* BVH has no joint orientation, pivots or scale, so its numbers are worked out from world space: a joint's rotation
 * is its turn away from the rest pose, and its position is whatever then puts it in the right place. */
#include "formats/bvh/draft.h"

#include "scene/sampler.h"

#include <string.h>

#define CENTIMETRES_PER_METRE 100
#define STILL_SHARE 1e-5     /* of the skeleton's size: less than this is the noise of single-precision keys */
#define STILL_DEGREES 1e-4   /* likewise */
#define STEADY_SCALE 1e-3    /* a smaller change of scale is not worth a note */
#define USUAL_ORDER (SN_YXZ) /* listed as Zrotation Xrotation Yrotation, which every reader takes */

typedef struct baked_joint {
    sn_trs rest, now; /* in the file's world space; `now.rotation` is the turn from rest */
    sn_euler_order order;
    bool follows_curves; /* its own angles are in the file's terms, whole turns and all */
    sn_vec3 angles;
    double *values[SN_BVH_PART_COUNT][3];
} baked_joint;

typedef struct baker {
    sn_bvh_draft *draft;
    sn_affine to_file;
    baked_joint *joints;
    double still_distance;
    bool scales;
} baker;

static sn_affine scene_to_file(const sn_bvh_draft *draft) {
    if (draft->keeps_space) return sn_affine_identity();
    sn_space space = draft->scene->space;
    space.metres_per_unit *= CENTIMETRES_PER_METRE;
    return sn_space_to_canonical(&space);
}

static sn_trs in_file_space(const baker *b, const sn_affine *world, int joint) {
    sn_affine matrix = sn_affine_mul(&b->to_file, &world[b->draft->origins[joint].node]);
    return sn_affine_to_trs(&matrix);
}

static bool keeps_offset(const sn_bvh_draft *draft, const sn_bvh_joint *old, sn_vec3 offset) {
    const sn_node *as_read = &draft->old_scene->nodes.items[old - draft->old->joints.items];
    return sn_v3_distance(offset, as_read->transform.translation) < SN_BVH_ROUNDING;
}

static void set_rest_pose(baker *b) {
    sn_bvh_draft *draft = b->draft;
    const sn_affine *world = sn_scene_rest_world(draft->arena, draft->scene);
    double size = 0;
    for (int j = 0; j < draft->tree.joints.count; j++) {
        sn_bvh_joint *joint = &draft->tree.joints.items[j];
        const sn_bvh_joint *old = draft->origins[j].old;
        b->joints[j].rest = in_file_space(b, world, j);
        joint->offset = b->joints[j].rest.position;
        if (joint->parent != SN_NONE) joint->offset = sn_v3_sub(joint->offset, b->joints[joint->parent].rest.position);
        if (old && keeps_offset(draft, old, joint->offset)) joint->offset = old->offset;
        size = fmax(size, sn_v3_distance(b->joints[j].rest.position, b->joints[0].rest.position));
    }
    b->still_distance = fmax(size * STILL_SHARE, SN_BVH_ROUNDING);
}

static bool *mark_euler_nodes(sn_arena *arena, const sn_scene *scene, const sn_take *take) {
    bool *marked = SN_ARRAY(arena, bool, scene->nodes.count);
    if (!take || take->layers.count != 1) return marked;
    const sn_layer *layer = &take->layers.items[0];
    for (int i = 0; i < layer->tracks.count; i++)
        if (layer->tracks.items[i].channel == SN_CHANNEL_EULER) marked[layer->tracks.items[i].node] = true;
    return marked;
}

/* Scale is folded into positions, so a file that has scale channels keeps them at 1. */
static void prepare_columns(baker *b, const sn_take *take) {
    const sn_bvh_draft *draft = b->draft;
    int frame_count = draft->tree.frame_count;
    const bool *has_angles = mark_euler_nodes(draft->arena, draft->scene, take);
    double *ones = SN_ARRAY_UNSET(draft->arena, double, frame_count);
    for (int frame = 0; frame < frame_count; frame++)
        ones[frame] = 1;
    for (int j = 0; j < draft->tree.joints.count; j++) {
        baked_joint *joint = &b->joints[j];
        const sn_bvh_origin *origin = &draft->origins[j];
        joint->order = origin->old ? draft->scene->nodes.items[origin->node].transform.order : USUAL_ORDER;
        joint->follows_curves = origin->old && has_angles[origin->node];
        for (int axis = 0; axis < 3; axis++) {
            joint->values[SN_BVH_POSITION][axis] = SN_ARRAY_UNSET(draft->arena, double, frame_count);
            joint->values[SN_BVH_ROTATION][axis] = SN_ARRAY_UNSET(draft->arena, double, frame_count);
            joint->values[SN_BVH_SCALE][axis] = ones;
            int listed = origin->old ? sn_bvh_find_channel(origin->old, SN_BVH_ROTATION, axis) : SN_NONE;
            if (listed != SN_NONE) joint->angles.at[axis] = origin->old->channels[listed].values[0];
        }
    }
}

/* `joint->angles` come in as those to stay near. Returns whether the results are finite. */
static bool bake_joint(baker *b, int index, const sn_affine *world, int frame) {
    baked_joint *joint = &b->joints[index];
    joint->now = in_file_space(b, world, index);
    joint->now.rotation = sn_q_mul(joint->now.rotation, sn_q_inverse(joint->rest.rotation));
    b->scales |= sn_v3_distance(joint->now.scale, joint->rest.scale) > STEADY_SCALE * sn_v3_length(joint->rest.scale);

    int parent_index = b->draft->tree.joints.items[index].parent;
    sn_trs parent = parent_index == SN_NONE ? sn_trs_identity() : b->joints[parent_index].now;
    sn_vec3 position = sn_q_unrotate(parent.rotation, sn_v3_sub(joint->now.position, parent.position));
    joint->angles =
        sn_euler_from_quat(sn_q_relative(parent.rotation, joint->now.rotation), joint->order, joint->angles);
    for (int axis = 0; axis < 3; axis++) {
        joint->values[SN_BVH_POSITION][axis][frame] = position.at[axis];
        joint->values[SN_BVH_ROTATION][axis][frame] = joint->angles.at[axis];
    }
    return isfinite(sn_v3_length(position) + sn_v3_length(joint->angles) + sn_v3_length(joint->rest.position));
}

static bool bake_frames(baker *b, const sn_take *take, sn_frames frames, sn_error *err) {
    const sn_bvh_draft *draft = b->draft;
    sn_sampler *sampler = sn_sampler_new(draft->arena, draft->scene, take);
    sn_affine *world = SN_ARRAY_UNSET(draft->arena, sn_affine, draft->scene->nodes.count);
    for (int frame = 0; frame < frames.count; frame++) {
        sn_ticks time = frames.times[frame];
        sn_sampler_world(sampler, time, world);
        for (int j = 0; j < draft->tree.joints.count; j++) {
            if (b->joints[j].follows_curves)
                b->joints[j].angles = sn_sampler_value(sampler, time, draft->origins[j].node, SN_CHANNEL_EULER, 0);
            if (!bake_joint(b, j, world, frame))
                return sn_fail(err, SN_ERR_INPUT, "the numbers of joint %s are too large to write, in frame %d",
                               draft->tree.joints.items[j].name, frame);
        }
    }
    return true;
}

/* Whether the joint moves, or turns, along an axis for which it has no channel. */
static bool lacks_channels(const baker *b, int index, sn_bvh_part part) {
    const sn_bvh_joint *joint = &b->draft->tree.joints.items[index];
    double tolerance = part == SN_BVH_POSITION ? b->still_distance : STILL_DEGREES;
    for (int axis = 0; axis < 3; axis++) {
        if (sn_bvh_find_channel(joint, part, axis) != SN_NONE) continue;
        double unlisted = part == SN_BVH_POSITION ? joint->offset.at[axis] : 0;
        for (int frame = 0; frame < b->draft->tree.frame_count; frame++)
            if (fabs(b->joints[index].values[part][axis][frame] - unlisted) > tolerance) return true;
    }
    return false;
}

/* Lists all three channels of a part in place of any that it had: positions first, and rotations last. */
static void list_part(sn_bvh_joint *joint, sn_bvh_part part, sn_euler_order order) {
    sn_bvh_channel listed[SN_BVH_MOST_CHANNELS];
    int count = 0;
    for (int axis = 0; axis < 3 && part == SN_BVH_POSITION; axis++)
        listed[count++] = (sn_bvh_channel){part, axis};
    for (int i = 0; i < joint->channel_count; i++)
        if (joint->channels[i].part != part) listed[count++] = joint->channels[i];
    for (int turn = 2; turn >= 0 && part == SN_BVH_ROTATION; turn--)
        listed[count++] = (sn_bvh_channel){part, sn_euler_axis(order, turn)};
    memcpy(joint->channels, listed, (size_t)count * sizeof listed[0]);
    joint->channel_count = count;
}

static void choose_channels(const baker *b, int index) {
    sn_bvh_joint *joint = &b->draft->tree.joints.items[index];
    const sn_bvh_origin *origin = &b->draft->origins[index];
    const baked_joint *baked = &b->joints[index];
    if (origin->old) {
        joint->channel_count = origin->old->channel_count;
        memcpy(joint->channels, origin->old->channels, sizeof joint->channels);
    }
    bool only_marks_end = origin->may_be_tip && b->draft->scene->nodes.items[origin->node].kind == SN_NODE_TIP;
    bool moves = lacks_channels(b, index, SN_BVH_POSITION);
    bool turns = !only_marks_end && lacks_channels(b, index, SN_BVH_ROTATION);
    joint->is_tip = origin->may_be_tip && !moves && !turns;

    /* Readers count on three rotations for a joint, and on a position for a root. */
    bool is_new = !joint->is_tip && (!origin->old || origin->old->is_tip);
    if (moves || (is_new && joint->parent == SN_NONE)) list_part(joint, SN_BVH_POSITION, baked->order);
    bool is_reordered = !joint->is_tip && !is_new && baked->order != sn_bvh_rotation_order(origin->old);
    if (turns || is_new || is_reordered) list_part(joint, SN_BVH_ROTATION, baked->order);

    for (int i = 0; i < joint->channel_count; i++)
        joint->channels[i].values = baked->values[joint->channels[i].part][joint->channels[i].axis];
    joint->first_column = b->draft->tree.column_count;
    b->draft->tree.column_count += joint->channel_count;
}

bool sn_bvh_bake(sn_bvh_draft *draft, const sn_take *take, sn_error *err) {
    const sn_ticks start = 0;
    sn_frames frames = {&start, 1};
    if (take && !sn_take_frames(draft->arena, take, draft->scene->rate, &frames, err)) return false;
    draft->tree.frame_count = frames.count;
    draft->tree.rate = draft->scene->rate;

    baker b = {draft, scene_to_file(draft), SN_ARRAY(draft->arena, baked_joint, draft->tree.joints.count)};
    set_rest_pose(&b);
    prepare_columns(&b, take);
    if (!bake_frames(&b, take, frames, err)) return false;
    for (int j = 0; j < draft->tree.joints.count; j++)
        choose_channels(&b, j);
    if (draft->tree.column_count == 0) return sn_fail(err, SN_ERR_INPUT, "it has no joints to write as BVH");
    if (b.scales) sn_notes_add(draft->notes, SN_NOTE_DROPPED, "animated scale (the joints keep their positions)");
    return true;
}
