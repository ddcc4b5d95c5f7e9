#include "motion/quality/feet.h"

static const double LANDING = 0.2;        /* the share of a contact at each end in which the foot settles or leaves */
static const double SLIDING_GROUND = 0.2; /* legs a second */
static const double TOE_TIP = 1.35;       /* from the heel, in distances from there to the ball */

static const sn_vec3 *trace(sn_arena *arena, const sn_poses *poses, int joint, sn_vec3 offset_in_legs,
                            double leg_length) {
    sn_vec3 *path = SN_ARRAY_UNSET(arena, sn_vec3, poses->frames.count);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *own = &sn_poses_frame(poses, frame)[joint];
        path[frame] = sn_v3_add_scaled(sn_q_rotate(own->rotation, offset_in_legs), own->position, 1 / leg_length);
    }
    return path;
}

sn_leg_paths sn_trace_feet(sn_arena *arena, const sn_character *character, const sn_poses *poses, double leg_length,
                           double step) {
    sn_leg_path *legs = SN_ARRAY_UNSET(arena, sn_leg_path, character->legs.count);
    for (int i = 0; i < character->legs.count; i++) {
        const sn_leg *leg = &character->legs.items[i];
        sn_vec3 heel = sn_v3_scale(leg->sole.heel, 1 / character->leg_length),
                ball = sn_v3_scale(leg->sole.ball, 1 / character->leg_length);
        legs[i] = (sn_leg_path){trace(arena, poses, leg->joints.upper, sn_v3(0, 0, 0), leg_length),
                                {[SN_HEEL] = trace(arena, poses, leg->joints.end, heel, leg_length),
                                 [SN_BALL] = trace(arena, poses, leg->joints.end, ball, leg_length)}};
    }
    return (sn_leg_paths){legs, character->legs.count, poses->frames.count, 1 / step};
}

sn_stands sn_find_stands(sn_arena *arena, const sn_leg_paths *paths) {
    sn_stands stands = {0};
    for (int first = 0; first < paths->leg_count && paths->fps >= SN_CONTACTS_LEAST_FPS; first += 2) {
        sn_leg_paths pair = {paths->legs + first, SN_MIN(paths->leg_count - first, 2), paths->frame_count, paths->fps};
        const sn_contact_list *contacts = sn_find_contacts(arena, &pair);
        for (int leg = 0; leg < pair.leg_count; leg++) {
            for (int i = 0; i < contacts[leg].count; i++) {
                double touch = fmax(contacts[leg].items[i].touch * paths->fps, 0);
                double lift = fmin(contacts[leg].items[i].lift * paths->fps, paths->frame_count - 1);
                double margin = LANDING * fmin(lift - touch, paths->fps);
                if (lift > touch)
                    SN_PUSH(arena, stands,
                            (sn_stand){first + leg, (int)ceil(touch + margin), (int)floor(lift - margin)});
            }
        }
    }
    return stands;
}

static sn_vec3 step_over_ground(const sn_vec3 *path, int frame, sn_vec3 ground_step) {
    sn_vec3 step = sn_v3_sub(sn_v3_sub(path[frame], path[frame - 1]), ground_step);
    return sn_v3(step.x, 0, step.z);
}

/* A foot rolls and pivots on some point between its heel and its toes, so it slides only as far as the stillest does.
 */
static sn_vec3 stillest_step(const sn_leg_path *leg, int frame, sn_vec3 ground_step) {
    sn_vec3 heel = step_over_ground(leg->sole[SN_HEEL], frame, ground_step);
    sn_vec3 change = sn_v3_sub(step_over_ground(leg->sole[SN_BALL], frame, ground_step), heel);
    double size = sn_v3_dot(change, change);
    return size > 0 ? sn_v3_add_scaled(heel, change, sn_clamp(-sn_v3_dot(heel, change) / size, 0, TOE_TIP)) : heel;
}

/* The ground's move in one frame: zero, unless the feet keep going one way while the body does not. */
static sn_vec3 find_ground_step(const sn_leg_paths *paths, const sn_stands *stands) {
    static const double ONE_WAY = 0.8;
    sn_vec3 sum = sn_v3(0, 0, 0), still = sum;
    double count = 0, length = 0;
    for (int i = 0; i < stands->count; i++) {
        const sn_stand *stand = &stands->items[i];
        for (int frame = stand->first + 1; frame <= stand->last; frame++) {
            sn_vec3 step = step_over_ground(paths->legs[stand->leg].sole[SN_BALL], frame, still);
            sum = sn_v3_add(sum, step);
            length += sn_v3_length(step);
            count++;
        }
    }
    if (!(sn_v3_length(sum) > ONE_WAY * length)) return still;
    sn_vec3 mean = sn_v3_scale(sum, 1 / count);
    sn_vec3 travel = sn_v3_sub(paths->legs[0].hip[paths->frame_count - 1], paths->legs[0].hip[0]);
    bool stays = hypot(travel.x, travel.z) < sn_v3_length(mean) * (paths->frame_count - 1) / 2;
    return stays && sn_v3_length(mean) * paths->fps > SLIDING_GROUND ? mean : still;
}

sn_foot_faults sn_measure_feet(const sn_leg_paths *paths, const sn_stands *stands) {
    sn_vec3 ground_step = find_ground_step(paths, stands);
    sn_foot_faults faults = {.is_in_place = !sn_v3_is_zero(ground_step)};
    for (int i = 0; i < stands->count; i++) {
        const sn_stand *stand = &stands->items[i];
        sn_vec3 strayed = sn_v3(0, 0, 0);
        for (int frame = stand->first + 1; frame <= stand->last; frame++) {
            strayed = sn_v3_add(strayed, stillest_step(&paths->legs[stand->leg], frame, ground_step));
            faults.slide = fmax(faults.slide, sn_v3_length(strayed));
        }
    }
    for (const sn_leg_path *leg = paths->legs; leg < paths->legs + paths->leg_count; leg++)
        for (int frame = 0; frame < paths->frame_count; frame++)
            faults.penetration =
                fmax(faults.penetration, -fmin(leg->sole[SN_HEEL][frame].y, leg->sole[SN_BALL][frame].y));
    return faults;
}
