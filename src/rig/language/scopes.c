#include "rig/language/compiler.h"

#include "base/text.h"
#include "rig/kernels.h"

/* Most scopes are a call's few arguments, for which a map costs more than it saves. */
enum { MOST_WITHOUT_MAP = 8 };

sn_scope *sn_scope_new(sn_compiler *c, sn_scope *parent) {
    sn_scope *scope = SN_NEW(c->scratch, sn_scope);
    *scope = parent ? (sn_scope){parent, parent->home, parent->prefix, parent->caller, .take = parent->take}
                    : (sn_scope){.home = scope, .prefix = ""};
    return scope;
}

sn_binding *sn_scope_own(const sn_scope *scope, const char *name) {
    if (scope->bindings.count > MOST_WITHOUT_MAP) {
        int index = sn_map_get_text(&scope->by_name, name);
        return index == SN_NONE ? NULL : scope->bindings.items[index];
    }
    for (int i = 0; i < scope->bindings.count; i++)
        if (sn_text_equal(scope->bindings.items[i]->name, name)) return scope->bindings.items[i];
    return NULL;
}

sn_binding *sn_scope_find(const sn_scope *scope, const char *name) {
    sn_binding *found = NULL;
    for (; scope && !found; scope = scope->parent)
        found = sn_scope_own(scope, name);
    return found;
}

/* Values do not hide functions, so that `length = length(arm)` works. */
sn_binding *sn_scope_find_function(const sn_scope *scope, const char *name) {
    for (; scope; scope = scope->parent) {
        sn_binding *found = sn_scope_own(scope, name);
        if (found && found->definition) return found;
    }
    return NULL;
}

void sn_scope_add(sn_compiler *c, sn_scope *scope, sn_binding *binding) {
    const sn_binding *earlier = sn_scope_own(scope, binding->name);
    if (earlier) {
        bool is_elsewhere = earlier->place.file != binding->place.file;
        sn_refuse(c, binding->place, "\"%s\" is defined already, in line %d%s%s",
                  binding->label ? binding->label : binding->name, earlier->place.line, is_elsewhere ? " of " : "",
                  is_elsewhere ? earlier->place.file->name : "");
        return;
    }
    SN_PUSH(c->scratch, scope->bindings, binding);
    for (int i = scope->by_name.count; i < scope->bindings.count && scope->bindings.count > MOST_WITHOUT_MAP; i++)
        sn_map_put_text(c->scratch, &scope->by_name, scope->bindings.items[i]->name, i);
}

const char *sn_scope_suggestion(sn_compiler *c, const sn_scope *scope, const char *name, bool with_parents) {
    sn_text_list names = {0};
    for (; scope; scope = with_parents ? scope->parent : NULL)
        for (int i = 0; i < scope->bindings.count; i++)
            SN_PUSH(c->scratch, names, scope->bindings.items[i]->name);
    for (int i = 0; i < sn_overload_count && with_parents; i++)
        SN_PUSH(c->scratch, names, sn_overloads[i].name);
    if (with_parents) sn_list_build_functions(c->scratch, &names);
    return sn_text_suggestion(c->scratch, name, names.items, names.count);
}

sn_binding *sn_bind_expression(sn_compiler *c, const char *name, const sn_expression *expression, sn_scope *scope) {
    sn_binding *binding = SN_NEW(c->scratch, sn_binding);
    *binding = (sn_binding){name, .expression = expression, .scope = scope, .place = expression->place};
    return binding;
}

sn_binding *sn_bind_value(sn_compiler *c, const char *name, sn_place place, sn_value value) {
    sn_binding *binding = SN_NEW(c->scratch, sn_binding);
    *binding = (sn_binding){name, .state = SN_EVALUATED, .value = value, .place = place};
    return binding;
}

static sn_value force_subject(sn_compiler *c, sn_binding *alias) {
    return sn_force(c, alias->subject);
}

sn_binding *sn_bind_alias(sn_compiler *c, const char *name, sn_binding *other) {
    sn_binding *binding = SN_NEW(c->scratch, sn_binding);
    *binding =
        (sn_binding){name, .scope = other->scope, .make = force_subject, .subject = other, .place = other->place};
    return binding;
}

sn_value sn_force(sn_compiler *c, sn_binding *binding) {
    if (c->has_failed) return SN_FAILED;
    if (binding->state == SN_EVALUATED) return binding->value;
    if (binding->state == SN_EVALUATING) return sn_refuse_cycle(c, binding);
    if (!sn_descend(c, binding->place)) return SN_FAILED;
    sn_scope *outer = c->current;
    c->current = binding->scope;
    binding->state = SN_EVALUATING;
    SN_PUSH(c->scratch, c->chain, binding);
    sn_value value = binding->make ? binding->make(c, binding) : sn_evaluate(c, binding->expression, binding->scope);
    c->chain.count--;
    binding->state = SN_EVALUATED;
    binding->value = c->has_failed ? SN_FAILED : value;
    c->current = outer;
    c->depth--;
    return binding->value;
}

sn_value sn_list_value(sn_compiler *c, sn_bindings items) {
    return c->has_failed ? SN_FAILED : (sn_value){SN_VALUE_LIST, .list = SN_COPY(c->scratch, sn_bindings, &items, 1)};
}
