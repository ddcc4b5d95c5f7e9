#include "rig/language/compiler.h"

#include "base/limits.h"
#include "base/text.h"

#include <stdarg.h>

enum { MOST_IN_PATH = 24 };

/* A fault inside a stock file is nearly always in what the user passed to it. */
static void locate(const sn_compiler *c, sn_place place) {
    const sn_place *caller = c->current ? c->current->caller : NULL;
    if (place.file->is_stock && caller) {
        sn_error_locate(c->err, "in %s, line %d", place.file->name, place.line);
        place = *caller;
    }
    sn_place_error(place, c->err);
}

sn_value sn_refuse(sn_compiler *c, sn_place place, const char *format, ...) {
    if (c->has_failed) return SN_FAILED;
    sn_buffer cause = {.arena = c->scratch};
    va_list arguments;
    va_start(arguments, format);
    sn_buffer_format_list(&cause, format, arguments);
    va_end(arguments);
    sn_error_set(c->err, SN_ERR_INPUT, "%s", sn_buffer_text(&cause));
    locate(c, place);
    c->has_failed = true;
    return SN_FAILED;
}

sn_value sn_refuse_cycle(sn_compiler *c, const sn_binding *binding) {
    int first = c->chain.count - 1, shown = 0;
    while (c->chain.items[first] != binding)
        first--;
    sn_buffer path = {.arena = c->scratch};
    const sn_binding *start = NULL;
    bool is_about_rest = false;
    for (int i = first; i < c->chain.count; i++) {
        const sn_binding *link = c->chain.items[i];
        if (!link->label) continue;
        if (!start) start = link;
        is_about_rest |= sn_text_ends_with_folded(link->label, ".rest");
        if (++shown <= MOST_IN_PATH) sn_buffer_format(&path, "%s -> ", shown < MOST_IN_PATH ? link->label : "...");
    }
    if (!start) return sn_refuse(c, binding->place, "this depends on itself");
    c->current = start->scope;
    return sn_refuse(c, start->place, "a cycle: %s%s%s", sn_buffer_text(&path), start->label,
                     is_about_rest ? "; place a node with `at`, from the .rest of others" : "");
}

const char *sn_value_type_name(sn_value_type type) {
    static const char *const names[] = {
        [SN_VALUE_FAILED] = "error",      [SN_VALUE_NUMBER] = "number", [SN_VALUE_VECTOR] = "vector",
        [SN_VALUE_ROTATION] = "rotation", [SN_VALUE_MATRIX] = "matrix", [SN_VALUE_CURVE] = "curve",
        [SN_VALUE_SURFACE] = "surface",   [SN_VALUE_NODE] = "node",     [SN_VALUE_TEXT] = "text",
        [SN_VALUE_LIST] = "list",         [SN_VALUE_FAMILY] = "list",   [SN_VALUE_INSTANCE] = "part",
        [SN_VALUE_FUNCTION] = "function", [SN_VALUE_NONE] = "none"};
    return names[type];
}

static bool refuse_limit(sn_compiler *c, sn_place place, const char *cause, int limit) {
    if (c->has_failed) return false;
    sn_refuse(c, place, "%s, the limit being %d", cause, limit);
    c->err->status = SN_ERR_LIMIT;
    return false;
}

bool sn_spend(sn_compiler *c, sn_place place, int steps) {
    if (steps > SN_MAX_RIG_STEPS - c->steps)
        return refuse_limit(c, place, "the rig takes too many steps to build", SN_MAX_RIG_STEPS);
    c->steps += steps;
    return !c->has_failed;
}

bool sn_descend(sn_compiler *c, sn_place place) {
    if (c->depth >= SN_MAX_RIG_CHAIN)
        return refuse_limit(c, place, "too many values wait for each other, as in a call without end",
                            SN_MAX_RIG_CHAIN);
    if (!sn_spend(c, place, 1)) return false;
    c->depth++;
    return true;
}
