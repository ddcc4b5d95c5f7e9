#include "setpiece/simulate/chunks.h"

#include "setpiece/simulate/mass.h"

static void add_shapes(sn_wreck *wreck, int index) {
    static const sn_rigid_form forms[] = {[SN_COLLIDER_BOX] = SN_RIGID_BOX,
                                          [SN_COLLIDER_SPHERE] = SN_RIGID_SPHERE,
                                          [SN_COLLIDER_CAPSULE] = SN_RIGID_CAPSULE,
                                          [SN_COLLIDER_HULL] = SN_RIGID_HULL,
                                          [SN_COLLIDER_MESH] = SN_RIGID_TRIANGLES};
    const sn_sim_piece *piece = &wreck->model->pieces.items[index];
    sn_member *member = &wreck->members[index];
    member->shape_count = piece->node == SN_NONE ? 1 : piece->shapes.count;
    for (int i = 0; i < member->shape_count; i++) {
        sn_rigid_shape shape = {SN_RIGID_GROUND, index, {sn_q_identity(), sn_v3(0, wreck->model->ground, 0)}};
        if (piece->node != SN_NONE) {
            const sn_collider *given = &piece->shapes.items[i];
            const sn_shell *shell = &given->shell;
            shape = (sn_rigid_shape){forms[given->kind],
                                     index,
                                     {given->rotation, given->position},
                                     given->size,
                                     shell->points,
                                     shell->corners,
                                     shell->point_count,
                                     shell->triangle_count};
        }
        member->first_shape = sn_rigid_add_shape(wreck->world, &shape) - i;
    }
}

static void tie_joints(sn_wreck *wreck) {
    for (int i = 0; i < wreck->model->joints.count; i++) {
        const sn_sim_joint *joint = &wreck->model->joints.items[i];
        sn_tie *tie = &wreck->ties[i];
        if (tie->is_broken || tie->rigid != SN_NONE) continue;
        const sn_chunk *a = sn_chunk_of(wreck, joint->pieces[0]);
        const sn_chunk *b = joint->pieces[1] == SN_NONE ? NULL : sn_chunk_of(wreck, joint->pieces[1]);
        if (a != b && (a->kind == SN_RIGID_FREE || (b && b->kind == SN_RIGID_FREE)))
            tie->rigid = sn_rigid_add_joint(wreck->world, &joint->rigid, a->body, b ? b->body : SN_NONE);
    }
}

static void untie(sn_wreck *wreck, int joint) {
    if (wreck->ties[joint].rigid != SN_NONE) sn_rigid_remove_joint(wreck->world, wreck->ties[joint].rigid);
    wreck->ties[joint].rigid = SN_NONE;
}

static void remove_body(sn_wreck *wreck, const sn_chunk *chunk) {
    for (int i = 0; i < wreck->model->joints.count; i++)
        for (int end = 0; end < 2; end++) {
            int piece = wreck->model->joints.items[i].pieces[end];
            if (piece != SN_NONE && sn_chunk_of(wreck, piece) == chunk) untie(wreck, i);
        }
    sn_rigid_remove_body(wreck->world, chunk->body);
}

void sn_wreck_break_joint(sn_wreck *wreck, int joint) {
    untie(wreck, joint);
    wreck->ties[joint].is_broken = true;
    for (int end = 0; end < 2; end++) {
        int piece = wreck->model->joints.items[joint].pieces[end];
        if (piece != SN_NONE) sn_chunk_wake(wreck, sn_chunk_of(wreck, piece));
    }
}

void sn_chunk_wake(const sn_wreck *wreck, sn_chunk *chunk) {
    if (chunk->kind != SN_RIGID_FREE) return;
    chunk->state.is_asleep = false;
    chunk->calm_since = wreck->now;
    sn_rigid_set_state(wreck->world, chunk->body, &chunk->state, false);
}

void sn_chunk_push(const sn_wreck *wreck, sn_chunk *chunk, sn_vec3 impulse, sn_vec3 place) {
    if (chunk->kind != SN_RIGID_FREE) return;
    sn_rigid_state *state = &chunk->state;
    sn_vec3 moment = sn_v3_cross(sn_v3_sub(place, sn_chunk_centre(chunk)), impulse);
    sn_vec3 spin = sn_mass_spin(&chunk->mass, sn_q_unrotate(state->move.rotation, moment));
    state->velocity = sn_v3_add_scaled(state->velocity, impulse, 1 / chunk->mass.mass);
    state->spin = sn_v3_add(state->spin, sn_q_rotate(state->move.rotation, spin));
    sn_chunk_wake(wreck, chunk);
}

