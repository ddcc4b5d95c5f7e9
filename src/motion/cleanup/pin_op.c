#include "motion/cleanup/ops.h"

#include "motion/cast.h"
#include "motion/cleanup/findings.h"
#include "motion/cleanup/planting.h"
#include "motion/roles.h"
#include "takes/each_take.h"
#include "takes/summary.h"

#define NOTICED_SHORTFALL 0.005 /* metres */

typedef struct options {
    sn_text_list joints, ranges, takes;
    sn_time blend, at;
    bool free_rotation;
    const char *map;
} options;

static const sn_option option_list[] = {
    {.name = "joint",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, joints),
     .unit = "JOINT",
     .help = "The end of a limb, by name or role, or feet or hands. Ranges of its own may follow, as in "
             "left_hand=10..40,60..80. The feet if not given."},
    {.name = "range",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, ranges),
     .unit = "RANGE",
     .help = "When to hold the joints that have no ranges of their own. Without any, a foot is held wherever it is "
             "planted."},
    {.name = "at",
     .type = SN_OPTION_TIME,
     .offset = offsetof(options, at),
     .help = "Hold joints as they are at this time, and not as at the start of each range."},
    {.name = "free-rotation",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, free_rotation),
     .help = "In a range, hold only the position."},
    SN_BLEND_OPTION(options, blend, "0.2s", "The time to ease in before each hold and out after it."),
    SN_TAKE_OPTION(options, takes),
    SN_MAP_OPTION(options, map),
};

typedef struct pin {
    sn_chain chain;
    int leg; /* or SN_NONE */
    sn_text_list ranges;
} pin;

typedef struct plan {
    const options *given;
    const sn_character *character;
    SN_LIST(pin) pins;
    double blend;
} plan;

/* Returns how far the joint strayed. Each blend stops short of the next range, so that every hold is whole. */
static double hold(const sn_pose_edit *edit, const plan *p, sn_frame_runs runs, int at, sn_trs *goals) {
    const sn_trs *own = SN_COPY(edit->arena, sn_trs, goals, edit->frames.count);
    double strayed = 0;
    for (int i = 0; i < runs.count; i++) {
        sn_frame_run run = runs.items[i];
        sn_trs held = own[at == SN_NONE ? run.first : at];
        double before = i > 0 ? fmin(p->blend, run.first - runs.items[i - 1].last) : p->blend;
        double after = i + 1 < runs.count ? fmin(p->blend, runs.items[i + 1].first - run.last) : p->blend;
        int first = (int)fmax(ceil(run.first - before), 0),
            last = (int)fmin(floor(run.last + after), edit->frames.count - 1);
        sn_quat way = sn_q_identity();
        for (int frame = first; frame <= last; frame++) {
            double weight =
                frame < run.first ? sn_ease_out(run.first - frame, before) : sn_ease_out(frame - run.last, after);
            if (weight == 1) strayed = fmax(strayed, sn_v3_distance(own[frame].position, held.position));
            goals[frame].position =
                sn_v3_add_scaled(goals[frame].position, sn_v3_sub(held.position, own[frame].position), weight);
            if (!p->given->free_rotation)
                goals[frame].rotation = sn_blend_rotation(goals[frame].rotation, held.rotation, weight, &way);
        }
    }
    return strayed;
}

typedef struct pinning {
    sn_pose_edit edit;
    sn_reach *legs, *others; /* the second has an entry for each pin */
    const sn_frame_runs *planted;
    int at, holds;
    double slide;
} pinning;

static bool find_planted(sn_step *step, pinning *work, sn_error *err) {
    if (work->planted) return true;
    if (!sn_is_played_in_place(&work->edit)) return (work->planted = sn_find_planted_runs(&work->edit, err)) != NULL;
    sn_notes_add(step->notes, SN_NOTE_WARNING, "take \"%s\" is played on the spot, so its feet are left to slide",
                 work->edit.take->name);
    work->planted = SN_ARRAY(work->edit.arena, sn_frame_runs, work->edit.character->legs.count);
    return true;
}

static bool set_goals(sn_step *step, const plan *p, int index, pinning *work, sn_error *err) {
    const pin *own = &p->pins.items[index];
    sn_pose_edit *edit = &work->edit;
    bool is_leg = work->legs && own->leg != SN_NONE;
    if (!is_leg) work->others[index] = sn_reach_as_posed(edit, own->chain);
    sn_trs *goals = is_leg ? work->legs[own->leg].goals : work->others[index].goals;
    sn_frame_runs runs;
    if (own->ranges.count > 0) {
        if (!sn_resolve_runs(edit->arena, edit->take, edit->scene->rate, own->ranges, &runs, err)) return false;
        work->slide = fmax(work->slide, hold(edit, p, runs, work->at, goals));
    } else {
        if (!find_planted(step, work, err)) return false;
        runs = work->planted[own->leg];
        work->slide = fmax(work->slide, sn_plant_foot(edit, own->leg, runs, NULL, p->blend, goals));
    }
    work->holds += runs.count;
    return true;
}

