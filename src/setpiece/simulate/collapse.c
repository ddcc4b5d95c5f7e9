#include "setpiece/simulate/collapse.h"

#include "setpiece/simulate/contacts.h"
#include "setpiece/simulate/cues.h"
#include "setpiece/simulate/stress.h"

enum { MOST_SUBSTEPS = 32, CRACKS_IN_STEP = 4, LONGEST_CHAIN = 8 };
#define LEAST_STRIDE 0.08 /* metres that any piece may travel in a step; a thick one may go half its thickness */
#define CALM_METRES 0.004 /* what stays this near to one place */
#define CALM_SECONDS 0.4  /* for this long may sleep */
#define CREEP_SPEED 0.1   /* metres a second, below which what touches something is damped */
#define CREEP_DAMPING 6   /* per second */
#define IMPATIENCE 0.025  /* metres that each second of lying adds to CALM_METRES, so that no pile creeps for ever */
#define SLOW 0.3          /* metres a second, below which it counts as lying */
#define ROLLING 0.3       /* of the speed that contacts take from a tumbling chunk, its rim loses this share too */
#define FELT 0.02         /* of what a step did to a chunk: a contact that did less is no part of a blow */
#define IMPACT_SPEED 1.0  /* metres a second */
#define UNSEEN 0.001      /* metres: a recorded piece stays until it is this far from where it should be */

typedef struct running {
    sn_wreck wreck;
    sn_overlaps overlaps;
    sn_collapse *record;
    sn_rigid_contact *contacts;
    int contact_count;
} running;

static bool is_driving(const sn_chunk *chunk) {
    return chunk->kind == SN_RIGID_DRIVEN && !chunk->state.is_asleep;
}

/* Nothing stops a keyed piece, so what it runs into gives way, however well that is anchored. */
static void ram(sn_wreck *wreck, const sn_rigid_contact *contact) {
    for (int end = 0; end < 2; end++) {
        int piece = contact->owners[end];
        if (sn_chunk_of(wreck, contact->owners[!end])->kind == SN_RIGID_DRIVEN &&
            sn_chunk_of(wreck, piece)->kind == SN_RIGID_FIXED && !wreck->members[piece].is_held && contact->gap < 0 &&
            contact->approach > 0)
            sn_unbond_piece(wreck, piece);
    }
}

static void load_contacts(running *r) {
    sn_wreck *wreck = &r->wreck;
    const sn_sim_piece *pieces = wreck->model->pieces.items;
    sn_incident impact = {SN_INCIDENT_IMPACT, wreck->now};
    double hardest = 0;
    for (int i = 0; i < r->contact_count; i++) {
        const sn_rigid_contact *contact = &r->contacts[i];
        sn_chunk *a = sn_chunk_of(wreck, contact->owners[0]), *b = sn_chunk_of(wreck, contact->owners[1]);
        if (a->state.is_asleep && b->state.is_asleep) continue;
        ram(wreck, contact);
        if (sn_v3_is_zero(contact->impulse)) continue;
        a->is_touching = b->is_touching = true;
        if (is_driving(a) || is_driving(b)) wreck->pushed_at = wreck->now;
        sn_load_piece(wreck, contact->owners[0], contact->impulse, contact->point);
        sn_load_piece(wreck, contact->owners[1], sn_v3_scale(contact->impulse, -1), contact->point);
        if (contact->approach < IMPACT_SPEED) continue;
        double energy = sn_v3_length(contact->impulse) * contact->approach / 2;
        impact.size += energy;
        if (energy <= hardest) continue;
        hardest = energy;
        impact.piece = contact->owners[pieces[contact->owners[0]].is_obstacle];
        impact.place = contact->point;
    }
    if (hardest > 0) SN_PUSH(wreck->arena, r->record->incidents, impact);
}

