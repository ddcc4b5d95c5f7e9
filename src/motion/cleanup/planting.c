#include "motion/cleanup/planting.h"

#include "motion/leg_contacts.h"
#include "motion/quality/feet.h"

#define SETTLING 0.02 /* seconds at each end of a contact in which the foot is still on its way */

const sn_frame_runs *sn_find_planted_runs(const sn_pose_edit *edit, sn_error *err) {
    const sn_contact_list *contacts = sn_find_leg_contacts(edit->arena, edit->scene, edit->take, edit->character, err);
    if (!contacts) return NULL;
    sn_frame_runs *runs = SN_ARRAY(edit->arena, sn_frame_runs, edit->character->legs.count);
    for (int leg = 0; leg < edit->character->legs.count; leg++) {
        for (const sn_contact *at = contacts[leg].items; at < contacts[leg].items + contacts[leg].count; at++) {
            double first =
                fmax(ceil((at->touch + SETTLING) / edit->step), runs[leg].count ? SN_LAST(runs[leg])->last + 1 : 0);
            double last = fmin(floor((at->lift - SETTLING) / edit->step), edit->frames.count - 1);
            if (first < last) SN_PUSH(edit->arena, runs[leg], (sn_frame_run){(int)first, (int)last});
        }
    }
    return runs;
}

static sn_leg_paths trace_feet(sn_arena *arena, const sn_pose_edit *edit, const sn_poses *poses) {
    return sn_trace_feet(arena, edit->character, poses, edit->character->leg_length, edit->step);
}

bool sn_is_played_in_place(const sn_pose_edit *edit) {
    sn_arena *scratch = sn_arena_child(edit->arena);
    sn_leg_paths paths = trace_feet(scratch, edit, &edit->before);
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

double sn_plant_foot(const sn_pose_edit *edit, int leg, sn_frame_runs runs, const bool *counted, double blend,
                     sn_trs *goals) {
    sn_arena *scratch = sn_arena_child(edit->arena);
    const sn_leg_path *path = &trace_feet(scratch, edit, &edit->after).legs[leg];
    sn_vec3 *offsets = SN_ARRAY(scratch, sn_vec3, edit->frames.count), still = sn_v3(0, 0, 0);
    double longest = 0;
    for (int i = 0; i < runs.count; i++) {
        sn_frame_run run = runs.items[i];
        sn_vec3 kept = still; /* the offset at which the foot stays where it is: its mean, to spare the leg */
        for (int frame = run.first + 1; frame <= run.last; frame++) {
            sn_vec3 slide = !counted || counted[frame] ? sn_stillest_step(path, frame, still) : still;
            offsets[frame] = sn_v3_add_scaled(offsets[frame - 1], slide, -edit->character->leg_length);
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
