#include "setpiece/simulate/cues.h"

#include "geom/noise.h"
#include "setpiece/simulate/stress.h"

enum { TEARS = 12 }; /* rounds of breaking in one blast */
#define TUMBLE 0.25  /* how far off its centre a blast may catch a piece, as a share of its reach */

void sn_load_piece(sn_wreck *wreck, int piece, sn_vec3 impulse, sn_vec3 place) {
    const sn_chunk *chunk = sn_chunk_of(wreck, piece);
    if (chunk->bond_count == 0) return;
    const sn_rigid_move *move = &chunk->state.move;
    sn_vec3 force = sn_q_unrotate(move->rotation, sn_v3_scale(impulse, 1 / SN_BLOW_SECONDS));
    sn_vec3 arm = sn_v3_sub(sn_q_unrotate(move->rotation, sn_v3_sub(place, move->shift)),
                            wreck->model->pieces.items[piece].mass.centre);
    sn_wrench *fresh = &wreck->members[piece].fresh;
    *fresh = (sn_wrench){sn_v3_add(fresh->linear, force), sn_v3_add(fresh->angular, sn_v3_cross(arm, force))};
}

void sn_unbond_piece(sn_wreck *wreck, int piece) {
    sn_chunk *chunk = sn_chunk_of(wreck, piece);
    for (int i = 0; i < chunk->bond_count; i++) {
        sn_sim_bond *bond = &wreck->model->bonds.items[chunk->bonds[i]];
        if (bond->pieces[0] == piece || bond->pieces[1] == piece) chunk->has_cracked = bond->is_broken = true;
    }
}

static sn_vec3 centre_now(const sn_wreck *wreck, int piece) {
    return sn_move_point(&sn_chunk_of(wreck, piece)->state.move, wreck->model->pieces.items[piece].mass.centre);
}

void sn_divide_cracked(sn_wreck *wreck, sn_collapse *record) {
    for (int i = 0; i < wreck->model->pieces.count; i++) {
        sn_chunk *chunk = sn_chunk_at(wreck, i);
        if (!chunk || !chunk->has_cracked) continue;
        int bonds = chunk->bond_count, broken = 0;
        for (int k = 0; k < bonds; k++)
            broken += wreck->model->bonds.items[chunk->bonds[k]].is_broken;
        sn_parting parting = sn_chunk_divide(wreck, chunk);
        if (parting.piece != SN_NONE && broken > 0)
            SN_PUSH(wreck->arena, record->incidents,
                    (sn_incident){SN_INCIDENT_BREAK, wreck->now, parting.piece, centre_now(wreck, parting.piece),
                                  parting.mass});
    }
}

void sn_snap_joint(sn_wreck *wreck, int joint, sn_collapse *record) {
    const sn_sim_joint *given = &wreck->model->joints.items[joint];
    sn_vec3 place = sn_move_point(&sn_chunk_of(wreck, given->pieces[0])->state.move, given->rigid.points[0]);
    SN_PUSH(wreck->arena, record->incidents,
            (sn_incident){SN_INCIDENT_SNAP, wreck->now, given->pieces[0], place, wreck->ties[joint].load});
    record->snap_times[joint] = wreck->now;
    sn_wreck_break_joint(wreck, joint);
}

sn_rigid_move sn_move_on_path(const sn_sim_model *model, int index, double time) {
    const sn_sim_piece *piece = &model->pieces.items[index];
    double frames = sn_clamp(time / model->frame_seconds, 0, model->most_frames - 1);
    int frame = SN_MIN((int)frames, model->most_frames - 2);
    const sn_rigid_move *from = &piece->path[frame], *to = from + 1;
    sn_vec3 centre = piece->mass.centre;
    return sn_move_taking(sn_q_slerp(from->rotation, to->rotation, frames - frame), centre,
                          sn_v3_lerp(sn_move_point(from, centre), sn_move_point(to, centre), frames - frame));
}

void sn_drive_chunk(sn_wreck *wreck, sn_chunk *chunk, double time, double seconds) {
    sn_rigid_move move = sn_move_on_path(wreck->model, chunk->driver, time);
    sn_rigid_move next = sn_move_on_path(wreck->model, chunk->driver, time + seconds);
    sn_vec3 centre = chunk->mass.centre, way = sn_v3_sub(sn_move_point(&next, centre), sn_move_point(&move, centre));
    sn_quat turn = sn_q_nearest(sn_q_mul(next.rotation, sn_q_inverse(move.rotation)), sn_q_identity());
    bool is_still = sn_move_distance(&move, &next, centre, chunk->reach) < 1e-9;
    chunk->state =
        (sn_rigid_state){move, sn_v3_scale(way, 1 / seconds), sn_v3_scale(sn_q_to_turn(turn), 1 / seconds), is_still};
    sn_rigid_set_state(wreck->world, chunk->body, &chunk->state, is_still);
}

/* By its number, so that it is the same in any units and at any place. */
static sn_vec3 scatter(int piece) {
    return sn_v3(sn_noise(sn_v3(piece * 1.7, 0, 0)), sn_noise(sn_v3(0, piece * 1.7, 5)),
                 sn_noise(sn_v3(9, 0, piece * 1.7)));
}