static void load_joints(running *r, double seconds) {
    sn_wreck *wreck = &r->wreck;
    for (int i = 0; i < wreck->model->joints.count; i++) {
        const sn_sim_joint *joint = &wreck->model->joints.items[i];
        sn_tie *tie = &wreck->ties[i];
        if (tie->rigid == SN_NONE) continue;
        sn_vec3 force;
        sn_rigid_joint_force(wreck->world, tie->rigid, &force);
        for (int end = 0; end < 2 && joint->pieces[end] != SN_NONE; end++) {
            sn_chunk *chunk = sn_chunk_of(wreck, joint->pieces[end]);
            sn_vec3 place = sn_move_point(&chunk->state.move, joint->rigid.points[end]);
            sn_load_piece(wreck, joint->pieces[end], sn_v3_scale(force, end ? -seconds : seconds), place);
            if (!is_driving(chunk) || joint->pieces[!end] == SN_NONE) continue;
            wreck->pushed_at = wreck->now;
            sn_chunk_wake(wreck, sn_chunk_of(wreck, joint->pieces[!end]));
        }
        tie->load = sn_lerp(tie->load, sn_v3_length(force), seconds / SN_BLOW_SECONDS);
        if (tie->load <= joint->strength) continue;
        /* As with bonds, it takes only as much of a jerk as it can bear. */
        double share = 1 - (tie->load - joint->strength) * SN_BLOW_SECONDS / (sn_v3_length(force) * seconds);
        for (int end = 0; end < 2 && joint->pieces[end] != SN_NONE; end++)
            sn_chunk_of(wreck, joint->pieces[end])->kept_share = share;
        sn_snap_joint(wreck, i, r->record);
    }
}

static void take_back_step(sn_wreck *wreck, sn_chunk *chunk, double kept_share) {
    if (chunk->kind != SN_RIGID_FREE || kept_share >= 1) return;
    chunk->state.velocity = sn_v3_lerp(chunk->before.velocity, chunk->state.velocity, kept_share);
    chunk->state.spin = sn_v3_lerp(chunk->before.spin, chunk->state.spin, kept_share);
    sn_chunk_wake(wreck, chunk);
}

/* A blow reaches a chunk through whatever lies between, so all of that keeps the same share. */
static bool spread_shares(running *r) {
    bool has_spread = false;
    for (int i = 0; i < r->contact_count; i++) {
        double impulse = sn_v3_length(r->contacts[i].impulse);
        for (int end = 0; end < 2 && impulse > 0; end++) {
            const sn_chunk *chunk = sn_chunk_of(&r->wreck, r->contacts[i].owners[end]);
            sn_chunk *other = sn_chunk_of(&r->wreck, r->contacts[i].owners[!end]);
            if (other->kind != SN_RIGID_FREE || other->kept_share <= chunk->kept_share) continue;
            if (impulse < FELT * other->mass.mass * sn_v3_distance(other->state.velocity, other->before.velocity))
                continue;
            other->kept_share = chunk->kept_share;
            has_spread = true;
        }
    }
    return has_spread;
}

/* The step met each chunk as if nothing could break it. One that does break passes on only the share of the blow that
 * it could bear, so a wrecking ball goes through a wall and a falling tower goes on falling. */
static void soften_blows(running *r) {
    sn_wreck *wreck = &r->wreck;
    for (int round = 0; round < LONGEST_CHAIN && spread_shares(r); round++)
        continue;
    for (int i = 0; i < wreck->model->pieces.count; i++) {
        sn_chunk *chunk = sn_chunk_of(wreck, i);
        sn_member_add_fresh(&wreck->members[i], 1, chunk->kept_share - 1);
        wreck->members[i].fresh = (sn_wrench){0};
        if (sn_chunk_at(wreck, i)) take_back_step(wreck, chunk, chunk->kept_share);
    }
}

static bool crack_chunks(sn_wreck *wreck, bool is_first) {
    bool any = false;
    for (int i = 0; i < wreck->model->pieces.count; i++) {
        sn_chunk *chunk = sn_chunk_at(wreck, i);
        if (!chunk || !(is_first || chunk->checked_at < 0)) continue;
        double overload = sn_chunk_crack(wreck, chunk);
        if (overload > 1 && is_first) chunk->kept_share = fmin(chunk->kept_share, 1 / overload);
        any |= overload > 1;
    }
    return any;
}

static void break_overloaded(running *r, double seconds) {
    sn_wreck *wreck = &r->wreck;
    for (int i = 0; i < wreck->model->pieces.count; i++)
        sn_member_add_fresh(&wreck->members[i], 1 - seconds / SN_BLOW_SECONDS, 1);
    bool cracks = crack_chunks(wreck, true);
    soften_blows(r);
    sn_divide_cracked(wreck, r->record);
    for (int round = 1; cracks && round < CRACKS_IN_STEP; round++) {
        cracks = crack_chunks(wreck, false);
        sn_divide_cracked(wreck, r->record);
    }
}

