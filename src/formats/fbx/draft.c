#include "formats/fbx/draft.h"

#include "base/text.h"

#include <assert.h>

enum { FIRST_NEW_ID = 1000000, MORPH_VERSION = 100 };

/* The object that a link is a use of, or SN_NONE. A curve node is there for its property, not for its layer; and a
 * shader is there for its material, although the link points the other way. */
static int used_by(const sn_fbx_draft *draft, int source, int target, const char *property) {
    if (source == SN_NONE) return SN_NONE;
    sn_fbx_kind kind = draft->objects.items[source].kind;
    if (kind == SN_FBX_CURVE_NODE && !property) return SN_NONE;
    return kind == SN_FBX_MATERIAL && draft->objects.items[target].kind == SN_FBX_SHADER ? target : source;
}

static void add_link(sn_fbx_draft *draft, const sn_fbx_link *link) {
    int used = used_by(draft, link->source, link->target, link->property);
    if (used != SN_NONE) draft->objects.items[used].uses++;
    SN_PUSH(draft->arena, draft->links, link->record);
}

sn_fbx_draft sn_fbx_draft_open(sn_arena *arena, const sn_fbx_record *root, const sn_fbx_graph *graph) {
    sn_fbx_draft draft = {arena, graph, sn_fbx_record_copy(arena, root), .next_id = FIRST_NEW_ID};
    SN_RESERVE(arena, draft.objects, graph->objects.count);
    for (int i = 0; i < graph->objects.count; i++) {
        const sn_fbx_object *object = &graph->objects.items[i];
        SN_PUSH(arena, draft.objects, (sn_fbx_draft_object){object->record, object->id, object->kind});
    }
    draft.objects.items[SN_FBX_ROOT].record = graph->settings.record;
    SN_RESERVE(arena, draft.links, graph->links.count);
    for (int i = 0; i < graph->links.count; i++)
        add_link(&draft, &graph->links.items[i]);
    return draft;
}

static int64_t unused_id(sn_fbx_draft *draft) {
    while (sn_map_get(&draft->graph->by_id, draft->next_id) != SN_NONE ||
           sn_map_get(&draft->graph->stray_ids, draft->next_id) != SN_NONE)
        draft->next_id++;
    return draft->next_id++;
}

static sn_fbx_value full_name(const sn_fbx_draft *draft, sn_fbx_kind kind, const char *name) {
    return sn_fbx_object_name(draft->arena, sn_bytes_of_text(name), sn_bytes_of_text(sn_fbx_classes[kind].class_name));
}

int sn_fbx_add_object(sn_fbx_draft *draft, sn_fbx_kind kind, const char *name) {
    const sn_fbx_class *known = &sn_fbx_classes[kind];
    int64_t id = unused_id(draft);
    sn_fbx_value values[] = {sn_fbx_long(id), full_name(draft, kind, name ? name : ""), sn_fbx_text(known->subtype)};
    sn_fbx_record *record = sn_fbx_record_new(draft->arena, known->type, (sn_fbx_values){values, SN_COUNT(values)});
    record->has_block = true;
    SN_PUSH(draft->arena, draft->objects, (sn_fbx_draft_object){record, id, kind});
    return draft->objects.count - 1;
}

int sn_fbx_add_morph_part(sn_fbx_draft *draft, sn_fbx_kind kind, const char *name, int owner) {
    int object = sn_fbx_add_object(draft, kind, name);
    sn_fbx_add(draft->arena, sn_fbx_edit_object(draft, object), "Version", sn_fbx_int(MORPH_VERSION));
    sn_fbx_connect(draft, object, owner, NULL);
    return object;
}

sn_fbx_record *sn_fbx_edit_object(sn_fbx_draft *draft, int object) {
    const sn_fbx_record **slot = &draft->objects.items[object].record;
    if (object == SN_FBX_ROOT) *slot = sn_fbx_edit_child(draft->arena, draft->root, "GlobalSettings");
    return sn_fbx_edit(draft->arena, slot);
}

void sn_fbx_rename(sn_fbx_draft *draft, int object, const char *name) {
    sn_fbx_value value = full_name(draft, draft->objects.items[object].kind, name ? name : "");
    sn_fbx_replace_value(draft->arena, sn_fbx_edit_object(draft, object), SN_FBX_NAME_VALUE, value);
}

void sn_fbx_connect(sn_fbx_draft *draft, int source, int target, const char *property) {
    sn_fbx_value values[] = {sn_fbx_text(property ? "OP" : "OO"), sn_fbx_long(draft->objects.items[source].id),
                             sn_fbx_long(draft->objects.items[target].id), sn_fbx_text(property ? property : "")};
    sn_fbx_values used = {values, SN_COUNT(values) - !property};
    add_link(draft, &(sn_fbx_link){sn_fbx_record_new(draft->arena, "C", used), source, target, property});
}

void sn_fbx_cut(sn_fbx_draft *draft, int link) {
    if (!draft->links.items[link]) return;
    draft->links.items[link] = NULL;
    const sn_fbx_link *cut = &draft->graph->links.items[link];
    int used = used_by(draft, cut->source, cut->target, cut->property);
    if (used != SN_NONE && --draft->objects.items[used].uses == 0) SN_PUSH(draft->arena, draft->loosened, used);
}

void sn_fbx_cut_inputs(sn_fbx_draft *draft, int object, sn_fbx_kind kind, const char *property) {
    if (object >= draft->graph->objects.count) return;
    const sn_int_list *inputs = &draft->graph->objects.items[object].inputs;
    for (int i = 0; i < inputs->count; i++) {
        const sn_fbx_link *link = &draft->graph->links.items[inputs->items[i]];
        if (draft->objects.items[link->source].kind == kind && sn_text_equal(link->property, property))
            sn_fbx_cut(draft, inputs->items[i]);
    }
}

void sn_fbx_remove_object(sn_fbx_draft *draft, int object) {
    assert(object > SN_FBX_ROOT && object < draft->graph->objects.count);
    if (draft->objects.items[object].is_removed) return;
    draft->objects.items[object].is_removed = true;
    const sn_fbx_object *removed = &draft->graph->objects.items[object];
    for (int i = 0; i < removed->outputs.count; i++)
        sn_fbx_cut(draft, removed->outputs.items[i]);
    for (int i = 0; i < removed->inputs.count; i++) {
        int source = draft->graph->links.items[removed->inputs.items[i]].source;
        sn_fbx_cut(draft, removed->inputs.items[i]);
        if (removed->kind == SN_FBX_LAYER && draft->objects.items[source].kind == SN_FBX_CURVE_NODE)
            sn_fbx_remove_object(draft, source);
    }
}

void sn_fbx_draft_sweep(sn_fbx_draft *draft) {
    while (draft->loosened.count > 0) {
        int index = draft->loosened.items[--draft->loosened.count];
        const sn_fbx_draft_object *object = &draft->objects.items[index];
        bool stands_alone = index == SN_FBX_ROOT || object->kind == SN_FBX_MODEL || object->kind == SN_FBX_STACK;
        if (object->uses == 0 && !stands_alone) sn_fbx_remove_object(draft, index);
    }
}