static void choose_kind(const sn_wreck *wreck, sn_chunk *chunk) {
    const sn_sim_model *model = wreck->model;
    chunk->kind = SN_RIGID_FREE;
    for (int i = 0; i < chunk->bond_count; i++)
        if (model->pieces.items[model->bonds.items[chunk->bonds[i]].pieces[1]].is_obstacle)
            chunk->kind = SN_RIGID_FIXED;
    for (int i = 0; i < chunk->piece_count; i++) {
        if (!wreck->members[chunk->pieces[i]].is_held) continue;
        chunk->driver = chunk->pieces[i];
        chunk->kind = model->pieces.items[chunk->driver].path ? SN_RIGID_DRIVEN : SN_RIGID_FIXED;
    }
}

/* `chunk` has its pieces and bonds. */
static void add_body(sn_arena *scratch, sn_wreck *wreck, sn_chunk *chunk, const sn_chunk *whole) {
    const sn_sim_piece *pieces = wreck->model->pieces.items;
    sn_int_list shapes = {0};
    for (int i = 0; i < chunk->piece_count; i++) {
        const sn_member *member = &wreck->members[chunk->pieces[i]];
        sn_mass_add(&chunk->mass, &pieces[chunk->pieces[i]].mass);
        for (int shape = 0; shape < member->shape_count; shape++)
            SN_PUSH(scratch, shapes, member->first_shape + shape);
    }
    for (int i = 0; i < chunk->piece_count; i++) {
        const sn_sim_piece *piece = &pieces[chunk->pieces[i]];
        chunk->reach = fmax(chunk->reach, piece->reach + sn_v3_distance(piece->mass.centre, chunk->mass.centre));
        chunk->thickness = fmax(chunk->thickness, piece->thickness);
    }
    choose_kind(wreck, chunk);
    chunk->state = whole->state;
    chunk->state.is_asleep = chunk->kind == SN_RIGID_FIXED;
    sn_vec3 arm = sn_v3_sub(sn_chunk_centre(chunk), sn_chunk_centre(whole));
    chunk->state.velocity = sn_v3_add(whole->state.velocity, sn_v3_cross(whole->state.spin, arm));
    chunk->before = chunk->state;
    chunk->calm_place = chunk->state.move;
    chunk->calm_since = chunk->slow_since = chunk->touched_at = wreck->now;
    chunk->checked_at = -1;
    chunk->kept_share = 1;
    chunk->body = sn_rigid_add_body(wreck->world, chunk->kind, shapes.items, shapes.count, &chunk->mass, &chunk->state);
}

static int leader_of(int *leaders, int piece) {
    while (leaders[piece] != piece)
        piece = leaders[piece] = leaders[leaders[piece]];
    return piece;
}

/* Drops the broken bonds, and leaves each piece's new chunk in `slots`. Returns whether there are several. */
static bool find_parts(sn_wreck *wreck, sn_chunk *chunk) {
    int *leaders = wreck->slots, kept = 0;
    for (int i = 0; i < chunk->piece_count; i++)
        leaders[chunk->pieces[i]] = chunk->pieces[i];
    for (int i = 0; i < chunk->bond_count; i++) {
        const sn_sim_bond *bond = &wreck->model->bonds.items[chunk->bonds[i]];
        if (bond->is_broken) continue;
        chunk->bonds[kept++] = chunk->bonds[i];
        if (wreck->model->pieces.items[bond->pieces[1]].is_obstacle) continue;
        int a = leader_of(leaders, bond->pieces[0]), b = leader_of(leaders, bond->pieces[1]);
        leaders[SN_MAX(a, b)] = SN_MIN(a, b);
    }
    chunk->bond_count = kept;
    bool several = false;
    for (int i = 0; i < chunk->piece_count; i++) {
        leaders[chunk->pieces[i]] = leader_of(leaders, chunk->pieces[i]);
        several |= leaders[chunk->pieces[i]] != chunk->pieces[0];
    }
    return several;
}

