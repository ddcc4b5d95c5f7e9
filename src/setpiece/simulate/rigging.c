#include "setpiece/simulate/rigging.h"

#include "base/number.h"
#include "op/node_choice.h"

#define USUAL_BLAST_SPEED 12 /* metres a second */

static int choose_node(const sn_sim_stage *stage, const char *name, sn_error *err) {
    return sn_choose_node(stage->step, stage->scene, name, stage->setup->general.sets, err);
}

/* The piece that a node is, or is part of; of a group, the one nearest to the place. */
static int piece_at(const sn_sim_stage *stage, const sn_sim_model *model, int node, sn_vec3 place) {
    int best = SN_NONE;
    double least = HUGE_VAL;
    for (int i = 0; i < model->pieces.count; i++) {
        const sn_sim_piece *piece = &model->pieces.items[i];
        if (piece->node == SN_NONE) continue;
        if (piece->node == node) return i;
        bool is_part = stage->roles[node] == SN_SIM_INSIDE && sn_hierarchy_contains(&stage->tree, piece->node, node);
        if (is_part &&
            (best == SN_NONE || stage->tree.depth[piece->node] > stage->tree.depth[model->pieces.items[best].node]))
            best = i;
        double distance = sn_v3_distance(piece->mass.centre, place);
        if (!sn_hierarchy_contains(&stage->tree, node, piece->node) || distance >= least) continue;
        best = i;
        least = distance;
    }
    return best;
}

static bool find_end(const sn_sim_stage *stage, const sn_sim_model *model, const char *name, sn_numbers stated,
                     int *piece, sn_vec3 *place, sn_error *err) {
    int node = choose_node(stage, name, err);
    if (node == SN_NONE) return false;
    *place = sn_vector_or(stated, stage->keyed.world[node].position);
    *piece = piece_at(stage, model, node, *place);
    return *piece != SN_NONE || sn_fail(err, SN_ERR_INPUT, "\"%s\" has no mesh that takes part", name);
}

static bool add_joint(const sn_sim_stage *stage, const sn_joint_rule *rule, sn_sim_model *model, sn_error *err) {
    sn_sim_joint joint = {{rule->link, .axis = sn_v3_unit(sn_vector_or(rule->axis, sn_v3(0, 0, 1))), .low = 1},
                          {SN_NONE, SN_NONE},
                          sn_stated_or(rule->strength, HUGE_VAL),
                          HUGE_VAL,
                          SN_NONE};
    sn_vec3 *points = joint.rigid.points;
    if (!find_end(stage, model, rule->piece, rule->at, &joint.pieces[0], &points[0], err)) return false;
    sn_numbers far_end = rule->link == SN_RIGID_ROPE ? rule->to_at : (sn_numbers){points[0].at, 3};
    points[1] = sn_vector_or(far_end, points[0]);
    if (rule->to && !find_end(stage, model, rule->to, far_end, &joint.pieces[1], &points[1], err)) return false;
    if (joint.pieces[0] == joint.pieces[1]) return sn_fail(err, SN_ERR_INPUT, "both of its ends are on one piece");
    if (rule->limits.count) {
        joint.rigid.low = rule->limits.values[0] * SN_RADIANS;
        joint.rigid.high = rule->limits.values[1] * SN_RADIANS;
    }
    double span = sn_v3_distance(points[0], points[1]);
    joint.rigid.length = sn_stated_or(rule->length, span);
    if (joint.rigid.length < span * 0.99)
        return sn_fail(err, SN_ERR_INPUT, "the rope is shorter than the %d cm between its ends",
                       (int)round(span * 100));
    joint.rigid.length = fmax(joint.rigid.length, span);
    if (rule->cable) joint.cable = choose_node(stage, rule->cable, err);
    if ((rule->cable && joint.cable == SN_NONE) || !sn_sim_seconds(stage, &rule->release, &joint.release, err))
        return false;
    SN_PUSH(stage->step->arena, model->joints, joint);
    return true;
}

bool sn_sim_add_joints(const sn_sim_stage *stage, sn_sim_model *model, sn_error *err) {
    for (int i = 0; i < stage->setup->joints.count; i++)
        if (!add_joint(stage, &stage->setup->joints.items[i], model, err))
            return sn_fail_in(err, "%s: joint %d", stage->setup->general.file, i + 1);
    return true;
}

