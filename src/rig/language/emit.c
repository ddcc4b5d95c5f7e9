#include "rig/language/compiler.h"

#include "base/text.h"
#include "rig/kernels.h"

#include <string.h>

static const char TYPE_LETTERS[] = "?nvqmcs"; /* by sn_value_type */
static const double LARGEST_WHOLE = 1e9, ROUNDING = 1e-9;

static sn_value_type type_of_letter(char letter) {
    return (sn_value_type)(strchr(TYPE_LETTERS, letter) - TYPE_LETTERS);
}

static int type_size(sn_value_type type) {
    static const int sizes[] = {[SN_VALUE_NUMBER] = 1,
                                [SN_VALUE_VECTOR] = SN_SLOTS_OF(sn_vec3),
                                [SN_VALUE_ROTATION] = SN_SLOTS_OF(sn_quat),
                                [SN_VALUE_MATRIX] = SN_SLOTS_OF(sn_affine)};
    return type <= SN_VALUE_MATRIX ? sizes[type] : 0;
}

int sn_value_size(sn_value value) {
    return value.type == SN_VALUE_CURVE || value.type == SN_VALUE_SURFACE ? value.spline->size : type_size(value.type);
}

int sn_add_slots(sn_compiler *c, int count) {
    SN_RESERVE(c->scratch, c->slots, c->slots.count + count);
    memset(c->slots.items + c->slots.count, 0, (size_t)count * sizeof(double));
    c->slots.count += count;
    return c->slots.count - count;
}

sn_value sn_constant(sn_compiler *c, sn_value_type type, const void *numbers) {
    sn_value value = {type, true, sn_add_slots(c, type_size(type))};
    memcpy(c->slots.items + value.slot, numbers, (size_t)type_size(type) * sizeof(double));
    return value;
}

sn_value sn_constant_number(sn_compiler *c, double number) {
    return sn_constant(c, SN_VALUE_NUMBER, &number);
}

sn_emitted sn_instruction_for(sn_kernel *run, int out, int out_size, const sn_value *operands, int count) {
    sn_emitted emitted = {{run, out}, out_size};
    for (int i = 0; i < count; i++) {
        emitted.instruction.in[i] = operands[i].slot;
        emitted.in_sizes[i] = sn_value_size(operands[i]);
    }
    return emitted;
}

void sn_emit(sn_compiler *c, sn_emitted emitted, bool is_constant) {
    if (c->has_failed) return;
    emitted.instruction.run(&emitted.instruction, c->slots.items);
    if (!is_constant) SN_PUSH(c->scratch, c->code, emitted);
}

bool sn_is_overload(const sn_compiler *c, const char *name) {
    return sn_map_get_text(&c->first_overloads, name) != SN_NONE;
}

static const char *converter(sn_value_type from, sn_value_type to) {
    if (to == SN_VALUE_MATRIX) return from == SN_VALUE_VECTOR || from == SN_VALUE_ROTATION ? "matrix" : NULL;
    if (from != SN_VALUE_MATRIX) return NULL;
    return to == SN_VALUE_VECTOR ? ".position" : to == SN_VALUE_ROTATION ? ".rotation" : NULL;
}

static sn_value_type operand_type(sn_value value) {
    return value.type == SN_VALUE_NODE ? SN_VALUE_MATRIX : value.type;
}

static const sn_overload *find_overload(const sn_compiler *c, const char *name, const sn_value *operands, int count,
                                        bool may_convert) {
    for (int index = sn_map_get_text(&c->first_overloads, name); index != SN_NONE; index = c->next_overloads[index]) {
        bool fits = strlen(sn_overloads[index].operands) == (size_t)count;
        for (int i = 0; fits && i < count; i++) {
            sn_value_type given = operand_type(operands[i]), wanted = type_of_letter(sn_overloads[index].operands[i]);
            fits = given == wanted || (may_convert && converter(given, wanted));
        }
        if (fits) return &sn_overloads[index];
    }
    return NULL;
}

static sn_value refuse_operands(sn_compiler *c, sn_place place, const char *name, const sn_value *operands, int count) {
    sn_buffer given = {.arena = c->scratch}, known = {.arena = c->scratch};
    for (int i = 0; i < count; i++)
        sn_buffer_format(&given, "%s%s", i ? ", " : "", sn_value_type_name(operands[i].type));
    for (int index = sn_map_get_text(&c->first_overloads, name); index != SN_NONE; index = c->next_overloads[index]) {
        const char *letters = sn_overloads[index].operands;
        for (int i = 0; letters[i]; i++)
            sn_buffer_format(&known, "%s%s",
                             i            ? ", "
                             : known.size ? ") or ("
                                          : "",
                             sn_value_type_name(type_of_letter(letters[i])));
    }
    return sn_refuse(c, place, "%s takes (%s), not (%s)", name, sn_buffer_text(&known), sn_buffer_text(&given));
}

