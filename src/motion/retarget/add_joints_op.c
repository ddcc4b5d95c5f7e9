#include "motion/retarget/ops.h"

#include "base/text.h"
#include "character/anatomy.h"
#include "character/joint_map.h"
#include "motion/cast.h"
#include "motion/retarget/attach.h"
#include "motion/roles.h"

#include <string.h>

typedef struct options {
    const char *root, *aim, *map;
    sn_text_list attachments;
    sn_numbers offset;
} options;

static const sn_option option_list[] = {
    {.name = "root",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, root),
     .unit = "NAME",
     .help = "A root joint at the origin, above the hips."},
    {.name = "aim",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, aim),
     .unit = "NAME",
     .help = "An aim joint under the root, which every take keys between the shoulders, turned as the chest is."},
    {.name = "attach",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, attachments),
     .unit = "NAME=PARENT",
     .help = "A joint for a weapon or a prop, under a joint or a role such as right_hand."},
    {.name = "offset",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(options, offset),
     .unit = "metres",
     .least = -1000,
     .most = 1000,
     .help = "How far the attached joints lie to the left of, above and in front of their parents, in the T-pose."},
    {.name = "map",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, map),
     .unit = "FILE",
     .help = "A character file, in place of the one beside the input."},
};

typedef struct builder {
    sn_step *step;
    sn_scene *scene;
    sn_skeleton skeleton;
    json_t *added;
} builder;

/* A name without a namespace gets that of the hips. NULL if it cannot be used. */
static const char *new_name(const builder *b, const char *name, sn_error *err) {
    const char *hips = b->scene->nodes.items[b->skeleton.character->joints.hips].name;
    int prefix = strchr(name, ':') ? 0 : (int)(sn_name_without_namespace(hips) - hips);
    const char *whole = sn_text_format(b->step->arena, "%.*s%s", prefix, hips, name);
    if (!*sn_name_without_namespace(whole)) {
        sn_error_set(err, SN_ERR_USAGE, "a new joint needs a name");
        return NULL;
    }
    for (int node = 0; node < b->scene->nodes.count; node++) {
        if (!sn_text_equal_folded(b->scene->nodes.items[node].name, whole)) continue;
        sn_error_set(err, SN_ERR_INPUT, "it has a node named \"%s\" already", b->scene->nodes.items[node].name);
        return NULL;
    }
    return whole;
}

static bool report(const builder *b, int joint) {
    const sn_node *node = &b->scene->nodes.items[joint];
    json_array_append_new(
        b->added, json_pack("{soso}", "name", sn_json_text(node->name), "parent",
                            sn_json_text(node->parent == SN_NONE ? NULL : b->scene->nodes.items[node->parent].name)));
    return true;
}

static bool add_root(builder *b, const char *name, sn_error *err) {
    if (b->skeleton.root != SN_NONE)
        return sn_fail(err, SN_ERR_INPUT, "it has a root joint already: \"%s\"",
                       b->scene->nodes.items[b->skeleton.root].name);
    name = new_name(b, name, err);
    return name && report(b, sn_insert_root(b->scene, &b->skeleton, name));
}

static bool key_on_leader(sn_scene *scene, int joint, int leader, sn_error *err) {
    const sn_trs *rest = sn_rest_pose(scene->arena, scene);
    sn_vec3 place = sn_q_unrotate(rest[leader].rotation, sn_v3_sub(rest[joint].position, rest[leader].position));
    sn_quat turn = sn_q_relative(rest[leader].rotation, rest[joint].rotation);
    bool *wanted = SN_ARRAY(scene->arena, bool, scene->nodes.count);
    unsigned char *channels = SN_ARRAY(scene->arena, unsigned char, scene->nodes.count);
    wanted[joint] = wanted[leader] = true;
    channels[joint] = SN_COMMIT_ROTATION | SN_COMMIT_TRANSLATION;
    for (int i = 0; i < scene->takes.count; i++) {
        sn_take *take = &scene->takes.items[i];
        sn_frames frames;
        if (!sn_take_has_tracks(take)) continue;
        if (!sn_take_frames(scene->arena, take, scene->rate, &frames, err))
            return sn_fail_in(err, "take \"%s\"", take->name);
        sn_arena *scratch = sn_arena_child(scene->arena);
        sn_poses poses = sn_poses_sample(scratch, scene, take, frames, wanted);
        for (int frame = 0; frame < frames.count; frame++) {
            sn_trs *pose = sn_poses_frame(&poses, frame);
            pose[joint].position = sn_v3_add(pose[leader].position, sn_q_rotate(pose[leader].rotation, place));
            pose[joint].rotation = sn_q_mul(pose[leader].rotation, turn);
        }
        sn_poses_commit(scene, take, &poses, channels);
        sn_arena_free(scratch);
    }
    return true;
}

