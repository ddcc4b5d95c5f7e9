#include "motion/quality/feet.h"

#include "solve/contacts.h"

static const double LANDING = 0.2;        /* the share of a contact at each end in which the foot settles or leaves */
static const double SLIDING_GROUND = 0.2; /* legs a second */

/* The frames in which one foot should be still. */
typedef struct stand {
    const sn_leg_path *leg;
    int first, last;
} stand;

typedef SN_LIST(stand) stand_list;

static const sn_vec3 *trace(sn_arena *arena, const sn_poses *poses, int joint, sn_vec3 offset, double unit) {
    sn_vec3 *path = SN_ARRAY_UNSET(arena, sn_vec3, poses->frames.count);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *own = &sn_poses_frame(poses, frame)[joint];
        path[frame] = sn_v3_scale(sn_v3_add(own->position, sn_q_rotate(own->rotation, offset)), 1 / unit);
    }
    return path;
}

static void add_stands(sn_arena *arena, const sn_leg_paths *paths, stand_list *stands) {
    const sn_contact_list *contacts = sn_find_contacts(arena, paths);
    for (int leg = 0; leg < paths->leg_count; leg++) {
        for (int i = 0; i < contacts[leg].count; i++) {
            double touch = fmax(contacts[leg].items[i].touch * paths->fps, 0);
            double lift = fmin(contacts[leg].items[i].lift * paths->fps, paths->frame_count - 1);
            double margin = LANDING * fmin(lift - touch, paths->fps);
            if (lift > touch)
                SN_PUSH(arena, *stands,
                        (stand){&paths->legs[leg], (int)ceil(touch + margin), (int)floor(lift - margin)});
        }
    }
}

/* A foot rolls and pivots on one of its points, so it slides only as far as the stillest does. */
static sn_vec3 stillest_step(const sn_leg_path *leg, int frame, sn_vec3 ground_step) {
    sn_vec3 least = sn_v3(0, 0, 0);
    for (int point = 0; point < SN_SOLE_POINT_COUNT; point++) {
        sn_vec3 step = sn_v3_sub(sn_v3_sub(leg->sole[point][frame], leg->sole[point][frame - 1]), ground_step);
        step.y = 0;
        if (point == 0 || sn_v3_length(step) < sn_v3_length(least)) least = step;
    }
    return least;
}

static sn_vec3 mean_step(const stand_list *stands) {
    sn_vec3 sum = sn_v3(0, 0, 0);
    double count = 0;
    for (int i = 0; i < stands->count; i++) {
        const stand *s = &stands->items[i];
        for (int frame = s->first + 1; frame <= s->last; frame++, count++)
            sum = sn_v3_add(sum, stillest_step(s->leg, frame, sn_v3(0, 0, 0)));
    }
    return count > 0 ? sn_v3_scale(sum, 1 / count) : sum;
}

static double worst_slide(const stand_list *stands, sn_vec3 ground_step) {
    double worst = 0;
    for (int i = 0; i < stands->count; i++) {
        sn_vec3 strayed = sn_v3(0, 0, 0);
        for (int frame = stands->items[i].first + 1; frame <= stands->items[i].last; frame++) {
            strayed = sn_v3_add(strayed, stillest_step(stands->items[i].leg, frame, ground_step));
            worst = fmax(worst, sn_v3_length(strayed));
        }
    }
    return worst;
}

sn_foot_faults sn_measure_feet(sn_arena *arena, const sn_character *character, const sn_poses *poses, double step) {
    sn_arena *scratch = sn_arena_child(arena);
    int count = poses->frames.count;
    double unit = character->leg_length;
    sn_foot_faults faults = {0};
    sn_leg_path *legs = SN_ARRAY_UNSET(scratch, sn_leg_path, character->legs.count);
    for (int i = 0; i < character->legs.count; i++) {
        const sn_leg *leg = &character->legs.items[i];
        legs[i] = (sn_leg_path){trace(scratch, poses, leg->joints.upper, sn_v3(0, 0, 0), unit),
                                {[SN_HEEL] = trace(scratch, poses, leg->joints.end, leg->sole.heel, unit),
                                 [SN_BALL] = trace(scratch, poses, leg->joints.end, leg->sole.ball, unit)}};
        for (int frame = 0; frame < count; frame++)
            faults.penetration =
                fmax(faults.penetration, -unit * fmin(legs[i].sole[SN_HEEL][frame].y, legs[i].sole[SN_BALL][frame].y));
    }
    stand_list stands = {0};
    for (int pair = 0; pair < character->legs.count && 1 / step >= SN_CONTACTS_LEAST_FPS; pair += 2)
        add_stands(scratch, &(sn_leg_paths){legs + pair, SN_MIN(character->legs.count - pair, 2), count, 1 / step},
                   &stands);

    sn_vec3 ground_step = mean_step(&stands), travel = sn_v3_sub(legs[0].hip[count - 1], legs[0].hip[0]);
    double ground_speed = sn_v3_length(ground_step) / step;
    faults.is_in_place =
        ground_speed > SLIDING_GROUND && hypot(travel.x, travel.z) < ground_speed * step * (count - 1) / 2;
    faults.slide = unit * worst_slide(&stands, faults.is_in_place ? ground_step : sn_v3(0, 0, 0));
    sn_arena_free(scratch);
    return faults;
}
