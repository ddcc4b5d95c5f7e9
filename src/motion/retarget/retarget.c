#include "motion/retarget/retarget.h"

#include "motion/quality/feet.h"
#include "motion/retarget/body.h"
#include "motion/retarget/extras.h"
#include "motion/retarget/layout.h"
#include "motion/retarget/travel.h"

#include <string.h>

enum { BOTH_CHANNELS = SN_COMMIT_ROTATION | SN_COMMIT_TRANSLATION };

typedef struct job {
    sn_arena *arena;
    const sn_retarget_plan *plan;
    const sn_retarget_plan **drivers; /* for each node, the plan whose rule it obeys */
    sn_acting acting;
    sn_posed_body body;
} job;

static const sn_retarget_plan **find_drivers(sn_arena *arena, const sn_retarget_plan *plan, sn_driven_parts parts) {
    const sn_retarget_plan **drivers = SN_ARRAY_UNSET(arena, const sn_retarget_plan *, plan->to.tree.count);
    for (int node = 0; node < plan->to.tree.count; node++)
        drivers[node] = plan;
    for (const sn_driven_part *part = parts.items; part && part < parts.items + parts.count; part++)
        for (int i = 0; i < part->nodes.count; i++)
            drivers[part->nodes.items[i]] = &part->plan;
    return drivers;
}

static const sn_extra_rule *extra_of(const job *j, int node) {
    const sn_extra_rule *extra = j->plan->rules[node].extra;
    return extra && extra->kind == SN_EXTRA_NAMESAKE && j->drivers[node] != j->plan ? NULL : extra;
}

/* The nodes that are posed after the body: first what the actor drives, and then what follows another joint, which
 * may be one of those. Each comes with all that hangs from it. */
static sn_int_list list_late_nodes(const job *j) {
    const sn_skeleton *to = &j->plan->to;
    sn_int_list nodes = {0};
    for (int followers = 0; followers < 2; followers++) {
        bool *is_late = SN_ARRAY(j->arena, bool, to->tree.count);
        for (int place = 0; place < to->tree.count; place++) {
            int node = to->tree.order[place], anchor = to->character->anchors[node];
            const sn_extra_rule *extra = extra_of(j, node);
            bool is_outside = !followers && !sn_is_on_body(to, node);
            is_late[node] =
                (extra && (extra->kind == SN_EXTRA_FOLLOW) == followers) || (anchor != SN_NONE && is_late[anchor]);
            if (is_late[node] || is_outside) SN_PUSH(j->arena, nodes, node);
        }
    }
    return nodes;
}

static void pose_late_nodes(const job *j) {
    const sn_retarget_plan *plan = j->plan;
    sn_int_list nodes = list_late_nodes(j);
    double *rolls = SN_ARRAY(j->arena, double, plan->to.tree.count);
    double *extra_rolls = SN_ARRAY(j->arena, double, plan->to.tree.count);
    for (int frame = 0; frame < j->body.poses.frames.count; frame++) {
        sn_trs *pose = sn_poses_frame(&j->body.poses, frame);
        for (int *node = nodes.items; node && node < nodes.items + nodes.count; node++) {
            if (*node != plan->to.root && plan->to.tree.parent[*node] != SN_NONE)
                sn_lay_out(j->drivers[*node], (sn_int_list){node, 1, 1}, rolls, pose);
            if (extra_of(j, *node))
                sn_pose_extra(plan, *node, sn_poses_frame(&j->acting.poses, frame), j->body.floor, extra_rolls, pose);
        }
    }
}

static void rest_outside_the_body(const sn_skeleton *to, const sn_poses *poses) {
    for (int node = 0; node < to->tree.count; node++)
        for (int frame = 0; frame < poses->frames.count && !sn_is_on_body(to, node); frame++)
            sn_poses_frame(poses, frame)[node] = to->rest[node];
}

/* Back from upright to the way in which the character's own file has it. */
static void turn_to_file(sn_quat upright, const sn_poses *poses) {
    for (sn_trs *node = poses->world; upright.w < 1 && node < sn_poses_frame(poses, poses->frames.count); node++) {
        node->position = sn_q_unrotate(upright, node->position);
        node->rotation = sn_q_relative(upright, node->rotation);
    }
}

/* Those that are keyed on every frame. */
static unsigned char moving_channels(const job *j, int node) {
    const sn_retarget_plan *plan = j->drivers[node];
    const sn_extra_rule *extra = extra_of(j, node);
    if (node == plan->to.root) return sn_travel_of(plan) == SN_TRAVEL_ON_HIPS ? 0 : BOTH_CHANNELS;
    bool is_loose =
        node == plan->character->joints.hips || plan->character->anchors[node] != plan->to.tree.parent[node];
    if (is_loose || (extra && extra->is_loose)) return BOTH_CHANNELS;
    return extra || plan->rules[node].drive != SN_DRIVE_FOLLOW ? SN_COMMIT_ROTATION : 0;
}

/* Those that are keyed at the ends if they do not move, so that no other clip shows through in an engine. */
static unsigned char held_channels(const sn_skeleton *to, int node) {
    bool is_joint = to->scene->nodes.items[node].kind == SN_NODE_JOINT || to->tree.size[node] > 1;
    return node == to->root ? BOTH_CHANNELS : is_joint && sn_is_on_body(to, node) ? SN_COMMIT_ROTATION : 0;
}