/* Rubble is rough, which its shapes are not, so it is slowed as it tumbles. */
static void settle(sn_wreck *wreck, sn_chunk *chunk, double seconds) {
    sn_rigid_state *state = &chunk->state;
    if (chunk->is_touching) {
        sn_vec3 unhindered = sn_v3_add_scaled(chunk->before.velocity, wreck->model->gravity, seconds);
        double spin = sn_v3_length(state->spin), pressed = sn_v3_distance(state->velocity, unhindered);
        double slowing = ROLLING * sn_clamp(spin, 0.1, 1) * pressed / chunk->reach;
        double kept = sn_chunk_speed(chunk) < CREEP_SPEED ? 1 - CREEP_DAMPING * seconds : 1;
        state->velocity = sn_v3_scale(state->velocity, kept);
        state->spin = sn_v3_scale(state->spin, spin > slowing ? kept * (1 - slowing / spin) : 0);
    }
    if (chunk->is_touching) chunk->touched_at = wreck->now;
    if (sn_v3_length(state->velocity) > SLOW || wreck->now - chunk->touched_at > CALM_SECONDS)
        chunk->slow_since = wreck->now;
    double lain = wreck->now - fmax(chunk->slow_since, wreck->pushed_at);
    double distance = sn_move_distance(&state->move, &chunk->calm_place, chunk->mass.centre, chunk->reach);
    if (distance > CALM_METRES + IMPATIENCE * fmax(0, lain - 0.5)) {
        chunk->calm_place = state->move;
        chunk->calm_since = wreck->now;
    }
    sn_rigid_set_state(wreck->world, chunk->body, state, wreck->now - chunk->calm_since >= CALM_SECONDS);
}

static void take_step(running *r, double seconds) {
    sn_wreck *wreck = &r->wreck;
    int count = wreck->model->pieces.count;
    for (int i = 0; i < count; i++) {
        sn_chunk *chunk = sn_chunk_at(wreck, i);
        if (!chunk) continue;
        if (chunk->kind == SN_RIGID_DRIVEN) sn_drive_chunk(wreck, chunk, wreck->now, seconds);
        chunk->before = chunk->state;
        chunk->is_touching = false;
        chunk->kept_share = 1;
    }
    r->contacts = sn_rigid_find_contacts(wreck->world, &r->contact_count);
    sn_prepare_contacts(wreck, &r->overlaps, r->contacts, r->contact_count);
    sn_rigid_advance(wreck->world, seconds);
    wreck->now += seconds;
    for (int i = 0; i < count; i++) {
        sn_chunk *chunk = sn_chunk_at(wreck, i);
        if (chunk && chunk->kind == SN_RIGID_FREE) sn_rigid_get_state(wreck->world, chunk->body, &chunk->state);
        if (chunk && chunk->kind == SN_RIGID_DRIVEN)
            chunk->state.move = sn_move_on_path(wreck->model, chunk->driver, wreck->now);
    }
    load_contacts(r);
    load_joints(r, seconds);
    break_overloaded(r, seconds);
    for (int i = 0; i < count; i++) {
        sn_chunk *chunk = sn_chunk_at(wreck, i);
        if (chunk && chunk->kind == SN_RIGID_FREE) settle(wreck, chunk, seconds);
    }
}

/* Enough that no piece jumps through anything. */
static int count_substeps(const sn_wreck *wreck, double seconds) {
    double most = 1;
    for (int i = 0; i < wreck->model->pieces.count; i++) {
        const sn_chunk *chunk = sn_chunk_at(wreck, i);
        if (!chunk) continue;
        double swept = chunk->reach * fmin(1, sn_v3_length(chunk->state.spin) * seconds / 2);
        double stride = fmax(swept, sn_v3_length(chunk->state.velocity) * seconds);
        most = fmax(most, stride / fmax(LEAST_STRIDE, chunk->thickness / 2));
    }
    return (int)ceil(fmin(most, MOST_SUBSTEPS));
}

