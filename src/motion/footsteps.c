#include "motion/footsteps.h"

#include "base/text.h"
#include "scene/poses.h"
#include "solve/contacts.h"

#define TOGETHER_TIME 0.1           /* seconds: feet that land closer than this come down from one jump */
#define LEAST_DOUBLE_SUPPORT 0.025  /* seconds: contacts are found a little long, so a slow jog's can just overlap */
#define LONGEST_RUNNING_STANCE 0.42 /* seconds */

enum { LEG_COUNT = 2, FRAMES_AT_ONCE = 256 };

static const char *const step_names[LEG_COUNT] = {[SN_LEFT] = SN_LEFT_FOOTSTEP, [SN_RIGHT] = SN_RIGHT_FOOTSTEP};

/* A point that rides on a joint, and its path: upright, and in legs. */
typedef struct marker {
    int node;
    sn_vec3 offset;
    sn_vec3 *path;
} marker;

typedef SN_LIST(marker) marker_list;

static const sn_vec3 *add_marker(sn_arena *arena, marker_list *markers, int node, sn_vec3 offset, int frame_count) {
    SN_PUSH(arena, *markers, (marker){node, offset, SN_ARRAY_UNSET(arena, sn_vec3, frame_count)});
    return SN_LAST(*markers)->path;
}

static void trace(const marker *m, const sn_poses *poses, int first_frame, const sn_character *character) {
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *joint = &sn_poses_frame(poses, frame)[m->node];
        sn_vec3 point = sn_v3_add(joint->position, sn_q_rotate(joint->rotation, m->offset));
        m->path[first_frame + frame] = sn_v3_scale(sn_q_rotate(character->upright, point), 1 / character->leg_length);
    }
}

/* A pose buffer has room for every node, so a long take is sampled a piece at a time. */
static void trace_all(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_frames frames,
                      const sn_character *character, const marker_list *markers) {
    bool *wanted = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int i = 0; i < markers->count; i++)
        wanted[markers->items[i].node] = true;
    for (int first = 0; first < frames.count; first += FRAMES_AT_ONCE) {
        sn_arena *scratch = sn_arena_child(arena);
        sn_frames piece = {frames.times + first, SN_MIN(FRAMES_AT_ONCE, frames.count - first)};
        sn_poses poses = sn_poses_sample(scratch, scene, take, piece, wanted);
        for (int i = 0; i < markers->count; i++)
            trace(&markers->items[i], &poses, first, character);
        sn_arena_free(scratch);
    }
}

static const sn_contact_list *find_contacts(sn_arena *arena, const sn_scene *scene, const sn_take *take,
                                            sn_frames frames, const sn_character *character) {
    marker_list markers = {0};
    sn_leg_path legs[LEG_COUNT];
    for (int side = 0; side < LEG_COUNT; side++) {
        const sn_limb *limb = &character->joints.legs[side];
        legs[side].hip = add_marker(arena, &markers, limb->upper, sn_v3(0, 0, 0), frames.count);
        legs[side].sole[SN_HEEL] = add_marker(arena, &markers, limb->end, character->soles[side].heel, frames.count);
        legs[side].sole[SN_BALL] = add_marker(arena, &markers, limb->end, character->soles[side].ball, frames.count);
    }
    trace_all(arena, scene, take, frames, character, &markers);
    return sn_find_contacts(arena, &(sn_leg_paths){legs, LEG_COUNT, frames.count, sn_rate_fps(scene->rate)});
}

/* In a walk the other foot still bears the body when this one lands. Keyed walks often lift it too soon, but keep
 * their slow beat. `cursor` follows the steps through time. */
static bool is_walking(sn_contact step, const sn_contact_list *other, int *cursor) {
    while (*cursor < other->count && other->items[*cursor].lift < step.touch + LEAST_DOUBLE_SUPPORT)
        ++*cursor;
    double other_touch = *cursor < other->count ? other->items[*cursor].touch : INFINITY;
    if (fabs(other_touch - step.touch) < TOGETHER_TIME) return false;
    return other_touch < step.touch || (isfinite(step.lift) && step.lift - step.touch > LONGEST_RUNNING_STANCE);
}

static void remove_own_events(sn_take *take) {
    int kept = 0;
    for (int i = 0; i < take->events.count; i++) {
        const char *name = take->events.items[i].name;
        if (!sn_text_equal(name, SN_LEFT_FOOTSTEP) && !sn_text_equal(name, SN_RIGHT_FOOTSTEP) &&
            !sn_text_equal(name, SN_CLOTH))
            take->events.items[kept++] = take->events.items[i];
    }
    take->events.count = kept;
}

static void add_event(sn_scene *scene, sn_take *take, const char *name, int node, double seconds) {
    sn_ticks time = take->start + sn_seconds_to_ticks(seconds);
    SN_PUSH(scene->arena, take->events, (sn_event){name, node, SN_MIN(time, take->stop)});
}

static void add_steps(sn_scene *scene, sn_take *take, const sn_contact_list *contacts, int side, int foot,
                      sn_cloth_delays delays) {
    int cursor = 0;
    for (int i = 0; i < contacts[side].count; i++) {
        sn_contact step = contacts[side].items[i];
        if (step.touch <= 0) continue;
        double delay = is_walking(step, &contacts[1 - side], &cursor) ? delays.walk : delays.run;
        add_event(scene, take, step_names[side], foot, step.touch);
        add_event(scene, take, SN_CLOTH, foot, step.touch + delay);
    }
}

bool sn_tag_footsteps(sn_scene *scene, sn_take *take, const sn_character *character, sn_cloth_delays delays,
                      sn_error *err) {
    if (sn_rate_fps(scene->rate) < SN_CONTACTS_LEAST_FPS)
        return sn_fail(err, SN_ERR_INPUT, "its frame rate is too low to show footsteps; they need at least %d fps",
                       SN_CONTACTS_LEAST_FPS);
    sn_arena *scratch = sn_arena_child(scene->arena);
    sn_frames frames;
    bool sampled = sn_take_frames(scratch, take, scene->rate, &frames, err);
    if (sampled) {
        const sn_contact_list *contacts = find_contacts(scratch, scene, take, frames, character);
        remove_own_events(take);
        for (int side = 0; side < LEG_COUNT; side++)
            add_steps(scene, take, contacts, side, character->joints.legs[side].end, delays);
        sn_take_sort_events(scratch, take);
    }
    sn_arena_free(scratch);
    return sampled;
}