/* Holds the first frame through the take, and keys the joints that move over that. */
static void commit(const job *j, sn_scene *scene, sn_take *take) {
    const sn_poses *poses = &j->body.poses;
    unsigned char *moving = SN_ARRAY_UNSET(j->arena, unsigned char, poses->node_count);
    unsigned char *all = SN_ARRAY_UNSET(j->arena, unsigned char, poses->node_count);
    for (int node = 0; node < poses->node_count; node++) {
        moving[node] = moving_channels(j, node);
        all[node] = moving[node] | held_channels(&j->plan->to, node);
    }
    const sn_ticks ends[] = {take->start, take->stop};
    sn_poses held = sn_unset_poses(
        j->arena, j->plan, (sn_frames){SN_COPY(scene->arena, sn_ticks, ends, 2), take->stop > take->start ? 2 : 1});
    for (int frame = 0; frame < held.frames.count; frame++)
        memcpy(sn_poses_frame(&held, frame), poses->world, sizeof(sn_trs) * poses->node_count);
    sn_poses_commit(scene, take, &held, all);
    sn_poses_commit(scene, take, poses, moving);
}

static bool resolve_grips(sn_arena *arena, const sn_retarget_plan *plan, const sn_take *take, int frame_count,
                          sn_frame_spans *out, sn_error *err) {
    sn_rate rate = plan->from.scene->rate;
    for (int i = 0; i < plan->settings->grips.count; i++) {
        sn_span span;
        if (!sn_range_resolve(&plan->settings->grips.items[i], take, rate, false, &span, err))
            return sn_fail_in(err, "grip");
        double first = round(sn_ticks_to_frames(rate, span.start - take->start)),
               last = round(sn_ticks_to_frames(rate, span.stop - take->start));
        SN_PUSH(arena, *out, (sn_frame_span){(int)fmax(first, 0), (int)fmin(last, frame_count - 1)});
    }
    return true;
}

static void measure_feet(const job *j, sn_retarget_report *report) {
    const sn_retarget_plan *plan = j->plan;
    double leg_length = plan->character->leg_length;
    sn_character acted = *plan->actor, driven = *plan->character;
    acted.legs = driven.legs = (sn_leg_list){0};
    for (int leg = 0; leg < plan->character->legs.count; leg++) {
        const sn_leg *source = sn_leg_counterpart(plan, leg);
        if (!source) continue;
        SN_PUSH(j->arena, acted.legs, *source);
        SN_PUSH(j->arena, driven.legs, plan->character->legs.items[leg]);
    }
    sn_leg_paths before = sn_trace_feet(j->arena, &acted, &j->acting.poses, 1, j->acting.step);
    sn_leg_paths after = sn_trace_feet(j->arena, &driven, &j->body.poses, leg_length, j->acting.step);
    sn_stands stands = sn_find_stands(j->arena, &before);
    sn_foot_faults faults = sn_measure_feet(&after, &stands);
    report->slide = faults.slide * leg_length;
    report->input_slide = sn_measure_feet(&before, &stands).slide * leg_length;
    report->penetration = faults.penetration * leg_length;
    report->is_in_place = faults.is_in_place;
}

static void copy_events(const sn_retarget_plan *plan, const sn_take *take, sn_arena *arena, sn_take *made) {
    for (int i = 0; i < take->events.count; i++) {
        sn_event event = take->events.items[i];
        if (event.node != SN_NONE) event.node = plan->counterparts[event.node];
        SN_PUSH(arena, made->events, event);
    }
}

bool sn_retarget_take(const sn_retarget_plan *plan, const sn_take *take, sn_driven_parts parts, sn_scene *scene,
                      sn_retarget_report *report, sn_error *err) {
    sn_frames frames;
    sn_frame_spans given_grips = {0};
    scene->rate = plan->from.scene->rate;
    if (!sn_take_frames(scene->arena, take, scene->rate, &frames, err) ||
        !resolve_grips(scene->arena, plan, take, frames.count, &given_grips, err))
        return false;

    sn_arena *scratch = sn_arena_child(scene->arena);
    double step = 1 / sn_rate_fps(scene->rate);
    job j = {scratch, plan, find_drivers(scratch, plan, parts), sn_sample_acting(scratch, plan, take, frames, step)};
    j.body = (plan->character->joints.body == SN_ANIMAL ? sn_pose_animal : sn_pose_humanoid)(scratch, plan, &j.acting);
    const sn_poses *poses = &j.body.poses;
    sn_grips grips = sn_find_grips(scratch, plan, &j.acting, given_grips);
    sn_close_grips(scratch, plan, &j.acting, &grips, sn_body_nodes(&plan->to), poses);
    rest_outside_the_body(&plan->to, poses);
    sn_place_root(scratch, plan, &j.acting, poses);
    for (int i = 0; i < parts.count; i++)
        sn_pose_part(scratch, &parts.items[i], step, poses);
    pose_late_nodes(&j);
    *report = (sn_retarget_report){j.acting.lap > 0, grips.spans, .floor = j.body.floor};
    measure_feet(&j, report);
    SN_UNSHARE(scene->arena, report->grips);

    turn_to_file(plan->character->upright, poses);
    sn_take *made = sn_scene_add_take(scene, take->name, take->start, frames.times[frames.count - 1]);
    commit(&j, scene, made);
    copy_events(plan, take, scene->arena, made);
    sn_arena_free(scratch);
    return true;
}
