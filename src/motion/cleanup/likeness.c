#include "motion/cleanup/likeness.h"

#include "motion/edit/chain.h"

#define LOOK_AHEAD 0.1 /* seconds: a velocity counts as the distance that it covers in this time */
#define BASELINE 0.03  /* seconds each way over which it is measured, so that jitter does not count */
#define SAME_SEAM 1e-8 /* square metres */

enum { MOST_JOINTS = 24, LENGTHS_PER_START = 128 };

sn_int_list sn_telling_joints(const sn_pose_edit *edit) {
    sn_int_list joints = {0};
    const sn_limb *limb;
    if (edit->character) SN_PUSH(edit->arena, joints, edit->character->joints.hips);
    for (int i = 0; (limb = sn_limb_at(edit->character, i)); i++) {
        SN_PUSH(edit->arena, joints, limb->upper);
        SN_PUSH(edit->arena, joints, limb->middle);
        SN_PUSH(edit->arena, joints, limb->end);
    }
    for (int place = edit->tree.count - 1; !edit->character && place >= 0; place -= edit->tree.count / MOST_JOINTS + 1)
        SN_PUSH(edit->arena, joints, edit->tree.order[place]);
    return joints;
}

sn_likeness sn_likeness_of(const sn_pose_edit *edit) {
    sn_int_list joints = sn_telling_joints(edit);
    int count = edit->frames.count, radius = (int)sn_clamp(round(BASELINE / edit->step), 1, count);
    double *features = SN_ARRAY_UNSET(edit->arena, double, (size_t)count * 6 * (size_t)joints.count), *at = features;
    for (int frame = 0; frame < count; frame++) {
        int early = SN_MAX(frame - radius, 0), late = SN_MIN(frame + radius, count - 1);
        const sn_trs *pose = sn_poses_frame(&edit->before, frame);
        sn_move place = {.turn = sn_q_identity()};
        if (edit->character) {
            int hips = edit->character->joints.hips;
            sn_quat turn = sn_q_mul(pose[hips].rotation, sn_q_inverse(edit->character->t_pose[hips].rotation));
            place = (sn_move){sn_q_unit(sn_q(0, turn.y, 0, turn.w)), pose[hips].position};
        }
        for (int i = 0; i < joints.count; i++) {
            int joint = joints.items[i];
            sn_vec3 change = sn_v3_sub(sn_poses_frame(&edit->before, late)[joint].position,
                                       sn_poses_frame(&edit->before, early)[joint].position);
            sn_vec3 position = sn_q_unrotate(place.turn, sn_v3_sub(pose[joint].position, place.shift));
            sn_vec3 velocity =
                sn_v3_scale(sn_q_unrotate(place.turn, change), LOOK_AHEAD / (SN_MAX(late - early, 1) * edit->step));
            for (int axis = 0; axis < 3; axis++) {
                *at++ = position.at[axis];
                *at++ = velocity.at[axis];
            }
        }
    }
    return (sn_likeness){6 * joints.count, features};
}

double sn_unlikeness(const sn_likeness *a, int a_frame, const sn_likeness *b, int b_frame) {
    const double *own = a->features + (size_t)a_frame * (size_t)a->width,
                 *other = b->features + (size_t)b_frame * (size_t)b->width;
    double sum = 0;
    for (int i = 0; i < a->width; i++)
        sum += (own[i] - other[i]) * (own[i] - other[i]);
    return sum;
}

/* A stand or a pause has ends that are alike because nothing happens. So a seam is held against the furthest that the
 * pose gets from it. */
static void improve_cycle(const sn_likeness *likeness, sn_frame_run reach, int shortest, sn_frame_run *best,
                          double *least) {
    static const double CLEARLY_BETTER = 0.99; /* so that of equal cycles the first and shortest is taken */
    double furthest = 0;
    for (int length = 1; reach.first + length <= reach.last; length++) {
        double gap = sn_unlikeness(likeness, reach.first, likeness, reach.first + length);
        furthest = fmax(furthest, gap);
        double cost = (gap + SAME_SEAM) / (furthest + SAME_SEAM);
        if (length < shortest || !(cost < CLEARLY_BETTER * *least)) continue;
        *least = cost;
        *best = (sn_frame_run){reach.first, reach.first + length};
    }
}

sn_frame_run sn_find_cycle(const sn_likeness *likeness, int last, int shortest, int longest) {
    sn_frame_run best = {0, shortest};
    double least = INFINITY;
    int stride = longest / LENGTHS_PER_START + 1; /* a cycle can start anywhere, but its length has to be exact */
    for (int first = 0; first + shortest <= last; first += stride)
        improve_cycle(likeness, (sn_frame_run){first, SN_MIN(first + longest, last)}, shortest, &best, &least);
    return best;
}
