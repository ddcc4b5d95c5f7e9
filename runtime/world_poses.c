/* What follows from the timelines' times: joints, bodies, and where the active entries are. */
#include "world_state.h"

#include <math.h>
#include <string.h>

enum { VELOCITY_STEPS_PER_SECOND = 120 };

static const float VANISHED = 1e-6f; /* a bone's squared scale, against that at rest */

static const sn_rt_stage_data *stage_at(const sn_rt_level *level, const sn_rt_animation_data *animation,
                                        sn_rt_ticks time) {
    const sn_rt_stage_data *stage = SN_RT_TABLE(level, sn_rt_stage_data, SN_RT_STAGES) + animation->stages.first;
    while (time >= stage->stop)
        stage++;
    return stage;
}

static bool is_first(const sn_rt_level *level, const sn_rt_animation_data *animation, const sn_rt_stage_data *stage) {
    return stage == SN_RT_TABLE(level, sn_rt_stage_data, SN_RT_STAGES) + animation->stages.first;
}

/* The blend ends on the action's first frame if there is room before it, and otherwise runs into the action. */
static float weight_of_action(const sn_rt_level *level, const sn_rt_animation_data *animation,
                              const sn_rt_stage_data *stage, sn_rt_ticks time) {
    if (stage->action < 0) return 0;
    if (stage->idle < 0) return time >= stage->start || is_first(level, animation, stage) ? 1 : 0;
    sn_rt_ticks earliest = is_first(level, animation, stage) ? 0 : stage[-1].stop,
                from = stage->start - animation->blend;
    sn_rt_ticks since = time - (from > earliest ? from : earliest);
    if (since <= 0) return 0;
    if (since >= animation->blend) return 1;
    float share = (float)((double)since / (double)animation->blend);
    return share * share * (3 - 2 * share);
}

/* Returns whether the pose depends on the world's clock, as an idle clip's does. */
static bool pose_joints(sn_rt_world *world, int32_t index, sn_rt_ticks time, sn_rt_ticks now, sn_rt_matrix *out) {
    const sn_rt_level *level = world->level;
    const sn_rt_animation_data *animation = sn_rt_animation_row(level, index);
    const sn_rt_skeleton *skeleton = sn_rt_asset_skeleton(level, animation->asset);
    const sn_rt_stage_data *stage = stage_at(level, animation, time);
    float weight = weight_of_action(level, animation, stage, time);
    sn_rt_pose *pose = world->poses[0], *other = world->poses[1];
    if (weight > 0)
        sn_rt_sample(skeleton, sn_rt_level_clip(level, stage->action),
                     time > stage->start ? sn_rt_at_speed(time - stage->start, animation->speed) : 0, pose);
    if (weight < 1 && stage->idle >= 0) {
        const sn_rt_clip *idle = sn_rt_level_clip(level, stage->idle);
        sn_rt_ticks since = now - world->playbacks[index].resting_since, length = sn_rt_clip_duration(idle);
        sn_rt_ticks speed = sn_rt_at_speed(animation->speed, sn_rt_clock_row(level, animation->clock)->rate);
        sn_rt_ticks played =
            since > 0 ? sn_rt_at_speed(since, speed < SN_RT_FASTEST ? (uint32_t)speed : SN_RT_FASTEST) : 0;
        sn_rt_sample(skeleton, idle, length > 0 ? played % length : 0, weight > 0 ? other : pose);
        if (weight > 0) sn_rt_blend(skeleton, other, pose, weight, pose);
    } else if (weight == 0 && is_first(level, animation, stage)) {
        sn_rt_rest_pose(skeleton, pose);
    } else if (weight == 0) {
        sn_rt_sample(
            skeleton, sn_rt_level_clip(level, stage[-1].action),
            sn_rt_at_speed(stage[-1].stop > stage[-1].start ? stage[-1].stop - stage[-1].start : 0, animation->speed),
            pose);
    }
    sn_rt_model_pose(skeleton, pose, &animation->transform, out);
    return weight < 1 && stage->idle >= 0;
}

static sn_rt_model model_at(const sn_rt_level *level, const sn_rt_animation_data *animation, sn_rt_ticks time,
                            bool idles) {
    const sn_rt_stage_data *stage = stage_at(level, animation, time);
    uint32_t flags = animation->flags;
    if (!idles && (flags & SN_RT_HAS_PRE) && is_first(level, animation, stage) && time <= stage->start)
        return SN_RT_PRE_MODEL;
    return !idles && (flags & SN_RT_HAS_POST) && stage->action < 0 ? SN_RT_POST_MODEL : SN_RT_SKINNED_MODEL;
}

static float squared_scale(const sn_rt_matrix *m) {
    return m->rows[0][0] * m->rows[0][0] + m->rows[1][0] * m->rows[1][0] + m->rows[2][0] * m->rows[2][0];
}

/* For a small turn, the cross products of each axis with its later self add up to twice the turn. */
static void measure_motion(sn_rt_body *body, const sn_rt_matrix *before, const sn_rt_matrix *after) {
    float size = sqrtf(squared_scale(before) * squared_scale(after));
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        float turn = sn_rt_dot(before->rows[u], after->rows[v]) - sn_rt_dot(before->rows[v], after->rows[u]);
        body->velocity[axis] = (after->rows[axis][3] - before->rows[axis][3]) * VELOCITY_STEPS_PER_SECOND;
        body->spin[axis] = size > 0 ? turn / (2 * size) * VELOCITY_STEPS_PER_SECOND : 0;
    }
}

