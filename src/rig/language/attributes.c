/* The numbers that an animator keys on a control, besides its transform. */
#include "rig/language/compiler.h"

#include "base/text.h"

sn_value sn_add_attribute(sn_compiler *c, sn_place place, sn_draft_node *draft, sn_rig_attribute attribute) {
    sn_value value = sn_constant_number(c, attribute.initial);
    value.is_constant = false;
    attribute.node = sn_node_index(draft);
    attribute.slot = value.slot;
    if (c->rig->nodes.items[attribute.node].kind == SN_RIG_JOINT)
        sn_refuse(c, place, "an attribute belongs to a control, not to a joint");
    if (sn_is_node_member(c, attribute.name))
        sn_refuse(c, place, "every node has a .%s, so an attribute needs another name", attribute.name);
    sn_scope_add(c, sn_node_attributes(draft), sn_bind_value(c, attribute.name, place, value));
    SN_PUSH(c->arena, c->rig->attributes, attribute);
    return value;
}

static void read_choices(sn_compiler *c, const sn_declaration *declaration, sn_rig_attribute *attribute) {
    const sn_expression *field = sn_field(declaration, "choices");
    if (!field) return;
    sn_bindings items = sn_known_list(c, field->place, sn_field_value(c, declaration, "choices"));
    for (int i = 0; i < items.count && sn_spend(c, field->place, 1); i++)
        SN_PUSH(c->arena, attribute->choices,
                sn_keep_text(c, sn_known_text(c, field->place, sn_force(c, items.items[i]))));
    attribute->least = 0;
    attribute->most = items.count - 1;
}

static double initial_value(sn_compiler *c, const sn_declaration *declaration, const sn_rig_attribute *attribute) {
    const sn_expression *given = declaration->statement->value;
    if (!given) return sn_clamp(0, attribute->least, attribute->most);
    sn_value value = sn_evaluate(c, given, declaration->scope);
    if (value.type != SN_VALUE_TEXT || attribute->choices.count == 0) return sn_known_number(c, given->place, value);
    sn_text_list choices = attribute->choices;
    SN_UNSHARE(c->scratch, choices);
    SN_PUSH(c->scratch, choices, NULL);
    return sn_known_choice(c, given->place, value, choices.items);
}

static void declare_attribute(sn_compiler *c, sn_declaration *declaration) {
    const sn_expression *target = declaration->statement->target;
    if (target->kind != SN_EXPRESSION_MEMBER) {
        sn_refuse(c, target->place, "an attribute is named after its control, as in: attribute root.wind = 0");
        return;
    }
    sn_value owner =
        sn_convert(c, target->subject->place, sn_evaluate(c, target->subject, declaration->scope), SN_VALUE_NODE);
    sn_rig_attribute attribute = {sn_keep_text(c, target->text), sn_field_text(c, declaration, "help", NULL)};
    attribute.group = sn_field_text(c, declaration, "group", NULL);
    attribute.least = sn_field_number(c, declaration, "min", -INFINITY);
    attribute.most = sn_field_number(c, declaration, "max", INFINITY);
    read_choices(c, declaration, &attribute);
    attribute.initial = initial_value(c, declaration, &attribute);
    if (attribute.initial < attribute.least || attribute.initial > attribute.most)
        sn_refuse(c, target->place, "the default of %s lies outside its range", attribute.name);
    declaration->index = c->rig->attributes.count;
    if (owner.type == SN_VALUE_NODE) sn_add_attribute(c, target->place, owner.node, attribute);
}

static void complete_matches(sn_compiler *c, sn_declaration *declaration) {
    const sn_expression *field = sn_field(declaration, "matches");
    if (!field) return;
    sn_bindings sides = sn_known_list(c, field->place, sn_field_value(c, declaration, "matches"));
    if (sides.count != 2)
        sn_refuse(c, field->place, "matches is two lists: the controls that lead at 0, and those at 1");
    for (int side = 0; side < sides.count && !c->has_failed; side++) {
        sn_int_list *controls = &c->rig->attributes.items[declaration->index].matches[side];
        sn_gather_nodes(c, field->place, sn_force(c, sides.items[side]), controls);
        for (int i = 0; i < controls->count; i++)
            if (c->rig->nodes.items[controls->items[i]].match == SN_NONE)
                sn_refuse(c, field->place, "%s has no match of its own", c->rig->nodes.items[controls->items[i]].name);
    }
}

static const char *const fields[] = {"min", "max", "choices", "help", "group", "matches", NULL};

const sn_declaration_kind sn_attribute_kind = {"attribute", fields, SN_VALUE_OPTIONAL,
                                               .complete = {declare_attribute, NULL, complete_matches}};