/* It has the file's own axes when the character stands as it rests. */
static bool add_aim(builder *b, const char *name, sn_error *err) {
    name = new_name(b, name, err);
    if (!name) return false;
    const sn_character *character = b->skeleton.character;
    const sn_joint_map *map = &character->joints;
    int chest = sn_joint_map_chest(map);
    int joint = sn_attach_joint(b->scene, &b->skeleton, name, sn_skeleton_holder(&b->skeleton), sn_v3(0, 0, 0),
                                sn_q_identity());
    sn_trs *rest = sn_rest_pose(b->step->arena, b->scene);
    sn_affine to_canonical = sn_space_to_canonical(&b->scene->space);
    sn_quat axes = sn_q_relative(sn_facing_turn(character),
                                 sn_q_mul(character->upright, sn_affine_to_trs(&to_canonical).rotation));
    rest[joint].position = sn_has_both_arms(map) ? sn_limbs_centre(rest, map->arms) : rest[chest].position;
    rest[joint].rotation = sn_q_mul(sn_turn_of(character, rest, chest), axes);
    unsigned char *channels = SN_ARRAY(b->step->arena, unsigned char, b->scene->nodes.count);
    channels[joint] = SN_COMMIT_ROTATION | SN_COMMIT_TRANSLATION;
    sn_rest_pose_commit(b->scene, rest, channels);
    b->skeleton = sn_skeleton_of(b->step->arena, b->scene, b->skeleton.character);
    return key_on_leader(b->scene, joint, chest, err) && report(b, joint);
}

static bool add_attachment(builder *b, const char *text, sn_vec3 offset, sn_error *err) {
    const char *sign = strchr(text, '=');
    if (!sign)
        return sn_fail(err, SN_ERR_USAGE, "attach takes NAME=PARENT, such as weapon=right_hand, not \"%s\"", text);
    const char *name = new_name(b, sn_text_copy(b->step->arena, text, (size_t)(sign - text)), err);
    int parent = name ? sn_find_joint(b->step->arena, b->scene, b->skeleton.character, sign + 1, err) : SN_NONE;
    if (parent == SN_NONE) return sn_fail_in(err, "attach %s", text);
    sn_trs place = b->skeleton.character->t_pose[parent];
    return report(
        b, sn_attach_joint(b->scene, &b->skeleton, name, parent, sn_v3_add(place.position, offset), place.rotation));
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    if (!o->root && !o->aim && o->attachments.count == 0)
        return sn_fail(err, SN_ERR_USAGE, "name a joint to add with root, aim or attach");
    if (o->offset.count != 0 && o->offset.count != 3)
        return sn_fail(err, SN_ERR_USAGE, "offset takes three numbers, such as -0.08,-0.02,0");
    sn_character character;
    if (!sn_step_characterize(step, step->document, o->map, &character, err)) return false;
    sn_scene *scene = step->document->scene;
    builder b = {step, scene, sn_skeleton_of(step->arena, scene, &character), json_array()};
    json_object_set_new(step->result, "added", b.added);
    if ((o->root && !add_root(&b, o->root, err)) || (o->aim && !add_aim(&b, o->aim, err))) return false;
    sn_vec3 offset =
        o->offset.count ? sn_v3(o->offset.values[0], o->offset.values[1], o->offset.values[2]) : sn_v3(0, 0, 0);
    for (int i = 0; i < o->attachments.count; i++)
        if (!add_attachment(&b, o->attachments.items[i], offset, err)) return false;
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    const json_t *added = json_object_get(result, "added");
    for (size_t i = 0; i < json_array_size(added); i++) {
        const char *parent = json_string_value(json_object_get(json_array_get(added, i), "parent"));
        sn_buffer_format(out, "Added %s%s%s\n", json_string_value(json_object_get(json_array_get(added, i), "name")),
                         parent ? " under " : "", parent ? parent : "");
    }
}

const sn_op sn_add_joints_op = {
    .name = "add-joints",
    .summary = "Add root, aim and attachment joints to a skeleton",
    .help = "Every joint that was there keeps its keys and its motion in the world, and skins and HumanIK stay as they "
            "are. A new joint takes the namespace of the hips. `sinew retarget` keys these joints on a character that "
            "has them, and carries their motion from a clip that has them.",
    .example = "sinew add-joints hero.fbx --root root --aim aim --attach weapon_r=right_hand -o hero_game.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
