#include "support/animals.h"

#include "base/text.h"
#include "base/wildcard.h"
#include "support/check.h"
#include "support/humanoid.h"

static sn_vec3 place_of(const sn_scene *scene, int node) {
    sn_vec3 place = sn_v3(0, 0, 0);
    for (; node != SN_NONE; node = scene->nodes.items[node].parent)
        place = sn_v3_add(place, scene->nodes.items[node].transform.translation);
    return place;
}

int add_joint_at(sn_scene *scene, const char *name, const char *parent, sn_vec3 place) {
    int above = parent ? joint_named(scene, parent) : SN_NONE;
    int node = sn_scene_add_node(scene, name, above, SN_NODE_JOINT);
    scene->nodes.items[node].transform.translation = sn_v3_sub(place, place_of(scene, above));
    return node;
}

static const char *on_side(sn_arena *arena, const char *name, const char *word) {
    return name ? sn_wildcard_replace(arena, "*", word, name) : NULL;
}

void add_joints(sn_scene *scene, const placed_joint *joints, int count, const char *left, const char *right) {
    for (const placed_joint *joint = joints; joint < joints + count; joint++) {
        for (int side = 0; side < (strchr(joint->name, '*') ? 2 : 1); side++) {
            const char *word = side ? right : left;
            add_joint_at(scene, on_side(scene->arena, joint->name, word), on_side(scene->arena, joint->parent, word),
                         sn_v3(side ? -joint->x : joint->x, joint->y, joint->z));
        }
    }
}

static sn_scene *scene_of(sn_arena *arena, const placed_joint *joints, int count) {
    sn_scene *scene = sn_scene_new(arena);
    add_joints(scene, joints, count, "Left", "Right");
    return scene;
}

sn_scene *make_dog(sn_arena *arena) {
    static const placed_joint joints[] = {{"Hips", NULL, 0, 0.62, -0.3},
                                          {"Spine", "Hips", 0, 0.63, -0.05},
                                          {"Chest", "Spine", 0, 0.62, 0.2},
                                          {"Neck", "Chest", 0, 0.68, 0.36},
                                          {"Head", "Neck", 0, 0.8, 0.48},
                                          {"Jaw", "Head", 0, 0.74, 0.58},
                                          {"*Ear", "Head", 0.05, 0.88, 0.47},
                                          {"Tail1", "Hips", 0, 0.62, -0.4},
                                          {"Tail2", "Tail1", 0, 0.55, -0.55},
                                          {"Tail3", "Tail2", 0, 0.45, -0.68},
                                          {"*Thigh", "Hips", 0.08, 0.58, -0.32},
                                          {"*Shin", "*Thigh", 0.08, 0.38, -0.24},
                                          {"*Hock", "*Shin", 0.08, 0.19, -0.38},
                                          {"*Paw", "*Hock", 0.08, 0.04, -0.35},
                                          {"*Toe", "*Paw", 0.08, 0.015, -0.29},
                                          {"*Scapula", "Chest", 0.05, 0.63, 0.22},
                                          {"*Arm", "*Scapula", 0.08, 0.48, 0.32},
                                          {"*Forearm", "*Arm", 0.08, 0.32, 0.24},
                                          {"*Wrist", "*Forearm", 0.08, 0.07, 0.26},
                                          {"*Finger", "*Wrist", 0.08, 0.015, 0.3}};
    return scene_of(arena, joints, SN_COUNT(joints));
}

sn_scene *make_bug(sn_arena *arena, int pairs) {
    static const placed_joint trunk[] = {{"Body", NULL, 0, 0.25, 0},
                                         {"Head", "Body", 0, 0.28, 0.25},
                                         {"*Fang", "Head", 0.03, 0.22, 0.32},
                                         {"Abdomen", "Body", 0, 0.26, -0.2},
                                         {"Sting", "Abdomen", 0, 0.22, -0.5}};
    static const struct {
        const char *name;
        double out, y;
    } parts[] = {
        {"Coxa", 0.1, 0.25}, {"Femur", 0.16, 0.25}, {"Tibia", 0.42, 0.45}, {"Tarsus", 0.66, 0.22}, {"Claw", 0.75, 0}};
    sn_scene *scene = scene_of(arena, trunk, SN_COUNT(trunk));
    for (int pair = 0; pair < pairs; pair++) {
        double angle = sn_lerp(55, -55, (double)pair / (pairs - 1)) * SN_RADIANS;
        const char *parent = "Body";
        for (int i = 0; i < SN_COUNT(parts); i++) {
            placed_joint joint = {sn_text_format(arena, "*%s%d", parts[i].name, pair + 1), parent,
                                  parts[i].out * cos(angle), parts[i].y, parts[i].out * sin(angle)};
            add_joints(scene, &joint, 1, "Left", "Right");
            parent = joint.name;
        }
    }
    return scene;
}

sn_scene *make_bird(sn_arena *arena) {
    static const placed_joint joints[] = {{"Hips", NULL, 0, 0.42, -0.05},        {"Spine", "Hips", 0, 0.44, 0.05},
                                          {"Chest", "Spine", 0, 0.46, 0.15},     {"Neck", "Chest", 0, 0.53, 0.24},
                                          {"Head", "Neck", 0, 0.66, 0.29},       {"Tail1", "Hips", 0, 0.44, -0.15},
                                          {"Tail2", "Tail1", 0, 0.5, -0.3},      {"*Wing1", "Chest", 0.06, 0.48, 0.15},
                                          {"*Wing2", "*Wing1", 0.3, 0.5, 0.1},   {"*Wing3", "*Wing2", 0.55, 0.5, 0.14},
                                          {"*Thigh", "Hips", 0.06, 0.39, -0.04}, {"*Shin", "*Thigh", 0.07, 0.3, 0.04},
                                          {"*Hock", "*Shin", 0.07, 0.15, -0.04}, {"*Paw", "*Hock", 0.07, 0.015, 0},
                                          {"*Toe", "*Paw", 0.07, 0.008, 0.06}};
    return scene_of(arena, joints, SN_COUNT(joints));
}

void key_stepping(sn_scene *scene, const char *const *paws, int count, double stride) {
    static const double STANCE = 0.6;
    sn_take *take = sn_scene_add_take(scene, "Walk", 0, sn_frame_to_ticks(scene->rate, STEPPING_FRAMES - 1));
    sn_frames frames;
    sn_error err;
    assert_ok(sn_take_frames(scene->arena, take, scene->rate, &frames, &err), err);
    sn_poses poses = sn_poses_sample(scene->arena, scene, NULL, frames, NULL);
    unsigned char *channels = SN_ARRAY(scene->arena, unsigned char, scene->nodes.count);
    channels[0] = SN_COMMIT_TRANSLATION;
    for (int frame = 0; frame < frames.count; frame++) {
        double time = sn_ticks_to_seconds(frames.times[frame]);
        sn_trs *pose = sn_poses_frame(&poses, frame);
        for (int node = 0; node < scene->nodes.count; node++)
            pose[node].position.z += stride * time;
        for (int i = 0; i < count; i++) {
            double since = time - (i + 1.0) / (count + 1), phase = since - floor(since);
            double swing = fmax(phase - STANCE, 0) / (1 - STANCE);
            int paw = joint_named(scene, paws[i]);
            pose[paw].position.z += stride * (STANCE / 2 - phase + sn_smoothstep(0, 1, swing));
            pose[paw].position.y += stride / 5 * sin(SN_PI * swing);
            channels[paw] = SN_COMMIT_TRANSLATION;
        }
    }
    sn_poses_commit(scene, take, &poses, channels);
}
