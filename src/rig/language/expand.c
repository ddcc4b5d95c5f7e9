/* Turns statements into bindings. Plain names come first, since a loop's range or an index may use any of them. */
#include "rig/language/compiler.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "rig/stock.h"

typedef struct waiting {
    const sn_statement *statement;
    sn_binding *binding; /* if its name is bound already */
} waiting;

typedef SN_LIST(waiting) waiting_list;

static const sn_binding *part_called_by(const sn_expression *value, const sn_scope *scope) {
    const sn_binding *callee =
        value->kind == SN_EXPRESSION_CALL && !value->subject ? sn_scope_find_function(scope, value->text) : NULL;
    return callee && callee->definition->kind == SN_STATEMENT_PART ? callee : NULL;
}

static sn_value make_definition(sn_compiler *c, sn_binding *binding) {
    const sn_binding *part = part_called_by(binding->expression, binding->scope);
    if (!part) return sn_evaluate(c, binding->expression, binding->scope);
    sn_scope *inner = sn_bind_arguments(c, part, binding->expression, binding->scope);
    inner->home = inner;
    inner->prefix = sn_text_format(c->scratch, "%s_", binding->label);
    inner->take = binding->scope->take;
    /* Its own arguments may name it. */
    binding->value = (sn_value){SN_VALUE_INSTANCE, .scope = inner};
    binding->state = SN_EVALUATED;
    sn_expand(c, &part->definition->body, inner);
    return binding->value;
}

static sn_value make_declared(sn_compiler *c, sn_binding *binding) {
    sn_declaration *declaration = binding->subject;
    declaration->label = binding->label;
    SN_PUSH(c->scratch, c->declarations, declaration);
    return declaration->kind->make(c, declaration);
}

static sn_scope *family_in(sn_compiler *c, sn_scope *owner, const char *key, const char *label, sn_place place) {
    sn_binding *found = sn_scope_own(owner, key);
    if (found && found->value.type == SN_VALUE_FAMILY) return found->value.scope;
    sn_scope *family = sn_scope_new(c, NULL);
    family->prefix = label;
    sn_scope_add(c, owner, sn_bind_value(c, key, place, (sn_value){SN_VALUE_FAMILY, .scope = family}));
    return family;
}

/* Names the binding after `name[i][k]`, and returns the scope that it belongs in, or NULL. */
static sn_scope *name_binding(sn_compiler *c, const sn_expression *target, sn_scope *scope, bool is_indexed,
                              sn_binding *binding) {
    if (target->kind == SN_EXPRESSION_NAME) {
        binding->name = target->text;
        binding->label = sn_text_format(c->scratch, "%s%s", scope->prefix, target->text);
        return is_indexed ? scope->home : scope;
    }
    if (target->kind != SN_EXPRESSION_INDEX) sn_refuse(c, target->place, "expected a name, with or without [indices]");
    if (!sn_descend(c, target->place)) return NULL;
    sn_scope *owner = name_binding(c, target->subject, scope, true, binding);
    c->depth--;
    if (!owner) return NULL;
    sn_scope *family = family_in(c, owner, binding->name, binding->label, target->place);
    binding->name = sn_index_key(c, target->place, sn_evaluate(c, target->items.items[0], scope));
    binding->label = sn_text_format(c->scratch, "%s_%s", binding->label, binding->name);
    if (family->is_listed)
        sn_refuse(c, target->place, "%s was used whole by an earlier for or if, so it cannot grow", family->prefix);
    return c->has_failed ? NULL : family;
}

static sn_declaration *new_declaration(sn_compiler *c, const sn_statement *statement, sn_scope *scope) {
    const sn_declaration_kind *kind = sn_find_declaration_kind(c, statement);
    if (scope->take) sn_refuse(c, statement->place, "a take holds keys, and no %s", statement->word);
    return c->has_failed ? NULL : SN_COPY(c->scratch, sn_declaration, (&(sn_declaration){kind, statement, scope}), 1);
}

/* Returns NULL for a statement that binds no name. */
static sn_binding *bind_statement(sn_compiler *c, const sn_statement *statement, sn_scope *scope) {
    sn_binding *binding = SN_NEW(c->scratch, sn_binding);
    *binding = (sn_binding){
        .expression = statement->value, .scope = scope, .make = make_definition, .place = statement->place};
    if (statement->kind == SN_STATEMENT_DECLARE) {
        sn_declaration *declaration = binding->subject = new_declaration(c, statement, scope);
        if (declaration && !declaration->kind->make) SN_PUSH(c->scratch, c->declarations, declaration);
        if (!declaration || !declaration->kind->make) return NULL;
        binding->make = make_declared;
    } else if (statement->target->kind == SN_EXPRESSION_MEMBER) {
        sn_assignments *list = scope->take ? &scope->take->keys : &c->drives;
        SN_PUSH(c->scratch, *list, (sn_assignment){statement, scope});
        return NULL;
    }
    sn_scope *owner = name_binding(c, statement->target, scope, false, binding);
    if (owner) sn_scope_add(c, owner, binding);
    return binding;
}

