#include "formats/fbx/draft.h"

typedef struct type_count {
    const char *type;
    int count;
    bool has_changed;
} type_count;

typedef SN_LIST(type_count) type_counts;

static type_counts count_types(const sn_fbx_draft *draft) {
    type_counts counts = {0};
    SN_RESERVE(draft->arena, counts, SN_FBX_KIND_COUNT);
    sn_map by_type = {0};
    int by_kind[SN_FBX_KIND_COUNT] = {0}; /* counted from 1; it saves looking each curve up by name */
    for (int i = SN_FBX_ROOT + 1; i < draft->objects.count; i++) {
        const sn_fbx_draft_object *object = &draft->objects.items[i];
        bool is_new = i >= draft->graph->objects.count;
        const char *type = object->kind == SN_FBX_OTHER && !is_new ? draft->graph->objects.items[i].type
                                                                   : sn_fbx_defined_type(object->kind);
        int index = by_kind[object->kind] ? by_kind[object->kind] - 1 : sn_map_get_text(&by_type, type);
        if (index == SN_NONE) {
            index = counts.count;
            sn_map_put_text(draft->arena, &by_type, type, index);
            SN_PUSH(draft->arena, counts, (type_count){type});
        }
        if (object->kind != SN_FBX_OTHER) by_kind[object->kind] = index + 1;
        counts.items[index].count += !object->is_removed;
        counts.items[index].has_changed |= is_new || object->is_removed;
    }
    return counts;
}

static int stated_count(const sn_fbx_record *record) {
    return (int)SN_MIN(SN_MAX(sn_fbx_child_value(record, "Count").integer, 0), INT32_MAX);
}

/* The SDK silently skips every object of a type that is not defined here. */
static void update_definitions(const sn_fbx_draft *draft) {
    type_counts counts = count_types(draft);
    sn_map places = sn_fbx_index_children(draft->arena, sn_fbx_child(draft->root, "Definitions"), "ObjectType");
    sn_fbx_record *definitions = NULL;
    for (int i = 0; i < counts.count; i++) {
        const type_count *type = &counts.items[i];
        int place = sn_map_get_text(&places, type->type);
        if (!type->has_changed || (place == SN_NONE && type->count == 0)) continue;
        definitions = sn_fbx_edit_child(draft->arena, draft->root, "Definitions");
        sn_fbx_record *record = place == SN_NONE
                                    ? sn_fbx_add(draft->arena, definitions, "ObjectType", sn_fbx_text(type->type))
                                    : sn_fbx_edit(draft->arena, &definitions->children.items[place]);
        sn_fbx_set_child(draft->arena, record, "Count", sn_fbx_int(type->count));
    }
    if (!definitions) return;
    int64_t total = 0;
    for (int i = 0; i < definitions->children.count; i++)
        total += stated_count(definitions->children.items[i]);
    sn_fbx_set_child(draft->arena, definitions, "Count", sn_fbx_int((int)SN_MIN(total, INT32_MAX)));
}

static sn_fbx_record *emptied_section(const sn_fbx_draft *draft, const char *name, int room) {
    sn_fbx_record *section = sn_fbx_edit_child(draft->arena, draft->root, name);
    section->has_block = true;
    section->children.count = 0;
    SN_RESERVE(draft->arena, section->children, room);
    return section;
}

sn_fbx_record *sn_fbx_draft_close(sn_fbx_draft *draft, const int *models, const int *stacks) {
    update_definitions(draft);
    sn_fbx_record *objects = emptied_section(draft, "Objects", draft->objects.count);
    for (int i = SN_FBX_ROOT + 1; i < draft->objects.count; i++) {
        const sn_fbx_draft_object *object = &draft->objects.items[i];
        if (object->is_removed) continue;
        int placed = i;
        if (models && object->kind == SN_FBX_MODEL) placed = *models++;
        if (stacks && object->kind == SN_FBX_STACK) placed = *stacks++;
        SN_PUSH(draft->arena, objects->children, draft->objects.items[placed].record);
    }
    sn_fbx_record *links = emptied_section(draft, "Connections", draft->links.count);
    for (int i = 0; i < draft->links.count; i++)
        if (draft->links.items[i]) SN_PUSH(draft->arena, links->children, draft->links.items[i]);
    return draft->root;
}
