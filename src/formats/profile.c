#include "formats/profile.h"

#include "base/text.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "scene/convert.h"
#include "scene/dissolve.h"
#include "scene/hierarchy.h"

static const double CENTIMETRE = 0.01;

const char *const sn_target_names[] = {[SN_TARGET_UNREAL] = "unreal",
                                       [SN_TARGET_UNITY] = "unity",
                                       [SN_TARGET_GODOT] = "godot",
                                       [SN_TARGET_MAYA] = "maya",
                                       [SN_TARGET_MOTIONBUILDER] = "motionbuilder",
                                       NULL};

/* Maya and MotionBuilder refuse a file that is newer than they are, so they get the oldest. */
static const sn_profile profiles[] = {
    [SN_TARGET_UNREAL] = {"Unreal", 0.01, SN_UP_Z, 2020, .wants_one_root = true, .opens_gltf = true, .is_engine = true,
                          .folds_names = true, .needs_whole_frames = true, .changed_signs = " .,/`%",
                          .most_influences = 12},
    [SN_TARGET_UNITY] = {"Unity", 1, SN_UP_Y, 2018, .is_engine = true, .changed_signs = "/", .most_influences = 4},
    [SN_TARGET_GODOT] = {"Godot", 1, SN_UP_Y, 2018, .opens_gltf = true, .is_engine = true, .obeys_name_suffixes = true,
                         .changed_signs = ".:@/\"%", .most_influences = 8},
    [SN_TARGET_MAYA] = {"Maya", 0.01, SN_UP_Y, 2014, .wants_humanik = true, .takes_one_take = true},
    [SN_TARGET_MOTIONBUILDER] = {"MotionBuilder", 0.01, SN_UP_Y, 2014, .wants_humanik = true, .opens_bvh = true,
                                 .changed_signs = ""},
};

const sn_profile *sn_profile_of(sn_target target) {
    return target == SN_TARGET_ANY ? NULL : &profiles[target];
}

bool sn_profile_wants_humanik(const sn_write_options *options, const char *output) {
    const sn_profile *profile = sn_profile_of(options->target);
    return profile && profile->wants_humanik && sn_text_ends_with_folded(output, sn_fbx_format.extensions[0]);
}

static bool choose_space(const sn_writing *writing, const sn_profile *profile, const sn_format *format, sn_space *space,
                         sn_error *err) {
    double unit = writing->options.metres_per_unit;
    sn_up up = writing->options.up;
    if (format == &sn_gltf_format) {
        *space = sn_space_y_up(1);
        if (writing->options.is_left_handed)
            return sn_fail(err, SN_ERR_USAGE, "glTF is always right-handed; save as FBX for left-handed axes");
        return (up != SN_UP_Z && (isnan(unit) || unit == 1)) ||
               sn_fail(err, SN_ERR_USAGE, "glTF is always in metres with Y up; save as FBX for other units or axes");
    }
    *space = writing->source ? writing->scene->space : sn_space_y_up(CENTIMETRE);
    if (isnan(unit)) unit = profile ? profile->metres_per_unit : space->metres_per_unit;
    if (up == SN_UP_UNSET && profile) up = profile->up;
    if (up != SN_UP_UNSET) *space = up == SN_UP_Z ? sn_space_z_up(unit) : sn_space_y_up(unit);
    space->metres_per_unit = unit;
    return true;
}

/* A node that only groups: an exporter's armature object. One that joins several roots is the root itself. */
static bool dissolve_containers(sn_arena *arena, sn_scene *scene, sn_notes *notes, sn_error *err) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    int *skeleton_counts = SN_ARRAY(arena, int, tree.count);
    bool *removed = sn_scene_idle_nodes(arena, scene);
    for (int place = tree.count - 1; place >= 0; place--) {
        int node = tree.order[place];
        if (scene->nodes.items[node].kind != SN_NODE_PLAIN) skeleton_counts[node] = 1;
        if (tree.parent[node] != SN_NONE) skeleton_counts[tree.parent[node]] += skeleton_counts[node];
    }
    for (int place = 0; place < tree.count; place++) {
        int index = tree.order[place];
        const sn_node *node = &scene->nodes.items[index];
        bool is_bare = node->kind == SN_NODE_PLAIN && !node->mesh && !node->camera && !node->unread;
        removed[index] &= is_bare && skeleton_counts[index] == 1 && (node->parent == SN_NONE || removed[node->parent]);
        if (removed[index])
            sn_notes_add(notes, SN_NOTE_INFO, "removed \"%s\", which would become a bone above the root", node->name);
        if (removed[index] && node->properties.count > 0)
            sn_notes_add(notes, SN_NOTE_DROPPED, "the custom properties of \"%s\"", node->name);
    }
    return sn_scene_dissolve_nodes(scene, removed, err);
}

/* Gives the roots that one skin spans a joint above them. */
static void join_roots(sn_arena *arena, sn_scene *scene, sn_notes *notes) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    int *roots = SN_ARRAY_UNSET(arena, int, tree.count), joined = SN_NONE;
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place];
        roots[node] = tree.parent[node] == SN_NONE ? node : roots[tree.parent[node]];
    }
    for (int index = 0; index < tree.count; index++) {
        const sn_skin *skin = scene->nodes.items[index].skin;
        for (int joint = 1; skin && joint < skin->joint_count; joint++) {
            int first = roots[skin->joints[0].node], other = roots[skin->joints[joint].node];
            if (first == other) continue;
            if (joined == SN_NONE) joined = sn_scene_add_node(scene, "SkeletonRoot", SN_NONE, SN_NODE_JOINT);
            scene->nodes.items[first].parent = scene->nodes.items[other].parent = joined;
        }
    }
    if (joined != SN_NONE)
        sn_notes_add(notes, SN_NOTE_INFO, "added the joint \"%s\" above a skin's several roots",
                     scene->nodes.items[joined].name);
}

/* Flips the axis that such engines flip: X where Y is up, as in Unity, and Y where Z is up, as in Unreal. */
static void make_left_handed(sn_scene *scene) {
    sn_space space = scene->space;
    if (sn_v3_dot(sn_v3_cross(space.right, space.up), space.front) < 0) return;
    sn_vec3 *flipped = space.up.z != 0 ? &space.front : &space.right;
    *flipped = sn_v3_sub(sn_v3(0, 0, 0), *flipped);
    sn_scene_convert_space(scene, &space);
}

bool sn_profile_apply(sn_writing *writing, const sn_format *format, sn_error *err) {
    const sn_write_options *options = &writing->options;
    const sn_profile *profile = sn_profile_of(options->target);
    if (!profile && isnan(options->metres_per_unit) && options->up == SN_UP_UNSET && !options->is_left_handed)
        return true;
    sn_space space;
    if (!choose_space(writing, profile, format, &space, err)) return false;
    sn_scene *scene = sn_scene_clone(writing->arena, writing->scene);
    sn_scene_convert_with_clean_roots(scene, &space);
    if (options->is_left_handed) make_left_handed(scene);
    writing->scene = scene;
    writing->keeps_space = true;
    if (!profile) return true;

    if (writing->options.fbx_year == SN_NONE) writing->options.fbx_year = profile->fbx_year;
    if (profile->wants_one_root) {
        if (!dissolve_containers(writing->arena, scene, writing->notes, err)) return false;
        join_roots(writing->arena, scene, writing->notes);
    }
    sn_profile_advise(profile, format, scene, writing->notes);
    return true;
}