static void bind_function(sn_compiler *c, const sn_statement *statement, sn_scope *scope) {
    sn_binding *binding = sn_bind_value(c, statement->word, statement->place, (sn_value){SN_VALUE_FUNCTION});
    binding->definition = statement;
    binding->scope = scope;
    sn_scope_add(c, scope, binding);
}

bool sn_parse_file(sn_compiler *c, sn_rig_file file, sn_bytes text, sn_block *out) {
    if (c->has_failed) return false;
    if (text.size > SN_MAX_RIG_TEXT) {
        sn_error_set(c->err, SN_ERR_LIMIT, "it is longer than a rig file may be, %d MB", SN_MAX_RIG_TEXT >> 20);
        if (!file.is_main) sn_error_locate(c->err, "%s", file.name);
    }
    c->has_failed = text.size > SN_MAX_RIG_TEXT || !sn_rig_parse(c->scratch, SN_COPY(c->scratch, sn_rig_file, &file, 1),
                                                                 sn_text_decode(c->scratch, text), out, c->err);
    return !c->has_failed;
}

/* False if it was used before, or on failure. */
static bool load_used(sn_compiler *c, const sn_statement *use, sn_block *out) {
    const sn_stock_file *stock = sn_stock_find(use->word);
    const char *folder = use->place.file->is_main ? "" : sn_path_folder(c->scratch, use->place.file->name);
    const char *name = stock ? stock->name : sn_path_normalize(c->scratch, sn_path_join(c->scratch, folder, use->word));
    if (sn_map_get_text(&c->used_files, name) != SN_NONE) return false;
    sn_map_put_text(c->scratch, &c->used_files, name, 0);
    sn_bytes text = stock ? stock->text : (sn_bytes){0};
    if (!stock && (!c->source->read || !sn_text_ends_with_folded(name, SN_RIG_SUFFIX))) {
        sn_refuse(c, use->place, "\"%s\" is no stock file, and no %s file beside this one", use->word, SN_RIG_SUFFIX);
    } else if (!stock && !c->source->read(c->source->self, name, &text, c->err)) {
        sn_place_error(use->place, c->err);
        c->has_failed = true;
    }
    return sn_parse_file(c, (sn_rig_file){name, false, stock != NULL}, text, out);
}

static void bind_plain_names(sn_compiler *c, const sn_block *block, sn_scope *scope, waiting_list *rest) {
    for (int i = 0; i < block->count && sn_descend(c, block->items[i]->place); i++, c->depth--) {
        const sn_statement *statement = block->items[i];
        sn_block used;
        if (statement->kind == SN_STATEMENT_FUNCTION || statement->kind == SN_STATEMENT_PART) {
            bind_function(c, statement, scope);
        } else if (statement->kind == SN_STATEMENT_USE) {
            if (scope != c->root) sn_refuse(c, statement->place, "`use` belongs at the top of a file");
            if (!c->has_failed && load_used(c, statement, &used)) bind_plain_names(c, &used, scope, rest);
        } else if (statement->target && statement->target->kind == SN_EXPRESSION_NAME) {
            sn_binding *binding = bind_statement(c, statement, scope);
            if (binding) SN_PUSH(c->scratch, *rest, (waiting){statement, binding});
        } else {
            SN_PUSH(c->scratch, *rest, (waiting){statement});
        }
    }
}

static void expand_loop(sn_compiler *c, const sn_statement *loop, sn_scope *scope) {
    sn_bindings items = sn_known_list(c, loop->value->place, sn_evaluate(c, loop->value, scope));
    for (int i = 0; i < items.count && sn_spend(c, loop->place, 2); i++) {
        sn_scope *inner = sn_scope_new(c, scope);
        sn_scope_add(c, inner, sn_bind_alias(c, loop->word, items.items[i]));
        sn_expand(c, &loop->body, inner);
    }
}

static void expand_statement(sn_compiler *c, waiting work, sn_scope *scope) {
    const sn_statement *statement = work.statement;
    if (statement->kind == SN_STATEMENT_FOR) {
        expand_loop(c, statement, scope);
    } else if (statement->kind == SN_STATEMENT_IF) {
        bool holds = sn_known_number(c, statement->value->place, sn_evaluate(c, statement->value, scope)) != 0;
        sn_expand(c, holds ? &statement->body : &statement->otherwise, scope);
    } else {
        sn_binding *binding = work.binding ? work.binding : bind_statement(c, statement, scope);
        if (binding && (statement->kind == SN_STATEMENT_DECLARE || part_called_by(statement->value, scope)))
            sn_force(c, binding);
    }
}

void sn_expand(sn_compiler *c, const sn_block *block, sn_scope *scope) {
    if (block->count == 0 || !sn_descend(c, block->items[0]->place)) return;
    sn_scope *outer = c->current;
    c->current = scope;
    waiting_list rest = {0};
    bind_plain_names(c, block, scope, &rest);
    for (int i = 0; i < rest.count && !c->has_failed; i++)
        expand_statement(c, rest.items[i], scope);
    c->current = outer;
    c->depth--;
}