static bool pin_take(sn_step *step, sn_take *take, const void *given, json_t *findings, sn_error *err) {
    const plan *p = given;
    sn_scene *scene = step->document->scene;
    pinning work = {.at = SN_NONE};
    if (!sn_pose_edit_begin(&work.edit, scene, take, p->character, err)) return false;
    if (p->given->at.text) {
        const char *text = p->given->at.text;
        sn_span span;
        if (!sn_range_resolve(&(sn_range){text, p->given->at, p->given->at}, take, scene->rate, false, &span, err))
            return sn_fail_in(err, "--at");
        work.at = (int)sn_clamp(round(sn_ticks_to_frames(scene->rate, span.start - take->start)), 0,
                                work.edit.frames.count - 1);
    }
    work.legs = p->character ? sn_reach_for_legs(&work.edit) : NULL;
    work.others = SN_ARRAY(work.edit.arena, sn_reach, p->pins.count);
    for (int i = 0; i < p->pins.count; i++)
        if (!set_goals(step, p, i, &work, err)) return false;
    double shortfall = work.legs ? sn_reach_with_legs(&work.edit, work.legs, true) : 0;
    for (int i = 0; i < p->pins.count; i++)
        if (work.others[i].goals) shortfall = fmax(shortfall, sn_reach_goals(&work.edit, &work.others[i]));
    sn_pose_edit_commit(&work.edit);
    if (shortfall > NOTICED_SHORTFALL)
        sn_notes_add(step->notes, SN_NOTE_WARNING,
                     "in take \"%s\" a limb is up to %.0f mm too short to stay on its pin", take->name,
                     shortfall * 1000);
    sn_report_number(findings, "holds", work.holds);
    sn_report_millimetres(findings, "slide_mm", work.slide);
    sn_report_millimetres(findings, "short_mm", shortfall);
    return true;
}

static bool add_pin(sn_step *step, plan *p, int node, sn_text_list ranges, sn_error *err) {
    const sn_scene *scene = step->document->scene;
    pin added = {.leg = SN_NONE, .ranges = ranges};
    if (!sn_chain_to(scene, p->character, node, &added.chain, err)) return false;
    for (int leg = 0; p->character && leg < p->character->legs.count; leg++)
        if (p->character->legs.items[leg].joints.end == node) added.leg = leg;
    const char *name = scene->nodes.items[node].name;
    if (added.leg == SN_NONE && ranges.count == 0)
        return sn_fail(err, SN_ERR_USAGE, "\"%s\" is no foot, so say when to hold it, as in --joint %s=10..40", name,
                       name);
    for (pin *other = p->pins.items; other && other < p->pins.items + p->pins.count; other++) {
        if (other->chain.end != node) continue;
        if (!ranges.count || !other->ranges.count)
            return sn_fail(err, SN_ERR_USAGE, "\"%s\" is named twice; give it ranges each time, or name it once", name);
        SN_UNSHARE(step->arena, other->ranges);
        for (int i = 0; i < ranges.count; i++)
            SN_PUSH(step->arena, other->ranges, ranges.items[i]);
        return true;
    }
    SN_PUSH(step->arena, p->pins, added);
    return true;
}

static bool add_named(sn_step *step, plan *p, const char *text, sn_error *err) {
    sn_target_text target = sn_split_target(step->arena, text, p->given->ranges);
    bool feet = sn_is_word(target.name, "feet");
    if (!feet && !sn_is_word(target.name, "hands")) {
        sn_int_list nodes = {0};
        bool added = sn_add_named_joints(step->arena, step->document->scene, p->character, target.name, &nodes, err);
        for (int i = 0; added && i < nodes.count; i++)
            added = add_pin(step, p, nodes.items[i], target.ranges, err);
        return added;
    }
    const sn_limb *limb;
    int found = 0;
    for (int i = 0; (limb = sn_limb_at(p->character, i)); i++) {
        if (feet != (i < p->character->legs.count)) continue;
        if (!add_pin(step, p, limb->end, target.ranges, err)) return false;
        found++;
    }
    return found > 0 ||
           sn_fail(err, SN_ERR_INPUT, "sinew finds no %s here; name a joint with --joint, or see `sinew characterize`",
                   target.name);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    plan p = {o};
    if (!sn_resolve_length(&o->blend, "blend", step->document->scene->rate, &p.blend, err) ||
        !sn_step_find_character(step, o->map, &p.character, err))
        return false;
    for (int i = 0; i < SN_MAX(o->joints.count, 1); i++)
        if (!add_named(step, &p, o->joints.count ? o->joints.items[i] : "feet", err)) return false;
    return sn_edit_takes(step, o->takes, pin_take, &p, err);
}

static void describe(const json_t *result, sn_buffer *out) {
    static const sn_take_column columns[] = {
        {"holds", "holds"}, {"slide_mm", "slid mm", 1}, {"short_mm", "out of reach mm", 1}};
    sn_describe_take_columns(result, columns, SN_COUNT(columns), out);
}

const sn_op sn_pin_op = {
    .name = "pin",
    .summary = "Hold a foot or a hand still, with IK",
    .help = "Over a range, the joint keeps its place and rotation in the world. With no range, feet stop sliding "
            "wherever they are planted, and still roll and pivot. The hips sink a little if a leg cannot reach.",
    .example = "sinew pin walk.fbx -o walk_planted.fbx\nsinew pin lean.fbx --joint left_hand=30..90 -o lean_pinned.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