static sn_box3 bounds_of_pieces(const sn_sim_model *model) {
    sn_box3 all = sn_box3_empty();
    for (int i = 0; i < model->pieces.count; i++) {
        if (model->pieces.items[i].is_obstacle) continue;
        sn_box3 box = sn_shell_bounds(&model->pieces.items[i].surface);
        sn_box3_add(&all, box.low);
        sn_box3_add(&all, box.high);
    }
    return all;
}

static double to_centimetre(double metres) {
    return round(metres * 100) / 100 + 0.0;
}

/* Enough to cut through them at one level. */
static double usual_radius(sn_box3 box) {
    return fmax(0.01, to_centimetre(0.65 * sn_hypot(box.high.x - box.low.x, box.high.z - box.low.z)));
}

static bool add_blast(const sn_sim_stage *stage, const sn_blast_rule *rule, sn_box3 box, sn_sim_model *model,
                      sn_error *err) {
    sn_sim_blast blast = {.centre = sn_vector_or(rule->at, sn_v3(0, 0, 0)),
                          .radius = sn_stated_or(rule->radius, usual_radius(box)),
                          .speed = sn_stated_or(rule->speed, USUAL_BLAST_SPEED),
                          .direction = sn_vector_or(rule->direction, sn_v3(0, 0, 0))};
    blast.reach = sn_stated_or(rule->reach, 2 * blast.radius);
    if (!sn_sim_seconds(stage, &rule->time, &blast.time, err)) return false;
    if (rule->node) {
        int node = choose_node(stage, rule->node, err);
        if (node == SN_NONE) return false;
        double frame = fmin(round(blast.time / model->frame_seconds), stage->keyed.frames.count - 1);
        blast.centre = sn_poses_frame(&stage->keyed, (int)frame)[node].position;
    }
    SN_PUSH(stage->step->arena, model->blasts, blast);
    return true;
}

static bool stands_undisturbed(const sn_sim_stage *stage, const sn_sim_model *model) {
    bool is_anchored = false;
    for (int i = 0; i < model->bonds.count; i++)
        is_anchored |= model->pieces.items[model->bonds.items[i].pieces[1]].is_obstacle;
    for (int i = 0; i < model->pieces.count; i++) {
        const sn_sim_piece *piece = &model->pieces.items[i];
        if (piece->path || (!piece->is_obstacle && (!piece->is_anchored || !stage->is_fragment[piece->node])))
            return false;
    }
    const sn_simulate_options *general = &stage->setup->general;
    return is_anchored && model->blasts.count == 0 && !general->file && !general->all.release.text;
}

static void add_usual_blast(const sn_sim_stage *stage, sn_box3 box, sn_sim_model *model) {
    double radius = usual_radius(box), height = fmin(radius, box.high.y - box.low.y) / 4;
    sn_vec3 middle = sn_v3_lerp(box.low, box.high, 0.5);
    sn_vec3 centre = sn_v3(sn_lerp(middle.x, box.high.x, 0.5), box.low.y + height, middle.z);
    sn_buffer place = {.arena = stage->step->arena};
    for (int axis = 0; axis < 3; axis++) {
        centre.at[axis] = to_centimetre(centre.at[axis]);
        sn_buffer_add_text(&place, axis ? "," : "");
        sn_buffer_add_double(&place, centre.at[axis]);
    }
    SN_PUSH(stage->step->arena, model->blasts, (sn_sim_blast){0, centre, radius, 2 * radius, USUAL_BLAST_SPEED});
    sn_notes_add(stage->step->notes, SN_NOTE_INFO,
                 "nothing was set to happen, so a blast goes off at the foot of the pieces, as with --blast=%s",
                 sn_buffer_text(&place));
}

bool sn_sim_add_blasts(const sn_sim_stage *stage, sn_sim_model *model, sn_error *err) {
    sn_box3 box = bounds_of_pieces(model);
    for (int i = 0; i < stage->setup->blasts.count; i++)
        if (!add_blast(stage, &stage->setup->blasts.items[i], box, model, err))
            return sn_fail_in(err, "blast %d", i + 1);
    if (stands_undisturbed(stage, model)) add_usual_blast(stage, box, model);
    return true;
}
