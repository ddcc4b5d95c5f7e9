#include "character/survey.h"

#include "character/bind_pose.h"

#include <assert.h>
#include <string.h>

enum {
    MOTION_SAMPLES = 32,
    SKINNED_MOTION_SAMPLES = 4, /* beside a bind pose, the motion only has to tell which way is up */
    MOST_TAKES = 4,
};

static const double LEAST_WEIGHT = 0.05;
static const double LEAST_TURN = 0.2 * SN_RADIANS;

static sn_poses one_pose(const sn_survey *survey, const sn_trs *pose) {
    return (sn_poses){.frames.count = 1, .node_count = survey->tree.count, .world = (sn_trs *)pose};
}

/* Some BVH files give every joint a zero offset and carry the bone lengths in position channels. */
static void take_offsets_from_keys(sn_scene *still, const sn_take *take) {
    const sn_layer *layer = &take->layers.items[0];
    for (int i = 0; i < layer->tracks.count; i++) {
        const sn_track *track = &layer->tracks.items[i];
        sn_vec3 *offset = &still->nodes.items[track->node].transform.translation;
        if (track->channel != SN_CHANNEL_TRANSLATION || !sn_v3_is_zero(*offset)) continue;
        for (int axis = 0; axis < 3; axis++)
            if (track->curves[axis]) offset->at[axis] = track->curves[axis]->values[0];
    }
}

static void sample_still_poses(sn_survey *survey, const sn_take *first_take) {
    sn_scene still = *survey->scene;
    SN_UNSHARE(survey->arena, still.nodes);
    if (first_take && !survey->bind) take_offsets_from_keys(&still, first_take);
    survey->rest = sn_rest_pose(survey->arena, &still);
    for (int node = 0; node < still.nodes.count; node++)
        still.nodes.items[node].transform.rotation = sn_v3(0, 0, 0);
    survey->zero = sn_rest_pose(survey->arena, &still);
}

/* Baked keys are much quicker to read than the curves between them. A short take has too few frames to choose from. */
static sn_ticks on_a_frame(sn_rate rate, sn_ticks interval, sn_ticks time) {
    if (sn_ticks_to_frames(rate, interval) < 2) return time;
    return sn_frame_to_ticks(rate, (int64_t)round(sn_ticks_to_frames(rate, time)));
}

static void sample_motion(sn_survey *survey, const sn_take *const *takes, int take_count) {
    int each = (survey->bind ? SKINNED_MOTION_SAMPLES : MOTION_SAMPLES) / take_count;
    assert(each > 0);
    sn_poses *motion = &survey->motion;
    *motion = one_pose(survey, SN_ARRAY_UNSET(survey->arena, sn_trs, each * take_count * survey->tree.count));
    motion->frames.count = each * take_count;
    for (int i = 0; i < take_count; i++) {
        /* Mid-interval samples miss the first frame, which is often a calibration pose and no part of the motion. */
        sn_ticks times[MOTION_SAMPLES], interval = (takes[i]->stop - takes[i]->start) / each;
        for (int k = 0; k < each; k++)
            times[k] = takes[i]->start + on_a_frame(survey->scene->rate, interval, interval * k + interval / 2);
        sn_poses poses = sn_poses_sample(survey->arena, survey->scene, takes[i], (sn_frames){times, each}, NULL);
        memcpy(sn_poses_frame(motion, i * each), poses.world, sizeof(sn_trs) * each * survey->tree.count);
    }
}

static void mark_weighted(const sn_scene *scene, sn_bone_facts *bones) {
    for (int i = 0; i < scene->nodes.count; i++) {
        const sn_node *node = &scene->nodes.items[i];
        if (!node->mesh || !node->skin || !node->mesh->influence_starts) continue;
        for (int k = 0; k < node->mesh->influence_starts[node->mesh->point_count]; k++) {
            sn_influence influence = node->mesh->influences[k];
            if (influence.weight > LEAST_WEIGHT) bones[node->skin->joints[influence.joint].node].is_active = true;
        }
    }
}

static bool turns(const sn_survey *survey, int node) {
    int parent = survey->tree.parent[node];
    if (parent == SN_NONE) return true;
    const sn_trs *first = sn_poses_frame(&survey->motion, 0);
    sn_quat start = sn_q_relative(first[parent].rotation, first[node].rotation);
    double same = sn_cos(LEAST_TURN / 2);
    for (int frame = 1; frame < survey->motion.frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(&survey->motion, frame);
        if (fabs(sn_q_dot(start, sn_q_relative(pose[parent].rotation, pose[node].rotation))) < same) return true;
    }
    return false;
}

static const sn_bone_facts *describe_bones(const sn_survey *survey) {
    const sn_hierarchy *tree = &survey->tree;
    sn_bone_facts *bones = SN_ARRAY(survey->arena, sn_bone_facts, tree->count);
    if (survey->bind) mark_weighted(survey->scene, bones);
    for (int i = tree->count - 1; i >= 0; i--) {
        int index = tree->order[i], parent = tree->parent[index];
        const sn_node *node = &survey->scene->nodes.items[index];
        sn_bone_facts *bone = &bones[index];
        bool is_leaf = tree->size[index] == 1;
        bool hangs_on_joint = parent != SN_NONE && survey->scene->nodes.items[parent].kind == SN_NODE_JOINT;
        bone->hint = sn_name_hint_of(node->name);
        bone->hint.is_end |= node->kind == SN_NODE_TIP;
        bone->is_bone =
            node->kind != SN_NODE_PLAIN || !is_leaf || !(node->camera || node->skin || (node->mesh && hangs_on_joint));
        if (!survey->bind) bone->is_active = survey->is_animated ? turns(survey, index) : !is_leaf;
        bone->leads_to_active |= bone->is_active;
        if (parent == SN_NONE || !bone->is_bone) continue;
        bone->length = sn_pose_distance(sn_survey_shape(survey), parent, index);
        bones[parent].reach = fmax(bones[parent].reach, bone->reach + bone->length);
        bones[parent].leads_to_active |= bone->leads_to_active;
    }
    return bones;
}

sn_survey sn_survey_of(sn_arena *arena, const sn_scene *scene) {
    const sn_take *takes[MOST_TAKES] = {NULL};
    int take_count = 0;
    for (int i = 0; i < scene->takes.count && take_count < MOST_TAKES; i++)
        if (sn_take_has_tracks(&scene->takes.items[i])) takes[take_count++] = &scene->takes.items[i];

    sn_survey survey = {
        .arena = arena, .scene = scene, .tree = sn_hierarchy_of(arena, scene), .is_animated = take_count > 0};
    survey.bind = sn_bind_pose(arena, scene, &survey.tree);
    sample_still_poses(&survey, takes[0]);
    survey.motion = one_pose(&survey, survey.rest);
    if (take_count > 0) sample_motion(&survey, takes, take_count);
    survey.shapes = survey.bind ? one_pose(&survey, survey.bind) : survey.motion;
    survey.bones = describe_bones(&survey);
    return survey;
}

sn_int_list sn_survey_path(const sn_survey *survey, int ancestor, int node) {
    int count = survey->tree.depth[node] - survey->tree.depth[ancestor];
    sn_int_list path = {.items = SN_ARRAY_UNSET(survey->arena, int, count), .count = count, .capacity = count};
    for (int i = count - 1; i >= 0; i--, node = survey->tree.parent[node])
        path.items[i] = node;
    return path;
}