sn_value sn_apply(sn_compiler *c, sn_place place, const char *name, const sn_value *operands, int count) {
    if (!sn_spend(c, place, 1)) return SN_FAILED;
    const sn_overload *found = find_overload(c, name, operands, count, false);
    if (!found) found = find_overload(c, name, operands, count, true);
    if (!found) return refuse_operands(c, place, name, operands, count);
    sn_value converted[SN_MAX_OPERANDS], result = {type_of_letter(found->result[0]), true};
    for (int i = 0; i < count; i++) {
        converted[i] = sn_convert(c, place, operands[i], type_of_letter(found->operands[i]));
        result.is_constant &= converted[i].is_constant;
    }
    if (c->has_failed) return SN_FAILED;
    if (count == 1 && found->run == sn_copy_kernel(c, result.type)) return converted[0];
    result.slot = sn_add_slots(c, type_size(result.type));
    sn_emit(c, sn_instruction_for(found->run, result.slot, type_size(result.type), converted, count),
            result.is_constant);
    return result;
}

sn_kernel *sn_copy_kernel(const sn_compiler *c, sn_value_type type) {
    return find_overload(c, sn_value_type_name(type), &(sn_value){type}, 1, false)->run;
}

sn_value sn_convert(sn_compiler *c, sn_place place, sn_value value, sn_value_type type) {
    if (value.type == type) return value;
    if (value.type == SN_VALUE_NODE && type >= SN_VALUE_VECTOR && type <= SN_VALUE_MATRIX)
        return sn_convert(c, place, sn_node_world(c, value.node), type);
    if (converter(value.type, type)) return SN_APPLY(c, place, converter(value.type, type), value);
    return sn_refuse(c, place, "expected a %s, but this is %s%s", sn_value_type_name(type),
                     value.type == SN_VALUE_NONE || value.type == SN_VALUE_TEXT ? "" : "a ",
                     sn_value_type_name(value.type));
}

sn_value sn_at_rest(sn_compiler *c, sn_place place, sn_value value) {
    if (value.type == SN_VALUE_NODE) return sn_node_rest(c, value.node);
    if (value.type > SN_VALUE_SURFACE)
        return sn_refuse(c, place, "a %s has no rest value", sn_value_type_name(value.type));
    int size = sn_value_size(value), from = value.slot;
    if (value.is_constant || !sn_spend(c, place, size)) return c->has_failed ? SN_FAILED : value;
    value.slot = sn_add_slots(c, size);
    value.is_constant = true;
    memcpy(c->slots.items + value.slot, c->slots.items + from, (size_t)size * sizeof(double));
    if (value.type < SN_VALUE_CURVE) return value;
    sn_bindings live = value.spline->points;
    value.spline = SN_COPY(c->scratch, sn_spline, (&(sn_spline){size, {0}, value.spline->weights, SN_NONE}), 1);
    for (int i = 0; i < live.count; i++)
        SN_PUSH(c->scratch, value.spline->points,
                sn_bind_value(c, NULL, place, sn_at_rest(c, place, live.items[i]->value)));
    return value;
}

double sn_known_number(sn_compiler *c, sn_place place, sn_value value) {
    value = sn_convert(c, place, value, SN_VALUE_NUMBER);
    if (!value.is_constant)
        sn_refuse(c, place,
                  "this must be known when the rig is built, so it cannot depend on time, controls or attributes");
    if (!c->has_failed && !isfinite(c->slots.items[value.slot])) sn_refuse(c, place, "this number is too large");
    return c->has_failed ? 0 : c->slots.items[value.slot];
}

int sn_known_whole(sn_compiler *c, sn_place place, sn_value value) {
    double number = sn_known_number(c, place, value);
    if (fabs(number) <= LARGEST_WHOLE && fabs(number - round(number)) < ROUNDING) return (int)round(number);
    sn_refuse(c, place, "expected a whole number of up to nine digits");
    return 0;
}

const char *sn_known_text(sn_compiler *c, sn_place place, sn_value value) {
    value = sn_convert(c, place, value, SN_VALUE_TEXT);
    return value.type == SN_VALUE_TEXT ? value.text : "";
}

sn_bindings sn_known_list(sn_compiler *c, sn_place place, sn_value value) {
    if (value.type == SN_VALUE_FAMILY) {
        value.scope->is_listed = true;
        return value.scope->bindings;
    }
    value = sn_convert(c, place, value, SN_VALUE_LIST);
    return value.type == SN_VALUE_LIST ? *value.list : (sn_bindings){0};
}