static void break_within(sn_wreck *wreck, const sn_sim_blast *blast) {
    sn_sim_model *model = wreck->model;
    for (int i = 0; i < model->bonds.count; i++) {
        sn_sim_bond *bond = &model->bonds.items[i];
        sn_chunk *chunk = sn_chunk_of(wreck, bond->pieces[0]);
        double distance = sn_v3_distance(sn_move_point(&chunk->state.move, bond->centre), blast->centre);
        for (int end = 0; end < 2; end++)
            if (!model->pieces.items[bond->pieces[end]].is_obstacle)
                distance = fmin(distance, sn_v3_distance(centre_now(wreck, bond->pieces[end]), blast->centre));
        if (distance < blast->radius && !bond->is_broken) chunk->has_cracked = bond->is_broken = true;
    }
}

static sn_vec3 blast_impulse(const sn_wreck *wreck, const sn_sim_blast *blast, int index, sn_vec3 *place) {
    const sn_sim_piece *piece = &wreck->model->pieces.items[index];
    sn_vec3 centre = centre_now(wreck, index), away = sn_v3_sub(centre, blast->centre);
    double speed = wreck->members[index].is_held ? 0 : blast->speed * fmax(0, 1 - sn_v3_length(away) / blast->reach);
    sn_vec3 way = !sn_v3_is_zero(blast->direction) ? blast->direction : sn_v3_is_zero(away) ? sn_v3(0, 1, 0) : away;
    *place = sn_v3_add_scaled(centre, scatter(index), TUMBLE * piece->reach);
    return sn_v3_scale(sn_v3_unit(way), speed * piece->mass.mass);
}

/* What is anchored can take up speed only once it has come free, so it breaks first. */
static void tear_off(sn_wreck *wreck, sn_collapse *record) {
    bool cracks = true;
    for (int round = 0; cracks && round < TEARS; round++) {
        cracks = false;
        for (int i = 0; i < wreck->model->pieces.count; i++) {
            sn_chunk *chunk = sn_chunk_at(wreck, i);
            if (chunk && chunk->kind == SN_RIGID_FIXED) cracks |= sn_chunk_crack(wreck, chunk) > 1;
        }
        sn_divide_cracked(wreck, record);
    }
}

static void set_off(sn_wreck *wreck, const sn_sim_blast *blast, sn_collapse *record) {
    sn_vec3 place;
    double energy = 0;
    break_within(wreck, blast);
    sn_divide_cracked(wreck, record);
    for (int i = 0; i < wreck->model->pieces.count; i++) {
        sn_member *member = &wreck->members[i];
        sn_vec3 impulse = blast_impulse(wreck, blast, i, &place);
        sn_load_piece(wreck, i, impulse, place);
        sn_member_add_fresh(member, 1, 1);
        member->fresh = (sn_wrench){0};
    }
    tear_off(wreck, record);
    for (int i = 0; i < wreck->model->pieces.count; i++) {
        sn_vec3 impulse = blast_impulse(wreck, blast, i, &place);
        if (sn_v3_is_zero(impulse)) continue;
        sn_chunk_push(wreck, sn_chunk_of(wreck, i), impulse, place);
        energy += sn_v3_dot(impulse, impulse) / (2 * wreck->model->pieces.items[i].mass.mass);
    }
    SN_PUSH(wreck->arena, record->incidents,
            (sn_incident){SN_INCIDENT_BLAST, blast->time, SN_NONE, blast->centre, energy});
}

/* A chunk takes the mean of what its pieces were given, by their mass. */
static void launch(sn_wreck *wreck, int index) {
    const sn_sim_piece *piece = &wreck->model->pieces.items[index];
    sn_chunk *chunk = sn_chunk_of(wreck, index);
    if (wreck->members[index].is_launched || chunk->kind != SN_RIGID_FREE) return;
    wreck->members[index].is_launched = true;
    double share = piece->mass.mass / chunk->mass.mass;
    chunk->state.velocity = sn_v3_add_scaled(chunk->state.velocity, piece->velocity, share);
    chunk->state.spin = sn_v3_add_scaled(chunk->state.spin, piece->spin, share);
    sn_chunk_wake(wreck, chunk);
}

void sn_play_cues(sn_wreck *wreck, double since, double until, sn_collapse *record) {
    const sn_sim_model *model = wreck->model;
    for (int i = 0; i < model->pieces.count; i++) {
        const sn_sim_piece *piece = &model->pieces.items[i];
        if (piece->release > since && piece->release <= until) sn_unbond_piece(wreck, i);
        if (!wreck->members[i].is_held || piece->hold > until) continue;
        wreck->members[i].is_held = false;
        sn_chunk_of(wreck, i)->has_cracked = true;
    }
    sn_divide_cracked(wreck, record);
    for (int i = 0; i < model->pieces.count; i++)
        launch(wreck, i);
    for (int i = 0; i < model->joints.count; i++)
        if (model->joints.items[i].release <= until && !wreck->ties[i].is_broken) sn_snap_joint(wreck, i, record);
    for (int i = 0; i < model->blasts.count; i++)
        if (model->blasts.items[i].time > since && model->blasts.items[i].time <= until)
            set_off(wreck, &model->blasts.items[i], record);
}

static double later(double time, double other) {
    return isfinite(other) ? fmax(time, other) : time;
}

double sn_last_cue(const sn_sim_model *model) {
    double last = 0;
    for (int i = 0; i < model->pieces.count; i++)
        last = later(later(last, model->pieces.items[i].hold), model->pieces.items[i].release);
    for (int i = 0; i < model->joints.count; i++)
        last = later(last, model->joints.items[i].release);
    for (int i = 0; i < model->blasts.count; i++)
        last = later(last, model->blasts.items[i].time);
    return last;
}
