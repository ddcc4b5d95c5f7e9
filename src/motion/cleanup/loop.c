#include "motion/cleanup/loop.h"

#include "motion/cleanup/planting.h"
#include "motion/root.h"
#include "scene/sampler.h"
#include "scene/values.h"
#include "solve/contacts.h"

/* Less than these in a lap is drift. */
#define MEANT_TURN (10 * SN_RADIANS)
#define MEANT_TRAVEL 0.1 /* legs */
#define MEANT_CLIMB 0.2  /* legs */

#define STEERING_TIME 0.2 /* seconds. A change of velocity over longer would swing far out */
#define JUST_LEFT 0.15    /* seconds */
#define STEPPING_TIME 0.3 /* seconds */

/* What a channel lacks at the last frame. Velocities are per frame. */
typedef struct gap {
    sn_vec3 value, velocity;
} gap;

/* Each side gives its two frames nearest the seam, as seen from its own frame on it. */
static gap gap_of(sn_vec3 value, const sn_vec3 before[2], const sn_vec3 after[2]) {
    sn_vec3 arriving = sn_v3_add_scaled(sn_v3_scale(before[0], -2), before[1], 0.5);
    sn_vec3 leaving = sn_v3_add_scaled(sn_v3_scale(after[0], 2), after[1], -0.5), kink = sn_v3_sub(leaving, arriving);
    /* A closed seam that bends no more than the frames around it is left alone. */
    double usual = fmax(sn_v3_length(sn_v3_add_scaled(before[1], before[0], -2)),
                        sn_v3_length(sn_v3_add_scaled(after[1], after[0], -2)));
    bool is_closed = sn_v3_length(value) < 1e-5 && sn_v3_length(kink) <= usual + 1e-5;
    return is_closed ? (gap){0} : (gap){value, kink};
}

static gap gap_of_vectors(const sn_vec3 end[3], const sn_vec3 start[3]) {
    return gap_of(sn_v3_sub(start[0], end[0]), (sn_vec3[]){sn_v3_sub(end[1], end[0]), sn_v3_sub(end[2], end[0])},
                  (sn_vec3[]){sn_v3_sub(start[1], start[0]), sn_v3_sub(start[2], start[0])});
}

static sn_vec3 turn_between(sn_quat from, sn_quat to) {
    return sn_q_to_turn(sn_q_nearest(sn_q_relative(from, to), sn_q_identity()));
}

/* In the node's own axes. */
static gap gap_of_rotations(const sn_quat end[3], const sn_quat start[3]) {
    sn_vec3 value = turn_between(end[0], start[0]), before[2], after[2];
    for (int i = 0; i < 2; i++) {
        before[i] = sn_q_unrotate(sn_q_from_turn(value), turn_between(end[0], end[i + 1]));
        after[i] = turn_between(start[0], start[i + 1]);
    }
    return gap_of(value, before, after);
}

/* How much of the two gaps a frame makes up. Both curves start flat; the second ends at 0 with a slope of 1. */
typedef struct share {
    double value, velocity;
} share;

static share share_at(const sn_pose_edit *edit, const sn_looping *looping, int frame) {
    int last = edit->frames.count - 1;
    double blend = sn_clamp(looping->blend, 1, last - 2), steering = sn_clamp(STEERING_TIME / edit->step, 1, blend);
    double along = fmax(1 - (last - frame) / steering, 0);
    return (share){sn_smoothstep(last - blend, last, frame), steering * along * along * (along - 1)};
}

static sn_vec3 closed(sn_vec3 value, gap lacking, share part) {
    return sn_v3_add_scaled(sn_v3_add_scaled(value, lacking.value, part.value), lacking.velocity, part.velocity);
}

