#include "setpiece/simulate/contacts.h"

#define UNMOVED 1e-6 /* metres */

static sn_overlap *add_overlap(sn_arena *arena, sn_overlaps *overlaps, const int pieces[2], int joint) {
    sn_map_put(arena, &overlaps->by_pair, sn_sim_pair_key(pieces), overlaps->list.count);
    SN_PUSH(arena, overlaps->list, (sn_overlap){{pieces[0], pieces[1]}, .joint = joint});
    return SN_LAST(overlaps->list);
}

sn_overlaps sn_overlaps_start(const sn_wreck *wreck) {
    sn_overlaps overlaps = {0};
    for (int i = 0; i < wreck->model->joints.count; i++) {
        const sn_sim_joint *joint = &wreck->model->joints.items[i];
        if (joint->rigid.link != SN_RIGID_ROPE && joint->pieces[1] != SN_NONE)
            add_overlap(wreck->arena, &overlaps, joint->pieces, i);
    }
    return overlaps;
}

static bool lie_as_at_start(const sn_wreck *wreck, const sn_rigid_contact *contact) {
    const sn_chunk *a = sn_chunk_of(wreck, contact->owners[0]), *b = sn_chunk_of(wreck, contact->owners[1]);
    return sn_move_distance(&a->state.move, &b->state.move, contact->point, 1) < UNMOVED;
}

static void allow_overlap(sn_wreck *wreck, sn_overlaps *overlaps, sn_rigid_contact *contact) {
    int index = sn_map_get(&overlaps->by_pair, sn_sim_pair_key(contact->owners));
    sn_overlap *overlap = index == SN_NONE ? NULL : &overlaps->list.items[index];
    bool is_original = contact->gap < 0 && lie_as_at_start(wreck, contact);
    if (!overlap && is_original) overlap = add_overlap(wreck->arena, overlaps, contact->owners, SN_NONE);
    if (!overlap) return;
    bool is_linked = overlap->joint != SN_NONE && !wreck->ties[overlap->joint].is_broken;
    overlap->deepest = fmax(overlap->deepest, -contact->gap);
    if (is_original || is_linked) overlap->allowed = fmax(overlap->allowed, -contact->gap);
    contact->gap += is_linked ? 1e6 : overlap->allowed;
}

void sn_prepare_contacts(sn_wreck *wreck, sn_overlaps *overlaps, sn_rigid_contact *contacts, int count) {
    const sn_sim_piece *pieces = wreck->model->pieces.items;
    for (sn_rigid_contact *contact = contacts; count > 0 && contact < contacts + count; contact++) {
        const sn_sim_piece *a = &pieces[contact->owners[0]], *b = &pieces[contact->owners[1]];
        bool a_rules = b->is_obstacle, b_rules = a->is_obstacle;
        contact->friction = a_rules ? a->friction : b_rules ? b->friction : (a->friction + b->friction) / 2;
        contact->bounce = a_rules ? a->bounce : b_rules ? b->bounce : (a->bounce + b->bounce) / 2;
        allow_overlap(wreck, overlaps, contact);
    }
    for (int i = 0; i < overlaps->list.count; i++) {
        sn_overlap *overlap = &overlaps->list.items[i];
        if (overlap->allowed > 0 && !(sn_chunk_of(wreck, overlap->pieces[0])->state.is_asleep &&
                                      sn_chunk_of(wreck, overlap->pieces[1])->state.is_asleep))
            overlap->allowed = fmin(overlap->allowed, overlap->deepest);
        overlap->deepest = 0;
    }
}
