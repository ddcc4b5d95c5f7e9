#include "motion/leg_contacts.h"

#include "scene/poses.h"

enum { FRAMES_AT_ONCE = 256 };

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

static sn_leg_path mark_leg(sn_arena *arena, marker_list *markers, const sn_character *character, const sn_leg *leg,
                            int frame_count) {
    sn_leg_path path = {.standing_height = character->t_pose[leg->joints.upper].position.y / character->leg_length,
                        .twin = leg->twin};
    path.hip = add_marker(arena, markers, leg->joints.upper, sn_v3(0, 0, 0), frame_count);
    path.sole[SN_HEEL] = add_marker(arena, markers, leg->joints.end, leg->sole.heel, frame_count);
    path.sole[SN_BALL] = add_marker(arena, markers, leg->joints.end, leg->sole.ball, frame_count);
    return path;
}

const sn_contact_list *sn_find_leg_contacts(sn_arena *arena, const sn_scene *scene, const sn_take *take,
                                            const sn_character *character, sn_error *err) {
    sn_frames frames;
    double fps = sn_rate_fps(scene->rate);
    if (fps < SN_CONTACTS_LEAST_FPS) {
        sn_error_set(err, SN_ERR_INPUT, "its frame rate is too low to show footsteps; they need at least %d fps",
                     SN_CONTACTS_LEAST_FPS);
        return NULL;
    }
    if (!sn_take_frames(arena, take, scene->rate, &frames, err)) return NULL;
    const sn_leg_list *legs = &character->legs;
    marker_list markers = {0};
    sn_leg_path *paths = SN_ARRAY(arena, sn_leg_path, legs->count);
    for (int i = 0; i < legs->count; i++)
        paths[i] = mark_leg(arena, &markers, character, &legs->items[i], frames.count);
    trace_all(arena, scene, take, frames, character, &markers);
    return sn_find_contacts(arena, &(sn_leg_paths){paths, legs->count, frames.count, fps});
}
