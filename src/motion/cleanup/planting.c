#include "motion/cleanup/planting.h"

#include "motion/leg_contacts.h"
#include "motion/quality/feet.h"

#define SETTLING 0.02 /* seconds at each end of a contact in which the foot is still on its way */

const sn_frame_runs *sn_find_planted_runs(const sn_pose_edit *edit, sn_error *err) {
    const sn_contact_list *contacts = sn_find_leg_contacts(edit->arena, edit->scene, edit->take, edit->character, err);
    if (!contacts) return NULL;
    sn_frame_runs *runs = SN_ARRAY(edit->arena, sn_frame_runs, edit->character->legs.count);
    for (int leg = 0; leg < edit->character->legs.count; leg++) {
        for (const sn_contact *at = contacts[leg].items; at && at < contacts[leg].items + contacts[leg].count; at++) {
            double first =
                fmax(ceil((at->touch + SETTLING) / edit->step), runs[leg].count ? SN_LAST(runs[leg])->last + 1 : 0);
            double last = fmin(floor((at->lift - SETTLING) / edit->step), edit->frames.count - 1);
            if (first < last) SN_PUSH(edit->arena, runs[leg], (sn_frame_run){(int)first, (int)last});
        }
    }
    return runs;
}

bool sn_is_played_in_place(const sn_pose_edit *edit) {
    sn_arena *scratch = sn_arena_child(edit->arena);
    sn_leg_paths paths =
        sn_trace_feet(scratch, edit->character, &edit->before, edit->character->leg_length, edit->step);
    sn_stands stands = sn_find_stands(scratch, &paths);
    bool is_in_place = sn_measure_feet(&paths, &stands).is_in_place;
    sn_arena_free(scratch);
    return is_in_place;
}

void sn_shift_goals(sn_trs *goals, const sn_vec3 *offsets, int frame_count, sn_frame_runs runs, double blend) {
    for (int frame = 0, next = 0; frame < frame_count; frame++) {
        while (next < runs.count && runs.items[next].last < frame)
            next++;
        const sn_frame_run *behind = next > 0 ? &runs.items[next - 1] : NULL,
                           *ahead = next < runs.count ? &runs.items[next] : NULL;
        sn_vec3 *goal = &goals[frame].position;
        if (ahead && ahead->first <= frame) {
            *goal = sn_v3_add(*goal, offsets[frame]);
            continue;
        }
        double fade = behind && ahead ? fmin(blend, ahead->first - behind->last) : blend;
        if (behind) *goal = sn_v3_add_scaled(*goal, offsets[behind->last], sn_ease_out(frame - behind->last, fade));
        if (ahead) *goal = sn_v3_add_scaled(*goal, offsets[ahead->first], sn_ease_out(ahead->first - frame, fade));
    }
}

enum { HEEL, BALL, TIP, POINT_COUNT };

/* Points along a sole, each in the axes of its joint. The front ones go with the toes, which stay down as the heel
 * rises. */
typedef struct sole {
    int joints[POINT_COUNT];
    sn_vec3 offsets[POINT_COUNT];
} sole;

static sole sole_of(const sn_character *character, const sn_leg *leg) {
    static const double TOE_TIP = 1.35; /* from the heel, in distances from there to the ball */
    int foot = leg->joints.end, toe = leg->joints.toe == SN_NONE ? foot : leg->joints.toe;
    sole points = {{foot, toe, toe},
                   {leg->sole.heel, leg->sole.ball, sn_v3_lerp(leg->sole.heel, leg->sole.ball, TOE_TIP)}};
    const sn_trs *neutral = character->t_pose;
    for (int i = BALL; i <= TIP; i++) {
        sn_vec3 point = sn_v3_add(neutral[foot].position, sn_q_rotate(neutral[foot].rotation, points.offsets[i]));
        points.offsets[i] = sn_q_unrotate(neutral[toe].rotation, sn_v3_sub(point, neutral[toe].position));
    }
    return points;
}

/* Where a point will be once the foot is at its goal. */
static sn_vec3 point_at(const sn_pose_edit *edit, const sole *points, int index, const sn_trs *goals, int frame) {
    const sn_trs *pose = sn_poses_frame(&edit->after, frame), *joint = &pose[points->joints[index]],
                 *foot = &pose[points->joints[HEEL]];
    sn_vec3 point = sn_v3_add(joint->position, sn_q_rotate(joint->rotation, points->offsets[index]));
    return sn_v3_add(
        goals[frame].position,
        sn_q_rotate(goals[frame].rotation, sn_q_unrotate(foot->rotation, sn_v3_sub(point, foot->position))));
}

/* A foot rolls and pivots on some point of its sole, so it slides only as far as the stillest does. */
static sn_vec3 slide_into(const sn_pose_edit *edit, const sole *points, const sn_trs *goals, int frame) {
    sn_vec3 steps[POINT_COUNT], least = sn_v3(INFINITY, 0, 0);
    for (int i = 0; i < POINT_COUNT; i++) {
        steps[i] = sn_v3_sub(point_at(edit, points, i, goals, frame), point_at(edit, points, i, goals, frame - 1));
        steps[i].y = 0;
        if (i == 0) continue;
        sn_vec3 change = sn_v3_sub(steps[i], steps[i - 1]);
        double size = sn_v3_dot(change, change);
        sn_vec3 step = sn_v3_add_scaled(steps[i - 1], change,
                                        size > 0 ? sn_clamp(-sn_v3_dot(steps[i - 1], change) / size, 0, 1) : 0);
        if (sn_v3_length(step) < sn_v3_length(least)) least = step;
    }
    return least;
}

double sn_plant_foot(const sn_pose_edit *edit, int leg, sn_frame_runs runs, const bool *counted, double blend,
                     sn_trs *goals) {
    sn_arena *scratch = sn_arena_child(edit->arena);
    sole points = sole_of(edit->character, &edit->character->legs.items[leg]);
    sn_vec3 *offsets = SN_ARRAY(scratch, sn_vec3, edit->frames.count), still = sn_v3(0, 0, 0);
    double longest = 0;
    for (int i = 0; i < runs.count; i++) {
        sn_frame_run run = runs.items[i];
        sn_vec3 kept = still; /* the offset at which the foot stays where it is: its mean, to spare the leg */
        for (int frame = run.first + 1; frame <= run.last; frame++) {
            sn_vec3 slide = !counted || counted[frame] ? slide_into(edit, &points, goals, frame) : still;
            offsets[frame] = sn_v3_sub(offsets[frame - 1], slide);
            kept = sn_v3_add_scaled(kept, offsets[frame], 1.0 / (run.last - run.first + 1));
            longest = fmax(longest, sn_v3_length(offsets[frame]));
        }
        if (counted && !counted[run.last]) kept = offsets[run.last];
        if (counted && !counted[run.first]) kept = still;
        for (int frame = run.first; frame <= run.last; frame++)
            offsets[frame] = sn_v3_sub(offsets[frame], kept);
    }
    sn_shift_goals(goals, offsets, edit->frames.count, runs, blend);
    sn_arena_free(scratch);
    return longest;
}
