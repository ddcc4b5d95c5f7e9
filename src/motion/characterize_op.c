#include "motion/characterize_op.h"

#include "base/number.h"
#include "base/text.h"
#include "character/joint_map.h"
#include "motion/cast.h"

#include <string.h>

static const sn_option option_list[] = {
    {.name = "map",
     .type = SN_OPTION_FILE,
     .offset = offsetof(sn_map_choice, map_path),
     .unit = "FILE",
     .help = "A character file to start from, in place of the one beside the input."},
    {.name = "role",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(sn_map_choice, roles),
     .unit = "ROLE=JOINT",
     .help = "Correct one role: head=Skull, spine=Belly,Ribs, LeftFront.paw=Wrist, or left_toe= for none."},
};

static const char *axis_name(sn_vec3 direction) {
    static const char *const names[3][2] = {{"+x", "-x"}, {"+y", "-y"}, {"+z", "-z"}};
    int nearest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (fabs(direction.at[axis]) > fabs(direction.at[nearest])) nearest = axis;
    return names[nearest][direction.at[nearest] < 0];
}

/* The file's own axis for a direction of the upright character. */
static const char *file_axis(const sn_scene *scene, const sn_character *character, sn_vec3 direction) {
    sn_affine to_canonical = sn_space_to_canonical(&scene->space), to_file = sn_affine_inverse(&to_canonical);
    return axis_name(sn_affine_vector(&to_file, sn_q_unrotate(character->upright, direction)));
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    sn_character character;
    if (!sn_step_characterize_as(step, step->document, given, &character, err)) return false;
    const sn_scene *scene = step->document->scene;
    json_t *joints = sn_json_own(step->arena, sn_joint_map_to_json(step->arena, scene, &character.joints));
    sn_buffer file = {.arena = step->arena};
    sn_json_write(&file, joints, true);
    step->product = sn_buffer_bytes(&file);

    json_object_del(joints, "version");
    json_object_del(joints, "body");
    json_object_set_new(step->result, "body", sn_json_text(character.joints.body == SN_ANIMAL ? "animal" : "humanoid"));
    json_object_set_new(step->result, "reference", sn_json_text(sn_reference_name(character.reference)));
    json_object_set_new(step->result, "humanik", json_boolean(character.is_defined));
    json_object_set_new(step->result, "metres_per_unit", sn_json_number(scene->space.metres_per_unit));
    json_object_set_new(step->result, "up", sn_json_text(file_axis(scene, &character, sn_v3(0, 1, 0))));
    json_object_set_new(step->result, "facing", sn_json_text(file_axis(scene, &character, character.facing)));
    json_object_set_new(step->result, "leg_length", sn_json_number(character.leg_length));
    json_object_set(step->result, "joints", joints);
    return true;
}

static void describe_role(const char *role, const json_t *value, sn_buffer *out) {
    if (json_is_array(value) && json_array_size(value) == 0) return;
    sn_buffer_format(out, "%-23s %s", role,
                     json_is_string(value) ? json_string_value(value)
                     : json_is_null(value) ? "-"
                                           : "");
    for (size_t i = 0; i < json_array_size(value); i++)
        sn_buffer_format(out, "%s%s", i ? ", " : "", json_string_value(json_array_get(value, i)));
    sn_buffer_add_text(out, "\n");
}

static void describe_legs(const json_t *legs, sn_buffer *out) {
    const char *name, *role;
    json_t *leg, *value;
    json_object_foreach ((json_t *)legs, name, leg)
        json_object_foreach (leg, role, value)
            describe_role(sn_text_format(out->arena, "%s %s", name, role), value, out);
}

static void describe(const json_t *result, sn_buffer *out) {
    const json_t *legs = json_object_get(json_object_get(result, "joints"), "legs");
    if (legs) sn_buffer_format(out, "It is an animal on %zu legs. ", json_object_size(legs));
    sn_buffer_format(out, "Up is %s and it faces %s. Its legs are ", json_string_value(json_object_get(result, "up")),
                     json_string_value(json_object_get(result, "facing")));
    sn_buffer_add_fixed(out, json_number_value(json_object_get(result, "leg_length")), 2);
    const char *reference = json_string_value(json_object_get(result, "reference"));
    if (!strcmp(reference, sn_reference_name(SN_REFERENCE_HUMANIK))) reference = "HumanIK";
    sn_buffer_format(out, " m long. Its %s comes from its %s%s.\n", legs ? "stance" : "T-pose", reference,
                     strcmp(reference, sn_reference_name(SN_REFERENCE_MOTION)) ? " pose" : "");
    if (json_is_true(json_object_get(result, "humanik")))
        sn_buffer_add_text(out, "The roles are those of its HumanIK character.\n");
    sn_buffer_add_text(out, "\n");
    const char *role;
    json_t *value;
    json_object_foreach (json_object_get(result, "joints"), role, value)
        if (value != legs) describe_role(role, value, out);
    describe_legs(legs, out);
}

const sn_op sn_characterize_op = {
    .name = "characterize",
    .summary = "Show which joint plays which role in a humanoid or an animal, and save that map",
    .help = "Finds the hips, spine, neck, head, limbs, fingers and twist joints, or an animal's legs and tail, from "
            "the skeleton's structure and "
            "geometry; names are only hints. A HumanIK character in the file is taken as given. Other commands do this "
            "by themselves.\n"
            "To correct a map, save it beside the rig as <rig>" SN_CHARACTER_SUFFIX " and edit it. Every command then "
            "takes the roles in that file as given, and finds those that it leaves out.",
    .example = "sinew characterize hero.fbx\nsinew characterize hero.fbx -o hero" SN_CHARACTER_SUFFIX,
    .revision = 3,
    .output = SN_OUTPUT_OPTIONAL,
    .product_suffix = SN_CHARACTER_SUFFIX,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(sn_map_choice),
    .run = run,
    .describe = describe,
};
