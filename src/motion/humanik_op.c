#include "motion/humanik_op.h"

#include "character/humanik.h"
#include "motion/cast.h"

typedef struct options {
    const char *name, *map;
} options;

static const sn_option option_list[] = {
    {.name = "name",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, name),
     .unit = "NAME",
     .help = "The character's name. Without it, Character in the namespace of the hips."},
    {.name = "map",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, map),
     .unit = "FILE",
     .help = "A character file, in place of the one beside the input."},
};

static json_t *contacts_to_json(const double contacts[SN_CONTACT_COUNT], double metres_per_unit) {
    static const char *const edges[SN_CONTACT_COUNT] = {"bottom", "back", "middle", "front", "in", "out"};
    json_t *object = json_object();
    for (int edge = 0; edge < SN_CONTACT_COUNT; edge++)
        json_object_set_new(object, edges[edge], sn_json_number(contacts[edge] * metres_per_unit));
    return object;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_character character;
    if (!sn_step_characterize(step, step->document, o->map, &character, err)) return false;
    const sn_humanik *made = sn_humanik_define(scene, &character, o->name, step->notes, err);
    if (!made) return false;

    json_t *slots = json_object();
    json_object_set_new(step->result, "name", sn_json_text(made->name));
    json_object_set_new(step->result, "slots", slots);
    for (const sn_slot *slot = made->slots.items; slot && slot < made->slots.items + made->slots.count; slot++)
        json_object_set_new(slots, slot->name, sn_json_text(scene->nodes.items[slot->node].name));
    json_object_set_new(step->result, "foot_contacts",
                        contacts_to_json(made->foot_contacts, scene->space.metres_per_unit));
    json_object_set_new(step->result, "hand_contacts",
                        contacts_to_json(made->hand_contacts, scene->space.metres_per_unit));
    return true;
}

void sn_step_offer_humanik(sn_step *step) {
    sn_scene *scene = step->document->scene;
    sn_character character;
    sn_error reason;
    bool has_joints = false;
    for (int node = 0; node < scene->nodes.count; node++)
        has_joints |= scene->nodes.items[node].kind == SN_NODE_JOINT;
    if (!has_joints || sn_humanik_find(scene, SN_NONE)) return;
    if (!sn_step_characterize(step, step->document, NULL, &character, &reason) ||
        !sn_humanik_define(scene, &character, NULL, step->notes, &reason))
        sn_notes_add(step->notes, SN_NOTE_INFO, "no HumanIK character is written: %s", reason.message);
}

const sn_op sn_humanik_op = {
    .name = "humanik",
    .summary = "Store a HumanIK character, so that a humanoid arrives characterized in Maya or MotionBuilder",
    .help = "Writes the joint map that `sinew characterize` shows into an FBX file, with the T-pose, the root, and the "
            "hand and foot contact values. The skeleton and its takes do not change. If the file has a definition for "
            "these hips, that one is brought up to date, and keeps its solver settings and control rig.\n"
            "`--for maya` and `--for motionbuilder` add a definition by themselves.",
    .example = "sinew humanik hero.glb -o hero.fbx\nsinew humanik hero.fbx --name Hero -o hero.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
};
