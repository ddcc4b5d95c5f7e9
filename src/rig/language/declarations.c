/* What all declarations share, and the small ones: parameters, sets, morphs and checks. */
#include "rig/language/compiler.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

enum { MOST_NAMES = 24 };

static int count_of(const char *const *names) {
    int count = 0;
    while (names[count])
        count++;
    return count;
}

static int index_of(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (sn_text_equal_folded(names[i], name)) return i;
    return SN_NONE;
}

const char *sn_keep_text(sn_compiler *c, const char *text) {
    return text ? sn_text_copy(c->arena, text, strlen(text)) : NULL;
}

const sn_expression *sn_field(const sn_declaration *declaration, const char *name) {
    const sn_expression_list *arguments = &declaration->statement->arguments;
    for (int i = 0; i < arguments->count; i++)
        if (sn_text_equal_folded(arguments->items[i]->label, name)) return arguments->items[i];
    return NULL;
}

sn_value sn_field_value(sn_compiler *c, const sn_declaration *declaration, const char *name) {
    const sn_expression *field = sn_field(declaration, name);
    return field ? sn_evaluate(c, field, declaration->scope) : (sn_value){SN_VALUE_NONE};
}

double sn_field_number(sn_compiler *c, const sn_declaration *declaration, const char *name, double fallback) {
    sn_value value = sn_field_value(c, declaration, name);
    return value.type == SN_VALUE_NONE ? fallback : sn_known_number(c, sn_field(declaration, name)->place, value);
}

const char *sn_field_text(sn_compiler *c, const sn_declaration *declaration, const char *name, const char *fallback) {
    sn_value value = sn_field_value(c, declaration, name);
    return sn_keep_text(c, value.type == SN_VALUE_NONE ? fallback
                                                       : sn_known_text(c, sn_field(declaration, name)->place, value));
}

int sn_known_choice(sn_compiler *c, sn_place place, sn_value value, const char *const *choices) {
    const char *text = sn_known_text(c, place, value);
    int index = index_of(choices, text);
    if (index != SN_NONE) return index;
    sn_refuse(c, place, "\"%s\" is not one of %s", text,
              sn_text_join(c->scratch, choices, count_of(choices), MOST_NAMES));
    return 0;
}

void sn_gather_nodes(sn_compiler *c, sn_place place, sn_value value, sn_int_list *nodes) {
    if (!sn_descend(c, place)) return;
    if (value.type == SN_VALUE_NODE) {
        SN_PUSH(c->arena, *nodes, sn_node_index(value.node));
    } else if (value.type != SN_VALUE_NONE) {
        sn_bindings items = sn_known_list(c, place, value);
        for (int i = 0; i < items.count && !c->has_failed; i++)
            sn_gather_nodes(c, place, sn_force(c, items.items[i]), nodes);
    }
    c->depth--;
}

static const char *setting_for(const sn_compiler *c, const char *name) {
    const char *value = NULL;
    for (int i = 0; i < c->source->settings.count; i++)
        if (sn_text_equal(c->source->settings.items[i].name, name)) value = c->source->settings.items[i].value;
    return value;
}

static double typed_number(const char *text) {
    double number;
    if (sn_text_equal_folded(text, "true") || sn_text_equal_folded(text, "false"))
        return sn_text_equal_folded(text, "true");
    const char *end = text + strlen(text);
    return sn_parse_double(text, end, &number) == end ? number : NAN;
}

static void check_parameter(sn_compiler *c, const sn_declaration *declaration, const sn_rig_parameter *parameter,
                            const char *setting) {
    bool is_whole = sn_field_number(c, declaration, "whole", false) != 0;
    double value = parameter->value;
    if (value >= parameter->least && value <= parameter->most && (!is_whole || value == round(value))) return;
    sn_buffer range = {.arena = c->scratch};
    sn_buffer_add_text(&range, is_whole ? "a whole number" : "a number");
    if (isfinite(parameter->least)) {
        sn_buffer_add_text(&range, isfinite(parameter->most) ? " from " : " of at least ");
        sn_buffer_add_double(&range, parameter->least);
    }
    if (isfinite(parameter->most)) {
        sn_buffer_add_text(&range, isfinite(parameter->least) ? " to " : " of at most ");
        sn_buffer_add_double(&range, parameter->most);
    }
    if (setting) sn_buffer_format(&range, ", not %s", setting);
    sn_refuse(c, declaration->statement->place, "%s must be %s", parameter->name, sn_buffer_text(&range));
}

static sn_value make_parameter(sn_compiler *c, sn_declaration *declaration) {
    const sn_expression *initial = declaration->statement->value;
    if (declaration->scope != c->root)
        return sn_refuse(c, declaration->statement->place, "a param belongs at the top of a file");
    sn_value value = sn_evaluate(c, initial, declaration->scope);
    const char *setting = setting_for(c, declaration->label);
    sn_rig_parameter parameter = {sn_keep_text(c, declaration->label), sn_field_text(c, declaration, "help", NULL)};
    parameter.least = sn_field_number(c, declaration, "min", -INFINITY);
    parameter.most = sn_field_number(c, declaration, "max", INFINITY);
    if (value.type == SN_VALUE_TEXT) {
        value.text = parameter.text = sn_keep_text(c, setting ? setting : value.text);
    } else {
        parameter.value = setting ? typed_number(setting) : sn_known_number(c, initial->place, value);
        check_parameter(c, declaration, &parameter, setting);
        value = sn_constant_number(c, parameter.value);
    }
    SN_PUSH(c->arena, c->rig->parameters, parameter);
    return value;
}

