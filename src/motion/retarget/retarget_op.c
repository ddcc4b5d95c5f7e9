#include "motion/retarget/ops.h"

#include "motion/retarget/casting.h"
#include "motion/retarget/report.h"

static const sn_option option_list[] = {SN_CASTING_OPTIONS};

static bool run(sn_step *step, const void *options, sn_error *err) {
    sn_casting casting;
    return sn_step_cast(step, options, &casting, err) && sn_step_retarget(step, &casting, (sn_driven_parts){0}, err);
}

const sn_op sn_retarget_op = {
    .name = "retarget",
    .summary = "Put a humanoid's or an animal's motion on another character",
    .help = "Gives the character with the input's takes in place of its own, at the input's frame rate and timing, and "
            "with its events. The two may differ in proportions, joint axes, rest pose and joint count. Planted feet "
            "stay planted, on a floor at height 0, and each take's foot slide and ground penetration are reported.\n"
            "Both skeletons are mapped as `sinew characterize` shows. Options that are not given come from the "
            "character's settings file, which `sinew retarget-settings` writes. `sinew deliver` does a whole folder.",
    .example = "sinew retarget walk.bvh --to hero.fbx -o walk.fbx\n"
               "sinew retarget shoot.fbx --take Run --to hero.glb --skeleton-only -o run.glb\n"
               "sinew retarget aim.fbx --to hero.fbx --grip 10..end --parent weapon_r=Rifle -o aim_hero.fbx",
    .revision = 5,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(sn_casting_options),
    .run = run,
    .describe = sn_describe_retarget,
};
