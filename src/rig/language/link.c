#include "rig/language/compiler.h"

#include <string.h>

enum { MATRIX_SIZE = SN_SLOTS_OF(sn_affine), SLOTS_IN_A_STEP = 64 };

/* A large block is only ever read whole, so its two ends tell whether it is marked already. */
static void mark(bool *marks, int slot, int size) {
    bool is_marked = size > SN_SLOTS_OF(sn_control_input) && marks[slot] && marks[slot + size - 1] && marks[slot + 1];
    if (slot != SN_NONE && !is_marked) memset(marks + slot, true, (size_t)size);
}

static void mark_operands(bool *marks, const sn_emitted *emitted) {
    for (int i = 0; i < SN_MAX_OPERANDS && emitted->in_sizes[i]; i++)
        mark(marks, emitted->instruction.in[i], emitted->in_sizes[i]);
}

/* The instructions that the `needed` slots depend on, in their order. */
static sn_code slice(sn_compiler *c, bool *needed, bool stops_at_nodes) {
    sn_code kept = {0};
    for (int i = c->code.count - 1; i >= 0; i--) {
        const sn_emitted *emitted = &c->code.items[i];
        if (!memchr(needed + emitted->instruction.out, true, (size_t)emitted->out_size) ||
            (emitted->is_node && stops_at_nodes))
            continue;
        mark_operands(needed, emitted);
        SN_PUSH(c->scratch, kept, *emitted);
    }
    for (int i = 0; i < kept.count / 2; i++) {
        sn_emitted first = kept.items[i];
        kept.items[i] = kept.items[kept.count - 1 - i];
        kept.items[kept.count - 1 - i] = first;
    }
    return kept;
}

static sn_code slice_take(sn_compiler *c, const sn_draft_take *take) {
    if (!sn_spend(c, take->place, c->slots.count / SLOTS_IN_A_STEP)) return (sn_code){0};
    bool *needed = SN_ARRAY(c->scratch, bool, c->slots.count);
    for (int i = 0; i < take->stores.count; i++)
        mark_operands(needed, &take->stores.items[i]);
    sn_code code = slice(c, needed, false);
    for (int i = 0; i < code.count; i++)
        if (code.items[i].is_node) sn_refuse(c, take->place, "a take moves the nodes, so it can use only their .rest");
    for (int i = 0; i < take->stores.count; i++)
        SN_PUSH(c->scratch, code, take->stores.items[i]);
    sn_spend(c, take->place, code.count);
    return code;
}

typedef struct packer {
    bool *is_used;
    int *new_slots; /* NULL while the used ones are being marked */
} packer;

static void visit(const packer *work, int *slot, int size) {
    if (!work->new_slots)
        mark(work->is_used, *slot, size);
    else if (*slot != SN_NONE)
        *slot = work->new_slots[*slot];
}

static void visit_all(const packer *work, sn_rig *rig, const sn_code *programs, int program_count) {
    for (int i = 0; i < program_count; i++) {
        for (int k = 0; k < programs[i].count; k++) {
            sn_emitted *emitted = &programs[i].items[k];
            visit(work, &emitted->instruction.out, emitted->out_size);
            for (int operand = 0; operand < SN_MAX_OPERANDS && emitted->in_sizes[operand]; operand++)
                visit(work, &emitted->instruction.in[operand], emitted->in_sizes[operand]);
        }
    }
    for (int i = 0; i < rig->nodes.count; i++) {
        visit(work, &rig->nodes.items[i].world, MATRIX_SIZE);
        visit(work, &rig->nodes.items[i].frame, MATRIX_SIZE);
        visit(work, &rig->nodes.items[i].match, MATRIX_SIZE);
        visit(work, &rig->nodes.items[i].input, SN_SLOTS_OF(sn_control_input));
    }
    for (int i = 0; i < rig->attributes.count; i++)
        visit(work, &rig->attributes.items[i].slot, 1);
    for (int i = 0; i < rig->morphs.count; i++)
        visit(work, &rig->morphs.items[i].slot, 1);
    visit(work, &rig->time, 1);
    visit(work, &rig->duration, 1);
}

/* Most slots held constants on their way to being folded. */
static void pack_slots(sn_compiler *c, const sn_code *programs, int program_count) {
    packer work = {SN_ARRAY(c->scratch, bool, c->slots.count)};
    visit_all(&work, c->rig, programs, program_count);
    work.new_slots = SN_ARRAY(c->scratch, int, c->slots.count);
    for (int slot = 0; slot < c->slots.count; slot++) {
        work.new_slots[slot] = c->rig->slots.count;
        if (work.is_used[slot]) SN_PUSH(c->arena, c->rig->slots, c->slots.items[slot]);
    }
    visit_all(&work, c->rig, programs, program_count);
}

static sn_program program_of(sn_arena *arena, const sn_code *code) {
    sn_program program = {0};
    SN_RESERVE(arena, program, code->count);
    for (int i = 0; i < code->count; i++)
        SN_PUSH(arena, program, code->items[i].instruction);
    return program;
}

void sn_link(sn_compiler *c) {
    enum { MAIN, MATCHING, FIRST_TAKE };
    sn_rig *rig = c->rig;
    bool *outputs = SN_ARRAY(c->scratch, bool, c->slots.count), *matches = SN_ARRAY(c->scratch, bool, c->slots.count);
    for (int i = 0; i < rig->nodes.count; i++) {
        mark(outputs, rig->nodes.items[i].world, MATRIX_SIZE);
        mark(matches, rig->nodes.items[i].match, MATRIX_SIZE);
    }
    for (int i = 0; i < rig->morphs.count; i++)
        mark(outputs, rig->morphs.items[i].slot, 1);
    sn_code *programs = SN_ARRAY(c->scratch, sn_code, FIRST_TAKE + c->takes.count);
    programs[MAIN] = slice(c, outputs, false);
    programs[MATCHING] = slice(c, matches, true);
    for (int i = 0; i < c->takes.count; i++)
        programs[FIRST_TAKE + i] = slice_take(c, c->takes.items[i]);

    pack_slots(c, programs, FIRST_TAKE + c->takes.count);
    rig->program = program_of(c->arena, &programs[MAIN]);
    rig->matching = program_of(c->arena, &programs[MATCHING]);
    for (int i = 0; i < c->takes.count; i++)
        rig->takes.items[i].program = program_of(c->arena, &programs[FIRST_TAKE + i]);
}