static void update_bodies(sn_rt_world *world, int32_t index, sn_rt_ticks time, bool moves) {
    const sn_rt_level *level = world->level;
    const sn_rt_animation_data *animation = sn_rt_animation_row(level, index);
    const sn_rt_matrix *joints = world->joints + animation->first_matrix;
    if (moves) {
        sn_rt_ticks step = SN_RT_TICKS_PER_SECOND / VELOCITY_STEPS_PER_SECOND;
        sn_rt_ticks back = sn_rt_clock_runs(&world->clocks[animation->clock])
                               ? sn_rt_at_speed(step, sn_rt_clock_row(level, animation->clock)->rate)
                               : 0;
        pose_joints(world, index, time > back ? time - back : 0, world->now - step, world->spare_joints);
    }
    for (uint32_t i = animation->bodies.first; i < animation->bodies.first + animation->bodies.count; i++) {
        const sn_rt_body_data *data = SN_RT_TABLE(level, sn_rt_body_data, SN_RT_BODIES) + i;
        sn_rt_body *body = &world->bodies[i];
        body->transform = joints[data->bone];
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++)
                body->transform.rows[row][column] *= data->unscale;
            body->velocity[row] = body->spin[row] = 0;
        }
        body->is_enabled = !world->is_hidden[animation->entry] &&
                           squared_scale(&body->transform) > VANISHED * squared_scale(&animation->transform);
        if (moves) measure_motion(body, &world->spare_joints[data->bone], &joints[data->bone]);
    }
}

static void update_animation(sn_rt_world *world, int32_t index) {
    const sn_rt_animation_data *animation = sn_rt_animation_row(world->level, index);
    const sn_rt_clock *clock = &world->clocks[animation->clock];
    sn_rt_playback *playback = &world->playbacks[index];
    bool idles = false;
    if (playback->posed_for != clock->time) {
        idles = pose_joints(world, index, clock->time, world->now, world->joints + animation->first_matrix);
        playback->posed_for = idles ? -1 : clock->time;
        playback->model = model_at(world->level, animation, clock->time, idles);
    }
    if (animation->bodies.count > 0) update_bodies(world, index, clock->time, idles || sn_rt_clock_runs(clock));
}

static void call_roster(sn_rt_world *world, uint32_t index) {
    const sn_rt_clock *clock = &world->clocks[index];
    sn_rt_roster *roster = &world->rosters[index];
    *roster = (sn_rt_roster){.first = roster->first, .count = roster->count, .is_current = true};
    for (uint32_t i = 0; i < roster->count && clock->state != SN_RT_WAITING; i++) {
        int32_t lasting = world->lasting[roster->first + i];
        const sn_rt_entry_data *entry = sn_rt_entry_row(world->level, (uint32_t)lasting);
        if (clock->time < entry->start || clock->time >= entry->stop || world->is_hidden[lasting]) continue;
        world->rostered[roster->first + roster->active_count++] = lasting;
        if (world->rider_of[lasting] >= 0)
            world->riding[roster->first + roster->rider_count++] = world->rider_of[lasting];
        roster->area_count += entry->kind == SN_RT_AREA;
    }
}

/* Written row by row, which compilers turn into vector instructions. */
static void place_on(const sn_rt_matrix *joint, const sn_rt_matrix *offset, sn_rt_matrix *out) {
    static const float last_row[4] = {0, 0, 0, 1};
    const sn_rt_matrix a = *joint, b = *offset;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            out->rows[row][column] = (a.rows[row][0] * b.rows[0][column] + a.rows[row][1] * b.rows[1][column]) +
                                     (a.rows[row][2] * b.rows[2][column] + a.rows[row][3] * last_row[column]);
}

static void update_entries(sn_rt_world *world, uint32_t clock) {
    const sn_rt_roster *roster = &world->rosters[clock];
    if (!roster->is_current) call_roster(world, clock);
    const int32_t *active = world->rostered + roster->first, *riding = world->riding + roster->first;
    memcpy(world->active + world->active_count, active, roster->active_count * sizeof *active);
    world->active_count += (int)roster->active_count;
    for (uint32_t i = 0; i < roster->rider_count; i++)
        place_on(&world->joints[world->mounts[riding[i]].joint], &world->mounts[riding[i]].offset,
                 &world->riders[riding[i]]);
    for (uint32_t i = 0; i < roster->active_count && roster->area_count > 0; i++)
        if (sn_rt_entry_row(world->level, (uint32_t)active[i])->kind == SN_RT_AREA)
            world->areas[world->area_count++] = active[i];
}

void sn_rt_update_poses(sn_rt_world *world) {
    const sn_rt_level *level = world->level;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_CLOCKS); i++)
        world->clocks[i].time = sn_rt_clock_time(world, i);
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_ANIMATIONS); i++)
        update_animation(world, (int32_t)i);
    world->active_count = world->area_count = 0;
    for (uint32_t i = 0; i < sn_rt_rows(level, SN_RT_CLOCKS); i++)
        update_entries(world, i);
    sn_rt_update_debris(world);
}

sn_rt_matrix sn_rt_transform_now(sn_rt_world *world, const sn_rt_entry_data *entry) {
    if (entry->animation < 0) return entry->transform;
    uint32_t clock = sn_rt_animation_row(world->level, entry->animation)->clock;
    pose_joints(world, entry->animation, sn_rt_clock_time(world, clock), world->now, world->spare_joints);
    sn_rt_matrix placed;
    place_on(&world->spare_joints[entry->bone], &entry->transform, &placed);
    return placed;
}
