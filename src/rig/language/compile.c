#include "rig/language/compiler.h"

#include "base/text.h"
#include "rig/kernels.h"
#include "rig/stock.h"

enum { MOST_NAMES = 24 };

static void index_overloads(sn_compiler *c) {
    c->next_overloads = SN_ARRAY(c->scratch, int, sn_overload_count);
    for (int i = sn_overload_count - 1; i >= 0; i--) {
        c->next_overloads[i] = sn_map_get_text(&c->first_overloads, sn_overloads[i].name);
        sn_map_put_text(c->scratch, &c->first_overloads, sn_overloads[i].name, i);
    }
}

static sn_scope *standard_scope(sn_compiler *c) {
    const sn_stock_file *stock = sn_stock_find("standard");
    sn_scope *scope = sn_scope_new(c, NULL);
    sn_block block;
    sn_map_put_text(c->scratch, &c->used_files, stock->name, 0);
    if (!sn_parse_file(c, (sn_rig_file){stock->name, .is_stock = true}, stock->text, &block)) return scope;
    sn_place place = block.items[0]->place;
    c->rig->time = sn_add_slots(c, 1);
    c->rig->duration = sn_add_slots(c, 1);
    sn_scope_add(c, scope, sn_bind_value(c, "time", place, (sn_value){SN_VALUE_NUMBER, false, c->rig->time}));
    sn_scope_add(c, scope, sn_bind_value(c, "duration", place, (sn_value){SN_VALUE_NUMBER, false, c->rig->duration}));
    sn_scope_add(c, scope, sn_bind_value(c, "none", place, (sn_value){SN_VALUE_NONE}));
    sn_expand(c, &block, scope);
    return scope;
}

static void check_settings(sn_compiler *c) {
    sn_text_list names = {0};
    for (int i = 0; i < c->rig->parameters.count; i++)
        SN_PUSH(c->scratch, names, c->rig->parameters.items[i].name);
    for (int i = 0; i < c->source->settings.count && !c->has_failed; i++) {
        const char *name = c->source->settings.items[i].name;
        int found = 0;
        while (found < names.count && !sn_text_equal(names.items[found], name))
            found++;
        c->has_failed = found == names.count;
        if (c->has_failed)
            sn_error_set(c->err, SN_ERR_USAGE, "it has no parameter \"%s\"; it has %s", name,
                         names.count ? sn_text_join(c->scratch, names.items, names.count, MOST_NAMES) : "none");
    }
}

static void complete(sn_compiler *c, sn_phase phase) {
    for (int i = 0; i < c->declarations.count && !c->has_failed; i++) {
        sn_declaration *declaration = c->declarations.items[i];
        c->current = declaration->scope;
        if (declaration->kind->complete[phase]) declaration->kind->complete[phase](c, declaration);
    }
}

static void build(sn_compiler *c) {
    sn_block block;
    index_overloads(c);
    c->root = sn_scope_new(c, standard_scope(c));
    c->root->home = c->root;
    if (!sn_parse_file(c, (sn_rig_file){"the main file", .is_main = true}, c->source->text, &block)) return;
    sn_expand(c, &block, c->root);
    check_settings(c);
    complete(c, SN_PHASE_ATTRIBUTES);
    for (int i = 0; i < c->drives.count && !c->has_failed; i++) {
        c->current = c->drives.items[i].scope;
        sn_drive_node(c, &c->drives.items[i]);
    }
    complete(c, SN_PHASE_NODES);
    /* A mistake in a value that nothing uses yet should not wait to be found. */
    for (int i = 0; i < c->root->bindings.count; i++)
        sn_force(c, c->root->bindings.items[i]);
    complete(c, SN_PHASE_LAST);
    if (!c->has_failed && c->rig->nodes.count == 0)
        c->has_failed = !sn_fail(c->err, SN_ERR_INPUT, "it declares no joint or control");
    if (c->has_failed) return;
    sn_finish_meshes(c);
    sn_link(c);
}

const sn_rig *sn_rig_compile(sn_arena *arena, const sn_rig_source *source, sn_error *err) {
    sn_compiler c = {arena, sn_arena_child(arena), source, SN_NEW(arena, sn_rig), .err = err};
    build(&c);
    sn_arena_free(c.scratch);
    return c.has_failed ? NULL : c.rig;
}
