#include "rig/language/compiler.h"

#include "base/text.h"

enum { MOST_NAMES = 16 };

/* The argument for each parameter, or NULL. */
static const sn_expression **match_arguments(sn_compiler *c, const sn_expression *call, const char *const *names,
                                             int count) {
    const sn_expression **given = SN_ARRAY(c->scratch, const sn_expression *, count);
    for (int i = 0; i < call->items.count && sn_spend(c, call->place, 1 + count / MOST_NAMES); i++) {
        const sn_expression *argument = call->items.items[i];
        int index = argument->label ? 0 : i;
        while (argument->label && index < count && !sn_text_equal(names[index], argument->label))
            index++;
        if (index >= count)
            sn_refuse(c, argument->place, "%s takes (%s), and no %s", call->text,
                      sn_text_join(c->scratch, names, count, MOST_NAMES), argument->label ? argument->label : "more");
        else if (given[index])
            sn_refuse(c, argument->place, "%s is given twice", names[index]);
        else
            given[index] = argument;
    }
    return given;
}

/* A function that is passed by its name can be called by the parameter's. */
static sn_binding *bind_argument(sn_compiler *c, const char *name, const sn_expression *argument, sn_scope *scope) {
    const sn_binding *named = argument->kind == SN_EXPRESSION_NAME ? sn_scope_find(scope, argument->text) : NULL;
    if (!named || !named->definition) return sn_bind_expression(c, name, argument, scope);
    sn_binding *function = SN_COPY(c->scratch, sn_binding, named, 1);
    function->name = name;
    return function;
}

sn_scope *sn_bind_arguments(sn_compiler *c, const sn_binding *callee, const sn_expression *call, sn_scope *scope) {
    const sn_expression_list *parameters = &callee->definition->arguments;
    const char **names = SN_ARRAY(c->scratch, const char *, parameters->count);
    for (int i = 0; i < parameters->count; i++)
        names[i] = parameters->items[i]->label ? parameters->items[i]->label : parameters->items[i]->text;
    const sn_expression **given = match_arguments(c, call, names, parameters->count);

    sn_scope *inner = sn_scope_new(c, callee->scope);
    inner->caller = call->place.file->is_stock ? scope->caller : &call->place;
    for (int i = 0; i < parameters->count && sn_spend(c, call->place, 1); i++) {
        if (given[i])
            sn_scope_add(c, inner, bind_argument(c, names[i], given[i], scope));
        else if (parameters->items[i]->label)
            sn_scope_add(c, inner, bind_argument(c, names[i], parameters->items[i], inner));
        else
            sn_refuse(c, call->place, "%s needs its %s", call->text, names[i]);
    }
    return inner;
}

static sn_value call_build_function(sn_compiler *c, const sn_build_function *function, const sn_expression *call,
                                    sn_scope *scope) {
    int count = 0;
    while (function->parameters[count])
        count++;
    const sn_expression **given = match_arguments(c, call, function->parameters, count);
    sn_value arguments[SN_MAX_OPERANDS];
    for (int i = 0; i < count; i++) {
        if (!given[i] && i < function->required)
            sn_refuse(c, call->place, "%s needs its %s", call->text, function->parameters[i]);
        arguments[i] = given[i] ? sn_evaluate(c, given[i], scope) : (sn_value){SN_VALUE_NONE};
    }
    return c->has_failed ? SN_FAILED : function->run(c, call->place, arguments);
}

static sn_value call_overload(sn_compiler *c, const sn_expression *call, sn_scope *scope) {
    sn_value *operands = SN_ARRAY(c->scratch, sn_value, call->items.count);
    for (int i = 0; i < call->items.count; i++) {
        const sn_expression *argument = call->items.items[i];
        if (argument->label)
            sn_refuse(c, argument->place, "%s takes its arguments in order, without names", call->text);
        operands[i] = sn_evaluate(c, argument, scope);
    }
    return sn_apply(c, call->place, call->text, operands, call->items.count);
}

static sn_value call_member(sn_compiler *c, const sn_expression *call, sn_scope *scope) {
    sn_value part = sn_convert(c, call->place, sn_evaluate(c, call->subject, scope), SN_VALUE_INSTANCE);
    if (part.type != SN_VALUE_INSTANCE) return SN_FAILED;
    const sn_binding *callee = sn_scope_own(part.scope, call->text);
    if (!callee || !callee->definition || callee->definition->kind != SN_STATEMENT_FUNCTION)
        return sn_refuse(c, call->place, "this part has no function \"%s\"%s", call->text,
                         sn_scope_suggestion(c, part.scope, call->text, false));
    return sn_evaluate(c, callee->definition->value, sn_bind_arguments(c, callee, call, scope));
}

sn_value sn_call(sn_compiler *c, const sn_expression *call, sn_scope *scope) {
    if (call->subject) return call_member(c, call, scope);
    const sn_binding *callee = sn_scope_find_function(scope, call->text);
    if (callee && callee->definition->kind == SN_STATEMENT_PART)
        return sn_refuse(c, call->place, "a part needs a name of its own, as in: left = %s(...)", call->text);
    if (callee) return sn_evaluate(c, callee->definition->value, sn_bind_arguments(c, callee, call, scope));
    const sn_build_function *function = sn_find_build_function(call->text, call->items.count);
    if (function) return call_build_function(c, function, call, scope);
    if (sn_is_overload(c, call->text)) return call_overload(c, call, scope);
    return sn_refuse(c, call->place, "no function is named \"%s\"%s", call->text,
                     sn_scope_suggestion(c, scope, call->text, true));
}