static void close_values(sn_pose_edit *edit, const sn_looping *looping) {
    sn_value_list values = sn_take_values(edit->arena, edit->scene, edit->take);
    sn_sampler *sampler = sn_sampler_new(edit->arena, edit->scene, edit->take);
    sn_value_key_list changed = {0};
    int last = edit->frames.count - 1;
    for (const sn_value *value = values.items; value && value < values.items + values.count; value++) {
        if (value->is_stepped) continue;
        sn_vec3 *keys = SN_ARRAY_UNSET(edit->arena, sn_vec3, last + 1);
        double least = INFINITY, most = -INFINITY;
        for (int frame = 0; frame <= last; frame++) {
            keys[frame] =
                sn_sampler_value(sampler, edit->frames.times[frame], value->node, value->channel, value->index);
            least = fmin(least, keys[frame].x);
            most = fmax(most, keys[frame].x);
        }
        gap lacking = gap_of_vectors((sn_vec3[]){keys[last], keys[last - 1], keys[last - 2]}, keys);
        if (sn_v3_is_zero(lacking.value) && sn_v3_is_zero(lacking.velocity)) continue;
        for (int frame = 0; frame <= last; frame++) {
            keys[frame] = closed(keys[frame], lacking, share_at(edit, looping, frame));
            if (value->channel == SN_CHANNEL_MORPH) keys[frame].x = sn_clamp(keys[frame].x, least, most);
        }
        SN_PUSH(edit->arena, changed, (sn_value_keys){*value, keys});
    }
    sn_pose_edit_set_values(edit, changed);
}

static sn_move lap_of_body(const sn_pose_edit *edit, const sn_looping *looping, const unsigned char *moves) {
    const sn_character *character = edit->character;
    int root = sn_find_root_joint(edit->scene, character),
        node = root != SN_NONE && moves[root] ? root : character->joints.hips;
    sn_trs first = edit->before.world[node], last = sn_poses_frame(&edit->before, edit->frames.count - 1)[node];
    sn_quat change = sn_q_mul(last.rotation, sn_q_inverse(first.rotation)),
            turn = sn_q_unit(sn_q(0, change.y, 0, change.w));
    sn_vec3 travel = sn_v3_sub(last.position, first.position);
    if (!looping->keeps_drift) {
        if (sn_q_angle(turn, sn_q_identity()) < MEANT_TURN) turn = sn_q_identity();
        if (fabs(travel.y) < MEANT_CLIMB * character->leg_length) travel.y = 0;
        if (sn_v3_length(travel) < MEANT_TRAVEL * character->leg_length) travel = sn_v3(0, 0, 0);
    }
    return (sn_move){turn, sn_v3_sub(sn_v3_add(first.position, travel), sn_q_rotate(turn, first.position))};
}

/* Anything else travels if it ends about as far from its start as it ever gets. */
static sn_move lap_of_thing(const sn_pose_edit *edit, const sn_looping *looping, int node) {
    sn_vec3 travel = sn_v3(0, 0, 0);
    double furthest = 0;
    for (int frame = 0; frame < edit->frames.count; frame++) {
        travel = sn_v3_sub(sn_poses_frame(&edit->before, frame)[node].position, edit->before.world[node].position);
        furthest = fmax(furthest, sn_v3_length(travel));
    }
    return (sn_move){sn_q_identity(),
                     looping->keeps_drift || sn_v3_length(travel) > 0.9 * furthest ? travel : sn_v3(0, 0, 0)};
}

/* The first three frames of the next lap. */
static sn_poses next_lap(const sn_pose_edit *edit, sn_looping *looping) {
    const unsigned char *moves = sn_pose_edit_moves(edit, &edit->before);
    int body = edit->character ? edit->character->joints.hips : SN_NONE;
    for (int place = 0; place < edit->tree.count && body == SN_NONE; place++)
        if (moves[edit->tree.order[place]] & SN_MOVES_POSITION) body = edit->tree.order[place];
    if (body == SN_NONE) return edit->before;
    sn_move lap = edit->character ? lap_of_body(edit, looping, moves) : lap_of_thing(edit, looping, body);
    const bool *travellers = sn_pose_edit_travellers(edit, moves, body);
    sn_poses next = {.node_count = edit->tree.count,
                     .world = SN_ARRAY_UNSET(edit->arena, sn_trs, 3 * edit->tree.count)};
    for (int frame = 0; frame < 3; frame++)
        sn_pose_move(&edit->tree, travellers, lap, sn_poses_frame(&edit->before, frame), sn_poses_frame(&next, frame));
    looping->travel = sn_v3_distance(next.world[body].position, edit->before.world[body].position);
    looping->turn = sn_q_twist_angle(lap.turn, sn_v3(0, 1, 0));
    return next;
}

