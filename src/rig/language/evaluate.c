#include "rig/language/compiler.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

enum { MOST_NAMES = 12, BYTES_IN_A_STEP = 16 };

static bool is_list(sn_value value) {
    return value.type == SN_VALUE_LIST || value.type == SN_VALUE_FAMILY;
}

static sn_value evaluate_name(sn_compiler *c, const sn_expression *name, sn_scope *scope) {
    sn_binding *found = sn_scope_find(scope, name->text);
    if (found) return sn_force(c, found);
    return sn_refuse(c, name->place, "nothing is named \"%s\"%s", name->text,
                     sn_scope_suggestion(c, scope, name->text, true));
}

static sn_value evaluate_member(sn_compiler *c, const sn_expression *member, sn_scope *scope) {
    sn_value subject = sn_evaluate(c, member->subject, scope);
    if (subject.type == SN_VALUE_NODE) return sn_node_member(c, member->place, subject.node, member->text);
    if (subject.type == SN_VALUE_INSTANCE) {
        sn_binding *found = sn_scope_own(subject.scope, member->text);
        if (found) return sn_force(c, found);
        return sn_refuse(c, member->place, "this part has no \"%s\"%s", member->text,
                         sn_scope_suggestion(c, subject.scope, member->text, false));
    }
    bool is_spline = subject.type == SN_VALUE_CURVE || subject.type == SN_VALUE_SURFACE;
    if (is_spline && sn_text_equal(member->text, "points")) return sn_list_value(c, subject.spline->points);
    const char *name = sn_text_format(c->scratch, ".%s", member->text);
    if (sn_is_overload(c, name)) return SN_APPLY(c, member->place, name, subject);
    return sn_refuse(c, member->place, "a %s has no \"%s\"", sn_value_type_name(subject.type), member->text);
}

const char *sn_index_key(sn_compiler *c, sn_place place, sn_value index) {
    return index.type == SN_VALUE_TEXT ? index.text : sn_text_format(c->scratch, "%d", sn_known_whole(c, place, index));
}

static sn_value member_of_family(sn_compiler *c, sn_place place, const sn_scope *family, sn_value index) {
    const char *key = sn_index_key(c, place, index);
    sn_binding *found = sn_scope_own(family, key);
    if (found) return sn_force(c, found);
    sn_text_list keys = {0};
    for (int i = 0; i < family->bindings.count; i++)
        SN_PUSH(c->scratch, keys, family->bindings.items[i]->name);
    return sn_refuse(c, place, "%s has no [%s]; it has %s", family->prefix, key,
                     sn_text_join(c->scratch, keys.items, keys.count, MOST_NAMES));
}

/* An index that changes from frame to frame takes the nearest item. */
static sn_value picked(sn_compiler *c, sn_place place, sn_bindings items, sn_value index) {
    sn_value result = sn_force(c, items.items[0]);
    for (int i = 1; i < items.count && !c->has_failed; i++) {
        sn_value is_past = SN_APPLY(c, place, ">=", index, sn_constant_number(c, i - 0.5)),
                 item = sn_force(c, items.items[i]);
        result = SN_APPLY(c, place, "if", is_past, item, result);
    }
    return result;
}

static sn_value evaluate_index(sn_compiler *c, const sn_expression *selector, sn_scope *scope) {
    sn_place place = selector->place;
    sn_value subject = sn_evaluate(c, selector->subject, scope),
             index = sn_evaluate(c, selector->items.items[0], scope);
    bool is_live = index.type == SN_VALUE_NUMBER && !index.is_constant;
    if (subject.type == SN_VALUE_FAMILY && !is_live) return member_of_family(c, place, subject.scope, index);
    sn_bindings items = sn_known_list(c, place, subject);
    if (items.count == 0) return sn_refuse(c, place, "the list is empty");
    if (is_live) return picked(c, place, items, index);
    int wanted = sn_known_whole(c, place, index);
    if (wanted >= -items.count && wanted < items.count)
        return sn_force(c, items.items[wanted < 0 ? wanted + items.count : wanted]);
    return sn_refuse(c, place, "there is no item %d in a list of %d, which counts from 0", wanted, items.count);
}

static sn_value make_range(sn_compiler *c, sn_place place, sn_value from, sn_value to) {
    int first = sn_known_whole(c, place, from), last = sn_known_whole(c, place, to);
    sn_bindings items = {0};
    if (last >= first && !sn_spend(c, place, last - first + 1)) return SN_FAILED;
    for (int number = first; number <= last; number++)
        SN_PUSH(c->scratch, items, sn_bind_value(c, NULL, place, sn_constant_number(c, number)));
    return sn_list_value(c, items);
}

static sn_value joined_lists(sn_compiler *c, sn_place place, sn_value left, sn_value right) {
    sn_bindings items = sn_known_list(c, place, left), more = sn_known_list(c, place, right);
    if (!sn_spend(c, place, items.count + more.count)) return SN_FAILED;
    SN_UNSHARE(c->scratch, items);
    for (int i = 0; i < more.count; i++)
        SN_PUSH(c->scratch, items, more.items[i]);
    return sn_list_value(c, items);
}

