#include "motion/retarget/retarget_op.h"

#include "motion/cast.h"
#include "motion/retarget/retarget.h"
#include "takes/bare_skeleton.h"

typedef struct options {
    const char *to, *take, *from_map, *to_map;
    bool skeleton_only;
} options;

static const sn_option option_list[] = {
    {.name = "to",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, to),
     .unit = "CHARACTER",
     .required = true,
     .help = "The character to put the motion on."},
    {.name = "skeleton-only",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, skeleton_only),
     .help = "Leave out the character's meshes, as engines want for a clip."},
    {.name = "take",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, take),
     .unit = "NAME",
     .help = "Only this take, and not all of them."},
    {.name = "from-map",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, from_map),
     .unit = "FILE",
     .help = "The input's character file, in place of the one beside it."},
    {.name = "to-map",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, to_map),
     .unit = "FILE",
     .help = "The character's character file, in place of the one beside it."},
};

static bool choose_takes(sn_arena *arena, const sn_scene *scene, const char *name, sn_int_list *takes, sn_error *err) {
    if (name) {
        SN_PUSH(arena, *takes, sn_scene_find_take(arena, scene, name, err));
        return takes->items[0] != SN_NONE;
    }
    for (int i = 0; i < scene->takes.count; i++)
        if (sn_take_has_tracks(&scene->takes.items[i])) SN_PUSH(arena, *takes, i);
    return takes->count > 0 || sn_fail(err, SN_ERR_INPUT, "it holds no animation to retarget");
}

static json_t *describe_take(const sn_scene *scene, const sn_take *take) {
    json_int_t frames = llround(sn_ticks_to_frames(scene->rate, take->stop - take->start)) + 1;
    return json_pack("{sosIso}", "name", sn_json_text(take->name), "frames", frames, "fps",
                     sn_json_number(sn_rate_fps(scene->rate)));
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    const sn_scene *actor_scene = step->document->scene;
    const sn_document *rig = step->host->open(step->host->self, o->to, err);
    sn_int_list takes = {0};
    sn_character actor, character;
    if (!rig || !choose_takes(step->arena, actor_scene, o->take, &takes, err)) return false;
    if (!sn_step_characterize(step, step->document, o->from_map, &actor, err)) return false;
    if (!sn_step_characterize(step, rig, o->to_map, &character, err)) return sn_fail_in(err, "character %s", o->to);

    sn_document *made = sn_document_clone(step->arena, rig);
    made->scene->takes.count = 0;
    sn_retarget_plan plan = sn_plan_retarget(step->arena, actor_scene, &actor, made->scene, &character);
    json_t *summaries = sn_json_own(step->arena, json_array());
    for (int i = 0; i < takes.count; i++) {
        const sn_take *take = &actor_scene->takes.items[takes.items[i]];
        if (!step->host->progress(step->host->self, (double)i / takes.count, err)) return false;
        if (!sn_retarget_take(&plan, actor_scene, take, made->scene, err))
            return sn_fail_in(err, "take \"%s\"", take->name);
        json_array_append_new(summaries, describe_take(made->scene, SN_LAST(made->scene->takes)));
    }
    if (o->skeleton_only) sn_keep_bare_skeleton(made->scene, character.joints.hips);
    step->document = made;

    json_object_set(step->result, "takes", summaries);
    json_object_set_new(step->result, "from_reference", sn_json_text(sn_reference_name(actor.reference)));
    json_object_set_new(step->result, "to_reference", sn_json_text(sn_reference_name(character.reference)));
    json_object_set_new(step->result, "scale", sn_json_number(character.leg_length / actor.leg_length));
    return true;
}

const sn_op sn_retarget_op = {
    .name = "retarget",
    .summary = "Put a humanoid's motion on another character",
    .help = "Gives the character with the input's takes in place of its own, at the input's frame rate and timing, and "
            "with its events. The two may differ in proportions, joint axes, rest pose and joint count. Planted feet "
            "stay planted, on a floor at height 0.\n"
            "Both skeletons are mapped as `sinew characterize` shows.",
    .example = "sinew retarget walk.bvh --to hero.fbx -o walk.fbx\nsinew retarget shoot.fbx --take Run --to hero.glb "
               "--skeleton-only -o run.glb",
    .revision = 2,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
};