static sn_value make_own_value(sn_compiler *c, sn_declaration *declaration) {
    return sn_evaluate(c, declaration->statement->value, declaration->scope);
}

sn_value sn_make_nothing(sn_compiler *c, sn_declaration *declaration) {
    (void)c, (void)declaration;
    return (sn_value){SN_VALUE_NONE};
}

static void complete_set(sn_compiler *c, sn_declaration *declaration) {
    sn_rig_set set = {sn_field_text(c, declaration, "name", declaration->label)};
    sn_gather_nodes(c, declaration->statement->value->place, make_own_value(c, declaration), &set.nodes);
    SN_PUSH(c->arena, c->rig->sets, set);
}

static void complete_morph(sn_compiler *c, sn_declaration *declaration) {
    sn_value weight =
        sn_convert(c, declaration->statement->value->place, make_own_value(c, declaration), SN_VALUE_NUMBER);
    sn_rig_morph morph = {sn_field_text(c, declaration, "name", declaration->label), weight.slot};
    SN_PUSH(c->arena, c->rig->morphs, morph);
}

static sn_value make_check(sn_compiler *c, sn_declaration *declaration) {
    const sn_statement *statement = declaration->statement;
    if (sn_known_number(c, statement->value->place, make_own_value(c, declaration)) != 0)
        return sn_make_nothing(c, declaration);
    return sn_refuse(
        c, statement->place, "%s",
        sn_field_text(c, declaration, "message", sn_text_format(c->scratch, "the check %s fails", declaration->label)));
}

static const char *const NAME_ONLY[] = {"name", NULL}, *const MESSAGE_ONLY[] = {"message", NULL};
static const char *const PARAMETER_FIELDS[] = {"min", "max", "whole", "help", NULL};

static const sn_declaration_kind parameter_kind = {"param", PARAMETER_FIELDS, SN_VALUE_REQUIRED,
                                                   .make = make_parameter};
static const sn_declaration_kind check_kind = {"check", MESSAGE_ONLY, SN_VALUE_REQUIRED, .make = make_check};
static const sn_declaration_kind set_kind = {"set", NAME_ONLY, SN_VALUE_REQUIRED, .make = sn_make_nothing,
                                             .complete[SN_PHASE_LAST] = complete_set};
static const sn_declaration_kind morph_kind = {"morph", NAME_ONLY, SN_VALUE_REQUIRED, .make = sn_make_nothing,
                                               .complete[SN_PHASE_LAST] = complete_morph};

static const sn_declaration_kind *const kinds[] = {
    &sn_joint_kind, &sn_control_kind, &sn_socket_kind, &sn_attribute_kind, &parameter_kind,
    &check_kind,    &set_kind,        &morph_kind,     &sn_take_kind,      &sn_mesh_kind};

static void check_fields(sn_compiler *c, const sn_declaration_kind *kind, const sn_statement *statement) {
    int count = count_of(kind->fields);
    bool *is_given = SN_ARRAY(c->scratch, bool, count);
    for (int i = 0; i < statement->arguments.count && !c->has_failed; i++) {
        const sn_expression *field = statement->arguments.items[i];
        int index = field->label ? index_of(kind->fields, field->label) : SN_NONE;
        if (index == SN_NONE) {
            const char *suggestion =
                field->label ? sn_text_suggestion(c->scratch, field->label, kind->fields, count) : "";
            sn_refuse(c, field->place, "a %s takes these by name: %s%s", kind->word,
                      sn_text_join(c->scratch, kind->fields, count, MOST_NAMES), suggestion);
        } else {
            if (is_given[index]) sn_refuse(c, field->place, "%s is given twice", field->label);
            is_given[index] = true;
        }
    }
    if (statement->value ? kind->takes_value == SN_VALUE_FORBIDDEN : kind->takes_value == SN_VALUE_REQUIRED)
        sn_refuse(c, statement->place, statement->value ? "a %s takes no = value" : "a %s needs = and a value",
                  kind->word);
    if (statement->body.count > 0 && !kind->takes_body)
        sn_refuse(c, statement->place, "a %s takes no { block }", kind->word);
}

const sn_declaration_kind *sn_find_declaration_kind(sn_compiler *c, const sn_statement *statement) {
    const char *words[SN_COUNT(kinds) + 1] = {[SN_COUNT(kinds)] = "part"};
    for (int i = 0; i < SN_COUNT(kinds); i++) {
        words[i] = kinds[i]->word;
        if (!sn_text_equal_folded(words[i], statement->word)) continue;
        check_fields(c, kinds[i], statement);
        return kinds[i];
    }
    const char *suggestion = sn_text_suggestion(c->scratch, statement->word, words, SN_COUNT(words));
    sn_refuse(c, statement->place, "\"%s\" declares nothing%s%s", statement->word,
              *suggestion ? suggestion : "; these do: ",
              *suggestion ? "" : sn_text_join(c->scratch, words, SN_COUNT(words), MOST_NAMES));
    return NULL;
}
