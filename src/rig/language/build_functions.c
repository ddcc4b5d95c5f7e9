#include "rig/language/compiler.h"

#include "base/text.h"

static sn_value count_items(sn_compiler *c, sn_place place, const sn_value *arguments) {
    return sn_constant_number(c, sn_known_list(c, place, arguments[0]).count);
}

static sn_value fold(sn_compiler *c, sn_place place, const char *name, sn_value list) {
    sn_bindings items = sn_known_list(c, place, list);
    sn_value result = items.count > 0 ? sn_force(c, items.items[0]) : sn_constant_number(c, 0);
    for (int i = 1; i < items.count && !c->has_failed; i++)
        result = SN_APPLY(c, place, name, result, sn_force(c, items.items[i]));
    return result;
}

static sn_value sum(sn_compiler *c, sn_place place, const sn_value *arguments) {
    return fold(c, place, "+", arguments[0]);
}

static sn_value least(sn_compiler *c, sn_place place, const sn_value *arguments) {
    return fold(c, place, "min", arguments[0]);
}

static sn_value most(sn_compiler *c, sn_place place, const sn_value *arguments) {
    return fold(c, place, "max", arguments[0]);
}

/* A family counts by its own indices; as a list it counts from 0. */
static sn_value as_list(sn_compiler *c, sn_place place, const sn_value *arguments) {
    return sn_list_value(c, sn_known_list(c, place, arguments[0]));
}

static sn_value flatten(sn_compiler *c, sn_place place, const sn_value *arguments) {
    sn_bindings rows = sn_known_list(c, place, arguments[0]), items = {0};
    for (int i = 0; i < rows.count && sn_spend(c, place, 1); i++) {
        sn_bindings row = sn_known_list(c, place, sn_force(c, rows.items[i]));
        for (int k = 0; k < row.count && sn_spend(c, place, 1); k++)
            SN_PUSH(c->scratch, items, row.items[k]);
    }
    return sn_list_value(c, items);
}

static sn_value rest(sn_compiler *c, sn_place place, const sn_value *arguments) {
    return sn_at_rest(c, place, arguments[0]);
}

static sn_value kind(sn_compiler *c, sn_place place, const sn_value *arguments) {
    (void)c, (void)place;
    return (sn_value){SN_VALUE_TEXT, .text = sn_value_type_name(arguments[0].type)};
}

static const sn_build_function functions[] = {
    {"count", {"list"}, 1, count_items},
    {"sum", {"list"}, 1, sum},
    {"min", {"list"}, 1, least},
    {"max", {"list"}, 1, most},
    {"list", {"family"}, 1, as_list},
    {"flatten", {"rows"}, 1, flatten},
    {"rest", {"value"}, 1, rest},
    {"kind", {"value"}, 1, kind},
    {"curve", {"points", "degree", "weights"}, 1, sn_make_curve},
    {"bezier", {"points"}, 1, sn_make_bezier},
    {"surface", {"rows", "u_degree", "v_degree", "weights"}, 1, sn_make_surface},
    {"reshape", {"shape", "points"}, 2, sn_reshape},
    {"length", {"curve"}, 1, sn_curve_length},
    {"along", {"curve", "share"}, 2, sn_curve_along},
};

const sn_build_function *sn_find_build_function(const char *name, int argument_count) {
    for (int i = 0; i < SN_COUNT(functions); i++) {
        bool has_twin_for_pairs = functions[i].run == least || functions[i].run == most;
        if (sn_text_equal(functions[i].name, name) && (argument_count == 1 || !has_twin_for_pairs))
            return &functions[i];
    }
    return NULL;
}

void sn_list_build_functions(sn_arena *arena, sn_text_list *names) {
    for (int i = 0; i < SN_COUNT(functions); i++)
        SN_PUSH(arena, *names, functions[i].name);
}
