#include "motion/retarget/ops.h"

#include "base/path.h"
#include "motion/cast.h"
#include "motion/retarget/extras.h"

static const sn_option option_list[] = {SN_SETTINGS_OPTIONS};

static bool run(sn_step *step, const void *options, sn_error *err) {
    const sn_document *rig = step->document;
    sn_retarget_settings settings;
    sn_character character;
    if (!sn_step_read_settings(step, rig->path, NULL, options, &settings, err) ||
        !sn_step_characterize_as(step, rig, &(sn_map_choice){.pose_path = settings.to_pose}, &character, err))
        return false;
    sn_skeleton skeleton = sn_skeleton_of(step->arena, rig->scene, &character);
    if (!sn_check_components(step->arena, &skeleton, &settings, err)) return false;
    json_t *file =
        sn_settings_to_json(step->arena, &settings, rig->path ? sn_path_folder(step->arena, rig->path) : "", err);
    if (!file) return false;
    sn_buffer text = {.arena = step->arena};
    sn_json_write(&text, file, true);
    step->product = sn_buffer_bytes(&text);
    json_object_update(step->result, file);
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    sn_json_write(out, result, true);
}

const sn_op sn_retarget_settings_op = {
    .name = "retarget-settings",
    .summary = "Show or save the settings that every retarget onto a character uses",
    .help = "Lays the options over the character's settings, and checks them against its skeleton. Saved beside the "
            "character as <rig>" SN_SETTINGS_SUFFIX ", they are read by `retarget`, `combine` and `deliver`, whose own "
            "options outrank them. A component with nothing after its = is removed.",
    .example =
        "sinew retarget-settings hero.fbx --fingers off --follow weapon=right_hand -o hero" SN_SETTINGS_SUFFIX "\n"
        "sinew retarget-settings hero.fbx",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .product_suffix = SN_SETTINGS_SUFFIX,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(sn_settings_options),
    .run = run,
    .describe = describe,
};
