#include "rig/ops/ops.h"

#include "base/text.h"
#include "formats/document.h"
#include "motion/roles.h"
#include "rig/ops/tool.h"
#include "rig/puppet/show.h"
#include "scene/hierarchy.h"
#include "scene/poses.h"
#include "takes/each_take.h"

typedef struct options {
    const char *prop, *joint;
    sn_text_list takes, rigs;
} options;

static const sn_option option_list[] = {
    {.name = "prop",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, prop),
     .unit = "NAMESPACE",
     .help = "Save this prop, and not the character."},
    {.name = "joint",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, joint),
     .unit = "NAME",
     .help = "The name or role of the joint that the game attaches the prop to, in place of that of its first socket."},
    SN_TAKE_OPTION(options, takes),
    SN_RIG_FILES_OPTION(options, rigs),
};

static int first_socket_joint(const sn_puppet *prop, sn_error *err) {
    for (int i = 0; i < prop->rig->nodes.count; i++) {
        int anchor = prop->parts[i].anchor;
        if (anchor != SN_NONE && prop->scene->nodes.items[anchor].parent != SN_NONE)
            return prop->scene->nodes.items[anchor].parent;
    }
    sn_error_set(err, SN_ERR_INPUT, "the prop %s has lost its anchors; name its joint with --joint", prop->prefix);
    return SN_NONE;
}

/* The prop's topmost joints as the character's joint sees them. With no take it is the rest pose. */
static sn_poses poses_from_joint(sn_arena *arena, const sn_puppet *prop, int joint, const unsigned char *channels,
                                 const sn_take *take, sn_frames frames) {
    const sn_scene *scene = prop->scene;
    sn_poses poses = {frames, scene->nodes.count,
                      SN_ARRAY_UNSET(arena, sn_trs, (size_t)frames.count * (size_t)scene->nodes.count)};
    sn_sampler *sampler = sn_sampler_new(arena, scene, take);
    sn_affine *world = SN_ARRAY_UNSET(arena, sn_affine, scene->nodes.count);
    for (int frame = 0; frame < frames.count; frame++) {
        sn_sampler_world(sampler, frames.times[frame], world);
        sn_affine to_joint = sn_affine_inverse(&world[joint]), change = sn_affine_mul(&prop->to_rig, &to_joint);
        for (int node = 0; node < scene->nodes.count; node++) {
            if (!channels[node]) continue;
            sn_affine seen = sn_affine_mul(&change, &world[node]);
            sn_poses_frame(&poses, frame)[node] = sn_affine_to_trs(&seen);
        }
    }
    return poses;
}

static bool put_on_joint(sn_step *step, const sn_puppet *prop, int joint, sn_error *err) {
    static const sn_ticks NO_TIME = 0;
    sn_scene *scene = prop->scene;
    unsigned char *channels = SN_ARRAY(step->arena, unsigned char, scene->nodes.count);
    for (int i = 0; i < prop->rig->nodes.count; i++)
        if (prop->rig->nodes.items[i].kind == SN_RIG_JOINT && scene->nodes.items[prop->parts[i].node].parent == SN_NONE)
            channels[prop->parts[i].node] = SN_COMMIT_ALL;
    for (sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++) {
        sn_frames frames;
        if (!sn_take_frames(step->arena, take, scene->rate, &frames, err)) return false;
        sn_arena *scratch = sn_arena_child(step->arena);
        sn_poses poses = poses_from_joint(scratch, prop, joint, channels, take, frames);
        sn_poses_commit(scene, take, &poses, channels);
        sn_arena_free(scratch);
        take->events.count = take->cuts.count = 0;
    }
    sn_rest_pose_commit(
        scene, poses_from_joint(step->arena, prop, joint, channels, NULL, (sn_frames){&NO_TIME, 1}).world, channels);
    json_object_set_new(step->result, "joint", sn_json_text(scene->nodes.items[joint].name));
    return true;
}

/* Keeps one prop, or with NULL all that belongs to none. What hangs on a prop belongs to it. */
static void keep_only(sn_arena *arena, sn_scene *scene, const sn_troupe *troupe, const sn_puppet *kept) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    sn_map props = {0};
    for (int i = 0; i < troupe->count; i++)
        if (troupe->items[i].request.fittings.count > 0) sn_map_put_text(arena, &props, troupe->items[i].prefix, i);
    int *owners = SN_ARRAY(arena, int, tree.count), wanted = kept ? (int)(kept - troupe->items) : SN_NONE;
    bool *removed = SN_ARRAY(arena, bool, tree.count);
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place], parent = tree.parent[node];
        owners[node] = parent == SN_NONE ? sn_map_get_text(&props, sn_name_prefix(arena, scene->nodes.items[node].name))
                                         : owners[parent];
        removed[node] = owners[node] != wanted;
    }
    for (sn_node *node = scene->nodes.items; node && node < scene->nodes.items + scene->nodes.count; node++)
        for (int joint = 0; node->skin && joint < node->skin->joint_count; joint++)
            if (removed[node->skin->joints[joint].node]) node->skin = NULL;
    sn_scene_remove_nodes(scene, removed);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_troupe troupe;
    sn_int_list takes = {0};
    if (o->joint && !o->prop) return sn_fail(err, SN_ERR_USAGE, "--joint needs --prop");
    if (!sn_step_require_troupe(step, o->rigs, &troupe, err) ||
        (scene->takes.count + o->takes.count > 0 && !sn_choose_takes_to_edit(step, o->takes, &takes, err)))
        return false;
    sn_keep_takes(scene, takes);
    const sn_puppet *prop = o->prop ? sn_choose_prop(step->arena, &troupe, o->prop, err) : NULL;
    if (o->prop && !prop) return false;
    for (int take = 0; take < scene->takes.count; take++)
        if (!sn_troupe_show(&troupe, &scene->takes.items[take], SN_SHOW_JOINTS, step->notes, err)) return false;
    if (prop) {
        int joint = o->joint ? sn_step_find_joint(step, o->joint, err) : first_socket_joint(prop, err);
        if (joint == SN_NONE || !put_on_joint(step, prop, joint, err)) return false;
    }
    sn_troupe_remove_controls(&troupe, scene);
    keep_only(step->arena, scene, &troupe, prop);
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    const char *joint = json_string_value(json_object_get(result, "joint"));
    if (joint) sn_buffer_format(out, "Attach it to %s, with no offset.\n", sn_text_printable(out->arena, joint));
}

const sn_op sn_rig_export_op = {
    .name = "rig export",
    .summary = "Bake a character or one of its props to a file of its own",
    .help = "Without --prop it saves the character, without controls or props. A prop is saved as seen from one of the "
            "character's joints, so the two line up when the game makes the prop's file a child of that joint.\n"
            "To change units or axes, convert the file with the controls first: converting the two apart can turn the "
            "joint's axes and not the prop's.",
    .example = "sinew rig export fall_chute.fbx -o hero_fall.fbx\n"
               "sinew rig export fall_chute.fbx --prop parachute -o chute_fall.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