static void close_node(sn_pose_edit *edit, const sn_looping *looping, const sn_poses *next, int node) {
    int parent = edit->tree.parent[node], last = edit->frames.count - 1;
    sn_vec3 positions[2][3];
    sn_quat rotations[2][3];
    for (int i = 0; i < 2 * 3; i++) {
        const sn_trs *pose = i < 3 ? sn_poses_frame(&edit->before, last - i) : sn_poses_frame(next, i - 3);
        sn_local local = sn_pose_local(pose, parent, node);
        positions[i / 3][i % 3] = local.position;
        rotations[i / 3][i % 3] = local.rotation;
    }
    gap shift = gap_of_vectors(positions[0], positions[1]), turn = gap_of_rotations(rotations[0], rotations[1]);
    for (int frame = 0; frame <= last; frame++) {
        share part = share_at(edit, looping, frame);
        sn_local local = sn_pose_local(sn_poses_frame(&edit->before, frame), parent, node);
        local.position = closed(local.position, shift, part);
        if (part.value > 0)
            local.rotation = sn_q_mul(sn_q_mul(local.rotation, sn_q_from_turn(sn_v3_scale(turn.value, part.value))),
                                      sn_q_from_turn(sn_v3_scale(turn.velocity, part.velocity)));
        sn_pose_attach(sn_poses_frame(&edit->after, frame), parent, node, local);
    }
}

/* The contacts of the closed loop. One in the first frame is there in the last too, even if the foot had just left.
 * Each end is a run in any case, so that no blend reaches past it. */
static sn_frame_runs runs_of_loop(const sn_pose_edit *edit, sn_frame_runs planted) {
    int last = edit->frames.count - 1;
    bool starts_planted = planted.count > 0 && planted.items[0].first == 0;
    sn_frame_runs runs = {0};
    if (!starts_planted) SN_PUSH(edit->arena, runs, (sn_frame_run){0, 0});
    for (int i = 0; i < planted.count; i++)
        SN_PUSH(edit->arena, runs, planted.items[i]);
    if (starts_planted && (last - SN_LAST(runs)->last) * edit->step < JUST_LEFT) SN_LAST(runs)->last = last;
    if (SN_LAST(runs)->last < last) SN_PUSH(edit->arena, runs, (sn_frame_run){last, last});
    return runs;
}

/* Before the contact at the end, a foot and its toes stand on the ground at the angles that they had. */
static void restore_roll(const sn_pose_edit *edit, sn_frame_runs runs, int index, sn_trs *goals) {
    const sn_limb *limb = &edit->character->legs.items[index].joints;
    if (--runs.count == 0) return;
    double room = edit->frames.count - 1 - SN_LAST(runs)->last;
    const double *weights =
        sn_run_weights(edit->arena, edit->frames.count, runs, fmin(STEPPING_TIME / edit->step, room));
    for (int frame = 0; frame < edit->frames.count; frame++) {
        const sn_trs *old = sn_poses_frame(&edit->before, frame);
        sn_trs *pose = sn_poses_frame(&edit->after, frame);
        goals[frame].rotation = sn_q_slerp(goals[frame].rotation, old[limb->end].rotation, weights[frame]);
        if (limb->toe == SN_NONE) continue;
        sn_quat toe = sn_q_mul(pose[limb->end].rotation, sn_pose_local(old, limb->end, limb->toe).rotation);
        sn_quat turn =
            sn_q_slerp(sn_q_identity(), sn_q_mul(toe, sn_q_inverse(pose[limb->toe].rotation)), weights[frame]);
        sn_pose_carry(&edit->tree, pose, limb->toe, turn, pose[limb->toe].position);
    }
}

