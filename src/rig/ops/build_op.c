#include "rig/ops/ops.h"

#include "base/text.h"
#include "rig/biped.h"
#include "rig/puppet/troupe.h"
#include "rig/puppet/wearer.h"

typedef struct options {
    const char *map, *namespace;
} options;

static const sn_option option_list[] = {
    {.name = "map",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, map),
     .unit = "FILE",
     .help = "The character file, in place of the one beside the input."},
    {.name = "character",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, namespace),
     .unit = "NAME",
     .help = "The character, if the file has several."},
};

/* Whether a control could be taken for one of the scene's nodes, by a reader that minds no letter case. */
static bool shares_a_name(sn_arena *arena, const sn_rig *rig, const sn_scene *scene) {
    sn_map names = {0};
    for (int node = 0; node < scene->nodes.count; node++)
        sn_map_put_text(arena, &names, sn_text_lower(arena, sn_name_without_namespace(scene->nodes.items[node].name)),
                        node);
    for (int i = 0; i < rig->nodes.count; i++)
        if (rig->nodes.items[i].kind != SN_RIG_JOINT &&
            sn_map_get_text(&names, sn_text_lower(arena, rig->nodes.items[i].name)) != SN_NONE)
            return true;
    return false;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    static const char *const suffixes[] = {"", "_ctl", "_control"};
    const options *o = given;
    sn_wearer wearer;
    if (!sn_step_find_wearer(step, sn_prefix_from_typed(step->arena, o->namespace), o->map, &wearer, err) ||
        !sn_require_humanoid(&wearer.character, "a biped rig", err))
        return false;
    const sn_rig *rig = NULL;
    for (int i = 0; i < SN_COUNT(suffixes) && (!rig || shares_a_name(step->arena, rig, wearer.scene)); i++) {
        step->product = sn_bytes_of_text(sn_biped_rig_text(step->arena, wearer.scene, &wearer.character, suffixes[i]));
        rig = sn_rig_compile(step->arena, &(sn_rig_source){step->product}, err);
        json_object_set_new(step->result, "suffix", json_string(suffixes[i]));
    }
    if (!rig) return sn_fail_in(err, "its skeleton makes no valid rig");
    const char *suffix = json_string_value(json_object_get(step->result, "suffix"));
    if (*suffix)
        sn_notes_add(step->notes, SN_NOTE_INFO, "the controls' names end in %s, since a node is named like one of them",
                     suffix);
    int joints = 0;
    for (int i = 0; i < rig->nodes.count; i++)
        joints += rig->nodes.items[i].kind == SN_RIG_JOINT;
    json_object_set_new(step->result, "joints", json_integer(joints));
    json_object_set_new(step->result, "controls", json_integer(rig->nodes.count - joints));
    return true;
}

const sn_op sn_rig_build_op = {
    .name = "rig build",
    .summary = "Write a control rig for a humanoid",
    .help =
        "The rig has IK and FK limbs, a spine, a COG, a driver root, spaces, fingers, driven twist joints and "
        "selection "
        "sets. It is a text file that holds the skeleton's T-pose and names no scene, so it serves every clip on that "
        "skeleton.",
    .example = "sinew rig build hero.fbx -o hero.rig",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .product_suffix = SN_RIG_SUFFIX,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
};