/* Sorts the whole's pieces and bonds by the parts that find_parts found, and gives each a body. */
static sn_int_list make_parts(sn_arena *scratch, sn_wreck *wreck, const sn_chunk *whole) {
    const sn_sim_bond *all_bonds = wreck->model->bonds.items;
    const int *pieces = SN_COPY(scratch, int, whole->pieces, whole->piece_count);
    const int *bonds = SN_COPY(scratch, int, whole->bonds, whole->bond_count);
    sn_int_list parts = {0};
    for (int i = 0; i < whole->piece_count; i++) {
        wreck->members[pieces[i]].chunk = wreck->slots[pieces[i]];
        if (sn_chunk_at(wreck, pieces[i])) {
            wreck->chunks[pieces[i]] = (sn_chunk){0};
            SN_PUSH(scratch, parts, pieces[i]);
        }
        sn_chunk_of(wreck, pieces[i])->piece_count++;
    }
    for (int i = 0; i < whole->bond_count; i++)
        sn_chunk_of(wreck, all_bonds[bonds[i]].pieces[0])->bond_count++;
    for (int i = 0, piece_at = 0, bond_at = 0; i < parts.count; i++) {
        sn_chunk *part = &wreck->chunks[parts.items[i]], room = {whole->pieces + piece_at, whole->bonds + bond_at};
        piece_at += part->piece_count;
        bond_at += part->bond_count;
        *part = room;
    }
    for (int i = 0; i < whole->piece_count; i++) {
        sn_chunk *part = sn_chunk_of(wreck, pieces[i]);
        part->pieces[part->piece_count++] = pieces[i];
    }
    for (int i = 0; i < whole->bond_count; i++) {
        sn_chunk *part = sn_chunk_of(wreck, all_bonds[bonds[i]].pieces[0]);
        part->bonds[part->bond_count++] = bonds[i];
    }
    for (int i = 0; i < parts.count; i++)
        add_body(scratch, wreck, &wreck->chunks[parts.items[i]], whole);
    tie_joints(wreck);
    return parts;
}

static sn_parting measure_parting(const sn_wreck *wreck, sn_int_list parts, bool was_free) {
    const sn_chunk *rest = NULL;
    for (int i = 0; was_free && i < parts.count; i++)
        if (!rest || wreck->chunks[parts.items[i]].mass.mass > rest->mass.mass) rest = &wreck->chunks[parts.items[i]];
    sn_parting parting = {0, SN_NONE};
    for (int i = 0; i < parts.count; i++) {
        const sn_chunk *part = &wreck->chunks[parts.items[i]];
        if (part == rest || part->kind != SN_RIGID_FREE) continue;
        parting.mass += part->mass.mass;
        if (parting.piece == SN_NONE || part->mass.mass > wreck->chunks[parting.piece].mass.mass)
            parting.piece = parts.items[i];
    }
    return parting;
}

sn_parting sn_chunk_divide(sn_wreck *wreck, sn_chunk *chunk) {
    sn_rigid_kind kind = chunk->kind;
    bool several = find_parts(wreck, chunk);
    choose_kind(wreck, chunk);
    chunk->has_cracked = false;
    chunk->checked_at = -1;
    if (!several && chunk->kind == kind) return (sn_parting){0, SN_NONE};
    sn_arena *scratch = sn_arena_child(wreck->arena);
    sn_chunk whole = *chunk;
    remove_body(wreck, chunk);
    sn_parting parting = measure_parting(wreck, make_parts(scratch, wreck, &whole), kind == SN_RIGID_FREE);
    sn_arena_free(scratch);
    return parting;
}

static int *count_up(sn_arena *arena, int count) {
    int *numbers = SN_ARRAY_UNSET(arena, int, count);
    for (int i = 0; i < count; i++)
        numbers[i] = i;
    return numbers;
}

sn_wreck sn_wreck_start(sn_arena *arena, sn_sim_model *model) {
    int count = model->pieces.count;
    sn_wreck wreck = {.arena = arena,
                      .model = model,
                      .members = SN_ARRAY(arena, sn_member, count),
                      .chunks = SN_ARRAY(arena, sn_chunk, count),
                      .ties = SN_ARRAY(arena, sn_tie, model->joints.count),
                      .slots = SN_ARRAY(arena, int, count)};
    wreck.world = sn_rigid_new(&model->gravity);
    sn_arena_defer(arena, sn_rigid_free, wreck.world);
    for (int i = 0; i < count; i++) {
        add_shapes(&wreck, i);
        wreck.members[i].is_held = model->pieces.items[i].hold > 0;
    }
    for (int i = 0; i < model->joints.count; i++)
        wreck.ties[i].rigid = SN_NONE;
    sn_chunk all = {count_up(arena, count), count_up(arena, model->bonds.count), count, model->bonds.count,
                    .state = {sn_move_none()}};
    find_parts(&wreck, &all);
    make_parts(arena, &wreck, &all);
    return wreck;
}