/* Where a foot has only just left the ground at the end, its last print has to lie where the next lap lifts it from.
 * Returns the way from that print, found by the frame in which the foot is posed most as it is at the end. */
static sn_vec3 shift_of_last_print(const sn_pose_edit *edit, sn_frame_run run, const sn_reach *leg) {
    static const double FOOT = 0.2; /* legs */
    int last = edit->frames.count - 1;
    sn_vec3 shift = sn_v3(0, 0, 0);
    double least = INFINITY;
    for (int frame = (run.first + run.last) / 2; frame <= last; frame++) {
        const sn_trs *foot = &sn_poses_frame(&edit->before, frame)[leg->chain.end];
        sn_vec3 way = sn_v3_sub(foot->position, leg->goals[last].position);
        double cost =
            fabs(way.y) + FOOT * edit->character->leg_length * sn_q_angle(foot->rotation, leg->goals[last].rotation);
        if (cost < least) shift = way;
        least = fmin(least, cost);
    }
    return shift;
}

/* A planted foot takes its correction while it is in the air before, and then moves as it did. Only the contact at the
 * end has to change, to meet the start, and that one is kept from sliding. */
static void keep_foot_planted(const sn_pose_edit *edit, sn_frame_runs runs, int index, bool is_in_place,
                              const sn_reach *leg) {
    int last = edit->frames.count - 1;
    double stepping = STEPPING_TIME / edit->step;
    sn_vec3 *offsets = SN_ARRAY(edit->arena, sn_vec3, last + 1);
    for (const sn_frame_run *run = runs.items; run < runs.items + runs.count; run++) {
        if (run->last == last && run->first > 0) continue;
        for (int frame = run->first; frame <= run->last; frame++)
            offsets[frame] =
                sn_v3_sub(sn_poses_frame(&edit->before, frame)[leg->chain.end].position, leg->goals[frame].position);
        bool has_just_left = !is_in_place && run->first > 0 && (last - run->last) * edit->step < JUST_LEFT;
        sn_vec3 from = has_just_left ? shift_of_last_print(edit, *run, leg) : offsets[run->first];
        from.y = 0;
        sn_vec3 to = run->last == last ? offsets[last] : from;
        for (int frame = run->first; frame <= run->last; frame++)
            offsets[frame] = sn_v3_sub(offsets[frame], sn_v3_lerp(from, to, sn_smoothstep(0, last, frame)));
    }
    sn_shift_goals(leg->goals, offsets, last + 1, runs, stepping);
    restore_roll(edit, runs, index, leg->goals);
    if (is_in_place || runs.count < 2) return;
    bool *counted = SN_ARRAY(edit->arena, bool, last + 1);
    for (int frame = SN_LAST(runs)->first; frame < last; frame++)
        counted[frame] = true;
    sn_plant_foot(edit, index, runs, counted, stepping, leg->goals);
}

bool sn_close_loop(sn_pose_edit *edit, sn_looping *looping, sn_error *err) {
    bool has_feet = edit->character && 1 / edit->step >= SN_CONTACTS_LEAST_FPS;
    const sn_frame_runs *planted = has_feet ? sn_find_planted_runs(edit, err) : NULL;
    if (has_feet && !planted) return false;
    close_values(edit, looping);
    sn_poses next = next_lap(edit, looping);
    const sn_trs *end = sn_poses_frame(&edit->before, edit->frames.count - 1);
    for (int place = 0; place < edit->tree.count; place++) {
        int node = edit->tree.order[place];
        looping->gap = fmax(looping->gap, sn_v3_distance(end[node].position, next.world[node].position));
        close_node(edit, looping, &next, node);
    }
    if (!planted) return true;
    bool is_in_place = sn_is_played_in_place(edit);
    const sn_reach *legs = sn_reach_for_legs(edit);
    for (int leg = 0; leg < edit->character->legs.count; leg++)
        keep_foot_planted(edit, runs_of_loop(edit, planted[leg]), leg, is_in_place, &legs[leg]);
    sn_reach_with_legs(edit, legs, false);
    return true;
}