static sn_value joined_texts(sn_compiler *c, sn_place place, const sn_value operands[2]) {
    sn_buffer text = {.arena = c->scratch};
    for (int i = 0; i < 2; i++) {
        if (operands[i].type == SN_VALUE_NUMBER)
            sn_buffer_add_double(&text, sn_known_number(c, place, operands[i]));
        else
            sn_buffer_add_text(&text, sn_known_text(c, place, operands[i]));
    }
    if (!sn_spend(c, place, (int)(text.size / BYTES_IN_A_STEP))) return SN_FAILED;
    return (sn_value){SN_VALUE_TEXT, .text = sn_buffer_text(&text)};
}

static sn_value equality(sn_compiler *c, sn_place place, sn_value left, sn_value right) {
    if (left.type == SN_VALUE_NONE || right.type == SN_VALUE_NONE)
        return sn_constant_number(c, left.type == right.type);
    if (left.type == SN_VALUE_TEXT && right.type == SN_VALUE_TEXT)
        return sn_constant_number(c, sn_text_equal(left.text, right.text));
    if (left.type == SN_VALUE_NODE && right.type == SN_VALUE_NODE)
        return sn_constant_number(c, left.node == right.node);
    return SN_APPLY(c, place, "==", left, right);
}

static bool is_settled(const sn_compiler *c, sn_value condition, bool *holds) {
    bool is_known = condition.type == SN_VALUE_NUMBER && condition.is_constant;
    *holds = is_known && c->slots.items[condition.slot] != 0;
    return is_known;
}

/* What a condition that is known when the rig is built rules out is never evaluated, so it need not exist. */
static sn_value evaluate_operator(sn_compiler *c, const sn_expression *expression, sn_scope *scope) {
    const char *sign = expression->text;
    sn_place place = expression->place;
    sn_value operands[3] = {sn_evaluate(c, expression->items.items[0], scope)};
    bool holds;
    if (is_settled(c, operands[0], &holds)) {
        if (expression->kind == SN_EXPRESSION_CHOICE)
            return sn_evaluate(c, expression->items.items[holds ? 1 : 2], scope);
        if (sn_text_equal(sign, holds ? "or" : "and")) return sn_constant_number(c, holds);
    }
    for (int i = 1; i < expression->items.count; i++)
        operands[i] = sn_evaluate(c, expression->items.items[i], scope);
    if (sn_text_equal(sign, "..")) return make_range(c, place, operands[0], operands[1]);
    if (sn_text_equal(sign, "==")) return equality(c, place, operands[0], operands[1]);
    if (sn_text_equal(sign, "!=")) return SN_APPLY(c, place, "not", equality(c, place, operands[0], operands[1]));
    if (sn_text_equal(sign, "+") && is_list(operands[0])) return joined_lists(c, place, operands[0], operands[1]);
    if (sn_text_equal(sign, "+") && (operands[0].type == SN_VALUE_TEXT || operands[1].type == SN_VALUE_TEXT))
        return joined_texts(c, place, operands);
    return sn_apply(c, place, sign, operands, expression->items.count);
}

static sn_value evaluate_list(sn_compiler *c, const sn_expression *list, sn_scope *scope) {
    sn_bindings items = {0};
    if (!sn_spend(c, list->place, list->items.count)) return SN_FAILED;
    for (int i = 0; i < list->items.count; i++)
        SN_PUSH(c->scratch, items, sn_bind_expression(c, NULL, list->items.items[i], scope));
    return sn_list_value(c, items);
}

static sn_value evaluate_comprehension(sn_compiler *c, const sn_expression *list, sn_scope *scope) {
    const sn_expression *source = list->items.items[0], *filter = list->items.count > 1 ? list->items.items[1] : NULL;
    sn_bindings sources = sn_known_list(c, source->place, sn_evaluate(c, source, scope)), items = {0};
    for (int i = 0; i < sources.count && sn_spend(c, list->place, 2); i++) {
        sn_scope *inner = sn_scope_new(c, scope);
        sn_scope_add(c, inner, sn_bind_alias(c, list->text, sources.items[i]));
        if (!filter || sn_known_number(c, filter->place, sn_evaluate(c, filter, inner)) != 0)
            SN_PUSH(c->scratch, items, sn_bind_expression(c, NULL, list->subject, inner));
    }
    return sn_list_value(c, items);
}

static sn_value evaluate_kind(sn_compiler *c, const sn_expression *expression, sn_scope *scope) {
    switch (expression->kind) {
    case SN_EXPRESSION_NUMBER: return sn_constant_number(c, expression->number);
    case SN_EXPRESSION_TEXT: return (sn_value){SN_VALUE_TEXT, .text = expression->text};
    case SN_EXPRESSION_NAME: return evaluate_name(c, expression, scope);
    case SN_EXPRESSION_MEMBER: return evaluate_member(c, expression, scope);
    case SN_EXPRESSION_INDEX: return evaluate_index(c, expression, scope);
    case SN_EXPRESSION_CALL: return sn_call(c, expression, scope);
    case SN_EXPRESSION_LIST: return evaluate_list(c, expression, scope);
    case SN_EXPRESSION_COMPREHENSION: return evaluate_comprehension(c, expression, scope);
    default: return evaluate_operator(c, expression, scope);
    }
}

sn_value sn_evaluate(sn_compiler *c, const sn_expression *expression, sn_scope *scope) {
    if (!sn_descend(c, expression->place)) return SN_FAILED;
    sn_scope *outer = c->current;
    c->current = scope;
    sn_value value = evaluate_kind(c, expression, scope);
    c->current = outer;
    c->depth--;
    return c->has_failed ? SN_FAILED : value;
}