/* Whole chunks are held back, so that no seam opens in one. Returns false if a piece is beyond all bounds. */
static bool record_frame(running *r) {
    const sn_wreck *wreck = &r->wreck;
    int count = wreck->model->pieces.count;
    sn_rigid_move *moves = SN_COPY(wreck->arena, sn_rigid_move, *SN_LAST(r->record->frames), count);
    r->record->is_at_rest = true;
    for (int i = 0; i < count; i++) {
        const sn_chunk *chunk = sn_chunk_at(wreck, i);
        if (!chunk || chunk->kind == SN_RIGID_FIXED) continue;
        double distance = sn_move_distance(&moves[i], &chunk->state.move, chunk->mass.centre, chunk->reach);
        if (!isfinite(distance)) return false;
        for (int k = 0; k < chunk->piece_count && (distance > UNSEEN || chunk->kind == SN_RIGID_DRIVEN); k++)
            moves[chunk->pieces[k]] = chunk->state.move;
        bool is_calm = chunk->kind == SN_RIGID_FREE && wreck->now - chunk->calm_since >= 2 * CALM_SECONDS;
        r->record->is_at_rest &= chunk->state.is_asleep || is_calm;
    }
    SN_PUSH(wreck->arena, r->record->frames, moves);
    return true;
}

/* What is to be released and has nothing to stand on waits where it is. */
static void hold_for_release(sn_wreck *wreck) {
    for (int i = 0; i < wreck->model->pieces.count; i++) {
        sn_sim_piece *piece = &wreck->model->pieces.items[i];
        sn_chunk *chunk = sn_chunk_of(wreck, i);
        if (chunk->kind != SN_RIGID_FREE || piece->release <= 0 || !isfinite(piece->release)) continue;
        if (!sn_v3_is_zero(piece->velocity) && chunk->bond_count > 0) continue; /* thrown, to burst on its way */
        piece->hold = piece->release;
        chunk->has_cracked = wreck->members[i].is_held = true;
    }
}

static running start(sn_arena *arena, sn_sim_model *model, sn_collapse *out) {
    running r = {sn_wreck_start(arena, model), .record = out};
    r.overlaps = sn_overlaps_start(&r.wreck);
    *out = (sn_collapse){.snap_times = SN_ARRAY(arena, double, model->joints.count)};
    for (int i = 0; i < model->joints.count; i++)
        out->snap_times[i] = HUGE_VAL;
    hold_for_release(&r.wreck);
    sn_divide_cracked(&r.wreck, out);
    sn_rigid_move *moves = SN_ARRAY_UNSET(arena, sn_rigid_move, model->pieces.count);
    for (int i = 0; i < model->pieces.count; i++) {
        moves[i] = sn_move_none();
        if (sn_chunk_at(&r.wreck, i)) sn_chunk_bear_weight(&r.wreck, &r.wreck.chunks[i]);
    }
    SN_PUSH(arena, out->frames, moves);
    return r;
}

bool sn_simulate(sn_step *step, sn_sim_model *model, double done, sn_collapse *out, sn_error *err) {
    running r = start(step->arena, model, out);
    double seconds = model->frame_seconds / model->steps_in_frame, cued = -HUGE_VAL, last_cue = sn_last_cue(model);
    for (int frame = 1; frame < model->most_frames; frame++) {
        for (int i = 0; i < model->steps_in_frame; i++) {
            r.wreck.now = (frame - 1) * model->frame_seconds + i * seconds;
            if (!step->host->progress(step->host->self, sn_lerp(done, 1, (double)frame / model->most_frames), err))
                return false;
            sn_play_cues(&r.wreck, cued, r.wreck.now + seconds / 2, out);
            cued = r.wreck.now + seconds / 2;
            for (int substeps = count_substeps(&r.wreck, seconds), k = 0; k < substeps; k++)
                take_step(&r, seconds / substeps);
        }
        if (!record_frame(&r))
            return sn_fail(err, SN_ERR_INPUT,
                           "the simulation flew apart at frame %d; lower its speeds or raise --steps", frame);
        if (out->is_at_rest && frame + 1 >= model->least_frames && r.wreck.now > last_cue + CALM_SECONDS) break;
    }
    return true;
}
