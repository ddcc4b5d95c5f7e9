#include "motion/quality/feet.h"

static const double LANDING = 0.2;        /* the share of a contact at each end in which the foot settles or leaves */
static const double SLIDING_GROUND = 0.2; /* legs a second */
static const double UNLOADED = 0.01;      /* legs: how far a heel or a ball rises when the weight leaves it */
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

static double sole_height(const sn_leg_path *leg, int frame) {
    return fmin(leg->sole[SN_HEEL][frame].y, leg->sole[SN_BALL][frame].y);
}

void sn_add_skids(sn_arena *arena, const sn_leg_paths *paths, sn_stands *stands) {
    static const double ON_THE_FLOOR = 0.06, LEVEL = 0.005; /* legs */
    static const double SHORTEST = 0.15;                    /* seconds */
    bool *is_carried = SN_ARRAY(arena, bool, paths->frame_count);
    for (int i = 0; i < stands->count; i++)
        for (int frame = stands->items[i].first; frame <= stands->items[i].last; frame++)
            is_carried[frame] = true;
    for (int index = 0; index < paths->leg_count; index++) {
        const sn_leg_path *leg = &paths->legs[index];
        for (int first = 0, end = 0; first < paths->frame_count; first = end = SN_MAX(end, first + 1)) {
            double level = sole_height(leg, first);
            while (fabs(level) < ON_THE_FLOOR && end < paths->frame_count && !is_carried[end] &&
                   fabs(sole_height(leg, end) - level) < LEVEL)
                end++;
            int margin = (int)ceil(LANDING * fmin(end - 1 - first, paths->fps));
            if (end - 1 - first >= SHORTEST * paths->fps)
                SN_PUSH(arena, *stands, (sn_stand){index, first + margin, end - 1 - margin});
        }
    }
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

/* A foot that stays put for longer than any step takes shows a treadmill that has not started yet. */
static bool is_waiting(const sn_leg_paths *paths, const sn_stand *stand) {
    const sn_vec3 *ball = paths->legs[stand->leg].sole[SN_BALL];
    double seconds = (stand->last - stand->first) / paths->fps;
    return seconds > 1 && sn_v3_distance(ball[stand->first], ball[stand->last]) < seconds * SLIDING_GROUND / 2;
}

/* The ground's move in one frame: zero, unless the feet keep going one way while the body does not. */
static sn_vec3 find_ground_step(const sn_leg_paths *paths, const sn_stands *stands) {
    static const double ONE_WAY = 0.8;
    sn_vec3 sum = sn_v3(0, 0, 0), still = sum;
    double count = 0, length = 0;
    for (int i = 0; i < stands->count; i++) {
        const sn_stand *stand = &stands->items[i];
        if (is_waiting(paths, stand)) continue;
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
    bool stays = sn_hypot(travel.x, travel.z) < sn_v3_length(mean) * (paths->frame_count - 1) / 2;
    return stays && sn_v3_length(mean) * paths->fps > SLIDING_GROUND ? mean : still;
}

static bool has_stiller_foot(const sn_leg_paths *paths, int leg, int frame, sn_vec3 ground_step, sn_vec3 step) {
    for (int other = 0; other < paths->leg_count; other++)
        if (other != leg &&
            sn_v3_length(stillest_step(&paths->legs[other], frame, ground_step)) < sn_v3_length(step) / 2)
            return true;
    return false;
}

/* While another foot carries the body, a performer shuffles this one without ever lifting it enough for a step. Its
 * heel comes up, though, which that of a foot that slides by mistake does not. */
static void add_slide(const sn_leg_paths *paths, const sn_stand *stand, sn_vec3 ground_step, sn_fault *slide) {
    const sn_leg_path *leg = &paths->legs[stand->leg];
    double lowest[SN_SOLE_POINT_COUNT] = {INFINITY, INFINITY};
    for (int frame = stand->first; frame <= stand->last; frame++)
        for (int point = 0; point < SN_SOLE_POINT_COUNT; point++)
            lowest[point] = fmin(lowest[point], leg->sole[point][frame].y);
    sn_vec3 strayed = sn_v3(0, 0, 0);
    for (int frame = stand->first + 1; frame <= stand->last; frame++) {
        sn_vec3 step = stillest_step(leg, frame, ground_step);
        double raised =
            fmax(leg->sole[SN_HEEL][frame].y - lowest[SN_HEEL], leg->sole[SN_BALL][frame].y - lowest[SN_BALL]);
        bool is_shuffle = raised > UNLOADED && has_stiller_foot(paths, stand->leg, frame, ground_step, step);
        strayed = is_shuffle ? sn_v3(0, 0, 0) : sn_v3_add(strayed, step);
        sn_fault_add(slide, sn_v3_length(strayed), stand->leg, frame);
    }
}

bool sn_locate_foot_faults(const sn_leg_paths *paths, const sn_stands *stands, sn_fault *slide, sn_fault *penetration) {
    sn_vec3 ground_step = find_ground_step(paths, stands);
    for (int i = 0; i < stands->count; i++)
        add_slide(paths, &stands->items[i], is_waiting(paths, &stands->items[i]) ? sn_v3(0, 0, 0) : ground_step, slide);
    for (int leg = 0; leg < paths->leg_count; leg++)
        for (int frame = 0; frame < paths->frame_count; frame++)
            sn_fault_add(penetration, -sole_height(&paths->legs[leg], frame), leg, frame);
    return !sn_v3_is_zero(ground_step);
}

sn_foot_faults sn_measure_feet(const sn_leg_paths *paths, const sn_stands *stands) {
    sn_fault slide = {0}, penetration = {0};
    bool is_in_place = sn_locate_foot_faults(paths, stands, &slide, &penetration);
    return (sn_foot_faults){slide.amount, penetration.amount, is_in_place};
}
