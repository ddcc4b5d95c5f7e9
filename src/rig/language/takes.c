/* A rig's own takes: its inputs as expressions of the time. */
#include "rig/language/compiler.h"

#include "base/text.h"
#include "rig/kernels.h"

static const double USUAL_SECONDS = 4, MOST_SECONDS = 3600;

/* One number serves for a scale. */
static sn_value as_input(sn_compiler *c, sn_place place, sn_value value, sn_value_type type) {

    if (type == SN_VALUE_VECTOR && value.type == SN_VALUE_NUMBER)
        return SN_APPLY(c, place, "vector", value, value, value);
    return sn_convert(c, place, value, type);
}

static void add_key(sn_compiler *c, sn_draft_take *take, const sn_assignment *key, sn_map *keyed_lines) {
    const sn_expression *target = key->statement->target, *given = key->statement->value;
    c->current = key->scope;
    sn_value owner = sn_convert(c, target->subject->place, sn_evaluate(c, target->subject, key->scope), SN_VALUE_NODE);
    if (owner.type != SN_VALUE_NODE) return;
    sn_value input = sn_node_input(c, owner.node, target->text);
    if (input.type == SN_VALUE_NONE || sn_text_equal(target->text, "angles")) {
        sn_refuse(c, target->place,
                  "a take sets a control's translate, rotate, scale or attributes, and %s has no such \"%s\"%s",
                  sn_node_name(c, owner.node), target->text,
                  sn_scope_suggestion(c, sn_node_attributes(owner.node), target->text, false));
        return;
    }
    int earlier = sn_map_get(keyed_lines, input.slot);
    if (earlier != SN_NONE) sn_refuse(c, target->place, "the take sets this already, in line %d", earlier);
    sn_map_put(c->scratch, keyed_lines, input.slot, target->place.line);
    sn_value value = sn_evaluate(c, given, key->scope);
    if (input.type == SN_VALUE_ROTATION && value.type == SN_VALUE_VECTOR) {
        int whole_input = c->rig->nodes.items[sn_node_index(owner.node)].input;
        SN_PUSH(c->scratch, take->stores,
                sn_instruction_for(sn_run_set_angles, whole_input, SN_SLOTS_OF(sn_control_input), &value, 1));
        return;
    }
    value = as_input(c, given->place, value, input.type);
    SN_PUSH(c->scratch, take->stores,
            sn_instruction_for(sn_copy_kernel(c, input.type), input.slot, sn_value_size(input), &value, 1));
}

static void complete_take(sn_compiler *c, sn_declaration *declaration) {
    sn_rig_take made = {sn_field_text(c, declaration, "name", declaration->label),
                        sn_field_number(c, declaration, "seconds", USUAL_SECONDS)};
    sn_draft_take *take = SN_NEW(c->scratch, sn_draft_take);
    take->place = declaration->statement->place;
    if (made.seconds < 0 || made.seconds > MOST_SECONDS)
        sn_refuse(c, take->place, "a take lasts from 0 to %d seconds", (int)MOST_SECONDS);
    sn_scope *scope = sn_scope_new(c, declaration->scope);
    scope->home = scope;
    scope->take = take;
    sn_expand(c, &declaration->statement->body, scope);
    sn_map keyed_lines = {0};
    for (int i = 0; i < take->keys.count && !c->has_failed; i++)
        add_key(c, take, &take->keys.items[i], &keyed_lines);
    SN_PUSH(c->scratch, c->takes, take);
    SN_PUSH(c->arena, c->rig->takes, made);
}

static const char *const fields[] = {"name", "seconds", NULL};

const sn_declaration_kind sn_take_kind = {"take", fields,          SN_VALUE_FORBIDDEN,
                                          true,   sn_make_nothing, .complete[SN_PHASE_LAST] = complete_take};
