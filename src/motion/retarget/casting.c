#include "motion/retarget/casting.h"

#include "motion/cast.h"
#include "motion/retarget/attach.h"
#include "motion/retarget/extras.h"
#include "motion/retarget/report.h"
#include "motion/retarget/values.h"
#include "op/node_choice.h"
#include "scene/namesakes.h"
#include "takes/bare_skeleton.h"

bool sn_choose_acted_takes(sn_arena *arena, const sn_scene *scene, sn_text_list names, sn_int_list *out,
                           sn_error *err) {
    if (names.count > 0) return sn_choose_takes(arena, scene, names, out, err);
    for (int i = 0; i < scene->takes.count; i++)
        if (sn_take_has_tracks(&scene->takes.items[i])) SN_PUSH(arena, *out, i);
    return out->count > 0 || sn_fail(err, SN_ERR_INPUT, "it holds no animation to retarget");
}

static bool check_bodies(const sn_character *actor, const sn_character *character, const char *path, sn_error *err) {
    static const char *const kinds[] = {[SN_HUMANOID] = "a humanoid", [SN_ANIMAL] = "an animal"};
    return actor->joints.body == character->joints.body ||
           sn_fail(err, SN_ERR_INPUT, "it is %s, but %s is %s; see `sinew characterize`", kinds[actor->joints.body],
                   path, kinds[character->joints.body]);
}

/* Gives the character the actor's joint, placed on the nearest joint that both have as the actor has it. */
static void add_joint(sn_retarget_plan *plan, sn_scene *scene, int source) {
    sn_extra_rule rule = sn_extra_from(plan, SN_EXTRA_PARENT, (sn_int_list){&source, 1, 1});
    const sn_trs *theirs = &plan->actor->t_pose[source];
    sn_vec3 position = sn_v3_scale(theirs->position, plan->character->leg_length / plan->actor->leg_length);
    if (rule.base != SN_NONE)
        position = sn_v3_sub(plan->character->t_pose[rule.own_base].position,
                             sn_extra_rest_offset(plan, &rule, rule.own_base));
    sn_attach_joint(scene, &plan->to, plan->from.scene->nodes.items[source].name,
                    rule.base == SN_NONE ? sn_skeleton_holder(&plan->to) : rule.own_base, position, theirs->rotation);
}

static bool add_joints(sn_step *step, sn_retarget_plan *plan, sn_scene *scene, sn_error *err) {
    const sn_text_list *names = &plan->settings->added_joints;
    sn_int_list sources = {0};
    for (int i = 0; i < names->count; i++) {
        if (sn_add_named_nodes(step->arena, plan->from.scene, names->items[i], &sources, err)) continue;
        if (i >= plan->settings->saved_joint_count) return sn_fail_in(err, "add");
        sn_notes_add(step->notes, SN_NOTE_WARNING, "left out: %s: add: %s", plan->settings->path, err->message);
    }
    for (int i = 0; i < sources.count; i++) {
        int source = sources.items[i];
        if (sn_find_namesakes(step->arena, plan->from.scene, scene, NULL)[source] != SN_NONE) continue;
        if (!sn_hierarchy_contains(&plan->from.tree, source, plan->actor->joints.hips))
            add_joint(plan, scene, source);
        else if (plan->to.root == SN_NONE)
            sn_insert_root(scene, &plan->to, plan->from.scene->nodes.items[source].name);
        *plan = sn_plan_retarget(step->arena, plan->from, plan->to, plan->settings);
    }
    return true;
}

bool sn_step_cast(sn_step *step, const sn_casting_options *options, sn_casting *out, sn_error *err) {
    sn_retarget_settings *settings = SN_NEW(step->arena, sn_retarget_settings);
    const sn_document *rig = step->host->open(step->host->self, options->to, err);
    sn_character actor, character;
    if (!rig || !sn_step_read_settings(step, rig->path, options->settings_path, &options->settings, settings, err) ||
        !sn_step_characterize_as(step, step->document,
                                 &(sn_map_choice){options->from_map, options->from_pose, options->from_roles}, &actor,
                                 err))
        return false;
    if (!sn_step_characterize_as(step, rig, &(sn_map_choice){options->to_map, settings->to_pose, options->to_roles},
                                 &character, err))
        return sn_fail_in(err, "character %s", options->to);
    if (!check_bodies(&actor, &character, options->to, err)) return false;

    *out = (sn_casting){options, sn_document_clone(step->arena, rig)};
    sn_scene *scene = out->made->scene;
    scene->takes.count = 0;
    out->plan = sn_plan_retarget(step->arena, sn_skeleton_of(step->arena, step->document->scene, &actor),
                                 sn_skeleton_of(step->arena, scene, &character), settings);
    if (!add_joints(step, &out->plan, scene, err) || !sn_plan_components(&out->plan, step->notes, err)) return false;
    sn_plan_helpers(&out->plan, step->notes);
    return true;
}

bool sn_step_retarget(sn_step *step, const sn_casting *casting, sn_driven_parts parts, sn_error *err) {
    const sn_retarget_plan *plan = &casting->plan;
    sn_scene *scene = casting->made->scene;
    sn_int_list takes = {0};
    if (!sn_choose_acted_takes(step->arena, plan->from.scene, casting->options->takes, &takes, err)) return false;
    sn_value_carrier values = sn_value_carrier_of(plan, casting->options->skeleton_only);
    json_t *summaries = json_array();
    json_object_set_new(step->result, "takes", summaries);
    for (int i = 0; i < takes.count; i++) {
        const sn_take *take = &plan->from.scene->takes.items[takes.items[i]];
        sn_retarget_report report;
        if (!step->host->progress(step->host->self, (double)i / takes.count, err)) return false;
        if (!sn_retarget_take(plan, take, parts, scene, &report, err) ||
            !sn_carry_values(&values, take, SN_LAST(scene->takes), err))
            return sn_fail_in(err, "take \"%s\"", take->name);
        json_array_append_new(summaries, sn_report_take(scene, SN_LAST(scene->takes), &report));
    }
    sn_note_dropped_values(&values, step->notes);
    sn_report_plan(step->result, plan, casting->options->from_pose);
    if (casting->options->skeleton_only) sn_keep_bare_skeleton(scene, plan->character->joints.hips);
    step->document = casting->made;
    return true;
}
